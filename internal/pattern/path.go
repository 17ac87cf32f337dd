package pattern

import (
	"bytes"
	"strings"
	"sync"

	"github.com/robots/robots/internal/dialect"
)

// MaxPath is the length of the longest path that may be matched. Escaped, it is
// still shorter than the longest head that a Rule can record.
const MaxPath = 16 << 10

// A Path is a path and query made ready for matching, with the working memory
// that matching needs. It is for one goroutine.
type Path struct {
	text     []byte
	searches int       // patterns searched for so far
	places   positions // filled on first use
}

var paths = sync.Pool{New: func() any { return &Path{text: make([]byte, 0, 256)} }}

// NewPath escapes path, less any fragment, and supplies a missing first slash.
// Call Free when done with the result.
func NewPath(path string, id dialect.ID) *Path {
	p := RawPath("")
	if !strings.HasPrefix(path, "/") {
		p.text = append(p.text, '/')
	}
	start := len(p.text)
	p.text = append(p.text, path...)
	if classify(p.text)&(classHigh|classUnsafe|classPercent|classHash) != 0 {
		path, _, _ = strings.Cut(path, "#")
		p.text = appendPath(p.text[:start], path, id.Traits().EscapesAsWritten)
	}
	return p
}

// RawPath is NewPath for ASCII text that is to be matched just as it is.
func RawPath(path string) *Path {
	p := paths.Get().(*Path)
	p.text = append(p.text[:0], path...)
	p.searches, p.places.words = 0, 0
	return p
}

// Free gives up p's memory for reuse.
func (p *Path) Free() { paths.Put(p) }

// IsRobotsTxt reports whether the path is that of the robots.txt itself.
func (p *Path) IsRobotsTxt() bool { return string(p.text) == "/robots.txt" }

// Matches reports whether rule r of table t matches p.
func (p *Path) Matches(t *Table, r *Rule) bool {
	n := int(r.head)
	return r.Rank > 0 && n <= len(p.text) && string(p.text[:n]) == t.Head(r) &&
		(r.flags&flagHeadOnly != 0 || p.matchesRest(t, r))
}

// A search of a long path can be slow on crafted input, so after a number of
// them the path's positions are tabulated, which bounds the cost of the rest.
const (
	longPath     = 128
	manySearches = 64
)

// matchesRest reports whether r, whose head matches, matches as a whole.
//
// Nothing is tried twice. Of the places where a piece between wildcards occurs
// the first is always best, since it leaves the most for the pieces after it.
func (p *Path) matchesRest(t *Table, r *Rule) bool {
	rest, anchored := strings.CutSuffix(t.Compiled(r)[r.head:], "$")
	p.searches++
	if r.flags&flagEither != 0 || p.searches > manySearches && len(p.text) > longPath {
		return p.trace(rest, int(r.head), anchored)
	}

	text := p.text[r.head:]
	if anchored {
		star := strings.LastIndexByte(rest, '*')
		if star < 0 {
			return len(text) == 0
		}
		end := len(text) - len(rest[star+1:])
		if end < 0 || string(text[end:]) != rest[star+1:] {
			return false
		}
		text, rest = text[:end], rest[:star]
	}
	for rest != "" {
		piece := rest[1:] // past the star
		if i := strings.IndexByte(piece, '*'); i >= 0 {
			piece = piece[:i]
		}
		i := bytes.Index(text, []byte(piece))
		if i < 0 {
			return false
		}
		text, rest = text[i+len(piece):], rest[1+len(piece):]
	}
	return true
}
