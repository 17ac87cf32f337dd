package diff

import "github.com/robots/robots/internal/pathsearch"

// A urlJudge finds the changes of verdict for given URLs.
type urlJudge struct {
	star crawler

	// crawlers are those whose rules differ between the files. A crawler's class is
	// the place of the first one that has the same rules.
	crawlers []crawler
	classes  []int
}

func newURLJudge(c *comparison) *urlJudge {
	const unchanged = -1
	all := c.crawlers()
	j := &urlJudge{star: all[0]}
	classes := make(map[[2]*pathsearch.Rules]int)
	for _, cr := range all {
		// Without budget to compare the rules, a crawler is in a class of its own.
		class := len(j.crawlers)
		if !c.budget.Exhausted() {
			rules := [2]*pathsearch.Rules{cr.reading.was.compile(cr.was), cr.reading.now.compile(cr.now)}
			if known, ok := classes[rules]; ok {
				class = known
			} else if rules[0].Equal(rules[1], c.budget) {
				class = unchanged
			}
			classes[rules] = class
		}
		if class != unchanged {
			j.crawlers, j.classes = append(j.crawlers, cr), append(j.classes, class)
		}
	}
	return j
}

func (j *urlJudge) judge(url string) Result {
	var result Result
	_, isJudged := j.star.judge(url)
	result.Incomplete = !isJudged
	classChanges := make([]bool, len(j.crawlers))
	for i, cr := range j.crawlers {
		if j.classes[i] != i && !classChanges[j.classes[i]] {
			continue
		}
		change, ok := cr.judge(url)
		if !ok {
			result.Incomplete = true
			continue
		}
		classChanges[i] = change.Was.Allowed != change.Now.Allowed
		if classChanges[i] && (!cr.isStandIn || !j.star.seesAll([]Change{change})) {
			result.Verdicts = append(result.Verdicts, change)
		}
	}
	return result
}
