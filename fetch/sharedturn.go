package fetch

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"
	"time"
)

// Clients that share a Store keep a host's delay between them in four steps:
//
//  1. Take the host's lease.
//  2. Claim the host's RequestTurn. If it is taken, release the lease and wait.
//  3. Connect, and write the request.
//  4. Claim the turn again, so that it counts from now, and release the lease.
//
// The turn alone would not be enough. It could run out during a slow handshake, or
// while the Store's reply is on its way, and the site would then see two requests
// together. The lease holds back the others for as long as that takes.
const (
	// sendLease is long enough to be renewed in time even if the Store's replies
	// take storeTimeout.
	sendLease = 10 * time.Second

	// turnMemory is the least time for which a Store remembers a request. A turn
	// ends when the delay of the next claim has passed, so this holds no one up.
	// It makes a delay that the site has just raised count from the last request.
	turnMemory = time.Hour
)

// A sharedTurn is a turn that has been claimed in a Store, together with the lease.
// Its methods do nothing if it is nil.
type sharedTurn struct {
	store  Store
	key    Key
	holder string
	delay  time.Duration
	lease  *lease

	once     sync.Once
	released chan struct{}
}

// claimSharedTurn does steps 1 and 2. It returns the turn, or how long to wait for
// it. It returns neither if there is no delay or no one to share it with.
func (c *Client) claimSharedTurn(ctx context.Context, t *ticket, delay time.Duration) (*sharedTurn, time.Duration, error) {
	if delay == 0 || c.ownStore != nil {
		return nil, 0, nil
	}
	held, err := c.awaitSendLease(ctx, t)
	if err != nil {
		return nil, 0, err
	}

	s := &sharedTurn{
		store:    c.store,
		key:      Key{c.crawler, t.host.key},
		holder:   rand.Text(),
		delay:    delay,
		lease:    held,
		released: make(chan struct{}),
	}
	wait, err := c.store.Claim(ctx, s.key, RequestTurn, s.holder, delay)
	switch {
	case err != nil && ctx.Err() != nil:
		go held.release() // the caller does not wait for this
		return nil, 0, ctx.Err()
	case err != nil:
		held.abandon()
		return nil, 0, t.failQueue(err, held.holder)
	case wait > 0:
		held.release()
		return nil, wait, nil
	}
	return s, 0, nil
}

func (c *Client) awaitSendLease(ctx context.Context, t *ticket) (*lease, error) {
	key := Key{c.crawler, t.host.key + "#send"}
	holder := cmp.Or(t.takeLostLease(), rand.Text())
	for attempts := 1; ; attempts++ {
		held, wait, err := tryLease(ctx, c.store, key, holder, sendLease)
		switch {
		case held != nil:
			return held, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			return nil, t.failQueue(err, holder)
		}
		if err := t.checkOverdue(); err != nil {
			return nil, err
		}
		t.waited = true
		if err := sleep(ctx, min(wait, pollInterval(attempts))); err != nil {
			return nil, err
		}
	}
}

// markSent starts step 4, without waiting for the Store.
func (s *sharedTurn) markSent() {
	if s == nil {
		return
	}
	s.once.Do(func() { go s.restartAndRelease() })
}

func (s *sharedTurn) restartAndRelease() {
	defer close(s.released)
	ctx := context.Background()
	wait, err := s.store.Claim(ctx, s.key, RequestTurn, s.holder, max(s.delay, turnMemory))
	if wait > 0 {
		// A Store that has restarted can refuse a long turn and still give a short one.
		_, err = s.store.Claim(ctx, s.key, RequestTurn, s.holder, s.delay)
	}
	if err != nil {
		// The turn may end too soon, so the lease is left to hold the others back.
		s.lease.abandon()
		return
	}
	s.lease.release()
}

// awaitRelease waits for step 4, so that a program that exits after its last
// response leaves no lease behind.
func (s *sharedTurn) awaitRelease(ctx context.Context) {
	if s == nil {
		return
	}
	select {
	case <-s.released:
	case <-ctx.Done():
	}
}

// cancel releases the lease of a request that is not sent after all.
func (s *sharedTurn) cancel() {
	if s != nil {
		s.lease.release()
	}
}
