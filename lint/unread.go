package lint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/syntax"
)

// checkUnread guesses what was meant by a line that is read as no known record.
func (l line) checkUnread() {
	content := l.content()
	if l.checkDisguised(content) {
		return
	}
	fix := func(text string) string { return l.replace(l.KeyStart, l.ValueEnd, text) }
	word, rest := cutKey(content)
	_, _, isURL := origin.Split(content)

	switch key := ascii.ToLower(l.key); {
	case l.Kind == syntax.Unknown && (key == "noindex" || key == "nofollow"):
		l.add(l.atKey(), Warning, Obsolete, "search engines ignore %s in robots.txt; put it in a robots meta tag or an X-Robots-Tag header", l.key)
	case kindOf(word) != syntax.Unknown && !strings.HasPrefix(rest, ":"):
		right := kindOf(word).Key()
		severity := Error
		if rest = strings.TrimLeft(rest, " \t;="); rest == "" || ascii.IsLetter(rest[0]) && strings.Contains(rest, " ") {
			severity = Warning // perhaps a sentence
		}
		l.add(l.at(l.KeyStart+len(word)), severity, MissingColon, "there is no colon after %s, so crawlers drop or misread the line", right).
			Fix = fix(ascii.Trim(right + ": " + rest))
	case l.Kind == syntax.Unknown && nearestKey(key) != "":
		who := "crawlers drop the line"
		if k := syntax.KindOf(l.Key(), true); k != syntax.Unknown {
			who = "Google reads it as " + k.Key() + ", but other crawlers drop the line"
		}
		l.add(l.atKey(), Error, MisspeltKey, "%s is not a key; %s", quote(l.key), who).Fix = l.replace(l.KeyStart, l.KeyEnd, nearestKey(key))
	case isURL && ascii.ContainsFold(content, "sitemap"):
		l.add(l.atKey(), Warning, NotARecord, "crawlers drop a URL that has no key before it").Fix = fix("Sitemap: " + content)
	case content[0] == '/' && len(content) > 1 && content[1] != '/' && content[1] != '*':
		l.add(l.atKey(), Warning, NotARecord, "crawlers drop a path that has no Allow or Disallow before it")
	case l.Kind == syntax.Unknown && agent.IsToken(l.key) && !isURL:
		l.add(l.atKey(), Hint, UnknownKey, "%s is not a common key, so most crawlers drop the line", quote(l.key))
	default:
		l.add(l.atKey(), Hint, NotARecord, "crawlers drop this line; a comment starts with #").Fix = fix("# " + content)
	}
}

func kindOf(key string) syntax.Kind { return syntax.KindOf([]byte(key), false) }

// cutKey parts s after its leading letters and hyphens, and any spaces after those.
func cutKey(s string) (key, rest string) {
	n := 0
	for n < len(s) && (ascii.IsLetter(s[n]) || s[n] == '-') {
		n++
	}
	return s[:n], ascii.Trim(s[n:])
}

// lookAlikes pairs letters of Cyrillic and Greek with the Latin ones that they resemble.
var lookAlikes = strings.NewReplacer(strings.Split(
	"А A а a Α A α a В B С C с c Е E е e Ε E Н H Η H І I і i Ι I К K М M Μ M Ν N О O о o Ο O ο o Р P р p Ρ P "+
		"Ѕ S ѕ s Т T Τ T у y ԁ d ӏ l ԝ w ： : ‐ - ‑ - – - — - − -", " ")...)

// checkDisguised reports a line that looks like a record and is none.
func (l line) checkDisguised(content string) bool {
	// The value's own letters are not to be touched.
	end := len(content)
	if i := strings.IndexAny(content, ":："); i >= 0 {
		_, n := utf8.DecodeRuneInString(content[i:])
		end = i + n
	}
	head := content[:end]
	i := strings.IndexFunc(head, func(r rune) bool { return r > unicode.MaxASCII || isInvisible(r) })
	if i < 0 || len(head) > 64 || strings.Count(head, "\x00") > 1 {
		return strings.Count(content, "\x00") > len(content)/3 // UTF-16, which is reported once
	}
	plain := lookAlikes.Replace(withoutInvisible(head))
	if plain == "" {
		return true
	}
	if key, _ := cutKey(plain); kindOf(key) == syntax.Unknown {
		return false
	}

	r, _ := utf8.DecodeRuneInString(head[i:])
	var f *Finding
	switch latin := lookAlikes.Replace(string(r)); {
	case isInvisible(r):
		f = l.add(l.at(l.KeyStart+i), Error, InvisibleSpace, "the invisible character %U spoils the key, so crawlers drop the line", r)
	case latin != string(r):
		f = l.add(l.at(l.KeyStart+i), Error, LookAlike, "%#U only looks like %q, so crawlers drop the line", r, latin)
	default:
		return false
	}
	f.Fix = l.replace(l.KeyStart, l.KeyStart+end, plain)
	return true
}

// nearestKey returns the key of which key, in lower case, is a misspelling, or "".
func nearestKey(key string) string {
	const longest = 24
	if len(key) > longest {
		return ""
	}
	best, least := "", longest
	for k := syntax.UserAgent; k <= syntax.ContentUsage; k++ {
		right := ascii.ToLower(k.Key())
		// A short key is near to too many other words.
		if d := editDistance(key, right); d < least && d <= min(len(right)/4, 2) && (k != syntax.Host || key == "hosts") {
			best, least = k.Key(), d
		}
	}
	if k := syntax.KindOf([]byte(key), true); best == "" && k != syntax.Unknown {
		return k.Key()
	}
	return best
}

// editDistance is the Levenshtein distance between two short strings.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1, 32)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
