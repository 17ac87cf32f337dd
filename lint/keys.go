package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/internal/syntax"
)

func kindOf(key string) syntax.Kind { return syntax.KindIn([]byte(key), dialect.RFC9309.Traits()) }

// fitsKind reports whether value is typical for a kind of record. It is the
// evidence that a line with a damaged key was meant as such a record.
func fitsKind(value string, kind syntax.Kind) bool {
	switch {
	case kind.IsRule():
		return value == "" || record.StartsLikePattern(value)
	case kind == syntax.UserAgent:
		return value == agent.Star || agent.IsToken(nameInValue(value))
	case kind == syntax.Sitemap, kind == syntax.License:
		return strings.Contains(value, "://") && record.ValidURL(value)
	case kind.IsSignal():
		return statement.ReadLine(kind.Key(), value, false).Valid()
	}
	return valueForms[kind].isValid(value)
}

func checkKeySpelling(p *pass) {
	for _, l := range p.records() {
		correct := l.kind.Key()
		if !ascii.EqualFold(l.key, correct) {
			p.report(l.atKey(), Warning, "%s is misspelt; Google reads it as %s, but many crawlers ignore the line", quote(l.key), correct).
				fix(l.withKey(correct))
		}
	}

	for _, l := range p.unread {
		// A sign before the key, as in ";Disallow", is often meant to disable the line.
		if l.kind != syntax.Unknown || !ascii.IsLetter(l.key[0]) {
			continue
		}
		near := kindsNear(l.key)
		forGoogle := syntax.KindIn([]byte(l.key), dialect.Google.Traits())
		var found *report
		switch {
		case forGoogle.IsRecord() && (len(near) > 0 || agent.IsToken(l.key)):
			found = p.report(l.atKey(), Error, "%s is not a key; Google reads it as %s, but other crawlers ignore the line", quote(l.key), forGoogle.Key())
		case len(near) > 0:
			found = p.report(l.atKey(), Error, "%s is not a key, so crawlers ignore the line; it resembles %s", quote(l.key), joinKeys(near))
		}
		if len(near) != 1 || !fitsKind(l.value, near[0]) {
			continue
		}
		correct := near[0].Key()
		found.fix(l.withKey(correct))
		// Only the start of a key shows what was meant: "xDisallow" may be disabled on
		// purpose, and "Do allow" may mean Allow.
		if !ascii.HasPrefixFold(l.key, correct[:2]) {
			found.doubt("choose a key that was not meant")
		}
	}
}

func joinKeys(kinds []syntax.Kind) string {
	var keys []string
	for _, k := range kinds {
		keys = append(keys, k.Key())
	}
	return strings.Join(keys, " and ")
}

// kindsNear returns the kinds whose keys key could be a misspelling of.
func kindsNear(key string) []syntax.Kind {
	const longestKey = 24
	if len(key) > longestKey {
		return nil
	}
	key = ascii.ToLower(key)
	var near []syntax.Kind
	for kind := range syntax.Records() {
		correct := ascii.ToLower(kind.Key())
		// A short key is close to many ordinary words, so it gets less tolerance.
		tolerance := min(len(correct)/4, 2)
		if len(correct) <= len("host") {
			tolerance = 0
		}
		isInflected := key == correct+"s" || key == correct+"ed"
		if isInflected || editDistance(key, correct) <= tolerance {
			near = append(near, kind)
		}
	}
	return near
}

// editDistance returns the Levenshtein distance between two short strings.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1, 32)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// hasUnknownKey reports whether a line has the form of a record with a key of its own.
func hasUnknownKey(l *line) bool {
	return l.kind == syntax.Unknown && agent.IsToken(l.key) && !strings.HasPrefix(l.value, "//")
}

var wordsForDisallow = []string{"block", "deny", "disable", "exclude", "forbid", "noallow", "unallow"}

func checkUnknownKeys(p *pass) {
	for _, l := range p.unread {
		switch {
		case !hasUnknownKey(l):
		case slices.Contains(wordsForDisallow, ascii.ToLower(l.key)) && record.StartsLikePattern(l.value):
			p.report(l.atKey(), Warning, "crawlers ignore %s; only Disallow blocks a path", quote(l.key))
		default:
			p.report(l.atKey(), Hint, "%s is not a common key, so most crawlers ignore the line", quote(l.key))
		}
	}
}

func checkColons(p *pass) {
	for _, l := range p.records() {
		if l.hasColon {
			continue
		}
		found := p.report(l.at(l.keyEnd()), Warning, "there is no colon after %s; some crawlers read the line, and others ignore it", l.kind.Key())
		if fitsKind(l.value, l.kind) {
			found.fix(l.replace(l.keyEnd(), l.valueStart, ": "))
		}
	}

	for _, l := range p.unread {
		content := l.content()
		rest := strings.TrimLeftFunc(content, func(r rune) bool { return r == '-' || r < 0x80 && ascii.IsLetter(byte(r)) })
		key := content[:len(content)-len(rest)]
		kind := kindOf(key)
		if !kind.IsRecord() {
			continue
		}
		at := l.at(l.keyStart + len(key))
		const message = "there is no colon after %s, so crawlers ignore or misread the line"
		value := strings.TrimLeft(rest, " \t;=")
		if value != "" && fitsKind(value, kind) {
			p.report(at, Error, message, kind.Key()).fix(l.withContent(kind.Key() + ": " + value))
		} else {
			p.report(at, Warning, message, kind.Key()) // it may be a sentence
		}
	}
}

// keysIn returns the offsets in s of the known keys that are followed by a colon.
func keysIn(s string) []int {
	var starts []int
	for colon := range len(s) {
		if s[colon] != ':' {
			continue
		}
		// Disallow ends in Allow, so the longest key is the right one.
		start := colon
		for kind := range syntax.Records() {
			i := colon - len(kind.Key())
			if i >= 0 && ascii.HasPrefixFold(s[i:], kind.Key()) {
				start = min(start, i)
			}
		}
		// Without a space on either side, it is probably a path such as /wiki/Sitemap:Main.
		if start < colon && (start == 0 || ascii.IsSpace(s[start-1]) || strings.HasPrefix(s[colon:], ": ")) {
			starts = append(starts, start)
		}
	}
	return starts
}

func checkTwoRecords(p *pass) {
	for _, l := range p.records() {
		starts := keysIn(l.value)
		if len(starts) == 0 {
			continue
		}
		found := p.report(l.inValue(starts[0]), Error, "a second record starts here, but crawlers read all of %s as one value", quote(l.value))
		// With no value before the second key, either key may be the one that was
		// meant. A backslash or a tag, as in "\n" or "<br>", would stay in the value.
		if starts[0] == 0 || strings.ContainsAny(l.value, `\<`) {
			continue
		}
		var lines []string
		from := 0
		for _, start := range starts {
			lines = append(lines, strings.TrimRight(l.text[from:l.valueStart+start], " \t"))
			from = l.valueStart + start
		}
		lines = append(lines, l.text[from:])
		// Punctuation may be a separator, or part of a value. A key right after a slash,
		// as in "/wiki/Sitemap: Main", may be part of the path.
		followsSlash := func(start int) bool {
			return l.value[start-1] == '/' && !ascii.HasPrefixFold(l.value[start:], l.kind.Key())
		}
		found.fix(strings.Join(lines, "\n"))
		if strings.ContainsAny(l.value, ",;|") || slices.ContainsFunc(starts, followsSlash) {
			found.doubt("divide the line in the wrong place")
		}
	}
}

// resemblesRule reports whether text is a word close to Allow or Disallow, and then a pattern.
func resemblesRule(text string) bool {
	word, rest := ascii.CutSpace(text)
	return record.StartsLikePattern(rest) && slices.ContainsFunc(kindsNear(word), syntax.Kind.IsRule)
}

func checkJunk(p *pass) {
	for _, l := range p.unread {
		content := l.content()
		if hasUnknownKey(l) || withoutInvisible(content) == "" {
			continue
		}
		_, path, isURL := origin.Split(content)
		isForeignComment := strings.HasPrefix(content, "//") || strings.HasPrefix(content, "/*") || content[0] == ';'
		switch {
		case isURL && ascii.ContainsFold(path, "sitemap"):
			p.report(l.atKey(), Warning, "crawlers ignore a URL that has no key before it").
				fix(l.withContent("Sitemap: " + content)).doubt("name a URL that is not a sitemap")
		case !isForeignComment && len(content) > 1 && content[0] == '/':
			p.report(l.atKey(), Warning, "crawlers ignore a path that has no Allow or Disallow before it")
		case !isForeignComment && resemblesRule(content):
			p.report(l.atKey(), Warning, "this looks like a rule, but its key is misspelt and has no colon, so most crawlers ignore it")
		case !isForeignComment && len(keysIn(content)) > 0:
			p.report(l.atKey(), Warning, "a record must start its line, so crawlers ignore the one after %s", quote(content[:keysIn(content)[0]]))
		default:
			p.report(l.atKey(), Hint, "crawlers ignore this line; a comment starts with #").fix(l.withContent("# " + content)).doubt("hide a mistyped record")
		}
	}
}

func checkObsoleteKeys(p *pass) {
	for _, l := range p.unread {
		if l.kind == syntax.Unknown && (ascii.EqualFold(l.key, "Noindex") || ascii.EqualFold(l.key, "Nofollow")) {
			p.report(l.atKey(), Warning, "search engines ignore %s in robots.txt; it works in a robots meta tag or an X-Robots-Tag header", l.key)
		}
	}
	for _, l := range p.records(syntax.Host) {
		p.report(l.atKey(), Hint, "Yandex was the only search engine to read Host, and stopped in 2018; use a redirect to the main host")
	}
}
