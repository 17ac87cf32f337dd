package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/robots/robots/diff"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/lint"
)

// A lintRow is a finding in the JSON output. Only the rows about -fix have a kind.
type lintRow struct {
	File string `json:"file"`
	lint.Finding
}

type lintFixedRow struct {
	File string `json:"file"`
	Kind string `json:"kind"`
	lint.Change
}

type lintVerdictRow struct {
	File    string `json:"file"`
	Kind    string `json:"kind"`
	Agent   string `json:"agent"`
	Path    string `json:"path"`
	Allowed bool   `json:"allowed"`
}

func (r *lintRun) printFindings(source string, list []lint.Finding) {
	name := sourceName(source)
	if !r.json && !r.github {
		list = joinDuplicates(list)
	}
	for _, f := range list {
		label := "fix, after review"
		if f.AutoFix {
			label = "fix"
		}
		switch {
		case r.json:
			writeJSON(r.app, lintRow{name, f})
		case r.github:
			r.annotate(f.Severity, source, f.Line, f.Column, string(f.Code), f.Message+labelLines(label, f.Fix))
		default:
			severity := r.paint(severityColours[f.Severity], f.Severity.String())
			r.writeLine("%s:%d:%d: %s: %s [%s]", printable.String(name), f.Line, f.Column, severity, f.Message, f.Code)
			r.writeLines(label, green, f.Fix)
		}
	}
}

func (r *lintRun) printFixes(source string, result lint.FixResult) {
	name := sourceName(source)
	switch {
	case r.json:
		for _, c := range result.Changes {
			writeJSON(r.app, lintFixedRow{name, "fixed", c})
		}
		for _, c := range result.Effect.Verdicts {
			writeJSON(r.app, lintVerdictRow{name, "verdict", c.Agent, c.Path, c.Now.Allowed})
		}
	case r.github:
		for _, c := range result.Changes {
			r.annotate(lint.Hint, source, c.Line, 1, string(c.Code), "fixed"+labelLines("was", c.Was)+labelLines("now", c.Now))
		}
		r.annotate(lint.Hint, source, 1, 1, "effect of the fixes", strings.Join(describeEffect(result.Effect), "\n"))
	default:
		for _, c := range result.Changes {
			r.writeLine("%s:%d: fixed [%s]", printable.String(name), c.Line, c.Code)
			r.writeLines("was", red, c.Was)
			r.writeLines("now", green, c.Now)
		}
		for _, sentence := range describeEffect(result.Effect) {
			r.writeLine("%s: %s", printable.String(name), r.readable(sentence))
		}
	}
}

// joinDuplicates returns the findings with one in place of all those for duplicate rules.
func joinDuplicates(list []lint.Finding) []lint.Finding {
	var joined []lint.Finding
	var lines []string
	for _, f := range list {
		if f.Code == lint.Duplicate {
			lines = append(lines, strconv.Itoa(f.Line))
		}
		if f.Code != lint.Duplicate || len(lines) == 1 {
			joined = append(joined, f)
		}
	}
	if len(lines) > 1 {
		first := slices.IndexFunc(joined, func(f lint.Finding) bool { return f.Code == lint.Duplicate })
		joined[first].Message = fmt.Sprintf("%d rules repeat an earlier rule and change no verdict, on lines %s; "+
			"if you remove them, keep one rule in each group", len(lines), printable.List(lines, 10))
	}
	return joined
}

// describeEffect returns one printable sentence for each effect of the fixes.
func describeEffect(effect diff.Result) []string {
	var sentences []string
	for _, c := range effect.Verdicts {
		sentences = append(sentences, fmt.Sprintf("now %s for %s: paths such as %s", verdictOf(c.Now), c.Agent, c.Path))
	}
	if len(effect.Verdicts) == 0 && !effect.Incomplete {
		sentences = append(sentences, "no path changes its verdict")
	}
	for _, c := range effect.Records {
		what := string(c.Key)
		if c.Agent != "" {
			what += " for " + c.Agent
		}
		sentences = append(sentences, fmt.Sprintf("%s was %s, is now %s", what, cmp.Or(c.Was, "none"), cmp.Or(c.Now, "none")))
	}
	return mapped(sentences, func(sentence string) string { return printable.Short(sentence, 1000) })
}

// printableLines returns the lines of a text from the file, made safe to print.
func printableLines(text string) []string {
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(text, "\t", " ")))
	return mapped(lines, func(line string) string { return printable.Short(strings.TrimSuffix(line, "\n"), 500) })
}

// writeLines writes lines of the file. It does not wrap them, so that they can be copied.
func (r *lintRun) writeLines(label string, c colour, text string) {
	for _, line := range printableLines(text) {
		fmt.Fprintf(r.stdout, "    %s: %s\n", label, r.paint(c, line))
	}
}

// labelLines returns the lines of text, each after a line break and a label.
func labelLines(label, text string) string {
	var b strings.Builder
	for _, line := range printableLines(text) {
		fmt.Fprintf(&b, "\n%s: %s", label, line)
	}
	return b.String()
}

var (
	githubLevels = map[lint.Severity]string{lint.Hint: "notice", lint.Warning: "warning", lint.Error: "error"}

	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotate prints a workflow command, which GitHub Actions shows as an annotation:
//
//	::error file=robots.txt,line=2,col=11,title=no-leading-slash::every path starts with /, ...
//
// Every line of output is such a command, so text from the file cannot start one.
func (r *lintRun) annotate(severity lint.Severity, source string, line, column int, title, message string) {
	name := printable.String(sourceName(source))
	place := ""
	if source == "-" || isURL(source) {
		// There is no file in the repository to attach the annotation to.
		message = fmt.Sprintf("%s:%d:%d: %s", name, line, column, message)
	} else {
		file := printable.String(filepath.ToSlash(filepath.Clean(source)))
		place = fmt.Sprintf("file=%s,line=%d,col=%d,", githubProperty.Replace(file), line, column)
	}
	fmt.Fprintf(r.stdout, "::%s %stitle=%s::%s\n", githubLevels[severity], place, githubProperty.Replace(title), githubMessage.Replace(message))
}
