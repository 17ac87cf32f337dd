package pattern

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// A fourGramIndex holds wildcard rules that their heads do not tell apart, such as
// thousands of the form /*word=. Each rule is stored under the rarest four-gram
// that it contains. A query tries only the rules whose four-gram is in the path.
type fourGramIndex struct {
	rules  []wildcard // grouped by four-gram, and within a group the best first
	byGram map[fourGram]Span
	filter []uint64 // a bit for the hash of each four-gram, which saves most map lookups
	shift  uint8    // turns a hash into the number of its bit
}

// A fourGram is four literal bytes in a row, with the first in the highest bits.
type fourGram uint32

const gramLen = 4

// gramsOf yields the four-grams in the tail of a pattern.
func gramsOf(tail []byte) iter.Seq[fourGram] {
	return func(yield func(fourGram) bool) {
		var gram fourGram
		literals := 0 // in a row
		for _, c := range tail {
			gram = gram<<8 | fourGram(c)
			literals++
			if c == '*' || c >= Either {
				literals = 0
			}
			if literals >= gramLen && !yield(gram) {
				return
			}
		}
	}
}

func hasGram(tail []byte) bool {
	for range gramsOf(tail) {
		return true
	}
	return false
}

// bit returns the number of g's bit in the filter, by Fibonacci hashing.
func (x *fourGramIndex) bit(g fourGram) uint32 { return uint32(g) * 0x9e3779b1 >> x.shift }

// newFourGramIndex indexes some rules of owner, each of which must have a four-gram.
func newFourGramIndex(owner *index, rules []wildcard) *fourGramIndex {
	grams := func(w *wildcard) iter.Seq[fourGram] {
		pat := owner.pattern(w)
		tail, _ := pat.tail()
		return gramsOf(tail)
	}
	x := new(fourGramIndex)
	size := bits.Len(uint(len(rules))) + 5 // At most one bit in 32 is set.
	x.shift = uint8(32 - size)
	x.filter = make([]uint64, 1<<size/64)

	// Counting by hash keeps this table in proportion to the number of rules, not to
	// their length. A collision only makes a four-gram seem more common than it is.
	counts := make([]uint32, 1<<size/4)
	for _, w := range rules {
		for g := range grams(&w) {
			counts[x.bit(g)/4]++
		}
	}
	type keyed struct {
		gram fourGram
		wildcard
	}
	entries := make([]keyed, len(rules))
	for i, w := range rules {
		fewest := ^uint32(0)
		for g := range grams(&w) {
			if n := counts[x.bit(g)/4]; n < fewest {
				fewest, entries[i] = n, keyed{g, w}
			}
		}
	}
	slices.SortFunc(entries, func(a, b keyed) int {
		return cmp.Or(cmp.Compare(a.gram, b.gram), cmp.Compare(b.match, a.match))
	})

	x.rules = make([]wildcard, len(entries))
	x.byGram = make(map[fourGram]Span, len(entries))
	start := 0
	for i, e := range entries {
		if e.gram != entries[start].gram {
			start = i
		}
		x.rules[i] = e.wildcard
		x.byGram[e.gram] = Span{uint32(start), uint32(i + 1)}
		x.filter[x.bit(e.gram)/64] |= 1 << (x.bit(e.gram) % 64)
	}
	return x
}

// search calls owner.try on the rules whose four-gram is in p.
func (x *fourGramIndex) search(owner *index, p *Path, best Match) Match {
	const lookupWork, bytesPerStep = 20, 2 // see MaxWork
	path := p.Escaped()
	for i := 0; i+gramLen <= len(path); i++ {
		gram := fourGram(binary.BigEndian.Uint32(path[i:]))
		if bit := x.bit(gram); x.filter[bit/64]>>(bit%64)&1 == 0 {
			continue
		}
		p.work += lookupWork
		if p.OverLimit() {
			break
		}
		span, ok := x.byGram[gram]
		if !ok {
			continue
		}
		// If the path repeats a four-gram, its rules are tried only once.
		first := bytes.Index(path, path[i:i+gramLen])
		p.work += first / bytesPerStep
		if first == i {
			best = owner.try(x.rules[span.Start:span.End], p, best)
		}
	}
	return best
}
