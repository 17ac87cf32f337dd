package lint

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/internal/printable"
)

const all = "User-agent: *\n"

// summary lists position, severity and code, and then any fix or path.
func summary(src string) string {
	var list []string
	for _, f := range Check([]byte(src)) {
		list = append(list, strings.TrimSpace(fmt.Sprintf("%d:%d %v %s %s%s", f.Line, f.Column, f.Severity, f.Code, f.Fix, f.Path)))
	}
	return strings.Join(list, " | ")
}

var findings = map[string]string{
	"<!doctype html>\n<style>\ncolor: red\n</style>\nHost down": "1:1 error html-page",
	all + "Disallow: /a\n<br>":                                  "3:1 warning html-page",
	"\xff\xfeH\x00i\x00:\x00":                                   "1:1 error utf-16 | 1:1 hint unknown-key",
	"U\x00s\x00e\x00r\x00\n\x00":                                "1:1 error utf-16",

	all + " disalow : /a # c":                        "2:2 warning misspelt-key  Disallow : /a # c",
	all + "Disallowed: /a":                           "2:1 error misspelt-key Disallow: /a",
	all + "Crawl delay: 5":                           "2:1 error misspelt-key Crawl-delay: 5",
	all + "License: /terms.xml":                      "2:1 hint unknown-key",
	all + "Disаllow: /каталог":                       "2:4 error look-alike Disallow: /каталог",
	all + "Disallow： /a":                             "2:9 error look-alike Disallow: /a",
	all + "\uFEFFDisallow: /a":                       "2:1 error invisible-space Disallow: /a",
	all + "Disallow:\u00a0/a":                        "2:10 warning invisible-space Disallow: /a",
	all + "Disallow\t/a":                             "2:9 warning missing-colon Disallow: /a",
	all + "Disallow; /a":                             "2:9 error missing-colon Disallow: /a",
	"User-agent: * Disallow: /a":                     "1:15 error two-records User-agent: *\nDisallow: /a",
	all + "/a":                                       "2:1 warning not-a-record",
	"https://a.test/sitemap.xml":                     "1:1 warning not-a-record Sitemap: https://a.test/sitemap.xml",
	"Hello, robots":                                  "1:1 hint not-a-record # Hello, robots",
	"Crawl-delay: 1":                                 "1:1 error before-any-agent",
	"User-agent: Googlebot Slurp":                    "1:13 warning agent-list User-agent: Googlebot\nUser-agent: Slurp",
	"User-agent: *bot*":                              "1:13 warning agent-wildcard User-agent: bot",
	"User-agent:":                                    "1:12 error agent-name",
	"User-agent: Googlebot Image":                    "1:13 warning agent-name",
	"User-agent: Mozilla/5.0 (compatible; OwnBot/1)": "1:13 hint agent-name User-agent: OwnBot",

	all + "Nofollow: /a":                 "2:1 warning obsolete",
	"Host: пример.рф":                    "1:1 hint obsolete | 1:7 warning needs-punycode Host: xn--e1afmkfd.xn--p1ai",
	all + "Crawl-delay: 0,5":             "2:14 warning invalid-value Crawl-delay: 0.5",
	all + "Request-rate: 10":             "2:15 warning invalid-value",
	all + "Visit-time: night":            "2:13 warning invalid-value",
	all + "Content-Signal: search=maybe": "2:17 warning invalid-value",
	"Sitemap: //a.test/map.xml":          "1:10 warning relative-sitemap",

	all + "Disallow: ?sort=":                            "2:11 error no-leading-slash Disallow: /*?sort=",
	all + "Disallow: https://a.test/b":                  "2:11 error full-url Disallow: /b",
	all + "Disallow: https://a.test/":                   "2:11 error full-url",
	all + "Disallow: /a$/b":                             "2:13 warning dollar-inside",
	all + "Disallow: /*?$filter=":                       "2:14 hint dollar-inside",
	all + "Disallow: /a, /b /c":                         "2:15 warning several-paths Disallow: /a\nDisallow: /b\nDisallow: /c",
	all + "Disallow: /app#!/admin":                      "2:15 warning cut-at-hash",
	all + "Disallow: /é\nDisallow: /%C3%A9":             "3:11 hint duplicate",
	all + "Disallow: /a\nDisallow: /a*":                 "2:11 hint never-decides",
	all + "Disallow: /robots.txt$":                      "2:11 hint never-decides",
	all + "Allow: /a/b$\nDisallow: /*a*/*b":             "2:8 warning never-decides",
	all + "Crawl-delay: 1\nUser-agent: b\nDisallow: /b": "3:13 warning fused-group | 4:11 hint dialects-differ /b",

	all + "Disallow: /a\nUser-agent: b\nDisallow: /b":    "3:13 hint drops-star-rules /a",
	all + "Disallow: /a\nUser-agent: b\nCrawl-delay: 1":  "3:13 warning drops-star-rules /a",
	all + "Disallow: /*":                                 "2:11 warning site-blocked /",
	all + "Disallow: /\nUser-agent: Googlebot\nAllow: /": "2:11 hint site-blocked /",
	"User-agent: Googlebot\nDisallow: /":                 "2:11 warning site-blocked /",
	all + "Disallow: /*.js$":                             "2:11 warning assets-blocked /x.js",
	all + "Disallow: /wp-includes/":                      "2:11 hint assets-blocked /wp-includes/site.css",
	all + "Disallow: /app/js":                            "2:11 hint assets-blocked /app/js/site.css",
	all + "Crawl-delay: 60":                              "2:14 hint long-delay",
	all + "Crawl-delay: 3600":                            "2:14 warning long-delay",
	all + "Allow: /page\nDisallow: /*.htm":               "3:11 hint dialects-differ /pagex.htm",
	all + "Disallow: /d\nAllow: /d/index.html":           "2:11 hint dialects-differ /d/",
	"User-agent: Googlebot2\nDisallow: /a":               "2:11 hint dialects-differ /a",
}

func TestFindings(t *testing.T) {
	for src, want := range findings {
		assert.Equal(t, want, summary(src), src)
	}
}

func TestSoundFilesAreQuiet(t *testing.T) {
	for _, src := range []string{
		"",
		"\uFEFF# note\r\n\r\nuser-agent:*\r\ndisallow:\r\n",
		all + "Disallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n\nSitemap: https://example.com/wp-sitemap.xml\n",
		all + "Disallow: /index.php?route=account/login\nDisallow: /wiki/Sitemap:Main\nDisallow: /a#\nCrawl-delay: 10",
		all + "Content-Signal: search=yes, ai-train=no\nAllow: /\n\nUser-agent: GPTBot\nUser-agent: Sogou web spider\nDisallow: /",
		all + "Disallow: /assets/\nAllow: /assets/*.css\nAllow: /assets/*.js\nClean-param: a&b /c*",
		// The second /a repeats the first for one crawler, but is all that the other has.
		"User-agent: a\nDisallow: /a\nUser-agent: a\nUser-agent: b\nDisallow: /a",
	} {
		assert.Empty(t, summary(src), src)
	}
}

func TestMarkedMistakes(t *testing.T) {
	src, err := os.ReadFile("testdata/mistakes.txt")
	require.NoError(t, err)
	found := Check(src)
	for i, text := range strings.Split(string(src), "\n") {
		assert.Equal(t, strings.HasSuffix(text, "#!"), slices.ContainsFunc(found, func(f Finding) bool { return f.Line == i+1 }), text)
	}
}

func TestFixesMend(t *testing.T) {
	for src := range findings {
		for _, f := range Check([]byte(src)) {
			if f.Fix != "" {
				lines := strings.Split(src, "\n")
				lines[f.Line-1] = f.Fix
				assert.NotContains(t, summary(strings.Join(lines, "\n")), f.Code, src)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	// 14 bytes, then lines of 20: byte 512,000 is in line 25,601.
	assert.Equal(t, "25601:1 error too-large", summary(all+corpus.Numbered(32000, "Disallow: /a%06d/")))

	many := Check([]byte(all + corpus.Numbered(5000, "Disallow: a%d")))
	require.Len(t, many, maxPerKind+1)
	assert.Equal(t, Incomplete, many[maxPerKind].Code)

	assert.Contains(t, summary(all+corpus.Numbered(9000, "Allow: /*a%d")+corpus.Numbered(9000, "Disallow: /*b%d")), "1:1 hint incomplete")
	assert.Contains(t, summary(strings.Repeat("\n", 5<<20)), "1:1 hint incomplete")
}

// Every code is documented, and has a case above or in TestLimits.
func TestCodes(t *testing.T) {
	source, err := os.ReadFile("lint.go")
	require.NoError(t, err)
	docs, err := os.ReadFile("../docs/lint.md")
	require.NoError(t, err)
	tested := fmt.Sprint(findings, TooLarge, " ", Incomplete)
	codes := regexp.MustCompile(`Code = "(.+)"`).FindAllStringSubmatch(string(source), -1)
	require.NotEmpty(t, codes)
	for _, m := range codes {
		assert.Contains(t, string(docs), "| `"+m[1]+"` |")
		assert.Contains(t, tested, m[1])
	}
}

func checkWellFormed(t *testing.T, src []byte) []Finding {
	t.Helper()
	found := Check(src)
	for _, f := range found {
		require.True(t, f.Line > 0 && f.Column > 0, f)
		require.Equal(t, printable.String(f.Message), f.Message)
	}
	return found
}

func TestCorpus(t *testing.T) {
	sites, failing := corpus.Sites(t), 0
	for _, site := range sites {
		found := checkWellFormed(t, site.Robots)
		if slices.ContainsFunc(found, func(f Finding) bool { return f.Severity > Hint }) {
			failing++
		}
	}
	t.Logf("%d of %d files have a warning or an error", failing, len(sites))
	assert.Less(t, failing, len(sites)/4)
}

func FuzzCheck(f *testing.F) {
	for src := range findings {
		f.Add([]byte(src))
	}
	f.Fuzz(func(t *testing.T, src []byte) { checkWellFormed(t, src) })
}
