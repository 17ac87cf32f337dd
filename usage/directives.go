package usage

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/statement"
	"github.com/robots/robots/page"
)

const robotsHeader = "X-Robots-Tag"

// readDirectives reads X-Robots-Tag and the robots meta tags.
func (c *checker) readDirectives() {
	c.eachDirective(mayNameUse, func(e Evidence, d robots.Directive, againstYes Reason) {
		switch use, says := meaningOf(d); {
		case use == "":
		case says == robots.No:
			c.add(e.saying(use, says, ""))
		case says == robots.Yes:
			c.add(e.saying(use, says, againstYes))
		default:
			c.add(e.saying(use, says, Malformed))
		}
	})
}

// eachDirective calls visit for the directives that address the crawler. It also passes
// the reason why a yes in that directive does not count, or "".
//
// It starts with the header lines and the tags themselves, whose text is known, and
// skips those for whose text mayMatter is false. It then visits any other directives
// of the page's Tags.
func (c *checker) eachDirective(mayMatter func(string) bool, visit func(e Evidence, d robots.Directive, againstYes Reason)) {
	seen := make(map[robots.Directive]bool)
	read := func(tags robots.Tags, e Evidence, placed bool) {
		directives := tags.Trace(c.in.Agent, c.in.Fallbacks...)
		reason := doubt(hasUnknownWord(directives), placed)
		for _, d := range directives {
			seen[withoutSource(d)] = true
			visit(e, d, reason)
		}
	}

	for _, value := range headerValues(c.in.Header, robotsHeader) {
		if mayMatter(value) {
			read(robots.ParseXRobotsTag(value), fromHeader(ViaDirective, robotsHeader, value), true)
		}
	}
	if c.in.Page == nil {
		return
	}
	for _, tag := range c.metaTags {
		if !mayMatter(tag.Name) && !mayMatter(tag.Content) {
			continue
		}
		if tags, standard := directivesOf(tag); len(tags.All()) > 0 {
			// The body may hold text that visitors wrote.
			read(tags, fromTag(ViaDirective, tag), standard && tag.InHead)
		}
	}
	directives := c.in.Page.Tags.Trace(c.in.Agent, c.in.Fallbacks...)
	unknown := hasUnknownWord(directives)
	for _, d := range directives {
		if !seen[withoutSource(d)] {
			visit(fromDirective(d), d, doubt(unknown, d.Source != robots.InBody))
		}
	}
}

// hasUnknownWord reports whether a word may limit an "allow" among the directives, as
// in "partner: ai-training:allow" or "ai-training:allow if paid".
func hasUnknownWord(directives []robots.Directive) bool {
	return slices.ContainsFunc(directives, func(d robots.Directive) bool { return d.Status == robots.UnknownName })
}

// doubt returns the reason why a yes does not count, or "".
func doubt(besideUnknownWord, placed bool) Reason {
	switch {
	case !placed:
		return Misplaced
	case besideUnknownWord:
		return Malformed
	}
	return ""
}

// mayNameUse reports false if s cannot hold a directive about usage. It spares most
// headers and tags from being parsed.
func mayNameUse(s string) bool {
	return ascii.ContainsFold(s, "ai") || ascii.ContainsFold(s, "ml") || strings.ContainsAny(s, "=:")
}

// directivesOf returns the directives of a meta tag, and whether the tag has the
// standard form. In the other forms only a refusal counts.
func directivesOf(tag page.Meta) (tags robots.Tags, standard bool) {
	switch {
	case isNamed(tag, robotsHeader):
		return robots.ParseXRobotsTag(tag.Content), false
	case isRefusalDirective(tag.Name) && !statement.IsRefusalWord(tag.Content):
		return robots.ParseMetaTag("robots", tag.Name), false // <meta name="noai" content="true">
	case tag.Name == "" && isNamed(tag, "robots"):
		return robots.ParseMetaTag("robots", tag.Content), false
	}
	return robots.ParseMetaTag(tag.Name, tag.Content), true
}

func withoutSource(d robots.Directive) robots.Directive {
	d.Source = robots.InPage
	return d
}

// fromDirective describes a directive whose header line or tag is not known.
func fromDirective(d robots.Directive) Evidence {
	text := d.String()
	if d.Agent != "" {
		text = d.Agent + ": " + text
	}
	if d.Source == robots.InHeader {
		return fromHeader(ViaDirective, robotsHeader, text)
	}
	return Evidence{Channel: ViaDirective, Place: InPage, Text: text}
}

// meaningOf returns what a directive says. The use is "" if it is not about usage.
func meaningOf(d robots.Directive) (Use, robots.Preference) {
	use := useNames[statement.UseOf(d.Name)]
	value := strings.Trim(d.Value, `"'./ `)
	switch {
	case isRefusalDirective(d.Name):
		return Training, robots.No
	case use == "" && d.Status == robots.UnknownName:
		// It may be a misplaced item such as "ai-train=no".
		summary := statement.Summarize(statement.ContentSignal, d.String())
		if i := slices.Index(summary.Answers[:], statement.No); i >= 0 {
			return useNames[i], robots.No
		}
	case ascii.HasPrefixFold(value, "disallow") || statement.IsRefusalWord(value):
		return use, robots.No
	case d.Status == robots.Valid:
		return use, robots.Yes
	}
	return use, robots.Unstated
}

// isRefusalDirective reports whether name is noai, noimageai or noml. It ignores
// punctuation, so "no-ai" is one too.
func isRefusalDirective(name string) bool {
	letters := strings.Map(func(r rune) rune {
		if r > 0x7F || !ascii.IsLetter(byte(r)) {
			return -1
		}
		return r
	}, name)
	return ascii.EqualFold(letters, "noai") || ascii.EqualFold(letters, "noimageai") || ascii.EqualFold(letters, "noml")
}
