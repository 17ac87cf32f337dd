package usage

import (
	"iter"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/statement"
)

// readRobots reads the policy token, the signal lines and the licences.
func (c *checker) readRobots(file *robots.File, rules *robots.Rules, decision robots.Decision) {
	switch {
	case c.in.Robots == nil || decision.Reason == robots.Unreachable:
		c.addProblem(InRobotsTxt, "it is not available", statement.Uses[:]...)
	case c.in.RobotsTruncated || decision.Reason == robots.FileIgnored:
		c.addProblem(InRobotsTxt, "it is larger than the size limit", statement.Uses[:]...)
	}
	token := file.For(agent.PolicyToken)
	c.readPolicyToken(token)
	c.readSignalLines(rules, token)
	for _, license := range rules.Licenses() {
		c.add(lineEvidence(ViaLicense, license.Line, license.Key, license.Value), finding{})
		c.result.Licenses = c.appendURL(c.result.Licenses, license.Value)
	}
}

func lineEvidence(channel Channel, line int, key, value string) Evidence {
	return Evidence{Channel: channel, Place: InRobotsTxt, Line: line, Text: key + ": " + head(value)}
}

// head returns as much of s as clip needs, so that a long value is not copied.
func head(s string) string { return s[:min(len(s), maxText+1)] }

func (c *checker) readPolicyToken(token *robots.Rules) {
	// In the File of an unreachable robots.txt, "*" applies even to the token.
	if !ascii.EqualFold(token.Agent(), agent.PolicyToken) {
		return
	}
	d := token.Explain(c.in.URL)
	if d.Reason == robots.RobotsTxt {
		// Anyone may fetch robots.txt, but that is not consent to train on it.
		// With an empty query the path is no longer exempt from the rules.
		d = token.Explain("/robots.txt?")
	}
	if d.Reason == robots.TooComplex {
		c.giveUp(InURL, tooComplex)
		return
	}

	e := lineEvidence(ViaPolicyToken, token.AgentLine(), "User-agent", token.Agent())
	if d.Reason == robots.MatchedRule {
		e.Line, e.Text = d.Line, d.Rule.String()
	}
	f := finding{use: statement.Training, says: robots.No}
	if d.Allowed {
		f.says = robots.Yes
	}
	c.add(e, f)
}

// signalLines yields the crawler's Content-Signal and Content-Usage lines, and
// then those under the policy token's User-agent line, where a refusal is meant
// for every crawler.
func signalLines(rules, token *robots.Rules) iter.Seq[robots.SignalLine] {
	return func(yield func(robots.SignalLine) bool) {
		hasToken := token.Agent() != ""
		var own []int // line numbers, in order
		for line := range rules.SignalLines() {
			if !yield(line) {
				return
			}
			if hasToken {
				own = append(own, line.Line)
			}
		}
		if !hasToken {
			return
		}
		for line := range token.SignalLines() {
			_, seen := slices.BinarySearch(own, line.Line)
			line.RefusalsOnly = true
			if !seen && !yield(line) {
				return
			}
		}
	}
}

// readSignalLines goes through the lines twice, because whether a line counts
// depends on the lines after it.
func (c *checker) readSignalLines(rules, token *robots.Rules) {
	type reading struct {
		statement.Summary
		rank uint32 // of the line's path; 0 if that does not match
	}
	readings := make([]reading, 0, 8)
	var choices [statement.UseCount]statement.Choice
	for line := range signalLines(rules, token) {
		field := statement.FieldOf(line.Key)
		path, text := statement.CutPath(line.Value)
		r := reading{statement.Summarize(field, text), c.matcher.Rank(path)}
		readings = append(readings, r)
		if r.rank == 0 {
			continue
		}
		for _, use := range statement.Uses {
			answer := r.Answers[use]
			if answer == statement.Yes && (line.RefusalsOnly || !c.result.Allowed) {
				answer = statement.Unstated
			}
			choices[use].Add(field, r.rank, answer)
		}
	}

	for line := range signalLines(rules, token) {
		field, r := statement.FieldOf(line.Key), readings[0]
		readings = readings[1:]
		e := lineEvidence(channelOf(field), line.Line, line.Key, line.Value)
		c.addSummary(e, r.Summary, func(use statement.Use, answer statement.Answer) Reason {
			switch {
			case r.rank == 0:
				return OtherPath
			case answer == statement.Yes && line.RefusalsOnly:
				return Misplaced
			case use != statement.NoUse && !choices[use].Counts(field, r.rank, answer):
				return Replaced
			}
			return ""
		})
	}
}

func channelOf(f statement.Field) Channel {
	if f == statement.ContentSignal {
		return ViaContentSignal
	}
	return ViaContentUsage
}

// addSummary adds the findings of one Content-Signal or Content-Usage statement.
// The function objection returns the reason why an answer does not count, or "".
// For the statement's level it is called with NoUse, and with Yes for the widest
// level, which is consent, or No for a narrower one.
func (c *checker) addSummary(e Evidence, s statement.Summary, objection func(statement.Use, statement.Answer) Reason) {
	for _, use := range statement.Uses {
		answer := s.Answers[use]
		switch {
		case answer != statement.Unstated:
			c.add(e, finding{use, robots.Preference(answer), objection(use, answer)})
		case s.Mentions[use]:
			c.add(e, finding{use: use, reason: Malformed})
		}
	}

	f := finding{reason: UnknownUse}
	if s.Level != statement.NoLevel {
		answer := statement.No
		if s.Level == statement.Full {
			answer = statement.Yes
		}
		f.reason = objection(statement.NoUse, answer)
	}
	if f.reason == "" {
		c.level = c.level.Narrower(s.Level)
	}
	if !slices.Contains(s.Mentions[:], true) {
		c.add(e, f)
	}
}
