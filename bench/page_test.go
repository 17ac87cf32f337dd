package bench

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"golang.org/x/net/html"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

// page returns about size bytes of an ordinary article.
func page(size int) []byte {
	const head = `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>An article</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="description" content="What it is about.">
<meta property="og:title" content="An article"><meta name="robots" content="index, follow, max-image-preview:large">
<link rel="stylesheet" href="/site.css"><script>window.queue = window.queue || [];</script></head><body>`
	return repeat([]byte(head), size, numbered(`<section class="story" id="s%d"><h2><a href="/stories/%[1]d" rel="bookmark">A title</a></h2>
<svg viewBox="0 0 16 16"><path d="M0 0h16v16H0z"/></svg><img src="/i/%[1]d.jpg" alt="A picture" width="640">
<p>Some text, <em>some of it stressed</em>, that goes on for about as long as a sentence usually does.</p>
<ul><li><span class="tag">one</span></li><li><span class="tag">two</span></li></ul></section>`))
}

// A heapProbe is the end of a page. It notes what its reader holds by then.
type heapProbe struct{ live int }

func (p *heapProbe) Read([]byte) (int, error) {
	p.live = corpus.LiveHeap()
	return 0, io.EOF
}

// BenchmarkMetaTags sets ReadMetaTags beside the tokenizer that it is built on.
func BenchmarkMetaTags(b *testing.B) {
	for _, size := range []int{100e3, 1000e3, 10000e3} {
		src := page(size)
		b.Run(fmt.Sprintf("%dkB", size/1000), func(b *testing.B) {
			compare(b, size/1000, "kB",
				contender{"tokenizer", func() {
					for z := html.NewTokenizer(bytes.NewReader(src)); z.Next() != html.ErrorToken; {
						continue
					}
				}},
				contender{"ReadMetaTags", func() { _, _ = robots.ReadMetaTags(bytes.NewReader(src)) }})

			var end heapProbe
			before := corpus.LiveHeap()
			_, _ = robots.ReadMetaTags(io.MultiReader(bytes.NewReader(src), &end))
			b.ReportMetric(float64(end.live-before), "B-held")
		})
	}
}
