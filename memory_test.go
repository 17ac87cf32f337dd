package robots_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

// heldBy returns the File that build makes, and the bytes that it keeps alive.
func heldBy(build func() *robots.File) (*robots.File, int) {
	before := corpus.LiveHeap()
	f := build()
	return f, corpus.LiveHeap() - before
}

func TestJunkIsNotKept(t *testing.T) {
	src := "User-agent: *\nDisallow: /a # why\n" + corpus.Numbered(20000, "# comment %d\n<p>text</p>\nmargin: 0")
	f, held := heldBy(func() *robots.File { return parse(t, src) })
	assert.Less(t, held, len(src)/50)
	assert.False(t, f.Allowed("bot", "/a"))
}

func TestCallersCannotGrowAFile(t *testing.T) {
	f := parse(t, mixedRules(100))
	_, held := heldBy(func() *robots.File {
		for i := range 50000 {
			f.Allowed(fmt.Sprint("bot", i), "/")
		}
		return f
	})
	assert.Less(t, held, 50000)
	runtime.KeepAlive(f)
}

// Each of the agents has its own set of groups, and so could have its own index.
func TestIndexesAreBounded(t *testing.T) {
	src := corpus.Numbered(200, "User-agent: bot%d") + corpus.Numbered(2000, "Disallow: /shared%d/") +
		corpus.Numbered(200, "User-agent: bot%[1]d\nDisallow: /own%[1]d/")
	f, held := heldBy(func() *robots.File {
		f := parse(t, src)
		for i := range 200 * 40 {
			assert.False(t, f.Allowed(fmt.Sprint("bot", i%200), fmt.Sprint("/own", i%200, "/")))
		}
		return f
	})
	assert.Less(t, held, 15*len(src))
	runtime.KeepAlive(f)
}

func TestFootprint(t *testing.T) {
	for _, src := range []string{
		mixedRules(9000),
		"User-agent: *\n" + corpus.Numbered(9000, "Allow: /*word%d"),
		"User-agent: *\n" + corpus.Numbered(500, "Allow: /*%d"+strings.Repeat("é", 200)),
		corpus.Numbered(9000, "User-agent: b%d\nCrawl-delay: 1"),
		"User-agent: *\n" + corpus.Numbered(500, "Allow: /%d"+strings.Repeat("я", 500)+"*b"),
		"User-agent: *\n" + corpus.Numbered(500, "Allow: /%d"+strings.Repeat("a", 1000)+"*b"),
		corpus.Numbered(9000, "User-agent: Bot%d x"),
		corpus.Numbered(9000, "User-agent: *\nRequest-rate: 1/1%d\nVisit-time: 0100-0200"),
		"User-agent: *\n" + corpus.Numbered(9000, "Request-rate: 1/%d"),
		"User-agent: *\n" + corpus.Numbered(30000, "Allow: /%d*a"),
		"User-agent: *\n" + corpus.Numbered(30000, "Allow: /%b"),
		corpus.Numbered(9000, "Clean-param: a%[1]d&b%[1]d&c%[1]d /%[1]d"),
	} {
		f, held := heldBy(func() *robots.File {
			f := parse(t, src)
			r := f.For("bot", "fallback")
			for range 100 {
				r.Allowed("/")
			}
			r.CrawlDelay()
			r.Signal("search", "/")
			f.Clean("/?a=1")
			return f
		})
		assert.Greater(t, f.Footprint(), held, "%.40q", src)
		assert.Less(t, f.Footprint(), 5*held, "%.40q", src)
	}
}
