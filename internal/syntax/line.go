package syntax

import (
	"bytes"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
)

// A Line is one line of a robots.txt.
type Line struct {
	Number int    // from 1
	Text   []byte // without the line end
	Kind   Kind

	// Where key and value stand in Text. For Junk, the key is all that comes
	// before any comment.
	KeyStart, KeyEnd     int
	ValueStart, ValueEnd int
}

// Key returns the key as written.
func (l *Line) Key() []byte { return l.Text[l.KeyStart:l.KeyEnd] }

// Value returns the value, without comment or surrounding white space.
func (l *Line) Value() []byte { return l.Text[l.ValueStart:l.ValueEnd] }

// HasColon reports whether a colon parts key and value.
func (l *Line) HasColon() bool {
	return l.Kind > Junk && bytes.IndexByte(l.Text[l.KeyEnd:l.ValueStart], ':') >= 0
}

// skipPartialMark drops any leading part of a UTF-8 byte-order mark, and
// returns its length.
func (l *Line) skipPartialMark() int {
	const mark = "\uFEFF"
	n := 0
	for n < len(mark) && n < len(l.Text) && l.Text[n] == mark[n] {
		n++
	}
	l.Text = l.Text[n:]
	return n
}

// cutLine ends the line as a C buffer of n bytes would, and returns its length.
func (l *Line) cutLine(n int) int {
	l.Text, _, _ = bytes.Cut(l.Text[:min(n, len(l.Text))], []byte{0})
	return len(l.Text)
}

// split finds the key and value in Text[:end], where end is the comment's start.
func (l *Line) split(end int, t *dialect.Traits) {
	text := l.Text[:end]
	// Nine lines in ten start in one of these ways, each a comparison or two of
	// machine words.
	var kind Kind
	var colon int
	switch {
	case len(text) > 8 && string(text[:9]) == "Disallow:":
		kind, colon = Disallow, 8
	case len(text) > 5 && string(text[:6]) == "Allow:":
		kind, colon = Allow, 5
	case len(text) > 10 && string(text[:11]) == "User-agent:":
		kind, colon = UserAgent, 10
	default:
		l.splitAny(end, t)
		return
	}
	l.set(kind, 0, colon, colon+1, end)
}

func (l *Line) splitAny(end int, t *dialect.Traits) {
	commented := end < len(l.Text)
	start, end := l.trim(0, end)
	l.KeyStart, l.KeyEnd, l.ValueStart, l.ValueEnd = start, end, end, end
	switch {
	case start == end && commented:
		l.Kind = Comment
		return
	case start == end:
		l.Kind = Blank
		return
	}

	l.Kind = Junk
	if i := bytes.IndexByte(l.Text[start:end], ':'); i > 0 {
		_, keyEnd := l.trim(start, start+i)
		l.set(KindOf(l.Text[start:keyEnd], t.KeyByPrefix), start, keyEnd, start+i+1, end)
		if l.Kind != Unknown || t.ColonSplits {
			return
		}
	}
	if !t.ColonRequired && mayStartKey(l.Text[start]) {
		l.splitWords(start, end, t)
	}
}

// splitWords reads a known key and one word, with no colon between them.
func (l *Line) splitWords(start, end int, t *dialect.Traits) {
	gap := bytes.LastIndexAny(l.Text[start:end], " \t")
	if gap < 0 {
		return
	}
	_, keyEnd := l.trim(start, start+gap)
	key := l.Text[start:keyEnd]
	if t.ColonSplits && bytes.ContainsAny(key, " \t") {
		return // three words, one of which only seems to be part of the key
	}
	if kind := KindOf(key, t.KeyByPrefix); kind != Unknown {
		l.set(kind, start, keyEnd, start+gap, end)
	}
}

func (l *Line) set(kind Kind, keyStart, keyEnd, valueStart, valueEnd int) {
	l.Kind, l.KeyStart, l.KeyEnd = kind, keyStart, keyEnd
	l.ValueStart, l.ValueEnd = l.trim(valueStart, valueEnd)
}

// trim narrows Text[start:end] to leave out white space at either end.
func (l *Line) trim(start, end int) (int, int) {
	text := l.Text
	for start < end && ascii.IsSpace(text[start]) {
		start++
	}
	for start < end && ascii.IsSpace(text[end-1]) {
		end--
	}
	return start, end
}
