package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/httpmsg"
)

func TestPace(t *testing.T) {
	for records, want := range map[string]time.Duration{
		"":                 0,
		"Crawl-delay: 0":   0,
		"Crawl-delay: 2.5": 2500 * time.Millisecond,
		"Crawl-delay: 300": 5 * time.Minute,
		"Request-rate: 1/9 0600-0900\nRequest-rate: 1/2\nRequest-rate: 1/1 2300-0100": 2 * time.Second,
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

func TestPaceIsPerHostAndCrawler(t *testing.T) {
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

func TestRulesAreCheckedAgainAfterAnImport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules + "Crawl-delay: 200")
		c := newClient(t, Config{Transport: web})
		require.NoError(t, get(t.Context(), c, fakeURL))
		time.AfterFunc(time.Minute, func() {
			body := io.NopCloser(strings.NewReader("User-agent: *\nDisallow: /"))
			assert.NoError(t, c.Import(t.Context(), fakeURL, &http.Response{StatusCode: http.StatusOK, Body: body}))
		})
		assert.ErrorIs(t, get(t.Context(), c, fakeURL), ErrDisallowed)
		assert.Len(t, web.downloads, 1)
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

func TestMinDelay(t *testing.T) {
	for records, want := range map[string]time.Duration{"": 2 * time.Second, "Crawl-delay: 1": 2 * time.Second, "Crawl-delay: 3": 3 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			web := newWeb(rules + records)
			getAll(t, 3, fakeURL, newClient(t, Config{Transport: web, MinDelay: 2 * time.Second}))
			assert.Equal(t, []time.Duration{want, want}, web.gaps())
		})
	}
}

func TestMaxPerHost(t *testing.T) {
	for maxPerHost, want := range map[int]time.Duration{0: 50 * time.Second, 1: 100 * time.Second, 10: 10 * time.Second, math.MaxInt: time.Second} {
		synctest.Test(t, func(t *testing.T) {
			start, web := time.Now(), newWeb(rules)
			web.page = slowly(time.Second, reply(200, ""))
			getAll(t, 100, fakeURL, newClient(t, Config{Transport: web, MaxPerHost: maxPerHost}))
			assert.Equal(t, want, time.Since(start), maxPerHost)
		})
	}
}

func TestUnclosedBodyDoesNotStallTheHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules)
		web.page = reply(200, "a body")
		client := &http.Client{Transport: newClient(t, Config{Transport: web})}
		for range 5 {
			resp, err := client.Get(fakeURL)
			require.NoError(t, err)
			defer resp.Body.Close()
		}
		assert.Equal(t, []time.Duration{0, time.Second, 0, time.Second}, web.gaps())
		time.Sleep(maxBodyIdle)

		start := time.Now()
		for range 5 {
			_, err := client.Head(fakeURL) //nolint:bodyclose // it has no body
			require.NoError(t, err)
		}
		assert.Zero(t, time.Since(start))
	})
}

// A slowBody gives one byte every two seconds.
type slowBody struct{ left int }

func (b *slowBody) Read(p []byte) (int, error) {
	time.Sleep(2 * time.Second)
	if b.left--; b.left < 0 {
		return 0, io.EOF
	}
	return copy(p, "x"), nil
}

func TestRequestIsInFlightUntilItsBodyEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, web := time.Now(), newWeb(rules)
		var contexts sync.Map
		client := &http.Client{Transport: newClient(t, Config{Transport: roundTripFunc(func(req *http.Request) (*http.Response, error) {
			resp, err := web.RoundTrip(req)
			if req.URL.Path != robotsPath {
				resp.Body = io.NopCloser(&slowBody{left: 4})
				contexts.Store(req.Context(), true)
			}
			return resp, err
		})})}
		var wg sync.WaitGroup
		for range 50 {
			wg.Go(func() {
				resp, err := client.Get(fakeURL) //nolint:bodyclose // a body that is read to its end need not be closed
				if assert.NoError(t, err) {
					_, _ = io.Copy(io.Discard, resp.Body)
				}
			})
		}
		wg.Wait()
		assert.Equal(t, 25*10*time.Second, time.Since(start), "two at a time")
		for ctx := range contexts.Range {
			assert.Error(t, ctx.(context.Context).Err(), "the request's context is freed")
		}
	})
}

func TestPriorityGoesFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules + "Crawl-delay: 100")
		c := newClient(t, Config{Transport: web})
		var queued sync.WaitGroup
		queued.Go(func() { getAll(t, 3, fakeURL, c) })
		synctest.Wait()
		require.NoError(t, get(httpmsg.WithPriority(t.Context()), c, fakeURL+"/first"))
		queued.Wait()
		assert.Equal(t, []string{"/", "/first", "/", "/"}, web.paths)
		assert.Equal(t, slices.Repeat([]time.Duration{100 * time.Second}, 3), web.gaps())
	})
}

func TestStalledHostGivesDelayError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, web := time.Now(), newWeb(rules)
		web.page = slowly(day, reply(200, ""))
		c := newClient(t, Config{Transport: web})
		go getAll(t, 2, fakeURL, c)
		synctest.Wait()
		assert.Greater(t, retryAt(t, get(t.Context(), c, fakeURL)), time.Now())
		assert.InDelta(t, 5*time.Minute, time.Since(start), 1)

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		err := get(ctx, c, fakeURL)
		assert.Greater(t, retryAt(t, err), time.Now(), "the request was never sent")
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		time.Sleep(day)
	})
}

func TestWhatCountsAsOneHost(t *testing.T) {
	byDomain := func(host string) string {
		if strings.HasSuffix(host, ".blogs.test") {
			return "blogs.test"
		}
		return ""
	}
	tests := []struct {
		first, second string
		same          bool
	}{
		{"https://site.test", "http://site.test", true},
		{"https://site.test", "https://SITE.test.:443", true},
		{"http://site.test.:8080", "https://site.test:8080", true},
		{"http://[2001:db8::1]", "https://[2001:DB8::1]", true},
		{"https://a.blogs.test", "http://b.blogs.test.:8080", true},
		{"https://site.test", "https://site.test:8443", false},
		{"https://site.test", "http://site.test:443", false},
		{"https://site.test", "https://www.site.test", false},
		{"https://blogs.test", "https://a.blogs.test", false},
	}
	for _, tt := range tests {
		for _, shared := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				web := newWeb(rules + "Crawl-delay: 10")
				cfg := Config{Transport: web, HostGroup: byDomain}
				a := newClient(t, cfg)
				b := a
				if shared {
					cfg.Store = NewMemoryStore(1 << 20)
					a, b = newClient(t, cfg), newClient(t, cfg)
				}
				require.NoError(t, get(t.Context(), a, tt.first))
				require.NoError(t, get(t.Context(), b, tt.second))
				assert.Equal(t, tt.same, web.gaps()[0] == 10*time.Second, tt)
			})
		}
	}
}

func TestDelayOfOneSchemeHoldsForTheOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules + "Crawl-delay: 10")
		c := newClient(t, Config{Transport: web})
		require.NoError(t, get(t.Context(), c, "https://site.test"))
		web.robots = reply(404, "")
		require.NoError(t, get(t.Context(), c, "http://site.test"))
		require.NoError(t, get(t.Context(), c, "https://site.test"))
		assert.Equal(t, []time.Duration{10 * time.Second, 10 * time.Second}, web.gaps())
	})
}

// All connections wait for one slow DNS answer, and are then ready together.
func TestSlowDNSDoesNotBunchRequests(t *testing.T) {
	for _, workers := range []int{1, 4} {
		synctest.Test(t, func(t *testing.T) {
			web, resolved := newWeb(rules+"Crawl-delay: 1"), time.Now().Add(4*time.Second)
			cfg := Config{Transport: web, Store: NewMemoryStore(1 << 20), MaxPerHost: 10}
			verdicts(t, newClient(t, cfg), "http://site.test")

			cfg.Transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
				time.Sleep(time.Until(resolved))
				return web.conn(), nil
			}}
			var clients []*Client
			for range workers {
				clients = append(clients, newClient(t, cfg))
			}
			getAll(t, 4, "http://site.test", clients...)
			assert.Equal(t, slices.Repeat([]time.Duration{time.Second}, 3), web.gaps())
		})
	}
}

func TestSlowResponseDoesNotLengthenTheDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules + "Crawl-delay: 2")
		web.page = slowly(3*time.Second, reply(200, ""))
		transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return web.conn(), nil }}
		getAll(t, 4, "http://site.test", newClient(t, Config{Transport: transport}))
		assert.Equal(t, slices.Repeat([]time.Duration{2 * time.Second}, 3), web.gaps())
	})
}

// A lateStore carries out each claim at once, and replies late.
type lateStore struct {
	Store
	late time.Duration
}

func (s lateStore) Claim(ctx context.Context, key Key, turn Turn, holder string, d time.Duration) (time.Duration, error) {
	defer time.Sleep(s.late)
	return s.Store.Claim(ctx, key, turn, holder, d)
}

func TestLateStoreReplyDoesNotBunchRequests(t *testing.T) {
	for _, late := range []time.Duration{300 * time.Millisecond, 1100 * time.Millisecond, 2900 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			web, store := newWeb(rules+"Crawl-delay: 1"), NewMemoryStore(1<<20)
			slow := newClient(t, Config{Transport: web, Store: lateStore{store, late}})
			quick := newClient(t, Config{Transport: web, Store: store})
			verdicts(t, quick, fakeURL)
			var wg sync.WaitGroup
			wg.Go(func() { getAll(t, 5, fakeURL, slow) })
			synctest.Wait()
			getAll(t, 5, fakeURL, quick)
			wg.Wait()
			assert.GreaterOrEqual(t, slices.Min(web.gaps()), time.Second)
		})
	}
}

func TestRaisedDelayHoldsAtOnce(t *testing.T) {
	tests := []struct {
		before      string
		otherWorker bool
	}{{"", false}, {"Crawl-delay: 1", false}, {"Crawl-delay: 1", true}}
	for _, tt := range tests {
		synctest.Test(t, func(t *testing.T) {
			web := newWeb(rules + tt.before)
			cfg := Config{Transport: web, Store: NewMemoryStore(1 << 20)}
			c := newClient(t, cfg)
			verdicts(t, c, fakeURL)
			time.Sleep(day - 5*time.Second)
			require.NoError(t, get(t.Context(), c, fakeURL))

			time.Sleep(5 * time.Second)
			web.robots = reply(200, rules+"Crawl-delay: 60")
			if tt.otherWorker {
				c = newClient(t, cfg)
			}
			require.NoError(t, get(t.Context(), c, fakeURL))
			assert.Equal(t, []time.Duration{time.Minute}, web.gaps(), tt)
		})
	}
}

func TestDelayRaisedDuringTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules + "Crawl-delay: 10")
		c := newClient(t, Config{Transport: web})
		verdicts(t, c, fakeURL)
		time.Sleep(day - time.Second)
		web.robots = reply(200, rules+"Crawl-delay: 60")
		getAll(t, 3, fakeURL, c)
		assert.Equal(t, []time.Duration{time.Minute, time.Minute}, web.gaps())
	})
}

func TestTurnPastTheLimitIsRefusedAtOnce(t *testing.T) {
	// With a delay of a minute, turns come at 0, 1, 2, ... minutes.
	for timeout, wantSent := range map[time.Duration]int{day: 6, 150 * time.Second: 3} {
		synctest.Test(t, func(t *testing.T) {
			start, web := time.Now(), newWeb(rules+"Crawl-delay: 60")
			c := newClient(t, Config{Transport: web})
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()
			var wg sync.WaitGroup
			for range 20 {
				wg.Go(func() {
					err := get(ctx, c, fakeURL)
					if err != nil {
						assert.Zero(t, time.Since(start))
						assert.Equal(t, time.Duration(wantSent)*time.Minute, retryAt(t, err).Sub(start))
						assert.Equal(t, timeout < day, errors.Is(err, context.DeadlineExceeded))
					}
				})
			}
			wg.Wait()
			assert.Len(t, web.pages, wantSent)
		})
	}
}

func TestReadyAt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := newWeb(rules + "Crawl-delay: 10")
		c := newClient(t, Config{Transport: web})
		readyIn := func(url string) time.Duration { return time.Until(c.ReadyAt(url)) }
		assert.Zero(t, readyIn(fakeURL))
		assert.Zero(t, readyIn("not a URL"))
		assert.Empty(t, web.downloads)

		require.NoError(t, get(t.Context(), c, fakeURL))
		assert.Equal(t, 10*time.Second, readyIn(fakeURL))
		assert.Equal(t, 10*time.Second, readyIn("http://site.test./other"))
		go getAll(t, 2, fakeURL, c)
		synctest.Wait()
		assert.Equal(t, 30*time.Second, readyIn(fakeURL))
		time.Sleep(time.Minute)
		assert.Zero(t, readyIn(fakeURL))

		require.NoError(t, c.Observe(t.Context(), fakeURL, 429, http.Header{"Retry-After": {"900"}}))
		assert.Equal(t, 15*time.Minute, readyIn(fakeURL))

		web.robots = reply(503, "")
		verdicts(t, c, "https://down.test")
		assert.Equal(t, firstBackoff, readyIn("https://down.test"))
	})
}

func TestRetryMakesProgressThroughRedirects(t *testing.T) {
	for _, early := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			web := newWeb(rules + "Crawl-delay: 600")
			web.page = func(w http.ResponseWriter, r *http.Request) {
				if next, ok := map[string]string{"/dir": "/dir/", "/dir/": "/dir/index"}[r.URL.Path]; ok {
					reply(302, "", "Location", next)(w, r)
				}
			}
			c := newClient(t, Config{Transport: web})
			for range 2 {
				at := retryAt(t, get(t.Context(), c, fakeURL+"/dir"))
				if early { // a retry that comes too soon loses nothing
					assert.Equal(t, at, retryAt(t, get(t.Context(), c, fakeURL+"/dir")))
				}
				time.Sleep(time.Until(at))
			}
			require.NoError(t, get(t.Context(), c, fakeURL+"/dir"))
			assert.Equal(t, []string{"/dir", "/dir/", "/dir/index"}, web.paths)
			assert.Equal(t, []time.Duration{10 * time.Minute, 10 * time.Minute}, web.gaps())

			// The saved redirects have been used up.
			time.Sleep(10 * time.Minute)
			require.Error(t, get(t.Context(), c, fakeURL+"/dir"))
			assert.Equal(t, "/dir", web.paths[3])
		})
	}
}

func TestNoWaitIsForgotten(t *testing.T) {
	for _, shared := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			cfg := Config{Transport: newWeb(rules), CacheSize: 1 << 20, MinDelay: 2 * time.Minute, MaxDelay: time.Second}
			if shared {
				cfg.Store = NewMemoryStore(1 << 10)
			}
			c := newClient(t, cfg)
			require.NoError(t, c.Observe(t.Context(), fakeURL, 429, http.Header{"Retry-After": {"3600"}}))
			for i := range 1000 {
				require.NoError(t, get(t.Context(), c, fmt.Sprintf("https://%d.test", i)))
			}
			if shared {
				c = newClient(t, cfg)
			}
			assert.Equal(t, time.Hour, time.Until(retryAt(t, get(t.Context(), c, fakeURL))))
			assert.Equal(t, 2*time.Minute, time.Until(retryAt(t, get(t.Context(), c, "https://0.test"))))
		})
	}
}

func TestEndedWaitsAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClient(t, Config{Transport: newWeb(rules), CacheSize: 1 << 20, MinDelay: time.Minute})
		for i := range 2000 {
			require.NoError(t, get(t.Context(), c, fmt.Sprintf("https://%d.test", i)))
			time.Sleep(time.Second)
		}
		assert.Less(t, len(c.hosts.hosts.values), 300)
	})
}

func TestManyRates(t *testing.T) {
	var file strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&file, "Request-rate: 1/%d %02d00-%02d30\n", 1+i*7919%1000, i%24, (i+i%5)%24)
	}
	c := newClient(t, Config{})
	s := c.addSite(fakeURL, &Entry{Copy: &Copy{Status: 200, Body: []byte(rules + file.String())}}, nil, nil)
	assert.Less(t, len(s.rates), 100)

	all := s.rules.RequestRates()
	require.Len(t, all, 20_000)
	for at := (time.Time{}); at.Day() == 1; at = at.Add(10 * time.Minute) {
		var want time.Duration
		for _, rate := range all {
			if rate.Window.Contains(at) {
				want = max(want, spacing(rate))
			}
		}
		assert.Equal(t, want, s.delayAt(at), at)
	}
}

// Workers, slow connections, pauses, deadlines and cancellations come in a random
// mix. The delay must always hold, and nothing may be left in the queue.
func TestRandomMixKeepsTheDelay(t *testing.T) {
	for seed := range uint64(30) {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			rng := rand.New(rand.NewPCG(seed, 0))
			upTo := func(d time.Duration) time.Duration {
				mu.Lock()
				defer mu.Unlock()
				return time.Duration(rng.Int64N(int64(d)))
			}
			web := newWeb(rules + "Crawl-delay: 1")
			web.page = func(w http.ResponseWriter, r *http.Request) {
				slowly(upTo(5*time.Second), reply([]int{200, 200, 200, 429}[upTo(4)], ""))(w, r)
			}
			slowToConnect := roundTripFunc(func(req *http.Request) (*http.Response, error) {
				if err := sleep(req.Context(), upTo(3*time.Second)); err != nil {
					return nil, err
				}
				return web.RoundTrip(req)
			})
			store := NewMemoryStore(1 << 20)
			var clients []*Client
			for range 3 {
				late := lateStore{store, upTo(time.Second)}
				clients = append(clients, newClient(t, Config{Transport: slowToConnect, Store: late, MaxDelay: 30 * time.Second}))
			}

			var wg sync.WaitGroup
			for i := range 100 {
				wg.Go(func() {
					time.Sleep(upTo(2 * time.Minute))
					ctx, cancel := context.WithTimeout(t.Context(), upTo(time.Minute))
					defer time.AfterFunc(upTo(time.Minute), cancel).Stop()
					defer cancel()
					_ = get(ctx, clients[i%3], fakeURL)
				})
			}
			wg.Wait()
			time.Sleep(time.Minute)
			synctest.Wait()

			require.Greater(t, len(web.pages), 5)
			assert.GreaterOrEqual(t, slices.Min(web.gaps()), time.Second)
			for _, c := range clients {
				for _, h := range c.hosts.hosts.values {
					assert.Zero(t, h.users)
					assert.False(t, h.sending)
				}
			}
		})
	}
}

func TestLateStoreReplyDoesNotBunchWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web, store := newWeb(rules+"Crawl-delay: 1"), NewMemoryStore(1<<20)
		slow := newClient(t, Config{Transport: web, Store: lateRelease{store}})
		quick := newClient(t, Config{Transport: web, Store: store})
		verdicts(t, quick, fakeURL)

		var wg sync.WaitGroup
		for _, c := range []*Client{slow, slow, quick, quick} {
			wg.Go(func() {
				assert.NoError(t, c.Wait(t.Context(), fakeURL))
				resp, err := (&http.Client{Transport: web}).Get(fakeURL)
				if assert.NoError(t, err) {
					resp.Body.Close()
				}
			})
			synctest.Wait()
		}
		wg.Wait()
		assert.GreaterOrEqual(t, slices.Min(web.gaps()), 980*time.Millisecond)
		time.Sleep(storeTimeout) // for the last reply
	})
}

// A lateRelease store carries out each release at once, and replies late.
type lateRelease struct{ Store }

func (s lateRelease) Release(ctx context.Context, key Key, turn Turn, holder string) error {
	defer time.Sleep(1900 * time.Millisecond)
	return s.Store.Release(ctx, key, turn, holder)
}

// A lostReply store carries out one of the claims and reports that it failed.
type lostReply struct {
	Store
	claimsLeft *atomic.Int32 // until that one
}

func (s lostReply) Claim(ctx context.Context, key Key, turn Turn, holder string, d time.Duration) (time.Duration, error) {
	wait, err := s.Store.Claim(ctx, key, turn, holder, d)
	if s.claimsLeft.Add(-1) == 0 {
		return 0, io.ErrUnexpectedEOF
	}
	return wait, err
}

func TestClientDoesNotWaitForItsOwnLostLease(t *testing.T) {
	for _, claim := range []int32{1, 2} { // of the lease, and of the turn
		synctest.Test(t, func(t *testing.T) {
			store := lostReply{NewMemoryStore(1 << 20), new(atomic.Int32)}
			c := newClient(t, Config{Transport: newWeb(rules + "Crawl-delay: 1"), Store: store})
			verdicts(t, c, fakeURL)
			store.claimsLeft.Store(claim)
			require.ErrorIs(t, get(t.Context(), c, fakeURL), ErrStore)

			start := time.Now()
			require.NoError(t, get(t.Context(), c, fakeURL))
			assert.LessOrEqual(t, time.Since(start), time.Second)
		})
	}
}

func TestMaxPerHostLimitsTheDownloadsOfAGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web := &fakeWeb{robots: slowly(time.Second, reply(200, rules))}
		c := newClient(t, Config{Transport: web, HostGroup: func(string) string { return "one server" }})
		start := time.Now()
		var wg sync.WaitGroup
		for i := range 100 {
			wg.Go(func() { assert.NoError(t, get(t.Context(), c, fmt.Sprintf("https://blog%d.test", i))) })
		}
		wg.Wait()
		assert.Equal(t, 50*time.Second, time.Since(start), "two at a time")
	})
}

// A slowGrant store carries out each claim after a second, even if its caller has given up.
type slowGrant struct{ Store }

func (s slowGrant) Claim(ctx context.Context, key Key, turn Turn, holder string, d time.Duration) (time.Duration, error) {
	granted := make(chan time.Duration, 1)
	time.AfterFunc(time.Second, func() {
		wait, _ := s.Store.Claim(ctx, key, turn, holder, d)
		granted <- wait
	})
	select {
	case wait := <-granted:
		return wait, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func TestCancelledCallLeavesNoLease(t *testing.T) {
	for _, after := range []time.Duration{500 * time.Millisecond, 1500 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			cfg := Config{Transport: newWeb(rules), MinDelay: time.Millisecond, Store: NewMemoryStore(1 << 20)}
			other := newClient(t, cfg)
			verdicts(t, other, fakeURL)
			cfg.Store = slowGrant{cfg.Store}
			c := newClient(t, cfg)

			start := time.Now()
			ctx, cancel := context.WithTimeout(t.Context(), after)
			defer cancel()
			require.ErrorIs(t, get(ctx, c, fakeURL), context.DeadlineExceeded)
			assert.Equal(t, after, time.Since(start))
			time.Sleep(2 * time.Second)
			require.NoError(t, get(t.Context(), other, fakeURL))
			assert.Equal(t, after+2*time.Second, time.Since(start))
			assert.Zero(t, c.Stats().StoreErrors)
		})
	}
}

// A Client takes all its leases under one name, so the Store cannot keep these two apart.
func TestCancelledCallDoesNotReleaseTheNextLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		web, store := newWeb(rules), NewMemoryStore(1<<20)
		web.page = slowly(time.Minute, reply(200, ""))
		c := newClient(t, Config{Transport: web, MinDelay: time.Millisecond, Store: slowGrant{store}})
		verdicts(t, c, fakeURL)

		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		require.ErrorIs(t, get(ctx, c, fakeURL), context.DeadlineExceeded)
		var next sync.WaitGroup
		next.Go(func() { getAll(t, 1, fakeURL, c) })
		for web.pageCount() == 0 {
			time.Sleep(10 * time.Millisecond)
		}
		wait, err := store.Claim(t.Context(), Key{"examplebot", fakeURL + sendSuffix}, SendTurn, "other", sendLease)
		require.NoError(t, err)
		assert.Positive(t, wait)
		next.Wait()
	})
}
