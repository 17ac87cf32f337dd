package robots

import (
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

	file   *File
	agent  string       // the name that chose the groups, as the file spells it
	lines  []int32      // the indexes in file.agents of the lines with that name
	timing *timingCache // nil if no group applies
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
func (r *Rules) Allowed(path string) bool { return allows(r.decide(path)) }

// Explain is like [Rules.Allowed], and also gives the reason and the deciding rule.
func (r *Rules) Explain(path string) Decision {
	match, reason := r.decide(path)
	d := Decision{Allowed: allows(match, reason), Reason: reason, Agent: r.agent}
	if reason == MatchedRule {
		d.Rule = publicRule(&r.file.table, match.Cited(&r.file.table))
		d.Line = d.Rule.Line
	}
	return d
}

// AllowedURL is like [Rules.Allowed] for the path and query of u, escaped as
// net/http would send them. Do not pass u.Path to Allowed, because it has lost both
// the query and the escaping.
func (r *Rules) AllowedURL(u *url.URL) bool { return r.ExplainURL(u).Allowed }

// ExplainURL is like [Rules.AllowedURL], and also gives the reason and the deciding rule.
func (r *Rules) ExplainURL(u *url.URL) Decision {
	if u == nil {
		return Decision{Reason: BadArgument, Agent: r.agent}
	}
	target := u.RequestURI()
	if u.Host != "" && u.Opaque == "" && target[0] != '/' {
		target = "/" + target // as u.String does
	}
	// A "#" in u.RawQuery is sent to the server, so it does not start a fragment.
	return r.Explain(strings.ReplaceAll(target, "#", "%23"))
}

// allows returns the verdict for a result of decide.
func allows(match pattern.Match, reason Reason) bool {
	if reason == MatchedRule {
		return match.Allows()
	}
	return reasons[reason].allows
}

// decide returns the reason for the verdict on a caller's path or URL. If that is
// MatchedRule, it also returns the rule.
func (r *Rules) decide(arg string) (match pattern.Match, reason Reason) {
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
