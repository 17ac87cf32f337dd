package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/printable"
)

// agentRecords lists the records that are compared for each crawler, apart from the
// signal lines. The values are in a standard form, so equal meanings give equal strings.
var agentRecords = []struct {
	key    Key
	values func(*robots.Rules) []string
}{
	{CrawlDelay, func(r *robots.Rules) []string {
		if delay, ok := r.CrawlDelay(); ok {
			return []string{formatSeconds(delay)}
		}
		return nil
	}},
	{RequestRate, func(r *robots.Rules) []string { return formatAll(r.RequestRates(), formatRate) }},
	{VisitTime, func(r *robots.Rules) []string { return formatAll(r.VisitTimes(), formatWindow) }},
	{License, func(r *robots.Rules) []string {
		return formatAll(r.Licenses(), func(license robots.Record) string { return license.Value })
	}},
}

// recordChanges returns the changes of the records for one crawler.
func (c *comparison) recordChanges(cr crawler) []RecordChange {
	c.budget.Spend(costSkipRecord * (cr.reading.was.records + cr.reading.now.records))
	var changes []RecordChange
	for _, record := range agentRecords {
		if was, now := c.join(record.values(cr.was)), c.join(record.values(cr.now)); was != now {
			changes = append(changes, RecordChange{Key: record.key, Was: was, Now: now})
		}
	}
	return append(changes, c.signalChanges(cr)...)
}

// join joins values in such a way that order and repeats make no difference.
func (c *comparison) join(values []string) string {
	for _, value := range values {
		c.budget.Spend(costValue + costByte*len(value))
	}
	slices.Sort(values)
	return strings.Join(slices.Compact(values), ", ")
}

func formatAll[T any](values []T, format func(T) string) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = format(v)
	}
	return texts
}

func formatSeconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }

func formatRate(r robots.Rate) string {
	s := fmt.Sprint(r.Requests, "/", formatSeconds(r.Per))
	if r.Window.Start != r.Window.End {
		s += " " + formatWindow(r.Window)
	}
	return s
}

func formatWindow(w robots.Window) string {
	var midnight time.Time
	return midnight.Add(w.Start).Format("1504-") + midnight.Add(w.End).Format("1504")
}

// finish sets the dialect of a change, and makes its values survive encoding/json.
func (r *reading) finish(change RecordChange) RecordChange {
	change.Dialect = r.dialect
	if !utf8.ValidString(change.Was) {
		change.Was = printable.String(change.Was)
	}
	if !utf8.ValidString(change.Now) {
		change.Now = printable.String(change.Now)
	}
	return change
}

func sitemapChanges(r *reading) []RecordChange {
	var changes []RecordChange
	was, now := r.was.file.Sitemaps(), r.now.file.Sitemaps()
	for _, url := range without(was, now) {
		changes = append(changes, RecordChange{Key: Sitemap, Was: url})
	}
	for _, url := range without(now, was) {
		changes = append(changes, RecordChange{Key: Sitemap, Now: url})
	}
	return changes
}

// without returns those of a that are not in b.
func without(a, b []string) []string {
	b = slices.Sorted(slices.Values(b))
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool {
		_, found := slices.BinarySearch(b, s)
		return found
	})
}

func hostChanges(r *reading) []RecordChange {
	was, now := r.was.file.Host(), r.now.file.Host()
	if originOfHost(was) == originOfHost(now) {
		return nil
	}
	return []RecordChange{{Key: Host, Was: was, Now: now}}
}

// originOfHost returns one spelling for all values of Host that mean the same.
func originOfHost(value string) string {
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	o, _ := origin.Of(value) // File.Host is valid or "", which gives "".
	return o
}

// withoutReader returns a change without the agent and the dialect that see it.
func withoutReader(c RecordChange) RecordChange {
	return RecordChange{Key: c.Key, Was: c.Was, Now: c.Now, Path: c.Path}
}
