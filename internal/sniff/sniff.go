// Package sniff recognises responses that are not what was asked for: an HTML
// page in place of a robots.txt, and a firewall's challenge in place of anything.
package sniff

import "bytes"

// IsHTML reports whether body, which should be a robots.txt, starts with markup.
// The Content-Type does not help, since many sites serve real files as text/html.
func IsHTML(body []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(body, "\uFEFF \t\r\n"), []byte("<"))
}
