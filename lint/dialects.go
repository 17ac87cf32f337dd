package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
)

// maxDisagreements is how many examples are listed for one crawler. One cause,
// such as a blank line, can affect every rule.
const maxDisagreements = 5

// checkDialects compares the default dialect with each engine's own, for the rules
// that the engine's crawlers obey.
func checkDialects(p *pass) {
	if p.isTooLarge() || p.isUTF16() {
		return // every verdict may differ, and the cause is reported
	}
	type selection struct {
		dialect       dialect.ID
		standard, own string
	}
	compared := make(map[selection]bool)
	for _, crawler := range slices.Concat(searchEngines, p.groups.Names) {
		id := agent.Lookup(crawler).Dialect
		if id == dialect.RFC9309 || p.budget.Exhausted() {
			continue
		}
		// Crawlers that select their groups by the same names have the same rules.
		key := selection{id, p.file().For(crawler).Agent(), p.ownRules(crawler).Agent()}
		if !compared[key] {
			compared[key] = true
			compareDialects(p, crawler, id)
		}
	}
}

func compareDialects(p *pass, crawler string, id dialect.ID) {
	standardRules, ownRules := p.file().For(crawler), p.ownRules(crawler)
	paths := slices.Collect(pathsearch.Differences(
		pathsearch.NewRules(standardRules.List(), dialect.RFC9309, p.budget),
		pathsearch.NewRules(ownRules.List(), id, p.budget), p.budget))
	// The shortest path shows a cause best. Longer ones mix it with other rules.
	slices.SortStableFunc(paths, func(a, b string) int { return len(a) - len(b) })

	listed := 0
	cited := make(map[int]bool) // by line
	isCited := func(d robots.Decision) bool { return d.Line > 0 && cited[d.Line] }
	for _, path := range paths {
		standard, own := standardRules.Explain(path), ownRules.Explain(path)
		if standard.Allowed == own.Allowed || isCited(standard) || isCited(own) || differsOnlyInEscapes(path, standard.Rule.Pattern) {
			continue
		}
		cited[standard.Line], cited[own.Line] = true, true
		found := p.reportPath(cmp.Or(standard.Line, own.Line, 1), path, Hint, "%s is %s as %s reads the file, but %s under RFC 9309",
			quote(path), verdict(own), quote(crawler), verdict(standard))
		found.otherLine = own.Line
		listed++
		if listed == maxDisagreements {
			return
		}
	}
}

// differsOnlyInEscapes reports whether path owes its verdict to an escape that the
// rule does not use. RFC 9309 lets "?a=/" match "?a=%2F" and Google does not, but a
// site rarely has URLs of both kinds.
func differsOnlyInEscapes(path, pattern string) bool {
	pattern = strings.ToUpper(pattern)
	for _, escape := range []string{"%2F", "%3A", "%2A", "%24"} {
		if strings.Count(path, escape) != strings.Count(pattern, escape) {
			return true
		}
	}
	return false
}

func verdict(d robots.Decision) string {
	if d.Allowed {
		return "allowed"
	}
	return "blocked"
}
