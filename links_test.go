package robots_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	markdownCodeBlock = regexp.MustCompile("(?ms)^```.*?^```")
	markdownLink      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	markdownHeading   = regexp.MustCompile(`(?m)^#+ (.+)`)
	notInAnchor       = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// TestLinksResolve checks that each relative link in the manual names an existing
// file and, if it has an anchor, a heading in that file.
func TestLinksResolve(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		for _, link := range markdownLink.FindAllStringSubmatch(readProse(t, page), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, anchor, hasAnchor := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, "%s links to %s", page, link[1]) && hasAnchor {
				assert.Contains(t, headingAnchors(t, target), anchor, "%s links to %s", page, link[1])
			}
		}
	}
}

// readProse returns a Markdown page without its code blocks.
func readProse(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	return markdownCodeBlock.ReplaceAllString(string(text), "")
}

// headingAnchors returns the anchors that GitHub gives to the headings of a page.
func headingAnchors(t *testing.T, page string) []string {
	t.Helper()
	var anchors []string
	for _, heading := range markdownHeading.FindAllStringSubmatch(readProse(t, page), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
