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

// overruledBy returns a rule from the lists of rivals that has the opposite verdict and beats the
// rule l on every path that l matches. It returns nil if there is none.
func overruledBy(l *line, rivals [][]*line, d dialect.ID) *line {
	own := l.in[d].rule

	// A pattern that matches these paths, which share nothing but the literal
	// parts of l, matches whatever l matches.
	var samples [3]pattern.Path
	for i, filler := range []string{"", "q", "7"} {
		samples[i].Set(samplePath(l.value(d), filler), d)
		defer samples[i].Free()
	}

	for _, list := range rivals {
		for _, rival := range list {
			r := &rival.in[d].rule.Pattern
			wins := r.Rank > own.Rank && r.Permits != own.Permits
			if wins && samples[0].Matches(r) && samples[1].Matches(r) && samples[2].Matches(r) {
				return rival
			}
		}
	}
	return nil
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
