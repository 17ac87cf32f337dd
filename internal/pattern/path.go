package pattern

import (
	"bytes"
	"strings"
	"sync"

	"github.com/robots/robots/internal/dialect"
)

// MaxPath is the length, before escaping, of the longest path that may be matched.
const MaxPath = 16 << 10

// maxEscapedPath counts the slash that Path.Set may add.
const maxEscapedPath = 3*MaxPath + 1

// A Path is a path and query made ready for matching. It is for one goroutine.
type Path struct {
	plain string  // the text, if work is nil
	has   byteSet // the bytes of the text
	work  *work

	// Steps is a rough measure of the effort spent on the path, in nanoseconds, for
	// callers that ask many questions on a budget.
	Steps int
}

// work is the memory that matching needs. An index often does without, if the
// path needs no escaping.
type work struct {
	text     []byte
	searches int       // patterns searched for so far
	places   positions // filled on first use
	scratch  []byte    // for a pattern that a scan compiles
}

var works = sync.Pool{New: func() any { return &work{text: make([]byte, 0, 256)} }}

// Set escapes path, less any fragment, and supplies a missing first slash. Call
// Free when done with p.
func (p *Path) Set(path string, id dialect.ID) {
	rooted := strings.HasPrefix(path, "/")
	if p.has = bytesOf(path); rooted && p.has&needsEscaping == 0 {
		p.plain = path
		return
	}
	w := p.working()
	if !rooted {
		w.text = append(w.text, '/')
	}
	path, _, _ = strings.Cut(path, "#")
	w.text = appendPath(w.text, path, id.Traits().EscapesAsWritten)
	p.has = bytesOf(w.text)
}

// SetEscaped is Set for ASCII text that is to be matched just as it is.
func (p *Path) SetEscaped(text []byte) {
	w := p.working()
	w.text, p.has = append(w.text, text...), bytesOf(text)
}

// Escaped returns the text that is matched. It is valid until Free.
func (p *Path) Escaped() []byte { return p.working().text }

func (p *Path) working() *work {
	if p.work == nil {
		w := works.Get().(*work)
		w.text, w.searches, w.places.words = append(w.text[:0], p.plain...), 0, 0
		p.work = w
	}
	return p.work
}

// Free gives up p's memory for reuse, unless a huge pattern has swollen it.
func (p *Path) Free() {
	if p.work != nil && cap(p.work.scratch) <= 2*maxEscapedPath {
		works.Put(p.work)
	}
}

// IsRobotsTxt reports whether the path is that of the robots.txt itself.
func (p *Path) IsRobotsTxt() bool {
	const path = "/robots.txt"
	return p.plain == path || p.work != nil && string(p.work.text) == path
}

// Matches reports whether pat matches p.
func (p *Path) Matches(pat *Pattern) bool {
	w := p.working()
	p.Steps += 16 + len(w.text)/4 + len(pat.Text)*(1+len(w.text)/64)
	return pat.Rank > 0 && bytes.HasPrefix(w.text, pat.Text[:pat.Head]) && (pat.headOnly() || w.matchesRest(pat, p.has))
}

// A search of a long path can be slow on crafted input, so after a number of
// them the path's positions are tabulated, which bounds the cost of the rest.
const (
	longPath     = 128
	manySearches = 64
)

// matchesRest reports whether pat, whose head matches, matches as a whole.
//
// Nothing is tried twice. Of the places where a piece between wildcards occurs
// the first is always best, since it leaves the most for the pieces after it.
func (w *work) matchesRest(pat *Pattern, has byteSet) bool {
	rest, anchored := pat.rest()
	w.searches++
	if pat.either || w.searches > manySearches && len(w.text) > longPath {
		return bytesOf(rest)&^needsEscaping&^has == 0 && w.trace(rest, pat.Head, anchored)
	}

	text := w.text[pat.Head:]
	if anchored {
		star := bytes.LastIndexByte(rest, '*')
		if star < 0 {
			return len(text) == 0
		}
		var ok bool
		if text, ok = bytes.CutSuffix(text, rest[star+1:]); !ok {
			return false
		}
		rest = rest[:star]
	}
	for len(rest) > 0 {
		piece := firstPiece(rest[1:]) // past the star
		i := bytes.Index(text, piece)
		if i < 0 {
			return false
		}
		text, rest = text[i+len(piece):], rest[1+len(piece):]
	}
	return true
}

// firstPiece returns pat up to its first wildcard.
func firstPiece(pat []byte) []byte {
	for i, c := range pat {
		if c == '*' {
			return pat[:i]
		}
	}
	return pat
}

// Work returns the number of steps that matching has taken on p so far.
func (p *Path) Work() int { return p.Steps }

// OverLimit reports whether matching has stopped at the work limit. Answers about
// p then mean nothing.
func (p *Path) OverLimit() bool { return false }
