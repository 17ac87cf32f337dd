package privatenet

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"
)

// The tests of package fetch cover direct connections. These cover proxies and the dialer.

func get(t *testing.T, transport http.RoundTripper, rawURL string) error {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, rawURL, nil)
	require.NoError(t, err)
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func TestThroughAProxy(t *testing.T) {
	var requests atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer proxy.Close()
	transport := &http.Transport{
		Proxy:       http.ProxyURL(&url.URL{Scheme: "http", Host: proxy.Listener.Addr().String()}),
		DialContext: wrapDial(new(net.Dialer).DialContext),
	}
	defer transport.CloseIdleConnections()

	tests := []struct {
		from, to string
		refused  bool
	}{
		{"public", "public", false},
		{"private", "private", false},
		{"private", "public", false},
		{"public", "unknown", false},
		{"public", "private", true},
		{"unknown", "private", true},
		{"public", "localhost", true},
		{"private", "link", true},
	}
	LookupHost = func(_ context.Context, host string) ([]netip.Addr, error) {
		addr, err := netip.ParseAddr(map[string]string{"public": "93.184.215.14", "private": "10.0.0.1", "link": "169.254.1.1"}[host])
		if err != nil {
			return nil, err
		}
		return []netip.Addr{addr}, nil
	}
	for _, tt := range tests {
		guarded := Guard(transport, new(CrawlRule))
		requests.Store(0)
		require.NoError(t, get(t, guarded, "http://"+tt.from))
		err := get(t, guarded, "http://"+tt.to)
		if tt.refused {
			assert.ErrorIs(t, err, ErrRefused, tt)
			assert.EqualValues(t, 1, requests.Load(), tt)
		} else {
			assert.NoError(t, err, tt)
			assert.EqualValues(t, 2, requests.Load(), tt)
		}
	}

	// Without the proxy, its address is private like any other.
	direct := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, proxy.Listener.Addr().String())
	}}
	assert.ErrorIs(t, get(t, Guard(direct, &CrawlRule{PublicOnly: true}), "http://unknown"), ErrRefused)
}

// loopbackResolver resolves every name to 127.0.0.1, without a network.
func loopbackResolver() *net.Resolver {
	answer := func(conn net.Conn) {
		defer conn.Close()
		buf := make([]byte, 1024)
		n, _ := conn.Read(buf)
		var m dnsmessage.Message
		if n < 2 || m.Unpack(buf[2:n]) != nil { // a stream puts the length first
			return
		}
		m.Response, m.RecursionAvailable, m.Additionals = true, true, nil
		if q := m.Questions[0]; q.Type == dnsmessage.TypeA {
			m.Answers = []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class},
				Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
			}}
		}
		packed, _ := m.Pack()
		_, _ = conn.Write(append([]byte{0, byte(len(packed))}, packed...))
	}
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go answer(server)
		return client, nil
	}}
}

func TestWrapDialOpensNoConnection(t *testing.T) {
	var connections atomic.Int32
	s := httptest.NewUnstartedServer(http.NotFoundHandler())
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	s.Start()
	defer s.Close()
	_, port, err := net.SplitHostPort(s.Listener.Addr().String())
	require.NoError(t, err)
	dialer := &net.Dialer{Resolver: loopbackResolver()}
	transport := &http.Transport{DialContext: wrapDial(dialer.DialContext), DisableKeepAlives: true}

	target := "http://inside.test:" + port
	require.ErrorIs(t, get(t, Guard(transport, &CrawlRule{PublicOnly: true}), target), ErrRefused)
	require.NoError(t, get(t, Guard(transport, new(CrawlRule)), target))
	assert.EqualValues(t, 1, connections.Load())
}

func TestWrapDialTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		dial := wrapDial(func(ctx context.Context, _, _ string) (net.Conn, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})
		_, err := dial(t.Context(), "tcp", "site.test:80")
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, 30*time.Second, time.Since(start))
	})
}
