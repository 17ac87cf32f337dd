package edit

import (
	"strings"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pattern"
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
	emptyGlob    = ""   // a rule without a value
	allPathsGlob = "/*" // a rule that matches every path
)

func compileRule(kind syntax.Kind, value string, d dialect.ID) *rule {
	r := &rule{Pattern: pattern.Compile(nil, value, kind == syntax.Allow, d)}
	text := string(r.Text)
	switch {
	case value == "":
		r.glob = emptyGlob
	case strings.HasSuffix(text, "$") && !strings.HasSuffix(text, "*$"):
		r.glob = text
	default:
		r.glob = strings.TrimRight(strings.TrimSuffix(text, "$"), "*") + "*"
	}
	if r.glob == "*" {
		r.glob = allPathsGlob
	}
	return r
}

// overruledBy returns a rule from the lists of rivals that defeats the purpose of
// the rule l, or nil if there is none. Such a rule has the opposite verdict, and
// beats l on every path that l matches, or on the one path that l spells out.
//
// A rival that matches only paths of l is an exception, and does not overrule l.
// So "Disallow: /*.pdf$" overrules "Allow: /a.pdf", but "Allow: /$" does not
// overrule "Disallow: /".
func overruledBy(l *line, rivals [][]*line, d dialect.ID) *line {
	own := &l.in[d].rule.Pattern
	spellsOutPath := !strings.Contains(l.value(d), "*")
	var paths samples
	paths.set(l, d)
	defer paths.free()

	for _, list := range rivals {
		for _, rival := range list {
			r := &rival.in[d].rule.Pattern
			wins := r.Rank > own.Rank && r.Permits != own.Permits
			if !wins || !paths[0].Matches(r) {
				continue
			}
			if paths.allMatch(r) || spellsOutPath && !isWithin(rival, own, d) {
				return rival
			}
		}
	}
	return nil
}

// isWithin reports whether outer matches every path that the rule l matches.
func isWithin(l *line, outer *pattern.Pattern, d dialect.ID) bool {
	var paths samples
	paths.set(l, d)
	defer paths.free()
	return paths.allMatch(outer)
}

// samples holds paths that a rule matches; the first is the shortest. They share
// nothing but the literal parts of the rule, so a pattern that matches them all
// matches whatever the rule matches.
type samples [3]pattern.Path

func (s *samples) set(l *line, d dialect.ID) {
	for i, filler := range []string{"", "q", "7"} {
		s[i].Set(samplePath(l.value(d), filler), d)
	}
}

func (s *samples) free() {
	for i := range s {
		s[i].Free()
	}
}

func (s *samples) allMatch(p *pattern.Pattern) bool {
	return s[0].Matches(p) && s[1].Matches(p) && s[2].Matches(p)
}

// samplePath returns a path that a pattern matches, with filler wherever the
// pattern matches any text.
func samplePath(written, filler string) string {
	path, anchored := strings.CutSuffix(written, "$")
	if !anchored {
		path += "*"
	}
	if strings.HasPrefix(path, "*") {
		path = "/" + path
	}
	return strings.ReplaceAll(path, "*", filler)
}
