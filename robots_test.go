package robots_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

var dialects = []robots.Dialect{robots.RFC9309, robots.Google, robots.Yandex}

func parse(tb testing.TB, src string, opts ...robots.Option) *robots.File {
	tb.Helper()
	f, err := robots.Parse([]byte(src), opts...)
	require.NoError(tb, err)
	return f
}

// A fileCase asserts the fields that it has.
type fileCase struct {
	ID, Robots, Agent, URL string
	Bytes                  []byte `json:"robots_b64"`
	Dialect                robots.Dialect

	Allowed             *bool
	Line                *int
	CrawlDelay          json.RawMessage `json:"crawl_delay"`
	Sitemaps            *[]string
	Host, Clean, Locate *string
	Signals             map[string]string
}

func (c fileCase) src() string { return c.Robots + string(c.Bytes) }

func (c fileCase) run(t *testing.T) {
	f := parse(t, c.src(), robots.WithDialect(c.Dialect))
	if c.Allowed != nil {
		assert.Equal(t, *c.Allowed, f.Allowed(c.Agent, c.URL))
		assert.Equal(t, *c.Allowed, f.For(c.Agent, "NoSuchBot").Explain(c.URL).Allowed, "by way of the directory")
	}
	if c.Line != nil {
		assert.Equal(t, *c.Line, f.For(c.Agent).Explain(c.URL).Line)
	}
	if c.CrawlDelay != nil {
		got := "null"
		if d, ok := f.For(c.Agent).CrawlDelay(); ok {
			got = fmt.Sprint(d.Seconds())
		}
		assert.JSONEq(t, string(c.CrawlDelay), got)
	}
	if c.Sitemaps != nil {
		assert.Equal(t, *c.Sitemaps, f.Sitemaps())
	}
	if c.Host != nil {
		assert.Equal(t, *c.Host, f.Host())
	}
	if c.Clean != nil {
		assert.Equal(t, *c.Clean, f.Clean(c.URL))
	}
	for name, want := range c.Signals {
		assert.Equal(t, want, f.For(c.Agent).Signal(name, c.URL).String(), name)
	}
	if c.Locate != nil {
		got, err := robots.Locate(c.URL)
		assert.Equal(t, *c.Locate, got)
		assert.Equal(t, got == "", err != nil)
	}
}

func fileCases(tb testing.TB) []fileCase {
	return corpus.Lines[fileCase](tb, "testdata/robotstxt.jsonl")
}

func TestCases(t *testing.T) {
	for _, c := range fileCases(t) {
		t.Run(c.ID, c.run)
	}
}

func TestGoogleSuite(t *testing.T) {
	for _, c := range corpus.Lines[fileCase](t, corpus.Path(t, "google-suite.jsonl")) {
		t.Run(c.ID, c.run)
	}
}

func TestCorpus(t *testing.T) {
	for _, site := range corpus.Sites(t) {
		google := parse(t, string(site.Robots), robots.WithDialect(robots.Google))
		standard := parse(t, string(site.Robots))
		for range 40 { // enough for every index to be built
			for _, q := range site.Queries {
				if d := google.For(q.Agent).Explain(q.URL); d.Allowed != q.Google || d.Line != q.GoogleLine {
					t.Fatalf("%s: %+v: Google dialect gives %v", site.Name, q, d)
				}
				if q.RFC9309 != nil && *q.RFC9309 != standard.Allowed(q.Agent, q.URL) {
					t.Fatalf("%s: %+v: got %v", site.Name, q, standard.For(q.Agent).Explain(q.URL))
				}
			}
		}
		checkReadAgrees(t, site.Robots, iotest.HalfReader)
	}
}

func TestLines(t *testing.T) {
	const all = "User-agent: *\n"
	tests := []struct {
		name, src, path string
		allowed         [3]bool // by dialect
	}{
		{"no colon", all + "Disallow /a", "/a", [3]bool{false, false, true}},
		{"no colon, but one in the value", all + "Disallow /a:b", "/a:b", [3]bool{false, true, true}},
		{"no colon, three words", all + "Disallow /a b", "/a b", [3]bool{true, true, true}},
		{"no colon, two-word key", "User agent *\nDisallow: /a", "/a", [3]bool{false, true, true}},
		{"longer key", all + "Disallowed: /a", "/a", [3]bool{true, false, true}},
		{"spaces and case", " \tuSER-aGENT\t: *\n DISALLOW :\t/a \t#", "/a", [3]bool{}},
		{"Kelvin sign is no K", "User-agent: Example\u212Abot\nDisallow: /", "/a", [3]bool{true, true, true}},
		{"NUL", all + "Disallow: /a\x00b", "/a", [3]bool{true, false, false}},
		{"long line", all + "Disallow: /a" + strings.Repeat("*", 17000) + "b", "/a", [3]bool{true, false, true}},
		{"part of a mark", "\xef\xbb" + all + "Disallow: /a", "/a", [3]bool{true, false, true}},
		{"mark before a comment", "\uFEFF#x\n" + all + "Disallow: /a", "/a", [3]bool{}},
		{"blank between agents", all + "\nUser-agent: b\nDisallow: /a", "/a", [3]bool{false, false, true}},
		{"comment between agents", all + "# c\nUser-agent: b\nDisallow: /a", "/a", [3]bool{false, false, true}},
		{"empty Disallow", all + "Disallow: /\nDisallow:", "/a", [3]bool{false, false, true}},
		{"robots.txt", all + "Disallow: /", "/robots.txt", [3]bool{true, false, true}},
		{"robots.txt with a query", all + "Disallow: /", "/robots.txt?a", [3]bool{}},
	}
	for _, tt := range tests {
		for _, d := range dialects {
			got := parse(t, tt.src, robots.WithDialect(d)).Allowed("ExampleKbot", tt.path)
			assert.Equal(t, tt.allowed[d], got, "%s in %v", tt.name, d)
		}
	}
}

// checkReadAgrees compares Read, through a wrapper, with Parse.
func checkReadAgrees(t *testing.T, src []byte, wrap func(io.Reader) io.Reader, opts ...robots.Option) {
	t.Helper()
	want, wantErr := robots.Parse(src, opts...)
	got, err := robots.Read(wrap(bytes.NewReader(src)), opts...)
	require.Equal(t, wantErr, err)
	require.Equal(t, stored(t, want), stored(t, got))
}

func TestReadHoweverBytesArrive(t *testing.T) {
	src := "User-agent: *\r\n\r\nDisallow: /é # c\r\rAllow: /b\n\rSitemap: /😀\r\nDisallow: /c\r"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(src)
	require.NoError(t, err)
	assert.Equal(t, stored(t, parse(t, src)), stored(t, parse(t, utf16)))

	for _, src := range []string{src, "\uFEFF" + src, utf16} {
		for _, wrap := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader} {
			for _, d := range dialects {
				for size := range len(src) + 2 {
					checkReadAgrees(t, []byte(src), wrap, robots.WithDialect(d), robots.WithMaxSize(size))
				}
			}
		}
	}
}

// endless repeats a byte and counts how many it gave.
type endless struct {
	c byte
	n int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.c
	}
	e.n += len(p)
	return len(p), nil
}

func TestEndlessReader(t *testing.T) {
	for _, c := range []byte{'a', '\n', '\r', 0} {
		const start = "User-agent: *\nDisallow: /a\n"
		r := &endless{c: c}
		f, err := robots.Read(io.MultiReader(strings.NewReader(start), r))
		require.ErrorIs(t, err, robots.ErrTooLarge)
		assert.False(t, f.Allowed("bot", "/a"))
		assert.Equal(t, robots.DefaultMaxSize+1, len(start)+r.n)
	}
}

func TestCutLineIsNotParsed(t *testing.T) {
	const src = "User-agent: *\nDisallow: /\nAllow: /public"
	for _, d := range dialects {
		f, err := robots.Parse([]byte(src), robots.WithDialect(d), robots.WithMaxSize(len(src)-len("public")))
		require.ErrorIs(t, err, robots.ErrTooLarge)
		assert.False(t, f.Allowed("bot", "/secret"))
		assert.True(t, parse(t, src, robots.WithDialect(d), robots.WithMaxSize(len(src))).Allowed("bot", "/public"))
	}
}

func TestEngineLimits(t *testing.T) {
	const start = "User-agent: *\nDisallow: /early\n"
	full := start + strings.Repeat("\n", 512000-len(start))
	for _, over := range []string{full + "Disallow: /late", full + "Disallow: /late" + strings.Repeat("\n", 5<<20)} {
		google := parse(t, over, robots.WithDialect(robots.Google))
		assert.False(t, google.Allowed("bot", "/early"))
		assert.True(t, google.Allowed("bot", "/late"))
		yandex := parse(t, over, robots.WithDialect(robots.Yandex))
		assert.Equal(t, robots.Decision{Allowed: true, Reason: robots.FileIgnored}, yandex.For("bot").Explain("/early"))
		checkReadAgrees(t, []byte(over), iotest.HalfReader, robots.WithDialect(robots.Google))
		checkReadAgrees(t, []byte(over), iotest.HalfReader, robots.WithDialect(robots.Yandex))
	}
	assert.False(t, parse(t, full, robots.WithDialect(robots.Yandex)).Allowed("bot", "/early"))
	assert.False(t, parse(t, full+"Disallow: /late").Allowed("bot", "/late"))
}

type stuckReader struct{}

func (stuckReader) Read([]byte) (int, error) { return 0, nil }

func TestReadError(t *testing.T) {
	for _, want := range []error{errors.New("reset"), io.ErrUnexpectedEOF, fmt.Errorf("tls: %w", io.EOF)} {
		for _, start := range []string{"", "U", "User-agent: *\nAllow: /\n"} {
			f, err := robots.Read(io.MultiReader(strings.NewReader(start), iotest.ErrReader(want)))
			assert.Nil(t, f)
			assert.Equal(t, want, err)
		}
	}
	_, err := robots.Read(stuckReader{})
	assert.ErrorIs(t, err, io.ErrNoProgress)
}

func TestResponseThatIsCutAfterTheDialectsLimit(t *testing.T) {
	for _, d := range dialects {
		body := io.MultiReader(strings.NewReader(strings.Repeat("#\n", 300_000)), iotest.ErrReader(io.ErrUnexpectedEOF))
		_, err := robots.ReadResponse(200, body, robots.WithDialect(d))
		assert.ErrorIs(t, err, robots.ErrUnreachable, d)
	}
}

func TestFileIsDetached(t *testing.T) {
	src := []byte("User-agent: *\nDisallow: /a\nCrawl-delay: 1\nSitemap: /s\n")
	f, err := robots.Parse(src)
	require.NoError(t, err)
	want := stored(t, f)
	clear(src)
	parse(t, "User-agent: other\nAllow: /b\nSitemap: /t\n") // reuses the parser
	f.Sitemaps()[0] = ""
	f.Groups()[0].Rules[0].Allow = true
	f.For("bot").List()[0].Pattern = ""
	assert.Equal(t, want, stored(t, f))
}

func TestOddOptionsAndZeroValues(t *testing.T) {
	f := parse(t, "User-agent: *\nDisallow: /", nil, robots.WithDialect(9), robots.WithMaxSize(-1))
	assert.Equal(t, robots.RFC9309, f.Dialect())
	assert.False(t, f.Allowed("bot", "/"))
	assert.True(t, new(robots.File).Allowed("bot", "/"))

	var zero robots.Rules
	assert.Equal(t, robots.NoGroup, zero.Explain("/").Reason)
	assert.Equal(t, robots.Unstated, zero.Signal("search", "/"))
	assert.Empty(t, zero.List())
	assert.Empty(t, zero.RequestRates())
}

func TestImports(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	deps := strings.Fields(string(out))
	require.Contains(t, deps, "golang.org/x/net/idna")
	for _, dep := range deps {
		assert.NotRegexp(t, `^(net/http|regexp|testing)`, dep)
		if host, _, _ := strings.Cut(dep, "/"); strings.Contains(host, ".") {
			assert.Regexp(t, `^(golang.org/x/(net|text)/|github.com/robots/robots($|/internal/))`, dep)
		}
	}
}

// A program that parses and asks must not carry what it does not use, such as the
// tables for international host names.
func TestMinimalProgramStaysSmall(t *testing.T) {
	size := func(dir string) int64 {
		binary := filepath.Join(t.TempDir(), "program")
		out, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", binary, dir).CombinedOutput()
		require.NoError(t, err, string(out))
		info, err := os.Stat(binary)
		require.NoError(t, err)
		return info.Size()
	}
	added := size("./examples/minimal") - size("./testdata/baseline")
	t.Logf("the package adds %d bytes", added)
	assert.Less(t, added, int64(500_000))
}

func FuzzParse(f *testing.F) {
	for _, c := range fileCases(f) {
		f.Add([]byte(c.src()), c.Agent, c.URL, uint8(c.Dialect), uint8(0))
	}
	f.Add([]byte(allRecords), "a", "/x?ref=1", uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, src []byte, agent, url string, dialect, size uint8) {
		opts := []robots.Option{robots.WithDialect(dialects[dialect%3]), robots.WithMaxSize(int(size))}
		checkReadAgrees(t, src, iotest.OneByteReader, opts...)

		file, _ := robots.Parse(src, opts...)
		var again robots.File
		require.NoError(t, json.Unmarshal([]byte(stored(t, file)), &again))
		again.For(agent + "x") // so that the copy answers from its directory
		require.Equal(t, answers(file, agent, url), answers(&again, agent, url))
	})
}

// allAnswers is everything that a File says about one agent and URL.
type allAnswers struct {
	Dialect     robots.Dialect
	Decision    robots.Decision
	Groups      []robots.Group
	Rules       []robots.Rule
	Delay       time.Duration
	Rates       []robots.Rate
	Visits      []robots.Window
	Signal      robots.Preference
	Sitemaps    []string
	Host, Clean string
	Unknown     []robots.Record
}

func answers(f *robots.File, agent, url string) allAnswers {
	r := f.For(agent)
	delay, _ := r.CrawlDelay()
	return allAnswers{
		f.Dialect(), r.Explain(url), f.Groups(), r.List(), delay, r.RequestRates(), r.VisitTimes(),
		r.Signal("search", url), f.Sitemaps(), f.Host(), f.Clean(url), f.Unknown(),
	}
}

func TestCorpusYandex(t *testing.T) {
	data, err := os.ReadFile(corpus.Path(t, "yandex-answers.json"))
	require.NoError(t, err)
	var answers map[string]string // for each query: 1 allowed, 0 disallowed, - not known
	require.NoError(t, json.Unmarshal(data, &answers))

	known := 0
	for _, site := range corpus.Sites(t) {
		require.Len(t, answers[site.Name], len(site.Queries))
		rules := parse(t, string(site.Robots), robots.WithDialect(robots.Yandex)).For("YandexBot")
		for round := range 5 { // enough for the index to answer too
			for i, q := range site.Queries {
				answer := answers[site.Name][i]
				if answer == '-' {
					continue
				}
				if d := rules.Explain(q.URL); d.Allowed != (answer == '1') {
					t.Fatalf("%s: %s: got %v", site.Name, q.URL, d)
				}
				if round == 0 {
					known++
				}
			}
		}
	}
	t.Logf("%d known answers agree", known)
}
