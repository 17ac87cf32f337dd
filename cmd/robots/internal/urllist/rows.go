package urllist

import (
	"bufio"
	"encoding/csv"
	"iter"
	"slices"
	"strings"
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

// maxRowSize is the length of the longest row that is split into cells.
const maxRowSize = 1 << 20

// A row is one line of a list, or several if a quoted cell has line breaks.
type row struct {
	line  int      // the number of its first line
	text  string   // that line
	cells []string // without quotes and padding; there is at least one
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

func (r row) hasURL() bool { return slices.ContainsFunc(r.cells, startsAsURL) }

// isWords reports whether the row could be a title or a header.
func (r row) isWords() bool { return !slices.ContainsFunc(r.cells, isMeantAsURL) }

// isComment reports whether the row is a comment. The header "#,URL" is not, and
// neither is the row "#1,https://example.com/".
func (r row) isComment() bool {
	first := r.cells[0]
	switch {
	case strings.HasPrefix(first, "# "), strings.HasPrefix(first, "// "):
		return true
	case first == "#":
		return r.filled() == 1 || strings.HasPrefix(trim(r.text), "# ")
	}
	return strings.HasPrefix(first, "#") && (!r.hasURL() || isMeantAsURL(first[1:]))
}

// rows yields the rows of text, except blank rows, comments and Excel's "sep=" line.
func rows(text string, sep separator) iter.Seq[row] {
	return func(yield func(row) bool) {
		s := splitter{sep: sep, buffer: bufio.NewReader(nil)}
		for number, rest := 1, text; rest != ""; {
			line, _, _ := strings.Cut(rest, "\n")
			size := min(len(line)+1, len(rest))
			r := row{line: number, text: line}
			if _, isHint := separatorHint(line); !isHint && !isBlank(line) {
				r.cells, size = s.split(line, rest)
			}
			number += strings.Count(rest[:size], "\n")
			rest = rest[size:]
			if r.filled() > 0 && !r.isComment() && !yield(r) {
				return
			}
		}
	}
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

// A splitter splits rows into cells.
type splitter struct {
	sep    separator
	buffer *bufio.Reader // reused by each csv.Reader
}

// split returns the cells of the row at the start of rest, and the row's length.
// The first line of rest is line.
func (s splitter) split(line, rest string) (cells []string, size int) {
	size = min(len(line)+1, len(rest))
	switch {
	case len(line) > maxRowSize:
		cells = []string{line}
	case s.sep == spaces:
		cells = strings.Fields(line)
	case s.sep == wholeLine && !strings.HasPrefix(trim(line), `"`):
		cells = []string{line}
	case !strings.Contains(line, `"`):
		cells = strings.Split(line, string(s.sep))
	default:
		cells, size = s.splitQuoted(line, rest)
	}
	for i, cell := range cells {
		cells[i] = trim(cell)
	}
	return cells, size
}

// splitQuoted is split for a row with quotes. Only a well-formed row may go on
// past its first line, so that a stray quote does not swallow the rows after it.
func (s splitter) splitQuoted(line, rest string) (cells []string, size int) {
	strict := s.newReader(rest[:min(len(rest), maxRowSize)])
	cells, err := strict.Read()
	if err == nil {
		return cells, int(strict.InputOffset())
	}
	lenient := s.newReader(strings.TrimRightFunc(line, isPadding))
	lenient.LazyQuotes = true
	cells, err = lenient.Read()
	if err != nil {
		cells = []string{line}
	}
	return cells, min(len(line)+1, len(rest))
}

func (s splitter) newReader(text string) *csv.Reader {
	s.buffer.Reset(strings.NewReader(text))
	r := csv.NewReader(s.buffer)
	if s.sep != wholeLine {
		r.Comma = rune(s.sep[0])
	}
	r.TrimLeadingSpace = s.sep != tab
	return r
}
