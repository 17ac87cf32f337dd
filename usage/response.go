package usage

import (
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/page"
)

var fields = [...]statement.Field{statement.ContentUsage, statement.ContentSignal}

// pluralNames are misspelled names of the headers, under which only a refusal counts.
var pluralNames = [...]string{statement.ContentUsage: "Content-Usages", statement.ContentSignal: "Content-Signals"}

// readResponse reads the statements and directives in the header and the page.
func (c *checker) readResponse() {
	if c.in.PageTruncated {
		c.addProblem(InPage, "only its first part is available", statement.Uses[:]...)
	}
	for _, field := range fields {
		c.readStatementHeader(field)
		c.readStatementTags(field)
	}
	c.readDirectives()
}

// headerValues is like [http.Header.Values], and also finds the name in a header
// that was filled in by hand, whose keys may be in any case.
func headerValues(h http.Header, name string) []string {
	var keys []string
	for key := range h {
		if ascii.EqualFold(key, name) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	var values []string
	for _, key := range keys {
		values = append(values, h[key]...)
	}
	return values
}

func headerEvidence(channel Channel, name, value string) Evidence {
	return Evidence{Channel: channel, Place: InHeader, Header: name, Text: value}
}

func (c *checker) metaTags() []page.Meta {
	if c.in.Page == nil {
		return nil
	}
	return c.in.Page.Meta
}

// isNamed reports whether a meta tag gives the name in any of the attributes that sites use for it.
func isNamed(m page.Meta, name string) bool {
	return ascii.EqualFold(m.Name, name) || ascii.EqualFold(m.HTTPEquiv, name) || ascii.EqualFold(m.Property, name)
}

func tagEvidence(channel Channel, m page.Meta) Evidence {
	attribute, name := "name", m.Name
	switch {
	case m.Name != "":
	case m.HTTPEquiv != "":
		attribute, name = "http-equiv", m.HTTPEquiv
	default:
		attribute, name = "property", m.Property
	}
	text := "<meta " + attribute + `="` + head(name) + `" content="` + head(m.Content) + `">`
	return Evidence{Channel: channel, Place: InPage, Text: text}
}

// readStatementHeader reads a Content-Usage or Content-Signal header. HTTP joins
// the lines of a header into one value, so consent must survive that. A refusal
// on any line counts.
func (c *checker) readStatementHeader(field statement.Field) {
	plural := pluralNames[field]
	for _, value := range headerValues(c.in.Header, plural) {
		c.addSummary(headerEvidence(channelOf(field), plural, value), statement.Summarize(field, value), refusalsOnly)
	}

	values := headerValues(c.in.Header, field.String())
	if len(values) == 0 {
		return
	}
	joined := statement.Summarize(field, strings.Join(values, ", "))
	objection := func(use statement.Use, answer statement.Answer) Reason {
		if answer == statement.Yes && use != statement.NoUse && joined.Answers[use] == statement.Unstated {
			return Malformed
		}
		return ""
	}
	for _, value := range values {
		c.addSummary(headerEvidence(channelOf(field), field.String(), value), statement.Summarize(field, value), objection)
	}
}

// readStatementTags reads the refusals in meta tags that imitate the header.
func (c *checker) readStatementTags(field statement.Field) {
	for _, m := range c.metaTags() {
		if isNamed(m, field.String()) {
			c.addSummary(tagEvidence(channelOf(field), m), statement.Summarize(field, m.Content), refusalsOnly)
		}
	}
}

func refusalsOnly(_ statement.Use, answer statement.Answer) Reason {
	if answer == statement.Yes {
		return Misplaced
	}
	return ""
}

// readDirectives reads X-Robots-Tag and the robots meta tags. It starts with the
// header lines and the tags themselves, whose text is known, and then adds any
// other directives of the page's Tags.
func (c *checker) readDirectives() {
	seen := make(map[robots.Directive]bool)
	for _, value := range headerValues(c.in.Header, "X-Robots-Tag") {
		for _, d := range robots.ParseXRobotsTag(value).Trace(c.in.Agent, c.in.Fallbacks...) {
			if f, ok := findingOf(d); ok {
				seen[withoutSource(d)] = true
				c.add(headerEvidence(ViaDirective, "X-Robots-Tag", value), f)
			}
		}
	}
	if c.in.Page == nil {
		return
	}
	for _, m := range c.in.Page.Meta {
		for _, d := range robots.ParseMetaTag(m.Name, m.Content).Trace(c.in.Agent, c.in.Fallbacks...) {
			if !m.InHead {
				d.Source = robots.InBody
			}
			if f, ok := findingOf(d); ok {
				seen[withoutSource(d)] = true
				c.add(tagEvidence(ViaDirective, m), f)
			}
		}
	}
	for _, d := range c.in.Page.Tags.Trace(c.in.Agent, c.in.Fallbacks...) {
		if f, ok := findingOf(d); ok && !seen[withoutSource(d)] {
			c.add(directiveEvidence(d), f)
		}
	}
}

func withoutSource(d robots.Directive) robots.Directive {
	d.Source = robots.InPage
	return d
}

func directiveEvidence(d robots.Directive) Evidence {
	text := d.String()
	if d.Agent != "" {
		text = head(d.Agent) + ": " + text
	}
	if d.Source == robots.InHeader {
		return headerEvidence(ViaDirective, "X-Robots-Tag", text)
	}
	return Evidence{Channel: ViaDirective, Place: InPage, Text: text}
}

// findingOf returns what a directive says, and whether it is about usage at all.
func findingOf(d robots.Directive) (finding, bool) {
	var use statement.Use
	switch lettersOf(d.Name) {
	case "noai", "noimageai", "noml":
		return finding{use: statement.Training, says: robots.No}, true
	case "aitraining":
		use = statement.Training
	case "aigrounding":
		use = statement.AIInput
	default:
		return misplacedRefusal(d)
	}

	f := finding{use: use}
	value := strings.Trim(d.Value, `"'./ `)
	switch {
	case ascii.HasPrefixFold(value, "disallow") || statement.IsRefusalWord(value):
		f.says = robots.No
	case d.Status != robots.Valid:
		f.reason = Malformed
	case d.Source == robots.InBody:
		// The body may hold text that visitors wrote.
		f.says, f.reason = robots.Yes, Misplaced
	default:
		f.says = robots.Yes
	}
	return f, true
}

// misplacedRefusal finds an item such as "ai-train=no" among the directives.
func misplacedRefusal(d robots.Directive) (finding, bool) {
	if d.Status != robots.UnknownName {
		return finding{}, false
	}
	summary := statement.Summarize(statement.ContentSignal, d.String())
	for _, use := range statement.Uses {
		if summary.Answers[use] == statement.No {
			return finding{use: use, says: robots.No}, true
		}
	}
	return finding{}, false
}

// lettersOf drops the punctuation from a directive's name, so that "no-ai" is "noai".
func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`-_./"'`, r) {
			return -1
		}
		return r
	}, name)
}
