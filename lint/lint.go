// Package lint finds the mistakes in a robots.txt, and says what crawlers will do
// about each. docs/lint.md lists the codes.
//
// It reads lines with the parser's own tokenizer and puts its questions to the
// real matcher, so what it reports is what package robots does.
package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/robots/robots/internal/printable"
)

// A Finding is one thing worth knowing about a file.
type Finding struct {
	Line     int      `json:"line"`
	Column   int      `json:"column"` // in bytes, from 1
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"` // safe to print

	// Fix is what should stand in place of the line, if that is plain. It can be
	// several lines, and keeps the file's own bytes, so it may not be safe to print.
	Fix string `json:"fix,omitempty"`
	// Path is one that shows the trouble, if the finding has one.
	Path string `json:"path,omitempty"`
}

// String returns "line:column: severity: message [code]".
func (f Finding) String() string {
	return fmt.Sprintf("%d:%d: %v: %s [%s]", f.Line, f.Column, f.Severity, f.Message, f.Code)
}

// A Severity says how sure it is that a [Finding] needs attention.
type Severity uint8

// The severities.
const (
	Hint    Severity = iota // often deliberate, or harmless
	Warning                 // probably not what was meant
	Error                   // the line, or the file, does not work
)

var severities = []string{"hint", "warning", "error"}

// String returns "hint", "warning" or "error".
func (s Severity) String() string { return severities[min(s, Error)] }

// MarshalText returns the same as [Severity.String].
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what [Severity.MarshalText] writes.
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severities, string(text))
	if i < 0 {
		return fmt.Errorf("lint: unknown severity %q", text)
	}
	*s = Severity(i)
	return nil
}

// A Code names a kind of [Finding]. Codes do not change between releases.
type Code string

// Codes for the file as a whole.
const (
	HTMLPage   Code = "html-page"
	UTF16      Code = "utf-16"
	TooLarge   Code = "too-large"
	Incomplete Code = "incomplete"
)

// Codes for lines that crawlers drop or guess at.
const (
	MisspeltKey     Code = "misspelt-key"
	UnknownKey      Code = "unknown-key"
	LookAlike       Code = "look-alike"
	InvisibleSpace  Code = "invisible-space"
	MissingColon    Code = "missing-colon"
	TwoRecords      Code = "two-records"
	NotARecord      Code = "not-a-record"
	BeforeAnyAgent  Code = "before-any-agent"
	AgentList       Code = "agent-list"
	AgentWildcard   Code = "agent-wildcard"
	AgentName       Code = "agent-name"
	Obsolete        Code = "obsolete"
	InvalidValue    Code = "invalid-value"
	RelativeSitemap Code = "relative-sitemap"
	NeedsPunycode   Code = "needs-punycode"
)

// Codes for rules that cannot work.
const (
	NoLeadingSlash Code = "no-leading-slash"
	FullURL        Code = "full-url"
	DollarInside   Code = "dollar-inside"
	SeveralPaths   Code = "several-paths"
	CutAtHash      Code = "cut-at-hash"
	Duplicate      Code = "duplicate"
	NeverDecides   Code = "never-decides"
)

// Codes for what works, but perhaps not as meant.
const (
	FusedGroup     Code = "fused-group"
	DropsStarRules Code = "drops-star-rules"
	SiteBlocked    Code = "site-blocked"
	AssetsBlocked  Code = "assets-blocked"
	LongDelay      Code = "long-delay"
	DialectsDiffer Code = "dialects-differ"
)

// Check returns the findings for a robots.txt, by line and column.
//
// It reads at most robots.DefaultMaxSize bytes, lists at most 1,000 findings of
// one code and severity, and does a bounded amount of searching. It says so, with
// the code [TooLarge] or [Incomplete], if it meets one of those limits.
func Check(src []byte) []Finding {
	r := &report{counts: make(map[kind]int), flawed: make(map[int]bool)}
	checkMeaning(r, src, checkLines(r, src))
	slices.SortStableFunc(r.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return r.findings
}

const maxPerKind = 1000

type kind struct {
	code     Code
	severity Severity
}

type report struct {
	findings []Finding
	counts   map[kind]int
	flawed   map[int]bool // lines that have a warning or an error
}

// A position is a line and a column.
type position struct{ line, column int }

// add reports a finding. The result is for setting its Fix or Path at once.
func (r *report) add(at position, severity Severity, code Code, format string, args ...any) *Finding {
	if severity > Hint {
		r.flawed[at.line] = true
	}
	k := kind{code, severity}
	if r.counts[k]++; r.counts[k] > maxPerKind {
		if r.counts[k] == maxPerKind+1 && code != Incomplete {
			r.add(at, Hint, Incomplete, "further findings like these %d of %s are not listed", maxPerKind, code)
		}
		return new(Finding)
	}
	r.findings = append(r.findings, Finding{
		Line: at.line, Column: at.column, Code: code, Severity: severity, Message: fmt.Sprintf(format, args...),
	})
	return &r.findings[len(r.findings)-1]
}

// quote makes text from the file fit for a message.
func quote(s string) string { return `"` + printable.Short(s, 80) + `"` }
