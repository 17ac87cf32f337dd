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

	// Where the key and the value stand in Text. The key of a Junk line is all the
	// text before any comment.
	KeyStart, KeyEnd     int
	ValueStart, ValueEnd int
}

// Key returns the key as written.
func (l *Line) Key() []byte { return l.Text[l.KeyStart:l.KeyEnd] }

// Value returns the value, without any comment or surrounding white space.
func (l *Line) Value() []byte { return l.Text[l.ValueStart:l.ValueEnd] }

// HasColon reports whether a colon separates the key from the value.
func (l *Line) HasColon() bool { return bytes.IndexByte(l.Text[l.KeyEnd:l.ValueStart], ':') >= 0 }

// skipBOM drops a UTF-8 byte-order mark from the start of the line, and returns
// the number of bytes dropped. If partial is set, it also drops part of a mark.
func (l *Line) skipBOM(partial bool) int {
	const bom = "\uFEFF"
	n := 0
	for n < len(bom) && n < len(l.Text) && l.Text[n] == bom[n] {
		n++
	}
	if n < len(bom) && !partial {
		return 0
	}
	l.Text = l.Text[n:]
	return n
}

// truncate drops the end of the line where a dialect stops reading.
func (l *Line) truncate(t *dialect.Traits) {
	if t.MaxLine > 0 && len(l.Text) > t.MaxLine {
		l.Text = l.Text[:t.MaxLine]
	}
	if t.NULEndsLine {
		l.Text, _, _ = bytes.Cut(l.Text, []byte{0})
	}
}

// split finds the kind, the key and the value in Text[:end]. Any comment starts at end.
func (l *Line) split(end int, t *dialect.Traits) {
	// Nine lines in ten start in one of these three ways. The compiler turns each
	// test into one or two comparisons of machine words.
	text := l.Text[:end]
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

// splitAny is split for any line.
func (l *Line) splitAny(end int, t *dialect.Traits) {
	hasComment := end < len(l.Text)
	start, end := l.trim(0, end)
	l.KeyStart, l.KeyEnd, l.ValueStart, l.ValueEnd = start, end, end, end
	switch {
	case start == end && hasComment:
		l.Kind = Comment
		return
	case start == end:
		l.Kind = Blank
		return
	}

	l.Kind = Junk
	if i := bytes.IndexByte(l.Text[start:end], ':'); i > 0 {
		_, keyEnd := l.trim(start, start+i)
		l.set(KindIn(l.Text[start:keyEnd], t), start, keyEnd, start+i+1, end)
		if l.Kind != Unknown || t.ColonSplits {
			return
		}
	}
	if !t.ColonRequired && mayStartKey(l.Text[start]) {
		l.splitWords(start, end, t)
	}
}

// splitWords reads a known key and one word that have no colon between them. It
// leaves any other line as it is.
func (l *Line) splitWords(start, end int, t *dialect.Traits) {
	gap := bytes.LastIndexAny(l.Text[start:end], " \t")
	if gap < 0 {
		return
	}
	_, keyEnd := l.trim(start, start+gap)
	key := l.Text[start:keyEnd]
	if t.ColonSplits && bytes.ContainsAny(key, " \t") {
		return // Google does without the colon only in a line of exactly two words.
	}
	if kind := KindIn(key, t); kind.IsRecord() && !kind.Spec().Extension {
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
