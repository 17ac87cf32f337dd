package aireport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/internal/syntax"
)

// A Gap is a way in which a file does less than its owner seems to want.
type Gap struct {
	Message  string   // in sentences that are safe to print
	Crawlers []string // the names of those that get through the gap
}

// names returns the names of the crawlers for which keep returns true.
func (r *Report) names(keep func(*Crawler) bool) (names []string) {
	for i := range r.Crawlers {
		if keep(&r.Crawlers[i]) {
			names = append(names, r.Crawlers[i].Name)
		}
	}
	return names
}

// isNamed reports whether the file has a group with the crawler's own name.
func (c *Crawler) isNamed() bool { return ascii.EqualFold(c.Group, c.Name) }

// unevenBlocks finds the purposes for which only some crawlers are kept out, or else
// for which only some are restricted.
func (r *Report) unevenBlocks() []Gap {
	var gaps []Gap
	for _, purpose := range purposes {
		blocked := r.names(func(c *Crawler) bool { return c.Purpose == purpose && c.isNamed() && c.KeptOut })
		open := r.names(func(c *Crawler) bool { return c.Purpose == purpose && !c.KeptOut })
		if len(blocked) == 0 {
			blocked = r.names(func(c *Crawler) bool { return c.Purpose == purpose && c.stricter })
			open = r.names(func(c *Crawler) bool { return c.Purpose == purpose && !c.stricter && !c.KeptOut })
		}
		if len(blocked) == 0 || len(open) == 0 {
			continue
		}
		message := fmt.Sprintf("The file has rules against %s, but lets in %s. To block them all, run: robots ai -block %s FILE",
			list(blocked), list(open), purpose)
		gaps = append(gaps, Gap{message, open})
	}
	return gaps
}

// missedByStar finds the crawlers that a block or a refusal under "User-agent: *" misses
// only because they have a group of their own, such as one with just a Crawl-delay.
func (r *Report) missedByStar() (gaps []Gap) {
	add := func(what string, misses func(*Crawler) bool) {
		missed := r.names(func(c *Crawler) bool { return c.Group != "" && c.Group != agent.Star && misses(c) })
		if len(missed) > 0 {
			message := fmt.Sprintf(`The %s under "User-agent: *" does not reach %s. `, what, list(missed)) +
				"A crawler with a group of its own reads only that group, so repeat the line there."
			gaps = append(gaps, Gap{message, missed})
		}
	}
	add("block", func(c *Crawler) bool {
		// An Allow line or an empty Disallow line shows that the crawler is meant to get in.
		isInvited := c.Disallows < len(c.rules.List())
		return r.general.KeptOut && !c.KeptOut && !isInvited
	})
	add(`"no"`, func(c *Crawler) bool {
		return c.Access != Blocked && slices.ContainsFunc(uses, func(u use) bool {
			return u.answer(&r.general.Usage) == robots.No && u.answer(&c.Usage) == robots.Unstated
		})
	})
	return gaps
}

// strayRefusal finds the first refusal that reaches no AI crawler. That happens to a line
// at the end of a file, which belongs to whatever group comes last.
func (r *Report) strayRefusal(file *robots.File) []Gap {
	read := map[*robots.Rules]bool{r.general.rules: true, file.For(agent.PolicyToken): true}
	for _, c := range r.Crawlers {
		read[c.rules] = true
	}
	reaches := make(map[int]bool) // by line number
	for rules := range read {
		for line := range rules.SignalLines() {
			reaches[line.Line] = true
		}
	}

	var addressee string
	for _, record := range file.Records() {
		if record.Key == syntax.UserAgent.Key() {
			addressee = record.Value
		}
		_, isSignal := statement.FieldLike(record.Key)
		if !isSignal || reaches[record.Line] {
			continue
		}
		answers := statement.ReadLine(record.Key, record.Value, true).Summary().Answers
		lost := answers[statement.Training] == statement.No && r.general.Usage.Training != robots.No ||
			answers[statement.AIInput] == statement.No && r.general.Usage.AIInput != robots.No
		if lost {
			message := fmt.Sprintf(`The "no" on line %d reaches no known AI crawler, because it stands under "User-agent: %s". To say it to all crawlers, put it under "User-agent: *".`,
				record.Line, printable.Short(addressee, 80))
			return []Gap{{Message: message}}
		}
	}
	return nil
}

// unenforcedRefusal finds a refusal of training in a file that blocks no training crawler.
func (r *Report) unenforcedRefusal() []Gap {
	open := r.names(func(c *Crawler) bool { return c.Purpose == robots.PurposeTraining && !c.KeptOut })
	blocked := r.names(func(c *Crawler) bool { return c.Purpose == robots.PurposeTraining && c.KeptOut })
	if r.general.Usage.Training != robots.No || len(blocked) > 0 {
		return nil
	}
	message := "The file says no to training, but blocks no training crawler, and not every crawler reads such statements. " +
		"To block them too, run: robots ai -block training FILE"
	return []Gap{{message, open}}
}

// missingStatement finds a file that blocks training crawlers by name, and so says
// nothing to those that it does not know.
func (r *Report) missingStatement() []Gap {
	blocked := r.names(func(c *Crawler) bool { return c.Purpose == robots.PurposeTraining && c.isNamed() && c.KeptOut })
	if len(blocked) == 0 || r.general.Usage.Training != robots.Unstated || r.general.KeptOut {
		return nil
	}
	message := fmt.Sprintf(`Training is refused only to the crawlers that the file names. To refuse it to all, add a group "User-agent: %s" with "Disallow: /".`, agent.PolicyToken)
	return []Gap{{Message: message}}
}

// wrongNames finds the User-agent lines that were meant for an AI crawler that the
// file does not name anywhere.
func (r *Report) wrongNames(file *robots.File) []Gap {
	unnamed := r.names(func(c *Crawler) bool { return !c.isNamed() })
	var gaps []Gap
	for _, record := range file.Records() {
		if record.Key != syntax.UserAgent.Key() {
			continue
		}
		report := func(meant, problem string) {
			i := slices.Index(unnamed, meant)
			if i < 0 {
				return
			}
			unnamed = slices.Delete(unnamed, i, i+1) // Each crawler is reported once.
			message := fmt.Sprintf(`"User-agent: %s" on line %d %s`, printable.Short(record.Value, 80), record.Line, problem)
			gaps = append(gaps, Gap{message, []string{meant}})
		}

		name, _, _ := strings.Cut(record.Value, "/")
		name = ascii.Trim(name)
		if meant := agent.NearMiss(name); meant != "" {
			report(meant, "names no known crawler. Did you mean "+meant+"?")
		}
		if meant := agent.Successor(name); meant != "" {
			report(meant, "gives a name that is no longer in use. Add a line for "+meant+".")
		}
		for word := range strings.FieldsFuncSeq(record.Value, func(c rune) bool { return strings.ContainsRune(",; \t", c) }) {
			if meant := agent.Lookup(word).Name; meant != "" {
				report(meant, "does not reach "+meant+". Give each crawler a User-agent line of its own.")
			}
		}
	}
	return gaps
}

// list names the first few of some crawlers.
func list(names []string) string { return printable.List(names, 6) }
