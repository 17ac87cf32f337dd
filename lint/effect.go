package lint

import (
	"slices"
	"sort"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// A check knows what a line was meant to say, but not what saying it would do. In
//
//	User-agent: *
//	Disallow: /private
//
//	User-agent: Google bot
//	Disallow: /drafts
//
// the right name is plainly Googlebot. But with a group of its own, Googlebot would
// stop obeying the * group, and would fetch /private. So every fix is tried on a
// copy of the file, and the verdicts before and after are compared.

// A risk says what may be done with a fix.
type risk int

const (
	safe        risk = iota // it may be applied automatically
	needsReview             // it is shown, but not applied
	harmful                 // it is not shown
)

// An effect is the outcome of trying fixes.
type effect struct {
	risk   risk
	reason string // why a fix is harmful; it completes "the obvious correction would ..."
}

// worse returns the effect with the higher risk.
func (e effect) worse(other effect) effect {
	if other.risk > e.risk {
		return other
	}
	return e
}

// wholeSitePaths stand for the whole site, and for all its styles and scripts. A fix
// that changes the verdict on one of them is never applied automatically.
var wholeSitePaths = []string{"/", anyPage, anyPage + ".html", anyPage + ".css", anyPage + ".js"}

// anyPage is a page that only a very general rule matches. It contains no
// word, such as "page", that a rule could be aimed at.
const anyPage = "/0any/0any"

// The costs of trying a fix, in the units of pathsearch.Budget.
const (
	costPerByte    = 25   // to parse the file in every dialect
	costPerCrawler = 5000 // to ask about wholeSitePaths in every dialect
	costPerRule    = 100  // to list and compare one rule
)

// A reviewer judges the fixes for one document.
type reviewer struct {
	*document
	// The dialects divide a file into groups differently, so each has its own list.
	agentLines [dialect.Count][]agentLine

	importantPaths []string             // see importantPaths
	hasRule        map[ruleInGroup]bool // the rules that the file has
}

type ruleInGroup struct {
	group   int32
	allow   bool
	pattern string
}

// An agentLine is a User-agent line as one dialect reads it.
type agentLine struct {
	number int
	value  string
	group  int32 // the index of the group's first agentLine
}

func newReviewer(d *document) *reviewer {
	r := &reviewer{document: d, importantPaths: importantPaths(d), hasRule: make(map[ruleInGroup]bool)}
	for l := range d.rules() {
		r.hasRule[ruleInGroup{l.group, l.kind == syntax.Allow, l.value}] = true
	}
	var s syntax.Scanner
	for id := range dialect.Count {
		s.Reset(d.text, id, robots.DefaultMaxSize)
		for s.Scan() {
			if s.Kind == syntax.UserAgent {
				r.agentLines[id] = append(r.agentLines[id], agentLine{s.Number, string(s.Value()), s.Group})
			}
		}
	}
	return r
}

// importantPaths returns paths that a site rarely wants to block: the usual names of
// the home page, the styles and scripts of its platform, and its first sitemaps.
func importantPaths(d *document) []string {
	const most = 100 // every fix is tried on each of them
	paths := []string{"/index.html", "/index.php"}
	for _, platform := range d.platformsInUse() {
		paths = append(paths, platform.assets...)
	}
	for l := range d.records(syntax.Sitemap) {
		_, path, isURL := origin.Split(l.value)
		if isURL && len(paths) < most {
			paths = append(paths, path)
		}
	}
	return paths
}

// groupAround returns the User-agent lines of the group that a line stands in.
func (r *reviewer) groupAround(number int, id dialect.ID) []agentLine {
	agents := r.agentLines[id]
	next := sort.Search(len(agents), func(i int) bool { return agents[i].number > number })
	if next == 0 {
		return nil
	}
	group := agents[next-1].group
	end := sort.Search(len(agents), func(i int) bool { return agents[i].group > group })
	return agents[group:end]
}

// review removes the fixes that would do harm, and clears AutoFix for those
// that a person should look at first.
func (r *reviewer) review(reports []*report) {
	budget := pathsearch.NewBudget(searchBudget)
	canRewrite := r.checkRewritable() == nil
	for _, found := range reports {
		if found.Fix == "" {
			continue
		}
		e := r.effectOf([]*report{found}, budget)
		found.AutoFix = found.AutoFix && e.risk == safe && canRewrite
		if e.risk == harmful {
			found.Fix = ""
			found.Message += "; no fix is offered, because the obvious correction would " + e.reason
		}
	}
}

// effectOf tries fixes together. They must be for different lines, in order.
func (r *reviewer) effectOf(fixes []*report, budget *pathsearch.Budget) effect {
	var e effect
	if slices.ContainsFunc(fixes, r.mayBeUnwanted) {
		e.risk = needsReview
	}
	if !slices.ContainsFunc(fixes, r.hasWideEffect) {
		return e
	}
	unknown := effect{harmful, "take too long to test"}
	if !budget.Spend(costPerByte * len(r.text)) {
		return unknown
	}

	t := newTrial(r.document, fixes, budget)
	for _, crawler := range r.crawlersAffectedBy(fixes) {
		if !budget.Spend(costPerCrawler) {
			break
		}
		e = e.worse(t.effectOnWholeSite(crawler.name))
		if !crawler.isMistake {
			e = e.worse(t.effectOnOtherRules(crawler.name, dialect.RFC9309))
			e = e.worse(t.effectOnOtherRules(crawler.name, agent.Lookup(crawler.name).Dialect))
		}
	}
	if t.undecided || budget.Exhausted() {
		return e.worse(unknown)
	}
	return e
}

// valuesIn returns the values of the records of one kind in a short text.
func valuesIn(text string, kind syntax.Kind) []string {
	var values []string
	var s syntax.Scanner
	s.Reset([]byte(text), dialect.RFC9309, robots.DefaultMaxSize)
	for s.Scan() {
		if s.Kind == kind {
			values = append(values, string(s.Value()))
		}
	}
	return values
}

// mayBeUnwanted reports whether the corrected line would start to have an effect
// that the site's owner should confirm: a long delay, a consent or a risky rule.
func (r *reviewer) mayBeUnwanted(fix *report) bool {
	return setsLongDelay(fix) || r.givesConsent(fix) || r.addsRiskyRule(fix)
}

// addsRiskyRule reports whether a fix brings a rule into effect that contradicts
// another rule of its group, or blocks styles, scripts or one of r.importantPaths.
func (r *reviewer) addsRiskyRule(fix *report) bool {
	l := r.lineAt(fix.Line)
	before, after := parseAlone(l.text, dialect.RFC9309).For(agent.Star), parseAlone(fix.Fix, dialect.RFC9309).For(agent.Star)
	oldList := before.List()
	for _, rule := range after.List() {
		if slices.ContainsFunc(oldList, func(old robots.Rule) bool { return isSameRule(old, rule) }) {
			continue
		}
		if r.hasRule[ruleInGroup{l.group, !rule.Allow, rule.Pattern}] || isRestriction(rule) && isForAssetDir(rule.Pattern) {
			return true
		}
	}
	return slices.ContainsFunc(r.importantPaths, func(path string) bool { return !after.Allowed(path) && before.Allowed(path) })
}

// parseAlone reads a few lines as the end of a * group. That group has a rule, so
// that any User-agent line in the text starts a second group.
func parseAlone(text string, id dialect.ID) *robots.File {
	return parse([]byte("User-agent: *\nDisallow: /unrelated\n"+text), id)
}

func setsLongDelay(fix *report) bool {
	return slices.ContainsFunc(valuesIn(fix.Fix, syntax.CrawlDelay), func(value string) bool {
		delay, _ := record.Delay(value)
		return delay >= longDelay
	})
}

// givesConsent reports whether a fix makes a "yes" count that did not count before.
func (r *reviewer) givesConsent(fix *report) bool {
	return countConsents(fix.Fix) > countConsents(r.lineAt(fix.Line).text)
}

// hasWideEffect reports whether a fix could change how the file is divided into
// groups, or the verdict on one of wholeSitePaths. Any other fix affects only the paths
// that its own line matches, which is its purpose, and needs no trial.
func (r *reviewer) hasWideEffect(fix *report) bool {
	for id := range dialect.Count {
		group := r.groupAround(fix.Line, id)
		if len(group) > 0 && fix.Line < group[len(group)-1].number {
			return true // the line is inside a list of User-agent lines, and could end it
		}
		for _, text := range []string{r.lineAt(fix.Line).text, fix.Fix} {
			alone := parseAlone(text, id)
			rules := alone.For(agent.Star)
			isMatched := func(path string) bool { return rules.Explain(path).Line > 0 }
			if len(alone.Groups()) > 1 || slices.ContainsFunc(wholeSitePaths, isMatched) {
				return true
			}
		}
	}
	return false
}

// An affectedCrawler is a name whose rules a fix could change.
type affectedCrawler struct {
	name      string
	isMistake bool // the name is what the fix replaces, and no known crawler obeys it
}

// crawlersAffectedBy lists the search engines, "*", and the names in the fixes and
// in their groups. A crawler that falls back to one of those has the same rules.
func (r *reviewer) crawlersAffectedBy(fixes []*report) []affectedCrawler {
	var crawlers []affectedCrawler
	listed := make(map[affectedCrawler]bool)
	add := func(value string, isReplaced bool) {
		whole, token := agent.InLine(value, dialect.RFC9309)
		for _, name := range []string{token, whole} {
			c := affectedCrawler{name, isReplaced && !agent.IsObeyed(name)}
			if !listed[c] {
				listed[c] = true
				crawlers = append(crawlers, c)
			}
		}
	}
	for _, name := range slices.Concat(searchEngines, []string{agent.Star}) {
		add(name, false)
	}
	isReplaced := make(map[int]bool) // by line
	for _, fix := range fixes {
		isReplaced[fix.Line] = true
		for _, value := range valuesIn(fix.Fix, syntax.UserAgent) {
			add(value, false)
		}
	}
	for id := range dialect.Count {
		lastAdded := 0 // the fixes are in order, so this is enough to add each group once
		for _, fix := range fixes {
			group := r.groupAround(fix.Line, id)
			if len(group) == 0 || group[0].number == lastAdded {
				continue
			}
			lastAdded = group[0].number
			for _, l := range group {
				add(l.value, isReplaced[l.number])
			}
		}
	}
	return crawlers
}
