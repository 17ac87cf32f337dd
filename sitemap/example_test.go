package sitemap_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"strings"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/sitemap"
)

func ExampleWalk() {
	site := serve(map[string]string{
		"/robots.txt": "Sitemap: {site}/index.xml",
		"/index.xml":  index("{site}/pages.xml"),
		"/pages.xml":  urlset("{site}/a", "{site}/b"),
	})
	defer site.Close()
	ctx, siteURL := context.Background(), site.URL

	polite, err := fetch.New(fetch.Config{Agent: "ExampleBot"})
	if err != nil {
		log.Fatal(err)
	}
	file, err := polite.Robots(ctx, siteURL)
	if err != nil {
		log.Fatal(err)
	}
	client := &http.Client{Transport: polite}
	var urls []string
	for entry, err := range sitemap.Walk(ctx, client, file.Sitemaps()...) {
		if err != nil {
			log.Print(err) // about one file; the walk goes on
			continue
		}
		urls = append(urls, entry.URL)
	}

	for _, url := range urls {
		fmt.Println(strings.TrimPrefix(url, siteURL))
	}
	// Output:
	// /a
	// /b
}

func ExampleReader() {
	file := strings.NewReader(`<urlset>
		<url><loc>https://example.com/a</loc><lastmod>2031-01-14</lastmod></url>
		<url><loc>https://example.org/b</loc></url>
	</urlset>`)

	r, err := sitemap.NewReader(file, "https://example.com/sitemap.xml")
	if err != nil {
		log.Fatal(err)
	}
	for entry, err := range r.Entries() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(entry.URL, entry.LastMod.IsZero())
	}
	for _, warning := range r.Warnings() {
		fmt.Println(warning)
	}
	// Output:
	// https://example.com/a false
	// https://example.org/b true
	// sitemap https://example.com/sitemap.xml: it lists 1 URL on another host; the first is: https://example.org/b
}
