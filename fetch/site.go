package fetch

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"github.com/robots/robots"
)

// Robots is a site's robots.txt and how it was obtained.
type Robots struct {
	File  *robots.File  // empty if Status is 4xx
	Rules *robots.Rules // the File's for the Client's crawler

	URL       string    // where the answer came from, after redirects
	Status    int       // 2xx or 4xx; 404 stands in for endless redirects
	Fetched   time.Time // when it was last received or revalidated
	Stale     bool      // it is the last good copy of a site that now fails
	Oversized bool      // only the whole lines within the size limit count

	source []byte
}

// Age returns the time since the file was last received or revalidated.
func (r Robots) Age() time.Duration { return time.Since(r.Fetched) }

// Source returns a copy of the bytes from which the file was parsed.
func (r Robots) Source() []byte { return slices.Clone(r.source) }

// Sitemaps returns the file's sitemaps as absolute http or https URLs, without
// repeats. Values that are no such URL, even relative to r.URL, are left out.
func (r Robots) Sitemaps() []string {
	base, err := url.Parse(r.URL)
	if err != nil || r.File == nil {
		return nil
	}
	var sitemaps []string
	seen := make(map[string]bool)
	for _, ref := range r.File.Sitemaps() {
		if u, err := base.Parse(ref); err == nil && isHTTP(u) && !seen[u.String()] {
			seen[u.String()] = true
			sitemaps = append(sitemaps, u.String())
		}
	}
	return sitemaps
}

func isHTTP(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

// A site is an Entry made ready for questions. It is not changed once cached.
type site struct {
	Robots // zero if the entry has no copy
	until  time.Time
	origin string
	entry  *Entry

	delay time.Duration // at any time of day
	rates []robots.Rate // stricter ones, each for its window
}

// newSite parses e. The site that it replaces, if any, may spare it the work.
func (c *Client) newSite(origin string, e *Entry, old *site) *site {
	s := &site{origin: origin, entry: e, until: e.until(time.Now())}
	cp := e.Copy
	if cp == nil {
		return s
	}
	s.Robots = Robots{URL: cp.URL, Status: cp.Status, Fetched: cp.Fetched, Stale: e.Failure != nil, source: cp.Body}

	if old != nil && old.File != nil && old.entry.Copy.Truncated == cp.Truncated && slices.Equal(old.source, cp.Body) {
		s.File, s.Rules, s.Oversized, s.delay, s.rates = old.File, old.Rules, old.Oversized, old.delay, old.rates
		return s
	}
	// A truncated body has one byte more than the limit of whoever downloaded it,
	// which may not be this Client's. Parse must know that it is cut.
	limit := c.cfg.MaxSize
	if cp.Truncated {
		limit = min(limit, max(len(cp.Body)-1, 1))
	}
	file, err := robots.Parse(cp.Body, robots.WithDialect(c.cfg.Dialect), robots.WithMaxSize(limit))
	s.File, s.Rules, s.Oversized = file, file.For(c.cfg.Agent, c.cfg.Fallbacks...), cp.Truncated || err != nil

	s.delay, _ = s.Rules.CrawlDelay()
	for _, rate := range s.Rules.RequestRates() {
		if rate.Window.Start == rate.Window.End {
			s.delay = max(s.delay, spacing(rate))
		} else {
			s.rates = append(s.rates, rate)
		}
	}
	slices.SortFunc(s.rates, func(a, b robots.Rate) int { return cmp.Compare(spacing(b), spacing(a)) })
	return s
}

// spacing returns the time between requests at an even rate, rounded up.
func spacing(r robots.Rate) time.Duration { return (r.Per-1)/time.Duration(r.Requests) + 1 }

// delayAt returns the least time between requests that the site asks for at t.
func (s *site) delayAt(t time.Time) time.Duration {
	for _, rate := range s.rates {
		if rate.Window.Contains(t) {
			return max(s.delay, spacing(rate))
		}
	}
	return s.delay
}

func (s *site) size() int {
	const perRate = 32
	n := len(s.origin) + s.entry.size() + perRate*cap(s.rates)
	if s.File != nil {
		n += s.File.Footprint()
	}
	return n
}
