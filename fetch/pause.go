package fetch

import (
	"context"
	"net/http"
	"time"
)

const (
	// firstPause is the length of a pause without Retry-After. It doubles for as
	// long as the host goes on answering 429 or 503.
	firstPause = time.Second

	// A Client asks a shared Store about a host's pause at most once in
	// pauseCheckInterval, and waits at most pauseCheckTimeout for the reply.
	pauseCheckInterval = 2 * time.Second
	pauseCheckTimeout  = time.Second
)

// A pause is a time during which a host gets no requests.
type pause struct {
	since, until time.Time
	count        int // pauses in a row, or 0 once the host has answered normally
}

// Observe tells the Client the status and the header of a response to a request
// that was made by other means, after [Client.Wait]. A 429 or a 503 pauses the host
// of rawURL, as it does in [Client.RoundTrip]. The error is for an invalid URL.
func (c *Client) Observe(ctx context.Context, rawURL string, status int, header http.Header) error {
	origin, err := httpOrigin(rawURL)
	if err != nil {
		return err
	}
	h := c.hosts.acquire(origin)
	defer c.hosts.release(h)
	c.observe(ctx, h, c.hosts.lastSent(h), status, header)
	return nil
}

// observe applies the response to a request that started at the given time.
func (c *Client) observe(ctx context.Context, h *host, started time.Time, status int, header http.Header) {
	if status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		c.hosts.endPauses(h, started)
		return
	}
	asked, _ := retryAfter(header, time.Now())
	p := c.hosts.startPause(h, started, asked)
	c.counters.pauses.Add(1)
	c.cfg.Logger.WarnContext(ctx, "host paused", "host", h.key, "status", status, "until", p.until)
	c.savePause(ctx, h, p, status)
}

// siteForRequest is like Client.site, for a caller that will wait for a turn. Such a
// caller waits for the end of a pause first, so that it causes no download of
// robots.txt from a host that has asked to be left alone.
func (c *Client) siteForRequest(ctx context.Context, t target) (*site, error) {
	if c.cachedSite(t.origin, needRules) == nil && c.hosts.isPaused(t.origin) {
		ticket := c.hosts.join(ctx, t.origin, 0)
		err := ticket.wait(ctx)
		ticket.leave()
		if err != nil {
			return nil, err
		}
	}
	return c.site(ctx, t, needRules)
}

func (ht *hostTable) isPaused(origin string) bool {
	key := ht.keyOf(origin)
	ht.mu.Lock()
	defer ht.mu.Unlock()
	h := ht.hosts.values[key]
	return h != nil && time.Until(h.pause.until) > 0
}

func (ht *hostTable) lastSent(h *host) time.Time {
	ht.mu.Lock()
	defer ht.mu.Unlock()
	return h.lastSent
}

// startPause pauses a host for the time that it asked for or, if that is 0, for
// twice as long as the last time.
func (ht *hostTable) startPause(h *host, started time.Time, asked time.Duration) pause {
	ht.mu.Lock()
	defer ht.mu.Unlock()
	now, p := time.Now(), h.pause
	// Requests that were in flight together count as one.
	if p.count == 0 || started.After(p.since) {
		p.since = now
		p.count++
	}
	length := asked
	if length == 0 {
		length = doubled(firstPause, p.count-1, maxRetryAfter)
	}
	p.until = later(p.until, now.Add(length))
	h.pause = p
	h.refuseLate(now)
	return p
}

// endPauses resets the doubling, unless the request is older than the pause.
func (ht *hostTable) endPauses(h *host, started time.Time) {
	ht.mu.Lock()
	defer ht.mu.Unlock()
	if started.After(h.pause.since) {
		h.pause.count = 0
	}
}

// adoptPause applies another Client's pause, and reports whether it is news.
func (ht *hostTable) adoptPause(h *host, f *Failure) bool {
	ht.mu.Lock()
	defer ht.mu.Unlock()
	now := time.Now()
	if !f.RetryAt.After(now) || !f.RetryAt.After(h.pause.until) {
		return false
	}
	h.pause = pause{since: now, until: f.RetryAt, count: f.Count}
	h.refuseLate(now)
	return true
}

// startPauseCheck reports whether it is time to ask the Store about h's pause.
func (ht *hostTable) startPauseCheck(h *host) bool {
	ht.mu.Lock()
	defer ht.mu.Unlock()
	if time.Since(h.pauseCheckedAt) < pauseCheckInterval {
		return false
	}
	h.pauseCheckedAt = time.Now()
	return true
}

func (c *Client) pauseKey(h *host) Key { return Key{c.crawler, h.key + "#pause"} }

// loadPause reports whether another Client has paused the host. It asks the Store
// only now and then, and a failure of the Store counts as no pause.
func (c *Client) loadPause(ctx context.Context, h *host) bool {
	if c.ownStore != nil || c.store.isDown() || !c.hosts.startPauseCheck(h) {
		return false
	}
	return c.adoptStoredPause(ctx, h)
}

func (c *Client) adoptStoredPause(ctx context.Context, h *host) bool {
	ctx, cancel := context.WithTimeout(ctx, pauseCheckTimeout)
	defer cancel()
	e, err := c.store.Load(ctx, c.pauseKey(h))
	if err != nil || e == nil || !e.Failure.isPlausible(time.Now()) {
		return false
	}
	return c.hosts.adoptPause(h, e.Failure)
}

// savePause tells the other Clients about a pause, unless the Store has a longer one.
func (c *Client) savePause(ctx context.Context, h *host, p pause, status int) {
	if c.ownStore != nil || c.store.isDown() {
		return
	}
	ctx = context.WithoutCancel(ctx) // the others need this even if the caller has given up
	if c.adoptStoredPause(ctx, h) {
		return
	}
	f := &Failure{Count: p.count, Status: status, Cause: "paused", At: p.since, RetryAt: p.until}
	// If this fails, each of the others pauses when it gets such a response itself.
	_ = c.store.Save(ctx, c.pauseKey(h), &Entry{Failure: f}, time.Until(p.until)+time.Second)
}
