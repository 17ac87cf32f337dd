package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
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
// stop obeying the * group, and would fetch /private. So a fix that can reach
// beyond its own line is tried on a copy of the file.

// objections holds what speaks against a fix. The zero value lets it be applied
// automatically. The first reason of each kind is kept.
type objections struct {
	may   string // completes "the fix may ..."; the fix is shown, but not applied
	would string // completes "the fix would ..."; the fix is not shown
}

// doubt leaves the fix to a person.
func (o *objections) doubt(reason string) { o.may = cmp.Or(o.may, reason) }

// reject withdraws the fix.
func (o *objections) reject(reason string) { o.would = cmp.Or(o.would, reason) }

func (o objections) isSafe() bool { return o == objections{} }

// The reasons for a review that several checks share.
const (
	matchesMore   = "match more paths than was meant"
	namesAnother  = "name another crawler than was meant"
	reachesOthers = "apply a rule to crawlers that it was not meant for"
)

// A reviewer judges the fixes for one document.
type reviewer struct {
	*document
	importantPaths []string             // see importantPaths
	hasRule        map[ruleInGroup]bool // the rules that the file has
	inAgentList    []bool               // by line: it is between two User-agent lines of a group, in some dialect
	inDoubt        map[int]bool         // see linesInDoubt
	trialCost      int                  // of reading the document again with a fix
}

type ruleInGroup struct {
	group   int32
	allow   bool
	pattern string
}

func newReviewer(d *document) *reviewer {
	r := &reviewer{
		document: d, importantPaths: importantPaths(d), hasRule: make(map[ruleInGroup]bool),
		inAgentList: make([]bool, min(len(d.src), robots.DefaultMaxSize)+1), inDoubt: d.linesInDoubt(),
		trialCost: costPerByte*len(d.src) + costPerLine*d.lineCount + costPerUnread*len(d.unread),
	}
	for _, l := range d.rules {
		r.hasRule[ruleInGroup{l.group, l.kind == syntax.Allow, l.value}] = true
	}
	for id := range dialect.Count {
		lastAgent := 0
		for s := newScanner(d.src, id); s.Scan(); {
			if s.Kind != syntax.UserAgent {
				continue
			}
			for n := lastAgent + 1; n < s.Number && !s.StartsGroup(); n++ {
				r.inAgentList[n] = true
			}
			lastAgent = s.Number
		}
	}
	return r
}

// linesInDoubt returns the lines that may not be meant for the crawlers that read them.
// A line is free of doubt only under an unbroken list of whole names, with no other
// mention of a User-agent in between, in a file that has no comments of another language.
func (d *document) linesInDoubt() map[int]bool {
	// A sign such as "<!--" or "/*" may be meant to turn off any number of lines.
	hasForeignSign := slices.ContainsFunc(d.lines, func(l *line) bool { return l.isUnread() && strings.IndexAny(l.key, "</*{") == 0 })
	inDoubt := make(map[int]bool)
	isDoubtful := false
	for i, l := range d.lines {
		if l.kind == syntax.UserAgent {
			isBroken := !l.startsGroup && (isDoubtful || l.afterBlank || d.lines[i-1].kind != syntax.UserAgent)
			isDoubtful = isBroken || hasCutName(l) && listedAgents(l.value) == nil
		}
		inDoubt[l.number] = isDoubtful || hasForeignSign
		isDoubtful = isDoubtful || l.kind != syntax.UserAgent && mentionsAgent(l)
	}
	return inDoubt
}

// mentionsAgent reports whether a line may hold a User-agent record that crawlers do not read.
func mentionsAgent(l *line) bool {
	if !l.isUnread() {
		return ascii.ContainsFold(l.text, "user-agent")
	}
	_, plain := disguisedKey(l)
	return ascii.ContainsFold(plain+l.text, "agent") || slices.Contains(kindsNear(l.key), syntax.UserAgent)
}

// importantPaths returns paths that a site rarely wants to block: the usual names of
// the home page, the styles and scripts of its platform, and its first sitemaps.
func importantPaths(d *document) []string {
	const most = 100 // every fix is tried on each of them
	paths := []string{"/index.html", "/index.php"}
	for _, platform := range d.platformsInUse() {
		paths = append(paths, platform.assets...)
	}
	for _, l := range d.records(syntax.Sitemap) {
		_, path, isURL := origin.Split(l.value)
		if isURL && len(paths) < most {
			paths = append(paths, path)
		}
	}
	return paths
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
		found.doubt(r.doubtAboutLine(found))
		r.try([]*report{found}, budget, &found.objections)
		switch {
		case found.would != "":
			found.Fix = ""
			found.Message += "; no fix is offered, because the obvious correction would " + found.would
		case found.may != "":
			found.Message += "; the fix may " + found.may
		default:
			found.AutoFix = canRewrite
		}
	}
}

// recordsIn returns the records of the given kinds in a short text.
func recordsIn(text string, kinds ...syntax.Kind) []*line {
	return scanDocument([]byte(text)).records(kinds...)
}

// doubtAboutLine returns the effect of the corrected line that the site's owner should
// confirm, such as a risky rule, a long delay or a consent. It returns "" if there is none.
func (r *reviewer) doubtAboutLine(fix *report) string {
	l := r.lineAt(fix.Line)
	before, after := parseAlone(l.text, dialect.RFC9309).For(agent.Star), parseAlone(fix.Fix, dialect.RFC9309).For(agent.Star)
	old := ruleSet(before)
	for _, rule := range after.List() {
		switch {
		case old[withoutLine(rule)]:
		case r.hasRule[ruleInGroup{l.group, !rule.Allow, rule.Pattern}]:
			return "contradict another rule of the group"
		case isRestriction(rule) && isForAssetDir(rule.Pattern):
			return "block styles or scripts"
		}
	}
	for _, path := range r.importantPaths {
		if before.Allowed(path) && !after.Allowed(path) {
			return "block " + quote(path)
		}
	}
	for _, fixed := range recordsIn(fix.Fix, syntax.CrawlDelay) {
		if delay, _ := record.Delay(fixed.value); delay >= longDelay {
			return "slow crawlers down too much"
		}
	}
	isRule := len(recordsIn(fix.Fix, syntax.Allow, syntax.Disallow)) > 0
	switch {
	case countConsents(fix.Fix) > countConsents(l.text):
		return "give a consent that was not meant"
	case isRule && isCutAtHash(l):
		return matchesMore
	case isRule && r.inDoubt[l.number]:
		return reachesOthers
	}
	return ""
}

// parseAlone reads a few lines as the end of a * group. That group has a rule, so
// that any User-agent line in the text starts a second group.
func parseAlone(text string, id dialect.ID) *robots.File {
	return parse([]byte("User-agent: *\nDisallow: /unrelated\n"+text), id)
}
