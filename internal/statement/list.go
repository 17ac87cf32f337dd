package statement

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// scanList is [scan] for Content-Signal. That field has no formal grammar, so
// this accepts the form of Cloudflare's examples: items of the form word=word,
// with commas and any white space between them.
func scanList(text string, visit func(pair) bool) bool {
	for text != "" {
		if text[0] == ',' || ascii.IsSpace(text[0]) {
			text = text[1:]
			continue
		}
		name, rest := cutWord(text)
		rest, hasValue := strings.CutPrefix(rest, "=")
		value, rest := cutWord(rest)
		text = ascii.Trim(rest)
		if name == "" || !hasValue || value == "" || text != "" && text[0] != ',' {
			return false
		}
		if !visit(pair{name: name, value: value}) {
			return false
		}
	}
	return true
}

// searchPairs calls visit for whatever looks like an item in a malformed
// statement, until visit returns false. Two neighboring words are an item if "="
// or ":" stands between them, or if they are a known use and a refusal.
func searchPairs(text string, visit func(pair) bool) {
	name := ""
	for text != "" {
		assigns, separates := false, false
		for text != "" && wordLen(text) == 0 {
			assigns = assigns || text[0] == '=' || text[0] == ':'
			separates = separates || text[0] == ',' || text[0] == ';'
			text = text[1:]
		}
		var word string
		word, text = cutWord(text)
		isItem := name != "" && !separates && (assigns || UseOf(name) != NoUse && IsRefusalWord(word))
		if isItem && !visit(pair{name: name, value: word}) {
			return
		}
		// The word may also be the next name, as in "Content-Signal: ai-train=no".
		name = word
	}
}

// cutWord splits s after the word with which it starts. The word may be empty.
func cutWord(s string) (word, rest string) {
	end := 0
	for end < len(s) {
		n := wordLen(s[end:])
		if n == 0 {
			break
		}
		end += n
	}
	return s[:end], s[end:]
}

// wordLen returns the length of the first character of s if that can be part of
// a word, and otherwise 0. Word processors turn a hyphen into one of the dashes
// U+2010 to U+2015, so those are included.
func wordLen(s string) int {
	switch c := s[0]; {
	case ascii.IsLetter(c) || ascii.IsDigit(c) || c == '-' || c == '_':
		return 1
	case c == 0xE2 && len(s) >= 3 && "\u2010" <= s[:3] && s[:3] <= "\u2015":
		return 3
	}
	return 0
}
