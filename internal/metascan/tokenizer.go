package metascan

import (
	"io"

	"golang.org/x/net/html"
)

// A tokenizer is an html.Tokenizer that can be replaced in the middle of a page.
//
// An html.Tokenizer keeps a map of attribute names and clears it for each tag. The
// map never shrinks, so after one tag with 100,000 attributes every later tag
// would cost as much as clearing that map.
type tokenizer struct {
	*html.Tokenizer
	input     pushbackReader
	mayBeSlow bool // the Tokenizer has read a tag that may have many attributes
}

// longTag is the length from which a tag can have enough attributes to matter.
const longTag = 1024

func newTokenizer(r io.Reader) *tokenizer {
	z := &tokenizer{input: pushbackReader{r: r}}
	z.Tokenizer = html.NewTokenizer(&z.input)
	return z
}

// noteStartTag must be called after each start tag.
func (z *tokenizer) noteStartTag() {
	if len(z.Raw()) >= longTag {
		z.mayBeSlow = true
	}
}

// renew replaces the Tokenizer. The next token must not be raw text.
func (z *tokenizer) renew() {
	z.input.unread(z.Buffered())
	z.Tokenizer = html.NewTokenizer(&z.input)
	z.mayBeSlow = false
}

// A pushbackReader can take back bytes that were read from it.
type pushbackReader struct {
	r       io.Reader
	pending [][]byte // the last is read first
	err     error    // r's error, kept for each Tokenizer that reaches it
}

func (r *pushbackReader) unread(data []byte) {
	if len(data) > 0 {
		r.pending = append(r.pending, data)
	}
}

func (r *pushbackReader) Read(p []byte) (n int, err error) {
	if last := len(r.pending) - 1; last >= 0 {
		data := r.pending[last]
		r.pending = r.pending[:last]
		n = copy(p, data)
		r.unread(data[n:])
		return n, nil
	}
	if r.err == nil {
		n, r.err = r.r.Read(p)
	}
	return n, r.err
}
