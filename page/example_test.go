package page_test

import (
	"fmt"
	"log"
	"time"

	"github.com/robots/robots/page"
)

func ExampleRead() {
	resp := respond(`<meta name="robots" content="noindex">
		<link rel="canonical" href="/shoes">
		<a href="red">Red</a> <a href="https://example.org/" rel="sponsored">An ad</a>`)
	defer resp.Body.Close()

	p, err := page.Read(resp)
	if err != nil {
		log.Fatal(err)
	}
	directives := p.Tags.For("ExampleBot")
	fmt.Println("index:", directives.Indexable(time.Now()))
	fmt.Println("canonical:", p.Canonical())
	for _, link := range p.Links {
		if directives.Followable() && link.Rel.Followable() {
			fmt.Println("follow:", link.URL)
		}
	}
	// Output:
	// index: false
	// canonical: https://example.com/shoes
	// follow: https://example.com/dir/red
}
