package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// ErrNoRule means that the rule to remove does not apply to the agent.
var ErrNoRule = errors.New("edit: no such rule")

// Disallow adds a Disallow rule for an agent, unless its own groups have that rule.
//
// The pattern starts with "/" or "*". A "*" matches any text, and a final "$" the
// end of the path. Spaces, "#" and non-ASCII bytes are percent-encoded. A control
// character, such as a line break, is an error.
//
// An Allow rule with the same pattern is removed. Longer Allow rules stay, as
// exceptions to the new rule; to remove them all, use [File.DisallowAll]. If one of
// them would overrule the new rule everywhere, or a broader one would do so on the
// very path that the pattern spells out, the error is [ErrUnsafe].
func (f *File) Disallow(agent, pattern string) error {
	return f.applyFor(agent, func(t *target) error { return t.addRule(syntax.Disallow, pattern) })
}

// Allow adds an Allow rule for an agent. It is the opposite of [File.Disallow], and
// works in the same way.
func (f *File) Allow(agent, pattern string) error {
	return f.applyFor(agent, func(t *target) error { return t.addRule(syntax.Allow, pattern) })
}

// DisallowAll closes the whole site to an agent. It adds "Disallow: /" and removes
// every Allow rule that applies to the agent.
func (f *File) DisallowAll(agent string) error {
	return f.applyFor(agent, (*target).disallowAll)
}

// RemoveDisallow removes the Disallow rules with the given pattern for an agent,
// however the file spells that pattern. Other agents that obey the same lines keep
// the rule. If the agent obeys no such rule, the error is [ErrNoRule].
//
// Another rule may still block the same paths. To open them, use [File.Allow].
func (f *File) RemoveDisallow(agent, pattern string) error {
	return f.applyFor(agent, func(t *target) error { return t.removeRule(syntax.Disallow, pattern) })
}

// RemoveAllow is like [File.RemoveDisallow], for Allow rules.
func (f *File) RemoveAllow(agent, pattern string) error {
	return f.applyFor(agent, func(t *target) error { return t.removeRule(syntax.Allow, pattern) })
}

func (t *target) addRule(kind syntax.Kind, pattern string) error {
	l, err := newRuleLine(kind, pattern)
	if err != nil {
		return err
	}
	conflicts := t.rulesLike(l, opposite(kind))
	if err := t.checkOnePattern(conflicts); err != nil {
		return err
	}
	if err := t.replaceRules(conflicts, l); err != nil {
		return err
	}
	return t.checkNotOverruled(l)
}

func opposite(kind syntax.Kind) syntax.Kind {
	if kind == syntax.Allow {
		return syntax.Disallow
	}
	return syntax.Allow
}

// disallowRoot is a line to compare with and to copy. It is never part of a file.
var disallowRoot = newLine("Disallow: /")

func (t *target) disallowAll() error {
	// No other rule is worth copying to a group that has "Disallow: /".
	t.replaced = []syntax.Kind{syntax.Allow, syntax.Disallow}
	return t.replaceRules(t.exceptions(), disallowRoot)
}

// exceptions returns the rules that would leave a path open to the target beside "Disallow: /".
func (t *target) exceptions() []*line {
	return append(filter(t.obeyedRecords(syntax.Allow), (*line).hasValue), t.emptyDisallows()...)
}

// emptyDisallows returns the "Disallow:" lines that the target obeys. They have to
// make way for "Disallow: /", because Yandex reads them as "Allow: /".
func (t *target) emptyDisallows() []*line {
	return t.collect(func(d dialect.ID) []*line { return recordsOf(t.obeyedAgents(d), key{syntax.Disallow, emptyGlob}, d) })
}

// replaceRules takes the old rules from the target, and makes sure that it has the rule l.
func (t *target) replaceRules(old []*line, l *line) error {
	blocksAll := l.kind == syntax.Disallow && record.MatchesEveryPath(l.value)
	if blocksAll {
		old = append(old, t.emptyDisallows()...)
	}
	if err := t.withdraw(old, t.file.deleteRule); err != nil {
		return err
	}
	err := t.ensure(t.hasRule(l), func(last *line) { t.file.insertRule(last, l.text) })
	if err != nil || !blocksAll {
		return err
	}
	// The first step may have left an empty rule in another group.
	return t.withdraw(t.emptyDisallows(), t.file.deleteRule)
}

// hasRule returns a test of whether the target's own groups have the rule l, or a
// longer spelling of it.
func (t *target) hasRule(l *line) func(dialect.ID) bool {
	return func(d dialect.ID) bool {
		want := l.in[d].rule
		rules := recordsOf(t.ownAgents(d), key{l.kind, want.glob}, d)
		return slices.ContainsFunc(rules, func(have *line) bool { return have.in[d].rule.Rank >= want.Rank })
	}
}

func (t *target) removeRule(kind syntax.Kind, pattern string) error {
	l, err := newRuleLine(kind, pattern)
	if err != nil {
		return err
	}
	rules := t.rulesLike(l, kind)
	if strings.Contains(pattern, " ") && !strings.Contains(pattern, "#") {
		// To Google and Yandex, a space in the file is not the same as "%20".
		rules = append(rules, t.rulesLike(newLine(recordText(kind, pattern)), kind)...)
	}
	if len(rules) == 0 {
		return fmt.Errorf("%w: %s does not apply to %s", ErrNoRule, l.quoted(), t.name)
	}
	if err := t.checkOnePattern(rules); err != nil {
		return err
	}
	return t.withdraw(rules, t.file.deleteRule)
}

// rulesLike returns the rules of one kind that the target obeys and that have the
// same pattern as the rule l.
func (t *target) rulesLike(l *line, kind syntax.Kind) []*line {
	return t.collect(func(d dialect.ID) []*line { return recordsOf(t.obeyedAgents(d), key{kind, l.in[d].rule.glob}, d) })
}

// checkOnePattern fails if one of the rules has another pattern in some dialect, as
// after a NUL byte. To remove it would do more than the edit says.
func (t *target) checkOnePattern(rules []*line) error {
	for _, l := range rules {
		if !t.inEveryDialect(func(d dialect.ID) bool { return !l.in[d].kind.IsRule() || l.in[d].value == l.value }) {
			return errMalformed(l)
		}
	}
	return nil
}
