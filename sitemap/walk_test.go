package sitemap_test

import (
	"compress/flate"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/sitemap"
)

// serve starts a site with these files. In a file, {site} stands for the site's
// URL. A file "-> PATH" is a redirect.
func serve(files map[string]string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, found := files[r.URL.Path]
		target, isRedirect := strings.CutPrefix(file, "-> ")
		switch {
		case !found:
			http.NotFound(w, r)
		case isRedirect:
			http.Redirect(w, r, target, http.StatusFound)
		default:
			fmt.Fprint(w, strings.ReplaceAll(file, "{site}", "http://"+r.Host))
		}
	}))
}

// A fakeSite answers requests without a network.
type fakeSite func(url string) io.ReadCloser

func (f fakeSite) RoundTrip(req *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: f(req.URL.String()), Request: req}, nil
}

func body(s string) io.ReadCloser { return io.NopCloser(strings.NewReader(s)) }

func walk(ctx context.Context, transport http.RoundTripper, urls ...string) (pages []string, errs []error) {
	return collect(sitemap.Walk(ctx, &http.Client{Transport: transport}, urls...))
}

func collect(entries iter.Seq2[sitemap.Entry, error]) (pages []string, errs []error) {
	for entry, err := range entries {
		if err != nil {
			errs = append(errs, err)
		} else {
			pages = append(pages, entry.URL)
		}
	}
	return pages, errs
}

func TestWalk(t *testing.T) {
	site := serve(map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /private",
		"/index": index("{site}/index#again", "{site}/gone", "{site}/html", "{site}/private", "{site}/cut",
			"{site}/moved", "{site}/text", "{site}/also-moved", "{site}/nested"),
		"/html":       "<html>",
		"/cut":        root + "<url><loc>{site}/1</loc></url><url><loc>{site}/",
		"/moved":      "-> /text",
		"/also-moved": "-> /text",
		"/text":       "{site}/2",
		"/nested":     index("{site}/index", "/last"),
		"/last":       urlset("{site}/3"),
	})
	defer site.Close()
	polite, err := fetch.New(fetch.Config{Agent: "ExampleBot"})
	require.NoError(t, err)

	pages, errs := walk(t.Context(), polite, site.URL+"/index", site.URL+"/index")
	assert.Equal(t, []string{site.URL + "/1", site.URL + "/2", site.URL + "/3"}, pages)
	require.Len(t, errs, 5)
	gone, ok := errors.AsType[*sitemap.Error](errs[0])
	require.True(t, ok)
	assert.Equal(t, site.URL+"/gone", gone.Sitemap)
	assert.Equal(t, http.StatusNotFound, gone.Status)
	assert.ErrorIs(t, errs[1], sitemap.ErrHTML)
	assert.ErrorIs(t, errs[2], fetch.ErrDisallowed)
	assert.ErrorIs(t, errs[3], sitemap.ErrTruncated)
	assert.Equal(t, &sitemap.Warning{Sitemap: site.URL + "/nested", Kind: sitemap.RelativeURL, Count: 1, Example: "/last"}, errs[4])
}

func TestFollow(t *testing.T) {
	const child = "<sitemap><loc>https://example.com/%s</loc><lastmod>%s</lastmod></sitemap>"
	var requests []string
	site := fakeSite(func(url string) io.ReadCloser {
		requests = append(requests, url)
		if url != location {
			return body(urlset(url + "/page"))
		}
		return body("<sitemapindex" + xmlns + ">" + fmt.Sprintf(child+child+child, "old", "2030", "a", "2031", "tags", "2031") + "</sitemapindex>")
	})
	walker := sitemap.Walker{Client: &http.Client{Transport: site}, Follow: func(child sitemap.Entry) bool {
		return child.LastMod.Year() > 2030 && !strings.HasSuffix(child.URL, "/tags")
	}}
	pages, errs := collect(walker.Walk(t.Context(), location))
	assert.Empty(t, errs)
	assert.Equal(t, []string{a + "/page"}, pages)
	assert.Equal(t, []string{location, a}, requests)
}

func TestWalkSite(t *testing.T) {
	type files = map[string]string
	one, two := urlset("{site}/1"), urlset("{site}/2")
	for name, tt := range map[string]struct {
		files        files
		named, pages string
		errs         int
	}{
		"none":             {files: files{}},
		"both":             {files: files{"/sitemap.xml": one, "/sitemap_index.xml": index("{site}/two"), "/two": two}, pages: "/1/2"},
		"one is a page":    {files: files{"/sitemap.xml": "<html>", "/sitemap_index.xml": two}, pages: "/2"},
		"one redirects":    {files: files{"/sitemap.xml": "-> /sitemap_index.xml", "/sitemap_index.xml": two}, pages: "/2"},
		"cut short":        {files: files{"/sitemap.xml": strings.TrimSuffix(one, "</urlset>")}, pages: "/1", errs: 1},
		"challenge":        {files: files{"/sitemap.xml": "<title>Just a moment...</title>"}, errs: 1},
		"empty":            {files: files{"/sitemap.xml": ""}, errs: 1},
		"HTML warning":     {files: files{"/sitemap.xml": "<br />\n<b>Warning</b>: x" + one}, errs: 1},
		"text warning":     {files: files{"/sitemap.xml": "Notice: x\n" + one}, errs: 1},
		"two in one loc":   {files: files{"/sitemap.xml": urlset("{site}/1 {site}/2", "{site}/a b")}, pages: "/a b", errs: 1},
		"two in one line":  {files: files{"/sitemap.xml": "{site}/1 {site}/2\n{site}/3"}, pages: "/3", errs: 1},
		"missing child":    {files: files{"/sitemap.xml": index("{site}/gone")}, errs: 1},
		"named":            {files: files{"/sitemap.xml": one, "/two": two}, named: "/two", pages: "/2"},
		"named is missing": {files: files{}, named: "/sitemap.xml", errs: 1},
	} {
		site := serve(tt.files)
		var named []string
		if tt.named != "" {
			named = append(named, site.URL+tt.named)
		}
		pages, errs := collect(sitemap.Walker{}.WalkSite(t.Context(), site.URL+"/some/page?x", named...))
		site.Close()
		assert.Equal(t, tt.pages, strings.ReplaceAll(strings.Join(pages, ""), site.URL, ""), name)
		assert.Len(t, errs, tt.errs, name)
	}

	_, errs := collect(sitemap.Walker{}.WalkSite(t.Context(), "example.com"))
	assert.EqualError(t, errors.Join(errs...), "sitemap example.com: not an absolute URL")
}

func TestWalkSiteReportsAChallenge(t *testing.T) {
	for code, mitigated := range map[int]string{http.StatusOK: "challenge", http.StatusAccepted: ""} {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cf-Mitigated", mitigated)
			w.WriteHeader(code)
			fmt.Fprint(w, "<html>")
		}))
		_, errs := collect(sitemap.Walker{}.WalkSite(t.Context(), site.URL))
		site.Close()
		assert.Len(t, errs, 2, code)
	}
}

func TestWalkReadsDeflate(t *testing.T) {
	for name, compress := range map[string]func(io.Writer) io.WriteCloser{
		"zlib": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"raw": func(w io.Writer) io.WriteCloser {
			raw, _ := flate.NewWriter(w, flate.BestSpeed)
			return raw
		},
	} {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", "deflate")
			out := compress(w)
			fmt.Fprint(out, urlset("http://"+r.Host+"/1"))
			assert.NoError(t, out.Close())
		}))
		pages, errs := walk(t.Context(), site.Client().Transport, site.URL)
		site.Close()
		assert.Empty(t, errs, name)
		assert.Equal(t, []string{site.URL + "/1"}, pages, name)
	}
}

// An addressTransport sends each request to one address, with the site in Request.Host.
type addressTransport string

func (address addressTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Host, req.URL.Host = req.URL.Host, string(address)
	return http.DefaultTransport.RoundTrip(req)
}

func TestWalkNamesTheSiteAndNotItsAddress(t *testing.T) {
	site := serve(map[string]string{"/news/feed": "<feed><entry><link href='tea'/></entry></feed>"})
	defer site.Close()
	client := &http.Client{Transport: addressTransport(site.Listener.Addr().String())}
	got := maps.Collect(sitemap.Walk(t.Context(), client, "http://site.test/news/feed"))
	assert.Equal(t, map[sitemap.Entry]error{{URL: "http://site.test/news/tea", Sitemap: "http://site.test/news/feed"}: nil}, got)
}

func TestWalkResolvesAgainstTheFinalURL(t *testing.T) {
	site := serve(map[string]string{"/feed": "-> /news/feed", "/news/feed": "<feed><entry><link href='tea'/></entry></feed>"})
	defer site.Close()
	pages, errs := walk(t.Context(), site.Client().Transport, site.URL+"/feed")
	assert.Empty(t, errs)
	assert.Equal(t, []string{site.URL + "/news/tea"}, pages)
}

// A referrerLog notes the referrer of each request. It answers the first with an
// index that was redirected to another host.
type referrerLog []string

func (l *referrerLog) RoundTrip(req *http.Request) (*http.Response, error) {
	*l = append(*l, httpmsg.NamedBy(req.Context()))
	final := httptest.NewRequest(http.MethodGet, "https://cdn.example/index", nil)
	return &http.Response{StatusCode: http.StatusOK, Body: body(index(a)), Request: final}, nil
}

func TestWalkTellsFetchWhoListedAFile(t *testing.T) {
	var log referrerLog
	walk(t.Context(), &log, location)
	assert.Equal(t, referrerLog{"", "https://cdn.example"}, log)
}

func TestWalkHidesPasswords(t *testing.T) {
	site := fakeSite(func(string) io.ReadCloser { return body("<html>") })
	_, errs := walk(t.Context(), site, "https://me:secret@example.com/s", "https://me:secret@example.com/100%", "https://me:secret@example.com:port/")
	require.Len(t, errs, 3)
	assert.NotContains(t, errors.Join(errs...).Error(), "secret")
}

func TestWalkEscapesWhatItRequests(t *testing.T) {
	var requested []string
	site := fakeSite(func(url string) io.ReadCloser {
		requested = append(requested, url)
		return body(urlset(a))
	})
	_, errs := walk(t.Context(), site, "https://example.com/100%/s", "https://example.com/é%2Fs?a=b c")
	assert.Empty(t, errs)
	assert.Equal(t, []string{"https://example.com/100%25/s", "https://example.com/%C3%A9%2Fs?a=b%20c"}, requested)
}

func TestWalkDepthLimit(t *testing.T) {
	requests := 0
	site := fakeSite(func(url string) io.ReadCloser {
		requests++
		return body(index(url + "x"))
	})
	_, errs := walk(t.Context(), site, location)
	require.Len(t, errs, 1)
	assert.ErrorIs(t, errs[0], sitemap.ErrTooDeep)
	assert.Equal(t, sitemap.MaxDepth, requests)
}

func TestWalkEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	site := fakeSite(func(string) io.ReadCloser { return body(urlset(a, b)) })
	var errs []error
	for _, err := range sitemap.Walk(ctx, &http.Client{Transport: site}, location, location+"2") {
		errs = append(errs, err)
		cancel()
	}
	require.Len(t, errs, 2)
	assert.NoError(t, errs[0])
	assert.ErrorIs(t, errs[1], context.Canceled)
}

type closeRecorder struct {
	io.Reader
	closed bool
}

func (c *closeRecorder) Close() error {
	c.closed = true
	return nil
}

func TestWalkFreesTheConnectionFirst(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	const pages = 3000 // more than is kept in memory
	response := &closeRecorder{Reader: strings.NewReader(corpus.Numbered(pages, a+strings.Repeat("x", 1000)+"%d"))}
	site := fakeSite(func(string) io.ReadCloser { return response })

	n := 0
	for entry, err := range sitemap.Walk(t.Context(), &http.Client{Transport: site}, location) {
		require.NoError(t, err)
		require.True(t, response.closed)
		require.True(t, strings.HasSuffix(entry.URL, fmt.Sprint("x", n)))
		n++
	}
	assert.Equal(t, pages, n)
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestWalkReportsABrokenConnection(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "1000")
		fmt.Fprintf(w, "http://%s/whole\nhttp://%[1]s/par", r.Host)
	}))
	defer site.Close()
	pages, errs := walk(t.Context(), site.Client().Transport, site.URL)
	assert.Equal(t, []string{site.URL + "/whole"}, pages)
	require.Len(t, errs, 1)
	assert.ErrorIs(t, errs[0], sitemap.ErrTruncated)
}
