// Crawler lists the pages of a site that a search engine could index.
//
//	go run ./examples/crawler https://example.com/
//
// It obeys robots.txt and its delay, robots meta tags, X-Robots-Tag and the rel
// attribute of links.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
)

const agent = "ExampleBot"

func main() {
	maxPages := flag.Int("n", 50, "the most pages to ask for")
	flag.Parse()
	start, err := url.Parse(flag.Arg(0))
	if err != nil || flag.NArg() != 1 {
		log.Fatal("usage: crawler [-n PAGES] URL")
	}
	if err := crawl(context.Background(), os.Stdout, start, *maxPages); err != nil {
		log.Fatal(err)
	}
}

// crawl visits the pages of one site, breadth first.
func crawl(ctx context.Context, out io.Writer, start *url.URL, maxPages int) error {
	polite, err := fetch.New(fetch.Config{Agent: agent})
	if err != nil {
		return err
	}
	client := &http.Client{Transport: polite, Timeout: 10 * time.Minute}
	defer client.CloseIdleConnections()

	queue, seen := []*url.URL{start}, map[string]bool{start.String(): true}
	for i := 0; i < len(queue) && i < maxPages; i++ {
		p, err := visit(ctx, client, queue[i])
		switch {
		case errors.Is(err, fetch.ErrDisallowed):
			fmt.Fprintf(out, "blocked %q\n", queue[i])
			continue
		case errors.Is(err, fetch.ErrUnreachable):
			return err
		case err != nil:
			fmt.Fprintf(out, "failed  %q: %q\n", queue[i], err)
			continue
		case p.directives.Indexable(time.Now()):
			fmt.Fprintf(out, "index   %q\n", p.url)
		default:
			fmt.Fprintf(out, "noindex %q\n", p.url)
		}

		if i == 0 {
			start = p.url // the site may have redirected to its proper name
		}
		for _, link := range p.links {
			if p.directives.Followable() && link.Host == start.Host && !seen[link.String()] {
				seen[link.String()] = true
				queue = append(queue, link)
			}
		}
	}
	return nil
}

type page struct {
	url        *url.URL // after redirects
	directives robots.Directives
	links      []*url.URL
}

func visit(ctx context.Context, client *http.Client, u *url.URL) (page, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return page{}, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return page{}, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return page{}, fmt.Errorf("status %d", resp.StatusCode)
	}

	p := page{url: resp.Request.URL}
	tags := robots.ParseXRobotsTag(resp.Header.Values("X-Robots-Tag")...)
	if strings.Contains(resp.Header.Get("Content-Type"), "html") {
		// The page is needed twice, for its tags and for its links.
		var body strings.Builder
		meta, err := robots.ReadMetaTags(io.TeeReader(resp.Body, &body))
		if err != nil {
			return page{}, err
		}
		tags, p.links = tags.Merge(meta), links(body.String(), p.url)
	}
	p.directives = tags.For(agent)
	return p, nil
}

// links returns the links of a page that are not marked nofollow or the like.
func links(body string, base *url.URL) []*url.URL {
	var found []*url.URL
	for z := html.NewTokenizer(strings.NewReader(body)); z.Next() != html.ErrorToken; {
		tag := z.Token()
		attrs := make(map[string]string)
		for _, a := range tag.Attr {
			attrs[a.Key] = a.Val
		}
		u, err := base.Parse(strings.TrimSpace(attrs["href"]))
		switch {
		case err != nil || attrs["href"] == "":
		case tag.Data == "base":
			base = u
		case tag.Data == "a" && robots.ParseRel(attrs["rel"]).Followable():
			u.Fragment = ""
			found = append(found, u)
		}
	}
	return found
}
