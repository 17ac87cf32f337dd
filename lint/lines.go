package lint

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/syntax"
)

// A line is a line of the file with the means to report on it.
type line struct {
	*syntax.Line
	*report
	key, value string
}

func (l line) at(offset int) position { return position{l.Number, offset + 1} }
func (l line) atKey() position        { return l.at(l.KeyStart) }
func (l line) atValue() position      { return l.at(l.ValueStart) }

// replace returns the line with text in place of its bytes from start to end.
func (l line) replace(start, end int, text string) string {
	return string(l.Text[:start]) + text + string(l.Text[end:])
}

func (l line) withValue(value string) string { return l.replace(l.ValueStart, l.ValueEnd, value) }

// content returns the line without its comment and indentation.
func (l line) content() string { return string(l.Text[l.KeyStart:l.ValueEnd]) }

// A layout is what the checks of meaning need to know about the text.
type layout struct {
	columns map[int]int // of the value on each line of an agent or a rule
	fusions []fusion
}

func (y *layout) at(line int) position { return position{line, max(y.columns[line], 1)} }

// A fusion is a User-agent line that joins the group above although a record,
// such as Crawl-delay, seems to have ended that.
type fusion struct {
	line  int
	above string // the value of the User-agent line before
}

// checkLines makes the checks that need one line at a time.
func checkLines(r *report, src []byte) *layout {
	checkEncoding(r, src)
	y := &layout{columns: make(map[int]int)}
	var (
		s         syntax.Scanner
		agent     string // the latest
		seenAgent bool
		inAgents  bool // no rule since the latest agent
		afterPace bool // but a record of its own
		inMarkup  bool
		markup    position // where that first began
	)
	for s.Reset(src, dialect.RFC9309, robots.DefaultMaxSize); s.Scan(); {
		if s.Kind == syntax.Blank || s.Kind == syntax.Comment {
			continue
		}
		l := line{&s.Line, r, string(s.Key()), string(s.Value())}
		if s.Kind <= syntax.Unknown {
			if inMarkup = inMarkup || l.key[0] == '<'; !inMarkup {
				l.checkUnread()
			} else if markup.line == 0 {
				markup = l.atKey()
			}
			continue
		}

		switch l.Kind {
		case syntax.UserAgent:
			if inAgents && afterPace {
				y.fusions = append(y.fusions, fusion{l.Number, agent})
			}
			agent, seenAgent, inAgents, afterPace, inMarkup = l.value, true, true, false, false
			y.columns[l.Number] = l.ValueStart + 1
		case syntax.Allow, syntax.Disallow:
			inAgents, inMarkup = false, false
			y.columns[l.Number] = l.ValueStart + 1
		default:
			if inMarkup && !l.HasColon() {
				continue // two words of the page's text
			}
			afterPace = afterPace || l.Kind >= syntax.CrawlDelay
		}
		if !seenAgent && (l.Kind == syntax.Allow || l.Kind == syntax.Disallow || l.Kind >= syntax.CrawlDelay) {
			l.add(l.atKey(), Error, BeforeAnyAgent, "no User-agent line comes before this %s line, so no crawler obeys it", l.Kind.Key())
		}
		l.checkKey()
		if !l.checkInvisible() && !l.checkTwoRecords() {
			l.checkValue(agent)
		}
	}

	switch {
	case markup.line > 0 && !seenAgent:
		r.add(markup, Error, HTMLPage, "this is an HTML page, not a robots.txt; crawlers find no rules in it and fetch everything")
	case markup.line > 0:
		r.add(markup, Warning, HTMLPage, "the file holds HTML; crawlers skip each line with markup at its start, and take any other markup for part of a value")
	}
	return y
}

func checkEncoding(r *report, src []byte) {
	start := position{1, 1}
	switch head := src[:min(len(src), 8)]; {
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}), bytes.HasPrefix(head, []byte{0xfe, 0xff}):
		r.add(start, Error, UTF16, "the file is in UTF-16; Google finds no rules in it and fetches everything, so save it as UTF-8")
	case bytes.Count(head, []byte{0}) == 4:
		r.add(start, Error, UTF16, "the file seems to be in UTF-16 without a byte-order mark; crawlers find no rules in it, so save it as UTF-8")
	}

	if len(src) <= dialect.EngineLimit {
		return
	}
	var s syntax.Scanner
	for s.Reset(src, dialect.Google, robots.DefaultMaxSize); s.Scan(); {
		continue
	}
	r.add(position{s.Number, 1}, Error, TooLarge,
		"the file passes 500 KiB here; Google ignores the rest, and Yandex ignores the whole file and fetches everything")
	if len(src) > robots.DefaultMaxSize {
		r.add(start, Hint, Incomplete, "only the first 4 MiB were checked")
	}
}

// checkKey checks the key of a line that is read as a record.
func (l line) checkKey() {
	right := l.Kind.Key()
	if !ascii.EqualFold(l.key, right) {
		l.add(l.atKey(), Warning, MisspeltKey, "%s is misspelt; Google reads it as %s, but many crawlers drop the line", quote(l.key), right).
			Fix = l.replace(l.KeyStart, l.KeyEnd, right)
	}
	if !l.HasColon() {
		l.add(l.at(l.KeyEnd), Warning, MissingColon, "there is no colon after %s; some crawlers guess at the line, and the others drop it", right).
			Fix = l.replace(l.KeyEnd, l.ValueStart, ": ")
	}
}

// isInvisible reports whether r shows as a space or as nothing, but is no space to a crawler.
func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && !ascii.IsSpace(byte(r))
	}
	// The two joiners are part of ordinary spelling in Persian and in India's scripts.
	return unicode.In(r, unicode.Z, unicode.Cf, unicode.Cc) && r != '\u200c' && r != '\u200d'
}

// withoutInvisible turns odd spaces into plain ones and drops what has no width.
func withoutInvisible(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		switch {
		case !isInvisible(r):
			b.WriteString(s[:n])
		case unicode.IsSpace(r):
			b.WriteByte(' ')
		}
		s = s[n:]
	}
	return ascii.Trim(b.String())
}

func (l line) checkInvisible() bool {
	i := strings.IndexFunc(l.value, isInvisible)
	if i < 0 {
		return false
	}
	r, _ := utf8.DecodeRuneInString(l.value[i:])
	value := withoutInvisible(l.value)
	if l.Text[l.ValueStart-1] == ':' {
		value = " " + value
	}
	l.add(l.at(l.ValueStart+i), Warning, InvisibleSpace, "the invisible character %U is part of the value for a crawler, so the line misses its mark", r).
		Fix = l.withValue(value)
	return true
}

// checkTwoRecords finds a line end that got lost.
func (l line) checkTwoRecords() bool {
	var starts []int
	for end := range len(l.value) {
		if l.value[end] != ':' {
			continue
		}
		for _, k := range []syntax.Kind{syntax.UserAgent, syntax.Disallow, syntax.Allow, syntax.Sitemap, syntax.CrawlDelay, syntax.Host, syntax.CleanParam} {
			// Without a space on either side, it is more likely a path such as /wiki/Sitemap:Main.
			start := end - len(k.Key())
			if start >= 0 && ascii.HasPrefixFold(l.value[start:], k.Key()) &&
				(start == 0 || ascii.IsSpace(l.value[start-1]) || strings.HasPrefix(l.value[end:], ": ")) {
				starts = append(starts, start)
				break
			}
		}
	}
	if starts == nil {
		return false
	}
	var fix strings.Builder
	from := 0
	for _, start := range starts {
		fix.WriteString(ascii.Trim(string(l.Text[from:l.ValueStart+start])) + "\n")
		from = l.ValueStart + start
	}
	fix.Write(l.Text[from:])
	l.add(l.at(l.ValueStart+starts[0]), Error, TwoRecords, "a second record starts here, but crawlers read the whole of %s as one value", quote(l.value)).
		Fix = fix.String()
	return true
}
