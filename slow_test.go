package robots_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
)

// This file is the matcher written the obvious way, with a regular expression
// for each rule, and the tests that hold the real one to it.

var (
	escapeOrByte = regexp.MustCompile(`%[0-9a-fA-F]{2}|(?s:.)`)
	unreserved   = regexp.MustCompile(`^[A-Za-z0-9._~-]$`)
	unsafeByte   = regexp.MustCompile("^[\\x00-\\x20\\x7f\"<>\\\\^`{|}]$")
)

// slowEscape splits s into characters and escapes, each in its canonical form.
func slowEscape(s string, d robots.Dialect) []string {
	var units []string
	for _, u := range escapeOrByte.FindAllString(s, -1) {
		plain, _ := url.PathUnescape(u)
		switch {
		case u[0] >= 0x80:
			for _, c := range []byte(u) {
				units = append(units, fmt.Sprintf("%%%02X", c))
			}
			continue
		case d == robots.Google:
		case unreserved.MatchString(plain):
			u = plain
		case len(u) == 3:
			u = strings.ToUpper(u)
		case unsafeByte.MatchString(u):
			u = fmt.Sprintf("%%%02X", u[0])
		}
		units = append(units, u)
	}
	return units
}

type slowRule struct {
	re           *regexp.Regexp
	length, line int
	allow        bool
}

func slowCompile(pattern string, allow bool, line int, d robots.Dialect) slowRule {
	r := slowRule{allow: allow, line: line}
	units, expr, inQuery := slowEscape(pattern, d), "^", false
	for i, u := range units {
		if len(u) == 3 {
			u = strings.ToUpper(u)
		}
		r.length += len(u)
		special := u == "*" || u == "$" && i == len(units)-1
		if special && d == robots.Yandex {
			r.length--
		}
		switch {
		case special:
			expr += strings.Replace(u, "*", "(?s:.*)", 1)
		case d == robots.Google:
			expr += regexp.QuoteMeta(u)
		case u == "%2A":
			expr += `(\*|%2A)`
		case u == "%24" || u == "$":
			expr += `(\$|%24)`
		case inQuery && (u == ":" || u == "%3A"):
			expr += `(:|%3A)`
		case inQuery && (u == "/" || u == "%2F"):
			expr += `(/|%2F)`
		default:
			expr += regexp.QuoteMeta(u)
		}
		inQuery = inQuery || u == "?"
	}
	if pattern == "*" {
		r.length = 1
	}
	r.re = regexp.MustCompile(expr)
	return r
}

func slowRules(rules []robots.Rule, d robots.Dialect) []slowRule {
	var slow []slowRule
	for _, r := range rules {
		switch {
		case r.Pattern != "":
			slow = append(slow, slowCompile(r.Pattern, r.Allow, r.Line, d))
		case d == robots.Yandex && !r.Allow:
			slow = append(slow, slowCompile("/", true, r.Line, d))
		case d == robots.Google:
			slow = append(slow, slowCompile("", r.Allow, r.Line, d))
		}
		if dir := strings.LastIndex(r.Pattern, "/") + 1; d == robots.Google && r.Allow && dir > 0 &&
			strings.HasPrefix(r.Pattern[dir:], "index.htm") {
			slow = append(slow, slowCompile(r.Pattern[:dir]+"$", true, r.Line, d))
		}
	}
	return slow
}

func slowDecide(rules []slowRule, path string, d robots.Dialect) (allowed bool, line int) {
	path, _, _ = strings.Cut(path, "#")
	path = strings.Join(slowEscape(path, d), "")
	if path == "/robots.txt" && d != robots.Google {
		return true, 0
	}
	best := slowRule{length: -1, allow: true}
	for _, r := range rules {
		if (r.length > best.length || r.length == best.length && r.allow && !best.allow) && r.re.MatchString(path) {
			best = r
		}
	}
	return best.allow || best.length == 0 && d == robots.Google, best.line
}

// checkAgainstSlow asks about each path until the index has answered it too.
func checkAgainstSlow(t *testing.T, src string, d robots.Dialect, paths []string) {
	t.Helper()
	warm := parse(t, src, robots.WithDialect(d)).For("bot")
	for range 100 {
		warm.Allowed("/")
	}
	slow := slowRules(warm.List(), d)
	var cold *robots.Rules
	for i, path := range paths {
		if i%10 == 0 {
			cold = parse(t, src, robots.WithDialect(d)).For("bot")
		}
		allowed, line := slowDecide(slow, path, d)
		for _, rules := range []*robots.Rules{cold, warm} {
			if got := rules.Explain(path); got.Allowed != allowed || got.Line != line {
				t.Fatalf("%v, %q: got %v, want %v by line %d in\n%s", d, path, got, allowed, line, src)
			}
		}
	}
}

func TestAgainstSlowMatcher(t *testing.T) {
	escapes := strings.Split("a|/|*|*|$|?|?|:|%2F|%2f|%3A|%2A|%24|%61|%|2|F|é|%C3%A9|\xff| |/index.html", "|")
	shapes := []struct {
		name                    string
		start                   string
		units                   []string
		rules, ruleLen, pathLen int
	}{
		{"few rules", "", []string{"a", "b", "/", "*", "$"}, 6, 5, 6},
		{"nested heads", "/", []string{"a", "b", "/", "a", "b", "*", "$"}, 60, 6, 8},
		{"escapes", "/", escapes, 30, 4, 6},
		{"queries", "/*?", []string{"a", "/", "%2F", ":", "%3a", "*", "$", "%2A"}, 20, 4, 80},
		{"one crowded head", "/*", []string{"ab", "ba", "c", "abc", "*", "$"}, 300, 7, 12},
		{"long paths", "/*", []string{"a", "a", "bc", "d", "ef", "g", "*", "$"}, 400, 12, 200},
	}
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			word := func(n int) string {
				var b strings.Builder
				for range n {
					b.WriteString(shape.units[rng.IntN(len(shape.units))])
				}
				return b.String()
			}
			for round := range 6 + 2000/shape.rules {
				src := "User-agent: bot\n"
				paths := make([]string, 30)
				for i := range paths {
					paths[i] = "/" + word(rng.IntN(shape.pathLen+1))
				}
				for i := range 1 + rng.IntN(shape.rules) {
					pattern := shape.start + word(shape.ruleLen/3+rng.IntN(shape.ruleLen))
					src += []string{"Allow: ", "Disallow: "}[rng.IntN(2)] + pattern + "\n"
					if rng.IntN(10) == 0 {
						src += "Disallow:\nUser-agent: other\nDisallow: /\nUser-agent: bot\n"
					}
					if i < 20 {
						paths = append(paths, "/"+strings.ReplaceAll(strings.TrimPrefix(pattern, "/"), "*", word(rng.IntN(shape.pathLen))))
					}
				}
				checkAgainstSlow(t, src, dialects[round%3], paths)
			}
		})
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("/a*b$", "/*?x=%2F", "/a?x=/b", uint8(0))
	f.Add("/d/index.html", "*%2a*é", "/d/*é", uint8(1))
	f.Fuzz(func(t *testing.T, allow, disallow, path string, dialect uint8) {
		if len(allow)+len(disallow)+len(path) > 500 {
			return
		}
		// The repeats crowd the head and, with the long path, bring in every fast path.
		rules := "Allow: " + allow + "\nDisallow: " + disallow + "\n"
		src := "User-agent: bot\n" + strings.Repeat("Disallow: /*qqqq"+strings.Repeat("*", 500)+"\n", 70*int(dialect>>7)) +
			strings.Repeat(rules, 1+50*int(dialect>>6&1))
		checkAgainstSlow(t, src, dialects[dialect%3], []string{"/" + path, "/" + strings.Repeat("x", 130) + path})
	})
}

func TestSlowMatcherPassesCases(t *testing.T) {
	for _, c := range fileCases(t) {
		if c.Allowed != nil && strings.HasPrefix(c.URL, "/") {
			rules := parse(t, c.src(), robots.WithDialect(c.Dialect)).For(c.Agent).List()
			allowed, _ := slowDecide(slowRules(rules, c.Dialect), c.URL, c.Dialect)
			require.Equal(t, *c.Allowed, allowed, c.ID)
		}
	}
}
