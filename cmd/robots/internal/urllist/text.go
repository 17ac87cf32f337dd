package urllist

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
)

// readText reads a plain list or a table. It hands on no URL before it has read the
// first maxRowSize bytes, so a fault in them refuses the list as a whole.
func (l *List) readText(r io.Reader, emit func(string) bool) error {
	w := &window{in: bufio.NewReaderSize(r, maxRowSize+len("\r\n"))}
	if !w.fill() {
		return w.err
	}
	shape, err := findShape(w.text, l.Column)
	if err != nil {
		return err
	}

	c := &collector{shape: shape, urlChecker: urlChecker{paths: l.Paths}}
	size := 0
	for r := range w.rows(c.sep) {
		if err = c.contradiction(r); err != nil {
			break
		}
		c.add(r)
		// Rows that may turn out to be a table wait, but only so many.
		inDoubt := c.tableLike > 0 && len(c.urls) < sampleRows
		if size += len(r.text) + 1; size > maxRowSize && !inDoubt {
			if !emitAll(c.urls, emit) {
				return nil
			}
			c.urls = c.urls[:0]
		}
	}
	if err = cmp.Or(err, w.err, c.finish()); err != nil && !l.hasURLs {
		return err
	}
	if err == nil && !emitAll(c.urls, emit) {
		return nil
	}
	for _, note := range c.notes {
		l.Note(note.Error())
	}
	for _, problem := range c.problems {
		l.Fail(problem)
	}
	if err != nil {
		return fmt.Errorf("%w; the rest of the list was not read", err)
	}
	return nil
}
