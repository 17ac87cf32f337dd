package sitemap

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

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

// An Entry is one URL that a sitemap lists.
type Entry struct {
	// URL is an absolute http or https URL, as the file spells it. It may have a
	// fragment, or characters that are not escaped.
	URL string `json:"url"`

	// LastMod is when the page last changed, in UTC. It is zero if the file gives
	// no valid date.
	LastMod time.Time `json:"lastmod,omitzero"`

	// IsSitemap is true if URL is another sitemap and not a page.
	IsSitemap bool `json:"is_sitemap,omitempty"`

	// Sitemap is the URL of the file that has this entry, if it is known, without
	// any user name and password.
	Sitemap string `json:"sitemap,omitempty"`
}

// A rawEntry is an entry as the file has it, before any check.
type rawEntry struct {
	url, lastMod string
	isSitemap    bool
	damaged      bool // a part of url is missing
}

// A Reader streams the entries of one sitemap. Its memory does not grow with the
// number of entries. Create one with [NewReader].
type Reader struct {
	form  Form
	next  func() (rawEntry, error) // returns io.EOF after the last entry; nil once it has failed or ended
	err   error                    // why next is nil, if it failed
	input *limitedInput

	location string   // for Entry.Sitemap and messages
	base     string   // the origin that relative URLs get, or "" if there is none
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
	reader := &Reader{input: newLimitedInput(r), location: origin.Redact(location)}
	reader.setServedFrom(location)

	text, err := openText(reader.input)
	if isEOF(err) {
		return nil, fmt.Errorf("%w: it is empty", ErrNotSitemap)
	}
	if err != nil {
		return nil, err
	}
	if first, _ := text.Peek(1); string(first) == "<" {
		parser, err := newXMLParser(text, reader.input, reader.warn)
		if err != nil {
			return nil, err
		}
		reader.form, reader.next = parser.schema.form, parser.next
		return reader, nil
	}
	parser, err := newTextParser(text, reader.input)
	if err != nil {
		return nil, err
	}
	reader.form, reader.next = Text, parser.next
	return reader, nil
}

// setServedFrom notes a URL at which the file was requested or found.
func (r *Reader) setServedFrom(location string) {
	if host, ok := r.hosts.hostOf(location); ok {
		r.base, _ = origin.Of(location)
		r.ownHosts = append(r.ownHosts, host)
	}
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
			entry, ok := r.check(raw)
			if ok && !yield(entry, nil) {
				return
			}
		}
		if r.err != nil {
			yield(Entry{}, r.err)
		}
	}
}

// check turns a raw entry into an Entry and notes its faults. It reports false
// if the entry has no usable URL.
func (r *Reader) check(raw rawEntry) (Entry, bool) {
	written := strings.TrimFunc(raw.url, isSpace)
	url := resolve(r.base, written)
	host, ok := r.hosts.hostOf(url)
	if !ok || raw.damaged || !isCleanText(url) {
		r.warn(InvalidURL, written)
		return Entry{}, false
	}
	if url != written {
		r.warn(RelativeURL, written)
	}
	if len(r.ownHosts) > 0 && !slices.Contains(r.ownHosts, host) {
		r.warn(OtherHost, url)
	}
	if len(url) > protocolMaxURLLength && utf8.RuneCountInString(url) > protocolMaxURLLength {
		r.warn(LongURL, url)
	}
	r.entries++
	return Entry{URL: url, LastMod: parseLastMod(raw.lastMod), IsSitemap: raw.isSitemap, Sitemap: r.location}, true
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
	if r.input.size > protocolMaxBytes && !errors.Is(err, ErrTooLarge) {
		r.warnings = append(r.warnings, Warning{Sitemap: r.location, Kind: TooManyBytes, Count: r.input.size})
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

// MarshalJSON always fails, because a Reader has no stored form. Store its entries.
func (Reader) MarshalJSON() ([]byte, error) {
	return nil, errors.New("sitemap: a Reader cannot be stored; store its entries")
}
