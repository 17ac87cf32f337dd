package fetch

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/sizelimit"
	"github.com/robots/robots/internal/status"
)

const (
	robotsPath   = "/robots.txt"
	maxRedirects = 10 // RFC 9309, 2.3.1.2, asks for at least five
)

// A statusError is a response that does not tell what the site allows.
type statusError struct {
	status int
	header http.Header
}

func (e *statusError) Error() string {
	return strings.TrimSpace(fmt.Sprint("status ", e.status, " ", http.StatusText(e.status)))
}

// asStatusError returns the statusError in err, or nil.
func asStatusError(err error) *statusError {
	e, _ := errors.AsType[*statusError](err)
	return e
}

// A siteRefusedError means that the guard refused the site itself, and not one of
// its redirects. That depends on who asks, so it is not stored as a Failure.
type siteRefusedError struct{ error }

// download asks a site for its robots.txt, and returns the entry that follows from
// the response and from what was known. A failure of the site is part of that entry.
// An error means that nothing was learnt about the site.
func (c *Client) download(ctx context.Context, t target, known *Entry, meter io.Writer) (outcome, error) {
	// A host can have many origins, above all with Config.HostGroup.
	ticket := c.downloads.join(ctx, t.origin, 0)
	defer ticket.leave()
	if err := ticket.wait(ctx); err != nil {
		return outcome{}, err
	}
	ticket.start() // cannot fail, because this table has no delays or pauses

	timed, cancel := context.WithTimeout(ctx, c.cfg.Timeout)
	defer cancel()
	cp, err := c.followRedirects(timed, t, known.Copy, meter)
	if refused, ok := errors.AsType[siteRefusedError](err); ok {
		return outcome{}, refused.error
	}
	c.counters.downloads.Add(1)

	var result outcome
	switch {
	case err == nil:
		result.entry = known.afterResponse(time.Now(), cp)
	case ctx.Err() != nil:
		return outcome{}, ctx.Err()
	case timed.Err() != nil:
		result.cause = timed.Err() // a net.Error whose Timeout method returns true
		result.entry = known.afterError(time.Now(), fmt.Errorf("no complete response within %v", c.cfg.Timeout))
	case asStatusError(err) != nil:
		result.entry = known.afterError(time.Now(), err)
	default:
		result.cause = err
		result.entry = known.afterError(time.Now(), err)
	}
	c.logDownload(ctx, t.origin, result.entry)
	return result, nil
}

func (c *Client) logDownload(ctx context.Context, origin string, e *Entry) {
	if e.Failure == nil {
		c.cfg.Logger.DebugContext(ctx, "robots.txt downloaded", "origin", origin, "status", e.Copy.Status, "bytes", len(e.Copy.Body))
		return
	}
	c.counters.failures.Add(1)
	c.cfg.Logger.WarnContext(ctx, "robots.txt download failed",
		"origin", origin, "cause", e.Failure.Cause, "retry_at", e.Failure.RetryAt, "has_copy", e.Copy != nil)
}

// followRedirects gets the robots.txt of t's site. It does not use an http.Client,
// which would add a Referer and send the validators to every hop.
func (c *Client) followRedirects(ctx context.Context, t target, old *Copy, meter io.Writer) (*Copy, error) {
	location, referrer := t.origin+robotsPath, t.referrer
	var redirect *http.Response // the one that led to location
	for hop := range maxRedirects + 1 {
		req, err := c.newRobotsRequest(ctx, t, location)
		if err != nil {
			return nil, err
		}
		req.Response = redirect // as an http.Client sets it
		revalidating := old != nil && old.URL == location && addValidators(req.Header, old)
		resp, err := c.send(req, referrer, nil)
		if hop == 0 && errors.Is(err, ErrPrivateAddress) {
			return nil, siteRefusedError{err}
		}
		if err != nil {
			return nil, err
		}

		if resp.StatusCode == http.StatusNotModified && revalidating {
			resp.Body.Close()
			return withHeaders(*old, resp.Header, time.Now()), nil
		}
		if resp.StatusCode/100 != 3 || resp.Header.Get("Location") == "" {
			return c.readCopy(ctx, location, resp, meter)
		}
		resp.Body.Close()
		location, err = resolveLocation(location, resp.Header.Get("Location"))
		if err != nil {
			return nil, err
		}
		redirect, referrer = resp, req.URL.String()
	}
	return &Copy{URL: t.origin + robotsPath, Status: http.StatusNotFound, Truncated: true}, nil
}

// newRobotsRequest returns a request for location. If that is on t's site, the
// request goes to the address that the caller chose for the site.
func (c *Client) newRobotsRequest(ctx context.Context, t target, location string) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", c.cfg.UserAgent)
	if t.address != t.origin && strings.HasPrefix(location, t.origin+"/") {
		address, err := url.Parse(t.address)
		if err != nil {
			return nil, err
		}
		req.URL.Host = address.Host // req.Host keeps the name
	}
	return req, nil
}

// resolveLocation returns the URL that a Location header names, with its origin
// in canonical form and without a user name.
func resolveLocation(base, location string) (string, error) {
	refused := fmt.Errorf("refused a redirect to %.100q", origin.Redact(location))
	baseURL, err := url.Parse(base)
	if err != nil || len(location) > maxHeaderValue {
		return "", refused
	}
	u, err := baseURL.Parse(location)
	if err != nil {
		return "", refused
	}
	site, err := httpOrigin(u.String())
	if err != nil {
		return "", refused
	}
	escapeSpaces(u)
	return site + u.RequestURI(), nil
}

// escapeSpaces escapes the spaces in u's query. Package url does so only in the
// path, and a space in the request line makes the server answer 400.
func escapeSpaces(u *url.URL) { u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20") }

// readCopy turns a final response into a Copy, and closes its body.
func (c *Client) readCopy(ctx context.Context, location string, resp *http.Response, meter io.Writer) (*Copy, error) {
	defer resp.Body.Close()
	unsettled := &statusError{resp.StatusCode, resp.Header}

	code := resp.StatusCode
	wantLength, isComplete := completeLength(resp.Header)
	if code == http.StatusPartialContent && isComplete {
		code = http.StatusOK
	}
	if status.Of(code) == status.Unsettled {
		return nil, unsettled
	}
	cp := withHeaders(Copy{URL: location, Status: code}, resp.Header, time.Now())
	if !cp.hasFile() {
		return cp, nil
	}

	var err error
	cp.Body, err = c.readBody(ctx, resp, meter)
	if err != nil {
		return nil, fmt.Errorf("reading the body: %w", err)
	}
	cp.Truncated = len(cp.Body) > c.cfg.MaxSize
	isShort := resp.StatusCode == http.StatusPartialContent && !cp.Truncated && len(cp.Body) < wantLength
	if isShort || !cp.settles() {
		return nil, unsettled
	}
	return cp, nil
}

// readBody returns the decompressed body. If that is longer than MaxSize, it returns
// one byte more than MaxSize, which lets Parse see that the last line is cut.
func (c *Client) readBody(ctx context.Context, resp *http.Response, meter io.Writer) ([]byte, error) {
	// The body from some transports does not end with the request's context.
	stop := context.AfterFunc(ctx, func() { resp.Body.Close() })
	defer stop()

	var body io.Reader = resp.Body
	// A transport that has decoded the body has also removed this header.
	encoding := ascii.ToLower(strings.Join(resp.Header.Values("Content-Encoding"), ", "))
	switch encoding {
	case "", "identity", "none", "utf-8": // the last two are common mistakes
	case "gzip", "x-gzip":
		unzipped, err := gzip.NewReader(body)
		if errors.Is(err, io.EOF) {
			return nil, ctx.Err() // an empty body is an empty file
		}
		if err != nil {
			return nil, err
		}
		body = unzipped
	default:
		return nil, fmt.Errorf("cannot decode Content-Encoding %.40q", encoding)
	}

	data, err := io.ReadAll(io.TeeReader(sizelimit.NewReader(body, c.cfg.MaxSize+1), meter))
	if len(data) > c.cfg.MaxSize {
		return bytes.Clone(data), nil // what follows the limit does not matter
	}
	return bytes.Clone(data), cmp.Or(err, ctx.Err())
}
