package usage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/page"
)

// Limits on the size of a Result. Real sites stay far below them.
const (
	maxSimilar = 20   // pieces of evidence with the same use, answer and Counted
	maxURLs    = 20   // URLs in one list
	maxText    = 2048 // bytes of one string
)

// A checker collects the evidence for one document.
type checker struct {
	in       Input
	matcher  statement.Matcher // for the URL's path
	metaTags []page.Meta
	result   Result
	level    statement.Level

	// similar counts the evidence by use, answer, and whether it counted.
	similar [statement.UseCount][robots.No + 1][2]uint8
}

// checkPath is like [Check] for one spelling of the URL's path.
func checkPath(in Input, path string, problems []Problem) Result {
	c := checker{in: in}
	c.result.Problems = slices.Clone(problems)
	c.result.Agent = clip(agent.Name(in.Agent))
	c.result.URL = clip(origin.Redact(in.URL))

	file := in.Robots
	if file == nil {
		file = new(robots.File)
	}
	rules := file.For(in.Agent, in.Fallbacks...)
	decision := rules.Explain(in.URL)
	switch {
	case in.URL == "" || decision.Reason == robots.BadArgument || decision.Reason == robots.TooLong:
		return c.giveUp("it is not an absolute URL or a path of at most 16 KiB")
	case decision.Reason == robots.TooComplex:
		return c.giveUp(tooComplex)
	case in.Robots == nil || decision.Reason == robots.Unreachable:
		c.addProblem(InRobotsTxt, "it is not available")
	case in.RobotsTruncated || decision.Reason == robots.FileIgnored:
		c.addProblem(InRobotsTxt, "it is larger than the size limit")
	}
	c.setPage()
	c.result.Allowed = decision.Allowed && in.Robots != nil

	c.matcher.Set(path)
	defer c.matcher.Free()

	token := tokenRules(file)
	if !c.readPolicyToken(token) {
		return c.giveUp(tooComplex)
	}
	c.readSignalLines(signalLines(rules, token))
	c.readLicenses(file, rules)
	c.readResponseStatements(statement.ContentUsage)
	c.readResponseStatements(statement.ContentSignal)
	c.readDirectives()
	c.readNoArchive()
	c.readTDMRep()
	if c.matcher.OverLimit() {
		return c.giveUp(tooComplex)
	}
	return c.finish()
}

// tooComplex is the cause of a problem with the URL.
const tooComplex = "the site's patterns take too much work to match against it"

// maxMetaTags limits the time that one page can take.
const maxMetaTags = 20_000

// setPage sets c.metaTags, and records a problem if they are not all the page's tags.
func (c *checker) setPage() {
	truncated := c.in.PageTruncated
	if p := c.in.Page; p != nil {
		c.metaTags = p.Meta
		truncated = truncated || p.Incomplete
	}
	if truncated {
		c.addProblem(InPage, "only its first part is available")
	}
	if len(c.metaTags) > maxMetaTags {
		c.metaTags = c.metaTags[:maxMetaTags]
		c.addProblem(InPage, fmt.Sprintf("it has more than %d meta tags", maxMetaTags))
	}
}

// add records what a statement says. It counts unless it has a Reason.
func (c *checker) add(e Evidence) {
	if e.Says == robots.Yes && e.Reason == "" && !c.result.Allowed {
		e.Reason = NotAllowed
	}
	counted := 0
	if e.Reason == "" {
		e.Counted, counted = true, 1
	}
	similar := &c.similar[slices.Index(useNames[:], e.Use)][e.Says][counted]
	if *similar == maxSimilar {
		c.result.Omitted++
		return
	}
	*similar++
	e.Text = strings.Clone(clip(e.Text)) // A part of the input would keep all of it in memory.
	c.result.Evidence = append(c.result.Evidence, e)
}

// addProblem records that a source was not read completely.
func (c *checker) addProblem(place Place, cause string) {
	c.result.Problems = append(c.result.Problems, Problem{Place: place, Cause: clip(cause)})
}

// giveUp returns a result in which every use is No. It is used when it is not
// known which statements apply to the URL.
func (c *checker) giveUp(cause string) Result {
	c.addProblem(InURL, cause)
	c.result.Training, c.result.AIInput, c.result.Search = robots.No, robots.No, robots.No
	return c.finish()
}

// finish takes the answers from the evidence, which holds some of every kind that was
// added. It withholds the consent that an unread source might have overruled.
func (c *checker) finish() Result {
	r := &c.result
	for i := range r.Evidence {
		switch e := &r.Evidence[i]; {
		case !e.Counted || e.Says == robots.Unstated:
		case e.Says == robots.Yes && r.inDoubt(e.Use):
			e.Counted, e.Reason = false, Incomplete
		default:
			*r.answer(e.Use) = max(*r.answer(e.Use), e.Says) // No is greater than Yes.
		}
	}

	// The widest level is consent, so it counts only where a yes would.
	consentCounts := r.Allowed && !r.inDoubt(AIInput)
	if c.level != statement.Full || consentCounts {
		r.UseLevel = UseLevel(c.level.String())
	}
	return *r
}

// appendURL adds a licence or policy URL to a list, unless it is already there.
func (c *checker) appendURL(list []string, url string) []string {
	if len(list) == maxURLs || len(url) > maxText {
		c.result.Omitted++
		return list
	}
	url = clip(url)
	if slices.Contains(list, url) {
		return list
	}
	return append(list, strings.Clone(url))
}

// clip makes s fit for a Result. It returns valid UTF-8, which survives JSON, and
// which ends in "..." if s was cut.
func clip(s string) string {
	if len(s) > maxText {
		s = s[:maxText] + "..."
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
