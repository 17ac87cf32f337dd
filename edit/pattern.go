package edit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// A rule is an Allow or Disallow line, compiled for one dialect.
type rule struct {
	pattern.Pattern

	// glob is equal for patterns that differ only in how they are spelt, such as
	// "/café", "/caf%C3%A9" and "/café*".
	glob string
}

// Two special values of rule.glob.
const (
	emptyGlob    = "(empty)" // a rule without a value
	allPathsGlob = "/*"      // a rule that matches every path
)

func compileRule(kind syntax.Kind, value string, d dialect.ID) *rule {
	r := &rule{Pattern: pattern.Compile(nil, value, kind == syntax.Allow, d)}
	text := string(r.Text)
	switch {
	case value == "":
		r.glob = emptyGlob
	case record.MatchesEveryPath(value):
		r.glob = allPathsGlob
	case strings.HasSuffix(text, "$") && !strings.HasSuffix(text, "*$"):
		r.glob = text
	default:
		r.glob = strings.TrimRight(strings.TrimSuffix(text, "$"), "*") + "*"
	}
	return r
}

// checkNotOverruled fails if the target has a rule that defeats the purpose of the rule l.
// Such a rule has the opposite verdict, and beats l on every path that l matches, or on
// the one path that l spells out.
//
// A rival that matches only paths of l is an exception, and does not overrule l.
// So "Disallow: /*.pdf$" overrules "Allow: /a.pdf", but "Allow: /$" does not
// overrule "Disallow: /".
func (t *target) checkNotOverruled(l *line) error {
	d := t.dialects[0]
	own := l.in[d].rule
	spellsOutPath := !strings.Contains(l.value, "*")
	shortest := shortestPath(l.value)
	var path pattern.Path
	path.Set(shortest, d)
	defer path.Free()

	for _, k := range []key{{syntax.Disallow, emptyGlob}, {kind: opposite(l.kind)}} {
		for _, group := range scopesOf(t.ownAgents(d), k.kind, d) {
			for _, rival := range group.lists[k] {
				r := &rival.in[d].rule.Pattern
				wins := r.Rank > own.Rank && r.Permits != own.Permits
				if wins && path.Matches(r) && (covers(rival, l, d) || spellsOutPath && !covers(l, rival, d)) {
					return fmt.Errorf("%w: %s would not work for %s, because %s overrules it; remove that rule first",
						ErrUnsafe, l.quoted(), t.name, rival.quoted())
				}
			}
		}
	}

	// A path with dot segments is allowed only if the path that it stands for is too.
	if !strings.HasSuffix(l.value, "$") && strings.HasSuffix(shortest, ".") {
		shortest += "x" // "/." is also the start of "/.well-known".
	}
	if l.kind == syntax.Allow && origin.Resolved(shortest) != nil {
		file, err := robots.Parse(t.file.Bytes(), robots.WithDialect(robots.Dialect(d)))
		if err != nil || !file.Allowed(t.name, shortest) {
			return fmt.Errorf("%w: %s would not work for %s, because its dot segments lead to a blocked path",
				ErrUnsafe, l.quoted(), t.name)
		}
	}
	return nil
}

// covers reports whether the rule outer is known to match every path that inner matches.
func covers(outer, inner *line, d dialect.ID) bool {
	budget := pathsearch.NewBudget(1e7) // about 10 ms
	// An empty rule is a rival only for Yandex, where it matches every path.
	list := []pathsearch.Source{{Pattern: cmp.Or(outer.in[d].value, "/")}, {Pattern: cmp.Or(inner.in[d].value, "/")}}
	for range pathsearch.Differences(pathsearch.NewRules(list[:1], d, budget), pathsearch.NewRules(list, d, budget), budget) {
		return false
	}
	return !budget.Incomplete()
}

// shortestPath returns the shortest path that a pattern matches.
func shortestPath(written string) string {
	path := strings.ReplaceAll(strings.TrimSuffix(written, "$"), "*", "")
	return "/" + strings.TrimPrefix(path, "/")
}
