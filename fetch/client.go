package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/sync/singleflight"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/guard"
	"github.com/robots/robots/internal/origin"
)

// Config describes a crawler. Only Agent is required.
type Config struct {
	// Agent is the crawler's name in robots.txt, such as "ExampleBot".
	Agent string

	// UserAgent is the header sent with each download of a robots.txt, and with
	// each request that has none. The default is Agent.
	UserAgent string

	// Fallbacks are other names whose groups to obey; see [robots.File.For].
	Fallbacks []string

	// Dialect is how files are read. The default is [robots.RFC9309].
	Dialect robots.Dialect

	// Transport carries all requests. The default is [http.DefaultTransport],
	// together with a guard: a robots.txt cannot redirect from a public address
	// to a private one. Any other transport must guard itself.
	Transport http.RoundTripper

	// Store holds copies and pacing. The default is in memory, for this Client alone.
	Store Store

	// Timeout bounds the download of a robots.txt, with its redirects and its
	// body. The default is 30 seconds.
	Timeout time.Duration

	// MaxSize is how many bytes of a robots.txt count, after decompression. The
	// default is [robots.DefaultMaxSize].
	MaxSize int

	// CacheSize bounds the bytes of cached files, parsed and in the default
	// Store. The default is 128 MiB.
	CacheSize int

	// MaxDelay is the longest delay between requests that is waited out. A longer
	// one is kept too, by refusing with a [DelayError]. The default is 5 minutes.
	MaxDelay time.Duration
}

// A Client answers for one crawler about any number of sites. It is safe for
// concurrent use, and an idle one runs no goroutine.
type Client struct {
	cfg     Config       // with the defaults filled in
	crawler string       // Key.Crawler
	guard   *guard.Guard // nil with a Transport of the caller's

	sites     *otter.Cache[string, *site] // by origin
	downloads singleflight.Group          // by origin
	queues    queues
}

// New returns a Client, or an error if cfg is not valid.
func New(cfg Config) (*Client, error) {
	name := agent.Name(cfg.Agent)
	cfg.UserAgent = cmp.Or(cfg.UserAgent, cfg.Agent)
	switch {
	case name == "":
		return nil, errors.New(`fetch: Config.Agent must name the crawler, such as "ExampleBot"`)
	case !httpguts.ValidHeaderFieldValue(cfg.UserAgent):
		return nil, fmt.Errorf("fetch: %q cannot be sent as a User-Agent header", cfg.UserAgent)
	case cfg.Timeout < 0 || cfg.MaxSize < 0 || cfg.CacheSize < 0 || cfg.MaxDelay < 0:
		return nil, errors.New("fetch: a limit in Config is negative")
	}
	cfg.Fallbacks = slices.Clone(cfg.Fallbacks)
	cfg.Timeout = cmp.Or(cfg.Timeout, 30*time.Second)
	cfg.MaxSize = cmp.Or(cfg.MaxSize, robots.DefaultMaxSize)
	cfg.CacheSize = cmp.Or(cfg.CacheSize, 128<<20)
	cfg.MaxDelay = cmp.Or(cfg.MaxDelay, 5*time.Minute)

	c := &Client{cfg: cfg, crawler: ascii.ToLower(name)}
	if cfg.Transport == nil {
		c.cfg.Transport = http.DefaultTransport
		c.guard = guard.New(http.DefaultTransport)
	}
	parsedSize := cfg.CacheSize
	if cfg.Store == nil {
		c.cfg.Store = NewMemoryStore(cfg.CacheSize / 4)
		parsedSize -= cfg.CacheSize / 4
	}
	c.cfg.Store = timedStore{c.cfg.Store}
	c.sites = newCache(parsedSize, func(_ string, s *site) int { return s.size() })
	return c, nil
}

// Allowed reports whether the crawler may fetch rawURL, which must be an absolute
// http or https URL. It downloads the site's robots.txt if it has no fresh copy.
// With an error, such as [ErrUnreachable], the answer is false.
//
// Allowed does not wait for the site's delay; [Client.RoundTrip] and [Client.Wait] do.
func (c *Client) Allowed(ctx context.Context, rawURL string) (bool, error) {
	s, err := c.site(ctx, rawURL)
	return err == nil && s.Rules.Allowed(rawURL), err
}

// Explain is like [Client.Allowed] and also gives the grounds.
func (c *Client) Explain(ctx context.Context, rawURL string) (robots.Decision, error) {
	s, err := c.site(ctx, rawURL)
	if err != nil {
		return robots.Decision{}, err
	}
	return s.Rules.Explain(rawURL), nil
}

// Robots returns the robots.txt that governs rawURL, and how it was obtained.
func (c *Client) Robots(ctx context.Context, rawURL string) (Robots, error) {
	s, err := c.site(ctx, rawURL)
	if err != nil {
		return Robots{}, err
	}
	return s.Robots, nil
}

// site returns what is known of rawURL's origin. With no error it has rules.
func (c *Client) site(ctx context.Context, rawURL string) (*site, error) {
	// Only canonical origins are cached, and most URLs spell theirs that way.
	written, _, _ := origin.Split(rawURL)
	s := c.current(written)
	if s == nil {
		o, err := origin.Of(rawURL)
		if err == nil && !strings.HasPrefix(o, "http://") && !strings.HasPrefix(o, "https://") {
			err = errors.New("the scheme is not http or https")
		}
		if err != nil {
			return nil, fmt.Errorf("fetch: URL %.200q: %w", origin.Redact(rawURL), err)
		}
		if s, err = c.await(ctx, o); err != nil {
			return nil, err
		}
	}
	if s.Rules == nil {
		f := s.entry.Failure
		return nil, &UnreachableError{URL: s.origin + robotsPath, Status: f.Status, Cause: f.Cause, RetryAt: f.RetryAt}
	}
	return s, nil
}

// current returns the cached site of an origin, unless it is due to be refreshed.
func (c *Client) current(origin string) *site {
	if s, ok := c.sites.GetIfPresent(origin); ok && time.Until(s.until) > 0 {
		return s
	}
	return nil
}

// await returns the current site of an origin, after a refresh if one is due.
func (c *Client) await(ctx context.Context, origin string) (*site, error) {
	if s := c.current(origin); s != nil {
		return s, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// The refresh is everyone's, so it takes nothing from this caller's context:
	// not its end, and not its values.
	done := c.downloads.DoChan(origin, func() (any, error) { return c.refresh(context.Background(), origin), nil })
	select {
	case result := <-done:
		return result.Val.(*site), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
