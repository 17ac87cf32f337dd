package robots_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

// The times for these inputs are in package bench. The tests here check what does
// not depend on the machine: answers and bytes allocated.

// bytesAllocatedBy returns the bytes that a call of f allocates.
func bytesAllocatedBy(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestHostileFilesCostTheirSize(t *testing.T) {
	if raceEnabled {
		t.Skip("under the race detector, sync.Pool drops what it is given")
	}
	for _, h := range corpus.HostileFiles(16 << 10) {
		src := h.File(robots.DefaultMaxSize / 8)
		var allocated int
		f, held := heldBy(func() *robots.File {
			f := parse(t, string(src))
			allocated = bytesAllocatedBy(func() {
				f.Allowed("bot1", h.Path)
				f.Clean(h.Path)
				f.Host()
			})
			f.For("bot2").CrawlDelay()
			return f
		})
		assert.Less(t, allocated, 4*len(src)+1<<20, h.Name) // The tables for the longest path take 800 kB.
		assert.Less(t, held, f.Footprint()+64<<10, h.Name)
		runtime.KeepAlive(src)
	}
}

func TestWorkLimit(t *testing.T) {
	slashes := strings.Repeat("/", 900)
	src := "User-agent: *\n" + corpus.Numbered(200, "Disallow: /*?*"+slashes+"%d") +
		corpus.Numbered(200, "Clean-param: a /*"+strings.Repeat("a", 900)+"%d") + "Clean-param: b"
	f := parse(t, src)
	const digits = "0123456789"

	path := "/?" + strings.Repeat(slashes[1:]+"|", 18) + digits
	for range 2 { // before and after the index is built
		assert.Equal(t, robots.Decision{Reason: robots.TooComplex, Agent: "*"}, f.For("bot").Explain(path))
		assert.False(t, f.Allowed("bot", path))
		for range 40 {
			assert.True(t, f.Allowed("bot", path[:1000]+digits), "a shorter URL stays within the limit")
		}
	}

	url := "/" + strings.Repeat(strings.Repeat("a", 899)+"|", 18) + digits + "?a=1&b=2"
	assert.Equal(t, url, f.Clean(url))
	assert.Equal(t, "/?a=1", f.Clean("/?a=1&b=2"))
}

func TestWorkLimitSparesLargeOrdinaryFiles(t *testing.T) {
	f := parse(t, mixedRules(30_000))
	path := "/a1/" + strings.Repeat("words=1234567890&", 120)
	for range 60 {
		assert.Equal(t, robots.NoRule, f.For("bot").Explain(path).Reason)
		assert.Equal(t, 29_997+4, f.For("bot").Explain("/dir29997/").Line)
	}
}

func TestTimingsAreSummedOnce(t *testing.T) {
	rules := parse(t, corpus.Numbered(1000, "User-agent: *\nCrawl-delay: %d")).For("bot")
	rules.CrawlDelay()
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		rules.CrawlDelay()
		rules.RequestRates()
	}))
}
