package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/robots/robots/fetch"
)

func exampleSite() *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-agent: *\nDisallow: /admin/\nSitemap: /map.xml\n")
	})
	mux.Handle("/login", http.RedirectHandler("/admin/login", http.StatusFound))
	return httptest.NewServer(mux)
}

func Example() {
	site := exampleSite()
	defer site.Close()

	client, err := fetch.New(fetch.Config{Agent: "ExampleBot"})
	if err != nil {
		log.Fatal(err)
	}
	web := &http.Client{Transport: client}

	// This page is allowed, but it redirects to one that is not.
	resp, err := web.Get(site.URL + "/login")
	if refusal, ok := errors.AsType[*fetch.DisallowedError](err); ok {
		fmt.Println(refusal.Decision)
	} else if err == nil {
		resp.Body.Close()
	}
	// Output: disallowed by line 2, "Disallow: /admin/"
}

func ExampleClient_Allowed() {
	site := exampleSite()
	defer site.Close()

	client, _ := fetch.New(fetch.Config{Agent: "ExampleBot"})
	fmt.Println(client.Allowed(context.Background(), site.URL+"/news"))
	fmt.Println(client.Allowed(context.Background(), site.URL+"/admin/users"))
	// Output:
	// true <nil>
	// false <nil>
}

func ExampleClient_Robots() {
	site := exampleSite()
	defer site.Close()

	client, _ := fetch.New(fetch.Config{Agent: "ExampleBot"})
	r, err := client.Robots(context.Background(), site.URL)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Status, r.Stale, r.Sitemaps()[0] == site.URL+"/map.xml")
	// Output: 200 false true
}
