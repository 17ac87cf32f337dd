package lint

import (
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/syntax"
)

// sites holds the evidence of which site a file belongs to.
type sites struct {
	hosts  map[string]bool // of the sitemaps, as origin.BareHost gives them
	origin string          // of all the sitemaps, or "" if they have several or a Host line names another
}

func (d *document) ownSites() sites {
	own := sites{hosts: make(map[string]bool)}
	for _, l := range d.records(syntax.Sitemap) {
		site, err := origin.Of(l.value)
		if err != nil {
			continue
		}
		if len(own.hosts) > 0 && site != own.origin {
			site = ""
		}
		own.origin, own.hosts[origin.BareHost(l.value)] = site, true
	}
	for _, l := range d.records(syntax.Host) {
		if host := ascii.ToLower(l.value); host != own.origin && !strings.HasSuffix(own.origin, "://"+host) {
			own.origin = ""
		}
	}
	return own
}

func checkRelativeSitemaps(p *pass) {
	for _, l := range p.records(syntax.Sitemap) {
		if l.value != "" && !strings.Contains(l.value, "://") {
			p.report(l.atValue(), Warning, "search engines ignore a sitemap that is not a full URL with a scheme and a host")
		}
	}
}

func checkUnreachableSitemaps(p *pass) {
	for _, l := range p.records(syntax.Sitemap) {
		_, afterScheme, _ := strings.Cut(l.value, "://")
		host := origin.Host(l.value)
		switch {
		case strings.HasPrefix(afterScheme, "http://") || strings.HasPrefix(afterScheme, "https://"):
			found := p.report(l.atValue(), Warning, "the URL has two schemes, so search engines cannot fetch this sitemap")
			if isPublicHost(origin.Host(afterScheme)) {
				found.fix(l.withValue(afterScheme))
			}
		case host != "" && containsAny(afterScheme, "/https://"+host, "/http://"+host):
			p.report(l.atValue(), Warning, "the site's address is written twice, so search engines probably cannot fetch this sitemap")
		case strings.HasSuffix(host, ".xml"):
			p.report(l.atValue(), Warning, "search engines read %s as the host, so they cannot fetch this sitemap; the host or a slash is missing", quote(host))
		case containsAny(afterScheme, " http://", " https://", ",http"):
			p.report(l.atValue(), Warning, "search engines read this list as one URL; each sitemap needs its own Sitemap line")
		case host != "" && !isPublicHost(host):
			p.report(l.atValue(), Warning, "%s is not the host of a public site, so search engines cannot fetch this sitemap", quote(host))
		}
	}
}

// isPublicHost reports whether a host can be a site on the internet. It accepts the
// names that are reserved for documentation, such as example.com.
func isPublicHost(host string) bool {
	address, err := netip.ParseAddr(host)
	if err == nil {
		return address.IsGlobalUnicast() && !address.IsPrivate()
	}
	labels := strings.Split(strings.TrimSuffix(host, "."), ".")
	if len(labels) < 2 {
		return false
	}
	domain, topLevel := strings.ReplaceAll(labels[len(labels)-2], "-", ""), labels[len(labels)-1]
	isLocal := slices.Contains([]string{"localhost", "local", "localdomain", "internal", "lan"}, topLevel)
	isPlaceholder := slices.Contains([]string{"yourdomain", "yoursite", "yourwebsite"}, domain)
	isDevelopmentTool := slices.Contains([]string{"ddev.site", "lndo.site"}, domain+"."+topLevel)
	return !isLocal && !isPlaceholder && !isDevelopmentTool
}

func checkBlockedSitemaps(p *pass) {
	// A sitemap on another host is governed by that host's robots.txt.
	hasOneHost := len(p.sites.hosts) == 1
	for _, l := range p.records(syntax.Sitemap) {
		_, path, isURL := origin.Split(l.value)
		if !isURL {
			continue
		}
		for _, engine := range mainEngines {
			class := p.classOf(engine)
			if class == nil || !p.blocks(class, path) {
				continue
			}
			d := class.rules.Explain(l.value)
			// A rule that blocks the whole site is reported by another check.
			if d.Allowed || d.Reason != robots.MatchedRule || blocksEverything(d.Rule) && !class.rules.Allowed("/") {
				continue
			}
			severity := Hint
			if hasOneHost && !isStorageHost(origin.Host(l.value)) {
				severity = Warning
			}
			found := p.report(l.atValue(), severity, "if this sitemap is on the same host, %s may not fetch it because of line %d, %s",
				engine, d.Line, quote(d.Rule.String()))
			found.Path = path
			break
		}
	}
}

// isStorageHost reports whether a host seems to serve files for another site.
func isStorageHost(host string) bool {
	return containsAny(host, "cdn", "static", "sitemap", "storage", "amazonaws", "cloudfront", ".blob.")
}

// containsAny reports whether one of the words is within s.
func containsAny(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}

func checkPunycode(p *pass) {
	for _, l := range p.records(syntax.Sitemap, syntax.Host) {
		addedScheme := ""
		if l.kind == syntax.Host && !strings.Contains(l.value, "://") {
			addedScheme = "http://"
		}
		written, rest, _ := origin.Split(addedScheme + l.value)
		if utf8.RuneCountInString(written) == len(written) {
			continue
		}
		encoded, err := origin.Of(written)
		// Only the host is encoded, so a user name would be lost.
		if err == nil && !strings.Contains(written, "@") {
			p.report(l.atValue(), Warning, "Yandex ignores a host that is not written in Punycode").
				fix(l.withValue(strings.TrimPrefix(encoded, addedScheme) + rest))
		}
	}
}
