package agent

import (
	"iter"
	"slices"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
)

// PolicyToken is the name under which robots.txt tells every crawler whether a
// page may be used to train AI. It is not a crawler, and the group for "*" never
// applies to it.
const PolicyToken = "__usage_ai-training"

// A Crawler holds what is known about one crawler. The zero value describes a
// crawler that does nothing special.
type Crawler struct {
	Name     string
	FullName string // the name with a version, if a User-agent line may give it so
	Operator string
	Purpose  Purpose

	// A control token never fetches anything. Its rules say what the operator
	// may do with the pages that its other crawlers fetch.
	ControlToken bool

	Compliance Compliance
	Source     string // where the facts come from
	SecondHand bool   // some facts are not confirmed by the operator's current pages
	Note       string // anything else that a site's owner should know, as sentences

	// How it reads robots.txt.
	Dialect     dialect.ID
	Fallback    string // the name whose group it obeys if it has none of its own
	IgnoresStar bool   // it does not obey the group for "*"

	// How it reads page directives.
	Alias           string // a name that it obeys in addition to its own
	PermissionWins  bool   // "index" overrides "noindex", and so on
	NoneBarsSnippet bool   // "none" also means "nosnippet"

	// The uses that "noarchive" refuses, besides showing a stored copy.
	NoArchiveBarsTraining bool
	NoArchiveBarsAIInput  bool
	// NoCacheLimitsAI means that "nocache" limits both uses to the URL, title and
	// snippet, and takes the place of "noarchive".
	NoCacheLimitsAI bool
}

// A Purpose says why a crawler fetches pages. It is empty if none of the
// constants fits.
type Purpose string

// The purposes.
const (
	Training Purpose = "training"
	AISearch Purpose = "ai-search"
	User     Purpose = "user"
	Search   Purpose = "search"
	Ads      Purpose = "ads"
	Preview  Purpose = "preview"
	SEO      Purpose = "seo"
)

// Compliance says whether a crawler obeys robots.txt. It is empty if that is not known.
type Compliance string

// The kinds of compliance.
const (
	Obeys            Compliance = "obeys"
	MayIgnore        Compliance = "may-ignore"
	Ignores          Compliance = "ignores"
	ReportedToIgnore Compliance = "reported-to-ignore"
)

// Caveat returns a sentence to show beside a verdict for a crawler that may not
// follow that verdict. For any other crawler it returns "".
func (c *Crawler) Caveat() string {
	switch c.Compliance {
	case MayIgnore:
		return c.Name + " may ignore robots.txt."
	case Ignores:
		return c.Name + " generally ignores robots.txt."
	case ReportedToIgnore:
		return c.Name + " is reported to ignore robots.txt."
	}
	return ""
}

// Known yields the entries of the table, including the one for [PolicyToken].
func Known() iter.Seq[Crawler] { return slices.Values(table) }

// These describe the crawlers that the table does not list.
var (
	otherGoogle = Crawler{Dialect: dialect.Google}
	otherYandex = Crawler{Dialect: dialect.Yandex, Fallback: "Yandex", Alias: "yandex", PermissionWins: true}
	other       Crawler
)

// buckets is a hash table of the entries. Lookup runs before the first answer
// from every file, usually for a name that is not listed. A map would have to
// copy the name in lower case and hash all of it; this reads two bytes and
// usually finds an empty bucket.
var buckets = func() (buckets [256][]*Crawler) {
	for i := range table {
		b := bucketOf(table[i].Name)
		buckets[b] = append(buckets[b], &table[i])
	}
	return buckets
}()

// bucketOf hashes the length and the first and last bytes of a name that is not empty.
func bucketOf(name string) uint8 {
	first, last := ascii.Lower(name[0]), ascii.Lower(name[len(name)-1])
	return uint8(len(name))*37 + first*5 + last
}

// Lookup describes the crawler with the given name, in any case. If the table
// does not list it, the result has no Name. The result must not be changed.
func Lookup(name string) *Crawler {
	if name == "" {
		return &other
	}
	for _, c := range buckets[bucketOf(name)] {
		if ascii.EqualFold(name, c.Name) {
			return c
		}
	}
	switch ascii.Lower(name[0]) {
	case 'y':
		if ascii.HasPrefixFold(name, "Yandex") {
			return &otherYandex
		}
	case 'g':
		if ascii.HasPrefixFold(name, "Googlebot-") || ascii.HasPrefixFold(name, "Google-") {
			return &otherGoogle
		}
	}
	return &other
}

// Choose calls tryName with each name that a crawler obeys, the best first, until
// it reports that it has found a group.
func Choose(crawler string, fallbacks []string, id dialect.ID, tryName func(name string) bool) {
	name := Name(crawler)
	known := Lookup(name)
	if known.FullName != "" && id.Traits().WholeAgents && tryName(known.FullName) || tryName(name) {
		return
	}
	for _, fallback := range fallbacks {
		if tryName(Name(fallback)) {
			return
		}
	}
	if known.Fallback != "" && tryName(known.Fallback) {
		return
	}
	for _, fallback := range fallbacks {
		if next := Lookup(Name(fallback)).Fallback; next != "" && tryName(next) {
			return
		}
	}
	if !known.IgnoresStar {
		tryName(Star)
	}
}

// IsObeyed reports whether some known crawler obeys the groups for a name. That
// includes names such as Yandex, which no single crawler has.
func IsObeyed(name string) bool {
	for i := range table {
		if ascii.EqualFold(name, table[i].Name) || ascii.EqualFold(name, table[i].Fallback) {
			return name != "" // An empty Fallback means that there is none.
		}
	}
	return false
}

// SoundsLikeCrawler reports whether name is clearly the name of a crawler.
func SoundsLikeCrawler(name string) bool {
	return Lookup(name) != &other || ascii.EqualFold(name, "slurp") ||
		ascii.ContainsFold(name, "bot") || ascii.ContainsFold(name, "spider") || ascii.ContainsFold(name, "crawl")
}
