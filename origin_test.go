package robots_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
)

var origins = map[string]string{
	"http://example.com/100%":          "http://example.com",
	"http://example.com:/":             "http://example.com",
	"http://example.com:0080":          "http://example.com",
	"http://example.com:443":           "http://example.com:443",
	"http://a@b:c@example.com?@x":      "http://example.com",
	"ftp://example.com:21/":            "ftp://example.com",
	"http://example.com./":             "http://example.com.",
	"http://[2001:DB8:0::1]:8080/":     "http://[2001:db8::1]:8080",
	"http://[fe80::1%25eth0]/":         "http://[fe80::1%25eth0]",
	"http://b%C3%BCcher.example/":      "http://xn--bcher-kva.example",
	"http://my_shop.r3---sn.bücher.de": "http://my_shop.r3---sn.xn--bcher-kva.de",
	"http://ＥＸＡＭＰＬＥ。com/":              "http://example.com",
	"http://-a-.☃.example/":            "http://-a-.xn--n3h.example",
}

func TestLocate(t *testing.T) {
	for raw, want := range origins {
		got, err := robots.Locate(raw)
		require.NoError(t, err, raw)
		assert.Equal(t, want+"/robots.txt", got)
	}
	for _, raw := range []string{
		"", "example.com", "//example.com", "http://", "http://:80", "http://a b/", "http://a\n/", "http://a:x/", "http://a:65536/",
		"http://[::1/", "http://[::%25 ]/", "http://[1.2.3.4]/", "http://a%2Fb/", "http://a／b/", "http://\xff/", `http://a\@b/`, "http://" + strings.Repeat("é", 1<<20),
	} {
		_, err := robots.Locate(raw)
		assert.Error(t, err, "%.40q", raw)
	}
}

func TestLocateKeepsPasswordsOutOfErrors(t *testing.T) {
	_, err := robots.Locate("https://ann:secret@example.com:x/")
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "secret")
}

func FuzzLocate(f *testing.F) {
	for raw := range origins {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		first, err := robots.Locate(raw)
		if err != nil {
			return
		}
		second, err := robots.Locate(first)
		require.NoError(t, err)
		require.Equal(t, first, second)
		u, err := url.Parse(first)
		require.NoError(t, err)
		require.Equal(t, "/robots.txt", u.RequestURI())
	})
}

func TestLocateErrorHasNoPassword(t *testing.T) {
	for _, url := range []string{"ann:secret@example.com/a", "https://ann:secret/1@example.com/", "https:/ann:secret@example.com"} {
		_, err := robots.Locate(url)
		if assert.Error(t, err, url) {
			assert.NotContains(t, err.Error(), "secret")
		}
	}
}
