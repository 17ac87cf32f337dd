package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/audit"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/lint"
)

const auditHelp = `Usage: robots audit [-agent NAME]... [URL...]

Fetches each page and tells whether a crawler may crawl it, index it and follow
its links, and which line, header or tag is responsible. It fetches as robots-cli
and obeys robots.txt. Without URLs it reads them from standard input.

Examples:
  robots audit -agent Googlebot -agent bingbot https://example.com/page
  robots audit -own-site -csv < urls.txt > audit.csv
`

// An auditRow has null for what could not be found out.
type auditRow struct {
	URL        string             `json:"url"`
	Agent      string             `json:"agent"`
	Allowed    bool               `json:"allowed"`
	Indexable  *bool              `json:"indexable"`
	Followable *bool              `json:"followable"`
	Line       int                `json:"line"`
	Status     int                `json:"status"`
	FinalURL   string             `json:"final_url"`
	Directives *robots.Directives `json:"directives"`
	Findings   []audit.Finding    `json:"findings"`
	Error      string             `json:"error,omitempty"`

	crawlable *bool
}

func newAuditRow(r audit.Report) auditRow {
	row := auditRow{
		URL: r.URL, Agent: r.Agent, Allowed: r.Decision.Allowed, Line: r.Decision.Line, Status: r.Status, FinalURL: r.FinalURL,
		Findings: append([]audit.Finding{}, r.Findings...),
	}
	if r.Decision.Reason != 0 {
		row.crawlable = &r.Decision.Allowed
	}
	if r.Seen || row.crawlable != nil && !row.Allowed {
		row.Indexable, row.Followable = &r.Indexable, &r.Followable
	}
	if r.Seen {
		row.Directives = &r.Directives
	}
	if r.Err != nil {
		row.Error = strings.TrimPrefix(r.Err.Error(), "fetch: ")
	}
	return row
}

func (a *app) audit(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("audit", flag.ContinueOnError)
	agents, out := agentsFlag(flags, "Googlebot"), formatFlags(flags, true)
	var cfg audit.Config
	flags.BoolVar(&cfg.OwnSite, "own-site", false, "the site is yours: fetch its pages even if robots.txt forbids this tool to")
	flags.IntVar(&cfg.Concurrency, "concurrency", 16, "audit at most `N` URLs at once, and at most two of one site")
	args, err := a.parse(flags, args, auditHelp)
	if err != nil {
		return err
	}
	if err := out.check(); err != nil {
		return err
	}
	urls, err := a.readURLs(args, false)
	if err != nil {
		return err
	}
	cfg.Agents, cfg.Progress = *agents, a.progressOf(len(urls))
	reports, err := audit.Run(ctx, cfg, urls...)
	if err != nil {
		return err
	}

	if out.csv {
		a.writeCSV("url", "agent", "allowed", "indexable", "followable", "line", "status", "final_url", "findings", "error")
	}
	for r := range reports {
		if r.Err != nil {
			a.raiseStatus(failed)
		} else if slices.ContainsFunc(r.Findings, func(f audit.Finding) bool { return f.Severity > lint.Hint }) {
			a.raiseStatus(found)
		}
		a.clearProgress()
		switch row := newAuditRow(r); {
		case out.json:
			writeJSON(a, row)
		case out.csv:
			a.writeAuditCSV(row)
		default:
			a.writeAuditText(row)
		}
		a.stdout.Flush()
	}
	return nil
}

// answer returns one of three words for true, false and unknown.
func answer(b *bool, yes, no, unknown string) string {
	switch {
	case b == nil:
		return unknown
	case *b:
		return yes
	}
	return no
}

func (a *app) writeAuditCSV(r auditRow) {
	var findings []string
	for _, f := range r.Findings {
		findings = append(findings, string(f.Code)+": "+f.Message)
	}
	word := func(b *bool) string { return answer(b, "true", "false", "") }
	a.writeCSV(r.URL, r.Agent, word(&r.Allowed), word(r.Indexable), word(r.Followable),
		strconv.Itoa(r.Line), strconv.Itoa(r.Status), r.FinalURL, strings.Join(findings, " | "), r.Error)
}

func (a *app) writeAuditText(r auditRow) {
	word := func(b *bool) string {
		return answer(b, a.paint(green, "yes"), a.paint(red, "no"), a.paint(yellow, "unknown"))
	}
	fmt.Fprintf(a.stdout, "%s for %s\n  crawl: %s, index: %s, follow: %s\n",
		printable.String(r.URL), printable.String(r.Agent), word(r.crawlable), word(r.Indexable), word(r.Followable))
	for _, f := range r.Findings {
		fmt.Fprintf(a.stdout, "  %s: %s [%s]\n", a.paint(severityColours[f.Severity], f.Severity.String()), f.Message, f.Code)
	}
	if r.Error != "" {
		fmt.Fprintf(a.stdout, "  %s: %s\n", a.paint(red, "failed"), printable.Short(r.Error, 500))
	}
}
