// Package audit tells why a live page is or is not crawled, indexed and followed.
//
// It combines robots.txt, the status and redirects, X-Robots-Tag and robots meta
// tags into one [Report] for each crawler of interest. It fetches under its own
// name and obeys robots.txt as itself. So it can read a page that Googlebot may
// not read, and see a noindex there that Googlebot never will.
package audit

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"slices"
	"time"

	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/toolnet"
	"github.com/robots/robots/internal/urlpool"
	"github.com/robots/robots/usage"
)

// Config says what to audit for, and how. The zero value is ready to use.
type Config struct {
	// Agents are the crawlers to answer for, each in its own dialect. The default
	// is Googlebot.
	Agents []string

	// Self is the User-Agent header to send. The audit obeys the robots.txt rules
	// for the name in it. The default is "robots-cli".
	Self string

	// OwnSite also fetches the pages that robots.txt forbids to Self, on the hosts
	// of the URLs given. Set it only for a site that is yours.
	OwnSite bool

	// Draft, if not nil, is a robots.txt to try. The reports go by it in place of
	// the live file of each audited site. The audit itself obeys the live file.
	Draft []byte

	// Ignore lists the codes that are not reported. It changes no answer. If it has
	// [NoIndex], a noindex on a page that a sitemap lists is not a [SitemapConflict] either.
	Ignore []Code

	// Headers holds extra request headers, such as a Cookie, by site. A key is a
	// URL, of which only the scheme, host and port count. The headers go with every
	// request to that origin, including robots.txt, and never to another origin.
	// The same holds for a user name and password in an audited URL.
	Headers map[string]http.Header

	// AllowPrivate lets a public site lead the audit to a private address, by a
	// redirect, a canonical URL, a style, a script or a sitemap. Set it for an
	// intranet. A URL that the caller chose may always be private.
	AllowPrivate bool

	// Transport carries all requests. The default is that of package fetch.
	Transport http.RoundTripper

	// Timeout limits each request, not counting the wait for a site's Crawl-delay
	// or for a pause that the site asked for. The default is 30 seconds.
	Timeout time.Duration

	// Concurrency is the most URLs audited at once, of which at most two are on
	// one site. The default is 16.
	Concurrency int

	// Progress, if set, is told how many URLs are done.
	Progress func(done int)

	// Pace, if set, is told of the Crawl-delay that will keep the audit waiting
	// longest, and for about how long. Both are 0 when no such site has URLs left.
	// It is called from other goroutines, but never from two at once.
	Pace func(delay, left time.Duration)

	// Site, if set, receives one report for each site that has findings of its own,
	// about its robots.txt or its sitemaps. It is called from the loop over the
	// pages' reports, after the last of them, so a slow sitemap delays no page.
	// If ctx has ended, it still gets what was found about the finished pages' sites.
	//
	// If Site is nil, those findings are in the reports for the site's first URL.
	Site func(SiteReport)
}

// A Target is a URL to audit, and where it came from.
type Target struct {
	URL string

	// InSitemap says that a sitemap lists the URL. It is then a finding if the URL
	// is blocked, is not indexable or redirects.
	InSitemap bool

	// ListURL is the URL of the downloaded list or sitemap that named this URL,
	// or "" if the caller chose it. Whoever wrote the list chose the URL, so
	// [Config.OwnSite] covers only the list's host, and the URL must have a public
	// address unless ListIsPrivate or [Config.AllowPrivate] is set.
	ListURL string

	// ListIsPrivate says that the list came from a private address.
	ListIsPrivate bool
}

// Run audits urls and yields their reports in order: for each URL, one for each
// agent. A URL that fails has the cause in [Report.Err] and does not stop the rest.
// If ctx ends, the URLs that were not finished have ctx's error there.
//
// The error that Run returns is for an invalid cfg.
func Run(ctx context.Context, cfg Config, urls ...string) (iter.Seq[Report], error) {
	targets := make([]Target, len(urls))
	for i, url := range urls {
		targets[i].URL = url
	}
	return RunTargets(ctx, cfg, targets)
}

// RunTargets is like [Run] for URLs that come from a sitemap or a downloaded list.
func RunTargets(ctx context.Context, cfg Config, targets []Target) (iter.Seq[Report], error) {
	s, err := newSetup(cfg, targets)
	if err != nil {
		return nil, err
	}
	return func(yield func(Report) bool) {
		defer httpmsg.CloseIdleConnections(s.Transport)
		a := &auditor{setup: s, pacer: newPacer(cfg.Pace, targets), tdmReps: usage.NewClient(s.self)}
		sites, more := a.auditPages(ctx, targets, yield)
		if more && cfg.Site != nil {
			a.reportSites(ctx, sites)
		}
	}, nil
}

// An auditor is one pass over the targets. It remembers what several pages share.
type auditor struct {
	*setup
	pacer      *pacer
	canonicals memo[canonicalKey, map[string]findings] // the value is by agent
	sites      memo[siteCheckKey, *siteCheck]
	states     memo[stateKey, RobotsState]
	tdmReps    *usage.Client
}

// A pageResult is the outcome of one target.
type pageResult struct {
	reports []Report     // one for each agent
	sites   []*siteCheck // one for each hop
}

// auditPages yields the reports for the targets. It returns the sites that
// they led to, and whether the caller wants more.
func (a *auditor) auditPages(ctx context.Context, targets []Target, yield func(Report) bool) (sites []*siteCheck, more bool) {
	urls := make([]string, len(targets))
	firstOfSite := make([]bool, len(targets))
	listed := make(originSet)
	for i, t := range targets {
		urls[i] = t.URL
		firstOfSite[i] = listed.add(t.URL)
	}
	pool := urlpool.Pool{Workers: a.Concurrency, PerOrigin: 2, Progress: a.Progress}
	results := urlpool.Map(ctx, pool, urls, func(ctx context.Context, i int) pageResult {
		return a.auditPage(ctx, targets[i], firstOfSite[i] && a.Site == nil)
	})

	// Map skips the URLs that were not finished when ctx ended, so they are yielded first.
	yieldAll := func(skipped []string, reports []Report) bool {
		for _, r := range append(a.failedReports(ctx.Err(), skipped...), reports...) {
			if !yield(r) {
				return false
			}
		}
		return true
	}
	reached := make(originSet)
	next := 0
	for i, result := range results {
		if !yieldAll(urls[next:i], result.reports) {
			return nil, false
		}
		next = i + 1
		for _, site := range result.sites {
			if reached.add(site.Site) {
				sites = append(sites, site)
			}
		}
	}
	return sites, yieldAll(urls[next:], nil)
}

func (a *auditor) auditPage(ctx context.Context, t Target, withSiteFindings bool) pageResult {
	if err := checkURL(t.URL); err != nil {
		return pageResult{reports: a.failedReports(err, t.URL)}
	}
	start := link{url: origin.Redact(t.URL), referrer: origin.Redact(t.ListURL), ownHost: origin.BareHost(cmp.Or(t.ListURL, t.URL))}
	if live, err := a.self.Robots(start.context(ctx), start.url); err == nil {
		delay, _ := live.Rules.CrawlDelay()
		a.pacer.update(t.URL, delay, 0)
		defer a.pacer.update(t.URL, delay, 1)
	}
	v := a.visit(ctx, start, toolnet.Authorization(t.URL), readPage)

	var result pageResult
	for _, h := range v.hops {
		result.sites = append(result.sites, a.siteOf(ctx, h.link))
	}
	var siteFindings []Finding
	if withSiteFindings {
		a.checkSitemaps(ctx, result.sites[0])
		siteFindings = a.reportOn(result.sites[0]).Findings
	}
	for _, agent := range a.Agents {
		r := a.judge(ctx, v, agent)
		r.Findings = a.wanted(r.Findings) // checkListing looks at what is left
		if v.served() && r.Crawl == Yes {
			r.Findings = append(r.Findings, a.checkCanonical(ctx, v, agent)...)
			r.Findings = append(r.Findings, a.checkAssets(ctx, v, agent)...)
		}
		if t.InSitemap {
			r.Findings = append(r.Findings, checkListing(r)...)
		}
		r.Findings = a.wanted(append(r.Findings, siteFindings...))
		r.Usage = a.usageOf(ctx, v, agent)
		result.reports = append(result.reports, r)
	}
	return result
}

// wanted removes the findings that are ignored.
func (a *auditor) wanted(list []Finding) []Finding {
	return slices.DeleteFunc(list, func(f Finding) bool { return slices.Contains(a.Ignore, f.Code) })
}

// failedReports returns the reports for URLs about which nothing is known.
func (a *auditor) failedReports(err error, urls ...string) (reports []Report) {
	for _, url := range urls {
		for _, agent := range a.Agents {
			reports = append(reports, Report{URL: origin.Redact(url), Agent: agent, Crawl: Unknown, Index: Unknown, Follow: Unknown, Err: err})
		}
	}
	return reports
}

// An originSet is a set of origins.
type originSet map[string]bool

// add adds the origin of url, and reports whether it is new.
func (s originSet) add(url string) bool {
	o := originOf(url)
	isNew := !s[o]
	s[o] = true
	return isNew
}
