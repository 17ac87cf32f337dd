package urllist

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxProblems is the most bad rows that are reported one by one. A list with
	// more gets a single message.
	maxProblems = 10

	maxFooterRows = 3

	// maxTableLike is the most lines in a row of a plain list that may look like a table.
	maxTableLike = 20
)

// A collector takes the URLs from the rows of a text whose shape is known.
type collector struct {
	shape
	urlChecker

	urls     []string // those that have not been handed on yet
	hasURLs  bool
	titles   int // rows skipped so far above the first URL
	badRows  int
	notes    []error
	problems []error

	// footer holds the rows of words since the last URL of a table. They are
	// problems if another URL follows, and otherwise totals or remarks.
	footer []row

	tableLike      int // how many of the last rows of a plain list look like a table
	firstTableLike row
}

// contradiction returns an error if a row shows that the shape is wrong or in doubt.
// No further row can then be trusted.
func (c *collector) contradiction(r row) error {
	url, isData := r.cell(c.column), r.line > c.header.line
	if isData && !utf8.ValidString(url) && startsAsURL(url) {
		return r.only(c.column).errorf("is not in UTF-8, so it could be read as another URL; open the file and %s", howToSave)
	}
	for i, cell := range r.cells[:min(len(r.cells), len(c.filled))] {
		if c.filled[i] == 0 && isData && url != "" && startsAsURL(cell) {
			return fmt.Errorf("line %d: %w", r.line, errSeveralColumns(c.header, []int{min(i, c.column), max(i, c.column)}))
		}
	}
	if c.hidesRows(r) {
		return r.errorf("has a quote that is closed on line %d, so other rows would be read as a part of one cell; remove the quote if it is a stray one",
			r.line+strings.Count(r.text, "\n"))
	}
	if c.isGuessed && c.startsTable(r) {
		return c.firstTableLike.errorf("seems to start a table within a plain list; put the table in a file of its own, or give -column 0 if each line is one URL")
	}
	return nil
}

// hidesRows reports whether a row of several lines has a line that would be a row with
// another URL if the quotes were not there.
func (c *collector) hidesRows(r row) bool {
	if c.sep == wholeLine || !strings.Contains(r.text, "\n") {
		return false
	}
	text := r.text
	if c.sep == comma || c.sep == semicolon {
		text = strings.ReplaceAll(text, string(c.sep)+" ", " ") // That is prose.
	}
	for line := range strings.SplitSeq(text, "\n") {
		inner := row{cells: strings.Split(line, string(c.sep))}
		url := trim(inner.cell(c.column))
		if startsAsURL(url) && url != r.cell(c.column) && !strings.Contains(url, `"`) && inner.filled() > 1 {
			return true
		}
	}
	return false
}

var (
	headerLine = regexp.MustCompile(`(?i)^([^/]*[\t,;|] *)?(address|url|page) *([\t,;|][^/]*)?$`)
	numberPart = regexp.MustCompile(`[,;|] *[-+]?\d[\d.%]*([,;|]|$)`)
)

// startsTable reports whether a table has been added to a plain list. It has if there is
// a header, or many lines in a row such as "/a.pdf,4500". A query such as "?size=38,40"
// counts neither for nor against that.
func (c *collector) startsTable(r row) bool {
	if c.tableLike == 0 {
		c.firstTableLike = r
	}
	line := r.cells[0]
	if !hasSeparator(line) {
		c.tableLike = 0
		return false
	}
	if !startsAsURL(line) {
		return c.hasURLs && headerLine.MatchString(line)
	}
	if looksLikeTable(line) {
		c.tableLike++
	} else if !strings.Contains(line, "?") {
		c.tableLike = 0
	}
	return c.tableLike > maxTableLike
}

// looksLikeTable reports whether a separator and a number follow the path of a URL.
func looksLikeTable(url string) bool {
	path, _, _ := strings.Cut(url, "?")
	i := strings.IndexAny(path, ",;|")
	return i >= 0 && numberPart.MatchString(path[i:])
}

// add takes the URL from a row, skips the row, or rejects it.
func (c *collector) add(r row) {
	url := r.cell(c.column)
	switch {
	case r.line <= c.header.line:
		if r.hasURL() {
			c.notes = append(c.notes, r.errorf("is above the header, so it is skipped"))
		}
	case slices.Equal(r.cells, c.header.cells), c.hasURLs && isURLTitle(url):
		// Files that were joined repeat their header.
	case r.isCut:
		c.reject(r, errCutRow)
	case c.width > 1 && !r.isSplit() && looksLikeTable(url):
		c.reject(r, errSeveral) // It is a row of a table with another separator.
	case c.width > 1 && r.isPacked(c.sep) && c.holdsRow(r.cells[0]):
		c.reject(r, errPacked)
	case url == "" && slices.Equal(c.urlColumns, []int{c.column}) && r.hasURL():
		c.reject(r, errShifted)
	case url == "" && c.sep != wholeLine:
		// There is no URL in this row to judge.
	case c.sep == spaces && c.column > 0 && !startsAsURL(url) && pathColumn(r.text) == c.column:
		// Nor is there in a log's line for a request such as "OPTIONS *".
	case !c.isOnLastSite(url) && !startsAsURL(url) && r.isWords():
		c.addWords(r)
	case c.isTooWide(r):
		c.reject(r, errWideRow)
	case strings.Contains(url, string(utf8.RuneError)), strings.Contains(url, "???"):
		// Excel writes "?" for each letter that it cannot convert. Real URLs have at most two in a row.
		c.reject(r.only(c.column), errLostBytes)
	default:
		c.addURL(r.only(c.column))
	}
}

// holdsRow reports whether a cell has enough separators for a row of the table, and a URL.
func (c *collector) holdsRow(cell string) bool {
	inner := row{cells: strings.Split(cell, string(c.sep))}
	return len(inner.cells) >= c.width && !inner.isWords()
}

// isTooWide reports whether the separator may have cut the row's URL in two.
func (c *collector) isTooWide(r row) bool {
	if c.sep == wholeLine {
		return r.filled() > 1
	}
	return len(r.cells) > c.width && c.sep != tab && c.sep != spaces
}

// addWords handles a row that has words in place of a URL.
func (c *collector) addWords(r row) {
	switch {
	case !c.hasURLs && c.titles < maxTitleRows:
		c.titles++
		if c.titles == 1 && !isURLTitle(r.cell(c.column)) {
			c.notes = append(c.notes, r.errorf("is not a URL; skipped as a title"))
		}
	case c.hasURLs && c.sep != wholeLine && len(c.footer) < maxFooterRows:
		r.cells = slices.Clone(r.cells)
		c.footer = append(c.footer, r)
	default:
		c.reject(r.only(c.column), errNoScheme)
	}
}

// addURL adds a row whose text is only the URL.
func (c *collector) addURL(r row) {
	if problem := c.problemOf(r.text); problem != nil {
		c.reject(r, problem)
		return
	}
	c.rejectFooter()
	// A copy does not keep the rows around it in memory.
	c.urls, c.hasURLs = append(c.urls, strings.Clone(r.text)), true
}

func (c *collector) reject(r row, problem error) {
	c.rejectFooter()
	c.badRows++
	if c.badRows <= maxProblems {
		c.problems = append(c.problems, r.errorf("%w", problem))
	}
}

// rejectFooter reports the rows that have turned out not to be the table's last.
func (c *collector) rejectFooter() {
	footer := c.footer
	c.footer = nil
	for _, r := range footer {
		c.reject(r.only(c.column), errNoScheme)
	}
}

// finish completes the notes and the problems. It returns an error if the text is no list.
func (c *collector) finish() error {
	for _, r := range c.footer {
		c.notes = append(c.notes, r.errorf("is not a URL; skipped as a footer"))
	}
	switch {
	case c.hasURLs && c.badRows > maxProblems:
		c.problems = []error{fmt.Errorf("skipped %d rows that have no usable URL; the first is %w", c.badRows, c.problems[0])}
	case c.hasURLs:
	case !slices.Contains(c.urlColumns, c.column) && len(c.urlColumns) > 0:
		return fmt.Errorf("column %d has no URLs; try -column %d", c.column+1, c.urlColumns[0]+1)
	case c.badRows == 1:
		return c.problems[0]
	case c.badRows > 1:
		return fmt.Errorf("no row has a URL that can be checked; for example, %w", c.problems[0])
	case c.titles > 0:
		return errors.New("this is not a list of URLs: no line or cell starts with http:// or https://")
	}
	return nil
}
