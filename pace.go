package robots

import (
	"time"

	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// A pace is what the records of one run of User-agent lines say about timing.
type pace struct {
	delay    time.Duration
	hasDelay bool
	rates    []Rate
	visits   []Window
}

// readPaces returns the pace of each run that has one.
func readPaces(f *File) map[int32]pace {
	paces := make(map[int32]pace)
	for _, r := range f.records {
		p, value := paces[r.block], f.table.Slice(r.value)
		switch r.kind {
		case syntax.CrawlDelay:
			if d, ok := record.Delay(value); ok {
				p.delay, p.hasDelay = max(p.delay, d), true
			}
		case syntax.RequestRate:
			if rate, ok := record.RequestRate(value); ok {
				p.rates = append(p.rates, Rate{rate.Requests, rate.Per, Window(rate.Window)})
			}
		case syntax.VisitTime:
			if w, ok := record.VisitTime(value); ok {
				p.visits = append(p.visits, Window(w))
			}
		default:
			continue
		}
		paces[r.block] = p
	}
	return paces
}

// paces yields the pace of each run that names r's crawler.
func (r *Rules) paces(yield func(pace) bool) {
	if len(r.lines) == 0 {
		return
	}
	f := r.file
	all := f.paces.Load()
	if all == nil {
		all = new(readPaces(f))
		f.paces.Store(all)
	}
	if len(*all) == 0 {
		return
	}
	done := int32(-1)
	for _, i := range r.lines {
		if run := f.agents[i].block; run != done {
			if done = run; !yield((*all)[run]) {
				return
			}
		}
	}
}

// CrawlDelay returns the pause that the site asks for between requests, and
// whether it asks for one. Of several it returns the longest, however long.
//
// A Crawl-delay line is for the User-agent lines just above it. A crawler with a
// group of its own does not inherit the delay of "*".
func (r *Rules) CrawlDelay() (time.Duration, bool) {
	var longest pace
	for p := range r.paces {
		longest.delay, longest.hasDelay = max(longest.delay, p.delay), longest.hasDelay || p.hasDelay
	}
	return longest.delay, longest.hasDelay
}

// A Window is a part of every day, in UTC. It crosses midnight if End is before
// Start, and is the whole day if they are equal, as in the zero value.
type Window struct {
	Start, End time.Duration // since midnight
}

// Contains reports whether t is in w. The minute at End counts, so that
// 0000-2359 leaves no gap.
func (w Window) Contains(t time.Time) bool {
	hour, minute, _ := t.UTC().Clock()
	now := time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute
	if w.Start < w.End {
		return w.Start <= now && now <= w.End
	}
	return w.Start <= now || now <= w.End
}

// A Rate is a Request-rate line: at most so many requests per period, during a
// window that is the whole day unless the line gives one.
type Rate struct {
	Requests int
	Per      time.Duration
	Window   Window
}

// RequestRates returns the valid Request-rate lines, in order. They have the
// same scope as [Rules.CrawlDelay].
func (r *Rules) RequestRates() []Rate {
	var rates []Rate
	for p := range r.paces {
		rates = append(rates, p.rates...)
	}
	return rates
}

// VisitTimes returns the windows in which the site would like to be crawled,
// from its valid Visit-time lines. They have the same scope as [Rules.CrawlDelay].
func (r *Rules) VisitTimes() []Window {
	var windows []Window
	for p := range r.paces {
		windows = append(windows, p.visits...)
	}
	return windows
}
