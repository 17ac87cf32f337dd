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
	seen := make(map[string]bool, f.count(syntax.Sitemap))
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

// A Record is a line with a key and a value.
type Record struct {
	Key   string // as written for the records that [File.Unknown] lists, and otherwise in its standard spelling
	Value string
	Line  int
}

// Records returns all the records except Allow and Disallow lines, in order. That
// includes the User-agent lines, and records whose value is not valid.
func (f *File) Records() []Record {
	records := make([]Record, 0, len(f.agents)+len(f.records))
	for _, a := range f.agents {
		records = append(records, Record{syntax.UserAgent.Key(), f.table.Slice(a.value), int(a.line)})
	}
	for _, r := range f.records {
		records = append(records, f.publicRecord(r))
	}
	slices.SortFunc(records, func(a, b Record) int { return cmp.Compare(a.Line, b.Line) })
	return records
}

func (f *File) publicRecord(r recordLine) Record {
	return Record{f.key(r), f.table.Slice(r.value), int(r.line)}
}

// Unknown returns the records with unknown keys, such as Noindex, in order. It includes
// the License lines; [Rules.Licenses] tells which of those apply to a crawler. Prose and
// HTML, with its styles and scripts, are not records.
func (f *File) Unknown() []Record {
	var records []Record
	for _, r := range f.records {
		if isUninterpreted(r.kind) {
			records = append(records, f.publicRecord(r))
		}
	}
	return records
}

// key returns the key of r as written if that was kept, and otherwise as it should be spelt.
func (f *File) key(r recordLine) string {
	written := f.table.Text[r.value.Start-uint32(r.keyLen) : r.value.Start]
	return cmp.Or(written, r.kind.Key())
}

// count returns the number of records of one kind.
func (f *File) count(kind syntax.Kind) (n int) {
	for range f.values(kind) {
		n++
	}
	return n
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
