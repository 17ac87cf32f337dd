package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/robots/robots/internal/httpmsg"
)

const robotsPath = httpmsg.RobotsPath

// A download is one attempt to get a robots.txt, through any redirects. It does not use
// an http.Client, which would add a Referer and send the validators to every hop.
type download struct {
	*Client
	old   *Copy     // the copy to revalidate, or nil
	meter io.Writer // gets the bytes of the file

	location  string         // the URL of the present hop
	redirect  *http.Response // the response that led to it, or nil
	redirects int
	timeLeft  time.Duration // of Config.Timeout; the waits for a turn do not count
	challenge bool          // the last response came from a firewall
}

// download asks a site for its robots.txt. It caches and returns the site that follows from
// the response and from what was known, which may be a failure. An error means that nothing
// was learnt about the site.
func (c *Client) download(ctx context.Context, origin string, e *Entry, meter io.Writer) (*site, error) {
	d := &download{Client: c, old: e.Copy, meter: meter, location: origin + robotsPath, timeLeft: c.cfg.Timeout}
	cp, err := d.run(ctx)
	if delayed, ok := errors.AsType[*DelayError](err); ok {
		return c.addSite(origin, e.afterDelay(delayed), nil, nil), nil // That is not for the Store.
	}

	var cause error
	switch _, isStatus := errors.AsType[*httpmsg.StatusError](err); {
	case err == nil:
		cp.Redirects = d.redirects
		e = e.afterResponse(cp)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case d.redirects == 0 && errors.Is(err, ErrPrivateAddress):
		return nil, err // That depends on who asks, so it is not a failure of the site.
	case isStatus:
		e = e.afterError(err, d.challenge)
	case d.timeLeft <= 0:
		cause = context.DeadlineExceeded // a net.Error whose Timeout method returns true
		e = e.afterError(fmt.Errorf("no complete response within %v", c.cfg.Timeout), false)
	default:
		e, cause = e.afterError(err, false), err
	}

	c.counters.downloads.Add(1)
	if e.Failure == nil {
		c.cfg.Logger.DebugContext(ctx, "robots.txt downloaded", "origin", origin, "status", e.Copy.Status, "bytes", len(e.Copy.Body))
	} else {
		c.counters.failures.Add(1)
		c.cfg.Logger.WarnContext(ctx, "robots.txt download failed",
			"origin", origin, "cause", e.Failure.Cause, "retry_at", e.Failure.RetryAt, "has_copy", e.Copy != nil)
	}
	// Other Clients judge an address for themselves. If the Store fails, they download the file too.
	if c.store != nil && !errors.Is(cause, ErrPrivateAddress) {
		_ = c.store.save(ctx, optional, origin, e)
	}
	return c.addSite(origin, e, nil, cause), nil
}

func (d *download) run(ctx context.Context) (*Copy, error) {
	first := d.location
	for ; d.redirects <= httpmsg.MaxRobotsRedirects; d.redirects++ {
		if cp, err := d.hop(ctx); cp != nil || err != nil {
			return cp, err
		}
	}
	return withHeaders(Copy{URL: first, Status: http.StatusNotFound, TooManyRedirects: true}, nil), nil
}

// hop makes one request. If that redirects, it moves d on and returns nothing. A hop
// leaves its host's queue before the next joins another, so downloads cannot deadlock.
func (d *download) hop(ctx context.Context) (*Copy, error) {
	t, err := d.awaitHost(ctx)
	if err != nil {
		return nil, err
	}
	defer t.leave()
	deadline := time.Now().Add(d.timeLeft)
	defer func() { d.timeLeft = time.Until(deadline) }()
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()

	req, err := httpmsg.NewGet(ctx, d.location)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", d.cfg.UserAgent)
	req.Response = d.redirect // as an http.Client sets it
	revalidating := d.old != nil && d.old.URL == d.location && addValidators(req.Header, d.old)
	resp, err := d.send(req, nil)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	// A bare 503 often means only that robots.txt is broken, so it does not hold up the pages.
	if resp.StatusCode != http.StatusServiceUnavailable || resp.Header.Get("Retry-After") != "" {
		d.observe(ctx, t.host.key, t.started, resp.StatusCode, resp.Header)
	}

	if resp.StatusCode == http.StatusNotModified && revalidating {
		return withHeaders(*d.old, resp.Header), nil
	}
	next, err := httpmsg.RobotsRedirect(d.location, resp)
	if next != "" || err != nil {
		d.location, d.redirect = next, resp
		return nil, err
	}
	return d.read(ctx, resp)
}

// awaitHost waits until the host of the present hop may get a download.
func (d *download) awaitHost(ctx context.Context) (*ticket, error) {
	origin, err := httpOrigin(d.location)
	if err != nil {
		return nil, err
	}
	t := d.hosts.join(ctx, origin, 0, downloads)
	for {
		if err := t.wait(ctx); err != nil {
			t.leave()
			return nil, err
		}
		if !d.pollPause(ctx, t.host.key) && t.start() {
			return t, nil
		}
	}
}

// read turns a final response into a Copy.
func (d *download) read(ctx context.Context, resp *http.Response) (*Copy, error) {
	// An error page is read only to see whether it is a challenge, so it may not take long.
	isErrorPage := resp.StatusCode/100 != 2
	if isErrorPage {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Second)
		defer cancel()
	}
	// The body from some transports does not end with the request's context.
	defer context.AfterFunc(ctx, func() { resp.Body.Close() })()

	got, err := httpmsg.ReadRobots(resp, d.cfg.MaxSize, d.meter)
	d.challenge = got.Challenge
	switch {
	case !isErrorPage && ctx.Err() != nil:
		return nil, ctx.Err() // The body may have ended only because it was closed.
	case err != nil:
		return nil, err
	}
	return d.newCopy(d.location, got, resp.Header), nil
}

func (c *Client) newCopy(location string, got httpmsg.Robots, header http.Header) *Copy {
	cp := Copy{URL: location, Status: got.Status, Body: got.File, Truncated: len(got.File) > c.cfg.MaxSize, Challenge: got.Challenge}
	return withHeaders(cp, header)
}
