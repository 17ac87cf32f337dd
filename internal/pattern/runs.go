package pattern

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// A runIndex files wildcard rules that their heads do not tell apart, such as
// thousands of the form /*word=. Each goes under the rarest run of four literal
// bytes that it holds, and a query tries only those whose run is in the path.
type runIndex struct {
	rules  []wildcard // those of each run together, best first
	byRun  map[run]Span
	filter []uint64 // a bit for each run's hash, which spares most map lookups
	shift  uint8    // from a hash to its bit
}

// A run is four bytes, the first one highest.
type run uint32

const runLen = 4

// runsOf yields the literal runs in a pattern's rest.
func runsOf(rest []byte) iter.Seq[run] {
	return func(yield func(run) bool) {
		var current run
		n := 0
		for _, c := range rest {
			current = current<<8 | run(c)
			if n++; c == '*' || c >= Either {
				n = 0
			}
			if n >= runLen && !yield(current) {
				return
			}
		}
	}
}

func hasRun(rest []byte) bool {
	for range runsOf(rest) {
		return true
	}
	return false
}

func (x *runIndex) bit(r run) uint32 { return uint32(r) * 0x9e3779b1 >> x.shift }

// newRunIndex files rules of owner, each of which must have a run.
func newRunIndex(owner *index, rules []wildcard) *runIndex {
	runs := func(w *wildcard) iter.Seq[run] {
		pat := owner.pattern(w)
		rest, _ := pat.rest()
		return runsOf(rest)
	}
	x := new(runIndex)
	size := min(bits.Len(uint(len(rules)))+5, 30) // at most one bit in 32 is set
	x.shift = uint8(32 - size)
	x.filter = make([]uint64, 1<<size/64)

	// Counting by hash keeps this table in proportion to the rules, not to their
	// length. A collision only makes a run seem more common than it is.
	counts := make([]uint32, 1<<size/4)
	for _, w := range rules {
		for r := range runs(&w) {
			counts[x.bit(r)/4]++
		}
	}
	type filed struct {
		run run
		wildcard
	}
	entries := make([]filed, len(rules))
	for i, w := range rules {
		fewest := ^uint32(0)
		for r := range runs(&w) {
			if n := counts[x.bit(r)/4]; n < fewest {
				fewest, entries[i] = n, filed{r, w}
			}
		}
	}
	slices.SortFunc(entries, func(a, b filed) int {
		return cmp.Or(cmp.Compare(a.run, b.run), cmp.Compare(b.match, a.match))
	})

	x.rules = make([]wildcard, len(entries))
	x.byRun = make(map[run]Span, len(entries))
	start := 0
	for i, e := range entries {
		if e.run != entries[start].run {
			start = i
		}
		x.rules[i] = e.wildcard
		x.byRun[e.run] = Span{uint32(start), uint32(i + 1)}
		x.filter[x.bit(e.run)/64] |= 1 << (x.bit(e.run) % 64)
	}
	return x
}

// search is owner.try over the rules whose run is in p.
func (x *runIndex) search(owner *index, p *Path, best Match) Match {
	text := p.working().text
	for i := 0; i+runLen <= len(text); i++ {
		r := run(binary.BigEndian.Uint32(text[i:]))
		if bit := x.bit(r); x.filter[bit/64]>>(bit%64)&1 == 0 {
			continue
		}
		// A run that the path repeats is tried only where it first occurs.
		if s, ok := x.byRun[r]; ok && bytes.Index(text, text[i:i+runLen]) == i {
			best = owner.try(x.rules[s.Start:s.End], p, best)
		}
	}
	return best
}
