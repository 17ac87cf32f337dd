// Package dialect is the one table of the ways in which readers of robots.txt
// differ. Other code asks about a trait, never about a dialect by name.
package dialect

// An ID names a dialect. The values are those of the public robots.Dialect.
type ID uint8

// The dialects.
const (
	RFC9309 ID = iota
	Google
	Yandex
	Count // the number of dialects
)

// EngineLimit is the size of the largest file that Google and Yandex read whole.
const EngineLimit = 500 << 10

// Traits says where a dialect departs from the default. Apart from the name,
// the zero value is the default.
type Traits struct {
	Name string

	CutsLargeFile  bool // only the first EngineLimit bytes count, even if that splits a line
	VoidsLargeFile bool // a file past EngineLimit allows everything

	NoUTF16       bool // nothing is decoded; any leading part of a UTF-8 mark is skipped
	MaxLine       int  // if set, a line ends after so many bytes, or at NUL
	KeyByPrefix   bool // "Disallowed" is Disallow
	ColonSplits   bool // the first colon always ends the key, even the one in "Sitemap https://"
	ColonRequired bool // a line without a colon is no record

	GapEndsAgents bool // a User-agent line after a blank line or any other record starts a group
	LetterAgents  bool // a User-agent value ends at the first byte outside A-Za-z_-

	EscapesAsWritten   bool // only non-ASCII bytes are escaped, and no escape is decoded
	WildcardsUncounted bool // * and a final $ add nothing to a rule's length
	EmptyRuleMatches   bool // an empty rule allows every path, below any other rule
	EmptyDisallowIsAll bool // an empty Disallow is "Allow: /"
	IndexPageAllowsDir bool // "Allow: /d/index.htm..." also allows "/d/$"
	NoExemption        bool // rules apply to /robots.txt too
}

var table = [Count]Traits{
	RFC9309: {Name: "rfc9309"},
	Google: {
		Name:               "google",
		CutsLargeFile:      true,
		NoUTF16:            true,
		MaxLine:            16663,
		KeyByPrefix:        true,
		ColonSplits:        true,
		LetterAgents:       true,
		EscapesAsWritten:   true,
		EmptyRuleMatches:   true,
		IndexPageAllowsDir: true,
		NoExemption:        true,
	},
	Yandex: {
		Name:               "yandex",
		VoidsLargeFile:     true,
		ColonRequired:      true,
		GapEndsAgents:      true,
		WildcardsUncounted: true,
		EmptyDisallowIsAll: true,
	},
}

// Traits returns the dialect's row of the table, which must not be changed.
func (id ID) Traits() *Traits { return &table[id] }
