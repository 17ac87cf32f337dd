package lint

import (
	"cmp"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/syntax"
)

// An unusedRule is a rule that decides no URL for any crawler that obeys it.
type unusedRule struct {
	winner   int    // the line that decides in its place, or 0 if no URL matches the rule
	isRepeat bool   // the winner is the same rule on an earlier line
	caveat   string // for the end of the message; it is "" if the line can simply be removed
}

// unusedRules returns the unused rules by line.
func (p *pass) unusedRules() map[int]unusedRule {
	classes := p.allClasses()
	if !p.complete || p.truncated {
		return nil // a rule may be needed by a class or a line that is missing
	}
	unused := make(map[int]unusedRule)
	needed := make(map[int]bool)
	for _, class := range classes {
		firstLine := make(map[robots.Rule]int) // by verdict and compiled pattern
		for _, r := range class.list {
			compiled := pattern.Compile(nil, r.Pattern, r.Allow, dialect.RFC9309)
			key := robots.Rule{Allow: r.Allow, Pattern: string(compiled.Text)}
			first := firstLine[key]
			firstLine[key] = cmp.Or(first, r.Line)
			outcome, searched := class.outcomes[r.Line]
			if r.Pattern == "" || outcome.Path != "" || first == 0 && !searched {
				needed[r.Line] = true
			}
			unused[r.Line] = unusedRule{winner: cmp.Or(first, outcome.BeatenBy), isRepeat: first != 0}
		}
	}
	for line := range needed {
		delete(unused, line)
	}

	// A group that loses all its rules is joined to the next group.
	keepsRule := make(map[int32]bool) // by group
	for _, l := range p.records(syntax.Allow, syntax.Disallow) {
		_, isUnused := unused[l.number]
		keepsRule[l.group] = keepsRule[l.group] || !isUnused
	}
	for _, l := range p.rules {
		r, isUnused := unused[l.number]
		if isUnused && !keepsRule[l.group] {
			r.caveat = "; keep one rule in this group or remove the whole group, since a group without rules joins the next one"
			unused[l.number] = r
		}
	}
	return unused
}

func checkDuplicates(p *pass) {
	for line, r := range p.unusedRules() {
		if r.isRepeat {
			p.report(p.atValueOf(line), Hint, "this rule repeats line %d and changes no verdict%s", r.winner, r.caveat)
		}
	}
}

func checkNeverDecides(p *pass) {
	for line, r := range p.unusedRules() {
		l, winner := p.lineAt(line), p.lineAt(r.winner)
		switch {
		case r.isRepeat:
		case winner == nil:
			p.report(l.atValue(), Hint, "this rule decides no URL; crawlers may always fetch /robots.txt%s", r.caveat)
		case winner.kind == l.kind:
			p.report(l.atValue(), Hint, "this rule changes no verdict, because line %d, %s, covers it%s", r.winner, quoteRule(winner), r.caveat)
		default:
			p.report(l.atValue(), Warning, "this rule decides no URL, because line %d, %s, overrules it; the longer rule wins, and Allow wins a tie%s",
				r.winner, quoteRule(winner), r.caveat)
		}
	}
}

func quoteRule(l *line) string { return quote(l.kind.Key() + ": " + l.value) }
