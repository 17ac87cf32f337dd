// Package pattern compiles Allow and Disallow patterns and finds the one that
// decides a path.
//
// A compiled pattern is a string: the pattern with its escapes made uniform.
// The rule
//
//	Disallow: /caf%c3%a9/*.pdf$
//
// becomes "/caf%C3%A9/*.pdf$", with the literal head "/caf%C3%A9/" and a rank
// taken from its length. A [Table] holds a file's rules, a [Set] is the part of
// them that binds one crawler, and a [Path] is one question.
package pattern

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/robots/robots/internal/dialect"
)

// A Span is the range [Start, End) of a table's text or of its rules.
type Span struct{ Start, End uint32 }

// A Rule is one compiled pattern. It holds no pointer, so the garbage collector
// never looks into a table.
type Rule struct {
	text Span   // the compiled pattern
	Line uint32 // where the rule stands in its file
	// Rank orders rules: of those that match, the highest decides. It is twice
	// the length, plus one for Allow, plus one so that 0 can mean "never matches".
	Rank  uint32
	head  uint16 // length of the literal start, which can exceed no path's
	flags uint8
}

const (
	flagAllowKey  = 1 << iota // written as Allow
	flagPermits               // its verdict is "allowed"
	flagHeadOnly              // matches whatever starts with its head
	flagEither                // holds an Either byte
	flagRewritten             // followed in the text by the pattern as written, and LF
	flagImplied               // added by the dialect beside the rule on the same line
)

// Permits reports whether a path that r decides is allowed.
func (r *Rule) Permits() bool { return r.flags&flagPermits != 0 }

// IsAllow reports whether r was written with the key Allow.
func (r *Rule) IsAllow() bool { return r.flags&flagAllowKey != 0 }

// Implied reports whether the dialect added r, which the file does not hold.
func (r *Rule) Implied() bool { return r.flags&flagImplied != 0 }

// A Table holds the rules of a file, in order, and all the text kept from it.
// Once built it is safe for concurrent use.
type Table struct {
	Text    string
	Rules   []Rule
	indexed atomic.Int64 // rules in all the indexes built on this table
}

// Slice returns a span of the table's text.
func (t *Table) Slice(s Span) string { return t.Text[s.Start:s.End] }

// Compiled returns r's compiled pattern.
func (t *Table) Compiled(r *Rule) string { return t.Slice(r.text) }

// Head returns the literal text with which every path that r matches starts.
func (t *Table) Head(r *Rule) string { return t.Text[r.text.Start:][:r.head] }

// Written returns r's pattern as the file spells it.
func (t *Table) Written(r *Rule) string {
	if r.flags&flagRewritten == 0 {
		return t.Compiled(r)
	}
	written, _, _ := strings.Cut(t.Text[r.text.End:], "\n")
	return written
}

// A Builder collects a table. The zero value is ready, in the default dialect.
type Builder struct {
	Dialect dialect.ID
	text    []byte
	rules   []Rule
}

// Reset empties b, keeping its buffers, and readies it for about size bytes.
func (b *Builder) Reset(id dialect.ID, size int) {
	const usualLine = 24
	b.Dialect = id
	b.text = slices.Grow(b.text[:0], size)
	b.rules = slices.Grow(b.rules[:0], size/usualLine)
}

// Len returns the number of rules so far.
func (b *Builder) Len() uint32 { return uint32(len(b.rules)) }

// Retained returns roughly the size of the buffers that Reset would keep.
func (b *Builder) Retained() int { return cap(b.text) + cap(b.rules)*RuleSize }

// RuleSize is the size of a Rule in bytes.
const RuleSize = 20

// Keep adds other text than a pattern to the table.
func (b *Builder) Keep(text []byte) Span {
	start := len(b.text)
	b.text = append(b.text, text...)
	return Span{uint32(start), uint32(len(b.text))}
}

// Build sets t to a copy of what b holds, with no spare capacity.
func (b *Builder) Build(t *Table) {
	t.Text, t.Rules = string(b.text), slices.Clone(b.rules)
	t.indexed.Store(0)
}

// Add adds the rule written on a line, with what the dialect makes of it. The
// pattern must not hold a line end.
func (b *Builder) Add(written []byte, allow bool, line int) {
	t := b.Dialect.Traits()
	r := Rule{Line: uint32(line)}
	if allow {
		r.flags = flagAllowKey | flagPermits
	}
	switch {
	case len(written) > 0:
		b.compile(r, written, written)
	case t.EmptyDisallowIsAll && !allow:
		r.flags |= flagPermits
		b.compile(r, []byte("/"), written)
	case t.EmptyRuleMatches:
		r.Rank = rank(0, allow)
		r.flags |= flagPermits | flagHeadOnly
		fallthrough
	default:
		b.rules = append(b.rules, r)
	}

	if allow && t.IndexPageAllowsDir {
		if i := bytes.LastIndexByte(written, '/'); i >= 0 && bytes.HasPrefix(written[i:], []byte("/index.htm")) {
			r.flags |= flagImplied
			b.compile(r, append(written[:i+1:i+1], '$'), written)
		}
	}
}

// compile completes r from the non-empty pattern pat and appends it.
func (b *Builder) compile(r Rule, pat, written []byte) {
	t := b.Dialect.Traits()
	start, length := len(b.text), len(pat)
	seen := classify(pat)
	plain := seen&^classStar == 0
	if plain {
		b.text = append(b.text, pat...)
	} else {
		b.text, length = appendPattern(b.text, pat, t.EscapesAsWritten)
	}
	compiled := b.text[start:]
	r.text = Span{uint32(start), uint32(len(b.text))}

	head := len(compiled)
	if seen != 0 {
		body := bytes.TrimSuffix(compiled, []byte("$"))
		if head = bytes.IndexByte(body, '*'); head < 0 {
			head = len(body)
		}
		if !plain {
			if i := slices.IndexFunc(body, func(c byte) bool { return c >= Either }); i >= 0 {
				r.flags |= flagEither
				head = min(head, i)
			}
		}
		if t.WildcardsUncounted {
			length -= len(compiled) - len(body) + bytes.Count(body, []byte("*"))
		}
	}
	if head == len(compiled) || string(compiled[head:]) == "*" {
		r.flags |= flagHeadOnly
	}
	r.head = uint16(min(head, math.MaxUint16))
	r.Rank = rank(length, r.Permits())

	if len(pat) != len(written) || !plain && !bytes.Equal(compiled, written) {
		r.flags |= flagRewritten
		b.text = append(append(b.text, written...), '\n')
	}
	b.rules = append(b.rules, r)
}

func rank(length int, allow bool) uint32 {
	if allow {
		return uint32(2*length + 2)
	}
	return uint32(2*length + 1)
}
