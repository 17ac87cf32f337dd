package urllist

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/content"
)

// A separator is what stands between the cells of a row.
type separator string

const (
	wholeLine   separator = "" // a plain list, where a comma is part of the URL
	tab         separator = "\t"
	semicolon   separator = ";"
	spacedComma separator = ", " // as people type it; a comma alone is part of the URL
	comma       separator = ","
	bar         separator = "|"
	spaces      separator = " " // one or more
)

// A row is one line of a list, or several if a quoted cell has line breaks.
type row struct {
	line  int      // the number of its first line
	text  string   // all its lines
	cells []string // without quotes and padding; there is at least one
	isCut bool     // the text ends within a quoted cell of this row
}

// cell returns the i'th cell, or "" if the row is shorter.
func (r row) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

// filled returns the number of cells that are not empty.
func (r row) filled() int {
	n := 0
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// errorf returns an error that starts with the row's line number and first line.
func (r row) errorf(format string, args ...any) error {
	firstLine, _, _ := strings.Cut(r.text, "\n")
	return fmt.Errorf("line %d: %s %w", r.line, quote(firstLine), fmt.Errorf(format, args...))
}

// only returns the row with just the text of one cell, for a message.
func (r row) only(i int) row { return row{line: r.line, text: r.cell(i)} }

// urlColumn returns the place of the first cell with a URL, or -1.
func (r row) urlColumn() int { return slices.IndexFunc(r.cells, startsAsURL) }

func (r row) hasURL() bool  { return r.urlColumn() >= 0 }
func (r row) isSplit() bool { return len(r.cells) > 1 }

// isPacked reports whether the whole row is in one pair of quotes, like "/a.pdf,""200""".
func (r row) isPacked(sep separator) bool {
	return len(r.cells) == 1 && strings.Contains(r.cells[0], string(sep))
}

// isWords reports whether the row could be a title or a header.
func (r row) isWords() bool { return !slices.ContainsFunc(r.cells, isMeantAsURL) }

// isComment reports whether the row is a comment. The header "#,URL" is not, and
// neither is the row "# of teas,https://example.com/".
func (r row) isComment() bool {
	text, ok := strings.CutPrefix(r.cells[0], "#")
	if !ok {
		text, ok = strings.CutPrefix(r.cells[0], "// ")
	}
	if ok && text == "" {
		return r.filled() == 1 || strings.HasPrefix(trim(r.text), "# ")
	}
	return ok && (!slices.ContainsFunc(r.cells[1:], startsAsURL) || isMeantAsURL(trim(text)))
}

// rows yields the rows of a text, except blank rows, comments and Excel's "sep=" line.
// The cells of a row are valid only until the next row.
func (w *window) rows(sep separator) iter.Seq[row] {
	return func(yield func(row) bool) {
		s := newSplitter(sep)
		for w.fill() {
			w.text = strings.TrimPrefix(w.text, content.BOM) // Each of several joined files may have one.
			line, _, isEnded := strings.Cut(w.text, "\n")
			r := row{line: w.line + 1, text: line, isCut: !isEnded && endsInQuotes(line)}
			if _, isHint := separatorHint(line); !isHint && !isBlank(line) {
				r.cells, r.text = s.split(line, w.text)
			}
			w.text = strings.TrimPrefix(w.text[len(r.text):], "\n")
			if w.line++; len(r.text) > len(line) {
				w.line += strings.Count(r.text, "\n")
			}
			// A stray quote in a comment must not take the next rows with it.
			if r.filled() > 0 && (!r.isComment() || w.line > r.line) && !yield(r) {
				return
			}
		}
	}
}

var openCell = regexp.MustCompile(`(^|[\t,;|])"[^"]*$`)

func endsInQuotes(line string) bool {
	return strings.Count(line, `"`)%2 == 1 && openCell.MatchString(line)
}

// isBlank reports whether a line is empty, or an empty row of any table.
func isBlank(line string) bool {
	return !strings.ContainsFunc(line, func(c rune) bool { return c != ',' && c != ';' && !isPadding(c) })
}

// separatorHint reads a line such as "sep=;", which tells Excel the separator.
func separatorHint(line string) (sep separator, ok bool) {
	const key = "sep="
	line = strings.TrimPrefix(line, `"`)
	if len(line) <= len(key) || !strings.EqualFold(line[:len(key)], key) {
		return "", false
	}
	sep = separator(line[len(key) : len(key)+1])
	return sep, slices.Contains([]separator{tab, semicolon, comma, bar}, sep)
}

// A splitter splits rows into cells. It uses the same memory for each row.
type splitter struct {
	sep   separator
	cells []string

	// A row with quotes passes through these three.
	source strings.Reader
	buffer *bufio.Reader
	csv    *csv.Reader
}

func newSplitter(sep separator) *splitter {
	s := &splitter{sep: sep, buffer: bufio.NewReader(nil)}
	s.csv = csv.NewReader(s.buffer)
	s.csv.Comma = rune(cmp.Or(sep, comma)[0])
	s.csv.TrimLeadingSpace, s.csv.FieldsPerRecord, s.csv.ReuseRecord = sep != tab, -1, true
	return s
}

// split returns the cells and the text of the row at the start of rest. The first
// line of rest is line.
func (s *splitter) split(line, rest string) (cells []string, text string) {
	cells, text = s.cells[:0], line
	switch {
	case s.sep == wholeLine && !strings.HasPrefix(trim(line), `"`):
		cells = append(cells, line)
	case s.sep == spaces:
		for cell := range strings.FieldsSeq(line) {
			// A log may have "GET /a", and writes a byte that is not ASCII as \xC3.
			cells = append(cells, strings.ReplaceAll(strings.TrimSuffix(cell, `"`), `\x`, "%"))
		}
	case !strings.Contains(line, `"`):
		for cell := range strings.SplitSeq(line, string(s.sep)) {
			cells = append(cells, cell)
		}
	default:
		cells, text = s.splitQuoted(line, rest)
	}
	for i, cell := range cells {
		cells[i] = trim(cell)
	}
	s.cells = cells
	return cells, text
}

// splitQuoted is split for a row with quotes. Only a well-formed row may go on
// past its first line, so that a stray quote does not swallow the rows after it.
func (s *splitter) splitQuoted(line, rest string) (cells []string, text string) {
	start := s.csv.InputOffset()
	if cells, err := s.readCSV(rest, false); err == nil {
		return cells, strings.TrimSuffix(rest[:s.csv.InputOffset()-start], "\n")
	}
	if cells, err := s.readCSV(strings.TrimRightFunc(line, isPadding), true); err == nil {
		return cells, line
	}
	return []string{line}, line
}

func (s *splitter) readCSV(text string, lazyQuotes bool) ([]string, error) {
	s.source.Reset(text)
	s.buffer.Reset(&s.source)
	s.csv.LazyQuotes = lazyQuotes
	return s.csv.Read()
}
