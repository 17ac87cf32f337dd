package pathsearch

import (
	"iter"
	"math"

	"github.com/robots/robots/internal/pattern"
)

// AllDifferences yields one example for each pair of a rule of a and a rule of b
// that decide some path with different verdicts. "No rule" counts as a rule.
//
// The sets may be in different dialects. If those escape a rule's characters
// differently, that rule is tried on just one path, so some pairs may be missed.
func AllDifferences(a, b *Rules, budget *Budget) iter.Seq[Example] {
	return pairing{own: a, other: b, budget: budget}.bothWays
}

// Differences is a faster [AllDifferences] for callers that do not need every
// pair. It yields at most one path for each rule that only one of the sets has.
// If any path is allowed by a and blocked by b, so is one of those it yields, and
// likewise the other way round.
func Differences(a, b *Rules, budget *Budget) iter.Seq[string] {
	return func(yield func(string) bool) {
		p := pairing{own: a, other: b, onePerRule: true, budget: budget}
		p.bothWays(func(e Example) bool { return yield(e.Path) })
	}
}

// Exception returns a path that does not have the given verdict, or "" if it finds none.
func (rs *Rules) Exception(allowed bool, budget *Budget) string {
	var uniform []Source
	if !allowed {
		uniform = []Source{{Pattern: "/"}}
	}
	for path := range Differences(rs, NewRules(uniform, rs.table.Dialect, budget), budget) {
		return path
	}
	return ""
}

// A pairing takes each rule that own has and other lacks, and pairs it with its
// rivals: the rules of other that have the opposite verdict. No other pair can differ.
// If both rules of a pair were in both sets, each would have to outrank the other.
type pairing struct {
	own, other *Rules
	onePerRule bool // stop at a rule's first difference
	sharedOnly bool // leave out the rivals that own lacks
	budget     *Budget
}

// bothWays runs p, and then runs it with the sets exchanged.
func (p pairing) bothWays(yield func(Example) bool) {
	if p.own.Equal(p.other, p.budget) || !p.run(yield) {
		return
	}
	// The first run has already paired the rules that only one set has with all of the other.
	p.own, p.other, p.sharedOnly = p.other, p.own, true
	p.run(yield)
}

// run returns false if it was stopped by yield or by the budget.
func (p pairing) run(yield func(Example) bool) bool {
	byVerdict := make(map[bool]headIndex) // Most edits need only one of the two.
	for _, r := range p.own.rules {
		if p.budget.Exhausted() {
			return false
		}
		if p.other.has[r.identity] {
			continue
		}
		if _, ok := byVerdict[!r.permits]; !ok {
			byVerdict[!r.permits] = p.rivals(!r.permits)
		}
		for example := range p.differences(r, byVerdict[!r.permits]) {
			if !yield(example) {
				return false
			}
			if p.onePerRule {
				break
			}
		}
	}
	return true
}

// rivals returns the rivals that have the given verdict.
func (p pairing) rivals(permits bool) headIndex {
	var list []rival
	for _, r := range p.other.rules {
		isPaired := r.permits == permits && (!p.sharedOnly || p.own.has[r.identity])
		if isPaired && !p.budget.Exhausted() && !p.escapesDiffer(r) {
			list = append(list, rival{rule: r, floor: p.own.bestCover(r, p.budget)})
		}
	}
	return newHeadIndex(list)
}

// differences yields a path for each rival that disagrees with r.
func (p pairing) differences(r *rule, rivals headIndex) iter.Seq[Example] {
	return func(yield func(Example) bool) {
		alone := find(p.budget, goal{p.own, r})
		if !alone.found() && !alone.unsure {
			return // The rule decides no path at all.
		}
		if p.escapesDiffer(r) {
			allowed, ok := p.other.Allows(alone.example.Path, p.budget)
			if alone.found() && ok && allowed != r.permits {
				yield(alone.example)
			}
			return
		}

		// Most pairs are ruled out by two comparisons, without a search.
		floor := p.other.bestCover(r, p.budget)
		for rival := range rivals.near(r.head, p.budget) {
			if rival.match < floor || r.match < rival.floor {
				continue
			}
			s := find(p.budget, goal{p.own, r}, goal{p.other, rival.rule})
			if s.found() && !yield(s.example) {
				return
			}
		}
	}
}

// escapesDiffer reports whether just one of the two dialects would change the
// literal text of r if it stood in a path. No layout then suits both sets.
func (p pairing) escapesDiffer(r *rule) bool {
	if p.own.table.Dialect == p.other.table.Dialect {
		return false
	}
	path := fill(string(widen("/"+r.glob)), fillers[0]).Path
	return p.own.keepsAsIs(path) != p.other.keepsAsIs(path)
}

// bestCover returns a rule of rs that matches every path that r matches, the
// higher the better, or 0 if it finds none. No lower rule of rs can decide any of
// those paths. The rule r may be of another set.
func (rs *Rules) bestCover(r *rule, budget *Budget) pattern.Match {
	// A rule that matches a glob's own layout covers all of its gaps with wildcards.
	cover := pattern.Match(math.MaxUint64)
	for _, rest := range afterSlash(r.glob) {
		match, _ := rs.decide(widen("/"+rest), budget)
		cover = min(cover, match)
	}
	return max(cover, rs.byGlob[r.glob])
}

// widen makes a layout of a glob, with a gap for each byte that has two spellings.
func widen(glob string) []byte {
	layout := []byte(glob)
	for i, c := range layout {
		if c >= pattern.Either {
			layout[i] = gap
		}
	}
	return layout
}
