package sitemap

import (
	"bytes"
	"fmt"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/content"
)

// headSize is how near to its start a text file must have a URL.
const headSize = 32 << 10

// A textParser finds the entries of a text sitemap, which has one URL on each line.
type textParser struct {
	in    *window // each CR in it has become an LF
	entry rawEntry
}

// newTextParser refuses a file that has no URL near its start, so that a file of
// the wrong kind gets one error and not a warning about each line.
func newTextParser(in *window, base baseURL) (*textParser, error) {
	head := in.peek(headSize)
	in.replace('\r', '\n')
	for line := range bytes.Lines(head) {
		if hasHTTPScheme(content.Trim(line)) {
			return &textParser{in: in, entry: rawEntry{base: base}}, nil
		}
	}
	switch {
	case len(head) < headSize && !isEOF(in.err):
		return nil, in.err
	case ascii.ContainsFold(head, "<html"), ascii.ContainsFold(head, "<!doctype html"):
		return nil, ErrHTML
	}
	return nil, fmt.Errorf("%w: it does not start with XML or with a list of URLs", ErrNotSitemap)
}

// next returns the next line that is neither blank nor a comment.
func (p *textParser) next() (*rawEntry, error) {
	for {
		line, err := p.readLine()
		if err != nil {
			return nil, err
		}
		if line = content.Trim(line); len(line) > 0 && line[0] != '#' {
			p.entry.URL = string(line)
			return &p.entry, nil
		}
	}
}

// readLine reads the next line that is not empty. A last line without a CR or LF
// counts only if the input ended regularly; otherwise it may be a part of a URL.
func (p *textParser) readLine() ([]byte, error) {
	for {
		line, rest, found := bytes.Cut(bytes.TrimLeft(p.in.data, "\n"), []byte("\n"))
		if found || len(line) > 0 && isEOF(p.in.err) {
			p.in.data = rest
			return line, nil
		}
		hadEnded := p.in.err != nil
		if err := p.in.extend(); err != nil && (hadEnded || !isEOF(err)) {
			return nil, err
		}
		p.in.replace('\r', '\n')
	}
}
