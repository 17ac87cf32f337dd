// Package audit tells why a live page is or is not crawled, indexed and followed.
//
// It joins robots.txt, the status and redirects, X-Robots-Tag and robots meta tags
// into one [Report] for each crawler of interest. It fetches under its own name
// and obeys robots.txt as itself, so it can read a page that Googlebot may not,
// and see a noindex there that Googlebot never will.
package audit

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"net/http"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/guard"
	"github.com/robots/robots/internal/inspect"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/lint"
)

// Config says what to audit for, and how. The zero value is ready.
type Config struct {
	// Agents are the crawlers to answer for, each in its own dialect. The default
	// is Googlebot.
	Agents []string

	// Self is the User-Agent under which to fetch. The default is "robots-cli".
	Self string

	// OwnSite also fetches the pages that robots.txt forbids to Self, on the hosts
	// of the URLs given. Set it only for a site that is yours.
	OwnSite bool

	// Transport carries all requests. With the default, a public site cannot
	// point the audit at a private address.
	Transport http.RoundTripper

	// Timeout bounds each request, not counting the wait for a site's
	// Crawl-delay. The default is 30 seconds.
	Timeout time.Duration

	// Concurrency is the most URLs audited at once, of which at most two are on
	// one site. The default is 16.
	Concurrency int

	// Progress, if set, is told how many URLs are done.
	Progress func(done int)
}

// A Report is the answer for one URL and one crawler.
type Report struct {
	URL   string // without any user name and password
	Agent string

	// Decision is robots.txt's verdict on the URL or, if that is allowed, on the
	// first redirect that is not.
	Decision robots.Decision

	// Seen reports whether the page's response was read. If not, Status and
	// Directives are zero, and Indexable and Followable are false for want of knowing.
	Seen       bool
	FinalURL   string // after redirects
	Status     int
	Directives robots.Directives

	Indexable  bool // the crawler may fetch the page, gets it, and may index it now
	Followable bool // the same, for following its links

	Findings []Finding // what is responsible, and what else deserves a look
	Err      error     // why the audit could not be finished
}

// A Finding is one cause or oddity.
type Finding struct {
	Code     Code          `json:"code"`
	Severity lint.Severity `json:"severity"`
	Message  string        `json:"message"` // safe to print
}

// A Code names a kind of [Finding]. Codes do not change between releases.
type Code string

// The codes.
const (
	Blocked       Code = "blocked"          // by robots.txt
	NoIndexUnseen Code = "noindex-unseen"   // the crawler is blocked, so it never reads the noindex
	NotFetched    Code = "not-fetched"      // robots.txt blocks the audit itself
	Redirected    Code = "redirected"       // the answer is for another URL
	BadStatus     Code = "bad-status"       // not 200
	NoIndex       Code = "noindex"          // by a tag or a header
	NoFollow      Code = "nofollow"         // by a tag or a header
	Expired       Code = "expired"          // unavailable_after is past
	Contradiction Code = "contradiction"    // such as index beside noindex
	OutsideHead   Code = "tag-outside-head" // not every crawler reads it there
	Ignored       Code = "ignored"          // an unknown directive, or an invalid value
	BadSitemap    Code = "bad-sitemap"      // one that does not answer 200
)

// Run audits urls and yields their reports in order, for each URL one for each
// agent. One URL's failure is in its reports, and does not stop the rest. A site's
// sitemaps are checked once, with its first URL. The error is for an invalid cfg.
func Run(ctx context.Context, cfg Config, urls ...string) (iter.Seq[Report], error) {
	if cfg.Concurrency < 0 {
		return nil, errors.New("audit: Config.Concurrency is negative")
	}
	clients, err := inspect.NewClients(fetch.Config{Agent: cfg.Self, Transport: cfg.Transport, Timeout: cfg.Timeout})
	if err != nil {
		return nil, err
	}
	a := &auditor{Config: cfg, clients: clients}
	a.Self, a.Timeout = cmp.Or(a.Self, inspect.UserAgent), cmp.Or(a.Timeout, 30*time.Second)
	if len(a.Agents) == 0 {
		a.Agents = []string{"Googlebot"}
	}
	if a.Transport == nil {
		a.Transport, a.guard = http.DefaultTransport, guard.New(http.DefaultTransport)
	}

	firstOf := make(map[string]int) // by origin
	for i := len(urls) - 1; i >= 0; i-- {
		o, _ := origin.Of(urls[i])
		firstOf[o] = i
	}
	pool := inspect.Pool{Workers: cmp.Or(cfg.Concurrency, 16), PerOrigin: 2, Progress: cfg.Progress}
	pages := inspect.Map(ctx, pool, urls, func(ctx context.Context, i int) []Report {
		o, _ := origin.Of(urls[i])
		return a.audit(ctx, urls[i], firstOf[o] == i)
	})
	return func(yield func(Report) bool) {
		defer clients.Close()
		for reports := range pages {
			for _, r := range reports {
				if !yield(r) {
					return
				}
			}
		}
	}, nil
}

type auditor struct {
	Config  // with the defaults filled in
	clients *inspect.Clients
	guard   *guard.Guard // nil with a Transport of the caller's
}

func (a *auditor) audit(ctx context.Context, url string, withSitemaps bool) []Report {
	v := a.visit(ctx, url, url, true)
	var sitemaps []Finding
	if withSitemaps {
		sitemaps = a.checkSitemaps(ctx, url)
	}
	reports := make([]Report, len(a.Agents))
	for i, agent := range a.Agents {
		reports[i] = a.judge(ctx, v, agent, time.Now())
		reports[i].Findings = append(reports[i].Findings, sitemaps...)
	}
	return reports
}
