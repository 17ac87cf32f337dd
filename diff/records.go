package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/pathsearch"
)

// A RecordChange is a change of a delay or a sitemap.
type RecordChange struct {
	Key      Key
	Agent    string // "" for a Sitemap
	Was, Now string // the value as robots.txt would give it, or "" for none
}

// A Key is the key of a record that is compared.
type Key string

// The keys.
const (
	CrawlDelay  Key = "Crawl-delay"
	RequestRate Key = "Request-rate"
	VisitTime   Key = "Visit-time"
	Sitemap     Key = "Sitemap"
)

func paceChanges(agent string, was, now *robots.Rules, budget *pathsearch.Budget) []RecordChange {
	all := []RecordChange{
		{CrawlDelay, agent, delay(was), delay(now)},
		{RequestRate, agent, list(was.RequestRates(), rate, budget), list(now.RequestRates(), rate, budget)},
		{VisitTime, agent, list(was.VisitTimes(), window, budget), list(now.VisitTimes(), window, budget)},
	}
	return slices.DeleteFunc(all, func(c RecordChange) bool { return c.Was == c.Now })
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }

func delay(r *robots.Rules) string {
	if d, ok := r.CrawlDelay(); ok {
		return seconds(d)
	}
	return ""
}

func rate(r robots.Rate) string {
	s := fmt.Sprint(r.Requests, "/", seconds(r.Per))
	if r.Window.Start != r.Window.End {
		s += " " + window(r.Window)
	}
	return s
}

func window(w robots.Window) string {
	var midnight time.Time
	return midnight.Add(w.Start).Format("1504-") + midnight.Add(w.End).Format("1504")
}

// list joins values in such a way that order and repeats make no difference.
func list[T robots.Rate | robots.Window](values []T, format func(T) string, budget *pathsearch.Budget) string {
	budget.Spend(1000 * len(values))
	var texts []string
	for _, v := range values {
		texts = append(texts, format(v))
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), ", ")
}

func sitemapChanges(before, after *robots.File) []RecordChange {
	var changes []RecordChange
	was, now := before.Sitemaps(), after.Sitemaps()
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
