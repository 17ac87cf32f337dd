package robots

import (
	"encoding/binary"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/pattern"
)

// A Group is one or more User-agent lines and the rules that follow them.
type Group struct {
	Line   int      // of the first User-agent line
	Agents []string // the values of the User-agent lines, as written
	Rules  []Rule
}

// Groups returns a copy of the file's groups, in order and not merged.
func (f *File) Groups() []Group {
	var groups []Group
	for i, a := range f.agents {
		if int(a.group) == i {
			var set pattern.Set
			set.Init(&f.table, []pattern.Span{a.rules})
			groups = append(groups, Group{Line: int(a.line), Rules: listRules(&set)})
		}
		g := &groups[len(groups)-1]
		g.Agents = append(g.Agents, f.table.Slice(a.value))
	}
	return groups
}

// For returns the rules that bind a crawler.
//
// The agent is the crawler's name, such as "ExampleBot", in any case. A version
// or a whole User-Agent header is reduced to the name within it.
//
// The rules are those of all the groups for one name (RFC 9309, 2.2.1): the first
// that the file mentions out of agent, the given fallbacks, the fallbacks that
// well-known crawlers document (Googlebot for Googlebot-Image), and "*". A few
// crawlers, such as AdsBot-Google, are documented to ignore "*".
func (f *File) For(agent string, fallbacks ...string) *Rules {
	// A crawler asks under one name, mostly just a few times. So the first name
	// is found by a scan and remembered, and only other names need a directory.
	first := f.first.Load()
	if len(fallbacks) == 0 {
		if first == nil {
			f.first.CompareAndSwap(nil, f.ask(agent))
			first = f.first.Load()
		}
		if first.agent == agent {
			return &first.rules
		}
	}

	d := f.names.Load()
	if d == nil {
		f.names.CompareAndSwap(nil, newDirectory(f))
		d = f.names.Load()
	}
	rules := &d.none
	choose(agent, fallbacks, func(name string) bool {
		var buf [128]byte
		r, ok := d.byName[string(ascii.AppendLower(buf[:0], name))]
		if ok {
			rules = r
		}
		return ok
	})
	return rules
}

// choose calls has with each name that a crawler answers to, best first, until
// it returns true.
func choose(crawler string, fallbacks []string, has func(name string) bool) {
	name := agent.Name(crawler)
	if has(name) {
		return
	}
	for _, fallback := range fallbacks {
		if has(agent.Name(fallback)) {
			return
		}
	}
	known := agent.Lookup(name)
	if known.Fallback != "" && has(known.Fallback) {
		return
	}
	for _, fallback := range fallbacks {
		if next := agent.Lookup(agent.Name(fallback)).Fallback; next != "" && has(next) {
			return
		}
	}
	if !known.IgnoresStar {
		has(agent.Star)
	}
}

// asked is an agent, as a caller spelt it, and its rules, in one allocation.
type asked struct {
	agent string
	rules Rules
	set   pattern.Set
	lines [2]int32 // room for the usual number of lines and groups
	spans [2]pattern.Span
}

// ask finds a crawler's rules by scanning the User-agent lines.
func (f *File) ask(crawler string) *asked {
	a := &asked{agent: crawler}
	a.rules = Rules{file: f, dialect: f.table.Dialect, set: &a.set, lines: a.lines[:0]}
	choose(crawler, nil, func(name string) bool {
		for i := range f.agents {
			value := f.table.Slice(f.agents[i].value)
			if name == "" || !ascii.HasPrefixFold(value, name) {
				continue
			}
			if whole, token := agent.InLine(value, f.table.Dialect); len(name) == len(whole) || len(name) == len(token) {
				a.rules.addLine(int32(i), value[:len(name)])
			}
		}
		return len(a.rules.lines) > 0
	})
	a.set.Init(&f.table, a.rules.appendSpans(a.spans[:0]))
	return a
}

// addLine records that a User-agent line names r's crawler.
func (r *Rules) addLine(i int32, name string) {
	if len(r.lines) == 0 {
		r.agent = name
	}
	r.lines = append(r.lines, i)
}

// appendSpans appends the rule ranges of r's groups, each once. Neighbours are joined.
func (r *Rules) appendSpans(spans []pattern.Span) []pattern.Span {
	for _, i := range r.lines {
		span := r.file.agents[r.file.agents[i].group].rules
		if n := len(spans); n > 0 && span.Start <= spans[n-1].End {
			spans[n-1].End = span.End
		} else if span.Start < span.End {
			spans = append(spans, span)
		}
	}
	return spans
}

// A directory holds the rules for every name in a file. Its size depends on the
// file alone, not on what callers ask.
type directory struct {
	byName map[string]*Rules // in lower case
	none   Rules
}

func newDirectory(f *File) *directory {
	d := &directory{byName: make(map[string]*Rules), none: Rules{file: f, dialect: f.table.Dialect}}
	add := func(i int, name string) {
		if name == "" {
			return
		}
		key := ascii.ToLower(name)
		if d.byName[key] == nil {
			d.byName[key] = &Rules{file: f, dialect: f.table.Dialect}
		}
		d.byName[key].addLine(int32(i), name)
	}
	for i, a := range f.agents {
		whole, token := agent.InLine(f.table.Slice(a.value), f.table.Dialect)
		add(i, whole)
		if token != whole {
			add(i, token)
		}
	}

	// Names with the same rules share one set, and so one index.
	sets := make(map[string]*pattern.Set)
	var key []byte
	for _, r := range d.byName {
		spans := r.appendSpans(nil)
		key = key[:0]
		for _, s := range spans {
			key = binary.BigEndian.AppendUint64(key, uint64(s.Start)<<32|uint64(s.End))
		}
		if r.set = sets[string(key)]; r.set == nil {
			r.set = new(pattern.Set)
			r.set.Init(&f.table, spans)
			sets[string(key)] = r.set
		}
	}
	return d
}
