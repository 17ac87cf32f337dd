package fetch

import (
	"errors"
	"fmt"
	"time"

	"github.com/robots/robots"
)

// Errors for use with [errors.Is].
var (
	// ErrDisallowed means that robots.txt forbids a request. The error is a [DisallowedError].
	ErrDisallowed = errors.New("fetch: disallowed by robots.txt")

	// ErrUnreachable means that a robots.txt could not be had, so nothing on its
	// site is allowed for now. The error is an [UnreachableError].
	ErrUnreachable = errors.New("fetch: robots.txt is unreachable")

	// ErrStore means that a request was not sent because the site asks for a delay
	// and the [Store], which keeps it, has failed.
	ErrStore = errors.New("fetch: the store that paces requests has failed")
)

// A DisallowedError is the refusal of a request that robots.txt forbids.
type DisallowedError struct {
	URL      string // without any user name and password
	Decision robots.Decision
}

// Error describes the refusal.
func (e *DisallowedError) Error() string {
	return fmt.Sprintf("fetch: %.200q is %v", e.URL, e.Decision)
}

// Unwrap returns [ErrDisallowed].
func (e *DisallowedError) Unwrap() error { return ErrDisallowed }

// An UnreachableError says why there is no robots.txt to go by.
type UnreachableError struct {
	URL     string // of the robots.txt
	Status  int    // the HTTP status, or 0 if the trouble was another
	Cause   string
	RetryAt time.Time // until when the Client gives this error without trying again
}

// Error describes the failure.
func (e *UnreachableError) Error() string {
	return fmt.Sprintf("fetch: %s is unreachable: %s", e.URL, e.Cause)
}

// Unwrap returns [ErrUnreachable].
func (e *UnreachableError) Unwrap() error { return ErrUnreachable }

// A DelayError is the refusal of a request that comes too soon after the last, on
// a site whose delay is longer than [Config.MaxDelay].
type DelayError struct {
	Origin  string
	Delay   time.Duration
	RetryAt time.Time
}

// Error says when to come back.
func (e *DelayError) Error() string {
	return fmt.Sprintf("fetch: %s asks for a delay of %v between requests; come back after %s",
		e.Origin, e.Delay, e.RetryAt.UTC().Format(time.RFC3339))
}
