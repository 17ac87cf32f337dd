// Package robots tells a crawler what a site lets it fetch, and what it may do
// with a page that it has fetched.
//
// # robots.txt
//
// [Parse] a file once, and then ask it from any number of goroutines:
//
//	f, err := robots.Parse(src)
//	...
//	if f.Allowed("ExampleBot", "/shop?page=2") {
//
// [Locate] tells which robots.txt governs a URL, and [ReadResponse] reads the
// server's response to a request for it. [File.For] gives one crawler's [Rules],
// which also explain a verdict and hold the site's Crawl-delay. Files are read as RFC
// 9309 says, or in another [Dialect] as Google or Yandex would read them.
//
// # Page directives
//
// [ParseXRobotsTag] and [ReadMetaTags] collect a page's [Tags]. [Tags.For] combines
// them into the [Directives] for one crawler.
//
// # Other packages
//
// This package does no networking. The other packages of the module are for crawlers:
//
//	fetch     May I request this, and when?
//	sitemap   Which URLs does the site list?
//	page      What does this response say and link to?
//	usage     May I use it for AI?
//
// and for people who look after sites:
//
//	lint      What is wrong with this file?
//	diff      What does this edit change?
//	edit      How do I change a file and keep the rest?
//	audit     Why is this page not indexed?
package robots

// A map of the source:
//
//	robots.go, parser.go       File, and how it is parsed
//	response.go, origin.go     ReadResponse and Locate
//	encoding.go                the stored form of a File
//	group.go, agentindex.go    which groups a crawler obeys
//	matcher.go, decision.go    the verdict on a path
//	grouplines.go, timing.go   a crawler's other records, and its delays
//	signal.go                  Content-Signal and Content-Usage
//	records.go, clean.go       the records for the whole file, and Clean-param
//	dialect.go, crawlers.go    the public side of two internal tables
//
//	xrobotstag.go, metatag.go  reading a page's directives
//	tags.go, tagsbuilder.go    the list of those directives
//	directive.go               one item of that list
//	directives.go              what the list means for one crawler
//	vocabulary.go              the table of known directives
//	imagepreview.go            the value of max-image-preview
//	snippetlimit.go            the value of max-snippet and max-video-preview
//	rel.go                     the rel attribute of a link
