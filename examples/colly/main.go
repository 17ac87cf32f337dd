// Colly shows package fetch under a gocolly/colly collector. It prints the title
// of a page and of the pages that it links to on the same host.
//
//	go -C examples/colly run . https://example.com/
package main

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
)

// newCollector returns a collector that obeys robots.txt and its delay.
func newCollector(options ...colly.CollectorOption) (*colly.Collector, error) {
	const agent = "ExampleBot"
	polite, err := fetch.New(fetch.Config{Agent: agent})
	if err != nil {
		return nil, err
	}
	c := colly.NewCollector(options...)
	c.UserAgent = agent
	c.IgnoreRobotsTxt = true // colly's own check is not needed
	c.WithTransport(polite)
	// Waiting for the site's delay counts towards this, and the default is 10 seconds.
	c.SetRequestTimeout(10 * time.Minute)
	return c, nil
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: colly URL")
	}
	c, err := newCollector(colly.MaxDepth(2))
	if err != nil {
		log.Fatal(err)
	}
	c.OnHTML("head > title", func(e *colly.HTMLElement) { fmt.Printf("%q %q\n", e.Request.URL, e.Text) })
	c.OnHTML("a[href]", func(e *colly.HTMLElement) {
		link, err := e.Request.URL.Parse(e.Attr("href"))
		if err == nil && link.Host == e.Request.URL.Host && robots.ParseRel(e.Attr("rel")).Followable() {
			_ = e.Request.Visit(link.String()) // failures go to OnError
		}
	})
	c.OnError(func(_ *colly.Response, err error) { log.Printf("%q", err) })
	if c.Visit(os.Args[1]) != nil {
		os.Exit(1)
	}
}
