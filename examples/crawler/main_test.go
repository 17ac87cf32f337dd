package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCrawl(t *testing.T) {
	pages := map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /private",
		"/": `<p><a href=/private></a><a href=/ad rel=sponsored></a><a href=draft#top></a>
			<a href=/leaf></a><a href=/gone></a><a href=//other.test/></a>`,
		"/draft":  `<html><meta name=robots content=noindex><a href=/report></a><a href=/></a>`,
		"/leaf":   `<html><meta name=examplebot content=nofollow><a href=/unseen></a>`,
		"/report": "%PDF-",
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/report" {
			w.Header().Set("X-Robots-Tag", "noindex")
		}
		if pages[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, pages[r.URL.Path])
	}))
	defer site.Close()

	start, err := url.Parse(site.URL + "/")
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, crawl(t.Context(), &out, start, 50))
	assert.Equal(t, `index   "/"
blocked "/private"
noindex "/draft"
index   "/leaf"
failed  "/gone": "status 404"
noindex "/report"
`, strings.ReplaceAll(out.String(), site.URL, ""))
}
