package fetch

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/privatenet"
)

// A Client answers for one crawler about any number of sites. It is safe for
// concurrent use. An idle Client runs no goroutine, so it need not be closed.
type Client struct {
	cfg       Config            // with the defaults filled in
	transport http.RoundTripper // cfg.Transport, behind the guard against private addresses
	store     *sharedStore      // nil without cfg.Store

	cache     cache
	refreshes refreshes
	hosts     *hostTable
	redirects savedRedirects
	counters  counters
	importing sync.Mutex
}

// New returns a Client, or an error if cfg is not valid.
func New(cfg Config) (*Client, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	c := &Client{cfg: cfg, transport: cfg.Transport, hosts: newHostTable(&cfg, cfg.CacheSize/16)}
	c.refreshes.running = make(map[string]*refresh)
	c.cache.limit = cfg.CacheSize - cfg.CacheSize/16
	if !cfg.AllowPrivate {
		c.transport = privatenet.Guard(cfg.Transport, &privatenet.CrawlRule{PublicOnly: cfg.PublicOnly})
	}
	if cfg.Store != nil {
		c.store = &sharedStore{
			store: cfg.Store, crawler: ascii.ToLower(agent.Name(cfg.Agent)), holder: rand.Text(), logger: cfg.Logger,
		}
	}
	return c, nil
}

// Agent returns Config.Agent and a copy of Config.Fallbacks.
func (c *Client) Agent() (agent string, fallbacks []string) {
	return c.cfg.Agent, slices.Clone(c.cfg.Fallbacks)
}

// Allowed reports whether the crawler may fetch rawURL, which must be an absolute
// http or https URL. It downloads the site's robots.txt if it has no fresh copy.
// With an error, such as [ErrUnreachable], the answer is false.
//
// Allowed does not wait for the site's delay; [Client.RoundTrip] and [Client.Wait] do.
func (c *Client) Allowed(ctx context.Context, rawURL string) (bool, error) {
	s, path, err := c.siteOfURL(ctx, rawURL)
	return err == nil && s.rules.Allowed(path), err
}

// Explain is like [Client.Allowed] and also gives the reason.
func (c *Client) Explain(ctx context.Context, rawURL string) (robots.Decision, error) {
	s, path, err := c.siteOfURL(ctx, rawURL)
	if err != nil {
		return robots.Decision{}, err
	}
	return s.rules.Explain(path), nil
}

// httpOrigin returns the canonical origin of an http or https URL.
func httpOrigin(rawURL string) (string, error) {
	site, err := origin.OfHTTP(rawURL)
	if err != nil {
		return "", fmt.Errorf("fetch: URL %.200q: %w", origin.Redact(rawURL), err)
	}
	return site, nil
}

// siteOfURL returns the site of a URL, or an error if that is unreachable. It also returns
// the URL's path and query.
func (c *Client) siteOfURL(ctx context.Context, rawURL string) (s *site, path string, err error) {
	written, path, _ := origin.Split(rawURL)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	// Most URLs spell their origin in the canonical way, so try it as written first.
	if s, _ := c.cache.get(written); s.isFresh() && s.rules != nil {
		c.counters.hits.Add(1)
		return s, path, nil
	}
	canonical, err := httpOrigin(rawURL)
	if err != nil {
		return nil, "", err
	}
	s, err = c.site(ctx, canonical)
	if err == nil && s.entry.Copy == nil {
		err = s.unreachableError()
	}
	return s, path, err
}
