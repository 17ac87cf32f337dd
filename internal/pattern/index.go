package pattern

import (
	"bytes"
	"cmp"
	"slices"
)

// An index holds compiled rules in a radix tree of their heads:
//
//	/            wildcards /*.pdf$
//	├─ a         Disallow: /a
//	│  └─ /b     wildcards /a/b*?
//	└─ cart      Allow: /cart
//
// A query walks down the tree as far as the path leads. The node that it reaches
// holds the best literal rule of that node and its ancestors. The query then tries
// only those wildcard rules along its way that outrank that rule. If too many
// wildcard rules share a head, they go into a [fourGramIndex] instead.
type index struct {
	tree      tree
	fourGrams *fourGramIndex // nil if no head has too many wildcard rules
	rest      *Set           // the rules that did not fit into this index, or nil
	lists     []wildcardList // the first is unused, so that 0 can mean none
	wildcards []wildcard
	text      []byte // the patterns of the wildcards
}

// A wildcardList is the wildcard rules that share a head, with the best first.
type wildcardList struct {
	wildcards Span
	above     uint32 // the list of the nearest ancestor that has one, or 0
}

// A wildcard is a rule that needs more than its head to match.
type wildcard struct {
	match     Match
	needs     byteSet // the literals of its tail
	text      Span
	head      uint16
	hasEither bool
}

// pattern returns what is needed to match w. Any rank but 0 will do for that.
func (x *index) pattern(w *wildcard) Pattern {
	return Pattern{Text: x.text[w.text.Start:w.text.End], Head: int(w.head), Rank: 1, hasEither: w.hasEither}
}

// maxLinearWildcards is the most wildcard rules of one head that are tried one by one.
const maxLinearWildcards = 48

// An entry is a rule on its way into an index.
type entry struct {
	Pattern
	match Match
}

func (e *entry) head() []byte { return e.Text[:e.Head] }

// newIndex indexes all the rules of s.
func newIndex(s *Set) *index {
	entries := make([]entry, 0, s.size)
	var free []byte // the unused end of a buffer that many patterns share
	for i, r := range s.All() {
		if longest := 3*len(s.table.Written(r)) + 1; longest > cap(free) {
			free = make([]byte, 0, max(longest, 32*int(s.size)))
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

	b := indexBuilder{index: &index{tree: make(tree, 0, 48*len(entries)), lists: make([]wildcardList, 1)}}
	if len(entries) > 0 {
		b.addNode(node{}, entries, 0)
	} else {
		b.tree.add(node{}, nil, nil)
	}
	b.tree, b.text = slices.Clone(b.tree), slices.Clone(b.text) // without spare capacity
	if len(b.byFourGram) > 0 {
		b.fourGrams = newFourGramIndex(b.index, b.byFourGram)
	}
	return b.index
}

type indexBuilder struct {
	*index
	byFourGram []wildcard // the rules for the four-gram index
}

// addNode adds the subtree for sorted entries whose heads agree in their first depth
// bytes. The new node starts as a copy of its parent n.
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

	edges := make([]byte, 0, 32)
	for _, e := range entries {
		if len(edges) == 0 || e.Text[end] != edges[len(edges)-1] {
			edges = append(edges, e.Text[end])
		}
	}
	links := b.tree.add(n, first[depth:end], edges)
	for i, c := range edges {
		j := 1
		for j < len(entries) && entries[j].Text[end] == c {
			j++
		}
		b.tree.link(links, i)
		b.addNode(n, entries[:j], end+1)
		entries = entries[j:]
	}
}

// addRules gives n the rules whose head it stands for. The best must come first.
func (b *indexBuilder) addRules(n *node, entries []entry) {
	start := uint32(len(b.wildcards))
	for i, e := range entries {
		if e.headOnly() {
			n.best = max(n.best, e.match)
			break // It matches whenever a later rule would, and outranks it.
		}
		if i > 0 && bytes.Equal(e.Text, entries[i-1].Text) {
			continue
		}
		tail, _ := e.tail()
		w := wildcard{match: e.match, needs: literalsOf(tail), head: uint16(e.Head), hasEither: e.hasEither}
		w.text = Span{uint32(len(b.text)), uint32(len(b.text) + len(e.Text))}
		b.text = append(b.text, e.Text...)
		if len(entries) > maxLinearWildcards && hasGram(tail) {
			b.byFourGram = append(b.byFourGram, w)
		} else {
			b.wildcards = append(b.wildcards, w)
		}
	}
	if end := uint32(len(b.wildcards)); end > start {
		b.lists = append(b.lists, wildcardList{Span{start, end}, n.list})
		n.list = uint32(len(b.lists) - 1)
	}
}

// decide returns the best rule that matches p.
func (x *index) decide(p *Path) Match {
	var n node
	if p.escaped {
		n = walk(x.tree, p.scratch.text)
	} else {
		n = walk(x.tree, p.plain)
	}
	best := n.best
	for i := n.list; i != 0; i = x.lists[i].above {
		span := x.lists[i].wildcards
		best = x.try(x.wildcards[span.Start:span.End], p, best)
	}
	if x.fourGrams != nil {
		best = x.fourGrams.search(x, p, best)
	}
	if x.rest != nil {
		best = max(best, x.rest.Decide(p))
	}
	return best
}

// try returns the first of the sorted candidates that matches p and outranks best.
// If there is none, it returns best.
func (x *index) try(candidates []wildcard, p *Path, best Match) Match {
	p.work += len(candidates)
	for i := range candidates {
		w := &candidates[i]
		if w.match <= best {
			break
		}
		if w.needs&^p.has != 0 {
			continue
		}
		if pat := x.pattern(w); p.Matches(&pat) {
			return w.match
		}
	}
	return best
}
