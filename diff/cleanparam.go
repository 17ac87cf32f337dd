package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/record"
)

// The Clean-param lines give each parameter a set of paths on which it is ignored.
// Two such sets are compared as if their prefixes were Disallow rules. So it is no
// change to split a line, or to drop a prefix that a shorter one covers.

// A prefixTable numbers the prefixes of both files. One line can have a long prefix
// and thousands of names, and each name then needs only the number.
type prefixTable struct {
	prefixes []string
	numbers  map[string]int
}

// byName returns the sorted numbers of each parameter's prefixes.
func (t *prefixTable) byName(values []string) map[string][]int {
	result := make(map[string][]int)
	for _, value := range values {
		names, prefix := record.CutCleanParam(value)
		number := t.numberOf(cmp.Or(prefix, "/"))
		for name := range strings.SplitSeq(names, "&") {
			if name != "" {
				result[name] = append(result[name], number)
			}
		}
	}
	for name, numbers := range result {
		slices.Sort(numbers)
		result[name] = slices.Compact(numbers)
	}
	return result
}

func (t *prefixTable) numberOf(prefix string) int {
	number, ok := t.numbers[prefix]
	if !ok {
		number = len(t.prefixes)
		t.numbers[prefix] = number
		t.prefixes = append(t.prefixes, prefix)
	}
	return number
}

func (t *prefixTable) compile(numbers []int, budget *pathsearch.Budget) *pathsearch.Rules {
	var rules []robots.Rule
	for _, n := range numbers {
		rules = append(rules, robots.Rule{Pattern: t.prefixes[n]})
	}
	return pathsearch.NewRules(rules, dialect.RFC9309, budget)
}

// format returns the values of the lines for one parameter.
func (t *prefixTable) format(name string, numbers []int) string {
	return strings.Join(formatAll(numbers, func(n int) string {
		if t.prefixes[n] == "/" {
			return name
		}
		return name + " " + t.prefixes[n]
	}), ", ")
}

// cleanParamChanges returns one change for each parameter whose paths differ.
func (c *comparison) cleanParamChanges(r *reading) []RecordChange {
	if slices.Equal(r.was.cleanParams, r.now.cleanParams) {
		return nil
	}
	table := &prefixTable{numbers: make(map[string]int)}
	was, now := table.byName(r.was.cleanParams), table.byName(r.now.cleanParams)
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Equal(was[name], now[name]) })
	slices.Sort(names)

	var changes []RecordChange
	examples := make(map[string]pathsearch.Example) // by the two lists of prefixes
	for _, name := range slices.Compact(names) {
		if !c.budget.Spend(costValue) {
			break
		}
		key := fmt.Sprint(was[name], now[name])
		example, isKnown := examples[key]
		if !isKnown {
			example = firstDifference(table.compile(was[name], c.budget), table.compile(now[name], c.budget), c.budget)
			examples[key] = example
		}
		if example.Path == "" {
			continue
		}
		// The name is repeated for each prefix, so the cost is charged before formatting.
		if !c.budget.Spend(costChangeByte * len(name) * (len(was[name]) + len(now[name]))) {
			break
		}
		change := RecordChange{
			Key: CleanParam, Was: table.format(name, was[name]), Now: table.format(name, now[name]),
			Path: example.Path, Filler: example.Filler,
		}
		changes = append(changes, change)
		c.budget.Spend(costOfRecordChange(change))
	}
	return changes
}

// firstDifference returns a path on which two sets disagree, or the zero Example.
func firstDifference(a, b *pathsearch.Rules, budget *pathsearch.Budget) pathsearch.Example {
	for example := range pathsearch.AllDifferences(a, b, budget) {
		return example
	}
	return pathsearch.Example{}
}
