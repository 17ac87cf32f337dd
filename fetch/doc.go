// Package fetch makes an HTTP client obey robots.txt.
//
//	client, err := fetch.New(fetch.Config{Agent: "ExampleBot"})
//	...
//	resp, err := (&http.Client{Transport: client}).Get(url)
//
// A [Client] downloads and caches the robots.txt of each scheme, host and port,
// refuses what it disallows, redirects included, and keeps to its Crawl-delay.
//
// What a site answers for its robots.txt means (RFC 9309, 2.3.1):
//
//	2xx                       the file, whatever its Content-Type
//	redirect                  followed ten times; a longer chain counts as 404
//	4xx, but not 429          everything is allowed
//	429, 5xx, network error   the last good copy, for up to 30 days; with none,
//	                          nothing is allowed and the error is ErrUnreachable
//
// Workers on many machines share copies and delays through a [Store].
package fetch
