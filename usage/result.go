package usage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/internal/statement"
)

// A Result is what a site says about the use of one document. It can be stored as
// JSON beside the document. That has the keys below, and "version".
type Result struct {
	Agent   string `json:"agent"`   // the crawler's name
	URL     string `json:"url"`     // without any user name and password
	Allowed bool   `json:"allowed"` // robots.txt lets the crawler fetch the URL

	Training robots.Preference `json:"training"` // training AI models
	AIInput  robots.Preference `json:"ai_input"` // input to an AI answer, also called grounding
	Search   robots.Preference `json:"search"`   // indexing, and showing links and excerpts

	UseLevel UseLevel `json:"use_level,omitempty"`
	Licenses []string `json:"licenses,omitempty"` // the URLs of RSL licenses
	Policies []string `json:"policies,omitempty"` // from tdm-policy, as written

	// Evidence lists the statements that address the crawler, whether or not they counted.
	Evidence []Evidence `json:"evidence"`
	// Omitted is the number of pieces of evidence and URLs that were left out to
	// keep the Result small. The answers include them.
	Omitted int `json:"omitted,omitempty"`

	// Problems lists the sources that could not be read. If there are any,
	// Unstated means only that nothing was found in the other sources.
	Problems []Problem `json:"problems,omitempty"`
}

// MayUse reports whether the document may be kept for a use. It is the test to filter
// by. It is true only if the crawler may fetch the URL, the site does not say no, and
// every source that could have said no was read. A site that says nothing passes; to
// require consent, compare the answer with [robots.Yes].
func (r Result) MayUse(use Use) bool {
	return slices.Contains(uses, use) && r.Allowed && *r.answer(use) != robots.No && !r.inDoubt(use)
}

// inDoubt reports whether a source that could have refused the use was not read.
func (r *Result) inDoubt(use Use) bool {
	return slices.ContainsFunc(r.Problems, func(p Problem) bool {
		return p.Place != InTDMRepFile || use == Training // TDMRep is about training alone.
	})
}

func (r *Result) answer(use Use) *robots.Preference {
	return [...]*robots.Preference{&r.Training, &r.AIInput, &r.Search}[slices.Index(uses, use)]
}

// String returns the three answers and any problems, in a line that is safe to log.
func (r Result) String() string {
	s := fmt.Sprintf("training: %v, AI input: %v, search: %v", r.Training, r.AIInput, r.Search)
	for _, p := range r.Problems {
		s += "; " + p.String()
	}
	return s
}

// formatVersion is the version of a Result's JSON.
const formatVersion = 1

// storedResult is the JSON form of a Result.
type storedResult struct {
	Version int `json:"version"`
	resultFields
}

// resultFields is Result without its JSON methods.
type resultFields Result

// MarshalJSON writes r with the version of the format.
func (r Result) MarshalJSON() ([]byte, error) {
	if r.Evidence == nil {
		r.Evidence = []Evidence{}
	}
	return json.Marshal(storedResult{formatVersion, resultFields(r)})
}

// UnmarshalJSON reads what [Result.MarshalJSON] writes. It refuses any other version.
func (r *Result) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	var stored storedResult
	if err := json.Unmarshal(data, &stored); err != nil {
		return fmt.Errorf("usage: reading a stored result: %w", err)
	}
	if stored.Version != formatVersion {
		return fmt.Errorf("usage: cannot read a stored result of version %d (want %d)", stored.Version, formatVersion)
	}
	if len(stored.Evidence) == 0 {
		stored.Evidence = nil
	}
	*r = Result(stored.resultFields)
	return nil
}

// Evidence is one statement and what it says about one use. A statement about
// two uses appears twice.
type Evidence struct {
	Channel Channel `json:"channel"`
	Place   Place   `json:"place"`
	Line    int     `json:"line,omitempty"`   // in robots.txt
	Header  string  `json:"header,omitempty"` // the name of the response header

	// Text is the line, the header's value, the meta tag, the TDMRep entry, or the
	// URL in a link element. Apart from keys and attributes, which are in their standard
	// form, it is the site's own text and may hold control characters. It is cut after
	// 2,048 bytes, and bytes that are not UTF-8 become U+FFFD.
	Text string `json:"text"`

	Use  Use               `json:"use,omitempty"` // empty if the statement names none
	Says robots.Preference `json:"says"`

	// Counted means that the statement went into the result. A Yes that counted
	// still loses to a No.
	Counted bool   `json:"counted"`
	Reason  Reason `json:"reason,omitempty"` // why it did not count
}

// String describes e in a line that is safe to log.
func (e Evidence) String() string {
	s := string(e.Place)
	switch {
	case e.Line > 0:
		s += fmt.Sprintf(" line %d", e.Line)
	case e.Header != "":
		s += " " + e.Header
	}
	s += ": " + printable.Short(e.Text, 200)

	var notes []string
	if e.Use != "" {
		notes = append(notes, fmt.Sprintf("%v: %v", e.Use, e.Says))
	}
	if !e.Counted {
		notes = append(notes, "not counted: "+e.Reason.Description())
	}
	if notes != nil {
		s += " (" + strings.Join(notes, "; ") + ")"
	}
	return printable.String(s)
}

// A Problem says why a source could not be read.
type Problem struct {
	Place Place  `json:"place"`
	Cause string `json:"cause"`
}

// String describes p in a line that is safe to log.
func (p Problem) String() string {
	subject := string(p.Place)
	switch p.Place {
	case InPage:
		subject = "the page"
	case InURL:
		subject = "the URL"
	}
	return printable.String(subject) + " could not be read: " + printable.Short(p.Cause, 300)
}

// A Use is something that a site can permit or refuse.
type Use string

// The uses.
const (
	Training Use = "training"
	AIInput  Use = "ai_input"
	Search   Use = "search"
)

var (
	useNames = [statement.UseCount]Use{statement.Training: Training, statement.AIInput: AIInput, statement.Search: Search}
	uses     = useNames[statement.Training:]
)

// A UseLevel is the value of "use" in Content-Signal, which says how much of a
// document may be kept and reused. It is empty if the site gives none.
type UseLevel string

// The levels, from the narrowest to the widest.
const (
	Immediate UseLevel = "immediate"
	Reference UseLevel = "reference"
	Full      UseLevel = "full"
)

// A Channel is one of the ways in which a site can make a statement.
type Channel string

// The channels.
const (
	ViaPolicyToken   Channel = "policy-token" // the groups for "__usage_ai-training"
	ViaContentUsage  Channel = "content-usage"
	ViaContentSignal Channel = "content-signal"
	ViaDirective     Channel = "directive" // in X-Robots-Tag or a robots meta tag, such as noai
	ViaTDMRep        Channel = "tdmrep"
	ViaLicense       Channel = "license"
)

// A Place is where a statement stands, or where a problem arose.
type Place string

// The places.
const (
	InRobotsTxt  Place = "robots.txt"
	InHeader     Place = "header"
	InPage       Place = "page"
	InTDMRepFile Place = "tdmrep.json"
	InURL        Place = "url" // only for a problem
)

// A Reason says why a statement did not count.
type Reason string

// The reasons.
const (
	Malformed  Reason = "malformed"   // it is not well formed, and is not a recognizable no
	Misplaced  Reason = "misplaced"   // it stands where only a no counts
	NotAllowed Reason = "not-allowed" // it is a yes for a URL that the crawler may not fetch
	OtherPath  Reason = "other-path"  // its path does not match the URL
	Replaced   Reason = "replaced"    // a more specific or later statement takes its place
	UnknownUse Reason = "unknown-use" // it names no use that this package knows
	Incomplete Reason = "incomplete"  // it is a yes, and a source that could refuse was not read
)

var descriptions = map[Reason]string{
	Malformed:  "it is not well formed",
	Misplaced:  "only a no counts in this place",
	NotAllowed: "the crawler may not fetch this URL",
	OtherPath:  "it is for another path",
	Replaced:   "another statement takes its place",
	UnknownUse: "it names no known use",
	Incomplete: "another source could not be read",
}

// Description returns the reason as a clause, such as "it is not well formed".
func (r Reason) Description() string {
	return cmp.Or(descriptions[r], string(r))
}
