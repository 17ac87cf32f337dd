package lint

import (
	"bytes"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/sniff"
)

func checkHTML(p *pass) {
	tags := slices.DeleteFunc(slices.Clone(p.lines), func(l *line) bool { return !l.isUnread() || l.key[0] != '<' })
	firstElement := slices.IndexFunc(tags, func(l *line) bool { return !strings.HasPrefix(l.key, "<!--") })
	switch {
	case p.isXML():
		return
	case len(tags) == 0:
	case p.isWebPage:
		p.report(tags[0].atKey(), Error, "this is an HTML page, not a robots.txt; crawlers find no rules in it and fetch everything")
		return
	case firstElement >= 0:
		p.report(tags[firstElement].atKey(), Warning, "the file contains HTML; crawlers skip every line that starts with a tag")
	default:
		p.report(tags[0].atKey(), Hint, "crawlers skip this line, but they obey any record on a later line of an HTML comment")
	}

	for _, l := range p.records() {
		tag := strings.LastIndexByte(l.value, '<')
		if tag < 0 || !strings.HasSuffix(l.value, ">") {
			continue
		}
		if ascii.HasPrefixFold(l.value[tag:], "<br") || strings.HasPrefix(l.value[tag:], "</") {
			p.report(l.inValue(tag), Warning, "crawlers read the HTML tag %s as part of the value", quote(l.value[tag:]))
		}
	}
}

func (d *document) markupKind() sniff.Kind { return sniff.MarkupKind(content.Decode(d.src)) }

func (d *document) isXML() bool { return d.isWebPage && d.markupKind() != sniff.HTML }

func checkNoRecords(p *pass) {
	if p.isXML() {
		p.report(startOfFile, Error, "this is %s, not a robots.txt; crawlers find no rules in it and fetch everything", p.markupKind())
	}
	if p.isWebPage || p.isUTF16() || p.truncated || len(p.records()) > 0 {
		return
	}
	first := slices.IndexFunc(p.lines, (*line).isUnread)
	if first >= 0 {
		p.report(p.lines[first].atKey(), Warning, "no line of the file is a known record, so crawlers fetch everything")
	}
}

func checkUTF16(p *pass) {
	if p.isUTF16() {
		p.report(startOfFile, Error, "the file is in UTF-16, so Google finds no rules in it and fetches everything; save it as UTF-8")
	}
}

// isUTF16 reports whether the file starts with a byte-order mark of UTF-16, or with
// four characters that each have a zero byte.
func (d *document) isUTF16() bool {
	return content.IsUTF16(d.src) || bytes.Count(d.src[:min(len(d.src), 8)], []byte{0}) == 4
}

// isBinary reports whether a line has too many zero bytes to be text.
func isBinary(text string) bool { return strings.Count(text, "\x00") > len(text)/3 }

func (d *document) isTooLarge() bool { return len(d.src) > dialect.EngineLimit }

func checkSize(p *pass) {
	if !p.isTooLarge() {
		return
	}
	// Google's dialect stops at the limit, so the last line that it reads is the place.
	lastLine := 1
	for s := newScanner(p.src, dialect.Google); s.Scan(); {
		lastLine = s.Number
	}
	p.report(position{lastLine, 1}, Error,
		"the file passes 500 KiB here; Google ignores the rest, and Yandex ignores the whole file and fetches everything")
}

func checkTruncated(p *pass) {
	if p.truncated {
		p.report(startOfFile, Error, "only the first %d MiB or %d lines were checked", robots.DefaultMaxSize>>20, maxLines)
	}
}
