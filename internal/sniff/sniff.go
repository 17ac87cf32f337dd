// Package sniff recognises responses that are not what was asked for: an HTML
// page in place of a robots.txt, and a firewall's challenge in place of anything.
package sniff

import (
	"bytes"

	"github.com/robots/robots/internal/ascii"
)

// IsHTML reports whether body, which should be a robots.txt, starts with markup.
// The Content-Type does not help, since many sites serve real files as text/html.
func IsHTML(body []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(body, "\uFEFF \t\r\n"), []byte("<"))
}

// HasGroup reports whether a line of body starts with "User-agent". Crawlers obey
// such a group even if there is markup around it.
func HasGroup(body []byte) bool {
	const key = "user-agent"
	for line := range bytes.FieldsFuncSeq(body, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = bytes.TrimSpace(line)
		if len(line) > len(key) && ascii.EqualFold(string(line[:len(key)]), key) {
			return true
		}
	}
	return false
}
