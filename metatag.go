package robots

import (
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/metascan"
	"github.com/robots/robots/internal/sizelimit"
)

// maxPageSize is the number of bytes of a page that ReadMetaTags reads.
const maxPageSize = 32 << 20

// ReadMetaTags reads an HTML page to its end and returns its robots meta tags.
//
// A tag counts wherever a browser without scripts would see one: in the body and
// in noscript too, but not in a comment, a script or a template. The page may be
// in any encoding that agrees with ASCII, or in UTF-16 with a byte-order mark.
// It is streamed, so only the current tag or run of text is held in memory.
//
// Broken HTML is no error. Past 32 MiB the error is [ErrTooLarge], and if r fails
// it is r's error. Either comes with the tags found so far.
func ReadMetaTags(r io.Reader) (Tags, error) {
	var c collector
	r = transform.NewReader(sizelimit.NewReader(r, maxPageSize), unicode.BOMOverride(transform.Nop))
	err := metascan.Scan(r, func(name, content string, inHead bool) {
		if inHead {
			c.addTag(name, content, InHead)
		} else {
			c.addTag(name, content, InBody)
		}
	})
	if errors.Is(err, sizelimit.ErrExceeded) {
		err = ErrTooLarge
	}
	return Tags{c.list}, err
}

// ParseMetaTag reads the name and content attributes of one meta tag, for callers
// that have parsed the page already. It may be given every meta tag: those that
// are not for robots give no directives. Join the results with [Tags.Merge].
func ParseMetaTag(name, content string) Tags {
	var c collector
	c.addTag(name, content, InPage)
	return Tags{c.list}
}

// otherMetaNames are common names whose content can look like directives.
var otherMetaNames = strings.Fields(`abstract application-name author category classification color-scheme
	copyright coverage creator description distribution format-detection generator keywords msapplication-config
	news_keywords publisher rating referrer subject summary theme-color title viewport`)

// addTag adds the directives of a meta tag. Any name can be a crawler's, so a tag
// whose name does not tell is judged by its content.
func (c *collector) addTag(name, content string, source Source) {
	const maxName = 64
	name = ascii.ToLower(ascii.Trim(name))
	if name == "" || len(name) > maxName || strings.ContainsAny(name, ":/*") || slices.Contains(otherMetaNames, name) {
		return
	}
	directives := directivesIn(content, addresseeOf(name), source)
	forRobots := agent.SoundsLikeCrawler(name)
	for d := range directives {
		if forRobots = forRobots || d.Status != UnknownName; forRobots {
			break
		}
	}
	if forRobots {
		for d := range directives {
			c.add(d)
		}
	}
}
