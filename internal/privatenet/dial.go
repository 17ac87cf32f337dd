package privatenet

import (
	"context"
	"errors"
	"net"
	"net/http/httptrace"
	"net/netip"
	"slices"
	"time"
)

const dialTimeout = 30 * time.Second

// A DialFunc is the DialContext of an http.Transport.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// WrapDial adds two things to dial. One is a time-out. The other is that a
// restricted request stops as soon as its name resolves to private addresses only,
// so not even a connection is opened.
func WrapDial(dial DialFunc) DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		ctx, stopTimer := context.WithTimeout(ctx, dialTimeout)
		defer stopTimer()
		w, _ := ctx.Value(watchKey{}).(*watch)
		if w == nil || !w.restricted || w.viaProxy.Load() {
			return dial(ctx, network, address)
		}

		// An http.Transport goes on dialling after its request is cancelled, so
		// the dial needs a cancellation of its own.
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		trace := &httptrace.ClientTrace{DNSDone: func(info httptrace.DNSDoneInfo) {
			if len(info.Addrs) > 0 && !slices.ContainsFunc(info.Addrs, isPublicIP) {
				cancel(refusal(info.Addrs[0].String()))
			}
		}}
		conn, err := dial(httptrace.WithClientTrace(ctx, trace), network, address)
		if err != nil && errors.Is(context.Cause(ctx), ErrRefused) {
			w.abort(context.Cause(ctx))
			return nil, context.Cause(ctx)
		}
		return conn, err
	}
}

func isPublicIP(ip net.IPAddr) bool {
	addr, ok := netip.AddrFromSlice(ip.IP)
	return ok && IsPublic(addr)
}
