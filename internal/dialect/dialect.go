// Package dialect holds the one table of the ways in which readers of robots.txt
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

// Traits says where a dialect differs from the default. Apart from the name, the
// zero value is the default.
type Traits struct {
	Name string

	// Size.
	CutsLargeFile    bool // only the first EngineLimit bytes count, even if that splits a line
	IgnoresLargeFile bool // a file larger than EngineLimit allows everything

	// Lines and keys.
	NoUTF16           bool // UTF-16 is not decoded, and the scanner itself skips a UTF-8 byte-order mark
	PartialBOM        bool // the first one or two bytes of a UTF-8 byte-order mark are skipped too
	NULEndsLine       bool // the rest of a line after a NUL byte is dropped
	MaxLine           int  // if set, the rest of a line after so many bytes is dropped
	ExactKeys         bool // misspelt keys are unknown
	KeyByPrefix       bool // "Disallowed" is Disallow
	FirstColonEndsKey bool // the first colon always ends the key, even the one in "Sitemap https://"
	ColonRequired     bool // a line without a colon is not a record

	// Groups and agents.
	GapEndsAgents bool // a blank line, a comment or any record ends a list of User-agent lines
	LetterAgents  bool // a User-agent value ends at the first byte outside A-Za-z_-
	WholeAgents   bool // a User-agent value is compared as a whole, with its version

	// Rules.
	EscapesAsWritten   bool // only non-ASCII bytes are escaped, and no escape is decoded
	WildcardsUncounted bool // * and a final $ add nothing to a rule's length
	EmptyRuleMatches   bool // an empty rule allows every path, and any other rule beats it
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
		PartialBOM:         true,
		NULEndsLine:        true,
		MaxLine:            16663,
		KeyByPrefix:        true,
		FirstColonEndsKey:  true,
		LetterAgents:       true,
		EscapesAsWritten:   true,
		EmptyRuleMatches:   true,
		IndexPageAllowsDir: true,
		NoExemption:        true,
	},
	Yandex: {
		Name:               "yandex",
		IgnoresLargeFile:   true,
		NoUTF16:            true,
		NULEndsLine:        true,
		ExactKeys:          true,
		ColonRequired:      true,
		GapEndsAgents:      true,
		WholeAgents:        true,
		WildcardsUncounted: true,
		EmptyDisallowIsAll: true,
	},
}

// Traits returns the dialect's row of the table, which must not be changed.
func (id ID) Traits() *Traits { return &table[id] }

// SizeLimit returns the smaller of a caller's size limit and the dialect's own, and
// reports whether that is the dialect's.
func (t *Traits) SizeLimit(maxSize int) (limit int, isOwn bool) {
	if (t.CutsLargeFile || t.IgnoresLargeFile) && maxSize >= EngineLimit {
		return EngineLimit, true
	}
	return maxSize, false
}
