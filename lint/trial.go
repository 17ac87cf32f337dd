package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
)

// A trial compares a document with a copy that has some fixes applied.
type trial struct {
	before, after      [dialect.Count]*robots.File
	oldLines, newLines map[int]bool // the lines that the fixes replace, and those that they write
	budget             *pathsearch.Budget
	compared           map[string]bool // pairs of rule lists
	undecided          bool            // a search could not finish
}

func newTrial(d *document, fixes []*report, budget *pathsearch.Budget) *trial {
	t := &trial{
		before: d.files, budget: budget,
		oldLines: make(map[int]bool), newLines: make(map[int]bool), compared: make(map[string]bool),
	}
	text := d.apply(fixes)
	for id := range dialect.Count {
		t.after[id] = parse(text, id)
	}
	shift := 0
	for _, fix := range fixes {
		t.oldLines[fix.Line] = true
		added := strings.Count(fix.Fix, "\n")
		for i := range added + 1 {
			t.newLines[fix.Line+shift+i] = true
		}
		shift += added
	}
	return t
}

// effectOnWholeSite finds out whether the fixes close the site to a crawler, in
// any dialect, or open a site that was closed to it.
func (t *trial) effectOnWholeSite(crawler string) effect {
	var e effect
	for id := range dialect.Count {
		before, after := t.before[id].For(crawler), t.after[id].For(crawler)
		for _, path := range wholeSitePaths {
			was, now := before.Allowed(path), after.Allowed(path)
			switch {
			case was == now:
			case was && (crawler == agent.Star || slices.Contains(searchEngines, crawler)):
				affected := quote(crawler)
				if !t.before[agent.Lookup(crawler).Dialect].Allowed(crawler, path) {
					affected = "more crawlers" // this one already reads the line as it was meant
				}
				return effect{harmful, fmt.Sprintf("block %s for %s", describeWholeSitePath(path), affected)}
			case was || id == dialect.RFC9309:
				e.risk = needsReview
			}
		}
	}
	return e
}

func describeWholeSitePath(path string) string {
	switch {
	case path == "/":
		return "the home page"
	case strings.HasSuffix(path, ".css") || strings.HasSuffix(path, ".js"):
		return "styles or scripts"
	}
	return "most pages"
}

// effectOnOtherRules finds out whether the fixes let a crawler fetch a path that
// some other line blocked, in one dialect. That happens when they change the groups.
func (t *trial) effectOnOtherRules(crawler string, id dialect.ID) effect {
	before, after := t.before[id].For(crawler), t.after[id].For(crawler)
	oldList, newList := before.List(), after.List()
	t.budget.Spend(costPerRule * (len(oldList) + len(newList)))
	if slices.EqualFunc(oldList, newList, isSameRule) {
		return effect{}
	}
	leavesGroup := before.Agent() != after.Agent()
	key := fmt.Sprint(id, leavesGroup, linesOf(oldList), linesOf(newList))
	if t.compared[key] {
		return effect{}
	}
	t.compared[key] = true

	t.budget.Unsure = false
	oldRules := pathsearch.NewRules(oldList, id, t.budget)
	newRules := pathsearch.NewRules(newList, id, t.budget)
	for path := range pathsearch.Differences(oldRules, newRules, t.budget) {
		was, now := before.Explain(path), after.Explain(path)
		isStillObeyed := func(r robots.Rule) bool { return isSameRule(r, was.Rule) }
		switch {
		case was.Allowed || !now.Allowed:
		case leavesGroup:
			return effect{harmful, fmt.Sprintf("let %s fetch %s despite line %d", quote(crawler), quote(path), was.Line)}
		case t.oldLines[was.Line]:
			// The mistake itself blocked the path.
		case t.newLines[now.Line] && slices.ContainsFunc(newList, isStillObeyed):
			// A corrected Allow line makes the exception that it was written for.
		default:
			// The rule has moved to the crawler that it was written for.
			return effect{risk: needsReview}
		}
	}
	t.undecided = t.undecided || t.budget.Unsure
	return effect{}
}

func isSameRule(a, b robots.Rule) bool { return a.Allow == b.Allow && a.Pattern == b.Pattern }

func linesOf(rules []robots.Rule) []int {
	lines := make([]int, len(rules))
	for i, r := range rules {
		lines[i] = r.Line
	}
	return lines
}
