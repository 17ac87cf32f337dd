// Package metascan finds the meta elements of an HTML document as it streams by.
//
// The tokenizer of x/net/html leaves some decisions to the tree builder, which
// holds the whole page in memory and gives up on deep nesting. This package
// makes just the three decisions that bear on meta elements: where the head
// ends, what lies in a template, and where SVG or MathML changes the syntax.
package metascan

import (
	"bytes"
	"io"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/robots/robots/internal/ascii"
)

// Scan calls found for each meta element that has a name and a content. It
// returns r's error, if that is not io.EOF.
func Scan(r io.Reader, found func(name, content string, inHead bool)) error {
	s := scanner{z: html.NewTokenizer(r), found: found, inHead: true}
	for {
		switch token := s.z.Next(); token {
		case html.ErrorToken:
			if err := s.z.Err(); err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
				return err
			}
			return nil
		case html.StartTagToken, html.SelfClosingTagToken:
			s.start(s.tag(len("<")), token == html.SelfClosingTagToken)
		case html.EndTagToken:
			if s.inHead || s.templates > 0 || len(s.foreign) > 0 {
				s.end(s.tag(len("</")))
			}
		case html.TextToken:
			if s.inHead && !s.inRawText && s.templates == 0 && len(bytes.Trim(s.z.Raw(), " \t\n\f\r")) > 0 {
				s.inHead = false
			}
		case html.CommentToken, html.DoctypeToken:
		}
	}
}

type scanner struct {
	z     *html.Tokenizer
	found func(name, content string, inHead bool)

	inHead    bool
	inRawText bool // within the head: the text is a title's, a script's or a style's
	templates int  // open template elements

	// The open svg and math elements, and those within them that hold HTML again.
	foreign []atom.Atom
}

// maxForeign bounds the work for an end tag. No real page comes near it.
const maxForeign = 32

// tag returns the current tag, or 0 if it cannot matter. It reads the raw token,
// since Tokenizer.TagName allocates.
func (s *scanner) tag(start int) atom.Atom {
	raw := s.z.Raw()[start:]
	if !s.inHead && len(s.foreign) == 0 && !mattersInBody(raw) {
		return 0
	}
	var name [len("foreignobject") + 1]byte
	n := 0
	for ; n < len(name) && n < len(raw) && raw[n] != '>' && raw[n] != '/' && !ascii.IsSpace(raw[n]); n++ {
		name[n] = ascii.Lower(raw[n])
	}
	return atom.Lookup(name[:n])
}

// mattersInBody reports whether raw may start with meta, math, noscript, svg or template.
func mattersInBody(raw []byte) bool {
	first, second := raw[0]|0x20, raw[1]|0x20 // a name and its ">" are at least two bytes
	return first == 'm' || first == 'n' && second == 'o' || first == 's' && second == 'v' || first == 't' && second == 'e'
}

func (s *scanner) start(tag atom.Atom, selfClosing bool) {
	if s.inForeign() && !isHTMLOnly(tag) {
		s.z.NextIsNotRawText() // or <svg><title/> would swallow the page
		if !selfClosing && (isForeignRoot(tag) || holdsHTML(tag)) {
			s.push(tag)
		}
		return
	}
	s.leaveForeign()

	switch tag {
	case atom.Meta:
		if s.templates == 0 {
			s.meta()
		}
	case atom.Noscript:
		s.z.NextIsNotRawText()
	case atom.Template:
		s.templates++
	case atom.Title, atom.Script, atom.Style, atom.Noframes:
		s.inRawText = true
	case atom.Html, atom.Head, atom.Base, atom.Basefont, atom.Bgsound, atom.Link:
	default:
		s.inHead = s.inHead && s.templates > 0
		if isForeignRoot(tag) && !selfClosing {
			s.push(tag)
		}
	}
}

func (s *scanner) end(tag atom.Atom) {
	s.inRawText = false
	switch {
	case tag == atom.Template && s.templates > 0:
		s.templates--
		s.leaveForeign()
	case tag == atom.Body || tag == atom.Html || tag == atom.Br:
		s.inHead = s.inHead && s.templates > 0
	case isHTMLOnly(tag) || tag == atom.Button:
		s.leaveForeign() // the parent of an svg that was never closed
	default:
		for i, open := range slices.Backward(s.foreign) {
			if open == tag {
				s.setForeign(s.foreign[:i])
				break
			}
		}
	}
}

func (s *scanner) meta() {
	var name, content []byte
	for more := true; more; {
		var key, value []byte
		switch key, value, more = s.z.TagAttr(); string(key) {
		case "name":
			name = value
		case "content":
			content = value
		}
	}
	if len(name) > 0 && len(content) > 0 {
		s.found(string(name), string(content), s.inHead)
	}
}

func (s *scanner) inForeign() bool {
	return len(s.foreign) > 0 && isForeignRoot(s.foreign[len(s.foreign)-1])
}

func (s *scanner) push(tag atom.Atom) {
	if len(s.foreign) < maxForeign {
		s.setForeign(append(s.foreign, tag))
	}
}

func (s *scanner) leaveForeign() {
	for s.inForeign() {
		s.setForeign(s.foreign[:len(s.foreign)-1])
	}
}

func (s *scanner) setForeign(open []atom.Atom) {
	s.foreign = open
	s.z.AllowCDATA(len(open) > 0)
}

func isForeignRoot(tag atom.Atom) bool { return tag == atom.Svg || tag == atom.Math }

// holdsHTML reports whether tag is what the HTML standard calls an integration point.
func holdsHTML(tag atom.Atom) bool {
	switch tag {
	case atom.Foreignobject, atom.Desc, atom.Title, atom.Mi, atom.Mo, atom.Mn, atom.Ms, atom.Mtext:
		return true
	default:
		return false
	}
}

// isHTMLOnly reports whether tag ends foreign content (HTML standard, "The rules
// for parsing tokens in foreign content").
func isHTMLOnly(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Blockquote, atom.Body, atom.Br, atom.Center, atom.Code, atom.Dd, atom.Div,
		atom.Dl, atom.Dt, atom.Em, atom.Embed, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Head, atom.Hr, atom.I, atom.Img, atom.Li, atom.Listing, atom.Menu, atom.Meta, atom.Nobr,
		atom.Ol, atom.P, atom.Pre, atom.Ruby, atom.S, atom.Small, atom.Span, atom.Strong, atom.Strike,
		atom.Sub, atom.Sup, atom.Table, atom.Tt, atom.U, atom.Ul, atom.Var:
		return true
	default:
		return false
	}
}
