package fetch

import (
	"context"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
)

// newCache returns a cache of at most so many bytes, as size reckons them.
func newCache[K comparable, V any](bytes int, size func(K, V) int) *otter.Cache[K, V] {
	return otter.Must(&otter.Options[K, V]{
		MaximumWeight: uint64(max(bytes, 1)),
		Weigher:       func(k K, v V) uint32 { return uint32(min(uint64(size(k, v)), math.MaxUint32)) },
		// Evicting in the goroutine that adds keeps the bound tight under load.
		Executor: func(f func()) { f() },
	})
}

// size estimates the bytes that e takes in a cache.
func (e *Entry) size() int {
	n := 512
	if c := e.Copy; c != nil {
		n += cap(c.Body) + len(c.URL) + len(c.ETag) + len(c.LastModified) + len(c.CacheControl)
	}
	if f := e.Failure; f != nil {
		n += len(f.Cause)
	}
	return n
}

// NewMemoryStore returns a [Store] that Clients in one process can share. It
// holds at most maxBytes of entries. Turns are kept apart from those, for as
// long as they last, so that eviction never lets a request go early.
func NewMemoryStore(maxBytes int) Store {
	return &memoryStore{
		entries: newCache(maxBytes, func(k Key, e expiring) int { return len(k.Origin) + e.size() }),
		turns:   make(map[turnKey]claim),
	}
}

type memoryStore struct {
	entries *otter.Cache[Key, expiring]

	mu      sync.Mutex
	turns   map[turnKey]claim
	sweepAt int // the size of turns at which to drop those that have ended
}

type expiring struct {
	*Entry
	expires time.Time
}

type turnKey struct {
	Key
	turn Turn
}

type claim struct {
	holder string
	start  time.Time
	lasts  time.Duration
}

func (m *memoryStore) Load(_ context.Context, key Key) (*Entry, error) {
	if e, ok := m.entries.GetIfPresent(key); ok && time.Now().Before(e.expires) {
		return e.Entry, nil
	}
	return nil, nil
}

func (m *memoryStore) Save(_ context.Context, key Key, e *Entry, ttl time.Duration) error {
	m.entries.Set(key, expiring{e, time.Now().Add(ttl)})
	return nil
}

func (m *memoryStore) Claim(_ context.Context, key Key, turn Turn, holder string, d time.Duration) (time.Duration, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now, k := time.Now(), turnKey{key, turn}
	if c, ok := m.turns[k]; ok && c.holder != holder {
		if wait := min(c.lasts, d) - now.Sub(c.start); wait > 0 {
			return wait, nil
		}
	}
	if len(m.turns) >= m.sweepAt {
		maps.DeleteFunc(m.turns, func(_ turnKey, c claim) bool { return now.Sub(c.start) >= c.lasts })
		m.sweepAt = 2*len(m.turns) + 1024
	}
	m.turns[k] = claim{holder, now, d}
	return 0, nil
}

func (m *memoryStore) Release(_ context.Context, key Key, turn Turn, holder string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if k := (turnKey{key, turn}); m.turns[k].holder == holder {
		delete(m.turns, k)
	}
	return nil
}
