package robots

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/status"
	"github.com/robots/robots/internal/syntax"
)

// ErrUnreachable means that a response does not tell what a site allows. The crawler
// should use an earlier copy of the robots.txt if it has one, and try again later.
var ErrUnreachable = errors.New("robots: robots.txt is unreachable")

// ReadResponse reads the response to a request for robots.txt, after any redirects,
// and applies the rules for its HTTP status (RFC 9309, 2.3.1):
//
//   - With 5xx, 206, 407, 408, 421, 425 or 429, the file is unreachable. It is also
//     unreachable if a 202 has no record in its body, or if the body cannot be read to its end.
//   - With any other 2xx, the body is the file, and is read as by [Read].
//   - With any other 4xx, there is no file, so everything is allowed. The body is not read.
//   - With any other status, the file is unreachable.
//
// The File is never nil. If the file is unreachable, the error matches [ErrUnreachable].
// The File then allows nothing to any crawler, not even "/robots.txt", and cannot be
// stored. The only other error is [ErrTooLarge].
//
// A nil body is empty. ReadResponse does not close the body.
func ReadResponse(status int, body io.Reader, opts ...Option) (*File, error) {
	if body == nil {
		body = strings.NewReader("")
	}
	f, err := readByStatus(status, body, opts)
	if f == nil {
		return unreachableFile(opts), fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return f, err
}

// readByStatus returns a nil File if the file is unreachable.
func readByStatus(code int, body io.Reader, opts []Option) (*File, error) {
	switch status.Of(code) {
	case status.File:
		return Read(body, opts...)
	case status.NoFile:
		return Parse(nil, opts...)
	case status.FileIfRecords:
		// One byte more than the limit lets Parse see that the body goes on.
		src, err := io.ReadAll(io.LimitReader(body, int64(newOptions(opts).maxSize)+1))
		if err != nil {
			return nil, err
		}
		if syntax.HasRecord(src) {
			return Parse(src, opts...)
		}
		return nil, fmt.Errorf("status %d, and the body is not a robots.txt", code)
	}
	return nil, fmt.Errorf("status %d", code)
}

// unreachableFile returns a File that allows nothing. Its verdicts come from the flag
// alone. It also has a rule, on line 0, so that code which looks at the rules does
// not take it for an empty file.
func unreachableFile(opts []Option) *File {
	p := newParser(0, opts)
	defer p.free()
	tracker := syntax.NewTracker()
	tracker.Add(syntax.UserAgent)
	p.addAgent([]byte(agent.Star), 0, &tracker)
	p.addRule(syntax.Disallow, []byte("/"), 0)
	f := &File{unreachable: true}
	p.build(f)
	return f
}
