package fetch

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"
)

// No request reserves a time in the future. Requests for a site stand in a queue,
// and the first one claims the turn at the moment when it is sent. So one that
// gives up leaves no gap behind, and one that wakes late cannot crowd the next.

// Wait returns when the delay that rawURL's site asks for has passed, and counts
// as one request to it. It is for requests made by other means, such as a
// browser; [Client.RoundTrip] waits by itself. Wait does not check whether rawURL
// is allowed, and otherwise fails as RoundTrip does.
func (c *Client) Wait(ctx context.Context, rawURL string) error {
	_, err := c.pace(ctx, rawURL, func(*site) error { return nil })
	return err
}

// pace returns when a request for rawURL has its turn, or when check fails. It
// checks again after each wait, in case the site's file has changed. If the site
// has a delay, restart starts that anew.
func (c *Client) pace(ctx context.Context, rawURL string, check func(*site) error) (restart func(), err error) {
	var holder string // set once the request is first in its queue
	var s *site
	for {
		if s == nil || time.Until(s.until) <= 0 {
			if s, err = c.site(ctx, rawURL); err != nil {
				return nil, err
			}
		}
		if err := check(s); err != nil {
			return nil, err
		}
		delay := s.delayAt(time.Now())
		if delay == 0 {
			return nil, nil
		}
		if holder == "" {
			leave, err := c.queues.enter(ctx, s.origin)
			if err != nil {
				return nil, err
			}
			defer leave()
			holder = rand.Text()
			continue
		}

		if err := ctx.Err(); err != nil {
			return nil, err
		}
		key := Key{c.crawler, s.origin}
		wait, err := c.cfg.Store.Claim(ctx, key, RequestTurn, holder, delay)
		switch {
		case err != nil && ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			return nil, fmt.Errorf("%w, so the delay of %s cannot be kept: %v", ErrStore, s.origin, err) //nolint:errorlint // the Store's time-out is not the caller's
		case wait == 0:
			return func() { _, _ = c.cfg.Store.Claim(ctx, key, RequestTurn, holder, delay) }, nil
		case delay > c.cfg.MaxDelay:
			return nil, &DelayError{Origin: s.origin, Delay: delay, RetryAt: time.Now().Add(wait)}
		}
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

// queues lines up a Client's requests by origin, first come, first served, so
// that only one for each origin asks the Store. The zero value is ready.
type queues struct {
	mu       sync.Mutex
	byOrigin map[string]*queue // only while someone is in it
}

type queue struct {
	front   chan struct{} // full while someone is first
	members int
}

// enter returns when the caller is first in the origin's queue. It must then leave.
func (qs *queues) enter(ctx context.Context, origin string) (leave func(), err error) {
	q := qs.join(origin)
	select {
	case q.front <- struct{}{}:
		return func() {
			<-q.front
			qs.quit(origin, q)
		}, nil
	case <-ctx.Done():
		qs.quit(origin, q)
		return nil, ctx.Err()
	}
}

func (qs *queues) join(origin string) *queue {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if qs.byOrigin == nil {
		qs.byOrigin = make(map[string]*queue)
	}
	q := qs.byOrigin[origin]
	if q == nil {
		q = &queue{front: make(chan struct{}, 1)}
		qs.byOrigin[origin] = q
	}
	q.members++
	return q
}

func (qs *queues) quit(origin string, q *queue) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if q.members--; q.members == 0 {
		delete(qs.byOrigin, origin)
	}
}
