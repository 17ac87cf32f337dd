package origin

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// Package net/url refuses a path with a stray "%", such as "/sale/100%". If a path
// has a character that needs an escape, net/url decodes the escapes that are there,
// so "/é%2Fb" would become another page. The functions in this file only add escapes.

// Escape returns a URL, or a reference without a scheme, as it can be sent, without a
// fragment. It returns any other text unchanged.
func Escape(ref string) string {
	site, rest := "", ref
	if scheme, _ := CutScheme(ref); scheme != "" {
		var ok bool
		if site, rest, ok = Split(ref); !ok {
			return ref
		}
	}
	path, query := cutQuery(rest)
	return site + EscapePath(path) + EscapeQuery(query)
}

// EscapePath percent-encodes the bytes that cannot be sent in a path, including each "%"
// that does not start an escape.
func EscapePath(path string) string { return escape(path, true) }

// EscapeQuery percent-encodes the bytes that cannot be sent in a query.
func EscapeQuery(query string) string { return escape(query, false) }

// HasStrayPercent reports whether path has a "%" that does not start an escape.
func HasStrayPercent(path string) bool {
	for i := range len(path) {
		if isStrayPercent(path[i:]) {
			return true
		}
	}
	return false
}

func escape(s string, isPath bool) string {
	const hex = "0123456789ABCDEF"
	var b strings.Builder
	copied := 0
	for i := range len(s) {
		if c := s[i]; isAlwaysUnsafe(c) || isPath && (isUnsafeInPath(c) || isStrayPercent(s[i:])) {
			b.WriteString(s[copied:i])
			b.Write([]byte{'%', hex[c>>4], hex[c&0xf]})
			copied = i + 1
		}
	}
	if copied == 0 {
		return s
	}
	b.WriteString(s[copied:])
	return b.String()
}

func isAlwaysUnsafe(c byte) bool { return c <= ' ' || c >= 0x7f || c == '"' || c == '<' || c == '>' }

func isUnsafeInPath(c byte) bool {
	return c == '\\' || c == '^' || c == '`' || c == '{' || c == '|' || c == '}'
}

// isStrayPercent reports whether s starts with a "%" that two hexadecimal digits do not follow.
func isStrayPercent(s string) bool {
	return s[0] == '%' && (len(s) < 3 || !isHex(s[1]) || !isHex(s[2]))
}

func isHex(c byte) bool { return ascii.IsDigit(c) || 'a' <= ascii.Lower(c) && ascii.Lower(c) <= 'f' }
