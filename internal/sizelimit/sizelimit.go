// Package sizelimit limits the size of a stream. Unlike io.LimitReader, it lets
// the caller tell the limit from the end of the stream.
package sizelimit

import (
	"errors"
	"io"
)

// ErrExceeded is returned in place of the first byte past the limit.
var ErrExceeded = errors.New("size limit exceeded")

// maxEmptyReads is how often a reader may return nothing, as in package bufio.
const maxEmptyReads = 100

// NewReader returns a reader of the first n bytes of r. It then gives io.EOF
// if r has ended too, and ErrExceeded if r goes on.
func NewReader(r io.Reader, n int) io.Reader { return &reader{r: r, left: n} }

type reader struct {
	r     io.Reader
	left  int
	empty int // reads in a row without data
}

func (l *reader) Read(p []byte) (int, error) {
	if len(p) > l.left {
		p = p[:l.left+1]
	}
	n, err := l.r.Read(p)
	if n > l.left {
		n, err = l.left, ErrExceeded
	}
	l.left -= n
	if n > 0 {
		l.empty = 0
		return n, err
	}
	l.empty++
	if err == nil && l.empty >= maxEmptyReads {
		err = io.ErrNoProgress
	}
	return n, err
}
