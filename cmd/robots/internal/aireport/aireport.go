// Package aireport works out what a robots.txt does about AI: which of the known
// AI crawlers it lets in, what it states for each use, and where it falls short of
// what its owner seems to want.
package aireport

import (
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/usage"
)

// Purposes lists the purposes of AI crawlers, in the order of the report.
var Purposes = []robots.CrawlerPurpose{robots.PurposeTraining, robots.PurposeAISearch, robots.PurposeUser}

// A Report describes one robots.txt.
type Report struct {
	Crawlers   []Crawler // ordered by purpose
	Statements []Statement
	Gaps       []Gap

	// general is what the file states about the home page to a crawler that it
	// does not name. Its evidence includes the lines for other paths.
	general usage.Result
}

// A Crawler is what the file does about one AI crawler.
type Crawler struct {
	robots.KnownCrawler
	Group   string // the name whose groups apply, or ""
	Allowed bool   // it may fetch the home page
	Access  Access

	// Rule is the rule that decides the home page. If the home page is allowed
	// and other paths are not, it is a rule that blocks one of those.
	Rule robots.Rule
	// Exception is a rule that allows some path although the home page is
	// blocked. It is the zero Rule if there is none.
	Exception robots.Rule

	Usage usage.Result // for the home page; its Agent may be another crawler with the same groups
}

// Access says how much of a site a crawler may fetch.
type Access string

// The kinds of access.
const (
	Allowed Access = "allowed"
	Partial Access = "partial"
	Blocked Access = "blocked"
	Unknown Access = "unknown" // the rules are too complex to tell
)

// searchWork limits the search for paths to about two seconds for a whole report.
const searchWork = 2_000_000_000

// unnamedCrawler stands for any crawler without a group of its own.
const unnamedCrawler = "*"

// New describes a robots.txt, given as it is read in each dialect.
func New(files map[robots.Dialect]*robots.File) *Report {
	r := new(Report)
	s := surveyor{budget: pathsearch.NewBudget(searchWork), done: make(map[*robots.Rules]coverage)}
	known := robots.KnownCrawlers()
	for _, purpose := range Purposes {
		for _, k := range known {
			if k.Purpose == purpose {
				r.Crawlers = append(r.Crawlers, s.crawler(k, files[robots.DialectFor(k.Name)]))
			}
		}
	}

	file := files[robots.RFC9309]
	r.general = homePageUsage(file, unnamedCrawler)
	r.Statements = r.statements(s.coverage(file, agent.PolicyToken).opposite)
	r.Gaps = slices.Concat(r.unevenBlocks(), r.missedRefusals(), r.unenforcedRefusal(), r.missingStatement(), misspelledNames(file))
	return r
}

func homePageUsage(file *robots.File, crawler string) usage.Result {
	return usage.Check(usage.Input{Agent: crawler, URL: "/", Robots: file})
}

// A surveyor finds out how much of a site crawlers may fetch.
type surveyor struct {
	budget *pathsearch.Budget
	done   map[*robots.Rules]coverage // most crawlers share the rules of "*"
}

// coverage describes one set of rules.
type coverage struct {
	access   Access
	home     robots.Decision
	opposite robots.Rule // decides some path the other way than the home page
	usage    usage.Result
}

func (s *surveyor) crawler(known robots.KnownCrawler, file *robots.File) Crawler {
	cov := s.coverage(file, known.Name)
	c := Crawler{
		KnownCrawler: known,
		Group:        cov.home.Agent,
		Allowed:      cov.home.Allowed,
		Access:       cov.access,
		Rule:         cov.home.Rule,
		Usage:        cov.usage,
	}
	switch {
	case c.Access != Partial:
	case c.Allowed:
		c.Rule = cov.opposite
	default:
		c.Exception = cov.opposite
	}
	return c
}

// coverage searches for a path whose verdict differs from that of the home page.
func (s *surveyor) coverage(file *robots.File, crawler string) coverage {
	rules := file.For(crawler)
	if cov, ok := s.done[rules]; ok {
		return cov
	}
	cov := coverage{access: Allowed, home: rules.Explain("/"), usage: homePageUsage(file, crawler)}
	var uniform []robots.Rule // gives every path the verdict of the home page
	if !cov.home.Allowed {
		cov.access = Blocked
		uniform = []robots.Rule{{Pattern: "/"}}
	}

	id := dialect.ID(file.Dialect())
	s.budget.Unsure = false
	actual := pathsearch.NewRules(rules.List(), id, s.budget)
	for path := range pathsearch.Differences(actual, pathsearch.NewRules(uniform, id, s.budget), s.budget) {
		cov.access, cov.opposite = Partial, rules.Explain(path).Rule
		break
	}
	if cov.access != Partial && s.budget.Incomplete() {
		cov.access = Unknown
	}
	s.done[rules] = cov
	return cov
}
