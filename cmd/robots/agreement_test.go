package main

// Several packages can be asked about one URL. These tests hold them to one answer.

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/audit"
	"github.com/robots/robots/diff"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/corpus"
	aiusage "github.com/robots/robots/usage"
)

// A packing is one way in which a server may send a text.
type packing struct {
	encoding string // the Content-Encoding
	layers   []func(io.Writer) io.WriteCloser
}

func asGzip(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }
func asZlib(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }

func asRawDeflate(w io.Writer) io.WriteCloser {
	z, _ := flate.NewWriter(w, flate.DefaultCompression)
	return z
}

var packings = func() []packing {
	layers := func(l ...func(io.Writer) io.WriteCloser) []func(io.Writer) io.WriteCloser { return l }
	return []packing{
		{"", nil}, {"gzip", layers(asGzip)}, {"", layers(asGzip)}, {"gzip", layers(asGzip, asGzip)},
		{"deflate", layers(asZlib)}, {"deflate", layers(asRawDeflate)},
	}
}()

func (p packing) pack(text string) string {
	for _, layer := range p.layers {
		var b bytes.Buffer
		w := layer(&b)
		_, _ = io.WriteString(w, text)
		w.Close()
		text = b.String()
	}
	return text
}

// A generatedSite is a transport for one site, whose pages all say noindex.
type generatedSite struct {
	robotsTxt string
	packing   packing
}

func (s generatedSite) RoundTrip(req *http.Request) (*http.Response, error) {
	body, status := "<meta name=robots content=noindex>", http.StatusOK
	switch req.URL.RequestURI() {
	case "/robots.txt":
		body = s.robotsTxt
	case aiusage.TDMRepPath:
		status = http.StatusNotFound
	}
	header := http.Header{"Content-Type": {"text/html"}, "Content-Encoding": {s.packing.encoding}}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(s.packing.pack(body))), Request: req}, nil
}

func pick[T string | packing](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func generateRobotsTxt(rng *rand.Rand) string {
	text := pick(rng, "", "\uFEFF") + "User-agent: *\n"
	for range 1 + rng.IntN(4) {
		path := pick(rng, "/a", "/b/", "/a/b", "/*b$", "/*?q=", "/*sort=", "/é", "/%C3%A9/a", "/a/../", "/*/.")
		text += pick(rng, "Disallow: ", "Disallow: ", "Allow: ") + path + "\n"
	}
	for range rng.IntN(3) {
		text += "Content-Signal: " + pick(rng, "", "/a ", "/b/ ") + "ai-train=" + pick(rng, "yes", "no") + "\n"
	}
	return text + "Allow: " + aiusage.TDMRepPath + "\n"
}

func generateURL(rng *rand.Rand) string {
	text := pick(rng, "https://site.test", "HTTPS://Site.test:443") + "/"
	for range 1 + rng.IntN(4) {
		text += pick(rng, "a", "b", "c", "%C3%A9", "..", "..", ".", "%2e%2E", "") + pick(rng, "/", "/", "/", "%2f", "")
	}
	return text + pick(rng, "", "", "?q=/../a", "?x=%23&sort=1", "#/../a")
}

func TestAllPackagesGiveOneAnswer(t *testing.T) {
	blocked := 0
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 20))
		site, agent := generatedSite{generateRobotsTxt(rng), pick(rng, packings...)}, pick(rng, "ExampleBot", "Googlebot", "YandexBot")
		file, err := robots.Parse([]byte(site.robotsTxt), robots.WithDialect(robots.DialectFor(agent)))
		require.NoError(t, err)
		var urls []string
		for len(urls) < 12 {
			if url := generateURL(rng); !slices.Contains(urls, url) {
				urls = append(urls, url)
			}
		}

		answers := map[string][]bool{
			"check":       askCheck(t, site, agent, urls),
			"check -file": askCheck(t, site, agent, append([]string{"-file", "https://site.test"}, urls...)),
			"audit":       askAudit(t, site, agent, urls),
			"diff":        askDiff(t, site, agent, urls),
		}
		askCrawlerPackages(t, site, agent, file, urls, answers)
		for i, url := range urls {
			want := file.Allowed(agent, url)
			if !want {
				blocked++
			}
			for name, got := range answers {
				require.Len(t, got, len(urls), name)
				require.Equal(t, want, got[i], "seed %d: %s asked as %s about %s under\n%s", seed, name, agent, url, site.robotsTxt)
			}
		}
	}
	require.Greater(t, blocked, 100)
}

// net/http would send this path as /caf%C3%A9%281%29, which the rule does not match.
func TestRespeltPathIsNotSent(t *testing.T) {
	const url = "https://site.test/café(1)"
	site := generatedSite{robotsTxt: "User-agent: *\nDisallow: /*("}
	assert.Equal(t, []bool{false}, askCheck(t, site, "ExampleBot", []string{url}))
	assert.Equal(t, []bool{false}, askAudit(t, site, "ExampleBot", []string{url}))
	client, err := fetch.New(fetch.Config{Agent: "ExampleBot", Transport: site})
	require.NoError(t, err)
	_, err = (&http.Client{Transport: client}).Get(url) //nolint:bodyclose // there is no response
	assert.ErrorIs(t, err, fetch.ErrDisallowed)
}

// net/http's own decoder fails on what follows the gzip data, so it must not be the one that is used.
func TestEveryDownloadIsDecodedAlike(t *testing.T) {
	var server *httptest.Server
	server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text := map[string]string{
			"/robots.txt":      "User-agent: *\nDisallow: /private",
			"/index.xml":       "<sitemapindex><sitemap><loc>" + server.URL + "/100%.xml</loc></sitemap></sitemapindex>",
			"/100%.xml":        "<urlset><url><loc>" + server.URL + "/page</loc></url></urlset>",
			"/page":            "<meta name=robots content=noindex>",
			aiusage.TDMRepPath: `[{"location": "/", "tdm-reservation": 1}]`,
		}[r.URL.Path]
		w.Header().Set("Content-Encoding", "gzip")
		fmt.Fprintln(w, corpus.Gzip(text))
	}))
	defer server.Close()
	pages, _, _ := auditJSON(t, "-urls", server.URL+"/index.xml?a b")
	require.Len(t, pages, 1)
	assert.Equal(t, audit.No, pages[0].Index, pages[0].Error)
	assert.Equal(t, robots.No, pages[0].Usage.Training)
}

func askCheck(t *testing.T, site generatedSite, agent string, args []string) (allowed []bool) {
	got := capture("", func(a *app) {
		a.net.Transport = site
		a.run(t.Context(), append([]string{"check", "-json", "-agent", agent}, args...))
	})
	for line := range strings.Lines(got.stdout) {
		var row struct{ Allowed bool }
		require.NoError(t, json.Unmarshal([]byte(line), &row))
		allowed = append(allowed, row.Allowed)
	}
	return allowed
}

func askAudit(t *testing.T, site generatedSite, agent string, urls []string) (allowed []bool) {
	reports, err := audit.Run(t.Context(), audit.Config{Agents: []string{agent}, Transport: site}, urls...)
	require.NoError(t, err)
	for r := range reports {
		require.NotEqual(t, audit.Unknown, r.Crawl, r.Err)
		require.Equal(t, r.Seen, r.Directives.NoIndex, "the page is read in every packing")
		allowed = append(allowed, r.Crawl == audit.Yes)
	}
	return allowed
}

func askCrawlerPackages(t *testing.T, site generatedSite, agent string, file *robots.File, urls []string, answers map[string][]bool) {
	ctx := t.Context()
	newClient := func(transport http.RoundTripper) *fetch.Client {
		c, err := fetch.New(fetch.Config{Agent: agent, Dialect: file.Dialect(), Transport: transport})
		require.NoError(t, err)
		return c
	}
	live, imported := newClient(site), newClient(generatedSite{})
	require.NoError(t, imported.Import(ctx, urls[0], respond(ctx, t, site, "https://site.test/robots.txt"))) //nolint:bodyclose // Import closes it
	usageClient := aiusage.NewClient(live)

	add := func(name string, allowed bool, err error) {
		require.NoError(t, err, name)
		answers[name] = append(answers[name], allowed)
	}
	for _, rawURL := range urls {
		allowed, err := live.Allowed(ctx, rawURL)
		add("fetch.Allowed", allowed, err)
		allowed, err = imported.Allowed(ctx, rawURL)
		add("fetch.Import", allowed, err)

		// The request has an address in its URL, and a bare "#" in its query.
		u, err := url.Parse(rawURL)
		require.NoError(t, err)
		req := &http.Request{Method: http.MethodGet, URL: u, Host: u.Host}
		u.Host, u.RawQuery = "93.184.215.14", strings.ReplaceAll(u.RawQuery, "%23", "#")
		add("AllowedURL", file.For(agent).AllowedURL(u), nil)
		resp, err := live.RoundTrip(req.WithContext(ctx))
		add("fetch.RoundTrip", !errors.Is(err, fetch.ErrDisallowed), nil)
		if err == nil {
			resp.Body.Close()
		}

		offline := aiusage.Check(aiusage.Input{Agent: agent, URL: rawURL, Robots: file})
		add("usage.Check", offline.Allowed, nil)
		online, err := usageClient.Check(ctx, &http.Response{StatusCode: http.StatusOK, Request: req}, nil)
		add("usage.Client", online.Allowed, err)
		signal := file.For(agent).Signal("ai-train", rawURL)
		require.Equal(t, fmt.Sprint(signal, signal), fmt.Sprint(offline.Training, online.Training), "%s under\n%s", rawURL, site.robotsTxt)
	}
}

func respond(ctx context.Context, t *testing.T, site generatedSite, url string) *http.Response {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	require.NoError(t, err)
	resp, err := site.RoundTrip(req)
	require.NoError(t, err)
	return resp
}

// askDiff compares an empty file with the site's, so each URL that changes is blocked.
func askDiff(t *testing.T, site generatedSite, agent string, urls []string) (allowed []bool) {
	results, err := diff.URLs(nil, []byte(site.robotsTxt), urls, diff.Options{Agents: []string{agent}})
	require.NoError(t, err)
	for _, result := range results {
		require.False(t, result.Incomplete)
		allowed = append(allowed, len(result.Verdicts) == 0)
	}
	return allowed
}
