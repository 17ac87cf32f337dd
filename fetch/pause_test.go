package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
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
		time.Sleep(pauseCheckInterval)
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

func TestRequestWithAShortDelaySeesAPauseAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := Config{Transport: newWeb(rules), Store: NewMemoryStore(1 << 20), MinDelay: time.Second / 2}
		busy, told := newClient(t, cfg), newClient(t, cfg)
		require.NoError(t, get(t.Context(), busy, fakeURL))
		paused := time.Now()
		require.NoError(t, told.Observe(t.Context(), fakeURL, 429, http.Header{"Retry-After": {"3"}}))
		require.NoError(t, get(t.Context(), busy, fakeURL))
		assert.Equal(t, 3*time.Second, time.Since(paused))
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

// askMany asks about n sites at once, and returns the errors.
func askMany(t *testing.T, c *Client, n int) []error {
	errs := make([]error, n)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { _, errs[i] = c.Allowed(t.Context(), fmt.Sprintf("https://%d.test", i)) })
	}
	wg.Wait()
	return errs
}

func TestRedirectOfRobotsTxtObeysItsHost(t *testing.T) {
	const central = "https://central.test"
	hour := http.Header{"Retry-After": {"3600"}}
	for name, tt := range map[string]struct {
		answer   http.HandlerFunc
		pauser   string // which Client has seen a 429
		requests int
		took     time.Duration
	}{
		"two at a time":    {reply(200, rules), "", 200, 100 * time.Second},
		"paused":           {reply(200, rules), "this", 0, 0},
		"paused elsewhere": {reply(200, rules), "other", 0, 0},
		"pauses itself":    {reply(429, "", "Retry-After", "3600"), "", 2, time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			web := &fakeWeb{robots: reply(301, "", "Location", central+"/rules"), page: slowly(time.Second, tt.answer)}
			cfg := Config{Transport: web, Store: NewMemoryStore(1 << 20)}
			start, c := time.Now(), newClient(t, cfg)
			if pauser := map[string]*Client{"this": c, "other": newClient(t, cfg)}[tt.pauser]; pauser != nil {
				require.NoError(t, pauser.Observe(t.Context(), central, 429, hour))
			}
			for _, err := range askMany(t, c, 200) {
				unreachable, _ := errors.AsType[*UnreachableError](err)
				require.Equal(t, tt.requests == 200, err == nil, name)
				if err != nil {
					assert.WithinDuration(t, time.Now().Add(time.Hour), unreachable.RetryAt, 0, name)
				}
			}
			assert.Len(t, web.pages, tt.requests, name)
			assert.Equal(t, tt.took, time.Since(start), name)
		})
	}
}

func TestSitesThatRedirectToEachOtherDoNotDeadlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := &fakeWeb{page: reply(200, rules), robots: slowly(time.Second, func(w http.ResponseWriter, r *http.Request) {
			reply(301, "", "Location", map[string]string{"0.test": "//1.test/rules", "1.test": "//0.test/rules"}[r.Host])(w, r)
		})}
		assert.Equal(t, []error{nil, nil}, askMany(t, newClient(t, Config{Transport: web, MaxPerHost: 1}), 2))
	})
}

func TestAllowedGivesNoDelayError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := &fakeWeb{robots: slowly(10*time.Second, reply(200, rules))}
		c := newClient(t, Config{Transport: web, MaxDelay: 1, Timeout: 11 * time.Second, HostGroup: func(string) string { return "one server" }})
		failed := slices.DeleteFunc(askMany(t, c, 30), func(err error) bool { return err == nil })
		require.Len(t, failed, 6, "two at a time, for ten time-outs")
		for _, err := range failed {
			assert.ErrorIs(t, err, ErrUnreachable)
			assert.NotErrorAs(t, err, new(*DelayError))
		}
	})
}

func TestPausedSiteKeepsItsOldCopy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules)
		c := newClient(t, Config{Transport: web})
		verdicts(t, c, fakeURL)
		time.Sleep(day)
		require.NoError(t, c.Observe(t.Context(), fakeURL, 429, http.Header{"Retry-After": {"3600"}}))
		assert.Equal(t, "yes no", verdicts(t, c, fakeURL))
		assertNextDownload(t, c, web, time.Hour)
	})
}

func TestCallersDeadlineIsNoFailureOfTheStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &hangingStore{Store: NewMemoryStore(1 << 20)}
		cfg := Config{Transport: newWeb(rules), Store: store}
		c, other := newClient(t, cfg), newClient(t, cfg)
		verdicts(t, c, fakeURL)
		time.Sleep(pauseCheckInterval)

		store.down.Store(true)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		require.ErrorIs(t, get(ctx, c, fakeURL), context.DeadlineExceeded)
		store.down.Store(false)

		require.NoError(t, c.Observe(t.Context(), fakeURL, 429, http.Header{"Retry-After": {"3600"}}))
		assert.Equal(t, time.Hour, time.Until(retryAt(t, get(t.Context(), other, fakeURL))))
		assert.Zero(t, c.Stats().StoreErrors)
	})
}

func TestGivingUpDoesNotSkipThePauseCheck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &hangingStore{Store: NewMemoryStore(1 << 20)}
		cfg := Config{Transport: newWeb(rules), Store: store}
		c := newClient(t, cfg)
		verdicts(t, c, fakeURL)
		require.NoError(t, newClient(t, cfg).Observe(t.Context(), fakeURL, 429, http.Header{"Retry-After": {"3600"}}))
		time.Sleep(pauseCheckInterval)

		store.down.Store(true)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		require.ErrorIs(t, c.Wait(ctx, fakeURL), context.DeadlineExceeded)
		store.down.Store(false)
		assert.ErrorAs(t, get(t.Context(), c, fakeURL), new(*DelayError))
	})
}

// A slowShortSave store takes longer to save a short pause than a long one.
type slowShortSave struct{ Store }

func (s slowShortSave) Save(ctx context.Context, key Key, e *Entry, ttl time.Duration) error {
	if ttl < time.Minute {
		time.Sleep(100 * time.Millisecond)
	}
	return s.Store.Save(ctx, key, e, ttl)
}

func TestShortPauseDoesNotReplaceALongOneInTheStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := Config{Transport: newWeb(rules), Store: slowShortSave{NewMemoryStore(1 << 20)}}
		c, end := newClient(t, cfg), time.Now().Add(time.Hour)
		go func() { assert.NoError(t, c.Observe(t.Context(), fakeURL, 503, nil)) }()
		synctest.Wait()
		require.NoError(t, c.Observe(t.Context(), fakeURL, 429, http.Header{"Retry-After": {"3600"}}))
		time.Sleep(time.Second)
		assert.WithinDuration(t, end, retryAt(t, get(t.Context(), newClient(t, cfg), fakeURL)), 0)
	})
}

func TestRobotsTxtPausesItsGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := &fakeWeb{robots: slowly(time.Second, reply(429, "", "Retry-After", "3600"))}
		askMany(t, newClient(t, Config{Transport: web, HostGroup: func(string) string { return "one server" }}), 200)
		assert.Len(t, web.downloads, 2)
	})
}

func TestRobotsTxtPausesItsOwnHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules)
		c := newClient(t, Config{Transport: web})
		verdicts(t, c, fakeURL)
		web.robots = reply(429, "", "Retry-After", "3600")
		require.ErrorIs(t, get(t.Context(), c, "http://site.test"), ErrUnreachable)
		assert.ErrorContains(t, get(t.Context(), c, fakeURL), "is paused after a 429 or 503; try again after 2000-01-01T01:00:00Z")
	})
}
