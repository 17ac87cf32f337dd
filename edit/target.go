package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/syntax"
)

// A target is the agent that an edit is for, in one file.
type target struct {
	file *File
	name string

	// dialects lists the dialects in which the edit must take effect: the agent's
	// own, and then those of the crawlers that fall back to its name.
	dialects []dialect.ID

	// A new group gets no copy of what the edit takes away: the withdrawn records, and
	// all those of the replaced kinds.
	withdrawn map[*line]bool
	replaced  []syntax.Kind

	owned map[*scope]bool // the answers of ownsScope so far
}

func (f *File) newTarget(name string) (*target, error) {
	if name != agent.Star && !isName(name) {
		return nil, fmt.Errorf("edit: %q is not a crawler's name; give one name without a version, or *", name)
	}
	crawler := agent.Lookup(name)
	t := &target{
		file: f, name: name, dialects: []dialect.ID{crawler.Dialect},
		withdrawn: make(map[*line]bool), owned: make(map[*scope]bool),
	}
	for c := range agent.Known() {
		follows := name == agent.Star || ascii.EqualFold(name, c.Fallback)
		if follows && !slices.Contains(t.dialects, c.Dialect) {
			t.dialects = append(t.dialects, c.Dialect)
		}
	}
	if whole, _ := agent.InLine(name, crawler.Dialect); whole != name {
		return nil, fmt.Errorf("%w: no User-agent line can name %s, because that crawler reads the name as %s", ErrUnsafe, name, whole)
	}
	return t, t.checkShorterNames()
}

// checkShorterNames fails if a User-agent line for the target would also name
// another crawler. Google reads "Googlebot2" as Googlebot, and "Example Reader"
// also names Example. That Google reads "AI2Bot" as AI does no harm, because none
// of its crawlers has that name.
func (t *target) checkShorterNames() error {
	for d := range dialect.Count {
		_, shorter := agent.InLine(t.name, d)
		if shorter == t.name || shorter == "" {
			continue
		}
		if agent.IsObeyed(shorter) || agent.Lookup(shorter).Dialect == d && t.file.hasLineFor(shorter, d) {
			return fmt.Errorf("%w: a User-agent line for %s also applies to %s", ErrUnsafe, t.name, shorter)
		}
	}
	return nil
}

// hasLineFor reports whether name is the whole name on some User-agent line.
func (f *File) hasLineFor(name string, d dialect.ID) bool {
	return slices.ContainsFunc(f.agentsNamed(name, d), func(l *line) bool {
		whole, _ := agent.InLine(l.in[d].value, dialect.RFC9309)
		return ascii.EqualFold(whole, name)
	})
}

// nameIn returns the name under which the target finds its own groups in dialect
// d. Yandex's main robot prefers "YandexBot/3.0" to "YandexBot".
func (t *target) nameIn(d dialect.ID) string {
	full := agent.Lookup(t.name).FullName
	if full != "" && len(t.file.agentsNamed(full, d)) > 0 {
		return full
	}
	return t.name
}

// ownAgents returns the User-agent lines that name the target in dialect d.
func (t *target) ownAgents(d dialect.ID) []*line {
	return t.file.agentsNamed(t.nameIn(d), d)
}

// obeyedAgents returns the User-agent lines whose groups the target obeys in
// dialect d: its own, or else those of its fallback, or else those of "*".
func (t *target) obeyedAgents(d dialect.ID) (lines []*line) {
	agent.Choose(t.name, nil, d, func(name string) bool {
		lines = t.file.agentsNamed(name, d)
		return len(lines) > 0
	})
	return lines
}

// obeyedRecords returns the records of one kind that the target obeys in any of
// its dialects.
func (t *target) obeyedRecords(kind syntax.Kind) []*line {
	return t.collect(func(d dialect.ID) []*line { return recordsOf(t.obeyedAgents(d), key{kind: kind}, d) })
}

// collect returns the lines that find gives for any of the target's dialects, as a sorted set.
func (t *target) collect(find func(dialect.ID) []*line) []*line {
	var lines []*line
	for _, d := range t.dialects {
		lines = append(lines, find(d)...)
	}
	return sortedSet(lines)
}

// inEveryDialect reports whether holds is true for each of the target's dialects.
func (t *target) inEveryDialect(holds func(dialect.ID) bool) bool {
	return !slices.ContainsFunc(t.dialects, func(d dialect.ID) bool { return !holds(d) })
}

// ownsAgent reports whether the User-agent line l is meant for the target alone.
// For ExampleBot that is true of "ExampleBot/2.0" and "ExampleBot*", but not of
// "ExampleBot News" or "ExampleBot, OtherBot".
func (t *target) ownsAgent(l *line) bool {
	whole, token := agent.InLine(l.value, dialect.RFC9309)
	if ascii.EqualFold(whole, t.name) {
		return true
	}
	return ascii.EqualFold(token, t.name) && !isName(whole) && !strings.Contains(whole, ",")
}

// ownsScope reports whether no other agent is listed in s.
func (t *target) ownsScope(s *scope) bool {
	owned, known := t.owned[s]
	if !known {
		owned = !slices.ContainsFunc(s.agents, func(l *line) bool { return l.value != noAgent && !t.ownsAgent(l) })
		t.owned[s] = owned
	}
	return owned
}

// ownsRecord reports whether the record l applies to no other agent in any dialect.
func (t *target) ownsRecord(l *line) bool {
	for _, r := range l.in {
		s := r.scope()
		if s == nil && r.kind.Spec().AboveGroups || s != nil && !t.ownsScope(s) {
			return false
		}
	}
	return true
}
