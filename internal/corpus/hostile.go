package corpus

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Fill returns start followed by line(0), line(1) and so on, for as long as the
// result stays within size bytes.
func Fill(start string, size int, line func(i int) string) []byte {
	src := []byte(start)
	for i := 0; ; i++ {
		next := line(i) + "\n"
		if len(src)+len(next) > size {
			return src
		}
		src = append(src, next...)
	}
}

// A Hostile is a robots.txt and a path that are crafted to be slow together.
type Hostile struct {
	Name string
	File func(size int) []byte
	Path string
}

// slowToCompile returns a format for 2,000 bytes in an order that a processor cannot predict.
func slowToCompile() string {
	units := []string{"a", "|", "\xff", "b", ":", "$", "%%"}
	rng := rand.New(rand.NewPCG(1, 1))
	var b strings.Builder
	for range 2000 {
		b.WriteString(units[rng.IntN(len(units))])
	}
	return b.String()
}

// HostileFiles returns the crafted inputs that the cost of a query is tested and
// measured on. The paths have up to pathLen bytes, which must be at least 1,024.
func HostileFiles(pathLen int) []Hostile {
	const star = "User-agent: *\n"
	// In a format, %[1]d is the number of the line and %[2]s is that number in base 36.
	lines := func(start, format string) func(int) []byte {
		return func(size int) []byte {
			return Fill(start, size, func(i int) string { return fmt.Sprintf(format, i, strconv.FormatInt(int64(i), 36)) })
		}
	}
	rules := func(pattern string) func(int) []byte { return lines(star, "Allow:"+pattern+"*%[2]s") }
	oneLine := func(start, unit string) func(int) []byte {
		return func(size int) []byte {
			return []byte(star + start + strings.Repeat(unit, (size-len(star+start))/len(unit)))
		}
	}
	// Each path ends in all these bytes, so no rule is dismissed for a missing one.
	const alphabet = "0123456789cdefghijklmnopqrstuvwxyz"
	path := func(start, unit, end string) string {
		return start + strings.Repeat(unit, (pathLen-len(start+end+alphabet))/len(unit)) + end + alphabet
	}
	as := func(n int) string { return strings.Repeat("a", n) }
	var names, params []string
	for i := range 100 {
		names = append(names, fmt.Sprint(i, "%[2]s"))
		params = append(params, fmt.Sprint(i, "z=1"))
	}

	return []Hostile{
		{"stars", rules("/*a*a*a*a*b"), path("/", "a", "")},
		{"many-stars", rules("/" + strings.Repeat("*a", 1000) + "*b*b"), path("/", "a", "b")},
		{"many-pairs", rules("/" + strings.Repeat("*aa", 100) + "*b*b"), path("/", "a", "b")},
		{"late-match", rules("/*aab*b"), path("/", "a", "b")},
		{"near-miss", rules("/*" + as(60) + "ba"), path("/ba", "a", "b")},
		{"near-miss-short-path", rules("/*" + as(30) + "ba"), "/ba" + as(80) + "b" + alphabet},
		{"periodic", rules("/*" + strings.Repeat("ab", 300) + "b"), path("/abb", strings.Repeat("ab", 250)+"c", "")},
		{"slashes-in-query", lines(star, "Disallow: /*?*"+strings.Repeat("/", 900)+"%[1]d"), path("/?", strings.Repeat("/", 899)+"|", "")},
		{"escaped-slashes", rules("/?*" + strings.Repeat("/", 200) + "b"), path("/?b", "/%2F", "")},
		{"escaped-path", rules("/*éé"), path("/", "é", "")},
		{"slow-to-compile", rules("/*" + slowToCompile()), path("/", "|", "ab:$%")},
		{"escaped-prefixes", lines(star, "Allow:/éééééééééé%[2]s"), path("/", "é", "")},
		{"short-rules", lines(star, "Allow:/%[2]s"), path("/", "a", "")},
		{"short-wildcards", lines(star, "Allow:*%[2]s"), path("/", "a", "")},
		{"four-grams", lines(star, "Allow:/*%04[1]d*a"), path("/a", Numbered(200, "%04d"), "")},
		{"one-rule", oneLine("Disallow: /", "é*"), path("/", "é", "")},
		{"one-rule-of-stars", oneLine("Disallow: /é", "*"), path("/", "é", "")},
		{"many-agents", lines(star, "User-agent:B%[2]s x"), "/"},
		{"one-agent-many-groups", lines(star, "User-agent:bot1\nAllow:/%[2]s\nCrawl-delay:1\nUser-agent:x\nAllow:/"), "/a"},
		{"delays", lines("", "User-agent:*\nCrawl-delay:%[1]d"), "/"},
		{"rates", lines(star, "Request-rate:1/%[1]d"), "/"},
		{"sitemaps", lines("", "Sitemap:%[2]s"), "/"},
		{"hosts", lines("", "Host:%[1]d"+strings.Repeat("абвгдежзийклмнопрстуфхцчшщ", 19)), "/"},
		{"clean-param-names", lines("", "Clean-param: "+strings.Join(names, "&")), "/?" + strings.Join(params, "&")},
		{"clean-param-prefixes", lines("", "Clean-param: a /*aab*b%[2]s"), path("/", "a", "b")[:pathLen-10] + "?a=1"},
		{"html", lines("", `<p style="margin: %[1]d">text</p>`), "/"},
	}
}
