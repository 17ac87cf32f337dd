package main

import (
	"bufio"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/robots/robots/diff"
	"github.com/robots/robots/internal/printable"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type result struct {
	stdout, stderr string
	status         status
}

// capture runs f in an app with the given standard input.
func capture(stdin string, f func(*app)) result {
	var stdout, stderr strings.Builder
	a := &app{stdin: strings.NewReader(stdin), stdout: bufio.NewWriter(&stdout), stderr: &stderr}
	f(a)
	a.stdout.Flush()
	return result{stdout.String(), stderr.String(), a.status}
}

func run(t *testing.T, stdin, args string) result {
	t.Helper()
	return capture(stdin, func(a *app) { a.status = a.run(t.Context(), strings.Fields(args)) })
}

// sites starts servers and returns replacers from their names to their URLs, and back.
func sites(t *testing.T) (expand, abbreviate *strings.Replacer) {
	t.Helper()
	pages := map[string]string{
		"/robots.txt": "User-agent: Googlebot\nDisallow: /old\nDisallow: /private\n\nUser-agent: *\nDisallow: /private\nSitemap: /gone.xml\n",
		"/":           "<html><title>Home</title>",
		"/old":        "<html><meta name=robots content='noindex, \x1b[2J'>",
		"/private":    "<html><p><meta name=googlebot content=nofollow>",
	}
	handlers := map[string]http.HandlerFunc{
		"SITE": func(w http.ResponseWriter, r *http.Request) {
			if pages[r.URL.Path] == "" {
				w.WriteHeader(http.StatusNotFound)
			}
			fmt.Fprint(w, pages[r.URL.Path])
		},
		"BARE": http.NotFound,
		"DOWN": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	}
	var there, back []string
	for name, h := range handlers {
		s := httptest.NewServer(h)
		t.Cleanup(s.Close)
		// The same length keeps tables aligned.
		there, back = append(there, name, s.URL), append(back, s.URL, ("http://" + strings.ToLower(name) + ".example:8080")[:len(s.URL)])
	}
	return strings.NewReplacer(there...), strings.NewReplacer(back...)
}

func TestGolden(t *testing.T) {
	const check = "check -file testdata/robots.txt "
	const hostile = "/\x1b[2J\u009b\xff=1;=2"
	expand, abbreviate := sites(t)
	for name, commands := range map[string][]string{
		"help": {"", "-h", "check -h", "help lint", "diff -h", "audit -h"},
		"misuse": {
			"fetch", "check -nope", check, check + "-json -csv /", check + "-dialect bing /", check + "-agent a,b /", check + "example.com/cart /",
			"check /cart", "check -file testdata/none.txt /", "check -file -", "lint", "diff testdata/robots.txt",
		},
		"check": {
			check + "-agent Googlebot -agent YandexBot /page.htm https://ann:pw@example.com/cart?id=1 /news " + hostile,
			check + "/page.htm -dialect yandex -agent Googlebot",
			check + "-json /news " + hostile,
			check + "-csv -agent =Bot /news " + hostile,
			"check -agent Googlebot SITE/old BARE/old SITE/",
			"check -json DOWN/ SITE/",
		},
		"lint": {"lint ../../lint/testdata/mistakes.txt", "lint -json testdata/robots.txt", "lint SITE BARE DOWN"},
		"diff": {
			"diff testdata/robots.txt testdata/edited.txt",
			"diff testdata/robots.txt testdata/edited.txt -json -agent bingbot",
			"diff -blocked -agent Own testdata/edited.txt testdata/robots.txt",
			"diff -blocked SITE BARE",
			"diff testdata/robots.txt testdata/robots.txt",
		},
		"audit": {
			"audit SITE/ SITE/old SITE/private DOWN/ BARE/",
			"audit -own-site -json SITE/private",
			"audit -csv -agent bingbot SITE/old SITE/private",
		},
	} {
		var got strings.Builder
		for _, args := range commands {
			r := run(t, "", expand.Replace(args))
			fmt.Fprintf(&got, "$ robots %s\n%s%sexit %d\n\n", printable.String(args), r.stdout, r.stderr, r.status)
			for line := range strings.SplitSeq(strings.ReplaceAll(r.stdout+r.stderr, "\t", ""), "\n") {
				assert.Equal(t, printable.String(line), line, args)
			}
		}
		path, text := filepath.Join("testdata", name+".golden"), abbreviate.Replace(got.String())
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), text, name)
	}
}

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

func TestOversizedFile(t *testing.T) {
	src := strings.Repeat("\n", 5<<20)
	assert.Equal(t, result{"", "robots: - is larger than the limit of 4 MiB\n", failed}, run(t, src, "check -file - /"))
	assert.Equal(t, clean, run(t, src, "check -file - -agent Googlebot /").status)
}

func TestIncompleteDiff(t *testing.T) {
	for _, out := range []*format{{}, {json: true}} {
		got := capture("", func(a *app) { a.writeDiff(diff.Result{Incomplete: true}, out, false) })
		assert.Equal(t, failed, got.status)
		assert.NotContains(t, got.stdout, "no change")
		assert.Contains(t, got.stderr, "incomplete")
	}
}

func TestTerminal(t *testing.T) {
	expand, _ := sites(t)
	got := capture("", func(a *app) {
		a.colour, a.progress = true, true
		a.run(t.Context(), strings.Fields(expand.Replace("check SITE/ SITE/private")))
	})
	assert.Contains(t, got.stdout, "\x1b[31mblocked\x1b[0m")
	assert.Equal(t, "\r1 of 2 URLs\r2 of 2 URLs\r\x1b[K", got.stderr)

	env := map[string]string{}
	getenv := func(name string) string { return env[name] }
	assert.True(t, wantsColour(true, getenv))
	assert.False(t, wantsColour(false, getenv))
	env["NO_COLOR"] = "1"
	assert.False(t, wantsColour(true, getenv))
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
