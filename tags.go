package robots

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

// Tags holds the directives of one page as they were found, for all crawlers.
// [Tags.For] adds up those for one. Tags cannot be changed and is safe for
// concurrent use; the zero value holds none. It has no stored form: keep the
// [Directives], or the list from [Tags.All].
type Tags struct{ list []Directive }

// A Directive is one item of a robots meta tag or an X-Robots-Tag header.
type Directive struct {
	Name   string // in lower case, such as "noindex" or "max-snippet"
	Value  string // as written; "" for a plain word
	Agent  string // the name addressed, in lower case; "" for all crawlers
	Source Source
	Status Status
}

// String returns the directive's name and any value. Unless it is [Valid], that
// is the site's own text and may hold control characters.
func (d Directive) String() string {
	if d.Value == "" {
		return d.Name
	}
	return d.Name + ":" + d.Value
}

// A Source is where a [Directive] stood.
type Source uint8

// The sources.
const (
	InHeader Source = iota // an X-Robots-Tag header
	InHead                 // a meta tag in the document's head
	InBody                 // a meta tag after the head has ended
	InPage                 // a meta tag given to ParseMetaTag
)

// String returns "header", "head", "body" or "page".
func (s Source) String() string { return [...]string{"header", "head", "body", "page"}[min(s, InPage)] }

// A Status says whether a [Directive] has any effect.
type Status uint8

// The statuses.
const (
	Valid        Status = iota
	UnknownName         // not a directive that this package knows
	InvalidValue        // a known directive, dropped for its value
)

// String returns "valid", "unknown" or "invalid".
func (s Status) String() string {
	return [...]string{"valid", "unknown", "invalid"}[min(s, InvalidValue)]
}

// Merge returns the directives of t followed by those of u.
func (t Tags) Merge(u Tags) Tags { return Tags{slices.Concat(t.list, u.list)} }

// All returns a copy of every directive in order, unknown and invalid ones too.
// A directive that a page or a header repeats exactly is listed once, and only
// the first 1,000 that are not [Valid] are kept from each.
func (t Tags) All() []Directive { return slices.Clone(t.list) }

// Trace returns the directives behind the answer of [Tags.For]: those of
// [Tags.All] that are general or address the crawler.
func (t Tags) Trace(agent string, aliases ...string) []Directive {
	names := addressedAs(append([]string{agent}, aliases...))
	var list []Directive
	for _, d := range t.list {
		if d.Agent == "" || slices.Contains(names, d.Agent) {
			list = append(list, d)
		}
	}
	return list
}

// addressedAs returns the names under which a page can address these crawlers.
func addressedAs(crawlers []string) []string {
	var names []string
	for _, c := range crawlers {
		name := agent.Name(c)
		names = append(names, ascii.ToLower(name), agent.Lookup(name).Alias)
	}
	return names
}

const maxIgnored = 1000

// A collector gathers directives in such a way that a page cannot make the list
// long just by being long.
type collector struct {
	list    []Directive
	seen    map[Directive]bool
	ignored int
}

func (c *collector) add(d Directive) {
	if c.seen[d] || d.Status != Valid && c.ignored == maxIgnored {
		return
	}
	if d.Status != Valid {
		c.ignored++
	}
	if c.seen == nil {
		c.seen = make(map[Directive]bool)
	}
	d.Name, d.Value, d.Agent = strings.Clone(d.Name), strings.Clone(d.Value), strings.Clone(d.Agent)
	c.seen[d] = true
	c.list = append(c.list, d)
}

// A Rel is what the rel attribute of a link says about that one link. It has no
// bearing on the [Directives] of the page.
type Rel struct {
	NoFollow  bool
	UGC       bool // user-generated content
	Sponsored bool
}

// ParseRel reads the value of a rel attribute, such as "noopener nofollow".
func ParseRel(value string) Rel {
	words := strings.FieldsFunc(ascii.ToLower(value), func(r rune) bool { return r < 0x80 && isSeparator(byte(r)) })
	return Rel{slices.Contains(words, "nofollow"), slices.Contains(words, "ugc"), slices.Contains(words, "sponsored")}
}

// Followable reports whether the link bears none of the three marks.
func (r Rel) Followable() bool { return r == Rel{} }
