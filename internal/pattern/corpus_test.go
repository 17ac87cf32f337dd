package pattern_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/syntax"
)

// The work limit must be far above what any real file needs. Here all the rules of a
// file apply at once, and the path is the longest that is allowed.
func TestCorpusStaysFarBelowTheWorkLimit(t *testing.T) {
	most := 0
	for _, site := range corpus.Sites(t) {
		var b pattern.Builder
		var s syntax.Scanner
		for s.Reset(site.Robots, dialect.RFC9309, len(site.Robots)); s.Scan(); {
			if s.Kind.IsRule() {
				b.Add(s.Value(), s.Kind == syntax.Allow, s.Number)
			}
		}
		table, set := new(pattern.Table), new(pattern.Set)
		b.Build(table)
		set.Init(table, []pattern.Span{{End: b.Len()}})

		const unit = "/news/2030/Some-Title_of.it?abcdefghijklmnopqrstuvwxyz=0123456789&"
		var p pattern.Path
		p.Set(strings.Repeat(unit, pattern.MaxPath/len(unit)), dialect.RFC9309)
		set.Decide(&p)
		most = max(most, p.Work())
		p.Free()
	}
	t.Logf("the most work is %.1f%% of the limit", 100*float64(most)/pattern.MaxWork)
	assert.Less(t, most, pattern.MaxWork/5)
}
