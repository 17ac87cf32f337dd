package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/page"
	"github.com/robots/robots/sitemap"
)

// maxRedirects is the number of redirects that Googlebot follows to a page.
const maxRedirects = 10

// A link is a URL to request, and how the audit came to it.
type link struct {
	url      string // without any user name and password
	referrer string // the document that named url; "" if the caller did
	ownHost  string // the host that Config.OwnSite covers
}

// to returns the link to a URL that l's document names.
func (l link) to(url string) link {
	return link{url: origin.Redact(url), referrer: l.url, ownHost: l.ownHost}
}

// context tells the guard who chose the URL, so that a public site cannot lead the
// audit to a private address.
func (l link) context(ctx context.Context) context.Context {
	return httpmsg.WithNamedBy(ctx, l.referrer)
}

// A visit is the result of requesting one URL and following its redirects.
type visit struct {
	hops      []hop // the URL, and then each one that it redirects to
	redirects []Redirect

	// At most one of these three says why the visit did not reach a final response.
	err     error
	loop    bool
	tooLong bool
}

// A hop is one request and, if it was answered, its response.
type hop struct {
	link
	status    int
	header    http.Header
	page      *page.Page // nil unless the body was read as a page
	isSitemap bool
	isEmpty   bool // see isBlank
}

func (v *visit) last() *hop { return &v.hops[len(v.hops)-1] }

// ended reports whether the last hop has a response that is not a redirect.
func (v *visit) ended() bool { return v.err == nil && !v.loop && !v.tooLong }

// challenged reports whether a firewall answered in place of the site.
func (v *visit) challenged() bool { return v.ended() && v.last().isChallenge() }

// answered reports whether the visit ended in a response from the site itself.
func (v *visit) answered() bool { return v.ended() && !v.last().isChallenge() }

func (h *hop) isChallenge() bool {
	r := httpmsg.Response{Status: h.status, Header: h.header}
	if h.page != nil {
		r.Title, r.Scripts = h.page.Title, h.page.Scripts
	}
	return r.IsChallenge()
}

// served reports whether the visit ended in content that a crawler can index.
func (v *visit) served() bool { return v.answered() && hasContent(v.last().status) }

// hasContent reports whether a response with this status goes on to indexing.
func hasContent(status int) bool {
	return status >= http.StatusOK && status <= http.StatusNonAuthoritativeInfo
}

// chain shows the redirects with their statuses, as in `"/a" (301) -> "/b" (200)`.
func (v *visit) chain() string {
	var steps []string
	for _, r := range v.redirects {
		if r.Refresh {
			steps = append(steps, fmt.Sprintf("%s (%d, refresh)", quote(r.URL), r.Status))
		} else {
			steps = append(steps, fmt.Sprintf("%s (%d)", quote(r.URL), r.Status))
		}
	}
	end := quote(v.redirects[len(v.redirects)-1].To)
	if v.ended() {
		end += fmt.Sprintf(" (%d)", v.last().status)
	}
	return strings.Join(append(steps, end), " -> ")
}

// A bodyReader reads a response that is not an HTTP redirect. It may fill in the hop.
type bodyReader func(*hop, *http.Response) error

// visit requests a URL and follows its redirects. If authorization is not "", it
// is sent to the URL's own origin and to no other.
func (a *auditor) visit(ctx context.Context, start link, authorization string, read bodyReader) *visit {
	v := new(visit)
	var requested []string
	for next := start; ; {
		v.hops = append(v.hops, hop{link: next})
		requested = append(requested, normalURL(next.url))
		current := v.last()
		header := make(http.Header)
		if authorization != "" && originOf(current.url) == originOf(start.url) {
			header.Set("Authorization", authorization)
		}
		redirect, err := a.request(ctx, current, header, read)
		if err != nil || redirect == nil {
			v.err = err
			return v
		}
		current.page, current.header = nil, nil // only the final page counts
		v.redirects = append(v.redirects, *redirect)
		v.loop = slices.Contains(requested, normalURL(redirect.To))
		v.tooLong = !v.loop && len(v.redirects) > maxRedirects
		if v.loop || v.tooLong {
			return v
		}
		next = current.to(redirect.To)
	}
}

// request sends one request and records its response in h. If the response is a
// redirect, request returns it.
func (a *auditor) request(ctx context.Context, h *hop, header http.Header, read bodyReader) (*Redirect, error) {
	if err := checkURL(h.url); err != nil {
		return nil, err
	}
	ctx = a.contextFor(ctx, h.link)
	if err := a.checkAsWritten(ctx, h.link); err != nil {
		return nil, err
	}
	req, err := httpmsg.NewGet(ctx, normalURL(h.url))
	if err != nil {
		return nil, err
	}
	maps.Copy(req.Header, header)
	resp, err := a.self.RoundTrip(req)
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("the server closed the connection without an answer (%w)", err)
	}
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	h.status, h.header = resp.StatusCode, resp.Header

	if location := resp.Header.Get("Location"); h.status/100 == 3 && location != "" {
		to, err := origin.Resolve(req.URL.String(), location)
		if err != nil || checkURL(to) != nil {
			return nil, fmt.Errorf("%s answers %d with a redirect to %s, which is not a valid http or https URL", quote(h.url), h.status, quote(location))
		}
		return &Redirect{URL: h.url, Status: h.status, To: origin.Redact(to)}, nil
	}
	if err := read(h, resp); err != nil {
		return nil, err
	}
	if refresh := h.refresh(); refresh != nil && refresh.Delay == 0 {
		return &Redirect{URL: h.url, Status: h.status, Refresh: true, To: origin.Redact(refresh.URL)}, nil
	}
	return nil, nil
}

func (a *auditor) isOwn(l link) bool { return a.OwnSite && origin.BareHost(l.url) == l.ownHost }

// contextFor returns the context for a request to the site of l.
func (a *auditor) contextFor(ctx context.Context, l link) context.Context {
	if a.isOwn(l) {
		ctx = fetch.WithPermission(ctx, l.url)
	}
	return l.context(ctx)
}

// checkAsWritten returns an error if robots.txt forbids the audit a URL as it is written.
// Package fetch sees only the normal spelling of the URL, which a rule may not match.
func (a *auditor) checkAsWritten(ctx context.Context, l link) error {
	if a.isOwn(l) || l.url == normalURL(l.url) {
		return nil
	}
	d, err := a.self.Explain(ctx, l.url)
	if err == nil && !d.Allowed {
		return &fetch.DisallowedError{URL: l.url, Decision: d}
	}
	return err
}

// refresh returns the page's refresh, if it leads to another page.
func (h *hop) refresh() *page.Refresh {
	if h.page == nil || h.page.Refresh == nil || !hasContent(h.status) || h.isChallenge() {
		return nil
	}
	to := h.page.Refresh.URL
	if checkURL(to) != nil || samePage(to, h.url) {
		return nil
	}
	return h.page.Refresh
}

// readPage is the bodyReader for a page.
func readPage(h *hop, resp *http.Response) error {
	start, err := io.ReadAll(io.LimitReader(resp.Body, maxBlank))
	if err != nil {
		return fmt.Errorf("the page could not be read: %w", err)
	}
	h.isEmpty = len(start) < maxBlank && isBlank(resp.Header, start)
	resp.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), resp.Body)) // request closes the real body
	p, err := page.Read(resp)
	if err != nil {
		return fmt.Errorf("the page could not be read: %w", err)
	}
	h.page = p
	contentType := resp.Header.Get("Content-Type")
	if !p.HTML && (ascii.ContainsFold(contentType, "xml") || ascii.ContainsFold(contentType, "gzip")) {
		r, err := sitemap.NewReader(httpmsg.NewBody(resp.Header, resp.Body, sitemap.MaxSize), h.url)
		h.isSitemap = err == nil && (r.Form() == sitemap.URLSet || r.Form() == sitemap.Index)
	}
	return nil
}

// maxBlank is the size of the largest page that can count as empty.
const maxBlank = 8 << 10

var emptyBody = regexp.MustCompile(`(?i)(^|<body[^>]*>)(\s|</body>|</html>)*$`)

// isBlank reports whether a response, or its body element, has nothing but white
// space, and no script that could fill it.
func isBlank(header http.Header, body []byte) bool {
	text, err := io.ReadAll(content.Text(httpmsg.NewBody(header, bytes.NewReader(body), maxBlank)))
	return err == nil && emptyBody.Match(text) && !ascii.ContainsFold(string(text), "<script")
}

// notRequested reports whether err means that the audit chose not to send a
// request. Such an error says nothing about the URL.
func notRequested(err error) bool {
	_, tooSoon := errors.AsType[*fetch.DelayError](err)
	return tooSoon || errors.Is(err, fetch.ErrDisallowed)
}
