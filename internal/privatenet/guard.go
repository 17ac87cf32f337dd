// Package privatenet keeps public sites from leading a crawler into the crawler's own
// network. A [Rule] says what is refused, and [Guard] applies it to a transport.
//
// The check uses net/http/httptrace, which travels in the request's context. So it
// sees the connection that is really used, whatever wraps the http.Transport.
package privatenet

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/robots/robots/internal/httpmsg"
)

// ErrRefused is the error of a request for an address that its Rule does not allow.
var ErrRefused = errors.New("fetch: refused to connect to a private address")

// LookupHost resolves the names that are reached through a proxy. Tests replace it.
var LookupHost = func(ctx context.Context, host string) ([]netip.Addr, error) {
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

// Guard returns a transport that passes to next the requests that rule allows. Any
// other request fails with [ErrRefused], and is not written.
func Guard(next http.RoundTripper, rule Rule) http.RoundTripper {
	return &guard{next: next, rule: rule}
}

type guard struct {
	next http.RoundTripper
	rule Rule
}

// proxies is the set of the netip.AddrPort of each proxy that is not public. It is for all
// guards, because one may reuse a tunnel that another has opened on the same transport.
var proxies sync.Map

func (g *guard) RoundTrip(req *http.Request) (*http.Response, error) {
	w := &watch{guard: g, req: req, target: endpointOf(httpmsg.Address(req))}
	byName := kindOfName(w.target.host)
	if !g.rule.allows(req, byName) {
		httpmsg.CloseRequestBody(req)
		return nil, g.refusal(w.target.host)
	}

	ctx, abort := context.WithCancelCause(context.WithValue(req.Context(), watchKey{}, w))
	w.abort = abort
	trace := &httptrace.ClientTrace{GetConn: w.getConn, GotConn: w.gotConn}
	resp, err := g.next.RoundTrip(req.WithContext(httptrace.WithClientTrace(ctx, trace)))
	if cause := context.Cause(ctx); errors.Is(cause, ErrRefused) {
		if resp != nil && resp.Body != nil {
			resp.Body.Close()
		}
		return nil, cause
	}
	if resp == nil {
		abort(nil)
		return nil, err
	}
	if !w.checked.Load() {
		g.rule.reached(req, byName) // The transport has not shown an address.
	}
	httpmsg.AfterBody(resp, func() { abort(nil) })
	return resp, err
}

func (g *guard) refusal(address string) error {
	return fmt.Errorf("%w (%.100q); %s permits it", ErrRefused, address, g.rule.setting())
}

func (g *guard) CloseIdleConnections() { httpmsg.CloseIdleConnections(g.next) }

// A watch follows one request.
type watch struct {
	guard  *guard
	req    *http.Request
	target endpoint
	abort  context.CancelCauseFunc

	firstHop atomic.Pointer[string] // the name that the transport first connected to
	viaProxy atomic.Bool            // the connection that is being obtained leads to a proxy
	checked  atomic.Bool            // the Rule has been told what the request reached
	refused  atomic.Bool
}

type watchKey struct{}

// getConn is called with the name that the transport is about to connect to. If that is
// not the target, it is a proxy. If it later changes, the transport is following a redirect.
func (w *watch) getConn(hostPort string) {
	w.firstHop.CompareAndSwap(nil, &hostPort)
	next := endpointOf("http://" + strings.Replace(hostPort, "%", "%25", 1))
	w.viaProxy.Store(next != w.target && hostPort == *w.firstHop.Load())
	if w.viaProxy.Load() {
		w.checkName()
	}
}

// gotConn is called with the connection, new or reused, before the request is written.
func (w *watch) gotConn(info httptrace.GotConnInfo) {
	if info.Conn == nil {
		return
	}
	peer, err := netip.ParseAddrPort(fmt.Sprint(info.Conn.RemoteAddr()))
	tlsConn, isTLS := info.Conn.(*tls.Conn)
	isHTTP2 := isTLS && tlsConn.ConnectionState().NegotiatedProtocol == "h2"
	// When HTTP/2 reuses a tunnel, it does not report the proxy to getConn.
	_, isKnownProxy := proxies.Load(peer)
	switch viaProxy := w.viaProxy.Swap(false); {
	case err != nil:
		// The caller's dialer chose something other than TCP, such as a Unix socket.
	case viaProxy && kindOf(peer.Addr()) != public:
		proxies.Store(peer, true)
	case viaProxy:
	case isKnownProxy && isHTTP2:
		w.checkName()
	default:
		w.check(peer.String(), kindOf(peer.Addr()))
	}

	// With HTTP/1, cancelling alone would race with the transport's write. HTTP/2
	// checks the context before it writes, and other requests share its connection.
	if w.refused.Load() && !isHTTP2 {
		info.Conn.Close()
	}
}

// checkName is the check for a request through a proxy. Only the proxy knows which
// address it dials, so this goes by what the name resolves to here. A name that only
// the proxy can resolve is left to the proxy.
func (w *watch) checkName() {
	addrs, _ := LookupHost(w.req.Context(), w.target.host)
	for _, addr := range addrs {
		w.check(addr.String(), kindOf(addr))
	}
}

// check stops the request unless the Rule allows an address.
func (w *watch) check(address string, k kind) {
	if !w.guard.rule.allows(w.req, k) {
		w.refused.Store(true)
		w.abort(w.guard.refusal(address))
		return
	}
	w.guard.rule.reached(w.req, k)
	w.checked.Store(true)
}
