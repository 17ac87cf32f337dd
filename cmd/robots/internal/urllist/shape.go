package urllist

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file tells a plain list from a table. The start of the text is split by each
// separator in turn, and the sample with the strongest sign of a table wins. If its rows
// could as well be whole URLs, the list is refused.

const (
	// sampleRows is the number of rows from which the shape of a list is found.
	sampleRows = 1000

	// maxTitleRows is the most rows that may stand above the header or, in a list
	// without one, above the first URL. Comments and blank rows are not counted.
	maxTitleRows = 20
)

// A shape says where a list has its URLs.
type shape struct {
	sep    separator
	header row // the zero row if there is none
	column int // from 0
	width  int // the most cells that a row may have

	urlColumns []int // all the columns of a table that have URLs

	// If column was chosen because no other had URLs, filled counts each column's cells
	// in the sample. A column without any may yet have URLs further down.
	filled []int

	isGuessed bool // it is a plain list, and neither a header nor -column says so
}

// A sign is what a sample shows of a table. Each is stronger than the one before.
type sign int

const (
	noSign       sign = iota
	spacedValues      // most rows have values after a space
	splitRows         // most rows are split
	packedRows        // the header and most rows are each in one pair of quotes
	loneTitle         // the header is only the title of the URLs' column, so it is a plain list
	someHeader        // a row of several words stands above rows that are split
	knownHeader       // that row has the title of the URLs' column
)

// A sample is the start of a list, split by one separator.
type sample struct {
	sep    separator
	header row   // the zero row if there is none
	body   []row // the rows below the header
	data   []row // those of them that have a URL
	width  int   // the most common number of cells in data
	widest int   // the largest number of cells in any row
	sign   sign
}

// logLine matches the start of a line in the common or the combined log format.
var logLine = regexp.MustCompile(`^([^\s"]+ ){3,}\[\d\d/\w+/\d{4}:[^]]+\] "`)

// pathColumn returns the column, from 0, where a line of an access log has its path. It
// returns 0 for any other line.
func pathColumn(line string) int { return len(strings.Fields(logLine.FindString(line))) }

// findShape returns the shape of a list that starts with text, given the value of List.Column.
func findShape(text, column string) (shape, error) {
	choice, err := parseColumn(column)
	if err != nil || choice.number == 0 {
		return shape{sep: wholeLine, width: 1}, err
	}

	// Of two that fit equally well the earlier wins, because a table with semicolons
	// has commas in its numbers.
	separators := []separator{tab, semicolon, spacedComma, comma, bar, spaces}
	firstLine, _, _ := strings.Cut(strings.TrimLeftFunc(text, isPadding), "\n")
	if sep, ok := separatorHint(firstLine); ok {
		separators = []separator{sep}
	} else if i := pathColumn(firstLine); i > 0 {
		separators = []separator{spaces}
		if !choice.isGiven() {
			choice.number = i + 1
		}
	}
	isKnownTable := choice.isGiven() || len(separators) == 1

	var best sample
	for _, sep := range separators {
		s := takeSample(text, sep, choice)
		if s.sign = s.findSign(choice, isKnownTable); s.sign < someHeader {
			s.header = row{}
		}
		if s.sign > best.sign || s.sign == best.sign && s.fitting() > best.fitting() {
			best = s
		}
	}

	isPlain := best.sign == noSign || best.sign == loneTitle
	switch {
	case best.sign == packedRows:
		return shape{}, best.data[0].errorf("%w, or give -column 0 if each line is one URL", errPacked)
	case choice.title != "" && best.sign != knownHeader && best.sign != loneTitle:
		return shape{}, errNoSuchTitle(choice.title, best.header)
	case isPlain && choice.number > 1:
		return shape{}, fmt.Errorf("-column is %d, but the list has only one column", choice.number)
	case isPlain:
		return shape{sep: wholeLine, width: 1, isGuessed: best.sign == noSign}, nil
	case !isKnownTable && best.couldBeWholeURLs():
		example := best.data[slices.IndexFunc(best.data, row.isSplit)]
		return shape{}, example.errorf("may be one URL, or columns separated by %q; "+
			"give -column %d if it is columns, or -column 0 if each line is one URL", best.sep, example.urlColumn()+1)
	}
	return best.shape(choice)
}

func takeSample(text string, sep separator, choice columnChoice) sample {
	s := sample{sep: sep}
	for r := range (&window{text: text}).rows(sep) {
		r.cells, s.widest = slices.Clone(r.cells), max(s.widest, len(r.cells))
		if s.body = append(s.body, r); len(s.body) == sampleRows {
			break
		}
	}
	if i := findHeader(s.body, choice); i >= 0 {
		s.header, s.body = s.body[i], s.body[i+1:]
	}

	widths := make(map[int]int)
	for _, r := range s.body {
		if r.hasURL() {
			s.data = append(s.data, r)
			if widths[len(r.cells)]++; widths[len(r.cells)] > widths[s.width] {
				s.width = len(r.cells)
			}
		}
	}
	return s
}

// findHeader returns the place of the row that names the columns, or -1.
func findHeader(all []row, choice columnChoice) int {
	all = all[:min(len(all), maxTitleRows+1)]

	// The row with the title of the URLs' column is the header, unless it has data above
	// it. One row there may have the site's URL, if it is not like the rows of the table.
	var withURL []row
	for i, r := range all {
		place := slices.IndexFunc(r.cells, choice.names)
		isLikeData := func(above row) bool { return startsAsURL(above.cell(place)) && above.filled() >= min(r.filled(), 2) }
		if r.hasURL() {
			withURL = append(withURL, r)
		} else if place >= 0 && len(withURL) <= 1 && !slices.ContainsFunc(withURL, isLikeData) {
			return i
		}
	}

	// Otherwise it is the fullest row of words above the first URL, or the last of those.
	header := -1
	for i, r := range all {
		switch {
		case r.hasURL() && !isSiteTitle(r, all[i+1:]):
			return header
		case r.hasURL():
			header = -1
		case r.isWords() && (header < 0 || r.filled() >= all[header].filled()):
			header = i
		}
	}
	return header
}

// isSiteTitle reports whether a row with a URL is a title such as "Site:,https://example.com".
// A header then follows, and below it the URLs are in another column.
func isSiteTitle(title row, below []row) bool {
	i := slices.IndexFunc(below, row.hasURL)
	return i > 0 && below[i-1].filled() > 1 && below[i-1].isWords() && !startsAsURL(title.cell(below[i].urlColumn()))
}

// count returns the number of data rows that pass a test.
func (s sample) count(test func(row) bool) int {
	n := 0
	for _, r := range s.data {
		if test(r) {
			n++
		}
	}
	return n
}

func (s sample) most(test func(row) bool) bool { return 2*s.count(test) > len(s.data) }

func (s sample) countWidth(width int) int {
	return s.count(func(r row) bool { return len(r.cells) == width })
}

// fitting returns the number of data rows that are as wide as the header, or else as most others.
func (s sample) fitting() int { return s.countWidth(cmp.Or(len(s.header.cells), s.width)) }

// findSign returns the strongest sign of a table that the sample has.
func (s sample) findSign(choice columnChoice, isKnownTable bool) sign {
	hasTitle := slices.ContainsFunc(s.header.cells, choice.names)
	// A title in prose, such as "Pages, to check", is no header for "/a,b".
	isProse := s.sep == comma && strings.Count(s.header.text, ", ") == strings.Count(s.header.text, ",")
	isPacked := func(r row) bool { return r.isPacked(s.sep) }
	isRegular := 10*s.countWidth(s.width) >= 9*len(s.data)
	switch {
	case s.sep == spaces && s.most(row.isSplit) && (s.most(hasValue) || choice.number > 1):
		return spacedValues
	case s.sep == spaces:
		return noSign
	case hasTitle && s.header.isSplit():
		return knownHeader
	case hasTitle && choice.number <= 1:
		return loneTitle
	case s.header.isSplit() && !isProse && s.count(row.isSplit) > 0:
		return someHeader
	case isPacked(s.header) && s.most(isPacked):
		return packedRows
	case s.most(row.isSplit) && (isKnownTable || s.sep == tab || isRegular || s.most(hasValue)):
		return splitRows
	}
	return noSign
}

var numberCell = regexp.MustCompile(`^[-+]?[\d.,:%-]+$`)

// hasValue reports whether a row has something that a URL rarely has after a
// separator: a number, an empty cell or several words.
func hasValue(r row) bool {
	isValue := func(cell string) bool {
		return !startsAsURL(cell) && (cell == "" || numberCell.MatchString(cell) || strings.Contains(cell, " "))
	}
	return r.isSplit() && (strings.Contains(trim(r.text), "  ") || slices.ContainsFunc(r.cells, isValue))
}

// couldBeWholeURLs reports whether the rows of a table could as well be URLs that
// contain the separator.
func (s sample) couldBeWholeURLs() bool {
	switch {
	case s.sep == tab || s.sign == knownHeader:
		return false
	case s.sign == someHeader:
		return !s.most(row.isSplit) // The header may be a title.
	case s.sign == splitRows:
		return s.sep != spacedComma && s.count(func(r row) bool { return r.filled() > 1 && startsAsURL(trim(r.text)) }) > 0
	}
	return true
}

// shape returns the shape of a sample that is a table.
func (s sample) shape(choice columnChoice) (shape, error) {
	withURLs, filled := s.urlColumns()
	column, err := s.chooseColumn(choice, withURLs)
	if err != nil {
		return shape{}, err
	}
	if choice.isGiven() || isURLTitle(s.header.cell(column)) {
		filled = nil
	}
	width := len(s.header.cells)
	// Some tools end every row but the header with a separator.
	endsEmpty := func(r row) bool { return len(r.cells) == width+1 && r.cells[width] == "" }
	if width == 0 || len(s.data) > 1 && s.count(endsEmpty) == len(s.data) {
		width = s.width
	}
	return shape{sep: s.sep, header: s.header, column: column, width: width, urlColumns: withURLs, filled: filled}, nil
}
