package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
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

// placedConn is a connection in memory that claims a remote address.
type placedConn struct {
	net.Conn
	remote netip.AddrPort
}

func (c placedConn) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(c.remote) }

// No connection of this test leaves the process.
func TestGuardedRedirects(t *testing.T) {
	const public, private = "203.0.113.1", "10.0.0.1"
	tests := []struct {
		name string
		hops []string // the address of each
		want string
	}{
		{"private site", []string{private}, "yes no"},
		{"public to public", []string{public, public}, "yes no"},
		{"private to private", []string{private, "127.0.0.1"}, "yes no"},
		{"private to public", []string{private, public}, "yes no"},
		{"public to private", []string{public, private}, "unreachable"},
		{"public to link-local", []string{public, public, "169.254.0.1"}, "unreachable"},
		{"back to private", []string{private, public, private}, "unreachable"},
	}
	for _, tt := range tests {
		// Every hop has the same name, which resolves anew each time.
		hop := 0
		web := &fakeWeb{robots: func(w http.ResponseWriter, r *http.Request) {
			if hop++; hop < len(tt.hops) {
				reply(302, "", "Location", robotsPath)(w, r)
			} else {
				reply(200, rules)(w, r)
			}
		}}
		dial := func(guarded bool) *http.Transport {
			return &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
				remote := netip.MustParseAddrPort(tt.hops[hop] + ":80")
				if err := refusePrivate("tcp", remote.String(), nil); guarded && err != nil {
					return nil, err
				}
				return placedConn{web.conn(), remote}, nil
			}}
		}
		c := newClient(t, Config{})
		c.guard = &guard{open: dial(false), publicOnly: dial(true)}
		assert.Equal(t, tt.want, verdicts(t, c, "http://site.test"), tt.name)
	}
}

func TestGuardedRedirectsThroughProxy(t *testing.T) {
	for hosts, want := range map[[2]string]string{
		{"public", "public"}: "yes no", {"private", "private"}: "yes no", {"unknown", "unknown"}: "yes no",
		{"public", "private"}: "unreachable", {"unknown", "private"}: "unreachable",
	} {
		web := &fakeWeb{robots: func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery == "" {
				reply(302, "", "Location", "http://"+hosts[1]+robotsPath+"?moved")(w, r)
			} else {
				reply(200, rules)(w, r)
			}
		}}
		c := newClient(t, Config{})
		c.guard.open, c.guard.proxy = web, http.ProxyURL(&url.URL{Host: "proxy.test"})
		c.guard.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
			addr, err := netip.ParseAddr(map[string]string{"public": "203.0.113.1", "private": "10.0.0.1"}[host])
			if err != nil {
				return nil, errors.New("no such host")
			}
			return []netip.Addr{addr}, nil
		}
		assert.Equal(t, want, verdicts(t, c, "http://"+hosts[0]), hosts)
	}
}

func TestRealDialerRefusesLoopback(t *testing.T) {
	site := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the request arrived") })
	chain := newClient(t, Config{}).guard.newChain()
	chain.public.Store(true)
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, site, nil)
	require.NoError(t, err)
	_, err = chain.RoundTrip(req) //nolint:bodyclose // there is none
	assert.ErrorContains(t, err, "private address 127.0.0.1")
}
