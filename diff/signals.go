package diff

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/statement"
)

// What the Content-Signal and Content-Usage lines say about a path depends only on
// which of their paths match it. So the two files are asked about one path for each
// combination of lines, and their answers are compared.

// signalLines reads a crawler's Content-Signal and Content-Usage lines.
func (c *comparison) signalLines(r *robots.Rules) []statement.Line {
	var lines []statement.Line
	for line := range r.SignalLines() {
		c.budget.Spend(costMatchSignal + costByte*len(line.Value))
		lines = append(lines, statement.ReadLine(line.Key, line.Value, line.RefusalsOnly))
	}
	return lines
}

// signalsAt returns what the lines say about a path: a choice for each of the names, and
// a level. It reports false if it could not find out.
func (c *comparison) signalsAt(lines []statement.Line, path string, names []string) ([]statement.Choice, statement.Level, bool) {
	var matcher statement.Matcher
	matcher.Set(path)
	defer matcher.Free()
	choices, level := make([]statement.Choice, len(names)), statement.NoLevel
	for _, line := range lines {
		c.budget.Spend(costMatchSignal + costByte*(len(line.Path)+len(path)))
		rank := matcher.Rank(line.Path)
		if rank == 0 {
			continue
		}
		if !c.budget.Spend((costMatchSignal + costByte*len(line.Text)) * (len(names) + 1)) {
			break
		}
		// A line that does not mention a name still cancels a yes on a shorter path.
		for i, name := range names {
			choices[i].Add(line.Field, rank, line.Says(name))
		}
		level = level.Narrower(line.Summary().Level)
	}
	return choices, level, c.budget.Spend(costMatchSignal*len(names)) && !matcher.OverLimit()
}

// A signalComparison collects the changes between one crawler's lines.
type signalComparison struct {
	crawler crawler
	budget  *pathsearch.Budget
	field   statement.Field // whose words the changes use

	changes   []RecordChange
	changed   map[string]bool // by name
	uncertain []string        // names that may have changed on a path that was not tried
}

// signalChanges returns the changes of the preferences for one crawler.
func (c *comparison) signalChanges(cr crawler) []RecordChange {
	was, now := c.signalLines(cr.was), c.signalLines(cr.now)
	if slices.Equal(was, now) {
		return nil
	}
	s := &signalComparison{crawler: cr, budget: c.budget, field: statement.ContentUsage, changed: make(map[string]bool)}
	var scopes []string
	names := formatAll(statement.Uses[:], statement.ContentSignal.Name)
	for _, line := range slices.Concat(was, now) {
		scopes = append(scopes, line.Path)
		for item := range statement.Items(line.Field, line.Text) {
			if item.Use == statement.NoUse && item.Answer != statement.Unstated {
				names = append(names, ascii.ToLower(item.Name))
			}
		}
		if line.Field == statement.ContentSignal {
			s.field = statement.ContentSignal
		}
	}
	slices.Sort(scopes)
	slices.Sort(names)
	names = slices.Compact(names)

	for _, example := range pathsearch.Overlaps(slices.Compact(scopes), c.budget) {
		before, oldLevel, beforeOK := c.signalsAt(was, example.Path, names)
		after, newLevel, afterOK := c.signalsAt(now, example.Path, names)
		if !beforeOK || !afterOK {
			c.budget.Unsure = true
			break
		}
		for i, name := range names {
			s.compare(name, &before[i], &after[i], example)
		}
		s.add(formatLevel(oldLevel), formatLevel(newLevel), example)
	}
	if slices.ContainsFunc(s.uncertain, func(name string) bool { return !s.changed[name] }) {
		c.budget.Unsure = true
	}
	return s.changes
}

// compare adds any change of one name on one path.
func (s *signalComparison) compare(name string, before, after *statement.Choice, example pathsearch.Example) {
	was, now := before.Answer(), after.Answer()
	switch {
	case was != now && origin.Resolved(example.Path) != nil:
		// The resolved path counts too. It may hide the change here and not elsewhere.
		was, now = statement.Answer(s.crawler.was.Signal(name, example.Path)), statement.Answer(s.crawler.now.Signal(name, example.Path))
		s.uncertain = append(s.uncertain, name)
	case was == now && before.Refusal() != after.Refusal():
		// The difference is a refusal that consent overrides. It shows only where
		// the crawler is blocked, which need not be at this example.
		if s.crawler.now.Allowed(example.Path) {
			s.uncertain = append(s.uncertain, name)
			return
		}
		was, now = before.Refusal(), after.Refusal()
	}
	if was != now {
		s.changed[name] = true
		s.add(s.format(name, was), s.format(name, now), example)
	}
}

// add adds a change, unless the same has been reported for a prefix of its path.
func (s *signalComparison) add(was, now string, example pathsearch.Example) {
	covers := func(c RecordChange) bool {
		return c.Was == was && c.Now == now && strings.HasPrefix(example.Path, c.Path)
	}
	if was == now || !s.budget.Spend(costSkipRecord*len(s.changes)) || slices.ContainsFunc(s.changes, covers) {
		return
	}
	s.budget.Spend(costChange)
	s.changes = append(s.changes, RecordChange{Key: Key(s.field.String()), Was: was, Now: now, Path: example.Path, Filler: example.Filler})
}

func (s *signalComparison) format(name string, answer statement.Answer) string {
	if answer == statement.Unstated {
		return ""
	}
	if use := statement.UseOf(name); use != statement.NoUse {
		name = s.field.Name(use)
	}
	return name + "=" + s.field.Word(answer)
}

func formatLevel(level statement.Level) string {
	if level == statement.NoLevel {
		return ""
	}
	return "use=" + level.String()
}
