package audit

import "sync"

// A memo computes the value for each key once. It is safe for concurrent use.
type memo[K comparable, V any] struct {
	entries sync.Map // from K to *memoEntry[V]
}

// A memoEntry uses a channel and not a sync.Once, because package
// testing/synctest does not advance its clock while a goroutine waits for a mutex.
type memoEntry[V any] struct {
	ready chan struct{} // closed when value is set
	value V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	stored, loaded := m.entries.LoadOrStore(key, &memoEntry[V]{ready: make(chan struct{})})
	entry := stored.(*memoEntry[V])
	if !loaded {
		entry.value = compute()
		close(entry.ready)
	}
	<-entry.ready
	return entry.value
}
