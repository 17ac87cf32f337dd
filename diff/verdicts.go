package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/pathsearch"
)

// verdictChanges returns the changes of verdict for one crawler.
func (c *comparison) verdictChanges(cr crawler) []Change {
	was, now := cr.compile()
	var changes []Change
	for example := range pathsearch.AllDifferences(was, now, c.budget) {
		// Each example is confirmed by the matcher that crawlers call.
		change := Change{Path: example.Path, Filler: example.Filler}
		change.Was, change.Now = cr.was.Explain(example.Path), cr.now.Explain(example.Path)
		if !isVerdict(change.Was) || !isVerdict(change.Now) || change.Was.Allowed == change.Now.Allowed {
			c.budget.Unsure = true
			continue
		}
		changes = append(changes, change)
		c.budget.Spend(change.cost())
	}
	if len(changes) > 0 && (c.isUniform(now, false) || c.isUniform(was, false) && c.isUniform(now, true)) {
		for i := range changes {
			changes[i].WholeSite = true
		}
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Now.Line, b.Now.Line), cmp.Compare(a.Was.Line, b.Was.Line), strings.Compare(a.Path, b.Path))
	})
	return changes
}

// isVerdict reports whether d is what the file says. Only a rule can block a path.
func isVerdict(d robots.Decision) bool { return d.Allowed || d.Reason == robots.MatchedRule }

// isUniform reports whether the rules are known to give every path one verdict.
func (c *comparison) isUniform(rules *pathsearch.Rules, allowed bool) bool {
	root, ok := rules.Allows("/", c.budget)
	return ok && root == allowed && rules.Exception(allowed, c.budget) == "" && !c.budget.Incomplete()
}
