package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
)

var (
	// assetDirs hold styles and scripts at any depth of a site.
	assetDirs = strings.Fields(`css js javascript javascripts stylesheets styles
		wp-includes wp-content wp-content/themes wp-content/plugins`)
	// topAssetDirs hold styles and scripts if they are at the top of a site.
	topAssetDirs = strings.Fields(`assets static themes _next _next/static _nuxt _astro etc.clientlibs
		pub/static skin/frontend catalog/view sites/all local/templates`)
	// likelyAssetDirs often do the same, but on some sites they hold pages.
	likelyAssetDirs = strings.Fields("templates theme skin core misc sites local scripts bundles build dist")
)

// isAssetDir reports whether a directory, given in lower case and without slashes
// at its ends, holds styles or scripts.
func isAssetDir(dir string) bool {
	endsDir := func(name string) bool { return dir == name || strings.HasSuffix(dir, "/"+name) }
	parent := dir[:max(strings.LastIndexByte(dir, '/'), 0)]
	return slices.Contains(topAssetDirs, dir) || slices.ContainsFunc(assetDirs, endsDir) || parent == "wp-content/themes"
}

// isForAssetDir reports whether a pattern is for a directory that often holds styles or scripts.
func isForAssetDir(pattern string) bool {
	dir := strings.Trim(stemOf(pattern), "/*")
	endsInSlash := strings.HasSuffix(stemOf(pattern), "/")
	return isAssetDir(dir) || endsInSlash && slices.Contains(likelyAssetDirs, dir)
}

// stemOf returns a pattern in lower case, without any *, $ or ? at its end.
func stemOf(pattern string) string { return ascii.ToLower(strings.TrimRight(pattern, "*$?")) }

// A platform is a content management system, with examples of the styles and
// scripts of its public pages. A site uses it if some rule contains one of its markers.
type platform struct {
	name            string
	markers, assets []string
}

var platforms = []platform{
	{"WordPress", []string{"/wp-", "?ver="}, []string{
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

// platformsInUse returns the platforms whose markers are in the document's rules.
func (d *document) platformsInUse() []platform {
	var inUse []platform
	for _, candidate := range platforms {
		hasMarker := func(l *line) bool { return containsAny(l.value, candidate.markers...) }
		if slices.ContainsFunc(d.rules, hasMarker) {
			inUse = append(inUse, candidate)
		}
	}
	return inUse
}

func checkAssets(p *pass) {
	class := p.classOf(googlebot)
	if class == nil || p.blockAllLine(googlebot) != 0 {
		return
	}
	reported := make(map[int]bool) // by line
	isAllowed := func(path string) bool { return !p.blocks(class, path) }
	for _, r := range class.list {
		severity, examples := assetsMatchedBy(r, class.outcomes[r.Line].Path)
		if len(examples) > 0 && !slices.ContainsFunc(examples, isAllowed) {
			reported[r.Line] = true
			p.reportPath(r.Line, examples[0], severity,
				"Googlebot may not fetch styles or scripts such as %s, so it may see broken pages", quote(examples[0]))
		}
	}

	for _, platform := range p.platformsInUse() {
		for _, asset := range platform.assets {
			d := class.rules.Explain(asset)
			if d.Allowed || d.Line == 0 || reported[d.Line] {
				continue
			}
			reported[d.Line] = true
			p.reportPath(d.Line, asset, Hint,
				"Googlebot may not fetch styles or scripts of %s such as %s, so it may see broken pages", platform.name, quote(asset))
		}
	}
}

// assetsMatchedBy returns examples of the styles and scripts that a rule is aimed
// at, if any. The example is a path that the rule decides, or "" if there is none.
func assetsMatchedBy(r robots.Rule, example string) (Severity, []string) {
	if !isRestriction(r) || example == "" {
		return Hint, nil
	}
	stem := strings.Replace(stemOf(r.Pattern), "*.min.", "*.", 1)
	switch {
	case strings.HasSuffix(stem, "*.css") || strings.HasSuffix(stem, "*.js"):
		if strings.HasPrefix(strings.TrimLeft(stem, "/*"), ".") {
			return Warning, []string{example} // the rule is for all such files
		}
		return Hint, []string{example}
	case isForAssetDir(r.Pattern):
		dir := strings.TrimSuffix(example, "/")
		return Hint, []string{dir + "/site.css", dir + "/site.js"}
	}
	return Hint, nil
}
