package robots_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
)

func ExampleLookupCrawler() {
	c, _ := robots.LookupCrawler("Mozilla/5.0 (compatible; Perplexity-User/1.0)")
	fmt.Println(c.Operator, c.Purpose, c.Compliance)
	fmt.Println(robots.SuggestCrawler("GTPBot"))
	// Output:
	// Perplexity user ignores
	// GPTBot
}

func TestKnownCrawlers(t *testing.T) {
	list := robots.KnownCrawlers()
	require.NotEmpty(t, list)
	for _, c := range list {
		got, ok := robots.LookupCrawler(strings.ToUpper(c.Name) + "/1.0")
		assert.True(t, ok, c.Name)
		assert.Equal(t, c, got)
		assert.Empty(t, robots.SuggestCrawler(c.Name))
	}
	for _, name := range []string{"", "ExampleBot", "YandexUnlisted", agent.PolicyToken} {
		_, ok := robots.LookupCrawler(name)
		assert.False(t, ok, name)
	}
}

// TestCrawlersPage holds the last section of docs/crawlers.md to the table.
func TestCrawlersPage(t *testing.T) {
	const path, heading = "docs/crawlers.md", "\n## The table\n\n"
	var table, notes strings.Builder
	table.WriteString("| Name | Operator | Purpose | robots.txt | Without a group of its own, obeys | Source |\n|---|---|---|---|---|---|\n")
	for _, c := range robots.KnownCrawlers() {
		entry := agent.Lookup(c.Name)
		purpose, source := string(c.Purpose), c.Source
		if c.ControlToken {
			purpose += " (control token)"
		}
		if c.SecondHand {
			source += "†"
		}
		groups := "`*`"
		switch {
		case entry.IgnoresStar:
			groups = "no group"
		case entry.Fallback != "":
			groups = entry.Fallback + ", then `*`"
		}
		fmt.Fprintf(&table, "| %s | %s | %s | %s | %s | %s |\n", c.Name, c.Operator, purpose, cmp.Or(c.Compliance, "not known"), groups, source)
		if entry.Note != "" {
			fmt.Fprintf(&notes, "- **%s.** %s\n", c.Name, entry.Note)
		}
	}
	want := table.String() + "\n" + notes.String()

	text, err := os.ReadFile(path)
	require.NoError(t, err)
	intro, got, found := strings.Cut(string(text), heading)
	require.True(t, found)
	if os.Getenv("UPDATE") != "" {
		require.NoError(t, os.WriteFile(path, []byte(intro+heading+want), 0o600))
		return
	}
	assert.Equal(t, want, got, "run this test with UPDATE=1 to rewrite the page")
}
