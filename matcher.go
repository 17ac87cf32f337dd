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
// cannot be changed and is safe for concurrent use. The zero value is that of an
// empty file.
type Rules struct {
	file    *File
	set     *pattern.Set
	dialect dialect.ID // the file's, which a query need then not touch
	agent   string     // the name that chose the groups, as the file spells it
	lines   []int32    // the file's agents that bear that name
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

// A Decision is a verdict on one path and the grounds for it.
type Decision struct {
	Allowed bool
	Reason  Reason
	Line    int    // of the deciding rule; 0 if no rule decided
	Rule    Rule   // the deciding rule, or the zero Rule
	Agent   string // whose groups applied; see [Rules.Agent]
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

// A Reason says what kind of grounds a [Decision] has.
type Reason uint8

// The reasons. Only in the zero Decision is the Reason none of them.
const (
	MatchedRule Reason = iota + 1 // a rule decided
	NoRule                        // allowed: no rule matches
	NoGroup                       // allowed: no group is for this crawler
	RobotsTxt                     // allowed: the path is /robots.txt
	FileIgnored                   // allowed: the dialect ignores a file so large
	BadArgument                   // not allowed: neither a path nor an absolute URL
	TooLong                       // not allowed: the argument is over 16 KiB
)

var reasons = [...]string{
	0:           "no decision",
	MatchedRule: "a rule matches",
	NoRule:      "no rule matches",
	NoGroup:     "no group for this crawler",
	RobotsTxt:   "robots.txt is always allowed",
	FileIgnored: "the file is too large to count",
	BadArgument: "not a path or an absolute URL",
	TooLong:     "the URL is longer than 16 KiB",
}

// String returns the reason in words.
func (r Reason) String() string {
	if int(r) >= len(reasons) {
		return fmt.Sprintf("Reason(%d)", r)
	}
	return reasons[r]
}

// Agent returns the name whose groups apply, as the file spells it: the
// crawler's own, a fallback, "*", or "" if there is no group for it.
func (r *Rules) Agent() string { return r.agent }

// List returns a copy of the rules, in the order of the file.
func (r *Rules) List() []Rule {
	if len(r.lines) == 0 {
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
// an absolute URL, whose scheme and host are not looked at. Anything else, or
// more than 16 KiB, is not allowed, and [Rules.Explain] says why.
func (r *Rules) Allowed(path string) bool {
	match, reason := r.decide(path)
	return match.Allows() && reason < BadArgument
}

// Explain is like [Rules.Allowed] and also gives the grounds.
func (r *Rules) Explain(path string) Decision {
	match, reason := r.decide(path)
	d := Decision{Allowed: match.Allows() && reason < BadArgument, Reason: reason, Agent: r.agent}
	if reason == MatchedRule {
		d.Rule = publicRule(&r.file.table, match.Rule(&r.file.table))
		d.Line = d.Rule.Line
	}
	return d
}

// AllowedURL is like [Rules.Allowed] for the path and query of u, escaped just
// as net/http would send them. Do not pass u.Path to Allowed: it lacks both.
func (r *Rules) AllowedURL(u *url.URL) bool { return r.ExplainURL(u).Allowed }

// ExplainURL is like [Rules.AllowedURL] and also gives the grounds.
func (r *Rules) ExplainURL(u *url.URL) Decision {
	if u == nil {
		return Decision{Reason: BadArgument, Agent: r.agent}
	}
	target := u.RequestURI()
	if u.Host != "" && u.Opaque == "" && target[0] != '/' {
		target = "/" + target // as u.String does
	}
	return r.Explain(target)
}

func (r *Rules) decide(arg string) (match pattern.Match, reason Reason) {
	path, reason := pathOf(arg)
	if reason != 0 {
		return 0, reason
	}
	var p pattern.Path
	p.Set(path, r.dialect)
	switch {
	case r.agent == "" && r.file != nil && r.file.ignoredTooLarge:
		reason = FileIgnored
	case p.IsRobotsTxt() && !r.dialect.Traits().NoExemption:
		reason = RobotsTxt
	case r.agent == "":
		reason = NoGroup
	default:
		if match, reason = r.set.Decide(&p), MatchedRule; match == 0 {
			reason = NoRule
		}
	}
	p.Free()
	return match, reason
}

// pathOf returns what follows the host in a caller's path or URL, or else why
// the argument is refused.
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
