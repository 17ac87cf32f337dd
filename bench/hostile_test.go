package bench

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

// repeat appends line(0), line(1) and so on to src while it stays within size.
func repeat(src []byte, size int, line func(i int) string) []byte {
	return corpus.Fill(string(src), size, line)
}

func numbered(format string) func(int) string {
	return func(i int) string { return fmt.Sprintf(format, i) }
}

// BenchmarkHostileParse parses crafted files of 400 kB and 4 MB. If the cost is
// linear, the figures for each byte are about the same at both sizes.
func BenchmarkHostileParse(b *testing.B) {
	for _, h := range corpus.HostileFiles(1024) {
		for _, size := range []int{400e3, 4000e3} {
			b.Run(fmt.Sprintf("%s/%dkB", h.Name, size/1000), func(b *testing.B) {
				src := h.File(size)
				b.ReportAllocs()
				for b.Loop() {
					_, _ = robots.Parse(src)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/byte")
			})
		}
	}
}

// everyCall returns the calls that a crawler can make on f. They go on for long
// enough that every index gets built.
func everyCall(f *robots.File, path string) []func() {
	calls := []func(){
		func() { f.Allowed("bot1", path) },
		func() { f.Allowed("bot2", path) },
		func() { f.For("bot1").CrawlDelay() },
		func() { f.For("bot1").RequestRates() },
		func() { f.For("bot1").Signal("search", path) },
		func() { f.Sitemaps() },
		func() { f.Host() },
		func() { f.Clean(path) },
	}
	for range 80 {
		calls = append(calls, calls[0])
	}
	return calls
}

// BenchmarkHostileQuery reports the slowest single call on crafted files, at the
// size limits and at an eighth of them. Each call is timed on three fresh Files, and
// its least time counts, which leaves out pauses that the machine causes.
func BenchmarkHostileQuery(b *testing.B) {
	for _, scale := range []int{8, 1} {
		for _, h := range corpus.HostileFiles(16 << 10 / scale) {
			size := robots.DefaultMaxSize / scale
			b.Run(fmt.Sprintf("%dKiB/%s", size>>10, h.Name), func(b *testing.B) {
				src := h.File(size)
				var f *robots.File
				var least []time.Duration
				before := corpus.LiveHeap()
				for b.Loop() {
					for range 3 {
						f, _ = robots.Parse(src)
						for i, call := range everyCall(f, h.Path) {
							start := time.Now()
							call()
							if took := time.Since(start); i == len(least) {
								least = append(least, took)
							} else {
								least[i] = min(least[i], took)
							}
						}
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(slices.Max(least).Seconds()*1000, "slowest-ms")
				b.ReportMetric(float64(slices.Index(least, slices.Max(least))), "slowest-call")
				b.ReportMetric(float64(corpus.LiveHeap()-before)/float64(size), "kept/byte")
				runtime.KeepAlive(f)
				runtime.KeepAlive(src)
			})
		}
	}
}
