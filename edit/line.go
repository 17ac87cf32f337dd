package edit

import (
	"strings"

	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/internal/syntax"
)

// A line is one line of a File, and a node of its linked list.
type line struct {
	text       string
	end        string // "\n", "\r\n" or "\r"; it may be empty on the last line
	prev, next *line
	serial     int // the order in which the lines were parsed or added

	// If the line is a record, these are its value and its kind in the first dialect that
	// reads it as one. The dialects that do so always agree on its kind.
	value string
	kind  syntax.Kind

	// portable means that the line is of the same kind in every dialect. It is false
	// for a record with a misspelt key, or without a colon.
	portable bool

	// endsMarkup is set on a User-agent line or a rule that follows HTML. Without
	// that line, the records after it would be taken for part of the page.
	endsMarkup bool

	in [dialect.Count]reading
}

// A reading is what one dialect makes of a line.
type reading struct {
	kind  syntax.Kind
	value string
	rule  *rule // set for Allow and Disallow

	// The group and the agent block in which the line stands. Both are nil above
	// the first User-agent line.
	group, block *scope
}

// readLines splits src into lines that are not part of a file yet. Their groups and blocks are
// nil, except on the User-agent lines that start one; see [File.link].
func readLines(src []byte) []*line {
	var lines []*line
	var s syntax.Scanner
	for s.Reset(src, dialect.RFC9309, len(src)); s.Scan(); {
		raw := string(s.Raw())
		text := strings.TrimRight(raw, "\r\n")
		lines = append(lines, &line{text: text, end: raw[len(text):], portable: true})
	}
	for d := range dialect.Count { // All the dialects split src into the same lines.
		s.Reset(src, d, len(src))
		for _, l := range lines {
			wasInMarkup := s.InMarkup
			s.Scan()
			l.endsMarkup = l.endsMarkup || wasInMarkup && !s.InMarkup
			l.read(&s, d)
		}
	}
	return lines
}

// newLine is readLines for the text of one line.
func newLine(text string) *line { return readLines([]byte(text + "\n"))[0] }

// read takes what dialect d makes of l from the scanner.
func (l *line) read(s *syntax.Scanner, d dialect.ID) {
	r := &l.in[d]
	r.kind, r.value = s.Kind, string(s.Value())
	switch {
	case s.Kind.IsRule():
		r.rule = compileRule(r.kind, r.value, d)
	case s.Kind == syntax.UserAgent:
		if s.StartsGroup() {
			r.group = new(scope)
		}
		if s.StartsBlock() {
			r.block = new(scope)
		}
	default:
		r.value = string(content.Trim(s.Value())) // The parser trims more than ASCII white space here.
	}
	// The refusals on a signal line count even if its key is misspelt.
	if s.Kind == syntax.Unknown && !s.InMarkup {
		if field, ok := statement.FieldLike(string(s.Key())); ok {
			r.kind = syntax.KindIn([]byte(field.String()), d.Traits())
		}
	}
	l.portable = l.portable && s.Kind == r.kind && r.kind == l.in[0].kind
	if !l.kind.IsRecord() {
		l.kind, l.value = r.kind, r.value
	}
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

func (l *line) hasValue() bool { return l.value != "" }

// comment returns the comment of l with its "#", or "" if there is none.
func (l *line) comment() string {
	if i := strings.IndexByte(l.text, '#'); i >= 0 {
		return l.text[i:]
	}
	return ""
}

// withValue returns the text of the record l with another value.
func (l *line) withValue(value string) string {
	beforeComment := strings.TrimSuffix(l.text, l.comment())
	i := strings.LastIndex(strings.TrimRight(beforeComment, " \t"), l.value)
	return l.text[:i] + value + l.text[i+len(l.value):]
}

// quoted returns the text of l for an error message.
func (l *line) quoted() string {
	const maxLength = 100
	return printable.Quote(l.text, maxLength)
}
