// Package toolnet holds what the robots command and package audit add to their
// requests: the tool's name, the user's credentials, a time limit, and the guard
// against private addresses.
package toolnet

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/privatenet"
)

// UserAgent is the tool's User-Agent header.
const UserAgent = "robots-cli (+https://github.com/robots/robots)"

// Transport returns a transport that adds secrets to each request and passes it to next.
// The rule takes the place of that of a fetch.Client. If it is nil, no address is refused.
//
// The timeout ends a request and the reading of its body. Unlike the Timeout of an
// http.Client, it does not count the wait for a turn in a fetch.Client.
func Transport(next http.RoundTripper, secrets *Credentials, rule *privatenet.ToolRule, timeout time.Duration) http.RoundTripper {
	t := &transport{next, secrets, timeout}
	if rule == nil {
		return t
	}
	return privatenet.Guard(t, rule)
}

type transport struct {
	next    http.RoundTripper
	secrets *Credentials
	timeout time.Duration
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeoutCause(req.Context(), t.timeout, tooSlowError{t.timeout})
	req = req.Clone(ctx) // An http.Client would repeat the headers of the original in a redirect.
	for name, values := range t.secrets.Header(httpmsg.Address(req)) {
		switch {
		case name == "Host":
			req.Host = values[0]
		case name != "Authorization" || req.Header.Get(name) == "":
			req.Header[name] = values
		}
	}
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		cancel()
		return nil, err
	}
	httpmsg.AfterBody(resp, cancel)
	return resp, nil
}

// A tooSlowError matches [context.DeadlineExceeded], and has a plainer message.
type tooSlowError struct{ limit time.Duration }

func (e tooSlowError) Error() string { return fmt.Sprintf("no complete response within %v", e.limit) }
func (e tooSlowError) Unwrap() error { return context.DeadlineExceeded }
