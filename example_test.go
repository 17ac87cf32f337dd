package robots_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/robots/robots"
)

func Example() {
	f, _ := robots.Parse([]byte("User-agent: *\nDisallow: /private/"))
	fmt.Println(f.Allowed("ExampleBot", "/private/page"))
	// Output: false
}

func ExampleParse() {
	f, err := robots.Parse([]byte(`
User-agent: *
Disallow: /shop/
Allow: /shop/*.html$
Sitemap: https://example.com/sitemap.xml`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Allowed("ExampleBot", "/shop/cart"))
	fmt.Println(f.Allowed("ExampleBot", "https://example.com/shop/tea.html"))
	fmt.Println(f.Sitemaps())
	// Output:
	// false
	// true
	// [https://example.com/sitemap.xml]
}

func ExampleRead() {
	// The limit falls within the last line, which is therefore left out.
	r := strings.NewReader("User-agent: *\nDisallow: /\nAllow: /public")
	f, err := robots.Read(r, robots.WithMaxSize(34))
	fmt.Println(f.Allowed("ExampleBot", "/secret"), err)
	// Output: false robots: input is larger than the size limit
}

func ExampleReadResponse() {
	resp := &http.Response{StatusCode: 503, Body: io.NopCloser(strings.NewReader("<h1>Back soon</h1>"))}

	f, err := robots.ReadResponse(resp.StatusCode, resp.Body)
	if errors.Is(err, robots.ErrUnreachable) {
		fmt.Println(err) // f allows nothing. Use an earlier copy, or try again later.
	}
	fmt.Println(f.Allowed("ExampleBot", "/page"))
	// Output:
	// robots: robots.txt is unreachable: status 503
	// false
}

func ExampleWithDialect() {
	src := []byte("User-agent: *\nAllow: /page\nDisallow: /*.htm")
	for _, crawler := range []string{"Googlebot", "YandexBot"} {
		f, _ := robots.Parse(src, robots.WithDialect(robots.DialectFor(crawler)))
		fmt.Println(crawler, f.Allowed(crawler, "/page.htm"))
	}
	// Output:
	// Googlebot false
	// YandexBot true
}

func ExampleFile_For() {
	f, _ := robots.Parse([]byte("User-agent: ExampleBot\nCrawl-delay: 2.5\nDisallow: /drafts"))
	rules := f.For("ExampleBot-News", "ExampleBot")
	fmt.Println(rules.Agent())
	fmt.Println(rules.Explain("/drafts/1"))
	fmt.Println(rules.CrawlDelay())
	// Output:
	// ExampleBot
	// disallowed by line 3, "Disallow: /drafts"
	// 2.5s true
}

func ExampleRules_Explain() {
	f, _ := robots.Parse([]byte("User-agent: ExampleBot\nCrawl-delay: 2.5\nDisallow: /drafts"))
	rules := f.For("ExampleBot")
	fmt.Println(rules.Explain("/drafts/1"))
	fmt.Println(rules.CrawlDelay())
	// Output:
	// disallowed by line 3, "Disallow: /drafts"
	// 2.5s true
}

func ExampleFile_Clean() {
	f, _ := robots.Parse([]byte("Clean-param: ref&sid /books"))
	fmt.Println(f.Clean("https://example.com/books?ref=mail&id=7"))
	// Output: https://example.com/books?id=7
}

func ExampleRules_Signal() {
	f, _ := robots.Parse([]byte("User-agent: *\nContent-Signal: search=yes, ai-train=no"))
	rules := f.For("ExampleBot")
	fmt.Println(rules.Signal("ai-train", "/news"), rules.Signal("ai-input", "/news"))
	// Output: no unstated
}

func ExampleLocate() {
	fmt.Println(robots.Locate("https://Bücher.example:443/a?b"))
	// Output: https://xn--bcher-kva.example/robots.txt <nil>
}

func ExampleReadMetaTags() {
	resp := &http.Response{
		Header: http.Header{"X-Robots-Tag": {"otherbot: noindex", "max-snippet: 50"}},
		Body:   io.NopCloser(strings.NewReader(`<meta name="robots" content="nofollow, noai">`)),
	}

	meta, err := robots.ReadMetaTags(resp.Body)
	if err != nil {
		log.Fatal(err)
	}
	d := robots.ParseXRobotsTag(resp.Header.Values("X-Robots-Tag")...).Merge(meta).For("ExampleBot")
	fmt.Println(d.Indexable(time.Now()), d.Followable())
	fmt.Println(d)
	// Output:
	// true false
	// nofollow, noai, max-snippet:50
}

func ExampleParseXRobotsTag() {
	tags := robots.ParseXRobotsTag("max-snippet: lots, googlebot: noindex")
	for _, d := range tags.Trace("Googlebot") {
		fmt.Printf("%v is %v, from the %v, for %q\n", d, d.Status, d.Source, d.Agent)
	}
	// Output:
	// max-snippet:lots is invalid, from the header, for ""
	// noindex is valid, from the header, for "googlebot"
}
