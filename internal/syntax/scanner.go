// Package syntax splits a robots.txt into lines, splits each line into a key and
// a value, and tracks the group in which it stands. It passes on every line, even
// junk, so that the parser, the linter and the editor see a file the same way.
//
// The line
//
//	Dissallow : /tmp  # scratch
//
// has the Kind Disallow, the Key "Dissallow" and the Value "/tmp".
package syntax

import (
	"bytes"

	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/dialect"
)

// A Scanner yields the lines of one file. Call Reset first.
type Scanner struct {
	Line    // the current line
	Tracker // the structure of the file, up to and including the current line

	traits       *dialect.Traits
	trimsLines   bool // the dialect drops parts of a line; see Line.trimForDialect
	overflow     bool
	dialectLimit bool

	src       []byte // decoded, and without what is past the size limit
	lineStart int    // of the current line
	pos       int    // the start of the next line

	// The positions of the next LF, CR and #, or len(src) if there is none. Each
	// is searched for again only when pos has passed it. A file without any CR is
	// therefore searched for one just once.
	lf, cr, hash int
}

// Reset starts on src, of which at most maxSize bytes count. The Scanner may
// refer to src until the next Reset, but does not change it.
func (s *Scanner) Reset(src []byte, id dialect.ID, maxSize int) {
	t := id.Traits()
	*s = Scanner{Tracker: NewTracker(), traits: t, lf: -1, cr: -1, hash: -1}
	s.trimsLines = t.NoUTF16 || t.NULEndsLine || t.MaxLine > 0
	maxSize, s.dialectLimit = t.SizeLimit(maxSize)
	if len(src) > maxSize {
		src, s.overflow = src[:maxSize], true
	}
	if !t.NoUTF16 {
		src = content.Decode(src)
	}
	// A line that the limit has cut is left out, because "Allow: /public" must not become "Allow: /".
	if keepsCutLine := s.dialectLimit && t.CutsLargeFile; s.overflow && !keepsCutLine {
		src = src[:bytes.LastIndexAny(src, "\r\n")+1]
	}
	s.src = src
}

// Overflow reports whether the input goes on past the size limit, and whether that
// limit is the dialect's own.
func (s *Scanner) Overflow() (overflow, dialectLimit bool) { return s.overflow, s.dialectLimit }

// Raw returns the whole of the current line, with its line end. In the default
// dialect the raw lines add up to the input, less any byte-order mark, in UTF-8 if
// the input was in UTF-16.
func (s *Scanner) Raw() []byte { return s.src[s.lineStart:min(s.pos, len(s.src))] }

// Scan advances to the next line and reports whether there is one.
func (s *Scanner) Scan() bool {
	src, start := s.src, s.pos
	if start >= len(src) {
		return false
	}
	if s.lf < start {
		s.lf = start + indexOrEnd(src[start:], '\n')
	}
	if s.cr < start {
		s.cr = start + indexOrEnd(src[start:], '\r')
	}
	if s.hash < start {
		s.hash = start + indexOrEnd(src[start:], '#')
	}
	end := min(s.lf, s.cr)
	s.lineStart, s.pos = start, end+1
	if s.lf == s.cr+1 {
		s.pos++ // CRLF is one line end.
	}
	s.Number++
	s.Text = src[start:end]
	text := src[start:min(s.hash, end)] // without the comment
	if s.trimsLines {
		text = s.trimForDialect(len(text), s.traits)
	}

	// Nine lines in ten start in one of these three ways. The compiler turns each test
	// into one or two comparisons of machine words.
	switch {
	case len(text) >= 9 && string(text[:9]) == "Disallow:":
		s.setAfterColon(Disallow, text, len("Disallow"))
		s.addRule()
	case len(text) >= 6 && string(text[:6]) == "Allow:":
		s.setAfterColon(Allow, text, len("Allow"))
		s.addRule()
	case len(text) >= 11 && string(text[:11]) == "User-agent:":
		s.setAfterColon(UserAgent, text, len("User-agent"))
		s.addAgent()
	default:
		s.split(len(text), s.traits)
		s.addLine(&s.Line, s.traits)
	}
	return true
}

// indexOrEnd returns the position of the first c in b, or len(b) if there is none.
func indexOrEnd(b []byte, c byte) int {
	return int(min(uint(bytes.IndexByte(b, c)), uint(len(b)))) // As a uint, -1 is the greatest number.
}

// HasRecord reports whether src holds a known record, which tells a robots.txt
// from an empty body, an error message or a web page. Because those can resemble
// records, a line counts only if it has a colon, Host never counts, and inside HTML only
// a User-agent line or a rule counts.
func HasRecord(src []byte) bool {
	var s Scanner
	s.Reset(src, dialect.RFC9309, len(src))
	sawMarkup := false
	for s.Scan() {
		sawMarkup = sawMarkup || s.InMarkup
		if !s.Kind.IsRecord() || !s.HasColon() || s.Kind == Host {
			continue
		}
		if !sawMarkup || s.Kind == UserAgent || s.Kind.IsRule() {
			return true
		}
	}
	return false
}
