package audit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pattern"
)

// checkURL returns an error if rawURL is not one that the audit can request.
func checkURL(rawURL string) error {
	_, err := origin.OfHTTP(rawURL)
	err = cmp.Or(origin.CheckPassword(rawURL), err)
	switch path, query := origin.PathAndQuery(rawURL); {
	case len(rawURL) > pattern.MaxPath:
		err = errors.New("the URL is longer than 16 KiB")
	case err == nil && strings.ContainsFunc(path+query, func(r rune) bool { return r < ' ' || r == 0x7f }):
		err = errors.New("the URL has a control character")
	case err == nil:
		return nil
	}
	return fmt.Errorf("cannot request %s: %w", quote(rawURL), err)
}

// hasStrayPercent reports whether the path of a URL is like "/sale/100%".
func hasStrayPercent(rawURL string) bool {
	path, _ := origin.PathAndQuery(rawURL)
	return origin.HasStrayPercent(path)
}

// samePage reports whether two URLs name one page. Escapes are compared as in a rule of
// robots.txt, and an apostrophe is the same as the escape that browsers write for it.
func samePage(a, b string) bool {
	key := func(rawURL string) string { return strings.ReplaceAll(pattern.Escape(normalURL(rawURL)), "'", "%27") }
	return key(a) == key(b)
}

// normalURL returns the spelling that all URLs for the same request share. It
// returns an invalid URL unchanged.
func normalURL(rawURL string) string {
	normal, _ := origin.Normalize(rawURL)
	return cmp.Or(normal, rawURL)
}

func originOf(rawURL string) string {
	o, _ := origin.Of(rawURL)
	return o
}

// siteKey returns the host and any unusual port of a URL, without "www.". The
// usual four addresses of a site, with and without https and www, share a key.
func siteKey(rawURL string) string {
	_, host, _ := strings.Cut(originOf(rawURL), "://")
	return strings.TrimPrefix(host, "www.")
}
