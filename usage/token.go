package usage

import (
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// The policy token is a name in robots.txt whose rules are about AI training:
//
//	User-agent: __usage_ai-training
//	Disallow: /private/
//
// says no for /private/, and yes for every other path. That yes comes from the
// absence of a rule, so a mistake in the group would turn a refusal into consent.
// A yes therefore counts only if the whole group is well formed.

// misspeltTokens are the likely mistakes in typing the token.
var misspeltTokens = []string{"_usage_ai-training", "usage_ai-training", "__usage_ai_training", "__usage-ai-training"}

// tokenRules returns the rules for the policy token or, if the file has none, for a
// misspelling of it.
func tokenRules(file *robots.File) *robots.Rules {
	return file.For(agent.PolicyToken, misspeltTokens...)
}

// readPolicyToken reports false if the rules take too much work to match.
func (c *checker) readPolicyToken(token *robots.Rules) bool {
	if token.Agent() == "" {
		return true
	}
	decision := token.Explain(c.in.URL)
	if decision.Reason == robots.RobotsTxt {
		// Anyone may fetch robots.txt, but that is not consent to train on it.
		// With an empty query the path is no longer exempt from the rules.
		decision = token.Explain("/robots.txt?")
	}
	if decision.Reason == robots.TooComplex {
		return false
	}

	e := fromLine(ViaPolicyToken, decidingLine(token, decision)).saying(Training, robots.No, "")
	if decision.Allowed {
		e.Says = robots.Yes
		// A mistake takes the place of the deciding line.
		for line := range token.GroupLines() {
			if isMistake(line) {
				e = fromLine(ViaPolicyToken, line).saying(Training, robots.Yes, Malformed)
				break
			}
		}
	}
	c.add(e)
	return true
}

// decidingLine returns the rule behind a decision or, if no rule matched, the first
// User-agent line of the rules.
func decidingLine(rules *robots.Rules, d robots.Decision) robots.Record {
	if d.Reason == robots.MatchedRule {
		key, _, _ := strings.Cut(d.Rule.String(), ":")
		return robots.Record{Key: key, Value: d.Rule.Pattern, Line: d.Line}
	}
	for first := range rules.GroupLines() {
		return first
	}
	return robots.Record{}
}

// isMistake reports whether a line of the token's groups puts their consent in doubt.
func isMistake(line robots.Record) bool {
	isPath := record.StartsLikePattern(line.Value)
	switch line.Key {
	case syntax.UserAgent.Key():
		return !ascii.EqualFold(line.Value, agent.PolicyToken)
	case syntax.Disallow.Key():
		// A whole URL, a path without its first slash and a list of paths
		// do not match what they were meant to.
		return line.Value != "" && (!isPath || strings.Contains(line.Value, " /"))
	case syntax.Allow.Key(), syntax.ContentUsage.Key(), syntax.ContentSignal.Key(), syntax.Sitemap.Key():
		return false
	}
	// Any other line with a path may be a rule with a wrong key, as "Deny: /" is.
	return isPath && !isLicense(line)
}
