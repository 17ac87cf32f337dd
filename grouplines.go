package robots

import (
	"cmp"
	"iter"
	"slices"

	"github.com/robots/robots/internal/syntax"
)

// GroupLines yields the lines that make up the crawler's groups: first the
// User-agent lines that give the name of [Rules.Agent], then the Allow and Disallow
// lines, and then all other records. Each of the three is in the order of the file.
func (r *Rules) GroupLines() iter.Seq[Record] {
	return func(yield func(Record) bool) { r.eachGroupLine(yield) }
}

func (r *Rules) eachGroupLine(yield func(Record) bool) {
	if r.set == nil {
		return
	}
	f := r.file
	for _, i := range r.lines {
		a := f.agents[i]
		if !yield(Record{syntax.UserAgent.Key(), f.table.Slice(a.value), int(a.line)}) {
			return
		}
	}
	for _, rule := range r.set.All() {
		kind := syntax.Disallow
		if rule.IsAllow() {
			kind = syntax.Allow
		}
		if !rule.Implied() && !yield(Record{kind.Key(), f.table.Written(rule), rule.Line()}) {
			return
		}
	}
	for rec := range r.groupRecords {
		if !yield(f.publicRecord(rec)) {
			return
		}
	}
}

// Licenses returns the License lines that apply to the crawler, in order. They
// are those of its groups or, if these have none, those above all groups. Each
// value should be the URL of licence terms in RSL; it is not checked.
func (r *Rules) Licenses() []Record {
	f := r.file
	if f == nil || !slices.ContainsFunc(f.records, isLicense) {
		return nil
	}
	if own := f.licensesAmong(r.groupRecords); own != nil {
		return own
	}
	firstInGroup := len(f.records) - len(recordsFrom(f.records, 0))
	return f.licensesAmong(slices.Values(f.records[:firstInGroup]))
}

// isLicense reports whether a record is a License line with a value.
func isLicense(rec recordLine) bool {
	return rec.kind == syntax.License && rec.value.Start < rec.value.End
}

// licensesAmong returns the License lines among records. It counts them first,
// because to grow a list of many thousands would take much longer.
func (f *File) licensesAmong(records iter.Seq[recordLine]) []Record {
	count := 0
	for rec := range records {
		if isLicense(rec) {
			count++
		}
	}
	licenses := slices.Grow([]Record(nil), count)
	for rec := range records {
		if isLicense(rec) {
			licenses = append(licenses, f.publicRecord(rec))
		}
	}
	return licenses
}

// groupRecords yields the records that stand in the crawler's groups, in order.
func (r *Rules) groupRecords(yield func(recordLine) bool) {
	f := r.file
	rest := f.records
	for _, i := range r.lines {
		// A group has the number of its first agent block.
		group := f.agents[i].group
		rest = recordsFrom(rest, group)
		for len(rest) > 0 && f.agents[rest[0].block].group == group {
			if !yield(rest[0]) {
				return
			}
			rest = rest[1:]
		}
	}
}

// recordsFrom drops the records that stand before an agent block.
func recordsFrom(records []recordLine, block int32) []recordLine {
	if len(records) == 0 || records[0].block >= block {
		return records
	}
	start, _ := slices.BinarySearchFunc(records, block, func(rec recordLine, block int32) int {
		return cmp.Compare(rec.block, block)
	})
	return records[start:]
}
