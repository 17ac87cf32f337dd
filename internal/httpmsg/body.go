package httpmsg

import (
	"bufio"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/content"
)

// maxLayers is how many layers of compression are undone. Some servers compress a
// .gz file a second time.
const maxLayers = 3

var (
	// noEncoding lists the values of Content-Encoding that mean no compression. The
	// last two are common mistakes.
	noEncoding = []string{"", "identity", "none", "utf-8"}

	unsupportedEncodings = []string{"br", "zstd", "compress", "x-compress", "dcb", "dcz"}
)

// A Body reads the decompressed content of a response or a file.
//
// The first bytes decide what is undone, because headers and file names are often
// wrong. So gzip is read without its Content-Encoding, or if it was applied twice.
// Data that stays compressed is an error, because it would seem to restrict nothing.
type Body struct {
	// Strict makes it an error if more than padding follows gzip data. It is for a list
	// of lines, which has no end mark to show that some were lost. It may be set at any time.
	Strict bool

	r         io.Reader
	limit     int
	encodings []string // those of the header that are not undone yet, the outermost last
	opened    bool
	isPlain   bool  // r gives the content itself
	hasJunk   bool  // other data followed gzip data
	err       error // once it is set, every Read returns it
}

// NewBody returns a reader of what r holds. The header is that of the response, or
// nil. After limit bytes of content, the reader fails with [content.ErrTooLarge].
func NewBody(header http.Header, r io.Reader, limit int) *Body {
	b := &Body{r: r, limit: limit}
	for _, line := range header.Values("Content-Encoding") {
		for name := range strings.SplitSeq(ascii.ToLower(line), ",") {
			if name = ascii.Trim(name); !slices.Contains(noEncoding, name) {
				b.encodings = append(b.encodings, name)
			}
		}
	}
	return b
}

func (b *Body) Read(p []byte) (n int, err error) {
	if !b.opened {
		b.opened, b.err = true, b.open()
	}
	if b.err == nil {
		n, b.err = b.r.Read(p)
	}
	if b.isPlain && errors.Is(b.err, gzip.ErrHeader) {
		b.err = io.EOF // net/http has decompressed the body, and has found junk after its end.
	}
	if b.Strict && b.hasJunk && errors.Is(b.err, io.EOF) {
		return n, errors.New("other data follows the end of the gzip data")
	}
	return n, b.err
}

// checkEncoding returns an error if the header names an encoding that the content
// turned out not to have. Call it after a Read.
func (b *Body) checkEncoding() error {
	if len(b.encodings) == 0 {
		return nil
	}
	return fmt.Errorf("cannot decode Content-Encoding %.40q", b.encodings[len(b.encodings)-1])
}

// open puts a decompressor on b.r for each layer.
func (b *Body) open() error {
	// Compressed data can go on for ever without giving any content.
	compressedLimit := min(b.limit, math.MaxInt/4)*2 + 1024
	for layers := 0; ; layers++ {
		in := bufio.NewReaderSize(content.Limit(b.r, compressedLimit), content.MagicLen) // Only a decompressor needs more.
		head, err := in.Peek(content.MagicLen)
		if len(head) == 0 {
			b.encodings = nil // An empty body is empty in every encoding.
			return err
		}

		declared := ""
		if n := len(b.encodings); n > 0 {
			declared = b.encodings[n-1]
		}
		found := content.CompressionOf(head)
		switch {
		case found == content.Zstd:
			return unsupported(string(found))
		case found == content.Uncompressed && slices.Contains(unsupportedEncodings, declared):
			return unsupported(declared)
		case found == content.Uncompressed && declared != "deflate":
			b.r, b.isPlain = content.Limit(in, b.limit), layers == 0
			if slices.ContainsFunc(head, isBinary) && !content.IsUTF16(head) {
				return b.checkEncoding()
			}
			return nil
		case layers == maxLayers:
			return fmt.Errorf("the data is compressed more than %d times", maxLayers)
		}

		b.r, err = b.decompressor(bufio.NewReader(in), head)
		if err != nil {
			return err
		}
		b.encodings = b.encodings[:max(len(b.encodings)-1, 0)]
	}
}

func isBinary(c byte) bool { return c < ' ' && !ascii.IsSpace(c) }

func unsupported(encoding string) error {
	return fmt.Errorf("the data is compressed with %s, and the only Content-Encodings that can be read are gzip and deflate", encoding)
}

// decompressor returns a reader for data in gzip or deflate that starts with head.
func (b *Body) decompressor(in *bufio.Reader, head []byte) (io.Reader, error) {
	switch {
	case content.CompressionOf(head) == content.Gzip:
		g := &gzipReader{in: in, body: b}
		return g, g.nextMember()
	case len(head) >= 2 && head[0]&0x8f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0: // RFC 1950, 2.2, which also permits the rare smaller windows
		return zlib.NewReader(in)
	}
	return flate.NewReader(in), nil // Some servers leave out the zlib header.
}

// A gzipReader reads all the members of a gzip file, and ignores any junk after them.
type gzipReader struct {
	in     *bufio.Reader
	member gzip.Reader
	body   *Body // is told of the junk
}

func (g *gzipReader) Read(p []byte) (int, error) {
	for {
		n, err := g.member.Read(p)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure
			err = g.nextMember()
		}
		if n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
	}
}

// nextMember skips any padding, and returns io.EOF if what follows is not gzip.
func (g *gzipReader) nextMember() error {
	head, err := g.in.Peek(content.MagicLen)
	for len(head) > 0 && (head[0] == 0 || ascii.IsSpace(head[0])) {
		_, _ = g.in.Discard(1) // It cannot fail, because the byte is in the buffer.
		head, err = g.in.Peek(content.MagicLen)
	}
	if content.CompressionOf(head) != content.Gzip {
		g.body.hasJunk = g.body.hasJunk || len(head) > 0
		return cmp.Or(err, io.EOF)
	}
	err = g.member.Reset(g.in)
	g.member.Multistream(false)
	return err
}
