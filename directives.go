package robots

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/date"
)

// Directives is what a page lets one crawler do, once all its tags and headers
// are added up. The zero value restricts nothing.
type Directives struct {
	NoIndex              bool `json:"noindex"`
	NoFollow             bool `json:"nofollow"`
	NoArchive            bool `json:"noarchive"`
	NoCache              bool `json:"nocache"`
	NoSnippet            bool `json:"nosnippet"` // set if and only if MaxSnippet is 0
	NoImageIndex         bool `json:"noimageindex"`
	NoTranslate          bool `json:"notranslate"`
	IndexIfEmbedded      bool `json:"indexifembedded"` // despite NoIndex, as part of a page that frames it
	NoODP                bool `json:"noodp"`
	NoYDir               bool `json:"noydir"`
	NoYaCa               bool `json:"noyaca"`
	NoSitelinksSearchBox bool `json:"nositelinkssearchbox"`
	NoAI                 bool `json:"noai"`
	NoImageAI            bool `json:"noimageai"`

	MaxSnippet       Limit        `json:"max_snippet"`       // in characters
	MaxVideoPreview  Limit        `json:"max_video_preview"` // in seconds
	MaxImagePreview  ImagePreview `json:"max_image_preview"`
	UnavailableAfter time.Time    `json:"unavailable_after"` // in UTC; zero if there is no such date
}

// flags lists the words that stand for one field each.
var flags = []flag{
	{"noindex", func(d *Directives) *bool { return &d.NoIndex }},
	{"nofollow", func(d *Directives) *bool { return &d.NoFollow }},
	{"noarchive", func(d *Directives) *bool { return &d.NoArchive }},
	{"nocache", func(d *Directives) *bool { return &d.NoCache }},
	{"nosnippet", func(d *Directives) *bool { return &d.NoSnippet }},
	{"noimageindex", func(d *Directives) *bool { return &d.NoImageIndex }},
	{"notranslate", func(d *Directives) *bool { return &d.NoTranslate }},
	{"indexifembedded", func(d *Directives) *bool { return &d.IndexIfEmbedded }},
	{"noodp", func(d *Directives) *bool { return &d.NoODP }},
	{"noydir", func(d *Directives) *bool { return &d.NoYDir }},
	{"noyaca", func(d *Directives) *bool { return &d.NoYaCa }},
	{"nositelinkssearchbox", func(d *Directives) *bool { return &d.NoSitelinksSearchBox }},
	{"noai", func(d *Directives) *bool { return &d.NoAI }},
	{"noimageai", func(d *Directives) *bool { return &d.NoImageAI }},
}

type flag struct {
	word  string
	field func(*Directives) *bool
}

// The directives that take a value.
const (
	maxSnippet       = "max-snippet"
	maxVideoPreview  = "max-video-preview"
	maxImagePreview  = "max-image-preview"
	unavailableAfter = "unavailable_after"
)

func flagIndex(name string) int {
	return slices.IndexFunc(flags, func(f flag) bool { return f.word == name })
}

// isWord reports whether name, in lower case, is a directive without a value.
func isWord(name string) bool {
	switch name {
	case "all", "index", "follow", "archive", "none":
		return true
	}
	return flagIndex(name) >= 0
}

func isValued(name string) bool {
	return name == maxSnippet || name == maxVideoPreview || name == maxImagePreview || name == unavailableAfter
}

// tighten adds a valued directive to d, and reports whether the value is valid.
func (d *Directives) tighten(name, value string) bool {
	switch name {
	case maxSnippet:
		return d.MaxSnippet.tighten(value)
	case maxVideoPreview:
		return d.MaxVideoPreview.tighten(value)
	case maxImagePreview:
		size, ok := parseImagePreview(value)
		if ok && (d.MaxImagePreview == 0 || size < d.MaxImagePreview) {
			d.MaxImagePreview = size
		}
		return ok
	}
	t, ok := date.Parse(value)
	if ok && (d.UnavailableAfter.IsZero() || t.Before(d.UnavailableAfter)) {
		d.UnavailableAfter = t
	}
	return ok
}

// For adds up the directives that are for a crawler: the general ones, and those
// addressed to agent or to one of the aliases. The stricter always wins, except
// where the crawler's operator documents otherwise (docs/page-directives.md).
//
// The agent is given as for [File.For].
func (t Tags) For(agent string, aliases ...string) Directives {
	return combine(t.Trace(agent, aliases...), agent)
}

func combine(list []Directive, crawler string) Directives {
	known := agent.Lookup(agent.Name(crawler))
	var d Directives
	var index, follow, archive bool
	for _, dir := range list {
		switch dir.Name {
		case "all":
			index, follow = true, true
		case "index":
			index = true
		case "follow":
			follow = true
		case "archive":
			archive = true
		case "none":
			d.NoIndex, d.NoFollow = true, true
			d.NoSnippet = d.NoSnippet || known.NoneBarsSnippet
		default:
			if i := flagIndex(dir.Name); i >= 0 {
				*flags[i].field(&d) = true
			} else if dir.Status == Valid {
				d.tighten(dir.Name, dir.Value)
			}
		}
	}
	if known.PermissionWins {
		d.NoIndex, d.NoFollow, d.NoArchive = d.NoIndex && !index, d.NoFollow && !follow, d.NoArchive && !archive
	}
	if d.NoSnippet || d.MaxSnippet == LimitOf(0) {
		d.NoSnippet, d.MaxSnippet = true, LimitOf(0)
	}
	return d
}

// Indexable reports whether the page may be in an index at time t.
func (d Directives) Indexable(t time.Time) bool {
	return !d.NoIndex && (d.UnavailableAfter.IsZero() || !t.After(d.UnavailableAfter))
}

// Followable reports whether the page's links may be followed. See also [ParseRel].
func (d Directives) Followable() bool { return !d.NoFollow }

// String returns d as a value for an X-Robots-Tag header: "all" if d restricts nothing.
func (d Directives) String() string {
	var list []string
	for _, f := range flags {
		if *f.field(&d) {
			list = append(list, f.word)
		}
	}
	if d.MaxSnippet.set && !d.NoSnippet {
		list = append(list, maxSnippet+":"+d.MaxSnippet.String())
	}
	if d.MaxVideoPreview.set {
		list = append(list, maxVideoPreview+":"+d.MaxVideoPreview.String())
	}
	if size := d.MaxImagePreview.String(); size != "" {
		list = append(list, maxImagePreview+":"+size)
	}
	if !d.UnavailableAfter.IsZero() {
		list = append(list, unavailableAfter+": "+d.UnavailableAfter.UTC().Format(time.RFC3339))
	}
	if list == nil {
		return "all"
	}
	return strings.Join(list, ", ")
}

// MarshalJSON writes every field. What is unset is -1 for a [Limit], and null for
// the image preview and the date.
func (d Directives) MarshalJSON() ([]byte, error) {
	type fields Directives // without this method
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
