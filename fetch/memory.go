package fetch

import (
	"context"
	"sync"
	"time"
)

// NewMemoryStore returns a [Store] that Clients in one process can share. It holds
// about maxBytes of entries, in the compressed form of [EncodeEntry]. Turns are
// kept apart from the entries, so evicting an entry never lets a request go early.
func NewMemoryStore(maxBytes int) Store { return newMemoryStore(maxBytes) }

func newMemoryStore(maxBytes int) *memoryStore {
	const bytesPerTurn = 256
	maxTurns := max(maxBytes/16/bytesPerTurn, 1024)
	return &memoryStore{
		entries: newCache[Key, storedEntry](maxBytes),
		turns:   newTimetable[turnKey](maxTurns, heldTurn.ends),
	}
}

type memoryStore struct {
	entries *cache[Key, storedEntry]

	mu    sync.Mutex
	turns timetable[turnKey, heldTurn]
}

type storedEntry struct {
	data     []byte
	expires  time.Time
	keyBytes int
}

func (e storedEntry) size() int {
	const fixed = 224 // the cache's own memory for an entry
	return fixed + e.keyBytes + cap(e.data)
}

type turnKey struct {
	Key
	turn Turn
}

type heldTurn struct {
	holder string
	start  time.Time
	length time.Duration
}

// ends tells a full timetable how long the turn matters. A Client claims each
// short turn for turnMemory, in case the site raises its delay, and that extra
// time is the first thing to give up.
func (t heldTurn) ends() (time.Time, bool) {
	if t.length == turnMemory {
		return t.start.Add(keepShortWaits), true
	}
	return t.start.Add(t.length), true
}

func (m *memoryStore) Load(_ context.Context, key Key) (*Entry, error) {
	stored, ok := m.entries.get(key)
	if !ok || !time.Now().Before(stored.expires) {
		return nil, nil
	}
	return DecodeEntry(stored.data), nil
}

func (m *memoryStore) Save(_ context.Context, key Key, e *Entry, ttl time.Duration) error {
	m.entries.set(key, storedEntry{data: EncodeEntry(e), expires: time.Now().Add(ttl), keyBytes: len(key.Origin)})
	return nil
}

func (m *memoryStore) Claim(_ context.Context, key Key, turn Turn, holder string, d time.Duration) (time.Duration, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	held, ok := m.turns.values[turnKey{key, turn}]
	if ok && held.holder != holder {
		wait := min(held.length, d) - now.Sub(held.start)
		if wait > 0 {
			return wait, nil
		}
	}
	m.turns.set(turnKey{key, turn}, heldTurn{holder, now, d})
	return 0, nil
}

func (m *memoryStore) Release(_ context.Context, key Key, turn Turn, holder string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.turns.values[turnKey{key, turn}].holder == holder {
		delete(m.turns.values, turnKey{key, turn})
	}
	return nil
}
