package fetch

import (
	"errors"
	"net/http"
	"net/http/httptrace"

	"github.com/robots/robots/internal/origin"
)

// RoundTrip sends req if robots.txt allows it, once the site's delay has passed.
// It makes the Client an [http.RoundTripper], and since an [http.Client] calls it
// for every redirect, each hop is checked and paced.
//
// A request that is not sent gets an error, never an invented response: one that
// matches [ErrDisallowed], [ErrUnreachable] or [ErrStore], a [DelayError], or the
// context's. Time spent waiting counts towards an http.Client's Timeout.
func (c *Client) RoundTrip(req *http.Request) (*http.Response, error) {
	restart, err := c.admit(req)
	if err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}

	out := req
	if restart != nil {
		// Setting up a connection holds back this request but perhaps not the
		// next, so the site would see them closer together than it asked.
		out = out.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
			GotConn: func(info httptrace.GotConnInfo) {
				if !info.WasIdle {
					restart()
				}
			},
		}))
	}
	if _, set := req.Header["User-Agent"]; !set {
		out = out.Clone(out.Context())
		if out.Header == nil {
			out.Header = make(http.Header)
		}
		out.Header.Set("User-Agent", c.cfg.UserAgent)
	}
	return c.cfg.Transport.RoundTrip(out)
}

// admit returns when req may be sent; see pace for restart.
func (c *Client) admit(req *http.Request) (restart func(), err error) {
	u := req.URL
	if u == nil {
		return nil, errors.New("fetch: the request has no URL")
	}
	root := *u
	root.User, root.Opaque = nil, ""
	return c.pace(req.Context(), root.String(), func(s *site) error {
		if d := s.Rules.ExplainURL(u); !d.Allowed {
			return &DisallowedError{URL: origin.Redact(u.String()), Decision: d}
		}
		return nil
	})
}

// CloseIdleConnections closes those of the transport, as
// [http.Client.CloseIdleConnections] expects.
func (c *Client) CloseIdleConnections() {
	if t, ok := c.cfg.Transport.(interface{ CloseIdleConnections() }); ok {
		t.CloseIdleConnections()
	}
	if c.guard != nil {
		c.guard.CloseIdleConnections()
	}
}
