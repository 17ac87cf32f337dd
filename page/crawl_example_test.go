package page_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/page"
)

// This is the program in the README: a polite request, and then the directives of the page.
func ExampleRead_withFetch() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/robots.txt" {
			fmt.Fprint(w, `<html><meta name="robots" content="noindex">`)
		}
	}))
	defer site.Close()
	url := site.URL + "/page"

	polite, err := fetch.New(fetch.Config{Agent: "ExampleBot"})
	if err != nil {
		log.Fatal(err)
	}
	resp, err := (&http.Client{Transport: polite}).Get(url)
	if err != nil {
		log.Fatal(err) // errors.Is(err, fetch.ErrDisallowed) if robots.txt forbids the URL
	}
	defer resp.Body.Close()

	p, err := page.Read(resp)
	if err != nil {
		log.Fatal(err)
	}
	directives := p.Tags.For("ExampleBot")
	fmt.Println(directives.Indexable(time.Now()), directives.Followable())
	// Output: false true
}
