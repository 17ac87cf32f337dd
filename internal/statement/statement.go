// Package statement reads the values of Content-Usage and Content-Signal, which
// are both robots.txt lines and response headers. In
//
//	Content-Usage: /blog/ train-ai=n, search=y
//
// "/blog/" is the path, the rest is the statement, and "train-ai=n" is one item.
//
// A refusal is read generously and consent strictly. A statement that follows
// its field's grammar is read by that grammar. Any other statement is searched
// for things that look like items, and only its refusals count.
package statement

import (
	"iter"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// A Field is the key of a line, or the name of a header, that holds a statement.
type Field uint8

// The fields.
const (
	ContentUsage  Field = iota // draft-ietf-aipref-attach-05 and draft-ietf-aipref-vocab-08
	ContentSignal              // Cloudflare's
	fieldCount
)

// String returns "Content-Usage" or "Content-Signal".
func (f Field) String() string { return vocabularies[f].field }

// FieldLike returns the field that a key stands for, even if it is misspelt as
// "Content-Signals" or "content_usage".
func FieldLike(key string) (f Field, ok bool) {
	if !ascii.HasPrefixFold(key, "content") {
		return 0, false
	}
	switch rest := strings.TrimLeft(key[len("content"):], "-_"); {
	case ascii.EqualFold(rest, "signal") || ascii.EqualFold(rest, "signals"):
		return ContentSignal, true
	case ascii.EqualFold(rest, "usage") || ascii.EqualFold(rest, "usages"):
		return ContentUsage, true
	}
	return 0, false
}

// An Answer is what a site says about one use. Its values are those of
// robots.Preference. Of two answers, the greater one wins.
type Answer uint8

// The answers.
const (
	Unstated Answer = iota
	Yes
	No
)

// An Item is one "name=value" of a statement.
type Item struct {
	Name, Value string // as written
	Use         Use    // what the name stands for, or NoUse
	Answer      Answer // never Yes unless the item is well formed
	Level       Level  // set only for Content-Signal's "use"
	Problem     Problem
}

// A Problem is the main thing that is wrong with an [Item].
type Problem uint8

// The problems.
const (
	NoProblem   Problem = iota
	Malformed           // the whole statement does not follow its grammar
	InParameter         // a use follows a semicolon in place of a comma
	WrongName           // the name is misspelt, or belongs to the other field
	WrongValue          // the value is not one that the field defines
	UnknownName         // the item is well formed, but its name is in neither vocabulary
)

// Items yields the items of a statement in order, including repeated ones. It leaves
// out the parameters that do not name a use. A malformed statement may have no items.
func Items(f Field, text string) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		eachItem(f, text, func(item Item) bool {
			item = judge(f, item)
			return item.Problem == InParameter && item.Use == NoUse || yield(item)
		})
	}
}

// eachItem calls visit for the items of any statement until visit returns false.
// Each has only its name, its value, and the problem Malformed or InParameter if that applies.
func eachItem(f Field, text string, visit func(Item) bool) {
	text = ascii.Trim(text)
	if scan(f, text, func(Item) bool { return true }) {
		scan(f, text, visit)
	} else {
		searchItems(text, visit)
	}
}

// scan calls visit for the items of a statement until visit returns false or the
// text departs from the field's grammar. It reports whether it reached the end.
func scan(f Field, text string, visit func(Item) bool) bool {
	if f == ContentUsage {
		return scanDictionary(text, visit)
	}
	return scanList(text, visit)
}

// judge gives an item its meaning.
func judge(f Field, item Item) Item {
	v := &vocabularies[f]
	item.Use = UseOf(item.Name)
	isLevel := f == ContentSignal && ascii.EqualFold(item.Name, levelName)
	if isLevel {
		item.Level = levelOf(item.Value)
	}
	consents := v.same(item.Value, v.yes)

	switch {
	case item.Problem != NoProblem:
	case item.Use != NoUse && !v.same(item.Name, v.names[item.Use]):
		item.Problem = WrongName
	case isLevel:
		if item.Level == NoLevel {
			item.Problem = WrongValue
		}
		return item
	case !consents && !v.same(item.Value, v.no):
		item.Problem = WrongValue
	case item.Use == NoUse:
		item.Problem = UnknownName
	}

	switch {
	case consents && (item.Problem == NoProblem || item.Problem == UnknownName):
		item.Answer = Yes
	case isRefusal(item.Value):
		item.Answer = No
	}
	return item
}

// A tally adds up the items of one statement that are about the same use.
type tally struct {
	answer Answer
	final  bool // the answer is a refusal that no later item replaces
}

func (t *tally) add(f Field, item Item) {
	// In a dictionary, the last member with a key replaces the earlier ones.
	repeatsKey := f == ContentUsage && item.Problem != Malformed && item.Problem != InParameter && item.Problem != WrongName
	switch {
	case t.final:
	case item.Answer == No:
		t.answer, t.final = No, !repeatsKey
	case item.Answer == Yes:
		t.answer = Yes
	case repeatsKey && t.answer == Yes:
		// An invalid value takes back consent, but not a refusal.
		t.answer = Unstated
	}
}

// A Summary is what one statement says about all the known uses.
type Summary struct {
	Answers  [UseCount]Answer
	Mentions [UseCount]bool // the use is named, perhaps without a valid answer
	Level    Level          // the narrowest that is given
}

// Summarize reads a whole statement.
func Summarize(f Field, text string) Summary {
	var s Summary
	var tallies [UseCount]tally
	eachItem(f, text, func(item Item) bool {
		switch use := UseOf(item.Name); {
		case use != NoUse:
			tallies[use].add(f, judge(f, item))
			s.Mentions[use] = true
		case isFormerTrainingName(item.Name) && isRefusal(item.Value):
			tallies[Training] = tally{answer: No, final: true}
			s.Mentions[Training] = true
		case ascii.EqualFold(item.Name, levelName):
			// The widest level is consent, so it must be well formed.
			if item = judge(f, item); item.Level != Full || item.Problem == NoProblem {
				s.Level = s.Level.Narrower(item.Level)
			}
		}
		return true
	})
	for use, t := range &tallies {
		s.Answers[use] = t.answer
	}
	return s
}
