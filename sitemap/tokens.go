package sitemap

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxSyntaxErrors limits the time spent on a file that is mostly not XML. A real
// file has at most a few errors in each entry.
const maxSyntaxErrors = 1_000_000

var errTooManySyntaxErrors = fmt.Errorf("%w: its XML has more than %d syntax errors", ErrNotSitemap, maxSyntaxErrors)

// A tokenizer yields XML tokens, and goes on after a syntax error.
//
// An xml.Decoder stops for good at its first error, so one Latin-1 byte in the
// title of an image would lose the rest of the file. RawToken needs no state
// from earlier tokens, so a new Decoder can take over where the old one stopped.
type tokenizer struct {
	in           *byteReader
	input        *limitedInput
	decoder      *xml.Decoder
	syntaxErrors int
}

func newTokenizer(in *bufio.Reader, input *limitedInput) *tokenizer {
	t := &tokenizer{in: &byteReader{Reader: in}, input: input}
	t.newDecoder()
	return t
}

func (t *tokenizer) newDecoder() {
	t.decoder = xml.NewDecoder(t.in)
	t.decoder.Strict = false // accept a bare "&"
	t.decoder.Entity = xml.HTMLEntity
	t.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) {
		return r, nil // openText has converted the text already
	}
}

// next returns the next token. In place of text that is not XML, the token is a
// malformed. The error is io.EOF at the end of the input, even within a token.
func (t *tokenizer) next() (xml.Token, error) {
	t.input.startToken()
	token, err := t.decoder.RawToken()
	if err == nil {
		return token, nil
	}

	if t.in.err != nil {
		return nil, t.in.err
	}

	t.syntaxErrors++
	if t.syntaxErrors > maxSyntaxErrors {
		return nil, errTooManySyntaxErrors
	}
	reason := err.Error()
	if syntaxErr, ok := errors.AsType[*xml.SyntaxError](err); ok {
		reason = syntaxErr.Msg
	}
	if strings.HasSuffix(reason, "not allowed in comments") {
		t.in.skipComment()
	} else {
		t.in.unreadTagStart()
	}
	t.newDecoder()
	return malformed(reason), nil
}

// A malformed is the token that stands for text that is not XML. It holds the reason.
type malformed string

// A byteReader is the input of a Decoder. It tells a failure to read from a
// syntax error, which the Decoder's own error does not always do.
type byteReader struct {
	*bufio.Reader
	last byte
	err  error
}

func (r *byteReader) ReadByte() (byte, error) {
	r.last, r.err = r.Reader.ReadByte()
	return r.last, r.err
}

// skipComment reads to the end of a comment in which a Decoder has stopped at "--".
// Otherwise the entries that the comment holds would be listed.
func (r *byteReader) skipComment() {
	lastThree := [3]byte{'-', '-', r.last}
	for string(lastThree[:]) != "-->" {
		c, err := r.ReadByte()
		if err != nil {
			return // the next Decoder gets the same error
		}
		lastThree = [3]byte{lastThree[1], lastThree[2], c}
	}
}

// unreadTagStart puts back the "<" that a Decoder has read to find the end of a text.
func (r *byteReader) unreadTagStart() {
	if r.last == '<' {
		_ = r.UnreadByte() // cannot fail after ReadByte
	}
}
