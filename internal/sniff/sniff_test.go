package sniff

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKindOf(t *testing.T) {
	for want, files := range map[Kind][]string{
		RobotsTxt: {
			"", "\uFEFF# Nothing yet.\r\n", "Host: example.com\nHello", "Sitemap: /map.xml", "User-agent *\nDisallow /\nThanks!",
			"<b>Warning</b>\nUser-agent: *\nDisallow: /",
		},
		HTML:     {"<!doctype html><p>Home", "\n<html>\nHost: example.com\n</html>"},
		RichText: {"{\\rtf1\\ansi\n\\f0 User-agent: *\\\nDisallow: /a}"},
		Other:    {"Not found", "Host unreachable", `{"error": 404}`, "\x1f\x8b\x08\x00", "GET / HTTP/1.1\nHost: example.com"},
	} {
		for _, src := range files {
			assert.Equal(t, want, KindOf([]byte(src)), "%q", src)
		}
	}
}
