package pathsearch

import (
	"iter"
	"slices"
	"strings"

	"github.com/robots/robots/internal/pattern"
)

// A headIndex finds the rules that may share a path with a given rule. Two rules
// can only do so if the head of one is a prefix of the head of the other.
type headIndex []rival // sorted by head

// A rival is a rule in a headIndex.
type rival struct {
	*rule
	floor  pattern.Match // the least that a rule of the other set must rank to be paired with it
	parent int           // the place of the last rival before it whose head is a prefix of its own, or -1
}

// newHeadIndex sorts the rivals and sets their parents.
func newHeadIndex(x []rival) headIndex {
	slices.SortStableFunc(x, func(a, b rival) int { return strings.Compare(a.head, b.head) })
	for i := range x {
		j := i - 1
		for j >= 0 && !strings.HasPrefix(x[i].head, x[j].head) {
			j = x[j].parent
		}
		x[i].parent = j
	}
	return x
}

// near yields the rivals whose heads are a prefix of head or start with it.
func (x headIndex) near(head string, budget *Budget) iter.Seq[rival] {
	return func(yield func(rival) bool) {
		first, _ := slices.BinarySearchFunc(x, head, func(r rival, head string) int { return strings.Compare(r.head, head) })
		for i := first - 1; i >= 0 && budget.Spend(costStep); i = x[i].parent {
			if strings.HasPrefix(head, x[i].head) && !yield(x[i]) {
				return
			}
		}
		for _, r := range x[first:] {
			if !budget.Spend(costStep) || !strings.HasPrefix(r.head, head) || !yield(r) {
				return
			}
		}
	}
}
