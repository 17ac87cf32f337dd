package guard

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIsPublic(t *testing.T) {
	for want, addrs := range map[bool]string{
		true: "203.0.113.1 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.1 64:ff9b::cb00:7101",
		false: "127.0.0.2 10.1.2.3 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 0.1.2.3 224.0.0.1 255.255.255.255 " +
			":: ::1 fd00::1 fe80::1%eth0 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::",
	} {
		for addr := range strings.FieldsSeq(addrs) {
			assert.Equal(t, want, isPublic(netip.MustParseAddr(addr)), addr)
		}
	}
}

// placedConn is a connection to a test's server that claims another address.
type placedConn struct {
	net.Conn
	remote netip.AddrPort
}

func (c placedConn) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(c.remote) }

const public, private = "203.0.113.1", "10.0.0.1"

func newServer(t *testing.T) *httptest.Server {
	t.Helper()
	s := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(s.Close)
	return s
}

// fakeDialer returns a transport whose every connection goes to s, as if to remote().
func fakeDialer(s *httptest.Server, remote func() string, guarded bool) *http.Transport {
	return &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		addr := netip.MustParseAddrPort(remote() + ":80")
		if err := refusePrivate("tcp", addr.String(), nil); guarded && err != nil {
			return nil, err
		}
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.Listener.Addr().String())
		return placedConn{conn, addr}, err
	}}
}

func get(t *testing.T, chain http.RoundTripper, url string) error {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	resp, err := chain.RoundTrip(req)
	if err == nil {
		resp.Body.Close()
	}
	return err
}

func TestChain(t *testing.T) {
	s := newServer(t)
	tests := []struct {
		hops        []string // the address of each
		lastRefused bool
	}{
		{[]string{public, public}, false},
		{[]string{private, "127.0.0.1"}, false},
		{[]string{private, public}, false},
		{[]string{public, private}, true},
		{[]string{public, public, "169.254.0.1"}, true},
		{[]string{private, public, private}, true},
	}
	for _, tt := range tests {
		var current string
		remote := func() string { return current }
		chain := (&Guard{open: fakeDialer(s, remote, false), publicOnly: fakeDialer(s, remote, true)}).NewChain()
		for i, addr := range tt.hops {
			current = addr // the one name resolves anew each time
			assert.Equal(t, tt.lastRefused && i == len(tt.hops)-1, get(t, chain, "http://site.test") != nil, tt.hops)
		}
	}
}

func TestByName(t *testing.T) {
	g := &Guard{
		open:  fakeDialer(newServer(t), func() string { return private }, false),
		proxy: http.ProxyURL(&url.URL{Host: "proxy.test"}),
		lookup: func(_ context.Context, _, host string) ([]netip.Addr, error) {
			addr, err := netip.ParseAddr(map[string]string{"public": public, "private": private}[host])
			if err != nil {
				return nil, err
			}
			return []netip.Addr{addr}, nil
		},
	}
	for hosts, refused := range map[[2]string]bool{
		{"public", "public"}: false, {"private", "private"}: false, {"private", "public"}: false, {"public", "unknown"}: false,
		{"public", "private"}: true, {"unknown", "private"}: true,
	} {
		chain := g.NewChain()
		require.NoError(t, get(t, chain, "http://"+hosts[0]))
		assert.Equal(t, refused, get(t, chain, "http://"+hosts[1]) != nil, hosts)
		assert.Equal(t, refused, g.Vet(t.Context(), hosts[0], hosts[1]) != nil, hosts)
	}
}

func TestRealDialerRefusesLoopback(t *testing.T) {
	s := newServer(t)
	g := New(fakeDialer(s, func() string { return public }, false))
	chain := g.NewChain()
	require.NoError(t, get(t, chain, "http://site.test"))
	assert.ErrorContains(t, get(t, chain, s.URL), "private address 127.0.0.1")
}
