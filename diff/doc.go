// Package diff tells what an edit of a robots.txt changes for crawlers.
//
// It compares meaning, not text. Reordering, comments and redundant rules are no
// change. It needs no list of URLs, because it searches the two sets of rules for
// paths whose verdict changes. The search is exact: every change is found, unless
// the result says that it is incomplete.
//
// [Sources] compares two texts as each crawler reads them, and is what most
// callers want. [Files] compares two parsed files in their one dialect. [URLs]
// tells which URLs of a list change verdict.
//
// The files of the package are:
//
//	diff.go         the API
//	result.go       what a comparison returns
//	version.go      one file in one dialect, with what has been computed from it
//	crawlers.go     the crawlers for which the files are compared
//	verdicts.go     Allow and Disallow
//	urls.go         the verdicts on given URLs
//	records.go      the timing records, License, Sitemap and Host
//	cleanparam.go   Clean-param
//	signals.go      Content-Signal and Content-Usage
//	policytoken.go  the groups for __usage_ai-training
//	costs.go        the limit on work
package diff
