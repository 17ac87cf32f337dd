package redisstore

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/fetch/storetest"
	"github.com/robots/robots/internal/corpus"
)

// A site forbids /private, asks for a delay, and notes what it is asked.
type site struct {
	url string

	mu        sync.Mutex
	status    int
	stall     chan struct{} // if set, the next download closes it and never ends
	downloads int
	pages     []time.Time
}

func newSite(t *testing.T, delay time.Duration) *site {
	t.Helper()
	s := &site{status: http.StatusOK}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.URL.Path != "/robots.txt" {
			assert.NotEqual(t, "/private", r.URL.Path)
			s.pages = append(s.pages, time.Now())
			if r.URL.Path == "/busy" {
				w.Header().Set("Retry-After", "3600")
				w.WriteHeader(http.StatusTooManyRequests)
			}
			return
		}
		s.downloads++
		if stall := s.stall; stall != nil {
			s.stall = nil
			close(stall)
			s.mu.Unlock()
			<-r.Context().Done()
			s.mu.Lock()
			return
		}
		w.WriteHeader(s.status)
		fmt.Fprintf(w, "User-agent: *\nDisallow: /private\nCrawl-delay: %f\n", delay.Seconds())
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *site) counts() (downloads, pages int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.downloads, len(s.pages)
}

func newClient(t *testing.T, store fetch.Store) *fetch.Client {
	t.Helper()
	c, err := fetch.New(fetch.Config{Agent: "ExampleBot", Store: store})
	require.NoError(t, err)
	return c
}

func get(ctx context.Context, c *fetch.Client, url string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	resp, err := c.RoundTrip(req)
	if err == nil {
		resp.Body.Close()
	}
	return err
}

func TestContract(t *testing.T) {
	t.Parallel()
	assert.NoError(t, storetest.TestStore(t.Context(), New(newServer(t).client)))
}

func TestKeys(t *testing.T) {
	t.Parallel()
	r, s := newServer(t), newSite(t, time.Minute)
	require.NoError(t, get(t.Context(), newClient(t, New(r.client).WithPrefix("crawl/")), s.url))
	keys := r.client.Keys(t.Context(), "*").Val()
	assert.ElementsMatch(t, []string{"crawl/file:examplebot:" + s.url, "crawl/pace:examplebot:" + s.url}, keys)
	for _, key := range keys {
		assert.Positive(t, r.client.PTTL(t.Context(), key).Val(), key)
	}
}

// The value of a turn is a stored format too.
func TestTurnVersion1(t *testing.T) {
	t.Parallel()
	r, key := newServer(t), fetch.Key{Crawler: "bot", Origin: "https://example.com"}
	value := fmt.Sprint("1 ", r.client.Time(t.Context()).Val().UnixMicro(), " 3600000000 other")
	require.NoError(t, r.client.Set(t.Context(), "robots:pace:bot:https://example.com", value, time.Hour).Err())
	wait, err := New(r.client).Claim(t.Context(), key, fetch.RequestTurn, "own", 2*time.Hour)
	require.NoError(t, err)
	assert.InDelta(t, time.Hour, wait, float64(patience))
}

// The golden file must never change, because users' servers hold entries like it.
func TestEntryVersion1(t *testing.T) {
	t.Parallel()
	golden, err := os.ReadFile("testdata/entry-v1.bin")
	require.NoError(t, err)
	r := newServer(t)
	require.NoError(t, r.client.Set(t.Context(), "robots:file:bot:https://example.com", golden, time.Hour).Err())
	e, err := New(r.client).Load(t.Context(), fetch.Key{Crawler: "bot", Origin: "https://example.com"})
	require.NoError(t, err)
	require.NotNil(t, e)
	assert.Equal(t, "User-agent: *\r\nDisallow: /\xea\x00\n", string(e.Copy.Body))
	assert.Equal(t, 503, e.Failure.Status)
}

func TestHugeDelayHasABoundedKey(t *testing.T) {
	t.Parallel()
	r, s := newServer(t), newSite(t, 285*365*24*time.Hour)
	require.NoError(t, get(t.Context(), newClient(t, New(r.client)), s.url))
	_, err := New(r.client).Claim(t.Context(), fetch.Key{Origin: "direct"}, fetch.RequestTurn, "a", math.MaxInt64)
	require.NoError(t, err)
	keys := r.client.Keys(t.Context(), "robots:pace:*").Val()
	require.Len(t, keys, 2)
	for _, key := range keys {
		assert.InDelta(t, maxTurnTTL, r.client.PTTL(t.Context(), key).Val(), float64(patience), key)
	}
}

func TestDocumentedACL(t *testing.T) {
	t.Parallel()
	r := newServer(t)
	r.addUser()
	limited := redis.NewClient(&redis.Options{Addr: r.addr(), Username: "crawler", Password: "secret"})
	defer limited.Close()
	require.NoError(t, storetest.TestStore(t.Context(), New(limited)))
	for _, denied := range r.client.ACLLog(t.Context(), 100).Val() {
		assert.NotEqual(t, "lua", denied.Context, denied.Object)
	}
}

func TestFrozenRedisFailsQueuedRequestsTogether(t *testing.T) {
	t.Parallel()
	r, s := newServer(t), newSite(t, time.Millisecond)
	c := newClient(t, New(r.client))
	require.NoError(t, get(t.Context(), c, s.url))
	require.NoError(t, r.client.ClientPause(t.Context(), time.Hour).Err())

	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() { assert.ErrorIs(t, get(t.Context(), c, s.url), fetch.ErrStore) })
	}
	wg.Wait()
	assert.LessOrEqual(t, c.Stats().StoreErrors, uint64(3), "not a time-out for each request")
}

func TestUnreadableIsAMiss(t *testing.T) {
	t.Parallel()
	r := newServer(t)
	for _, plant := range []func(key string) error{
		func(key string) error { return r.client.Set(t.Context(), key, "", 0).Err() },
		func(key string) error { return r.client.Set(t.Context(), key, "\x02future", 0).Err() },
		func(key string) error { return r.client.LPush(t.Context(), key, "list").Err() },
	} {
		s := newSite(t, time.Millisecond)
		for _, kind := range []string{"file", "lease", "pace"} {
			require.NoError(t, plant("robots:"+kind+":examplebot:"+s.url))
		}
		for range 2 {
			c := newClient(t, New(r.client))
			require.ErrorIs(t, get(t.Context(), c, s.url+"/private"), fetch.ErrDisallowed)
			require.NoError(t, get(t.Context(), c, s.url))
		}
		downloads, _ := s.counts()
		assert.Equal(t, 1, downloads)
	}
}

func TestFailuresAndLastGoodCopiesAreShared(t *testing.T) {
	t.Parallel()
	store := New(newServer(t).client)
	never, before := newSite(t, 0), newSite(t, 0)
	never.status, before.status = http.StatusServiceUnavailable, http.StatusServiceUnavailable
	old := &fetch.Copy{Status: 200, Fetched: time.Now().Add(-48 * time.Hour), Body: []byte("User-agent: *\nDisallow: /private")}
	require.NoError(t, store.Save(t.Context(), fetch.Key{Crawler: "examplebot", Origin: before.url}, &fetch.Entry{Copy: old}, time.Hour))
	for range 3 {
		c := newClient(t, store)
		require.ErrorIs(t, get(t.Context(), c, never.url), fetch.ErrUnreachable)
		require.ErrorIs(t, get(t.Context(), c, before.url+"/private"), fetch.ErrDisallowed)
	}
	for _, s := range []*site{never, before} {
		downloads, _ := s.counts()
		assert.Equal(t, 1, downloads)
	}
}

func TestWarmAllowedMakesNoRoundTrip(t *testing.T) {
	t.Parallel()
	r, s := newServer(t), newSite(t, time.Second)
	c := newClient(t, New(r.client))
	var before uint32
	for i := range 100 {
		ok, err := c.Allowed(t.Context(), s.url+"/private")
		require.NoError(t, err)
		require.False(t, ok)
		if i == 0 {
			before = r.client.PoolStats().Hits
		}
	}
	assert.Positive(t, before)
	assert.Equal(t, before, r.client.PoolStats().Hits)
}

func TestRedisDown(t *testing.T) {
	t.Parallel()
	r := newServer(t)
	c := newClient(t, New(r.client))
	warm, cold := newSite(t, time.Millisecond), newSite(t, 0)
	require.NoError(t, get(t.Context(), c, warm.url))

	r.kill()
	for _, s := range []*site{warm, cold} {
		require.ErrorIs(t, get(t.Context(), c, s.url+"/private"), fetch.ErrDisallowed)
	}
	require.NoError(t, get(t.Context(), c, cold.url), "it needs no turn")
	require.ErrorIs(t, get(t.Context(), c, warm.url), fetch.ErrStore)
	downloads, pages := warm.counts()
	assert.Equal(t, [2]int{1, 1}, [2]int{downloads, pages})

	r.start()
	assert.Eventually(t, func() bool { return get(t.Context(), c, warm.url) == nil }, patience, tick)
}

func TestContextEndsAHungCall(t *testing.T) {
	t.Parallel()
	r := newServer(t)
	require.NoError(t, r.client.ClientPause(t.Context(), time.Hour).Err())
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(tick, cancel)
	_, err := New(r.client).Load(ctx, fetch.Key{})
	assert.ErrorIs(t, err, context.Canceled)
}

// BenchmarkMemory reports what the real files cost in Redis, each saved for ten origins.
func BenchmarkMemory(b *testing.B) {
	sites, r := corpus.Sites(b), newServer(b)
	used := func() float64 {
		n, err := strconv.ParseFloat(strings.TrimSpace(r.client.InfoMap(b.Context(), "memory").Item("Memory", "used_memory")), 64)
		require.NoError(b, err)
		return n
	}
	store, before, origins, size := New(r.client), used(), 0, 0
	for b.Loop() {
		for range 10 {
			for _, s := range sites {
				origin := fmt.Sprintf("https://www.site%d.example", origins)
				e := &fetch.Entry{Copy: &fetch.Copy{
					URL: origin + "/robots.txt", Status: 200, Fetched: time.Now(), Body: s.Robots,
					ETag: `"5d3566a1-2f4"`, LastModified: "Mon, 22 Jul 2019 07:32:49 GMT", CacheControl: "max-age=3600",
				}}
				require.NoError(b, store.Save(b.Context(), fetch.Key{Crawler: "examplebot", Origin: origin}, e, time.Hour))
				origins, size = origins+1, size+len(s.Robots)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(size/origins), "file-B/origin")
	b.ReportMetric((used()-before)/float64(origins), "redis-B/origin")
}
