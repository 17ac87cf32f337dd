package diff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

const all = "User-agent: *\n"

func parse(tb testing.TB, src string, opts ...robots.Option) *robots.File {
	tb.Helper()
	f, err := robots.Parse([]byte(src), opts...)
	require.NoError(tb, err)
	return f
}

func TestVerdicts(t *testing.T) {
	tests := []struct {
		name, before, after string
		want                []string // agent, path, old line and new line
	}{
		{"order, comments and case", all + "Disallow: /a\nAllow: /a/b", "# hi\nuser-agent: *\nallow: /a/b\n\ndisallow: /a # x", nil},
		{"redundant rules", all + "Disallow: /a", all + "Disallow: /a*\nDisallow: /a/*.pdf$\nAllow: /b\nDisallow: c\nDisallow:", nil},
		{"spelling", all + "Disallow: /é?a=/", all + "Disallow: /%c3%a9?%61=%2F", nil},
		{"a group that repeats *", all + "Disallow: /a", all + "User-agent: Googlebot\nDisallow: /a", nil},
		{"robots.txt itself", all, all + "Disallow: /robots.txt$", nil},
		{"many spellings", all + "Disallow: /a", all + "Disallow: /a\nDisallow: /a?" + strings.Repeat("x/", 50), nil},
		{"new rule", "", all + "Disallow: /a", []string{"* /a 0 2"}},
		{"anchor", all + "Disallow: /a", all + "Disallow: /a$", []string{"* /ax 2 0"}},
		{"longer by a star", all + "Allow: /a\nDisallow: /a", all + "Allow: /a\nDisallow: /a*", []string{"* /a 2 3"}},
		{"usual filler taken", all + "Disallow: /*x", all + "Disallow: /*x\nDisallow: /*b", []string{"* /yby 0 3"}},
		{"new group", all + "Disallow: /a", all + "Disallow: /a\nUser-agent: OwnBot/1\nDisallow:", []string{"OwnBot /a 2 0"}},
		{"fallback", "User-agent: msnbot\nDisallow: /a", "", []string{"msnbot /a 2 0", "bingbot /a 2 0"}},
	}
	for _, tt := range tests {
		result := Files(parse(t, tt.before), parse(t, tt.after))
		var got []string
		for _, c := range result.Verdicts {
			got = append(got, fmt.Sprint(c.Agent, " ", c.Path, " ", c.Was.Line, " ", c.Now.Line))
		}
		assert.Equal(t, tt.want, got, tt.name)
		assert.False(t, result.Incomplete, tt.name)
	}
}

func TestChosenAgents(t *testing.T) {
	before, after := parse(t, ""), parse(t, all+"Disallow: /")
	assert.Empty(t, Files(before, after, "AdsBot-Google").Verdicts)
	assert.Len(t, Files(before, after, "AdsBot-Google", "Other").Verdicts, 1)
}

func TestRecords(t *testing.T) {
	before := parse(t, all+"Crawl-delay: 5\nRequest-rate: 1/1m\nRequest-rate: 2/3\nSitemap: /a\nSitemap: /b")
	same := parse(t, "Sitemap: /b\nSitemap: /a\n"+all+"Crawl-delay: 5.0\nCrawl-delay: 1\nRequest-rate: 2/3\nRequest-rate: 1/60")
	assert.Equal(t, Result{}, Files(before, same))
	assert.Equal(t, []RecordChange{
		{CrawlDelay, "*", "5", ""},
		{RequestRate, "*", "1/60, 2/3", "1/0.5 2200-0400"},
		{VisitTime, "*", "", "0100-0230"},
		{Sitemap, "", "/a", ""},
		{Sitemap, "", "", "/c"},
	}, Files(before, parse(t, all+"Request-rate: 1/.5 2200-0400\nVisit-time: 0100-0230\nSitemap: /c\nSitemap: /b")).Records)
}

// allPaths returns every path of up to n units.
func allPaths(units []string, n int) []string {
	paths := []string{"/"}
	for start := 0; n > 0; n-- {
		end := len(paths)
		for _, p := range paths[start:end] {
			for _, u := range units {
				paths = append(paths, p+u)
			}
		}
		start = end
	}
	return paths
}

// checkAgainstBruteForce requires a true Change for each pair of lines that decides
// one of the paths differently.
func checkAgainstBruteForce(t *testing.T, before, after string, d robots.Dialect, paths []string) (complete bool) {
	t.Helper()
	a, b := parse(t, before, robots.WithDialect(d)), parse(t, after, robots.WithDialect(d))
	result := compare(a, b, []string{"*"}, workLimit/100)
	reported := make(map[[2]int]bool)
	for _, c := range result.Verdicts {
		require.NotEqual(t, a.Allowed("*", c.Path), b.Allowed("*", c.Path))
		reported[[2]int{c.Was.Line, c.Now.Line}] = true
	}
	for _, path := range paths {
		was, now := a.For("*").Explain(path), b.For("*").Explain(path)
		if was.Allowed != now.Allowed && !reported[[2]int{was.Line, now.Line}] && !result.Incomplete {
			t.Fatalf("%v: missed %s (%v, then %v) between\n%s\nand\n%s", d, path, was, now, before, after)
		}
	}
	return !result.Incomplete
}

func TestAgainstBruteForce(t *testing.T) {
	alphabets := []struct{ rule, path []string }{
		{[]string{"a", "b", "/", "*", "*"}, allPaths([]string{"a", "b", "/", "z"}, 6)},
		{[]string{"?", "/", "%2F", "%2A", "*", "$", "%", "F"}, allPaths([]string{"?", "/", "%2F", "*", "%24", "%", "F", "z"}, 4)},
		{[]string{"a", "/", "*", "/index.htm"}, allPaths([]string{"a", "/", "/index.htm", "z"}, 5)},
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for round := range 900 {
		alphabet := alphabets[round%3]
		rule := func() string {
			s := []string{"Allow: ", "Disallow: "}[rng.IntN(2)] + []string{"/", "/", "*", ""}[rng.IntN(4)]
			for range rng.IntN(5) {
				s += alphabet.rule[rng.IntN(len(alphabet.rule))]
			}
			return s + []string{"\n", "\n", "$\n"}[rng.IntN(3)]
		}
		before, after := all, all
		for range 1 + rng.IntN(8) {
			switch r := rule(); rng.IntN(4) {
			case 0:
				before += r
			case 1:
				after += r
			default:
				before, after = before+r, after+r
			}
		}
		require.True(t, checkAgainstBruteForce(t, before, after, robots.Dialect(round/3%3), alphabet.path), "%s\n%s", before, after)
	}
}

func FuzzFiles(f *testing.F) {
	f.Add("Disallow: /a*b\nAllow: /*?/", "Disallow: *b$", uint8(0))
	paths := allPaths([]string{"a", "b", "/", "?", "%2F", "0"}, 3)
	f.Fuzz(func(t *testing.T, before, after string, dialect uint8) {
		checkAgainstBruteForce(t, all+before, all+after, robots.Dialect(dialect%3), paths)
	})
}

func TestLargeFilesAreComplete(t *testing.T) {
	large := corpus.Numbered(300, "User-agent: bot%d") + all + corpus.Numbered(16000, "Disallow: /a%d/") + corpus.Numbered(8000, "Allow: /a%d/*.css$") + corpus.Numbered(8000, "Disallow: /*?p%d=")
	result := Files(parse(t, large), parse(t, large+"Disallow: /new"))
	assert.False(t, result.Incomplete)
	assert.Len(t, result.Verdicts, 301)

	result = Files(parse(t, all+corpus.Numbered(32000, "Disallow: /a%d/")), parse(t, all+corpus.Numbered(32000, "Disallow: /b%d/")))
	assert.False(t, result.Incomplete)
	assert.Len(t, result.Verdicts, 64000)
}

func TestLimitIsNeverNoChange(t *testing.T) {
	tests := [][2]string{
		{all + corpus.Numbered(2000, "Disallow: /*a%d"), all + corpus.Numbered(2000, "Disallow: /*a%d") + corpus.Numbered(2000, "Allow: /*b%d")},
		{corpus.Numbered(3000, "User-agent: bot%d") + corpus.Numbered(3000, "Disallow: /%d/"), ""},
		{"", all + "Disallow: /" + strings.Repeat("é", 4000)}, // escaped, its example is too long
	}
	for _, tt := range tests {
		assert.True(t, compare(parse(t, tt[0]), parse(t, tt[1]), nil, workLimit/20).Incomplete)
	}
}

// Each real file loses one rule, chosen at random.
func TestCorpus(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	files, incomplete := 0, 0
	for _, site := range corpus.Sites(t) {
		before := parse(t, string(site.Robots))
		require.Equal(t, Result{}, Files(before, before), site.Name)
		var rules []robots.Rule
		for _, g := range before.Groups() {
			rules = append(rules, g.Rules...)
		}
		if len(rules) == 0 || bytes.IndexByte(site.Robots, 0) >= 0 {
			continue
		}
		text := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(site.Robots)), "\n")
		n := rules[rng.IntN(len(rules))].Line
		after := parse(t, strings.Join(slices.Delete(text, n-1, n), "\n"))

		result := compare(before, after, nil, workLimit/10)
		if files++; result.Incomplete {
			incomplete++
			continue
		}
		for _, q := range site.Queries {
			if before.Allowed(q.Agent, q.URL) != after.Allowed(q.Agent, q.URL) {
				require.NotEmpty(t, result.Verdicts, "%s: %v", site.Name, q)
			}
		}
	}
	t.Logf("%d of %d are incomplete on a tenth of the limit", incomplete, files)
	assert.LessOrEqual(t, incomplete, files/100)
}
