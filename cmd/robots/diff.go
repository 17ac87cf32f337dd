package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/diff"
	"github.com/robots/robots/internal/printable"
)

const diffHelp = `Usage: robots diff [-agent NAME]... OLD NEW

Shows which paths change verdict between two versions of a robots.txt, each with
an example, and which delays and sitemaps change. OLD and NEW are each a file,
- for standard input, or a site's URL.

Examples:
  robots diff https://example.com public/robots.txt
  git show main:robots.txt | robots diff -blocked - robots.txt
`

// A diffRow is a change of verdict, a change of a record, or the news that the
// search was incomplete. Only the first has Was and Now.
type diffRow struct {
	Kind     string `json:"kind"`
	Agent    string `json:"agent"`
	Path     string `json:"path"`
	Was      *bool  `json:"was"`
	Now      *bool  `json:"now"`
	WasLine  int    `json:"was_line"`
	NowLine  int    `json:"now_line"`
	WasValue string `json:"was_value"` // the rule or the record's value
	NowValue string `json:"now_value"`
}

func (a *app) diff(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("diff", flag.ContinueOnError)
	agents, out := agentsFlag(flags, "all that are affected"), formatFlags(flags, false)
	onlyBlocked := flags.Bool("blocked", false, "report only what is newly blocked")
	var dialect robots.Dialect
	flags.TextVar(&dialect, "dialect", dialect, "read the files as `NAME` does: rfc9309, google or yandex")
	sources, err := a.parse(flags, args, diffHelp)
	if err != nil {
		return err
	}
	if len(sources) != 2 || sources[0] == "-" && sources[1] == "-" {
		return errors.New("diff needs an old and a new robots.txt; try robots diff -h")
	}
	var files [2]*robots.File
	for i, source := range sources {
		src, err := a.readSource(ctx, source)
		if err != nil {
			return err
		}
		if files[i], err = parseSource(source, src, dialect); err != nil {
			return err
		}
	}

	result := diff.Files(files[0], files[1], *agents...)
	if *onlyBlocked {
		result.Verdicts = slices.DeleteFunc(result.Verdicts, func(c diff.Change) bool { return c.Now.Allowed })
		result.Records = nil
	}
	a.writeDiff(result, out, *onlyBlocked)
	return nil
}

func (a *app) writeDiff(result diff.Result, out *format, onlyBlocked bool) {
	if out.json {
		a.writeDiffJSON(result)
	} else {
		a.writeDiffText(result)
	}
	switch {
	case len(result.Verdicts)+len(result.Records) > 0:
		a.raiseStatus(found)
	case result.Incomplete:
		a.raiseStatus(failed)
	case out.json:
	case onlyBlocked:
		fmt.Fprintln(a.stdout, "nothing is newly blocked")
	default:
		fmt.Fprintln(a.stdout, "no change")
	}
	if result.Incomplete {
		a.note("incomplete: the search reached its limit, so there may be changes that are not listed")
	}
}

func (a *app) writeDiffJSON(result diff.Result) {
	for _, c := range result.Verdicts {
		writeJSON(a, diffRow{"verdict", c.Agent, c.Path, &c.Was.Allowed, &c.Now.Allowed, c.Was.Line, c.Now.Line, c.Was.Rule.String(), c.Now.Rule.String()})
	}
	for _, c := range result.Records {
		writeJSON(a, diffRow{Kind: strings.ToLower(string(c.Key)), Agent: c.Agent, WasValue: c.Was, NowValue: c.Now})
	}
	if result.Incomplete {
		writeJSON(a, diffRow{Kind: "incomplete"})
	}
}

// writeDiffText lists agents whose changes are the same under one heading.
func (a *app) writeDiffText(result diff.Result) {
	var agents []string
	texts := make(map[string]*strings.Builder)
	textOf := func(agent string) *strings.Builder {
		if texts[agent] == nil {
			agents, texts[agent] = append(agents, agent), new(strings.Builder)
		}
		return texts[agent]
	}
	cite := func(d robots.Decision) string {
		if d.Line == 0 {
			return grounds(d)
		}
		return fmt.Sprintf("line %d, %s", d.Line, grounds(d))
	}
	value := func(s string) string { return cmp.Or(printable.Short(s, 500), "none") }

	for _, c := range result.Verdicts {
		now := verdictOf(c.Now)
		fmt.Fprintf(textOf(c.Agent), "  now %s: %s\n    was: %s\n    now: %s\n",
			a.paint(verdictColours[now], string(now)), printable.String(c.Path), cite(c.Was), cite(c.Now))
	}
	var sitemaps strings.Builder
	for _, c := range result.Records {
		switch {
		case c.Key != diff.Sitemap:
			fmt.Fprintf(textOf(c.Agent), "  %s was %s, is now %s\n", c.Key, value(c.Was), value(c.Now))
		case c.Now == "":
			fmt.Fprintf(&sitemaps, "Sitemap removed: %s\n", value(c.Was))
		default:
			fmt.Fprintf(&sitemaps, "Sitemap added: %s\n", value(c.Now))
		}
	}

	sharing := make(map[string][]string)
	for _, agent := range agents {
		text := texts[agent].String()
		sharing[text] = append(sharing[text], agent)
	}
	for _, agent := range agents {
		if names := sharing[texts[agent].String()]; names[0] == agent {
			fmt.Fprintf(a.stdout, "For %s:\n%s", printable.String(strings.Join(names, ", ")), texts[agent])
		}
	}
	fmt.Fprint(a.stdout, sitemaps.String())
}
