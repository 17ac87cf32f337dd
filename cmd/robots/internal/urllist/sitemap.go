package urllist

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/sitemap"
)

// maxSitemapMessages keeps an index of broken sitemaps from flooding the terminal.
const maxSitemapMessages = 10

// readSitemap reads a sitemap in XML, a feed, or an index and the sitemaps that it lists.
func (l *List) readSitemap(ctx context.Context, r io.Reader, location string, emit func(string) bool) error {
	reader, err := sitemap.NewReader(httpmsg.NewBody(nil, r, math.MaxInt), location)
	if errors.Is(err, sitemap.ErrHTML) {
		return ErrHTML
	}
	if err != nil {
		return err
	}
	l.isSitemap = true
	defer func() {
		if hidden := l.messages - maxSitemapMessages; hidden == 1 {
			l.report(errors.New("not shown: 1 more problem with sitemaps"), l.hasLosses)
		} else if hidden > 1 {
			l.report(fmt.Errorf("not shown: %d more problems with sitemaps", hidden), l.hasLosses)
		}
	}()

	var children []string
	for entry, err := range reader.Entries() {
		switch {
		case ctx.Err() != nil:
			return nil
		case err != nil:
			l.reportSitemap(&sitemap.Error{Sitemap: location, Err: err})
		case !entry.IsSitemap:
			if !emit(entry.URL) {
				return nil
			}
		case len(children) < sitemap.MaxFiles:
			children = append(children, entry.URL)
		default:
			return sitemap.ErrTooManyFiles
		}
	}
	for _, warning := range reader.Warnings() {
		l.reportSitemap(warning)
	}
	if len(children) == 0 {
		return nil
	}

	entries, err := l.Net.Walk(ctx, children)
	if err != nil {
		return err
	}
	for entry, err := range entries {
		if ctx.Err() != nil || err == nil && !emit(entry.URL) {
			return nil
		}
		if err != nil {
			l.reportSitemap(err)
		}
	}
	return nil
}

// reportSitemap fails the run if URLs of a sitemap may be missing. A fault that
// loses none is only noted.
func (l *List) reportSitemap(err error) {
	warning, isWarning := errors.AsType[*sitemap.Warning](err)
	losesURLs := !isWarning || warning.MayLoseURLs()
	l.hasLosses = l.hasLosses || losesURLs
	if l.SitemapProblem != nil {
		l.SitemapProblem(err)
	} else if losesURLs || !slices.Contains(auditOnlyWarnings, warning.Kind) {
		if l.messages++; l.messages <= maxSitemapMessages {
			l.report(err, losesURLs)
		}
	}
}

func (l *List) report(err error, isFailure bool) {
	if isFailure {
		l.Fail(err)
	} else {
		l.Note(err.Error())
	}
}

// auditOnlyWarnings are the faults that say nothing about the URLs that were read. An
// empty sitemap matters only if the whole list is empty, which is reported.
var auditOnlyWarnings = []sitemap.WarningKind{sitemap.NoURLs, sitemap.WrongNamespace, sitemap.InvalidDate, sitemap.InvalidAlternate}
