package edit

// An edit may write only where no other agent reads. If the target has a group to
// itself, that is the place. Otherwise it gets a new group at the end of the file.
// Crawlers merge all their groups, so adding something needs no more than that.
//
// To take something away from the target in a shared group, the target has to
// move out. Removing "Disallow: /y" for b:
//
//	User-agent: a        User-agent: a
//	User-agent: b        Disallow: /x
//	Disallow: /x    =>   Disallow: /y
//	Disallow: /y
//	                     User-agent: b
//	                     Disallow: /x

import (
	"fmt"
	"slices"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/syntax"
)

// noAgent is a value of User-agent that names no crawler. It holds the place of a
// name that has moved out, where deleting the line would hand that name's records
// to the agents above it.
const noAgent = "(none)"

// ensure calls add, unless has reports that the target's own groups have what the edit
// asks for. It passes add the last rule of a group that is for the target alone.
func (t *target) ensure(has func(dialect.ID) bool, add func(lastRule *line)) error {
	if t.inEveryDialect(has) {
		return nil
	}
	last, err := t.ownGroup()
	if err == nil && !t.inEveryDialect(has) { // A new group may have it as a copy.
		add(last)
	}
	return err
}

// ownGroup returns the last rule of a group that is for the target alone. If there
// is no such group, it adds one.
func (t *target) ownGroup() (*line, error) {
	if last := t.findOwnGroup(); last != nil {
		return last, nil
	}
	// The last group may be the target's, and only lack a rule.
	if end := t.file.endOfOpenGroup(); end != nil && t.canWriteAfter(end) {
		return t.file.insertAfter(end, t.file.emptyRule(end)), nil
	}
	return t.addGroup(nil)
}

// findOwnGroup is like ownGroup, but returns nil if there is no such group.
func (t *target) findOwnGroup() *line {
	d := t.dialects[0]
	for _, group := range slices.Backward(scopesOf(t.ownAgents(d), syntax.Disallow, d)) {
		if last := lastOf(group.rules); last != nil && last.portable && t.canWriteAfter(last) {
			return last
		}
	}
	return nil
}

// canWriteAfter reports whether a record below the line l would apply to the
// target, and to no other agent in any dialect.
func (t *target) canWriteAfter(l *line) bool {
	for _, r := range l.in {
		if r.group == nil || !t.ownsScope(r.group) {
			return false
		}
	}
	return t.inEveryDialect(func(d dialect.ID) bool {
		return slices.ContainsFunc(t.ownAgents(d), func(own *line) bool { return own.in[d].block == l.in[d].block })
	})
}

// withdraw takes the given records from the target. It calls change to delete or rewrite
// those that no other agent obeys. The target moves out of the groups that hold the rest,
// and those for which change reports false.
func (t *target) withdraw(records []*line, change func(*line) bool) error {
	var left []*line
	for _, l := range sortedSet(records) {
		if !t.ownsRecord(l) || !change(l) {
			left = append(left, l)
			t.withdrawn[l] = true
		}
	}
	return t.moveOut(left)
}

// moveOut gives the target a new group in place of those that hold the given records.
func (t *target) moveOut(records []*line) error {
	if len(records) == 0 {
		return nil
	}
	_, err := t.addGroup(t.agentsOf(records))
	return err
}

// agentsOf returns the User-agent lines through which the given records apply to the
// target's own name, as a sorted set.
func (t *target) agentsOf(records []*line) []*line {
	return t.collect(func(d dialect.ID) []*line {
		affected := make(map[*scope]bool)
		for _, l := range records {
			affected[l.in[d].scope()] = true
		}
		return filter(t.ownAgents(d), func(l *line) bool { return affected[l.in[d].group] || affected[l.in[d].block] })
	})
}

// addGroup appends a group for the target, removes the User-agent lines in leaving,
// and returns the group's last rule. The group gets a copy of each record that the
// target would otherwise lose.
func (t *target) addGroup(leaving []*line) (*line, error) {
	f := t.file
	copies, err := t.recordsToCopy(leaving)
	if err != nil {
		return nil, err
	}
	agentLine, err := t.removeAgents(leaving)
	if err != nil {
		return nil, err
	}
	f.startGroup(agentLine, t)
	var last *line
	for _, original := range copies {
		if l := f.insertAfter(f.last, original.text); l.kind.IsRule() {
			last = l
		}
	}
	if last == nil || !last.portable {
		last = f.insertAfter(f.last, f.emptyRule(f.last))
	}
	return last, nil
}

// recordsToCopy returns the records that addGroup has to copy, in order. They are
// copied as written, so each dialect reads a copy as it read the original.
func (t *target) recordsToCopy(leaving []*line) ([]*line, error) {
	obeyed := make(map[*scope]bool)
	for _, d := range t.dialects {
		for _, l := range t.obeyedAgents(d) {
			obeyed[l.in[d].group] = true
			obeyed[l.in[d].block] = true
		}
	}

	var copies []*line
	for d := range dialect.Count {
		for _, l := range t.lostRecords(leaving, d) {
			// A copy applies in every dialect that can read it. It must not give the
			// target a record that it does not have.
			if t.inEveryDialect(func(d dialect.ID) bool { return !l.in[d].kind.IsRecord() || obeyed[l.in[d].scope()] }) {
				copies = append(copies, l)
			} else if slices.Contains(t.dialects, d) {
				return nil, fmt.Errorf("%w: crawlers disagree on whether the line %s applies to %s; see robots lint",
					ErrUnsafe, l.quoted(), t.name)
			}
		}
	}
	return sortedSet(copies), nil
}

// lostRecords returns the records that the target should keep, but would stop obeying in
// dialect d if it got a new group and the User-agent lines in leaving were removed.
func (t *target) lostRecords(leaving []*line, d dialect.ID) []*line {
	agents := t.obeyedAgents(d)
	if len(t.ownAgents(d)) > 0 {
		agents = filter(agents, func(l *line) bool { return slices.Contains(leaving, l) })
	}
	var records []*line
	for kind := range syntax.Records() {
		if !slices.Contains(t.replaced, kind) {
			records = append(records, recordsOf(agents, key{kind: kind}, d)...)
		}
	}
	return filter(sortedSet(records), func(l *line) bool { return !t.withdrawn[l] })
}

// removeAgents takes the target's name off the given User-agent lines. It returns the
// text of a line to stand in for them, with the comments of those that it deleted.
func (t *target) removeAgents(lines []*line) (string, error) {
	text := recordText(syntax.UserAgent, t.nameIn(t.dialects[0]))
	for _, l := range lines {
		switch {
		case !t.ownsAgent(l):
			return "", fmt.Errorf("%w: the line %s names more than %s; give each crawler a line of its own first",
				ErrUnsafe, l.quoted(), t.name)
		case t.file.canDeleteAgent(l):
			t.file.deleteLine(l)
			text = withComment(text, l.comment())
		case !t.file.setValue(l, noAgent):
			return "", errMalformed(l)
		}
	}
	return text, nil
}

// canDeleteAgent reports whether the User-agent line l can be deleted without
// handing any record to other agents.
func (f *File) canDeleteAgent(l *line) bool {
	if !l.portable || !f.canDelete(l) {
		return false
	}
	for _, r := range l.in {
		for _, s := range []*scope{r.group, r.block} {
			if len(s.agents) == 1 && len(s.lists) > 0 {
				return false
			}
		}
	}
	return true
}
