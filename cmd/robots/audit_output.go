package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/audit"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/credentials"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/lint"
	aiusage "github.com/robots/robots/usage"
)

// An auditRowKind says what an auditRow is about.
type auditRowKind string

const (
	pageRow auditRowKind = "page" // one URL and one crawler
	siteRow auditRowKind = "site" // a robots.txt or a sitemap
)

// An auditRow is one line of audit's JSON. It has null for what could not be found
// out, and for what does not apply to its kind.
type auditRow struct {
	Kind       auditRowKind       `json:"kind"`
	URL        string             `json:"url"`
	Agent      string             `json:"agent"`
	Crawl      audit.Answer       `json:"crawl,omitempty"`
	Index      audit.Answer       `json:"index,omitempty"`
	Follow     audit.Answer       `json:"follow,omitempty"`
	Allowed    *bool              `json:"allowed"`
	Indexable  *bool              `json:"indexable"`
	Followable *bool              `json:"followable"`
	Line       int                `json:"line"`
	Status     int                `json:"status"`
	FinalURL   string             `json:"final_url"`
	Redirects  []audit.Redirect   `json:"redirects"`
	RobotsTxt  *audit.RobotsTxt   `json:"robots_txt"`
	Directives *robots.Directives `json:"directives"`
	Usage      *aiusage.Result    `json:"usage"`
	Findings   []audit.Finding    `json:"findings"`
	Error      string             `json:"error,omitempty"`
}

func newPageRow(r audit.Report) auditRow {
	row := auditRow{
		Kind: pageRow, URL: r.URL, Agent: r.Agent,
		Crawl: r.Crawl, Index: r.Index, Follow: r.Follow,
		Allowed: &r.Decision.Allowed, Indexable: known(r.Index), Followable: known(r.Follow),
		Line: r.Decision.Line, Status: r.Status, FinalURL: r.FinalURL, Usage: r.Usage,
		// An empty list is [] and not null.
		Redirects: append([]audit.Redirect{}, r.Redirects...),
		Findings:  append([]audit.Finding{}, r.Findings...),
	}
	if r.Robots.State != "" {
		row.RobotsTxt = &r.Robots
	}
	if r.Seen {
		row.Directives = &r.Directives
	}
	if r.Err != nil {
		row.Error = credentials.RedactText(strings.TrimPrefix(r.Err.Error(), "fetch: "))
	}
	if errors.Is(r.Err, fetch.ErrPrivateAddress) {
		row.Error += "; on an intranet, use -allow-private"
	}
	return row
}

func newSiteRow(url string, robotsTxt *audit.RobotsTxt, findings []audit.Finding) auditRow {
	return auditRow{Kind: siteRow, URL: url, RobotsTxt: robotsTxt, Redirects: []audit.Redirect{}, Findings: findings}
}

// known returns whether the answer is yes, or nil if it is unknown.
func known(answer audit.Answer) *bool {
	if answer == audit.Unknown {
		return nil
	}
	return new(answer == audit.Yes)
}

// An auditWriter writes rows in the chosen format, and raises the exit status for them.
type auditWriter struct {
	*app
	out *format
}

func (w auditWriter) start() {
	if w.out.csv {
		w.writeCSV("url", "agent", "allowed", "indexable", "followable", "line", "status", "final_url", "findings", "error",
			"final_status", "directives", "robots_txt", "training", "ai_input", "search", "kind")
	}
}

func (w auditWriter) write(row auditRow) {
	if row.Error != "" {
		w.raiseStatus(failed)
	}
	for _, f := range row.Findings {
		if f.Severity != lint.Hint {
			w.raiseStatus(found)
		}
	}
	w.clearProgress()
	switch {
	case w.out.json:
		writeJSON(w.app, row)
	case w.out.csv:
		w.writeCSV(row.csvCells()...)
	case row.Kind == siteRow:
		w.writeSiteText(row)
	default:
		w.writePageText(row)
	}
	w.stdout.Flush() // the next row may take long
}

// csvCells returns the row's cells. A cell is empty if its value is not known.
func (r auditRow) csvCells() []string {
	var findings []string
	for _, f := range r.Findings {
		findings = append(findings, string(f.Code)+": "+f.Message)
	}
	var allowed, line, directives, robotsTxt, training, aiInput, search string
	if r.Kind == pageRow {
		allowed, line = boolCell(known(r.Crawl)), strconv.Itoa(r.Line)
	}
	if r.Directives != nil {
		directives = r.Directives.String()
	}
	if r.RobotsTxt != nil {
		robotsTxt = string(r.RobotsTxt.State)
	}
	if r.Usage != nil {
		training, aiInput, search = r.Usage.Training.String(), r.Usage.AIInput.String(), r.Usage.Search.String()
	}
	return []string{
		r.URL, r.Agent, allowed, boolCell(r.Indexable), boolCell(r.Followable), line, r.ownStatus(), r.FinalURL,
		strings.Join(findings, " | "), r.Error, statusCell(r.Status), directives, robotsTxt, training, aiInput, search, string(r.Kind),
	}
}

// ownStatus returns the status of the row's own URL. People sort a spreadsheet by
// it, so a URL that redirects never shows 200, even if it does so by a meta refresh.
func (r auditRow) ownStatus() string {
	switch {
	case len(r.Redirects) == 0:
		return statusCell(r.Status)
	case r.Redirects[0].Refresh:
		return "refresh"
	}
	return statusCell(r.Redirects[0].Status)
}

func statusCell(code int) string {
	if code == 0 {
		return ""
	}
	return strconv.Itoa(code)
}

func boolCell(b *bool) string {
	if b == nil {
		return ""
	}
	return strconv.FormatBool(*b)
}

func (w auditWriter) writePageText(r auditRow) {
	crawl := w.answerText(r.Crawl)
	if r.Crawl != audit.Unknown {
		crawl += crawlQualifiers[r.RobotsTxt.State]
	}
	fmt.Fprintf(w.stdout, "%s for %s\n", printable.String(r.URL), printable.String(r.Agent))
	fmt.Fprintf(w.stdout, "  crawl: %s, index: %s, follow: %s\n", crawl, w.answerText(r.Index), w.answerText(r.Follow))
	if r.Directives != nil && *r.Directives != (robots.Directives{}) {
		fmt.Fprintf(w.stdout, "  directives: %v\n", r.Directives)
	}
	w.writeFindings(r.Findings)
	if r.Error != "" {
		fmt.Fprintf(w.stdout, "  %s: %s\n", w.paint(red, "failed"), printable.Short(r.Error, 500))
	}
	if r.Usage != nil {
		w.writeUsage(r.Usage)
	}
}

// crawlQualifiers follow an answer that does not rest on the rules of a live robots.txt.
var crawlQualifiers = map[audit.RobotsState]string{
	audit.RobotsDraft:            " (by the draft)",
	audit.RobotsMissing:          " (the site has no robots.txt)",
	audit.RobotsRefused:          " (but robots.txt could not be read)",
	audit.RobotsHTML:             " (but robots.txt could not be read)",
	audit.RobotsTooManyRedirects: " (but robots.txt could not be read)",
}

func (w auditWriter) answerText(answer audit.Answer) string {
	switch answer {
	case audit.Yes:
		return w.paint(green, "yes")
	case audit.No:
		return w.paint(red, "no")
	case audit.URLOnly:
		return w.paint(red, "the URL only")
	}
	return w.paint(yellow, "unknown")
}

func (w auditWriter) writeUsage(u *aiusage.Result) {
	const maxEvidence = 10
	fmt.Fprintf(w.stdout, "  usage: AI training: %v, AI input: %v, search: %v\n", u.Training, u.AIInput, u.Search)
	shown := u.Evidence[:min(len(u.Evidence), maxEvidence)]
	for _, evidence := range shown {
		fmt.Fprintf(w.stdout, "    %v\n", evidence)
	}
	if hidden := len(u.Evidence) - len(shown) + u.Omitted; hidden > 0 {
		fmt.Fprintf(w.stdout, "    and %d more; -json has a longer list\n", hidden)
	}
	for _, problem := range u.Problems {
		fmt.Fprintf(w.stdout, "    %v\n", problem)
	}
}

func (w auditWriter) writeSiteText(r auditRow) {
	if r.RobotsTxt != nil {
		fmt.Fprintf(w.stdout, "The whole site %s\n", printable.String(strings.TrimSuffix(r.URL, "/robots.txt")))
	} else {
		fmt.Fprintf(w.stdout, "The list of URLs %s\n", printable.String(r.URL))
	}
	w.writeFindings(r.Findings)
}

func (w auditWriter) writeFindings(findings []audit.Finding) {
	for _, f := range findings {
		fmt.Fprintf(w.stdout, "  %s: %s [%s]\n", w.paint(severityColours[f.Severity], f.Severity.String()), f.Message, f.Code)
	}
}
