package robots

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// Crawl-delay, Request-rate and Visit-time belong to an agent block. Many crawlers
// can share one block, and one crawler can have many blocks. So the records are read
// once for the file, and the blocks of a crawler are combined once for that crawler.

// A blockTiming is what the records of one agent block say about timing.
type blockTiming struct {
	block    int32
	hasDelay bool
	delay    time.Duration
	rates    []Rate
	visits   []Window
}

// readTimings returns the timing of each block that has one, in order.
func readTimings(f *File) []blockTiming {
	timings := make([]blockTiming, 0, min(f.count(syntax.CrawlDelay), len(f.agents)))
	timingOf := func(r recordLine) *blockTiming {
		if n := len(timings); n == 0 || timings[n-1].block != r.block {
			timings = append(timings, blockTiming{block: r.block})
		}
		return &timings[len(timings)-1]
	}
	for _, r := range f.records {
		switch value := f.table.Slice(r.value); r.kind {
		case syntax.CrawlDelay:
			if delay, ok := record.Delay(value); ok {
				t := timingOf(r)
				t.delay, t.hasDelay = max(t.delay, delay), true
			}
		case syntax.RequestRate:
			if rate, ok := record.RequestRate(value); ok {
				t := timingOf(r)
				t.rates = append(t.rates, Rate{rate.Requests, rate.Per, Window(rate.Window)})
			}
		case syntax.VisitTime:
			if window, ok := record.VisitTime(value); ok {
				t := timingOf(r)
				t.visits = append(t.visits, Window(window))
			}
		}
	}
	return timings
}

// A crawlerTiming combines the blocks of one crawler: the longest delay, and all the rest.
type crawlerTiming struct {
	hasDelay bool
	delay    time.Duration
	rates    [][]Rate // those of each block that has any
	visits   [][]Window
}

type timingCache = atomic.Pointer[crawlerTiming]

var noTiming crawlerTiming

// crawlerTiming returns the timing of r's crawler, which must not be changed.
func (r *Rules) crawlerTiming() *crawlerTiming {
	if r.timing == nil {
		return &noTiming
	}
	if r.timing.Load() == nil {
		r.timing.Store(r.file.combineTimings(r.lines))
	}
	return r.timing.Load()
}

// combineTimings combines the blocks of the given User-agent lines.
func (f *File) combineTimings(lines []int32) *crawlerTiming {
	if f.timings.Load() == nil {
		f.timings.Store(new(readTimings(f)))
	}
	timings := *f.timings.Load()
	if len(timings) == 0 {
		return &noTiming
	}

	all := new(crawlerTiming)
	for _, line := range lines {
		i, found := slices.BinarySearchFunc(timings, f.agents[line].block, func(t blockTiming, block int32) int {
			return cmp.Compare(t.block, block)
		})
		if !found {
			continue
		}
		t := &timings[i]
		timings = timings[i+1:] // A block counts once, even if it names the crawler twice.
		all.delay, all.hasDelay = max(all.delay, t.delay), all.hasDelay || t.hasDelay
		if t.rates != nil {
			all.rates = append(all.rates, t.rates)
		}
		if t.visits != nil {
			all.visits = append(all.visits, t.visits)
		}
	}
	return all
}

// CrawlDelay returns the pause that the site asks for between requests, and whether
// it asks for one. If there are several, it returns the longest. It sets no upper limit.
//
// A Crawl-delay line applies to the User-agent lines just above it. A crawler with a
// group of its own does not inherit the delay of "*".
func (r *Rules) CrawlDelay() (time.Duration, bool) {
	t := r.crawlerTiming()
	return t.delay, t.hasDelay
}

// A Window is a part of every day, in UTC. It crosses midnight if End is before
// Start. It is the whole day if they are equal, as they are in the zero value.
type Window struct {
	Start, End time.Duration // since midnight
}

// Contains reports whether t is in w. The minute at End is included, so that
// 0000-2359 leaves no gap.
func (w Window) Contains(t time.Time) bool {
	hour, minute, _ := t.UTC().Clock()
	now := time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute
	if w.Start < w.End {
		return w.Start <= now && now <= w.End
	}
	return w.Start <= now || now <= w.End
}

// A Rate is a Request-rate line. It permits at most so many requests in each period.
// It applies during its window, which is the whole day unless the line gives one.
type Rate struct {
	Requests int
	Per      time.Duration
	Window   Window
}

// RequestRates returns the valid Request-rate lines, in order. They have the same
// scope as [Rules.CrawlDelay].
func (r *Rules) RequestRates() []Rate { return slices.Concat(r.crawlerTiming().rates...) }

// VisitTimes returns the windows in which the site would like to be crawled, from
// its valid Visit-time lines. They have the same scope as [Rules.CrawlDelay].
func (r *Rules) VisitTimes() []Window { return slices.Concat(r.crawlerTiming().visits...) }
