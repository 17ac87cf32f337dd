package sitemap

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/content"
)

const (
	// maxAttributes limits the memory for one tag.
	maxAttributes = 1000

	// A broken tag costs the bytes that were read in vain, and brokenTagCost more. The
	// limit on the sum keeps the time linear, and allows about a million broken tags.
	brokenTagCost    = 64
	maxBrokenTagCost = 64 << 20
)

var (
	errTooManyAttributes   = fmt.Errorf("%w: one tag has more than %d attributes", ErrTooLarge, maxAttributes)
	errTooManySyntaxErrors = fmt.Errorf("%w: its XML has too many syntax errors", ErrNotSitemap)
)

type tokenKind uint8

const (
	incomplete tokenKind = iota // the window ends within the token
	startTag
	endTag
	cdata
	comment
	instruction // <?...?>
	declaration // <!DOCTYPE ...> and the like
	brokenTag   // a "<" that starts none of the above
)

// A token is one piece of markup and the text before it. Its slices are valid until
// the next token is read.
type token struct {
	text []byte // not yet unescaped
	kind tokenKind

	// data is the name of a tag, the content of a comment or a CDATA section, or the
	// source of a declaration.
	data       []byte
	localStart int // where a tag's name goes on after its prefix and colon, or 0
	attributes []attribute

	hasIllegalChar bool
}

type attribute struct{ name, quotedValue []byte }

func (t *token) prefix() []byte { return t.data[:max(t.localStart-1, 0)] }
func (t *token) local() []byte  { return t.data[t.localStart:] }

// attribute returns the value of a start tag's attribute, not yet unescaped, or nil.
func (t *token) attribute(name string) []byte {
	for _, a := range t.attributes {
		if string(a.name) == name {
			return a.value()
		}
	}
	return nil
}

func (a attribute) value() []byte {
	v := a.quotedValue
	if len(v) >= 2 && (v[0] == '"' || v[0] == '\'') {
		v = v[1 : len(v)-1]
	}
	return content.Trim(v)
}

// A tokenizer reads XML tokens from a stream, and goes on after a syntax error.
//
// The lexer needs its input in memory, so it gets one window at a time. It accepts
// anything as a tag, and a missing quote or ">" would make it swallow the entries
// that follow. XML allows no "<" within a tag, so the tokenizer calls such a tag
// broken and starts again at that "<".
type tokenizer struct {
	token

	in    *window
	input *parse.Input // of in.data
	lexer xml.Lexer

	pos        int // where the next token starts in in.data
	end        int // where the scan of that token has stopped
	legalEnd   int // where the next character is that XML forbids, or len(in.data)
	brokenCost int
	isEmpty    bool // the start tag ends with "/>"
}

func newTokenizer(in *window) *tokenizer {
	t := &tokenizer{in: in}
	t.startWindow()
	return t
}

func (t *tokenizer) startWindow() {
	t.in.replace(0, 1) // The lexer stops at a NUL. XML forbids both characters.
	t.input = parse.NewInputBytes(t.in.data)
	t.lexer = *xml.NewLexer(t.input)
	t.pos, t.legalEnd = 0, skipLegal(t.in.data)
}

// next reads a token. An empty element gives a start tag and an end tag. The error is
// io.EOF at the end of the input, even within a token.
func (t *tokenizer) next() error {
	if t.kind == startTag && t.isEmpty {
		t.kind, t.text, t.hasIllegalChar = endTag, nil, false
		return nil
	}
	followsBrokenTag := t.kind == brokenTag
	for t.scan(); t.kind == incomplete; t.scan() {
		if len(t.attributes) > maxAttributes {
			return errTooManyAttributes
		}
		t.in.data = t.in.data[t.pos:]
		if err := t.in.extend(); err != nil {
			return err
		}
		t.startWindow()
	}

	textEnd, end := t.pos+len(t.text), t.end
	if t.kind == brokenTag {
		t.brokenCost += brokenTagCost + end - textEnd
		if t.brokenCost > maxBrokenTagCost {
			return errTooManySyntaxErrors
		}
		t.lexer = *xml.NewLexer(t.input)
		end = textEnd + len("<")
	}
	t.hasIllegalChar = false
	if t.legalEnd < end {
		t.hasIllegalChar = t.legalEnd < textEnd || t.kind != comment
		t.legalEnd = end + skipLegal(t.in.data[end:])
	}
	if followsBrokenTag {
		t.text = nil // It is the rest of that tag.
	}
	t.pos = end
	return nil
}

// takeText consumes the rest of the element whose start tag was just read, if that is
// only text and the window holds all of it. It is a shortcut for the usual case: if it
// reports false, next gives the same text and end tag.
func (t *tokenizer) takeText() ([]byte, bool) {
	rest := t.in.data[t.pos:t.legalEnd]
	textLen := bytes.IndexByte(rest, '<')
	end := textLen + len("</") + len(t.data)
	if t.isEmpty || textLen < 0 || end >= len(rest) || rest[textLen+1] != '/' || rest[end] != '>' ||
		!bytes.Equal(rest[textLen+len("</"):end], t.data) {
		return nil, false
	}
	t.pos += end + len(">")
	return rest[:textLen], true
}

// scan reads the token at t.pos, as far as the window goes.
func (t *tokenizer) scan() {
	t.kind, t.attributes = incomplete, t.attributes[:0]
	rest := t.in.data[t.pos:]
	textLen := 0
	if len(rest) == 0 || rest[0] != '<' {
		// This is many times faster than the lexer's search for the end of a text.
		if textLen = bytes.IndexByte(rest, '<'); textLen < 0 {
			return
		}
	}
	t.text = rest[:textLen]
	if !t.scanBareTag(rest[textLen:]) {
		t.lex(t.pos + textLen)
		t.end = t.input.Offset()
	}
}

// scanBareTag reads a tag that holds nothing but a name, and reports whether markup
// starts with one. Most tags are such, and once the name is checked the lexer has
// nothing to add.
func (t *tokenizer) scanBareTag(markup []byte) bool {
	kind, start := startTag, len("<")
	if len(markup) > 1 && markup[1] == '/' {
		kind, start = endTag, len("</")
	}
	end := start + t.scanName(markup[start:])
	if end == start || end == len(markup) || markup[end] != '>' {
		return false
	}
	t.kind, t.data, t.isEmpty = kind, markup[start:end], false
	t.end = t.pos + len(t.text) + end + len(">")
	return true
}

// lex reads the markup that starts at this offset of the window.
func (t *tokenizer) lex(offset int) {
	t.input.Move(offset - t.input.Offset())
	t.input.Skip()
	kind, source := t.lexer.Next()
	t.data = t.lexer.Text()
	switch kind {
	case xml.StartTagToken, xml.StartTagPIToken:
		t.kind = t.scanStartTag(source)
	case xml.EndTagToken:
		t.kind = t.scanEndTag(source)
	default:
		// If these end with the window, it is not known whether they were closed.
		switch {
		case t.input.Offset() == len(t.in.data):
		case kind == xml.CDATAToken:
			t.kind = cdata
		case kind == xml.CommentToken:
			t.kind = comment
		default:
			t.kind, t.data = declaration, source
		}
	}
}

// scanStartTag reads the rest of a tag or instruction. The lexer has read its name.
func (t *tokenizer) scanStartTag(start []byte) tokenKind {
	isName := t.checkName()
	if !isName && hasTagStart(t.data) {
		return brokenTag
	}
	for len(t.attributes) <= maxAttributes {
		kind, source := t.lexer.Next()
		switch {
		case kind == xml.ErrorToken:
			return incomplete
		case kind == xml.AttributeToken && hasTagStart(source):
			return brokenTag
		case kind == xml.AttributeToken:
			t.attributes = append(t.attributes, attribute{t.lexer.Text(), t.lexer.AttrVal()})
		case bytes.HasPrefix(start, []byte("<?")):
			return instruction
		case isName:
			t.isEmpty = kind == xml.StartTagCloseVoidToken
			return startTag
		case ascii.EqualFold(start, "<!doctype"): // The lexer knows it only in upper case.
			t.data = t.in.data[t.pos+len(t.text) : t.input.Offset()]
			return declaration
		default:
			return brokenTag
		}
	}
	return incomplete
}

func (t *tokenizer) scanEndTag(source []byte) tokenKind {
	isClosed := source[len(source)-1] == '>'
	switch {
	case isClosed && t.checkName():
		return endTag
	case isClosed, hasTagStart(t.data):
		return brokenTag
	}
	return incomplete
}

func hasTagStart(text []byte) bool { return bytes.IndexByte(text, '<') >= 0 }

// checkName reports whether t.data is a name.
func (t *tokenizer) checkName() bool { return len(t.data) > 0 && t.scanName(t.data) == len(t.data) }

// scanName returns the length of the name at the start of text, and sets t.localStart.
func (t *tokenizer) scanName(text []byte) int {
	t.localStart = 0
	for i, c := range text {
		if startsName[c] {
			continue
		}
		if i == 0 || c != ':' && c != '-' && c != '.' && !ascii.IsDigit(c) {
			return i
		}
		if c == ':' {
			t.localStart = i + 1
		}
	}
	return len(text)
}

var startsName = func() (table [256]bool) {
	for c := range table {
		table[c] = ascii.IsLetter(byte(c)) || c == '_' || c >= utf8.RuneSelf
	}
	return table
}()
