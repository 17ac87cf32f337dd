package fetch

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryHopIsChecked(t *testing.T) {
	var mu sync.Mutex
	var seen []string
	handler := func(robotsTxt http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == robotsPath {
				robotsTxt(w, r)
				return
			}
			mu.Lock()
			seen = append(seen, r.URL.Path)
			mu.Unlock()
			http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
		}
	}
	open, closed, down := serve(t, handler(reply(404, ""))), serve(t, handler(reply(200, rules))), serve(t, handler(reply(503, "")))
	c := newClient(t, Config{})

	err := get(t.Context(), c, open+"/a?"+closed+"/b?/private")
	require.ErrorIs(t, err, ErrDisallowed)
	refusal, ok := errors.AsType[*DisallowedError](err)
	require.True(t, ok)
	assert.Equal(t, closed+"/private", refusal.URL)
	assert.Equal(t, 2, refusal.Decision.Line)

	require.ErrorIs(t, get(t.Context(), c, open+"/c?"+down+"/d"), ErrUnreachable)
	assert.Equal(t, []string{"/a", "/b", "/c"}, seen)
}

type closeNoter struct {
	io.Reader
	closed bool
}

func (c *closeNoter) Close() error {
	c.closed = true
	return nil
}

func TestRefusalClosesBody(t *testing.T) {
	for _, web := range []*fakeWeb{newWeb(rules), {robots: reply(503, "")}} {
		body := &closeNoter{Reader: strings.NewReader("form")}
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "https://ann:secret@site.test/private", body)
		require.NoError(t, err)
		resp, err := newClient(t, Config{Transport: web}).RoundTrip(req) //nolint:bodyclose // there is none
		assert.Nil(t, resp)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "secret")
		assert.True(t, body.closed)
	}
}

func TestHeaders(t *testing.T) {
	got := make(chan http.Header, 2)
	site := serve(t, func(_ http.ResponseWriter, r *http.Request) { got <- r.Header })
	const own = "ExampleBot/1.0 (+https://example.com/bot)"
	for _, userAgent := range [][]string{nil, {"Custom"}} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.Replace(site, "//", "//ann:pw@", 1), nil)
		require.NoError(t, err)
		req.Header = http.Header{"Cookie": {"a=b"}, "Authorization": {"Bearer x"}}
		if userAgent != nil {
			req.Header["User-Agent"] = userAgent
		}
		before := req.Header.Clone()

		resp, err := newClient(t, Config{UserAgent: own}).RoundTrip(req)
		require.NoError(t, err)
		resp.Body.Close()
		assert.Equal(t, before, req.Header)
		assert.Equal(t, http.Header{"User-Agent": {own}, "Accept-Encoding": {"gzip"}}, <-got)
		page := <-got
		assert.Equal(t, "a=b", page.Get("Cookie"))
		assert.Equal(t, append(userAgent, own)[0], page.Get("User-Agent"))
	}
}
