package pathsearch

import (
	"iter"
	"slices"
	"strings"
)

// A headIndex finds the rules that may share a path with a given rule. Two rules
// can only do so if the head of one is a prefix of the head of the other.
type headIndex struct {
	rules []*rule // sorted by head

	// For each rule, parent holds the place of the last rule before it whose head
	// is a prefix of its own, or -1.
	parent []int
}

// newHeadIndex indexes those rules of rs that have the given verdict.
func newHeadIndex(rs *Rules, permits bool) *headIndex {
	x := new(headIndex)
	for _, r := range rs.rules {
		if r.permits == permits {
			x.rules = append(x.rules, r)
		}
	}
	slices.SortStableFunc(x.rules, func(a, b *rule) int { return strings.Compare(a.head, b.head) })
	for i, r := range x.rules {
		j := i - 1
		for j >= 0 && !strings.HasPrefix(r.head, x.rules[j].head) {
			j = x.parent[j]
		}
		x.parent = append(x.parent, j)
	}
	return x
}

// near yields the rules whose heads are a prefix of head or start with it, each
// with its place in x.rules.
func (x *headIndex) near(head string, budget *Budget) iter.Seq2[int, *rule] {
	return func(yield func(int, *rule) bool) {
		first, _ := slices.BinarySearchFunc(x.rules, head, func(r *rule, head string) int {
			return strings.Compare(r.head, head)
		})
		for i := first - 1; i >= 0 && budget.Spend(costVisitRule); i = x.parent[i] {
			if strings.HasPrefix(head, x.rules[i].head) && !yield(i, x.rules[i]) {
				return
			}
		}
		for i := first; i < len(x.rules) && budget.Spend(costVisitRule); i++ {
			if !strings.HasPrefix(x.rules[i].head, head) || !yield(i, x.rules[i]) {
				return
			}
		}
	}
}
