package robots

import (
	"bytes"
	"slices"
	"sync"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/syntax"
)

// The parser turns lines into three flat lists: rules, agents and other records.
// A group is a range of the rules, which each of its agents points to, so no
// rule is stored twice. Within a group, a run is a stretch of User-agent lines
// with no record of their own between them:
//
//	User-agent: a    group 0, run 0
//	Crawl-delay: 5   run 0
//	User-agent: b    group 0, run 1
//	Disallow: /x     rule 0, which binds a and b
//	User-agent: c    group 2, run 2
//
// Groups and runs are numbered by their first agent.

type agentLine struct {
	value      pattern.Span // of the text
	rules      pattern.Span // of the rules; set only on a group's first agent
	line       uint32
	group, run int32
}

type recordLine struct {
	value  pattern.Span
	line   uint32
	run    int32 // the latest run, or -1 before the first
	kind   syntax.Kind
	keyLen uint8 // an unknown key stands just before its value in the text
}

// A parser holds the buffers in which a File is collected. They are reused, and
// the File gets copies of the exact size.
type parser struct {
	options
	scanner syntax.Scanner
	table   pattern.Builder
	agents  []agentLine
	records []recordLine

	group, run         int32 // the current ones, or -1
	groupOpen, runOpen bool  // a User-agent line would join them
	inMarkup           bool  // HTML has been seen since the last agent or rule
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// maxPooled keeps one huge file from leaving huge buffers behind.
const maxPooled = 256 << 10

// newParser returns a parser for about size bytes. Call free when done with it.
func newParser(size int, opts []Option) *parser {
	p := parsers.Get().(*parser)
	p.options = options{maxSize: DefaultMaxSize}
	for _, opt := range opts {
		if opt != nil {
			opt(&p.options)
		}
	}
	p.table.Reset(p.dialect, min(size, p.maxSize))
	p.agents, p.records = p.agents[:0], p.records[:0]
	p.group, p.run = -1, -1
	p.groupOpen, p.runOpen, p.inMarkup = false, false, false
	return p
}

func (p *parser) free() {
	if p.scanner.Retained()+p.table.Retained() <= maxPooled {
		parsers.Put(p)
	}
}

func (p *parser) parse() (*File, error) {
	s, traits := &p.scanner, p.dialect.Traits()
	for s.Scan() {
		switch s.Kind {
		case syntax.Allow, syntax.Disallow:
			p.addRule(s.Value(), s.Kind == syntax.Allow, s.Number)
		case syntax.UserAgent:
			p.addAgent(s.Value(), s.Number)
			continue
		case syntax.Comment:
			continue
		case syntax.Blank:
		case syntax.Junk, syntax.Unknown:
			p.inMarkup = p.inMarkup || s.Key()[0] == '<'
			if s.Kind == syntax.Junk {
				continue
			}
			if !p.inMarkup && isExtension(s.Key(), s.Value()) {
				p.addRecord(s.Kind, s.Key(), s.Value(), s.Number)
			}
		default:
			p.addRecord(s.Kind, nil, s.Value(), s.Number)
		}
		if traits.GapEndsAgents {
			p.groupOpen = false
		}
	}
	if err := s.Err(); err != nil {
		return nil, err
	}

	overflow, ownLimit := s.Overflow()
	if overflow && ownLimit && traits.VoidsLargeFile {
		return &File{table: pattern.Table{Dialect: p.dialect}, void: true}, nil
	}
	f := new(File)
	p.build(f)
	if overflow && !ownLimit {
		return f, ErrTooLarge
	}
	return f, nil
}

// addAgent follows RFC 9309, 2.2: only a rule ends a group's list of agents.
func (p *parser) addAgent(value []byte, line int) {
	if !p.groupOpen {
		p.endGroup()
		p.group = int32(len(p.agents))
	}
	if !p.groupOpen || !p.runOpen {
		p.run = int32(len(p.agents))
	}
	p.groupOpen, p.runOpen, p.inMarkup = true, true, false
	p.agents = append(p.agents, agentLine{
		value: p.table.Keep(value),
		rules: pattern.Span{Start: p.table.Len(), End: p.table.Len()},
		line:  uint32(line),
		group: p.group,
		run:   p.run,
	})
}

func (p *parser) endGroup() {
	if p.group >= 0 {
		p.agents[p.group].rules.End = p.table.Len()
	}
}

func (p *parser) addRule(value []byte, allow bool, line int) {
	p.groupOpen, p.inMarkup = false, false
	if p.group >= 0 {
		p.table.Add(value, allow, line)
	}
}

func (p *parser) addRecord(kind syntax.Kind, key, value []byte, line int) {
	if kind >= syntax.CrawlDelay { // the kinds that belong to agents, not to the file
		p.runOpen = false
	}
	p.table.Keep(key)
	p.records = append(p.records, recordLine{
		value:  p.table.Keep(value),
		line:   uint32(line),
		run:    p.run,
		kind:   kind,
		keyLen: uint8(len(key)),
	})
}

func (p *parser) build(f *File) {
	p.endGroup()
	p.table.Build(&f.table)
	f.agents, f.records = slices.Clone(p.agents), slices.Clone(p.records)
}

const maxKeyLen = 64

// isExtension tells a record with an unknown key from prose, code or a bare URL
// that happens to hold a colon.
func isExtension(key, value []byte) bool {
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
