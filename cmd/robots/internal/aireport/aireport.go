// Package aireport works out what a robots.txt does about AI: which of the known
// AI crawlers it lets in, what it states for each use, and where it falls short of
// what its owner seems to want.
package aireport

import (
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/pathsearch"
)

// purposes lists the purposes of AI crawlers, in the order of the report.
var purposes = []robots.CrawlerPurpose{robots.PurposeTraining, robots.PurposeAISearch, robots.PurposeUser}

// A Report describes one robots.txt.
type Report struct {
	Crawlers   []Crawler // ordered by purpose
	Statements []string  // lines of text that are safe to print
	Gaps       []Gap

	general *Survey // for a crawler that the file does not name
}

// A Crawler is what the file does about one AI crawler.
type Crawler struct {
	robots.KnownCrawler
	*Survey

	stricter bool // it is blocked from some path that an unnamed crawler may fetch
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

// New describes a robots.txt, given as it is read in each dialect.
func New(files map[robots.Dialect]*robots.File) *Report {
	r := new(Report)
	s := &surveyor{budget: pathsearch.NewBudget(searchWork), done: make(map[*robots.Rules]*Survey)}
	known := robots.KnownCrawlers()
	for _, purpose := range purposes {
		for _, k := range known {
			if k.Purpose == purpose {
				survey := s.survey(files[robots.DialectFor(k.Name)], k.Name)
				r.Crawlers = append(r.Crawlers, Crawler{KnownCrawler: k, Survey: survey})
			}
		}
	}

	file := files[robots.RFC9309]
	r.general = s.survey(file, agent.Star)
	r.Statements = r.statements(s.survey(file, agent.PolicyToken).opposite)

	// These searches come last, so that they cannot use up the budget of the others.
	for i := range r.Crawlers {
		c := &r.Crawlers[i]
		c.stricter = c.isNamed() && s.isStricter(c.Survey, s.survey(files[robots.DialectFor(c.Name)], agent.Star))
	}
	r.Gaps = slices.Concat(
		r.unevenBlocks(), r.missedByStar(), r.strayRefusal(file),
		r.unenforcedRefusal(), r.missingStatement(), r.wrongNames(file),
	)
	return r
}
