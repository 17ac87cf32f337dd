package usage

import (
	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/statement"
)

// To most crawlers, "noarchive" and "nocache" only forbid showing a stored copy. Amazon
// and Bing have made them opt-outs from AI:
//
//	                     Training   AI input
//	Amazonbot noarchive  no
//	bingbot   noarchive  no         no
//	bingbot   nocache    no         at the level "reference", even beside noarchive
//
// Under nocache, Bing still trains on the URL, title and snippet. A Result is about the
// whole document, so the answer is no.

// readNoArchive reads the two words, if the crawler or one of its fallbacks gives them
// such a meaning.
func (c *checker) readNoArchive() {
	crawler := agent.Lookup(agent.Name(c.in.Agent))
	for _, name := range c.in.Fallbacks {
		if !crawler.NoArchiveBarsTraining {
			crawler = agent.Lookup(agent.Name(name))
		}
	}
	if !crawler.NoArchiveBarsTraining {
		return
	}

	var noArchive []Evidence
	var replaced Reason
	c.eachDirective(mayNameCopy, func(e Evidence, d robots.Directive, againstYes Reason) {
		switch {
		case d.Name == "noarchive":
			noArchive = append(noArchive, e)
		case d.Name == "nocache" && crawler.NoCacheLimitsAI:
			c.add(e.saying(Training, robots.No, ""))
			c.level = c.level.Narrower(statement.Reference)
			if againstYes != Misplaced { // It lifts a refusal, so it must stand where a yes would count.
				replaced = Replaced
			}
		}
	})
	for _, e := range noArchive {
		c.add(e.saying(Training, robots.No, ""))
		if crawler.NoArchiveBarsAIInput {
			c.add(e.saying(AIInput, robots.No, replaced))
		}
	}
}

func mayNameCopy(s string) bool {
	return ascii.ContainsFold(s, "archive") || ascii.ContainsFold(s, "cache")
}
