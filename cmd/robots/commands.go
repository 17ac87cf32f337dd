// Robots checks, lints, compares and audits robots.txt files.
//
// Usage:
//
//	robots check [-agent NAME]... [-file ROBOTS] [URL...]
//	robots lint SOURCE...
//	robots diff [-agent NAME]... OLD NEW
//	robots audit [-agent NAME]... [URL...]
//
// Each takes -json and -h. The exit status is 0 if there is nothing to report, 1
// if something is blocked, found or changed, and 2 if the job could not be done.
package main

import (
	"context"
	"fmt"
	"io"
)

// A command parses its own flags from args.
type command struct {
	name, summary string
	run           func(a *app, ctx context.Context, args []string) error
}

var commands = []command{
	{"check", "tell whether robots.txt allows URLs", (*app).check},
	{"lint", "find the mistakes in a robots.txt", (*app).lint},
	{"diff", "show what an edit of a robots.txt changes", (*app).diff},
	{"audit", "tell why live pages are or are not indexed", (*app).audit},
	{"version", "print the version", (*app).version},
}

func usage(w io.Writer) {
	fmt.Fprint(w, "Usage: robots COMMAND [flags] [arguments]\n\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-8s %s\n", c.name, c.summary)
	}
	fmt.Fprint(w, `
Examples:
  robots check -file robots.txt -agent Googlebot /private/page
  robots lint https://example.com
  robots diff old/robots.txt robots.txt
  robots audit https://example.com/page

Exit status: 0 nothing to report, 1 something blocked, found or changed,
2 could not do the job. For a command's flags: robots COMMAND -h
`)
}
