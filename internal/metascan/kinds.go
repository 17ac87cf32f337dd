package metascan

import "golang.org/x/net/html/atom"

// belongsInHead reports whether tag can occur without ending the head.
func belongsInHead(tag atom.Atom) bool {
	switch tag {
	case atom.Html, atom.Head, atom.Base, atom.Basefont, atom.Bgsound, atom.Link, atom.Meta,
		atom.Noframes, atom.Noscript, atom.Script, atom.Style, atom.Template, atom.Title:
		return true
	default:
		return false
	}
}

// holdsRawText reports whether html.Tokenizer reads the content of tag as text.
func holdsRawText(tag atom.Atom) bool {
	switch tag {
	case atom.Iframe, atom.Noembed, atom.Noframes, atom.Noscript, atom.Plaintext,
		atom.Script, atom.Style, atom.Textarea, atom.Title, atom.Xmp:
		return true
	default:
		return false
	}
}

func isForeignRoot(tag atom.Atom) bool { return tag == atom.Svg || tag == atom.Math }

// holdsHTML reports whether tag is an SVG or MathML element whose content is HTML.
// The HTML standard calls these integration points.
func holdsHTML(tag atom.Atom) bool {
	switch tag {
	case atom.Foreignobject, atom.Desc, atom.Title, atom.Mi, atom.Mo, atom.Mn, atom.Ms, atom.Mtext:
		return true
	default:
		return false
	}
}

// endsForeignContent reports whether tag closes any open SVG or MathML (HTML
// standard, "The rules for parsing tokens in foreign content").
func endsForeignContent(tag atom.Atom) bool {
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
