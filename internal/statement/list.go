package statement

import (
	"strings"
	"unicode/utf8"

	"github.com/robots/robots/internal/ascii"
)

// scanList is [scan] for Content-Signal. That field has no formal grammar, so
// this accepts the form of Cloudflare's examples: items of the form word=word,
// with commas and any white space between them.
func scanList(text string, visit func(Item) bool) bool {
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
		if !visit(Item{Name: name, Value: value}) {
			return false
		}
	}
	return true
}

// searchItems calls visit for whatever looks like an item in a malformed
// statement, until visit returns false. Two neighboring words are an item if "="
// or ":" stands between them, or if they are a known use and a refusal.
func searchItems(text string, visit func(Item) bool) {
	name, text := cutWord(text)
	for text != "" {
		assigns, separates := false, false
		text = strings.TrimLeftFunc(text, func(r rune) bool {
			assigns = assigns || r == '=' || r == ':'
			separates = separates || r == ',' || r == ';'
			return !isInWord(r)
		})
		word, rest := cutWord(text)
		isItem := name != "" && !separates && (assigns || UseOf(name) != NoUse && IsRefusalWord(word))
		if isItem && !visit(Item{Name: name, Value: word, Problem: Malformed}) {
			return
		}
		// The word may also be the next name, as in "Content-Signal: ai-train=no".
		name, text = word, rest
	}
}

// cutWord splits s after the word with which it starts. The word may be empty.
func cutWord(s string) (word, rest string) {
	rest = strings.TrimLeftFunc(s, isInWord)
	return s[:len(s)-len(rest)], rest
}

// isInWord reports whether r can be part of a word. Word processors turn a hyphen
// into one of the dashes U+2010 to U+2015, so those are included.
func isInWord(r rune) bool {
	return r < utf8.RuneSelf && isAlphanumeric(byte(r)) || r == '-' || r == '_' || '\u2010' <= r && r <= '\u2015'
}
