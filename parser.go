package robots

import (
	"bytes"
	"sync"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/syntax"
)

// The parser turns lines into three flat lists: rules, User-agent lines and other
// records. A group's rules are a range of the first list, so no rule is stored
// twice however many crawlers share it:
//
//	User-agent: a     agents[0]: group 0, block 0, rules [0, 1)
//	Crawl-delay: 5    records[0]: block 0
//	User-agent: b     agents[1]: group 0, block 1
//	Disallow: /x      rule 0
//
// syntax.Tracker defines groups and agent blocks. The number of either is the
// index of its first line in the list of agents.

// An agentLine is a User-agent line.
type agentLine struct {
	value        pattern.Span // in the table's text
	rules        pattern.Span // in the table's rules; set only on the first line of a group
	line         uint32
	group, block int32
}

// A recordLine is a record other than a User-agent line or a rule.
type recordLine struct {
	value  pattern.Span // in the table's text
	line   uint32
	block  int32 // the agent block above it, or syntax.NoGroup
	kind   syntax.Kind
	keyLen uint8 // if the key is kept as written, it stands just before the value

	noColon bool // it is a signal line that lacks its colon, so its consent does not count
}

// A parser holds the buffers in which a File is collected. The buffers are reused,
// and the File gets copies of the exact size.
type parser struct {
	options
	table   pattern.Builder
	agents  []agentLine
	records []recordLine
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// maxPooled keeps one huge file from leaving huge buffers in the pool.
const maxPooled = 256 << 10

// newParser returns a parser for about size bytes. Call free when done with it.
func newParser(size int, opts []Option) *parser {
	p := parsers.Get().(*parser)
	p.options = newOptions(opts)
	p.table.Reset(p.dialect, min(size, p.maxSize))
	p.agents, p.records = p.agents[:0], p.records[:0]
	return p
}

func (p *parser) free() {
	if p.table.Retained() <= maxPooled {
		parsers.Put(p)
	}
}

func (p *parser) parse(src []byte) (*File, error) {
	var s syntax.Scanner
	s.Reset(src, p.dialect, p.maxSize)
	for s.Scan() {
		switch {
		case s.Kind.IsRule():
			p.addRule(s.Kind, s.Value(), s.Number)
		case s.Kind == syntax.UserAgent:
			p.addAgent(s.Value(), s.Number, &s.Tracker)
		case s.Kind.IsRecord(), s.Kind == syntax.Unknown && !s.InMarkup && looksLikeRecord(s.Key(), s.Value()):
			p.addRecord(s.Kind, s.Key(), s.Value(), s.Number, s.Kind.IsSignal() && !s.HasColon(), &s.Tracker)
		}
	}

	overflow, dialectLimit := s.Overflow()
	if overflow && dialectLimit && p.dialect.Traits().IgnoresLargeFile {
		return &File{table: pattern.Table{Dialect: p.dialect}, fixedReason: FileIgnored}, nil
	}
	f := new(File)
	p.build(f)
	if overflow && !dialectLimit {
		return f, ErrTooLarge
	}
	return f, nil
}

// addAgent adds a User-agent line, which t has already seen.
func (p *parser) addAgent(value []byte, line int, t *syntax.Tracker) {
	if t.StartsGroup() {
		p.endGroup()
	}
	p.agents = append(p.agents, agentLine{
		value: p.table.Keep(value),
		rules: pattern.Span{Start: p.table.Len(), End: p.table.Len()},
		line:  uint32(line),
		group: t.Group,
		block: t.Block,
	})
}

// endGroup completes the range of rules of the latest group, if there is one.
func (p *parser) endGroup() {
	if n := len(p.agents); n > 0 {
		p.agents[p.agents[n-1].group].rules.End = p.table.Len()
	}
}

// addRule adds an Allow or Disallow line. A rule above all groups is dropped.
func (p *parser) addRule(kind syntax.Kind, value []byte, line int) {
	if len(p.agents) > 0 {
		p.table.Add(value, kind == syntax.Allow, line)
	}
}

func (p *parser) addRecord(kind syntax.Kind, key, value []byte, line int, noColon bool, t *syntax.Tracker) {
	if !isUninterpreted(kind) {
		key = nil // The kind tells the key.
	}
	p.table.Keep(key)
	p.records = append(p.records, recordLine{
		value:   p.table.Keep(content.Trim(value)),
		line:    uint32(line),
		block:   t.Block,
		kind:    kind,
		keyLen:  uint8(len(key)),
		noColon: noColon,
	})
}

func (p *parser) build(f *File) {
	p.endGroup()
	p.table.Build(&f.table)
	f.agents, f.records = pattern.Clone(p.agents), pattern.Clone(p.records)
}

// isUninterpreted reports whether [File.Unknown] lists the records of a kind.
func isUninterpreted(kind syntax.Kind) bool { return kind == syntax.Unknown || kind.Spec().Extension }

const maxKeyLen = 64

// looksLikeRecord reports whether a line with an unknown key is a record. Prose, code
// and bare URLs can hold a colon too.
func looksLikeRecord(key, value []byte) bool {
	if len(key) == 0 || len(key) > maxKeyLen || !ascii.IsLetter(key[0]) || bytes.HasPrefix(value, []byte("//")) {
		return false
	}
	for _, c := range key {
		if !ascii.IsLetter(c) && !ascii.IsDigit(c) && c != '-' && c != '_' {
			return false
		}
	}
	return true
}
