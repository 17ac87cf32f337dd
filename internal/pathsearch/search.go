package pathsearch

import (
	"bytes"
	"strings"

	"github.com/robots/robots/internal/pattern"
)

// The search looks for a path that one given rule decides in one set and another
// in a second. Such a path matches both rules, and no rule that outranks either.
//
// There are endless paths, but few that need trying. Take any that will do, and
// replace each stretch that both rules cover with wildcards by one byte, the gap,
// that no rule holds. The two rules still match. Any other rule that now matches
// must cover the gaps with its own wildcards, so it matched before too. The new
// path will therefore do as well, and it is nothing but the pieces of the two
// rules, laid side by side or over each other. For /a*b and /*c, with _ for a gap:
//
//	/a_b_c_   /a_c_b_
//
// The search walks the two rules in step to list these layouts, asks the matcher
// about each, and finally fills the gaps with real characters.

const gap = 0

// A Budget bounds the work of any number of searches. Its unit is very roughly a
// nanosecond, but it is counted, not timed, so results are repeatable.
type Budget struct {
	Left int
	// Unsure is set if a search found a layout but no real path for it. That takes
	// rules that use every possible filler, or a path near the length limit.
	Unsure bool
}

// Spend charges for work, and reports whether any budget is left.
func (b *Budget) Spend(n int) bool {
	b.Left = max(b.Left-n, 0)
	return b.Left > 0
}

// A goal is that a rule decides in its set.
type goal struct {
	in   *Rules
	rule *rule
}

type search struct {
	goals  []goal // one or two
	budget *Budget

	layout []byte        // so far
	found  string        // the real path
	beaten pattern.Match // a rule that decided a layout in place of a goal's
	unsure bool
}

// find returns a path that meets the goals, or "".
func find(b *Budget, goals ...goal) *search {
	s := &search{goals: goals, budget: b, layout: append(make([]byte, 0, 64), '/')}
	p, q := goals[0].rule.glob, noRule.glob
	if len(goals) > 1 {
		q = goals[1].rule.glob
	}
	for _, p := range afterSlash(p) {
		for _, q := range afterSlash(q) {
			if s.lay(p, q) {
				return s
			}
		}
	}
	b.Unsure = b.Unsure || s.unsure
	return s
}

// afterSlash returns what may remain of a glob once a path's first "/" is matched.
func afterSlash(glob string) []string {
	switch {
	case glob[0] == '/':
		return []string{glob[1:]}
	case strings.HasPrefix(glob, "*/"):
		return []string{glob[2:], glob}
	}
	return []string{glob}
}

func isWild(glob string) bool { return glob != "" && glob[0] == '*' }

// lay extends the layout in every way that matches what remains of both globs,
// until one meets the goals.
func (s *search) lay(p, q string) bool {
	if !s.budget.Spend(15) || len(s.layout) > 3*pattern.MaxPath {
		return false
	}
	if isWild(p) && !isWild(q) || q != "" && q[0] >= pattern.Either {
		p, q = q, p
	}
	switch {
	case p == "":
		return (q == "" || q == "*") && s.meetsGoals()
	case p[0] >= pattern.Either:
		c := p[0] &^ pattern.Either
		if s.budget.Spend(2 * len(p)); s.isLost() {
			return false
		}
		return s.layLiteral(c, p[1:], q) || s.lay(string(pattern.AppendEscape(nil, c))+p[1:], q)
	case !isWild(p):
		return s.layLiteral(p[0], p[1:], q)
	}

	// Both are at a wildcard. A gap can only help, and then one of them moves on.
	if len(p)+len(q) > len("**") && s.isLost() {
		return false
	}
	s.layout = append(s.layout, gap)
	ok := s.lay(p[1:], q) || len(p)+len(q) > len("**") && s.lay(p, q[1:])
	s.layout = s.layout[:len(s.layout)-1]
	return ok
}

// layLiteral adds c, which comes from the glob of which p remains, if q allows it.
func (s *search) layLiteral(c byte, p, q string) bool {
	then := func(q string) bool {
		s.layout = append(s.layout, c)
		ok := s.lay(p, q)
		s.layout = s.layout[:len(s.layout)-1]
		return ok
	}
	switch {
	case q == "":
		return false
	case q[0] == '*':
		return then(q) || s.layLiteral(c, p, q[1:])
	case q[0] < pattern.Either:
		return c == q[0] && then(q[1:])
	case c == '%':
		s.budget.Spend(len(q))
		return then(string(pattern.AppendEscape(nil, q[0]&^pattern.Either)[1:]) + q[1:])
	}
	return c == q[0]&^pattern.Either && then(q[1:])
}

// decide asks the matcher about text that is already escaped.
func (s *search) decide(in *Rules, text []byte) pattern.Match {
	var p pattern.Path
	p.SetEscaped(text)
	defer p.Free()
	m := in.set.Decide(&p)
	s.budget.Spend(100 + 4*len(text) + p.Steps)
	return m
}

// isLost reports whether a rule that outranks a goal's matches the layout so far,
// whatever follows.
func (s *search) isLost() bool {
	for _, g := range s.goals {
		if m := s.decide(g.in, append(s.layout, gap)); m > g.rule.match {
			s.beaten = m
			return true
		}
	}
	return false
}

// fillers are tried in the gaps, the most readable first.
const fillers = "xyz_0~-!,;=@+qjkXYZQJK'()[]&.:123456789ghilmnoprstuvwGHILMNOPRSTUVWabcdefABCDEF"

// meetsGoals judges a complete layout.
func (s *search) meetsGoals() bool {
	for _, g := range s.goals {
		if m := s.decide(g.in, s.layout); m != g.rule.match {
			s.beaten = m
			return false
		}
	}
	fill := func(layout []byte, i int) string {
		return string(bytes.ReplaceAll(layout, []byte{gap}, []byte(fillers[i:i+1])))
	}
	if s.accept(fill(bytes.TrimRight(s.layout, "\x00"), 0)) {
		return true
	}
	if bytes.IndexByte(s.layout, gap) < 0 && len(s.layout) <= pattern.MaxPath || !s.isEscaped(fill(s.layout, 0)) {
		return false // no URL is matched as this layout
	}
	for i := range len(fillers) {
		if s.accept(fill(s.layout, i)) {
			return true
		}
	}
	s.unsure = true
	return false
}

// isEscaped reports whether path is as escaping leaves it. Pieces laid side by
// side can spell an escape such as %41, which a real path would have had decoded.
func (s *search) isEscaped(path string) bool {
	var p pattern.Path
	p.Set(path, s.goals[0].in.table.Dialect)
	defer p.Free()
	return string(p.Escaped()) == path
}

// accept takes path as the result if, asked about as by any caller, it meets the goals.
func (s *search) accept(path string) bool {
	if len(path) > pattern.MaxPath {
		return false
	}
	for _, g := range s.goals {
		id := g.in.table.Dialect
		var p pattern.Path
		p.Set(path, id)
		met := (!p.IsRobotsTxt() || id.Traits().NoExemption) && s.decide(g.in, p.Escaped()) == g.rule.match
		p.Free()
		if !met {
			return false
		}
	}
	s.found = path
	return true
}
