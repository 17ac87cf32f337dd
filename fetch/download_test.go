package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

func redirects(n int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if hop, _ := strconv.Atoi(r.URL.RawQuery); hop < n {
			reply([]int{301, 302, 303, 307, 308}[hop%5], "", "Location", fmt.Sprint("/moved?", hop+1))(w, r)
			return
		}
		reply(200, rules)(w, r)
	}
}

func TestAnswers(t *testing.T) {
	const obeyed, open, unreachable = "yes no", "yes yes", "unreachable"
	zipped := gzipped(rules)
	tests := []struct {
		name    string
		handler http.HandlerFunc
		want    string
	}{
		{"200", reply(200, rules), obeyed},
		{"203 as an image", reply(203, rules, "Content-Type", "image/png"), obeyed},
		{"204", reply(204, ""), open},
		{"gzip", reply(200, zipped, "Content-Encoding", "gzip"), obeyed},
		{"gzip without its header", reply(200, zipped), obeyed},
		{"junk after gzip", reply(200, zipped+"\n", "Content-Encoding", "gzip"), obeyed},
		{"gzip twice", reply(200, gzipped(zipped), "Content-Encoding", "gzip"), obeyed},
		{"five redirects", redirects(5), obeyed},
		{"ten redirects", redirects(10), obeyed},
		{"eleven redirects", redirects(11), open},
		{"loop", reply(302, "", "Location", robotsPath), open},
		{"400", reply(400, rules), open},
		{"401", reply(401, rules), open},
		{"403", reply(403, rules), open},
		{"404", reply(404, rules), open},
		{"407", reply(407, ""), unreachable},
		{"408", reply(408, ""), unreachable},
		{"421", reply(421, ""), unreachable},
		{"425", reply(425, ""), unreachable},
		{"202 with rules", reply(202, rules), obeyed},
		{"202 without a record", reply(202, "<html>Checking your browser</html>"), unreachable},
		{"202 empty", reply(202, ""), unreachable},
		{"206 without a range", reply(206, rules), unreachable},
		{"206 partial", reply(206, rules[:14], "Content-Range", "bytes 0-13/33"), unreachable},
		{"206 shorter than its range", reply(206, rules[:14], "Content-Range", "bytes 0-32/33"), unreachable},
		{"206 complete", reply(206, rules, "Content-Range", "bytes 0-32/33"), obeyed},
		{"empty gzip", reply(200, "", "Content-Encoding", "gzip"), open},
		{"empty gzip in chunks", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			w.(http.Flusher).Flush()
		}, open},
		{"spaces in Location", func(w http.ResponseWriter, r *http.Request) {
			if r.RequestURI == "/my%20file?for=my%20bot" {
				reply(200, rules)(w, r)
			} else {
				reply(302, "", "Location", "/my file?for=my bot")(w, r)
			}
		}, obeyed},
		{"429", reply(429, ""), unreachable},
		{"500", reply(500, rules), unreachable},
		{"503", reply(503, ""), unreachable},
		{"304 unasked", reply(304, ""), unreachable},
		{"redirect to nowhere", reply(301, ""), unreachable},
		{"redirect to a file", reply(301, "", "Location", "file:///robots.txt"), unreachable},
		{"reset", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, unreachable},
		{"cut short", reply(200, "User-agent: *\n", "Content-Length", "100"), unreachable},
		{"not gzip", reply(200, rules, "Content-Encoding", "gzip"), unreachable},
		{"cut gzip", reply(200, zipped[:len(zipped)-9], "Content-Encoding", "gzip"), unreachable},
		{"brotli", reply(200, "\x0b\x02", "Content-Encoding", "br"), unreachable},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			site := serve(t, tt.handler)
			assert.Equal(t, tt.want, verdicts(t, newClient(t, Config{}), site))
			plain := &http.Transport{DisableCompression: true}
			assert.Equal(t, tt.want, verdicts(t, newClient(t, Config{Transport: plain}), site))
		})
	}
}

func TestConnectionRefused(t *testing.T) {
	s := httptest.NewServer(reply(200, ""))
	s.Close()
	cfg := Config{Store: NewMemoryStore(1 << 20)}
	c := newClient(t, cfg)
	for range 2 { // the second error is from the cache
		_, err := c.Allowed(t.Context(), s.URL)
		require.ErrorIs(t, err, ErrUnreachable)
		assert.ErrorAs(t, err, new(*net.OpError))
		assert.ErrorIs(t, err, syscall.ECONNREFUSED)
	}

	_, err := newClient(t, cfg).Allowed(t.Context(), s.URL)
	require.ErrorContains(t, err, "refused")
	assert.NotErrorAs(t, err, new(*net.OpError), "a Store keeps only the text")
}

func TestTimeoutCoversBody(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "User-agent: *\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	_, err := newClient(t, Config{Timeout: 50 * time.Millisecond}).Allowed(t.Context(), site)
	require.ErrorIs(t, err, ErrUnreachable)
	assert.ErrorContains(t, err, "within 50ms")
	assert.NotErrorIs(t, err, context.DeadlineExceeded, "the caller's context has not ended")
	var timeout net.Error
	require.ErrorAs(t, err, &timeout)
	assert.True(t, timeout.Timeout())
}

func TestOversized(t *testing.T) {
	const start = "User-agent: *\nDisallow: /\nAllow: /public\nAllow: /p"
	site := serve(t, reply(200, gzipped(start+"ress\n"+strings.Repeat("#", 50<<20)), "Content-Encoding", "gzip"))
	store := NewMemoryStore(1 << 20)
	// The second Client reads the copy that the first one cut.
	for _, size := range []int{len(start) - 1, 0} {
		c := newClient(t, Config{MaxSize: size, Store: store})
		assert.Equal(t, "yes no", verdicts(t, c, site))
		r, err := c.Robots(t.Context(), site)
		require.NoError(t, err)
		assert.True(t, r.Oversized)
		assert.Equal(t, start, string(r.Source()))
	}
	r, err := newClient(t, Config{}).Robots(t.Context(), site)
	require.NoError(t, err)
	assert.Len(t, r.Source(), robots.DefaultMaxSize+1)
}

func TestRedirectAcrossHosts(t *testing.T) {
	var asked atomic.Int32
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		assert.Equal(t, http.Header{"User-Agent": {"ExampleBot"}, "Accept-Encoding": {"gzip"}}, r.Header)
		if r.URL.Path != "/dir/theirs.txt" {
			http.NotFound(w, r)
			return
		}
		reply(200, rules+"Sitemap: map.xml\nSitemap: /dir/map.xml\nSitemap: https://cdn.test/a\nSitemap: javascript:x\nSitemap: https://[")(w, r)
	})
	site := serve(t, reply(301, "", "Location", strings.Replace(other, "//", "//ann:pw@", 1)+"/dir/theirs.txt"))
	c := newClient(t, Config{})
	assert.Equal(t, "yes no", verdicts(t, c, site))
	assert.Equal(t, "yes yes", verdicts(t, c, other))
	assert.EqualValues(t, 2, asked.Load())

	r, err := c.Robots(t.Context(), site)
	require.NoError(t, err)
	assert.Equal(t, []string{other + "/dir/map.xml", "https://cdn.test/a"}, r.Sitemaps())
}

func TestOneFilePerOrigin(t *testing.T) {
	web := newWeb(rules)
	c := newClient(t, Config{Transport: web})
	for _, site := range []string{
		"https://bücher.test", "HTTPS://ann:pw@XN--BCHER-KVA.test:443", "https://xn--bcher-kva.test",
		"http://bücher.test", "https://bücher.test:8443",
	} {
		assert.Equal(t, "yes no", verdicts(t, c, site))
		assert.ErrorIs(t, get(t.Context(), c, site+"/private"), ErrDisallowed)
	}
	var got []string
	for _, req := range web.downloads {
		got = append(got, req.URL.String())
	}
	assert.Equal(t, []string{
		"https://xn--bcher-kva.test/robots.txt", "http://xn--bcher-kva.test/robots.txt", "https://xn--bcher-kva.test:8443/robots.txt",
	}, got)

	for _, bad := range []string{"", "/private", "ftp://a.test/", "https://a b/"} {
		ok, err := c.Allowed(t.Context(), bad)
		assert.False(t, ok || err == nil || errors.Is(err, ErrUnreachable), bad)
	}
}

func TestConfig(t *testing.T) {
	for _, cfg := range []Config{
		{}, {Agent: " "}, {UserAgent: "Bot"}, {Agent: "Bot", UserAgent: "a\r\nb: c"},
		{Agent: "Bot", Timeout: -1}, {Agent: "Bot", MinDelay: -1}, {Agent: "Bot", MaxPerHost: -1},
		{Agent: "Bot", PublicOnly: true, AllowPrivate: true},
	} {
		_, err := New(cfg)
		require.Error(t, err, "%+v", cfg)
	}
	c := newClient(t, Config{Transport: newWeb("User-agent: Other\nDisallowed: /private"), Fallbacks: []string{"Other"}, Dialect: robots.Google})
	d, err := c.Explain(t.Context(), fakeURL+"/private")
	require.NoError(t, err)
	assert.Equal(t, 2, d.Line)
}

func TestTooManyRedirects(t *testing.T) {
	for want, handler := range map[bool]http.HandlerFunc{true: redirects(11), false: reply(404, "")} {
		site, cfg := serve(t, handler), Config{Store: NewMemoryStore(1 << 20)}
		for range 2 { // the second Client reads the Store
			r, err := newClient(t, cfg).Robots(t.Context(), site)
			require.NoError(t, err)
			assert.Equal(t, want, r.TooManyRedirects)
			assert.Equal(t, 404, r.Status)
			assert.False(t, r.Oversized)
		}
	}
}

func TestSitemapsAreBounded(t *testing.T) {
	file := corpus.Numbered(3000, "Sitemap: %d") + "Sitemap: https://cdn.test/last\n"
	web := &fakeWeb{robots: reply(302, "", "Location", strings.Repeat("a", 4000)+"/")}
	web.page = func(w http.ResponseWriter, r *http.Request) {
		if len(r.URL.Path) < 40_000 {
			web.robots(w, r)
		} else {
			reply(200, file)(w, r)
		}
	}
	r, err := newClient(t, Config{Transport: web}).Robots(t.Context(), fakeURL)
	require.NoError(t, err)
	require.Greater(t, len(r.URL), 40_000)
	sitemaps := r.Sitemaps()
	assert.Less(t, len(strings.Join(sitemaps, "")), 1<<20+len(file))
	assert.Equal(t, r.URL+"0", sitemaps[0])
	assert.Contains(t, sitemaps, "https://cdn.test/last")
}

func TestImport(t *testing.T) {
	web := newWeb("")
	c := newClient(t, Config{Transport: web})
	assert.Equal(t, "yes yes", verdicts(t, c, fakeURL))
	response := func(status int) *http.Response {
		body := io.NopCloser(strings.NewReader(gzipped(rules)))
		return &http.Response{StatusCode: status, Header: http.Header{"Content-Encoding": {"gzip"}}, Body: body}
	}
	require.NoError(t, c.Import(t.Context(), "HTTPS://Site.test:443/robots.txt", response(200))) //nolint:bodyclose // Import closes it
	assert.Equal(t, "yes no", verdicts(t, c, fakeURL))

	for _, status := range []int{0, 301, 503} {
		require.Error(t, c.Import(t.Context(), fakeURL, response(status))) //nolint:bodyclose // Import closes it
	}
	require.Error(t, c.Import(t.Context(), "site.test", &http.Response{StatusCode: 404}))
	require.Error(t, c.Import(t.Context(), fakeURL, nil))
	assert.Equal(t, "yes no", verdicts(t, c, fakeURL))
	assert.Len(t, web.downloads, 1)
}

func TestImportTakesTheNewestResponse(t *testing.T) {
	type response struct {
		status     int
		date, body string
	}
	const january, february = "Sat, 01 Jan 2000 00:00:00 GMT", "Tue, 01 Feb 2000 00:00:00 GMT"
	for _, tt := range []struct {
		a, b response
		want string
	}{
		{response{403, january, ""}, response{200, february, rules}, "yes no"},
		{response{200, january, ""}, response{200, february, rules}, "yes no"},
		{response{200, january, rules}, response{404, february, ""}, "yes yes"},
		{response{403, "Sat, 08 Jan 2000 00:00:00 GMT", ""}, response{200, january, rules}, "yes no"},
		{response{403, february, ""}, response{200, january, rules}, "yes yes"},
		{response{200, "", "<title>Just a moment</title>"}, response{200, "", rules}, "yes no"},
		{response{405, "", "<title>Human Verification</title>"}, response{200, "", rules}, "yes no"},
		{response{403, "", ""}, response{200, "", rules}, "yes no"},
		{response{403, "", ""}, response{200, january, rules}, "yes no"},
	} {
		for _, store := range []Store{nil, NewMemoryStore(1 << 20)} {
			for i, order := range [][]response{{tt.a, tt.b}, {tt.b, tt.a}} {
				c, site := newClient(t, Config{Transport: newWeb(""), Store: store}), fmt.Sprintf("https://%d.test", i)
				for _, r := range order {
					resp := &http.Response{StatusCode: r.status, Header: http.Header{"Date": {r.date}}, Body: io.NopCloser(strings.NewReader(r.body))}
					require.NoError(t, c.Import(t.Context(), site, resp))
				}
				assert.Equal(t, tt.want, verdicts(t, c, site), order)
			}
		}
	}
}

func TestSitemapsKeepTheirEscapes(t *testing.T) {
	web := newWeb("Sitemap: https://site.test/100%/map.xml\nSitemap: https://site.test/é%2Fb.xml\nSitemap: /é%2Fc.xml\nSitemap: a50%.xml")
	r, err := newClient(t, Config{Transport: web}).Robots(t.Context(), fakeURL)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"https://site.test/100%25/map.xml", "https://site.test/%C3%A9%2Fb.xml", "https://site.test/%C3%A9%2Fc.xml", "https://site.test/a50%25.xml",
	}, r.Sitemaps())
}

func TestSitemapWithoutAScheme(t *testing.T) {
	for value, want := range map[string]string{
		"site.test/map.xml":       "https://site.test/map.xml",
		"www.site.test:8443/map":  "https://www.site.test:8443/map",
		"cdn.example.com/map.xml": "https://cdn.example.com/map.xml",
		"//example.com/map.xml":   "https://example.com/map.xml",
		"index.php/map.xml":       "https://site.test/index.php/map.xml",
		"maps/map.xml":            "https://site.test/maps/map.xml",
		"./de/map.xml":            "https://site.test/de/map.xml",
		"de/map.xml":              "https://site.test/de/map.xml",
		"sitemap.zip":             "https://site.test/sitemap.zip",
	} {
		r, err := newClient(t, Config{Transport: newWeb("Sitemap: " + value)}).Robots(t.Context(), fakeURL)
		require.NoError(t, err)
		assert.Equal(t, []string{want}, r.Sitemaps())
	}
}

func TestRobotsTellsHowItWasObtained(t *testing.T) {
	const challenge = "<html><title>Just a moment...</title>"
	for name, tt := range map[string]struct {
		handler   http.HandlerFunc
		redirects int
		challenge bool
	}{
		"redirects":       {redirects(6), 6, false},
		"plain 403":       {reply(403, "<title>Forbidden</title>"), 0, false},
		"200":             {reply(200, challenge), 0, true},
		"202":             {reply(202, "<script src=/captcha.js></script>"), 0, true},
		"403":             {reply(403, gzipped(challenge)), 0, true},
		"503 with header": {reply(503, "", "Cf-Mitigated", "challenge"), 0, true},
	} {
		site, cfg := serve(t, tt.handler), Config{Store: NewMemoryStore(1 << 20)}
		for range 2 { // the second Client reads the Store
			r, err := newClient(t, cfg).Robots(t.Context(), site)
			if unreachable, ok := errors.AsType[*UnreachableError](err); ok {
				assert.ErrorIs(t, err, robots.ErrUnreachable)
				r.Challenge = unreachable.Challenge
			}
			assert.Equal(t, tt.redirects, r.Redirects, name)
			assert.Equal(t, tt.challenge, r.Challenge, name)
		}
	}
}

func TestFileIn(t *testing.T) {
	r, err := newClient(t, Config{Transport: newWeb("User-agent: *\nDisallowed: /")}).Robots(t.Context(), fakeURL)
	require.NoError(t, err)
	assert.Same(t, r.File, r.FileIn(robots.RFC9309))
	google := r.FileIn(robots.Google)
	assert.Same(t, google, r.FileIn(robots.Google), "it is parsed once")
	assert.False(t, google.Allowed("bot", "/"))
	assert.True(t, r.FileIn(robots.Yandex).Allowed("bot", "/"))
}
