// Package agent knows crawlers by name: how to find the name in a User-Agent
// header or a User-agent line, and what the well-known ones do.
package agent

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
)

// Star is the name of the group for all crawlers that have none of their own.
const Star = "*"

// InLine returns the names that the value of a User-agent line stands for: the
// value without any version, and its leading token. Both are prefixes of the
// value; they are often equal, and "" is no name.
func InLine(value string, id dialect.ID) (whole, token string) {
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

// Name reduces what a caller gave as its agent to the crawler's name, which is
// a substring of it. "ExampleBot", "ExampleBot/1.0 (+https://example.com)" and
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
	return name
}

func endsWord(c byte) bool {
	return ascii.IsSpace(c) || c == '(' || c == ')' || c == ';' || c == ','
}

// wordEnd returns the end of the word that starts at s[i].
func wordEnd(s string, i int) int {
	for i < len(s) && !endsWord(s[i]) {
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
		if end = start + len(word); end < len(s) && s[end] != ' ' {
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
// It prefers the name after "compatible", then one that sounds like a robot's,
// then a product with a version, then any word outside the platform comment,
// where the models of telephones stand.
func behindBrowser(header string) string {
	var best string
	bestScore, compatible, comments, inComment := 0, false, 0, false
	for i := 0; i < len(header); i++ {
		end := wordEnd(header, i)
		word := header[i:end]
		name, _, versioned := strings.Cut(word, "/")
		score := 0
		switch {
		case ascii.EqualFold(word, "compatible"):
			compatible = true
		case !isNameWord(word) || isBrowserWord(name):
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
		if i = end; i < len(header) {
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
