package robots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// Clean returns rawURL without the query parameters that, according to the file's
// Clean-param lines, have no effect on the page. The other parameters keep their
// order and spelling. If none is left, the "?" is removed too.
//
// Clean returns its argument unchanged if that is not valid for [Rules.Allowed], or
// if matching it would exceed the work limit; see [TooComplex].
func (f *File) Clean(rawURL string) string {
	beforeFragment, _, _ := strings.Cut(rawURL, "#")
	base, query, _ := strings.Cut(beforeFragment, "?")
	if query == "" || base == "" || len(rawURL) > pattern.MaxPath || f.count(syntax.CleanParam) == 0 {
		return rawURL
	}
	path, refusal := pathOf(base)
	if refusal != 0 {
		return rawURL
	}

	params := strings.Split(query, "&")
	keep := make(map[string]bool, len(params))
	for _, param := range params {
		keep[paramName(param)] = true
	}
	if !f.deleteCleanParams(keep, path) {
		return rawURL
	}
	kept := slices.DeleteFunc(params, func(param string) bool { return !keep[paramName(param)] })
	if len(kept) == len(params) {
		return rawURL
	}
	query = strings.Join(kept, "&")
	if query != "" {
		base += "?" + query
	}
	return base + rawURL[len(beforeFragment):]
}

func paramName(param string) string {
	name, _, _ := strings.Cut(param, "=")
	return name
}

// deleteCleanParams deletes from keep the names that a Clean-param line lists for path.
// It reports whether it stayed within the work limit.
//
// The lines are read again for each URL. An index of their names could take many
// times the memory of the file, and real files have only a few such lines.
func (f *File) deleteCleanParams(keep map[string]bool, path string) (withinLimit bool) {
	var p pattern.Path
	p.Set(path, dialect.RFC9309)
	defer p.Free()

	for value := range f.values(syntax.CleanParam) {
		listed, prefix := record.CutCleanParam(value)
		applies := false
		for name := range strings.SplitSeq(listed, "&") {
			if name == "" || !keep[name] {
				continue
			}
			// The prefix is matched only if it matters, and only once.
			applies = applies || p.RankOfMatch(cmp.Or(prefix, "/")) > 0
			if !applies {
				break
			}
			delete(keep, name)
		}
	}
	return !p.OverLimit()
}
