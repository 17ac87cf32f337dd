package metascan

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"
)

// An Element is a start tag, or a title with its text.
type Element struct {
	Tag        atom.Atom
	RawText    string // of a title, in the page's encoding and with its character references
	InHead     bool
	InNoscript bool
	End        int // the number of bytes of the page up to the end of the tag

	attrs []attribute
}

type attribute struct{ key, value []byte }

// Attr returns the value of the attribute with this lower-case key, or "".
func (e *Element) Attr(key string) string {
	value, _ := e.LookupAttr(key)
	return value
}

// LookupAttr is like Attr, and also reports whether the attribute is present.
func (e *Element) LookupAttr(key string) (string, bool) {
	for _, a := range e.attrs {
		if string(a.key) == key {
			return string(a.value), true
		}
	}
	return "", false
}

// readAttrs reads the attributes of z's current token.
func (e *Element) readAttrs(z *html.Tokenizer, from encoding.Encoding) {
	// The tag must be decoded before its character references are expanded,
	// because those are in UTF-8 already.
	if from != nil && slices.ContainsFunc(z.Raw(), isNotASCII) {
		if decoded, err := from.NewDecoder().Bytes(z.Raw()); err == nil {
			z = html.NewTokenizer(bytes.NewReader(decoded))
			z.Next()
		}
	}
	for more := true; more; {
		var a attribute
		a.key, a.value, more = z.TagAttr()
		e.attrs = append(e.attrs, a)
	}
}

func isNotASCII(c byte) bool { return c >= utf8.RuneSelf }
