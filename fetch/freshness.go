package fetch

import (
	"errors"
	"time"

	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/status"
)

// These constants say how long a copy or a failure is used.
const (
	maxFresh = 24 * time.Hour  // RFC 9309, 2.4
	minFresh = 5 * time.Minute // so that no-cache does not double the traffic

	firstBackoff = 30 * time.Second
	maxBackoff   = time.Hour

	// maxClockSkew is how far the clock of another worker may be ahead.
	maxClockSkew = time.Hour
)

func (c *Copy) hasFile() bool { return c.Status/100 == 2 && !c.isDenial() }

// isDenial reports whether c is a 401, a 403, a redirect loop or a firewall's challenge.
// These allow everything, but they often last for only a short time.
func (c *Copy) isDenial() bool { return status.IsDenial(c.Status) || c.TooManyRedirects || c.Challenge }

// wouldLift reports whether c is a denial that would lift the rules of old, which may be nil.
func (c *Copy) wouldLift(old *Copy) bool { return c.isDenial() && old != nil && old.hasFile() }

func (c *Copy) usableUntil() time.Time { return c.Fetched.Add(status.MaxStale) }

func (e *Entry) isFresh() bool { return time.Until(e.freshUntil()) > 0 }

// freshUntil returns when e must be refreshed.
func (e *Entry) freshUntil() time.Time {
	switch {
	case e.Failure == nil && e.Copy == nil:
		return time.Time{}
	case e.Failure == nil:
		return e.Copy.Expires
	case e.Copy != nil && time.Now().Before(e.Copy.usableUntil()):
		return earlier(e.Copy.usableUntil(), e.Failure.RetryAt)
	}
	return e.Failure.RetryAt
}

// ttl returns how long a Store should keep e: while its copy can be used, and long
// enough for the next failure to count as one in a row.
func (e *Entry) ttl(now time.Time) time.Duration {
	var d time.Duration
	if e.Copy != nil {
		d = e.Copy.usableUntil().Sub(now)
	}
	if e.Failure != nil {
		d = max(d, e.Failure.RetryAt.Sub(now)+maxBackoff)
	}
	if e.Pause != nil {
		d = e.Pause.Until.Sub(now) + time.Second
	}
	return d
}

// afterResponse returns the entry that follows e when the site has answered with cp.
func (e *Entry) afterResponse(cp *Copy) *Entry {
	deniedSince := cp.Fetched
	if e.Failure != nil && !e.Failure.DeniedSince.IsZero() {
		deniedSince = e.Failure.DeniedSince
	}
	graceEnds := deniedSince.Add(status.DenialGrace)
	if !cp.wouldLift(e.Copy) || !cp.Fetched.Before(graceEnds) {
		return &Entry{Copy: cp}
	}

	f := e.nextFailure(&httpmsg.StatusError{Status: cp.Status}, cp.Challenge)
	if cp.TooManyRedirects {
		f.Cause = "too many redirects"
	} else if cp.Challenge {
		f.Cause += ", with a firewall's challenge"
	}
	f.DeniedSince, f.RetryAt = deniedSince, earlier(f.RetryAt, graceEnds)
	return &Entry{Copy: e.Copy, Failure: f}
}

// afterError returns the entry that follows e when a download has failed.
func (e *Entry) afterError(err error, challenge bool) *Entry {
	return merge(&Entry{Copy: e.Copy, Failure: e.nextFailure(err, challenge)})
}

// afterDelay returns the entry that follows e when a download had no turn. That is not
// the site's failure, so it does not lengthen the back-off.
func (e *Entry) afterDelay(delayed *DelayError) *Entry {
	f := &Failure{Count: 1, Cause: delayed.cause(), At: time.Now(), RetryAt: delayed.RetryAt}
	if e.Failure != nil {
		f.Count = e.Failure.Count
	}
	return merge(&Entry{Copy: e.Copy, Failure: f})
}

func (e *Entry) nextFailure(err error, challenge bool) *Failure {
	now := time.Now()
	f := &Failure{Count: 1, Cause: printable.Short(err.Error(), 300), At: now, Challenge: challenge}
	if e.Failure != nil {
		f.Count += e.Failure.Count
	}
	backoff := doubled(firstBackoff, f.Count-1, maxBackoff)
	if response, ok := errors.AsType[*httpmsg.StatusError](err); ok {
		f.Status = response.Status
		asked, ok := retryAfter(response.Header, now)
		if ok && f.Count == 1 {
			backoff = time.Second // on the first failure, Retry-After may shorten the back-off
		}
		backoff = max(backoff, asked)
	}
	f.RetryAt = now.Add(backoff)
	return f
}

// merge returns the latest usable copy among the entries, and the latest failure
// since that copy. An entry may be nil, and it may hold anything that a Store returned.
func merge(entries ...*Entry) *Entry {
	now := time.Now()
	var merged Entry
	for _, e := range entries {
		if e == nil {
			continue
		}
		if e.Copy.isUsable(now) && (merged.Copy == nil || e.Copy.Fetched.After(merged.Copy.Fetched)) {
			merged.Copy = e.Copy
		}
		if e.Failure.isPlausible(now) && (merged.Failure == nil || e.Failure.At.After(merged.Failure.At)) {
			merged.Failure = e.Failure
		}
	}
	// A failure while the copy was fresh is older than the copy, or it comes from
	// a worker that did not have the copy.
	if merged.Copy != nil && merged.Failure != nil && merged.Failure.At.Before(merged.Copy.Expires) {
		merged.Failure = nil
	}
	return &merged
}

func (c *Copy) isUsable(now time.Time) bool {
	return c != nil && status.Check(c.Status, c.Body) == nil && now.Before(c.usableUntil()) && c.Fetched.Sub(now) < maxClockSkew
}

func (f *Failure) isPlausible(now time.Time) bool {
	return f != nil && f.Count > 0 && f.RetryAt.Sub(now) < maxRetryAfter+maxClockSkew
}
