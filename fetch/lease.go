package fetch

import (
	"context"
	"sync"
	"time"
)

// A lease is a lock in a Store. It is claimed for a short time and renewed until
// it is released, so a worker that dies does not hold up the others for long.
type lease struct {
	store  Store
	key    Key
	holder string

	stopRenewing context.CancelFunc
	renewer      sync.WaitGroup
}

// tryLease returns a lease, or nil and the longest time that its present holder
// can keep it without renewing it.
func tryLease(ctx context.Context, store Store, key Key, holder string, length time.Duration) (*lease, time.Duration, error) {
	l := &lease{store: store, key: key, holder: holder}
	wait, err := store.Claim(ctx, key, DownloadTurn, l.holder, length)
	if err != nil && ctx.Err() != nil {
		// The Store may have granted the lease just as the caller gave up.
		go func() { _ = store.Release(context.Background(), key, DownloadTurn, l.holder) }()
	}
	if err != nil || wait > 0 {
		return nil, wait, err
	}

	var renewing context.Context
	renewing, l.stopRenewing = context.WithCancel(context.Background())
	l.renewer.Go(func() {
		for sleep(renewing, length/3) == nil {
			// If this fails the lease runs out, and another worker may act too.
			_, _ = store.Claim(renewing, key, DownloadTurn, l.holder, length)
		}
	})
	return l, 0, nil
}

// release gives up the lease. If the Store fails, the lease runs out by itself.
func (l *lease) release() {
	l.abandon()
	_ = l.store.Release(context.Background(), l.key, DownloadTurn, l.holder)
}

// abandon lets the lease run out, without a call of the Store.
func (l *lease) abandon() {
	l.stopRenewing()
	l.renewer.Wait()
}

// pollInterval returns how long to wait before asking for a lease again, after
// so many attempts.
func pollInterval(attempts int) time.Duration {
	return doubled(10*time.Millisecond, attempts-1, 250*time.Millisecond)
}
