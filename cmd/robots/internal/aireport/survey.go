package aireport

import (
	"github.com/robots/robots"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/usage"
)

// searchWork limits the search for paths to about two seconds for a whole report.
const searchWork = 2_000_000_000

// ordinaryPath stands for the pages that no rule singles out.
const ordinaryPath = "/0z"

// A Survey describes how much of a site one set of rules allows.
type Survey struct {
	Group     string // the name whose groups apply, or ""
	Allowed   bool   // the home page may be fetched
	Access    Access
	KeptOut   bool // the site is blocked, apart from any exceptions
	Disallows int  // the number of Disallow rules, not counting empty ones

	// Rule is the rule that decides the home page. If the home page is allowed
	// and other paths are not, it is a rule that blocks one of those.
	Rule      robots.Rule
	Exception robots.Rule // if KeptOut is set, a rule that allows some path, or the zero Rule

	// Usage is for the home page, and its evidence includes the lines for other paths.
	// Its Agent is any of the crawlers with these rules.
	Usage usage.Result

	rules    *robots.Rules
	compiled *pathsearch.Rules
	opposite robots.Rule // a rule that gives some path another verdict than the home page, or the zero Rule
}

// A surveyor makes surveys within one budget.
type surveyor struct {
	budget *pathsearch.Budget
	done   map[*robots.Rules]*Survey // most crawlers share the rules of "*"
}

// survey searches for a path whose verdict differs from that of the home page.
func (s *surveyor) survey(file *robots.File, crawler string) *Survey {
	rules := file.For(crawler)
	if v, ok := s.done[rules]; ok {
		return v
	}
	s.budget.Unsure = false
	home, ordinary := rules.Explain("/"), rules.Explain(ordinaryPath)
	v := &Survey{
		Group: home.Agent, Allowed: home.Allowed, KeptOut: !ordinary.Allowed, Rule: home.Rule,
		Usage:    usage.Check(usage.Input{Agent: crawler, URL: "/", Robots: file}),
		rules:    rules,
		compiled: pathsearch.NewRules(rules.List(), dialect.ID(file.Dialect()), s.budget),
	}
	s.done[rules] = v
	for _, rule := range rules.List() {
		if !rule.Allow && rule.Pattern != "" {
			v.Disallows++
		}
	}

	switch path := v.compiled.Exception(v.Allowed, s.budget); {
	case path != "":
		v.Access, v.opposite = Partial, rules.Explain(path).Rule
		switch {
		case !v.Allowed:
			v.Exception = v.opposite
		case v.KeptOut:
			v.Rule, v.Exception = ordinary.Rule, home.Rule
		default:
			v.Rule = v.opposite
		}
	case s.budget.Incomplete():
		v.Access = Unknown
	case v.Allowed:
		v.Access = Allowed
	default:
		v.Access = Blocked
	}
	return v
}

// isStricter reports whether a path was found that a blocks and b allows.
func (s *surveyor) isStricter(a, b *Survey) bool {
	for path := range pathsearch.Differences(a.compiled, b.compiled, s.budget) {
		allowed, ok := a.compiled.Allows(path, s.budget)
		if ok && !allowed {
			return true
		}
	}
	return false
}
