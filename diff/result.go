package diff

import "github.com/robots/robots"

// A Result is what differs between two files.
type Result struct {
	Verdicts []Change // by agent, then by the lines that decide
	Records  []RecordChange

	// Incomplete means that the comparison could not be finished, usually because
	// it reached its work limit. What is listed is true, but there may be more.
	Incomplete bool
}

// A Change stands for all the paths that one old rule decided, and that one new
// rule decides the other way. Either may be "no rule", with a Line of 0.
type Change struct {
	Agent    string
	Path     string // an example
	Was, Now robots.Decision

	// Dialect is the one in which the files were read for this change.
	Dialect robots.Dialect

	// Filler is the character, usually "x", that stands in Path where the rules
	// match any text. It is "" if there is no such place.
	Filler string

	// WholeSite means that the new file blocks every path for this agent, or that
	// the old file did so and the new one allows every path.
	WholeSite bool
}

// A RecordChange is a change of something other than a verdict.
type RecordChange struct {
	Key   Key
	Agent string // "" if the record is for all crawlers

	// Was and Now are the value as robots.txt would give it, or "" for none. A
	// value that is not UTF-8 is written with Go escapes.
	Was, Now string

	// Path is an example of the paths that are affected, for the keys that can
	// be limited to some paths. Filler and Dialect are as in [Change].
	Path    string
	Filler  string
	Dialect robots.Dialect
}

// A Key is the key of a record that is compared.
type Key string

// The keys that are compared for each crawler.
const (
	CrawlDelay  Key = "Crawl-delay"
	RequestRate Key = "Request-rate"
	VisitTime   Key = "Visit-time"
	License     Key = "License"

	// ContentSignal is a change of one preference, such as from "ai-train=no" to
	// "ai-train=yes". The lines of both keys are read together, so saying the same
	// with the other key is no change.
	ContentSignal Key = "Content-Signal"
	// ContentUsage takes the place of ContentSignal if neither file has a
	// Content-Signal line for the crawler.
	ContentUsage Key = "Content-Usage"
)

// The keys that are compared for the whole file.
const (
	Sitemap    Key = "Sitemap"     // one that was added or removed
	Host       Key = "Host"        // the site's main mirror
	CleanParam Key = "Clean-param" // the lines for one parameter

	// PolicyToken is a change of what the groups for "__usage_ai-training" say
	// about AI training: "yes", "no", or "" if there is no such group.
	PolicyToken Key = "Policy-token"
)
