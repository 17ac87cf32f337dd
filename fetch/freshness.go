package fetch

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
)

// How long an answer holds. The functions here take the time as an argument.
const (
	maxFresh = 24 * time.Hour      // RFC 9309, 2.4
	minFresh = 5 * time.Minute     // so that no-cache does not double the traffic
	maxStale = 30 * 24 * time.Hour // RFC 9309, 2.3.1.4

	firstBackoff = 30 * time.Second
	maxBackoff   = time.Hour
)

// lifetime returns how long c is fresh.
func (c *Copy) lifetime() time.Duration {
	d := maxFresh
	for directive := range strings.SplitSeq(ascii.ToLower(c.CacheControl), ",") {
		switch name, value, qualified := strings.Cut(ascii.Trim(directive), "="); {
		case name == "no-store", name == "no-cache" && !qualified:
			d = 0
		case name == "max-age":
			age, _ := seconds(strings.Trim(value, `"`)) // an invalid one is stale (RFC 9111, 4.2.1)
			d = min(d, age)
		}
	}
	return max(d, minFresh)
}

// seconds reads a header's count of seconds, up to maxFresh.
func seconds(s string) (time.Duration, bool) {
	n, err := strconv.ParseUint(s, 10, 32)
	return min(time.Duration(n)*time.Second, maxFresh), err == nil || errors.Is(err, strconv.ErrRange)
}

// retryAt returns when to try again after so many failures in a row, of which the
// last came with the given Retry-After header.
func retryAt(now time.Time, failures int, retryAfter string) time.Time {
	backoff := min(firstBackoff<<min(failures-1, 10), maxBackoff)
	asked, ok := seconds(retryAfter)
	if t, err := http.ParseTime(retryAfter); err == nil {
		asked, ok = min(t.Sub(now), maxFresh), true
	}
	if ok && failures == 1 {
		backoff = time.Second // a site that says "soon" is believed once
	}
	return now.Add(max(asked, backoff))
}

// until returns when e is due to be refreshed.
func (e *Entry) until(now time.Time) time.Time {
	switch {
	case e.Failure != nil:
		if e.Copy != nil && e.Copy.expires().Before(e.Failure.RetryAt) && now.Before(e.Copy.expires()) {
			return e.Copy.expires()
		}
		return e.Failure.RetryAt
	case e.Copy != nil:
		return e.Copy.Fetched.Add(e.Copy.lifetime())
	}
	return now
}

func (c *Copy) expires() time.Time { return c.Fetched.Add(maxStale) }

// ttl returns how long a Store should keep e: while its copy can stand in, and
// long enough for the next failure to count as one in a row.
func (e *Entry) ttl(now time.Time) time.Duration {
	var d time.Duration
	if e.Copy != nil {
		d = e.Copy.expires().Sub(now)
	}
	if e.Failure != nil {
		d = max(d, e.Failure.RetryAt.Sub(now)+maxBackoff)
	}
	return d
}

// merge returns the latest usable copy of either entry, and the latest failure
// since. Either may be nil, or hold anything that a Store gave.
func merge(now time.Time, a, b *Entry) *Entry {
	const skew = time.Hour // between the clocks of workers
	var m Entry
	for _, e := range []*Entry{a, b} {
		if e == nil {
			continue
		}
		if c := e.Copy; c != nil && isGood(c.Status) && now.Before(c.expires()) && c.Fetched.Sub(now) < skew &&
			(m.Copy == nil || c.Fetched.After(m.Copy.Fetched)) {
			m.Copy = c
		}
		if f := e.Failure; f != nil && f.Count > 0 && f.RetryAt.Sub(now) < maxFresh+skew &&
			(m.Failure == nil || f.At.After(m.Failure.At)) {
			m.Failure = f
		}
	}
	if m.Copy != nil && m.Failure != nil && m.Failure.At.Before(m.Copy.Fetched.Add(m.Copy.lifetime())) {
		m.Failure = nil // from before the copy, or from a worker that did not have it
	}
	return &m
}

// isGood reports whether a response of this status settles what a site allows.
func isGood(status int) bool {
	return status/100 == 2 || status/100 == 4 && status != http.StatusTooManyRequests
}
