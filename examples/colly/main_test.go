package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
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
