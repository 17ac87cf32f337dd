package sitemap

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/robots/robots/internal/ascii"
)

const (
	maxAttributes = 1000      // in one tag
	maxBrokenTags = 1_000_000 // in one file
)

var (
	errTooManyAttributes   = fmt.Errorf("%w: one tag has more than %d attributes", ErrTooLarge, maxAttributes)
	errTooManySyntaxErrors = fmt.Errorf("%w: its XML has too many syntax errors", ErrNotSitemap)
)

type tokenKind uint8

const (
	startTag tokenKind = iota
	endTag
	cdata
	comment
	instruction // <?...?>
	doctype
	brokenTag // a "<" that starts none of the above, and all up to the next "<"
)

// A token is one piece of markup and the text before it. Its slices are valid until
// the next token is read.
type token struct {
	text []byte // not yet unescaped
	kind tokenKind

	data       []byte // the name of a tag, or what other markup holds
	localStart int    // where a tag's name goes on after its prefix and colon, or 0
	attributes []attribute
	isEmpty    bool // the start tag ends with "/>"

	hasIllegalChar bool
}

type attribute struct{ name, value []byte }

func (t *token) prefix() []byte { return t.data[:max(t.localStart-1, 0)] }
func (t *token) local() []byte  { return t.data[t.localStart:] }

// attribute returns the value of a start tag's attribute, not yet unescaped, or nil.
func (t *token) attribute(name string) []byte {
	for _, a := range t.attributes {
		if string(a.name) == name {
			return a.value
		}
	}
	return nil
}

// A tokenizer reads XML tokens from a stream. Unlike encoding/xml, it goes on after a
// syntax error. XML allows no "<" within a tag, so a tag that lacks a quote or its ">"
// is broken, and the next "<" starts another token.
type tokenizer struct {
	token

	in         *window
	legal      int // so many bytes of in.data are known to be characters that XML allows
	brokenTags int
}

// next reads a token. An empty element gives a start tag and an end tag. The error is
// io.EOF at the end of the input, even within a token.
func (t *tokenizer) next() error {
	if t.isEmpty {
		t.token = token{kind: endTag, data: t.data, localStart: t.localStart, attributes: t.attributes[:0]}
		return nil
	}
	rest, ok := t.cut(t.in.data)
	for ; !ok; rest, ok = t.cut(t.in.data) {
		if err := t.in.extend(); err != nil {
			return err
		}
	}
	if len(t.attributes) > maxAttributes {
		return errTooManyAttributes
	}
	if t.kind == brokenTag {
		if t.brokenTags++; t.brokenTags > maxBrokenTags {
			return errTooManySyntaxErrors
		}
	}

	size := len(t.in.data) - len(rest)
	if t.legal < size {
		t.legal = skipLegal(t.in.data)
	}
	t.hasIllegalChar = t.legal < len(t.text) || t.legal < size && t.kind != comment
	t.in.data, t.legal = rest, t.legal-size
	return nil
}

// takeText consumes the rest of the element whose start tag was just read, if that is
// only text and the window holds all of it. It is a shortcut for the usual case: if it
// reports false, next gives the same text and end tag.
func (t *tokenizer) takeText() (text []byte, ok bool) {
	legal := t.in.data[:max(t.legal, 0)]
	start := bytes.IndexByte(legal, '<')
	size := start + len("</") + len(t.data) + len(">")
	if t.isEmpty || start < 0 || size > len(legal) || legal[start+1] != '/' || legal[size-1] != '>' ||
		!bytes.Equal(legal[start+len("</"):size-1], t.data) {
		return nil, false
	}
	t.in.data, t.legal = t.in.data[size:], t.legal-size
	return legal[:start], true
}

// cut reads the token at the start of data, and returns what follows it. It reports
// false if data does not hold the whole token.
func (t *token) cut(data []byte) (rest []byte, ok bool) {
	start := 0
	if !hasPrefix(data, "<") { // The search is not worth its cost if there is no text.
		if start = bytes.IndexByte(data, '<'); start < 0 {
			return nil, false
		}
	}
	t.text, t.attributes = data[:start], t.attributes[:0]
	if rest, ok = t.cutTag(data[start+len("<"):]); ok {
		return rest, true
	}
	t.attributes = t.attributes[:0]
	return t.cutOther(data[start+len("<"):])
}

// cutTag reads a start tag or an end tag. The markup starts after the "<".
func (t *token) cutTag(markup []byte) (rest []byte, ok bool) {
	t.kind = startTag
	if hasPrefix(markup, "/") {
		t.kind, markup = endTag, markup[len("/"):]
	}
	n := t.scanName(markup)
	t.data, rest = markup[:n], markup[n:]
	switch {
	case n == 0 || len(rest) == 0:
		return nil, false
	case rest[0] == '>':
		return rest[len(">"):], true
	case t.kind == endTag:
		return bytes.CutPrefix(skipXMLSpace(rest), []byte(">"))
	case isXMLSpace(rest[0]):
		rest = t.cutAttributes(rest)
	}
	if rest, t.isEmpty = bytes.CutPrefix(rest, []byte("/>")); t.isEmpty {
		return rest, true
	}
	return bytes.CutPrefix(rest, []byte(">"))
}

// cutAttributes reads up to the end of a tag, and returns the rest of markup from there,
// or nil if the tag has no end. As in HTML, a value may be missing or lack its quotes.
func (t *token) cutAttributes(markup []byte) []byte {
	tag, _, _ := bytes.Cut(markup, []byte("<"))
	for rest := skipXMLSpace(tag); len(rest) > 0; rest = skipXMLSpace(rest) {
		if hasPrefix(rest, ">") || hasPrefix(rest, "/>") {
			return markup[len(tag)-len(rest):]
		}
		var name, value []byte
		name, rest = cutWord(rest, '=')
		if rest = skipXMLSpace(rest); hasPrefix(rest, "=") {
			value, rest = cutValue(skipXMLSpace(rest[len("="):]))
		}
		if len(t.attributes) <= maxAttributes {
			t.attributes = append(t.attributes, attribute{name, trimSpace(value)})
		}
	}
	return nil
}

// cutValue cuts text after the value of an attribute, and removes any quotes from that.
func cutValue(text []byte) (value, rest []byte) {
	if hasPrefix(text, `"`) || hasPrefix(text, "'") {
		value, rest, _ = bytes.Cut(text[1:], text[:1])
		return value, rest
	}
	return cutWord(text, ' ')
}

// cutWord cuts text before white space, the end of a tag, or the byte stop.
func cutWord(text []byte, stop byte) (word, rest []byte) {
	for i, c := range text {
		if c == stop || isXMLSpace(c) || c == '>' || hasPrefix(text[i:], "/>") {
			return text[:i], text[i:]
		}
	}
	return text, nil
}

// cutOther is like cutTag for any markup that is not a tag.
func (t *token) cutOther(markup []byte) (rest []byte, ok bool) {
	if content, ok := bytes.CutPrefix(markup, []byte("![CDATA[")); ok {
		return t.cutSection(cdata, content, "]]>")
	}
	if content, ok := bytes.CutPrefix(markup, []byte("!--")); ok {
		return t.cutSection(comment, content, "-->")
	}
	source, _, isWhole := bytes.Cut(markup, []byte("<"))
	inside, _, isClosed := bytes.Cut(source, []byte(">"))
	switch isDoctype := ascii.HasPrefixFold(markup, "!doctype"); {
	case isDoctype && bytes.Contains(inside, []byte("[")): // Declarations follow, which may hold tags.
		return t.cutSection(doctype, markup, "]")
	case isDoctype && isClosed:
		return t.cutSection(doctype, markup, ">")
	case hasPrefix(markup, "?") && isClosed:
		return t.cutSection(instruction, markup, ">")
	}
	t.kind = brokenTag
	return markup[len(source):], isWhole
}

// cutSection reads markup of this kind up to its end mark.
func (t *token) cutSection(kind tokenKind, markup []byte, end string) (rest []byte, ok bool) {
	t.kind = kind
	t.data, rest, ok = bytes.Cut(markup, []byte(end))
	return rest, ok
}

// scanName returns the length of the name at the start of text, and sets t.localStart.
func (t *token) scanName(text []byte) int {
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

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func isXMLSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

func skipXMLSpace(text []byte) []byte {
	for len(text) > 0 && isXMLSpace(text[0]) {
		text = text[1:]
	}
	return text
}
