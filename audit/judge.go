package audit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/lint"
)

type findings []Finding

func (f *findings) add(severity lint.Severity, code Code, format string, args ...any) {
	*f = append(*f, Finding{code, severity, fmt.Sprintf(format, args...)})
}

func quote(s string) string { return `"` + printable.Short(origin.Redact(s), 200) + `"` }

func describe(err error) string {
	return printable.Short(strings.TrimPrefix(err.Error(), "fetch: "), 400)
}

// judge says what a visit means for one crawler.
func (a *auditor) judge(ctx context.Context, v *visit, agent string, now time.Time) Report {
	r := Report{URL: origin.Redact(v.hops[0]), Agent: agent, FinalURL: origin.Redact(v.last()), Status: v.status, Seen: v.err == nil}
	var f findings
	for i, hop := range v.hops {
		file, err := a.clients[robots.DialectFor(agent)].Robots(ctx, hop)
		if err != nil {
			r.Decision, r.Err = robots.Decision{}, err
			return r
		}
		d := file.File.For(agent).Explain(hop)
		if i == 0 || !d.Allowed {
			r.Decision = d
		}
		if !d.Allowed {
			f.add(lint.Warning, Blocked, "%s is %s of %s", quote(hop), grounds(d), quote(file.URL))
			break
		}
	}
	if len(v.hops) > 1 {
		f.add(lint.Hint, Redirected, "the URL redirects to %s, which this answer is for", quote(v.last()))
	}

	switch refusal, refused := errors.AsType[*fetch.DisallowedError](v.err); {
	case refused:
		severity := lint.Hint
		if r.Decision.Allowed {
			severity = lint.Warning // there is no answer
		}
		f.add(severity, NotFetched, "the page was not read, since for this tool it is %s of robots.txt", grounds(refusal.Decision))
	case v.err != nil:
		r.Err = v.err
	default:
		r.Directives = v.tags.For(agent)
		served := v.status == http.StatusOK
		if !served {
			f.add(lint.Warning, BadStatus, "the page answers %d", v.status)
		}
		r.Indexable = r.Decision.Allowed && served && r.Directives.Indexable(now)
		r.Followable = r.Decision.Allowed && served && r.Directives.Followable()
		f.addDirectives(&r, v.tags.Trace(agent), now)
	}
	r.Findings = f
	return r
}

func grounds(d robots.Decision) string {
	if d.Reason != robots.MatchedRule {
		return "refused (" + d.Reason.String() + ") regardless"
	}
	return fmt.Sprintf("blocked by line %d, %s,", d.Line, quote(d.Rule.String()))
}

// place names a directive and the header or tag that holds it.
func place(d robots.Directive) string {
	switch {
	case d.Source == robots.InHeader && d.Agent == "":
		return quote(d.String()) + " in the X-Robots-Tag header"
	case d.Source == robots.InHeader:
		return quote(d.String()) + " in the X-Robots-Tag header for " + quote(d.Agent)
	case d.Agent == "":
		return quote(d.String()) + ` in the meta tag "robots"`
	}
	return quote(d.String()) + " in the meta tag " + quote(d.Agent)
}

// maxIgnored is how many unknown or invalid directives of a page are listed.
const maxIgnored = 10

// addDirectives explains r.Directives from the trace behind them.
func (f *findings) addDirectives(r *Report, trace []robots.Directive, now time.Time) {
	first := func(names ...string) (robots.Directive, bool) {
		i := slices.IndexFunc(trace, func(d robots.Directive) bool { return slices.Contains(names, d.Name) })
		if i < 0 {
			return robots.Directive{}, false
		}
		return trace[i], true
	}

	if d, _ := first("noindex", "none"); r.Directives.NoIndex {
		f.add(lint.Warning, NoIndex, "%s keeps the page out of the index", place(d))
		if !r.Decision.Allowed {
			f.add(lint.Error, NoIndexUnseen, "robots.txt keeps the crawler from ever reading the noindex, so links to the URL can still get it listed")
		}
	}
	if d, _ := first("nofollow", "none"); r.Directives.NoFollow {
		f.add(lint.Warning, NoFollow, "%s keeps the page's links from being followed", place(d))
	}
	if deadline := r.Directives.UnavailableAfter; !deadline.IsZero() && now.After(deadline) {
		i := slices.IndexFunc(trace, func(d robots.Directive) bool {
			return robots.ParseMetaTag("robots", d.String()).For("").UnavailableAfter.Equal(deadline) && d.Status == robots.Valid
		})
		f.add(lint.Warning, Expired, "%s is in the past, which keeps the page out of the index", place(trace[max(i, 0)]))
	}

	for _, pair := range [][2][]string{
		{{"index", "all"}, {"noindex", "none"}},
		{{"follow", "all"}, {"nofollow", "none"}},
		{{"archive"}, {"noarchive"}},
	} {
		yes, permitted := first(pair[0]...)
		no, forbidden := first(pair[1]...)
		if permitted && forbidden {
			f.add(lint.Warning, Contradiction, "%s contradicts %s; Yandex obeys the first, and others the second", place(yes), place(no))
		}
	}
	*f = slices.Compact(*f) // all and none contradict each other twice

	if i := slices.IndexFunc(trace, func(d robots.Directive) bool { return d.Source == robots.InBody }); i >= 0 {
		f.add(lint.Warning, OutsideHead, "%s comes after the head has ended; Google obeys it there, but other crawlers may not", place(trace[i]))
	}
	ignored := slices.DeleteFunc(trace, func(d robots.Directive) bool { return d.Status == robots.Valid })
	for _, d := range ignored[:min(len(ignored), maxIgnored)] {
		if d.Status == robots.InvalidValue {
			f.add(lint.Warning, Ignored, "%s has an invalid value, so crawlers ignore it", place(d))
		} else {
			f.add(lint.Hint, Ignored, "%s is no known directive", place(d))
		}
	}
}
