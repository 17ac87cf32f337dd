package fetch

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"
)

// A redirectDetector notices a Config.Transport that follows redirects itself,
// as one with an http.Client inside does. Where it can, it stops the second request
// before that is sent. A retry of the same request is not stopped.
type redirectDetector struct {
	req   *http.Request
	abort context.CancelCauseFunc

	mu        sync.Mutex
	conn      net.Conn // the latest connection
	responses int
}

func (d *redirectDetector) trace() *httptrace.ClientTrace {
	return &httptrace.ClientTrace{GotConn: d.gotConn, WroteHeaderField: d.wroteHeaderField, GotFirstResponseByte: d.gotResponse}
}

func (d *redirectDetector) gotResponse() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.responses++
}

// wroteHeaderField looks for the Referer that an http.Client adds when it follows
// a redirect. The header is then still in the transport's buffer.
func (d *redirectDetector) wroteHeaderField(name string, values []string) {
	if !strings.EqualFold(name, "Referer") || slices.Contains(values, d.req.Referer()) {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.responses > 0 {
		d.stop()
	}
}

// gotConn looks for a step from https to http, for which an http.Client adds no Referer.
func (d *redirectDetector) gotConn(info httptrace.GotConnInfo) {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, wasTLS := d.conn.(*tls.Conn)
	_, isTLS := info.Conn.(*tls.Conn)
	d.conn = info.Conn
	if d.responses > 0 && d.req.URL.Scheme == "https" && wasTLS && !isTLS {
		d.stop()
	}
}

func (d *redirectDetector) stop() {
	d.abort(ErrTransportRedirect)
	if d.conn != nil {
		d.conn.Close()
	}
}

// wasRedirected reports whether resp answers a later request than the one sent. A
// different URL alone does not show that, because a transport may rewrite URLs.
func (d *redirectDetector) wasRedirected(resp *http.Response) bool {
	final := resp.Request
	if final == nil || final.URL == nil {
		return false
	}
	if final.Response != nil && final.Response != d.req.Response {
		return true
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.responses > 1 && final.URL.String() != d.req.URL.String()
}
