package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/sizelimit"
)

const maxListSize = 256 << 20

// A listOptions holds the values of -urls and -column.
type listOptions struct{ source, column string }

// listFlags defines -urls and -column.
func listFlags(flags *flag.FlagSet) *listOptions {
	o := new(listOptions)
	flags.StringVar(&o.source, "urls", "", "read URLs from `LIST`, a list, table or sitemap: a file, a URL, or - for standard input")
	flags.StringVar(&o.column, "column", "", "take a table's URLs from the column with this `NAME` or number")
	return o
}

// readsStdin reports whether loadURLs will read standard input.
func (o *listOptions) readsStdin(args []string) bool {
	return o.source == "-" || o.source == "" && len(args) == 0
}

// A urlForm says which forms of URL a subcommand can use.
type urlForm bool

const (
	wholeURLs urlForm = false
	pathsToo  urlForm = true
)

// A urlList is the URLs that the user gave.
type urlList struct {
	URLs        []string
	FromSitemap bool
}

// loadURLs returns the URLs in args and in the list.
func (a *app) loadURLs(_ context.Context, _ *listOptions, args []string, form urlForm) (urlList, error) {
	urls, err := a.readURLs(args, bool(form))
	return urlList{URLs: urls}, err
}

// readURLs returns the valid URLs among args or, without args, on standard input.
// It names the others and fails for them. Bare paths are valid if paths is set.
func (a *app) readURLs(args []string, paths bool) ([]string, error) {
	var urls []string
	take := func(where, s, problem string) {
		if problem != "" {
			a.fail(fmt.Errorf(`%s"%s" %s`, where, printable.Short(origin.Redact(s), 100), problem))
		} else {
			urls = append(urls, s)
		}
	}
	for _, arg := range args {
		take("", arg, urlProblem(arg, paths))
	}
	if len(args) > 0 {
		return urls, nil
	}

	errNone := errors.New("no URLs; give them as arguments, or one on each line of standard input")
	if a.interactive {
		return nil, errNone
	}
	text, err := io.ReadAll(transform.NewReader(sizelimit.NewReader(a.stdin, maxListSize), unicode.BOMOverride(transform.Nop)))
	if errors.Is(err, sizelimit.ErrExceeded) {
		err = fmt.Errorf("the list of URLs is larger than the limit of %d MiB", maxListSize>>20)
	}
	if err != nil {
		return nil, err
	}

	var columns table
	n, first := 0, true
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		n++
		if strings.Trim(strings.TrimSpace(line), ",;") == "" {
			continue
		}
		line = strings.TrimRight(line, "\n")
		// Of several title rows, the last gives the columns, but only the first is no fault.
		titled := len(urls) == 0 && isTitle(line)
		if titled {
			columns = newTable(line)
		}
		if titled && first {
			a.note(fmt.Sprintf(`line %d: "%s" is not a URL; taken for a title`, n, printable.Short(line, 100)))
		} else {
			url, problem := columns.url(line, paths)
			take(fmt.Sprintf("line %d: ", n), url, problem)
		}
		first = false
	}
	if len(urls) == 0 && a.status != failed {
		return nil, errNone
	}
	return urls, nil
}

// urlProblem says why s cannot be checked, or returns "".
func urlProblem(s string, paths bool) string {
	_, err := origin.Of(s)
	_, later, _ := strings.Cut(strings.Join(strings.Fields(s), " "), " ")
	switch {
	case len(s) > pattern.MaxPath:
		return "is longer than the limit of 16 KiB"
	case strings.Contains(later, "://") || strings.HasPrefix(later, "/") || strings.Contains(s, "\t"):
		return "holds more than one URL or column"
	case strings.HasPrefix(s, "/") && !paths:
		return "is a path; a whole URL is needed to find its site"
	case strings.HasPrefix(s, "/"):
	case !strings.Contains(s, "://"):
		return "is not a URL, which starts with http:// or https://"
	case err != nil:
		return "is not a URL: " + err.Error()
	}
	return ""
}

// isTitle reports whether the first line of a list is words, and no attempt at a URL.
func isTitle(line string) bool {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t,;\"", r) }) {
		host, _, _ := strings.Cut(word, "/")
		if word != "/" && (host == "" || strings.HasSuffix(host, ":") && host != word || strings.Contains(strings.Trim(host, "."), ".")) {
			return false
		}
	}
	return true
}

// A table is the shape of a list that a spreadsheet has saved. The zero value is a
// plain list, where a comma is part of a URL.
type table struct {
	separator rune
	spaced    bool // a space follows it, as in prose; without one it is part of a URL
	width     int  // the title's number of cells
	column    int  // from 1; 0 until the first URL shows it
}

func newTable(title string) table {
	i := strings.IndexAny(title, "\t,;")
	if i < 0 {
		return table{}
	}
	t := table{separator: rune(title[i]), spaced: strings.HasPrefix(title[i+1:], " ")}
	t.width = len(t.cells(title))
	return t
}

func (t *table) cells(line string) []string {
	if t.spaced && !strings.Contains(line, `"`) {
		return strings.Split(line, string(t.separator)+" ")
	}
	r := csv.NewReader(strings.NewReader(line))
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = cmp.Or(t.separator, ','), true, t.spaced
	cells, _ := r.Read()
	return cells
}

// url returns the URL in a line, or else the whole line, and any problem with it.
func (t *table) url(line string, paths bool) (url, problem string) {
	if t.separator == 0 {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, `"`) {
			return line, urlProblem(line, paths)
		}
	}
	cells := t.cells(line)
	if t.separator != 0 && len(cells) > t.width {
		return line, "has more columns than the title; put a URL with a separator in it in quotes"
	}
	if t.column == 0 {
		t.column = 1 + slices.IndexFunc(cells, func(cell string) bool { return urlProblem(strings.TrimSpace(cell), paths) == "" })
	}
	if t.column == 0 || t.column > len(cells) {
		return line, "is not a URL, nor a row with one"
	}
	url = strings.TrimSpace(cells[t.column-1])
	return url, urlProblem(url, paths)
}
