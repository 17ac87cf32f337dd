package sitemap

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/printable"
)

// htmlElements are those with which an HTML page or an error message may start.
var htmlElements = strings.Fields(`html head body title meta link script style noscript iframe
	div span p h1 h2 h3 a b br hr img pre center font table form`)

const missingEndTag = "an end tag is missing"

// An xmlParser finds the entries of an XML sitemap or feed. It has a loop for each place
// in a file: between entries, in an entry, in a field, and in an element that is skipped.
// So it needs no stack of open elements, and deep nesting costs no memory.
//
// One rule makes up for missing end tags. A loop ends at a tag that belongs further out,
// and leaves that tag unread for the loop around it.
type xmlParser struct {
	tag      *tokenizer // holds the current tag
	role     role       // of the current tag
	isUnread bool       // advance gives the current tag again
	err      error      // why there are no more tags
	warn     func(WarningKind, string)

	schema          *schema
	namespaces      namespaces
	inRoot, inEntry bool
	started         role // the entry that the current tag starts, or noRole

	// The URLs against which relative ones are resolved. See the XML Base standard.
	fileBase, rootBase baseURL

	entry rawEntry
	text  []byte // of a field
	loose []byte // the text that is in no field
}

// newXMLParser reads up to the root element.
func newXMLParser(in *window, base baseURL, warn func(WarningKind, string)) (*xmlParser, error) {
	p := &xmlParser{tag: newTokenizer(in), warn: warn, fileBase: base}
	for p.schema == nil {
		err := p.tag.next()
		switch {
		case isEOF(err):
			return nil, fmt.Errorf("%w before its first element", ErrTruncated)
		case err != nil:
			return nil, err
		case p.tag.kind == declaration && ascii.HasPrefixFold(p.tag.data, "<!doctype html"):
			return nil, ErrHTML
		case p.tag.kind == startTag && !p.openRoot():
			return nil, wrongRootError(string(p.tag.local()))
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

// openRoot reports whether the tag is that of a root element, and if so starts it.
func (p *xmlParser) openRoot() bool {
	s := schemaOf(p.tag.local())
	if s == nil {
		return false
	}
	p.schema, p.role, p.inRoot, p.rootBase = s, rootRole, true, p.fileBase.within(&p.tag.token)
	if uri := p.namespaces.openRoot(&p.tag.token, s); s.form != Feed && uri != s.namespace {
		p.warn(WrongNamespace, uri)
	}
	return true
}

// next returns the next entry, or io.EOF if the file is complete. An entry that is cut
// short counts if its URL is whole.
func (p *xmlParser) next() (*rawEntry, error) {
	p.findEntry()
	if p.err == nil {
		p.readEntry()
		if p.err == nil || p.entry.hasURL {
			return &p.entry, nil
		}
	}
	if isEOF(p.err) && (p.inRoot || p.inEntry) {
		return nil, ErrTruncated
	}
	return nil, p.err
}

// advance goes to the next tag, which may be a broken one, and reports whether there is
// one. It appends the text on the way to *text, unless that is nil.
func (p *xmlParser) advance(text *[]byte) bool {
	for p.err == nil {
		if p.isUnread {
			p.isUnread = false
			return true
		}
		if p.err = p.tag.next(); p.err != nil {
			break
		}
		if p.tag.hasIllegalChar {
			p.syntaxError("a control character, or text that is not in the file's encoding")
		}
		if text != nil && (len(*text) > 0 || !isBlank(p.tag.text)) {
			if *text = appendUnescaped(*text, p.tag.text); len(*text) > maxTokenSize {
				p.err = errTokenTooLarge
				break
			}
		}
		p.role = noRole
		switch p.tag.kind {
		case startTag, endTag:
			p.namespaces.declare(&p.tag.token)
			p.role = p.roleOfTag()
			return true
		case brokenTag, declaration:
			p.syntaxError(`a "<" starts no valid tag`)
			return true
		case cdata:
			// A section that is not closed goes on to the end of the next one, which XML allows.
			before, _, found := bytes.Cut(p.tag.data, []byte("<![CDATA["))
			if found && bytes.Contains(before, []byte(p.schema.elements[0].name+">")) {
				p.syntaxError("a CDATA section is not closed")
				return true
			}
			if text != nil {
				*text = append(*text, p.tag.data...)
			}
		case comment:
			if bytes.Contains(p.tag.data, []byte("--")) {
				p.syntaxError(`a comment holds "--"`)
			}
		case instruction, incomplete:
		}
	}
	return false
}

func isBlank(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c > ' ' })
}

// syntaxError warns of an error, unless it is in the junk that may follow the root.
func (p *xmlParser) syntaxError(reason string) {
	if p.inRoot || p.inEntry {
		p.warn(MalformedXML, reason)
	}
}

// roleOfTag returns what the current tag means in the schema.
func (p *xmlParser) roleOfTag() role {
	r := p.schema.roleOf(p.tag.local())
	if string(p.tag.data) == "dc:date" {
		return dateField
	}
	if r == noRole || p.tag.localStart == 0 {
		return r
	}
	isOwn, isDeclared := p.namespaces.lookUp(p.tag.prefix())
	if isOwn {
		return r
	}
	if r.isEntry() && !isDeclared && !p.inEntry && p.tag.kind == startTag {
		p.syntaxError("the prefix of an entry is not declared")
	}
	return noRole
}

// findEntry reads until an entry has started.
func (p *xmlParser) findEntry() {
	for p.started == noRole {
		inExtension := p.tag.kind == startTag && p.role == noRole
		p.loose = p.loose[:0]
		if !p.advance(&p.loose) {
			return
		}
		if p.inRoot && (!inExtension || p.role == urlField) {
			p.reportLooseURL()
		}
		switch isStart := p.tag.kind == startTag; {
		case isStart && p.role.isEntry():
			if !p.inRoot {
				p.warn(MalformedXML, "an entry follows the end of the root element")
			}
			p.started = p.role
		case isStart && !p.inRoot:
			p.openRoot() // Some programs append a second sitemap to a file. Anything else there is ignored.
		case isStart && p.role == urlField && p.schema.form != Feed:
			p.started = pageEntry // A loc without an entry around it still lists a URL.
		case isStart && p.role == channelRole:
			p.rootBase = p.rootBase.within(&p.tag.token)
		case p.role.isEntry():
			p.syntaxError("the start tag of an entry is missing")
		case !isStart && p.role == rootRole:
			p.inRoot = false
		}
	}
}

// reportLooseURL warns of a URL in the text that is in no field.
func (p *xmlParser) reportLooseURL() {
	if len(p.loose) > 0 && p.schema.form != Feed && bytes.Contains(p.loose, []byte("://")) {
		p.warn(InvalidURL, string(content.Trim(p.loose)))
	}
}

// readEntry reads p.entry. The current tag is its start tag or, if it has none, that of
// its first field.
func (p *xmlParser) readEntry() {
	e := &p.entry
	*e = rawEntry{base: p.rootBase, syntax: p.schema.syntax, links: e.links[:0]}
	e.IsSitemap = p.started == sitemapEntry || p.schema.form == Index
	hasStartTag := p.role.isEntry()
	if hasStartTag {
		e.base = e.base.within(&p.tag.token)
	}
	p.started, p.inEntry, p.isUnread, p.loose = noRole, true, !hasStartTag, p.loose[:0]

	for p.started == noRole && p.advance(&p.loose) {
		isStart, isEnd := p.tag.kind == startTag, p.tag.kind == endTag
		if isEnd && (p.role.isEntry() || p.role == noRole && !hasStartTag) {
			break // The second case is an entry with a wrong name, as in <page><loc>...</loc></page>.
		}
		if isStart && p.role.isEntry() || isEnd && p.role == rootRole {
			if hasStartTag {
				p.syntaxError(missingEndTag)
			}
			p.isUnread = true
			break
		}
		if isStart {
			p.readChild()
		}
	}
	if p.err != nil {
		return
	}

	switch {
	case e.URL == "" && e.permalink != "":
		e.URL, e.base.isExplicit, e.syntax = e.permalink, false, sitemapURL // A guid such as "17" is no path.
	case !e.hasURL && p.schema.form != Feed:
		e.URL, e.isLoose = string(content.Trim(p.loose)), true
	default:
		p.reportLooseURL()
	}
	p.inEntry = false
	p.namespaces.leaveEntry()
	p.namespaces.declare(&p.tag.token) // The tag may belong to the next entry.
}

// readChild reads an element that is directly in an entry.
func (p *xmlParser) readChild() {
	e, tag := &p.entry, &p.tag.token
	switch href := tag.attribute("href"); {
	case p.role == urlField && e.hasURL && len(href) == 0:
		p.started = pageEntry // A second URL is an entry of its own.
	case p.role == urlField && p.schema.form == Feed && len(href) > 0:
		if !e.hasURL && isAlternateLink(tag) {
			e.URL, e.hasURL, e.base = string(content.Trim(appendUnescaped(nil, href))), true, e.base.within(tag)
		}
	case p.role == urlField && !e.hasURL:
		e.base = e.base.within(tag)
		text, isWhole := p.readField()
		e.URL, e.hasURL, e.isDamaged = string(text), p.err == nil, !isWhole
	case p.role == dateField:
		e.LastMod = p.readDate()
	case p.role == permalinkField && string(tag.attribute("isPermaLink")) != "false":
		if text, isWhole := p.readField(); isWhole {
			e.permalink = string(text)
		}
	default:
		if p.schema.form == URLSet && string(tag.local()) == "link" && isAlternateLink(tag) {
			p.addAlternate(tag.attribute("hreflang"), href)
		}
		p.skip()
	}
}

func isAlternateLink(tag *token) bool {
	rel := tag.attribute("rel")
	return len(rel) == 0 || ascii.EqualFold(rel, "alternate")
}

func (p *xmlParser) addAlternate(hreflang, href []byte) {
	if len(hreflang) == 0 {
		return // It is for another medium, such as a phone.
	}
	p.text = appendUnescaped(p.text[:0], href)
	written := string(p.text)
	url := p.entry.base.resolve(written, sitemapURL)
	if _, _, ok := origin.Split(url); !ok || !hasHTTPScheme(url) || !isCleanText(p.text) || !isCleanText(hreflang) {
		p.warn(InvalidAlternate, written)
		return
	}
	if url != written {
		p.warn(RelativeURL, written)
	}
	if p.entry.links = appendAlternate(p.entry.links, string(hreflang), url); len(p.entry.links) > maxTokenSize {
		p.err = errTokenTooLarge
	}
}

// readField returns the text of the element that the current tag starts. If markup or
// the end of the entry comes before its end tag, the text may be only a part.
func (p *xmlParser) readField() (text []byte, isWhole bool) {
	field := p.role
	text, isWhole = p.tag.takeText()
	p.text = appendUnescaped(p.text[:0], text)
	for !isWhole && p.advance(&p.text) && p.tag.kind == endTag {
		if p.role.endsEntry() {
			p.syntaxError(missingEndTag)
			break
		}
		isWhole = p.role == field
	}
	p.isUnread = !isWhole
	return content.Trim(p.text), isWhole
}

// readDate reads a field that holds a date. A date in the wrong format is still used if
// it can be read, but search engines reject it in a sitemap.
func (p *xmlParser) readDate() time.Time {
	text, isWhole := p.readField()
	date, isW3C := parseDate(text)
	if !isWhole {
		date = time.Time{}
	}
	if p.err == nil && (date.IsZero() || !isW3C && p.schema.form != Feed) {
		p.warn(InvalidDate, string(text))
	}
	return date
}

// skip reads to the end of the element that the current tag starts, or until it is clear
// that its end tag is missing. An entry's tag alone does not show that, since an extension
// may use the same name, as in <image><url>. An entry's tag and then a field do.
func (p *xmlParser) skip() {
	if _, ok := p.tag.takeText(); ok {
		return
	}
	name := string(p.tag.data)
	local := name[p.tag.localStart:]
	inner := noRole // an entry that has started within the element
	for depth := 1; depth > 0 && p.advance(nil); {
		isStart, isEnd := p.tag.kind == startTag, p.tag.kind == endTag
		switch {
		case isEnd && string(p.tag.data) == name:
			depth--
		case isEnd && p.role == inner:
			inner = noRole
		case isStart && p.role.isField() && inner != noRole:
			p.syntaxError(missingEndTag)
			p.started = inner
			return
		case isEnd && p.role.endsEntry(), isStart && p.role != noRole && holdsOnlyText(local):
			p.syntaxError(missingEndTag)
			p.isUnread = true
			return
		case isStart && p.role.isEntry():
			inner = p.role
		case isStart && string(p.tag.data) == name:
			depth++
		case isStart && string(p.tag.local()) == "publication_date" && ascii.EqualFold(local, "news"):
			p.entry.Published = p.readDate()
		case isStart && p.role == noRole:
			p.tag.takeText() // This only saves time.
		}
	}
}

func holdsOnlyText(name string) bool {
	return ascii.EqualFold(name, "priority") || ascii.EqualFold(name, "changefreq")
}
