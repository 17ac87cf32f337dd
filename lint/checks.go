package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/printable"
)

// Limits on the work and on the output.
const (
	// searchBudget is the work that one search may do. A unit of pathsearch.Budget
	// is about a nanosecond.
	searchBudget = 1e9
	// maxReports is the number of findings listed with the same code and severity.
	maxReports = 1000
)

// A pass is one run of one check over a document.
type pass struct {
	*document
	code    Code
	codes   []Code // of all checks, since a check cannot refer to the table that holds it
	budget  *pathsearch.Budget
	reports []*report
}

// A position is a line and a column, both counted from 1.
type position struct{ line, column int }

var startOfFile = position{1, 1}

// A report is a finding whose fix has not been reviewed yet.
type report struct {
	Finding
	objections
	otherLine int // another line that may be the cause, or 0; yieldsTo applies to it too
}

// report adds a finding with the code of the running check.
func (p *pass) report(at position, severity Severity, format string, args ...any) *report {
	r := newReport(at, p.code, severity, fmt.Sprintf(format, args...))
	p.reports = append(p.reports, r)
	return r
}

func newReport(at position, code Code, severity Severity, message string) *report {
	return &report{Finding: Finding{Line: at.line, Column: at.column, Code: code, Severity: severity, Message: message}}
}

// fix proposes a replacement for the line. reviewer.review may still withdraw it.
func (r *report) fix(text string) *report {
	r.Fix = text
	return r
}

// reportPath adds a finding about the value on the line with the given number, with an
// example of a path that is affected.
func (p *pass) reportPath(number int, path string, severity Severity, format string, args ...any) *report {
	r := p.report(p.atValueOf(number), severity, format, args...)
	r.Path = path
	return r
}

// quote makes text from the file fit for a message.
func quote(s string) string { return printable.Quote(s, 80) }

// runChecks runs the checks, and returns the sorted reports that are
// neither ignored nor explained better by another report.
func (c Config) runChecks(doc *document) []*report {
	var reports []*report
	codes := Codes()
	yieldsTo := make(map[Code][]Code)
	for _, check := range checks {
		p := &pass{document: doc, code: check.code, codes: codes, budget: pathsearch.NewBudget(searchBudget)}
		check.run(p)
		reports = append(reports, p.reports...)
		yieldsTo[check.code] = check.yieldsTo

		// The finding is as severe as the worst one that may have been missed.
		if p.budget.Incomplete() && !c.ignores(check.code) {
			message := fmt.Sprintf("the rules are too many or too complex to finish the check for %s", check.code)
			reports = append(reports, newReport(startOfFile, Incomplete, check.worst, message))
		}
	}

	worst := make(map[codeOnLine]Severity)
	for _, r := range reports {
		key := codeOnLine{r.Code, r.Line}
		worst[key] = max(worst[key], r.Severity)
	}
	silenced := doc.silencedCodes()
	reports = slices.DeleteFunc(reports, func(r *report) bool {
		replaces := func(other codeOnLine) bool {
			severity, isReported := worst[other]
			return isReported && (severity > Hint || r.Severity == Hint)
		}
		isBetter := func(code Code) bool {
			return replaces(codeOnLine{code, r.Line}) || replaces(codeOnLine{code, r.otherLine})
		}
		return c.ignores(r.Code) || silenced[codeOnLine{r.Code, r.Line}] || slices.ContainsFunc(yieldsTo[r.Code], isBetter)
	})

	slices.SortFunc(reports, func(a, b *report) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	})
	return reports
}

type codeOnLine struct {
	code Code
	line int
}

func (c Config) ignores(code Code) bool { return slices.Contains(c.Ignore, code) }

// limitReports keeps the first maxReports reports with each code and severity, and
// puts a notice in the place of the next.
func (c Config) limitReports(reports []*report) []*report {
	type category struct {
		code     Code
		severity Severity
	}
	counts := make(map[category]int)
	var kept []*report
	for _, r := range reports {
		key := category{r.Code, r.Severity}
		counts[key]++
		switch {
		case counts[key] <= maxReports:
			kept = append(kept, r)
		case counts[key] == maxReports+1 && !c.ignores(Incomplete):
			message := fmt.Sprintf("only the first %d findings of %s are listed", maxReports, r.Code)
			kept = append(kept, newReport(position{r.Line, r.Column}, Incomplete, r.Severity, message))
		}
	}
	return kept
}
