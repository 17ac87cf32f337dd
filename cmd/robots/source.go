package main

// A SOURCE argument names a robots.txt: a file, "-" for standard input, the URL
// of a site, or the URL of a file. Every subcommand reads it here, so that none
// of them mistakes an error page for a file without rules.

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/download"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/sniff"
)

// readRobotsText is like loadSource, and refuses a URL that answers with an HTML page.
// Any text can be read as a robots.txt, and most text allows everything. So it also notes
// a file that is probably not the one that the user meant.
func (a *app) readRobotsText(ctx context.Context, source string) ([]byte, error) {
	src, err := a.loadSource(ctx, source)
	if err != nil {
		return nil, err
	}
	name, kind, isMarkup := sourceName(source), sniff.KindOf(src), sniff.IsHTML(src)
	if isMarkup && kind == sniff.RobotsTxt {
		a.note(name + " starts with HTML; crawlers skip the markup and read the other lines")
	}
	switch isPage := isMarkup && kind != sniff.RobotsTxt; {
	case isPage && download.IsSiteRobots(name):
		return nil, fmt.Errorf("%s answers with %s, not a robots.txt; "+
			"a crawler that gets the same page finds no rules and may fetch everything", name, kind)
	case isPage && isURL(source):
		return nil, fmt.Errorf("%s is %s, not a robots.txt; for the site's own file, give the URL without a path", name, kind)
	case isPage:
		a.note(fmt.Sprintf("%s is %s, not a robots.txt; it has no rules", name, kind))
	case len(src) > robots.DefaultMaxSize:
		// That is reported when the file is parsed.
	case kind != sniff.RobotsTxt:
		a.note(fmt.Sprintf("%s is %s, not a robots.txt", name, kind))
	case len(src) == 0 && !isURL(source):
		a.note(name + " is empty, so it allows everything")
	case content.IsUTF16(src):
		a.note(name + " is saved as UTF-16, in which Google and Yandex find no rules; save it as UTF-8")
	case len(src) > dialect.EngineLimit:
		a.note(fmt.Sprintf("%s is larger than %d KiB: Google reads only that much, and Yandex ignores the whole file",
			name, dialect.EngineLimit>>10))
	}
	return src, nil
}

// loadSource returns the content of a SOURCE, even if that is HTML. It reads at
// most one byte more than robots.DefaultMaxSize.
func (a *app) loadSource(ctx context.Context, source string) ([]byte, error) {
	if isURL(source) {
		return a.net.Source(ctx, source, a.note)
	}
	r := a.stdin
	if source != "-" {
		f, err := os.Open(source)
		if err != nil {
			return nil, openError(source, err)
		}
		defer f.Close()
		r = f
	}
	src, err := io.ReadAll(io.LimitReader(httpmsg.NewBody(nil, r, math.MaxInt), robots.DefaultMaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s could not be read: %w", source, err)
	}
	return src, nil
}

// openError describes a SOURCE that could not be opened as a file. People often
// type a site without its scheme.
func openError(source string, err error) error {
	name := origin.Redact(source)
	host, _, _ := strings.Cut(name, "/")
	_, port, _ := strings.Cut(host, ":")
	looksLikeSite := ascii.IsNumber(port) || record.ValidHost(host) && !ascii.ContainsFold(host, ".txt")
	advice := ""
	if errors.Is(err, os.ErrNotExist) && looksLikeSite {
		advice = "; if this is a site, put https:// before it"
	}
	return fmt.Errorf("open %s: %w%s", name, errors.Unwrap(err), advice)
}

func isURL(source string) bool {
	_, _, ok := origin.Split(source)
	return ok
}

// sourceName returns the name of a SOURCE in output. For a URL, that is the URL to download.
func sourceName(source string) string {
	if fileURL, err := download.SourceURL(source); err == nil {
		return fileURL
	}
	return origin.Redact(source)
}

func parseSource(source string, src []byte, d robots.Dialect) (*robots.File, error) {
	f, err := robots.Parse(src, robots.WithDialect(d))
	if err != nil {
		return nil, tooLargeError(source)
	}
	return f, nil
}

func parseInEveryDialect(source string, src []byte) (map[robots.Dialect]*robots.File, error) {
	files := make(map[robots.Dialect]*robots.File)
	for d := range robots.Dialect(dialect.Count) {
		f, err := parseSource(source, src, d)
		if err != nil {
			return nil, err
		}
		files[d] = f
	}
	return files, nil
}

func tooLargeError(source string) error {
	return fmt.Errorf("%s is larger than the limit of %d MiB", sourceName(source), robots.DefaultMaxSize>>20)
}

// allowPrivateFlag defines -allow-private.
func (a *app) allowPrivateFlag(flags *flag.FlagSet) {
	flags.BoolVar(&a.net.AllowPrivate, "allow-private", false, "let a public site lead to private addresses, as on an intranet")
}
