package syntax

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/dialect"
)

const noLimit = 1 << 20

// scan returns describe's result for each line of src.
func scan(src string, id dialect.ID, describe func(*Scanner) string) []string {
	var s Scanner
	var lines []string
	for s.Reset([]byte(src), id, noLimit); s.Scan(); {
		lines = append(lines, describe(&s))
	}
	return lines
}

func TestSplit(t *testing.T) {
	tests := []struct {
		id         dialect.ID
		text       string
		kind       Kind
		key, value string
		colon      bool
	}{
		{dialect.RFC9309, " \t", Blank, "", "", false},
		{dialect.RFC9309, " # Allow: /", Comment, "", "", false},
		{dialect.RFC9309, "some words # c", Junk, "some words", "", false},
		{dialect.RFC9309, ": /a", Junk, ": /a", "", false},
		{dialect.RFC9309, "Other : a:b", Unknown, "Other", "a:b", true},
		{dialect.RFC9309, "Disallow:/a#b", Disallow, "Disallow", "/a", true},
		{dialect.RFC9309, " dissallow : /a b ", Disallow, "dissallow", "/a b", true},
		{dialect.RFC9309, "Sitemap https://a.test/s", Sitemap, "Sitemap", "https://a.test/s", false},
		{dialect.RFC9309, "LICENSE: /l", License, "LICENSE", "/l", true},
		{dialect.RFC9309, "License MIT", Junk, "License MIT", "", false},
		{dialect.RFC9309, "Allow: /a\x00b", Allow, "Allow", "/a\x00b", true},
		{dialect.Google, "Disallowed: /a", Disallow, "Disallowed", "/a", true},
		{dialect.Google, "Hostname: a", Unknown, "Hostname", "a", true},
		{dialect.Google, "\xef\xbbAllow: /a\x00b", Allow, "Allow", "/a", true},
		{dialect.Yandex, "\uFEFFAllow: /a\x00b", Allow, "Allow", "/a", true},
		{dialect.Yandex, "\xef\xbbAllow: /a", Unknown, "\xef\xbbAllow", "/a", true},
		{dialect.Yandex, "Disalow: /a", Unknown, "Disalow", "/a", true},
		{dialect.Yandex, "Disallow /a", Junk, "Disallow /a", "", false},
	}
	for _, tt := range tests {
		got := scan(tt.text, tt.id, func(s *Scanner) string {
			return fmt.Sprintf("%d %q %q %v", s.Kind, s.Key(), s.Value(), s.HasColon())
		})
		assert.Equal(t, []string{fmt.Sprintf("%d %q %q %v", tt.kind, tt.key, tt.value, tt.colon)}, got, "%q", tt.text)
	}
}

func TestLineEnds(t *testing.T) {
	got := scan("a\r\n\n\rb\rc", dialect.RFC9309, func(s *Scanner) string { return string(s.Raw()) })
	assert.Equal(t, []string{"a\r\n", "\n", "\r", "b\r", "c"}, got)
}

func TestTracker(t *testing.T) {
	lines := []struct{ text, standard, yandex string }{ // the group, the block, and "<" in markup
		{"Crawl-delay: 1", "-1 -1", "-1 -1"},
		{"User-agent: a", "0 0", "0 0"},
		{"junk", "0 0", "0 0"},
		{"User-agent: b", "0 0", "0 0"},
		{"# comment", "0 0", "0 0"},
		{"User-agent: c", "0 0", "2 2"},
		{"License: /l", "0 0", "2 2"},
		{"User-agent: d", "0 0", "3 3"},
		{"Crawl-delay: 1", "0 0", "3 3"},
		{"User-agent: e", "0 4", "4 4"},
		{"<br>", "0 4 <", "4 4 <"},
		{"Crawl-delay: 1", "0 4 <", "4 4 <"},
		{"Disallow:", "0 4", "4 4"},
		{"User-agent: f", "5 5", "5 5"},
	}
	var src string
	var standard, yandex []string
	for _, l := range lines {
		src += l.text + "\n"
		standard, yandex = append(standard, l.standard), append(yandex, l.yandex)
	}
	place := func(s *Scanner) string {
		return fmt.Sprint(s.Group, s.Block) + map[bool]string{true: " <"}[s.InMarkup]
	}
	assert.Equal(t, standard, scan(src, dialect.RFC9309, place))
	assert.Equal(t, yandex, scan(src, dialect.Yandex, place))
}

func TestExtensionInMarkupIsUnknown(t *testing.T) {
	got := scan("<p>\nLicense: MIT", dialect.RFC9309, func(s *Scanner) string { return s.Kind.Key() })
	assert.Equal(t, []string{"", ""}, got)
}

// Each row of the table must be complete, and each spelling must lead back to it.
func TestRecordKinds(t *testing.T) {
	for k := range kindCount {
		isPlainLine := k == Blank || k == Comment || k == Junk || k == Unknown
		require.Equal(t, !isPlainLine, k.IsRecord(), "kind %d needs a row in specs", k)
	}
	for k := range Records() {
		spec := k.Spec()
		assert.Equal(t, k == UserAgent, spec.Scope == NoScope, spec.Key)
		for _, key := range append([]string{spec.Key}, spec.Misspellings...) {
			assert.Equal(t, k, KindIn([]byte(strings.ToUpper(key)), dialect.RFC9309.Traits()), key)
		}
	}
}

func TestHasRecord(t *testing.T) {
	for src, want := range map[string]bool{
		"": false, "# note": false, "Please wait": false, "Status: pending": false, "Host: unreachable": false, "Allow me": false, "Sitemap: /s": true,
		"<pre>\nUser-agent: *": true, "<script>\nhost: h,": false, "<p>\nAllow cookies\nHost: a.test": false,
	} {
		assert.Equal(t, want, HasRecord([]byte(src)), src)
	}
}

func FuzzScan(f *testing.F) {
	f.Add([]byte("User-agent: *\r\n<p>\rDisallow /a#b\n\x00"), uint8(0))
	f.Fuzz(func(t *testing.T, src []byte, id uint8) {
		var s Scanner
		var raw []byte
		for s.Reset(src, dialect.ID(id)%dialect.Count, noLimit); s.Scan(); {
			require.True(t, bytes.Contains(s.Text, s.Key()) && bytes.Contains(s.Text, s.Value()))
			raw = append(raw, s.Raw()...)
		}
		if len(src) > 0 && src[0] < 0x80 && len(src) < dialect.EngineLimit {
			require.Equal(t, src, raw)
		}
	})
}
