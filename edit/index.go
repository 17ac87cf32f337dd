package edit

// The dialects can disagree about what a line is and where a group starts, so a file
// is indexed once for each. Every change to the text leaves the existing groups as they
// are in all the dialects. The index can therefore be updated line by line. Parsing the
// file again after each edit would make building a file take quadratic time.

import (
	"cmp"
	"slices"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/syntax"
)

// A scope lists the lines of a group or an agent block in one dialect, as sorted sets.
// See [syntax.Tracker].
type scope struct {
	agents []*line
	rules  []*line
	lists  map[key][]*line // the records, including the rules; no list is empty
}

// A key selects the lines of one kind. An id narrows that to the rules with one glob, the
// Sitemap lines with one URL, or the User-agent lines with one name in lower case.
type key struct {
	kind syntax.Kind
	id   string
}

// index applies change, which is with or without, to each set in which l belongs.
func (f *File) index(l *line, change func([]*line, *line) []*line) {
	update := func(s *scope, k key) {
		if s.lists == nil {
			s.lists = make(map[key][]*line)
		}
		s.lists[k] = change(s.lists[k], l)
		if len(s.lists[k]) == 0 {
			delete(s.lists, k)
		}
	}
	for d := range dialect.Count {
		r := &l.in[d]
		s := cmp.Or(r.scope(), &f.top[d])
		switch {
		case r.kind == syntax.UserAgent:
			r.group.agents = change(r.group.agents, l)
			r.block.agents = change(r.block.agents, l)
			for _, name := range namesIn(l, d) {
				update(s, key{r.kind, name})
			}
		case r.kind.IsRule():
			s.rules = change(s.rules, l)
			update(s, key{kind: r.kind})
			update(s, key{r.kind, r.rule.glob})
		case r.kind == syntax.Sitemap:
			if l.portable { // Any other line would not reach every crawler.
				update(s, key{kind: r.kind})
				update(s, key{r.kind, r.value})
			}
		case r.kind.IsRecord():
			update(s, key{kind: r.kind})
		}
	}
}

// namesIn returns the names that the User-agent line l holds in dialect d, in lower case.
func namesIn(l *line, d dialect.ID) []string {
	whole, token := agent.InLine(ascii.ToLower(l.in[d].value), d)
	return slices.Compact([]string{whole, token})
}

// agentsNamed returns the User-agent lines that hold a name in dialect d.
func (f *File) agentsNamed(name string, d dialect.ID) []*line {
	return f.top[d].lists[key{syntax.UserAgent, ascii.ToLower(name)}]
}

// scope returns the group or the block to which a record belongs, or nil if there is none.
func (r *reading) scope() *scope { return r.scopeFor(r.kind) }

// scopeFor is like scope, for a record of the given kind that stood on this line.
func (r *reading) scopeFor(kind syntax.Kind) *scope {
	switch kind.Spec().Scope {
	case syntax.GroupScope:
		return r.group
	case syntax.BlockScope:
		return r.block
	}
	return nil
}

// scopesOf returns the groups or the blocks from which the given User-agent lines
// get their records of one kind.
func scopesOf(agents []*line, kind syntax.Kind, d dialect.ID) []*scope {
	var scopes []*scope
	for _, l := range agents {
		if s := l.in[d].scopeFor(kind); s != nil {
			scopes = append(scopes, s)
		}
	}
	return slices.Compact(scopes)
}

// recordsOf returns the records with the key k that apply to the given User-agent lines.
func recordsOf(agents []*line, k key, d dialect.ID) []*line {
	var records []*line
	for _, s := range scopesOf(agents, k.kind, d) {
		records = append(records, s.lists[k]...)
	}
	return records
}

// sortedSet sorts lines in place, oldest first, and returns them without repeats.
func sortedSet(lines []*line) []*line {
	slices.SortFunc(lines, bySerial)
	return slices.Compact(lines)
}

func bySerial(a, b *line) int { return a.serial - b.serial }

// with adds l to a sorted set.
func with(set []*line, l *line) []*line {
	i, _ := slices.BinarySearchFunc(set, l, bySerial)
	return slices.Insert(set, i, l)
}

// without removes l from a sorted set that holds it.
func without(set []*line, l *line) []*line {
	i, _ := slices.BinarySearchFunc(set, l, bySerial)
	return slices.Delete(set, i, i+1)
}

// filter returns the lines for which keep is true, in a new slice.
func filter(lines []*line, keep func(*line) bool) []*line {
	return slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return !keep(l) })
}

// lastOf returns the last of lines, or nil if there is none.
func lastOf(lines []*line) *line {
	if len(lines) == 0 {
		return nil
	}
	return lines[len(lines)-1]
}
