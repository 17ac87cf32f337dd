package syntax

import (
	"iter"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
)

// A Kind says what a line is. The order of the constants has no meaning.
type Kind uint8

// The kinds of line that are not known records.
const (
	Blank   Kind = iota
	Comment      // a comment and nothing else
	Junk         // text without a key and a value
	Unknown      // a key and a value, where the key is not in the table

	// The known records. Each has a row in the table below.

	UserAgent
	Allow
	Disallow
	Sitemap
	Host
	CleanParam
	CrawlDelay
	RequestRate
	VisitTime
	ContentSignal
	ContentUsage
	License

	kindCount
)

// A Scope says which crawlers a record is for.
type Scope uint8

// The scopes. [Tracker] explains groups and agent blocks.
const (
	NoScope    Scope = iota // the line is a User-agent line, or not a known record
	FileScope               // all crawlers, wherever the record stands
	GroupScope              // the crawlers of the group
	BlockScope              // the crawlers of the agent block just above
)

// A Spec describes one kind of record.
type Spec struct {
	Key          string   // the correct spelling
	Misspellings []string // other spellings that are read as Key
	KeyPrefix    bool     // in a dialect with KeyByPrefix, anything may follow the key

	Scope Scope
	// AboveGroups means that a record of GroupScope or BlockScope also has an
	// effect above the first User-agent line.
	AboveGroups bool

	// Extension means that package robots does not interpret the record, and lists
	// it with the unknown ones. Its key is an ordinary word, so the line counts
	// only with a colon and outside HTML.
	Extension bool
}

// specs is the table of record kinds.
var specs = [kindCount]Spec{
	UserAgent: {Key: "User-agent", Misspellings: []string{"useragent", "user agent"}, KeyPrefix: true},
	Allow:     {Key: "Allow", KeyPrefix: true, Scope: GroupScope},
	Disallow: {
		Key: "Disallow", Misspellings: []string{"dissallow", "dissalow", "disalow", "diasllow", "disallaw"},
		KeyPrefix: true, Scope: GroupScope,
	},
	Sitemap:       {Key: "Sitemap", Misspellings: []string{"site-map"}, KeyPrefix: true, Scope: FileScope},
	Host:          {Key: "Host", Scope: FileScope},
	CleanParam:    {Key: "Clean-param", Scope: FileScope},
	CrawlDelay:    {Key: "Crawl-delay", Scope: BlockScope},
	RequestRate:   {Key: "Request-rate", Scope: BlockScope},
	VisitTime:     {Key: "Visit-time", Scope: BlockScope},
	ContentSignal: {Key: "Content-Signal", Scope: BlockScope, AboveGroups: true},
	ContentUsage:  {Key: "Content-Usage", Scope: BlockScope, AboveGroups: true},
	License:       {Key: "License", Scope: GroupScope, AboveGroups: true, Extension: true},
}

// Spec returns k's row of the table, which must not be changed. It is the zero
// Spec if k is not a known record.
func (k Kind) Spec() *Spec { return &specs[k] }

// Key returns the correct spelling of k's key, or "" if k is not a known record.
func (k Kind) Key() string { return specs[k].Key }

// IsRecord reports whether k is a known record.
func (k Kind) IsRecord() bool { return specs[k].Key != "" }

// IsSignal reports whether k is Content-Signal or Content-Usage.
func (k Kind) IsSignal() bool { return k == ContentSignal || k == ContentUsage }

// IsRule reports whether k is Allow or Disallow.
func (k Kind) IsRule() bool { return k == Allow || k == Disallow }

// Records yields the kinds of known records.
func Records() iter.Seq[Kind] {
	return func(yield func(Kind) bool) {
		for k := range kindCount {
			if k.IsRecord() && !yield(k) {
				return
			}
		}
	}
}

// A spelling is one way to write the key of a kind.
type spelling struct {
	text     string
	kind     Kind
	misspelt bool
}

// spellingsByInitial lists all spellings by their first byte in lower case.
var spellingsByInitial = func() (table [256][]spelling) {
	add := func(s spelling) {
		initial := ascii.Lower(s.text[0])
		table[initial] = append(table[initial], s)
	}
	for k := range Records() {
		add(spelling{text: k.Key(), kind: k})
		for _, text := range k.Spec().Misspellings {
			add(spelling{text: text, kind: k, misspelt: true})
		}
	}
	return table
}()

// KindIn returns the kind that key stands for in a dialect, or Unknown.
func KindIn(key []byte, t *dialect.Traits) Kind {
	if len(key) == 0 {
		return Unknown
	}
	for _, s := range spellingsByInitial[ascii.Lower(key[0])] {
		if s.misspelt && t.ExactKeys {
			continue
		}
		lengthFits := len(key) == len(s.text) || t.KeyByPrefix && s.kind.Spec().KeyPrefix
		if lengthFits && ascii.HasPrefixFold(key, s.text) {
			return s.kind
		}
	}
	return Unknown
}

// mayStartKey reports whether some known key starts with c.
func mayStartKey(c byte) bool { return spellingsByInitial[ascii.Lower(c)] != nil }
