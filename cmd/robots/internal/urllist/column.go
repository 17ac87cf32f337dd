package urllist

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A columnChoice is the parsed value of Options.Column.
type columnChoice struct {
	title  string
	number int // from 1; 0 for the whole line; -1 if no number is given
}

func parseColumn(value string) (columnChoice, error) {
	value = trim(value)
	number, err := strconv.Atoi(value)
	if err != nil {
		return columnChoice{title: value, number: -1}, nil //nolint:nilerr // It is a title.
	}
	if number < 0 {
		return columnChoice{}, errors.New("-column must be a title, or a number from 1")
	}
	return columnChoice{number: number}, nil
}

func (c columnChoice) isGiven() bool     { return c.title != "" || c.number >= 0 }
func (c columnChoice) isWholeLine() bool { return c.number == 0 }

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

// urlColumns returns the columns in which most of the filled cells are URLs or,
// if there are none, the columns with any URL.
func (s sample) urlColumns() []int {
	var urls, filled []int // by column
	for _, r := range s.body {
		for i, cell := range r.cells {
			if i == len(urls) {
				urls, filled = append(urls, 0), append(filled, 0)
			}
			if cell != "" {
				filled[i]++
			}
			// A mistyped URL counts, but a column of domain names does not.
			if strings.Contains(cell, "/") && isMeantAsURL(cell) {
				urls[i]++
			}
		}
	}
	var mostly, some []int
	for i := range urls {
		if urls[i] == 0 {
			continue
		}
		some = append(some, i)
		if 2*urls[i] >= filled[i] || isURLTitle(s.header.cell(i)) {
			mostly = append(mostly, i)
		}
	}
	if len(mostly) > 0 {
		return mostly
	}
	return some
}

// chooseColumn returns the column to read, from 0.
func (s sample) chooseColumn(choice columnChoice, withURLs []int) (int, error) {
	if choice.number > 0 {
		width := max(len(s.header.cells), s.usualWidth())
		if choice.number > width {
			return 0, fmt.Errorf("-column is %d, but the table has only %d columns", choice.number, width)
		}
		return choice.number - 1, nil
	}

	var named, namedWithURLs []int
	for i, title := range s.header.cells {
		if !choice.names(title) {
			continue
		}
		named = append(named, i)
		if _, ok := slices.BinarySearch(withURLs, i); ok {
			namedWithURLs = append(namedWithURLs, i)
		}
	}
	// A column called "Page" may hold page titles, so a usual title is not enough.
	candidates := namedWithURLs
	if len(candidates) == 0 && choice.title == "" {
		candidates = withURLs
	}
	if len(candidates) == 0 {
		candidates = named
	}
	switch len(candidates) {
	case 0:
		return 0, errors.New("no column has URLs")
	case 1:
		return candidates[0], nil
	}
	return 0, errSeveralColumns(s.header, candidates)
}

func errSeveralColumns(header row, columns []int) error {
	return fmt.Errorf("several columns have URLs: %s; choose one with -column", describe(header, columns))
}

// blankColumns tells for each column of the header whether all its cells are empty.
func (s sample) blankColumns() []bool {
	isBlank := slices.Repeat([]bool{true}, len(s.header.cells))
	for _, r := range s.body {
		for i, cell := range r.cells[:min(len(r.cells), len(isBlank))] {
			isBlank[i] = isBlank[i] && cell == ""
		}
	}
	return isBlank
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

// errNoSuchTitle lists the titles that the table does have.
func errNoSuchTitle(choice columnChoice, samples []sample) error {
	s, hasHeader := best(samples, func(s sample) int { return s.scoreWithHeader(columnChoice{number: -1}) })
	if !hasHeader {
		return fmt.Errorf("no column has the title %s; give -column a number", quote(choice.title))
	}
	all := make([]int, len(s.header.cells))
	for i := range all {
		all[i] = i
	}
	return fmt.Errorf("no column has the title %s; -column can be %s", quote(choice.title), describe(s.header, all))
}
