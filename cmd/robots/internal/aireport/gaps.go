package aireport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/printable"
)

// A Gap is a way in which a file does less than its owner seems to want.
type Gap struct {
	Message  string   // in sentences that are safe to print
	Crawlers []string // the names of those that get through the gap
}

// names returns the names of the crawlers for which keep returns true.
func (r *Report) names(keep func(*Crawler) bool) []string {
	var names []string
	for i := range r.Crawlers {
		if keep(&r.Crawlers[i]) {
			names = append(names, r.Crawlers[i].Name)
		}
	}
	return names
}

// hasOwnGroup reports whether the file names the crawler or its family.
func (c *Crawler) hasOwnGroup() bool { return c.Group != "" && c.Group != agent.Star }

// blockedByName reports whether the file singles out the crawler and blocks it.
func (c *Crawler) blockedByName() bool { return !c.Allowed && ascii.EqualFold(c.Group, c.Name) }

// unevenBlocks finds the purposes for which only some crawlers are kept out.
func (r *Report) unevenBlocks() []Gap {
	var gaps []Gap
	for _, purpose := range Purposes {
		blocked := r.names(func(c *Crawler) bool { return c.Purpose == purpose && c.blockedByName() })
		open := r.names(func(c *Crawler) bool { return c.Purpose == purpose && c.Allowed })
		if len(blocked) == 0 {
			blocked = r.names(func(c *Crawler) bool {
				return c.Purpose == purpose && c.Access == Partial && ascii.EqualFold(c.Group, c.Name)
			})
			open = r.names(func(c *Crawler) bool { return c.Purpose == purpose && c.Access == Allowed })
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

// missedRefusals finds the crawlers that do not get a refusal under "User-agent: *",
// because they have a group of their own.
func (r *Report) missedRefusals() []Gap {
	missed := r.names(func(c *Crawler) bool {
		misses := func(u use) bool { return u.answer(&r.general) == robots.No && u.answer(&c.Usage) == robots.Unstated }
		return c.hasOwnGroup() && c.Access != Blocked && slices.ContainsFunc(uses, misses)
	})
	if len(missed) == 0 {
		return nil
	}
	message := fmt.Sprintf(`The "no" under "User-agent: *" does not reach %s. A crawler with a group of its own reads only that group, so repeat the line there.`, list(missed))
	return []Gap{{message, missed}}
}

// unenforcedRefusal finds a no to training in a file that blocks no training crawler.
func (r *Report) unenforcedRefusal() []Gap {
	open := r.names(func(c *Crawler) bool { return c.Purpose == robots.PurposeTraining && c.Allowed })
	blocked := r.names(func(c *Crawler) bool { return c.Purpose == robots.PurposeTraining && !c.Allowed })
	if r.general.Training != robots.No || len(blocked) > 0 {
		return nil
	}
	message := "The file says no to training, but blocks no training crawler, and not every crawler reads such statements. " +
		"To block them too, run: robots ai -block training FILE"
	return []Gap{{message, open}}
}

// missingStatement finds a file that blocks training crawlers by name, and so says
// nothing to those that it does not know.
func (r *Report) missingStatement() []Gap {
	blocked := r.names(func(c *Crawler) bool { return c.Purpose == robots.PurposeTraining && c.blockedByName() })
	if len(blocked) == 0 || r.general.Training != robots.Unstated || !r.general.Allowed {
		return nil
	}
	message := fmt.Sprintf(`Training is refused only to the crawlers that the file names. To refuse it to all, add a group "User-agent: %s" with "Disallow: /".`, agent.PolicyToken)
	return []Gap{{Message: message}}
}

// misspelledNames finds the User-agent lines that were meant for an AI crawler that
// the file does not name anywhere.
func misspelledNames(file *robots.File) []Gap {
	var gaps []Gap
	seen := make(map[string]bool)
	for _, group := range file.Groups() {
		for _, value := range group.Agents {
			name, _, _ := strings.Cut(value, "/")
			meant := agent.NearMiss(ascii.Trim(name))
			if meant == "" || seen[meant] {
				continue
			}
			seen[meant] = true
			if isAI(meant) && !ascii.EqualFold(file.For(meant).Agent(), meant) {
				message := fmt.Sprintf(`"User-agent: %s" in the group at line %d names no known crawler. Did you mean %s?`,
					printable.Short(value, 80), group.Line, meant)
				gaps = append(gaps, Gap{message, []string{meant}})
			}
		}
	}
	return gaps
}

func isAI(crawler string) bool {
	return slices.Contains(Purposes, robots.CrawlerPurpose(agent.Lookup(crawler).Purpose))
}

// list joins names as in "a, b and c".
func list(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
