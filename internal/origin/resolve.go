package origin

import (
	"cmp"
	"net/url"
	"strings"
)

// Resolve returns the URL that a reference, such as a Location header, stands for in the
// document at base. Each "%" stays as it is written, even if it starts no escape.
func Resolve(base, ref string) (string, error) {
	hide := func(s string) string { return strings.ReplaceAll(s, "%", "%25") }
	u, err := url.Parse(hide(base))
	if err == nil {
		u, err = u.Parse(hide(ref))
	}
	if err != nil {
		return "", err
	}
	return strings.ReplaceAll(u.String(), "%25", "%"), nil
}

// Normalize returns an http or https URL as a crawler requests it: with its origin in
// canonical form, without a fragment or dot segments, and with escapes for the bytes
// that cannot be sent.
func Normalize(rawURL string) (string, error) {
	site, err := OfHTTP(rawURL)
	if err != nil {
		return "", err
	}
	path, query := PathAndQuery(rawURL)
	return site + RemoveDotSegments(cmp.Or(EscapePath(path), "/")) + EscapeQuery(query), nil
}

// PathAndQuery returns those parts of an absolute URL as written. The query includes its "?".
func PathAndQuery(rawURL string) (path, query string) {
	_, rest, _ := Split(rawURL)
	return cutQuery(rest)
}

func cutQuery(rest string) (path, query string) {
	rest, _, _ = strings.Cut(rest, "#")
	path, _, _ = strings.Cut(rest, "?")
	return path, rest[len(path):]
}
