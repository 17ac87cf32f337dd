package robots

import (
	"iter"

	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/internal/syntax"
)

// A Preference is a site's answer on one use of its content. In JSON it is a word.
type Preference uint8

// The preferences.
const (
	Unstated = Preference(statement.Unstated)
	Yes      = Preference(statement.Yes)
	No       = Preference(statement.No)
)

var preferenceWords = enum[Preference]{"Preference", []string{Unstated: "unstated", Yes: "yes", No: "no"}}

// String returns "unstated", "yes" or "no".
func (p Preference) String() string { return preferenceWords.word(p) }

// MarshalText returns the same word as String.
func (p Preference) MarshalText() ([]byte, error) { return preferenceWords.text(p) }

// UnmarshalText accepts a preference's word.
func (p *Preference) UnmarshalText(text []byte) error { return preferenceWords.setText(p, text) }

// UnmarshalJSON accepts a preference's word or its number.
func (p *Preference) UnmarshalJSON(data []byte) error { return preferenceWords.setJSON(p, data) }

// Signal returns what the Content-Signal and Content-Usage lines say to the
// crawler about one use of the content at path. Package usage also reads the
// other ways in which a site can state this, and gives the evidence.
//
// The name is in any case and in either vocabulary: "ai-train" or "train-ai",
// "ai-input" or "ai-use", or "search". Any other name is looked up as it is.
//
// Among the lines with one key, those with the longest matching path decide. If
// they do not mention the use, a No on a shorter line still holds, but a Yes
// does not. A No counts even if it is malformed or stands above all groups, and
// wins over a Yes on a line with the other key. A Yes counts only if it is well
// formed, stands under the crawler's User-agent line, and is about a path that
// the crawler may fetch. For a path with dot segments, a Yes must hold both as it is
// written and as it is resolved, and a No in either form counts.
//
// When the answer cannot be known, it is No. That is so for a path that
// [Rules.Allowed] cannot read, for a file that was [Unreachable], and when
// matching the lines would exceed the work limit of one query.
func (r *Rules) Signal(name, path string) Preference {
	target, refusal := pathOf(path)
	if refusal != 0 || r.fixedReason == Unreachable {
		return No
	}
	allowed := r.Allowed(path)
	answer := r.signal(name, target, allowed)
	for _, resolved := range origin.Resolved(target) {
		answer = statement.Both(answer, r.signal(name, resolved, allowed))
	}
	return Preference(answer)
}

// signal is like Signal for one spelling of a path.
func (r *Rules) signal(name, path string, allowed bool) statement.Answer {
	var matcher statement.Matcher
	matcher.Set(path)
	defer matcher.Free()

	var choice statement.Choice
	for written := range r.SignalLines() {
		line := statement.ReadLine(written.Key, written.Value, written.RefusalsOnly || !allowed)
		rank := matcher.Rank(line.Path)
		if matcher.OverLimit() {
			return statement.No
		}
		if rank > 0 {
			choice.Add(line.Field, rank, line.Says(name))
		}
	}
	return choice.Answer()
}

// A SignalLine is a Content-Signal or Content-Usage line.
type SignalLine struct {
	Key   string // "Content-Signal" or "Content-Usage", however the line spells it
	Value string // as written, including any path
	Line  int

	// AboveGroups means that the line stands above the first User-agent line.
	AboveGroups bool

	// RefusalsOnly means that a Yes on this line does not count. The line stands
	// above all groups, lacks its colon, or has a misspelt key such as "Content-Signals".
	RefusalsOnly bool
}

// SignalLines yields the lines that [Rules.Signal] reads, in order: those above
// all groups, and those that follow the crawler's User-agent lines.
func (r *Rules) SignalLines() iter.Seq[SignalLine] {
	// Unlike a method value, a function literal lets the caller's loop run without allocating.
	return func(yield func(SignalLine) bool) { r.eachSignalLine(yield) }
}

func (r *Rules) eachSignalLine(yield func(SignalLine) bool) {
	f := r.file
	if f == nil {
		return
	}
	// Records and agents are both in the order of the file, so each block is
	// searched for only among the records that the earlier blocks left over.
	rest := f.records
	yieldBlock := func(block int32) bool {
		rest = recordsFrom(rest, block)
		for ; len(rest) > 0 && rest[0].block == block; rest = rest[1:] {
			field, ok := statement.FieldLike(f.key(rest[0]))
			if ok && !yield(f.signalLine(rest[0], field)) {
				return false
			}
		}
		return true
	}
	if !yieldBlock(syntax.NoGroup) {
		return
	}
	for _, i := range r.lines {
		if !yieldBlock(f.agents[i].block) {
			return
		}
	}
}

func (f *File) signalLine(rec recordLine, field statement.Field) SignalLine {
	misspelt := rec.kind == syntax.Unknown
	return SignalLine{
		Key:          field.String(),
		Value:        f.table.Slice(rec.value),
		Line:         int(rec.line),
		AboveGroups:  rec.block == syntax.NoGroup,
		RefusalsOnly: misspelt || rec.noColon || rec.block == syntax.NoGroup,
	}
}
