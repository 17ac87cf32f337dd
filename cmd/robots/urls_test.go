package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/robots/robots/internal/printable"
)

func TestURLLists(t *testing.T) {
	const args, plain = "check -file testdata/robots.txt", "https://example.com/cart,1\nhttps://example.com/é\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	want := run(t, plain, args)
	require.Equal(t, found, want.status)
	for _, list := range []string{
		"\uFEFF" + plain, utf16, strings.ReplaceAll(plain, "\n", "\r\n\r\n"), strings.ReplaceAll(plain, "\n", " \t\r "),
		"URL\n" + plain, "Pages, to check\n" + plain, "URL, Status\n" + strings.ReplaceAll(plain, "\n", ", 200\n"),
		"\n\"Page / address\"\n\"https://example.com/cart,1\"\nhttps://example.com/é",
		"No.,Address,Links/page\n1,\"https://example.com/cart,1\",5\n,,\n2,https://example.com/é,6\n",
		"Address\tStatus\nhttps://example.com/cart,1\t200\nhttps://example.com/é\t200\n",
	} {
		got := run(t, list, args)
		assert.Equal(t, want.stdout, got.stdout, "%q", list)
		assert.Equal(t, want.status, got.status, "%q", list)
	}

	for _, bad := range []string{"example.com/news", "www.example.com", "http:/news", "/a /b", "https://example.com/a\t200", "https://a b/"} {
		got := run(t, bad+"\n"+plain+"URL\n", args)
		assert.Equal(t, want.stdout, got.stdout, bad)
		assert.Equal(t, failed, got.status)
		assert.Regexp(t, `^robots: line 1: ".*" (is not a URL[,:]|holds more).*\nrobots: line 4: "URL" is not a URL`, got.stderr)
	}
}

func TestUnquotedSeparatorIsNotACut(t *testing.T) {
	got := run(t, "URL,Status\nhttps://example.com/a,b.htm,200\n", "check -file testdata/robots.txt")
	assert.Empty(t, got.stdout)
	assert.Contains(t, got.stderr, `line 2: "https://example.com/a,b.htm,200" has more columns`)
	assert.Equal(t, failed, got.status)
}

func FuzzURLList(f *testing.F) {
	f.Add("a,b\n1,\"/x\"\r\nhttps://example.com/\x1b")
	f.Fuzz(func(t *testing.T, list string) {
		got := run(t, list, "check -csv -file testdata/robots.txt")
		for line := range strings.SplitSeq(got.stdout+got.stderr, "\n") {
			require.Equal(t, printable.String(line), line)
		}
	})
}
