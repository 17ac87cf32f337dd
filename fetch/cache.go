package fetch

import (
	"container/list"
	"sync"
	"sync/atomic"

	"github.com/maypok86/otter/v2"
)

// A sized value knows how many bytes it takes in a cache. The answer must not change.
type sized interface{ size() int }

// A cache holds values up to a limit in bytes. It is safe for concurrent use.
//
// Values of ordinary size are in an otter cache. The few large ones are kept apart
// in a list, least recently used last, which gives two guarantees that otter does not:
//
//   - Large values can use any free room, but together they push out at most a
//     quarter of the limit.
//   - The most recent large value is always kept, even if it is above the limit.
//     Otherwise it would be rebuilt for every use.
type cache[K comparable, V sized] struct {
	small     *otter.Cache[K, V]
	largeFrom int // the size from which a value is large
	evictions atomic.Uint64

	mu         sync.Mutex
	limit      int
	smallLimit int
	large      list.List // of largeValue[K, V]
	largeByKey map[K]*list.Element
	largeBytes int
}

type largeValue[K comparable, V sized] struct {
	key   K
	value V
	size  int
}

func newCache[K comparable, V sized](limit int) *cache[K, V] {
	c := &cache[K, V]{
		largeFrom:  min(max(limit/512, 16<<10), limit/8, 1<<30),
		limit:      limit,
		smallLimit: limit,
		largeByKey: make(map[K]*list.Element),
	}
	c.small = otter.Must(&otter.Options[K, V]{
		MaximumWeight: uint64(max(limit, 1)),
		Weigher:       func(_ K, v V) uint32 { return uint32(v.size()) },
		// Evicting in the goroutine that adds keeps the limit tight under load.
		Executor: func(f func()) { f() },
		OnAtomicDeletion: func(e otter.DeletionEvent[K, V]) {
			if e.WasEvicted() {
				c.evictions.Add(1)
			}
		},
	})
	return c
}

func (c *cache[K, V]) get(key K) (V, bool) {
	value, ok := c.small.GetIfPresent(key)
	if ok {
		return value, true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	element, ok := c.largeByKey[key]
	if !ok {
		return value, false
	}
	c.large.MoveToFront(element)
	return element.Value.(largeValue[K, V]).value, true
}

func (c *cache[K, V]) set(key K, value V) {
	size := value.size()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deleteLarge(key)
	if size < c.largeFrom {
		c.small.Set(key, value)
	} else {
		c.small.Invalidate(key)
		c.largeByKey[key] = c.large.PushFront(largeValue[K, V]{key, value, size})
		c.largeBytes += size
	}
	c.rebalance()
}

func (c *cache[K, V]) delete(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.small.Invalidate(key)
	c.deleteLarge(key)
}

// setLimit changes the limit, with effect from the next call of set.
func (c *cache[K, V]) setLimit(limit int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.limit = limit
}

// bytes returns the size of the values in the cache, but no more than the limit.
func (c *cache[K, V]) bytes() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return min(int(c.small.WeightedSize())+c.largeBytes, c.limit)
}

func (c *cache[K, V]) deleteLarge(key K) {
	if element, ok := c.largeByKey[key]; ok {
		c.largeBytes -= c.large.Remove(element).(largeValue[K, V]).size
		delete(c.largeByKey, key)
	}
}

// rebalance divides the limit between the large and the small values.
func (c *cache[K, V]) rebalance() {
	reserved := c.limit / 4
	room := max(reserved, c.limit-int(c.small.WeightedSize()))
	for c.largeBytes > room && c.large.Len() > 1 {
		c.deleteLarge(c.large.Back().Value.(largeValue[K, V]).key)
		c.evictions.Add(1)
	}

	// A new maximum resets otter's tuning, so small changes are put off.
	smallLimit := c.limit - min(c.largeBytes, reserved)
	change := max(smallLimit-c.smallLimit, c.smallLimit-smallLimit)
	if change > c.limit/64 {
		c.smallLimit = smallLimit
		c.small.SetMaximum(uint64(max(smallLimit, 1)))
	}
}
