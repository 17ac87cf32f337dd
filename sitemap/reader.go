package sitemap

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/printable"
)

// The limits of the protocol. A file that breaks them is read, with a Warning.
const (
	protocolMaxURLs      = 50_000
	protocolMaxBytes     = 50 << 20
	protocolMaxURLLength = 2047
)

// A Form is the format of a sitemap.
type Form string

// The forms.
const (
	URLSet Form = "urlset" // XML that lists pages
	Index  Form = "index"  // XML that lists other sitemaps
	Text   Form = "text"   // one URL on each line
	Feed   Form = "feed"   // RSS or Atom
)

// A rawEntry is an entry as the file has it, before its URL is checked. A parser
// uses its memory again for the next entry.
type rawEntry struct {
	Entry
	base      baseURL
	syntax    urlSyntax
	permalink string
	links     []byte // in the format of Alternates

	hasURL    bool // it has a field for its URL, which may be empty
	isLoose   bool // URL is the text of an entry that has no loc element
	isDamaged bool // a part of URL is missing
}

// A Reader streams the entries of one sitemap. Its memory does not grow with the
// number of entries. Create one with [NewReader].
type Reader struct {
	form   Form
	next   func() (*rawEntry, error) // returns io.EOF after the last entry; nil once it has failed or ended
	err    error                     // why next is nil, if it failed
	source source

	location string   // for Entry.Sitemap and messages
	ownHosts []string // the hosts that are not reported as OtherHost
	hosts    hostCache

	entries  int
	warnings []Warning
}

// NewReader reads the start of a sitemap and tells its form. The location is the
// file's URL. It is used to resolve relative URLs and to warn of other hosts, and
// may be "" for a local file.
//
// If the file has none of the forms, the error matches [ErrNotSitemap]. It may
// also be one of those that [Reader.Entries] gives.
func NewReader(r io.Reader, location string) (*Reader, error) {
	body, hasOwnLimit := r.(*httpmsg.Body) // The command sets none for a local file.
	if !hasOwnLimit {
		body = httpmsg.NewBody(nil, r, MaxSize)
	}
	return newReader(body, location, location)
}

// newReader opens a file that was requested at location and found at finalURL.
func newReader(body *httpmsg.Body, location, finalURL string) (*Reader, error) {
	r := &Reader{source: source{body: body}, location: origin.Redact(location)}
	for _, url := range []string{location, finalURL} {
		if host, ok := r.hosts.hostOf(url); ok {
			r.ownHosts = append(r.ownHosts, host)
		}
	}
	base := baseOf(finalURL)

	text, err := openText(&r.source)
	if isEOF(err) {
		return nil, fmt.Errorf("%w: it is empty", ErrNotSitemap)
	}
	if err != nil {
		return nil, err
	}
	if string(text.peek(1)) == "<" {
		parser, err := newXMLParser(text, base, r.warn)
		if err != nil {
			return nil, err
		}
		r.form, r.next = parser.schema.form, parser.next
		return r, nil
	}
	parser, err := newTextParser(text, base)
	if err != nil {
		return nil, err
	}
	r.form, r.next = Text, parser.next
	return r, nil
}

// Form returns the form of the file.
func (r *Reader) Form() Form { return r.form }

// Entries yields the entries that have not been read yet, in the file's order.
//
// If the file cannot be read to its end, the last item is an error:
// [ErrTruncated], [ErrTooLarge], or the error of the underlying reader or of gzip.
// A URL that was itself cut short is never yielded. A text file has no end mark,
// so only gzip or the underlying reader can tell that it was cut.
func (r *Reader) Entries() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for r.next != nil {
			raw, err := r.next()
			if err != nil {
				r.finish(err)
				break
			}
			if r.complete(raw) && !yield(raw.Entry, nil) {
				return
			}
		}
		if r.err != nil {
			yield(Entry{}, r.err)
		}
	}
}

// complete fills in raw.Entry and notes its faults. It reports false if the entry has
// no usable URL.
func (r *Reader) complete(raw *rawEntry) bool {
	written := raw.URL
	url := raw.base.resolve(written, raw.syntax)
	host, ok := r.hosts.hostOf(url)
	if !ok || raw.isDamaged || !isCleanText([]byte(written)) || hasSecondURL(url) {
		r.warn(InvalidURL, written)
		return false
	}
	if raw.isLoose {
		r.warn(MissingLoc, written)
	}
	if url != written && raw.syntax != atomURL {
		r.warn(RelativeURL, written)
	}
	if len(r.ownHosts) > 0 && !slices.Contains(r.ownHosts, host) {
		r.warn(OtherHost, url)
	}
	if len(url) > protocolMaxURLLength && utf8.RuneCountInString(url) > protocolMaxURLLength {
		r.warn(LongURL, url)
	}
	r.entries++
	raw.URL, raw.Sitemap, raw.Alternates = url, r.location, Alternates(raw.links)
	return true
}

// finish ends the reading and adds the warnings about the file as a whole.
func (r *Reader) finish(err error) {
	r.next = nil
	if !isEOF(err) {
		r.err = err
	}
	if r.entries == 0 && r.err == nil {
		r.warn(NoURLs, "")
	}
	if r.entries > protocolMaxURLs {
		r.warnings = append(r.warnings, Warning{Sitemap: r.location, Kind: TooManyURLs, Count: r.entries})
	}
	if r.source.size > protocolMaxBytes && !errors.Is(err, ErrTooLarge) {
		r.warnings = append(r.warnings, Warning{Sitemap: r.location, Kind: TooManyBytes, Count: r.source.size})
	}
}

// warn counts one occurrence of a fault.
func (r *Reader) warn(kind WarningKind, example string) {
	for i := range r.warnings {
		if r.warnings[i].Kind == kind {
			r.warnings[i].Count++
			return
		}
	}
	example = printable.Short(origin.Redact(example), maxQuoted)
	r.warnings = append(r.warnings, Warning{Sitemap: r.location, Kind: kind, Count: 1, Example: example})
}

// Warnings returns the faults found so far, at most one Warning of each kind.
// The list is complete once [Reader.Entries] has reached its end.
func (r *Reader) Warnings() []*Warning {
	var list []*Warning
	for _, w := range r.warnings {
		list = append(list, &w)
	}
	return list
}
