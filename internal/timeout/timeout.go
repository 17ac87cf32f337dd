// Package timeout limits how long each HTTP request may take.
//
// An http.Client's Timeout also counts the time that a request waits for its turn
// in a fetch.Client. This transport goes inside the fetch.Client, so it does not.
package timeout

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Transport returns a transport that passes requests to next. It ends each one,
// with the reading of its body, after the given time.
func Transport(next http.RoundTripper, limit time.Duration) http.RoundTripper {
	return &transport{next, limit}
}

type transport struct {
	next  http.RoundTripper
	limit time.Duration
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeoutCause(req.Context(), t.limit, tooSlowError{t.limit})
	resp, err := t.next.RoundTrip(req.WithContext(ctx))
	if err != nil {
		cancel()
		return nil, err
	}
	if resp.Body == nil {
		resp.Body = http.NoBody
	}
	resp.Body = body{resp.Body, cancel}
	return resp, nil
}

func (t *transport) CloseIdleConnections() {
	(&http.Client{Transport: t.next}).CloseIdleConnections()
}

// A tooSlowError matches [context.DeadlineExceeded], and has a plainer message.
type tooSlowError struct{ limit time.Duration }

func (e tooSlowError) Error() string { return fmt.Sprintf("no complete response within %v", e.limit) }
func (e tooSlowError) Unwrap() error { return context.DeadlineExceeded }

// A body releases its request's timer when it is closed.
type body struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b body) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
