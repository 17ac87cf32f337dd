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

// readDirectives reads X-Robots-Tag and the robots meta tags. It starts with the
// header lines and the tags themselves, whose text is known, and then adds any
// other directives of the page's Tags.
func (c *checker) readDirectives() {
	var seen map[robots.Directive]bool
	read := func(tags robots.Tags, src source, placed bool) {
		c.eachFinding(tags, func(d robots.Directive, f finding) {
			if f.says == robots.Yes && !placed {
				f.reason = Misplaced
			}
			if seen == nil {
				seen = make(map[robots.Directive]bool)
			}
			seen[withoutSource(d)] = true
			c.add(&src, f)
		})
	}

	for _, value := range headerValues(c.in.Header, robotsHeader) {
		if mayNameUse(value) {
			read(robots.ParseXRobotsTag(value), headerSource(ViaDirective, robotsHeader, value), true)
		}
	}
	if c.in.Page == nil {
		return
	}
	for i := range c.metaTags {
		tag := &c.metaTags[i]
		if mayNameUse(tag.Name) || mayNameUse(tag.Content) {
			tags, standard := directivesOf(tag)
			// The body may hold text that visitors wrote.
			read(tags, tagSource(ViaDirective, tag), standard && tag.InHead)
		}
	}
	c.eachFinding(c.in.Page.Tags, func(d robots.Directive, f finding) {
		if f.says == robots.Yes && d.Source == robots.InBody {
			f.reason = Misplaced
		}
		if !seen[withoutSource(d)] {
			src := directiveSource(d)
			c.add(&src, f)
		}
	})
}

// mayNameUse reports false if s cannot hold a directive about usage. It spares most
// headers and tags from being parsed.
func mayNameUse(s string) bool {
	return ascii.ContainsFold(s, "ai") || ascii.ContainsFold(s, "ml") || strings.ContainsAny(s, "=:")
}

// directivesOf returns the directives of a meta tag, and whether the tag has the
// standard form. In the other forms only a refusal counts.
func directivesOf(tag *page.Meta) (tags robots.Tags, standard bool) {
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

// eachFinding calls visit for the directives that address the crawler and are about usage.
func (c *checker) eachFinding(tags robots.Tags, visit func(robots.Directive, finding)) {
	directives := tags.Trace(c.in.Agent, c.in.Fallbacks...)
	// An unknown word may limit an "allow", as in "partner: ai-training:allow" or
	// "ai-training:allow if paid".
	hasUnknown := slices.ContainsFunc(directives, func(d robots.Directive) bool { return d.Status == robots.UnknownName })
	for _, d := range directives {
		f := findingOf(d)
		if f.use == statement.NoUse {
			continue
		}
		if f.says == robots.Yes && hasUnknown {
			f.reason = Malformed
		}
		visit(d, f)
	}
}

func withoutSource(d robots.Directive) robots.Directive {
	d.Source = robots.InPage
	return d
}

// directiveSource describes a directive whose header line or tag is not known.
func directiveSource(d robots.Directive) source {
	text := d.String()
	if d.Agent != "" {
		text = d.Agent + ": " + text
	}
	if d.Source == robots.InHeader {
		return headerSource(ViaDirective, robotsHeader, text)
	}
	return source{channel: ViaDirective, place: InPage, value: text}
}

// findingOf returns what a directive says. The use is NoUse if it is not about usage.
func findingOf(d robots.Directive) finding {
	if isRefusalDirective(d.Name) {
		return finding{use: statement.Training, says: robots.No}
	}
	f := finding{use: statement.UseOf(d.Name)}
	value := strings.Trim(d.Value, `"'./ `)
	switch {
	case f.use == statement.NoUse:
		return misplacedRefusal(d)
	case ascii.HasPrefixFold(value, "disallow") || statement.IsRefusalWord(value):
		f.says = robots.No
	case d.Status == robots.Valid:
		f.says = robots.Yes
	default:
		f.reason = Malformed
	}
	return f
}

// misplacedRefusal finds an item such as "ai-train=no" among the directives.
func misplacedRefusal(d robots.Directive) finding {
	if d.Status != robots.UnknownName {
		return finding{}
	}
	summary := statement.Summarize(statement.ContentSignal, d.String())
	for _, use := range statement.Uses {
		if summary.Answers[use] == statement.No {
			return finding{use: use, says: robots.No}
		}
	}
	return finding{}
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
