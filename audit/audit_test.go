package audit

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/fetch"
)

// A web is a transport on which each URL says in its query how to answer.
type web struct {
	robots string

	mu         sync.Mutex
	asked      []string
	busy, most int
}

func (w *web) RoundTrip(req *http.Request) (*http.Response, error) {
	w.mu.Lock()
	w.asked = append(w.asked, req.URL.Host+req.URL.Path)
	w.busy++
	w.most = max(w.most, w.busy)
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.busy--
	}()
	time.Sleep(time.Second)

	rec, q := httptest.NewRecorder(), req.URL.Query()
	rec.Header()["X-Robots-Tag"] = q["header"]
	rec.Header().Set("Content-Type", "text/html")
	switch {
	case req.URL.Host == "down.test":
		rec.WriteHeader(http.StatusServiceUnavailable)
	case req.URL.Path == "/robots.txt":
		fmt.Fprint(rec, w.robots)
	case req.URL.Path == "/reset":
		return nil, errors.New("connection reset")
	case req.URL.Path == "/stall":
		<-req.Context().Done()
		return nil, req.Context().Err()
	case req.URL.Path == "/gone":
		rec.WriteHeader(http.StatusGone)
	case req.URL.Path == "/loop":
		http.Redirect(rec, req, "/loop", http.StatusFound)
	case q.Has("to"):
		http.Redirect(rec, req, q.Get("to"), http.StatusMovedPermanently)
	default:
		fmt.Fprintf(rec, `<meta name=robots content="%s"><p><meta name=robots content="%s">`, q.Get("head"), q.Get("body"))
	}
	return rec.Result(), nil
}

const rules = "User-agent: Googlebot\nDisallow: /google\nDisallow: /all\nUser-agent: *\nDisallow: /others\nDisallow: /all\n"

func run(t *testing.T, cfg Config, urls ...string) []Report {
	t.Helper()
	reports, err := Run(t.Context(), cfg, urls...)
	require.NoError(t, err)
	return slices.Collect(reports)
}

// summary lists what a report affirms, and then its codes.
func summary(r Report) string {
	var words []string
	for i, holds := range []bool{r.Err != nil, r.Decision.Allowed, r.Indexable, r.Followable} {
		if holds {
			words = append(words, []string{"error", "crawl", "index", "follow"}[i])
		}
	}
	words = append(words, "/")
	for _, f := range r.Findings {
		words = append(words, string(f.Code))
	}
	return strings.Join(words, " ")
}

func TestPages(t *testing.T) {
	for path, want := range map[string]string{
		"/":                                   "crawl index follow /",
		"/?head=noindex":                      "crawl follow / noindex",
		"/?header=googlebot:nofollow":         "crawl index / nofollow",
		"/?header=bingbot:none":               "crawl index follow /",
		"/?header=none&head=all":              "crawl / noindex nofollow contradiction",
		"/?body=noarchive":                    "crawl index follow / tag-outside-head",
		"/?head=unavailable_after:1999-01-01": "crawl follow / expired",
		"/?head=unavailable_after:2001-01-01": "crawl index follow /",
		"/?head=max-snippet:x,sparkle":        "crawl index follow / ignored ignored",
		"/google":                             "/ blocked",
		"/google?head=noindex":                "/ blocked noindex noindex-unseen",
		"/all?head=noindex":                   "/ blocked not-fetched",
		"/others":                             "crawl / not-fetched",
		"/gone":                               "crawl / bad-status",
		"/loop":                               "crawl / redirected bad-status",
		"/?to=/new&header=noindex":            "crawl index follow / redirected",
		"/?to=https://other.test/google":      "/ blocked redirected",
		"/?to=https://down.test/":             "error /",
		"/reset":                              "error crawl /",
		"/stall":                              "error crawl /",
	} {
		synctest.Test(t, func(t *testing.T) {
			w := &web{robots: rules}
			assert.Equal(t, want, summary(run(t, Config{Transport: w}, "https://site.test"+path)[0]), path)
			assert.NotContains(t, w.asked, "site.test/all")
			assert.NotContains(t, w.asked, "site.test/others")
		})
	}
}

func TestAgentsShareOneVisit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &web{robots: rules}
		reports := run(t, Config{Transport: w, Agents: []string{"Googlebot", "YandexBot", "bingbot"}}, "https://site.test/google?head=noindex,index")
		assert.Equal(t, "crawl index follow / contradiction", summary(reports[1]))
		assert.Equal(t, "crawl follow / noindex contradiction", summary(reports[2]))
		assert.Equal(t, []string{"site.test/robots.txt", "site.test/google"}, w.asked)
	})
}

func TestOwnSite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reports := run(t, Config{Transport: &web{robots: rules}, OwnSite: true},
			"https://site.test/all?head=noindex", "https://site.test/?to=https://www.site.test/others", "https://site.test/?to=https://other.test/others")
		assert.Equal(t, "/ blocked noindex noindex-unseen", summary(reports[0]))
		assert.Equal(t, "crawl index follow / redirected", summary(reports[1]))
		assert.Equal(t, "crawl / redirected not-fetched", summary(reports[2]))
	})
}

func TestSitemapsAndDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		w := &web{robots: rules + "Crawl-delay: 60\nSitemap: /ok\nSitemap: /gone\nSitemap: /reset\nSitemap: /all"}
		reports := run(t, Config{Transport: w}, "https://site.test/a", "https://site.test/b")
		assert.Equal(t, "crawl index follow / bad-sitemap bad-sitemap not-fetched", summary(reports[0]))
		assert.Empty(t, reports[1].Findings)
		assert.GreaterOrEqual(t, time.Since(start), 4*time.Minute, "five requests")
	})
}

func TestLongList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		urls := []string{"junk", "https://down.test/"}
		for i := range 1000 {
			urls = append(urls, fmt.Sprintf("https://%d.test/%d", i/50, i))
		}
		w, done := &web{}, 0
		reports := run(t, Config{Transport: w, Concurrency: 8, Progress: func(n int) { done = n }}, urls...)
		require.Len(t, reports, len(urls))
		for i, r := range reports {
			require.Equal(t, urls[i], r.URL)
			require.Equal(t, i >= 2, r.Indexable)
		}
		require.ErrorIs(t, reports[1].Err, fetch.ErrUnreachable)
		assert.Equal(t, len(urls), done)
		assert.Equal(t, 8, w.most)

		// A caller that stops early leaves no goroutine behind.
		all, err := Run(t.Context(), Config{Transport: w}, urls[2:]...)
		require.NoError(t, err)
		for range all {
			break
		}
		time.Sleep(time.Minute)
	})
}
