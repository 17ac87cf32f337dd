// Colly shows package fetch under a gocolly/colly collector. It prints the title
// of a page and of the pages that it links to on the same host.
//
//	go -C examples/colly run . https://example.com/
package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"math"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
)

const agent = "ExampleBot"

// requestTimeout limits a request from the moment when it has its turn.
const requestTimeout = time.Minute

// newCollector returns a collector that obeys robots.txt and its delay.
func newCollector(options ...colly.CollectorOption) (*colly.Collector, error) {
	return newCollectorOn(fetch.NewTransport(), options...)
}

// newCollectorOn is newCollector for a given transport, whose Proxy it replaces.
func newCollectorOn(network *http.Transport, options ...colly.CollectorOption) (*colly.Collector, error) {
	// SetProxy changes colly's transport if that is an *http.Transport, and replaces
	// any other kind. So colly gets an *http.Transport that only passes requests on.
	front := &http.Transport{
		Proxy:        http.ProxyFromEnvironment,
		TLSNextProto: map[string]func(string, *tls.Conn) http.RoundTripper{}, // leaves "https" free to register
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			return nil, errors.New("the request would bypass robots.txt")
		},
	}
	network.Proxy = func(req *http.Request) (*url.URL, error) {
		if front.Proxy == nil {
			return nil, nil
		}
		return front.Proxy(req)
	}

	polite, err := fetch.New(fetch.Config{
		Agent:     agent,
		Transport: withTimeout(network),
		MaxDelay:  math.MaxInt64, // colly does not retry, so every request waits for its turn
	})
	if err != nil {
		return nil, err
	}
	front.RegisterProtocol("http", polite)
	front.RegisterProtocol("https", polite)

	c := colly.NewCollector(options...)
	c.UserAgent = agent
	c.IgnoreRobotsTxt = true // colly's own check is not needed
	c.WithTransport(front)
	// colly's time-out would include the wait in the queue, and so drop URLs.
	c.SetRequestTimeout(0)
	return c, nil
}

// withTimeout returns a transport that gives each request, with its body, the time
// requestTimeout. It leaves redirects to its caller, as package fetch requires.
func withTimeout(transport http.RoundTripper) http.RoundTripper {
	return clientTransport{&http.Client{
		Transport:     transport,
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

type clientTransport struct{ *http.Client }

func (t clientTransport) RoundTrip(req *http.Request) (*http.Response, error) { return t.Do(req) }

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
