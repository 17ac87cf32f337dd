package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/status"
	"github.com/robots/robots/sitemap"
)

// maxListSize limits a downloaded list, after decompression.
const maxListSize = sitemap.MaxSize

// A listSource says where a downloaded list of URLs came from.
type listSource struct {
	first  string // the first URL that was requested for it
	public string // one that was answered from a public address, or ""
}

// List downloads a list of URLs, and returns its content and its URL after redirects.
// The download is complete by then, so the caller may read as slowly as it likes.
func (c *Client) List(ctx context.Context, listURL string) (list io.ReadCloser, location string, err error) {
	if err := origin.CheckPassword(listURL); err != nil {
		return nil, "", err
	}
	c.Credentials.Add(listURL)
	resp, err := c.get(ctx, listTransport{c, c.direct(maxTime)}, listURL)
	if err != nil {
		return nil, "", err
	}
	defer resp.Body.Close()
	if httpmsg.IsChallenge(resp, nil) {
		return nil, "", errors.New("the list could not be downloaded: " + httpmsg.Challenged)
	}
	if !status.IsWhole(resp.StatusCode) {
		return nil, "", fmt.Errorf("the list could not be downloaded: status %s", httpmsg.Status(resp.StatusCode))
	}
	saved := httpmsg.NewSpool(httpmsg.NewBody(resp.Header, resp.Body, maxListSize))
	if saved.Err == nil {
		return saved, resp.Request.URL.String(), nil
	}
	saved.Close()
	if errors.Is(saved.Err, content.ErrTooLarge) {
		return nil, "", fmt.Errorf("the list is larger than the limit of %d MiB for a download; save it and give the file", maxListSize>>20)
	}
	return nil, "", fmt.Errorf("the list could not be read to its end: %w", saved.Err)
}

// Walk yields the entries of the sitemaps that a list names. It obeys robots.txt.
func (c *Client) Walk(ctx context.Context, sitemaps []string) (iter.Seq2[sitemap.Entry, error], error) {
	crawler, err := c.crawler()
	if err != nil {
		return nil, err
	}
	return sitemap.Walk(c.Listed(ctx), &http.Client{Transport: listTransport{c, crawler}}, sitemaps...), nil
}

// ListURL returns the URL from which the list came, or "" if nothing was downloaded for
// it. It also reports whether all its parts came from private addresses.
func (c *Client) ListURL() (url string, isPrivate bool) { return c.list.first, c.list.public == "" }

// Listed returns the context for requests to a URL that the list named. If the list
// came from a public site, such a request cannot reach a private address.
func (c *Client) Listed(ctx context.Context) context.Context {
	return httpmsg.WithNamedBy(ctx, cmp.Or(c.list.public, c.list.first))
}

// A listTransport records where a list came from.
type listTransport struct {
	*Client
	next http.RoundTripper
}

func (t listTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	url := req.URL.String()
	if t.list.first == "" {
		t.list.first = url
		t.Credentials.AddHeader(url, t.Header)
	}
	if t.OwnSite {
		req = req.WithContext(fetch.WithPermission(req.Context(), t.list.first))
	}
	resp, err := t.next.RoundTrip(req)
	if err == nil && t.list.public == "" && !t.rule.IsPrivate(url) {
		t.list.public = url
	}
	return resp, err
}
