package pattern

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/robots/robots/internal/dialect"
)

// A Span is the range [Start, End) of some text or list.
type Span struct{ Start, End uint32 }

// A Rule is an Allow or Disallow line, not yet compiled: most rules are never
// compared past their first bytes. It holds no pointer, so the garbage collector
// does not look into a table.
type Rule struct {
	text Span
	info uint32 // the line, then the two flags
}

const ruleSize = 12 // bytes

// MaxLine is the greatest line number that a Rule can hold.
const MaxLine = 1<<(32-flagBits) - 1

const (
	flagAllow   = 1
	flagImplied = 2
	flagBits    = 2
)

// Line returns the number of r's line.
func (r Rule) Line() int { return int(r.info >> flagBits) }

// IsAllow reports whether r was written with the key Allow.
func (r Rule) IsAllow() bool { return r.info&flagAllow != 0 }

// Implied reports whether r is not in the file, but is the rule for a directory
// that the dialect adds beside the one for its index page.
func (r Rule) Implied() bool { return r.info&flagImplied != 0 }

// A Table holds the rules of a file, in order, and all the text kept from it.
// Once built it is safe for concurrent use.
type Table struct {
	Text    string
	Rules   []Rule
	indexed atomic.Int32 // rules in all the indexes built on this table
	Dialect dialect.ID
}

// Slice returns a span of the table's text.
func (t *Table) Slice(s Span) string { return t.Text[s.Start:s.End] }

// Written returns r's pattern as the file spells it.
func (t *Table) Written(r Rule) string { return t.Slice(r.text) }

// Compile compiles r, with the pattern's text in buf if it fits.
func (t *Table) Compile(buf []byte, r Rule) Pattern {
	if !r.Implied() {
		return Compile(buf, t.Written(r), r.IsAllow(), t.Dialect)
	}
	p := Compile(buf, indexDir(t.Written(r)), true, t.Dialect)
	p.Text = append(p.Text, '$')
	p.Rank += 2
	return p
}

// Footprint estimates the bytes that t takes together with an index of all its rules.
func (t *Table) Footprint() int {
	const perRule = ruleSize + 80
	n := 2*len(t.Text) + perRule*len(t.Rules)
	for i := range len(t.Text) {
		switch classes[t.Text[i]] {
		case classHigh, classUnsafe:
			n += 3 // the index holds it escaped
		case classStar:
			n += 32
		}
	}
	return n
}

// A Builder collects a table. The zero value is ready, in the default dialect.
type Builder struct {
	dialect    dialect.ID
	indexPages bool
	text       []byte
	rules      []Rule
}

// Reset empties b, keeping its buffers, and readies it for about size bytes.
func (b *Builder) Reset(id dialect.ID, size int) {
	const usualLine = 24
	b.dialect, b.indexPages = id, id.Traits().IndexPageAllowsDir
	b.text = slices.Grow(b.text[:0], size)
	b.rules = slices.Grow(b.rules[:0], size/usualLine)
}

// Len returns the number of rules so far.
func (b *Builder) Len() uint32 { return uint32(len(b.rules)) }

// Retained returns the size of the buffers that Reset would keep.
func (b *Builder) Retained() int { return cap(b.text) + cap(b.rules)*ruleSize }

// Keep adds text to the table.
func (b *Builder) Keep(text []byte) Span {
	start := len(b.text)
	b.text = append(b.text, text...)
	return Span{uint32(start), uint32(len(b.text))}
}

// Add adds the rule written on a line.
func (b *Builder) Add(written []byte, allow bool, line int) {
	r := Rule{b.Keep(written), uint32(line) << flagBits}
	if allow {
		r.info |= flagAllow
	}
	b.rules = append(b.rules, r)
	if b.indexPages && allow && bytes.Contains(written, []byte("/index.htm")) && indexDir(string(written)) != "" {
		r.info |= flagImplied
		b.rules = append(b.rules, r)
	}
}

// Build sets the unused table t to a copy of what b holds, with no spare capacity.
func (b *Builder) Build(t *Table) {
	t.Text, t.Rules, t.Dialect = string(b.text), slices.Clone(b.rules), b.dialect
}
