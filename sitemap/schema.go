package sitemap

import (
	"bytes"
	"slices"

	"github.com/robots/robots/internal/ascii"
)

const (
	sitemapNamespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
	atomNamespace    = "http://www.w3.org/2005/Atom"
	rss1Namespace    = "http://purl.org/rss/1.0/"
)

// All XML forms have the same shape: a root, entries, and fields in each entry.
//
//	<urlset>                                   the root
//	  <url>                                    an entry
//	    <loc>https://example.com/a</loc>       its URL field
//	    <lastmod>2031-01-14</lastmod>          its date field
//	    <image:image>...</image:image>         skipped, with all that it holds
//
// A schema gives the names that one form uses.
type schema struct {
	form      Form
	namespace string
	syntax    urlSyntax
	elements  []element // the usual name of an entry is first
}

type element struct {
	name string
	role role
}

// A role is what an element means in its schema.
type role uint8

const (
	noRole role = iota
	rootRole
	channelRole
	pageEntry
	sitemapEntry
	urlField
	dateField
	permalinkField // the guid of an RSS item, which is its URL if it has no link
)

func (r role) isEntry() bool   { return r == pageEntry || r == sitemapEntry }
func (r role) endsEntry() bool { return r.isEntry() || r == rootRole }
func (r role) isField() bool   { return r >= urlField }

var schemas = []*schema{
	{URLSet, sitemapNamespace, sitemapURL, []element{
		{"url", pageEntry}, {"loc", urlField}, {"lastmod", dateField}, {"sitemap", sitemapEntry}, {"urlset", rootRole},
	}},
	{Index, sitemapNamespace, sitemapURL, []element{
		{"sitemap", sitemapEntry}, {"loc", urlField}, {"lastmod", dateField}, {"url", sitemapEntry}, {"sitemapindex", rootRole},
	}},
	{Feed, "", rssURL, []element{
		{"item", pageEntry}, {"link", urlField}, {"pubDate", dateField}, {"guid", permalinkField},
		{"channel", channelRole}, {"rss", rootRole},
	}},
	{Feed, rss1Namespace, rssURL, []element{{"item", pageEntry}, {"link", urlField}, {"guid", permalinkField}, {"RDF", rootRole}}},
	{Feed, atomNamespace, atomURL, []element{
		{"entry", pageEntry}, {"link", urlField}, {"updated", dateField}, {"modified", dateField}, {"feed", rootRole},
	}},
}

// schemaOf returns the schema whose root has this local name, or nil.
func schemaOf(root []byte) *schema {
	for _, s := range schemas {
		if s.roleOf(root) == rootRole {
			return s
		}
	}
	return nil
}

// roleOf returns the role of a local name, in any letter case.
func (s *schema) roleOf(name []byte) role {
	for _, e := range s.elements {
		if ascii.EqualFold(name, e.name) {
			return e.role
		}
	}
	return noRole
}

// These limit the namespace prefixes that are known at one time, and the length of
// each. Any other prefix counts as undeclared.
const (
	maxBindings = 100
	maxPrefix   = 100
)

// A binding is the declaration of a namespace prefix.
type binding struct {
	prefix string
	isOwn  bool // it stands for the schema's namespace or the root's, and not for an extension
}

// namespaces tells the elements of a schema from those of extensions. An element
// without a prefix always belongs to the schema, since real files have missing,
// misspelt and outdated namespaces.
type namespaces struct {
	own      [2]string // the URIs of the schema and of the root
	bindings []binding // the innermost is last
	atRoot   int       // how many of them the root has made
}

// openRoot starts a document, and returns the namespace of its root.
func (n *namespaces) openRoot(root *token, s *schema) string {
	name := "xmlns"
	if root.localStart > 0 {
		name += ":" + string(root.prefix())
	}
	uri := string(root.attribute(name))
	*n = namespaces{own: [2]string{s.namespace, uri}, bindings: []binding{{string(root.prefix()), true}}}
	n.declare(root)
	n.atRoot = len(n.bindings)
	return uri
}

// declare notes the prefixes that a start tag declares.
func (n *namespaces) declare(tag *token) {
	for _, a := range tag.attributes {
		prefix, ok := bytes.CutPrefix(a.name, []byte("xmlns:"))
		if ok && len(prefix) <= maxPrefix && len(n.bindings) < maxBindings {
			uri := a.value()
			isVariant := bytes.Contains(uri, []byte("/schemas/sitemap/")) // with https, or of an older version
			isOwn := string(uri) == n.own[0] || string(uri) == n.own[1] || isVariant
			n.bindings = append(n.bindings, binding{string(prefix), isOwn})
		}
	}
}

// leaveEntry forgets the prefixes that were declared below the root.
func (n *namespaces) leaveEntry() { n.bindings = n.bindings[:n.atRoot] }

// lookUp reports whether a prefix stands for the schema, and whether it is declared.
func (n *namespaces) lookUp(prefix []byte) (isOwn, isDeclared bool) {
	for _, b := range slices.Backward(n.bindings) {
		if b.prefix == string(prefix) {
			return b.isOwn, true
		}
	}
	return false, false
}
