package audit_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/robots/robots/audit"
)

func ExampleRun() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			fmt.Fprint(w, "User-agent: Googlebot\nDisallow: /old")
			return
		}
		w.Header().Set("X-Robots-Tag", "noindex")
	}))
	defer site.Close()

	reports, err := audit.Run(context.Background(), audit.Config{Agents: []string{"Googlebot"}}, site.URL+"/old")
	if err != nil {
		log.Fatal(err)
	}
	for r := range reports {
		for _, f := range r.Findings {
			fmt.Println(f.Severity, f.Code)
		}
	}
	// Output:
	// warning blocked
	// warning noindex
	// error noindex-unseen
}

func ExampleRun_site() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			fmt.Fprint(w, "User-agent: *\nDisallow: /cart\nSitemap: /sitemap.xml")
			return
		}
		fmt.Fprint(w, "<!doctype html><title>Shop</title>")
	}))
	defer site.Close()
	ctx, urls := context.Background(), []string{site.URL + "/", site.URL + "/cart"}

	reports, err := audit.Run(ctx, audit.Config{
		Site: func(s audit.SiteReport) { fmt.Println("site:", s.Findings[0].Code) },
	}, urls...)
	if err != nil {
		log.Fatal(err)
	}
	for r := range reports {
		fmt.Println("crawl:", r.Crawl, "index:", r.Index)
	}
	// Output:
	// crawl: yes index: yes
	// crawl: no index: url-only
	// site: bad-sitemap
}

func ExampleRunTargets() {
	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()

	targets := []audit.Target{{URL: site.URL + "/gone", InSitemap: true}}
	reports, err := audit.RunTargets(context.Background(), audit.Config{}, targets)
	if err != nil {
		log.Fatal(err)
	}
	for r := range reports {
		for _, f := range r.Findings {
			fmt.Println(f.Message)
		}
	}
	// Output:
	// the page answers 404 Not Found
	// the sitemap lists this URL, but it answers 404 Not Found
}
