package fetch

import (
	"cmp"
	"crypto/tls"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/dialect"
)

// A site is an Entry that has been parsed. It is not changed once it is cached.
type site struct {
	origin     string
	entry      *Entry
	packed     []byte // the entry as the cache keeps it once the site is no longer in use
	cause      error  // the error behind entry.Failure, if this Client saw it
	freshUntil time.Time

	// These are zero if the entry has no Copy.
	file       *robots.File
	rules      *robots.Rules
	oversized  bool
	crawlDelay time.Duration
	rates      []robots.Rate

	inDialect [dialect.Count]atomic.Pointer[robots.File] // see Robots.FileIn
}

func (s *site) isFresh() bool { return s != nil && time.Until(s.freshUntil) > 0 }

// addSite parses an entry and caches the result. If the entry is not packed yet, packed is nil.
func (c *Client) addSite(origin string, e *Entry, packed []byte, cause error) *site {
	if packed == nil {
		packed = EncodeEntry(e)
	}
	s := &site{origin: origin, entry: e, packed: packed, cause: cause, freshUntil: e.freshUntil()}
	if e.Copy != nil {
		s.file, s.oversized = e.Copy.parse(c.cfg.Dialect, c.cfg.MaxSize)
		s.rules = s.file.For(c.cfg.Agent, c.cfg.Fallbacks...)
		s.crawlDelay, _ = s.rules.CrawlDelay()
		s.rates = ratesThatApply(s.rules.RequestRates())
	}
	c.cache.add(s)
	return s
}

func (c *Copy) parse(d robots.Dialect, maxSize int) (file *robots.File, oversized bool) {
	// A truncated body is one byte longer than the limit of the Client that
	// downloaded it, which may be another. Parse must see that the last line is cut.
	if c.Truncated {
		maxSize = min(maxSize, max(len(c.Body)-1, 1))
	}
	file, err := robots.Parse(c.Body, robots.WithDialect(d), robots.WithMaxSize(maxSize))
	return file, c.Truncated || err != nil
}

// ratesThatApply sorts rates, slowest first, and drops each one whose window is
// covered by slower ones. At most one for each minute of the day remains, so a
// file with very many rates does not slow down each request.
func ratesThatApply(rates []robots.Rate) []robots.Rate {
	const minutesPerDay = 24 * 60
	slices.SortFunc(rates, func(a, b robots.Rate) int { return cmp.Compare(spacing(b), spacing(a)) })

	var kept []robots.Rate
	var covered [minutesPerDay]bool
	for _, rate := range rates {
		first, last := int(rate.Window.Start/time.Minute), int(rate.Window.End/time.Minute)
		if last <= first { // The window crosses midnight, or is the whole day.
			last += minutesPerDay
		}
		applies := false
		for minute := first; minute <= last; minute++ {
			applies = applies || !covered[minute%minutesPerDay]
			covered[minute%minutesPerDay] = true
		}
		if applies {
			kept = append(kept, rate)
		}
	}
	return kept
}

// spacing returns the time between requests at an even rate, rounded up.
func spacing(r robots.Rate) time.Duration { return (r.Per-1)/time.Duration(r.Requests) + 1 }

// delayAt returns the least time between requests that the site asks for at t.
func (s *site) delayAt(t time.Time) time.Duration {
	delay := s.crawlDelay
	for _, rate := range s.rates {
		if rate.Window.Contains(t) {
			delay = max(delay, spacing(rate))
		}
	}
	return delay
}

// unreachableError returns the error of a site that has no Copy.
func (s *site) unreachableError() error {
	f := s.entry.Failure
	return &UnreachableError{
		URL: s.origin + robotsPath, Status: f.Status, Cause: f.Cause, RetryAt: f.RetryAt, Challenge: f.Challenge, err: s.cause,
	}
}

// size estimates the bytes that s takes in a cache.
func (s *site) size() int {
	const fixed, perRate = 640, 32
	n := fixed + len(s.origin) + cap(s.packed) + perRate*cap(s.rates) + errorSize(s.cause)
	if cp := s.entry.Copy; cp != nil {
		n += s.file.Footprint() + cap(cp.Body) + len(cp.URL) + len(cp.ETag) + len(cp.LastModified) + len(cp.CacheControl)
	}
	if f := s.entry.Failure; f != nil {
		n += len(f.Cause)
	}
	return n
}

// errorSize estimates the bytes that an error from a transport keeps alive. It
// can quote the response, or hold the site's certificates in parsed form.
func errorSize(err error) int {
	if err == nil {
		return 0
	}
	n := 256 + len(err.Error())
	if tlsErr, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		for _, cert := range tlsErr.UnverifiedCertificates {
			n += 2048 + 4*len(cert.Raw)
		}
	}
	return n
}
