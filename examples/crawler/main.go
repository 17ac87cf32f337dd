// Crawler lists the pages of some sites that a search engine could index.
//
//	go run ./examples/crawler https://example.com/ https://example.org/
//
// It starts from each given page and from that site's sitemaps. It obeys
// robots.txt and its delay, robots meta tags, X-Robots-Tag and the rel attribute
// of links. Each site has its own goroutine and queue, and workers.go shares a
// fixed number of workers between them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/page"
	"github.com/robots/robots/sitemap"
)

const agent = "ExampleBot"

func main() {
	maxPages := flag.Int("n", 50, "the most pages to request from each site")
	workers := flag.Int("workers", 8, "the most requests in progress at once")
	flag.Parse()
	if flag.NArg() == 0 || *workers < 1 {
		log.Fatal("usage: crawler [-n PAGES] [-workers N] URL...")
	}
	polite, err := fetch.New(fetch.Config{Agent: agent})
	if err != nil {
		log.Fatal(err)
	}
	if err := crawl(context.Background(), os.Stdout, newPool(polite, *workers), *maxPages, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// crawl crawls the site of each start URL. It returns the errors that ended a site early.
func crawl(ctx context.Context, out io.Writer, workers *pool, maxPages int, starts []string) error {
	logger := log.New(out, "", 0) // safe for concurrent use
	errs := make([]error, len(starts))
	var sites sync.WaitGroup
	for i, start := range starts {
		s := &site{out: logger, workers: workers, maxPages: maxPages, seen: make(map[string]bool)}
		sites.Go(func() { errs[i] = s.crawl(ctx, start) })
	}
	sites.Wait()
	return errors.Join(errs...)
}

// A site is the state of the crawl of one site.
type site struct {
	out      *log.Logger
	workers  *pool
	maxPages int

	robotsURL string // the same for all URLs of the site
	queue     []string
	seen      map[string]bool
}

func (s *site) crawl(ctx context.Context, start string) error {
	// The first page may redirect to the site's proper name.
	first, err := s.get(ctx, start)
	if err != nil {
		s.report(start, err)
	} else {
		start = first.URL
	}
	file, err := s.workers.robots(ctx, start)
	if err != nil {
		return err
	}
	s.robotsURL, _ = robots.Locate(start) // valid, since its robots.txt was found
	s.seen[start] = true
	if first != nil {
		s.handle(first)
	}

	// From here on the site chooses the URLs, so they must not lead to a private address.
	ctx = fetch.WithReferrer(ctx, start)
	for entry, err := range sitemap.Walk(ctx, s.workers.client(), file.Sitemaps()...) {
		if err != nil {
			s.out.Print(err)
		} else if !s.enqueue(entry.URL) {
			break
		}
	}
	for i := 0; i < len(s.queue); i++ {
		p, err := s.get(ctx, s.queue[i])
		if _, tooSlow := errors.AsType[*fetch.DelayError](err); tooSlow {
			return err
		}
		if err != nil {
			s.report(s.queue[i], err)
		} else {
			s.handle(p)
		}
	}
	return nil
}

// enqueue adds a URL if it is new and on this site. It reports false if the queue is full.
func (s *site) enqueue(url string) bool {
	if len(s.seen) >= s.maxPages {
		return false
	}
	robotsURL, _ := robots.Locate(url)
	if robotsURL == s.robotsURL && !s.seen[url] {
		s.seen[url] = true
		s.queue = append(s.queue, url)
	}
	return true
}

func (s *site) get(ctx context.Context, url string) (*page.Page, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := s.workers.client().Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d", resp.StatusCode)
	}
	p, err := page.Read(resp)
	if err != nil {
		return nil, err // the unread part may have said noindex
	}
	return p, nil
}

// handle prints a page's verdict and queues its links.
func (s *site) handle(p *page.Page) {
	directives := p.Tags.For(agent)
	if directives.Indexable(time.Now()) {
		s.out.Printf("index   %q", p.URL)
	} else {
		s.out.Printf("noindex %q", p.URL)
	}
	for _, link := range p.Links {
		if directives.Followable() && link.Rel.Followable() {
			s.enqueue(link.URL)
		}
	}
}

func (s *site) report(url string, err error) {
	if errors.Is(err, fetch.ErrDisallowed) {
		s.out.Printf("blocked %q", url)
	} else {
		s.out.Printf("failed  %q: %q", url, err)
	}
}
