package audit

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pattern"
)

// checkURL returns an error if rawURL is not one that the audit can request.
func checkURL(rawURL string) error {
	if _, err := parseURL(rawURL); err != nil {
		return fmt.Errorf("cannot request %s: %w", quote(rawURL), err)
	}
	return nil
}

// parseURL returns rawURL as a crawler requests it: without a user name, a
// fragment or dot segments, and with the host in its standard spelling.
func parseURL(rawURL string) (*url.URL, error) {
	if len(rawURL) > pattern.MaxPath {
		return nil, errors.New("the URL is longer than 16 KiB")
	}
	site, err := origin.Of(rawURL)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(site, "http://") && !strings.HasPrefix(site, "https://") {
		return nil, errors.New("the scheme is not http or https")
	}
	_, rest, _ := origin.Split(rawURL)
	rest, _, _ = strings.Cut(rest, "#")
	if !strings.HasPrefix(rest, "/") {
		rest = "/" + rest
	}
	u, err := url.Parse(site + strings.ReplaceAll(rest, " ", "%20"))
	if err != nil {
		return nil, errors.Unwrap(err) // the outer error repeats the URL
	}
	return u.ResolveReference(u), nil
}

// normalURL returns the spelling that all URLs for the same request share. It
// returns an invalid URL unchanged.
func normalURL(rawURL string) string {
	u, err := parseURL(rawURL)
	if err != nil {
		return rawURL
	}
	return u.String()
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

// hostOf is like siteKey, without the port.
func hostOf(rawURL string) string { return (&url.URL{Host: siteKey(rawURL)}).Hostname() }
