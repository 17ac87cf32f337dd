package bench

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
)

// filesByHost is a transport that serves each host's robots.txt.
type filesByHost map[string][]byte

func (f filesByHost) RoundTrip(req *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(f[req.URL.Host]))}, nil
}

// BenchmarkCachedClient sets Client.Allowed beside the least that a crawler with
// its own cache would do, not even counting the lookup.
func BenchmarkCachedClient(b *testing.B) {
	all, web := sites(b), make(filesByHost)
	client, err := fetch.New(fetch.Config{Agent: agent, Transport: web})
	require.NoError(b, err)
	ctx, queries := b.Context(), 0
	urls, rules := make([][]string, len(all)), make([]*robots.Rules, len(all))
	for i, s := range all {
		host := fmt.Sprintf("www.site%d.test", i)
		web[host] = s.src
		urls[i] = urlsOn("https://"+host, s.paths)
		r, err := client.Robots(ctx, urls[i][0])
		require.NoError(b, err)
		rules[i] = r.Rules
		queries += len(s.paths)
	}
	compare(b, queries, "query",
		contender{"url.Parse+Rules.Allowed", func() {
			for i, r := range rules {
				for j, u := range urls[i] {
					_, _ = url.Parse(u)
					r.Allowed(all[i].paths[j])
				}
			}
		}},
		contender{"Client.Allowed", func() {
			for i := range urls {
				for _, u := range urls[i] {
					_, _ = client.Allowed(ctx, u)
				}
			}
		}})
}

// urlsOn returns the paths as URLs of an origin, packed together as the paths are.
func urlsOn(origin string, paths []string) []string {
	return strings.Split(origin+strings.Join(paths, "\n"+origin), "\n")
}
