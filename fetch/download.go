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
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/sizelimit"
)

const (
	robotsPath   = "/robots.txt"
	maxRedirects = 10      // RFC 9309, 2.3.1.2, asks for at least five
	maxField     = 4 << 10 // of a header's value or a URL that is kept
)

// A statusError is a response that settles nothing.
type statusError struct {
	status     int
	retryAfter string
}

func (e *statusError) Error() string {
	return strings.TrimSpace(fmt.Sprint("status ", e.status, " ", http.StatusText(e.status)))
}

// download asks a site for its robots.txt, and returns what follows from the
// answer and from what was known.
func (c *Client) download(ctx context.Context, origin string, known *Entry) *Entry {
	ctx, cancel := context.WithTimeout(ctx, c.cfg.Timeout)
	defer cancel()
	cp, err := c.follow(ctx, origin+robotsPath, known.Copy)
	now := time.Now()
	if err == nil {
		cp.Fetched = now
		return &Entry{Copy: cp}
	}

	if ctx.Err() != nil {
		err = fmt.Errorf("no complete answer within %v", c.cfg.Timeout)
	}
	f := &Failure{Count: 1, Cause: printable.Short(err.Error(), 300), At: now}
	if known.Failure != nil {
		f.Count += known.Failure.Count
	}
	retryAfter := ""
	if e, ok := errors.AsType[*statusError](err); ok {
		f.Status, retryAfter = e.status, e.retryAfter
	}
	f.RetryAt = retryAt(now, f.Count, retryAfter)
	return merge(now, &Entry{Copy: known.Copy, Failure: f}, nil)
}

// follow gets target and follows its redirects. It does so itself, since an
// http.Client would add a Referer and send the validators to every hop.
func (c *Client) follow(ctx context.Context, target string, old *Copy) (*Copy, error) {
	transport := c.cfg.Transport
	if c.guard != nil {
		transport = c.guard.NewChain()
	}
	first := target
	for range maxRedirects + 1 {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
		if err != nil {
			return nil, err
		}
		req.Header.Set("User-Agent", c.cfg.UserAgent)
		revalidating := old != nil && old.URL == target && addValidators(req.Header, old)
		resp, err := transport.RoundTrip(req)
		if err != nil {
			return nil, err
		}

		var cp *Copy
		switch status := resp.StatusCode; {
		case isGood(status):
			cp, err = c.read(ctx, target, resp)
		case status == http.StatusNotModified && revalidating:
			cp = withHeaders(*old, resp.Header)
		case status/100 == 3 && resp.Header.Get("Location") != "":
			target, err = redirectTarget(req, resp.Header.Get("Location"))
		default:
			err = &statusError{status, resp.Header.Get("Retry-After")}
		}
		if resp.Body != nil {
			resp.Body.Close()
		}
		if cp != nil || err != nil {
			return cp, err
		}
	}
	return &Copy{URL: first, Status: http.StatusNotFound}, nil
}

// addValidators makes a request conditional, and reports whether old allows that.
func addValidators(h http.Header, old *Copy) bool {
	if old.ETag != "" {
		h.Set("If-None-Match", old.ETag)
	}
	if old.LastModified != "" {
		h.Set("If-Modified-Since", old.LastModified)
	}
	return old.ETag != "" || old.LastModified != ""
}

func redirectTarget(req *http.Request, location string) (string, error) {
	if u, err := req.URL.Parse(location); err == nil && isHTTP(u) && len(location) <= maxField {
		if o, err := origin.Of(u.String()); err == nil {
			return o + u.RequestURI(), nil
		}
	}
	return "", fmt.Errorf("refused a redirect to %.100q", origin.Redact(location))
}

// withHeaders returns cp with those of the headers that a Copy keeps.
func withHeaders(cp Copy, h http.Header) *Copy {
	get := func(name string) string {
		if value := strings.Join(h.Values(name), ", "); len(value) <= maxField {
			return strings.Clone(value)
		}
		return ""
	}
	cp.CacheControl = cmp.Or(get("Cache-Control"), cp.CacheControl)
	// An error page's validators say nothing about whether the file has come back.
	if cp.Status/100 == 2 {
		cp.ETag = cmp.Or(get("ETag"), cp.ETag)
		cp.LastModified = cmp.Or(get("Last-Modified"), cp.LastModified)
	}
	return &cp
}

// read turns a good response into a Copy.
func (c *Client) read(ctx context.Context, target string, resp *http.Response) (*Copy, error) {
	cp := withHeaders(Copy{URL: target, Status: resp.StatusCode}, resp.Header)
	if resp.StatusCode/100 != 2 || resp.Body == nil {
		return cp, nil
	}
	// Not every transport's body minds the request's context.
	defer context.AfterFunc(ctx, func() { resp.Body.Close() })()

	var body io.Reader = resp.Body
	// A transport that undoes an encoding removes the header.
	switch encoding := ascii.ToLower(strings.Join(resp.Header.Values("Content-Encoding"), ", ")); encoding {
	case "", "identity", "none", "utf-8": // the last two are common mistakes
	case "gzip", "x-gzip":
		var err error
		if body, err = gzip.NewReader(body); err != nil {
			return nil, fmt.Errorf("reading the body: %w", err)
		}
	default:
		return nil, fmt.Errorf("cannot decode Content-Encoding %.40q", encoding)
	}

	// One byte more than the limit lets Parse see that the last line is cut.
	data, err := io.ReadAll(sizelimit.NewReader(body, max(c.cfg.MaxSize, c.cfg.MaxSize+1)))
	if cp.Truncated = len(data) > c.cfg.MaxSize; !cp.Truncated {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("reading the body: %w", err)
		}
	}
	cp.Body = bytes.Clone(data)
	return cp, nil
}
