package lint

import "slices"

// A Code names a kind of [Finding]. Codes do not change between releases.
type Code string

// The codes, by subject.
const (
	// HTMLPage means that the file is a web page, or contains HTML.
	HTMLPage Code = "html-page"
	// NoRecords means that the file has content, but nothing that crawlers can read.
	NoRecords Code = "no-records"
	// UTF16 means that the file is saved as UTF-16.
	UTF16 Code = "utf-16"
	// TooLarge means that the file is larger than search engines accept.
	TooLarge Code = "too-large"
	// Incomplete means that lint reached one of its own limits, so findings may be
	// missing. It has the severity of the worst finding that could be missing.
	Incomplete Code = "incomplete"

	// NotUTF8 means that a line is not valid UTF-8.
	NotUTF8 Code = "not-utf-8"
	// InvisibleSpace means that a key or a value contains an invisible character.
	InvisibleSpace Code = "invisible-space"
	// LookAlike means that a character in a key or in a crawler's name only looks like ASCII.
	LookAlike Code = "look-alike"
	// NeedsEscaping means that a rule for Yandex has letters that are not percent-encoded.
	NeedsEscaping Code = "needs-escaping"

	// MisspeltKey means that a key is close to a known key.
	MisspeltKey Code = "misspelt-key"
	// UnknownKey means that a line has the form of a record, but its key is not known.
	UnknownKey Code = "unknown-key"
	// MissingColon means that no colon follows a known key.
	MissingColon Code = "missing-colon"
	// TwoRecords means that a line holds more than one record.
	TwoRecords Code = "two-records"
	// NotARecord means that a line is neither a record nor a comment.
	NotARecord Code = "not-a-record"
	// Obsolete means that search engines have stopped obeying a key.
	Obsolete Code = "obsolete"

	// AgentList means that a User-agent line lists several crawlers.
	AgentList Code = "agent-list"
	// AgentWildcard means that a User-agent line uses * together with other text.
	AgentWildcard Code = "agent-wildcard"
	// AgentName means that a User-agent line holds no name, or more than a name.
	AgentName Code = "agent-name"
	// MisspeltAgent means that a name is close to the name of a known crawler.
	MisspeltAgent Code = "misspelt-agent"

	// NoLeadingSlash means that a pattern starts with neither / nor *, and matches nothing.
	NoLeadingSlash Code = "no-leading-slash"
	// FullURL means that a pattern includes a host, and so misses the path that was meant.
	FullURL Code = "full-url"
	// DollarInside means that a pattern has a $ before its end.
	DollarInside Code = "dollar-inside"
	// SeveralPaths means that one rule lists several paths.
	SeveralPaths Code = "several-paths"
	// StraySpace means that a pattern has a space, or a remark, by accident.
	StraySpace Code = "stray-space"
	// CutAtHash means that a # in a pattern starts a comment.
	CutAtHash Code = "cut-at-hash"
	// HTMLEntity means that a rule or a sitemap's URL contains an entity such as &amp;.
	HTMLEntity Code = "html-entity"
	// RegularExpression means that a pattern uses the syntax of regular expressions.
	RegularExpression Code = "regular-expression"

	// InvalidValue means that crawlers cannot read the value of a record.
	InvalidValue Code = "invalid-value"
	// LongDelay means that a Crawl-delay allows only a few pages a day.
	LongDelay Code = "long-delay"
	// RelativeSitemap means that a sitemap's URL lacks the scheme or the host.
	RelativeSitemap Code = "relative-sitemap"
	// UnreachableSitemap means that no search engine can fetch a sitemap's URL.
	UnreachableSitemap Code = "unreachable-sitemap"
	// SitemapBlocked means that the file's own rules block its sitemap.
	SitemapBlocked Code = "sitemap-blocked"
	// NeedsPunycode means that a host name is not written in ASCII.
	NeedsPunycode Code = "needs-punycode"
	// SignalSyntax means that a usage signal does not follow the grammar or the
	// vocabulary of its key.
	SignalSyntax Code = "signal-syntax"
	// SignalDropped means that a refusal in the * group does not reach a crawler
	// that has a group of its own.
	SignalDropped Code = "signal-dropped"

	// BeforeAnyAgent means that a record needs a User-agent line above it, and has none.
	BeforeAnyAgent Code = "before-any-agent"
	// FusedGroup means that a group without rules is joined to the next group.
	FusedGroup Code = "fused-group"
	// DetachedRecord means that a record looks as if it were for all crawlers, but
	// applies only to the group above.
	DetachedRecord Code = "detached-record"
	// DropsStarRules means that a crawler's own group lets it fetch what the * group blocks.
	DropsStarRules Code = "drops-star-rules"

	// Duplicate means that a rule repeats an earlier rule.
	Duplicate Code = "duplicate"
	// NeverDecides means that other rules decide every URL that a rule matches.
	NeverDecides Code = "never-decides"
	// SiteBlocked means that a search engine, or every unnamed crawler, may fetch no page.
	SiteBlocked Code = "site-blocked"
	// AssetsBlocked means that Googlebot may not fetch styles or scripts.
	AssetsBlocked Code = "assets-blocked"
	// DialectsDiffer means that Google or Yandex gives a path another verdict than RFC 9309 does.
	DialectsDiffer Code = "dialects-differ"

	// InvalidIgnore means that a lint:ignore comment names no code that it can silence.
	InvalidIgnore Code = "invalid-ignore"
)

// Codes returns all codes, in alphabetical order.
func Codes() []Code {
	codes := make([]Code, len(checks))
	for i, c := range checks {
		codes[i] = c.code
	}
	slices.Sort(codes)
	return codes
}

// A check looks for one kind of mistake. It sees neither the findings nor the
// budget of any other check, so the order of the table has no effect.
type check struct {
	code  Code
	run   func(*pass)
	worst Severity // the highest that it reports

	// yieldsTo lists codes that explain a line better. If one of them is reported
	// for a line, this check's findings for that line are dropped. A hint never
	// takes the place of a warning or an error.
	yieldsTo []Code
}

// checks is the table of all checks. For a new one, "go test ./lint -update" adds a
// row to fill in to docs/lint.md.
var checks = []check{
	{HTMLPage, checkHTML, Error, nil},
	{NoRecords, checkNoRecords, Error, nil},
	{UTF16, checkUTF16, Error, nil},
	{TooLarge, checkSize, Error, nil},
	{Incomplete, checkTruncated, Error, nil},

	{NotUTF8, checkUTF8, Warning, nil},
	{InvisibleSpace, checkInvisible, Error, nil},
	{LookAlike, checkLookAlikes, Error, nil},
	{NeedsEscaping, checkEscaping, Hint, []Code{NotUTF8, InvisibleSpace, NoLeadingSlash, FullURL}},

	{MisspeltKey, checkKeySpelling, Error, []Code{InvisibleSpace, LookAlike}},
	{UnknownKey, checkUnknownKeys, Warning, []Code{MisspeltKey, MissingColon, Obsolete}},
	{MissingColon, checkColons, Error, []Code{InvisibleSpace, LookAlike}},
	{TwoRecords, checkTwoRecords, Error, nil},
	{NotARecord, checkJunk, Warning, []Code{InvisibleSpace, LookAlike, MisspeltKey, MissingColon}},
	{Obsolete, checkObsoleteKeys, Warning, []Code{InvalidValue}},

	{AgentList, checkAgentLists, Warning, valueErrors},
	{AgentWildcard, checkAgentWildcards, Warning, valueErrorsAnd(AgentList)},
	{AgentName, checkAgentNames, Error, valueErrorsAnd(AgentList, AgentWildcard, LookAlike)},
	{MisspeltAgent, checkAgentSpelling, Warning, valueErrorsAnd(AgentList, AgentWildcard, AgentName, LookAlike)},

	{NoLeadingSlash, checkLeadingSlash, Error, valueErrorsAnd(FullURL)},
	{FullURL, checkFullURLs, Error, valueErrors},
	{DollarInside, checkDollars, Warning, valueErrorsAnd(SeveralPaths, StraySpace)},
	{SeveralPaths, checkSeveralPaths, Warning, valueErrors},
	{StraySpace, checkStraySpaces, Warning, valueErrorsAnd(SeveralPaths, NoLeadingSlash, FullURL)},
	{CutAtHash, checkHashes, Warning, nil},
	{HTMLEntity, checkEntities, Warning, valueErrors},
	{RegularExpression, checkRegularExpressions, Warning, valueErrors},

	{InvalidValue, checkValues, Warning, valueErrorsAnd(UnreachableSitemap)},
	{LongDelay, checkLongDelays, Warning, nil},
	{RelativeSitemap, checkRelativeSitemaps, Warning, valueErrors},
	{UnreachableSitemap, checkUnreachableSitemaps, Warning, valueErrors},
	{SitemapBlocked, checkBlockedSitemaps, Warning, []Code{UnreachableSitemap}},
	{NeedsPunycode, checkPunycode, Warning, valueErrorsAnd(InvalidValue, NotUTF8)},
	{SignalSyntax, checkSignalSyntax, Warning, valueErrors},
	{SignalDropped, checkDroppedSignals, Hint, []Code{MisspeltAgent}},

	{BeforeAnyAgent, checkBeforeAnyAgent, Error, nil},
	{FusedGroup, checkFusedGroups, Warning, nil},
	{DetachedRecord, checkDetachedRecords, Warning, nil},
	{DropsStarRules, checkDroppedRules, Warning, []Code{MisspeltAgent}},

	{Duplicate, checkDuplicates, Hint, []Code{NoLeadingSlash, FullURL, CutAtHash}},
	{NeverDecides, checkNeverDecides, Warning, nil},
	{SiteBlocked, checkSiteBlocked, Warning, nil},
	{AssetsBlocked, checkAssets, Warning, nil},
	{DialectsDiffer, checkDialects, Hint, []Code{
		MisspeltKey, MissingColon, InvisibleSpace, TwoRecords, NotUTF8, StraySpace, SeveralPaths, RegularExpression,
	}},

	{InvalidIgnore, checkIgnoreComments, Hint, nil},
}

// valueErrors are the codes after which it makes no sense to look at a value closely.
var valueErrors = []Code{TwoRecords, InvisibleSpace, HTMLPage}

func valueErrorsAnd(codes ...Code) []Code { return append(codes, valueErrors...) }
