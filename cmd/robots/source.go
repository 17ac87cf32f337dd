package main

// A SOURCE argument names a robots.txt: a file, "-" for standard input, the URL
// of a site, or the URL of a file. Every subcommand reads it here, so that none
// of them mistakes an error page for a file without rules.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/credentials"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/sniff"
	"github.com/robots/robots/internal/syntax"
)

// A sourceFile is the content of a SOURCE.
type sourceFile struct {
	body    []byte // at most one byte more than robots.DefaultMaxSize
	missing bool   // the site has no robots.txt; body is empty
}

// readSource returns the text of a SOURCE. It is like loadSource, and also refuses
// a URL that answers with an HTML page.
func (a *app) readSource(ctx context.Context, source string) ([]byte, error) {
	f, err := a.loadSource(ctx, source)
	if err != nil || !sniff.IsHTML(f.body) {
		return f.body, err
	}
	name := sourceName(source)
	switch {
	case syntax.HasRecord(f.body):
		a.note(name + " starts with HTML; crawlers skip the markup and read the other lines")
	case !isURL(source):
		a.note(name + " is an HTML page, not a robots.txt; it has no rules")
	case isSiteRobots(name):
		return nil, fmt.Errorf("%s answers with an HTML page, not a robots.txt; a crawler that gets the same page finds no rules and may fetch everything", name)
	default:
		return nil, fmt.Errorf("%s is an HTML page, not a robots.txt; for the site's own file, give the URL without a path", name)
	}
	return f.body, nil
}

// loadSource returns the content of a SOURCE, even if that is HTML. A site that
// answers 404 or 410 has no robots.txt, which is noted on standard error. Any
// other answer that is not the file is an error.
func (a *app) loadSource(ctx context.Context, source string) (sourceFile, error) {
	if isURL(source) {
		return a.download(ctx, source)
	}
	r := a.stdin
	if source != "-" {
		f, err := os.Open(source)
		if err != nil {
			return sourceFile{}, fmt.Errorf("open %s: %w", credentials.Redact(source), errors.Unwrap(err))
		}
		defer f.Close()
		r = f
	}
	body, err := io.ReadAll(io.LimitReader(r, robots.DefaultMaxSize+1))
	return sourceFile{body: body}, err
}

func (a *app) download(ctx context.Context, source string) (sourceFile, error) {
	const timeout = 30 * time.Second
	name := sourceName(source)
	if _, err := origin.Of(source); err != nil {
		return sourceFile{}, fmt.Errorf("%s is not a valid URL: %w", name, err)
	}
	a.net.credentials.Add(source)
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, name, nil)
	if err != nil {
		return sourceFile{}, err
	}
	req.Header.Set("User-Agent", a.net.userAgent)
	client := &http.Client{Transport: a.net.transport(), Timeout: timeout}
	resp, err := client.Do(req)
	if e, ok := errors.AsType[*url.Error](err); ok {
		return sourceFile{}, fmt.Errorf("%s is unreachable: %w", name, e.Err)
	}
	defer resp.Body.Close()

	status := strings.TrimSpace(fmt.Sprint(resp.StatusCode, " ", http.StatusText(resp.StatusCode)))
	switch code := resp.StatusCode; {
	case sniff.IsChallenge(resp.Header, ""):
		return sourceFile{}, fmt.Errorf("%s could not be read: a firewall answered with a challenge page (status %s)", name, status)
	case (code == http.StatusNotFound || code == http.StatusGone) && isSiteRobots(name):
		a.note(fmt.Sprintf("%s answers %d, which crawlers take for an empty file", name, code))
		return sourceFile{missing: true}, nil
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return sourceFile{}, fmt.Errorf("%s answers %s, so the file could not be read; if the site needs a password, put it in the URL", name, status)
	case code != http.StatusOK && code != http.StatusNonAuthoritativeInfo && code != http.StatusNoContent:
		return sourceFile{}, fmt.Errorf("%s is unreachable: status %s", name, status)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, robots.DefaultMaxSize+1))
	if err != nil {
		return sourceFile{}, fmt.Errorf("%s could not be read to its end: %w", name, err)
	}
	return sourceFile{body: body}, nil
}

func isURL(source string) bool {
	_, _, ok := origin.Split(source)
	return ok
}

// isSiteRobots reports whether fileURL is the robots.txt that crawlers ask for.
func isSiteRobots(fileURL string) bool {
	_, path, _ := origin.Split(fileURL)
	return path == "/robots.txt"
}

// sourceName returns the name of a SOURCE in output. For a URL, that is the URL
// to download. A URL with no path, or whose path ends in a slash, stands for the
// site's robots.txt. Any other URL names a file.
func sourceName(source string) string {
	site, err := origin.Of(source)
	if err != nil {
		return credentials.Redact(source)
	}
	_, path, _ := origin.Split(source)
	path, _, _ = strings.Cut(path, "#")
	if path == "" || strings.HasSuffix(path, "/") {
		return site + "/robots.txt"
	}
	return site + path
}

func parseSource(source string, src []byte, d robots.Dialect) (*robots.File, error) {
	f, err := robots.Parse(src, robots.WithDialect(d))
	if err != nil {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", sourceName(source), robots.DefaultMaxSize>>20)
	}
	return f, nil
}
