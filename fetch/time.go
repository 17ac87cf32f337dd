package fetch

import (
	"context"
	"slices"
	"time"
)

// A timetable is a map whose values each hold back requests until some time. Unlike a
// cache, it never forgets a value before that time. It is not safe for concurrent use.
type timetable[K comparable, V any] struct {
	values map[K]V
	// ends returns when a value stops holding back requests, or false if the
	// value is in use and must be kept.
	ends    func(V) (time.Time, bool)
	spare   int // about how many values it keeps even if they have all ended
	pruneAt int // the number of values at which to prune next
}

func newTimetable[K comparable, V any](spare int, ends func(V) (time.Time, bool)) timetable[K, V] {
	return timetable[K, V]{values: make(map[K]V), ends: ends, spare: max(spare, 256)}
}

func (t *timetable[K, V]) set(key K, value V) {
	if len(t.values) >= max(t.pruneAt, t.spare) {
		t.prune(time.Now())
	}
	t.values[key] = value
}

// prune forgets the values that ended longest ago.
func (t *timetable[K, V]) prune(now time.Time) {
	type endedValue struct {
		key K
		at  time.Time
	}
	var ended []endedValue
	for key, value := range t.values {
		if at, idle := t.ends(value); idle && !at.After(now) {
			ended = append(ended, endedValue{key, at})
		}
	}
	slices.SortFunc(ended, func(a, b endedValue) int { return a.at.Compare(b.at) })
	for _, e := range ended[:max(len(ended)-t.spare/2, 0)] {
		delete(t.values, e.key)
	}
	t.pruneAt = len(t.values) / 2 * 3
}

// doubled returns d doubled so many times, but at most limit.
func doubled(d time.Duration, times int, limit time.Duration) time.Duration {
	for ; times > 0 && d < limit; times-- {
		d *= 2
	}
	return min(d, limit)
}

// sleep waits for d, or until ctx ends.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// inBackground calls f in a new goroutine, and closes the channel when f has returned.
func inBackground(f func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	return done
}

// await waits until done is closed or ctx ends. It does not wait for a nil channel.
func await(ctx context.Context, done <-chan struct{}) {
	if done != nil {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
