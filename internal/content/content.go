// Package content holds the decisions about raw bytes that every reader shares: the
// size limit, the byte-order mark, and the marks of compression. It does not
// decompress, so that the root package stays small. Package httpmsg does that.
package content

import (
	"bytes"
	"io"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots/internal/ascii"
)

// BOM is the byte-order mark of UTF-8.
const BOM = "\uFEFF"

// Decoder returns a transformer that removes a byte-order mark, and converts the
// text to UTF-8 if that is the mark of UTF-16. It leaves other text unchanged.
func Decoder() transform.Transformer { return xunicode.BOMOverride(transform.Nop) }

// Decode applies [Decoder] to src. The result may be a part of src.
func Decode(src []byte) []byte {
	if IsUTF16(src) {
		text, _, _ := transform.Bytes(Decoder(), src) // What is not valid becomes U+FFFD.
		return text
	}
	return bytes.TrimPrefix(src, []byte(BOM))
}

// Text applies [Decoder] to a stream.
func Text(r io.Reader) io.Reader { return transform.NewReader(r, Decoder()) }

// HasBOM reports whether head starts with a byte-order mark that [Decoder] obeys.
func HasBOM(head []byte) bool { return bytes.HasPrefix(head, []byte(BOM)) || IsUTF16(head) }

// IsUTF16 reports whether head starts with a byte-order mark of UTF-16.
func IsUTF16(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

// IsPadding reports whether r is white space, a zero-width space or a byte-order mark.
// The last two get into a file when text is pasted from a web page.
func IsPadding(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' }

// Trim returns text without padding at either end.
func Trim(text []byte) []byte {
	if n := len(text); n > 0 && ascii.IsGraphic(text[0]) && ascii.IsGraphic(text[n-1]) {
		return text
	}
	return bytes.TrimFunc(text, IsPadding)
}

// A Compression is a format of compressed data, named as in Content-Encoding.
type Compression string

// The formats that can be recognized by their first bytes. Brotli cannot.
const (
	Uncompressed Compression = ""
	Gzip         Compression = "gzip"
	Deflate      Compression = "deflate" // in the zlib format, as RFC 9110 requires
	Zstd         Compression = "zstd"
)

// MagicLen is how many bytes [CompressionOf] needs.
const MagicLen = 4

// CompressionOf returns the format that the first bytes of some data show.
func CompressionOf(head []byte) Compression {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return Gzip
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return Zstd
	case len(head) >= 2 && head[0] == 0x78 && (head[1] == 0x01 || head[1] == 0x5e || head[1] == 0x9c || head[1] == 0xda):
		return Deflate
	}
	return Uncompressed
}
