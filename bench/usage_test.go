package bench

import (
	"net/http"
	"strings"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/page"
	"github.com/robots/robots/usage"
)

// BenchmarkUsage shows what a usage check costs beside Rules.Allowed, on one file and URL.
func BenchmarkUsage(b *testing.B) {
	const agent, url = "ExampleBot", "https://example.com/news/2026/story?page=2"
	const rules = "User-agent: *\nDisallow: /admin/\nDisallow: /search\nDisallow: /*?session=\nAllow: /admin/help\n"
	parse := func(src string) *robots.File {
		f, err := robots.Parse([]byte(src))
		if err != nil {
			b.Fatal(err)
		}
		return f
	}
	stating := parse(rules + "Content-Signal: search=yes,ai-train=no,use=reference\n\nUser-agent: GPTBot\nDisallow: /\n")

	b.Run("Allowed", func(b *testing.B) {
		r := stating.For(agent)
		for b.Loop() {
			r.Allowed(url)
		}
	})
	b.Run("Signal", func(b *testing.B) {
		r := stating.For(agent)
		for b.Loop() {
			r.Signal("ai-train", url)
		}
	})

	hostile := parse("User-agent: *\n" + strings.Repeat("Content-Usage:search=n\n", robots.DefaultMaxSize/24))
	for _, bm := range []struct {
		name string
		in   usage.Input
	}{
		{"Check/silent", usage.Input{Robots: parse(rules)}},
		{"Check/robots.txt", usage.Input{Robots: stating}},
		{"Check/everything", usage.Input{
			Robots: stating,
			Header: http.Header{"Content-Type": {"text/html"}, "Content-Usage": {"train-ai=n"}, "X-Robots-Tag": {"noai"}},
			Page: &page.Page{Meta: []page.Meta{
				{Name: "viewport", Content: "width=device-width", InHead: true},
				{Name: "robots", Content: "index, ai-grounding:disallow", InHead: true},
			}},
			TDMRep: usage.ReadTDMRep(http.StatusOK, strings.NewReader(`[{"location": "/news/", "tdm-reservation": 1}]`)),
		}},
		{"Check/4MiB-of-statements", usage.Input{Robots: hostile}},
	} {
		bm.in.Agent, bm.in.URL = agent, url
		b.Run(bm.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				usage.Check(bm.in)
			}
		})
	}
}
