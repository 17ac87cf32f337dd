package statement

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots/internal/ascii"
)

// scanDictionary is [scan] for Content-Usage, whose statement is a dictionary as
// RFC 9651, section 4.2.2, parses it. It visits each member and then the member's
// parameters. A value is passed on as written, and is empty after a bare key.
func scanDictionary(text string, visit func(pair) bool) bool {
	c := cursor{text: text}
	for !c.done() {
		member := pair{name: c.key()}
		if member.name == "" {
			return false
		}
		if c.accept('=') {
			start := c.pos
			if !c.memberValue() {
				return false
			}
			member.value = text[start:c.pos]
		}
		if !visit(member) || !c.parameters(visit) {
			return false
		}

		c.skip(isBlank)
		if c.done() {
			break
		}
		if !c.accept(',') {
			return false
		}
		c.skip(isBlank)
		if c.done() {
			return false // a comma at the end
		}
	}
	return true
}

// A cursor is a position in a structured field. The methods that are named after
// a part of the grammar move past that part, and report whether it is valid.
type cursor struct {
	text string
	pos  int
}

func (c *cursor) done() bool { return c.pos == len(c.text) }

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	if c.done() {
		return 0
	}
	return c.text[c.pos]
}

// accept moves past the next byte if it is b.
func (c *cursor) accept(b byte) bool {
	if c.peek() != b {
		return false
	}
	c.pos++
	return true
}

// skip moves past the bytes of a class, and returns how many there were.
func (c *cursor) skip(inClass func(byte) bool) int {
	start := c.pos
	for c.pos < len(c.text) && inClass(c.text[c.pos]) {
		c.pos++
	}
	return c.pos - start
}

// key returns the key at the cursor, or "" if there is none.
func (c *cursor) key() string {
	start := c.pos
	if isLower(c.peek()) || c.peek() == '*' {
		c.skip(isKeyByte)
	}
	return c.text[start:c.pos]
}

func (c *cursor) parameters(visit func(pair) bool) bool {
	for c.accept(';') {
		c.skip(isSpace)
		p := pair{name: c.key(), parameter: true}
		if p.name == "" {
			return false
		}
		if c.accept('=') {
			start := c.pos
			if !c.bareItem() {
				return false
			}
			p.value = c.text[start:c.pos]
		}
		if !visit(p) {
			return false
		}
	}
	return true
}

// memberValue reads a bare item, or an inner list such as "(a b;c)".
func (c *cursor) memberValue() bool {
	if !c.accept('(') {
		return c.bareItem()
	}
	for {
		c.skip(isSpace)
		if c.accept(')') {
			return true
		}
		if !c.bareItem() || !c.parameters(func(pair) bool { return true }) {
			return false
		}
		if c.peek() != ' ' && c.peek() != ')' {
			return false
		}
	}
}

func (c *cursor) bareItem() bool {
	switch {
	case ascii.IsLetter(c.peek()) || c.peek() == '*':
		c.skip(isTokenByte)
		return true
	case c.accept('"'):
		return c.restOfString()
	case c.accept(':'):
		c.skip(isBase64Byte)
		return c.accept(':')
	case c.accept('?'):
		return c.accept('0') || c.accept('1')
	case c.accept('%'):
		return c.accept('"') && c.restOfDisplayString()
	case c.accept('@'): // a date
		start := c.pos
		return c.number() && !strings.Contains(c.text[start:c.pos], ".")
	}
	return c.number()
}

func (c *cursor) number() bool {
	c.accept('-')
	digits := c.skip(ascii.IsDigit)
	if !c.accept('.') {
		return 1 <= digits && digits <= 15
	}
	decimals := c.skip(ascii.IsDigit)
	return 1 <= digits && digits <= 12 && 1 <= decimals && decimals <= 3
}

func (c *cursor) restOfString() bool {
	for !c.accept('"') {
		switch {
		case c.accept('\\'):
			if !c.accept('"') && !c.accept('\\') {
				return false
			}
		case isPrintable(c.peek()):
			c.pos++
		default:
			return false
		}
	}
	return true
}

// restOfDisplayString reads UTF-8 text in which "%" and two lower-case
// hexadecimal digits stand for a byte.
func (c *cursor) restOfDisplayString() bool {
	var decoded []byte
	for !c.accept('"') {
		switch {
		case c.accept('%'):
			digits := c.text[c.pos:min(c.pos+2, len(c.text))]
			var err error
			decoded, err = hex.AppendDecode(decoded, []byte(digits))
			if err != nil || digits != ascii.ToLower(digits) {
				return false
			}
			c.pos += len(digits)
		case isPrintable(c.peek()):
			decoded = append(decoded, c.peek())
			c.pos++
		default:
			return false
		}
	}
	return utf8.Valid(decoded)
}

func isSpace(c byte) bool     { return c == ' ' }
func isBlank(c byte) bool     { return c == ' ' || c == '\t' }
func isLower(c byte) bool     { return 'a' <= c && c <= 'z' }
func isPrintable(c byte) bool { return ' ' <= c && c <= '~' }

func isKeyByte(c byte) bool {
	return isLower(c) || ascii.IsDigit(c) || c == '_' || c == '-' || c == '.' || c == '*'
}

func isTokenByte(c byte) bool {
	return ascii.IsLetter(c) || ascii.IsDigit(c) || strings.IndexByte("!#$%&'*+-.^_`|~:/", c) >= 0
}

func isBase64Byte(c byte) bool {
	return ascii.IsLetter(c) || ascii.IsDigit(c) || c == '+' || c == '/' || c == '='
}
