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
	rules := [2]*pathsearch.Rules{cr.reading.was.compile(cr.was), cr.reading.now.compile(cr.now)}
	search, isRepeat := c.verdictSearches[rules]
	if !isRepeat {
		search = c.searchVerdicts(cr, rules[0], rules[1])
		c.verdictSearches[rules] = search
	}
	var changes []Change
	for _, change := range search {
		if isRepeat && !c.budget.Spend(costOfChange(change)) {
			break
		}
		changes = append(changes, cr.asOwn(change))
	}
	return changes
}

func costOfChange(c Change) int {
	return costChange + costChangeByte*(len(c.Path)+len(c.Was.Rule.Pattern)+len(c.Now.Rule.Pattern))
}

func (c *comparison) searchVerdicts(cr crawler, was, now *pathsearch.Rules) []Change {
	var changes []Change
	for example := range pathsearch.AllDifferences(was, now, c.budget) {
		// Each example is confirmed by the matcher that crawlers call.
		change, ok := cr.judge(example.Path)
		if !ok || change.Was.Allowed == change.Now.Allowed {
			c.budget.Unsure = true
			continue
		}
		change.Filler = example.Filler
		changes = append(changes, change)
		c.budget.Spend(costOfChange(change))
	}
	if len(changes) > 0 && c.affectsWholeSite(cr.reading, was, now) {
		for i := range changes {
			changes[i].WholeSite = true
		}
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Now.Line, b.Now.Line), cmp.Compare(a.Was.Line, b.Was.Line), strings.Compare(a.Path, b.Path))
	})
	return changes
}

// judge returns both decisions on a path, which may be the same. It reports false
// if the matcher refused the path or gave up on it.
func (cr crawler) judge(path string) (change Change, ok bool) {
	change = Change{Agent: cr.name, Path: path, Was: cr.was.Explain(path), Now: cr.now.Explain(path), Dialect: cr.reading.dialect}
	return change, isVerdict(change.Was) && isVerdict(change.Now)
}

// isVerdict reports whether d is what the file says. Only a rule can block a path.
func isVerdict(d robots.Decision) bool { return d.Allowed || d.Reason == robots.MatchedRule }

// affectsWholeSite computes Change.WholeSite.
func (c *comparison) affectsWholeSite(r *reading, was, now *pathsearch.Rules) bool {
	return c.isUniform(r.now, now, false) || c.isUniform(r.was, was, false) && c.isUniform(r.now, now, true)
}

// isUniform reports whether the rules are known to give every path one verdict.
func (c *comparison) isUniform(v *version, rules *pathsearch.Rules, allowed bool) bool {
	root, ok := rules.Allows("/", c.budget)
	if !ok || root != allowed {
		return false
	}
	for range pathsearch.Differences(rules, v.uniform(allowed), c.budget) {
		return false
	}
	return !c.budget.Incomplete()
}
