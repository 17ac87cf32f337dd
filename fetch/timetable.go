package fetch

import (
	"slices"
	"time"
)

// keepShortWaits is the longest remaining wait that a timetable never forgets.
const keepShortWaits = 5 * time.Minute

// A timetable is a map of bounded size whose values each hold back requests until
// some time. Unlike a cache, it chooses what to forget by that time, so that a
// full table does not let a request go early. It is not safe for concurrent use.
type timetable[K comparable, V any] struct {
	values map[K]V
	// ends returns when a value stops holding back requests, or false if the
	// value is in use and must be kept.
	ends    func(V) (time.Time, bool)
	limit   int
	pruneAt int // the number of values at which to prune next
}

func newTimetable[K comparable, V any](limit int, ends func(V) (time.Time, bool)) timetable[K, V] {
	return timetable[K, V]{values: make(map[K]V), ends: ends, limit: limit, pruneAt: limit}
}

func (t *timetable[K, V]) set(key K, value V) {
	if len(t.values) >= t.pruneAt {
		t.prune(time.Now())
	}
	t.values[key] = value
}

// prune first forgets the values that ended longest ago. If the table is still
// nearly full, it forgets those that end last: sites can ask for any number of
// very long delays, and forgetting one costs that site a single early request.
func (t *timetable[K, V]) prune(now time.Time) {
	type candidate struct {
		key  K
		ends time.Time
	}
	var candidates []candidate
	for key, value := range t.values {
		if ends, idle := t.ends(value); idle {
			candidates = append(candidates, candidate{key, ends})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return a.ends.Compare(b.ends) })

	for _, c := range candidates {
		if len(t.values) <= t.limit/2 || c.ends.After(now) {
			break
		}
		delete(t.values, c.key)
	}
	for _, c := range slices.Backward(candidates) {
		if len(t.values) <= t.limit/4*3 || c.ends.Sub(now) <= keepShortWaits {
			break
		}
		delete(t.values, c.key)
	}
	t.pruneAt = max(t.limit, len(t.values)/4*5)
}
