package bench

import (
	"fmt"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/edit"
)

// BenchmarkEdit builds a file from many edits, and from ten times as many. The
// time for one edit should be about the same in both.
func BenchmarkEdit(b *testing.B) {
	edits := []struct {
		name string
		run  func(f *edit.File, i int) error
	}{
		{"rules", func(f *edit.File, i int) error { return f.Disallow("*", fmt.Sprint("/page/", i)) }},
		{"opposite-rules", func(f *edit.File, i int) error {
			if i%2 == 0 {
				return f.Allow("*", fmt.Sprint("/page/", i))
			}
			return f.Disallow("*", fmt.Sprint("/page/", i))
		}},
		{"agents", func(f *edit.File, i int) error { return f.DisallowAll(fmt.Sprint("bot", i)) }},
		{"usage", func(f *edit.File, i int) error {
			return f.SetUsage("*", edit.Training, robots.Yes+robots.Preference(i%2))
		}},
		{"sitemaps", func(f *edit.File, i int) error { return f.AddSitemap(fmt.Sprint("https://example.com/", i)) }},
	}
	for _, e := range edits {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(e.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					var f edit.File
					for i := range n {
						if err := e.run(&f, i); err != nil {
							b.Fatal(err)
						}
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/edit")
			})
		}
	}
}
