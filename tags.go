package robots

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

// Tags holds the directives of one page as they were found, for all crawlers.
// [Tags.For] combines those for one crawler.
//
// Tags is immutable and safe for concurrent use. The zero value holds no
// directives. It can be stored with encoding/json and encoding/gob.
type Tags struct {
	// At most one of these is set. Merge links long lists instead of copying them,
	// so that merging many tags one at a time takes linear time.
	list   []Directive
	merged *[2]Tags
}

// NewTags returns the Tags that hold the given directives, such as a part of
// what [Tags.All] returned. Like the parsers, it puts names in lower case and
// drops repeats.
func NewTags(directives ...Directive) Tags {
	var b tagsBuilder
	for _, d := range directives {
		d.Name = ascii.ToLower(d.Name)
		d.Agent = addresseeOf(ascii.ToLower(d.Agent))
		b.add(d)
	}
	return b.tags()
}

// Merge returns the directives of t followed by those of u. It takes constant time.
func (t Tags) Merge(u Tags) Tags {
	const maxCopied = 32
	switch {
	case u.isEmpty():
		return t
	case t.isEmpty():
		return u
	case t.merged == nil && u.merged == nil && len(t.list)+len(u.list) <= maxCopied:
		return Tags{list: slices.Concat(t.list, u.list)}
	}
	return Tags{merged: &[2]Tags{t, u}}
}

func (t Tags) isEmpty() bool { return len(t.list) == 0 && t.merged == nil }

// each yields the directives in order. It does not recurse, because the tree is
// as deep as the number of merges.
func (t Tags) each(yield func(Directive) bool) {
	for pending := []Tags{t}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next.merged != nil {
			pending = append(pending, next.merged[1], next.merged[0])
		}
		for _, d := range next.list {
			if !yield(d) {
				return
			}
		}
	}
}

// All returns a copy of every directive in order, including unknown and invalid
// ones.
//
// One call of a parser, such as [ReadMetaTags], lists an exact repeat only once.
// It lists at most 1,000 directives that are not [Valid]. After 1,000 valid ones,
// it keeps only the strictest of the further values of each directive.
func (t Tags) All() []Directive { return slices.Collect(t.each) }

// Trace returns the directives behind the answer of [Tags.For]: those of
// [Tags.All] that are general or address the crawler.
func (t Tags) Trace(agent string, aliases ...string) []Directive {
	return slices.Collect(t.addressedTo(agent, aliases))
}

// addressedTo yields the directives that are general or address one of the names.
func (t Tags) addressedTo(userAgent string, aliases []string) iter.Seq[Directive] {
	names := []string{""}
	for _, crawler := range append([]string{userAgent}, aliases...) {
		name := agent.Name(crawler)
		names = append(names, shortenAddressee(ascii.ToLower(name)), agent.Lookup(name).Alias)
	}
	return func(yield func(Directive) bool) {
		for d := range t.each {
			if slices.Contains(names, d.Agent) && !yield(d) {
				return
			}
		}
	}
}

// storedTags is the stored form of Tags.
type storedTags struct {
	Version    int         `json:"version"`
	Directives []Directive `json:"directives"`
}

const storedTagsVersion = 1

// MarshalJSON writes a version number and the list of [Tags.All].
func (t Tags) MarshalJSON() ([]byte, error) {
	list := slices.AppendSeq([]Directive{}, t.each) // not nil, which would be written as null
	return json.Marshal(storedTags{Version: storedTagsVersion, Directives: list})
}

// UnmarshalJSON reads what [Tags.MarshalJSON] writes. Any other object, such as
// {}, is an error, because it does not say what the page allowed.
func (t *Tags) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	var stored storedTags
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if stored.Version != storedTagsVersion {
		return fmt.Errorf("robots: cannot read stored Tags of version %d; parse the page again", stored.Version)
	}
	if stored.Directives == nil {
		return errors.New("robots: cannot read stored Tags without a list of directives")
	}
	*t = Tags{}.Merge(Tags{list: stored.Directives}) // an empty list gives the zero value
	return nil
}

// MarshalBinary writes the same as [Tags.MarshalJSON]. Package gob uses it.
func (t Tags) MarshalBinary() ([]byte, error) { return t.MarshalJSON() }

// UnmarshalBinary reads what [Tags.MarshalBinary] writes.
func (t *Tags) UnmarshalBinary(data []byte) error { return t.UnmarshalJSON(data) }
