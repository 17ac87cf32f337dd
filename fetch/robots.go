package fetch

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/privatenet"
)

// Robots is a site's robots.txt and how it was obtained.
//
// It cannot be stored with encoding/json or encoding/gob. Store its File instead.
type Robots struct {
	File  *robots.File  // empty if Status is 4xx
	Rules *robots.Rules // the rules in File for the Client's crawler

	URL       string    // where the response came from, after redirects
	Status    int       // 2xx or 4xx
	Fetched   time.Time // when it was last received or revalidated
	Stale     bool      // the site now fails, and this is its last good copy
	Oversized bool      // the file is above the size limit; the lines before the limit count

	// TooManyRedirects reports that robots.txt redirected in a loop, or more than
	// ten times. That counts as a missing file, so Status is 404.
	TooManyRedirects bool

	source []byte
	guard  *privatenet.Guard
}

// Robots returns the robots.txt that governs rawURL, and how it was obtained.
//
// If the site is public, requests for the sitemaps that it lists cannot reach a
// private address; see [ErrPrivateAddress].
func (c *Client) Robots(ctx context.Context, rawURL string) (Robots, error) {
	s, _, err := c.siteOfURL(ctx, rawURL, needFile)
	if err != nil {
		return Robots{}, err
	}
	cp := s.entry.Copy
	r := Robots{
		File:             s.file,
		Rules:            s.rules,
		URL:              cp.URL,
		Status:           cp.Status,
		Fetched:          cp.Fetched,
		Stale:            s.entry.Failure != nil,
		Oversized:        s.oversized,
		TooManyRedirects: cp.tooManyRedirects(),
		source:           cp.Body,
		guard:            c.guard,
	}
	// Sitemaps marks the URLs for the guard. The caller may take them from r.File instead.
	s.noteSitemaps.Do(func() { r.Sitemaps() })
	return r, nil
}

// Age returns the time since the file was last received or revalidated.
func (r Robots) Age() time.Duration { return time.Since(r.Fetched) }

// Source returns a copy of the bytes from which the file was parsed.
func (r Robots) Source() []byte { return slices.Clone(r.source) }

// Sitemaps returns the file's sitemaps as absolute http or https URLs, without
// repeats. A relative value is resolved against r.URL. A value that gives no such
// URL is left out.
//
// Resolving a value can add the whole of r.URL to it. So that a small file cannot
// give a huge result, relative values are left out once they have added 1 MiB.
// Sitemaps on other origins are left out after about 1,400 such origins, because the
// Client must remember each one to keep it away from private addresses.
func (r Robots) Sitemaps() []string {
	base, err := url.Parse(r.URL)
	if err != nil || r.File == nil {
		return nil
	}
	relativeLeft := (1 << 20) / max(len(r.URL), 1)

	var sitemaps []string
	links := r.guard.LinksOf(r.URL)
	seen := make(map[string]bool)
	for _, value := range r.File.Sitemaps() {
		u, err := url.Parse(value)
		if err != nil {
			continue
		}
		if !u.IsAbs() {
			if relativeLeft == 0 {
				continue
			}
			relativeLeft--
		}
		u = base.ResolveReference(u)
		sitemap := u.String()
		if isHTTP(u) && !seen[sitemap] && links.Mark(sitemap) {
			seen[sitemap] = true
			sitemaps = append(sitemaps, sitemap)
		}
	}
	return sitemaps
}

func isHTTP(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

var errRobotsNotStorable = errors.New("fetch: a Robots cannot be stored; store its File, or use a Store")

// MarshalJSON returns an error, because a Robots cannot be stored.
func (Robots) MarshalJSON() ([]byte, error) { return nil, errRobotsNotStorable }

// UnmarshalJSON returns an error, because a Robots cannot be stored.
func (*Robots) UnmarshalJSON([]byte) error { return errRobotsNotStorable }

// GobEncode returns an error, because a Robots cannot be stored.
func (Robots) GobEncode() ([]byte, error) { return nil, errRobotsNotStorable }

// GobDecode returns an error, because a Robots cannot be stored.
func (*Robots) GobDecode([]byte) error { return errRobotsNotStorable }
