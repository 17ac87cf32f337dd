package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPace(t *testing.T) {
	for records, want := range map[string]time.Duration{
		"":                                    0,
		"Crawl-delay: 0":                      0,
		"Crawl-delay: 2.5":                    2500 * time.Millisecond,
		"Crawl-delay: 300":                    5 * time.Minute,
		"Request-rate: 3/1":                   333333334,
		"Crawl-delay: 2\nRequest-rate: 10/1m": 6 * time.Second,
		"Crawl-delay: 9\nRequest-rate: 10/1m": 9 * time.Second,
		"Request-rate: 1/1 2300-0100\nRequest-rate: 1/3 2300-0100\nRequest-rate: 1/9 0600-0900": 3 * time.Second,
	} {
		synctest.Test(t, func(t *testing.T) { // whose clock starts at midnight
			web := newWeb(rules + records)
			cfg := Config{Transport: web, Store: NewMemoryStore(1 << 20), MaxDelay: day}
			clients := []*Client{newClient(t, cfg), newClient(t, cfg)}
			for _, c := range clients {
				verdicts(t, c, fakeURL)
			}
			var wg sync.WaitGroup
			for i := range 21 {
				wg.Go(func() { assert.NoError(t, get(t.Context(), clients[i%2], fakeURL)) })
			}
			wg.Wait()
			assert.Equal(t, slices.Repeat([]time.Duration{want}, 20), web.gaps(), records)
		})
	}
}

func TestPaceIsPerOriginAndCrawler(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web, store := newWeb(rules+"Crawl-delay: 10"), NewMemoryStore(1<<20)
		for _, agent := range []string{"A", "B"} {
			c := newClient(t, Config{Agent: agent, Transport: web, Store: store})
			require.ErrorIs(t, get(t.Context(), c, fakeURL+"/private"), ErrDisallowed) // takes no turn
			require.NoError(t, get(t.Context(), c, fakeURL))
			require.NoError(t, get(t.Context(), c, "https://other.test"))
		}
		assert.Equal(t, []time.Duration{0, 0, 0}, web.gaps())
	})
}

func TestCancelledWaitHoldsUpNoOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, web := time.Now(), newWeb(rules+"Crawl-delay: 10")
		c := newClient(t, Config{Transport: web})
		require.NoError(t, get(t.Context(), c, fakeURL))

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(3*time.Second, cancel)
		for range 20 {
			go func() {
				assert.ErrorIs(t, get(ctx, c, fakeURL), context.Canceled)
				assert.Equal(t, 3*time.Second, time.Since(start))
			}()
		}
		synctest.Wait()
		require.NoError(t, get(t.Context(), c, fakeURL))
		assert.Equal(t, []time.Duration{10 * time.Second}, web.gaps())
	})
}

func TestDelayAboveCeiling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const week = 7 * day
		start, web := time.Now(), newWeb(rules+"Request-rate: 1/7d")
		c := newClient(t, Config{Transport: web})
		require.NoError(t, get(t.Context(), c, fakeURL))
		time.Sleep(time.Minute)
		tooSoon, ok := errors.AsType[*DelayError](get(t.Context(), c, fakeURL))
		require.True(t, ok)
		assert.Equal(t, &DelayError{Origin: fakeURL, Delay: week, RetryAt: start.Add(week)}, tooSoon)
		assert.ErrorContains(t, tooSoon, "2000-01-08T00:00:00Z")

		time.Sleep(time.Until(tooSoon.RetryAt))
		require.NoError(t, c.Wait(t.Context(), fakeURL))
		require.Error(t, get(t.Context(), c, fakeURL))

		web.robots = reply(200, rules+"Crawl-delay: 1") // the site thinks better of it
		time.Sleep(day)
		require.NoError(t, get(t.Context(), c, fakeURL))
	})
}

func TestEvictionKeepsPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, web := time.Now(), newWeb(rules+"Crawl-delay: 10")
		c := newClient(t, Config{Transport: web, CacheSize: 1}) // holds nothing
		require.NoError(t, get(t.Context(), c, fakeURL))
		for i := range 3000 {
			require.NoError(t, get(t.Context(), c, fmt.Sprintf("https://%d.test", i)))
		}
		require.NoError(t, get(t.Context(), c, fakeURL))
		assert.Equal(t, 10*time.Second, time.Since(start))
		assert.Len(t, web.downloads, 3002)
	})
}

func TestRulesAreCheckedAgainAfterWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules + "Crawl-delay: 200")
		c := newClient(t, Config{Transport: web})
		verdicts(t, c, fakeURL)
		time.Sleep(day - time.Second)
		require.NoError(t, get(t.Context(), c, fakeURL))
		web.robots = reply(200, "User-agent: *\nDisallow: /")
		assert.ErrorIs(t, get(t.Context(), c, fakeURL), ErrDisallowed)
	})
}

// The first page waits for a connection and the second does not.
func TestSlowConnectionDoesNotShortenTheGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules + "Crawl-delay: 10")
		store := NewMemoryStore(1 << 20)
		verdicts(t, newClient(t, Config{Transport: web, Store: store}), "http://site.test")

		transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			time.Sleep(4 * time.Second)
			return web.conn(), nil
		}}
		c := newClient(t, Config{Transport: transport, Store: store})
		require.NoError(t, get(t.Context(), c, "http://site.test"))
		require.NoError(t, get(t.Context(), c, "http://site.test"))
		assert.Equal(t, []time.Duration{10 * time.Second}, web.gaps())
	})
}
