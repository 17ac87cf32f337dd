// Package urllist streams the lists of URLs that people have: plain lists, tables
// that a spreadsheet or an SEO tool has saved, access logs and sitemaps.
//
// A misread list gives wrong verdicts that look right. The line
//
//	https://example.com/a.pdf,4500,5
//
// is a valid URL, and "Disallow: /*.pdf$" does not match it. So where the start of a
// file can be read in two ways, a List does not guess: it fails and names the -column
// flag. If a later row contradicts the start, it stops there with an error.
package urllist

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"slices"

	"golang.org/x/text/transform"

	"github.com/robots/robots/cmd/robots/internal/download"
	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
)

var (
	// ErrHTML means that the file is an HTML page.
	ErrHTML = errors.New("this is an HTML page, not a list of URLs or a sitemap")

	// ErrEmpty means that the file has no URLs, and no fault that explains it.
	ErrEmpty = errors.New("the list has no URLs")
)

const howToSave = `save it as "CSV UTF-8"`

// A List is the URLs that the user gave: first the arguments, then those of the source.
// Its memory does not grow with their number. It can be read once.
type List struct {
	Arguments []string // they have passed Check
	Source    string   // a file, a URL, "-" for Stdin, or "" for none

	// Column is the title of the column that has the URLs, or its number from 1.
	// "0" means that each whole line is a URL. If it is empty, the column is found.
	Column string

	// Paths is true if a path such as /cart is accepted in place of a whole URL.
	Paths bool

	Stdin io.Reader
	Net   *download.Client

	Note func(string) // gets what was skipped without the loss of a URL
	Fail func(error)  // gets the parts of the list that could not be read

	// SitemapProblem, if it is set, gets each *sitemap.Error and *sitemap.Warning in
	// place of Note and Fail.
	SitemapProblem func(error)

	err       error
	hasURLs   bool // the source has given a URL
	isSitemap bool
	hasLosses bool // a part of a sitemap could not be read
	messages  int  // about sitemaps
}

// Err returns the error that ended URLs early, if any.
func (l *List) Err() error { return l.err }

// IsSitemap reports whether the source has turned out to be a sitemap in XML, or a feed.
func (l *List) IsSitemap() bool { return l.isSitemap }

// URLs yields the URLs until ctx ends. If the source is ambiguous or of the wrong kind,
// it yields none, not even the arguments. Call Err afterwards.
func (l *List) URLs(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		put := func(url string) bool { return ctx.Err() == nil && yield(url) }
		if l.Source == "" {
			emitAll(l.Arguments, put)
			return
		}
		err := l.read(ctx, func(url string) bool {
			isFirst := !l.hasURLs
			l.hasURLs = true
			return (!isFirst || emitAll(l.Arguments, put)) && put(url)
		})
		if err == nil && !l.hasURLs && l.hasLosses {
			emitAll(l.Arguments, put)
		} else if err == nil && !l.hasURLs {
			err = ErrEmpty
		}
		if err != nil && l.Source != "-" {
			err = fmt.Errorf("%s: %w", origin.Redact(l.Source), err)
		}
		l.err = cmp.Or(ctx.Err(), err)
	}
}

// emitAll passes the URLs to emit, and reports whether that wants more.
func emitAll(urls []string, emit func(string) bool) bool {
	return !slices.ContainsFunc(urls, func(url string) bool { return !emit(url) })
}

// maxCollected limits the bytes of all the URLs that Collect returns.
const maxCollected = 256 << 20

// Collect returns all the URLs, for a job that needs them at once.
func (l *List) Collect(ctx context.Context) ([]string, error) {
	var urls []string
	size := 0
	for url := range l.URLs(ctx) {
		if size += len(url); size > maxCollected {
			return nil, fmt.Errorf("the URLs of the list are together larger than the limit of %d MiB", maxCollected>>20)
		}
		urls = append(urls, url)
	}
	return urls, l.err
}

// read passes each URL of the source to emit, until that returns false.
func (l *List) read(ctx context.Context, emit func(string) bool) error {
	file, location, err := l.open(ctx)
	if err != nil {
		return err
	}
	defer file.Close()

	const enough = 64 << 10
	body := httpmsg.NewBody(nil, file, math.MaxInt)
	r := bufio.NewReaderSize(body, enough)
	head, _ := r.Peek(enough) // A Body returns its error again.
	head, _, _ = transform.Bytes(content.Decoder(), head)
	switch {
	case bytes.HasPrefix(bytes.TrimLeftFunc(head, isPadding), []byte("<")):
		return l.readSitemap(ctx, r, location, emit)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return errors.New("this is an Excel workbook or a ZIP archive, not a list of URLs; " + howToSave)
	case bytes.HasPrefix(head, []byte("%PDF-")):
		return errors.New("this is a PDF document, not a list of URLs")
	case slices.Contains(head[:min(len(head), 1024)], 0):
		return errors.New("this is not text in UTF-8; if it is a list of URLs, " + howToSave)
	}
	body.Strict = true
	return l.readText(content.Text(r), emit)
}

// open returns the source, and its URL after redirects if it was downloaded.
func (l *List) open(ctx context.Context) (file io.ReadCloser, location string, err error) {
	if l.Source == "-" {
		return io.NopCloser(l.Stdin), "", nil
	}
	if _, _, isURL := origin.Split(l.Source); isURL {
		return l.Net.List(ctx, l.Source)
	}
	file, err = os.Open(l.Source)
	return file, "", errors.Unwrap(err) // without the name, which the caller adds
}
