package fetch

import (
	"context"
	"time"
)

// maxHostDelay is the longest delay that is kept. It bounds how long a site can
// make a Store hold a turn.
const maxHostDelay = 30 * 24 * time.Hour

// Wait returns when it is the turn of a request for rawURL, and counts as one
// request to its host. It is for requests made by other means, such as a browser;
// [Client.RoundTrip] waits by itself. Wait does not check whether rawURL is allowed,
// and otherwise fails as RoundTrip does. Report the response with [Client.Observe].
func (c *Client) Wait(ctx context.Context, rawURL string) error {
	err := c.wait(ctx, rawURL)
	if err != nil {
		c.logRefusal(ctx, rawURL, err)
	}
	return err
}

func (c *Client) wait(ctx context.Context, rawURL string) error {
	t, err := newTarget(ctx, rawURL)
	if err != nil {
		return err
	}
	s, err := c.siteForRequest(ctx, t)
	if err != nil {
		return err
	}
	turn, err := c.pace(ctx, t, s, func(*site) error { return nil })
	if err != nil {
		return err
	}
	turn.handOver(ctx)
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
	s := c.cachedSite(origin, needRules)
	switch {
	case s == nil:
		return c.hosts.readyAt(origin, 0, false)
	case s.entry.Copy == nil:
		return later(s.entry.Failure.RetryAt, c.hosts.readyAt(origin, 0, false))
	}
	return c.hosts.readyAt(origin, c.delayOf(s), true)
}

// delayOf returns the present delay between requests to a site.
func (c *Client) delayOf(s *site) time.Duration {
	return min(max(s.delayAt(time.Now()), c.cfg.MinDelay), maxHostDelay)
}

// A turn is the right to send one request now. It must end with finish or handOver.
type turn struct {
	ticket *ticket
	shared *sharedTurn // nil if the Store has no part in it
}

// markSent is called when the request has been written.
func (t *turn) markSent() {
	t.ticket.markSent()
	t.shared.markSent()
}

// finish is called when the response headers have arrived, or the request has failed.
func (t *turn) finish(ctx context.Context) {
	t.ticket.leave()
	t.shared.markSent()
	t.shared.awaitRelease(ctx)
}

// handOver ends a turn whose request the caller is about to send by other means.
// The shared delay starts now, so any time spent waiting for the Store's reply
// shortens the gap before another Client's request. That time is limited to 2% of
// the delay, and a slower Store finishes in the background.
func (t *turn) handOver(ctx context.Context) {
	defer t.ticket.leave()
	if t.shared == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, t.shared.delay/50)
	defer cancel()
	t.shared.markSent()
	t.shared.awaitRelease(ctx)
}

// pace waits until a request to the site s has its turn. If the site's file is
// refreshed in the meantime, the request must pass check again.
func (c *Client) pace(ctx context.Context, t target, s *site, check func(*site) error) (*turn, error) {
	joined := time.Now()
	ticket := c.hosts.join(ctx, t.origin, c.delayOf(s))
	turn, err := c.awaitTurn(ctx, ticket, t, s, check)
	if err != nil {
		ticket.leave()
	}
	if ticket.waited {
		c.counters.waits.Add(1)
		c.cfg.Logger.DebugContext(ctx, "request waited", "origin", t.origin, "duration", time.Since(joined))
	}
	return turn, err
}

// awaitTurn goes through the steps that come before a request. It begins again
// whenever a step finds that the request must wait longer.
func (c *Client) awaitTurn(ctx context.Context, ticket *ticket, t target, s *site, check func(*site) error) (*turn, error) {
	for {
		// Wait for the requests of this Client.
		err := ticket.wait(ctx)
		if err != nil {
			return nil, err
		}

		// The site's rules and delay may have changed during the wait.
		s, err = c.recheck(ctx, t, s, check)
		if err != nil {
			return nil, err
		}
		delay := c.delayOf(s)
		if ticket.setDelay(delay) {
			continue
		}

		// Find out about the pauses and the requests of other Clients.
		if c.loadPause(ctx, ticket.host) {
			continue
		}
		shared, wait, err := c.claimSharedTurn(ctx, ticket, delay)
		if err != nil {
			return nil, err
		}
		if wait > 0 {
			ticket.postpone(wait)
			continue
		}

		if ticket.start() {
			return &turn{ticket, shared}, nil
		}
		shared.cancel()
	}
}

// recheck returns s if it is still fresh. Otherwise it refreshes and checks the site.
func (c *Client) recheck(ctx context.Context, t target, s *site, check func(*site) error) (*site, error) {
	if time.Until(s.freshUntil) > 0 {
		return s, nil
	}
	s, err := c.site(ctx, t, needRules)
	if err != nil {
		return nil, err
	}
	return s, check(s)
}
