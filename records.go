package robots

import (
	"cmp"
	"iter"
	"slices"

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
	for value := range f.values(f.records, syntax.Sitemap) {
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
	for value := range f.values(f.records, syntax.Host) {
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
		if r.kind == syntax.Unknown {
			records = append(records, Record{f.key(r), f.table.Slice(r.value), int(r.line)})
		}
	}
	return records
}

func (f *File) key(r recordLine) string {
	return cmp.Or(r.kind.Key(), f.table.Text[r.value.Start-uint32(r.keyLen):r.value.Start])
}

// values yields the values of those records that are of the given kinds.
func (f *File) values(records []recordLine, kinds ...syntax.Kind) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, r := range records {
			if slices.Contains(kinds, r.kind) && !yield(f.table.Slice(r.value)) {
				return
			}
		}
	}
}

// A scope maps a User-agent line to the run or the group that it is in.
type scope func(agentLine) int32

func inRun(a agentLine) int32   { return a.run }
func inGroup(a agentLine) int32 { return a.group }

// values yields the values of the given kinds that share a scope with one of the
// crawler's User-agent lines.
func (r *Rules) values(in scope, kinds ...syntax.Kind) iter.Seq[string] {
	f := r.file
	// from returns the first record of scope n or a later one.
	from := func(n int32) int {
		i, _ := slices.BinarySearchFunc(f.records, n, func(rec recordLine, n int32) int {
			if rec.run < 0 {
				return -1
			}
			return cmp.Compare(in(f.agents[rec.run]), n)
		})
		return i
	}
	return func(yield func(string) bool) {
		done := int32(-1)
		for _, i := range r.lines {
			if n := in(f.agents[i]); n != done {
				done = n
				for value := range f.values(f.records[from(n):from(n+1)], kinds...) {
					if !yield(value) {
						return
					}
				}
			}
		}
	}
}
