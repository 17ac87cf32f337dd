package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/internal/syntax"
)

func checkSignalSyntax(p *pass) {
	for _, l := range p.records(syntax.ContentSignal, syntax.ContentUsage) {
		signal := statement.ReadLine(l.kind.Key(), l.value, false)
		field, text := signal.Field, signal.Text
		items := slices.Collect(statement.Items(field, text))
		if signal.Valid() {
			i := slices.IndexFunc(items, func(item statement.Item) bool { return item.Problem == statement.UnknownName })
			if i >= 0 {
				p.report(l.atValue(), Hint, "%v does not define %s, so most crawlers ignore that item", field, quote(items[i].Name))
			}
			continue
		}

		found := p.report(l.atValue(), Warning, "%s, so crawlers may ignore it", describeSignalProblem(field, items))
		corrected := correctStatement(field, text, items)
		if corrected != "" {
			found.fix(l.withValue(strings.TrimSuffix(l.value, text) + corrected))
		}
	}
}

func describeSignalProblem(field statement.Field, items []statement.Item) string {
	for _, item := range items {
		switch {
		case item.Problem == statement.InParameter:
			return quote(item.Name) + " follows a semicolon, not a comma"
		case item.Problem == statement.WrongName:
			return quote(item.Name) + " is written " + quote(field.Name(item.Use)) + " in " + field.String()
		case item.Problem == statement.WrongValue && item.Use != statement.NoUse:
			return "the value of " + quote(item.Name) + " is not " + field.Word(statement.Yes) + " or " + field.Word(statement.No)
		case item.Problem == statement.WrongValue:
			return quote(item.Value) + " is not a valid value of " + quote(item.Name)
		}
	}
	return "the value is not a list of name=value items with commas between them"
}

// correctStatement writes the items in the field's own grammar and vocabulary. It
// returns "" unless every word of text is understood, and no use is named twice.
func correctStatement(field statement.Field, text string, items []statement.Item) string {
	var understood strings.Builder
	var parts []string
	var seen [statement.UseCount]bool
	for _, item := range items {
		understood.WriteString(item.Name + item.Value)
		saysYes := ascii.EqualFold(item.Value, "yes") || ascii.EqualFold(item.Value, "y")
		switch {
		case item.Level != statement.NoLevel:
			parts = append(parts, ascii.ToLower(item.Name+"="+item.Value))
			continue
		case item.Use == statement.NoUse || seen[item.Use]:
			return ""
		case item.Answer == statement.No:
			parts = append(parts, field.Name(item.Use)+"="+field.Word(statement.No))
		case saysYes:
			parts = append(parts, field.Name(item.Use)+"="+field.Word(statement.Yes))
		default:
			return ""
		}
		seen[item.Use] = true
	}
	if agent.Skeleton(understood.String()) != agent.Skeleton(text) || strings.ContainsAny(text, "/*") {
		return ""
	}
	return strings.Join(parts, ", ")
}

// countConsents returns how many valid consents the signal lines in a short text give.
func countConsents(text string) int {
	count := 0
	for _, l := range recordsIn(text, syntax.ContentSignal, syntax.ContentUsage) {
		signal := statement.ReadLine(l.kind.Key(), l.value, false)
		for item := range statement.Items(signal.Field, signal.Text) {
			consents := item.Answer == statement.Yes || item.Level == statement.Full && item.Problem == statement.NoProblem
			if consents && l.hasColon {
				count++
			}
		}
	}
	return count
}

// A signalSummary says, for each use, what the signal lines for one crawler state.
type signalSummary struct {
	refusals [statement.UseCount]robots.SignalLine // the first line that refuses it, if any
	mentions [statement.UseCount]bool
}

func (p *pass) summarizeSignals(rules *robots.Rules) signalSummary {
	const costPerLine, costPerByte = 200, 20
	var summary signalSummary
	for l := range rules.SignalLines() {
		if !p.budget.Spend(costPerLine + costPerByte*len(l.Value)) {
			break
		}
		stated := statement.ReadLine(l.Key, l.Value, l.RefusalsOnly).Summary()
		for _, use := range statement.Uses {
			refuses := stated.Answers[use] == statement.No
			if refuses && summary.refusals[use].Line == 0 {
				summary.refusals[use] = l
			}
			summary.mentions[use] = summary.mentions[use] || refuses || stated.Mentions[use] && !l.AboveGroups
		}
	}
	return summary
}

func checkDroppedSignals(p *pass) {
	star := p.summarizeSignals(p.file().For(agent.Star))
	if star == (signalSummary{}) {
		return
	}
	reported := make(map[int32]bool) // by block
	seen := make(map[string]bool)
	for _, l := range p.records(syntax.UserAgent) {
		name := ascii.ToLower(agentOf(l))
		if name == "" || seen[name] || reported[l.block] || agent.Lookup(name).IgnoresStar {
			continue
		}
		seen[name] = true
		rules := p.file().For(name)
		if !slices.ContainsFunc(wholeSitePaths, rules.Allowed) {
			continue // a crawler that may fetch nothing needs no refusal
		}
		own := p.summarizeSignals(rules)
		if p.budget.Exhausted() {
			return
		}
		for use, refusal := range star.refusals {
			if refusal.Line > 0 && !own.mentions[use] {
				reported[l.block] = true
				p.report(l.atValue(), Hint, "a crawler with its own group ignores the * group, so the refusal on line %d, %s, does not reach %s",
					refusal.Line, quote(refusal.Value), quote(agentOf(l)))
				break
			}
		}
	}
}
