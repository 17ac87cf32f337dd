package lint

import (
	"fmt"
	"slices"
)

// A Finding is one mistake in a file, or one thing that may be a mistake.
type Finding struct {
	Line     int      `json:"line"`
	Column   int      `json:"column"` // in bytes, from 1
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"` // safe to print

	// Fix is the text that should replace the line. It is empty if the meaning of
	// the line is in doubt, or if the correction could do harm. It can have several
	// lines, and it keeps the file's own bytes, so it may not be safe to print.
	Fix string `json:"fix,omitempty"`
	// AutoFix reports whether the function [Fix] applies this fix. If it is false,
	// a person should review the fix first, and Message ends with what it may do.
	AutoFix bool `json:"auto_fix,omitempty"`
	// Path is an example of a path that is affected, if the finding has one.
	Path string `json:"path,omitempty"`
}

// String returns "line:column: severity: message [code]".
func (f Finding) String() string {
	return fmt.Sprintf("%d:%d: %v: %s [%s]", f.Line, f.Column, f.Severity, f.Message, f.Code)
}

// A Severity says how likely it is that a [Finding] needs attention.
type Severity uint8

// The severities, from the least to the most severe.
const (
	Hint    Severity = iota // often deliberate, or harmless
	Warning                 // probably not what was meant
	Error                   // the line, or the file, does not work
)

var severityNames = []string{Hint: "hint", Warning: "warning", Error: "error"}

// String returns "hint", "warning" or "error".
func (s Severity) String() string {
	if s > Error {
		return fmt.Sprintf("Severity(%d)", s)
	}
	return severityNames[s]
}

// MarshalText returns the same as [Severity.String].
func (s Severity) MarshalText() ([]byte, error) {
	if s > Error {
		return nil, fmt.Errorf("lint: %d is not a valid Severity", s)
	}
	return []byte(s.String()), nil
}

// UnmarshalText reads what [Severity.MarshalText] writes.
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, string(text))
	if i < 0 {
		return fmt.Errorf("lint: unknown severity %q; use hint, warning or error", text)
	}
	*s = Severity(i)
	return nil
}

// A Config holds the settings for checking and fixing. The zero value runs every check.
type Config struct {
	// Ignore lists the codes that are neither reported nor fixed.
	Ignore []Code
}

// Check returns the findings for a robots.txt, sorted by line and column.
// A comment such as "# lint:ignore site-blocked" silences a code on one line.
//
// Check reads at most robots.DefaultMaxSize bytes, lists at most 1,000 findings
// with the same code and severity, and does a bounded amount of searching. If it
// reaches a limit, it reports a finding with the code [Incomplete].
func Check(src []byte) []Finding { return Config{}.Check(src) }

// Check is like the function [Check], with the settings of c.
func (c Config) Check(src []byte) []Finding {
	doc := readDocument(src)
	reports := c.limitReports(c.runChecks(doc))
	newReviewer(doc).review(reports)
	var findings []Finding
	for _, r := range reports {
		findings = append(findings, r.Finding)
	}
	return findings
}
