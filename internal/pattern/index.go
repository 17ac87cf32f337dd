package pattern

import (
	"cmp"
	"slices"
	"strings"
)

// An index narrows down the rules that can match a path.
//
// It lists the distinct heads in sorted order, each linked to the longest other
// head that is a prefix of it:
//
//	0  /         wildcards /*.pdf$
//	1  /a        parent 0
//	2  /a/b      parent 1, wildcards /a/b*?
//	3  /c        parent 0
//
// Every head that starts a path is a prefix of the last head that does not sort
// after the path. So a binary search and a walk up the links find them all: for
// /a/x the search stops at 2, which does not fit, and the walk gives 1 and 0.
//
// Where too many wildcard rules share a head, they go into a [runIndex].
type index struct {
	heads     []head
	wildcards []wildcard // those of each head together, best first
	runs      runIndex
}

type head struct {
	text      string
	best      order // of the rules that need only this head or an ancestor
	wildcards Span
	parent    int32 // -1 for none
}

// An order is a rule's rank and, to break ties, its place in the table. The
// greater of two decides, and 0 is no rule.
type order uint64

func orderOf(r *Rule, place uint32) order { return order(r.Rank)<<32 | order(^place) }

func (o order) rule(t *Table) *Rule { return &t.Rules[^uint32(o)] }

// A wildcard is a rule that needs more than its head to match.
type wildcard struct {
	order order
	needs byteSet // bytes without which a path cannot match
}

// A byteSet is a set of ASCII bytes in which some bytes share a bit.
type byteSet uint64

// bitOf keeps lower-case letters, digits and punctuation apart.
var bitOf = func() (t [256]byteSet) {
	for c := range Either {
		t[c] = 1 << (c % 64)
		if 'a' <= c && c <= 'z' {
			t[c] = 1 << (c - 'a')
		}
	}
	return t
}()

// crowd is the most wildcard rules of one head that are tried one by one.
const crowd = 48

func newIndex(s *Set) *index {
	t := s.table
	type entry struct {
		head  string
		order order
	}
	entries := make([]entry, 0, s.size)
	for i, r := range s.All() {
		if r.Rank > 0 {
			entries = append(entries, entry{t.Head(r), orderOf(r, i)})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(strings.Compare(a.head, b.head), cmp.Compare(b.order, a.order))
	})

	x := &index{heads: make([]head, 0, len(entries))}
	var crowded []wildcard
	for len(entries) > 0 {
		h := head{text: entries[0].head, parent: int32(len(x.heads) - 1)}
		for h.parent >= 0 && !strings.HasPrefix(h.text, x.heads[h.parent].text) {
			h.parent = x.heads[h.parent].parent
		}
		if h.parent >= 0 {
			h.best = x.heads[h.parent].best
		}

		start := len(x.wildcards)
		for ; len(entries) > 0 && entries[0].head == h.text; entries = entries[1:] {
			o := entries[0].order
			if r := o.rule(t); r.flags&flagHeadOnly != 0 {
				h.best = max(h.best, o)
			} else {
				x.wildcards = append(x.wildcards, wildcard{o, needs(t, r)})
			}
		}
		if own := x.wildcards[start:]; len(own) > crowd {
			own = slices.DeleteFunc(own, func(w wildcard) bool {
				if !hasRun(t, w.order.rule(t)) {
					return false
				}
				crowded = append(crowded, w)
				return true
			})
			x.wildcards = x.wildcards[:start+len(own)]
		}
		h.wildcards = Span{uint32(start), uint32(len(x.wildcards))}
		x.heads = append(x.heads, h)
	}
	x.runs.init(t, crowded)
	return x
}

// literalRest returns what follows r's head, without a final $.
func literalRest(t *Table, r *Rule) string {
	return strings.TrimSuffix(t.Compiled(r)[r.head:], "$")
}

func needs(t *Table, r *Rule) (set byteSet) {
	for _, c := range []byte(literalRest(t, r)) {
		if c != '*' {
			set |= bitOf[c]
		}
	}
	return set
}

func (x *index) decide(t *Table, p *Path) *Rule {
	lo, hi := 0, len(x.heads)
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); x.heads[mid].text <= string(p.text) {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	i := int32(lo - 1)
	if i >= 0 {
		shared := commonPrefix(x.heads[i].text, p.text)
		for i >= 0 && len(x.heads[i].text) > shared {
			i = x.heads[i].parent
		}
	}
	if i < 0 {
		return nil
	}

	q := search{table: t, path: p, best: x.heads[i].best}
	for ; i >= 0; i = x.heads[i].parent {
		if w := x.heads[i].wildcards; w.Start < w.End {
			q.try(x.wildcards[w.Start:w.End])
		}
	}
	if x.runs.rules != nil {
		x.runs.search(&q)
	}
	if q.best == 0 {
		return nil
	}
	return q.best.rule(t)
}

func commonPrefix(s string, b []byte) int {
	n := 0
	for n < len(s) && n < len(b) && s[n] == b[n] {
		n++
	}
	return n
}

// A search is the state of one query of an index.
type search struct {
	table *Table
	path  *Path
	has   byteSet // the path's bytes, once they are needed
	best  order
}

// try looks for a better rule among candidates, which are sorted best first.
func (q *search) try(candidates []wildcard) {
	if q.has == 0 {
		var has byteSet
		for _, c := range q.path.text {
			has |= bitOf[c]
		}
		q.has = has
	}
	for _, w := range candidates {
		if w.order <= q.best {
			return
		}
		if w.needs&^q.has == 0 && q.path.Matches(q.table, w.order.rule(q.table)) {
			q.best = w.order
		}
	}
}
