package pathsearch

import (
	"strings"

	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pattern"
)

// An Example is a path that a search has found.
type Example struct {
	Path string
	// Filler is the character that stands in Path where the rules have wildcards,
	// or "" if there is no such place.
	Filler string
}

// fillers are tried in the gaps of a layout, the most readable first.
const fillers = "xyz_0~-!,;=@+qjkXYZQJK'()[]&.:123456789ghilmnoprstuvwGHILMNOPRSTUVWabcdefABCDEF"

// fill makes a real path of a layout.
func fill(layout string, filler byte) Example {
	if !strings.Contains(layout, anything) {
		return Example{Path: layout}
	}
	return Example{strings.ReplaceAll(layout, anything, string(filler)), string(filler)}
}

// A goal is that a given rule decides a path in its set.
type goal struct {
	in   *Rules
	rule *rule
}

// A search looks for a path that meets one or two goals. It asks the real
// matcher about each layout of the goals' rules.
type search struct {
	goals   []goal
	budget  *Budget
	noClimb bool // the search is a part of climbOut

	example  Example       // the result, if its Path is not empty
	beatenBy pattern.Match // a rule that decided a layout in place of a goal's rule
	unsure   bool          // some layout could not be judged
}

// find runs a search.
func find(budget *Budget, goals ...goal) *search {
	s := &search{goals: goals, budget: budget}
	second := noRule
	if len(goals) > 1 {
		second = goals[1].rule
	}
	s.walk(goals[0].rule.glob, second.glob)
	if !s.found() && s.unsure {
		budget.Unsure = true
	}
	return s
}

func (s *search) found() bool { return s.example.Path != "" }

func (s *search) walk(p, q string) {
	walker{visit: s.visit, skip: s.isOutranked, budget: s.budget}.walk(p, q)
}

// isOutranked reports whether a rule that outranks a goal's rule matches every layout
// that starts with prefix. Without this test, each "/" in a query doubles the work.
func (s *search) isOutranked(prefix []byte) bool {
	if s.beatenBy == 0 {
		return false // The first layout usually meets the goals, so asking earlier is wasted work.
	}
	for _, g := range s.goals {
		if match, ok := g.in.decide(append(prefix, gap), s.budget); ok && match > g.rule.match {
			s.beatenBy = match
			return true
		}
	}
	return false
}

// visit looks for a real path with this layout that meets the goals.
func (s *search) visit(layout []byte) (done bool) {
	for _, g := range s.goals {
		match, ok := g.in.decide(layout, s.budget)
		if !ok {
			s.unsure = true
			return false
		}
		if match != g.rule.match {
			s.beatenBy = match
			// A higher rule with the same glob wins on every layout, and there may be very many.
			return g.in.byGlob[g.rule.glob] > g.rule.match
		}
	}

	// A path reads best without a filler at its end.
	text := string(layout)
	short, whole := fill(strings.TrimSuffix(text, anything), fillers[0]), fill(text, fillers[0])
	if origin.Resolved(short.Path) == nil && s.accept(short) {
		return true
	}
	// Pieces laid side by side may spell an escape such as %41, which is decoded before
	// matching. The matcher is never given such a path, nor one that is exempt.
	for _, g := range s.goals {
		if !g.in.keepsAsIs(whole.Path) || g.in.exempts([]byte(whole.Path)) {
			return false
		}
	}
	for i := range len(fillers) {
		if s.accept(fill(text, fillers[i])) {
			return true
		}
	}
	if origin.Resolved(whole.Path) == nil {
		s.unsure = true
		return false
	}
	return !s.noClimb && s.climbOut(text)
}

// climbOut is for a layout with dot segments, such as /../a_, that resolves to a
// blocked path. Its last gap can hold more of them: /../ax/../../b resolves to /b.
func (s *search) climbOut(layout string) bool {
	last := strings.LastIndex(layout, anything)
	for _, g := range s.goals {
		if !g.rule.permits {
			continue
		}
		s.beatenBy, _ = g.in.decideURL(fill(layout, fillers[0]).Path, s.budget)
		if open := g.in.openPath(s.budget); open != "" && last >= 0 {
			climb := strings.Repeat("/..", strings.Count(layout[:last], "/"))
			if s.accept(fill(layout[:last+1]+climb+open+layout[last+1:], fillers[0])) {
				return true
			}
			s.unsure = true
		}
	}
	return false
}

// openPath returns an allowed path, or "" if there is none.
func (rs *Rules) openPath(budget *Budget) string {
	for _, r := range rs.rules {
		s := &search{goals: []goal{{rs, r}}, budget: budget, noClimb: true}
		if budget.Spend(costStep) && r.permits {
			s.walk(r.glob, anything)
		}
		if s.found() || budget.Exhausted() {
			return s.example.Path
		}
	}
	return ""
}

// accept makes e the result if it meets the goals when a crawler asks about it.
func (s *search) accept(e Example) bool {
	if len(e.Path) > pattern.MaxPath || s.budget.Exhausted() {
		return false
	}
	for _, g := range s.goals {
		if match, ok := g.in.decideURL(e.Path, s.budget); !ok || match != g.rule.match {
			return false
		}
	}
	s.example = e
	return true
}
