package fetch

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"
)

// storeTimeout is how long a call of a Store may take before it counts as failed.
const storeTimeout = 3 * time.Second

// A timedStore limits the time of each call of a Store, and records failures.
type timedStore struct {
	store  Store
	logger *slog.Logger

	failures atomic.Uint64
	failedAt atomic.Pointer[time.Time] // nil if the latest call succeeded
}

func (s *timedStore) Load(ctx context.Context, key Key) (*Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	e, err := s.store.Load(ctx, key)
	s.record(ctx, "Load", key, err)
	return e, err
}

func (s *timedStore) Save(ctx context.Context, key Key, e *Entry, ttl time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	err := s.store.Save(ctx, key, e, ttl)
	s.record(ctx, "Save", key, err)
	return err
}

func (s *timedStore) Claim(ctx context.Context, key Key, turn Turn, holder string, d time.Duration) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	wait, err := s.store.Claim(ctx, key, turn, holder, d)
	s.record(ctx, "Claim", key, err)
	return wait, err
}

func (s *timedStore) Release(ctx context.Context, key Key, turn Turn, holder string) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	err := s.store.Release(ctx, key, turn, holder)
	s.record(ctx, "Release", key, err)
	return err
}

func (s *timedStore) record(ctx context.Context, method string, key Key, err error) {
	switch {
	case err == nil:
		s.failedAt.Store(nil)
	case errors.Is(ctx.Err(), context.Canceled):
		// The caller gave up, which says nothing about the Store.
	default:
		s.failures.Add(1)
		s.failedAt.Store(new(time.Now()))
		s.logger.WarnContext(ctx, "store failed", "method", method, "key", key.Origin, "error", err)
	}
}

// isDown reports whether the latest call failed, and did so in the last few
// seconds. Calls that are optional are then skipped.
func (s *timedStore) isDown() bool {
	const retryAfter = 5 * time.Second
	failedAt := s.failedAt.Load()
	return failedAt != nil && time.Since(*failedAt) < retryAfter
}
