// Package guard keeps a public site from sending a crawler, by a redirect, into
// the crawler's own network.
package guard

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"syscall"
)

// A Guard carries chains of redirects. Once a chain has touched a public address,
// the rest of it goes through a transport that dials no other kind. That
// transport has its own connections, so it cannot reuse one to a private address,
// and it judges the very address that it dials, so DNS cannot change in between.
type Guard struct {
	open       http.RoundTripper
	publicOnly *http.Transport

	// Through a proxy the address dialled is the proxy's. The best that can be
	// done then is to judge by what the name resolves to here.
	proxy  func(*http.Request) (*url.URL, error)
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// New returns a Guard that sends unrestricted hops through open.
func New(open http.RoundTripper) *Guard {
	t := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	if base, ok := open.(*http.Transport); ok {
		t = base.Clone()
	}
	g := &Guard{open: open, publicOnly: t, proxy: t.Proxy, lookup: net.DefaultResolver.LookupNetIP}
	t.Proxy, t.DialTLSContext = nil, nil
	t.DialContext = (&net.Dialer{Control: refusePrivate}).DialContext
	return g
}

// refusePrivate is a net.Dialer's Control function.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	if addr, err := netip.ParseAddrPort(address); err != nil || !isPublic(addr.Addr()) {
		return refusal(address)
	}
	return nil
}

func refusal(address string) error {
	return fmt.Errorf("refused to be led from a public address to the private address %s", address)
}

var (
	// notPublic is what netip.Addr's methods leave out.
	notPublic = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("100.64.0.0/10"), // carrier NAT, and some clouds' metadata
		netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("64:ff9b:1::/48"),
		netip.MustParsePrefix("fec0::/10"),
	}
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

// isPublic reports whether addr, or the IPv4 address that it carries, is one of
// the Internet's.
func isPublic(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	switch b := addr.As16(); {
	case nat64.Contains(addr):
		addr = netip.AddrFrom4([4]byte(b[12:]))
	case sixToFour.Contains(addr):
		addr = netip.AddrFrom4([4]byte(b[2:]))
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() &&
		!slices.ContainsFunc(notPublic, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// A chain carries the hops of one download, in order.
type chain struct {
	*Guard
	public  atomic.Bool // a hop has gone to a public address
	proxied string      // the host of the last hop, if that went through a proxy
}

// NewChain returns the transport for one request and its redirects.
func (g *Guard) NewChain() http.RoundTripper { return &chain{Guard: g} }

// CloseIdleConnections closes those of the guarded transport.
func (g *Guard) CloseIdleConnections() { g.publicOnly.CloseIdleConnections() }

func (c *chain) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	if c.proxied != "" && c.seemsPublic(ctx, c.proxied) {
		c.public.Store(true)
	}
	c.proxied = ""

	switch {
	case c.usesProxy(req):
		c.proxied = req.URL.Hostname()
		if c.public.Load() {
			if err := c.refuseByName(ctx, c.proxied); err != nil {
				return nil, err
			}
		}
		return c.open.RoundTrip(req)
	case c.public.Load():
		return c.publicOnly.RoundTrip(req)
	}
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if addr, ok := info.Conn.RemoteAddr().(*net.TCPAddr); ok && isPublic(addr.AddrPort().Addr()) {
			c.public.Store(true)
		}
	}}
	return c.open.RoundTrip(req.WithContext(httptrace.WithClientTrace(ctx, trace)))
}

func (g *Guard) usesProxy(req *http.Request) bool {
	if g.proxy == nil {
		return false
	}
	u, err := g.proxy(req)
	return u != nil || err != nil // the transport will report the error
}

// Vet refuses a step from one host to another, judging by what their names
// resolve to now. It is for requests that a chain cannot carry.
func (g *Guard) Vet(ctx context.Context, from, to string) error {
	if from == to || !g.seemsPublic(ctx, from) {
		return nil
	}
	return g.refuseByName(ctx, to)
}

// seemsPublic takes a name that only a proxy can resolve to be public.
func (g *Guard) seemsPublic(ctx context.Context, host string) bool {
	addrs, _ := g.lookup(ctx, "ip", host)
	return len(addrs) == 0 || slices.ContainsFunc(addrs, isPublic)
}

func (g *Guard) refuseByName(ctx context.Context, host string) error {
	addrs, _ := g.lookup(ctx, "ip", host)
	for _, addr := range addrs {
		if !isPublic(addr) {
			return refusal(addr.String())
		}
	}
	return nil
}
