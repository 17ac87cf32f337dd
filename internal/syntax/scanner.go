// Package syntax splits a robots.txt into lines, and each line into key and
// value. It gives no meaning to either, and it passes on every line, junk
// included, so that the parser and the linter see a file the same way.
//
// The line
//
//	Dissallow : /tmp  # scratch
//
// has Kind Disallow, Key "Dissallow" and Value "/tmp".
package syntax

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/sizelimit"
)

const readSize = 4 << 10

// A Scanner yields the lines of one file. Call Reset or ResetReader first; a
// Scanner may be reset again to reuse its buffer.
//
// It always works on a window of whole lines: all of the text after Reset, and
// what has arrived so far after ResetReader. So how a reader splits its bytes
// cannot change what is scanned.
type Scanner struct {
	Line // the current line, valid until the next call of Scan

	traits   *dialect.Traits
	bom      transform.Transformer // kept for reuse
	ownLimit bool                  // the limit that binds is the dialect's, not the caller's
	r        io.Reader             // nil once the input has ended
	err      error
	overflow bool

	buf    []byte // the window, then the start of a line still arriving
	window int    // length of the window
	pos    int    // start of the next line

	// The next LF, CR and # at or after some earlier line's start, or window
	// if there is none. Each is sought again only when pos has passed it, so a
	// file without CRs is searched for one just once.
	lf, cr, hash int
}

// Reset starts on src, of which at most maxSize bytes count.
func (s *Scanner) Reset(src []byte, id dialect.ID, maxSize int) {
	maxSize = s.reset(id, maxSize)
	if len(src) > maxSize {
		src, s.overflow = src[:maxSize], true
	}
	s.buf, _, s.err = transform.Append(s.decoder(), slices.Grow(s.buf, len(src)), src)
	s.openLastWindow()
}

// ResetReader starts on r, of which at most maxSize bytes count.
func (s *Scanner) ResetReader(r io.Reader, id dialect.ID, maxSize int) {
	maxSize = s.reset(id, maxSize)
	s.r = transform.NewReader(sizelimit.NewReader(r, maxSize), s.decoder())
}

// reset clears s and returns the limit that binds: maxSize or the dialect's.
func (s *Scanner) reset(id dialect.ID, maxSize int) int {
	t := id.Traits()
	*s = Scanner{traits: t, buf: s.buf[:0], bom: s.bom}
	if (t.CutsLargeFile || t.VoidsLargeFile) && maxSize >= dialect.EngineLimit {
		s.ownLimit = true
		return dialect.EngineLimit
	}
	return maxSize
}

func (s *Scanner) decoder() transform.Transformer {
	if s.traits.NoUTF16 {
		return transform.Nop
	}
	if s.bom == nil {
		s.bom = unicode.BOMOverride(transform.Nop)
	}
	return s.bom
}

// Err returns the reader's error, if one ended the scan.
func (s *Scanner) Err() error { return s.err }

// Overflow reports, once Scan has returned false, whether the input went on
// past the limit, and whether that limit is the dialect's own.
func (s *Scanner) Overflow() (overflow, own bool) { return s.overflow, s.ownLimit }

// Retained returns the size of the buffer that a reset would reuse.
func (s *Scanner) Retained() int { return cap(s.buf) }

// Scan advances to the next line and reports whether there is one.
func (s *Scanner) Scan() bool {
	if s.pos >= s.window && !s.fill() {
		return false
	}
	start := s.pos
	if s.lf < start {
		s.lf = s.next('\n')
	}
	if s.cr < start {
		s.cr = s.next('\r')
	}
	if s.hash < start {
		s.hash = s.next('#')
	}
	end := min(s.lf, s.cr)
	s.pos = end + 1
	if s.lf == s.cr+1 {
		s.pos++
	}

	s.Number++
	s.Text = s.buf[start:end]
	comment := min(s.hash, end) - start
	if s.traits.NoUTF16 && s.Number == 1 {
		comment -= s.skipPartialMark()
	}
	if s.traits.MaxLine > 0 {
		comment = min(comment, s.cutLine(s.traits.MaxLine))
	}
	s.split(comment, s.traits)
	return true
}

// next returns the position of the next c in the window, or the window's end.
func (s *Scanner) next(c byte) int {
	if i := bytes.IndexByte(s.buf[s.pos:s.window], c); i >= 0 {
		return s.pos + i
	}
	return s.window
}

// fill replaces the spent window with one that holds at least one more line.
func (s *Scanner) fill() bool {
	if s.r == nil {
		return false
	}
	s.buf = s.buf[:copy(s.buf, s.buf[s.window:])]
	for {
		old := len(s.buf)
		s.buf = slices.Grow(s.buf, readSize)
		n, err := s.r.Read(s.buf[old:cap(s.buf)])
		s.buf = s.buf[:old+n]
		if err != nil {
			s.r = nil
			s.overflow = errors.Is(err, sizelimit.ErrExceeded)
			if err != io.EOF && !s.overflow {
				s.err = err
				return false
			}
			s.openLastWindow()
			return s.window > 0
		}
		// A final CR may be half of a CRLF, so it waits for the next byte.
		from := max(old-1, 0)
		if n := wholeLines(bytes.TrimSuffix(s.buf[from:], []byte{'\r'})); n > 0 {
			s.open(from + n)
			return true
		}
	}
}

// openLastWindow opens what is left at the end of the input. A line cut by the
// limit is left out: "Allow: /public" must not become "Allow: /".
func (s *Scanner) openLastWindow() {
	if keepCut := s.ownLimit && s.traits.CutsLargeFile; s.overflow && !keepCut {
		s.open(wholeLines(s.buf))
	} else {
		s.open(len(s.buf))
	}
}

func (s *Scanner) open(window int) {
	s.window, s.pos = window, 0
	s.lf, s.cr, s.hash = -1, -1, -1
}

// wholeLines returns the length of b up to and with its last line end.
func wholeLines(b []byte) int { return bytes.LastIndexAny(b, "\r\n") + 1 }
