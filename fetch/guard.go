package fetch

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

// A guard keeps a public site from using its robots.txt to send the crawler into
// the crawler's own network. Once a chain of redirects has touched a public
// address, the rest of it goes through a transport that dials no other kind. That
// transport has its own connections, so it cannot reuse one to a private address,
// and it judges the very address that it dials, so DNS cannot change in between.
type guard struct {
	open       http.RoundTripper
	publicOnly *http.Transport

	// Through a proxy the address dialled is the proxy's. The best that can be
	// done then is to judge by what the name resolves to here.
	proxy  func(*http.Request) (*url.URL, error)
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func newGuard(open http.RoundTripper) *guard {
	t := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	if base, ok := open.(*http.Transport); ok {
		t = base.Clone()
	}
	g := &guard{open: open, publicOnly: t, proxy: t.Proxy, lookup: net.DefaultResolver.LookupNetIP}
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
	return fmt.Errorf("refused a redirect from a public address to the private address %s", address)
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
	*guard
	public  atomic.Bool // a hop has gone to a public address
	proxied string      // the host of the last hop, if that went through a proxy
}

func (g *guard) newChain() *chain { return &chain{guard: g} }

func (c *chain) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	if c.proxied != "" {
		// A name that only the proxy can resolve is taken to be public.
		if addrs, _ := c.lookup(ctx, "ip", c.proxied); len(addrs) == 0 || slices.ContainsFunc(addrs, isPublic) {
			c.public.Store(true)
		}
		c.proxied = ""
	}

	switch {
	case c.usesProxy(req):
		c.proxied = req.URL.Hostname()
		if c.public.Load() {
			addrs, _ := c.lookup(ctx, "ip", c.proxied)
			for _, addr := range addrs {
				if !isPublic(addr) {
					return nil, refusal(addr.String())
				}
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

func (g *guard) usesProxy(req *http.Request) bool {
	if g.proxy == nil {
		return false
	}
	u, err := g.proxy(req)
	return u != nil || err != nil // the transport will report the error
}
