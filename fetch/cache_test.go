package fetch

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/corpus"
)

// serveFiles returns a transport that answers with the file of each host.
func serveFiles(file func(host string) string) roundTripFunc {
	return func(req *http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(file(req.URL.Host)))}, nil
	}
}

// askAll asks about n sites, and returns how many were downloaded.
func askAll(t *testing.T, c *Client, format string, n int) int {
	t.Helper()
	before := c.Stats().Downloads
	for i := range n {
		require.Equal(t, "yes no", verdicts(t, c, fmt.Sprintf(format, i)))
	}
	return int(c.Stats().Downloads - before)
}

// randomLines returns about n bytes of lines that hardly compress.
func randomLines(prefix string, n int) string {
	rng := rand.New(rand.NewPCG(1, 1))
	var b strings.Builder
	for b.Len() < n {
		fmt.Fprintf(&b, "%s%x%x%x\n", prefix, rng.Uint64(), rng.Uint64(), rng.Uint64())
	}
	return b.String()
}

func TestColdSitesAreParsedAgainNotDownloaded(t *testing.T) {
	file := rules + corpus.Numbered(150, "Disallow: /section/%d/")
	c := newClient(t, Config{Transport: serveFiles(func(string) string { return file }), CacheSize: 4 << 20})
	assert.Equal(t, 2000, askAll(t, c, "https://%d.test", 2000))
	assert.Zero(t, askAll(t, c, "https://%d.test", 2000))
	stats := c.Stats()
	assert.Greater(t, stats.Loads, uint64(1000))
	assert.Greater(t, stats.Evictions, uint64(1000))
	assert.Zero(t, stats.StoreEvictions)

	askAll(t, c, "https://more%d.test", 3000)
	assert.Positive(t, c.Stats().StoreEvictions)
}

// The files and the cache are a sixteenth of the largest file and the default cache.
func TestHeavySitesDoNotPushOutOthers(t *testing.T) {
	const size, cacheSize = 240 << 10, 8 << 20
	for name, heavy := range map[string]string{
		"agents":   rules + strings.Repeat("User-agent:a\n", size/13),
		"comments": rules + randomLines("#", size),
		"rules":    rules + corpus.Numbered(size/16, "Disallow: /%d"),
	} {
		t.Run(name, func(t *testing.T) {
			web := serveFiles(func(host string) string {
				if strings.HasPrefix(host, "heavy") {
					return heavy
				}
				return rules
			})
			before := corpus.LiveHeap()
			c := newClient(t, Config{Transport: web, CacheSize: cacheSize})
			askAll(t, c, "https://%d.test", 2000)
			assert.Equal(t, 10, askAll(t, c, "https://heavy%d.test", 10))
			assert.Zero(t, askAll(t, c, "https://heavy%d.test", 10))
			assert.Zero(t, askAll(t, c, "https://%d.test", 2000))
			assert.Less(t, corpus.LiveHeap()-before, cacheSize)
			runtime.KeepAlive(c)
		})
	}
}

func TestFileHeavierThanTheCache(t *testing.T) {
	for _, file := range []string{
		rules + strings.Repeat("User-agent:a\n", 50_000),
		rules + randomLines("Disallow: /", 600_000),
	} {
		for _, cacheSize := range []int{1, 256 << 10} {
			c := newClient(t, Config{Transport: serveFiles(func(string) string { return file }), CacheSize: cacheSize})
			for range 20 {
				assert.Equal(t, "yes no", verdicts(t, c, fakeURL))
				r, err := c.Robots(t.Context(), fakeURL)
				require.NoError(t, err)
				require.Len(t, r.Source(), len(file))
			}
			assert.EqualValues(t, 1, c.Stats().Downloads, cacheSize)
			assert.LessOrEqual(t, c.Stats().Loads, uint64(1), cacheSize)
		}
	}
}

// A crawl moves on to new sites, so those must get into a full cache.
func TestRecentUseWins(t *testing.T) {
	c := newClient(t, Config{Transport: serveFiles(func(string) string { return rules }), CacheSize: 1 << 20})
	for range 3 {
		askAll(t, c, "https://old%d.test", 2000)
	}
	for batch := range 20 {
		format := fmt.Sprint("https://new", batch, "-%d.test")
		assert.Equal(t, 200, askAll(t, c, format, 200)+askAll(t, c, format, 200)+askAll(t, c, format, 200))
	}
	assert.Positive(t, c.Stats().StoreEvictions)
}

func TestLargeFileWithTheStoreDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := rules + corpus.Numbered(26_000, "User-agent: %d")
		store := &hangingStore{Store: NewMemoryStore(1 << 20)}
		store.down.Store(true)
		c := newClient(t, Config{Transport: serveFiles(func(string) string { return file }), Store: store})
		assert.Equal(t, "yes no", verdicts(t, c, fakeURL))
		r, err := c.Robots(t.Context(), fakeURL)
		require.NoError(t, err)
		assert.Len(t, r.Source(), len(file))
		assert.EqualValues(t, 1, c.Stats().Downloads)
	})
}

func TestUnattendedDownloadsAreBounded(t *testing.T) {
	large := strings.Repeat("#", 1<<20)
	for start, size := range map[string]int{large[:100]: 100, large: len(large), gzipped(large): len(large)} {
		synctest.Test(t, func(t *testing.T) {
			var open atomic.Int32
			stalling := roundTripFunc(func(req *http.Request) (*http.Response, error) {
				open.Add(1)
				context.AfterFunc(req.Context(), func() { open.Add(-1) })
				stall, _ := io.Pipe()
				body := struct {
					io.Reader
					io.Closer
				}{io.MultiReader(strings.NewReader(start), stall), stall}
				return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
			})
			c := newClient(t, Config{Transport: stalling})
			before := corpus.LiveHeap()
			hosts := 2 * maxUnattendedBytes / (size + bytesPerRefresh)
			for i := range hosts {
				ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
				_, err := c.Allowed(ctx, fmt.Sprintf("https://%d.test", i))
				cancel()
				require.ErrorIs(t, err, context.DeadlineExceeded)
			}
			synctest.Wait()
			assert.InDelta(t, hosts/2, open.Load(), 1)
			assert.Less(t, corpus.LiveHeap()-before, 2*maxUnattendedBytes)
			assert.Zero(t, c.Stats().Failures, "a cancelled download is not the site's failure")

			time.Sleep(time.Minute)
			synctest.Wait()
			assert.Zero(t, c.refreshes.unattendedBytes)
			assert.Empty(t, c.refreshes.running)
		})
	}
}
