package pathsearch

import (
	"bytes"
	"maps"
	"strings"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pattern"
)

// A Source is a rule as written. It has the fields of robots.Rule.
type Source = struct {
	Allow   bool
	Pattern string
	Line    int
}

// Rules is the rules of one crawler, ready to be searched.
type Rules struct {
	table pattern.Table
	set   pattern.Set

	rules  []*rule // those that can match, without repeats; the last is noRule
	has    map[identity]bool
	byGlob map[string]pattern.Match // the best rule with each glob
}

// An identity is everything about a rule that affects verdicts.
type identity struct {
	glob    string
	rank    uint32
	permits bool
}

type rule struct {
	identity
	head  string // the literal start of the glob
	match pattern.Match
}

// noRule stands for the verdict on a path that no rule matches.
var noRule = &rule{identity: identity{glob: anything, permits: true}}

// NewRules compiles the rules of one crawler, and charges the budget for that.
func NewRules[R ~Source](list []R, id dialect.ID, budget *Budget) *Rules {
	var builder pattern.Builder
	builder.Reset(id, 0)
	for _, r := range list {
		s := Source(r)
		builder.Add([]byte(s.Pattern), s.Allow, s.Line)
		budget.Spend(costCompileRule + costCompileByte*len(s.Pattern))
	}
	rs := &Rules{has: make(map[identity]bool, len(list)), byGlob: make(map[string]pattern.Match, len(list))}
	builder.Build(&rs.table)
	rs.set.Init(&rs.table, []pattern.Span{{End: builder.Len()}})

	for place, r := range rs.set.All() {
		p := rs.table.Compile(nil, r)
		glob, canMatch := globOf(p)
		key := identity{glob, p.Rank, p.Permits}
		if !canMatch || rs.has[key] {
			continue
		}
		match := p.Match(place)
		rs.has[key] = true
		rs.byGlob[glob] = max(rs.byGlob[glob], match)
		rs.rules = append(rs.rules, &rule{key, glob[:p.Head], match})
	}
	rs.has[noRule.identity] = true
	rs.rules = append(rs.rules, noRule)
	return rs
}

// globOf returns the glob for a pattern, and whether it can match any path.
func globOf(p pattern.Pattern) (glob string, canMatch bool) {
	text, anchored := bytes.CutSuffix(p.Text, []byte("$"))
	b := make([]byte, 0, len(text)+1)
	for _, c := range text {
		if c != '*' {
			b = append(b, c)
		} else if !bytes.HasSuffix(b, []byte(anything)) {
			b = append(b, gap)
		}
	}
	if !anchored && !bytes.HasSuffix(b, []byte(anything)) {
		b = append(b, gap)
	}
	glob = string(b)
	return glob, p.Rank > 0 && (strings.HasPrefix(glob, "/") || startsWithGap(glob))
}

// Equal reports whether two sets have the same rules, apart from their order,
// spelling and repeats. Such sets give the same verdict on every path.
func (rs *Rules) Equal(other *Rules, budget *Budget) bool {
	budget.Spend(costKeep * (len(rs.rules) + len(other.rules)))
	return rs.table.Dialect == other.table.Dialect && maps.Equal(rs.has, other.has)
}

// Allows returns the verdict on one path. The verdict means nothing if ok is
// false: the budget ran out, or the query passed the matcher's work limit.
func (rs *Rules) Allows(path string, budget *Budget) (allowed, ok bool) {
	match, ok := rs.decideURL(path, budget)
	return match.Allows(), ok && !budget.Exhausted()
}

// decideURL returns the rule that decides a path when a crawler asks about it. A path
// with dot segments is allowed only if what it resolves to is allowed too.
func (rs *Rules) decideURL(path string, budget *Budget) (match pattern.Match, ok bool) {
	for i, spelling := range append([]string{path}, origin.Resolved(path)...) {
		escaped := rs.escape(spelling)
		if rs.exempts(escaped) {
			continue
		}
		m, ok := rs.decide(escaped, budget)
		if !ok || !m.Allows() {
			return m, ok
		}
		if i == 0 {
			match = m
		}
	}
	return match, true
}

// decide returns the rule that decides a layout or an escaped path. Every query goes
// through here. If the matcher gives up, ok is false and the budget is marked as unsure.
func (rs *Rules) decide(escaped []byte, budget *Budget) (match pattern.Match, ok bool) {
	var p pattern.Path
	p.SetEscaped(escaped)
	defer p.Free()
	match = rs.set.Decide(&p)
	budget.Spend(costQuery + costQueryByte*len(escaped) + p.Work())
	if p.OverLimit() {
		budget.Unsure = true
		return 0, false
	}
	return match, true
}

// escape returns a path as it is matched in the dialect of rs.
func (rs *Rules) escape(path string) []byte {
	var p pattern.Path
	p.Set(path, rs.table.Dialect)
	defer p.Free()
	return bytes.Clone(p.Escaped())
}

// keepsAsIs reports whether escaping leaves path unchanged.
func (rs *Rules) keepsAsIs(path string) bool { return string(rs.escape(path)) == path }

// line returns the line of the rule that m stands for, or 0 for no rule.
func (rs *Rules) line(m pattern.Match) int {
	if m == 0 {
		return 0
	}
	return m.Rule(&rs.table).Line()
}

// exempts reports whether an escaped path is allowed whatever the rules say.
func (rs *Rules) exempts(path []byte) bool {
	return string(path) == "/robots.txt" && !rs.table.Dialect.Traits().NoExemption
}
