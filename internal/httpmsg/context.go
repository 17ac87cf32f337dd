package httpmsg

import "context"

// Access is what a context says about how its requests may reach a site. Package fetch
// passes it on to the download of that site's robots.txt.
type Access struct {
	Route      Route
	NamedBy    string // the URL of the document that named the request's URL, or ""
	PublicOnly bool   // the request must not reach a private address
}

type (
	accessKey   struct{}
	priorityKey struct{}
)

// WithAccess returns a context that holds a.
func WithAccess(ctx context.Context, a Access) context.Context {
	return context.WithValue(ctx, accessKey{}, a)
}

// AccessFrom returns the Access that ctx holds, or the zero value.
func AccessFrom(ctx context.Context) Access {
	a, _ := ctx.Value(accessKey{}).(Access)
	return a
}

// WithRoute sets the Route of a context's [Access].
func WithRoute(ctx context.Context, r Route) context.Context {
	a := AccessFrom(ctx)
	a.Route = r
	return WithAccess(ctx, a)
}

// WithNamedBy records which document named a request's URL. Only the guard of the
// command and of package audit reads that; it does not restrict a fetch.Client.
func WithNamedBy(ctx context.Context, rawURL string) context.Context {
	a := AccessFrom(ctx)
	a.NamedBy = rawURL
	return WithAccess(ctx, a)
}

// NamedBy returns the NamedBy of a context's [Access].
func NamedBy(ctx context.Context) string { return AccessFrom(ctx).NamedBy }

// WithPriority returns a context whose requests package fetch puts at the front of
// their host's queue. They still wait for the host's delay and for any pause.
func WithPriority(ctx context.Context) context.Context {
	return context.WithValue(ctx, priorityKey{}, true)
}

// HasPriority reports whether ctx came from [WithPriority].
func HasPriority(ctx context.Context) bool { return ctx.Value(priorityKey{}) != nil }
