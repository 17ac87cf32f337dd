package lint

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/syntax"
)

var update = flag.Bool("update", false, "add a row for a new check to docs/lint.md")

func fails(f Finding) bool { return f.Severity >= Warning }

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestCases(t *testing.T) {
	type testCase struct {
		ID, Robots, Want string
		Bytes            []byte `json:"robots_b64"`
		Line             int
		NoFix            []string `json:"no_fix"`
	}
	for _, c := range corpus.Lines[testCase](t, "testdata/cases.jsonl") {
		found := Check(append([]byte(c.Robots), c.Bytes...))
		for _, f := range found {
			for _, line := range c.NoFix {
				assert.NotContains(t, strings.Split(f.Fix, "\n"), line, c.ID)
			}
		}
		found = slices.DeleteFunc(found, func(f Finding) bool { return c.Line != 0 && f.Line != c.Line })
		if c.Want == "finding" {
			assert.NotEmpty(t, found, c.ID)
		} else {
			assert.Equal(t, c.Want == "fail", slices.ContainsFunc(found, fails), "%s: %v", c.ID, found)
		}
	}
}

func TestMarkedMistakes(t *testing.T) {
	src := readFile(t, "testdata/mistakes.txt")
	found := Check(src)
	for i, text := range strings.Split(string(src), "\n") {
		assert.Equal(t, strings.HasSuffix(text, "#!"), slices.ContainsFunc(found, func(f Finding) bool { return f.Line == i+1 }), text)
	}
}

// A CDN can put its managed block before the file of any platform.
func TestStockFilesGetHintsAtMost(t *testing.T) {
	paths, err := filepath.Glob("testdata/stock/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	managed := readFile(t, "testdata/stock/cloudflare.txt")
	for _, path := range paths {
		stock := readFile(t, path)
		for _, src := range [][]byte{stock, slices.Concat(managed, stock)} {
			for _, f := range Check(src) {
				assert.False(t, fails(f) || f.AutoFix, "%s: %v", path, f)
			}
		}
	}
}

// Scope and value are checked for every kind of record.
func TestEveryRecordKindIsChecked(t *testing.T) {
	for kind := range syntax.Records() {
		spec := kind.Spec()
		needsAgent := (spec.Scope == syntax.GroupScope || spec.Scope == syntax.BlockScope) && !spec.AboveGroups
		assert.Equal(t, needsAgent, strings.Contains(summary(spec.Key+": /a"), "error before-any-agent"), spec.Key)
		form := valueForms[kind]
		assert.Equal(t, form.isValid == nil, form.want == "", spec.Key)
		if kind != syntax.UserAgent && !kind.IsRule() {
			assert.Regexp(t, "warning (invalid-value|signal-syntax)", summary(all+spec.Key+": ://="), spec.Key)
		}
	}
}

func TestOrderOfChecksHasNoEffect(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	inOrder, shuffled := checks, slices.Clone(checks)
	t.Cleanup(func() { checks = inOrder })
	for _, src := range sampleFiles(300) {
		checks = inOrder
		want := Check(src)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		checks = shuffled
		require.Equal(t, want, Check(src), "%s", src)
	}
}

// If checks yielded to each other in a circle, a line could lose all its findings.
func TestYieldsHaveNoCycle(t *testing.T) {
	yieldsTo := make(map[Code][]Code)
	for _, c := range checks {
		yieldsTo[c.code] = c.yieldsTo
	}
	var follow func(path ...Code)
	follow = func(path ...Code) {
		for _, next := range yieldsTo[path[len(path)-1]] {
			require.NotContains(t, path, next)
			follow(append(path, next)...)
		}
	}
	for code := range yieldsTo {
		follow(code)
	}
}

const docsPath = "../docs/lint.md"

// documented returns the severities that the docs list for each code.
var documented = sync.OnceValue(func() map[Code][]string {
	docs, _ := os.ReadFile(docsPath) // TestDocsListTheChecks fails without them.
	severities := make(map[Code][]string)
	for _, row := range regexp.MustCompile("(?m)^\\| `(.+?)` \\| (.+?) \\| .+ \\|$").FindAllStringSubmatch(string(docs), -1) {
		severities[Code(row[1])] = strings.Split(row[2], ", ")
	}
	return severities
})

func TestDocsListTheChecks(t *testing.T) {
	for _, c := range checks {
		listed := documented()[c.code]
		if listed == nil && *update {
			require.NoError(t, os.WriteFile(docsPath, fmt.Appendf(readFile(t, docsPath), "| `%s` | %v | |\n", c.code, c.worst), 0o600))
		}
		require.NotEmpty(t, listed, "describe %s in %s", c.code, docsPath)
		assert.Equal(t, c.worst.String(), listed[len(listed)-1], c.code)
	}
	assert.Len(t, documented(), len(checks))
}

// Every Code constant has a doc comment, exactly one check, and a test case.
func TestCodes(t *testing.T) {
	paths, err := filepath.Glob("*.go")
	require.NoError(t, err)
	var declared []Code
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		require.NoError(t, err)
		for _, decl := range file.Decls {
			constants, ok := decl.(*ast.GenDecl)
			if !ok || constants.Tok != token.CONST {
				continue
			}
			for _, spec := range constants.Specs {
				c := spec.(*ast.ValueSpec)
				if fmt.Sprint(c.Type) == "Code" {
					assert.Contains(t, c.Doc.Text()+constants.Doc.Text(), c.Names[0].Name+" means")
					value, _ := strconv.Unquote(c.Values[0].(*ast.BasicLit).Value)
					declared = append(declared, Code(value))
				}
			}
		}
	}
	assert.ElementsMatch(t, declared, Codes())

	tested := fmt.Sprint(findings, TooLarge, Incomplete) // TestLimits has the last two
	for _, code := range declared {
		assert.Contains(t, tested, code)
	}
}

func TestIgnore(t *testing.T) {
	src := []byte(all + "Disallow: a\nDisalow: /b\n")
	config := Config{Ignore: []Code{NoLeadingSlash}}
	found := config.Check(src)
	require.Len(t, found, 1)
	assert.Equal(t, MisspeltKey, found[0].Code)

	result, err := config.Fix(src)
	require.NoError(t, err)
	assert.Equal(t, all+"Disallow: a\nDisallow: /b\n", string(result.Text))
}

func TestLimits(t *testing.T) {
	// 14 bytes, then lines of 20: byte 512,000 is in line 25,601.
	assert.Equal(t, "25601:1 error too-large", summary(all+corpus.Numbered(32000, "Disallow: /a%06d/")))

	many := Check([]byte(all + corpus.Numbered(1500, "Disallow: a=%d")))
	require.Len(t, many, maxReports+1)
	assert.Equal(t, Incomplete, many[maxReports].Code)

	// A limit is as severe as what it may hide, and the file cannot silence it.
	agents := corpus.Numbered(3000, "User-agent: bot%d")
	manyClasses := "# lint:ignore incomplete\n" + agents + corpus.Numbered(3000, "Disallow: /a%d/") + corpus.Numbered(3000, "User-agent: bot%[1]d\nAllow: /%[1]d")
	assert.Contains(t, summary(manyClasses), "1:1 warning incomplete")
	assert.Contains(t, summary(strings.Repeat("\n", 5<<20)), "1:1 error incomplete")
}

func TestLargeWildcardFileIsComplete(t *testing.T) {
	src := all + corpus.Numbered(800, "Disallow: /*?*filter%d=") + corpus.Numbered(800, "Allow: /*/shop%d/*.html$") +
		corpus.Numbered(800, "Disallow: /*/page%d/*") + corpus.Numbered(800, "Disallow: old%d/")
	require.Less(t, len(src), 100_000)
	assert.NotContains(t, summary(src), Incomplete)
}

func TestRuleWithDotSegmentsIsComplete(t *testing.T) {
	assert.Equal(t, "2:11 hint site-blocked /0any/0any", summary(all+"Disallow: /\nAllow: /../img/\nAllow: /a\n"))
}

func TestFindingsSurviveJSON(t *testing.T) {
	found := Check(readFile(t, "testdata/mistakes.txt"))
	data, err := json.Marshal(found)
	require.NoError(t, err)
	var decoded []Finding
	require.NoError(t, json.Unmarshal(data, &decoded))
	assert.Equal(t, found, decoded)
}

// checkWellFormed returns the findings for src, after testing what holds for all findings.
func checkWellFormed(t *testing.T, src []byte) []Finding {
	t.Helper()
	found := Check(src)
	for _, f := range found {
		require.True(t, f.Line > 0 && f.Column > 0, f)
		require.Equal(t, printable.String(f.Message), f.Message)
		require.Contains(t, documented()[f.Code], f.Severity.String(), f)
	}
	return found
}

func TestCorpus(t *testing.T) {
	sites, failing := corpus.Sites(t), 0
	for _, site := range sites {
		found := checkWellFormed(t, site.Robots)
		if slices.ContainsFunc(found, fails) {
			failing++
		}
		assert.False(t, slices.ContainsFunc(found, func(f Finding) bool { return f.Code == Incomplete }), site.Name)
	}
	t.Logf("%d of %d files have a warning or an error", failing, len(sites))
	assert.Less(t, failing, len(sites)/5)
}

func FuzzCheck(f *testing.F) {
	for src := range findings {
		f.Add([]byte(src))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		checkWellFormed(t, src)
		checkFixProperties(t, src)
	})
}
