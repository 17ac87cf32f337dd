package pathsearch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pattern"
)

const ample = 1e9

// compile reads rules in the form "+/allowed" and "-/blocked", numbered from 1.
func compile(id dialect.ID, rules ...string) *Rules {
	var list []Source
	for i, r := range rules {
		list = append(list, Source{Allow: r[0] == '+', Pattern: r[1:], Line: i + 1})
	}
	return NewRules(list, id, NewBudget(ample))
}

// ask returns the verdict on a path and the line that decides it.
func ask(rs *Rules, path string) (allowed bool, line int) {
	var p pattern.Path
	p.Set(path, rs.table.Dialect)
	defer p.Free()
	match := rs.set.Decide(&p)
	return match.Allows(), rs.line(match)
}

func TestLayouts(t *testing.T) {
	tests := []struct {
		p, q string
		want []string
	}{
		{"/a*b", "/*c", []string{"/a_b_c_", "/a_c_b_"}},
		{"/a", "/b", nil},
		{"/a$", "/*", []string{"/a"}},
		{"/*ab", "/*bc", []string{"/_ab_bc_", "/_abc_", "/_bc_ab_"}},
		{"/*a$", "/*b$", nil},
		{"*/a", "/", []string{"/a_", "/_/a_"}},
		{"/?/$", "/", []string{"/?/", "/?%2F"}},
	}
	for _, tt := range tests {
		rules := compile(dialect.RFC9309, "+"+tt.p, "-"+tt.q).rules
		var got []string
		collect := func(layout []byte) bool {
			got = append(got, strings.ReplaceAll(string(layout), anything, "_"))
			return false
		}
		walker{visit: collect, budget: NewBudget(ample)}.walk(rules[0].glob, rules[1].glob)
		assert.ElementsMatch(t, tt.want, got, "%s and %s", tt.p, tt.q)
	}
}

func TestOutcomes(t *testing.T) {
	rs := compile(dialect.RFC9309, "-/a", "+/a", "-/*.pdf$", "-/robots.txt$", "-/b*", "-/b", "-no-slash", "+/a")
	assert.Equal(t, []RuleOutcome{
		{Line: 1, BeatenBy: 2},
		{Line: 2, Path: "/a"},
		{Line: 3, Path: "/x.pdf"},
		{Line: 4},
		{Line: 5, Path: "/b"},
		{Line: 6, BeatenBy: 5},
	}, slices.Collect(rs.Outcomes(NewBudget(ample))))
}

func TestRuleWithManySpellingsLosesToItsTwin(t *testing.T) {
	long := "/a?" + strings.Repeat("x/", 50)
	budget := NewBudget(ample / 1000)
	outcomes := slices.Collect(compile(dialect.RFC9309, "-"+long, "+"+long).Outcomes(budget))
	assert.Contains(t, outcomes, RuleOutcome{Line: 1, BeatenBy: 2})
	assert.False(t, budget.Incomplete())
}

func TestExamplesNameTheirFiller(t *testing.T) {
	before := compile(dialect.RFC9309, "-/*x")
	after := compile(dialect.RFC9309, "-/*x", "-/*b$", "-/c")
	got := slices.Collect(AllDifferences(before, after, NewBudget(ample)))
	assert.Equal(t, []Example{{"/yb", "y"}, {"/c", ""}}, got)
}

// An alphabet has the pieces of random rules, and all the short paths over them.
type alphabet struct{ pieces, paths []string }

var alphabets = []alphabet{
	{[]string{"a", "b", "/", "*", "*"}, corpus.AllPaths(5, "a", "b", "/", "z")},
	{[]string{"?", "/", "%2F", "%2A", "*", "$"}, corpus.AllPaths(4, "?", "/", "%2F", "*", "%24", "z")},
}

func (a alphabet) randomPattern(rng *rand.Rand) string {
	s := []string{"/", "/", "*"}[rng.IntN(3)]
	for range rng.IntN(4) {
		s += a.pieces[rng.IntN(len(a.pieces))]
	}
	return s + []string{"", "", "$"}[rng.IntN(3)]
}

// randomEdit returns two lists of rules that have some in common.
func (a alphabet) randomEdit(rng *rand.Rand) (before, after []string) {
	for range 1 + rng.IntN(8) {
		rule := []string{"+", "-"}[rng.IntN(2)] + a.randomPattern(rng)
		where := rng.IntN(4)
		if where != 0 {
			before = append(before, rule)
		}
		if where != 1 {
			after = append(after, rule)
		}
	}
	return before, after
}

func TestDifferencesAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 900 {
		alphabet := alphabets[round%2]
		before, after := alphabet.randomEdit(rng)
		a, b := compile(dialect.ID(round%3), before...), compile(dialect.ID(round/3%3), after...)
		name := fmt.Sprint(a.table.Dialect, before, b.table.Dialect, after)

		budget := NewBudget(ample)
		pairs, directions := make(map[[2]int]bool), make(map[bool]bool)
		for e := range AllDifferences(a, b, budget) {
			was, wasLine := ask(a, e.Path)
			now, nowLine := ask(b, e.Path)
			require.NotEqual(t, was, now, name)
			pairs[[2]int{wasLine, nowLine}] = true
		}
		for path := range Differences(a, b, budget) {
			was, _ := ask(a, path)
			now, _ := ask(b, path)
			require.NotEqual(t, was, now, name)
			directions[now] = true
		}
		require.False(t, budget.Incomplete(), name)

		for _, path := range alphabet.paths {
			was, wasLine := ask(a, path)
			now, nowLine := ask(b, path)
			if was != now && (!pairs[[2]int{wasLine, nowLine}] || !directions[now]) {
				t.Fatalf("%s: missed %s", name, path)
			}
		}
	}
}

func TestOutcomesAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for round := range 300 {
		alphabet := alphabets[round%2]
		rules, _ := alphabet.randomEdit(rng)
		rs := compile(dialect.ID(round%3), rules...)
		decides := map[int]bool{0: true}
		for outcome := range rs.Outcomes(NewBudget(ample)) {
			if outcome.Path != "" {
				_, line := ask(rs, outcome.Path)
				require.Equal(t, outcome.Line, line, rules)
				decides[line] = true
			}
		}
		for _, path := range alphabet.paths {
			if _, line := ask(rs, path); !decides[line] {
				t.Fatalf("%v: line %d decides %s", rules, line, path)
			}
		}
	}
}

func TestOverlapsAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for round := range 200 {
		alphabet := alphabets[round%2]
		var patterns []string
		var sets []*Rules
		for range 1 + rng.IntN(4) {
			p := alphabet.randomPattern(rng)
			patterns, sets = append(patterns, p), append(sets, compile(dialect.RFC9309, "-"+p))
		}
		combination := func(path string) (bits int) {
			for i, rs := range sets {
				if allowed, _ := ask(rs, path); !allowed {
					bits |= 1 << i
				}
			}
			return bits
		}
		budget, shown := NewBudget(ample), make(map[int]bool)
		for _, e := range Overlaps(patterns, budget) {
			shown[combination(e.Path)] = true
		}
		require.False(t, budget.Incomplete(), patterns)
		for _, path := range alphabet.paths {
			if !shown[combination(path)] {
				t.Fatalf("%v: nothing matches as %s does", patterns, path)
			}
		}
	}
}

func TestDialectsThatEscapeDifferently(t *testing.T) {
	rules := []string{"-/*a|b", "+/*c", "+/*d"}
	budget := NewBudget(ample)
	got := slices.Collect(Differences(compile(dialect.RFC9309, rules...), compile(dialect.Google, rules...), budget))
	assert.Equal(t, []string{"/xa%7Cb"}, got)
	assert.False(t, budget.Incomplete())
}

// With any budget, a search either finds the one difference or says that it is incomplete.
func TestSmallBudgetIsNeverAProof(t *testing.T) {
	a, b := compile(dialect.RFC9309, "-/*a*b", "+/*b*c"), compile(dialect.RFC9309, "-/*a*b", "+/*b*c", "-/*b*c*a")
	want := slices.Collect(AllDifferences(a, b, NewBudget(ample)))
	require.NotEmpty(t, want)
	for work := 0; work < 20_000; work += 37 {
		budget := NewBudget(work)
		got := slices.Collect(AllDifferences(a, b, budget))
		assert.Subset(t, want, got)
		assert.True(t, len(got) == len(want) || budget.Incomplete(), work)
	}
}

func TestNoFillerLeftIsUnsure(t *testing.T) {
	var taken []string
	for _, filler := range fillers {
		taken = append(taken, "-/a"+string(filler)+"*****")
	}
	budget := NewBudget(ample)
	before, after := compile(dialect.RFC9309, append(taken, "-/a$")...), compile(dialect.RFC9309, append(taken, "-/a")...)
	assert.Empty(t, slices.Collect(Differences(before, after, budget)))
	assert.True(t, budget.Incomplete())
}

func TestQueryPastTheMatchersLimitIsNeverAProof(t *testing.T) {
	slashes := strings.Repeat("/", 900)
	var costly []string
	for i := range 200 {
		costly = append(costly, fmt.Sprint("+/*?*", slashes, i))
	}
	path := "/?" + strings.Repeat(slashes[1:]+"%7C", 17) + "0123456789"

	budget := NewBudget(ample)
	_, ok := compile(dialect.RFC9309, costly...).Allows(path, budget)
	assert.False(t, ok)
	assert.True(t, budget.Incomplete())

	// The matcher gives up on the first layout of this rule, which does decide it.
	after := compile(dialect.RFC9309, append(costly, "-"+path+"$")...)
	budget = NewBudget(ample)
	s := find(budget, goal{after, after.rules[len(costly)]})
	assert.True(t, s.unsure)
	assert.True(t, s.found() || budget.Incomplete())
}

// Large shops have thousands of rules whose heads do not tell them apart.
func TestManyWildcardsAreCheap(t *testing.T) {
	shapes := []string{"/*/W/", "/*/W/*/W", "*/W", "/*W*W*", "/*.W$", "/*?*W=", "/*/*/*/W", "/*?W=/W/", "/*/W|W", "/W/W"}
	syllables := strings.Fields("ca te go ry pro duct sort fil ter col or size page view list shop tag id")
	rng := rand.New(rand.NewPCG(7, 8))
	word := func() string { return syllables[rng.IntN(len(syllables))] + syllables[rng.IntN(len(syllables))] }
	var rules []string
	for range 1600 {
		rule := []string{"+", "-"}[rng.IntN(2)] + shapes[rng.IntN(len(shapes))]
		rules = append(rules, strings.Replace(strings.Replace(rule, "W", word(), 1), "W", word(), 1))
	}

	budget := NewBudget(ample / 5)
	standard := compile(dialect.RFC9309, rules...)
	assert.Greater(t, len(slices.Collect(standard.Outcomes(budget))), 1000)
	for _, id := range []dialect.ID{dialect.Google, dialect.Yandex} {
		assert.NotEmpty(t, slices.Collect(Differences(standard, compile(id, rules...), budget)))
	}
	assert.False(t, budget.Incomplete())
	t.Logf("spent %d", ample/5-budget.Left)
}
