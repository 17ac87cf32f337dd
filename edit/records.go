package edit

import (
	"fmt"
	"strconv"
	"time"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// SetCrawlDelay sets the pause that an agent is asked to make between requests, in
// place of any delay that it had. Zero asks for no pause.
func (f *File) SetCrawlDelay(agent string, delay time.Duration) error {
	return f.applyFor(agent, func(t *target) error { return t.setDelay(delay) })
}

func (t *target) setDelay(delay time.Duration) error {
	value := strconv.FormatFloat(delay.Seconds(), 'f', -1, 64)
	if read, ok := record.Delay(value); !ok || read != delay {
		return fmt.Errorf("edit: a crawl delay cannot be %v", delay)
	}
	hasDelay := func(d dialect.ID) bool { return t.ownDelay(d) == delay }
	if t.inEveryDialect(hasDelay) {
		return nil
	}
	t.replaced = []syntax.Kind{syntax.CrawlDelay}
	err := t.withdraw(t.obeyedRecords(syntax.CrawlDelay), func(l *line) bool { return t.file.setValue(l, value) })
	if err != nil {
		return err
	}
	return t.ensure(hasDelay, func(last *line) { t.file.insertRecord(last, recordText(syntax.CrawlDelay, value)) })
}

// ownDelay returns the longest delay in the target's own groups, or -1 if there is none.
func (t *target) ownDelay(d dialect.ID) time.Duration {
	longest := time.Duration(-1)
	for _, l := range recordsOf(t.ownAgents(d), key{kind: syntax.CrawlDelay}, d) {
		if read, ok := record.Delay(l.in[d].value); ok {
			longest = max(longest, read)
		}
	}
	return longest
}

// insertRecord adds a record below the last rule of a group, and the records that follow it.
func (f *File) insertRecord(last *line, text string) {
	for last.next != nil && last.next.portable && last.next.kind.Spec().Scope == syntax.BlockScope {
		last = last.next
	}
	f.insertAfter(last, text)
}

// AddSitemap adds a Sitemap line, unless the file has one for that URL. The URL
// must be an absolute http or https URL, without a password or a fragment. It is
// escaped like a pattern; see [File.Disallow].
func (f *File) AddSitemap(url string) error {
	return f.apply(func() error {
		value, err := sitemapValue(url)
		if err != nil {
			return err
		}
		text := recordText(syntax.Sitemap, value)
		lists := f.top[dialect.RFC9309].lists
		switch last := lastOf(lists[key{kind: syntax.Sitemap}]); {
		case lists[key{syntax.Sitemap, url}] != nil, lists[key{syntax.Sitemap, value}] != nil:
		case last != nil:
			f.insertAfter(last, text)
		default:
			f.appendParagraph(text)
		}
		return nil
	})
}
