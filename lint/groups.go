package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

func checkBeforeAnyAgent(p *pass) {
	for _, l := range p.records() {
		spec := l.kind.Spec()
		needsAgent := spec.Scope == syntax.GroupScope || spec.Scope == syntax.BlockScope
		switch {
		case l.group != syntax.NoGroup || !needsAgent:
		case !spec.AboveGroups:
			p.report(l.atKey(), Error, "no User-agent line comes before this %s line, so no crawler obeys it", spec.Key)
		case l.kind.IsSignal():
			p.report(l.atKey(), Hint, "no User-agent line comes before this %s line, so a yes in it does not count, and some crawlers ignore a no too", spec.Key)
		}
	}
}

// agentLists divides the User-agent lines of each group into the lists that look like
// groups. The rules of a group are written for its last list.
func (d *document) agentLists() map[int32][][]*line {
	lists := make(map[int32][][]*line)
	isEnded := false
	for i, l := range d.lines {
		if l.kind != syntax.UserAgent {
			isEnded = isEnded || l.kind.IsRecord() || hasUnknownKey(l) || isDisabledRule(l)
			continue
		}
		group := lists[l.group]
		last := len(group) - 1
		// A blank line means nothing in a file that has one after every line.
		isAfterGap := l.afterBlank && i+1 < len(d.lines) && !d.lines[i+1].afterBlank
		if last < 0 || isEnded || isAfterGap && standsAlone(group[last], l) {
			lists[l.group] = append(group, []*line{l})
		} else {
			group[last] = append(group[last], l)
		}
		isEnded = false
	}
	return lists
}

// isDisabledRule reports whether a line is a rule that is commented out.
func isDisabledRule(l *line) bool {
	key, value, _ := strings.Cut(strings.TrimLeft(l.text, "# \t"), ":")
	return kindOf(key).IsRule() && fitsKind(ascii.Trim(value), syntax.Disallow)
}

// standsAlone reports whether a blank line is enough to set a list apart from the next
// User-agent line. Blank lines also divide long lists of crawlers that share their rules.
func standsAlone(list []*line, next *line) bool {
	return len(list) == 1 && addressesMainEngine(list[0]) && (namesStar(list) || !addressesMainEngine(next))
}

func checkFusedGroups(p *pass) {
	lists := p.agentLists()
	starPatterns := make(map[string]bool) // from the groups that are written for *
	for group, list := range lists {
		if namesStar(list[len(list)-1]) {
			for _, l := range p.restrictions[group] {
				starPatterns[l.value] = true
			}
		}
	}

	for group, rules := range p.restrictions {
		last := len(lists[group]) - 1
		isOwner := make(map[string]bool)
		for _, l := range lists[group][last] {
			isOwner[ascii.ToLower(agentOf(l))] = true
		}
		// A crawler that falls back to an owner, as bingbot does to msnbot, would
		// obey the rules in any case.
		isMeant := func(l *line) bool {
			fallback := agent.Lookup(agentOf(l)).Fallback
			return isOwner[ascii.ToLower(agentOf(l))] || fallback != "" && isOwner[ascii.ToLower(fallback)]
		}
		// So would any crawler, if the rules are also in the * group.
		special := slices.IndexFunc(rules, func(l *line) bool { return !starPatterns[l.value] })
		for i, list := range lists[group][:last] {
			if above := slices.DeleteFunc(list, isMeant); len(above) > 0 {
				reportFusion(p, lists[group][i+1][0], above, rules[max(special, 0)], special < 0)
			}
		}
	}
}

// reportFusion reports that the User-agent lines in above get a restriction that
// is written below l.
//
// An empty Disallow line would separate the groups, but the message does not advise
// one, because it would also free a named crawler from every rule of the * group.
func reportFusion(p *pass, l *line, above []*line, restriction *line, onlyStarRules bool) {
	const cause = "only an Allow or Disallow line ends a group, so "
	name, rule := quote(above[len(above)-1].value), quote(restriction.content())
	switch {
	case onlyStarRules:
		p.report(l.atValue(), Hint, cause+"%s above also obeys the rules below, such as %s; they are the * rules, so that is usually what is wanted", name, rule)
	case namesStar(above):
		p.report(l.atValue(), Warning, cause+`"*" above also obeys the rules below, such as %s; end the * group with a rule of its own`, rule)
	default:
		p.report(l.atValue(), Warning, cause+"%s above also obeys the rules below, such as %s; "+
			"end its group with the rules that it should obey, including any * rules", name, rule)
	}
}

func checkDetachedRecords(p *pass) {
	isForStar := make(map[int32]bool) // by block
	for block, agents := range p.blockAgents {
		isForStar[block] = namesStar(agents)
	}
	records := p.records()

	// A record is detached if it comes after the last rule of its group, and a blank
	// line or a record for the whole file, such as Sitemap, stands between them.
	rulesFollow := make([]bool, len(records)+1)
	for i, l := range slices.Backward(records) {
		rulesFollow[i] = l.kind.IsRule() || l.kind != syntax.UserAgent && rulesFollow[i+1]
	}
	firstSignal := slices.IndexFunc(records, func(l *line) bool { return l.kind.IsSignal() })
	afterRules, afterGap := false, false
	for i, l := range records {
		if l.kind.IsRule() || l.kind == syntax.UserAgent {
			afterRules, afterGap = l.kind.IsRule(), false
			continue
		}
		isForFile := l.kind.Spec().Scope == syntax.FileScope
		afterGap = afterGap || l.afterBlank || isForFile
		if isForFile || !afterRules || rulesFollow[i] || l.block == syntax.NoGroup || isForStar[l.block] {
			continue
		}
		// Without a gap, a signal may still have been appended to the file, and be meant for all.
		isAppended := i == firstSignal && l.block == records[len(records)-1].block
		if !afterGap && !isAppended {
			continue
		}
		severity := Hint
		if l.kind.IsSignal() && afterGap {
			severity = Warning
		}
		first := p.blockAgents[l.block][0]
		p.report(l.atKey(), severity, "a group goes on until the next User-agent line, so this %s line applies only to the group of %s on line %d",
			l.kind.Key(), quote(first.value), first.number)
	}
}

func checkDroppedRules(p *pass) {
	star := p.classOf(agent.Star)
	if star == nil {
		return
	}
	isClosed := !star.rules.Allowed("/") && slices.ContainsFunc(star.list, blocksEverything)
	var blocked []pathsearch.RuleOutcome
	for _, r := range star.list {
		outcome := star.outcomes[r.Line]
		if isRestriction(r) && outcome.Path != "" {
			blocked = append(blocked, outcome)
		}
	}
	engines := make(map[*agentClass]string)
	for _, engine := range slices.Backward(searchEngines) {
		engines[p.classOf(engine)] = engine
	}

	for _, class := range p.allClasses() {
		engine, isEngine := engines[class]
		if class == star || !isEngine && agent.Lookup(class.name).IgnoresStar {
			continue
		}
		// A group that neither blocks a path nor says that all are open was written for
		// its Crawl-delay or its Allow lines, and not to open the site.
		isAccident := isEngine && !slices.ContainsFunc(class.list, func(r robots.Rule) bool { return !r.Allow || record.MatchesEveryPath(r.Pattern) })
		if isClosed && (!isAccident || len(class.list) == 0) {
			continue // The group is there to let its crawler in.
		}
		i := slices.IndexFunc(blocked, func(o pathsearch.RuleOutcome) bool {
			allowed, ok := class.compiled.Allows(o.Path, p.budget)
			return allowed && ok || p.budget.Exhausted()
		})
		if p.budget.Exhausted() {
			return
		}
		if i < 0 {
			continue
		}
		crawler, severity := class.name, Hint
		if isAccident {
			crawler, severity = engine, Warning
		}
		line, path := firstAgentLine(p.file().For(crawler)), blocked[i].Path
		p.reportPath(line, path, severity, "a crawler with its own group ignores the * group, so %s may fetch %s despite line %d; "+
			"repeat in this group the * rules that it should obey", quote(crawler), quote(path), blocked[i].Line)
	}
}
