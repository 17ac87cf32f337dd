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
	if t.hasDelay(delay) {
		return nil
	}

	var shared []*line
	for _, l := range t.obeyedRecords(syntax.CrawlDelay) {
		if !t.ownsRecord(l) || t.file.setValue(l, value) != nil {
			shared = append(shared, l)
		}
	}
	notDelay := func(l *line) bool { return l.kind() != syntax.CrawlDelay }
	err := t.moveOut(shared, notDelay)
	if err != nil || t.hasDelay(delay) {
		return err
	}
	return t.addRecord(syntax.CrawlDelay, value, notDelay)
}

// hasDelay reports whether delay is the longest delay in the target's own groups.
func (t *target) hasDelay(delay time.Duration) bool {
	return t.inEveryDialect(func(d dialect.ID) bool {
		longest := time.Duration(-1)
		for _, l := range recordsOf(t.ownAgents(d), syntax.CrawlDelay, d) {
			if read, ok := record.Delay(l.value(d)); ok {
				longest = max(longest, read)
			}
		}
		return longest == delay
	})
}

// addRecord adds a record for the target alone, at the end of a group. See
// addGroup for keep.
func (t *target) addRecord(kind syntax.Kind, value string, keep filter) error {
	end, err := t.ownGroup(keep)
	if err != nil {
		return err
	}
	for end.next != nil && end.next.isPortable() && end.next.kind().Spec().Scope == syntax.BlockScope {
		end = end.next
	}
	t.file.insertAfter(end, recordText(kind, value))
	return nil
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
		switch {
		case f.index.sitemaps[url] != nil, f.index.sitemaps[value] != nil:
		case f.index.lastSitemap != nil:
			f.insertAfter(f.index.lastSitemap, text)
		default:
			f.appendBlankLine()
			f.appendLine(text)
		}
		return nil
	})
}
