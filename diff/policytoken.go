package diff

import (
	"cmp"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
)

// policyTokenChanges returns the changes of the groups for the policy token. Their
// rules are about AI training and not about crawling, so they give no Change. A
// refusal on their signal lines is for every crawler.
func (c *comparison) policyTokenChanges(r *reading) []RecordChange {
	token := newCrawler(agent.PolicyToken, r)
	if token.was.Agent() == "" && token.now.Agent() == "" {
		return nil
	}
	was, now := token.compile()
	searches := [][2]*pathsearch.Rules{{was, now}}
	// If one file has no such group, every path changes: the allowed ones too.
	blockAll := pathsearch.NewRules([]robots.Rule{{Pattern: "/"}}, dialect.ID(r.dialect), c.budget)
	if token.was.Agent() == "" {
		searches = append(searches, [2]*pathsearch.Rules{blockAll, now})
	} else if token.now.Agent() == "" {
		searches = append(searches, [2]*pathsearch.Rules{was, blockAll})
	}

	var changes []RecordChange
	for _, rules := range searches {
		for example := range pathsearch.AllDifferences(rules[0], rules[1], c.budget) {
			change := RecordChange{
				Key: PolicyToken, Was: trainingAnswer(token.was, example.Path), Now: trainingAnswer(token.now, example.Path),
				Path: example.Path, Filler: example.Filler,
			}
			changes = append(changes, change)
			c.budget.Spend(change.cost())
		}
	}
	slices.SortFunc(changes, func(a, b RecordChange) int { return cmp.Compare(a.Path, b.Path) })

	for _, change := range c.signalChanges(token) {
		change.Agent = token.name
		changes = append(changes, change)
	}
	return changes
}

func trainingAnswer(token *robots.Rules, path string) string {
	switch {
	case token.Agent() == "":
		return ""
	case token.Allowed(path):
		return robots.Yes.String()
	}
	return robots.No.String()
}
