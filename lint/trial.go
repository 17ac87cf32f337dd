package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/syntax"
)

// wholeSitePaths stand for the whole site, and for all its styles and scripts. A fix
// that changes the verdict on one of them is never applied automatically.
var wholeSitePaths = []string{"/", anyPage, anyPage + ".html", anyPage + ".css", anyPage + ".js"}

// anyPage is a page that only a very general rule matches. It contains no
// word, such as "page", that a rule could be aimed at.
const anyPage = "/0any/0any"

// The costs of a trial, in the units of pathsearch.Budget. All the trials of a review
// share one budget. Package diff would spend a budget of its own on each.
const (
	costPerByte    = 50   // to parse the file in every dialect
	costPerLine    = 150  // to scan a line in every dialect, even a blank one
	costPerUnread  = 4000 // to guess what a line without a known record was meant to be
	costPerCrawler = 300  // to find its rules before and after
	costPerRule    = 100  // to list and compare one rule
)

// hasWideEffect reports whether a fix could change how the file is divided into
// groups, or the verdict on one of wholeSitePaths. Any other fix affects only the paths
// that its own line matches, which is its purpose, and needs no trial.
func (r *reviewer) hasWideEffect(fix *report) bool {
	for id := range dialect.Count {
		for _, text := range []string{r.lineAt(fix.Line).text, fix.Fix} {
			alone := parseAlone(text, id)
			rules := alone.For(agent.Star)
			isMatched := func(path string) bool { return rules.Explain(path).Line > 0 }
			if len(alone.Groups()) > 1 || slices.ContainsFunc(wholeSitePaths, isMatched) {
				return true
			}
		}
	}
	return r.inAgentList[fix.Line] // The fix could end the list.
}

// try applies fixes to a copy of the document, if one of them has a wide effect. It looks
// at what that changes for each crawler in each dialect, and adds its objections to o.
// The fixes must be for different lines, in order.
func (r *reviewer) try(fixes []*report, budget *pathsearch.Budget, o *objections) {
	const untested = "take too long to test"
	if !slices.ContainsFunc(fixes, r.hasWideEffect) {
		return
	}
	if !budget.Spend(r.trialCost) {
		o.reject(untested)
		return
	}
	budget.Unsure = false
	text, _ := r.apply(fixes)
	inDoubt := scanDocument(text).linesInDoubt()
	isFixed := make(map[int]bool) // by line
	crawlers := slices.Concat(searchEngines, []string{agent.Star}, r.groups.Names)
	for _, fix := range fixes {
		isFixed[fix.Line] = true
		for _, l := range recordsIn(fix.Fix, syntax.UserAgent) {
			crawlers = append(crawlers, l.value)
		}
	}

	for id := range dialect.Count {
		file := parse(text, id)
		for _, crawler := range crawlers {
			before, after := r.files[id].For(crawler), file.For(crawler)
			oldList, newList := before.List(), after.List()
			if !budget.Spend(costPerCrawler + costPerRule*(len(oldList)+len(newList))) {
				break
			}
			if slices.EqualFunc(oldList, newList, func(a, b robots.Rule) bool { return withoutLine(a) == withoutLine(b) }) {
				continue
			}
			r.judgeWholeSite(crawler, file, o)
			if slices.ContainsFunc(newList, func(rule robots.Rule) bool { return isRestriction(rule) && inDoubt[rule.Line] }) {
				o.doubt(reachesOthers)
			}
			if id != dialect.RFC9309 && id != agent.Lookup(crawler).Dialect {
				continue
			}
			obeyed := ruleSet(after)
			oldRules, newRules := pathsearch.NewRules(oldList, id, budget), pathsearch.NewRules(newList, id, budget)
			for path := range pathsearch.Differences(oldRules, newRules, budget) {
				was := before.Explain(path)
				if was.Rule.Pattern != "" && !obeyed[withoutLine(was.Rule)] && !isFixed[was.Line] {
					judgeLostRule(crawler, path, was, after.Explain(path), o)
				}
			}
		}
	}
	if budget.Incomplete() {
		o.reject(untested)
	}
}

// judgeWholeSite objects if the file after the fixes closes the site to a crawler, or
// opens a site that was closed to it.
func (d *document) judgeWholeSite(crawler string, after *robots.File, o *objections) {
	matters := crawler == agent.Star || slices.Contains(searchEngines, crawler)
	for _, path := range wholeSitePaths {
		was, now := d.files[after.Dialect()].Allowed(crawler, path), after.Allowed(crawler, path)
		what := describeWholeSitePath(path)
		switch {
		case was == now:
		case was && !matters:
			o.doubt("block " + what + " for " + quote(crawler))
		case was && d.ownRules(crawler).Allowed(path):
			o.reject("block " + what + " for " + quote(crawler))
		case was:
			o.reject("block " + what + " for more crawlers") // This one already reads the line as it was meant.
		case after.Dialect() == robots.RFC9309:
			o.doubt("open " + what + " to " + quote(crawler))
		}
	}
}

func describeWholeSitePath(path string) string {
	switch {
	case path == "/":
		return "the home page"
	case strings.HasSuffix(path, ".css") || strings.HasSuffix(path, ".js"):
		return "styles or scripts"
	}
	return "most pages"
}

// judgeLostRule judges a change whose cause is that a crawler no longer obeys a
// rule on some other line. That happens when a fix changes the groups.
func judgeLostRule(crawler, path string, was, now robots.Decision, o *objections) {
	leavesGroup := was.Agent != now.Agent
	switch {
	case leavesGroup && ascii.EqualFold(was.Agent, crawler) && !agent.IsObeyed(crawler):
		// This name was the mistake, and no crawler has it.
	case leavesGroup && now.Allowed:
		o.reject(fmt.Sprintf("let %s fetch %s despite line %d", quote(crawler), quote(path), was.Line))
	default:
		o.doubt(fmt.Sprintf("free %s from line %d", quote(crawler), was.Line))
	}
}

func ruleSet(rules *robots.Rules) map[robots.Rule]bool {
	set := make(map[robots.Rule]bool)
	for _, r := range rules.List() {
		set[withoutLine(r)] = true
	}
	return set
}

func withoutLine(r robots.Rule) robots.Rule { return robots.Rule{Allow: r.Allow, Pattern: r.Pattern} }
