package pattern

import (
	"iter"
	"sync/atomic"
)

// Most files are asked only a few times, so a Set starts as a plain scan and
// builds its index once that looks likely to pay.
const (
	indexAfter     = 32 // queries
	indexesPerRule = 4  // indexes that may, on average, hold any one rule of a table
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

// All yields the rules of s in order, each with its place in the table.
func (s *Set) All() iter.Seq2[uint32, Rule] {
	return func(yield func(uint32, Rule) bool) {
		for _, span := range s.spans {
			for i := span.Start; i < span.End; i++ {
				if !yield(i, s.table.Rules[i]) {
					return
				}
			}
		}
	}
}

// A Match stands for a rule that matches: its rank, then its place in the table
// to break ties, then its verdict. The greater of two decides, and 0 is no rule.
type Match uint64

// Match returns what stands for p, if p is the rule at a place in its table.
func (p *Pattern) Match(place uint32) Match {
	m := Match(p.Rank)<<32 | Match(^place<<1)
	if !p.Permits {
		m |= 1
	}
	return m
}

// Allows reports whether a path that m decides is allowed, as it is if m is 0.
func (m Match) Allows() bool { return m&1 == 0 }

// Rule returns the rule of t that m, which is not 0, stands for.
func (m Match) Rule(t *Table) Rule { return t.Rules[^uint32(m)>>1] }

// Decide returns the first of the highest-ranking rules that match p.
func (s *Set) Decide(p *Path) Match {
	if x := s.index.Load(); x != nil {
		return x.decide(p)
	}
	// Exactly one caller sees the count arrive, and the others go on scanning.
	if s.size > 0 && s.queries.Load() < indexAfter && s.queries.Add(1) == indexAfter && s.table.reserve(s.size) {
		s.index.Store(newIndex(s))
	}
	return s.scan(p)
}

// reserve reports whether there is room for an index of n rules. Crawlers can
// share groups in any combination, so without a budget a crafted file could have
// each of its agents index all of its rules.
func (t *Table) reserve(n int32) bool {
	const allowance = 1024 // small files need no budget
	if int(t.indexed.Add(n)) <= indexesPerRule*len(t.Rules)+allowance {
		return true
	}
	t.indexed.Add(-n)
	return false
}

func (s *Set) scan(p *Path) (best Match) {
	w := p.working()
	p.Steps += 4 * int(s.size)
	for _, span := range s.spans {
		for i, r := range s.table.Rules[span.Start:span.End] {
			if cannotMatch(s.table.Written(r), w.text, p.has) && !r.Implied() {
				continue
			}
			pat := s.table.Compile(w.scratch, r)
			w.scratch = pat.Text
			p.Steps += len(pat.Text)
			if m := pat.Match(span.Start + uint32(i)); m > best && p.Matches(&pat) {
				best = m
			}
		}
	}
	return best
}

// cannotMatch dismisses most patterns without compiling them: those that depart
// from the path before any byte with a meaning, and those that go on to a byte
// that the path lacks. It stops at the first byte that compiling could change.
func cannotMatch(written string, path []byte, has byteSet) bool {
	i := 0
	for ; i < len(written) && classes[written[i]] == 0; i++ {
		if i == len(path) || written[i] != path[i] {
			return true
		}
	}
	for ; i < len(written) && classes[written[i]]&^(classStar|classQuery) == 0 && written[i] != ':'; i++ {
		if bitOf[written[i]]&^has != 0 {
			return true
		}
	}
	return false
}
