package edit

// A group without a rule joins the group below it. This file adds an empty rule
// wherever that would happen, and takes it away when a real rule arrives.

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/syntax"
)

// The two rules without a value. "Disallow:" is the usual one, but Yandex reads it as "Allow: /".
const emptyAllow, emptyDisallow = "Allow:", "Disallow:"

// startGroup appends text, which ends with the User-agent lines of a new group for the
// targets. The group above gets an empty rule if it has no rule. Only a rule ends a list
// of agents, so a User-agent line added below
//
//	User-agent: *
//	Crawl-delay: 5
//
// would join that list, and its rules would apply to every crawler.
func (f *File) startGroup(text string, targets ...*target) {
	if end := f.endOfOpenGroup(); end != nil {
		rule := f.emptyRule(end)
		if slices.ContainsFunc(targets, func(t *target) bool { return t.isListedAt(end) }) {
			rule = emptyAllow // "Disallow:" could overrule the target's new group.
		}
		f.insertAfter(end, rule)
	}
	f.appendParagraph(text)
}

// isListedAt reports whether the group of the line l lists the target.
func (t *target) isListedAt(l *line) bool {
	return slices.ContainsFunc(t.dialects, func(d dialect.ID) bool {
		return slices.Contains(scopesOf(t.ownAgents(d), syntax.Disallow, d), l.in[d].group)
	})
}

// endOfOpenGroup returns the line below which the last group needs a rule, or nil
// if that group has a rule in every dialect that needs one to end it.
func (f *File) endOfOpenGroup() *line {
	for d := range dialect.Count {
		group := f.last.in[d].group
		if group == nil || len(group.rules) > 0 || d.Traits().GapEndsAgents {
			continue
		}
		end := f.last
		for !endsGroupText(end) {
			end = end.prev
		}
		return end
	}
	return nil
}

// endsGroupText reports whether l is a line that an added empty rule has to follow:
// a record that is not for the whole file, or HTML. A rule ends the HTML, which
// would change how the lines after it are read.
func endsGroupText(l *line) bool {
	return l.kind.IsRecord() && l.kind.Spec().Scope != syntax.FileScope || strings.HasPrefix(strings.TrimSpace(l.text), "<")
}

// emptyRule returns the text of a rule that changes no verdict in the group of the
// line at. If at is a portable rule, the new rule is to take its place. The result is
// "Disallow:" only if the group's agents have no other rule that it could overrule.
func (f *File) emptyRule(at *line) string {
	replaced := 0
	if at.portable && at.kind.IsRule() {
		replaced = 1
	}
	for d := range dialect.Count {
		group := at.in[d].group
		if group != nil && (len(group.rules) > replaced || f.agentsHaveOtherGroups(group, d)) {
			return emptyAllow
		}
	}
	return emptyDisallow
}

// agentsHaveOtherGroups reports whether some name in group is on a second
// User-agent line too.
func (f *File) agentsHaveOtherGroups(group *scope, d dialect.ID) bool {
	for _, l := range group.agents {
		for _, name := range namesIn(l, d) {
			if len(f.agentsNamed(name, d)) > 1 {
				return true
			}
		}
	}
	return false
}

// insertRule adds a rule below last, the last rule of a group. It deletes last if that is an
// empty rule that changes no verdict, and at most ends the group's list of agents.
func (f *File) insertRule(last *line, text string) {
	isPlaceholder := last.value == "" && (last.kind == syntax.Allow || f.emptyRule(last) == emptyDisallow)
	f.insertAfter(last, text)
	if isPlaceholder {
		f.deleteRule(last)
	}
}

// deleteRule takes the rule l out of the file, keeps its comment, and reports
// whether that was possible. The only rule of a group is replaced by an empty one,
// since the group would otherwise join the next.
func (f *File) deleteRule(l *line) bool {
	needed := !f.canDelete(l) || slices.ContainsFunc(l.in[:], func(r reading) bool {
		return r.group != nil && !slices.ContainsFunc(r.group.rules, func(other *line) bool { return other != l })
	})
	switch comment := l.comment(); {
	case !needed && comment == "":
		f.deleteLine(l)
	case !l.portable:
		return f.setValue(l, "")
	case !needed:
		f.replace(l, newLine(comment))
	default:
		f.replace(l, newLine(withComment(f.emptyRule(l), comment)))
	}
	return true
}
