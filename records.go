package robots

import (
	"cmp"
	"iter"

	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// Records other than agents and rules are kept as text and read when asked for,
// so a caller who wants only verdicts does not pay for them.

// Sitemaps returns the values of the Sitemap lines as written, in order and
// without repeats. They may be relative, or on another host.
func (f *File) Sitemaps() []string {
	var sitemaps []string
	seen := make(map[string]bool)
	for value := range f.values(syntax.Sitemap) {
		if value != "" && !seen[value] {
			seen[value] = true
			sitemaps = append(sitemaps, value)
		}
	}
	return sitemaps
}

// Host returns the first valid value of a Host line as written, or "". It names
// the site's main mirror, with or without a scheme and a port.
func (f *File) Host() string {
	for value := range f.values(syntax.Host) {
		if record.ValidHost(value) {
			return value
		}
	}
	return ""
}

// A Record is a line with a key that this package gives no meaning to.
type Record struct {
	Key   string // as written
	Value string
	Line  int
}

// Unknown returns the records with unknown keys, such as License and Noindex, in
// order. Prose, HTML and the styles and scripts within it are not records.
func (f *File) Unknown() []Record {
	var records []Record
	for _, r := range f.records {
		if isUninterpreted(r.kind) {
			records = append(records, Record{f.key(r), f.table.Slice(r.value), int(r.line)})
		}
	}
	return records
}

func (f *File) key(r recordLine) string {
	return cmp.Or(f.table.Text[r.value.Start-uint32(r.keyLen):r.value.Start], r.kind.Key())
}

// values yields the values of the records of one kind.
func (f *File) values(kind syntax.Kind) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, r := range f.records {
			if r.kind == kind && !yield(f.table.Slice(r.value)) {
				return
			}
		}
	}
}
