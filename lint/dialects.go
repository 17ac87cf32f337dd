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

// maxDisagreements is how many are listed for one crawler in one dialect. One
// cause, such as a blank line, can affect every rule.
const maxDisagreements = 5

// checkDialects sets the standard's reading beside each engine's, for the rules
// that the engine's own crawlers obey.
func (m *meaning) checkDialects(src []byte) {
	if m.counts[kind{TooLarge, Error}]+m.counts[kind{UTF16, Error}] > 0 {
		return // every verdict differs, and the cause is known
	}
	engines := []struct {
		name, crawler string
		dialect       robots.Dialect
	}{{"Google", "Googlebot", robots.Google}, {"Yandex", "YandexBot", robots.Yandex}}
	for _, engine := range engines {
		file, _ := robots.Parse(src, robots.WithDialect(engine.dialect))
		done := make(map[[2]string]bool)
		for _, name := range append([]string{engine.crawler}, m.groupIndex.Names...) {
			if agent.Lookup(name).Dialect != dialect.ID(engine.dialect) || m.budget.Left == 0 {
				continue
			}
			// Crawlers that end up with the same names have the same rules.
			if key := [2]string{m.file.For(name).Agent(), file.For(name).Agent()}; !done[key] {
				done[key] = true
				m.compareDialects(engine.name, name, file)
			}
		}
	}
}

func (m *meaning) compareDialects(engine, crawler string, file *robots.File) {
	standardRules, ownRules := m.file.For(crawler), file.For(crawler)
	paths := slices.Collect(pathsearch.Differences(
		pathsearch.NewRules(standardRules.List(), dialect.RFC9309, m.budget),
		pathsearch.NewRules(ownRules.List(), dialect.ID(file.Dialect()), m.budget), m.budget))
	// The shortest path shows a cause best. Longer ones mix it with other rules.
	slices.SortStableFunc(paths, func(a, b string) int { return len(a) - len(b) })

	listed, involved := 0, make(map[int]bool)
	for _, path := range paths {
		standard, own := standardRules.Explain(path), ownRules.Explain(path)
		known := func(line int) bool { return line > 0 && (involved[line] || m.flawed[line]) }
		if standard.Allowed == own.Allowed || known(own.Line) || known(standard.Line) || isRespelt(path, standard.Rule.Pattern) {
			continue
		}
		m.add(m.at(cmp.Or(standard.Line, own.Line)), Hint, DialectsDiffer, "for %s, %s is %s as %s reads the file, but %s under RFC 9309",
			quote(crawler), quote(path), verdict(own), engine, verdict(standard)).Path = path
		involved[standard.Line], involved[own.Line] = true, true
		if listed++; listed == maxDisagreements {
			return
		}
	}
}

// isRespelt reports whether path owes its verdict to an escape that the rule does
// not use. The standard lets "?a=/" match "?a=%2F" and Google does not, but a
// site rarely has URLs of both kinds.
func isRespelt(path, pattern string) bool {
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
