package pattern

import (
	"iter"
	"sync/atomic"
)

// Most files are small and are asked only a few times, so a Set starts as a
// plain scan and builds its index once that looks likely to pay.
const (
	maxUnindexed  = 8  // rules that a scan handles as fast as an index
	indexAfter    = 32 // queries
	indexesPerRow = 4  // indexes that may, on average, hold any one rule of a table
)

// A Set is the rules of a table that bind one crawler. It is safe for
// concurrent use and takes no lock. The zero value is empty.
type Set struct {
	index   atomic.Pointer[index]
	table   *Table
	spans   []Span
	size    int32
	queries atomic.Int32
}

// Init makes s the given ranges of t's rules, which must be in order.
func (s *Set) Init(t *Table, spans []Span) {
	s.table, s.spans = t, spans
	for _, span := range spans {
		s.size += int32(span.End - span.Start)
	}
}

// Table returns the table of s's rules.
func (s *Set) Table() *Table { return s.table }

// Len returns the number of rules in s.
func (s *Set) Len() int { return int(s.size) }

// All yields the rules of s in order, each with its place in the table.
func (s *Set) All() iter.Seq2[uint32, *Rule] {
	return func(yield func(uint32, *Rule) bool) {
		for _, span := range s.spans {
			for i := span.Start; i < span.End; i++ {
				if !yield(i, &s.table.Rules[i]) {
					return
				}
			}
		}
	}
}

// Decide returns the rule that decides p: the first of the matching rules of
// the highest rank. It returns nil if none matches.
func (s *Set) Decide(p *Path) *Rule {
	if x := s.index.Load(); x != nil {
		return x.decide(s.table, p)
	}
	// Exactly one caller sees the count arrive, and the others go on scanning.
	if s.size > maxUnindexed && s.queries.Load() < indexAfter && s.queries.Add(1) == indexAfter {
		// Crawlers can share groups in any combination. Without a budget, a
		// crafted file could have each of its agents index all of its rules.
		if s.table.indexed.Add(int64(s.size)) <= indexesPerRow*int64(len(s.table.Rules)) {
			s.index.Store(newIndex(s))
		}
	}
	return s.scan(p)
}

func (s *Set) scan(p *Path) (best *Rule) {
	var top uint32
	for _, span := range s.spans {
		rules := s.table.Rules[span.Start:span.End]
		for i := range rules {
			r := &rules[i]
			// The head's last byte alone turns most rules away, without a call.
			n := uint32(r.head)
			if r.Rank <= top || int(n) > len(p.text) || n > 0 && p.text[n-1] != s.table.Text[r.text.Start+n-1] {
				continue
			}
			if p.Matches(s.table, r) {
				best, top = r, r.Rank
			}
		}
	}
	return best
}

// Set returns the set of all the rules that b holds, in a table of its own.
func (b *Builder) Set() *Set {
	t, s := new(Table), new(Set)
	b.Build(t)
	s.Init(t, []Span{{0, b.Len()}})
	return s
}
