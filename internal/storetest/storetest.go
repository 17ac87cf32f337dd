// Package storetest is the contract that every fetch.Store must meet.
package storetest

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/fetch"
)

// Entry returns an entry with every field set.
func Entry() *fetch.Entry {
	at := time.Date(2030, 1, 2, 3, 4, 5, 6, time.UTC)
	return &fetch.Entry{
		Copy: &fetch.Copy{
			URL: "https://www.example.com/robots.txt", Status: 200, Fetched: at,
			Body: []byte("User-agent: *\r\nDisallow: /\xea\x00\n"), Truncated: true,
			ETag: "\"\xff1\"", LastModified: "Tue, 01 Jan 2030 00:00:00 GMT", CacheControl: "max-age=600",
		},
		Failure: &fetch.Failure{Count: 2, Status: 503, Cause: "status 503", At: at.Add(time.Hour), RetryAt: at.Add(2 * time.Hour)},
	}
}

// Run checks an empty store. It waits only for what expires by the store's own
// clock, so a store in memory can be checked under testing/synctest.
func Run(t *testing.T, s fetch.Store) {
	t.Helper()
	c := contract{t, s}
	c.entries()
	c.keysStayApart()
	c.turns()
	c.oneWinner()
	c.expiry()
}

type contract struct {
	t     *testing.T
	store fetch.Store
}

func key(name string) fetch.Key { return fetch.Key{Crawler: "bot", Origin: "https://" + name} }

func (c contract) load(k fetch.Key) *fetch.Entry {
	e, err := c.store.Load(c.t.Context(), k)
	assert.NoError(c.t, err)
	return e
}

func (c contract) claim(k fetch.Key, turn fetch.Turn, holder string, d time.Duration) time.Duration {
	wait, err := c.store.Claim(c.t.Context(), k, turn, holder, d)
	assert.NoError(c.t, err)
	return wait
}

func (c contract) entries() {
	k, full := key("entries"), Entry()
	assert.Nil(c.t, c.load(k))
	for _, e := range []*fetch.Entry{full, {Copy: full.Copy}, {Failure: full.Failure}} {
		require.NoError(c.t, c.store.Save(c.t.Context(), k, e, time.Hour))
		assert.Equal(c.t, e, c.load(k))
	}
}

func (c contract) keysStayApart() {
	keys := []fetch.Key{
		{Crawler: "a", Origin: "b:c"}, {Crawler: "a:b", Origin: "c"}, {Crawler: "a%3Ab", Origin: "c"},
		{Crawler: "a", Origin: "c"}, {Crawler: "b", Origin: "c"}, {Crawler: "{a} *\n", Origin: "c"},
	}
	for i, k := range keys {
		assert.Nil(c.t, c.load(k), k)
		require.NoError(c.t, c.store.Save(c.t.Context(), k, Entry(), time.Hour))
		assert.Zero(c.t, c.claim(k, fetch.DownloadTurn, fmt.Sprint("down", i), time.Hour), k)
		assert.Zero(c.t, c.claim(k, fetch.RequestTurn, fmt.Sprint("request", i), time.Hour), k)
	}
}

func (c contract) turns() {
	const turn, slack = fetch.RequestTurn, float64(10 * time.Second)
	k := key("turns")
	assert.Zero(c.t, c.claim(k, turn, "a", time.Hour))
	assert.InDelta(c.t, time.Hour, c.claim(k, turn, "b", 2*time.Hour), slack, "as long as it was claimed for")
	assert.InDelta(c.t, time.Minute, c.claim(k, turn, "b", time.Minute), slack, "no longer than the asker's time")
	assert.Zero(c.t, c.claim(k, turn, "a", 1<<63-1), "the holder may renew")
	assert.Greater(c.t, c.claim(k, turn, "b", 1<<63-1), 200*365*24*time.Hour)

	require.NoError(c.t, c.store.Release(c.t.Context(), k, turn, "b"))
	assert.Positive(c.t, c.claim(k, turn, "b", time.Hour), "only the holder can release")
	require.NoError(c.t, c.store.Release(c.t.Context(), k, turn, "a"))
	assert.Zero(c.t, c.claim(k, turn, "b", time.Nanosecond))
}

func (c contract) oneWinner() {
	var winners atomic.Int32
	var wg sync.WaitGroup
	for i := range 50 {
		wg.Go(func() {
			if c.claim(key("race"), fetch.DownloadTurn, fmt.Sprint(i), time.Hour) == 0 {
				winners.Add(1)
			}
		})
	}
	wg.Wait()
	assert.EqualValues(c.t, 1, winners.Load())
}

func (c contract) expiry() {
	const short = 100 * time.Millisecond
	k, start := key("expiry"), time.Now()
	require.NoError(c.t, c.store.Save(c.t.Context(), k, Entry(), short))
	assert.Zero(c.t, c.claim(k, fetch.RequestTurn, "a", short))
	require.Eventually(c.t, func() bool { return c.claim(k, fetch.RequestTurn, "b", time.Hour) == 0 }, time.Minute, time.Millisecond)
	assert.GreaterOrEqual(c.t, time.Since(start), short)
	assert.Eventually(c.t, func() bool { return c.load(k) == nil }, time.Minute, time.Millisecond)
}
