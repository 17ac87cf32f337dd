package lint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/diff"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
)

// ErrCannotFix is wrapped by every error of [Fix].
var ErrCannotFix = errors.New("lint: cannot fix the file")

// A FixResult is a corrected robots.txt, and an account of the corrections.
type FixResult struct {
	// Text is the corrected file. Every byte outside the changed lines is as it was.
	Text []byte
	// Changes lists the fixes by line. A line can be fixed more than once.
	Changes []Change
	// Effect says which paths have another verdict in Text, and which records
	// differ, as each crawler reads the file.
	Effect diff.Result
}

// A Change is one fix that was applied.
type Change struct {
	Line int    `json:"line"` // in the original file
	Code Code   `json:"code"`
	Was  string `json:"was"` // the line, with the file's own bytes
	Now  string `json:"now"` // one or more lines, separated by "\n"
}

// Fix applies the fixes that leave no doubt, which are those of the findings with
// [Finding.AutoFix] set. It repeats that until none is left, so fixing the result
// again changes nothing. It never closes the site to any crawler.
//
// Fix refuses a file that is in UTF-16, is HTML or XML, or is larger than 500 KiB,
// and one that still needs fixes after ten rounds. It does not change src.
func Fix(src []byte) (FixResult, error) { return Config{}.Fix(src) }

// maxRounds bounds the work of Fix. A round applies at most one fix to each line.
const maxRounds = 10

// Fix is like the function [Fix], with the settings of c.
func (c Config) Fix(src []byte) (FixResult, error) {
	original := readDocument(src)
	doc := original
	var changes []Change
	var history [][]int // for each round, the origins that apply returned
	for range maxRounds {
		if err := doc.checkRewritable(); err != nil {
			return FixResult{}, err
		}
		fixes := c.nextFixes(doc)
		if len(fixes) == 0 {
			return newFixResult(original, doc, changes)
		}
		for _, fix := range fixes {
			number := fix.Line
			for _, origins := range slices.Backward(history) {
				number = origins[number-1]
			}
			changes = append(changes, Change{Line: number, Code: fix.Code, Was: doc.lineAt(fix.Line).text, Now: fix.Fix})
		}
		text, origins := doc.apply(fixes)
		doc, history = readDocument(text), append(history, origins)
	}
	return FixResult{}, fmt.Errorf("%w: it has too many mistakes that depend on each other", ErrCannotFix)
}

func newFixResult(before, after *document, changes []Change) (FixResult, error) {
	if len(changes) == 0 {
		return FixResult{Text: bytes.Clone(after.src)}, nil
	}
	effect, err := diff.Sources(before.src, after.src, diff.Options{})
	if err != nil {
		return FixResult{}, fmt.Errorf("%w: %w", ErrCannotFix, err)
	}
	// A name that was corrected, such as "Google Bot", is not a crawler that loses its rules.
	wasMistake := func(name string) bool { return before.isNamed(name) && !after.isNamed(name) && !agent.IsObeyed(name) }
	effect.Verdicts = slices.DeleteFunc(effect.Verdicts, func(c diff.Change) bool { return wasMistake(c.Agent) })
	effect.Records = slices.DeleteFunc(effect.Records, func(c diff.RecordChange) bool { return wasMistake(c.Agent) })
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Line, b.Line) })
	return FixResult{Text: after.src, Changes: changes, Effect: effect}, nil
}

// checkRewritable returns an error if the document must not be fixed automatically.
func (d *document) checkRewritable() error {
	switch {
	case d.isUTF16():
		return fmt.Errorf("%w: it is in UTF-16; save it as UTF-8 first", ErrCannotFix)
	case d.isTooLarge():
		return fmt.Errorf("%w: it is, or would become, larger than %d KiB", ErrCannotFix, dialect.EngineLimit>>10)
	case d.isWebPage:
		return fmt.Errorf("%w: it is %s", ErrCannotFix, d.markupKind())
	}
	return nil
}

// nextFixes returns automatic fixes for different lines that are safe together.
func (c Config) nextFixes(doc *document) []*report {
	reports := slices.DeleteFunc(c.runChecks(doc), func(r *report) bool { return !r.isSafe() })
	reviewer := newReviewer(doc)
	reviewer.review(reports)
	fixes := slices.DeleteFunc(reports, func(r *report) bool { return !r.AutoFix })
	fixes = slices.CompactFunc(fixes, func(a, b *report) bool { return a.Line == b.Line })

	// Each fix is safe alone, but two can close the site together: one mends
	// "User-agen: *", and the other mends "Disallop: /". The rest wait for the next
	// round, where they are reviewed again.
	for ; len(fixes) > 1; fixes = fixes[:len(fixes)/2] {
		var together objections
		reviewer.try(fixes, pathsearch.NewBudget(searchBudget), &together)
		if together.isSafe() {
			break
		}
	}
	return fixes
}

// apply returns the text with the fixes applied, and for each of its lines the number
// of the line that it comes from. The fixes must be for different lines, in order.
func (d *document) apply(fixes []*report) (text []byte, origins []int) {
	if bytes.HasPrefix(d.src, []byte(content.BOM)) {
		text = []byte(content.BOM)
	}
	firstEnd := "" // stands in for the line end that the last line may lack
	for s := newScanner(d.src, dialect.RFC9309); s.Scan(); {
		end := s.Raw()[len(s.Text):]
		if firstEnd == "" {
			firstEnd = string(end)
		}
		origins = append(origins, s.Number)
		if len(fixes) == 0 || fixes[0].Line != s.Number {
			text = append(text, s.Raw()...)
			continue
		}
		lines := strings.Split(fixes[0].Fix, "\n")
		text = append(text, strings.Join(lines, cmp.Or(string(end), firstEnd, "\n"))+string(end)...)
		origins = append(origins, slices.Repeat([]int{s.Number}, len(lines)-1)...)
		fixes = fixes[1:]
	}
	return text, origins
}
