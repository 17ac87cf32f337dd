package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocolly/colly/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/fetch"
)

// A site notes the pages that it is asked for. Its /login redirects to /private.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	paths []string
	last  time.Time
}

func newSite(t *testing.T, status int, robotsTxt string) *site {
	t.Helper()
	s := new(site)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			w.WriteHeader(status)
			fmt.Fprint(w, robotsTxt)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.paths, s.last = append(s.paths, r.URL.Path), time.Now()
		if r.URL.Path == "/login" {
			http.Redirect(w, r, "/private", http.StatusFound)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func TestRedirectsAreChecked(t *testing.T) {
	s := newSite(t, http.StatusOK, "User-agent: ExampleBot\nDisallow: /private")
	c, err := newCollector()
	require.NoError(t, err)
	require.ErrorIs(t, c.Visit(s.URL+"/login"), fetch.ErrDisallowed)
	assert.Equal(t, []string{"/login"}, s.paths)
}

func TestOutageIsNoPermission(t *testing.T) {
	s := newSite(t, http.StatusServiceUnavailable, "")
	c, err := newCollector()
	require.NoError(t, err)
	require.ErrorIs(t, c.Visit(s.URL+"/"), fetch.ErrUnreachable)
	assert.Empty(t, s.paths)
}

func TestCrawlDelayIsKept(t *testing.T) {
	s := newSite(t, http.StatusOK, "User-agent: *\nCrawl-delay: 0.1")
	c, err := newCollector(colly.Async())
	require.NoError(t, err)
	start := time.Now()
	for i := range 5 {
		require.NoError(t, c.Visit(fmt.Sprint(s.URL, "/", i)))
	}
	c.Wait()
	assert.Len(t, s.paths, 5)
	assert.GreaterOrEqual(t, s.last.Sub(start), 400*time.Millisecond)
}

func TestObeysAfterSetProxy(t *testing.T) {
	// The test site also serves as the proxy, since it ignores the host of a URL.
	proxy := newSite(t, http.StatusOK, "User-agent: *\nDisallow: /private")
	c, err := newCollector()
	require.NoError(t, err)
	require.NoError(t, c.SetProxy(proxy.URL))
	require.NoError(t, c.Visit("http://localhost:1/page"))
	require.ErrorIs(t, c.Visit("http://localhost:1/private"), fetch.ErrDisallowed)
	assert.Equal(t, []string{"/page"}, proxy.paths)
}

func TestObeysOverHTTPS(t *testing.T) {
	s := httptest.NewTLSServer(http.NotFoundHandler())
	defer s.Close()
	c, err := newCollector()
	require.NoError(t, err)
	// The certificate is not trusted, so the download of robots.txt is what fails.
	assert.ErrorIs(t, c.Visit(s.URL), fetch.ErrUnreachable)
}

// roundTripFunc is a transport for use under synctest.
type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func TestLongQueueLosesNoURL(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := fetch.NewTransport()
		network.RegisterProtocol("http", roundTripFunc(func(*http.Request) (*http.Response, error) {
			body := io.NopCloser(strings.NewReader("User-agent: *\nCrawl-delay: 600"))
			return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: body}, nil
		}))
		c, err := newCollectorOn(network, colly.Async())
		require.NoError(t, err)
		var fetched atomic.Int32
		c.OnResponse(func(*colly.Response) { fetched.Add(1) })

		start := time.Now()
		for i := range 100 {
			require.NoError(t, c.Visit(fmt.Sprint("http://site.test/", i)))
		}
		c.Wait()
		assert.EqualValues(t, 100, fetched.Load())
		assert.Equal(t, 99*600*time.Second, time.Since(start))
	})
}
