package fetch

import (
	"context"
	"crypto/rand"
	"sync"
	"time"
)

const (
	// storeTimeout is how long a Store may take before it counts as down.
	storeTimeout = 3 * time.Second

	// The turn to download is short and is renewed while the download lasts, so a
	// worker that dies holds up the others for no longer than this.
	leaseTime = 3 * time.Second

	firstPoll, lastPoll = 10 * time.Millisecond, 250 * time.Millisecond
)

// refresh brings an origin up to date and caches it. It runs at most once at a
// time for each origin of a Client.
func (c *Client) refresh(ctx context.Context, origin string) *site {
	var known *Entry
	old, ok := c.sites.GetIfPresent(origin)
	if ok {
		if time.Until(old.until) > 0 {
			return old // another refresh ended just before this one began
		}
		known = old.entry
	}
	s := c.newSite(origin, c.obtain(ctx, Key{c.crawler, origin}, known), old)
	c.sites.Set(origin, s)
	return s
}

// obtain returns a current entry: one that this Client or another has, or else a
// new one, which just one of them downloads. If the Store fails, or the others
// take too long, the Client downloads for itself.
func (c *Client) obtain(ctx context.Context, key Key, known *Entry) *Entry {
	store, holder := c.cfg.Store, rand.Text()
	start := time.Now()
	leased := false
	for pause := firstPoll; time.Since(start)/2 < c.cfg.Timeout; pause = min(2*pause, lastPoll) {
		// This comes once more after the turn is won, since whoever had it before
		// may have saved in between.
		stored, err := store.Load(ctx, key)
		now := time.Now()
		if known = merge(now, known, stored); now.Before(known.until(now)) {
			return known
		}
		if err != nil {
			break
		}
		if leased {
			e := c.download(ctx, key.Origin, known)
			_ = store.Save(ctx, key, e, e.ttl(time.Now())) // at worst, others download too
			return e
		}

		wait, err := store.Claim(ctx, key, DownloadTurn, holder, leaseTime)
		if err != nil {
			break
		}
		if leased = wait == 0; leased {
			defer keepLease(ctx, store, key, holder)()
			start = time.Now()
		}
		time.Sleep(min(wait, pause))
	}
	return c.download(ctx, key.Origin, merge(time.Now(), known, nil))
}

// keepLease renews the turn to download until release is called. If that fails
// the turn runs out, which costs at most a second download.
func keepLease(ctx context.Context, store Store, key Key, holder string) (release func()) {
	renewing, stop := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() {
		for sleep(renewing, leaseTime/3) == nil {
			_, _ = store.Claim(renewing, key, DownloadTurn, holder, leaseTime)
		}
	})
	return func() {
		stop()
		wg.Wait()
		_ = store.Release(ctx, key, DownloadTurn, holder)
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A timedStore gives each call of a Store the time storeTimeout.
type timedStore struct{ store Store }

func (s timedStore) Load(ctx context.Context, key Key) (*Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return s.store.Load(ctx, key)
}

func (s timedStore) Save(ctx context.Context, key Key, e *Entry, ttl time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return s.store.Save(ctx, key, e, ttl)
}

func (s timedStore) Claim(ctx context.Context, key Key, turn Turn, holder string, d time.Duration) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return s.store.Claim(ctx, key, turn, holder, d)
}

func (s timedStore) Release(ctx context.Context, key Key, turn Turn, holder string) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return s.store.Release(ctx, key, turn, holder)
}
