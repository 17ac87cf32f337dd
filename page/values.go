package page

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
)

// canonicalTargets yields the URLs with rel="canonical" in a Link header (RFC 8288):
//
//	<https://example.com/a,b>; title="x, y"; rel="canonical", </s.css>; rel=preload
func canonicalTargets(header string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := header; ; {
			_, afterOpen, _ := strings.Cut(rest, "<")
			target, afterTarget, found := strings.Cut(afterOpen, ">")
			if !found {
				return
			}
			var parameters string
			parameters, rest = cutOutsideQuotes(afterTarget, ',')
			if declaresCanonical(parameters) && !yield(target) {
				return
			}
		}
	}
}

// declaresCanonical reports whether the parameters of a link make it the canonical
// URL of the response. A link with an anchor is about another resource.
func declaresCanonical(parameters string) bool {
	rel, hasRel := "", false
	for parameters != "" {
		var parameter string
		parameter, parameters = cutOutsideQuotes(parameters, ';')
		name, value, _ := strings.Cut(parameter, "=")
		value = strings.Trim(value, " \t\"'")
		switch keyword(name) {
		case "anchor":
			if value != "" {
				return false
			}
		case "rel":
			if !hasRel {
				rel, hasRel = value, true
			}
		}
	}
	return slices.Contains(strings.Fields(ascii.ToLower(rel)), "canonical")
}

// cutOutsideQuotes cuts s at the first separator that is not in a quoted string.
func cutOutsideQuotes(s string, separator byte) (before, after string) {
	quoted := false
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '"':
			quoted = !quoted
		case s[i] == '\\' && quoted:
			i++
		case s[i] == separator && !quoted:
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}

const digits = "0123456789"

// parseRefresh reads a value such as "0; url='/new'", following the "shared
// declarative refresh steps" of the HTML standard. The target is "" if there is none.
func parseRefresh(value string) (delay time.Duration, target string, ok bool) {
	value = ascii.Trim(value)
	rest := strings.TrimLeft(value, digits+".")
	number := strings.TrimSuffix(value, rest)
	if number == "" || rest != "" && rest[0] != ';' && rest[0] != ',' && !ascii.IsSpace(rest[0]) {
		return 0, "", false
	}
	// ParseInt gives 0 for ".5", and its largest value for a number that is too large.
	whole, _, _ := strings.Cut(number, ".")
	seconds, _ := strconv.ParseInt(whole, 10, 32)

	rest = ascii.Trim(rest)
	if strings.HasPrefix(rest, ";") || strings.HasPrefix(rest, ",") {
		rest = ascii.Trim(rest[1:])
	}
	return time.Duration(seconds) * time.Second, refreshTarget(rest), true
}

// refreshTarget removes an optional "url=" and optional quotes.
func refreshTarget(s string) string {
	if name, value, found := strings.Cut(s, "="); found && keyword(name) == "url" {
		s = ascii.Trim(value)
	}
	if strings.HasPrefix(s, `"`) || strings.HasPrefix(s, "'") {
		s, _, _ = strings.Cut(s[1:], s[:1])
	}
	return s
}
