package robots_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/corpus"
)

type pageCase struct {
	ID, HTML, Agent string
	Headers         []string
	Want            map[string]json.RawMessage
}

func pageCases(tb testing.TB) []pageCase { return corpus.Lines[pageCase](tb, "testdata/pages.jsonl") }

func readTags(tb testing.TB, page string) robots.Tags {
	tb.Helper()
	tags, err := robots.ReadMetaTags(strings.NewReader(page))
	require.NoError(tb, err)
	return tags
}

func TestPageCases(t *testing.T) {
	for _, c := range pageCases(t) {
		t.Run(c.ID, func(t *testing.T) {
			d := robots.ParseXRobotsTag(c.Headers...).Merge(readTags(t, c.HTML)).For(c.Agent)
			data, err := json.Marshal(d)
			require.NoError(t, err)
			var got map[string]json.RawMessage
			require.NoError(t, json.Unmarshal(data, &got))
			for key, want := range c.Want {
				assert.JSONEq(t, string(want), string(got[key]), key)
			}
			checkRoundTrips(t, d)
		})
	}
}

// checkRoundTrips checks that d survives being a header value and being JSON.
func checkRoundTrips(t *testing.T, d robots.Directives) {
	t.Helper()
	require.Equal(t, d, robots.ParseXRobotsTag(d.String()).For("bot"))
	require.Equal(t, d, afterJSON(t, d))
}

func TestHeaderValues(t *testing.T) {
	const every = "noindex, nofollow, noarchive, nocache, nosnippet, noimageindex, notranslate, indexifembedded, " +
		"noodp, noydir, noyaca, nositelinkssearchbox, noai, noimageai, noml"
	for value, want := range map[string]string{
		strings.ToUpper(every):                                every,
		"noindex\u00a0nofollow":                               "noindex, nofollow",
		"no\u017Fnippet, \xff, noai":                          "noai",
		"max-snippet : 20 noai":                               "noai, max-snippet:20",
		"max-snippet: noindex":                                "noindex",
		"max-snippet: max-video-preview:3":                    "max-video-preview:3",
		"max-snippet:none max-video-preview: none":            "all",
		"max-image-preview none":                              "all",
		"max-image-preview = none":                            "all",
		"max-snippet:-2, max-snippet:1.5, max-snippet:+0":     "all",
		"max-snippet:99999999999999999999999":                 "all",
		"max-foo: none, noai":                                 "noai",
		"rating: 5, noai":                                     "noai",
		"https://example.com/why, noai":                       "noai",
		"crawl-delay: 10, noai":                               "noai",
		"crawl-priority: high, noai":                          "noai",
		"bot: noodp, x-bot-policy: strict, noai":              "noodp, noai",
		"otherbot-news: noindex, noai":                        "all",
		"otherbot/2.0: sparkle, noai":                         "all",
		"ai-input: none, noai":                                "noai",
		"ai-crawler: none, noai":                              "all",
		"X-Robots-Tag: noindex":                               "noindex",
		"X-Robots-Tag: otherbot: noindex":                     "all",
		"acme: sparkle, noai":                                 "noai",
		"acme:, noai":                                         "noai",
		"acme: noml, noai":                                    "all",
		"acme: ai-training: allow, noai":                      "all",
		"otherbot: noai, *: sparkle, noodp":                   "noodp",
		"ai-training: none, noai":                             "noai",
		"ai-grounding: noai":                                  "noai",
		"max-image-preview=none":                              "all",
		"otherbot: sparkle, noai":                             "all",
		"acme:noai, Bot/1.0: noodp":                           "noodp",
		"acme: noai, robots: noodp":                           "noodp",
		"noindex: true":                                       "noindex",
		"::: noai":                                            "noai",
		"unavailable-after: Tue, 14 Jan 2031 09:30 GMT, noai": "noai",
		"unavailable_after: Tue, noai":                        "noai",
		"unavailable_after: next week noai":                   "noai",
		"unavailable_after: 14 Jan 2031 09:30 XYZ; noai":      "noai",
		"unavailable_after: 2031-01-14 none":                  "noindex, nofollow, unavailable_after: 2031-01-14T00:00:00Z",
		"unavailable_after: 2031-01-14, 360spider: noai":      "unavailable_after: 2031-01-14T00:00:00Z",
		"unavailable_after: 2031-01-14, sparkle":              "unavailable_after: 2031-01-14T00:00:00Z",
		"unavailable_after:Jan 14, 2031 max-snippet:5":        "max-snippet:5, unavailable_after: 2031-01-14T00:00:00Z",
	} {
		assert.Equal(t, want, robots.ParseXRobotsTag(value).For("bot").String(), value)
	}
}

func TestPrefixEndsWithItsLine(t *testing.T) {
	assert.Equal(t, "nofollow", robots.ParseXRobotsTag("otherbot: noindex", "nofollow").For("bot").String())
}

func TestCrawlerNames(t *testing.T) {
	tags := robots.ParseXRobotsTag("none", "yandex: follow", "slurp: noydir", "googlebot: noai")
	for agent, want := range map[string]string{
		"Mozilla/5.0 (compatible; YandexImages/3.0)": "noindex",
		"Applebot":        "noindex, nofollow, nosnippet",
		"Slurp":           "noindex, nofollow, noydir",
		"Googlebot-News":  "noindex, nofollow, noai",
		"Googlebot-Image": "noindex, nofollow",
	} {
		assert.Equal(t, want, tags.For(agent).String(), agent)
	}
	assert.Equal(t, "noindex, nofollow, noydir, noai", tags.For("bot", "SLURP", "Googlebot-News").String())
}

func TestTrace(t *testing.T) {
	tags := robots.ParseXRobotsTag("Sparkle, sparkle, GoogleBot: max-snippet: Lots").
		Merge(readTags(t, `<meta name=bingbot content=noarchive><p><meta name=ROBOTS content=NoIndex>`)).
		Merge(robots.ParseMetaTag("googlebot", "max-foo: 5"))
	want := []robots.Directive{
		{Name: "sparkle", Source: robots.InHeader, Status: robots.UnknownName},
		{Name: "max-snippet", Value: "Lots", Agent: "googlebot", Source: robots.InHeader, Status: robots.InvalidValue},
		{Name: "noindex", Source: robots.InBody},
		{Name: "max-foo", Value: "5", Agent: "googlebot", Source: robots.InPage, Status: robots.UnknownName},
	}
	assert.Equal(t, want, tags.Trace("Googlebot"))
	assert.Equal(t, robots.Directive{Name: "noarchive", Agent: "bingbot", Source: robots.InHead}, tags.All()[2])
	clear(tags.All())
	assert.Equal(t, want, tags.Trace("Googlebot"))
}

func TestAIDirectives(t *testing.T) {
	for content, want := range map[string]robots.Directive{
		"AI-Training: Disallow":         {Name: "ai-training", Value: "Disallow"},
		"ai-grounding:allow":            {Name: "ai-grounding", Value: "allow"},
		"ai-grounding:disallowextended": {Name: "ai-grounding", Value: "disallowextended"},
		"ai-training:no":                {Name: "ai-training", Value: "no", Status: robots.InvalidValue},
		"ai-training=disallow":          {Name: "ai-training", Value: "disallow", Status: robots.InvalidValue},
		"ai-training allow":             {Name: "ai-training", Value: "allow", Status: robots.InvalidValue},
	} {
		want.Agent = "acme"
		assert.Equal(t, []robots.Directive{want}, robots.ParseXRobotsTag("acme: "+content).All())
		want.Source = robots.InPage
		assert.Equal(t, []robots.Directive{want}, robots.ParseMetaTag("acme", content).All())
	}
	assert.Equal(t,
		[]robots.Directive{{Name: "ai-training", Value: "disallow", Source: robots.InPage, Status: robots.InvalidValue}},
		robots.ParseMetaTag("ai-training", "disallow").All())
}

func TestIndexableAndFollowable(t *testing.T) {
	deadline := time.Date(2031, 1, 14, 0, 0, 0, 0, time.UTC)
	var zero robots.Directives
	assert.True(t, zero.Indexable(deadline) && zero.Followable())
	_, limited := zero.MaxVideoPreview.Get()
	assert.False(t, limited)

	d := robots.ParseXRobotsTag("nofollow, max-video-preview:0, unavailable_after: 2031-01-14").For("bot")
	assert.True(t, d.Indexable(deadline))
	assert.False(t, d.Indexable(deadline.Add(time.Second)))
	assert.False(t, d.Followable())
	n, limited := d.MaxVideoPreview.Get()
	assert.True(t, n == 0 && limited)
}

func TestParseRel(t *testing.T) {
	for value, want := range map[string]robots.Rel{
		"": {}, "noopener nofollower": {}, "external\tNoFollow": {NoFollow: true}, "ugc,sponsored": {UGC: true, Sponsored: true},
	} {
		assert.Equal(t, want, robots.ParseRel(value), value)
		assert.Equal(t, want == robots.Rel{}, want.Followable())
	}
}

func FuzzXRobotsTag(f *testing.F) {
	for _, c := range pageCases(f) {
		for _, h := range c.Headers {
			f.Add(h)
		}
	}
	f.Fuzz(func(t *testing.T, value string) {
		tags := robots.ParseXRobotsTag(value)
		checkRoundTrips(t, tags.For("googlebot"))
		require.Equal(t, tags.All(), afterJSON(t, tags).All())
		require.True(t, robots.ParseXRobotsTag(value+", googlebot: noindex").For("googlebot").NoIndex)
		require.True(t, robots.ParseMetaTag("googlebot", value+", noindex").For("googlebot").NoIndex)
	})
}
