package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/sniff"
	"github.com/robots/robots/internal/status"
	"github.com/robots/robots/internal/urlpool"
)

// A live check reads its list in batches, which bound its memory. They are large, so
// that one slow site seldom leaves the workers idle.
const (
	batchRows  = 20_000
	batchBytes = 8 << 20 // of the URLs
)

// checkLive judges each URL by the robots.txt of its own site.
func (w *checkWriter) checkLive(ctx context.Context, opts *listOptions, args []string) error {
	for _, url := range args {
		w.net.Credentials.Add(url) // before the list, whose sitemaps need the same robots.txt
	}
	list, err := w.newList(opts, args, wholeURLs)
	if err != nil {
		return err
	}
	var batch []string
	size := 0
	for url := range list.URLs(ctx) {
		w.net.Credentials.Add(url)
		batch, size = append(batch, url), size+len(url)
		if len(batch)*len(w.agents) >= batchRows || size >= batchBytes {
			w.checkBatch(ctx, batch, len(list.Arguments))
			batch, size = batch[:0], 0
		}
	}
	w.checkBatch(ctx, batch, len(list.Arguments))
	return list.Err()
}

// checkBatch writes the rows of the next URLs in order, each as soon as it can. The first
// URLs of the run are the user's own arguments. If ctx ends, unfinished sites are left out.
func (w *checkWriter) checkBatch(ctx context.Context, urls []string, arguments int) {
	places := make(map[string][]int) // by origin, as it is written
	var sites []string
	for i, url := range urls {
		site, _, _ := origin.Split(url)
		if places[site] = append(places[site], i); len(places[site]) == 1 {
			sites = append(sites, site)
		}
	}
	before := w.rows / len(w.agents)
	show := w.progressOf(before + len(urls))
	show(before)

	var done atomic.Int64
	results := urlpool.Map(ctx, urlpool.Pool{Workers: 32, PerOrigin: 1}, sites, func(ctx context.Context, s int) siteResult {
		own := places[sites[s]]
		if before+own[0] >= arguments {
			ctx = w.net.Listed(ctx)
		}
		result := w.judgeSite(ctx, mapped(own, func(i int) string { return urls[i] }))
		show(before + int(done.Add(int64(len(own)))))
		return result
	})

	waiting, next := make([][]checkRow, len(urls)), 0 // nil for a URL that is not finished
	for s, result := range results {
		w.noteOnce(result.note)
		for k, i := range places[sites[s]] {
			waiting[i] = result.rows[k*len(w.agents):][:len(w.agents)]
		}
		for ; next < len(urls) && waiting[next] != nil; next++ {
			for _, row := range waiting[next] {
				w.write(&row)
			}
		}
		w.stdout.Flush() // The next rows may be a long time coming.
	}
	for _, row := range slices.Concat(waiting[next:]...) {
		w.write(&row)
	}
}

// A crawler takes 401 to mean that there are no rules. But a user who gives a
// password is asking about the rules behind it.
var errPasswordRefused = errors.New("status 401: the user name or password was refused")

// A siteResult has a row for each URL of a site and each agent, and any note about its robots.txt.
type siteResult struct {
	rows []checkRow
	note string
}

// judgeSite downloads the robots.txt that governs urls, and judges them.
func (w *checkWriter) judgeSite(ctx context.Context, urls []string) siteResult {
	site, _ := origin.Of(urls[0])
	result := siteResult{rows: make([]checkRow, 0, len(urls)*len(w.agents))}
	got, err := w.net.Robots(ctx, site)
	hasPassword := w.net.Credentials.Header(site) != nil
	if err == nil && got.Status == http.StatusUnauthorized && hasPassword {
		err = errPasswordRefused
	}
	if err != nil {
		reason := err.Error()
		if e, ok := errors.AsType[*fetch.UnreachableError](err); ok {
			reason = e.Cause
		}
		if w.onlyBlocked { // The rows are left out, but they must not pass for allowed ones.
			result.note = site + "/robots.txt is unreachable: " + reason
		}
		for _, url := range urls {
			for i := range w.agents {
				result.rows = append(result.rows, checkRow{agent: &w.agents[i], url: origin.Redact(url), verdict: unreachable, remark: reason})
			}
		}
		return result
	}

	remark := newRemark(got, hasPassword)
	if remark.note != "" {
		result.note = site + "/" + remark.note
	}
	judges := mapped(w.agents, func(c checkedAgent) judge { return c.judgeBy(got.FileIn(c.dialect)) })
	for _, url := range urls {
		for _, j := range judges {
			row := j.decide(url)
			if row.decision.Allowed && row.decision.Line == 0 {
				row.remark = remark.reason
			}
			result.rows = append(result.rows, row)
		}
	}
	return result
}

// noteOnce leaves out a note that is among the last several thousand.
func (w *checkWriter) noteOnce(note string) {
	if note == "" || w.noted[note] {
		return
	}
	if w.noted == nil || len(w.noted) == batchRows {
		w.noted = make(map[string]bool)
	}
	w.noted[note] = true
	w.note(note)
}

// A remark describes a response to robots.txt that is not an ordinary file.
// Both texts start with "robots.txt", and either may be empty.
type remark struct {
	reason string // why every URL is allowed
	note   string // why the answer may not be the file that the site's owner has in mind
}

func newRemark(got fetch.Robots, sentPassword bool) remark {
	const consequence = "; a crawler that gets the same answer may fetch everything"
	answers := fmt.Sprint("robots.txt answers ", got.Status)
	switch {
	case got.TooManyRedirects:
		const reason = "robots.txt redirects too many times"
		return remark{reason, reason + consequence}
	case got.Challenge:
		const reason = "robots.txt is behind a firewall's challenge"
		return remark{reason, reason + ", so its rules are unknown" + consequence}
	case status.IsRefused(got.Status):
		note := answers + ", so its rules are unknown" + consequence
		if !sentPassword {
			note += ". If the site needs a password, put it in the URL"
		}
		return remark{answers, note}
	case got.Status >= http.StatusBadRequest:
		return remark{reason: answers}
	case got.Oversized:
		return remark{note: "robots.txt is larger than the size limit, so its last lines were not read"}
	}
	if kind := sniff.KindOf(got.Source()); kind != sniff.RobotsTxt {
		reason := "robots.txt is " + string(kind)
		return remark{reason, reason + consequence}
	}
	return remark{}
}
