// Package edit changes a robots.txt and keeps the rest of it, or builds one from
// nothing.
//
// A [File] holds the text line by line. If it is not edited, it is written back
// byte for byte. If it is, its comments, order, line ends and junk are kept.
//
// An edit is for one agent: a crawler's name, or "*" for all the crawlers that
// have no group of their own. It does not change what the file says to any other
// name, in any dialect. The exception is built into robots.txt: a few crawlers
// obey another crawler's group when they have none, as Googlebot-Image and
// Applebot obey Googlebot's, and so they follow its edits too.
//
// A crawler with a group of its own does not obey "*". So when an edit gives a
// crawler its first group, that group starts as a copy of the rules and other
// records that the crawler obeyed before. Later edits for "*" do not reach the
// copy, so make the edits for "*" first.
//
// An edit that returns an error leaves the File unchanged.
package edit

// The source, from the bottom up:
//
//	line.go       a line, as each dialect reads it
//	pattern.go    comparing the patterns of rules
//	index.go      which lines belong to which group, in each dialect
//	text.go       inserting, deleting and rewriting lines, and undoing that
//	target.go     the agent of an edit, and the lines that apply to it
//	emptyrule.go  the empty rules that keep groups apart
//	groups.go     finding or making a place that only the agent reads
//	values.go     checking and escaping what the caller passes in
//	rules.go      the edits of Allow and Disallow
//	records.go    the edits of Crawl-delay and Sitemap
//	usage.go      the edits of Content-Signal and Content-Usage
//	file.go       File, and the step that makes an edit all or nothing
//
// The dialects can disagree about what a line is and where a group starts, so the
// file is indexed once for each. Every change to the text leaves the existing
// groups as they are in all the dialects. The index can therefore be updated
// line by line, and an edit does not have to parse the file again.
