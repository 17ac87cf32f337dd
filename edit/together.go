package edit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// DisallowAllTogether closes the whole site to several agents with one new group. The
// comment, which may be empty or have several lines, is written above that group.
//
// The group holds only "Disallow: /". Unlike [File.DisallowAll], it gets no copy of
// the delays and other records that the agents obeyed, since they may fetch nothing.
// An agent that has a group to itself is blocked in that group instead.
func (f *File) DisallowAllTogether(comment string, agents ...string) error {
	if strings.ContainsFunc(comment, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
		return fmt.Errorf("edit: the comment %q has a control character", comment)
	}
	return f.apply(func() error {
		var targets, listed []*target
		var lines []string // For Yandex even a comment ends a list of agents, so it stands above them.
		for text := range strings.Lines(comment) {
			lines = append(lines, strings.TrimSpace("# "+text))
		}
		for _, name := range agents {
			if slices.ContainsFunc(targets, func(t *target) bool { return strings.EqualFold(t.name, name) }) {
				continue
			}
			t, err := f.newTarget(name)
			if err != nil {
				return err
			}
			targets = append(targets, t)

			// The agent leaves the groups that it shares and that allow something.
			agentLine, err := t.removeAgents(t.agentsOf(slices.DeleteFunc(t.exceptions(), t.ownsRecord)))
			if err != nil {
				return err
			}
			hasComment := strings.Contains(agentLine, "#")
			if hasComment || t.findOwnGroup() == nil && !t.inEveryDialect(t.hasRule(disallowRoot)) {
				listed, lines = append(listed, t), append(lines, agentLine)
			}
		}
		if len(listed) > 0 {
			f.startGroup(strings.Join(lines, "\n"), listed...)
			f.insertAfter(f.last, disallowRoot.text)
		}
		for _, t := range targets {
			if err := t.disallowAll(); err != nil {
				return err
			}
		}
		return nil
	})
}
