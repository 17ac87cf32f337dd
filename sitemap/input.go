package sitemap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/robots/robots/internal/charset"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/httpmsg"
)

// MaxSize is the largest file that is read, in bytes after decompression. It is
// five times what the protocol allows.
const MaxSize = 256 << 20

const (
	// maxTokenSize limits one tag, text or line, which must be held in memory whole.
	maxTokenSize = 2 << 20

	// readSize is the usual size of a window. It starts smaller, for the sake of small files.
	readSize    = 32 << 10
	minReadSize = 1 << 10

	// declarationSize is how much of a file may hold its XML declaration.
	declarationSize = 512
)

var (
	errFileTooLarge  = fmt.Errorf("%w: it has more than %d MiB", ErrTooLarge, MaxSize>>20)
	errTokenTooLarge = fmt.Errorf("%w: one tag, text or line has more than %d MiB", ErrTooLarge, maxTokenSize>>20)
)

// A source gives the uncompressed bytes of a file and counts them. Its errors are
// those of this package, and once it has failed it keeps failing.
type source struct {
	body *httpmsg.Body
	size int
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.body.Read(p)
	s.size += n
	switch {
	case errors.Is(err, content.ErrTooLarge):
		err = errFileTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = ErrTruncated
	}
	return n, err
}

// isEOF reports whether err is the regular end of the input. A wrapped io.EOF is
// a failure.
func isEOF(err error) bool {
	return err == io.EOF //nolint:errorlint // see above
}

// A window holds the part of a file that is being parsed. A parser takes whole
// tokens from the start of data. If only a part of a token is there, it calls
// extend and looks at the token again.
type window struct {
	data []byte // read but not yet consumed; it always has room for one more byte
	buf  []byte
	r    io.Reader
	err  error // what ended r
}

// extend adds to w.data, or returns the reason why it cannot. It doubles the data
// if the file has that much. So the repeated looks at a token take linear time,
// however small the reads are.
func (w *window) extend() error {
	const maxWindow = maxTokenSize + readSize
	kept := len(w.data)
	if kept >= maxWindow {
		return errTokenTooLarge
	}
	if w.err != nil {
		return w.err
	}
	need := min(2*kept+1, maxWindow)
	size := max(min(2*len(w.buf), readSize), need, minReadSize)
	if len(w.buf) <= size {
		w.buf = make([]byte, size+1)
	}
	end := copy(w.buf, w.data)
	for end < need && w.err == nil {
		var n int
		n, w.err = w.r.Read(w.buf[end:size])
		end += n
	}
	w.data = w.buf[:end]
	if end == kept {
		return w.err
	}
	return nil
}

// peek returns the next n bytes, or fewer if the input ends or fails before.
func (w *window) peek(n int) []byte {
	for len(w.data) < n {
		if w.extend() != nil {
			return w.data
		}
	}
	return w.data[:n]
}

// replace changes each byte from in w.data.
func (w *window) replace(from, to byte) {
	for rest := w.data; ; {
		i := bytes.IndexByte(rest, from)
		if i < 0 {
			return
		}
		rest[i], rest = to, rest[i+1:]
	}
}

// decode applies t to all that has not been consumed.
func (w *window) decode(t transform.Transformer) {
	*w = window{r: transform.NewReader(io.MultiReader(bytes.NewReader(w.data), w.r), t)}
}

// openText returns the content of a file in UTF-8. It starts after any byte-order
// mark and white space, and is not empty.
func openText(r io.Reader) (*window, error) {
	w := &window{r: r}
	hasBOM := content.HasBOM(w.peek(len(content.BOM)))
	if content.IsUTF16(w.data) {
		w.decode(content.Decoder())
	}
	for !utf8.FullRune(bytes.TrimLeftFunc(w.data, content.IsPadding)) {
		if err := w.extend(); err != nil {
			return nil, err
		}
	}
	w.data = bytes.TrimLeftFunc(w.data, content.IsPadding)
	// With an unknown label, the URLs that are not UTF-8 are reported later.
	if declared, _ := charset.Lookup(charset.OfXML(w.peek(declarationSize))); declared != nil && !hasBOM {
		w.decode(declared.NewDecoder())
	}
	return w, nil
}
