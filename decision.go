package robots

import (
	"fmt"
	"strings"

	"github.com/robots/robots/internal/enum"
)

// A Rule is an Allow or Disallow line.
type Rule struct {
	Allow   bool   // the key is Allow, not Disallow
	Pattern string // as written
	Line    int
}

// String returns the rule as a line of robots.txt, or "" for the zero Rule. The
// pattern is the site's own text and may hold control characters.
func (r Rule) String() string {
	switch {
	case r == Rule{}:
		return ""
	case r.Allow:
		return strings.TrimSuffix("Allow: "+r.Pattern, " ")
	}
	return strings.TrimSuffix("Disallow: "+r.Pattern, " ")
}

// A Decision is the verdict on one path, and the reason for it.
type Decision struct {
	Allowed bool
	Reason  Reason
	Line    int    // the line of the deciding rule, or 0 if no rule decided
	Rule    Rule   // the deciding rule, or the zero Rule
	Agent   string // the name whose groups applied; see [Rules.Agent]
}

// String describes d in a line that is safe to log.
func (d Decision) String() string {
	verdict := "disallowed"
	if d.Allowed {
		verdict = "allowed"
	}
	if d.Reason == MatchedRule {
		return fmt.Sprintf("%s by line %d, %q", verdict, d.Line, d.Rule)
	}
	return verdict + ": " + d.Reason.String()
}

// A Reason says why a [Decision] came out as it did. In JSON it is a word, such as
// "matched-rule".
type Reason uint8

// The reasons. The zero Reason occurs only in the zero Decision.
const (
	MatchedRule Reason = iota + 1 // a rule decided
	NoRule                        // allowed: no rule matches
	NoGroup                       // allowed: no group applies to this crawler
	RobotsTxt                     // allowed: the path is /robots.txt
	FileIgnored                   // allowed: the dialect ignores a file of this size
	BadArgument                   // not allowed: the argument is neither a path nor an absolute URL
	TooLong                       // not allowed: the argument is longer than 16 KiB
	TooComplex                    // not allowed: matching the wildcards would exceed the work limit
	Unreachable                   // not allowed: the response did not tell what is allowed; see [ReadResponse]
)

// reasons is the table of reasons.
var reasons = [...]struct {
	word, description string
	allows            bool // for MatchedRule, the rule says
}{
	0:           {"none", "no decision", false},
	MatchedRule: {"matched-rule", "a rule matches", false},
	NoRule:      {"no-rule", "no rule matches", true},
	NoGroup:     {"no-group", "no group for this crawler", true},
	RobotsTxt:   {"robots-txt", "robots.txt is always allowed", true},
	FileIgnored: {"file-ignored", "the file is too large to count", true},
	BadArgument: {"bad-argument", "not a path or an absolute URL", false},
	TooLong:     {"too-long", "the URL is longer than 16 KiB", false},
	TooComplex:  {"too-complex", "the rules are too complex to match against this URL", false},
	Unreachable: {"unreachable", "robots.txt is unreachable", false},
}

var reasonWords = func() (words enum.Words[Reason]) {
	for _, r := range reasons {
		words = append(words, r.word)
	}
	return words
}()

// String describes the reason in a phrase, such as "no rule matches".
func (r Reason) String() string {
	if int(r) >= len(reasons) {
		return fmt.Sprintf("Reason(%d)", r)
	}
	return reasons[r].description
}

// MarshalText returns the reason as one word, such as "no-rule".
func (r Reason) MarshalText() ([]byte, error) { return reasonWords.Text(r) }

// UnmarshalText reads what [Reason.MarshalText] writes.
func (r *Reason) UnmarshalText(text []byte) error { return reasonWords.SetText(r, text) }

// UnmarshalJSON reads a reason's word or its number.
func (r *Reason) UnmarshalJSON(data []byte) error { return reasonWords.SetJSON(r, data) }
