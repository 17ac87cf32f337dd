package lint

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// checkValue checks a record that stands under a User-agent line with the given value.
func (l line) checkValue(under string) {
	switch l.Kind {
	case syntax.UserAgent:
		l.checkAgent()
	case syntax.Allow, syntax.Disallow:
		l.checkPattern()
	case syntax.Sitemap:
		l.checkSitemap()
	case syntax.Host:
		l.checkHost()
	case syntax.CleanParam:
		l.checkCleanParam()
	case syntax.CrawlDelay:
		l.checkDelay(under)
	case syntax.RequestRate:
		if _, ok := record.RequestRate(l.value); !ok {
			l.invalid("requests per period, such as 10/1m")
		}
	case syntax.VisitTime:
		if _, ok := record.VisitTime(l.value); !ok {
			l.invalid("a range of times in UTC, such as 0100-0500")
		}
	default:
		_, signals := record.Signals(l.value)
		if list := slices.Collect(signals); list == nil || slices.ContainsFunc(list, func(s record.Signal) bool { return !s.Valid }) {
			l.invalid("a list such as search=yes, ai-train=no")
		}
	}
}

func (l line) invalid(want string) {
	l.add(l.atValue(), Warning, InvalidValue, "%s is not %s, so crawlers ignore it", quote(l.value), want)
}

func (l line) checkAgent() {
	whole, token := agent.InLine(l.value, dialect.RFC9309)
	// What follows a version or a bracket is a pasted header's, commas and all.
	name := l.value[:strings.IndexAny(l.value+"/", "/(")]
	names := strings.FieldsFunc(name, func(r rune) bool { return r == ',' || r == ';' || r == '|' })
	if words := strings.Fields(name); len(names) == 1 && !slices.ContainsFunc(words, isNoCrawler) {
		names = words
	}

	for i := range names {
		names[i] = ascii.Trim(names[i])
	}

	switch {
	case l.value == agent.Star:
	case len(names) > 1 && !slices.ContainsFunc(names, isNoName):
		l.add(l.atValue(), Warning, AgentList, "a User-agent line names one crawler, so at most %s obeys this group", quote(names[0])).
			Fix = l.withValue(strings.Join(names, "\nUser-agent: "))
	case whole == agent.Star:
		l.add(l.atValue(), Warning, AgentWildcard, "some crawlers read this as * and ignore the rest, and others ignore the group")
	case strings.Contains(name, "*"):
		f := l.add(l.at(l.ValueStart+strings.IndexByte(name, '*')), Warning, AgentWildcard,
			"* is no wildcard within a name; crawlers compare whole names, so this is at most for %s", quote(cmp.Or(token, whole)))
		if bare := strings.Trim(name, "*"); agent.IsToken(bare) {
			f.Fix = l.withValue(bare)
		}
	case whole == "":
		l.add(l.atValue(), Error, AgentName, "this names no crawler, so none obeys the group on its account")
	case ascii.EqualFold(token, "Mozilla") && strings.Contains(l.value, "(") && agent.Name(l.value) != token:
		l.add(l.atValue(), Hint, AgentName, "crawlers look for their name, not their whole User-Agent header, and will not find it here").
			Fix = l.withValue(agent.Name(l.value))
	case whole != token && agent.Lookup(token).Name != "":
		l.add(l.atValue(), Warning, AgentName, "the name ends after %s, so this group binds that crawler itself", quote(token))
	}
}

func isNoName(s string) bool {
	return s != agent.Star && !agent.IsToken(strings.ReplaceAll(s, " ", ""))
}

func isNoCrawler(word string) bool {
	return word != agent.Star && (len(word) < len("Slurp") || !agent.SoundsLikeCrawler(word) ||
		ascii.EqualFold(word, "spider") || ascii.EqualFold(word, "crawler") || ascii.EqualFold(word, "robot"))
}

func (l line) checkPattern() {
	pattern := l.value
	_, path, isURL := origin.Split(pattern)
	_, rest := ascii.CutSpace(pattern)
	switch {
	case pattern == "":
	case isURL:
		f := l.add(l.atValue(), Error, FullURL, "a rule is matched against the path alone, so one with a scheme and host matches nothing")
		// A bare host is most often another site's, and "/" would block all of this one.
		if path = strings.TrimPrefix(path, "/"); strings.Trim(path, "*") != "" {
			f.Fix = l.withValue("/" + path)
		}
	case pattern[0] != '/' && pattern[0] != '*':
		f := l.add(l.atValue(), Error, NoLeadingSlash, "every path starts with /, so %s matches nothing", quote(pattern))
		switch {
		case strings.HasPrefix(pattern, "./"):
			f.Fix = l.withValue(pattern[1:])
		case strings.ContainsAny(pattern[:1], "?&."):
			f.Fix = l.withValue("/*" + pattern)
		case ascii.IsLetter(pattern[0]) || ascii.IsDigit(pattern[0]) || pattern[0] == '_' || pattern[0] >= utf8.RuneSelf:
			f.Fix = l.withValue("/" + pattern)
		}
	case strings.HasPrefix(rest, "/"):
		l.add(l.at(l.ValueEnd-len(rest)), Warning, SeveralPaths, "a rule holds one path, so crawlers take this for a single one with a space in it").
			Fix = l.withValue(strings.Join(splitPaths(pattern), "\n"+l.Kind.Key()+": "))
	case strings.Contains(strings.TrimSuffix(pattern, "$"), "$"):
		// A name such as $filter or $file is a real part of many URLs.
		i, severity := strings.IndexByte(pattern, '$'), Warning
		if ascii.IsLetter(pattern[i+1]) {
			severity = Hint
		}
		l.add(l.at(l.ValueStart+i), severity, DollarInside, "$ marks the end of a URL only at the end of a rule; here the URL must hold a dollar sign")
	case l.ValueEnd+1 < len(l.Text) && l.Text[l.ValueEnd] == '#' && !ascii.IsSpace(l.Text[l.ValueEnd+1]):
		l.add(l.at(l.ValueEnd), Warning, CutAtHash, "# starts a comment, so the rule is just %s; crawlers never send a URL's fragment", quote(pattern))
	}
}

func splitPaths(list string) []string {
	paths := strings.Split(strings.ReplaceAll(list, "\t", " "), " /")
	for i, path := range paths {
		paths[i] = strings.Repeat("/", min(i, 1)) + strings.TrimRight(path, ",; ")
	}
	return paths
}

func (l line) checkSitemap() {
	switch _, err := origin.Of(l.value); {
	case l.value == "":
		l.add(l.atKey(), Hint, InvalidValue, "this line names no sitemap")
	case !strings.Contains(l.value, "://"):
		l.add(l.atValue(), Warning, RelativeSitemap, "search engines ignore a sitemap that is not a full URL with scheme and host")
	case err != nil || !ascii.HasPrefixFold(l.value, "http") && !ascii.HasPrefixFold(l.value, "ftp:"):
		l.invalid("a URL")
	default:
		l.checkPunycode("")
	}
}

func (l line) checkHost() {
	if !record.ValidHost(l.value) {
		l.invalid("a domain name")
		return
	}
	l.add(l.atKey(), Hint, Obsolete, "only Yandex read Host, and it has not since 2018; redirect to the main host instead")
	if strings.Contains(l.value, "://") {
		l.checkPunycode("")
	} else {
		l.checkPunycode("http://")
	}
}

// checkPunycode checks the value, which is a valid URL once scheme is put before it.
func (l line) checkPunycode(scheme string) {
	written, rest, _ := origin.Split(scheme + l.value)
	if utf8.RuneCountInString(written) < len(written) {
		encoded, _ := origin.Of(written)
		l.add(l.atValue(), Warning, NeedsPunycode, "Yandex ignores a host that is not written in Punycode").
			Fix = l.withValue(strings.TrimPrefix(encoded, scheme) + rest)
	}
}

func (l line) checkCleanParam() {
	names, prefix := record.CleanParam(l.value)
	badName := func(name string) bool { return name == "" || strings.ContainsAny(name, "=?/,") }
	if slices.ContainsFunc(slices.Collect(names), badName) ||
		prefix != "" && (strings.IndexAny(prefix, "/*") != 0 || strings.ContainsAny(prefix, "?&= \t")) {
		l.add(l.atValue(), Warning, InvalidValue,
			"%s is not parameter names joined by & and then a path without a query, so Yandex may ignore it", quote(l.value))
	}
}

func (l line) checkDelay(under string) {
	delay, ok := record.Delay(l.value)
	if !ok {
		l.invalid("a number of seconds")
		return
	}
	if strings.Trim(l.value, "0123456789.") != "" {
		number := strings.TrimRightFunc(l.value, func(r rune) bool { return r < '0' || r > '9' })
		l.add(l.atValue(), Warning, InvalidValue, "many crawlers ignore a delay that is not a plain number with a decimal point").
			Fix = l.withValue(strings.Replace(number, ",", ".", 1))
	}
	if delay < 30*time.Second {
		return
	}
	severity := Hint
	if delay >= 5*time.Minute && (under == agent.Star || isSearchEngine(under)) {
		severity = Warning
	}
	l.add(l.atValue(), severity, LongDelay, "a crawler that keeps this delay, as Bing's does, can fetch at most %d pages a day", max(int(24*time.Hour/delay), 1))
}

// isSearchEngine reports whether few sites would want to keep this crawler out.
func isSearchEngine(name string) bool {
	return ascii.EqualFold(name, "Googlebot") || ascii.EqualFold(name, "bingbot")
}
