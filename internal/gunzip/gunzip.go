// Package gunzip reads data that may be compressed with gzip. Only the first
// bytes decide, because file names and Content-Type headers are often wrong.
package gunzip

import (
	"bufio"
	"compress/gzip"
	"io"

	"github.com/robots/robots/internal/sizelimit"
)

const magic = "\x1f\x8b\x08"

// NewReader returns a reader of the decompressed content of r, or of r itself if
// it is not compressed. Junk after a gzip stream is ignored. If there are more
// than limit bytes before or after decompression, the reader fails with
// [sizelimit.ErrExceeded].
func NewReader(r io.Reader, limit int) io.Reader {
	// Some servers compress a .gz file a second time.
	const layers = 2
	for range layers {
		r = &reader{in: bufio.NewReader(sizelimit.NewReader(r, limit))}
	}
	return sizelimit.NewReader(r, limit)
}

// A reader undoes one layer of compression, if there is one.
type reader struct {
	in      *bufio.Reader
	current io.Reader // in itself, or gzip; nil before the first Read
	gzip    gzip.Reader
	err     error // once set, every Read returns it
}

func (r *reader) Read(p []byte) (n int, err error) {
	if r.current == nil && r.err == nil {
		r.err = r.start()
	}
	if r.err != nil {
		return 0, r.err
	}
	n, r.err = r.current.Read(p)
	if r.err == io.EOF && r.current == &r.gzip { //nolint:errorlint // a wrapped EOF is a failure
		r.err = r.nextStream()
	}
	return n, r.err
}

// start decides whether the data is compressed.
func (r *reader) start() error {
	head, err := r.in.Peek(len(magic))
	if err != nil && err != io.EOF {
		return err
	}
	if string(head) != magic {
		r.current = r.in
		return nil
	}
	r.current = &r.gzip
	return r.nextStream()
}

// nextStream moves to the next gzip stream of the file. It returns io.EOF if
// what follows is not one.
func (r *reader) nextStream() error {
	head, err := r.in.Peek(len(magic))
	if err != nil {
		return err
	}
	if string(head) != magic {
		return io.EOF
	}
	err = r.gzip.Reset(r.in)
	r.gzip.Multistream(false)
	return err
}
