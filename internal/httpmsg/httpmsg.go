// Package httpmsg holds the decisions about HTTP messages that several packages share:
// which URL a request names, what a body holds, and whether a response is a
// firewall's challenge.
package httpmsg

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/robots/robots/internal/origin"
)

// URL returns the URL that req names, as the server sees it. If req.Host is set it
// names the site, and the host in req.URL is only the address to connect to. The
// result has no user name, password or fragment. It is "" if req has no URL.
func URL(req *http.Request) string {
	if req == nil || req.URL == nil {
		return ""
	}
	site := url.URL{Scheme: req.URL.Scheme, Host: req.URL.Host}
	if req.Host != "" {
		site.Host = req.Host
	}
	target := origin.RequestTarget(req.URL)
	if _, path, isAbsolute := origin.Split(target); isAbsolute {
		target = path
	}
	return site.String() + target
}

// Address returns the scheme and host to which req is sent. Unlike req.URL.String, it
// does not depend on req.URL.Opaque.
func Address(req *http.Request) string {
	return (&url.URL{Scheme: req.URL.Scheme, Host: req.URL.Host}).String()
}

// A Route is the address at which a caller has chosen to reach a site. The zero
// Route reaches every site by its name.
type Route struct {
	site    string // a canonical origin
	address string // a host, with or without a port
}

// RouteOf returns the route of req, which is zero unless req.Host names another
// host than req.URL does.
func RouteOf(req *http.Request) Route {
	if req == nil || req.URL == nil || req.Host == "" || req.Host == req.URL.Host {
		return Route{}
	}
	site, _ := origin.Of(URL(req))
	return Route{site, req.URL.Host}
}

// NewGet returns a request for a file that this module will read. It adds the escapes that
// rawURL lacks. If rawURL is on the site of the context's Route, it goes to that address.
func NewGet(ctx context.Context, rawURL string) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, origin.Escape(rawURL), nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept-Encoding", "gzip") // so that the transport leaves the decoding to a Body
	route := AccessFrom(ctx).Route
	if site, _ := origin.Of(rawURL); route.site != "" && site == route.site {
		req.URL.Host = route.address // req.Host keeps the name
	}
	return req, nil
}

// Status returns a status with its name, such as "404 Not Found".
func Status(code int) string { return strings.TrimSpace(fmt.Sprint(code, " ", http.StatusText(code))) }

// WithoutURL removes the URL from an error of net/http. The caller names the URL
// already, and it may hold a password.
func WithoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
