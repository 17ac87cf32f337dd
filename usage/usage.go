// Package usage tells what a site says its content may be used for: training AI,
// input to AI answers, and search.
//
// A site can state this in robots.txt, in response headers, in meta tags and in a
// TDMRep file. [Check] reads all of them, without any networking, and gives one
// answer for each use together with the evidence. A [Client] also downloads the
// site's files.
//
// Any no wins; otherwise any yes; otherwise the use is unstated. A no counts even
// if it is sloppy or misplaced. A yes counts only if it is well formed, addresses
// the crawler, and is about a URL that the crawler may fetch. This package reports
// what a site says, not what the law makes of it. docs/usage.md has the details.
//
// In the source, robotstxt.go, response.go and tdmrep.go each read some of the
// channels, and pass what they find to the checker in this file.
package usage

import (
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/credentials"
	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/page"
)

// Input is what [Check] reads. Agent, URL and Robots are required.
type Input struct {
	// Agent and Fallbacks name the crawler, as for [robots.File.For].
	Agent     string
	Fallbacks []string

	// URL is the document's absolute URL after any redirects, or its path and query.
	URL string

	// Robots is the robots.txt of URL's site. If the site has none, give an empty
	// file such as new(robots.File). Nil means that it could not be read.
	Robots *robots.File
	// RobotsTruncated means that Robots came with [robots.ErrTooLarge].
	RobotsTruncated bool

	// Header is the header of the document's response.
	Header http.Header

	// Page is the document's content. Only its Tags and Meta are read, so a caller
	// with its own HTML parser can fill in just one of those. TDMRep needs Meta.
	Page *page.Page
	// PageTruncated means that Page came with an error.
	PageTruncated bool

	// TDMRep is the site's TDMRep file. Nil means that the caller did not look for it.
	TDMRep *TDMRep
}

// Check returns what the site says about the use of one document.
//
// If a source could not be read completely, the result lists a [Problem], and no
// use that the source could have refused is Yes. If the URL cannot be read, or
// takes too much work to match, every use is No.
func Check(in Input) Result {
	c := checker{in: &in}
	c.result.Agent = clip(agent.Name(in.Agent))
	c.result.URL = clip(credentials.Redact(in.URL))

	file := in.Robots
	if file == nil {
		file = new(robots.File)
	}
	rules := file.For(in.Agent, in.Fallbacks...)
	decision := rules.Explain(in.URL)
	if in.URL == "" || decision.Reason == robots.BadArgument || decision.Reason == robots.TooLong {
		c.giveUp(InURL, "it is not an absolute URL or a path of at most 16 KiB")
		return c.finish()
	}
	c.path = in.URL
	if _, path, absolute := origin.Split(in.URL); absolute {
		c.path = path
	}
	c.result.Allowed = decision.Allowed && in.Robots != nil

	c.matcher.Set(c.path)
	defer c.matcher.Free()
	c.readRobots(file, rules, decision)
	c.readResponse()
	c.readTDMRep()
	if c.matcher.OverLimit() || decision.Reason == robots.TooComplex {
		c.giveUp(InURL, tooComplex)
	}
	return c.finish()
}

const tooComplex = "the site's patterns take too much work to match against it"

// Limits on the size of a Result. Real sites stay far below them.
const (
	maxSimilar = 20   // pieces of evidence that differ only in place and text; also, URLs in a list
	maxText    = 2048 // bytes of one string
)

// A checker collects the evidence for one call of Check.
type checker struct {
	in      *Input
	path    string // of the URL, with its query
	matcher statement.Matcher
	result  Result

	answers [statement.UseCount]robots.Preference
	// incomplete marks the uses that an unread source might have refused.
	incomplete [statement.UseCount]bool
	level      statement.Level
	// similar counts the evidence by use, answer, and whether it counted.
	similar [statement.UseCount][robots.No + 1][2]int
}

// A finding is a statement and what it says about one use.
type finding struct {
	use    statement.Use
	says   robots.Preference
	reason Reason // why it does not count, or ""
}

// add records a finding. The evidence gives the place and text of its statement.
func (c *checker) add(e Evidence, f finding) {
	if f.says == robots.Yes && f.reason == "" && !c.result.Allowed {
		f.reason = NotAllowed
	}
	counted := 0
	if f.reason == "" {
		counted = 1
		c.answers[f.use] = max(c.answers[f.use], f.says) // No is greater than Yes
	}

	similar := &c.similar[f.use][f.says][counted]
	if *similar == maxSimilar {
		c.result.Omitted++
		return
	}
	*similar++
	e.Text = clip(e.Text)
	e.Use, e.Says, e.Counted, e.Reason = useNames[f.use], f.says, f.reason == "", f.reason
	c.result.Evidence = append(c.result.Evidence, e)
}

// addProblem records that a source which can refuse the given uses was not read completely.
func (c *checker) addProblem(place Place, cause string, uses ...statement.Use) {
	c.result.Problems = append(c.result.Problems, Problem{Place: place, Cause: clip(cause)})
	for _, use := range uses {
		c.incomplete[use] = true
	}
}

// giveUp makes every use No, because it is not known which statements apply.
func (c *checker) giveUp(place Place, cause string) {
	if !slices.Contains(c.result.Problems, Problem{Place: place, Cause: cause}) {
		c.addProblem(place, cause, statement.Uses[:]...)
	}
	for _, use := range statement.Uses {
		c.answers[use] = robots.No
	}
}

// finish withholds the consent that an unread source might have overruled, and
// returns the result.
func (c *checker) finish() Result {
	r := &c.result
	for _, use := range statement.Uses {
		if !c.incomplete[use] {
			continue
		}
		if c.answers[use] == robots.Yes {
			c.answers[use] = robots.Unstated
		}
		for i := range r.Evidence {
			e := &r.Evidence[i]
			if e.Use == useNames[use] && e.Says == robots.Yes && e.Counted {
				e.Counted, e.Reason = false, Incomplete
			}
		}
	}
	r.Training, r.AIInput, r.Search = c.answers[statement.Training], c.answers[statement.AIInput], c.answers[statement.Search]
	if c.level != statement.Full || r.Allowed && !c.incomplete[statement.AIInput] {
		r.UseLevel = UseLevel(c.level.String())
	}
	return *r
}

// clip returns a copy of s that survives JSON and does not keep a large input in
// memory. It is valid UTF-8, and ends in "..." if it was cut.
func clip(s string) string {
	if len(s) > maxText {
		s = s[:maxText] + "..."
	}
	return strings.Clone(strings.ToValidUTF8(s, "\uFFFD"))
}

// appendURL adds a licence or policy URL to a list, unless it is already there.
func (c *checker) appendURL(list []string, url string) []string {
	if len(list) == maxSimilar || len(url) > maxText {
		c.result.Omitted++
		return list
	}
	url = clip(url)
	if url == "" || slices.Contains(list, url) {
		return list
	}
	return append(list, url)
}
