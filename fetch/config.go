package fetch

import (
	"cmp"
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

	// AllowPrivate lets any site lead the crawler to a loopback, private or other
	// non-global address. Set it to crawl an intranet. A URL that the caller chose
	// itself does not need it. See [ErrPrivateAddress].
	AllowPrivate bool

	// Store shares copies, delays and pauses with other Clients. By default they
	// are kept in memory, for this Client alone.
	Store Store

	// Timeout limits the download of a robots.txt, including its redirects and its
	// body. The default is 30 seconds.
	Timeout time.Duration

	// MaxSize is how many bytes of a robots.txt are read, after decompression. The
	// default is [robots.DefaultMaxSize].
	MaxSize int

	// CacheSize limits the bytes of memory that the Client keeps. The default is
	// 128 MiB, which holds more than 50,000 typical sites.
	CacheSize int

	// MinDelay is the least time between requests to a host, even if its
	// robots.txt asks for less. The default is none.
	MinDelay time.Duration

	// MaxDelay is the longest that a request waits for its turn. One that would
	// wait longer gets a [DelayError] at once. The default is 5 minutes.
	MaxDelay time.Duration

	// MaxPerHost is how many requests of this Client can be in flight to one host.
	// A request is in flight until its response headers arrive. The default is 2.
	// Use [math.MaxInt] for no limit. Downloads of robots.txt are counted apart, and
	// have the same limit.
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

// withDefaults returns cfg with the defaults filled in, other than the Store, or
// an error if cfg is not valid.
func (cfg Config) withDefaults() (Config, error) {
	cfg.UserAgent = cmp.Or(cfg.UserAgent, cfg.Agent)
	switch {
	case agent.Name(cfg.Agent) == "":
		return cfg, errors.New(`fetch: Config.Agent must name the crawler, such as "ExampleBot"`)
	case !httpguts.ValidHeaderFieldValue(cfg.UserAgent):
		return cfg, fmt.Errorf("fetch: %q cannot be sent as a User-Agent header", cfg.UserAgent)
	case min(cfg.Timeout, cfg.MinDelay, cfg.MaxDelay) < 0 || min(cfg.MaxSize, cfg.CacheSize, cfg.MaxPerHost) < 0:
		return cfg, errors.New("fetch: a limit in Config is negative")
	}

	cfg.Fallbacks = slices.Clone(cfg.Fallbacks)
	cfg.Timeout = cmp.Or(cfg.Timeout, 30*time.Second)
	cfg.MaxSize = cmp.Or(cfg.MaxSize, robots.DefaultMaxSize)
	cfg.MaxSize = min(cfg.MaxSize, math.MaxInt-1) // so that MaxSize+1 cannot overflow
	cfg.CacheSize = cmp.Or(cfg.CacheSize, 128<<20)
	cfg.MaxDelay = cmp.Or(cfg.MaxDelay, 5*time.Minute)
	cfg.MaxPerHost = cmp.Or(cfg.MaxPerHost, 2)
	if cfg.Transport == nil {
		cfg.Transport = defaultTransport()
	}
	if cfg.Logger == nil {
		cfg.Logger = slog.New(slog.DiscardHandler)
	}
	return cfg, nil
}

// A memoryPlan divides Config.CacheSize, in bytes.
type memoryPlan struct {
	files     int // parsed files and compressed copies together
	copies    int // the most of that which compressed copies may take
	hosts     int // the pacing state of hosts
	guard     int // which hosts are public
	redirects int // redirects that wait for a retry
	heavyFile int // a parsed file above this size is summarized; see summary.go
}

// minTableBytes is what a table gets even if CacheSize is tiny.
const minTableBytes = 128 << 10

func planMemory(total int) memoryPlan {
	return memoryPlan{
		files:     total / 8 * 7,
		copies:    total / 8 * 5,
		hosts:     max(total/16, minTableBytes),
		guard:     max(total/20, minTableBytes),
		redirects: max(total/128, minTableBytes),
		heavyFile: max(total/64, minTableBytes),
	}
}
