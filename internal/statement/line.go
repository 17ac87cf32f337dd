package statement

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// A Line is a Content-Signal or Content-Usage line of a robots.txt.
type Line struct {
	Field Field
	Path  string // the pattern of the paths that it is about, or "" for all
	Text  string // the statement

	// RefusalsOnly means that consent on this line does not count.
	RefusalsOnly bool
}

// ReadLine reads a line whose key is one that [FieldLike] accepts.
func ReadLine(key, value string, refusalsOnly bool) Line {
	field, _ := FieldLike(key)
	line := Line{Field: field, Text: value, RefusalsOnly: refusalsOnly}
	if value == "" || value[0] != '/' && value[0] != '*' {
		return line
	}
	path, text := ascii.CutSpace(value)
	if text == "" && strings.Contains(path, "=") || strings.HasPrefix(text, "/") {
		// In "/train-ai=n" the space is missing, and "/a /b train-ai=n" has two
		// paths. Each is read as a malformed statement for the whole site, so that
		// the refusal is not lost.
		return line
	}
	line.Path, line.Text = path, text
	return line
}

// Summary returns what the line says about all the known uses, without any consent
// that does not count.
func (l Line) Summary() Summary {
	s := Summarize(l.Field, l.Text)
	for use, answer := range &s.Answers {
		s.Answers[use] = l.Counted(answer)
	}
	if l.RefusalsOnly && s.Level == Full {
		s.Level = NoLevel // The widest level is consent.
	}
	return s
}

// Says is like [Line.Summary] for one use. The name is in any case and in either
// vocabulary, or is one that neither defines.
func (l Line) Says(name string) Answer {
	if use := UseOf(name); use != NoUse {
		return l.Summary().Answers[use]
	}
	var t tally
	for item := range Items(l.Field, l.Text) {
		if ascii.EqualFold(item.Name, name) {
			t.add(l.Field, item)
		}
	}
	return l.Counted(t.answer)
}

// Counted returns what remains of an answer that is written on the line.
func (l Line) Counted(answer Answer) Answer {
	if answer == Yes && l.RefusalsOnly {
		return Unstated
	}
	return answer
}

// Valid reports whether the line is well formed: it has at least one item, and no
// item has a problem other than an unknown name.
func (l Line) Valid() bool {
	found := false
	for item := range Items(l.Field, l.Text) {
		if item.Problem != NoProblem && item.Problem != UnknownName {
			return false
		}
		found = true
	}
	return found
}
