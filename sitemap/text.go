package sitemap

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// A textParser finds the entries of a text sitemap, which has one URL on each line.
type textParser struct {
	in    *bufio.Reader
	input *limitedInput
	line  []byte
}

// newTextParser refuses a file that has no URL near its start, so that a file of
// the wrong kind gets one error and not a warning about each line.
func newTextParser(in *bufio.Reader, input *limitedInput) (*textParser, error) {
	head, err := in.Peek(headSize)
	for line := range bytes.FieldsFuncSeq(head, isLineEnd) {
		line = bytes.TrimFunc(line, isSpace)
		if ascii.HasPrefixFold(line, "http://") || ascii.HasPrefixFold(line, "https://") {
			return &textParser{in: in, input: input}, nil
		}
	}
	switch {
	case err != nil && !isEOF(err):
		return nil, err
	case ascii.ContainsFold(head, "<html"), ascii.ContainsFold(head, "<!doctype html"):
		return nil, ErrHTML
	}
	return nil, fmt.Errorf("%w: it does not start with XML or with a list of URLs", ErrNotSitemap)
}

func isLineEnd(c rune) bool { return c == '\n' || c == '\r' }

// next returns the next line that is neither blank nor a comment.
func (p *textParser) next() (rawEntry, error) {
	for {
		err := p.readLine()
		if err != nil {
			return rawEntry{}, err
		}
		line := strings.TrimFunc(string(p.line), isSpace)
		if line != "" && line[0] != '#' {
			return rawEntry{url: line}, nil
		}
	}
}

// readLine reads the next line that is not empty. A last line without a CR or LF
// counts only if the input ended regularly; otherwise it may be a part of a URL.
func (p *textParser) readLine() error {
	p.input.startToken()
	p.line = p.line[:0]
	for {
		_, err := p.in.Peek(1)
		if isEOF(err) && len(p.line) > 0 {
			return nil
		}
		if err != nil {
			return err
		}

		// Peek and Discard cannot fail for bytes that are buffered.
		buffered, _ := p.in.Peek(p.in.Buffered())
		length := bytes.IndexAny(buffered, "\r\n")
		if length < 0 {
			p.line = append(p.line, buffered...)
			_, _ = p.in.Discard(len(buffered))
			continue
		}
		p.line = append(p.line, buffered[:length]...)
		_, _ = p.in.Discard(length + 1)
		if len(p.line) > 0 {
			return nil
		}
	}
}
