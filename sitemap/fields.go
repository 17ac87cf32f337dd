package sitemap

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/internal/date"
	"github.com/robots/robots/internal/origin"
)

// A hostCache finds the hosts of URLs. It remembers the last one, because nearly
// all URLs of a file have the same.
type hostCache struct {
	written string // the scheme and authority of the last URL, as written
	host    string // "" if that URL is not valid
}

// hostOf returns the normalized host and port of url. It reports false if url is
// not an absolute http or https URL.
func (c *hostCache) hostOf(url string) (string, bool) {
	written, _, _ := origin.Split(url)
	if written != c.written {
		c.written, c.host = written, ""
		normalized, err := origin.Of(written)
		scheme, host, _ := strings.Cut(normalized, "://")
		if err == nil && (scheme == "http" || scheme == "https") {
			c.host = host
		}
	}
	return c.host, c.host != ""
}

// resolve makes a URL that starts with a slash absolute, given the origin of the
// sitemap. Other relative URLs are left as they are, because "example.com/a" is
// more likely to lack its scheme than to be a path.
func resolve(base, url string) string {
	if base == "" || !strings.HasPrefix(url, "/") {
		return url
	}
	if strings.HasPrefix(url, "//") {
		scheme, _, _ := strings.Cut(base, "//")
		return scheme + url
	}
	return base + url
}

// isCleanText reports whether s is UTF-8 without control characters. It refuses
// U+FFFD too, which stands for bytes that could not be decoded.
func isCleanText(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return c == utf8.RuneError || unicode.IsControl(c) })
}

// parseLastMod reads a W3C date, which sitemaps and Atom use, or an RFC 822 date,
// which RSS uses. It returns the zero time if s is neither.
func parseLastMod(s string) time.Time {
	s = strings.TrimFunc(s, isSpace)
	if s == "" {
		return time.Time{}
	}
	t, err := time.Parse(w3cLayout(s), s)
	if err != nil {
		var ok bool
		t, ok = date.Parse(s)
		if !ok {
			return time.Time{}
		}
	}
	// Dates such as 0001-01-01 are placeholders, and JSON cannot hold a year past 9999.
	t = t.UTC()
	if t.Year() < 1000 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}

// w3cLayout returns the only layout of the W3C date format that s could have.
func w3cLayout(s string) string {
	const withoutSeconds = "2006-01-02T15:04"
	switch {
	case len(s) == len("2006"):
		return "2006"
	case len(s) == len("2006-01"):
		return "2006-01"
	case len(s) == len(time.DateOnly):
		return time.DateOnly
	case len(s) == len("2006-01-02Z"), len(s) == len("2006-01-02+01:00") && s[len(time.DateOnly)] != 'T':
		return time.DateOnly + "Z07:00" // the protocol's XML schema allows this
	case len(s) > len(withoutSeconds) && s[len(withoutSeconds)] != ':':
		return withoutSeconds + "Z07:00"
	}
	return time.RFC3339
}
