package diff

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/pathsearch"
)

// A crawler is an agent with its rules in both files.
type crawler struct {
	name     string
	reading  *reading
	was, now *robots.Rules

	// isStandIn marks a crawler that neither file names, and that stands for all
	// those that read the files as it does. It is reported only if it sees a
	// change that "*" does not.
	isStandIn bool
}

func newCrawler(name string, r *reading) crawler {
	return crawler{name: name, reading: r, was: r.was.file.For(name), now: r.now.file.For(name)}
}

// A class holds the crawlers to which the same lines apply.
type class struct {
	reading              *reading
	wasBlocks, nowBlocks int
}

func (cr crawler) class() class {
	r := cr.reading
	return class{r, r.was.blocks.Groups(cr.was.Agent()), r.now.blocks.Groups(cr.now.Agent())}
}

func (cr crawler) compile() (was, now *pathsearch.Rules) {
	return cr.reading.was.compile(cr.was), cr.reading.now.compile(cr.now)
}

// readingFor returns the files as a crawler reads them.
func (c *comparison) readingFor(name string) *reading {
	own := robots.DialectFor(name)
	for _, r := range c.readings {
		if r.dialect == own {
			return r
		}
	}
	return c.readings[0] // The caller has chosen one dialect for all.
}

// crawlers returns the crawlers to compare the files for; see Options.Agents.
func (c *comparison) crawlers() []crawler {
	names, unnamed := c.agents, []string(nil)
	if len(names) == 0 {
		names, unnamed = c.defaultNames()
	}
	var crawlers []crawler
	listed := make(map[string]bool)
	for _, name := range names {
		if key := ascii.ToLower(name); !listed[key] {
			listed[key] = true
			crawlers = append(crawlers, newCrawler(name, c.readingFor(name)))
		}
	}

	// Each class of the unnamed crawlers gets a stand-in, except the class of "*".
	covered := map[class]bool{crawlers[0].class(): true}
	for _, name := range unnamed {
		cr := newCrawler(name, c.readingFor(name))
		if !covered[cr.class()] && !listed[ascii.ToLower(name)] {
			covered[cr.class()], cr.isStandIn = true, true
			crawlers = append(crawlers, cr)
		}
	}
	return crawlers
}

// defaultNames returns "*" and the crawlers that have a group in either file, and
// then the known crawlers that have none.
func (c *comparison) defaultNames() (named, unnamed []string) {
	named = []string{agent.Star}
	for _, r := range c.readings {
		for _, name := range slices.Concat(r.was.groups.Names, r.now.groups.Names) {
			// Google finds the name "MJ" in "MJ12bot", but no crawler of Google has it.
			counts := r == c.readings[0] || r == c.readingFor(name)
			if counts && isPossibleName(name) {
				named = append(named, name)
			}
		}
	}
	for known := range agent.Known() {
		switch {
		case known.Name == agent.PolicyToken:
		case c.hasOwnGroup(known.Name):
			named = append(named, known.Name)
		default:
			unnamed = append(unnamed, known.Name)
		}
	}
	// A file may name every known crawler of an engine, but there can be others.
	others := slices.DeleteFunc([]string{"Google-UnlistedCrawler", "YandexUnlistedCrawler"}, c.hasOwnGroup)
	return named, append(unnamed, others...)
}

// isPossibleName reports whether a crawler could have a name that a file gives.
// "Mediapartners-Google*" is a failed wildcard, and only its start names a crawler.
func isPossibleName(name string) bool {
	return !strings.ContainsAny(name, `*?:="<>[]{}\`) && !ascii.EqualFold(name, agent.PolicyToken)
}

// hasOwnGroup reports whether a crawler obeys a group other than "*" in either file.
func (c *comparison) hasOwnGroup(name string) bool {
	isOwn := func(r *robots.Rules) bool { return r.Agent() != "" && r.Agent() != agent.Star }
	cr := newCrawler(name, c.readingFor(name))
	return isOwn(cr.was) || isOwn(cr.now)
}

// lacks reports whether cr does not have a change by the same rules. If other rules
// decide for cr, it may agree on the example and on no other path.
func (cr crawler) lacks(c Change) bool {
	return !isSameRule(cr.was.Explain(c.Path), c.Was) || !isSameRule(cr.now.Explain(c.Path), c.Now)
}

// isSameRule compares patterns and not lines, because some dialects cite an empty
// Disallow where others cite no rule.
func isSameRule(a, b robots.Decision) bool {
	return a.Allowed == b.Allowed && a.Rule.Pattern == b.Rule.Pattern
}

// asOwn returns a copy of c that names cr. The change must come from a crawler with
// the same rules.
func (cr crawler) asOwn(c Change) Change {
	c.Agent, c.Dialect = cr.name, cr.reading.dialect
	c.Was.Agent, c.Now.Agent = cr.was.Agent(), cr.now.Agent()
	return c
}
