package rowfilter

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/httpmsg"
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

func newRowReader(src io.Reader) (*rowReader, error) {
	body := httpmsg.NewBody(nil, bufio.NewReaderSize(src, bufferSize), math.MaxInt)
	body.Strict = true
	in := bufio.NewReaderSize(content.Text(body), bufferSize)
	head, err := in.Peek(len("PAR1"))
	switch {
	case string(head) == "PAR1":
		return nil, errors.New("they are in the Parquet format; export them as JSON Lines")
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	}
	return &rowReader{in: in, limit: maxRow}, nil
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
