package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/pattern"
)

// workLimit is a second or two's worth, in the units of pathsearch.Budget.
const workLimit = 1e9

// meaning makes the checks that need the whole file, parsed.
type meaning struct {
	*report
	*layout
	file       *robots.File
	groups     []robots.Group
	groupIndex agent.GroupIndex
	budget     *pathsearch.Budget

	audiences []*audience
	byGroups  map[string]*audience
}

// An audience is the crawlers that have the same groups.
type audience struct {
	name     string // of the first
	line     int    // where that is first named
	rules    *robots.Rules
	list     []robots.Rule
	compiled *pathsearch.Rules
	fates    map[int]pathsearch.RuleOutcome // by line
	blanket  int                            // the line that blocks the whole site without exception, or 0
}

func checkMeaning(r *report, src []byte, y *layout) {
	file, _ := robots.Parse(src) // the size has been reported
	m := &meaning{report: r, layout: y, file: file, groups: file.Groups(), budget: &pathsearch.Budget{Left: workLimit}}
	m.checkFusions()
	m.findAudiences()
	m.checkIdleRules()
	m.checkSiteBlocked()
	m.checkAssets()
	m.checkDroppedRules()
	m.checkDialects(src)
	if m.budget.Left == 0 {
		r.add(position{1, 1}, Hint, Incomplete, "the rules are too many or too intricate for every check of how they combine")
	}
}

func (m *meaning) findAudiences() {
	var firstLines []int
	for i, g := range m.groups {
		m.groupIndex.Add(i, g.Agents, dialect.RFC9309)
		for len(firstLines) < len(m.groupIndex.Names) {
			firstLines = append(firstLines, g.Line)
		}
	}
	m.byGroups = make(map[string]*audience)
	for i, name := range m.groupIndex.Names {
		key := m.groupIndex.Groups(name)
		if m.byGroups[key] != nil || m.budget.Left == 0 {
			continue
		}
		a := &audience{name: name, line: firstLines[i], rules: m.file.For(name), fates: make(map[int]pathsearch.RuleOutcome)}
		a.list = a.rules.List()
		a.compiled = pathsearch.NewRules(a.list, dialect.RFC9309, m.budget)
		for fate := range a.compiled.Outcomes(m.budget) {
			a.fates[fate.Line] = fate
		}
		a.blanket = a.findBlanket()
		m.byGroups[key] = a
		m.audiences = append(m.audiences, a)
	}
}

// audienceOf returns the audience whose rules bind a crawler, or nil.
func (m *meaning) audienceOf(name string) *audience {
	return m.byGroups[m.groupIndex.Groups(m.file.For(name).Agent())]
}

func isRestriction(r robots.Rule) bool { return !r.Allow && r.Pattern != "" }

func (m *meaning) checkFusions() {
	fusions := m.fusions
	for i, g := range m.groups {
		first := slices.IndexFunc(g.Rules, isRestriction)
		for ; len(fusions) > 0 && (i+1 == len(m.groups) || fusions[0].line < m.groups[i+1].Line); fusions = fusions[1:] {
			if f := fusions[0]; first >= 0 {
				m.add(m.at(f.line), Warning, FusedGroup,
					"only an Allow or Disallow line ends a group, so %s above gets these rules too, such as %s; an empty \"Disallow:\" between them parts the two",
					quote(f.above), quote(g.Rules[first].String()))
			}
		}
	}
}

// checkIdleRules reports the rules that decide nothing for any crawler that they bind.
func (m *meaning) checkIdleRules() {
	if m.budget.Left == 0 {
		return // some audiences are missing
	}
	type idle struct {
		rule, winner robots.Rule
		repeat       bool
	}
	var candidates []idle
	used := make(map[int]bool)
	for _, a := range m.audiences {
		first := make(map[robots.Rule]robots.Rule) // by key and compiled pattern
		for _, r := range a.list {
			p := pattern.Compile(nil, r.Pattern, r.Allow, dialect.RFC9309)
			key := robots.Rule{Allow: r.Allow, Pattern: string(p.Text)}
			fate, known := a.fates[r.Line]
			earlier, repeat := first[key]
			if !repeat {
				first[key] = r
			}
			switch {
			case repeat && r.Pattern != "" && fate.Path == "":
				candidates = append(candidates, idle{r, earlier, true})
			case known && fate.Path == "":
				candidates = append(candidates, idle{rule: r, winner: a.ruleOn(fate.BeatenBy)})
			default:
				used[r.Line] = true
			}
		}
	}

	for _, c := range candidates {
		line := c.rule.Line
		if used[line] || m.flawed[line] {
			continue
		}
		used[line] = true // so that it is reported once
		switch {
		case c.repeat:
			m.add(m.at(line), Hint, Duplicate, "this repeats line %d and changes nothing", c.winner.Line)
		case c.winner.Line == 0:
			m.add(m.at(line), Hint, NeverDecides, "this rule decides no URL; crawlers may always fetch /robots.txt")
		case c.winner.Allow == c.rule.Allow:
			m.add(m.at(line), Hint, NeverDecides, "this rule changes nothing: line %d, %s, covers it", c.winner.Line, quote(c.winner.String()))
		default:
			m.add(m.at(line), Warning, NeverDecides,
				"this rule decides no URL: line %d, %s, overrules it, as the longer rule wins and Allow wins a tie", c.winner.Line, quote(c.winner.String()))
		}
	}
}

// ruleOn returns the rule on a line, or the zero Rule.
func (a *audience) ruleOn(line int) robots.Rule {
	if i, ok := slices.BinarySearchFunc(a.list, line, func(r robots.Rule, line int) int { return r.Line - line }); ok {
		return a.list[i]
	}
	return robots.Rule{}
}

func (a *audience) findBlanket() (line int) {
	for _, r := range a.list {
		if r.Allow && a.fates[r.Line].Path != "" {
			return 0
		}
		if isRestriction(r) && line == 0 && strings.Trim(strings.TrimPrefix(strings.Trim(r.Pattern, "*"), "/"), "*") == "" {
			line = r.Line
		}
	}
	if a.rules.Allowed("/") {
		return 0
	}
	return line
}

func (m *meaning) checkSiteBlocked() {
	reported := make(map[int]bool)
	for _, name := range []string{agent.Star, "Googlebot", "bingbot"} {
		a := m.audienceOf(name)
		if a == nil || a.blanket == 0 || reported[a.blanket] {
			continue
		}
		reported[a.blanket] = true
		switch at := m.at(a.blanket); {
		case name != agent.Star:
			m.add(at, Warning, SiteBlocked, "%s may fetch nothing, so the site's pages drop out of its search engine", name).Path = "/"
		case slices.ContainsFunc(m.audiences, func(other *audience) bool { return other.blanket == 0 }):
			m.add(at, Hint, SiteBlocked, "crawlers that this file does not name may fetch nothing").Path = "/"
		default:
			m.add(at, Warning, SiteBlocked, "no crawler may fetch anything, so the site's pages drop out of search engines").Path = "/"
		}
	}
}

// isAssetDir reports whether a directory usually holds styles or scripts, though
// not always those of public pages.
func isAssetDir(dir string) bool {
	switch dir {
	case "assets", "static", "themes", "_next", "wp-includes", "wp-content", "wp-content/themes":
		return true
	}
	last := dir[strings.LastIndexByte(dir, '/')+1:]
	return slices.Contains([]string{"css", "js", "javascript", "javascripts", "stylesheets", "styles"}, last)
}

// checkAssets looks at the rules for Googlebot, which renders pages.
func (m *meaning) checkAssets() {
	a := m.audienceOf("Googlebot")
	if a == nil || a.blanket != 0 {
		return
	}
	for _, r := range a.list {
		path := a.fates[r.Line].Path
		if !isRestriction(r) || path == "" || !m.budget.Spend(500) {
			continue
		}
		stem := ascii.ToLower(strings.TrimRight(r.Pattern, "*$?"))
		severity, examples := Hint, []string(nil)
		switch {
		case strings.HasSuffix(stem, "*.css") || strings.HasSuffix(stem, "*.js"):
			examples = []string{path}
			if strings.Count(strings.TrimPrefix(stem, "/"), "/") == 0 {
				severity = Warning // wherever they are
			}
		case isAssetDir(strings.Trim(stem, "/*")):
			dir := strings.TrimSuffix(path, "/")
			examples = []string{dir + "/site.css", dir + "/site.js"}
		}
		if examples != nil && !slices.ContainsFunc(examples, a.rules.Allowed) {
			m.add(m.at(r.Line), severity, AssetsBlocked,
				"Googlebot cannot fetch styles or scripts such as %s, so it may see broken pages", quote(examples[0])).Path = examples[0]
		}
	}
}

func (m *meaning) checkDroppedRules() {
	star := m.audienceOf(agent.Star)
	if star == nil || star.blanket != 0 { // then a named group is there to let its crawler in
		return
	}
	var blocked []pathsearch.RuleOutcome
	for _, r := range star.list {
		if fate := star.fates[r.Line]; isRestriction(r) && fate.Path != "" {
			blocked = append(blocked, fate)
		}
	}
	reported := make(map[int]bool)
	for _, a := range m.audiences {
		if a == star || reported[a.line] || agent.Lookup(a.name).IgnoresStar {
			continue
		}
		for _, fate := range blocked {
			allowed, ok := a.compiled.Allows(fate.Path, m.budget)
			if !ok {
				return
			}
			if allowed {
				// A group with no rule at all is there for its Crawl-delay.
				severity := Hint
				if len(a.list) == 0 {
					severity = Warning
				}
				reported[a.line] = true
				m.add(m.at(a.line), severity, DropsStarRules, "a crawler with its own group ignores the * group, so %s may fetch %s despite line %d",
					quote(a.name), quote(fate.Path), fate.Line).Path = fate.Path
				break
			}
		}
	}
}
