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
//   - refuses private addresses once it has connected to a public one.
//
// The response to the request for robots.txt has this meaning (RFC 9309, 2.3.1):
//
//	2xx                      The body is the file, whatever its Content-Type.
//	redirect                 It is followed up to ten times. A longer chain counts as 404.
//	most 4xx                 There is no file, so everything is allowed.
//	429, 5xx, network error  The last good copy is used, for up to 30 days. With
//	                         no copy, the error is [ErrUnreachable].
//
// Processes and machines share copies, delays and pauses through a [Store].
package fetch
