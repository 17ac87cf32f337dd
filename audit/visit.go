package audit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/lint"
)

const (
	maxRedirects = 10
	maxSitemaps  = 20 // of one site
)

// A visit is what came of asking for one URL.
type visit struct {
	hops   []string // the URL, then each redirect
	status int      // of the last hop; 0 if there was no answer
	tags   robots.Tags
	err    error
}

func (v *visit) last() string { return v.hops[len(v.hops)-1] }

// visit fetches target and follows its redirects. The URL that the user gave, and
// that led here, is start.
func (a *auditor) visit(ctx context.Context, start, target string, withTags bool) *visit {
	v := new(visit)
	for from := start; target != ""; from = v.last() {
		if a.guard != nil {
			if v.err = a.guard.Vet(ctx, hostOf(from), hostOf(target)); v.err != nil {
				break
			}
		}
		v.hops = append(v.hops, target)
		if v.err = a.admit(ctx, start, target); v.err != nil {
			break
		}
		if target, v.err = a.get(ctx, v, withTags); len(v.hops) > maxRedirects {
			break // a redirect that is not followed is the answer
		}
	}
	if v.err != nil {
		v.status = 0
	}
	return v
}

// hostOf returns the host of a URL as it is looked up, or "".
func hostOf(rawURL string) string {
	o, _ := origin.Of(rawURL)
	if u, err := url.Parse(o); err == nil {
		return u.Hostname()
	}
	return ""
}

// admit returns when the audit may ask for target.
func (a *auditor) admit(ctx context.Context, start, target string) error {
	self := a.clients.Self()
	d, err := self.Explain(ctx, target)
	if err != nil {
		return err
	}
	own := a.OwnSite && strings.TrimPrefix(hostOf(start), "www.") == strings.TrimPrefix(hostOf(target), "www.")
	if !d.Allowed && !own {
		return &fetch.DisallowedError{URL: origin.Redact(target), Decision: d}
	}
	return self.Wait(ctx, target)
}

// get asks for v's last hop and returns where that redirects to, if anywhere.
func (a *auditor) get(ctx context.Context, v *visit, withTags bool) (next string, err error) {
	ctx, cancel := context.WithTimeout(ctx, a.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, v.last(), nil)
	if err != nil {
		return "", errors.Unwrap(err) // without the URL, which may hold a password
	}
	req.Header.Set("User-Agent", a.Self)
	if user := req.URL.User; user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	resp, err := a.Transport.RoundTrip(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()

	v.status = resp.StatusCode
	if location := resp.Header.Get("Location"); v.status/100 == 3 && location != "" {
		u, err := req.URL.Parse(location)
		if err != nil {
			return "", fmt.Errorf("invalid redirect to %.100q", location)
		}
		return u.String(), nil
	}

	v.tags = robots.ParseXRobotsTag(resp.Header.Values("X-Robots-Tag")...)
	if kind := resp.Header.Get("Content-Type"); withTags && (kind == "" || ascii.ContainsFold(kind, "html")) {
		if encoding := resp.Header.Get("Content-Encoding"); slices.Contains([]string{"br", "zstd", "deflate", "gzip"}, encoding) {
			return "", fmt.Errorf("cannot read the page's tags: it came in the encoding %s, which was not asked for", encoding)
		}
		meta, err := robots.ReadMetaTags(resp.Body)
		if err != nil {
			return "", fmt.Errorf("reading the page: %w", err)
		}
		v.tags = v.tags.Merge(meta)
	}
	return "", nil
}

// checkSitemaps asks for the sitemaps in the robots.txt that governs page.
func (a *auditor) checkSitemaps(ctx context.Context, page string) []Finding {
	r, err := a.clients.Self().Robots(ctx, page)
	if err != nil {
		return nil // the page's report says so
	}
	var f findings
	sitemaps := r.Sitemaps()
	for _, sitemap := range sitemaps[:min(len(sitemaps), maxSitemaps)] {
		v := a.visit(ctx, page, sitemap, false)
		_, tooSoon := errors.AsType[*fetch.DelayError](v.err)
		switch {
		case tooSoon || errors.Is(v.err, fetch.ErrDisallowed):
			f.add(lint.Hint, NotFetched, "the sitemap %s was not checked: %s", quote(sitemap), describe(v.err))
		case v.err != nil:
			f.add(lint.Warning, BadSitemap, "the sitemap %s could not be fetched: %s", quote(sitemap), describe(v.err))
		case v.status != http.StatusOK:
			f.add(lint.Warning, BadSitemap, "the sitemap %s answers %d", quote(sitemap), v.status)
		case len(v.hops) > 1:
			f.add(lint.Hint, BadSitemap, "the sitemap %s redirects to %s", quote(sitemap), quote(v.last()))
		}
	}
	if n := len(sitemaps) - maxSitemaps; n > 0 {
		f.add(lint.Hint, NotFetched, "%d more sitemaps were not checked", n)
	}
	return f
}
