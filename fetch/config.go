package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/privatenet"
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

	// Transport sends all requests. The default is [NewTransport]. It must not
	// follow redirects itself, and it should not retry: the Client can check and
	// pace only the requests that it sees.
	Transport http.RoundTripper

	// A Client refuses loopback, private and other non-global addresses once it has
	// connected to a public one. It always refuses link-local addresses.
	//
	// PublicOnly refuses all of them from the start. Set it if your URLs come from
	// users, from a model or from a queue that other workers fill.
	//
	// AllowPrivate refuses none. Set it if one Client visits both public and private sites.
	PublicOnly, AllowPrivate bool

	// Store shares copies, delays and pauses with other Clients. By default they
	// are kept in memory, for this Client alone.
	Store Store

	// Timeout limits the download of a robots.txt, including its redirects and its
	// body. The default is 30 seconds. Before that, a download may wait up to Timeout
	// for a paused host, and up to ten times Timeout behind other downloads from that host.
	Timeout time.Duration

	// MaxSize is how many bytes of a robots.txt are read, after decompression. The
	// default is [robots.DefaultMaxSize].
	MaxSize int

	// CacheSize is how many bytes of memory the Client keeps sites in. The default is
	// 128 MiB, which holds more than 50,000 typical sites.
	CacheSize int

	// MinDelay is the least time between requests to a host, even if its
	// robots.txt asks for less. The default is none.
	MinDelay time.Duration

	// MaxDelay is the longest that a request waits for its turn. One that would
	// wait longer gets a [DelayError] at once. The default is 5 minutes.
	MaxDelay time.Duration

	// MaxPerHost is how many requests of this Client can be in flight to one host.
	// A request is in flight until its body ends, is closed, or has not been read for
	// a second. The default is 2. Use [math.MaxInt] for no limit. Downloads of
	// robots.txt are counted apart, and have the same limit.
	MaxPerHost int

	// HostGroup, if set, names the group of a host, such as its domain or its IP
	// address. All hosts of a group count as one host for delays, pauses and
	// MaxPerHost. The host is in lower case, without a port or a final dot. A
	// result of "" leaves the host on its own. HostGroup is called for each
	// request, concurrently, so it should be quick.
	HostGroup func(host string) string

	// Logger receives failures and pauses at level Warn, and downloads, waits and
	// refusals at level Debug. By default nothing is logged.
	Logger *slog.Logger
}

// withDefaults returns cfg with the defaults filled in, or an error if cfg is not valid.
func (cfg Config) withDefaults() (Config, error) {
	cfg.UserAgent = cmp.Or(cfg.UserAgent, cfg.Agent)
	switch {
	case agent.Name(cfg.Agent) == "":
		return cfg, errors.New(`fetch: Config.Agent must name the crawler, such as "ExampleBot"`)
	case !httpguts.ValidHeaderFieldValue(cfg.UserAgent):
		return cfg, fmt.Errorf("fetch: %q cannot be sent as a User-Agent header", cfg.UserAgent)
	case min(cfg.Timeout, cfg.MinDelay, cfg.MaxDelay) < 0 || min(cfg.MaxSize, cfg.CacheSize, cfg.MaxPerHost) < 0:
		return cfg, errors.New("fetch: a limit in Config is negative")
	case cfg.PublicOnly && cfg.AllowPrivate:
		return cfg, errors.New("fetch: Config.PublicOnly and Config.AllowPrivate contradict each other")
	}

	cfg.Fallbacks = slices.Clone(cfg.Fallbacks)
	cfg.Timeout = cmp.Or(cfg.Timeout, 30*time.Second)
	cfg.MaxSize = cmp.Or(cfg.MaxSize, robots.DefaultMaxSize)
	cfg.MaxSize = min(cfg.MaxSize, math.MaxInt-1) // so that MaxSize+1 cannot overflow
	cfg.CacheSize = cmp.Or(cfg.CacheSize, 128<<20)
	cfg.MaxDelay = cmp.Or(cfg.MaxDelay, 5*time.Minute)
	cfg.MaxPerHost = cmp.Or(cfg.MaxPerHost, 2)
	if cfg.Transport == nil {
		cfg.Transport = privatenet.DefaultTransport()
	}
	if cfg.Logger == nil {
		cfg.Logger = slog.New(slog.DiscardHandler)
	}
	return cfg, nil
}

// WithReferrer returns a context for requests to URLs that the document at fromURL
// named, such as the links of a saved page. Such a request, and the download of its
// robots.txt, is treated as with [Config.PublicOnly], unless the host of fromURL is
// localhost or a private IP address. No Referer header is sent.
//
// It is not needed if the same Client has fetched fromURL.
func WithReferrer(ctx context.Context, fromURL string) context.Context {
	access := httpmsg.AccessFrom(ctx)
	access.PublicOnly = fromURL != "" && !privatenet.IsPlainlyPrivate(fromURL)
	return httpmsg.WithAccess(ctx, access)
}

type permissionKey struct{}

// WithPermission returns a context in which [Client.RoundTrip] sends requests to the
// scheme, host and port of siteURL even if robots.txt disallows them or is unreachable.
// It is for checking a site that you own. Delays, pauses and all other checks still apply.
func WithPermission(ctx context.Context, siteURL string) context.Context {
	site, _ := origin.Of(siteURL) // an invalid URL gives "", which matches no site
	return context.WithValue(ctx, permissionKey{}, site)
}

func hasPermission(ctx context.Context, site string) bool {
	permitted, _ := ctx.Value(permissionKey{}).(string)
	return permitted == site
}
