package rowfilter

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/robots/robots/internal/content"
)

const (
	maxRow     = 256 << 20 // the size of the largest row
	bufferSize = 128 << 10
)

var errLongRow = fmt.Errorf("the row is longer than the limit of %d MiB", maxRow>>20)

// A rowReader splits its input into lines. A bufio.Scanner would end at a line that is
// too long, and would take the start of a line for all of it if the input failed.
type rowReader struct {
	in    *bufio.Reader
	limit int
	row   []byte
}

// newRowReader does not use httpmsg.NewBody, which ignores what follows the gzip data.
// Here that would be rows which are lost without a word.
func newRowReader(src io.Reader) (*rowReader, error) {
	in := bufio.NewReaderSize(src, bufferSize)
	head, err := in.Peek(content.MagicLen)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	src = in
	switch compression := content.CompressionOf(head); {
	case compression == content.Gzip:
		if src, err = gzip.NewReader(in); err != nil {
			return nil, err
		}
	case compression != content.Uncompressed:
		return nil, fmt.Errorf("they are compressed with %s; decompress them into standard input", compression)
	case string(head) == "PAR1":
		return nil, errors.New("they are in the Parquet format; export them as JSON Lines")
	}
	return &rowReader{in: bufio.NewReaderSize(content.Text(src), bufferSize), limit: maxRow}, nil
}

// next returns a line with its line end. It is valid until the next call.
func (r *rowReader) next() ([]byte, error) {
	r.row = r.row[:0]
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		if part, err = r.in.ReadSlice('\n'); len(r.row) <= r.limit {
			r.row = append(r.row, part...)
		}
	}
	if errors.Is(err, io.EOF) && len(r.row) > 0 {
		err = nil
	}
	if err == nil && len(r.row) > r.limit {
		err = errLongRow
	}
	// Files that were joined have a byte-order mark at the start of each part.
	return bytes.TrimPrefix(r.row, []byte(content.BOM)), err
}
