package toolnet

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type recorder struct{ last *http.Request }

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	r.last = req
	return &http.Response{Body: http.NoBody}, nil
}

func TestTransport(t *testing.T) {
	var set Credentials
	set.Add("https://ann:p%40ss@Staging.example:443/page")
	set.Add("https://bob:later@staging.example/")
	set.AddHeader("https://staging.example", http.Header{"x-token": {"t"}})
	next := new(recorder)
	for url, sent := range map[string]bool{
		"https://staging.example/robots.txt": true,
		"http://staging.example/":            false,
		"https://staging.example:8443/":      false,
		"https://www.staging.example/":       false,
		"https://other.example/":             false,
	} {
		req, err := http.NewRequest(http.MethodGet, url, nil)
		require.NoError(t, err)
		resp, err := Transport(next, &set, nil, time.Minute).RoundTrip(req)
		require.NoError(t, err)
		resp.Body.Close()

		user, password, _ := next.last.BasicAuth()
		assert.Equal(t, sent, user == "ann" && password == "p@ss", url)
		assert.Equal(t, sent, len(next.last.Header) == 2, url)
		assert.Empty(t, req.Header, "the caller's request is not changed")
	}
}
