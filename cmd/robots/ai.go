package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/aireport"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/printable"
)

const aiHelp = `Usage: robots ai [-json] SOURCE
       robots ai -block PURPOSE [-w] FILE

Shows which AI crawlers a robots.txt blocks, what it states about the use of the
site's content, and where it leaves gaps. A SOURCE is a file, - for standard
input, or a URL. The exit status is 1 if an AI crawler is blocked from the home
page or there is a gap.

With -block, prints the file with the crawlers of one purpose blocked.

Examples:
  robots ai https://example.com
  robots ai -block training -w public/robots.txt
`

func (a *app) ai(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("ai", flag.ContinueOnError)
	out := formatFlags(flags, false)
	var purposes []string
	flags.Func("block", "block the crawlers of a `PURPOSE`: training, ai-search or user", func(value string) error {
		purposes = append(purposes, value)
		return nil
	})
	write := flags.Bool("w", false, "with -block, rewrite the file instead of printing it")
	sources, err := a.parse(flags, args, aiHelp)
	switch {
	case err != nil:
		return err
	case len(sources) != 1:
		return errors.New("ai needs one file, - or URL")
	case len(purposes) > 1:
		return errors.New("give -block only once")
	case len(purposes) == 1 && out.json:
		return errors.New("-block prints a robots.txt, so it cannot be used with -json")
	case len(purposes) == 1:
		return a.aiBlock(ctx, purposes[0], sources[0], *write)
	case *write:
		return errors.New("-w needs -block")
	}

	report, err := a.aiReport(ctx, sources[0])
	if err != nil {
		return err
	}
	if out.json {
		a.writeAIRows(report)
	} else {
		a.writeAICrawlers(report)
		a.writeAIStatements(report)
		a.writeAIGaps(report)
	}

	if len(report.Gaps) > 0 || slices.ContainsFunc(report.Crawlers, func(c aireport.Crawler) bool { return !c.Allowed }) {
		a.raiseStatus(found)
	}
	if slices.ContainsFunc(report.Crawlers, func(c aireport.Crawler) bool { return c.Access == aireport.Unknown }) {
		return errors.New("the rules for some crawlers are too complex to examine for every path")
	}
	return nil
}

func (a *app) aiReport(ctx context.Context, source string) (*aireport.Report, error) {
	src, err := a.readRobotsText(ctx, source)
	if err != nil {
		return nil, err
	}
	files, err := parseInEveryDialect(source, src)
	if err != nil {
		return nil, err
	}
	return aireport.New(files), nil
}

type aiRow struct {
	Agent        string                   `json:"agent"`
	Operator     string                   `json:"operator"`
	Purpose      robots.CrawlerPurpose    `json:"purpose"`
	Allowed      bool                     `json:"allowed"`
	Line         int                      `json:"line"`
	Access       aireport.Access          `json:"access"`
	Rule         string                   `json:"rule"`
	Group        string                   `json:"group"`
	ControlToken bool                     `json:"control_token"`
	Compliance   robots.CrawlerCompliance `json:"compliance"`
	Training     robots.Preference        `json:"training"`
	AIInput      robots.Preference        `json:"ai_input"`
	Search       robots.Preference        `json:"search"`
	Gaps         []string                 `json:"gaps,omitempty"`
}

func (a *app) writeAIRows(report *aireport.Report) {
	for _, c := range report.Crawlers {
		row := aiRow{
			Agent: c.Name, Operator: c.Operator, Purpose: c.Purpose,
			Allowed: c.Allowed, Line: c.Rule.Line, Access: c.Access, Rule: c.Rule.String(), Group: c.Group,
			ControlToken: c.ControlToken, Compliance: c.Compliance,
			Training: c.Usage.Training, AIInput: c.Usage.AIInput, Search: c.Usage.Search,
		}
		for _, gap := range report.Gaps {
			if slices.Contains(gap.Crawlers, c.Name) {
				row.Gaps = append(row.Gaps, gap.Message)
			}
		}
		writeJSON(a, row)
	}
	for _, gap := range report.Gaps {
		if !slices.ContainsFunc(report.Crawlers, func(c aireport.Crawler) bool { return slices.Contains(gap.Crawlers, c.Name) }) {
			a.note(gap.Message) // It belongs to no row.
		}
	}
}

var purposeHeadings = map[robots.CrawlerPurpose]string{
	robots.PurposeTraining: "Crawlers that collect content for training (training)",
	robots.PurposeAISearch: "Crawlers that index pages for AI answers (ai-search)",
	robots.PurposeUser:     "Crawlers that fetch a page when a person asks (user)",
}

func (a *app) writeAICrawlers(report *aireport.Report) {
	for _, purpose := range aireport.Purposes {
		var rows [][]string
		for _, c := range report.Crawlers {
			if c.Purpose == purpose {
				rows = append(rows, []string{string(c.Access), c.Name, c.Operator, describeAccess(c)})
			}
		}
		fmt.Fprintln(a.stdout, purposeHeadings[purpose])
		a.writeTable(rows)
		fmt.Fprintln(a.stdout)
	}
}

// describeAccess returns the rules behind a crawler's access, and any remark on the crawler.
func describeAccess(c aireport.Crawler) string {
	var text string
	switch {
	case c.Exception.Line > 0:
		text = ruleAtLine(c.Rule) + ", except " + ruleAtLine(c.Exception)
	case c.Rule.Line > 0:
		text = ruleAtLine(c.Rule)
	default:
		text = "no rule blocks it"
	}
	if c.Access == aireport.Unknown {
		text = "for the home page only: " + text
	}
	if c.ControlToken {
		text += " (controls use only; it fetches nothing)"
	}
	if caveat := agent.Lookup(c.Name).Caveat(); caveat != "" {
		text += " (" + strings.TrimSuffix(caveat, ".") + ")"
	}
	return text
}

func ruleAtLine(r robots.Rule) string {
	return fmt.Sprintf("line %d: %s", r.Line, printable.Short(r.String(), 100))
}

func (a *app) writeAIStatements(report *aireport.Report) {
	fmt.Fprintln(a.stdout, "What the file states about the home page, to a crawler that it does not name")
	for _, s := range report.Statements {
		fmt.Fprintf(a.stdout, "%-9s  %s\n", s.Topic, s.Answer)
		for _, detail := range s.Details {
			fmt.Fprintf(a.stdout, "    %s\n", detail)
		}
	}
	fmt.Fprintln(a.stdout, "Headers, meta tags and TDMRep can say more. To see those for a page, run: robots audit URL")
}

func (a *app) writeAIGaps(report *aireport.Report) {
	if len(report.Gaps) == 0 {
		return
	}
	fmt.Fprintln(a.stdout, "\n"+a.paint(yellow, "Gaps"))
	for _, gap := range report.Gaps {
		fmt.Fprintln(a.stdout, "-", gap.Message)
	}
}
