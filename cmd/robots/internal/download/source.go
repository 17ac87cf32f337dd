package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/status"
)

// SourceURL returns the URL that is downloaded for a SOURCE. A URL with no path, or whose
// path ends in a slash, stands for the site's robots.txt. Any other URL names a file.
func SourceURL(source string) (string, error) {
	if err := origin.CheckPassword(source); err != nil {
		return "", err
	}
	site, err := origin.Of(source)
	if err != nil {
		return "", err
	}
	_, path, _ := origin.Split(source)
	path, _, _ = strings.Cut(path, "#")
	if path == "" || strings.HasSuffix(path, "/") {
		path = httpmsg.RobotsPath
	}
	return site + path, nil
}

// IsSiteRobots reports whether fileURL is the robots.txt that crawlers ask for.
func IsSiteRobots(fileURL string) bool {
	_, path, _ := origin.Split(fileURL)
	return path == httpmsg.RobotsPath
}

// Source downloads the robots.txt that a SOURCE names. It reads at most one byte more
// than robots.DefaultMaxSize. A site that answers 404 or 410 has no robots.txt, which
// gives a note and empty content. Any other answer that is not the file is an error.
func (c *Client) Source(ctx context.Context, source string, note func(string)) ([]byte, error) {
	fileURL, err := SourceURL(source)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid URL: %w", origin.Redact(source), err)
	}
	c.Credentials.Add(source)
	if _, path, _ := origin.Split(source); len(path) > 1 && strings.HasSuffix(path, "/") {
		note(fmt.Sprintf("%s names no file, so the site's %s is used", origin.Redact(source), fileURL))
	}
	if !IsSiteRobots(fileURL) {
		return c.file(ctx, fileURL)
	}

	r, err := c.Robots(ctx, fileURL)
	switch {
	case err != nil:
		return nil, err
	case r.Challenge:
		return nil, fmt.Errorf("%s could not be read: %s", fileURL, httpmsg.Challenged)
	case r.TooManyRedirects:
		return nil, fmt.Errorf("%s has too many redirects, or a redirect loop; crawlers treat that as an empty file", fileURL)
	case status.IsMissing(r.Status):
		note(fmt.Sprintf("%s answers %d, which crawlers take for an empty file", fileURL, r.Status))
		return nil, nil
	case r.Status >= http.StatusBadRequest:
		return nil, fmt.Errorf("%w; a crawler that gets the same answer may fetch everything", statusError(fileURL, r.Status))
	}
	return r.Source(), nil
}

// file downloads a robots.txt that is not at its usual place, such as a draft.
func (c *Client) file(ctx context.Context, fileURL string) ([]byte, error) {
	resp, err := c.get(ctx, c.direct(30*time.Second), fileURL)
	if err != nil {
		return nil, fmt.Errorf("%s is unreachable: %w", fileURL, err)
	}
	defer resp.Body.Close()
	got, err := httpmsg.ReadRobots(resp, robots.DefaultMaxSize, io.Discard)
	switch _, isStatus := errors.AsType[*httpmsg.StatusError](err); {
	case got.Challenge:
		return nil, fmt.Errorf("%s could not be read: %s", fileURL, httpmsg.Challenged)
	case isStatus, status.Of(got.Status) == status.NoFile:
		return nil, statusError(fileURL, resp.StatusCode)
	case err != nil:
		return nil, fmt.Errorf("%s could not be read to its end: %w", fileURL, err)
	}
	return got.File, nil
}

// statusError describes a response that is not the file.
func statusError(fileURL string, code int) error {
	advice := ""
	if code == http.StatusUnauthorized {
		advice = " (put the user name and password in the URL)"
	}
	return fmt.Errorf("%s could not be read: it answers %s%s", fileURL, httpmsg.Status(code), advice)
}
