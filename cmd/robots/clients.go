package main

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/credentials"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/toolname"
)

// A network is the state that all requests of one run share.
type network struct {
	userAgent   string
	credentials credentials.Set

	// ownSite lets a list's sitemaps be read even if robots.txt forbids it.
	ownSite bool
}

// transport returns the transport that every request of the command ends in.
func (n *network) transport() http.RoundTripper {
	return n.credentials.Transport(http.DefaultTransport)
}

func (n *network) fetchConfig() fetch.Config {
	return fetch.Config{Agent: toolname.Agent, UserAgent: n.userAgent, Transport: n.transport()}
}

// dialectClients has a client for each robots.Dialect.
type dialectClients [dialect.Count]*fetch.Client

// robotsClients returns clients that download the robots.txt of the given URLs,
// with the credentials in those URLs. The clients share one download of each file.
func (a *app) robotsClients(urls []string) (*dialectClients, error) {
	const storeSize = 64 << 20
	for _, u := range urls {
		a.net.credentials.Add(u)
	}
	cfg := a.net.fetchConfig()
	cfg.Store = fetch.NewMemoryStore(storeSize)
	var clients dialectClients
	for d := range clients {
		cfg.Dialect = robots.Dialect(d)
		client, err := fetch.New(cfg)
		if err != nil {
			return nil, err
		}
		clients[d] = client
	}
	return &clients, nil
}

// listClient returns a client that downloads a list of URLs and the sitemaps that
// it names. It also returns listURL without its credentials, which the client adds.
func (a *app) listClient(listURL string) (client *http.Client, plainURL string, err error) {
	a.net.credentials.Add(listURL)
	cfg := a.net.fetchConfig()
	polite, err := fetch.New(cfg)
	if err != nil {
		return nil, "", err
	}
	plainURL = credentials.Redact(listURL)
	return &http.Client{Transport: &listTransport{plainURL, a.net, polite, cfg.Transport}}, plainURL, nil
}

// A listTransport obeys robots.txt, except for the URL that the user typed.
// Downloading that one is not crawling, and a staging site usually forbids everything.
type listTransport struct {
	typedURL string
	net      *network
	polite   *fetch.Client
	direct   http.RoundTripper
}

func (t *listTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	target := req.URL.String()
	exempt := t.net.ownSite || t.startedAsTyped(req)
	if !exempt || !sameOrigin(target, t.typedURL) {
		return t.polite.RoundTrip(req)
	}
	// The site's delay holds for these requests too, if its robots.txt can be read.
	err := t.polite.Wait(req.Context(), target)
	if err != nil && !errors.Is(err, fetch.ErrUnreachable) {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", t.net.userAgent)
	return t.direct.RoundTrip(req)
}

// startedAsTyped reports whether req is for the typed URL or a redirect from it.
func (t *listTransport) startedAsTyped(req *http.Request) bool {
	for req.Response != nil && req.Response.Request != nil {
		req = req.Response.Request
	}
	typed, err := url.Parse(t.typedURL)
	return err == nil && req.URL.RequestURI() == typed.RequestURI() && sameOrigin(req.URL.String(), t.typedURL)
}

func sameOrigin(a, b string) bool {
	first, err := origin.Of(a)
	second, _ := origin.Of(b)
	return err == nil && first == second
}
