package edit

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots/internal/syntax"
)

// The functions in this file are the only ones that change the text of a File.
// They keep the index up to date and record how to undo each change. The caller
// must make sure that the change neither joins nor splits groups.

// insertAfter adds the lines of text below prev, and returns the last of them. They end in
// the same way as prev. A User-agent line starts a group; see startGroup.
func (f *File) insertAfter(prev *line, text string) *line {
	f.save(prev)
	if prev.end == "" && prev != f.head {
		prev.end = cmp.Or(prev.prev.end, "\n")
		f.size += len(prev.end)
	}
	for _, l := range readLines([]byte(text + "\n")) {
		l.end = cmp.Or(prev.end, l.end)
		f.link(prev, l)
		prev = l
	}
	return prev
}

// appendParagraph adds text to the end of the file, with a blank line above it.
func (f *File) appendParagraph(text string) {
	if f.last != f.head && strings.Trim(f.last.text, " \t") != "" {
		text = "\n" + text
	}
	f.insertAfter(f.last, text)
}

// link puts the new line l below prev, and in its group and block unless l starts one.
func (f *File) link(prev, l *line) {
	for d := range l.in {
		l.in[d].group = cmp.Or(l.in[d].group, prev.in[d].group)
		l.in[d].block = cmp.Or(l.in[d].block, prev.in[d].block)
	}
	f.serial++
	l.serial = f.serial
	f.join(l, prev.next)
	f.join(prev, l)
	f.size += len(l.text) + len(l.end)
	f.index(l, with)
}

// canDelete reports whether the lines after l would be read in the same way
// without it. It does not consider groups.
func (f *File) canDelete(l *line) bool {
	if l.prev == f.head && l.next != nil && l.next.text != "" && l.next.text[0] >= utf8.RuneSelf {
		return false // The file might then start with a byte-order mark.
	}
	return !l.endsMarkup
}

// deleteLine removes l from the file.
func (f *File) deleteLine(l *line) {
	prev, next := l.prev, l.next
	f.save(prev)
	f.join(prev, next)
	f.size -= len(l.text) + len(l.end)
	f.index(l, without)

	// Where l was the only agent of a group or a block, the lines below join the one above.
	for d, old := range l.in {
		if old.kind != syntax.UserAgent || len(old.block.agents) > 0 {
			continue
		}
		for below := next; below != nil && below.in[d].block == old.block; below = below.next {
			below.in[d].block = prev.in[d].block
			if len(old.group.agents) == 0 {
				below.in[d].group = prev.in[d].group
			}
		}
	}

	// A CR and the LF of a blank line must not meet and become one line end.
	if prev.end == "\r" && next != nil && next.text == "" && next.end == "\n" {
		f.save(next)
		next.end = "\r\n"
		f.size++
	}
}

// replace gives l the text of changed, a line from newLine.
func (f *File) replace(l, changed *line) {
	for d, r := range l.in {
		changed.in[d].group, changed.in[d].block = r.group, r.block
	}
	f.save(l)
	f.size += len(changed.text) - len(l.text)
	f.index(l, without)
	l.text, l.kind, l.value, l.in = changed.text, changed.kind, changed.value, changed.in
	f.index(l, with)
}

// setValue changes the value of the record l, and keeps its key and its comment. It reports
// false, and does nothing, if some dialect would then read another kind of line or another value.
func (f *File) setValue(l *line, value string) bool {
	changed := newLine(l.withValue(value))
	for d, r := range changed.in {
		if r.kind != l.in[d].kind || r.kind.IsRecord() && r.value != value {
			return false
		}
	}
	f.replace(l, changed)
	return true
}

// errMalformed returns the error for a line that an edit must change but cannot.
func errMalformed(l *line) error {
	return fmt.Errorf("%w: the line %s is malformed; correct it first", ErrUnsafe, l.quoted())
}

// join makes b follow a. A nil b stands for the end of the file.
func (f *File) join(a, b *line) {
	a.next = b
	if b == nil {
		f.last = a
	} else {
		b.prev = a
	}
}

// save records how to put l back as it is.
func (f *File) save(l *line) {
	old := *l
	f.undo = append(f.undo, func() { *l = old })
}
