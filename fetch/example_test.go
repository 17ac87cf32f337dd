package fetch_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/robots/robots/fetch"
)

func exampleSite() *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-agent: *\nDisallow: /admin/\nSitemap: /map.xml\n")
	})
	mux.HandleFunc("/busy", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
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

func ExampleDelayError() {
	site := exampleSite()
	defer site.Close()

	client, _ := fetch.New(fetch.Config{Agent: "ExampleBot"})
	web := &http.Client{Transport: client}
	for _, path := range []string{"/busy", "/news"} {
		resp, err := web.Get(site.URL + path)
		if delayed, ok := errors.AsType[*fetch.DelayError](err); ok {
			fmt.Println(path, "can be retried in", time.Until(delayed.RetryAt).Round(time.Hour))
		} else if err == nil {
			fmt.Println(path, resp.Status)
			resp.Body.Close()
		}
	}
	// Output:
	// /busy 429 Too Many Requests
	// /news can be retried in 1h0m0s
}

func ExampleClient_ReadyAt() {
	site := exampleSite()
	defer site.Close()

	client, _ := fetch.New(fetch.Config{Agent: "ExampleBot", MinDelay: time.Hour})
	if err := client.Wait(context.Background(), site.URL+"/first"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(time.Until(client.ReadyAt(site.URL + "/second")).Round(time.Hour))
	// Output: 1h0m0s
}

// All the hosts of a registered domain are paced as one.
func ExampleConfig_hostGroup() {
	_, err := fetch.New(fetch.Config{
		Agent: "ExampleBot",
		HostGroup: func(host string) string {
			domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
			return domain
		},
	})
	fmt.Println(err)
	// Output: <nil>
}

func ExampleWithReferrer() {
	intranet := exampleSite() // on a loopback address
	defer intranet.Close()

	// A public page has linked to the intranet.
	client, _ := fetch.New(fetch.Config{Agent: "ExampleBot"})
	ctx := fetch.WithReferrer(context.Background(), "https://example.com/page")
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, intranet.URL, nil)
	resp, err := (&http.Client{Transport: client}).Do(req)
	if err == nil {
		resp.Body.Close()
	}
	fmt.Println(errors.Is(err, fetch.ErrPrivateAddress))
	// Output: true
}

// offline is a transport that sends nothing.
type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("offline")
}

func ExampleClient_Import() {
	ctx := context.Background()
	dump := map[string]string{
		"https://example.com/robots.txt": "HTTP/1.1 200 OK\r\n\r\nUser-agent: *\nDisallow: /admin/\n",
		"https://example.org/robots.txt": "HTTP/1.1 404 Not Found\r\n\r\n",
	}

	client, _ := fetch.New(fetch.Config{Agent: "ExampleBot", Transport: offline{}})
	for url, raw := range dump {
		resp, err := http.ReadResponse(bufio.NewReader(strings.NewReader(raw)), nil) //nolint:bodyclose // Import closes it
		if err == nil {
			err = client.Import(ctx, url, resp)
		}
		if err != nil {
			log.Print(err)
		}
	}

	fmt.Println(client.Allowed(ctx, "https://example.com/admin/"))
	fmt.Println(client.Allowed(ctx, "https://example.org/admin/"))
	fmt.Println(client.Allowed(ctx, "https://example.net/admin/"))
	// Output:
	// false <nil>
	// true <nil>
	// false fetch: https://example.net/robots.txt is unreachable: offline
}
