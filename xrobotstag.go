package robots

import (
	"iter"
	"strings"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/date"
)

// The hard part of a list of directives is the colon. In
//
//	googlebot: max-snippet: 35, unavailable_after: Tue, 14 Jan 2031 09:30 GMT
//
// it ends a crawler's name, then a directive's name, and then stands within a
// date, as a comma does too. The name before it decides which.

// ParseXRobotsTag reads the X-Robots-Tag lines of a response:
//
//	robots.ParseXRobotsTag(resp.Header.Values("X-Robots-Tag")...)
//
// Give one value for each line and never join them, since a prefix such as
// "googlebot:" holds until the next prefix or the end of its line.
func ParseXRobotsTag(values ...string) Tags {
	var c collector
	for _, value := range values {
		for d := range directivesIn(value, "", InHeader) {
			c.add(d)
		}
	}
	return Tags{c.list}
}

// directivesIn yields the items of a header line or of a tag's content, which
// start out addressed to the given name.
func directivesIn(list, addressee string, source Source) iter.Seq[Directive] {
	return func(yield func(Directive) bool) {
		s, to := strings.ReplaceAll(list, "\u00a0", " "), addressee
		for s = skipSeparators(s); s != ""; s = skipSeparators(s) {
			name, rest, colon := cutName(s)
			d := Directive{Name: name, Agent: to, Source: source}
			switch s = rest; {
			case name == "":
				continue
			case isWord(name):
			case isValued(name):
				if d.Value, s = cutValue(name, s); !colon || !new(Directives).tighten(name, d.Value) {
					d.Status = InvalidValue
				}
			case !colon:
				d.Status = UnknownName
			case addressee == "" && isPrefix(name, s, source):
				to = addresseeOf(name)
				continue
			default:
				d.Value, s = cutValue(name, s)
				d.Status = UnknownName
			}
			if !yield(d) {
				return
			}
		}
	}
}

// addresseeOf returns the crawler that a name in lower case addresses, or "" for all.
func addresseeOf(name string) string {
	if name == "robots" || name == agent.Star {
		return ""
	}
	crawler, _, _ := strings.Cut(name, "/")
	return crawler
}

// isPrefix tells an unknown "name:" that addresses a crawler from a valued
// directive yet to be invented. Tags have no prefixes, so there the name must be
// unmistakable.
func isPrefix(name, rest string, source Source) bool {
	if source != InHeader {
		return agent.SoundsLikeCrawler(name)
	}
	if looksValued(name) || name[0] == '/' {
		return false
	}
	return agent.SoundsLikeCrawler(name) || rest == "" || ascii.IsLetter(rest[0]) || isSeparator(rest[0])
}

func looksValued(name string) bool {
	return strings.HasPrefix(name, "max-") || strings.HasPrefix(name, "max_") || strings.HasPrefix(name, "unavailable")
}

func isSeparator(c byte) bool { return c == ',' || c == ';' || ascii.IsSpace(c) }

func skipSeparators(s string) string {
	for s != "" && isSeparator(s[0]) {
		s = s[1:]
	}
	return s
}

func skipSpace(s string) string { return strings.TrimLeft(s, " \t\n\v\f\r") }

// wordLen returns the length of s up to its first separator.
func wordLen(s string) int {
	n := 0
	for n < len(s) && !isSeparator(s[n]) {
		n++
	}
	return n
}

// cutName cuts off the name with which s starts, in lower case, and any colon and
// white space after it.
func cutName(s string) (name, rest string, colon bool) {
	n := 0
	for n < len(s) && !isSeparator(s[n]) && s[n] != ':' {
		n++
	}
	rest, colon = strings.CutPrefix(skipSpace(s[n:]), ":")
	return ascii.ToLower(s[:n]), skipSpace(rest), colon
}

// startsItem reports whether s starts with a directive or a prefix, and so is not
// the value that was due. "max-image-preview: none" shows why two words are exempt.
func startsItem(s string) bool {
	name, rest, colon := cutName(s)
	return isWord(name) && name != "none" && name != "all" || isValued(name) ||
		colon && name != "" && (looksValued(name) || rest != "" && ascii.IsLetter(rest[0]))
}

// cutValue cuts off the value of the named directive from the start of s.
func cutValue(name, s string) (value, rest string) {
	s = skipSpace(strings.TrimPrefix(s, "=")) // invalid, but what follows is still no directive
	if startsItem(s) {
		return "", s
	}
	end := wordLen(s)
	// A date goes on over spaces, and over a comma after a weekday or before a number.
	for isDate := strings.HasPrefix(name, "unavailable"); isDate && end > 0; {
		next, comma := strings.CutPrefix(skipSpace(s[end:]), ",")
		next = skipSpace(next)
		word := next[:wordLen(next)]
		if word == "" || startsItem(next) || isWord(ascii.ToLower(word)) ||
			comma && !ascii.IsDigit(word[0]) && !date.IsWeekday(s[:end]) {
			break
		}
		end = len(s) - len(next) + len(word)
	}
	return s[:end], s[end:]
}
