package lint

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// valueForms describes the values of the records other than User-agent lines, rules and signals.
var valueForms = map[syntax.Kind]struct {
	isValid func(value string) bool
	want    string // completes "The value is not ..."
}{
	syntax.Sitemap:     {record.ValidURL, "a URL"},
	syntax.License:     {record.ValidURL, "a URL"},
	syntax.Host:        {record.ValidHost, "a domain name"},
	syntax.CleanParam:  {record.ValidCleanParam, "parameter names joined by &, and then a path without a query"},
	syntax.CrawlDelay:  {readBy(record.Delay), "a number of seconds"},
	syntax.RequestRate: {readBy(record.RequestRate), "requests per period, such as 10/1m"},
	syntax.VisitTime:   {readBy(record.VisitTime), "a range of times in UTC, such as 0100-0500"},
}

// readBy returns a test of whether parse can read a value.
func readBy[T any](parse func(string) (T, bool)) func(string) bool {
	return func(value string) bool {
		_, ok := parse(value)
		return ok
	}
}

func checkValues(p *pass) {
	for _, l := range p.records() {
		switch form, hasForm := valueForms[l.kind]; {
		case l.kind == syntax.Sitemap && l.value == "":
			p.report(l.atKey(), Hint, "this line names no sitemap")
		case hasForm && !form.isValid(l.value):
			p.report(l.atValue(), Warning, "%s is not %s, so crawlers may ignore it", quote(l.value), form.want)
		case l.kind == syntax.CrawlDelay && strings.Trim(l.value, "0123456789.") != "":
			found := p.report(l.atValue(), Warning, "many crawlers ignore a delay that has a unit or a decimal comma")
			number := strings.TrimRightFunc(l.value, func(r rune) bool { return r < '0' || r > '9' })
			// The comma in "1,000" may separate thousands.
			_, fraction, _ := strings.Cut(number, ",")
			if len(fraction) != 3 {
				found.fix(l.withValue(strings.Replace(number, ",", ".", 1)))
			}
		}
	}
}

// A delay of at least longDelay gets a hint. One of at least veryLongDelay can get a warning.
const (
	longDelay     = 30 * time.Second
	veryLongDelay = 5 * time.Minute
)

func checkLongDelays(p *pass) {
	important := make(map[int32]bool) // by block
	for block, agents := range p.blockAgents {
		important[block] = slices.ContainsFunc(agents, addressesMainEngine)
	}
	for _, l := range p.records(syntax.CrawlDelay) {
		delay, ok := record.Delay(l.value)
		if !ok || delay < longDelay {
			continue
		}
		severity := Hint
		if delay >= veryLongDelay && important[l.block] {
			severity = Warning
		}
		pages := "one page"
		perDay := int(24 * time.Hour / delay)
		if perDay > 1 {
			pages = fmt.Sprintf("%d pages", perDay)
		}
		p.report(l.atValue(), severity, "a crawler that obeys this delay, as bingbot does, can fetch at most %s a day", pages)
	}
}

// addressesMainEngine reports whether a User-agent line has a name that one of
// mainEngines looks for.
func addressesMainEngine(l *line) bool {
	name := agentOf(l)
	return name == agent.Star || name != "" && slices.ContainsFunc(mainEngines, func(engine string) bool {
		return ascii.EqualFold(name, engine) || ascii.EqualFold(name, agent.Lookup(engine).Fallback)
	})
}
