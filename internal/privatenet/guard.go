// Package privatenet keeps public sites from leading a crawler into the
// crawler's own network.
//
// A URL that the crawler's author chose may be at any address. A request is
// restricted to public addresses if
//
//   - it has a referrer, and the referrer's host is not known to be private;
//   - its host has answered from a public address before; or
//   - it was marked with [Links.Mark].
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
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/maypok86/otter/v2"

	"github.com/robots/robots/internal/origin"
)

// ErrRefused is the error of a restricted request for a private address.
var ErrRefused = errors.New("fetch: a public site may not lead to a private address")

func refusal(address string) error {
	return fmt.Errorf("%w (%.100q)", ErrRefused, address)
}

// A Guard remembers which hosts are public and checks requests. It is safe for
// concurrent use. A nil *Guard allows everything.
type Guard struct {
	// Every host of a crawl adds a fact. The links are kept apart, so that those
	// facts cannot push out a link while it waits in the crawler's queue.
	hosts *otter.Cache[fact, struct{}]
	links *recentFacts

	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// A fact is something that a Guard has learnt about a subject.
type fact struct {
	kind    factKind
	subject string
}

type factKind uint8

const (
	publicHost   factKind = iota // the host answered from a public address
	privateHost                  // the host answered from a private address
	linkedOrigin                 // a public site named a URL of this origin
	linkedURL                    // a public site named this URL
	proxyAddress                 // this IP address and port are those of a proxy
)

// size estimates the bytes that it takes to remember f.
func (f fact) size() int { return 160 + len(f.subject) }

// New returns a Guard that uses about maxBytes of memory, or half a megabyte if that is more.
func New(maxBytes int) *Guard {
	hosts := otter.Must(&otter.Options[fact, struct{}]{
		MaximumWeight: uint64(maxBytes / 2),
		Weigher:       func(f fact, _ struct{}) uint32 { return uint32(f.size()) },
		Executor:      func(f func()) { f() }, // starts no goroutines
	})
	return &Guard{hosts: hosts, links: newRecentFacts(maxBytes / 2), lookup: net.DefaultResolver.LookupNetIP}
}

// learn records a fact about a host or a proxy.
func (g *Guard) learn(kind factKind, subject string) {
	if !g.knows(kind, subject) {
		g.hosts.Set(fact{kind, strings.Clone(subject)}, struct{}{})
	}
}

func (g *Guard) knows(kind factKind, subject string) bool {
	_, ok := g.hosts.GetIfPresent(fact{kind, subject})
	return ok
}

// isTrusted reports whether host may lead to private addresses. A host that the
// Guard knows nothing about is not trusted.
func (g *Guard) isTrusted(host string) bool {
	return !g.knows(publicHost, host) && (g.knows(privateHost, host) || isPrivateName(host))
}

// An endpoint is the part of a URL that decides what is dialled. It is zero if
// the URL is not valid.
type endpoint struct {
	origin string
	host   string // without a final dot
	port   string
}

func endpointOf(rawURL string) endpoint {
	canonical, err := origin.Of(rawURL)
	if err != nil {
		return endpoint{}
	}
	u, err := url.Parse(canonical)
	if err != nil {
		return endpoint{}
	}
	e := endpoint{origin: canonical, host: strings.TrimSuffix(u.Hostname(), "."), port: u.Port()}
	if e.port == "" {
		e.port = "80"
		if u.Scheme == "https" {
			e.port = "443"
		}
	}
	return e
}

// Restricts reports whether a request for rawURL may go to public addresses only.
// The referrer is the URL of the document that named it, or "".
func (g *Guard) Restricts(rawURL, referrer string) bool {
	return g != nil && g.restricts(rawURL, endpointOf(rawURL), referrer)
}

func (g *Guard) restricts(rawURL string, target endpoint, referrer string) bool {
	if referrer != "" && !g.isTrusted(endpointOf(referrer).host) {
		return true
	}
	return g.knows(publicHost, target.host) || g.links.has(fact{linkedOrigin, target.origin}) || g.links.has(fact{linkedURL, rawURL})
}

// Watch returns the context with which to send a request for rawURL, or an error
// if the URL itself shows that the request must be refused. If the request later
// reaches an address that it may not, the Guard calls abort, which must cancel
// ctx, and the request is not written.
func (g *Guard) Watch(ctx context.Context, rawURL, referrer string, abort context.CancelCauseFunc) (context.Context, error) {
	if g == nil {
		return ctx, nil
	}
	w := &watch{guard: g, target: endpointOf(rawURL), referrer: referrer, abort: abort}
	w.restricted = g.restricts(rawURL, w.target, referrer)
	if w.restricted && isPrivateName(w.target.host) {
		return nil, refusal(w.target.host)
	}
	trace := &httptrace.ClientTrace{
		GetConn: func(hostPort string) { w.getConn(ctx, hostPort) },
		GotConn: func(info httptrace.GotConnInfo) { w.gotConn(ctx, info.Conn) },
	}
	return httptrace.WithClientTrace(context.WithValue(ctx, watchKey{}, w), trace), nil
}

// A watch follows one request.
type watch struct {
	guard      *Guard
	target     endpoint
	referrer   string
	restricted bool
	abort      context.CancelCauseFunc

	viaProxy atomic.Bool // the connection that is being obtained leads to a proxy
}

type watchKey struct{}

// getConn is called with the name that the transport is about to connect to.
// If that is not the target, it is a proxy.
func (w *watch) getConn(ctx context.Context, hostPort string) {
	next := endpointOf("http://" + strings.Replace(hostPort, "%", "%25", 1))
	if next.host == w.target.host && next.port == w.target.port {
		return
	}
	w.viaProxy.Store(true)
	if err := w.checkName(ctx); err != nil {
		w.abort(err)
	}
}

// gotConn is called with the connection, new or reused, before the request is written.
func (w *watch) gotConn(ctx context.Context, conn net.Conn) {
	if conn == nil {
		return
	}
	err := w.checkConn(ctx, conn)
	if err == nil {
		return
	}
	w.abort(err)
	// With HTTP/1, cancelling alone would race with the transport's write. HTTP/2
	// checks the context before it writes, and other requests share its connection.
	if !isHTTP2(conn) {
		conn.Close()
	}
}

func isHTTP2(conn net.Conn) bool {
	tlsConn, ok := conn.(*tls.Conn)
	return ok && tlsConn.ConnectionState().NegotiatedProtocol == "h2"
}

func (w *watch) checkConn(ctx context.Context, conn net.Conn) error {
	peer := fmt.Sprint(conn.RemoteAddr())
	if w.viaProxy.Swap(false) {
		w.guard.learn(proxyAddress, peer)
		return context.Cause(ctx) // getConn has checked the name
	}
	if w.guard.knows(proxyAddress, peer) {
		// When HTTP/2 reuses a tunnel, it does not report the proxy to getConn.
		return w.checkName(ctx)
	}

	addr, err := netip.ParseAddrPort(peer)
	switch {
	case err != nil:
		// The caller's dialer chose something other than TCP, such as a Unix socket.
	case IsPublic(addr.Addr()):
		w.guard.learn(publicHost, w.target.host)
	case w.restricted:
		return refusal(peer)
	default:
		w.guard.learn(privateHost, w.target.host)
	}
	return nil
}

// checkName is the check for a request through a proxy. Only the proxy knows
// which address it dials, so this goes by what the names resolve to here.
func (w *watch) checkName(ctx context.Context) error {
	if !w.restricted {
		return nil
	}
	// A name that only the proxy can resolve is left to the proxy.
	addrs, _ := w.guard.lookup(ctx, "ip", w.target.host)
	i := slices.IndexFunc(addrs, func(addr netip.Addr) bool { return !IsPublic(addr) })
	if i < 0 {
		return nil
	}
	if w.referrer != "" {
		sources, _ := w.guard.lookup(ctx, "ip", endpointOf(w.referrer).host)
		if len(sources) > 0 && !slices.ContainsFunc(sources, IsPublic) {
			return nil // one private host leads to another
		}
	}
	return refusal(addrs[i].String())
}
