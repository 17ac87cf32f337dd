package usage

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/lru"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/status"
	"github.com/robots/robots/page"
)

// ErrIncomplete means that a source could not be read, so the site may have said
// more than the result shows. It comes with a usable [Result], whose Problems
// give the details.
var ErrIncomplete = errors.New("usage: the answer is incomplete")

const (
	cacheSize       = 32 << 20 // bytes of TDMRep files in one Client
	maxRedirects    = 10
	keepFile        = 24 * time.Hour
	keepFailure     = 10 * time.Minute
	downloadTimeout = 30 * time.Second // in addition to the time spent waiting for a turn
)

// A Client checks documents for the crawler of a [fetch.Client], through which it
// gets each site's robots.txt and TDMRep file. It is safe for concurrent use.
type Client struct {
	fetcher    *fetch.Client
	skipTDMRep bool
	downloads  singleflight.Group // by origin

	mu    sync.Mutex
	files lru.Map[string, cachedFile] // by origin
}

type cachedFile struct {
	*TDMRep
	expires time.Time
}

// An Option changes a [Client].
type Option func(*Client)

// WithoutTDMRepFile keeps [Client.Check] from requesting each site's TDMRep file. A
// reservation that stands only in that file is then missed, and no [Problem] says so.
// The tdm-reservation header and meta tag are still read.
func WithoutTDMRepFile() Option { return func(c *Client) { c.skipTDMRep = true } }

// NewClient returns a Client that downloads through fetcher, which must not be
// nil. Keep the Client for the whole crawl, since it holds the downloaded files.
func NewClient(fetcher *fetch.Client, opts ...Option) *Client {
	c := &Client{fetcher: fetcher}
	for _, opt := range opts {
		if opt != nil {
			opt(c)
		}
	}
	return c
}

// Check is like the function [Check] for the document in resp, at its URL after
// any redirects. The page p is the content of resp, or nil to leave out its meta
// tags. Check does not read or close the response's body.
//
// If the result has Problems, the error matches [ErrIncomplete]. If a request failed,
// it also matches that error, such as a [fetch.DelayError] or ctx's error. It is a
// problem if resp is not the whole document, such as an error page, and if the site
// refuses to show its robots.txt.
func (c *Client) Check(ctx context.Context, resp *http.Response, p *page.Page) (Result, error) {
	in := Input{Page: p}
	in.Agent, in.Fallbacks = c.fetcher.Agent()
	if resp != nil {
		in.URL, in.Header = httpmsg.URL(resp.Request), resp.Header
		ctx = httpmsg.WithRoute(ctx, httpmsg.RouteOf(resp.Request))
	}
	site, robotsErr := c.fetcher.Robots(ctx, in.URL)
	var problems []Problem
	if robotsErr == nil {
		in.Robots, in.RobotsTruncated = site.File, site.Oversized
		if !c.skipTDMRep {
			in.TDMRep = c.TDMRep(ctx, in.URL)
		}
		if cause := whyHidden(site); cause != "" {
			problems = append(problems, Problem{Place: InRobotsTxt, Cause: cause})
		}
		if cause := whyNotDocument(resp, p); cause != "" {
			problems = append(problems, Problem{Place: InPage, Cause: cause})
		}
	}

	result := check(in, problems)
	switch {
	case len(result.Problems) == 0:
		return result, nil
	case robotsErr != nil:
		return result, fmt.Errorf("%w: %w", ErrIncomplete, robotsErr)
	}
	err := &incompleteError{problem: result.Problems[0], cause: ctx.Err()}
	if err.cause == nil && in.TDMRep != nil {
		err.cause = in.TDMRep.cause
	}
	return result, err
}

// An incompleteError describes a problem without the text of its cause, which may hold
// a password or control characters.
type incompleteError struct {
	problem Problem
	cause   error // may be nil
}

func (e *incompleteError) Error() string        { return fmt.Sprintf("%v: %v", ErrIncomplete, e.problem) }
func (e *incompleteError) Is(target error) bool { return target == ErrIncomplete }
func (e *incompleteError) Unwrap() error        { return e.cause }

// whyHidden returns the reason why a robots.txt that counts as missing may exist,
// or "". The crawler may then fetch anything, but the file could refuse a use.
func whyHidden(site fetch.Robots) string {
	switch {
	case site.TooManyRedirects:
		return "too many redirects"
	case site.Challenge:
		return httpmsg.Challenged
	case status.IsRefused(site.Status):
		return describeStatus(site.Status)
	}
	return ""
}

// whyNotDocument returns the reason why a response may lack some of the document's
// headers and tags, or "".
func whyNotDocument(resp *http.Response, p *page.Page) string {
	r := httpmsg.Response{Status: resp.StatusCode, Header: resp.Header}
	if p != nil {
		r.Title, r.Scripts = p.Title, p.Scripts
	}
	switch {
	case r.IsChallenge():
		return httpmsg.Challenged
	case resp.StatusCode >= http.StatusMultipleChoices, resp.StatusCode == http.StatusPartialContent:
		return describeStatus(resp.StatusCode)
	}
	return ""
}

// TDMRep returns the TDMRep file of rawURL's site, for use in an [Input]. It never
// returns nil: a failure becomes a [Problem] in the results of [Check].
//
// The request obeys robots.txt and the site's delay, but goes ahead of the crawler's
// queued requests. Concurrent callers share it. An answer is kept for a day, within
// 32 MiB for all sites. After a failure of the site that may pass, such as a 503, the
// next attempt is made ten minutes later. If the fetch.Client did not send the request,
// nothing is kept.
func (c *Client) TDMRep(ctx context.Context, rawURL string) *TDMRep {
	site, err := origin.Of(rawURL)
	if err != nil {
		return UnreachableTDMRep(err)
	}
	if file := c.cached(site); file != nil {
		return file
	}
	if ctx.Err() != nil {
		return UnreachableTDMRep(ctx.Err())
	}
	done := c.downloads.DoChan(site, func() (any, error) {
		// Another download may have finished since the cache was read.
		if file := c.cached(site); file != nil {
			return file, nil
		}
		// Other callers wait for this download too, so it outlives ctx.
		file, keep := c.download(context.WithoutCancel(ctx), site+TDMRepPath)
		if keep > 0 {
			c.save(site, cachedFile{file, time.Now().Add(keep)})
		}
		return file, nil
	})
	select {
	case result := <-done:
		return result.Val.(*TDMRep)
	case <-ctx.Done():
		return UnreachableTDMRep(ctx.Err())
	}
}

// cached returns the site's file, or nil if there is no fresh copy.
func (c *Client) cached(site string) *TDMRep {
	c.mu.Lock()
	defer c.mu.Unlock()
	f, ok := c.files.Get(site)
	if !ok || !time.Now().Before(f.expires) {
		return nil
	}
	return f.TDMRep
}

func (c *Client) save(site string, f cachedFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files.Set(site, f, len(site)+f.size())
	c.files.Trim(cacheSize)
}

// download returns the file, and for how long other callers may be given the same.
func (c *Client) download(ctx context.Context, fileURL string) (file *TDMRep, keep time.Duration) {
	site, err := c.fetcher.Robots(ctx, fileURL)
	if err != nil {
		return UnreachableTDMRep(err), 0
	}
	// Allow time for the host's delay and pause, and for the delay before a redirect.
	const longestWait = time.Hour
	delay, _ := site.Rules.CrawlDelay()
	wait := max(time.Until(c.fetcher.ReadyAt(fileURL)), 0)
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout+min(wait, longestWait)+min(delay, longestWait))
	defer cancel()

	req, err := httpmsg.NewGet(httpmsg.WithPriority(ctx), fileURL)
	if err != nil {
		return UnreachableTDMRep(err), 0
	}
	redirected := false
	client := http.Client{Transport: c.fetcher, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
		redirected = true
		if len(via) > maxRedirects {
			return errors.New("too many redirects")
		}
		return nil
	}}
	resp, err := client.Do(req)
	if err != nil {
		return failedDownload(httpmsg.WithoutURL(err), redirected)
	}
	defer resp.Body.Close()

	file = readTDMRep(resp.StatusCode, resp.Header, resp.Body)
	if file.temporary {
		return file, keepFailure
	}
	return file, keepFile
}

// failedDownload is the result of download for a request without a response. Only a
// failure that the site caused is kept.
func failedDownload(err error, redirected bool) (file *TDMRep, keep time.Duration) {
	file = UnreachableTDMRep(err)
	if errors.Is(err, fetch.ErrDisallowed) {
		file.failure = "robots.txt does not allow it to be fetched"
	}
	_, delayed := errors.AsType[*fetch.DelayError](err)
	refused := errors.Is(err, fetch.ErrDisallowed) || errors.Is(err, fetch.ErrUnreachable) || errors.Is(err, fetch.ErrPrivateAddress)
	// A refusal can depend on the caller's context, so it is not kept. After a redirect it
	// is kept, because each new attempt would send the site another request.
	if delayed || errors.Is(err, fetch.ErrStore) || refused && !redirected {
		return file, 0
	}
	return file, keepFailure
}
