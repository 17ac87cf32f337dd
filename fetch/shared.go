package fetch

// This file is the Client's side of a Store: limits on its calls, leases, and the turns
// and pauses that Clients share.

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// storeTimeout is how long a call of a Store may take before it counts as failed.
	storeTimeout = 3 * time.Second

	// The Client can do without most calls. After a failure it skips those for ten times
	// as long as the failure took, up to maxStoreRest. It then gives them only
	// probeTimeout, until one succeeds. So a frozen Store hardly slows a crawl.
	maxStoreRest = 5 * time.Second
	probeTimeout = 500 * time.Millisecond
)

var errStoreResting = errors.New("the store has just failed")

// A sharedStore is a Store for the keys of one crawler.
type sharedStore struct {
	store   Store
	crawler string // Key.Crawler
	logger  *slog.Logger

	// A Client takes all its leases under one name. So it need not wait for a lease that the
	// Store granted in a call that seemed to fail.
	holder string
	leased sync.Map // the set of the origins whose lease the Client holds or is claiming

	failures  atomic.Uint64
	restUntil atomic.Pointer[time.Time] // nil if the latest call succeeded
}

// A need says whether the Client can do without a call of the Store.
type need bool

const optional, required need = false, true

// call makes one call of the Store, within its time limit.
func (s *sharedStore) call(ctx context.Context, n need, method, origin string, f func(context.Context, Key) error) error {
	start, timeout := time.Now(), storeTimeout
	if restUntil := s.restUntil.Load(); restUntil != nil && n == optional {
		if start.Before(*restUntil) {
			return errStoreResting
		}
		timeout = probeTimeout
	}
	timed, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := f(timed, Key{s.crawler, origin})
	if deadline, ok := ctx.Deadline(); err != nil && (ctx.Err() != nil || ok && time.Until(deadline) <= 0) {
		return err // The caller has given up, which says nothing about the Store.
	}
	if err == nil {
		s.restUntil.Store(nil)
		return nil
	}
	s.failures.Add(1)
	s.restUntil.Store(new(time.Now().Add(min(10*time.Since(start), maxStoreRest))))
	s.logger.WarnContext(ctx, "store failed", "method", method, "key", origin, "error", err)
	return err
}

func (s *sharedStore) load(ctx context.Context, n need, origin string) (e *Entry, err error) {
	err = s.call(ctx, n, "Load", origin, func(ctx context.Context, key Key) error {
		e, err = s.store.Load(ctx, key)
		return err
	})
	return migrate(e), err
}

func (s *sharedStore) save(ctx context.Context, n need, origin string, e *Entry) error {
	return s.call(ctx, n, "Save", origin, func(ctx context.Context, key Key) error {
		return s.store.Save(ctx, key, e, e.ttl(time.Now()))
	})
}

// claim waits for the Store's reply even if the caller has given up. A claim that is cut
// short may still be granted, and could then not be released.
func (s *sharedStore) claim(n need, origin string, turn Turn, holder string, d time.Duration) (wait time.Duration, err error) {
	err = s.call(context.Background(), n, "Claim", origin, func(ctx context.Context, key Key) error {
		wait, err = s.store.Claim(ctx, key, turn, holder, d)
		return err
	})
	return wait, err
}

// The ends of the keys under which a Store keeps a host's pause and its SendTurn.
const pauseSuffix, sendSuffix = "#pause", "#send"

// loadPause returns the pause that the Store has for a host, or the zero Pause.
func (s *sharedStore) loadPause(ctx context.Context, n need, host string) (Pause, error) {
	e, err := s.load(ctx, n, host+pauseSuffix)
	if e == nil || e.Pause == nil || time.Until(e.Pause.Until) > maxRetryAfter+maxClockSkew {
		return Pause{}, err
	}
	return *e.Pause, nil
}

// The shortest and the longest time after which a Client asks again for a lease that is taken.
const minPoll, maxPoll = 10 * time.Millisecond, 250 * time.Millisecond

// An endLease stops renewing a lease, and either releases it or leaves it to run out.
type endLease func(release bool)

// lease takes a lock in the Store. The lock is claimed for a short time and renewed, so a
// worker that dies does not hold up the others for long. If the lock is taken, lease
// returns nil, and how long the holder can keep the lock without renewing it.
func (s *sharedStore) lease(n need, origin string, turn Turn, length time.Duration) (endLease, time.Duration, error) {
	if _, taken := s.leased.LoadOrStore(origin, true); taken {
		return nil, length, nil
	}
	if wait, err := s.claim(n, origin, turn, s.holder, length); err != nil || wait > 0 {
		s.leased.Delete(origin)
		return nil, wait, err
	}

	renewing, stop := context.WithCancel(context.Background())
	stopped := inBackground(func() {
		for sleep(renewing, length/3) == nil {
			// If this fails the lease runs out, and another worker may act too.
			_, _ = s.claim(n, origin, turn, s.holder, length)
		}
	})
	return func(release bool) {
		defer s.leased.Delete(origin)
		stop()
		<-stopped
		if release {
			_ = s.call(context.Background(), n, "Release", origin, func(ctx context.Context, key Key) error {
				return s.store.Release(ctx, key, turn, s.holder)
			})
		}
	}, 0, nil
}

// Clients that share a Store keep a host's delay between them in four steps:
//
//  1. Take the host's SendTurn, as a lease.
//  2. Claim the host's RequestTurn. If it is taken, release the lease and wait.
//  3. Connect, and write the request.
//  4. Claim the RequestTurn again, so that it counts from now, and release the lease.
//
// The RequestTurn alone would not be enough. It could run out during a slow handshake, or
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

// withTurn does the four steps, or returns how long to wait before trying again. The function
// send is step 3, and reports whether the request was written.
func (s *sharedStore) withTurn(host string, delay time.Duration, send func() bool) (wait time.Duration, err error) {
	end, wait, err := s.lease(required, host+sendSuffix, SendTurn, sendLease)
	if end == nil {
		// If another request is about to be sent, the next turn is about one delay away.
		return min(wait, max(delay, minPoll), maxPoll), err
	}
	// After a failure the turn may end too soon, so the lease is left to hold the others back.
	defer func() { end(err == nil) }()

	holder := rand.Text()
	wait, err = s.claim(required, host, RequestTurn, holder, delay)
	if err != nil || wait > 0 || !send() {
		return wait, err
	}
	wait, err = s.claim(required, host, RequestTurn, holder, max(delay, turnMemory))
	if wait > 0 {
		// A Store that has restarted can refuse a long turn and still give a short one.
		_, err = s.claim(required, host, RequestTurn, holder, delay)
	}
	return 0, err
}
