package robots

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pattern"
)

// Rules is what a robots.txt says to one crawler. Get it from [File.For]. It
// cannot be changed and is safe for concurrent use. The zero value behaves like
// the Rules of an empty file.
//
// Rules cannot be stored. Store the [File] instead.
type Rules struct {
	noTextForm

	// A query needs only the first three fields, and so does not touch the File.
	set         *pattern.Set // nil if no group applies
	dialect     dialect.ID
	fixedReason Reason // if not 0, the reason for every path

	file  *File
	agent string  // the name that chose the groups, as the file spells it
	lines []int32 // the indexes in file.agents of the lines with that name
}

// Agent returns the name whose groups apply, as the file spells it. That is the
// crawler's own name, a fallback or "*". It is "" if no group applies.
func (r *Rules) Agent() string { return r.agent }

// List returns a copy of the rules, in the order of the file.
func (r *Rules) List() []Rule {
	if r.set == nil {
		return nil
	}
	return listRules(r.set)
}

func listRules(set *pattern.Set) []Rule {
	var list []Rule
	for _, rule := range set.All() {
		if !rule.Implied() {
			list = append(list, publicRule(set.Table(), rule))
		}
	}
	return list
}

func publicRule(t *pattern.Table, r pattern.Rule) Rule {
	return Rule{Allow: r.IsAllow(), Pattern: t.Written(r), Line: r.Line()}
}

// Allowed reports whether the crawler may fetch path. The longest matching rule
// decides, Allow wins a tie, and a path that no rule matches is allowed (RFC
// 9309, 2.2.2).
//
// The path starts with "/" and includes any query; "" means "/". It may also be
// an absolute URL, whose scheme and host are ignored. Any other argument is not
// allowed, and neither is one longer than 16 KiB. [Rules.Explain] gives the reason.
//
// A path with dot segments, such as "/a/../b" or "/a/%2e%2e/b", is allowed only if it
// is allowed both as it is written and as a server resolves it.
func (r *Rules) Allowed(path string) bool { return allows(r.decide(path, true)) }

// Explain is like [Rules.Allowed], and also gives the reason and the deciding rule. Of
// two equal rules it names the earlier one.
func (r *Rules) Explain(path string) Decision {
	match, reason := r.decide(path, true)
	var rule Rule
	if reason == MatchedRule {
		rule = publicRule(&r.file.table, match.Cited(&r.file.table))
	}
	return Decision{Allowed: allows(match, reason), Reason: reason, Line: rule.Line, Rule: rule, Agent: r.agent}
}

// AllowedURL is like [Rules.Allowed] for the path and query of u, escaped as
// net/http would send them. Do not pass u.Path to Allowed, because it has lost both
// the query and the escaping.
//
// If a path needs any escape, net/http respells all of it, so "/é(1)" is sent as
// "/%C3%A9%281%29". Such a path must also be allowed as it was written.
func (r *Rules) AllowedURL(u *url.URL) bool { return r.ExplainURL(u).Allowed }

// ExplainURL is like [Rules.AllowedURL], and also gives the reason and the deciding rule.
func (r *Rules) ExplainURL(u *url.URL) Decision {
	if u == nil {
		return Decision{Reason: BadArgument, Agent: r.agent}
	}
	d := r.Explain(origin.RequestTarget(u))
	if written, differs := origin.WrittenTarget(u); differs && d.Allowed {
		if asWritten := r.Explain(written); !asWritten.Allowed {
			return asWritten
		}
	}
	return d
}

// allows returns the verdict for a result of decide.
func allows(match pattern.Match, reason Reason) bool {
	if reason == MatchedRule {
		return match.Allows()
	}
	return reasons[reason].allows
}

// decide returns the reason for the verdict on a caller's path or URL. If that is
// MatchedRule, it also returns the rule. With resolve, it also judges the paths that
// dot segments lead to.
func (r *Rules) decide(arg string, resolve bool) (match pattern.Match, reason Reason) {
	path, refusal := pathOf(arg)
	switch {
	case refusal != 0:
		return 0, refusal
	case r.fixedReason != 0:
		return 0, r.fixedReason
	}

	var p pattern.Path
	p.Set(path, r.dialect)
	switch {
	case p.IsRobotsTxt() && !r.dialect.Traits().NoExemption:
		reason = RobotsTxt
	case r.set == nil:
		reason = NoGroup
	default:
		match = r.set.Decide(&p)
		switch {
		case p.OverLimit():
			reason = TooComplex
		case match == 0:
			reason = NoRule
		default:
			reason = MatchedRule
		}
	}
	p.Free()

	if p.MayHaveDotSegments() && resolve && allows(match, reason) {
		for _, resolved := range origin.Resolved(path) {
			if match, reason := r.decide(resolved, false); !allows(match, reason) {
				return match, reason
			}
		}
	}
	return match, reason
}

// pathOf returns the part of a caller's path or URL that follows the host. If the
// argument is not valid, it returns the reason to refuse it.
func pathOf(arg string) (path string, refusal Reason) {
	if len(arg) > pattern.MaxPath {
		return "", TooLong
	}
	if arg == "" || arg[0] == '/' {
		return arg, 0
	}
	if _, path, ok := origin.Split(arg); ok {
		return path, 0
	}
	return "", BadArgument
}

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

// A Reason says why a [Decision] came out as it did. In JSON it is its name in lower
// case with hyphens, such as "matched-rule", or "none" for the zero value.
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

func reasonWords() enum[Reason] {
	e := enum[Reason]{typeName: "Reason"}
	for _, r := range reasons {
		e.words = append(e.words, r.word)
	}
	return e
}

// String describes the reason in a phrase, such as "no rule matches".
func (r Reason) String() string {
	if int(r) >= len(reasons) {
		return reasonWords().word(r)
	}
	return reasons[r].description
}

// MarshalText returns the reason as one word, such as "no-rule".
func (r Reason) MarshalText() ([]byte, error) { return reasonWords().text(r) }

// UnmarshalText reads what [Reason.MarshalText] writes.
func (r *Reason) UnmarshalText(text []byte) error { return reasonWords().setText(r, text) }

// UnmarshalJSON reads a reason's word or its number.
func (r *Reason) UnmarshalJSON(data []byte) error { return reasonWords().setJSON(r, data) }
