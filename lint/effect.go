package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/dialect"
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

// vitalPaths stand for the whole site, and for all its styles and scripts. A fix
// that changes the verdict on one of them is never applied automatically.
var vitalPaths = []string{"/", anyPage, "/0any/page.html", "/0any/site.css", "/0any/site.js"}

// anyPage is a page that only a very general rule matches.
const anyPage = "/0any/page"

// The costs of trying a fix, in the units of pathsearch.Budget.
const (
	costPerByte    = 25   // to parse the file in every dialect
	costPerCrawler = 5000 // to ask about vitalPaths in every dialect
	costPerRule    = 100  // to list and compare one rule
)

// reviewFixes removes the fixes that would do harm, and clears AutoFix for those
// that a person should look at first.
func reviewFixes(doc *document, reports []*report) {
	budget := pathsearch.NewBudget(searchBudget)
	canRewrite := doc.checkRewritable() == nil
	for _, r := range reports {
		if r.Fix == "" {
			continue
		}
		e := doc.effectOf([]*report{r}, budget)
		r.AutoFix = r.AutoFix && e.risk == safe && canRewrite
		if e.risk == harmful {
			r.Fix = ""
			r.Message += "; no fix is offered, because the obvious correction would " + e.reason
		}
	}
}

// effectOf tries fixes together. They must be for different lines, in order.
func (d *document) effectOf(fixes []*report, budget *pathsearch.Budget) effect {
	var e effect
	if slices.ContainsFunc(fixes, setsLongDelay) {
		e.risk = needsReview
	}
	if !slices.ContainsFunc(fixes, d.hasWideEffect) {
		return e
	}
	unknown := effect{harmful, "take too long to test"}
	if !budget.Spend(costPerByte * len(d.text)) {
		return unknown
	}

	t := newTrial(d, fixes, budget)
	for _, crawler := range d.crawlersAffectedBy(fixes) {
		if !budget.Spend(costPerCrawler) {
			break
		}
		e = e.worse(t.effectOnVitalPaths(crawler.name))
		if !crawler.isMistake {
			e = e.worse(t.effectOnOtherRules(crawler.name))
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

func setsLongDelay(fix *report) bool {
	return slices.ContainsFunc(valuesIn(fix.Fix, syntax.CrawlDelay), func(value string) bool {
		delay, _ := record.Delay(value)
		return delay >= longDelay
	})
}

// hasWideEffect reports whether a fix could change how the file is divided into
// groups, or the verdict on one of vitalPaths. Any other fix affects only the paths
// that its own line matches, which is its purpose, and needs no trial.
func (d *document) hasWideEffect(fix *report) bool {
	l := d.lineAt(fix.Line)
	if l.amongAgents {
		return true
	}
	for _, text := range []string{l.text, fix.Fix} {
		for id := range dialect.Count {
			// The first rule makes any User-agent line in the text start a second group.
			alone := parse([]byte("User-agent: *\nDisallow: /unrelated\n"+text), id)
			rules := alone.For(agent.Star)
			isMatched := func(path string) bool { return rules.Explain(path).Line > 0 }
			if len(alone.Groups()) > 1 || slices.ContainsFunc(vitalPaths, isMatched) {
				return true
			}
		}
	}
	return false
}

// An affectedCrawler is a name whose rules a fix could change.
type affectedCrawler struct {
	name      string
	isMistake bool // the name is what the fix replaces, and no known crawler has it
}

// crawlersAffectedBy lists the search engines, "*", and the names in the fixes and
// in their groups. A crawler that falls back to one of those has the same rules.
func (d *document) crawlersAffectedBy(fixes []*report) []affectedCrawler {
	var crawlers []affectedCrawler
	add := func(value string, isReplaced bool) {
		whole, token := agent.InLine(value, dialect.RFC9309)
		for _, name := range slices.Compact([]string{token, whole}) {
			crawlers = append(crawlers, affectedCrawler{name, isReplaced && !isKnownCrawler(name)})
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
	added := make(map[int32]bool) // by group
	for _, fix := range fixes {
		group := d.lineAt(fix.Line).group
		if added[group] {
			continue
		}
		added[group] = true
		for _, l := range d.groupAgents[group] {
			add(l.value, isReplaced[l.number])
		}
	}
	return crawlers
}

// A trial compares a document with a copy that has some fixes applied.
type trial struct {
	before, after      [dialect.Count]*robots.File
	oldLines, newLines map[int]bool // the lines that the fixes replace, and those that they write
	budget             *pathsearch.Budget
	compared           map[string]bool // pairs of rule lists
	undecided          bool            // a search could not finish
}

func newTrial(d *document, fixes []*report, budget *pathsearch.Budget) *trial {
	t := &trial{
		before: d.files, budget: budget,
		oldLines: make(map[int]bool), newLines: make(map[int]bool), compared: make(map[string]bool),
	}
	text := d.apply(fixes)
	for id := range dialect.Count {
		t.after[id] = parse(text, id)
	}
	shift := 0
	for _, fix := range fixes {
		t.oldLines[fix.Line] = true
		added := strings.Count(fix.Fix, "\n")
		for i := range added + 1 {
			t.newLines[fix.Line+shift+i] = true
		}
		shift += added
	}
	return t
}

// effectOnVitalPaths finds out whether the fixes close the site to a crawler, in
// any dialect, or open a site that was closed to it.
func (t *trial) effectOnVitalPaths(crawler string) effect {
	var e effect
	for id := range dialect.Count {
		before, after := t.before[id].For(crawler), t.after[id].For(crawler)
		for _, path := range vitalPaths {
			was, now := before.Allowed(path), after.Allowed(path)
			switch {
			case was == now:
			case was && (crawler == agent.Star || slices.Contains(searchEngines, crawler)):
				return effect{harmful, fmt.Sprintf("block %s for %s", describeVitalPath(path), quote(crawler))}
			case was || id == dialect.RFC9309:
				e.risk = needsReview
			}
		}
	}
	return e
}

func describeVitalPath(path string) string {
	switch {
	case path == "/":
		return "the home page"
	case strings.HasSuffix(path, ".css") || strings.HasSuffix(path, ".js"):
		return "styles or scripts"
	}
	return "most pages"
}

// effectOnOtherRules finds out whether the fixes let a crawler fetch a path that
// some other line blocked. That happens when they change the groups.
func (t *trial) effectOnOtherRules(crawler string) effect {
	before, after := t.before[dialect.RFC9309].For(crawler), t.after[dialect.RFC9309].For(crawler)
	oldList, newList := before.List(), after.List()
	t.budget.Spend(costPerRule * (len(oldList) + len(newList)))
	if slices.EqualFunc(oldList, newList, func(a, b robots.Rule) bool { return a.Allow == b.Allow && a.Pattern == b.Pattern }) {
		return effect{}
	}
	leavesGroup := before.Agent() != after.Agent()
	key := fmt.Sprint(leavesGroup, linesOf(oldList), linesOf(newList))
	if t.compared[key] {
		return effect{}
	}
	t.compared[key] = true

	t.budget.Unsure = false
	oldRules := pathsearch.NewRules(oldList, dialect.RFC9309, t.budget)
	newRules := pathsearch.NewRules(newList, dialect.RFC9309, t.budget)
	for path := range pathsearch.Differences(oldRules, newRules, t.budget) {
		was, now := before.Explain(path), after.Explain(path)
		switch {
		case was.Allowed || !now.Allowed:
		case leavesGroup:
			return effect{harmful, fmt.Sprintf("let %s fetch %s despite line %d", quote(crawler), quote(path), was.Line)}
		case !t.oldLines[was.Line] && !t.newLines[now.Line]:
			// The rule has moved to the crawler that it was written for.
			return effect{risk: needsReview}
		}
	}
	t.undecided = t.undecided || t.budget.Unsure
	return effect{}
}

func linesOf(rules []robots.Rule) []int {
	lines := make([]int, len(rules))
	for i, r := range rules {
		lines[i] = r.Line
	}
	return lines
}
