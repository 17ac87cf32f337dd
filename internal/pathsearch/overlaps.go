package pathsearch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pattern"
)

// Overlaps returns paths that show every combination in which the patterns can
// match: for any path at all, one of the results matches exactly the same
// patterns. So two functions that depend only on which patterns match are equal if
// they agree on the results. The shortest paths come first.
//
// The patterns are as written in a file, in the default dialect. Those with
// wildcards can combine in very many ways, so this is for a handful of them.
func Overlaps(patterns []string, budget *Budget) []Example {
	layouts := []string{"/" + anything}
	has := map[string]bool{layouts[0]: true}
	keep := func(layout []byte) bool {
		budget.Spend(costKeep + costCompileByte*len(layout))
		if text := string(layout); !has[text] {
			has[text] = true
			layouts = append(layouts, text)
		}
		return false
	}
	var isUsed [256]bool
	for _, written := range patterns {
		glob, canMatch := globOf(pattern.Compile(nil, written, false, dialect.RFC9309))
		if !canMatch || !budget.Spend(costCompileRule+costCompileByte*len(written)) {
			continue
		}
		for i := range len(glob) {
			isUsed[glob[i]&^pattern.Either] = true
		}
		// The loop sees only the layouts that were there before it began.
		for _, layout := range layouts {
			walker{visit: keep, budget: budget}.walk(layout, glob)
		}
	}

	unused := strings.IndexFunc(fillers, func(c rune) bool { return !isUsed[c] })
	if unused < 0 {
		budget.Unsure = true
		unused = 0
	}
	var examples []Example
	for _, layout := range layouts {
		if len(layout) > pattern.MaxPath {
			budget.Unsure = true
			continue
		}
		filler := fillers[unused]
		examples = append(examples, fill(strings.TrimSuffix(layout, anything), filler), fill(layout, filler))
	}
	slices.SortFunc(examples, func(a, b Example) int {
		return cmp.Or(cmp.Compare(len(a.Path), len(b.Path)), strings.Compare(a.Path, b.Path))
	})
	return slices.Compact(examples)
}
