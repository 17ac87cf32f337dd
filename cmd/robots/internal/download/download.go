// Package download makes all the requests of the robots command, other than those of
// package audit. It sends a user's credentials only to the origin that they were given
// for, and does not let a public site lead the command to a private address.
package download

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/privatenet"
	"github.com/robots/robots/internal/toolnet"
)

// maxTime limits every request. It is long because a list can be very large.
const maxTime = 5 * time.Minute

// A Client makes the requests of one run. Set its fields before the first request.
type Client struct {
	Transport    http.RoundTripper
	UserAgent    string
	Credentials  toolnet.Credentials
	AllowPrivate bool

	OwnSite bool        // read a list's sitemaps even if robots.txt forbids it
	Header  http.Header // for the origins that the user named

	rule    privatenet.ToolRule
	list    listSource
	crawler func() (*fetch.Client, error)
}

// New returns a Client with the default settings.
func New() *Client {
	c := &Client{Transport: fetch.NewTransport(), UserAgent: toolnet.UserAgent}
	c.crawler = sync.OnceValues(func() (*fetch.Client, error) {
		return fetch.New(fetch.Config{Agent: c.UserAgent, Transport: c.direct(maxTime), AllowPrivate: true})
	})
	return c
}

// direct returns a transport that does not consult robots.txt.
func (c *Client) direct(timeout time.Duration) http.RoundTripper {
	rule := &c.rule
	if c.AllowPrivate {
		rule = nil
	}
	return toolnet.Transport(c.Transport, &c.Credentials, rule, timeout)
}

// Robots downloads the robots.txt that governs rawURL, as a crawler does.
func (c *Client) Robots(ctx context.Context, rawURL string) (fetch.Robots, error) {
	crawler, err := c.crawler()
	if err != nil {
		return fetch.Robots{}, err
	}
	return crawler.Robots(ctx, rawURL)
}

// get requests a URL that the user typed. That is not crawling, and a staging site
// usually forbids everything, so robots.txt is not consulted.
func (c *Client) get(ctx context.Context, transport http.RoundTripper, rawURL string) (*http.Response, error) {
	req, err := httpmsg.NewGet(ctx, origin.Redact(rawURL))
	if err != nil {
		return nil, errors.New("not a valid URL")
	}
	req.Header.Set("User-Agent", c.UserAgent)
	resp, err := (&http.Client{Transport: transport}).Do(req)
	return resp, httpmsg.WithoutURL(err)
}
