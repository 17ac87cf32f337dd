package urllist

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A columnChoice is the parsed value of List.Column.
type columnChoice struct {
	title  string
	number int // from 1; 0 for the whole line; -1 if no number is given
}

func parseColumn(value string) (columnChoice, error) {
	number, err := strconv.Atoi(trim(value))
	if err != nil {
		return columnChoice{title: trim(value), number: -1}, nil //nolint:nilerr // It is a title.
	}
	if number < 0 {
		return columnChoice{}, errors.New("-column must be a title, or a number from 1")
	}
	return columnChoice{number: number}, nil
}

func (c columnChoice) isGiven() bool { return c.title != "" || c.number >= 0 }

// names reports whether a cell is the title to look for in a header: the given
// one, or else any of the usual ones.
func (c columnChoice) names(cell string) bool {
	if c.title != "" {
		return strings.EqualFold(cell, c.title)
	}
	return isURLTitle(cell)
}

// isURLTitle reports whether a title marks the column that is meant, even if other
// columns have URLs too.
func isURLTitle(title string) bool {
	return strings.EqualFold(title, "Address") || strings.EqualFold(title, "URL") || strings.EqualFold(title, "Page")
}

// urlColumns returns the columns in which most of the filled cells are URLs or, if there
// are none, the columns with any URL. It also returns the number of filled cells in each column.
func (s sample) urlColumns() (columns, filled []int) {
	urls, filled := make([]int, s.widest), make([]int, s.widest)
	for _, r := range s.body {
		for i, cell := range r.cells {
			if cell != "" {
				filled[i]++
			}
			// A mistyped URL counts, but a column of domain names does not.
			if strings.Contains(cell, "/") && isMeantAsURL(cell) {
				urls[i]++
			}
		}
	}
	return bestColumns(s.widest,
		func(i int) bool { return urls[i] > 0 && (2*urls[i] >= filled[i] || isURLTitle(s.header.cell(i))) },
		func(i int) bool { return urls[i] > 0 }), filled
}

// bestColumns returns the columns that pass the first of the tests that any column passes.
func bestColumns(width int, tests ...func(int) bool) (columns []int) {
	for _, test := range tests {
		for i := range width {
			if test(i) {
				columns = append(columns, i)
			}
		}
		if columns != nil {
			break
		}
	}
	return columns
}

// chooseColumn returns the column to read, from 0.
func (s sample) chooseColumn(choice columnChoice, withURLs []int) (int, error) {
	if width := max(len(s.header.cells), s.width); choice.number > width {
		return 0, fmt.Errorf("-column is %d, but the table has only %d columns", choice.number, width)
	}
	if choice.number > 0 {
		return choice.number - 1, nil
	}

	isNamed := func(i int) bool { return choice.names(s.header.cell(i)) }
	hasURLs := func(i int) bool {
		_, ok := slices.BinarySearch(withURLs, i)
		return ok
	}
	// A column called "Page" may hold page titles, so a usual title is not enough.
	columns := bestColumns(s.widest,
		func(i int) bool { return hasURLs(i) && isNamed(i) },
		func(i int) bool { return hasURLs(i) && choice.title == "" },
		isNamed)
	switch len(columns) {
	case 0:
		return 0, errors.New("no column has URLs")
	case 1:
		return columns[0], nil
	}
	return 0, errSeveralColumns(s.header, columns)
}

func errSeveralColumns(header row, columns []int) error {
	return fmt.Errorf("several columns have URLs: %s; choose one with -column", describe(header, columns))
}

// errNoSuchTitle lists the titles that the table does have.
func errNoSuchTitle(title string, header row) error {
	if header.cells == nil {
		return fmt.Errorf("no column has the title %s; give -column a number", quote(title))
	}
	all := bestColumns(len(header.cells), func(int) bool { return true })
	return fmt.Errorf("no column has the title %s; -column can be %s", quote(title), describe(header, all))
}

// describe lists some columns by number and title.
func describe(header row, columns []int) string {
	const most = 12
	var names []string
	for _, i := range columns[:min(len(columns), most)] {
		name := strconv.Itoa(i + 1)
		if title := header.cell(i); title != "" {
			name += " " + quote(title)
		}
		names = append(names, name)
	}
	if len(columns) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
