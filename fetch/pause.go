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

	// pauseCheckInterval is the longest that a Client sends to a host without asking
	// its Store about a pause.
	pauseCheckInterval = 2 * time.Second
)

// Observe tells the Client the status and the header of a response to a request
// that was made by other means, after [Client.Wait]. A 429 or a 503 pauses the host
// of rawURL, as it does in [Client.RoundTrip]. The error is for an invalid URL.
func (c *Client) Observe(ctx context.Context, rawURL string, status int, header http.Header) error {
	origin, err := httpOrigin(rawURL)
	if err != nil {
		return err
	}
	key := c.hosts.keyOf(origin)
	c.observe(ctx, key, c.hosts.snapshot(key).lastSent, status, header)
	return nil
}

// observe applies a host's response to a request that started at the given time.
func (c *Client) observe(ctx context.Context, key string, started time.Time, status int, header http.Header) {
	if status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		c.hosts.endPauses(key, started)
		return
	}
	asked, _ := retryAfter(header, time.Now())
	until := c.hosts.startPause(key, started, asked)
	c.counters.pauses.Add(1)
	c.cfg.Logger.WarnContext(ctx, "host paused", "host", key, "status", status, "until", until)

	if c.store != nil {
		// The other Clients need the pause even if the caller gives up.
		await(ctx, inBackground(func() { c.sharePause(key) }))
	}
}

// sharePause saves a host's pause, unless the Store has a longer one. If the Store fails,
// each of the other Clients pauses when it gets such a response itself.
func (c *Client) sharePause(key string) {
	ctx := context.Background()
	stored, err := c.store.loadPause(ctx, required, key)
	c.hosts.adoptPause(key, stored)
	// Another response may lengthen the pause, and save that, while this one is saved.
	for err == nil {
		p := c.hosts.snapshot(key).pause
		if !p.Until.After(stored.Until) {
			return
		}
		stored, err = p, c.store.save(ctx, required, key+pauseSuffix, &Entry{Pause: &p})
	}
}

// pollPause is like loadPause, but asks the Store only now and then.
func (c *Client) pollPause(ctx context.Context, key string) bool {
	return c.store != nil && time.Since(c.hosts.snapshot(key).pauseCheckedAt) >= pauseCheckInterval && c.loadPause(ctx, key)
}

// loadPause reports whether the request must wait again, because another Client has paused
// the host or because ctx has ended.
func (c *Client) loadPause(ctx context.Context, key string) bool {
	stored, _ := c.store.loadPause(ctx, optional, key) // A failure counts as no pause.
	return ctx.Err() != nil || c.hosts.adoptPause(key, stored)
}

func (ht *hostTable) isPaused(origin string) bool {
	return time.Until(ht.snapshot(ht.keyOf(origin)).pause.Until) > 0
}

// startPause pauses a host for the time that it asked for or, if that is 0, for
// twice as long as the last time. It returns the end of the pause.
func (ht *hostTable) startPause(key string, started time.Time, asked time.Duration) time.Time {
	h := ht.lock(key)
	defer ht.mu.Unlock()
	now, p := time.Now(), &h.pause
	// Requests that were in flight together count as one.
	if p.Count == 0 || started.After(p.Since) {
		p.Since = now
		p.Count++
	}
	if asked == 0 {
		asked = doubled(firstPause, p.Count-1, maxRetryAfter)
	}
	p.Until = later(p.Until, now.Add(asked))
	h.refuseLate(now)
	return p.Until
}

// endPauses resets the doubling, unless the request is older than the pause.
func (ht *hostTable) endPauses(key string, started time.Time) {
	h := ht.lock(key)
	defer ht.mu.Unlock()
	if started.After(h.pause.Since) {
		h.pause.Count = 0
	}
}

// adoptPause applies the pause that the Store has, and reports whether it is news.
func (ht *hostTable) adoptPause(key string, p Pause) bool {
	h := ht.lock(key)
	defer ht.mu.Unlock()
	now := time.Now()
	h.pauseCheckedAt = now
	if !p.Until.After(later(now, h.pause.Until)) {
		return false
	}
	h.pause = Pause{Count: p.Count, Since: now, Until: p.Until}
	h.refuseLate(now)
	return true
}
