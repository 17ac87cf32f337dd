// Package robots tells a crawler what a site lets it fetch, and what it may do
// with a page once it has it.
//
// # robots.txt
//
// [Parse] or [Read] a file once, then ask it from any number of goroutines:
//
//	f, err := robots.Parse(src)
//	...
//	if f.Allowed("ExampleBot", "/shop?page=2") {
//
// [File.For] gives one crawler's [Rules], which also explain a verdict and hold
// the site's Crawl-delay. [Locate] tells which robots.txt governs a URL. Files
// are read by RFC 9309, or in another [Dialect] as Google or Yandex would.
//
// # Page directives
//
// [ParseXRobotsTag] and [ReadMetaTags] collect a page's [Tags], and [Tags.For]
// adds them up to the [Directives] for one crawler.
//
// # Other packages
//
// This package does no networking. Package fetch downloads and caches robots.txt
// and makes an http.Client obey it. Packages lint, diff and audit are for people
// who look after sites.
package robots
