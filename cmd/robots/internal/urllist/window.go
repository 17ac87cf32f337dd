package urllist

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxRowSize is the length of the longest row.
const maxRowSize = 1 << 20

var errLongRow = errors.New("the row is longer than the limit of 1 MiB")

// A window holds the next whole lines of a text, in which every line end is "\n". It
// reads ahead, because only what follows a quote shows whether its cell has several lines.
type window struct {
	text string
	line int           // the number of lines before text
	in   *bufio.Reader // nil if there is no more to read
	err  error         // what ended the text early
}

// fill reads until w.text can hold any row or holds all that is left. It reports
// whether there is any text.
func (w *window) fill() bool {
	for len(w.text) < maxRowSize && w.in != nil {
		more, err := w.in.Peek(w.in.Size())
		if err != io.EOF {
			// The last line may be cut short, even between "\r" and "\n".
			more = more[:bytes.LastIndexAny(bytes.TrimSuffix(more, []byte("\r")), "\r\n")+1]
			if err != nil {
				w.err = fmt.Errorf("the list could not be read to its end: %w", err)
			} else if len(more) == 0 {
				w.err = fmt.Errorf("line %d: %w", w.line+strings.Count(w.text, "\n")+1, errLongRow)
			}
		}
		w.text += strings.ReplaceAll(strings.ReplaceAll(string(more), "\r\n", "\n"), "\r", "\n")
		_, _ = w.in.Discard(len(more))
		if err != nil || w.err != nil {
			w.in = nil
		}
	}
	return w.text != ""
}
