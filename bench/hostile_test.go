package bench

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/robots/robots"
)

// repeat appends line(0), line(1) and so on to src while it stays within size.
func repeat(src []byte, size int, line func(i int) string) []byte {
	for i := 0; ; i++ {
		next := line(i) + "\n"
		if len(src)+len(next) > size {
			return src
		}
		src = append(src, next...)
	}
}

func numbered(format string) func(int) string {
	return func(i int) string { return fmt.Sprintf(format, i) }
}

// BenchmarkHostileParse parses crafted files of 40 kB, 400 kB and 4 MB, and
// asks each one of everything. Linear cost shows as steady figures per byte.
func BenchmarkHostileParse(b *testing.B) {
	lines := func(format string) func(int) []byte {
		return func(size int) []byte { return repeat([]byte("User-agent: *\n"), size, numbered(format)) }
	}
	shapes := []struct {
		name string
		file func(size int) []byte
	}{
		{"agents-over-rules", func(size int) []byte {
			return repeat(repeat(nil, size/2, numbered("User-agent: bot%d")), size, numbered("Disallow: /%d"))
		}},
		{"one-agent-many-groups", lines("User-agent: bot1\nAllow: /%d\nCrawl-delay: 1\nUser-agent: x\nAllow: /")},
		{"sitemaps", lines("Sitemap: https://example.com/%d.xml")},
		{"clean-params", lines("Clean-param: a&p%[1]d /*%[1]d")},
		{"one-line", func(size int) []byte { return []byte("User-agent: *\nDisallow: /" + strings.Repeat("é*", size/3)) }},
		{"html", lines(`<p style="margin: %d">text</p>`)},
	}
	for _, shape := range shapes {
		for _, size := range []int{40e3, 400e3, 4000e3} {
			s := site{src: shape.file(size)}
			b.Run(fmt.Sprintf("%s/%dkB", shape.name, size/1000), func(b *testing.B) {
				use := func(s site) *robots.File {
					f, _ := robots.Parse(s.src)
					f.Allowed("bot1", "/a")
					f.Allowed("bot2", "/a")
					f.For("bot1").CrawlDelay()
					f.Sitemaps()
					f.Clean("/a?a=1")
					return f
				}
				for b.Loop() {
					use(s)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/byte")
				b.ReportMetric(max(heapPerFile([]site{s}, use), 0)/float64(size), "kept/byte")
			})
		}
	}
}

// BenchmarkHostileQuery asks crafted files of 500 KiB about a URL of 2 KiB, both
// before and after the index is built.
func BenchmarkHostileQuery(b *testing.B) {
	as := func(n int) string { return strings.Repeat("a", n) }
	tail := func(i int) string { return strconv.FormatInt(int64(i), 36) }
	// Every path ends in these, so that no rule can be dismissed for a missing byte.
	const alphabet = "0123456789cdefghijklmnopqrstuvwxyz"
	shapes := []struct{ name, rule, path string }{
		{"stars", "/*a*a*a*a*b", "/" + as(2013)},
		{"many-stars", "/" + strings.Repeat("*a", 1000) + "*b*b", "/" + as(2012) + "b"},
		{"many-pairs", "/" + strings.Repeat("*aa", 100) + "*b*b", "/" + as(2012) + "b"},
		{"late-match", "/*aab*b", "/" + as(2012) + "b"},
		{"near-miss", "/*" + as(60) + "ba", "/ba" + as(2010) + "b"},
		{"periodic", "/*" + strings.Repeat("ab", 300) + "b", "/abb" + strings.Repeat(strings.Repeat("ab", 250)+"c", 4)},
		{"two-spellings", "/?*" + strings.Repeat("/", 200) + "b", "/?b" + strings.Repeat("/%2F", 502)},
	}
	for _, shape := range shapes {
		shape.path += alphabet
		src := repeat([]byte("User-agent: *\n"), 500<<10, func(i int) string { return "Allow:" + shape.rule + "*" + tail(i) })
		b.Run(shape.name+"/cold", func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				f, _ := robots.Parse(src)
				b.StartTimer()
				f.Allowed(agent, shape.path)
			}
		})
		b.Run(shape.name+"/warm", func(b *testing.B) {
			f, _ := robots.Parse(src)
			for range 100 {
				f.Allowed(agent, "/")
			}
			for b.Loop() {
				f.Allowed(agent, shape.path)
			}
		})
	}
}
