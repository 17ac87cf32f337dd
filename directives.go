package robots

import (
	"encoding/json"
	"iter"
	"strings"
	"time"

	"github.com/robots/robots/internal/agent"
)

// Directives is what a page lets one crawler do, once all its tags and headers
// are combined. The zero value restricts nothing.
type Directives struct {
	NoIndex              bool `json:"noindex"`
	NoFollow             bool `json:"nofollow"`
	NoArchive            bool `json:"noarchive"`
	NoCache              bool `json:"nocache"`
	NoSnippet            bool `json:"nosnippet"` // set if and only if MaxSnippet is 0
	NoImageIndex         bool `json:"noimageindex"`
	NoTranslate          bool `json:"notranslate"`
	IndexIfEmbedded      bool `json:"indexifembedded"` // may be indexed as part of a page that embeds it, despite NoIndex
	NoODP                bool `json:"noodp"`
	NoYDir               bool `json:"noydir"`
	NoYaCa               bool `json:"noyaca"`
	NoSitelinksSearchBox bool `json:"nositelinkssearchbox"`
	NoAI                 bool `json:"noai"`
	NoImageAI            bool `json:"noimageai"`
	NoML                 bool `json:"noml"` // no machine learning

	MaxSnippet       Limit        `json:"max_snippet"`       // in characters
	MaxVideoPreview  Limit        `json:"max_video_preview"` // in seconds
	MaxImagePreview  ImagePreview `json:"max_image_preview"`
	UnavailableAfter time.Time    `json:"unavailable_after"` // in UTC; zero if there is no such date
}

// For combines the directives that apply to a crawler: the general ones, and those
// addressed to agent or to one of the aliases. The stricter directive wins, unless
// the crawler's operator documents otherwise (see docs/page-directives.md).
//
// The agent is given as for [File.For]. The directives for all the aliases add up,
// whereas File.For uses a fallback only if the file has no group for the agent.
func (t Tags) For(agent string, aliases ...string) Directives {
	return combineDirectives(t.addressedTo(agent, aliases), agent)
}

func combineDirectives(list iter.Seq[Directive], userAgent string) Directives {
	crawler := agent.Lookup(agent.Name(userAgent))
	var result, permitted Directives
	for directive := range list {
		spec := lookupDirective(directive.Name)
		switch {
		case spec == nil || directive.Status != Valid:
		case spec.takesValue():
			spec.apply(&result, directive.Value)
		case spec.field != nil:
			*spec.field(&result) = true
		default:
			result.setFields(spec.implies)
			permitted.setFields(spec.permits)
		}
		if crawler.NoneBarsSnippet && directive.Name == "none" {
			result.NoSnippet = true
		}
	}
	if crawler.PermissionWins {
		result.clearFields(&permitted)
	}
	if result.NoSnippet || result.MaxSnippet == LimitOf(0) {
		result.NoSnippet = true
		result.MaxSnippet = LimitOf(0)
	}
	return result
}

// setFields sets the fields of the named directives.
func (d *Directives) setFields(names []string) {
	for _, name := range names {
		*lookupDirective(name).field(d) = true
	}
}

// clearFields clears each bool field of d that is set in mask.
func (d *Directives) clearFields(mask *Directives) {
	for _, spec := range vocabulary {
		if spec.field != nil && *spec.field(mask) {
			*spec.field(d) = false
		}
	}
}

// Indexable reports whether the page may be in an index at time t.
func (d Directives) Indexable(t time.Time) bool {
	expired := !d.UnavailableAfter.IsZero() && t.After(d.UnavailableAfter)
	return !d.NoIndex && !expired
}

// Followable reports whether the page's links may be followed. See also [ParseRel].
func (d Directives) Followable() bool { return !d.NoFollow }

// String returns d as a value for an X-Robots-Tag header. It is "all" if d
// restricts nothing.
func (d Directives) String() string {
	var list []string
	for _, spec := range vocabulary {
		if spec.field != nil && *spec.field(&d) {
			list = append(list, spec.name)
		}
		if spec.format == nil {
			continue
		}
		if value := spec.format(&d); value != "" {
			list = append(list, spec.name+":"+value)
		}
	}
	if len(list) == 0 {
		return "all"
	}
	return strings.Join(list, ", ")
}

// MarshalJSON writes every field. A [Limit] that is not set is -1, and an image
// preview or a date that is not set is null.
func (d Directives) MarshalJSON() ([]byte, error) {
	type fields Directives // has the same fields but not this method
	out := struct {
		fields
		MaxImagePreview  *ImagePreview `json:"max_image_preview"`
		UnavailableAfter *time.Time    `json:"unavailable_after"`
	}{fields: fields(d)}
	if d.MaxImagePreview != 0 {
		out.MaxImagePreview = &d.MaxImagePreview
	}
	if !d.UnavailableAfter.IsZero() {
		out.UnavailableAfter = &d.UnavailableAfter
	}
	return json.Marshal(out)
}
