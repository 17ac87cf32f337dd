package lint

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/internal/dialect"
)

func TestFix(t *testing.T) {
	for src, want := range map[string]string{
		// Everything that is not fixed keeps its bytes.
		"\uFEFFUseragent: *\r\n# caf\xe9\r\n\tDisallow:a/ # c\rjunk \n\nAllow: b/": "\uFEFFUser-agent: *\r\n# caf\xe9\r\n\tDisallow:/a/ # c\rjunk \n\nAllow: /b/",
		// New lines get the line end of the line that they come from, or else the file's.
		"User-agent: *\r\nDisallow: /a/, /b/": "User-agent: *\r\nDisallow: /a/\r\nDisallow: /b/",
		all + "Disallow: /a/, /b/\r# c\n":     all + "Disallow: /a/\rDisallow: /b/\r# c\n",
		// An exception to a rule is the purpose of an Allow line.
		all + "Disallow: /a\nAlow: /a/b\n": all + "Disallow: /a\nAllow: /a/b\n",
		// Google already reads this rule, so correcting the key costs nothing.
		all + "Disalow: /css/\n": all + "Disallow: /css/\n",
		// One fix can uncover another.
		"User-agent: * Disallow: a/\n": all + "Disallow: /a/\n",
		all + "Disalow: a/\n":          all + "Disallow: /a/\n",
		// Each of these is safe alone, and together they would close the site.
		"User-agen: *\nDisallop: /\n": all + "Disallop: /\n",
	} {
		result, err := Fix([]byte(src))
		require.NoError(t, err)
		assert.Equal(t, want, string(result.Text))
	}
}

func TestFixReportsOriginalLines(t *testing.T) {
	result, err := Fix([]byte("User-agent: * Disallow: a/\nDisalow: b/\n"))
	require.NoError(t, err)
	assert.Equal(t, []Change{
		{1, TwoRecords, "User-agent: * Disallow: a/", "User-agent: *\nDisallow: a/"},
		{1, NoLeadingSlash, "Disallow: a/", "Disallow: /a/"},
		{2, MisspeltKey, "Disalow: b/", "Disallow: b/"},
		{2, NoLeadingSlash, "Disallow: b/", "Disallow: /b/"},
	}, result.Changes)
	require.Len(t, result.Effect.Verdicts, 2)
	assert.Equal(t, "/b/", result.Effect.Verdicts[1].Path)
}

// Only Yandex ignores this misspelling.
func TestFixReportsEffectInEveryDialect(t *testing.T) {
	result, err := Fix([]byte(all + "Disalow: /a\n"))
	require.NoError(t, err)
	require.Len(t, result.Effect.Verdicts, 1)
	assert.Equal(t, "YandexBot", result.Effect.Verdicts[0].Agent)
}

func TestFixInventsNoCrawler(t *testing.T) {
	result, err := Fix([]byte("User-agent: Google Bot\nCrawl-delay: 1\nDisallow: /a\n"))
	require.NoError(t, err)
	require.NotEmpty(t, result.Effect.Verdicts)
	for _, c := range result.Effect.Verdicts {
		assert.True(t, agent.IsObeyed(c.Agent), c.Agent)
	}
	for _, c := range result.Effect.Records {
		assert.True(t, agent.IsObeyed(c.Agent), c.Agent)
	}
}

func TestHarmfulFixesAreNotOffered(t *testing.T) {
	for src, reason := range map[string]string{
		all + "Disallop: /":      "block the home page",
		all + "Disallow:\u00a0/": "block the home page",
		all + "Disallow /":       "block the home page for more crawlers", // Yandex needs the colon
		all + "Disallow: /a\nUser agent: Yandex\nDisallow: /b":     `let "YandexBot" fetch "/a"`,
		"User-agent: * Disallow: /":                                "block the home page",
		"User-agent: google\nDisallow: /":                          "block the home page",
		"User-agent: OneBot, bingbot\nDisallow: /":                 "block the home page",
		"User-agen: *\nDisallow: /\nAllow: /$":                     "block most pages",
		"User-agent: Yandex Bot\nDisallow: /a":                     `let "Yandex" fetch "/a"`,
		all + "Disallow: .js":                                      "block styles or scripts",
		all + "Disallow: /a\nUser-agent: Google bot\nDisallow: /b": `let "Googlebot" fetch "/a"`,
		all + "Disallow: /a\nUser-agent: b, c\nDisallow: /b":       `let "c" fetch "/a"`,
	} {
		var messages string
		for _, f := range Check([]byte(src)) {
			assert.Empty(t, f.Fix, src)
			messages += f.Message
		}
		assert.Contains(t, messages, "would "+reason, src)
	}
}

func TestFarReachingFixesNeedReview(t *testing.T) {
	for _, src := range []string{
		"User-agent: OneBot, TwoBot\nDisallow: /",                      // closes the site to TwoBot
		all + "Disallow: /\nAlow: /",                                   // opens a closed site
		all + "Disallow: /a\nUser-agen: b\nDisallow: /a\nDisallow: /b", // takes /b away from *
		"User-agent: Googlebot\nAlow: /\n" + all + "Disallow: /a",      // takes /a away from Googlebot
		all + "Disallow: /a/\nAllow: a/",                               // contradicts a rule
		all + "Disallow: index.php",
		all + "Disallow: wp-content/",
		all + "Disallow: /administrator/\nDisallow: media/",
		all + "Disallow: map.xml" + sitemapLine,
		all + "Crawl delay: 3600",
		all + "Content-Signals: ai-train=yes",
		all + "Content-Signal ai-train=yes",
		all + "Content-Signal: search=yes; ai-train=no",
	} {
		found := Check([]byte(src))
		i := slices.IndexFunc(found, func(f Finding) bool { return f.Fix != "" })
		require.GreaterOrEqual(t, i, 0, src)
		assert.False(t, found[i].AutoFix, src)
	}
}

func TestFixRefuses(t *testing.T) {
	const broken = all + "Disallow: a/\n"
	for reason, src := range map[string]string{
		"UTF-16":       "\xff\xfe" + strings.Join(strings.Split(broken, ""), "\x00") + "\x00",
		"HTML":         "<html>\nDisallow: a\n",
		"XML sitemap":  "<urlset>",
		"larger":       broken + strings.Repeat("#", dialect.EngineLimit),
		"would become": broken + strings.Repeat("#", dialect.EngineLimit-len(broken)),
	} {
		result, err := Fix([]byte(src))
		require.ErrorIs(t, err, ErrCannotFix)
		assert.ErrorContains(t, err, reason)
		assert.Nil(t, result.Text)
	}
}

func TestFixIsNotBoundByTheListLimit(t *testing.T) {
	result, err := Fix([]byte(all + corpus.Numbered(2*maxReports, "Disalow: a%d/")))
	require.NoError(t, err)
	assert.Equal(t, all+corpus.Numbered(2*maxReports, "Disallow: /a%d/"), string(result.Text))
}

func TestLimitOfTrials(t *testing.T) {
	found := Check([]byte(corpus.Numbered(100, "User-agent: bot%d") + corpus.Numbered(100, "Disallow: /a%d/") + strings.Repeat("Alow: /\n", 50)))
	assert.NotEmpty(t, found[0].Fix)
	assert.Empty(t, found[49].Fix)
	assert.Contains(t, found[49].Message, "take too long to test")

	// A short file is costly too, if each trial must guess at many misspelt keys.
	found = Check([]byte(all + strings.Repeat("Alow: /\n", 900)))
	assert.NotEmpty(t, found[0].Fix)
	assert.Contains(t, found[800].Message, "take too long to test")
}

func TestFixDoesNotRepeatIndentation(t *testing.T) {
	src := all + strings.Repeat(" ", 1000) + "Disallow: " + strings.Repeat("/a/ ", 1000)
	found := Check([]byte(src))
	i := slices.IndexFunc(found, func(f Finding) bool { return f.Code == SeveralPaths })
	require.GreaterOrEqual(t, i, 0)
	assert.Less(t, len(found[i].Fix), 4*len(src))
}

func TestFixesRemoveTheirFinding(t *testing.T) {
	for src := range findings {
		for _, f := range Check([]byte(src)) {
			if f.Fix != "" {
				assert.NotContains(t, summary(string(withFix([]byte(src), f))), f.Code, src)
			}
		}
	}
}

// splitLines splits text after each line end. It does not use the scanner.
func splitLines(text []byte) []string {
	var lines []string
	start := 0
	for i, c := range text {
		if c == '\n' || c == '\r' && !bytes.HasPrefix(text[i:], []byte("\r\n")) {
			lines, start = append(lines, string(text[start:i+1])), i+1
		}
	}
	return append(lines, string(text[start:]))
}

// withFix applies one fix as a user would.
func withFix(src []byte, f Finding) []byte {
	lines := splitLines(src)
	lines[f.Line-1] = f.Fix + "\n"
	return []byte(strings.Join(lines, ""))
}

// requireStillOpen fails if a crawler loses the home page, in any dialect.
func requireStillOpen(t *testing.T, before, after []byte, crawlers []string) {
	t.Helper()
	for id := range dialect.Count {
		was, now := parse(before, id), parse(after, id)
		for _, crawler := range crawlers {
			if was.Allowed(crawler, "/") && !now.Allowed(crawler, "/") {
				require.Failf(t, "the site is closed", "to %q in dialect %d:\n%q\n%q", crawler, id, before, after)
			}
		}
	}
}

// checkFixProperties tests the promises about fixes, and reports whether Fix changed src.
func checkFixProperties(t *testing.T, src []byte) bool {
	t.Helper()
	original := bytes.Clone(src)
	result, err := Fix(src)
	require.Equal(t, original, src)
	if err != nil {
		return false
	}

	found := Check(src)
	for _, f := range found {
		if f.Fix != "" {
			requireStillOpen(t, src, withFix(src, f), []string{"*", "Googlebot", "bingbot", "YandexBot"})
		}
	}
	if len(result.Changes) == 0 {
		require.Equal(t, string(src), string(result.Text))
		require.False(t, slices.ContainsFunc(found, func(f Finding) bool { return f.AutoFix }))
		return false
	}

	crawlers := slices.Concat([]string{"*"}, readDocument(result.Text).groups.Names)
	for known := range agent.Known() {
		crawlers = append(crawlers, known.Name)
	}
	requireStillOpen(t, src, result.Text, crawlers)

	requireBlocksAreSpeltOut(t, src, result.Effect)

	again, err := Fix(result.Text)
	require.NoError(t, err)
	require.Empty(t, again.Changes, "%q", src)

	// The lines that are not listed as changed are still there, in order.
	rest := splitLines(result.Text)
	for i, line := range splitLines(src) {
		if line == "" || slices.ContainsFunc(result.Changes, func(c Change) bool { return c.Line == i+1 }) {
			continue
		}
		next := slices.Index(rest, line)
		require.GreaterOrEqual(t, next, 0, "line %d of %q is lost", i+1, src)
		rest = rest[next+1:]
	}
	return true
}

// sampleFiles returns n seeded random files, made of lines from the table of findings
// and of lines that close or open a site.
func sampleFiles(n int) [][]byte {
	risky := []string{
		"User-agent: *", "User-agen: *", "Useragent: Googlebot", "User-agent: Bing bot", "User-agent: a, b", "User-agent: Yandex",
		"Disallow: /", "Disalow: /", "Disallop: /", "Disallow /", "Disallow:", "Disalow:", "Allow: /", "Alow: /", "Allow /$", "Allow: a/", "",
	}
	var pool []string
	for _, src := range slices.Sorted(maps.Keys(findings)) {
		pool = append(pool, strings.Split(src, "\n")...)
	}
	random := rand.New(rand.NewPCG(3, 4))
	files := make([][]byte, n)
	for i := range files {
		for range 2 + random.IntN(8) {
			from := [][]string{risky, pool}[random.IntN(2)]
			lineEnd := []string{"\n", "\n", "\r\n", "\r"}[random.IntN(4)]
			files[i] = append(files[i], from[random.IntN(len(from))]+lineEnd...)
		}
	}
	return files
}

func TestFixRandomFiles(t *testing.T) {
	changed := 0
	for _, src := range sampleFiles(1500) {
		checkWellFormed(t, src)
		if checkFixProperties(t, src) {
			changed++
		}
	}
	assert.Greater(t, changed, 500)
}

func TestFixCorpus(t *testing.T) {
	sites, changed := corpus.Sites(t), 0
	for _, site := range sites {
		if checkFixProperties(t, site.Robots) {
			changed++
		}
	}
	t.Logf("Fix changes %d of %d files", changed, len(sites))
	assert.Positive(t, changed)
}
