package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/metascan"
)

// The limits on what a Page keeps.
const (
	maxMeta = 50_000
	maxURLs = 200_000

	errTooManyMeta metascan.LimitError = "the page has more than 50,000 meta elements"
	errTooManyURLs metascan.LimitError = "the page has more than 200,000 different URLs"
)

// A document collects the elements of an HTML body. It keeps URLs as they are
// written until the end, because a base element also applies to the links before it.
type document struct {
	page    *Page
	scanner metascan.Scanner

	encodingKnown bool // a meta element can no longer change the encoding

	hasTitle   bool
	rawTitle   string
	hasBase    bool
	base       string
	directives []robots.Directive
	canonicals []Canonical
	refreshes  []string
	links      orderedSet[Link]
	styles     orderedSet[string]
	scripts    orderedSet[string]
	licenses   orderedSet[string]
}

func newDocument(page *Page, isXHTML bool) *document {
	d := &document{page: page}
	d.scanner = metascan.Scanner{Visit: d.visit, XHTML: isXHTML}
	return d
}

func (d *document) visit(e *metascan.Element) error {
	switch e.Tag {
	case atom.A, atom.Area:
		href, ok := e.LookupAttr("href")
		if !ok {
			href, ok = e.LookupAttr("xlink:href") // the spelling of SVG 1.1
		}
		if ok {
			if i := strings.IndexByte(href, '#'); i >= 0 {
				href = href[:i+1] // so that links to the parts of one page are repeats
			}
			d.links.add(Link{URL: href, Rel: robots.ParseRel(e.Attr("rel"))})
		}
	case atom.Frame, atom.Iframe:
		_, hasOwnContent := e.LookupAttr("srcdoc")
		if src := ascii.Trim(e.Attr("src")); src != "" && !hasOwnContent {
			d.links.add(Link{URL: src})
		}
	case atom.Link:
		d.visitLink(e)
	case atom.Meta:
		d.visitMeta(e)
	case atom.Script:
		src := ascii.Trim(e.Attr("src"))
		if src != "" && isScriptType(e.Attr("type")) && !e.InNoscript {
			d.scripts.add(src)
		}
	case atom.Base:
		if !d.hasBase && !e.InNoscript {
			d.base, d.hasBase = e.LookupAttr("href")
		}
	case atom.Title:
		if !d.hasTitle {
			d.rawTitle, d.hasTitle = e.RawText, true
		}
	default:
	}
	return d.checkLimits()
}

func (d *document) checkLimits() error {
	switch {
	case len(d.page.Meta) > maxMeta:
		return errTooManyMeta
	case len(d.directives) > metascan.MaxDirectives:
		return metascan.ErrDirectives
	case len(d.canonicals)+len(d.links.list)+len(d.styles.list)+len(d.scripts.list)+len(d.licenses.list) > maxURLs:
		return errTooManyURLs
	}
	return nil
}

func (d *document) visitLink(e *metascan.Element) {
	href, hasHref := e.LookupAttr("href")
	link := httpmsg.Link{Rel: e.Attr("rel"), Type: e.Attr("type")}
	if hasHref && link.HasRel("canonical") {
		d.canonicals = append(d.canonicals, Canonical{URL: href, Source: sourceOf(e)})
	}
	if ascii.Trim(href) == "" {
		return
	}
	if link.IsRSLLicense() {
		d.licenses.add(href)
	}
	preloads := ""
	if link.HasRel("preload") {
		preloads = keyword(e.Attr("as"))
	}
	if link.HasRel("stylesheet") || preloads == "style" {
		d.styles.add(href)
	}
	if link.HasRel("modulepreload") || preloads == "script" {
		d.scripts.add(href)
	}
}

func (d *document) visitMeta(e *metascan.Element) {
	d.obeyMeta(e)
	content, hasContent := e.LookupAttr("content")
	if !hasContent {
		return
	}
	name := e.Attr("name")
	meta := Meta{
		Name:      keyword(name),
		Property:  keyword(e.Attr("property")),
		HTTPEquiv: keyword(e.Attr("http-equiv")),
		Content:   validUTF8(content),
		InHead:    e.InHead,
		Offset:    e.End,
	}
	d.page.Meta = append(d.page.Meta, meta)

	directives := robots.ParseMetaTag(name, content).All()
	for i := range directives {
		directives[i].Source = sourceOf(e)
	}
	d.directives = append(d.directives, directives...)
	if meta.HTTPEquiv == "refresh" && !e.InNoscript {
		d.refreshes = append(d.refreshes, content)
	}
}

// finish resolves the URLs and completes the page.
func (d *document) finish(urls *resolver) {
	p := d.page
	p.Tags = p.Tags.Merge(robots.NewTags(d.directives...))
	p.Title = d.title()

	urls.queryEncoding = d.scanner.Encoding
	if d.hasBase {
		urls.setBase(d.base)
	}
	for _, c := range d.canonicals {
		p.addCanonical(urls, c.URL, c.Source)
	}
	for _, value := range d.refreshes {
		p.setRefresh(urls, value)
	}
	p.Styles = d.styles.convert(urls.resolve)
	p.Scripts = d.scripts.convert(urls.resolve)
	p.Licenses = d.licenses.convert(urls.resolve)
	p.Links = d.links.convert(func(link Link) (Link, bool) {
		url, ok := urls.resolve(link.URL)
		return Link{URL: url, Rel: link.Rel}, ok
	})
}

// title decodes the title. That is done last, because many older pages declare
// their encoding after their title.
func (d *document) title() string {
	text := d.rawTitle
	if declared := d.scanner.Encoding; declared != nil {
		if decoded, err := declared.NewDecoder().String(text); err == nil {
			text = decoded
		}
	}
	return collapseSpace(html.UnescapeString(validUTF8(text)))
}

func sourceOf(e *metascan.Element) robots.Source {
	if e.InHead {
		return robots.InHead
	}
	return robots.InBody
}

// keyword normalizes the value of an attribute that is a name. An unquoted value
// at the end of a tag may include the slash of "/>".
func keyword(value string) string {
	return validUTF8(ascii.ToLower(ascii.Trim(strings.TrimSuffix(value, "/"))))
}

// isScriptType reports whether a browser loads a script element of this type.
func isScriptType(value string) bool {
	value = keyword(value)
	return value == "" || value == "module" || strings.Contains(value, "javascript") || strings.Contains(value, "ecmascript")
}

func collapseSpace(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for word := range strings.FieldsSeq(s) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return b.String()
}

// An orderedSet is a list without repeats.
type orderedSet[T comparable] struct {
	list []T
	seen map[T]struct{}
}

func (s *orderedSet[T]) add(v T) {
	if s.seen == nil {
		s.seen = make(map[T]struct{})
	}
	if s.seen[v] = struct{}{}; len(s.seen) > len(s.list) {
		s.list = append(s.list, v)
	}
}

// convert returns the results of f without repeats. It leaves out those for which f
// reports false.
func (s *orderedSet[T]) convert(f func(T) (T, bool)) []T {
	var results orderedSet[T]
	for _, v := range s.list {
		if v, ok := f(v); ok {
			results.add(v)
		}
	}
	return results.list
}
