package statement

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// A Use is something that a site can permit or refuse.
type Use uint8

// The uses.
const (
	NoUse Use = iota
	Training
	AIInput
	Search
	UseCount
)

// Uses lists the known uses.
var Uses = [...]Use{Training, AIInput, Search}

// A vocabulary holds the words of one field.
type vocabulary struct {
	field      string
	names      [UseCount]string
	yes, no    string
	ignoreCase bool
}

var vocabularies = [fieldCount]vocabulary{
	ContentUsage: {
		field: "Content-Usage",
		names: [UseCount]string{Training: "train-ai", AIInput: "ai-use", Search: "search"},
		yes:   "y", no: "n",
	},
	ContentSignal: {
		field: "Content-Signal",
		names: [UseCount]string{Training: "ai-train", AIInput: "ai-input", Search: "search"},
		yes:   "yes", no: "no",
		ignoreCase: true,
	},
}

// same reports whether written is the given word of the vocabulary.
func (v *vocabulary) same(written, word string) bool {
	if v.ignoreCase {
		return ascii.EqualFold(written, word)
	}
	return written == word
}

// Name returns the field's name for a use, such as "train-ai".
func (f Field) Name(u Use) string { return vocabularies[f].names[u] }

// Word returns the field's word for Yes or No, such as "y".
func (f Field) Word(a Answer) string {
	if a == Yes {
		return vocabularies[f].yes
	}
	return vocabularies[f].no
}

// UseOf returns the use that a name stands for in either vocabulary, or NoUse.
// It ignores case, hyphens and underscores.
func UseOf(name string) Use {
	var buf [len("__ai-training__")]byte
	if len(name) < len("aiuse") || len(name) > len(buf) {
		return NoUse
	}
	letters := buf[:0]
	for i := range len(name) {
		if isAlphanumeric(name[i]) || name[i] == '.' || name[i] == '*' {
			letters = append(letters, ascii.Lower(name[i]))
		}
	}
	switch string(letters) {
	case "trainai", "aitrain", "aitraining":
		return Training
	case "aiuse", "aiinput", "aigrounding":
		return AIInput
	case "search":
		return Search
	}
	return NoUse
}

// isFormerTrainingName reports whether an earlier draft of Content-Usage let a site
// refuse AI training under this name. None of those names means exactly what
// "train-ai" does, so they are not its synonyms, and only their refusals count.
func isFormerTrainingName(name string) bool {
	switch ascii.ToLower(name) {
	case "ai", "genai", "train-genai", "tdm":
		return true
	}
	return false
}

// isRefusal reports whether a value means no, however it is written. It drops the
// marks of a string, an inner list and the Boolean "?0", and a full stop.
func isRefusal(value string) bool { return IsRefusalWord(strings.Trim(value, `"?(). `)) }

// IsRefusalWord reports whether a word, in any case, is a way of saying no.
func IsRefusalWord(word string) bool {
	var buf [len("disallowed")]byte
	if len(word) > len(buf) {
		return false
	}
	switch string(ascii.AppendLower(buf[:0], word)) {
	case "n", "no", "0", "false", "off", "none", "never", "deny", "disallow", "disallowed":
		return true
	}
	return false
}

// levelName is the name of the Content-Signal item whose value is a Level.
const levelName = "use"

// A Level is a value of Content-Signal's "use". A greater level permits more.
type Level uint8

// The levels.
const (
	NoLevel Level = iota
	Immediate
	Reference
	Full
)

var levelWords = [...]string{Immediate: "immediate", Reference: "reference", Full: "full"}

// String returns the level as a site writes it, or "" for NoLevel.
func (l Level) String() string { return levelWords[l] }

// Narrower returns the level that permits less. It ignores NoLevel.
func (l Level) Narrower(other Level) Level {
	if l == NoLevel || other == NoLevel {
		return max(l, other)
	}
	return min(l, other)
}

func levelOf(value string) Level {
	for level, word := range levelWords {
		if ascii.EqualFold(value, word) {
			return Level(level)
		}
	}
	return NoLevel
}
