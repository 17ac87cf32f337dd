package fetch

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/robots/robots/internal/httpmsg"
)

// maxHostDelay is the longest delay that is kept. It bounds how long a site can
// make a Client or a Store remember it.
const maxHostDelay = 30 * 24 * time.Hour

// Wait returns when it is the turn of a request for rawURL, and counts as one
// request to its host. It is for requests made by other means, such as a browser;
// [Client.RoundTrip] waits by itself. Report the response with [Client.Observe].
//
// Wait does not check whether rawURL is allowed. Nor can it keep your request from a
// private address, since it makes no connection for it. Otherwise it fails as RoundTrip does.
func (c *Client) Wait(ctx context.Context, rawURL string) error {
	var t *ticket
	s, err := c.admit(ctx, rawURL, nil)
	if err == nil {
		t, err = c.awaitTurn(ctx, s, nil)
	}
	if err != nil {
		c.logRefusal(ctx, rawURL, err)
		return err
	}
	defer t.leave()

	// The shared delay starts now, so any time spent waiting for the Store's reply
	// shortens the gap before another Client's request. That time is limited to 2% of
	// the delay, and a slower Store finishes in the background.
	ctx, cancel := context.WithTimeout(ctx, t.delay/50)
	defer cancel()
	t.finishSending(ctx)
	t.markSent() // This Client's own delay starts after that wait.
	return nil
}

// ReadyAt returns when a request for rawURL would have its turn: after the host's
// delay, any pause, the requests that are queued, and the back-off of an unreachable
// robots.txt. It returns the present time if the host is free or unknown.
//
// ReadyAt is for schedulers. It does not wait, download or use the [Store], so it
// knows of other workers only what this Client's own requests have found out. It
// does not count the requests in flight.
func (c *Client) ReadyAt(rawURL string) time.Time {
	origin, err := httpOrigin(rawURL)
	if err != nil {
		return time.Now() // the request will fail at once
	}
	s, _ := c.cache.get(origin)
	switch {
	case !s.isFresh():
		return c.hosts.readyAt(origin, unknownDelay)
	case s.entry.Copy == nil:
		return later(s.entry.Failure.RetryAt, c.hosts.readyAt(origin, unknownDelay))
	}
	return c.hosts.readyAt(origin, c.delayOf(s))
}

// delayOf returns the present delay between requests to a site.
func (c *Client) delayOf(s *site) time.Duration {
	return min(max(s.delayAt(time.Now()), c.cfg.MinDelay), maxHostDelay)
}

// admit returns the site of rawURL, or an error if a request for it must not be sent. If
// req is nil, the site's rules are not applied.
func (c *Client) admit(ctx context.Context, rawURL string, req *http.Request) (*site, error) {
	origin, err := httpOrigin(rawURL)
	if err != nil {
		return nil, err
	}
	// During a pause no robots.txt can be downloaded. The request would have to wait for the
	// end of the pause anyway, so it does that first. The download itself may be what finds
	// out about another Client's pause.
	cached, _ := c.cache.get(origin)
	mustWait := !cached.isFresh() && c.hosts.isPaused(origin)
	for {
		if mustWait {
			t := c.hosts.join(ctx, origin, 0, pages)
			err := t.wait(ctx)
			t.leave()
			if err != nil {
				return nil, err
			}
		}
		s, err := c.checkedSite(ctx, origin, req)
		unreachable, ok := errors.AsType[*UnreachableError](err)
		mustWait = ok && unreachable.Status == 0 && c.hosts.isPaused(origin)
		if !mustWait {
			return s, err
		}
	}
}

// checkedSite is admit without the wait for a pause.
func (c *Client) checkedSite(ctx context.Context, origin string, req *http.Request) (*site, error) {
	s, err := c.site(ctx, origin)
	if err != nil || hasPermission(ctx, origin) {
		return s, err
	}
	if s.entry.Copy == nil {
		return nil, s.unreachableError()
	}
	if req != nil {
		if d := s.rules.ExplainURL(req.URL); !d.Allowed {
			return nil, &DisallowedError{URL: httpmsg.URL(req), Decision: d}
		}
	}
	return s, nil
}

// awaitTurn waits until a request to the site s has its turn, and returns its started
// ticket. If the site's file changes in the meantime, req is checked again.
func (c *Client) awaitTurn(ctx context.Context, s *site, req *http.Request) (_ *ticket, err error) {
	joined := time.Now()
	t := c.hosts.join(ctx, s.origin, c.delayOf(s), pages)
	defer func() {
		if err != nil {
			t.leave()
		}
		if t.waited {
			c.counters.waits.Add(1)
			c.cfg.Logger.DebugContext(ctx, "request waited", "origin", t.origin, "duration", time.Since(joined))
		}
	}()

	// Begin again whenever a step finds that the request must wait longer.
	for {
		if err := t.wait(ctx); err != nil {
			return nil, err
		}
		// During the wait, the file may have expired or Import may have replaced it.
		if _, packed := c.cache.get(t.origin); !s.isFresh() || packed != nil && !bytes.Equal(packed, s.packed) {
			if s, err = c.checkedSite(ctx, t.origin, req); err != nil {
				return nil, err
			}
		}
		delay := c.delayOf(s)
		if t.setDelay(delay) || c.pollPause(ctx, t.host.key) {
			continue
		}
		if c.start(ctx, t, delay) {
			return t, nil
		}
	}
}

// start is like t.start, but a request with a delay also needs its turn among the Clients
// that share the Store. If start returns false, t.wait deals with the reason.
func (c *Client) start(ctx context.Context, t *ticket, delay time.Duration) bool {
	if c.store == nil || delay == 0 {
		return t.start()
	}

	// The turn has a goroutine of its own, so that it is given back even if ctx ends.
	granted := make(chan struct{})
	var wait time.Duration
	var err error
	t.released = inBackground(func() {
		wait, err = c.store.withTurn(t.host.key, delay, func() bool {
			select {
			case granted <- struct{}{}:
				return <-t.wasSent
			case <-ctx.Done():
				return false
			}
		})
	})
	select {
	case <-granted:
		// The request of the turn before may have led to a pause.
		if !c.loadPause(ctx, t.host.key) && t.start() {
			return true
		}
		t.wasSent <- false
		await(ctx, t.released)
	case <-t.released:
		if err != nil {
			t.failQueue(&storeError{err})
		} else if wait > 0 {
			t.postpone(wait)
		}
	case <-ctx.Done():
	}
	return false
}
