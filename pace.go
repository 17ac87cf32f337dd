package robots

import (
	"time"

	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// CrawlDelay returns the pause that the site asks for between requests, and
// whether it asks for one. Of several it returns the longest, however long.
//
// A Crawl-delay line is for the User-agent lines just above it. A crawler with a
// group of its own does not inherit the delay of "*".
func (r *Rules) CrawlDelay() (time.Duration, bool) {
	// r.delay is 0 until it is known, then none or the delay's complement.
	const none = 1
	stored := r.delay.Load()
	if stored == 0 {
		stored = none
		for value := range r.values(inRun, syntax.CrawlDelay) {
			if d, ok := record.Delay(value); ok {
				stored = min(stored, ^int64(d))
			}
		}
		r.delay.Store(stored)
	}
	if stored == none {
		return 0, false
	}
	return time.Duration(^stored), true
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
	for value := range r.values(inRun, syntax.RequestRate) {
		if rate, ok := record.RequestRate(value); ok {
			rates = append(rates, Rate{rate.Requests, rate.Per, Window(rate.Window)})
		}
	}
	return rates
}

// VisitTimes returns the windows in which the site would like to be crawled,
// from its valid Visit-time lines. They have the same scope as [Rules.CrawlDelay].
func (r *Rules) VisitTimes() []Window {
	var windows []Window
	for value := range r.values(inRun, syntax.VisitTime) {
		if w, ok := record.VisitTime(value); ok {
			windows = append(windows, Window(w))
		}
	}
	return windows
}
