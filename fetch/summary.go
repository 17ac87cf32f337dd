package fetch

import (
	"encoding/json"

	"github.com/robots/robots"
)

// A few files are too heavy to keep in parsed form. Nearly all of such a file is
// usually for other crawlers, so the Client keeps a summary: a site with its own
// crawler's rules and delays, and nothing else. Only Client.Robots needs the rest.
//
// If the crawler's own rules are what is heavy, the summary has no rules. It then
// only records that the file was downloaded; see refuseRepeatedDownload.

// A need says what a caller wants from a site.
type need uint8

const (
	needRules need = iota // a summary with rules is enough
	needFile              // the whole file
)

// summaryKey returns the key of an origin's summary in Client.sites.
func summaryKey(origin string) string { return origin + "#summary" }

// keep caches s, its summary or both.
func (c *Client) keep(s *site, n need) {
	if c.ownStore != nil {
		// Parsed files get the room that the compressed copies do not use.
		c.sites.setLimit(c.memory.files - c.ownStore.entries.bytes())
	}
	if s.size() <= c.memory.heavyFile || s.file == nil {
		c.sites.delete(summaryKey(s.origin))
		c.sites.set(s.origin, s)
		return
	}

	summary, ok := c.sites.get(summaryKey(s.origin))
	if !ok || !summary.freshUntil.Equal(s.freshUntil) {
		summary = c.summarize(s)
		c.sites.set(summaryKey(s.origin), summary)
	}
	if n == needRules && summary.rules != nil {
		c.sites.delete(s.origin)
		return
	}
	c.sites.set(s.origin, s)
}

func (c *Client) summarize(s *site) *site {
	withoutBody := *s.entry.Copy
	withoutBody.Body = nil
	summary := &site{
		parsed:     parsed{delay: s.delay, rates: s.rates},
		origin:     s.origin,
		entry:      &Entry{Copy: &withoutBody, Failure: s.entry.Failure},
		freshUntil: s.freshUntil,
		isSummary:  true,
	}

	rules := s.rules.List()
	ruleBytes := 0
	for _, rule := range rules {
		const perRule = 64 // about what a rule takes in a parsed file, beside its text
		ruleBytes += perRule + 2*len(rule.Pattern)
	}
	if ruleBytes > s.size()/4 {
		return summary // too little would be saved
	}
	file, err := fileOfGroup(s.file.Dialect(), s.rules, rules)
	if err == nil {
		summary.file, summary.rules = file, file.For(c.cfg.Agent, c.cfg.Fallbacks...)
	}
	return summary
}

// fileOfGroup returns a File that gives the same decisions as group, whose rules
// are list. It goes through version 1 of the stored form of a File, which every
// release reads, because that form keeps line numbers and patterns exactly.
func fileOfGroup(dialect robots.Dialect, group *robots.Rules, list []robots.Rule) (*robots.File, error) {
	type storedLine struct {
		Line  int    `json:"line"`
		Key   string `json:"key"`
		Bytes []byte `json:"bytes"`
		Opens bool   `json:"opens,omitempty"`
	}
	type storedFile struct {
		Version int            `json:"version"`
		Dialect robots.Dialect `json:"dialect"`
		Ignored bool           `json:"ignored"`
		Lines   []storedLine   `json:"lines"`
	}

	stored := storedFile{Version: 1, Dialect: dialect, Lines: []storedLine{}}
	stored.Ignored = group.Explain("/").Reason == robots.FileIgnored
	if group.Agent() != "" {
		stored.Lines = append(stored.Lines, storedLine{Line: 1, Key: "User-agent", Bytes: []byte(group.Agent()), Opens: true})
	}
	for _, rule := range list {
		key := "Disallow"
		if rule.Allow {
			key = "Allow"
		}
		stored.Lines = append(stored.Lines, storedLine{Line: rule.Line, Key: key, Bytes: []byte(rule.Pattern)})
	}

	data, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	file := new(robots.File)
	return file, file.UnmarshalJSON(data)
}
