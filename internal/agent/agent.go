// Package agent finds a crawler's name in a User-Agent header or a User-agent line,
// and holds the table of well-known crawlers.
package agent

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
)

// Star is the name of the group for all crawlers that have none of their own.
const Star = "*"

// InLine returns the two names that the value of a User-agent line stands for: the
// value without any version, and its leading token. The token is a prefix of the
// whole, which is a prefix of the value. They are often equal, and either may be empty.
func InLine(value string, id dialect.ID) (whole, token string) {
	if id.Traits().WholeAgents {
		return value, value
	}
	if first, _ := ascii.CutSpace(value); first == Star {
		return Star, Star
	}
	lettersOnly := id.Traits().LetterAgents
	n := 0
	for n < len(value) && isTokenByte(value[n], lettersOnly) {
		n++
	}
	if lettersOnly {
		return value[:n], value[:n]
	}
	whole, _, _ = strings.Cut(value, "/")
	return ascii.Trim(whole), value[:n]
}

func isTokenByte(c byte, lettersOnly bool) bool {
	return ascii.IsLetter(c) || c == '-' || c == '_' || !lettersOnly && (ascii.IsDigit(c) || c == '.')
}

// IsToken reports whether s could be a crawler's product token.
func IsToken(s string) bool {
	for i := range len(s) {
		if !isTokenByte(s[i], false) {
			return false
		}
	}
	return s != ""
}

// Name returns the crawler's name within what a caller gave as its agent.
// "ExampleBot", "ExampleBot/1.0 (+https://example.com)" and
// "Mozilla/5.0 (compatible; ExampleBot/1.0)" all give "ExampleBot".
func Name(agent string) string {
	if IsToken(agent) {
		return agent
	}
	agent = ascii.Trim(agent)
	name := leadingName(agent)
	if ascii.EqualFold(name, "Mozilla") || ascii.EqualFold(name, "Opera") {
		if crawler := behindBrowser(agent); crawler != "" {
			return crawler
		}
	}
	if crawler := behindDevice(agent[len(name):]); crawler != "" && !SoundsLikeCrawler(name) {
		return crawler
	}
	return name
}

// behindDevice finds the crawler in a header that starts with the model of a phone,
// as in "Phone/2.0 (c100) (compatible; ExampleBot/2.1)". The argument is the header
// after its first name.
func behindDevice(rest string) string {
	before, after, found := strings.Cut(rest, "(compatible;")
	if !found {
		return ""
	}
	name := leadingName(ascii.Trim(after))
	// "Own/1.0 (compatible; Googlebot/2.1)" is Own, which claims to act like Googlebot.
	onlyVersionBefore := wordEnd(before, 0) >= len(strings.TrimRight(before, " "))
	if !SoundsLikeCrawler(name) || isGenericWord(name) || onlyVersionBefore && Lookup(name).Name != "" {
		return ""
	}
	return name
}

// isGenericWord reports whether word says that something is a crawler, but not which.
func isGenericWord(word string) bool {
	return ascii.EqualFold(word, "bot") || ascii.EqualFold(word, "robot") ||
		ascii.EqualFold(word, "spider") || ascii.EqualFold(word, "crawler")
}

// endsWord reports whether a word cannot go on into rest, which is not empty. Some
// crawlers put a plus sign in place of the space before their comment.
func endsWord(rest string) bool {
	c := rest[0]
	return ascii.IsSpace(c) || c == '(' || c == ')' || c == ';' || c == ',' ||
		c == '+' && len(rest) > 1 && (rest[1] == '(' || rest[1] == ' ')
}

// wordEnd returns the end of the word that starts at s[i].
func wordEnd(s string, i int) int {
	for i < len(s) && !endsWord(s[i:]) {
		i++
	}
	return i
}

// leadingName returns the name with which s starts. It may have several words,
// and ends before a version, a comment or a contact address.
func leadingName(s string) string {
	end := 0
	for start := 0; start < len(s); start = end + 1 {
		word := s[start:wordEnd(s, start)]
		if start > 0 && !isNameWord(word) {
			break
		}
		if i := strings.IndexByte(word, '/'); i >= 0 {
			return s[:start+i]
		}
		end = start + len(word)
		if end < len(s) && s[end] != ' ' {
			break
		}
	}
	return s[:end]
}

// isNameWord reports whether word could be part of a name, with or without a
// version attached, and is not itself a version or an address.
func isNameWord(word string) bool {
	name, _, versioned := strings.Cut(word, "/")
	if !IsToken(name) || ascii.HasPrefixFold(name, "www.") {
		return false
	}
	if number := strings.TrimLeft(name, "vV"); number != "" && ascii.IsDigit(number[0]) {
		return versioned || ascii.ContainsFold(name, "spider") // 008/0.83, 360Spider
	}
	return ascii.IsLetter(name[0])
}

// behindBrowser finds the crawler in a header that starts as a browser's does.
// In order of preference, that is the name after "compatible", a name that sounds
// like a crawler's, a product with a version, or any word outside the first comment.
// The first comment describes the platform, and can hold the model of a phone.
func behindBrowser(header string) string {
	var best string
	bestScore, compatible, comments, inComment := 0, false, 0, false
	phraseStart := 0 // where the current run of name words begins
	for i := 0; i < len(header); i++ {
		end := wordEnd(header, i)
		word := header[i:end]
		name, _, versioned := strings.Cut(word, "/")
		isName := isNameWord(word) && !isBrowserWord(name)
		if isName && isGenericWord(name) {
			name = header[phraseStart : i+len(name)] // such as "Example Spider"
		}
		if !isName || versioned || end == len(header) || header[end] != ' ' {
			phraseStart = end + 1
		}

		score := 0
		switch {
		case ascii.EqualFold(word, "compatible"):
			compatible = true
		case !isName:
		case compatible:
			return leadingName(header[i:])
		case SoundsLikeCrawler(name):
			score = 3
		case versioned:
			score = 2
		case !inComment || comments > 1:
			score = 1
		}
		if score > bestScore {
			best, bestScore = name, score
		}
		i = end
		if i < len(header) {
			switch header[i] {
			case '(':
				comments++
				inComment = true
			case ')':
				inComment, compatible = false, false
			}
		}
	}
	return best
}

var browserWords = strings.Fields(`Mozilla Opera AppleWebKit KHTML like Gecko Chrome Chromium
	HeadlessChrome CriOS Safari Version Mobile Firefox FxiOS Edg Edge EdgA OPR Presto MSIE Trident
	SamsungBrowser Windows NT Win64 WOW64 x64 X11 Linux Ubuntu x86_64 i686 Android Build Macintosh
	Intel Mac OS X CPU iPhone iPad U en en-US`)

func isBrowserWord(word string) bool {
	for _, w := range browserWords {
		if ascii.EqualFold(word, w) {
			return true
		}
	}
	return false
}
