package fetch

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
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
		{"five redirects", redirects(5), obeyed},
		{"ten redirects", redirects(10), obeyed},
		{"eleven redirects", redirects(11), open},
		{"loop", reply(302, "", "Location", robotsPath), open},
		{"400", reply(400, rules), open},
		{"401", reply(401, rules), open},
		{"403", reply(403, rules), open},
		{"404", reply(404, rules), open},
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
	assert.Equal(t, "unreachable", verdicts(t, newClient(t, Config{}), s.URL))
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
		reply(200, rules+"Sitemap: map.xml\nSitemap: /dir/map.xml\nSitemap: https://cdn.test/a\nSitemap: javascript:x\nSitemap: %")(w, r)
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
	for _, cfg := range []Config{{}, {Agent: " "}, {UserAgent: "Bot"}, {Agent: "Bot", UserAgent: "a\r\nb: c"}, {Agent: "Bot", Timeout: -1}} {
		_, err := New(cfg)
		require.Error(t, err, "%+v", cfg)
	}
	c := newClient(t, Config{Transport: newWeb("User-agent: Other\nDisallowed: /private"), Fallbacks: []string{"Other"}, Dialect: robots.Google})
	d, err := c.Explain(t.Context(), fakeURL+"/private")
	require.NoError(t, err)
	assert.Equal(t, 2, d.Line)
}

