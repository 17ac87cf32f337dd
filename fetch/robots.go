package fetch

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/record"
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

	Redirects int  // how many were followed
	Challenge bool // a firewall answered in place of the site, so File is not what the site's owner wrote

	site    *site
	maxSize int
}

// Robots returns the robots.txt that governs rawURL, and how it was obtained.
func (c *Client) Robots(ctx context.Context, rawURL string) (Robots, error) {
	s, _, err := c.siteOfURL(ctx, rawURL)
	if err != nil {
		return Robots{}, err
	}
	cp := s.entry.Copy
	return Robots{
		File:             s.file,
		Rules:            s.rules,
		URL:              cp.URL,
		Status:           cp.Status,
		Fetched:          cp.Fetched,
		Stale:            s.entry.Failure != nil,
		Oversized:        s.oversized,
		TooManyRedirects: cp.TooManyRedirects,
		Redirects:        cp.Redirects,
		Challenge:        cp.Challenge,
		site:             s,
		maxSize:          c.cfg.MaxSize,
	}, nil
}

// Age returns the time since the file was last received or revalidated.
func (r Robots) Age() time.Duration { return time.Since(r.Fetched) }

// Source returns a copy of the bytes from which the file was parsed.
func (r Robots) Source() []byte {
	if r.site == nil {
		return nil
	}
	return slices.Clone(r.site.entry.Copy.Body)
}

// FileIn returns the file as it is read in a dialect, for a tool that answers for several
// crawlers. Each further dialect is parsed once, and does not count towards Config.CacheSize.
func (r Robots) FileIn(d robots.Dialect) *robots.File {
	if r.site == nil || d == r.File.Dialect() || int(d) >= len(r.site.inDialect) {
		return r.File
	}
	kept := &r.site.inDialect[d]
	if kept.Load() == nil {
		file, _ := r.site.entry.Copy.parse(d, r.maxSize)
		kept.CompareAndSwap(nil, file)
	}
	return kept.Load()
}

// Sitemaps returns the file's sitemaps as absolute http or https URLs, without
// repeats. A relative value is resolved against r.URL. One that starts with a host, as
// "example.com/map.xml" does, gets only the scheme. A value that gives no such URL is
// left out.
//
// Resolving a value can add the whole of r.URL to it. So that a small file cannot
// give a huge result, relative values are left out once they have added 1 MiB.
func (r Robots) Sitemaps() []string {
	base, err := url.Parse(r.URL)
	if err != nil || r.File == nil {
		return nil
	}
	relativeLeft := (1 << 20) / max(len(r.URL), 1)

	var sitemaps []string
	seen := make(map[string]bool)
	for _, value := range r.File.Sitemaps() {
		if startsWithHost(value, base) {
			value = base.Scheme + "://" + value
		}
		u, err := url.Parse(origin.Escape(value))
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
		if isHTTP(u) && !seen[sitemap] {
			seen[sitemap] = true
			sitemaps = append(sitemaps, sitemap)
		}
	}
	return sitemaps
}

// startsWithHost reports whether a value without a scheme starts with the name of a host.
// A file's name has a dot too, as in "index.php/map.xml", but no top-level domain.
func startsWithHost(value string, base *url.URL) bool {
	first, _, hasPath := strings.Cut(ascii.ToLower(value), "/")
	name := (&url.URL{Host: first}).Hostname()
	own := strings.TrimPrefix(base.Hostname(), "www.")
	_, hasDomain := publicsuffix.PublicSuffix(name[strings.LastIndexByte(name, '.')+1:])
	return hasPath && (name == own || strings.HasSuffix(name, "."+own) || hasDomain && record.ValidHost(first))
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
