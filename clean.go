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

// Clean returns rawURL without the query parameters that the file's Clean-param
// lines declare to have no effect on the page. The rest keeps its order and
// spelling, and a query left empty loses its "?". An argument that
// [Rules.Allowed] refuses to read comes back unchanged.
func (f *File) Clean(rawURL string) string {
	beforeFragment, _, _ := strings.Cut(rawURL, "#")
	base, query, _ := strings.Cut(beforeFragment, "?")
	if query == "" || base == "" || len(rawURL) > pattern.MaxPath {
		return rawURL
	}
	c := f.cleaner.Load()
	if c == nil {
		c = newCleaner(f)
		f.cleaner.Store(c)
	}
	path, refusal := pathOf(base)
	if len(c.byName) == 0 || refusal != 0 {
		return rawURL
	}
	var p pattern.Path
	p.Set(path, dialect.RFC9309)
	defer p.Free()

	params := strings.Split(query, "&")
	kept := slices.DeleteFunc(params, c.remover(&p))
	if len(kept) == len(params) {
		return rawURL
	}
	if query = strings.Join(kept, "&"); query != "" {
		base += "?" + query
	}
	return base + rawURL[len(beforeFragment):]
}

// A cleaner holds a file's Clean-param lines.
type cleaner struct {
	prefixes []pattern.Pattern
	byName   map[string][]uint32 // the prefixes under which a parameter goes
}

func newCleaner(f *File) *cleaner {
	c := &cleaner{byName: make(map[string][]uint32)}
	for value := range f.values(syntax.CleanParam) {
		names, prefix := record.CleanParam(value)
		for name := range names {
			if name != "" {
				c.byName[name] = append(c.byName[name], uint32(len(c.prefixes)))
			}
		}
		c.prefixes = append(c.prefixes, pattern.Compile(nil, cmp.Or(prefix, "/"), false, dialect.RFC9309))
	}
	return c
}

// remover returns a function that reports whether a parameter of a URL with path
// p goes. It weighs each name and each prefix once, however often they recur.
func (c *cleaner) remover(p *pattern.Path) func(param string) bool {
	names, prefixes := make(map[string]bool), make(map[uint32]bool)
	applies := func(i uint32) bool {
		if _, known := prefixes[i]; !known {
			prefixes[i] = p.Matches(&c.prefixes[i])
		}
		return prefixes[i]
	}
	return func(param string) bool {
		name, _, _ := strings.Cut(param, "=")
		if _, known := names[name]; !known {
			names[name] = slices.ContainsFunc(c.byName[name], applies)
		}
		return names[name]
	}
}
