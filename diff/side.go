package diff

import (
	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/syntax"
)

// A side is one of the two files, in one dialect. A file can name thousands of
// crawlers above thousands of lines, so whatever is computed from those lines is
// computed once for all the crawlers that share them.
type side struct {
	file    *robots.File
	dialect dialect.ID
	budget  *pathsearch.Budget

	// Rules and licences belong to groups. The other records belong to agent
	// blocks, which are parts of groups; see syntax.Tracker.
	groups, blocks agent.GroupIndex

	records        int // the number of lines that are neither agents nor rules
	mayHaveSignals bool
	hasLicenses    bool
	cleanParams    []string // the values of the Clean-param lines

	compiled     shared[*pathsearch.Rules]
	licenses     shared[string]
	agentRecords shared[*agentRecords]
}

func newSide(f *robots.File, budget *pathsearch.Budget) *side {
	s := &side{file: f, dialect: dialect.ID(f.Dialect()), budget: budget}
	startsGroup := make(map[int]bool) // by line
	for i, g := range f.Groups() {
		s.groups.Add(i, g.Agents, s.dialect)
		startsGroup[g.Line] = true
	}

	tracker := syntax.NewTracker()
	for _, r := range f.Records() {
		kind := syntax.KindIn([]byte(r.Key), s.dialect.Traits())
		if startsGroup[r.Line] {
			tracker.EndAgentList()
		}
		tracker.Add(kind)
		switch kind {
		case syntax.UserAgent:
			s.blocks.Add(int(tracker.Block), []string{r.Value}, s.dialect)
			continue
		case syntax.ContentSignal, syntax.ContentUsage, syntax.Unknown: // The key may be misspelled.
			s.mayHaveSignals = true
		case syntax.License:
			s.hasLicenses = true
		case syntax.CleanParam:
			s.cleanParams = append(s.cleanParams, r.Value)
		default:
		}
		s.records++
	}
	return s
}

// compile returns r ready for searching.
func (s *side) compile(r *robots.Rules) *pathsearch.Rules {
	return s.compiled.get(r, &s.groups, func() *pathsearch.Rules {
		return pathsearch.NewRules(r.List(), s.dialect, s.budget)
	})
}

// uniform returns a set of rules that gives one verdict on every path.
func (s *side) uniform(allowed bool) *pathsearch.Rules {
	return pathsearch.NewRules([]robots.Rule{{Allow: allowed, Pattern: "/"}}, s.dialect, s.budget)
}

// A shared holds one value for all the crawlers that have the same groups, or the
// same blocks. The zero value is empty.
type shared[V any] struct {
	byName   map[string]V // by Rules.Agent, which saves hashing a long list of groups
	byGroups map[string]V
}

// get returns the value for r, and calls compute if there is none yet.
func (s *shared[V]) get(r *robots.Rules, index *agent.GroupIndex, compute func() V) V {
	if s.byName == nil {
		s.byName, s.byGroups = make(map[string]V), make(map[string]V)
	}
	value, ok := s.byName[r.Agent()]
	if ok {
		return value
	}
	key := index.Groups(r.Agent())
	value, ok = s.byGroups[key]
	if !ok {
		value = compute()
		s.byGroups[key] = value
	}
	s.byName[r.Agent()] = value
	return value
}
