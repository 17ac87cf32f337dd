package sitemap

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"net/http"

	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/status"
)

// The limits of one [Walk].
const (
	// MaxDepth is the length of the longest chain of files that is followed. An
	// index and the sitemaps that it lists are a chain of two.
	MaxDepth = 5

	// MaxFiles is the number of sitemaps that are read. It is twice what one index
	// may list.
	MaxFiles = 100_000

	// maxURLBytes limits the total length of their URLs, which are held in memory.
	maxURLBytes = 32 << 20
)

var (
	errTooDeep      = fmt.Errorf("%w: the limit is %d files in a chain", ErrTooDeep, MaxDepth)
	errTooManyFiles = fmt.Errorf("%w: the limit is %d files, or %d MiB of their URLs", ErrTooManyFiles, MaxFiles, maxURLBytes>>20)
)

// Walk downloads the sitemaps at urls and yields the pages that they list. It
// follows indexes and reads each file once. A page that is listed twice is
// yielded twice. If client is nil, Walk uses [http.DefaultClient].
//
// An error concerns one file and does not end the walk. It is an [*Error] if the
// file could not be read to its end, and a [*Warning] if the file was read but has
// a fault. Either comes after that file's entries. When ctx is done, the last item
// is an Error with ctx's error.
//
// Each file is downloaded whole before its entries are yielded, so the loop may
// take its time and may use the same client. All but the first MiB of the file is
// kept in a temporary file meanwhile.
//
// An index may list sitemaps on any host, and Walk requests them through client.
// If client's transport is a fetch.Client, it keeps a public index from leading to
// a private address. Other clients have no such protection.
func Walk(ctx context.Context, client *http.Client, urls ...string) iter.Seq2[Entry, error] {
	return Walker{Client: client}.Walk(ctx, urls...)
}

// A Walker is a [Walk] with options. The zero Walker is ready to use.
type Walker struct {
	// Client makes the requests. If it is nil, [http.DefaultClient] is used.
	Client *http.Client

	// Follow reports whether to read a sitemap that an index lists. If it is nil, all
	// are read. The entry's LastMod is zero if the index gives no date.
	Follow func(child Entry) bool
}

// Walk is like the function [Walk].
func (w Walker) Walk(ctx context.Context, urls ...string) iter.Seq2[Entry, error] {
	return w.walk(ctx, urls, false)
}

// WalkSite walks the sitemaps of the site that has the page siteURL. The named
// sitemaps are those of the site's robots.txt. If there are none, WalkSite tries
// /sitemap.xml and /sitemap_index.xml. It is no error if these two are missing or
// are ordinary HTML pages.
func (w Walker) WalkSite(ctx context.Context, siteURL string, named ...string) iter.Seq2[Entry, error] {
	if len(named) > 0 {
		return w.Walk(ctx, named...)
	}
	site, err := origin.OfHTTP(siteURL)
	if err != nil {
		return func(yield func(Entry, error) bool) {
			yield(Entry{}, &Error{Sitemap: origin.Redact(siteURL), Err: err})
		}
	}
	return w.walk(ctx, []string{site + "/sitemap.xml", site + "/sitemap_index.xml"}, true)
}

func (w Walker) walk(ctx context.Context, urls []string, areGuesses bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		w := &walk{Walker: w, yield: yield, requested: make(map[fileKey]bool)}
		for _, url := range urls {
			w.report(url, w.enqueue(queuedFile{url: url, depth: 1, isGuess: areGuesses}))
		}
		for len(w.queue) > 0 && !w.isOver {
			file := w.queue[0]
			w.queue = w.queue[1:]
			err := w.visit(ctx, file)
			if err != nil && ctx.Err() != nil {
				w.report(file.url, ctx.Err())
				return
			}
			w.report(file.url, err)
		}
	}
}

// A walk is the state of one Walk. It goes breadth first, so a file is reached
// by its shortest chain.
type walk struct {
	Walker
	yield  func(Entry, error) bool
	isOver bool // yield has returned false

	queue     []queuedFile
	requested map[fileKey]bool // false for a file that is still in the queue
	files     int
	urlBytes  int
}

type queuedFile struct {
	url      string
	depth    int
	listedBy string // the origin of the index that lists it, or "" if the caller gave it
	isGuess  bool   // nobody has said that it exists
}

// A fileKey identifies a file. It is a hash, so that a long URL to which a site
// redirects is not kept.
type fileKey [sha256.Size]byte

// keyOf returns the same key for all spellings of a URL's origin.
func keyOf(url string) fileKey {
	if site, err := origin.Of(url); err == nil {
		path, query := origin.PathAndQuery(url)
		url = site + cmp.Or(path, "/") + query
	}
	return sha256.Sum256([]byte(url))
}

// enqueue adds a file to the queue, unless it is known already or breaks a limit.
func (w *walk) enqueue(file queuedFile) error {
	key := keyOf(file.url)
	if _, known := w.requested[key]; known {
		return nil
	}
	if file.depth > MaxDepth {
		return errTooDeep
	}
	if w.files == MaxFiles || w.urlBytes+len(file.url) > maxURLBytes {
		return errTooManyFiles
	}
	w.files++
	w.urlBytes += len(file.url)
	w.requested[key] = false
	w.queue = append(w.queue, file)
	return nil
}

// visit downloads one file and yields its pages and warnings. It returns the reason if
// it could not read the file to its end.
func (w *walk) visit(ctx context.Context, file queuedFile) error {
	key := keyOf(file.url)
	if w.requested[key] {
		return nil // another file redirected to this one
	}
	w.requested[key] = true

	if file.listedBy != "" {
		ctx = httpmsg.WithNamedBy(ctx, file.listedBy)
	}
	resp, body, err := get(ctx, cmp.Or(w.Client, http.DefaultClient), file.url) //nolint:bodyclose // get has read and closed it
	if code, ok := errors.AsType[statusError](err); ok && file.isGuess && status.IsMissing(int(code)) {
		return nil
	}
	if err != nil {
		return err
	}
	defer body.Close()
	finalURL := cmp.Or(httpmsg.URL(resp.Request), file.url)
	reader, err := newReader(httpmsg.NewBody(resp.Header, body, MaxSize), file.url, finalURL)
	if file.isGuess && errors.Is(err, ErrHTML) && isOrdinaryPage(resp, body.Head) {
		return nil // Many sites answer any path with a page.
	}
	if err != nil {
		return err
	}
	if finalKey := keyOf(finalURL); finalKey != key {
		if w.requested[finalKey] {
			return nil // it redirects to a file that has been read
		}
		w.requested[finalKey] = true
	}
	site, _ := origin.Of(finalURL)
	return w.read(ctx, file, site, reader)
}

// read yields the pages of a file that site has served, and then its warnings.
func (w *walk) read(ctx context.Context, file queuedFile, site string, reader *Reader) error {
	var readErr, limitErr error
	for entry, err := range reader.Entries() {
		if readErr = cmp.Or(ctx.Err(), err); readErr != nil {
			break
		}
		if !entry.IsSitemap {
			w.emit(entry, nil)
		} else if w.Follow == nil || w.Follow(entry) {
			limitErr = cmp.Or(limitErr, w.enqueue(queuedFile{url: entry.URL, depth: file.depth + 1, listedBy: site}))
		}
		if w.isOver {
			return nil
		}
	}
	for _, warning := range reader.Warnings() {
		w.emit(Entry{}, warning)
	}
	w.report(file.url, limitErr)
	return readErr
}

// emit yields an item, unless the caller has left its loop.
func (w *walk) emit(entry Entry, err error) { w.isOver = w.isOver || !w.yield(entry, err) }

// report yields an Error about the file at url, if err is not nil.
func (w *walk) report(url string, err error) {
	if err != nil {
		code, _ := errors.AsType[statusError](err)
		w.emit(Entry{}, &Error{Sitemap: origin.Redact(url), Status: int(code), Err: err})
	}
}
