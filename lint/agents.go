package lint

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/syntax"
)

// nameInValue returns the value of a User-agent line without any version or
// bracket, and without what follows them.
func nameInValue(value string) string {
	end := strings.IndexAny(value, "/(")
	if end >= 0 {
		value = value[:end]
	}
	return ascii.Trim(value)
}

func isKnownCrawler(name string) bool { return agent.Lookup(name).Name != "" }

// isAddress reports whether a word is a web or mail address.
func isAddress(word string) bool {
	return ascii.HasPrefixFold(word, "www.") || containsAny(word, "://", "@")
}

// isCrawlerName reports whether a single word clearly names a crawler.
func isCrawlerName(word string) bool {
	isGeneric := slices.Contains([]string{"bot", "bots", "robot", "robots", "spider", "crawl", "crawler"}, ascii.ToLower(word))
	return word == agent.Star || agent.IsToken(word) && agent.SoundsLikeCrawler(word) && !isGeneric && !strings.Contains(word, ".")
}

// listedAgents returns the names in a value that lists several crawlers, or nil.
func listedAgents(value string) []string {
	// A pasted User-Agent header has commas and semicolons inside its brackets.
	if strings.Contains(value, "(") {
		return nil
	}
	names := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ';' || r == '|' })
	isName := func(s string) bool {
		name := strings.ReplaceAll(nameInValue(s), " ", "")
		return s == agent.Star || agent.IsToken(name) && !strings.Contains(name, ".")
	}
	if len(names) == 1 {
		// A name can contain spaces, so they separate only words that are clearly names.
		names = strings.Fields(strings.ReplaceAll(strings.TrimSuffix(value, "/*"), "/", " "))
		names = slices.DeleteFunc(names, func(word string) bool { return word == "and" || word == "&" })
		isName = isCrawlerName
	}
	for i := range names {
		names[i] = ascii.Trim(names[i])
		if !isName(names[i]) {
			return nil
		}
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

func checkAgentLists(p *pass) {
	for _, l := range p.records(syntax.UserAgent) {
		names := listedAgents(l.value)
		if names == nil {
			continue
		}
		found := p.report(l.atValue(), Warning, "each crawler needs a User-agent line of its own; at most %s obeys this one", quote(names[0]))
		// A later star may be a wildcard for a version, and not a name for all crawlers.
		if !slices.Contains(names[1:], agent.Star) {
			found.fix(l.withValues(names))
		}
	}
}

func checkAgentWildcards(p *pass) {
	for _, l := range p.records(syntax.UserAgent) {
		name := nameInValue(l.value)
		star := strings.IndexByte(name, '*')
		if star < 0 || l.value == agent.Star {
			continue
		}
		at := l.inValue(star)
		whole, token := agent.InLine(l.value, dialect.RFC9309)
		var found *report
		switch {
		case whole == agent.Star:
			p.report(at, Warning, "some crawlers read this as * and ignore the rest of the line, and others ignore the group")
			continue
		case name == token+"*" && agent.Lookup(token).Dialect == dialect.Yandex:
			found = p.report(at, Warning, "Yandex compares the whole value, including the *, so its robots ignore this group")
		case name == token+"*":
			found = p.report(at, Hint, "* is not a wildcard in a name, so this line names only %s", quote(token))
		default:
			found = p.report(at, Warning, "* is not a wildcard in a name; crawlers compare whole names, so this line names at most %s",
				quote(cmp.Or(token, whole)))
		}
		bare := strings.Trim(l.value, "*")
		if agent.IsObeyed(bare) {
			found.fix(l.withValue(bare))
		}
	}
}

func checkAgentNames(p *pass) {
	for _, l := range p.records(syntax.UserAgent) {
		whole, token := agent.InLine(l.value, dialect.RFC9309)
		unquoted := strings.Trim(l.value, "\"'`“”‘’«»<>[]")
		inHeader := agent.Name(l.value)
		_, rest := ascii.CutSpace(l.value)
		secondWord, _ := ascii.CutSpace(rest)
		switch {
		case whole == "":
			p.report(l.atValue(), Error, "this line names no crawler")
		case token == "" && unquoted != l.value && (agent.IsToken(unquoted) || unquoted == agent.Star):
			p.report(l.atValue(), Warning, "crawlers read the quotation marks or brackets as part of the name, so this line does not name %s", quote(unquoted)).
				fix(l.withValue(unquoted))
		case meansAllCrawlers(l.value):
			p.report(l.atValue(), Warning, "only * stands for all crawlers; they read %s as the name of one crawler", quote(l.value))
		case token == "":
			p.report(l.atValue(), Hint, "a crawler's name starts with a letter or a digit, so this line probably names no crawler")
		case ascii.EqualFold(token, "Mozilla") && inHeader != token:
			severity := Hint
			if isKnownCrawler(inHeader) && !p.isNamed(inHeader) {
				severity = Warning
			}
			found := p.report(l.atValue(), severity, "a crawler looks for its name, not for its whole User-Agent header, so it ignores this line")
			if isCrawlerName(inHeader) {
				found.fix(l.withValue(inHeader)).doubt(namesAnother)
			}
		case hasCutName(l):
			ending := ", whatever the rest of the line says"
			if meant := agent.NearMiss(whole); meant != "" && !ascii.EqualFold(meant, token) {
				ending = " and not to " + meant
			}
			p.report(l.atValue(), Warning, "the name ends after %s, so this group applies to that crawler%s", quote(token), ending)
		case whole != token && (isAddress(secondWord) || isKnownCrawler(token)):
			p.report(l.atValue(), Hint, "the name ends after %s, and some crawlers ignore a line with other text after the name", quote(token)).
				fix(l.withValue(token)).doubt(namesAnother)
		}
	}
}

// meansAllCrawlers reports whether a value says in words what * means.
func meansAllCrawlers(value string) bool {
	phrases := []string{"all", "any", "everyone", "allbots", "allrobots", "allcrawlers"}
	return slices.Contains(phrases, foldName(value))
}

// hasCutName reports whether a User-agent line names a known crawler only because the
// name ends early, as "Googlebot Image" does.
func hasCutName(l *line) bool {
	whole, token := agent.InLine(l.value, dialect.RFC9309)
	return whole != token && isKnownCrawler(token) && continuesName(l.value[len(token):])
}

// continuesName reports whether the text after a name seems to be more of the name,
// and not a version, an address or a remark in brackets.
func continuesName(text string) bool {
	text = nameInValue(text)
	return !isAddress(text) && strings.ContainsFunc(strings.TrimPrefix(text, "v"), unicode.IsLetter)
}

// crawlerMeantBy returns the known crawler that a User-agent line narrowly misses, or "".
func crawlerMeantBy(l *line) string {
	name := nameInValue(l.value)
	meant := agent.NearMiss(name)
	if meant == "" {
		// The operator may come first, as in "OpenAI GPTBot".
		words := strings.Fields(name)
		i := slices.IndexFunc(words, isKnownCrawler)
		if i > 0 {
			meant = agent.Lookup(words[i]).Name
		}
	}
	if ascii.EqualFold(meant, agentOf(l)) {
		return ""
	}
	return meant
}

func checkAgentSpelling(p *pass) {
	for _, l := range p.records(syntax.UserAgent) {
		meant := crawlerMeantBy(l)
		if meant == "" {
			continue
		}
		const message = "%s does not recognize itself in %s, so it ignores this line"
		// A group that blocks nothing is only there to let the crawler in.
		isLetInAnyway := len(p.restrictions[l.group]) == 0 && p.file().Allowed(meant, "/")
		if p.isNamed(meant) || isLetInAnyway {
			p.report(l.atValue(), Hint, message, meant, quote(l.value))
			continue
		}
		found := p.report(l.atValue(), Warning, message, meant, quote(l.value)).fix(l.withValue(meant))
		if foldName(l.value) != foldName(meant) {
			found.doubt(namesAnother)
		}
	}
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "", " ", "")

// foldName returns a name in lower case, without hyphens, underscores or spaces.
func foldName(name string) string { return ascii.ToLower(withoutSeparators.Replace(name)) }
