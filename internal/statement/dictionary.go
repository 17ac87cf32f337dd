package statement

import (
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots/internal/ascii"
)

// scanDictionary is [scan] for Content-Usage, whose statement is a dictionary as
// RFC 9651, section 4.2.2, parses it. It visits each member and then the member's
// parameters. A value is passed on as written, and is empty after a bare key.
func scanDictionary(text string, visit func(Item) bool) bool {
	c := cursor{text}
	isParameter := false
	for {
		item, ok := c.item(isParameter)
		if !ok || !visit(item) {
			return false
		}
		isParameter = c.semicolon()
		if isParameter {
			continue
		}
		c.take(isBlank)
		if !c.accept(',') {
			return c.rest == ""
		}
		c.take(isBlank)
	}
}

// A cursor holds what remains of a structured field. The methods that are named after
// a part of the grammar move past that part, and report whether it is valid.
type cursor struct{ rest string }

// accept moves past the next byte if it is b.
func (c *cursor) accept(b byte) bool {
	if c.rest == "" || c.rest[0] != b {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// take moves past the bytes of a class, and returns them.
func (c *cursor) take(inClass func(byte) bool) (taken string) {
	n := 0
	for n < len(c.rest) && inClass(c.rest[n]) {
		n++
	}
	taken, c.rest = c.rest[:n], c.rest[n:]
	return taken
}

// semicolon reads what comes before a parameter.
func (c *cursor) semicolon() bool {
	if !c.accept(';') {
		return false
	}
	c.take(isSpace)
	return true
}

// item reads a member or a parameter. Only a member's value can be a list.
func (c *cursor) item(isParameter bool) (item Item, ok bool) {
	item.Name = c.take(isKeyByte)
	if isParameter {
		item.Problem = InParameter
	}
	ok = item.Name != "" && (isLower(item.Name[0]) || item.Name[0] == '*')
	if !ok || !c.accept('=') {
		return item, ok
	}
	start := c.rest
	if !isParameter && c.accept('(') {
		ok = c.restOfList()
	} else {
		ok = c.bareItem()
	}
	item.Value = start[:len(start)-len(c.rest)]
	return item, ok
}

// restOfList reads an inner list such as "(a b;c)".
func (c *cursor) restOfList() bool {
	c.take(isSpace)
	for !c.accept(')') {
		ok := c.bareItem()
		for ok && c.semicolon() {
			_, ok = c.item(true)
		}
		if !ok || c.take(isSpace) == "" {
			return ok && c.accept(')')
		}
	}
	return true
}

func (c *cursor) bareItem() bool {
	switch {
	case c.take(ascii.IsLetter) != "" || c.accept('*'):
		c.take(isTokenByte)
		return true
	case c.accept('"'):
		return c.restOfString()
	case c.accept(':'):
		c.take(isBase64Byte)
		return c.accept(':')
	case c.accept('?'):
		return c.accept('0') || c.accept('1')
	case c.accept('%'):
		return c.accept('"') && isDisplayString(c.take(isUnquoted)) && c.accept('"')
	}
	isDate := c.accept('@')
	c.accept('-')
	digits := len(c.take(ascii.IsDigit))
	if isDate || !c.accept('.') {
		return 1 <= digits && digits <= 15
	}
	decimals := len(c.take(ascii.IsDigit))
	return 1 <= digits && digits <= 12 && 1 <= decimals && decimals <= 3
}

func (c *cursor) restOfString() bool {
	for {
		c.take(func(b byte) bool { return isUnquoted(b) && b != '\\' })
		if !c.accept('\\') {
			return c.accept('"')
		}
		if !c.accept('"') && !c.accept('\\') {
			return false
		}
	}
}

// isDisplayString reports whether s is UTF-8 text in which "%" and two lower-case
// hexadecimal digits stand for a byte.
func isDisplayString(s string) bool {
	decoded, err := url.PathUnescape(s)
	for i := range len(s) - 2 {
		if s[i] == '%' && strings.ContainsAny(s[i+1:i+3], "ABCDEF") {
			return false
		}
	}
	return err == nil && utf8.ValidString(decoded)
}

func isSpace(c byte) bool        { return c == ' ' }
func isBlank(c byte) bool        { return c == ' ' || c == '\t' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUnquoted(c byte) bool     { return ' ' <= c && c <= '~' && c != '"' }
func isAlphanumeric(c byte) bool { return ascii.IsLetter(c) || ascii.IsDigit(c) }
func isKeyByte(c byte) bool {
	return isLower(c) || ascii.IsDigit(c) || strings.IndexByte("-_.*", c) >= 0
}
func isTokenByte(c byte) bool {
	return isAlphanumeric(c) || strings.IndexByte("!#$%&'*+-.^_`|~:/", c) >= 0
}
func isBase64Byte(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }
