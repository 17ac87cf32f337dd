package pathsearch

import "iter"

// A RuleOutcome says whether a rule decides any path among the others of its set.
type RuleOutcome struct {
	Line int
	Path string // a path that the rule decides, or "" if there is none

	// If Path is empty, BeatenBy is the line of a rule that decides in this rule's
	// place, or 0 if no URL is ever matched against it.
	BeatenBy int
}

// Outcomes yields the outcome of each rule that can match and is not a repeat. It
// leaves out a rule whose search could not decide, and stops early if the budget
// runs out.
func (rs *Rules) Outcomes(budget *Budget) iter.Seq[RuleOutcome] {
	return func(yield func(RuleOutcome) bool) {
		for _, r := range rs.rules {
			if r == noRule || r.match.Rule(&rs.table).Implied() {
				continue
			}
			s := find(budget, goal{rs, r})
			if budget.Exhausted() {
				return
			}
			if !s.found() && s.unsure {
				continue
			}
			outcome := RuleOutcome{Line: rs.line(r.match), Path: s.example.Path}
			if !s.found() {
				outcome.BeatenBy = rs.line(s.beatenBy)
			}
			if !yield(outcome) {
				return
			}
		}
	}
}
