package page

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/robots/robots/internal/charset"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/metascan"
)

// prescanSize is how far into a page a meta element still decides the encoding of
// the elements before it.
const prescanSize = 4096

// chooseEncoding sets the encoding from the label in the Content-Type and from
// the start of the body. It returns the body for the scanner.
func (d *document) chooseEncoding(body *bufio.Reader, label string) io.Reader {
	head, _ := body.Peek(prescanSize) // an error comes again when the body is read
	switch utf16 := charset.UTF16(label); {
	case content.HasBOM(head):
		d.encodingKnown = true // the scanner obeys the mark
	case utf16 != nil && bytes.IndexByte(head[:min(len(head), sniffSize)], 0) >= 0:
		d.encodingKnown = true
		return utf16.NewDecoder().Reader(body)
	case utf16 == nil && d.setEncoding(label): // without zero bytes, the markup is not in UTF-16
		d.encodingKnown = true
	default:
		// In HTML, a meta element overrides the XML declaration.
		d.encodingKnown = d.setEncoding(charset.OfXML(head)) && d.scanner.XHTML
	}
	if !d.encodingKnown && bytes.ContainsFunc(head, isNotASCII) {
		prescan := metascan.Scanner{XHTML: d.scanner.XHTML, Visit: func(e *metascan.Element) error {
			if d.obeyMeta(e); d.encodingKnown {
				return io.EOF
			}
			return nil
		}}
		_, _ = prescan.Scan(bytes.NewReader(head)) // so few bytes cannot pass a limit
	}
	return body
}

// obeyMeta sets the encoding if it is still unknown and e declares it.
func (d *document) obeyMeta(e *metascan.Element) {
	if d.encodingKnown || e.Tag != atom.Meta {
		return
	}
	d.encodingKnown = d.setEncoding(strings.TrimSuffix(e.Attr("charset"), "/")) ||
		keyword(e.Attr("http-equiv")) == "content-type" && d.setEncoding(charset.OfContentType(e.Attr("content")))
}

// setEncoding sets the encoding of a page whose markup is readable as ASCII. It
// reports whether the label is known.
func (d *document) setEncoding(label string) bool {
	declared, known := charset.Lookup(label)
	if known {
		d.scanner.Encoding = declared
	}
	return known
}

func isNotASCII(c rune) bool { return c >= utf8.RuneSelf }
