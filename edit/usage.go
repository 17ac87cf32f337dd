package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/internal/syntax"
)

// A Use is something that a site can permit or refuse to be done with its content.
type Use string

// The uses.
const (
	Training Use = "training" // training AI models
	AIInput  Use = "ai_input" // giving a page to an AI model to answer a question
	Search   Use = "search"   // building a search index
)

var statementUses = map[Use]statement.Use{
	Training: statement.Training,
	AIInput:  statement.AIInput,
	Search:   statement.Search,
}

// signalKinds lists the records that state usage preferences.
var signalKinds = []syntax.Kind{syntax.ContentSignal, syntax.ContentUsage}

// SetUsage tells an agent whether the site's content may be put to a use. The
// answer is [robots.Yes] or [robots.No]. It is stated on both a Content-Signal and
// a Content-Usage line, since a crawler may read only one of them.
//
// No holds for the whole site. Yes replaces a refusal for the whole site, and
// leaves refusals for particular paths in place. If the file refuses the use to all
// crawlers at once, above its groups or with the policy token, Yes for one agent
// would have no effect, and the error is [ErrUnsafe].
func (f *File) SetUsage(agent string, use Use, answer robots.Preference) error {
	return f.applyFor(agent, func(t *target) error {
		p := preference{statementUses[use], statement.Answer(answer)}
		if p.use == statement.NoUse {
			return fmt.Errorf("edit: unknown use %q (want %s, %s or %s)", use, Training, AIInput, Search)
		}
		if answer != robots.Yes && answer != robots.No {
			return fmt.Errorf("edit: the answer for a use must be yes or no, not %v", answer)
		}
		return t.setUsage(p)
	})
}

// A preference is an answer for one use.
type preference struct {
	use    statement.Use
	answer statement.Answer
}

func (t *target) setUsage(p preference) error {
	if ascii.EqualFold(t.name, agent.PolicyToken) {
		return fmt.Errorf("edit: %s states its preference with Allow and Disallow rules", t.name)
	}
	if l := t.file.refusalForAll(p); l != nil {
		return fmt.Errorf("%w: the line %s refuses this use to every crawler; remove it first", ErrUnsafe, l.quoted())
	}

	if err := t.moveOut(slices.DeleteFunc(t.contradictions(p), t.ownsRecord)); err != nil {
		return err
	}
	for _, l := range t.contradictions(p) {
		value, ok := p.rewrite(l)
		if !ok || !t.ownsRecord(l) || !t.file.setValue(l, value) {
			return errMalformed(l)
		}
	}
	for _, kind := range signalKinds {
		if err := t.ensureStated(p, kind); err != nil {
			return err
		}
	}
	return nil
}

// refusalForAll returns a line that would overrule the consent p for any agent.
func (f *File) refusalForAll(p preference) *line {
	if p.answer != statement.Yes {
		return nil
	}
	const d = dialect.RFC9309
	token := f.agentsNamed(agent.PolicyToken, d)
	for _, kind := range signalKinds {
		lines := recordsOf(token, key{kind: kind}, d)
		for _, top := range f.top {
			lines = append(lines, top.lists[key{kind: kind}]...)
		}
		if i := slices.IndexFunc(lines, p.contradictedBy); i >= 0 {
			return lines[i]
		}
	}
	closing := recordsOf(token, key{syntax.Disallow, allPathsGlob}, d)
	hasException := slices.ContainsFunc(recordsOf(token, key{kind: syntax.Allow}, d), (*line).hasValue)
	if p.use == statement.Training && len(closing) > 0 && !hasException {
		return closing[0]
	}
	return nil
}

// contradictions returns the lines that the target obeys and that contradict p.
func (t *target) contradictions(p preference) []*line {
	return filter(append(t.obeyedRecords(syntax.ContentSignal), t.obeyedRecords(syntax.ContentUsage)...), p.contradictedBy)
}

// ensureStated makes a well-formed line of one kind state p to the target for the
// whole site. It extends a line that is there rather than add a second one.
func (t *target) ensureStated(p preference, kind syntax.Kind) error {
	stated := func(d dialect.ID) bool {
		return slices.ContainsFunc(recordsOf(t.ownAgents(d), key{kind: kind}, d), func(l *line) bool {
			return isGeneral(l) && p.answerIn(readSignal(l)) == p.answer
		})
	}
	field, _ := statement.FieldLike(kind.Key())
	item := p.item(field)
	return t.ensure(stated, func(last *line) {
		for _, l := range t.obeyedRecords(kind) {
			canExtend := isGeneral(l) && p.answerIn(readSignal(l)) == statement.Unstated && len(l.text) < maxValue
			if canExtend && t.ownsRecord(l) && t.file.setValue(l, l.value+", "+item) {
				break
			}
		}
		if !t.inEveryDialect(stated) {
			t.file.insertRecord(last, recordText(kind, item))
		}
	})
}

// item returns p in the words of a field, such as "ai-train=no".
func (p preference) item(field statement.Field) string {
	return field.Name(p.use) + "=" + field.Word(p.answer)
}

// contradictedBy reports whether the line l has to change when p is set.
func (p preference) contradictedBy(l *line) bool {
	s := readSignal(l)
	if p.answer == statement.No {
		return p.answerIn(s) == statement.Yes
	}
	return p.answerIn(s) == statement.No && isForWholeSite(s)
}

// rewrite returns the value of the line l with p in place of the items about the
// same use. It reports false if that would change what the other items say.
func (p preference) rewrite(l *line) (value string, ok bool) {
	old := readSignal(l)
	members := strings.Split(old.Text, ",")
	for i, member := range members {
		item, _, _ := strings.Cut(member, ";") // Parameters may follow.
		item = ascii.Trim(item)
		name, _, _ := strings.Cut(item, "=")
		if statement.UseOf(name) == p.use {
			members[i] = strings.Replace(member, item, p.item(old.Field), 1)
		}
	}
	changed := old
	changed.Text = strings.Join(members, ",")
	value = strings.TrimSuffix(l.value, old.Text) + changed.Text
	return value, p.answerIn(changed) == p.answer && slices.Equal(p.otherItems(old), p.otherItems(changed))
}

// answerIn returns what s says about the use of p.
func (p preference) answerIn(s statement.Line) statement.Answer { return s.Summary().Answers[p.use] }

// otherItems returns the items of s that are not about the use of p.
func (p preference) otherItems(s statement.Line) []statement.Item {
	items := slices.Collect(statement.Items(s.Field, s.Text))
	return slices.DeleteFunc(items, func(item statement.Item) bool { return item.Use == p.use })
}

func readSignal(l *line) statement.Line { return statement.ReadLine(l.kind.Key(), l.value, false) }

func isForWholeSite(s statement.Line) bool { return s.Path == "" || record.MatchesEveryPath(s.Path) }

// isGeneral reports whether the signal line l is well formed and is for the whole site.
func isGeneral(l *line) bool {
	s := readSignal(l)
	return l.portable && isForWholeSite(s) && s.Valid()
}
