package pattern

import (
	"bytes"
	"cmp"
	"slices"
)

// An index holds a set's rules compiled, in a radix tree of their heads:
//
//	/            wildcards /*.pdf$
//	├─ a         Disallow: /a
//	│  └─ /b     wildcards /a/b*?
//	└─ cart      Allow: /cart
//
// A query walks down as far as the path allows. The node reached knows the best
// rule that needs no more than its head, there or above. Only the wildcard rules
// on the way that outrank it are then tried. Where too many of those share a
// head, they go into a [runIndex].
type index struct {
	tree      tree
	runs      *runIndex // nil if no head is crowded
	lists     []list    // the first is unused
	wildcards []wildcard
	text      []byte // the patterns of the wildcards
}

// A list is the wildcards that share a head, best first.
type list struct {
	wildcards Span
	above     uint32 // the list of the longest shorter head, or 0
}

// A wildcard is a rule that needs more than its head to match.
type wildcard struct {
	match  Match
	needs  byteSet
	text   Span
	head   uint16
	either bool
}

func (x *index) pattern(w *wildcard) Pattern {
	return Pattern{Text: x.text[w.text.Start:w.text.End], Head: int(w.head), Rank: 1, either: w.either}
}

// crowd is the most wildcard rules of one head that are tried one by one.
const crowd = 48

// An entry is a rule on its way into an index.
type entry struct {
	Pattern
	match Match
}

func (e *entry) head() []byte { return e.Text[:e.Head] }

func newIndex(s *Set) *index {
	entries := make([]entry, 0, s.size)
	var free []byte
	for i, r := range s.All() {
		if n := 3*len(s.table.Written(r)) + 1; n > cap(free) {
			free = make([]byte, 0, max(n, 32*int(s.size)))
		}
		p := s.table.Compile(free, r)
		free = p.Text[len(p.Text):]
		if p.Rank > 0 && p.Head <= maxEscapedPath {
			entries = append(entries, entry{p, p.Match(i)})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(bytes.Compare(a.head(), b.head()), cmp.Compare(b.match, a.match))
	})

	b := indexBuilder{index: &index{tree: make(tree, 0, 48*len(entries)), lists: make([]list, 1)}}
	if len(entries) > 0 {
		b.addNode(node{}, entries, 0)
	} else {
		b.tree.add(node{}, nil, nil)
	}
	b.tree = slices.Clone(b.tree)
	if len(b.crowded) > 0 {
		b.runs = newRunIndex(b.index, b.crowded)
	}
	return b.index
}

type indexBuilder struct {
	*index
	crowded []wildcard
}

// addNode adds the subtree of sorted entries whose heads agree in their first
// depth bytes. It starts from what its parent n knows.
func (b *indexBuilder) addNode(n node, entries []entry, depth int) {
	first, last := entries[0].head(), entries[len(entries)-1].head()
	end := depth
	for end < len(first) && first[end] == last[end] {
		end++
	}
	own := 0
	for own < len(entries) && entries[own].Head == end {
		own++
	}
	b.addRules(&n, entries[:own])
	entries = entries[own:]

	leads := make([]byte, 0, 32)
	for _, e := range entries {
		if len(leads) == 0 || e.Text[end] != leads[len(leads)-1] {
			leads = append(leads, e.Text[end])
		}
	}
	links := b.tree.add(n, first[depth:end], leads)
	for i, c := range leads {
		j := 1
		for j < len(entries) && entries[j].Text[end] == c {
			j++
		}
		b.tree.link(links, i)
		b.addNode(n, entries[:j], end+1)
		entries = entries[j:]
	}
}

// addRules gives n the rules, best first, whose head it is.
func (b *indexBuilder) addRules(n *node, entries []entry) {
	start := uint32(len(b.wildcards))
	for i, e := range entries {
		if e.headOnly() {
			n.best = max(n.best, e.match)
			break // it matches whenever the rest would
		}
		if i > 0 && bytes.Equal(e.Text, entries[i-1].Text) {
			continue
		}
		rest, _ := e.rest()
		w := wildcard{match: e.match, needs: bytesOf(rest) &^ needsEscaping, head: uint16(e.Head), either: e.either}
		w.text = Span{uint32(len(b.text)), uint32(len(b.text) + len(e.Text))}
		b.text = append(b.text, e.Text...)
		if len(entries) > crowd && hasRun(rest) {
			b.crowded = append(b.crowded, w)
		} else {
			b.wildcards = append(b.wildcards, w)
		}
	}
	if end := uint32(len(b.wildcards)); end > start {
		b.lists = append(b.lists, list{Span{start, end}, n.list})
		n.list = uint32(len(b.lists) - 1)
	}
}

func (x *index) decide(p *Path) Match {
	var n node
	if p.work == nil {
		n = walk(x.tree, p.plain)
	} else {
		n = walk(x.tree, p.work.text)
	}
	best := n.best
	for i := n.list; i != 0; i = x.lists[i].above {
		w := x.lists[i].wildcards
		best = x.try(x.wildcards[w.Start:w.End], p, best)
	}
	if x.runs != nil {
		best = x.runs.search(x, p, best)
	}
	return best
}

// try returns the first of the sorted candidates that matches p and beats best,
// or else best.
func (x *index) try(candidates []wildcard, p *Path, best Match) Match {
	p.Steps += len(candidates)
	for i := range candidates {
		w := &candidates[i]
		if w.match <= best {
			break
		}
		if w.needs&^p.has == 0 {
			if pat := x.pattern(w); p.Matches(&pat) {
				return w.match
			}
		}
	}
	return best
}
