package usage

import (
	"net/http"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/syntax"
)

// readLicenses lists the RSL licenses that robots.txt, the Link header and the page name.
func (c *checker) readLicenses(file *robots.File, rules *robots.Rules) {
	add := func(e Evidence, url string) {
		c.add(e)
		c.result.Licenses = c.appendURL(c.result.Licenses, url)
	}
	lines := rules.Licenses()
	if lines == nil {
		lines = lastLicenses(file)
	}
	for _, line := range lines {
		add(fromLine(ViaLicense, line), line.Value)
	}
	for _, value := range headerValues(c.in.Header, "Link") {
		for link := range httpmsg.Links(http.Header{"Link": {value}}) {
			if url := ascii.Trim(link.Target); link.IsRSLLicense() && url != "" {
				add(fromHeader(ViaLicense, "Link", value), url)
			}
		}
	}
	if c.in.Page != nil {
		for _, url := range c.in.Page.Licenses {
			add(Evidence{Channel: ViaLicense, Place: InPage, Text: url}, url)
		}
	}
}

// lastLicenses returns the License lines below the last User-agent line. Sites add a
// line for all crawlers at the end of the file, where it lands in the last group.
func lastLicenses(file *robots.File) []robots.Record {
	if !slices.ContainsFunc(file.Unknown(), isLicense) {
		return nil
	}
	var lines []robots.Record
	for _, r := range file.Records() {
		switch {
		case r.Key == syntax.UserAgent.Key():
			lines = nil
		case isLicense(r):
			lines = append(lines, r)
		}
	}
	return lines
}

func isLicense(r robots.Record) bool {
	return ascii.EqualFold(r.Key, syntax.License.Key()) && r.Value != ""
}
