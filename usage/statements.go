package usage

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/statement"
)

// This file reads Content-Usage and Content-Signal: their lines in robots.txt, their
// headers, and meta tags that imitate the headers.

// fields describes the two fields.
var fields = [...]struct {
	channel Channel
	plural  string // a common misspelling of the header's name
}{
	statement.ContentUsage:  {ViaContentUsage, "Content-Usages"},
	statement.ContentSignal: {ViaContentSignal, "Content-Signals"},
}

// signalLines returns the crawler's lines, and then the other lines under the policy
// token. A refusal there is meant for every crawler, as if it stood above all groups.
func signalLines(rules, token *robots.Rules) []robots.SignalLine {
	var lines []robots.SignalLine
	for line := range rules.SignalLines() {
		lines = append(lines, line)
	}
	own := lines
	for line := range token.SignalLines() {
		if _, isOwn := slices.BinarySearchFunc(own, line, func(a, b robots.SignalLine) int { return a.Line - b.Line }); !isOwn {
			line.AboveGroups, line.RefusalsOnly = true, true
			lines = append(lines, line)
		}
	}
	return lines
}

// readSignalLines reads all the lines before it adds any, because whether a line counts
// depends on the lines after it.
func (c *checker) readSignalLines(lines []robots.SignalLine) {
	type reading struct {
		summary statement.Summary
		field   statement.Field
		rank    uint32 // of the line's path; 0 if that does not match
	}
	readings := make([]reading, len(lines))
	var choices [statement.UseCount]statement.Choice
	for i, line := range lines {
		l := statement.ReadLine(line.Key, line.Value, line.RefusalsOnly || !c.result.Allowed)
		r := reading{statement.Summarize(l.Field, l.Text), l.Field, c.matcher.Rank(l.Path)}
		readings[i] = r
		if r.rank == 0 {
			continue
		}
		for _, use := range statement.Uses {
			choices[use].Add(l.Field, r.rank, l.Counted(r.summary.Answers[use]))
		}
	}

	for i, line := range lines {
		r := readings[i]
		e := fromLine(fields[r.field].channel, robots.Record{Key: line.Key, Value: line.Value, Line: line.Line})
		c.addSummary(e, r.summary, func(use statement.Use, answer statement.Answer) Reason {
			switch {
			case r.rank == 0:
				return OtherPath
			case answer == statement.Yes && line.AboveGroups:
				return Misplaced
			case answer == statement.Yes && line.RefusalsOnly:
				return Malformed // Its key is misspelt, or it lacks its colon.
			case use != statement.NoUse && !choices[use].Counts(r.field, r.rank, answer):
				return Replaced
			}
			return ""
		})
	}
}

// readResponseStatements reads the headers of a field, and the meta tags that imitate them.
func (c *checker) readResponseStatements(field statement.Field) {
	channel, plural := fields[field].channel, fields[field].plural
	for _, value := range headerValues(c.in.Header, plural) {
		c.addSummary(fromHeader(channel, plural, value), statement.Summarize(field, value), rejectYes(Malformed))
	}

	// A refusal on any of a header's lines counts. HTTP joins the lines into one value,
	// so consent must be found in that value too.
	values := headerValues(c.in.Header, field.String())
	joined := statement.Summarize(field, strings.Join(values, ", "))
	whyNot := func(use statement.Use, answer statement.Answer) Reason {
		if answer == statement.Yes && use != statement.NoUse && joined.Answers[use] == statement.Unstated {
			return Malformed
		}
		return ""
	}
	for _, value := range values {
		c.addSummary(fromHeader(channel, field.String(), value), statement.Summarize(field, value), whyNot)
	}

	for _, tag := range c.metaTags {
		if isNamed(tag, field.String()) {
			c.addSummary(fromTag(channel, tag), statement.Summarize(field, tag.Content), rejectYes(Misplaced))
		}
	}
}

// A reasonFunc returns the reason why an answer for a use does not count, or "". It
// is also asked about a statement's level, with NoUse. The answer is then Yes for the
// widest level, which is consent, and No for a narrower one.
type reasonFunc func(statement.Use, statement.Answer) Reason

// rejectYes returns a reasonFunc that lets only refusals count.
func rejectYes(reason Reason) reasonFunc {
	return func(_ statement.Use, answer statement.Answer) Reason {
		if answer == statement.Yes {
			return reason
		}
		return ""
	}
}

// addSummary adds the evidence of one statement.
func (c *checker) addSummary(e Evidence, s statement.Summary, whyNot reasonFunc) {
	for _, use := range statement.Uses {
		if answer := s.Answers[use]; answer != statement.Unstated {
			c.add(e.saying(useNames[use], robots.Preference(answer), whyNot(use, answer)))
		} else if s.Mentions[use] {
			c.add(e.saying(useNames[use], robots.Unstated, Malformed))
		}
	}

	switch s.Level {
	case statement.NoLevel:
		e.Reason = UnknownUse
	case statement.Full:
		e.Reason = whyNot(statement.NoUse, statement.Yes)
	default:
		e.Reason = whyNot(statement.NoUse, statement.No)
	}
	if e.Reason == "" {
		c.level = c.level.Narrower(s.Level)
	}
	if !slices.Contains(s.Mentions[:], true) {
		c.add(e)
	}
}
