// Package metascan finds the metadata and the links of an HTML document while it
// is being read.
//
// The tokenizer of x/net/html leaves some decisions to the tree builder, which
// holds the whole page in memory and fails on deep nesting. This package makes only
// the decisions that matter here: where the head ends, what is in a template or a
// noscript element, and where SVG or MathML changes the syntax.
package metascan

import (
	"bufio"
	"bytes"
	"io"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/content"
)

// A Scanner finds the meta, base, link, script, a, area, frame, iframe and title
// elements that are not in a template.
type Scanner struct {
	// Visit is called for each element, which is valid only during the call. An error
	// ends the scan.
	Visit func(*Element) error

	XHTML bool // <script/> and <title/> are complete elements

	// Encoding is that of the page, or nil for UTF-8. The values of attributes are converted
	// from it. Visit may set it.
	Encoding encoding.Encoding

	metaOnly bool
	work     int // see maxWork
}

// Scan reads r to its end, and returns how many bytes it has scanned. The page may
// be in UTF-16 if it has a byte-order mark.
//
// The error is that of r or of Visit, or else one for [Wrap].
func (s *Scanner) Scan(r io.Reader) (size int, err error) {
	p := newParser(s, pageText(r))
	err = p.run()
	return p.offset, err
}

// bufferSize is small, because large reads do not pass through a bufio.Reader's buffer.
const bufferSize = 1024

// pageText applies the size limit and any byte-order mark.
func pageText(r io.Reader) io.Reader {
	in := bufio.NewReaderSize(content.Limit(r, MaxSize), bufferSize)
	if head, _ := in.Peek(len(content.BOM)); content.HasBOM(head) { // an error comes again
		return content.Text(in) // other pages are spared the two copies that it makes
	}
	return in
}

// failure returns err, or nil if it is the end of the page.
func failure(err error) error {
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		return nil
	}
	return err
}

// A parser is the state of one scan, of a document or of a noscript element.
type parser struct {
	*Scanner
	r       *bufio.Reader
	z       *html.Tokenizer
	err     error   // why the scan has ended, or nil
	offset  int     // the end of the current token
	size    tagSize // of the current token
	widest  int     // the most attributes that a tag has had
	element Element // reused for each call of Visit

	inHead     bool
	inNoscript bool
	rawText    atom.Atom // the open element whose content is text and not markup, or 0
	templates  int       // the number of open template elements

	// foreign holds the open svg and math elements, and the elements inside them
	// whose content is HTML again.
	foreign []atom.Atom
}

// maxForeignDepth limits the work for an end tag. No real page comes near it.
const maxForeignDepth = 32

func newParser(s *Scanner, r io.Reader) *parser {
	p := &parser{Scanner: s, r: bufio.NewReaderSize(r, bufferSize), inHead: true}
	p.z = html.NewTokenizer(p)
	return p
}

// Read gives the tokenizer its input, unless that would take a tag past its limit.
// It fills buf, because short reads would make the tokenizer double it too early.
func (p *parser) Read(buf []byte) (n int, err error) {
	for n < len(buf) && err == nil {
		var more int
		more, err = p.r.Read(buf[n:])
		n += more
	}
	if p.size.add(buf[:n]); p.size.attributes > maxAttributes {
		return 0, errAttributes
	}
	return n, err
}

func (p *parser) run() error {
	for p.err == nil {
		p.step()
	}
	return failure(p.err)
}

// step handles the next token.
func (p *parser) step() {
	p.size = tagSize{state: notATag}
	if ahead := p.z.Buffered(); p.rawText == 0 && (len(ahead) == 0 || ahead[0] == '<') {
		p.size.state = beforeTag
		if p.size.add(ahead); p.size.attributes > maxAttributes {
			p.err = errAttributes
			return
		}
	}
	if p.rawText == atom.Script || p.rawText == atom.Style {
		p.skipCode()
	}
	token := p.z.Next()
	p.offset += len(p.z.Raw())
	switch token {
	case html.ErrorToken:
		p.err = p.z.Err()
	case html.StartTagToken, html.SelfClosingTagToken:
		if p.work += p.widest; p.work > maxWork {
			p.err = errWork
			return
		}
		p.widest = max(p.widest, p.size.attributes)
		p.startTag(p.tagAt(len("<")), token == html.SelfClosingTagToken)
	case html.EndTagToken:
		p.rawText = 0
		if p.inHead || p.templates > 0 || len(p.foreign) > 0 {
			p.endTag(p.tagAt(len("</")))
		}
	case html.TextToken:
		p.text()
	case html.CommentToken, html.DoctypeToken:
	}
}

// skipCode keeps the tokenizer from reading the content of a script or style
// element, as far as that content cannot affect where the element ends.
func (p *parser) skipCode() {
	if ahead := p.z.Buffered(); plainCode(ahead) < len(ahead) {
		return
	}
	for n := 1; n > 0; {
		data, _ := p.r.Peek(bufferSize) // an error comes again
		n, _ = p.r.Discard(plainCode(data))
		p.offset += n
	}
}

// plainCode returns how many bytes of code come before the first text that is, or
// may go on to be, an end tag or the start of a comment. After the start of a
// comment, an end tag does not always end a script.
func plainCode(code []byte) int {
	for i := 0; ; i++ {
		n := bytes.IndexByte(code[i:], '<')
		if n < 0 {
			return len(code)
		}
		i += n
		for _, mark := range [...]string{"</script", "</style", "<!--"} {
			if ascii.HasPrefixFold(code[i:], mark[:min(len(mark), len(code)-i)]) {
				return i
			}
		}
	}
}

// tagAt returns the tag whose name starts at this index of the current token. It
// reads the raw token, because Tokenizer.TagName allocates.
func (p *parser) tagAt(start int) atom.Atom {
	raw := p.z.Raw()[start:]
	var name [len("foreignobject") + 1]byte
	n := 0
	for n < len(name) && transitions[inName][raw[n]] == inName { // a tag ends with ">"
		name[n] = ascii.Lower(raw[n])
		n++
	}
	return atom.Lookup(name[:n])
}

func (p *parser) startTag(tag atom.Atom, selfClosing bool) {
	if p.inForeign() && !endsForeignContent(tag) {
		p.startForeignTag(tag, selfClosing)
		return
	}
	p.leaveForeign()

	if holdsRawText(tag) {
		if p.XHTML && selfClosing || tag == atom.Noscript && p.inNoscript {
			p.z.NextIsNotRawText()
		} else {
			p.rawText = tag
		}
	}
	// A browser that runs scripts sees no tags in noscript, so a tracking pixel
	// there does not end the head. A body tag there means that </noscript> is missing.
	if !belongsInHead(tag) && (!p.inNoscript || tag == atom.Body) {
		p.endHead()
	}

	switch tag {
	case atom.Meta, atom.Base, atom.Link, atom.Script, atom.A, atom.Area, atom.Frame, atom.Iframe:
		p.visit(tag)
	case atom.Template:
		p.templates++
	case atom.Svg, atom.Math:
		if !selfClosing {
			p.pushForeign(tag)
		}
	default:
	}
}

func (p *parser) startForeignTag(tag atom.Atom, selfClosing bool) {
	p.z.NextIsNotRawText() // otherwise <svg><title/> would hide the rest of the page
	if tag == atom.A {
		p.visit(tag)
	}
	if !selfClosing && (isForeignRoot(tag) || holdsHTML(tag)) {
		p.pushForeign(tag)
	}
}

func (p *parser) endTag(tag atom.Atom) {
	switch {
	case tag == atom.Template && p.templates > 0:
		p.templates--
		p.leaveForeign()
	case tag == atom.Body || tag == atom.Html || tag == atom.Br:
		p.endHead()
	case endsForeignContent(tag) || tag == atom.Button:
		p.leaveForeign() // this closes the parent of an svg that was left open
	default:
		for i, open := range slices.Backward(p.foreign) {
			if open == tag {
				p.setForeign(p.foreign[:i])
				break
			}
		}
	}
}

func (p *parser) text() {
	switch {
	case p.templates > 0:
	case p.rawText == atom.Noscript:
		p.scanNoscript()
	case p.rawText == atom.Title && len(p.foreign) == 0:
		p.visit(atom.Title)
	case p.inHead && p.rawText == 0 && !p.inNoscript && !p.textIsBlank():
		p.endHead()
	}
}

// textIsBlank reports whether the current text is white space, which XML tools may
// write as "&#13;".
func (p *parser) textIsBlank() bool {
	return len(bytes.Trim(p.z.Text(), " \t\n\f\r")) == 0
}

// scanNoscript scans the content of a noscript element as a document of its own,
// so that broken markup in it cannot hide what follows the element.
func (p *parser) scanNoscript() {
	content := p.z.Raw()
	if !bytes.Contains(content, []byte("<")) || p.metaOnly && findMeta(content) == nil {
		return // A parser costs far more than these tests.
	}
	inner := newParser(p.Scanner, bytes.NewReader(content))
	inner.offset, inner.inHead, inner.inNoscript = p.offset-len(content), p.inHead, true
	p.err = inner.run()
}

func (p *parser) endHead() {
	if p.templates == 0 {
		p.inHead = false
	}
}

// visit reports the current token, which is a start tag or the text of a title.
func (p *parser) visit(tag atom.Atom) {
	if p.templates > 0 || p.metaOnly && tag != atom.Meta {
		return
	}
	if expandsTooMuch(p.z.Raw()) {
		p.err = errExpanding
		return
	}
	p.element = Element{Tag: tag, InHead: p.inHead, InNoscript: p.inNoscript, End: p.offset, attrs: p.element.attrs[:0]}
	if tag == atom.Title {
		p.element.RawText = string(p.z.Raw())
	} else {
		p.element.readAttrs(p.z, p.Encoding)
	}
	p.err = p.Visit(&p.element)
}

func (p *parser) inForeign() bool {
	return len(p.foreign) > 0 && isForeignRoot(p.foreign[len(p.foreign)-1])
}

func (p *parser) pushForeign(tag atom.Atom) {
	if len(p.foreign) < maxForeignDepth {
		p.setForeign(append(p.foreign, tag))
	}
}

func (p *parser) leaveForeign() {
	for p.inForeign() {
		p.setForeign(p.foreign[:len(p.foreign)-1])
	}
}

func (p *parser) setForeign(open []atom.Atom) {
	p.foreign = open
	p.z.AllowCDATA(len(open) > 0)
}
