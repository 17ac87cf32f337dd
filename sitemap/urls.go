package sitemap

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
)

func hasHTTPScheme[S string | []byte](url S) bool {
	return ascii.HasPrefixFold(url, "https://") || ascii.HasPrefixFold(url, "http://")
}

// hasSecondURL reports whether a space and another URL follow an absolute URL.
func hasSecondURL(url string) bool {
	return strings.Contains(url, " ") && slices.ContainsFunc(strings.Fields(url)[1:], hasHTTPScheme[string])
}

// A hostCache finds the hosts of URLs. It remembers the last one, because nearly
// all URLs of a file have the same.
type hostCache struct {
	written string // the scheme and authority of the last URL, as written
	host    string // "" if that URL is not valid
}

// hostOf returns the normalized host and port of url. It reports false if url is
// not an absolute http or https URL.
func (c *hostCache) hostOf(url string) (string, bool) {
	if rest, ok := strings.CutPrefix(url, c.written); !ok || c.host == "" || !strings.HasPrefix(rest, "/") {
		c.written, _, _ = origin.Split(url)
		site, _ := origin.OfHTTP(c.written)
		_, c.host, _ = strings.Cut(site, "://")
	}
	return c.host, c.host != ""
}

// A urlSyntax says which relative URLs are resolved. In all of them, that includes a
// URL that starts with a slash, and any URL if the file gives an xml:base.
type urlSyntax uint8

const (
	sitemapURL urlSyntax = iota // no others: "example.com/a" is more likely to lack its scheme
	rssURL                      // those that cannot start with a host name
	atomURL                     // all, and they are no fault (RFC 4287, section 2)
)

// A baseURL is the URL against which relative URLs are resolved.
type baseURL struct {
	url        string // "" if it is not known
	isExplicit bool   // it comes from an xml:base attribute
}

// baseOf returns the base of the file at this URL. It has no user name, password
// or control character.
func baseOf(fileURL string) baseURL {
	site, err := origin.OfHTTP(fileURL)
	if err != nil {
		return baseURL{}
	}
	_, rest, _ := origin.Split(fileURL)
	return baseURL{url: site + origin.EscapeQuery(rest)}
}

// within returns the base for an element and its content, if b is the base around it.
func (b baseURL) within(tag *token) baseURL {
	if len(tag.attributes) == 0 {
		return b
	}
	value := tag.attribute("xml:base")
	if len(value) == 0 {
		return b
	}
	// A long base would make each short entry cost much time, so it counts as unknown.
	// So does one that would put a control character into the URLs.
	inner := b.join(string(appendUnescaped(nil, value)))
	if len(inner) > protocolMaxURLLength || !isCleanText([]byte(inner)) {
		inner = ""
	}
	return baseURL{url: inner, isExplicit: true}
}

// resolve makes ref absolute if the syntax allows that. Otherwise the result is not
// an absolute URL.
func (b baseURL) resolve(ref string, syntax urlSyntax) string {
	switch {
	case ref == "":
		return ""
	case ref[0] == '/', b.isExplicit, syntax == atomURL, syntax == rssURL && !mayStartWithHost(ref):
		return b.join(ref)
	}
	return ref
}

func mayStartWithHost(ref string) bool {
	first, _, _ := strings.Cut(ref, "/")
	return strings.Contains(strings.Trim(first, "."), ".")
}

// join resolves any reference. It returns "" if it cannot.
func (b baseURL) join(ref string) string {
	if hasHTTPScheme(ref) {
		return ref
	}
	site, _, ok := origin.Split(b.url)
	switch {
	case !ok:
		return ""
	case strings.HasPrefix(ref, "//"):
		scheme, _, _ := strings.Cut(site, "//")
		return scheme + ref
	case strings.HasPrefix(ref, "/"):
		return site + ref // This keeps the spelling, and is quick.
	}
	resolved, _ := origin.Resolve(b.url, ref)
	return resolved
}
