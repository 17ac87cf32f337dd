package edit

import (
	"bytes"
	"strings"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/internal/syntax"
)

// A line is one line of a File, and a node of its linked list.
type line struct {
	text       string
	end        string // "\n", "\r\n" or "\r"; it may be empty on the last line
	prev, next *line
	serial     int // the order in which the lines were parsed or added

	// endsMarkup is set on a User-agent line or a rule that follows HTML. Without
	// that line, the records after it would be taken for part of the page.
	endsMarkup bool

	// refusalsOnly is set on a Content-Signal or Content-Usage line whose key is
	// misspelt. Its refusals count, so it is indexed and copied like a correct line.
	refusalsOnly bool

	in [dialect.Count]reading
}

// A reading is what one dialect makes of a line.
type reading struct {
	kind                 syntax.Kind
	valueStart, valueEnd int32

	// The group and the agent block in which the line stands. Both are nil above
	// the first User-agent line.
	group, block *scope

	rule *rule // set for Allow and Disallow
}

// newLine returns a line that is not part of a file yet.
func newLine(text string) *line {
	l := &line{text: text}
	var s syntax.Scanner
	for d := range dialect.Count {
		s.Reset([]byte(text), d, len(text))
		if s.Scan() {
			l.read(&s, d)
		}
	}
	return l
}

// recordText returns the text of a line that holds one record.
func recordText(kind syntax.Kind, value string) string {
	return strings.TrimSuffix(kind.Key()+": "+value, " ")
}

// withComment returns text followed by comment, which may be empty.
func withComment(text, comment string) string {
	if comment == "" {
		return text
	}
	return text + " " + comment
}

// read takes the kind and the value of l in dialect d from the scanner.
func (l *line) read(s *syntax.Scanner, d dialect.ID) {
	r := &l.in[d]
	r.kind = s.Kind
	if s.Kind == syntax.Unknown && !s.InMarkup {
		if field, ok := statement.FieldLike(string(s.Key())); ok {
			r.kind = syntax.KindOf([]byte(field.String()), false)
			l.refusalsOnly = true
		}
	}
	if !r.kind.IsRecord() {
		return
	}
	skipped := 0
	if s.Number == 1 {
		skipped = strings.Index(l.text, string(s.Text)) // part of a byte-order mark
	}
	start, end := skipped+s.ValueStart, skipped+s.ValueEnd
	if s.Kind != syntax.UserAgent && !s.Kind.IsRule() {
		// The parser trims more than ASCII white space from these values.
		trimmed := record.Trim(s.Value())
		start += bytes.Index(s.Value(), trimmed)
		end = start + len(trimmed)
	}
	r.valueStart, r.valueEnd = int32(start), int32(end)
	if s.Kind.IsRule() {
		r.rule = compileRule(s.Kind, l.value(d), d)
	}
}

// value returns the value of l in dialect d, or "" if l is not a record there.
func (l *line) value(d dialect.ID) string {
	return l.text[l.in[d].valueStart:l.in[d].valueEnd]
}

// record returns the kind and the value of l in the first dialect that reads it
// as a record. The dialects that read a line as a record always agree on its
// kind.
func (l *line) record() (syntax.Kind, string) {
	for d := range dialect.Count {
		if l.in[d].kind.IsRecord() {
			return l.in[d].kind, l.value(d)
		}
	}
	return syntax.Junk, ""
}

// kind returns the kind of record that l is in some dialect, or Junk if it is none.
func (l *line) kind() syntax.Kind {
	kind, _ := l.record()
	return kind
}

// hasValue reports whether l is a record whose value is not empty.
func (l *line) hasValue() bool {
	_, value := l.record()
	return value != ""
}

// isPortable reports whether l is the same kind of line in every dialect. A line
// with a misspelt key, or without a colon, is not.
func (l *line) isPortable() bool {
	for _, r := range l.in {
		if r.kind != l.in[0].kind {
			return false
		}
	}
	return true
}

// comment returns the comment of l with its "#", or "" if there is none.
func (l *line) comment() string {
	if i := strings.IndexByte(l.text, '#'); i >= 0 {
		return l.text[i:]
	}
	return ""
}

// withValue returns the text of the record l with another value.
func (l *line) withValue(value string) string {
	start, end := len(l.text), 0
	for _, r := range l.in {
		if r.kind.IsRecord() {
			start = min(start, int(r.valueStart))
			end = max(end, int(r.valueEnd))
		}
	}
	return l.text[:start] + value + l.text[end:]
}

// quoted returns the text of l for an error message.
func (l *line) quoted() string {
	const maxLength = 100
	return printable.Quote(l.text, maxLength)
}

// bySerial orders lines by the time at which they were parsed or added.
func bySerial(a, b *line) int { return a.serial - b.serial }
