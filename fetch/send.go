package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"

	"github.com/robots/robots/internal/privatenet"
)

// NewTransport returns the transport that a [Client] uses by default. Use it as the
// base when you set a proxy, or wrap the transport for metrics or tracing.
//
// It is a copy of [http.DefaultTransport] that gives up a dial after 30 seconds, and
// does not connect at all if a name that must be public resolves to private addresses
// only. Another [http.Transport] may connect to such an address, but the Client
// stops the request before it is sent.
func NewTransport() *http.Transport {
	t := &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: new(net.Dialer).DialContext, ForceAttemptHTTP2: true}
	if standard, ok := http.DefaultTransport.(*http.Transport); ok {
		t = standard.Clone()
	}
	// A program may have replaced the default with a transport that dials by other means.
	if t.DialContext != nil {
		t.DialContext = privatenet.WrapDial(t.DialContext)
	}
	return t
}

// defaultTransport respects a program that has replaced http.DefaultTransport
// with a wrapper or a mock.
func defaultTransport() http.RoundTripper {
	if _, ok := http.DefaultTransport.(*http.Transport); !ok {
		return http.DefaultTransport
	}
	return NewTransport()
}

// send passes a request to Config.Transport under the private-address guard. The
// referrer is the URL of the document that named the request's URL, or "". If
// written is not nil, it is called when the request has gone out.
func (c *Client) send(req *http.Request, referrer string, written func()) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	traced, err := c.guard.Watch(ctx, req.URL.String(), referrer, cancel)
	if err != nil {
		cancel(nil)
		closeRequestBody(req)
		return nil, err
	}
	detector := &redirectDetector{req: req, abort: cancel}
	trace := detector.trace()
	trace.WroteHeaders = written

	resp, err := c.cfg.Transport.RoundTrip(req.WithContext(httptrace.WithClientTrace(traced, trace)))
	if resp == nil && err == nil {
		err = errors.New("fetch: Config.Transport returned neither a response nor an error")
	}
	if err == nil && detector.wasRedirected(resp) {
		cancel(ErrTransportRedirect)
	}
	cause := context.Cause(ctx)
	if errors.Is(cause, ErrPrivateAddress) || errors.Is(cause, ErrTransportRedirect) {
		if err == nil && resp.Body != nil {
			resp.Body.Close()
		}
		err = cause
	}
	if err != nil {
		cancel(nil)
		return nil, err
	}

	resp.Request = req
	if resp.Body == nil {
		resp.Body = http.NoBody
	}
	if resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols {
		cancel(nil) // the transport has finished with the context
	} else {
		resp.Body = &cancelingBody{resp.Body, cancel}
	}
	return resp, nil
}

func closeRequestBody(req *http.Request) {
	if req.Body != nil {
		req.Body.Close()
	}
}

// A cancelingBody frees the context of its request when it is closed.
type cancelingBody struct {
	io.ReadCloser
	cancel context.CancelCauseFunc
}

func (b *cancelingBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
