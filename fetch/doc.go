// Package fetch makes an HTTP client obey robots.txt.
//
//	client, err := fetch.New(fetch.Config{Agent: "ExampleBot"})
//	...
//	resp, err := (&http.Client{Transport: client}).Get(url)
//
// A [Client] downloads and caches the robots.txt of each scheme, host and port.
// For every request, redirects included, it
//
//   - refuses a URL that robots.txt disallows;
//   - waits for the site's Crawl-delay;
//   - keeps at most two requests in flight to a host;
//   - pauses a host that has answered 429 or 503; and
//   - refuses to be led from a public site to a private address.
//
// The response to the request for robots.txt has this meaning (RFC 9309, 2.3.1):
//
//	2xx                      The body is the file, whatever its Content-Type.
//	redirect                 It is followed ten times. A longer chain counts as 404.
//	most 4xx                 There is no file, so everything is allowed.
//	429, 5xx, network error  The last good copy is used, for up to 30 days. With
//	                         no copy, the error is [ErrUnreachable].
//
// Workers on many machines share copies, delays and pauses through a [Store].
//
// # Source map
//
// The public API is in client.go, config.go, context.go, errors.go, import.go,
// robots.go, stats.go and store.go. A request starts at RoundTrip, in transport.go,
// and goes through four steps.
//
// Step 1: Find the site's rules: in the cache, else in the Store, else by a download.
//
//	site.go, summary.go  a parsed robots.txt, and the short form of a heavy one
//	cache.go             a cache limited in bytes
//	refreshgroup.go      concurrent callers share one refresh
//	refresh.go           load from the Store, or take the lease and download
//	download.go          the request for robots.txt, its redirects and its body
//	freshness.go         how long a copy or a failure is used
//	headers.go           Cache-Control, Expires, Age and Retry-After
//
// Step 2: Check the URL.
//
//	dotsegments.go       the other paths that a server may read in it
//	replay.go            answer a retry from the redirects that it has already had
//
// Step 3: Wait for a turn.
//
//	pace.go              the steps of the wait; Wait and ReadyAt
//	host.go, ticket.go   the queue of a host, and one request's place in it
//	timetable.go         a bounded map that forgets hosts in a safe order
//	sharedturn.go        the turn among Clients that share a Store
//	pause.go             the pause after a 429 or 503
//
// Step 4: Send the request.
//
//	send.go              call the transport under the guard of internal/privatenet
//	redirectdetector.go  notice a transport that follows redirects itself
//
// Steps 1 and 3 use the Store.
//
//	timedstore.go        a time-out for each call
//	lease.go             a lock that runs out if its holder dies
//	memory.go            the default Store
//	encoding.go          the compressed form of an Entry
//
// Small helpers for times and durations are in clock.go.
package fetch
