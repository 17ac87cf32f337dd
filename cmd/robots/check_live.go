package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"sync"

	"github.com/robots/robots/fetch"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/sniff"
	"github.com/robots/robots/internal/syntax"
	"github.com/robots/robots/internal/urlpool"
)

// A liveChecker judges URLs by the robots.txt of their own sites.
type liveChecker struct {
	agents  []checkedAgent
	clients *dialectClients
	seen    sync.Map // the origins whose robots.txt has been looked at for a note
}

// A liveResult is the rows of one URL.
type liveResult struct {
	rows []checkRow
	note string // about the site's robots.txt; it comes with just one of the site's URLs
}

// checkLive yields the rows of each URL.
func (a *app) checkLive(ctx context.Context, agents []checkedAgent, list *listOptions, args []string) (iter.Seq[[]checkRow], error) {
	given, err := a.loadURLs(ctx, list, args, wholeURLs)
	if err != nil {
		return nil, err
	}
	clients, err := a.robotsClients(given.URLs)
	if err != nil {
		return nil, err
	}
	checker := &liveChecker{agents: agents, clients: clients}
	pool := urlpool.Pool{Workers: 32, PerOrigin: 1, Progress: a.progressOf(len(given.URLs))}
	results := urlpool.Map(ctx, pool, given.URLs, func(ctx context.Context, i int) liveResult {
		return checker.check(ctx, given.URLs[i])
	})
	return func(yield func([]checkRow) bool) {
		for _, result := range results {
			if result.note != "" {
				a.note(result.note)
			}
			// The next row may be a long time coming, so these are written at once.
			if !yield(result.rows) || a.stdout.Flush() != nil {
				return
			}
		}
	}, nil
}

func (l *liveChecker) check(ctx context.Context, url string) liveResult {
	var result liveResult
	for _, c := range l.agents {
		got, err := l.clients[c.dialect].Robots(ctx, url)
		if err != nil {
			result.rows = append(result.rows, c.unreachableRow(url, err))
			continue
		}
		row := c.decide(got.File, url)
		if got.Status >= http.StatusBadRequest {
			row.Reason = fmt.Sprint("robots.txt answers ", got.Status)
			row.grounds = "(" + row.Reason + ")"
		}
		result.rows = append(result.rows, row)

		site, _ := origin.Of(url)
		if _, seen := l.seen.LoadOrStore(site, true); !seen {
			result.note = doubtAbout(site+"/robots.txt", got)
		}
	}
	return result
}

func (c checkedAgent) unreachableRow(url string, err error) checkRow {
	row := c.newRow(url)
	row.Verdict, row.Reason = unreachable, err.Error()
	if e, ok := errors.AsType[*fetch.UnreachableError](err); ok {
		row.Reason = e.Cause
	}
	row.grounds = "(" + printable.String(row.Reason) + ")"
	return row
}

// doubtAbout says why a site's answer may not be the robots.txt that its owner
// has in mind. It returns "" if there is no such reason.
func doubtAbout(name string, got fetch.Robots) string {
	const consequence = "a crawler that gets the same answer may fetch everything"
	if got.Status == http.StatusUnauthorized || got.Status == http.StatusForbidden {
		return fmt.Sprintf("%s answers %d, so its rules are unknown; %s. If the site needs a password, put it in the URL", name, got.Status, consequence)
	}
	if got.Oversized {
		return name + " is larger than the size limit, so its last lines were not read"
	}
	if body := got.Source(); sniff.IsHTML(body) && !syntax.HasRecord(body) {
		return name + " answers with an HTML page, not a robots.txt; " + consequence
	}
	return ""
}
