package bench

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/sitemap"
)

const sitemapURL = "https://example.com/sitemap.xml"

func sitemapOf(urls int) []byte {
	return []byte(xml.Header + `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` +
		corpus.Numbered(urls, `<url><loc>https://example.com/products/%d/a-name?colour=red&amp;size=9</loc>
  <lastmod>2031-01-14T09:30:00+01:00</lastmod><changefreq>weekly</changefreq><priority>0.8</priority></url>`) + "</urlset>")
}

func sitemapEntries(b *testing.B, src []byte) iter.Seq2[sitemap.Entry, error] {
	b.Helper()
	r, err := sitemap.NewReader(bytes.NewReader(src), sitemapURL)
	require.NoError(b, err)
	return r.Entries()
}

// BenchmarkSitemap compares a sitemap.Reader with a bare loop over XML tokens.
func BenchmarkSitemap(b *testing.B) {
	const urls = 10_000
	src := sitemapOf(urls)
	compare(b, urls, "URL",
		contender{"xml.Decoder.Token", func() {
			decoder := xml.NewDecoder(bytes.NewReader(src))
			for {
				if _, err := decoder.Token(); err != nil {
					return
				}
			}
		}},
		contender{"sitemap.Reader", func() {
			for _, err := range sitemapEntries(b, src) {
				if err != nil {
					b.Fatal(err)
				}
			}
		}})
}

// A sitemapServer answers every request with itself.
type sitemapServer []byte

func (s sitemapServer) RoundTrip(req *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(s)), Request: req}, nil
}

// BenchmarkSitemapMemory reports the memory that is held at the last entry of a file.
func BenchmarkSitemapMemory(b *testing.B) {
	for _, urls := range []int{50_000, 500_000} {
		src := sitemapOf(urls)
		measure := func(name string, open func() iter.Seq2[sitemap.Entry, error]) {
			b.Run(fmt.Sprintf("%s/%d", name, urls), func(b *testing.B) {
				n, held := 0, 0
				for b.Loop() {
					n = 0
					before := corpus.LiveHeap()
					for _, err := range open() {
						if err != nil {
							continue // a warning about the protocol's limits
						}
						n++
						if n == urls {
							held = corpus.LiveHeap() - before
						}
					}
				}
				require.Equal(b, urls, n)
				b.ReportMetric(float64(held), "B-held")
			})
		}
		measure("Reader", func() iter.Seq2[sitemap.Entry, error] { return sitemapEntries(b, src) })
		measure("Walk", func() iter.Seq2[sitemap.Entry, error] {
			return sitemap.Walk(b.Context(), &http.Client{Transport: sitemapServer(src)}, sitemapURL)
		})
	}
}
