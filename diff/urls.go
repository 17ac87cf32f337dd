package diff

import "github.com/robots/robots/internal/pathsearch"

// A urlJudge finds the changes of verdict for given URLs.
type urlJudge struct {
	first crawler // it is "*" if any crawler is a stand-in

	// crawlers are those whose rules differ between the files. A crawler's class is
	// the place of the first one that has the same rules.
	crawlers []crawler
	classes  []int

	incomplete bool // the work limit left some crawlers out
}

func newURLJudge(c *comparison) *urlJudge {
	const unchanged = -1
	all := c.crawlers()
	j := &urlJudge{first: all[0]}
	classes := make(map[[2]*pathsearch.Rules]int)
	for _, cr := range all {
		if c.budget.Exhausted() {
			j.incomplete = true
			break
		}
		rules := [2]*pathsearch.Rules{cr.reading.was.compile(cr.was), cr.reading.now.compile(cr.now)}
		class, isKnown := classes[rules]
		if !isKnown {
			class = len(j.crawlers)
			if rules[0].Equal(rules[1], c.budget) {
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
	_, isJudged := j.first.judge(url)
	result := Result{Incomplete: j.incomplete || !isJudged}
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
		if classChanges[i] && (!cr.isStandIn || !j.first.seesAll([]Change{change})) {
			result.Verdicts = append(result.Verdicts, change)
		}
	}
	return result
}
