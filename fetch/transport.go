package fetch

// A request goes through four steps:
//
//  1. Find the site's rules: in the cache, else in the Store, else by a download
//     (refresh.go and download.go).
//  2. Check the URL against them.
//  3. Wait for a turn, in the host's queue and then among the Clients that share the
//     Store (pace.go, queue.go and shared.go).
//  4. Send the request, and pause the host if its answer asks for that (pause.go).

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/privatenet"
)

// RoundTrip sends req if robots.txt allows it, once it is the request's turn. It
// makes the Client an [http.RoundTripper]. An [http.Client] calls it for every
// redirect, so each hop is checked and paced. If req.Host is set, it names the site.
//
// A request that is not sent gets an error: one that matches [ErrDisallowed],
// [ErrUnreachable], [ErrPrivateAddress] or [ErrStore], a [DelayError], or the
// context's error. The time spent waiting counts towards an http.Client's Timeout.
//
// A response with status 429 or 503 is returned like any other, and pauses the host.
func (c *Client) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL == nil {
		httpmsg.CloseRequestBody(req)
		return nil, errors.New("fetch: the request has no URL")
	}
	req = req.Clone(req.Context())
	// Package url escapes spaces only in the path, and one in the request line makes the server answer 400.
	req.URL.RawQuery = strings.ReplaceAll(req.URL.RawQuery, " ", "%20")
	if req.Header == nil {
		req.Header = make(http.Header)
	}
	if _, ok := req.Header["User-Agent"]; !ok {
		req.Header.Set("User-Agent", c.cfg.UserAgent)
	}
	resp, err := c.roundTrip(req)
	if err != nil {
		c.logRefusal(req.Context(), httpmsg.URL(req), err)
	}
	return resp, err
}

func (c *Client) roundTrip(req *http.Request) (*http.Response, error) {
	ctx := httpmsg.WithRoute(req.Context(), httpmsg.RouteOf(req))
	var t *ticket
	s, err := c.admit(ctx, httpmsg.URL(req), req)
	if err == nil {
		if resp := c.redirects.replay(req); resp != nil {
			httpmsg.CloseRequestBody(req)
			return resp, nil
		}
		t, err = c.awaitTurn(ctx, s, req)
	}
	if err != nil {
		if delayed, ok := errors.AsType[*DelayError](err); ok {
			c.redirects.save(req, delayed.RetryAt)
		}
		httpmsg.CloseRequestBody(req)
		return nil, err
	}

	resp, err := c.send(req, t.markSent)
	if err != nil {
		t.finishSending(ctx)
		t.leave()
		return nil, err
	}
	c.observe(ctx, t.host.key, t.started, resp.StatusCode, resp.Header)
	t.finishSending(ctx)
	whileRead(resp, sync.OnceFunc(t.leave))
	return resp, nil
}

// send passes a request to the transport. If written is not nil, it is called when the
// request has gone out.
func (c *Client) send(req *http.Request, written func()) (*http.Response, error) {
	var responses atomic.Int32
	trace := &httptrace.ClientTrace{WroteHeaders: written, GotFirstResponseByte: func() { responses.Add(1) }}
	resp, err := c.transport.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), trace)))
	switch {
	case err != nil:
		return nil, err
	case resp == nil:
		return nil, errors.New("fetch: Config.Transport returned neither a response nor an error")
	case resp.Body == nil:
		resp.Body = http.NoBody
	}
	// A different URL alone does not show a redirect, because a transport may rewrite URLs.
	if last := resp.Request; last != nil {
		if last.Response != nil && last.Response != req.Response || responses.Load() > 1 && httpmsg.URL(last) != httpmsg.URL(req) {
			resp.Body.Close()
			return nil, ErrTransportRedirect
		}
	}
	resp.Request = req
	return resp, nil
}

// maxBodyIdle is how long a request stays in flight while nobody reads its body. A
// caller may hold one response open while it makes the next request, or never close it.
const maxBodyIdle = time.Second

// whileRead calls done when the body of resp has ended, is closed, or has not been read
// for maxBodyIdle. It may call done more than once.
func whileRead(resp *http.Response, done func()) {
	if !httpmsg.HasBody(resp) {
		done()
		return
	}
	idle := time.AfterFunc(maxBodyIdle, done)
	resp.Body = &idleBody{resp.Body, idle}
	httpmsg.AfterBody(resp, func() {
		idle.Stop()
		done()
	})
}

// An idleBody runs a timer between its reads.
type idleBody struct {
	io.ReadCloser
	idle *time.Timer
}

func (b *idleBody) Read(p []byte) (int, error) {
	if b.idle.Stop() {
		defer b.idle.Reset(maxBodyIdle)
	}
	return b.ReadCloser.Read(p)
}

// logRefusal counts and logs err if it is a refusal by the Client, and not a
// failure of the network or the end of the caller's context.
func (c *Client) logRefusal(ctx context.Context, rawURL string, err error) {
	_, refused := errors.AsType[*DelayError](err)
	for _, refusal := range []error{ErrDisallowed, ErrUnreachable, ErrPrivateAddress, ErrStore, ErrTransportRedirect} {
		refused = refused || errors.Is(err, refusal)
	}
	if refused {
		c.counters.refusals.Add(1)
		c.cfg.Logger.DebugContext(ctx, "request refused", "url", origin.Redact(rawURL), "error", err)
	}
}

// CloseIdleConnections closes the idle connections of the transport, as
// [http.Client.CloseIdleConnections] expects.
func (c *Client) CloseIdleConnections() { httpmsg.CloseIdleConnections(c.transport) }

// NewTransport returns the transport that a [Client] uses by default. Use it as the
// base when you set a proxy, or wrap the transport for metrics or tracing.
//
// It is a copy of [http.DefaultTransport] that gives up a dial after 30 seconds, and
// does not connect at all if a name resolves only to addresses that are refused.
// Another [http.Transport] may connect to such an address, but the Client stops the
// request before it is sent.
func NewTransport() *http.Transport { return privatenet.NewTransport() }
