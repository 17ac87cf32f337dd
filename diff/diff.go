package diff

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pathsearch"
)

// Options changes what [Sources] and [URLs] compare.
type Options struct {
	// Agents are the crawlers to compare the files for. If there are none, they are:
	//
	//   - "*", which stands for the crawlers that have no group of their own;
	//   - every crawler that either file names;
	//   - the known crawlers that fall back to one of those names;
	//   - one crawler of Google or Yandex that follows "*", or one that ignores
	//     "*", if it sees a change that "*" does not show. It stands for the others.
	Agents []string

	// If ForceDialect is true, every crawler reads the files in Dialect. Otherwise
	// each reads them in its own; see [robots.DialectFor].
	ForceDialect bool
	Dialect      robots.Dialect
}

// Sources compares two texts of a robots.txt. The only error is one that matches
// [robots.ErrTooLarge].
func Sources(before, after []byte, opts Options) (Result, error) {
	c, err := parseSources(before, after, opts)
	if err != nil {
		return Result{}, err
	}
	if bytes.Equal(before, after) {
		return Result{}, nil
	}
	return c.run(), nil
}

// Files compares two parsed files, for the agents described at [Options]. A change
// that only another dialect sees is not found; [Sources] finds those too.
//
// The result is incomplete if the files were parsed in different dialects.
func Files(before, after *robots.File, agents ...string) Result {
	return compareFiles(before, after, agents, workLimit)
}

// URLs yields each of the urls, which may also be paths, with the changes of its
// verdict. There is at most one Change for each agent, and its Path is the URL.
//
// The Records are for Yandex's crawlers, which index a URL without the parameters
// that Clean-param lists. There is one with the key [CleanParam] for each that may
// fetch the URL, if the two files shorten it differently. Was and Now are the URL
// as each file leaves it.
//
// The Result is incomplete if the URL could not be judged for every agent. The
// error is that of [Sources].
func URLs(before, after []byte, urls []string, opts Options) (iter.Seq2[string, Result], error) {
	return URLSeq(before, after, slices.Values(urls), opts)
}

// URLSeq is like [URLs] for a sequence of any length. It takes one URL at a time.
func URLSeq(before, after []byte, urls iter.Seq[string], opts Options) (iter.Seq2[string, Result], error) {
	c, err := parseSources(before, after, opts)
	if err != nil {
		return nil, err
	}
	judge := newURLJudge(c)
	return func(yield func(string, Result) bool) {
		pairs := make([]decisionPair, len(judge.crawlers))
		for url := range urls {
			if !yield(url, judge.judge(url, pairs)) {
				return
			}
		}
	}, nil
}

// A comparison is the state of one call.
type comparison struct {
	agents   []string
	readings []*reading // one for each dialect in use
	budget   *pathsearch.Budget

	// A file can name thousands of crawlers above thousands of lines, so each search
	// is made once for all the crawlers that share its lines.
	verdicts map[[2]*pathsearch.Rules][]Change
	records  map[class][]RecordChange
}

// A reading is both files in one dialect.
type reading struct {
	dialect  robots.Dialect
	was, now *version
}

func newComparison(agents []string, limit int) *comparison {
	return &comparison{
		agents: agents, budget: pathsearch.NewBudget(limit),
		verdicts: make(map[[2]*pathsearch.Rules][]Change), records: make(map[class][]RecordChange),
	}
}

func (c *comparison) addReading(before, after *robots.File) {
	c.readings = append(c.readings, &reading{after.Dialect(), newVersion(before, c.budget), newVersion(after, c.budget)})
}

func compareFiles(before, after *robots.File, agents []string, limit int) Result {
	c := newComparison(agents, limit)
	c.addReading(before, after)
	result := c.run()
	if before.Dialect() != after.Dialect() || isUnreachable(before) || isUnreachable(after) {
		result.Incomplete = true
	}
	return result
}

// isUnreachable reports whether f stands for a robots.txt that could not be
// downloaded. It allows nothing, although it has no rules to search.
func isUnreachable(f *robots.File) bool {
	return !isVerdict(f.For("*").Explain("/"))
}

func parseSources(before, after []byte, opts Options) (*comparison, error) {
	c := newComparison(opts.Agents, workLimit)
	for id := range dialect.Count {
		d := robots.Dialect(id)
		if !opts.uses(d) {
			continue
		}
		was, err := robots.Parse(before, robots.WithDialect(d))
		if err != nil {
			return nil, fmt.Errorf("diff: the old file: %w", err)
		}
		now, err := robots.Parse(after, robots.WithDialect(d))
		if err != nil {
			return nil, fmt.Errorf("diff: the new file: %w", err)
		}
		c.addReading(was, now)
	}
	return c, nil
}

// uses reports whether any crawler reads the files in dialect d.
func (o Options) uses(d robots.Dialect) bool {
	if o.ForceDialect {
		// As in robots.WithDialect, an invalid dialect means the default.
		return d == o.Dialect || d == robots.RFC9309 && dialect.ID(o.Dialect) >= dialect.Count
	}
	return len(o.Agents) == 0 || slices.ContainsFunc(o.Agents, func(name string) bool { return robots.DialectFor(name) == d })
}

func (c *comparison) run() Result {
	var result Result
	crawlers := c.crawlers() // The first is "*" if any is a stand-in.
	ofStar := make(map[RecordChange]bool)
	starLacks := func(change RecordChange) bool { return !ofStar[withoutReader(change)] }
	for i, cr := range crawlers {
		if c.budget.Exhausted() {
			break
		}
		own := c.changesFor(cr)
		if i == 0 {
			for _, change := range own.Records {
				ofStar[withoutReader(change)] = true
			}
		}
		if !cr.isStandIn || slices.ContainsFunc(own.Verdicts, crawlers[0].lacks) || slices.ContainsFunc(own.Records, starLacks) {
			result.Verdicts = append(result.Verdicts, own.Verdicts...)
			result.Records = append(result.Records, own.Records...)
		}
	}

	// A change that several dialects see is listed for the first of them.
	listed := make(map[RecordChange]bool)
	for _, r := range c.readings {
		for _, change := range slices.Concat(c.policyTokenChanges(r), sitemapChanges(r), hostChanges(r), c.cleanParamChanges(r)) {
			if change = r.finish(change); !listed[withoutReader(change)] {
				listed[withoutReader(change)] = true
				result.Records = append(result.Records, change)
			}
		}
	}
	result.Incomplete = c.budget.Incomplete()
	return result
}

// changesFor returns the changes of the verdicts and the records for one crawler.
func (c *comparison) changesFor(cr crawler) Result {
	was, now := cr.compile()
	verdicts, isRepeat := c.verdicts[[2]*pathsearch.Rules{was, now}]
	if !isRepeat {
		verdicts = c.verdictChanges(cr)
		c.verdicts[[2]*pathsearch.Rules{was, now}] = verdicts
	}
	records, ok := c.records[cr.class()]
	if !ok {
		records = c.recordChanges(cr)
		c.records[cr.class()] = records
	}
	var own Result
	for _, change := range verdicts {
		if isRepeat && !c.budget.Spend(change.cost()) {
			break
		}
		own.Verdicts = append(own.Verdicts, cr.asOwn(change))
	}
	for _, change := range records {
		c.budget.Spend(change.cost())
		change.Agent = cr.name
		own.Records = append(own.Records, cr.reading.finish(change))
	}
	return own
}
