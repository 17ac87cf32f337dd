// Package pattern matches Allow and Disallow patterns and finds the one that
// decides a path.
//
// Compiling a pattern makes its escapes uniform. The rule
//
//	Disallow: /caf%c3%a9/*.pdf$
//
// becomes "/caf%C3%A9/*.pdf$", with the literal head "/caf%C3%A9/" and a rank
// taken from its length. A [Table] holds a file's rules as written, a [Set] is
// the part of them that binds one crawler, and a [Path] is one question.
package pattern

import (
	"bytes"
	"slices"
	"strings"

	"github.com/robots/robots/internal/dialect"
)

// A Pattern is a compiled rule.
type Pattern struct {
	Text []byte // literals, Either bytes, wildcards, and perhaps a final $
	Head int    // length of the literal start of Text
	// Rank orders rules: of those that match, the highest decides. It is twice
	// the length, plus one for Allow, plus one so that 0 can mean "never matches".
	Rank    uint32
	Permits bool // a path that it decides is allowed
	either  bool // Text holds an Either byte
}

// Compile compiles a rule, with the pattern's text in buf if it fits.
func Compile(buf []byte, written string, allow bool, id dialect.ID) Pattern {
	t := id.Traits()
	p := Pattern{Text: buf[:0], Permits: allow}
	switch {
	case written != "":
	case t.EmptyDisallowIsAll && !allow:
		written, allow, p.Permits = "/", true, true
	case t.EmptyRuleMatches:
		p.Permits = true
	default:
		return p
	}

	length := len(written)
	if classify(written)&^classStar == 0 {
		p.Text = append(p.Text, written...)
	} else {
		p.Text, length, p.either = appendPattern(slices.Grow(p.Text, 3*len(written)), written, t.EscapesAsWritten)
	}

	body := bytes.TrimSuffix(p.Text, []byte("$"))
	if p.Head = bytes.IndexByte(body, '*'); p.Head < 0 {
		p.Head = len(body)
	}
	if p.either {
		p.Head = min(p.Head, slices.IndexFunc(body, func(c byte) bool { return c >= Either }))
	}
	if t.WildcardsUncounted {
		length -= len(p.Text) - len(body) + bytes.Count(body, []byte("*"))
	}
	if p.Rank = uint32(2*length + 1); allow {
		p.Rank++
	}
	return p
}

// headOnly reports whether p matches whatever starts with its head.
func (p *Pattern) headOnly() bool {
	return p.Head == len(p.Text) || string(p.Text[p.Head:]) == "*"
}

// rest returns what follows the head, without a final $.
func (p *Pattern) rest() (rest []byte, anchored bool) {
	rest = p.Text[p.Head:]
	if n := len(rest) - 1; n >= 0 && rest[n] == '$' {
		return rest[:n], true
	}
	return rest, false
}

// indexDir returns the directory whose index page a pattern names, or "".
func indexDir(written string) string {
	if i := strings.LastIndexByte(written, '/'); i >= 0 && strings.HasPrefix(written[i:], "/index.htm") {
		return written[:i+1]
	}
	return ""
}
