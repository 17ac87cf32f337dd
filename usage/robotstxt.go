package usage

import (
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

// A signalLine is a Content-Signal or Content-Usage line that has been read.
type signalLine struct {
	robots.SignalLine
	statement.Summary
	field        statement.Field
	rank         uint32 // of its path; 0 if that does not match
	refusalsOnly bool
}

// readSignalLines reads the crawler's lines. It also reads those under the policy
// token's User-agent line, since a refusal there is meant for every crawler.
func (c *checker) readSignalLines(rules, token *robots.Rules) {
	var lines []signalLine
	for line := range rules.SignalLines() {
		lines = append(lines, c.readSignalLine(line, line.AboveGroups))
	}
	own := len(lines)
	for line := range token.SignalLines() {
		_, seen := slices.BinarySearchFunc(lines[:own], line.Line, func(l signalLine, n int) int { return l.Line - n })
		if !seen {
			lines = append(lines, c.readSignalLine(line, true))
		}
	}

	var choices [statement.UseCount]statement.Choice
	for i := range lines {
		line := &lines[i]
		if line.rank == 0 {
			continue
		}
		for _, use := range statement.Uses {
			answer := line.Answers[use]
			if answer == statement.Yes && (line.refusalsOnly || !c.result.Allowed) {
				answer = statement.Unstated
			}
			choices[use].Add(line.field, line.rank, answer)
		}
	}

	for i := range lines {
		line := &lines[i]
		e := lineEvidence(channelOf(line.field), line.Line, line.Key, line.Value)
		c.addSummary(e, line.Summary, func(use statement.Use, answer statement.Answer) Reason {
			switch {
			case line.rank == 0:
				return OtherPath
			case answer == statement.Yes && line.refusalsOnly:
				return Misplaced
			case use != statement.NoUse && !choices[use].Counts(line.field, line.rank, answer):
				return Replaced
			}
			return ""
		})
	}
}

func (c *checker) readSignalLine(line robots.SignalLine, refusalsOnly bool) signalLine {
	field := statement.FieldOf(line.Key)
	path, text := statement.CutPath(line.Value)
	return signalLine{line, statement.Summarize(field, text), field, c.matcher.Rank(path), refusalsOnly}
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
