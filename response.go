package robots

import (
	"errors"
	"fmt"
	"io"

	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/status"
)

// ErrUnreachable means that a response does not tell what a site allows. The crawler
// should use an earlier copy of the robots.txt if it has one, and try again later.
var ErrUnreachable = errors.New("robots: robots.txt is unreachable")

// ReadResponse reads the response to a request for robots.txt, after any redirects,
// and applies the rules for its HTTP status (RFC 9309, 2.3.1):
//
//   - With 5xx, 206, 407, 408, 421, 425 or 429, the file is unreachable. It is also
//     unreachable if a 202 has no record in its body, or if the body cannot be read to its end.
//   - With a body that is still in gzip, zlib or zstd, the file is unreachable. Brotli and raw
//     deflate cannot be recognized, so undo any Content-Encoding first. Package fetch does.
//   - With any other 2xx, the body is the file, and is read as by [Read].
//   - With any other 4xx, there is no file, so everything is allowed. The body is not read.
//   - With any other status, the file is unreachable.
//
// The File is never nil. If the file is unreachable, the error matches [ErrUnreachable].
// The File then allows nothing to any crawler, not even "/robots.txt", although it
// lists no rules. It cannot be stored. The only other error is [ErrTooLarge].
//
// A nil body is empty. ReadResponse does not close the body.
func ReadResponse(status int, body io.Reader, opts ...Option) (*File, error) {
	o := newOptions(opts)
	src, err := readBody(status, body, o.maxSize)
	if err != nil {
		return &File{table: pattern.Table{Dialect: o.dialect}, fixedReason: Unreachable}, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return Parse(src, opts...)
}

// readBody returns the robots.txt in a response, or the reason why it is unreachable.
func readBody(code int, body io.Reader, maxSize int) (src []byte, err error) {
	if status.Of(code).HasFile() && body != nil {
		if src, err = readSource(body, maxSize); err != nil {
			return nil, err
		}
	}
	return src, status.Check(code, src)
}

// Locate returns the URL of the robots.txt that governs rawURL. There is one for
// each scheme, host and port (RFC 9309, 2.3). The result is in lower case, with the
// host in Punycode, and without a default port or a user name. All the URLs of a site
// thus give the same string, which can serve as the key of a cache.
//
// Hosts are read as browsers read them, which permits names such as
// "my_shop.example.com" that strict IDNA refuses. A URL without a valid host is
// an error.
func Locate(rawURL string) (string, error) {
	o, err := origin.Of(rawURL)
	if err != nil {
		return "", fmt.Errorf("robots: cannot locate the robots.txt of %.200q: %w", origin.Redact(rawURL), err)
	}
	return o + "/robots.txt", nil
}
