package pathsearch

import (
	"iter"

	"github.com/robots/robots/internal/pattern"
)

// Differences yields one path for each pair of a rule of a and a rule of b that
// decide some path with different verdicts. "No rule" counts as a rule.
//
// If both of a pair were in both sets, each would outrank the other. So only
// pairs with a rule that the other set lacks are searched.
func Differences(a, b *Rules, budget *Budget) iter.Seq[string] {
	return func(yield func(string) bool) {
		budget.Spend(500 * (len(a.rules) + len(b.rules)))
		_ = differences(a, b, true, budget, yield) && differences(b, a, false, budget, yield)
	}
}

// differences pairs the rules that only own has with those of other: with all of
// them, or just those that both have. It returns false if it was stopped.
func differences(own, other *Rules, all bool, budget *Budget, yield func(string) bool) bool {
	opposite := map[bool]byHead{true: other.withVerdict(false), false: other.withVerdict(true)}
	for _, r := range own.rules {
		if other.has[r.identity] {
			continue
		}
		if s := find(budget, goal{own, r}); s.found == "" && !s.unsure {
			continue // it decides nothing even alone
		}
		for rival := range opposite[r.permits].near(r.head, budget) {
			if shared := own.has[rival.identity]; !budget.Spend(50) || shared && rival.rank > r.rank || !shared && !all {
				continue
			}
			if s := find(budget, goal{own, r}, goal{other, rival}); s.found != "" && !yield(s.found) {
				return false
			}
		}
	}
	return budget.Left > 0
}

// A RuleOutcome is what becomes of a rule among the others of its set.
type RuleOutcome struct {
	Line int
	Path string // one that the rule decides, or "" if there is none
	// Without a Path, the line of a rule that decides in its place, or 0 if no
	// URL matches it at all.
	BeatenBy int
}

// Outcomes yields the fate of each rule that can match and is not a repeat. It stops
// early if the budget runs out.
func (rs *Rules) Outcomes(budget *Budget) iter.Seq[RuleOutcome] {
	return func(yield func(RuleOutcome) bool) {
		for _, r := range rs.rules {
			if r == noRule || r.match.Rule(&rs.table).Implied() {
				continue
			}
			s := find(budget, goal{rs, r})
			if budget.Left == 0 {
				return
			}
			if (s.found != "" || !s.unsure) && !yield(RuleOutcome{rs.line(r.match), s.found, rs.line(s.beaten)}) {
				return
			}
		}
	}
}

// Allows returns the verdict on one path, and whether there was budget left for it.
func (rs *Rules) Allows(path string, budget *Budget) (allowed, ok bool) {
	var p pattern.Path
	p.Set(path, rs.table.Dialect)
	defer p.Free()
	m := rs.set.Decide(&p)
	return m.Allows(), budget.Spend(100 + 4*len(path) + p.Steps)
}
