package lint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/syntax"
)

func checkUTF8(p *pass) {
	if p.isUTF16() || p.isWebPage {
		return
	}
	hinted := false // one hint is enough for all comments
	for _, l := range p.lines {
		// This also finds U+FFFD, which an editor leaves where it could not decode a byte.
		inValue := strings.IndexRune(l.value, utf8.RuneError)
		switch {
		case l.kind.IsRule() && inValue >= 0:
			p.report(l.inValue(inValue), Warning,
				"the rule is not valid UTF-8 text, so it misses the URLs that browsers send; save the file as UTF-8")
		case l.kind.IsRecord() && inValue >= 0:
			p.report(l.inValue(inValue), Warning, "the value is not valid UTF-8 text; save the file as UTF-8")
		case !hinted && !utf8.ValidString(l.text):
			hinted = true
			p.report(l.at(strings.IndexRune(l.text, utf8.RuneError)), Hint, "this line is not valid UTF-8; save the file as UTF-8")
		}
	}
}

// isInvisible reports whether r shows as a space or as nothing, although crawlers
// do not treat it as white space.
func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && !ascii.IsSpace(byte(r))
	}
	// The two joiners are part of ordinary spelling in Persian and in Indic scripts.
	return unicode.In(r, unicode.Z, unicode.Cf, unicode.Cc) && r != '\u200c' && r != '\u200d'
}

// withoutInvisible turns unusual spaces into plain ones, and removes other
// invisible characters. Unlike strings.Map, it keeps bytes that are not UTF-8.
func withoutInvisible(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		switch {
		case !isInvisible(r):
			b.WriteString(s[:n])
		case unicode.IsSpace(r):
			b.WriteByte(' ')
		}
		s = s[n:]
	}
	return ascii.Trim(b.String())
}

// findRune returns the first character of s for which f is true, and its index.
// The index is -1 if there is none.
func findRune(s string, f func(rune) bool) (rune, int) {
	for i, r := range s {
		if f(r) {
			return r, i
		}
	}
	return 0, -1
}

func checkInvisible(p *pass) {
	for _, l := range p.unread {
		written, plain := disguisedKey(l)
		r, i := findRune(written, isInvisible)
		if i >= 0 {
			p.report(l.at(l.keyStart+i), Error, "the key contains the invisible character %U, so crawlers ignore the line", r).
				fix(l.replace(l.keyStart, l.keyStart+len(written), plain))
		}
	}

	for _, l := range p.records() {
		r, i := findRune(l.value, isInvisible)
		if i < 0 {
			continue
		}
		found := p.report(l.inValue(i), Warning, "crawlers read the invisible character %U as part of the value", r)
		value := withoutInvisible(l.value)
		// Inside a value, a space may be part of a real URL, and a control character
		// may be a sign of other damage.
		inDoubt := strings.ContainsFunc(strings.TrimFunc(l.value, isInvisible), func(r rune) bool {
			return isInvisible(r) && !unicode.Is(unicode.Cf, r)
		})
		if inDoubt {
			continue
		}
		if l.text[l.valueStart-1] == ':' && value != "" {
			value = " " + value
		}
		found.fix(l.withValue(value))
	}
}

// lookAlikes replaces Cyrillic and Greek letters, and typographic punctuation,
// with the ASCII characters that they resemble.
var lookAlikes = strings.NewReplacer(strings.Fields(
	"А A а a Α A α a В B С C с c Е E е e Ε E Н H Η H І I і i Ι I К K М M Μ M Ν N О O о o Ο O ο o Р P р p Ρ P " +
		"Ѕ S ѕ s Т T Τ T у y ԁ d ӏ l ԝ w ： : ‐ - ‑ - – - — - − -")...)

func isLookAlike(r rune) bool {
	return r >= utf8.RuneSelf && lookAlikes.Replace(string(r)) != string(r)
}

// disguisedKey returns the start of an unread line, up to and including the colon,
// as it is written and as it looks. Both are empty unless it looks like a known key.
func disguisedKey(l *line) (written, plain string) {
	const longestKey = 64
	written = l.content()
	colon, i := findRune(written, func(r rune) bool { return r == ':' || r == '：' })
	if i >= 0 {
		written = written[:i+utf8.RuneLen(colon)]
	}
	if len(written) > longestKey {
		return "", ""
	}
	plain = withoutInvisible(written)
	key, _ := ascii.CutSpace(plain)
	// Without a colon, the text includes the value, whose letters must not change.
	if i >= 0 {
		plain = lookAlikes.Replace(plain)
		key = ascii.Trim(strings.TrimSuffix(plain, ":"))
	}
	if !kindOf(key).IsRecord() {
		return "", ""
	}
	return written, plain
}

func checkLookAlikes(p *pass) {
	for _, l := range p.unread {
		written, plain := disguisedKey(l)
		r, i := findRune(written, isLookAlike)
		if i >= 0 && strings.HasSuffix(plain, ":") {
			p.report(l.at(l.keyStart+i), Error, "%#U only looks like %q, so crawlers ignore the line", r, lookAlikes.Replace(string(r))).
				fix(l.replace(l.keyStart, l.keyStart+len(written), plain))
		}
	}

	for _, l := range p.records(syntax.UserAgent) {
		name := nameInValue(l.value)
		r, i := findRune(name, isLookAlike)
		plain := lookAlikes.Replace(name)
		if i < 0 || !agent.IsToken(plain) {
			continue
		}
		p.report(l.inValue(i), Warning, "%#U only looks like %q, so this line does not name %s", r, lookAlikes.Replace(string(r)), quote(plain)).
			fix(l.withValue(plain + l.value[len(name):]))
	}
}

func checkEscaping(p *pass) {
	rules := p.ownRules("YandexBot")
	// In the group for all crawlers, only Cyrillic suggests that Yandex matters to the site.
	matters := func(r rune) bool { return unicode.Is(unicode.Cyrillic, r) }
	if rules.Agent() != agent.Star {
		matters = func(r rune) bool { return r >= utf8.RuneSelf }
	}
	obeyed := make(map[int]bool)
	for _, r := range rules.List() {
		obeyed[r.Line] = true
	}
	for _, l := range p.rules {
		i := strings.IndexFunc(l.value, matters)
		if i >= 0 && obeyed[l.number] {
			p.report(l.inValue(i), Hint, "Yandex asks for percent-encoded paths, and probably never matches this rule").
				fix(l.withValue(pattern.EscapeNonASCII(l.value))).doubt("change what Yandex fetches")
		}
	}
}
