// Package referrer records in a context which document named the URL of a
// request. Package fetch reads it to keep public sites from leading a crawler to
// private addresses. It is separate so that setting it needs no import of fetch.
package referrer

import "context"

type contextKey struct{}

// With returns a context for requests to URLs that the document at rawURL named.
func With(ctx context.Context, rawURL string) context.Context {
	return context.WithValue(ctx, contextKey{}, rawURL)
}

// From returns the URL that was given to [With], or "".
func From(ctx context.Context) string {
	rawURL, _ := ctx.Value(contextKey{}).(string)
	return rawURL
}
