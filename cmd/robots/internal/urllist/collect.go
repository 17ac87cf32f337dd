package urllist

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxProblems is the most bad rows that are reported one by one. A list with more
// gets a single message.
const maxProblems = 10

// A collector builds a List from the rows of a text.
type collector struct {
	shape
	paths bool

	list    List
	titles  int // rows skipped so far above the first URL
	badRows int

	// footer holds the rows of words since the last URL of a table. They are
	// problems if another URL follows, and otherwise totals or remarks.
	footer []row
}

const maxFooterRows = 3

var errNoURLRow = errors.New("this is not a list of URLs: no line or cell starts with http:// or https://")

// collect takes the URLs from a text of a known shape.
func collect(text string, s shape, paths bool) (*List, error) {
	c := &collector{shape: s, paths: paths}
	for r := range rows(text, s.sep) {
		// One such cell shows that the whole file is in another encoding.
		if url := r.cell(s.column); r.line > s.header.line && startsAsURL(url) && !utf8.ValidString(url) {
			return nil, fmt.Errorf("line %d: %s is not in UTF-8, so it could be read as another URL; open the file and %s",
				r.line, quote(url), howToSave)
		}
		if err := c.checkBlankColumns(r); err != nil {
			return nil, err
		}
		c.add(r)
	}
	return c.finish()
}

// checkBlankColumns refuses a table whose second column of URLs starts below the sample.
func (c *collector) checkBlankColumns(r row) error {
	for i, cell := range r.cells[:min(len(r.cells), len(c.isBlank))] {
		if c.isBlank[i] && r.line > c.header.line && startsAsURL(cell) && r.cell(c.column) != "" {
			return errSeveralColumns(c.header, []int{min(i, c.column), max(i, c.column)})
		}
	}
	return nil
}

func (c *collector) add(r row) {
	url := r.cell(c.column)
	switch {
	case r.line <= c.header.line:
		if r.hasURL() {
			c.note(r, "is above the header, so it is skipped")
		}
	case slices.Equal(r.cells, c.header.cells), len(c.list.URLs) > 0 && isURLTitle(url):
		// Files that were joined repeat their header.
	case len(r.text) > maxRowSize:
		c.reject(r, r.text, errTooLong)
	case c.isPacked(r):
		c.reject(r, r.text, errPacked)
	case url == "" && slices.Equal(c.urlColumns, []int{c.column}) && r.hasURL():
		c.reject(r, r.text, errShifted)
	case url == "" && c.sep != wholeLine:
		// There is no URL in this row to judge.
	case !startsAsURL(url) && r.isWords():
		c.addWords(r)
	case c.isTooWide(r):
		c.reject(r, r.text, errWideRow)
	default:
		c.addURL(r, url)
	}
}

// isPacked reports whether a row of a table has all its cells in its first cell.
func (c *collector) isPacked(r row) bool {
	if c.width == 1 || len(r.cells) > 1 {
		return false
	}
	inner := strings.Split(r.cells[0], string(c.sep))
	return len(inner) >= c.width && slices.ContainsFunc(inner, isMeantAsURL)
}

// isTooWide reports whether the separator may have cut the row's URL in two.
func (c *collector) isTooWide(r row) bool {
	switch c.sep {
	case tab, spaces:
		return false
	case wholeLine:
		return r.filled() > 1
	}
	return len(r.cells) > c.width
}

// addWords handles a row that has words in place of a URL.
func (c *collector) addWords(r row) {
	isAboveURLs := len(c.list.URLs) == 0
	switch {
	case isAboveURLs && c.titles < maxTitleRows:
		c.titles++
		if c.titles == 1 && !isURLTitle(r.cell(c.column)) {
			c.note(r, "is not a URL; skipped as a title")
		}
	case !isAboveURLs && c.sep != wholeLine && len(c.footer) < maxFooterRows:
		c.footer = append(c.footer, r)
	default:
		c.reject(r, r.cell(c.column), errNoScheme)
	}
}

func (c *collector) addURL(r row, url string) {
	problem := problemOf(url, c.paths)
	if problem == nil && hasLostLetters(url) {
		problem = errLostBytes
	}
	if problem != nil {
		c.reject(r, url, problem)
		return
	}
	c.rejectFooter()
	// A copy does not keep a large table in memory.
	c.list.URLs = append(c.list.URLs, strings.Clone(url))
}

func (c *collector) note(r row, what string) {
	c.list.Notes = append(c.list.Notes, fmt.Sprintf("line %d: %s %s", r.line, quote(r.text), what))
}

// reject reports a row, of which it quotes text.
func (c *collector) reject(r row, text string, problem error) {
	c.rejectFooter()
	c.badRows++
	if c.badRows <= maxProblems {
		c.list.Problems = append(c.list.Problems, fmt.Errorf("line %d: %s %w", r.line, quote(text), problem))
	}
}

// rejectFooter reports the rows that have turned out not to be the table's last.
func (c *collector) rejectFooter() {
	footer := c.footer
	c.footer = nil
	for _, r := range footer {
		c.reject(r, r.cell(c.column), errNoScheme)
	}
}

func (c *collector) finish() (*List, error) {
	for _, r := range c.footer {
		c.note(r, "is not a URL; skipped as a footer")
	}
	list := &c.list
	switch {
	case len(list.URLs) == 0 && !slices.Contains(c.urlColumns, c.column) && len(c.urlColumns) > 0:
		return nil, fmt.Errorf("column %d has no URLs; try -column %d", c.column+1, c.urlColumns[0]+1)
	case len(list.URLs) == 0 && c.badRows == 1:
		return nil, list.Problems[0]
	case len(list.URLs) == 0 && c.badRows > 1:
		return nil, fmt.Errorf("no row has a URL that can be checked; for example, %w", list.Problems[0])
	case len(list.URLs) == 0 && c.titles > 0:
		return nil, errNoURLRow
	case c.badRows > maxProblems:
		list.Problems = []error{fmt.Errorf("skipped %d rows that have no usable URL; the first is %w", c.badRows, list.Problems[0])}
	}
	return list, nil
}
