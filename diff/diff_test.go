package diff

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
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
		{"a star after a name", "User-agent: Mediapartners-Google*\nDisallow: /a", "User-agent: Mediapartners-Google\nDisallow: /a", nil},
		{"rules under such a name", "User-agent: Own*\nDisallow: /a", "", []string{"Own /a 2 0"}},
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

// summarize gives one line for each change.
func summarize(result Result) []string {
	var lines []string
	for _, c := range result.Verdicts {
		lines = append(lines, fmt.Sprintf("%s %v %s allowed=%v", c.Agent, c.Dialect, c.Path, c.Now.Allowed))
	}
	for _, c := range result.Records {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s: %s > %s", c.Agent, c.Key, c.Path, c.Was, c.Now)), " "))
	}
	return lines
}

func sources(tb testing.TB, before, after string, opts Options) Result {
	tb.Helper()
	result, err := Sources([]byte(before), []byte(after), opts)
	require.NoError(tb, err)
	return result
}

func TestEachCrawlerReadsInItsDialect(t *testing.T) {
	everyGoogle := ""
	for known := range agent.Known() {
		if robots.DialectFor(known.Name) == robots.Google {
			everyGoogle += "User-agent: " + known.Name + "\nAllow: /\n"
		}
	}
	padding := strings.Repeat("#\n", 260_000)
	tests := []struct {
		name, before, after string
		want                []string
	}{
		{"all see it", all + "Disallow:", all + "Disallow: /", []string{"* rfc9309 / allowed=false"}},
		{"key by prefix", all, all + "Disallowed: /", []string{"Googlebot google / allowed=false"}},
		{"spelling", all + "Disallow: /~a", all + "Disallow: /%7Ea", []string{"Googlebot google /~a allowed=true", "Googlebot google /%7Ea allowed=false"}},
		{
			"* sees only the example", all, all + "Disallow: /a$\nDisallowed: /a**",
			[]string{"* rfc9309 /a allowed=false", "Googlebot google /a allowed=false"},
		},
		{"missing colon", all + "Disallow: /a", all + "Disallow /a", []string{"YandexBot yandex /a allowed=true"}},
		{"length of wildcards", all + "Allow: /a\nDisallow: /a*", all + "Allow: /a\nDisallow: /a*\nDisallow: /ab", []string{"YandexBot yandex /ab allowed=false"}},
		{"too large", all + "Disallow: /a", all + padding + "Disallow: /a", []string{"Googlebot google /a allowed=true", "YandexBot yandex /a allowed=true"}},
		{"a name that Google cuts", "", "User-agent: MJ12bot\nDisallow: /", []string{"MJ12bot rfc9309 / allowed=false"}},
		{"a crawler that ignores *", all + "Disallow: /a", all + "User-agent: AdsBot-Google\nDisallow: /a", []string{"AdsBot-Google google /a allowed=false"}},
		{
			"Googlebot has its own group",
			"User-agent: Googlebot\nAllow: /\n" + all, "User-agent: Googlebot\nAllow: /\n" + all + "Disallowed: /a",
			[]string{"GoogleOther google /a allowed=false"},
		},
		{
			"every known crawler of Google has its own group",
			everyGoogle + all, everyGoogle + all + "Disallowed: /a", []string{"Google-UnlistedCrawler google /a allowed=false"},
		},
		{"a sitemap that only Google reads", "Sitemaps-list: /a", "", []string{"Sitemap : /a >"}},
	}
	for _, tt := range tests {
		result := sources(t, tt.before, tt.after, Options{})
		assert.Equal(t, tt.want, summarize(result), tt.name)
		assert.False(t, result.Incomplete, tt.name)
	}
	assert.Equal(t, Result{}, sources(t, all, all+"Disallowed: /", Options{ForceDialect: true}))
	assert.Len(t, sources(t, all, all+"Disallowed: /", Options{Agents: []string{"Own"}, ForceDialect: true, Dialect: robots.Google}).Verdicts, 1)
}

// If any crawler would see a change on some path, Sources and URLs report one.
func TestNoCrawlerIsForgotten(t *testing.T) {
	lines := []string{
		"User-agent: *", "User-agent: *", "User-agent: Googlebot", "User-agent: Googlebot2", "User-agent: GoogleOther", "User-agent: msnbot",
		"User-agent: Yandex", "User-agent: YandexBot/3.0", "User-agent: Yandex/1.0", "User-agent: AdsBot-Google", "User agent: Own/2",
		"", "# note", "Crawl-delay: 1", "Disallow:", "Disallow: /", "Disallow: /a", "Disallow /b", "Disallowed: /b", "Disalow: /a",
		"Allow: /a", "Allow: /*a", "Disallow: /*b", "Allow: /index.htm",
	}
	names := []string{"Own", "Other", "Google-Other", "YandexOther", "Googlebot2", "Yandex", "msnbot"}
	for known := range agent.Known() {
		if known.Dialect != 0 || known.Fallback != "" {
			names = append(names, known.Name)
		}
	}
	paths := corpus.AllPaths(2, "a", "b")
	rng := rand.New(rand.NewPCG(7, 8))
	for range 600 {
		text := []string{lines[rng.IntN(10)]}
		for range 2 + rng.IntN(8) {
			text = append(text, lines[rng.IntN(len(lines))])
		}
		before := strings.Join(text, "\n")
		text[rng.IntN(len(text))] = lines[rng.IntN(len(lines))]
		after := strings.Join(text, "\n")

		type outcome struct {
			path    string
			allowed bool
		}
		result, reported := sources(t, before, after, Options{}), make(map[outcome]bool)
		byURL, err := URLs([]byte(before), []byte(after), paths, Options{})
		require.NoError(t, err)
		for path, r := range byURL {
			for _, c := range r.Verdicts {
				reported[outcome{path, c.Now.Allowed}] = true
			}
		}
		want := make(map[outcome]bool)
		for _, name := range names {
			dialect := robots.WithDialect(robots.DialectFor(name))
			was, now := parse(t, before, dialect).For(name), parse(t, after, dialect).For(name)
			for _, path := range paths {
				if allowed := now.Allowed(path); allowed != was.Allowed(path) {
					want[outcome{path, allowed}] = true
					require.True(t, slices.ContainsFunc(result.Verdicts, func(c Change) bool { return c.Now.Allowed == allowed }),
						"%s on %s:\n%s\n---\n%s", name, path, before, after)
				}
			}
		}
		require.Equal(t, want, reported, "%s\n---\n%s", before, after)
	}
}

func TestWholeSite(t *testing.T) {
	tests := []struct {
		before, after string
		want          bool
	}{
		{"Allow: /a\nDisallow: /b", "Disallow: /*\nAllow: /", true},
		{"Disallow: /", "", true},
		{"", "Disallow: /\nAllow: /a$", false},
		{"Disallow: /", "Disallow: /a", false},
		{"Disallow: /a", "", false},
	}
	for _, tt := range tests {
		verdicts := Files(parse(t, all+tt.before), parse(t, all+tt.after)).Verdicts
		require.NotEmpty(t, verdicts)
		assert.Equal(t, tt.want, verdicts[0].WholeSite, tt)
	}
}

func TestURLsThatCleanParamShortens(t *testing.T) {
	const rules = all + "Disallow: /cart\n"
	tests := []struct {
		agents []string
		url    string
		want   []string
	}{
		{nil, "/a?ref=1&id=2", []string{"YandexBot Clean-param /a?ref=1&id=2: /a?ref=1&id=2 > /a?id=2"}},
		{nil, "/a?sid=1", []string{"YandexBot Clean-param /a?sid=1: /a > /a?sid=1"}},
		{nil, "/a?id=2", nil},
		{[]string{"Googlebot"}, "/a?ref=1", nil},
		{[]string{"YandexBot"}, "/cart?ref=1", nil},
	}
	for _, tt := range tests {
		results, err := URLs([]byte(rules+"Clean-param: sid"), []byte(rules+"Clean-param: ref"), []string{tt.url}, Options{Agents: tt.agents})
		require.NoError(t, err)
		for _, result := range results {
			assert.Equal(t, tt.want, summarize(result), tt)
		}
	}
}

func TestURLsThatCannotBeJudged(t *testing.T) {
	results, err := URLs(nil, nil, []string{"example.com/a", "/" + strings.Repeat("a", 20_000)}, Options{})
	require.NoError(t, err)
	for url, result := range results {
		assert.Equal(t, Result{Incomplete: true}, result, "%.20s", url)
	}
}

func TestURLsAtTheWorkLimit(t *testing.T) {
	c := newComparison(nil, 1)
	c.addReading(parse(t, all+"Disallow: /"), parse(t, all+"Disallow: /\nUser-agent: Own\nAllow: /"))
	assert.Equal(t, Result{Incomplete: true}, newURLJudge(c).judge("/a", make([]decisionPair, 1)))
}

func TestUnusableInput(t *testing.T) {
	_, err := Sources(nil, make([]byte, robots.DefaultMaxSize+1), Options{})
	require.ErrorIs(t, err, robots.ErrTooLarge)
	assert.True(t, Files(parse(t, ""), parse(t, "", robots.WithDialect(robots.Google))).Incomplete)

	unreachable, err := robots.ReadResponse(503, strings.NewReader(""))
	require.Error(t, err)
	assert.True(t, Files(parse(t, ""), unreachable).Incomplete)
}

func TestStoredResult(t *testing.T) {
	result := sources(t, all+"Disallow: /\nSitemap: /\xff", all+"Disallowed: /*é\nContent-Signal: /a search=no\nSitemap: /\xfe", Options{})
	require.NotEmpty(t, result.Verdicts)
	require.NotEmpty(t, result.Records)
	type stored struct {
		Result  Result
		Options Options
	}
	want := stored{result, Options{Agents: []string{"Own"}, ForceDialect: true}}

	data, err := json.Marshal(want)
	require.NoError(t, err)
	assert.Contains(t, string(data), `"Dialect":"rfc9309"`)
	var fromJSON, fromGob stored
	require.NoError(t, json.Unmarshal(data, &fromJSON))
	assert.Equal(t, want, fromJSON)

	var buffer bytes.Buffer
	require.NoError(t, gob.NewEncoder(&buffer).Encode(want))
	require.NoError(t, gob.NewDecoder(&buffer).Decode(&fromGob))
	assert.Equal(t, want, fromGob)
}

func TestChosenAgents(t *testing.T) {
	before, after := parse(t, ""), parse(t, all+"Disallow: /")
	assert.Empty(t, Files(before, after, "AdsBot-Google").Verdicts)
	assert.Len(t, Files(before, after, "AdsBot-Google", "Other").Verdicts, 1)
}

// checkAgainstBruteForce requires a true Change for each pair of lines that decides
// one of the paths differently.
func checkAgainstBruteForce(t *testing.T, before, after string, d robots.Dialect, paths []string) (complete bool) {
	t.Helper()
	a, b := parse(t, before, robots.WithDialect(d)), parse(t, after, robots.WithDialect(d))
	result := compareFiles(a, b, []string{"*"}, workLimit/100)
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
		{[]string{"a", "b", "/", "*", "*"}, corpus.AllPaths(6, "a", "b", "/", "z")},
		{[]string{"?", "/", "%2F", "%2A", "*", "$", "%", "F"}, corpus.AllPaths(4, "?", "/", "%2F", "*", "%24", "%", "F", "z")},
		{[]string{"a", "/", "*", "/index.htm"}, corpus.AllPaths(5, "a", "/", "/index.htm", "z")},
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
	f.Add("Clean-param: a&b /*c\nContent-Usage: /a* search=n", "User-agent: __usage_ai-training\nContent-Signal: /*b ai-train=no\nAllow: /a", uint8(1))
	paths := corpus.AllPaths(3, "a", "b", "/", "?", "%2F", "0")
	f.Fuzz(func(t *testing.T, before, after string, dialect uint8) {
		checkAgainstBruteForce(t, all+before, all+after, robots.Dialect(dialect%3), paths)

		c, err := parseSources([]byte(before), []byte(after), Options{})
		require.NoError(t, err)
		c.budget.Left = workLimit / 100
		for _, change := range c.run().Records {
			require.NotEqual(t, change.Was, change.Now)
		}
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
		{"", "Clean-param: " + strings.ReplaceAll(corpus.Numbered(1000, "p%d"), "\n", "&") + " /" + strings.Repeat("a", 8000)},
		{"", all + "Disallow: /" + strings.Repeat("é", 4000)}, // escaped, its example is too long
	}
	for _, tt := range tests {
		assert.True(t, compareFiles(parse(t, tt[0]), parse(t, tt[1]), nil, workLimit/20).Incomplete)
	}
}

// Each real file loses one rule, chosen at random.
func TestCorpus(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	files, incomplete := 0, 0
	for _, site := range corpus.Sites(t) {
		before := parse(t, string(site.Robots))
		require.Equal(t, Result{}, sources(t, string(site.Robots), string(site.Robots)+"\n# a comment", Options{}), site.Name)
		var rules []robots.Rule
		for _, g := range before.Groups() {
			rules = append(rules, g.Rules...)
		}
		if len(rules) == 0 || bytes.IndexByte(site.Robots, 0) >= 0 {
			continue
		}
		text := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(site.Robots)), "\n")
		n := rules[rng.IntN(len(rules))].Line
		edited := strings.Join(slices.Delete(text, n-1, n), "\n")
		after := parse(t, edited)

		c, err := parseSources(site.Robots, []byte(edited), Options{})
		require.NoError(t, err)
		c.budget.Left = workLimit / 10
		result := c.run()
		files++
		if result.Incomplete {
			incomplete++
			continue
		}
		for _, q := range site.Queries {
			if robots.DialectFor(q.Agent) == robots.RFC9309 && before.Allowed(q.Agent, q.URL) != after.Allowed(q.Agent, q.URL) {
				require.NotEmpty(t, result.Verdicts, "%s: %v", site.Name, q)
			}
		}
	}
	t.Logf("%d of %d are incomplete on a tenth of the limit", incomplete, files)
	assert.LessOrEqual(t, incomplete, files/100)
}

func TestOutrankedRuleWithManySlashesIsComplete(t *testing.T) {
	const before = "User-agent: *\nAllow: /shop\nDisallow: /shop*?\nDisallow: /\n"
	assert.Zero(t, Files(parse(t, before), parse(t, before+"Disallow: /*?u="+strings.Repeat("x/", 40))))
}

func TestManyBlocksAboveSharedRulesAreComplete(t *testing.T) {
	before := corpus.Numbered(1000, "User-agent: bot%d\nCrawl-delay: 5") + "User-agent: *\n" + corpus.Numbered(5000, "Disallow: /a%d/")
	result := Files(parse(t, before), parse(t, before+"Allow: /a1/b"))
	assert.False(t, result.Incomplete)
	assert.Len(t, result.Verdicts, 1001)
}
