package diff

import (
	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/syntax"
)

// A version is one of the two files, in one dialect.
type version struct {
	file   *robots.File
	budget *pathsearch.Budget

	// Rules and licences belong to groups. The other records belong to agent
	// blocks, which are parts of groups; see syntax.Tracker.
	groups, blocks agent.GroupIndex
	compiled       map[int]*pathsearch.Rules // by groups

	records     int      // the number of lines that are neither agents nor rules
	cleanParams []string // the values of the Clean-param lines
}

func newVersion(f *robots.File, budget *pathsearch.Budget) *version {
	v := &version{file: f, budget: budget, compiled: make(map[int]*pathsearch.Rules)}
	id := dialect.ID(f.Dialect())
	startsGroup := make(map[int]bool) // by line
	for i, g := range f.Groups() {
		v.groups.Add(i, g.Agents, id)
		startsGroup[g.Line] = true
	}

	tracker := syntax.NewTracker()
	for _, r := range f.Records() {
		kind := syntax.KindIn([]byte(r.Key), id.Traits())
		if startsGroup[r.Line] {
			tracker.EndAgentList()
		}
		tracker.Add(kind)
		if kind == syntax.UserAgent {
			v.blocks.Add(int(tracker.Block), []string{r.Value}, id)
			continue
		}
		if kind == syntax.CleanParam {
			v.cleanParams = append(v.cleanParams, r.Value)
		}
		v.records++
	}
	return v
}

// compile returns r ready for searching.
func (v *version) compile(r *robots.Rules) *pathsearch.Rules {
	groups := v.groups.Groups(r.Agent())
	if v.compiled[groups] == nil {
		v.compiled[groups] = pathsearch.NewRules(r.List(), dialect.ID(v.file.Dialect()), v.budget)
	}
	return v.compiled[groups]
}
