package sitemap

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/printable"
)

// All XML forms have the same shape: a root, entries, and fields in each entry.
//
//	<urlset>                                   the root
//	  <url>                                    an entry
//	    <loc>https://example.com/a</loc>       its URL field
//	    <lastmod>2031-01-14</lastmod>          its date field
//	    <image:image>...</image:image>         skipped, with all that it holds
//
// A schema gives the names that one form uses. Namespace URIs are ignored, since
// real files have missing, misspelt and outdated ones. An element counts if it has
// no prefix or the same prefix as the root.
type schema struct {
	root    string
	form    Form
	entries []string
	url     string
	dates   []string
}

var schemas = []schema{
	{root: "urlset", form: URLSet, entries: []string{"url", "sitemap"}, url: "loc", dates: []string{"lastmod"}},
	{root: "sitemapindex", form: Index, entries: []string{"sitemap", "url"}, url: "loc", dates: []string{"lastmod"}},
	{root: "rss", form: Feed, entries: []string{"item"}, url: "link", dates: []string{"pubdate"}},
	{root: "rdf", form: Feed, entries: []string{"item"}, url: "link"},
	{root: "feed", form: Feed, entries: []string{"entry"}, url: "link", dates: []string{"updated", "modified"}},
}

// htmlElements are those with which an HTML page or an error message may start.
var htmlElements = strings.Fields(`html head body title meta link script style noscript iframe
	div span p h1 h2 h3 a b br hr img pre center font table form`)

// A field is a part of an entry whose text is kept.
type field uint8

const (
	noField field = iota
	urlField
	dateField
	permalinkField // the guid of an RSS item, which is its URL if it has no link
)

// An xmlParser finds the entries of an XML sitemap or feed. It keeps no stack of
// open elements, so deep nesting costs no memory.
type xmlParser struct {
	tokens *tokenizer
	warn   func(WarningKind, string)
	schema schema
	prefix string // the root's
	inRoot bool

	inEntry   bool
	entry     rawEntry
	hasURL    bool
	permalink string

	field     field  // the open field
	fieldName string // its element's name
	text      []byte // its text so far

	skipped   xml.Name // the open element that is being skipped
	skipDepth int      // how many elements of that name are open

	ready    rawEntry // a finished entry that next has not returned yet
	hasReady bool
	err      error // what next returns after the last entry
}

// newXMLParser reads up to the root element.
func newXMLParser(in *bufio.Reader, input *limitedInput, warn func(WarningKind, string)) (*xmlParser, error) {
	p := &xmlParser{tokens: newTokenizer(in, input), warn: warn}
	for !p.inRoot {
		token, err := p.tokens.next()
		if isEOF(err) {
			return nil, fmt.Errorf("%w before its first element", ErrTruncated)
		}
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.Directive:
			if ascii.HasPrefixFold([]byte(token), "doctype html") {
				return nil, ErrHTML
			}
		case xml.StartElement:
			if !p.openRoot(token.Name) {
				return nil, wrongRootError(token.Name.Local)
			}
		}
	}
	return p, nil
}

func wrongRootError(name string) error {
	if slices.Contains(htmlElements, ascii.ToLower(name)) {
		return ErrHTML
	}
	return fmt.Errorf("%w: its first element is <%s>", ErrNotSitemap, printable.Short(name, maxQuoted))
}

// openRoot reports whether name is that of a root element, and if so starts it.
func (p *xmlParser) openRoot(name xml.Name) bool {
	for _, s := range schemas {
		if ascii.EqualFold(name.Local, s.root) {
			p.schema, p.prefix, p.inRoot = s, name.Space, true
			return true
		}
	}
	return false
}

// next returns the next entry, or io.EOF if the file is complete.
func (p *xmlParser) next() (rawEntry, error) {
	for !p.hasReady && p.err == nil {
		p.step()
	}
	if !p.hasReady {
		return rawEntry{}, p.err
	}
	p.hasReady = false
	return p.ready, nil
}

// step handles one token, which finishes at most one entry.
func (p *xmlParser) step() {
	token, err := p.tokens.next()
	if err != nil {
		p.stop(err)
		return
	}
	switch token := token.(type) {
	case xml.StartElement:
		p.start(token)
	case xml.EndElement:
		p.end(token.Name)
	case xml.CharData:
		p.addText(token)
	case malformed:
		if p.inRoot || p.inEntry {
			p.warn(MalformedXML, string(token))
			p.abandonField()
		}
	}
}

// stop ends the parsing. An entry that is cut short counts if its URL is whole.
func (p *xmlParser) stop(err error) {
	isOpen := p.inRoot || p.inEntry
	if p.hasURL {
		p.closeEntry()
	}
	p.err = err
	if isEOF(err) && isOpen {
		p.err = ErrTruncated
	}
}

// localName returns name in lower case, or "" if it belongs to an extension.
func (p *xmlParser) localName(name xml.Name) string {
	if name.Space != "" && name.Space != p.prefix {
		return ""
	}
	return ascii.ToLower(name.Local)
}

func (p *xmlParser) start(element xml.StartElement) {
	if !p.inRoot && !p.inEntry {
		p.startAfterRoot(element.Name)
		return
	}
	if p.skipDepth > 0 {
		if element.Name == p.skipped {
			p.skipDepth++
		}
		return
	}
	p.abandonField()

	name := p.localName(element.Name)
	isLoc := name == p.schema.url && p.schema.form != Feed
	switch {
	case slices.Contains(p.schema.entries, name):
		p.openEntry(name == "sitemap")
	case isLoc && (!p.inEntry || p.hasURL):
		// A loc without an entry of its own still lists a URL.
		p.openEntry(false)
		p.openField(urlField, name)
	case p.inEntry:
		p.startInEntry(name, element)
	}
}

// startAfterRoot handles an element after the end of the root. Some programs append
// a second sitemap or more entries to a file. Anything else there is ignored.
func (p *xmlParser) startAfterRoot(element xml.Name) {
	name := p.localName(element)
	if slices.Contains(p.schema.entries, name) {
		p.warn(MalformedXML, "an entry follows the end of the root element")
		p.openEntry(name == "sitemap")
		return
	}
	p.openRoot(element)
}

// startInEntry handles a direct child of an entry.
func (p *xmlParser) startInEntry(name string, element xml.StartElement) {
	switch {
	case name == p.schema.url && !p.hasURL:
		href := attribute(element, "href")
		rel := attribute(element, "rel")
		if href == "" {
			p.openField(urlField, name)
		} else if rel == "" || rel == "alternate" {
			p.entry.url, p.hasURL = href, true // an Atom link
		}
	case slices.Contains(p.schema.dates, name), element.Name == xml.Name{Space: "dc", Local: "date"}:
		p.openField(dateField, name)
	case name == "guid" && attribute(element, "isPermaLink") != "false":
		p.openField(permalinkField, name)
	default:
		p.skipped, p.skipDepth = element.Name, 1
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (p *xmlParser) end(element xml.Name) {
	name := p.localName(element)
	switch {
	case p.skipDepth > 0 && element == p.skipped:
		p.skipDepth--
	case p.field != noField && name == p.fieldName:
		p.closeField()
	case slices.Contains(p.schema.entries, name):
		p.closeEntry()
	case name == p.schema.root:
		p.closeEntry()
		p.inRoot = false
	}
}

func (p *xmlParser) openEntry(isSitemap bool) {
	p.closeEntry()
	p.inEntry = true
	p.entry = rawEntry{isSitemap: isSitemap || p.schema.form == Index}
}

// closeEntry finishes the open entry, if there is one.
func (p *xmlParser) closeEntry() {
	if !p.inEntry {
		return
	}
	p.abandonField()
	if p.entry.url == "" {
		p.entry.url = p.permalink
	}
	p.ready, p.hasReady = p.entry, true
	p.inEntry, p.hasURL, p.permalink, p.skipDepth = false, false, "", 0
}

func (p *xmlParser) openField(f field, name string) {
	p.field, p.fieldName, p.text = f, name, p.text[:0]
}

func (p *xmlParser) addText(text []byte) {
	if p.field == noField {
		return
	}
	// A field's text can come in any number of tokens, so it needs its own limit.
	if len(p.text)+len(text) > maxTokenSize {
		p.stop(errTokenTooLarge)
		return
	}
	p.text = append(p.text, text...)
}

func (p *xmlParser) closeField() {
	switch p.field {
	case urlField:
		p.entry.url, p.hasURL = string(p.text), true
	case dateField:
		p.entry.lastMod = string(p.text)
	case permalinkField:
		p.permalink = string(p.text)
	case noField:
	}
	p.field = noField
}

// abandonField ends the open field, if there is one, where its end tag was due.
// What it holds may be only a part of its text, so it is not used.
func (p *xmlParser) abandonField() {
	if p.field == urlField {
		p.closeField()
		p.entry.damaged = true
	}
	p.field = noField
}
