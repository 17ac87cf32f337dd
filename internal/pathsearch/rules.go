// Package pathsearch answers questions about all paths at once: whether two sets
// of rules ever disagree, and whether a rule ever decides. A "yes" comes with a
// path that shows it, and a "no" is a proof unless the budget has run out.
package pathsearch

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/robots/robots/internal/dialect"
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
	rules []*rule // those that can match, without repeats, and last noRule
	has   map[identity]bool
}

// A rule's identity is all that bears on its verdicts.
type identity struct {
	// glob is the pattern made explicit: it must match a whole path, and ends in
	// "*" unless the pattern ends in "$".
	glob    string
	rank    uint32
	permits bool
}

type rule struct {
	identity
	head  string
	match pattern.Match
}

// noRule stands for the verdict on a path that no rule matches.
var noRule = &rule{identity: identity{glob: "*", permits: true}}

// NewRules compiles the rules of one crawler, and charges b for that.
func NewRules[R ~Source](list []R, id dialect.ID, b *Budget) *Rules {
	var builder pattern.Builder
	builder.Reset(id, 0)
	for _, r := range list {
		s := Source(r)
		builder.Add([]byte(s.Pattern), s.Allow, s.Line)
		b.Spend(2000 + 20*len(s.Pattern))
	}
	rs := &Rules{has: make(map[identity]bool, len(list))}
	builder.Build(&rs.table)
	rs.set.Init(&rs.table, []pattern.Span{{End: builder.Len()}})

	for i, r := range rs.set.All() {
		p := rs.table.Compile(nil, r)
		id := identity{globOf(p.Text), p.Rank, p.Permits}
		if p.Rank > 0 && strings.IndexAny(id.glob, "/*") == 0 && !rs.has[id] {
			rs.has[id] = true
			rs.rules = append(rs.rules, &rule{id, id.glob[:p.Head], p.Match(i)})
		}
	}
	rs.has[noRule.identity] = true
	rs.rules = append(rs.rules, noRule)
	return rs
}

func globOf(compiled []byte) string {
	glob, anchored := bytes.CutSuffix(compiled, []byte("$"))
	if !anchored {
		glob = append(glob, '*')
	}
	return string(slices.CompactFunc(glob, func(a, b byte) bool { return a == '*' && b == '*' }))
}

func (rs *Rules) line(m pattern.Match) int {
	if m == 0 {
		return 0
	}
	return m.Rule(&rs.table).Line()
}

// byHead finds the rules whose heads let them share a path with a given one.
type byHead struct {
	rules   []*rule // sorted by head
	shorter []int   // for each, the last one before it whose head is a prefix of its own
}

// withVerdict indexes those of rs's rules that have the given verdict.
func (rs *Rules) withVerdict(permits bool) byHead {
	var x byHead
	for _, r := range rs.rules {
		if r.permits == permits {
			x.rules = append(x.rules, r)
		}
	}
	slices.SortStableFunc(x.rules, func(a, b *rule) int { return strings.Compare(a.head, b.head) })
	for i, r := range x.rules {
		j := i - 1
		for j >= 0 && !strings.HasPrefix(r.head, x.rules[j].head) {
			j = x.shorter[j]
		}
		x.shorter = append(x.shorter, j)
	}
	return x
}

// near yields the rules whose heads are a prefix of head, or start with it.
func (x byHead) near(head string, b *Budget) iter.Seq[*rule] {
	return func(yield func(*rule) bool) {
		first, _ := slices.BinarySearchFunc(x.rules, head, func(r *rule, h string) int { return strings.Compare(r.head, h) })
		for i := first - 1; i >= 0 && b.Spend(10); i = x.shorter[i] {
			if strings.HasPrefix(head, x.rules[i].head) && !yield(x.rules[i]) {
				return
			}
		}
		for _, r := range x.rules[first:] {
			if !strings.HasPrefix(r.head, head) || !b.Spend(10) || !yield(r) {
				return
			}
		}
	}
}
