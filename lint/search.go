package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/pathsearch"
)

// Codes for rules that work, but hurt the site in search engines.
const (
	// SiteBlocked means that a search engine, or every unnamed crawler, may fetch no page.
	SiteBlocked Code = "site-blocked"
	// AssetsBlocked means that Googlebot may not fetch styles or scripts.
	AssetsBlocked Code = "assets-blocked"
)

var searchChecks = []check{
	{
		code: SiteBlocked, run: checkSiteBlocked, severities: []Severity{Hint, Warning},
		doc: "Googlebot may fetch no page, or bingbot is shut out by name (warning); " +
			"the same for another search engine or for `*`, or Googlebot may fetch only listed paths, or not the home page (hint)",
	},
	{
		code: AssetsBlocked, run: checkAssets, severities: []Severity{Hint, Warning},
		doc: "Googlebot may not fetch any CSS or JavaScript (warning), or a directory that usually holds some (hint)",
	},
}

// googlebot is the crawler that matters most, and the one that renders pages.
const googlebot = "Googlebot"

// blocksEverything reports whether r is a Disallow rule that matches every path.
func blocksEverything(r robots.Rule) bool {
	pattern := r.Pattern
	if strings.HasSuffix(pattern, "*$") {
		pattern = strings.TrimSuffix(pattern, "$")
	}
	literal := strings.Trim(pattern, "*")
	return isRestriction(r) && (literal == "" || literal == "/")
}

// closingLine returns the line that keeps a crawler from fetching any page, or 0.
// Rules that allow only styles, images and the like do not count as exceptions.
func (p *pass) closingLine(crawler string) int {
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
		line := p.closingLine(crawler)
		if line == 0 || reported[line] {
			continue
		}
		reported[line] = true
		at, byName := p.atValueOf(line), p.ownRules(crawler).Agent() != agent.Star
		var found *report
		switch {
		case crawler == googlebot && !byName:
			found = p.report(at, Warning, "Googlebot and other crawlers without a group of their own may fetch no page, so the site drops out of search results")
		case !byName && crawler != agent.Star:
			found = p.report(at, Hint, "crawlers without a group of their own, such as %s, may fetch no page", crawler)
		case !byName:
			found = p.report(at, Hint, "crawlers without a group of their own may fetch no page")
		case slices.Contains(mainEngines, crawler):
			found = p.report(at, Warning, "%s may fetch no page, so the site drops out of its search results", crawler)
		default:
			found = p.report(at, Hint, "%s may fetch no page, so the site drops out of its search results", crawler)
		}
		found.Path = "/"
	}

	rules := p.ownRules(googlebot)
	home, other := rules.Explain("/"), rules.Explain(anyPage)
	switch {
	case !other.Allowed && !reported[other.Line] && blocksEverything(other.Rule):
		p.report(p.atValueOf(other.Line), Hint, "Googlebot may fetch only the paths that Allow rules list").Path = anyPage
	case !home.Allowed && !reported[home.Line] && home.Line > 0:
		p.report(p.atValueOf(home.Line), Hint, "Googlebot may not fetch the home page").Path = "/"
	}
}

// isAssetDir reports whether a directory, given in lower case and without slashes
// at its ends, usually holds styles or scripts.
func isAssetDir(dir string) bool {
	switch dir {
	case "assets", "static", "themes", "_next", "_next/static", "_nuxt", "etc.clientlibs",
		"wp-includes", "wp-content", "wp-content/themes", "wp-content/plugins":
		return true
	}
	return slices.Contains([]string{"css", "js", "javascript", "javascripts", "stylesheets", "styles"}, path.Base(dir))
}

// platforms lists where common content management systems keep the styles and
// scripts of public pages. A site uses one if some rule contains one of its markers.
var platforms = []struct {
	name            string
	markers, assets []string
}{
	{"WordPress", []string{"/wp-"}, []string{
		"/wp-content/themes/site/style.css?ver=1", "/wp-content/plugins/site/site.js?ver=1", "/wp-includes/js/jquery/jquery.min.js?ver=1"}},
	{"Bitrix", []string{"/bitrix"}, []string{
		"/bitrix/templates/site/site.css", "/bitrix/js/main/site.js", "/bitrix/cache/css/site.css", "/local/templates/site/site.css"}},
	{"Drupal", []string{"/node/add", "/user/password"}, []string{
		"/core/misc/drupal.js", "/misc/drupal.js", "/modules/system/system.css", "/sites/default/files/css/site.css"}},
	{"Joomla", []string{"/administrator/"}, []string{"/templates/site/css/template.css", "/media/system/js/core.js"}},
	{"Magento", []string{"/catalogsearch", "/pkginfo", "/downloader"}, []string{
		"/skin/frontend/site/styles.css", "/pub/static/frontend/site/styles.css", "/media/css/site.css"}},
	{"OpenCart", []string{"route=account", "route=checkout"}, []string{"/catalog/view/javascript/common.js"}},
	{"TYPO3", []string{"/typo3"}, []string{"/typo3temp/assets/site.css", "/typo3conf/ext/site/site.css"}},
}

func checkAssets(p *pass) {
	class := p.classOf(googlebot)
	if class == nil || p.closingLine(googlebot) != 0 {
		return
	}
	reported := make(map[int]bool) // by line
	isAllowed := func(path string) bool {
		allowed, ok := class.compiled.Allows(path, p.budget)
		return allowed || !ok
	}
	for _, r := range class.list {
		severity, examples := assetsMatchedBy(r, class.outcomes[r.Line].Path)
		if len(examples) > 0 && !slices.ContainsFunc(examples, isAllowed) {
			reported[r.Line] = true
			p.report(p.atValueOf(r.Line), severity,
				"Googlebot may not fetch styles or scripts such as %s, so it may see broken pages", quote(examples[0])).Path = examples[0]
		}
	}

	for _, platform := range platforms {
		hasMarker := func(r robots.Rule) bool {
			return slices.ContainsFunc(platform.markers, func(marker string) bool { return strings.Contains(r.Pattern, marker) })
		}
		if !slices.ContainsFunc(class.list, hasMarker) {
			continue
		}
		for _, asset := range platform.assets {
			d := class.rules.Explain(asset)
			if d.Allowed || d.Line == 0 || reported[d.Line] {
				continue
			}
			reported[d.Line] = true
			p.report(p.atValueOf(d.Line), Hint,
				"Googlebot may not fetch styles or scripts of %s such as %s, so it may see broken pages", platform.name, quote(asset)).Path = asset
		}
	}
}

// assetsMatchedBy returns examples of the styles and scripts that a rule is aimed
// at, if any. The example is a path that the rule decides, or "" if there is none.
func assetsMatchedBy(r robots.Rule, example string) (Severity, []string) {
	if !isRestriction(r) || example == "" {
		return Hint, nil
	}
	stem := ascii.ToLower(strings.TrimRight(r.Pattern, "*$?"))
	switch {
	case strings.HasSuffix(stem, "*.css") || strings.HasSuffix(stem, "*.js"):
		if strings.HasPrefix(strings.TrimLeft(stem, "/*"), ".") {
			return Warning, []string{example} // the rule is for all such files
		}
		return Hint, []string{example}
	case isAssetDir(strings.Trim(stem, "/*")):
		dir := strings.TrimSuffix(example, "/")
		return Hint, []string{dir + "/site.css", dir + "/site.js"}
	}
	return Hint, nil
}
