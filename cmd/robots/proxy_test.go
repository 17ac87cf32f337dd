package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots/internal/privatenet"
)

// tunnelTo returns a proxy that connects every client to one server.
func tunnelTo(t *testing.T, server *httptest.Server) *url.URL {
	t.Helper()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		upstream, err := net.Dial("tcp", server.Listener.Addr().String())
		if !assert.NoError(t, err) {
			return
		}
		defer upstream.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if !assert.NoError(t, err) {
			return
		}
		defer client.Close()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(upstream, client) }()
		_, _ = io.Copy(client, upstream)
	}))
	t.Cleanup(proxy.Close)
	return &url.URL{Scheme: "http", Host: proxy.Listener.Addr().String()}
}

// HTTP/2 reuses the tunnel of the list for the pages. Its peer is the proxy, whose
// private address must not be taken for that of the site.
func TestListAndPagesShareAProxy(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/list.txt":
			fmt.Fprint(w, "https://public.test/page")
		case "/page":
			fmt.Fprint(w, plainPage)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	transport := server.Client().Transport.(*http.Transport)
	transport.Proxy = http.ProxyURL(tunnelTo(t, server))
	transport.TLSClientConfig.ServerName = "example.com" // the name in the certificate

	lookup := privatenet.LookupHost
	defer func() { privatenet.LookupHost = lookup }()
	privatenet.LookupHost = func(context.Context, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("93.184.215.14")}, nil
	}
	for _, command := range []string{"check", "audit"} {
		got := capture("", func(a *app) {
			a.net.Transport = transport
			a.run(t.Context(), strings.Fields(command+" -urls https://public.test/list.txt"))
		})
		assert.Equal(t, clean, got.status, "%s\n%s%s", command, got.stdout, got.stderr)
		transport.CloseIdleConnections()
	}
}
