package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/record"
)

// googlebot is the crawler that matters most, and the one that renders pages.
const googlebot = "Googlebot"

// blocksEverything reports whether r is a Disallow rule that matches every path.
func blocksEverything(r robots.Rule) bool { return !r.Allow && record.MatchesEveryPath(r.Pattern) }

// blockAllLine returns the line that keeps a crawler from fetching any page, or 0.
// Rules that allow only styles, images and the like do not count as exceptions.
func (p *pass) blockAllLine(crawler string) int {
	rules := p.ownRules(crawler)
	if rules.Allowed("/") {
		return 0
	}
	list := rules.List()
	closing := slices.IndexFunc(list, blocksEverything)
	if closing < 0 {
		return 0
	}
	allowsPages := make(map[int]bool) // by line
	for _, r := range list {
		if r.Allow && r.Pattern != "" && !isForResources(r.Pattern) {
			allowsPages[r.Line] = true
		}
	}
	if len(allowsPages) > 0 {
		for outcome := range pathsearch.NewRules(list, agent.Lookup(crawler).Dialect, p.budget).Outcomes(p.budget) {
			if allowsPages[outcome.Line] && outcome.Path != "" {
				return 0
			}
		}
		if p.budget.Incomplete() {
			return 0
		}
	}
	return list[closing].Line
}

var (
	resourceExtensions = strings.Fields(`.css .js .mjs .map .json .xml .gz .txt .ico .png .jpg .jpeg .gif .svg .webp .avif
		.woff .woff2 .ttf .otf .eot .webmanifest`)
	resourceNames = strings.Fields(".well-known sitemap sitemaps favicon images img fonts uploads admin-ajax.php apple-app-site-association")
)

// isForResources reports whether a pattern is for files that are not pages.
func isForResources(pattern string) bool {
	stem, _, _ := strings.Cut(ascii.ToLower(pattern), "?")
	stem = strings.Trim(stem, "/*$")
	isResourceName := func(name string) bool { return isAssetDir(name) || slices.Contains(resourceNames, name) }
	return slices.Contains(resourceExtensions, path.Ext(stem)) || slices.ContainsFunc(strings.Split(stem, "/"), isResourceName)
}

func checkSiteBlocked(p *pass) {
	// Each line is reported once, for the most important crawler that it shuts out.
	reported := make(map[int]bool)
	for _, crawler := range slices.Concat(mainEngines, []string{agent.Star}, searchEngines) {
		line := p.blockAllLine(crawler)
		if line == 0 || reported[line] {
			continue
		}
		reported[line] = true
		byName := p.ownRules(crawler).Agent() != agent.Star
		switch {
		case crawler == googlebot && !byName:
			p.reportPath(line, "/", Warning,
				"Googlebot and other crawlers without a group of their own may fetch no page, so the site drops out of search results")
		case !byName && crawler != agent.Star:
			p.reportPath(line, "/", Hint, "crawlers without a group of their own, such as %s, may fetch no page", crawler)
		case !byName:
			p.reportPath(line, "/", Hint, "crawlers without a group of their own may fetch no page")
		case slices.Contains(mainEngines, crawler):
			p.reportPath(line, "/", Warning, "%s may fetch no page, so the site drops out of its search results", crawler)
		default:
			p.reportPath(line, "/", Hint, "%s may fetch no page, so the site drops out of its search results", crawler)
		}
	}

	rules := p.ownRules(googlebot)
	home, other := rules.Explain("/"), rules.Explain(anyPage)
	isNewBlock := func(d robots.Decision) bool { return !d.Allowed && d.Line > 0 && !reported[d.Line] }
	switch {
	case isNewBlock(other) && blocksEverything(other.Rule):
		p.reportPath(other.Line, anyPage, Hint, "Googlebot may fetch only the paths that Allow rules list")
	case isNewBlock(home):
		p.reportPath(home.Line, "/", Hint, "Googlebot may not fetch the home page")
	case isNewBlock(other):
		p.reportPath(other.Line, anyPage, Hint, "this rule is so general that it may keep Googlebot from most pages")
	}
}
