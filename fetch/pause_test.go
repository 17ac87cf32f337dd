package fetch

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPauseForRetryAfter(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "2.5": 3 * time.Second, "2.0": 2 * time.Second, "3600": time.Hour, "99999999999": day,
		"Sat, 01 Jan 2000 02:00:00 GMT": 2 * time.Hour, "Fri, 31 Dec 1999 00:00:00 GMT": time.Second,
		"Sat, 01 Jan 2000 03:00:00 +0100": 2 * time.Hour, "Sat, 1 Jan 2000 02:00:00 UTC": 2 * time.Hour,
		"2000-01-01T02:00:00.000Z": 2 * time.Hour, "Saturday, 01-Jan-00 02:00:00 GMT": 2 * time.Hour,
		"Sat Jan  1 02:00:00 2000": 2 * time.Hour, "60, 120": 2 * time.Minute, "19990101": day,
		"": time.Second, "0": time.Second, "-5": time.Second, "soon": time.Second,
	} {
		for _, status := range []int{429, 503} {
			synctest.Test(t, func(t *testing.T) {
				web := newWeb(rules)
				web.page = reply(status, "", "Retry-After", header)
				c := newClient(t, Config{Transport: web})
				resp, err := (&http.Client{Transport: c}).Get(fakeURL)
				require.NoError(t, err)
				resp.Body.Close()
				assert.Equal(t, status, resp.StatusCode)

				if want > 5*time.Minute {
					time.Sleep(time.Until(retryAt(t, get(t.Context(), c, "http://site.test./other"))))
				}
				require.NoError(t, get(t.Context(), c, fakeURL))
				assert.Equal(t, []time.Duration{want}, web.gaps(), header)
			})
		}
	}
}

func TestPauseDoublesWhileItGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules)
		c := newClient(t, Config{Transport: web})
		for _, status := range []int{429, 503, 429, 429, 500, 429, 200, 200} {
			web.page = reply(status, "")
			require.NoError(t, get(t.Context(), c, fakeURL))
		}
		const s = time.Second
		assert.Equal(t, []time.Duration{s, 2 * s, 4 * s, 8 * s, 0, s, 0}, web.gaps())
	})
}

func TestRequestsInFlightTogetherCountAsOnePause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules)
		web.page = slowly(time.Second, reply(429, ""))
		c := newClient(t, Config{Transport: web, MaxPerHost: 10})
		getAll(t, 10, fakeURL, c)
		assert.Equal(t, time.Second, time.Until(c.ReadyAt(fakeURL)))
	})
}

func TestLongPauseEmptiesTheQueueAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, web := time.Now(), newWeb(rules)
		web.page = slowly(time.Second, reply(429, "", "Retry-After", "3600"))
		c := newClient(t, Config{Transport: web})
		var wg sync.WaitGroup
		for range 200 {
			wg.Go(func() {
				if err := get(t.Context(), c, fakeURL); err != nil {
					assert.Equal(t, start.Add(time.Hour+time.Second), retryAt(t, err))
				}
			})
		}
		wg.Wait()
		assert.Len(t, web.pages, 2)
		assert.Equal(t, time.Second, time.Since(start))
		assert.NoError(t, get(t.Context(), c, "https://other.test"))
	})
}

type countingStore struct {
	Store
	calls atomic.Int32
}

func (s *countingStore) Load(ctx context.Context, key Key) (*Entry, error) {
	s.calls.Add(1)
	return s.Store.Load(ctx, key)
}

func (s *countingStore) Claim(ctx context.Context, key Key, turn Turn, holder string, d time.Duration) (time.Duration, error) {
	s.calls.Add(1)
	return s.Store.Claim(ctx, key, turn, holder, d)
}

func TestPauseIsSharedWithoutARoundTripForEachRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web, store := newWeb(rules), &countingStore{Store: NewMemoryStore(1 << 20)}
		cfg := Config{Transport: web, Store: store}
		busy, told := newClient(t, cfg), newClient(t, cfg)
		verdicts(t, busy, fakeURL)
		store.calls.Store(0)
		for range 1001 {
			require.NoError(t, get(t.Context(), busy, fakeURL))
			time.Sleep(10 * time.Millisecond)
		}
		assert.EqualValues(t, 6, store.calls.Load(), "one check every two seconds")

		paused := time.Now()
		require.NoError(t, told.Observe(t.Context(), fakeURL, 429, http.Header{"Retry-After": {"3600"}}))
		// A shorter pause does not replace a longer one.
		require.NoError(t, newClient(t, cfg).Observe(t.Context(), fakeURL, 503, nil))
		time.Sleep(pauseCheckInterval)
		assert.WithinDuration(t, paused.Add(time.Hour), retryAt(t, get(t.Context(), busy, fakeURL)), 0)
		assert.Equal(t, 1001, web.pageCount())
	})
}

func TestRequestCausesNoDownloadDuringAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules)
		c := newClient(t, Config{Transport: web})
		end := time.Now().Add(time.Hour)
		require.NoError(t, c.Observe(t.Context(), fakeURL, 429, http.Header{"Retry-After": {"60", "3600"}}))
		assert.Equal(t, end, retryAt(t, get(t.Context(), c, "http://site.test")))
		assert.Equal(t, end, retryAt(t, c.Wait(t.Context(), fakeURL)))
		assert.Empty(t, web.downloads)

		time.Sleep(59 * time.Minute)
		web.robots = func(http.ResponseWriter, *http.Request) { assert.Equal(t, end, time.Now()) }
		require.NoError(t, get(t.Context(), c, fakeURL))
		assert.Len(t, web.downloads, 1)
	})
}
