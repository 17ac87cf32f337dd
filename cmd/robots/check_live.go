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

	n := len(w.agents)
	w.waiting = slices.Grow(w.waiting[:0], n*len(urls))
	rowsOf := func(i int) []checkRow { return w.waiting[i*n : (i+1)*n] }
	var done atomic.Int64
	notes := urlpool.Map(ctx, urlpool.Pool{Workers: 32, PerOrigin: 1}, sites, func(ctx context.Context, s int) string {
		own := places[sites[s]]
		if before+own[0] >= arguments {
			ctx = w.net.Listed(ctx)
		}
		decide, note := w.judgeSite(ctx, sites[s])
		for _, i := range own {
			decide(urls[i], rowsOf(i))
		}
		show(before + int(done.Add(int64(len(own)))))
		return note
	})

	writeURL := func(i int) {
		for j := range n {
			w.write(&rowsOf(i)[j])
		}
	}
	finished, next := make([]bool, len(urls)), 0
	for s, note := range notes {
		w.noteOnce(note)
		for _, i := range places[sites[s]] {
			finished[i] = true
		}
		for ; next < len(urls) && finished[next]; next++ {
			writeURL(next)
		}
		w.stdout.Flush() // The next rows may be a long time coming.
	}
	for ; next < len(urls); next++ {
		if finished[next] {
			writeURL(next)
		}
	}
}

// A crawler takes 401 to mean that there are no rules. But a user who gives a
// password is asking about the rules behind it.
var errPasswordRefused = errors.New("status 401: the user name or password was refused")

// judgeSite downloads a site's robots.txt. It returns a function that fills in a URL's
// row for each agent, and any note about the file.
func (w *checkWriter) judgeSite(ctx context.Context, site string) (decide func(url string, rows []checkRow), note string) {
	site, _ = origin.Of(site)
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
			note = site + "/robots.txt is unreachable: " + reason
		}
		return func(url string, rows []checkRow) {
			for i := range rows {
				rows[i] = checkRow{agent: &w.agents[i], url: origin.Redact(url), verdict: unreachable, remark: reason}
			}
		}, note
	}

	remark := newRemark(got, hasPassword)
	if remark.note != "" {
		note = site + "/" + remark.note
	}
	judges := mapped(w.agents, func(c checkedAgent) judge { return c.judgeBy(got.FileIn(c.dialect)) })
	return func(url string, rows []checkRow) {
		for i, j := range judges {
			if rows[i] = j.decide(url); rows[i].decision.Allowed && rows[i].decision.Line == 0 {
				rows[i].remark = remark.reason
			}
		}
	}, note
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
