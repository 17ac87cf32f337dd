package diff

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/pathsearch"
	"github.com/robots/robots/internal/pattern"
)

// A urlJudge finds the changes of verdict for given URLs.
type urlJudge struct {
	// crawlers are those whose rules differ between the files. They start with the first of
	// all crawlers, even if its rules are the same. That is "*" if any crawler is a stand-in.
	crawlers []crawler
	leaders  []int // for each of crawlers, the place of the first that has the same rules

	cleaners   []crawler // those that obey Clean-param, if its lines differ
	incomplete bool      // the work limit left some crawlers out
}

func newURLJudge(c *comparison) *urlJudge {
	const unchanged = -1
	j := new(urlJudge)
	leaders := make(map[[2]*pathsearch.Rules]int)
	for i, cr := range c.crawlers() {
		if c.budget.Exhausted() {
			j.incomplete = true
			break
		}
		if r := cr.reading; r.dialect == robots.Yandex && !slices.Equal(r.was.cleanParams, r.now.cleanParams) {
			j.cleaners = append(j.cleaners, cr)
		}
		was, now := cr.compile()
		rules := [2]*pathsearch.Rules{was, now}
		if _, ok := leaders[rules]; !ok {
			leaders[rules] = len(j.crawlers)
			if i > 0 && was.Equal(now, c.budget) {
				leaders[rules] = unchanged
			}
		}
		if leaders[rules] != unchanged {
			j.crawlers = append(j.crawlers, cr)
			j.leaders = append(j.leaders, leaders[rules])
		}
	}
	return j
}

// A decisionPair is what the two files say about a URL.
type decisionPair struct{ was, now robots.Decision }

// judge overwrites pairs, which has a place for each crawler.
func (j *urlJudge) judge(url string, pairs []decisionPair) Result {
	result := Result{Records: j.cleanChanges(url), Incomplete: j.incomplete}
	target := url
	if _, path, _ := origin.Split(url); strings.HasPrefix(path, "/") && len(url) <= pattern.MaxPath {
		target = path // so that each Explain need not skip the host again
	}
	for i, cr := range j.crawlers {
		p, first := &pairs[j.leaders[i]], &pairs[0]
		if j.leaders[i] == i {
			p.was, p.now = cr.was.Explain(target), cr.now.Explain(target)
		}
		isSeenByFirst := first.was.Allowed == p.was.Allowed && first.now.Allowed == p.now.Allowed
		switch {
		case !isVerdict(p.was) || !isVerdict(p.now):
			result.Incomplete = true
		case p.was.Allowed != p.now.Allowed && (!cr.isStandIn || !isSeenByFirst):
			result.Verdicts = append(result.Verdicts, cr.asOwn(Change{Path: url, Was: p.was, Now: p.now}))
		}
	}
	return result
}

// cleanChanges returns a change for each crawler that may fetch url, and for which
// Clean-param now makes another URL of it than before.
func (j *urlJudge) cleanChanges(url string) []RecordChange {
	if len(j.cleaners) == 0 {
		return nil
	}
	r := j.cleaners[0].reading
	was, now := r.was.file.Clean(url), r.now.file.Clean(url)
	if was == now {
		return nil
	}
	var changes []RecordChange
	for _, cr := range j.cleaners {
		if cr.now.Allowed(url) && (!cr.isStandIn || changes == nil) {
			changes = append(changes, r.finish(RecordChange{Key: CleanParam, Agent: cr.name, Was: was, Now: now, Path: url}))
		}
	}
	return changes
}
