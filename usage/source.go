package usage

import (
	"net/http"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/page"
)

// These functions make the Evidence for a line, a header or a tag. The caller adds
// what it says.

func fromLine(channel Channel, line robots.Record) Evidence {
	return Evidence{Channel: channel, Place: InRobotsTxt, Line: line.Line, Text: line.Key + ": " + line.Value}
}

func fromHeader(channel Channel, name, value string) Evidence {
	return Evidence{Channel: channel, Place: InHeader, Header: name, Text: value}
}

func fromTag(channel Channel, m page.Meta) Evidence {
	text := "<meta"
	for _, attribute := range [...][2]string{{"name", m.Name}, {"http-equiv", m.HTTPEquiv}, {"property", m.Property}} {
		if attribute[1] != "" {
			text += " " + attribute[0] + `="` + attribute[1] + `"`
		}
	}
	return Evidence{Channel: channel, Place: InPage, Text: text + ` content="` + m.Content + `">`}
}

// saying returns e with what it says about a use, and the reason why that does not count, or "".
func (e Evidence) saying(use Use, says robots.Preference, reason Reason) Evidence {
	e.Use, e.Says, e.Reason = use, says, reason
	return e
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

// isNamed reports whether a meta tag gives the name in any of the attributes that sites use for it.
func isNamed(m page.Meta, name string) bool {
	return ascii.EqualFold(m.Name, name) || ascii.EqualFold(m.HTTPEquiv, name) || ascii.EqualFold(m.Property, name)
}
