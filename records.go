package robots

import (
	"cmp"
	"iter"
	"slices"

	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// Records other than User-agent lines and rules are kept as text, and are read when
// a caller asks for them. A caller who wants only verdicts does not pay for them.

// Sitemaps returns the values of the Sitemap lines as written, in order and without
// repeats. They may be relative, or on another host.
func (f *File) Sitemaps() []string {
	var sitemaps []string
	seen := make(map[string]bool, len(f.records))
	for value := range f.values(syntax.Sitemap) {
		if value != "" && !seen[value] {
			seen[value] = true
			sitemaps = append(sitemaps, value)
		}
	}
	return sitemaps
}

// maxHostLines bounds the time that Host spends on international names, which are
// slow to check.
const maxHostLines = 20

// Host returns the value of the first valid Host line as written, or "". That value
// names the site's main mirror, with or without a scheme and a port. Only the first
// 20 Host lines are read.
func (f *File) Host() string {
	tried := 0
	for value := range f.values(syntax.Host) {
		if record.ValidHost(value) {
			return value
		}
		tried++
		if tried == maxHostLines {
			break
		}
	}
	return ""
}

// A Record is a line with a key that this package does not interpret.
type Record struct {
	Key   string // as written
	Value string
	Line  int
}

// Unknown returns the records that this package does not interpret, such as License
// and Noindex, in order. Prose and HTML, with its styles and scripts, are not records.
func (f *File) Unknown() []Record {
	var records []Record
	for _, r := range f.records {
		if isUninterpreted(r.kind) {
			records = append(records, Record{f.key(r), f.table.Slice(r.value), int(r.line)})
		}
	}
	return records
}

// key returns the key of r as written if that was kept, and otherwise as it should be spelt.
func (f *File) key(r recordLine) string {
	written := f.table.Text[r.value.Start-uint32(r.keyLen) : r.value.Start]
	return cmp.Or(written, r.kind.Key())
}

func (f *File) hasRecord(kind syntax.Kind) bool {
	return slices.ContainsFunc(f.records, func(r recordLine) bool { return r.kind == kind })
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
