// Package diff tells what an edit of a robots.txt changes for crawlers.
//
// It compares meaning, not text, and needs no list of URLs: it searches the two
// sets of rules for paths whose verdict changes. The search is exact. Reordering,
// comments and redundant rules are no change, and any change of verdict is found,
// unless the result says that it is incomplete.
package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
)

// A Result is what differs between two files.
type Result struct {
	Verdicts []Change // by agent, then by the lines that decide
	Records  []RecordChange

	// Incomplete means that the search reached its limit of work. What is listed
	// is true, but there may be more.
	Incomplete bool
}

// A Change stands for all the paths that one old rule decided and one new rule
// now decides the other way. Either may be "no rule", with a Line of 0.
type Change struct {
	Agent    string
	Path     string // an example
	Was, Now robots.Decision
}

// workLimit is a few seconds' worth, in the units of pathsearch.Budget.
const workLimit = 2e9

// Files compares two files, which should have been parsed in the same dialect.
//
// With no agents it does so for "*", for every crawler that either file names,
// and for the well-known crawlers that fall back to one of those.
func Files(before, after *robots.File, agents ...string) Result {
	return compare(before, after, agents, workLimit)
}

func compare(before, after *robots.File, agents []string, limit int) Result {
	budget := &pathsearch.Budget{Left: limit}
	was, now := newSide(before), newSide(after)
	if len(agents) == 0 {
		agents = affected(was, now)
	}

	var result Result
	searched := make(map[[2]*pathsearch.Rules][]string)
	for _, name := range agents {
		if budget.Left == 0 {
			break
		}
		old, current := before.For(name), after.For(name)
		pair := [2]*pathsearch.Rules{was.compile(old, budget), now.compile(current, budget)}
		paths, done := searched[pair]
		if !done {
			// Each is charged for now, so that what is found can also be reported.
			for example := range pathsearch.AllDifferences(pair[0], pair[1], budget) {
				paths = append(paths, example.Path)
				budget.Spend(changeCost)
			}
			searched[pair] = paths
		} else {
			budget.Spend(len(paths) * changeCost)
		}
		result.Verdicts = append(result.Verdicts, verify(name, paths, old, current, budget)...)
		result.Records = append(result.Records, paceChanges(name, old, current, budget)...)
	}
	result.Records = append(result.Records, sitemapChanges(before, after)...)
	result.Incomplete = budget.Left == 0 || budget.Unsure
	return result
}

// changeCost is charged for each Change, which bounds the size of a Result.
const changeCost = 10_000

// verify puts the search's paths to the matcher that users call.
func verify(name string, paths []string, was, now *robots.Rules, budget *pathsearch.Budget) []Change {
	var changes []Change
	for _, path := range paths {
		c := Change{name, path, was.Explain(path), now.Explain(path)}
		if c.Was.Allowed == c.Now.Allowed {
			budget.Unsure = true
			continue
		}
		changes = append(changes, c)
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Now.Line, b.Now.Line), cmp.Compare(a.Was.Line, b.Was.Line), strings.Compare(a.Path, b.Path))
	})
	return changes
}

// A side is one of the two files.
type side struct {
	file       *robots.File
	groupIndex agent.GroupIndex
	byName     map[string]*pathsearch.Rules // by Rules.Agent
	byGroups   map[string]*pathsearch.Rules
}

func newSide(f *robots.File) *side {
	s := &side{file: f, byName: make(map[string]*pathsearch.Rules), byGroups: make(map[string]*pathsearch.Rules)}
	for i, g := range f.Groups() {
		s.groupIndex.Add(i, g.Agents, dialect.ID(f.Dialect()))
	}
	return s
}

// compile returns r ready for searching. Crawlers with the same groups get the same result.
func (s *side) compile(r *robots.Rules, budget *pathsearch.Budget) *pathsearch.Rules {
	if s.byName[r.Agent()] == nil {
		key := s.groupIndex.Groups(r.Agent())
		if s.byGroups[key] == nil {
			s.byGroups[key] = pathsearch.NewRules(r.List(), dialect.ID(s.file.Dialect()), budget)
		}
		s.byName[r.Agent()] = s.byGroups[key]
	}
	return s.byName[r.Agent()]
}

// affected lists the crawlers that "*" does not speak for, after "*" itself.
func affected(a, b *side) []string {
	names := slices.Concat([]string{agent.Star}, a.groupIndex.Names, b.groupIndex.Names)
	for known := range agent.Known() {
		if a.groupIndex.Groups(known.Fallback)+b.groupIndex.Groups(known.Fallback) != "" {
			names = append(names, known.Name)
		}
	}
	seen := make(map[string]bool)
	return slices.DeleteFunc(names, func(name string) bool {
		key := ascii.ToLower(name)
		defer func() { seen[key] = true }()
		return seen[key]
	})
}
