package robots_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots"
)

func TestCrawlDelayValues(t *testing.T) {
	const invalid = -1
	for value, want := range map[string]time.Duration{
		"0": 0, "10": 10 * time.Second, "1.": time.Second, "0.001": time.Millisecond, "5 Seconds": 5 * time.Second,
		"": invalid, ".": invalid, "NaN": invalid, "0x10": invalid, "1.2.3": invalid, "5m": invalid, "(7)": invalid,
		"9223372037": invalid, "99999999999999999999999": invalid,
	} {
		got, ok := parse(t, "User-agent: *\nCrawl-delay: "+value).For("bot").CrawlDelay()
		assert.Equal(t, want != invalid, ok, value)
		assert.Equal(t, max(want, 0), got, value)
	}
}

func TestCrawlDelayScope(t *testing.T) {
	f := parse(t, `Crawl-delay: 99
User-agent: a
Sitemap: /s
User-agent: b
Crawl-delay: 1
User-agent: c
Crawl-delay: soon
User-agent: d
Disallow: /x
Crawl-delay: 4
User-agent: b
Crawl-delay: 2`)
	for agent, want := range map[string]time.Duration{"a": 1, "b": 2, "c": 0, "d": 4, "e": 0} {
		got, _ := f.For(agent).CrawlDelay()
		assert.Equal(t, want*time.Second, got, agent)
	}
}

func TestRatesAndVisitTimes(t *testing.T) {
	f := parse(t, `User-agent: a
Request-rate: 10/60
Request-rate: 10 / 10m 0600-0845
Request-rate: 20/1D
Request-rate: 10
Request-rate: 0/5
Request-rate: 1/0
Request-rate: 1/5 soon
Request-rate: 1/200000d
Visit-time: 2200-0400
Visit-time: 01:00 - 02:30 UTC
Visit-time: 2500-0100
Visit-time: 0160-0200
User-agent: b
Disallow:`)
	assert.Equal(t, []robots.Rate{
		{Requests: 10, Per: time.Minute},
		{Requests: 10, Per: 10 * time.Minute, Window: robots.Window{Start: 6 * time.Hour, End: 525 * time.Minute}},
		{Requests: 20, Per: 24 * time.Hour},
	}, f.For("a").RequestRates())
	night, early := robots.Window{Start: 22 * time.Hour, End: 4 * time.Hour}, robots.Window{Start: time.Hour, End: 150 * time.Minute}
	assert.Equal(t, []robots.Window{night, early}, f.For("a").VisitTimes())
	assert.Empty(t, f.For("b").RequestRates())

	for hour, want := range map[int][2]bool{0: {true, false}, 2: {true, true}, 12: {false, false}, 23: {true, false}} {
		at := time.Date(2030, 1, 1, hour, 0, 0, 0, time.UTC).In(time.FixedZone("", 8*3600))
		assert.Equal(t, want, [2]bool{night.Contains(at), early.Contains(at)}, hour)
		assert.True(t, robots.Window{}.Contains(at))
	}
}

func TestSitemaps(t *testing.T) {
	f := parse(t, "Sitemap: /b\nSitemap:\nsite-map: /a\nSitemap: /b\nSitemap https://example.com/c")
	assert.Equal(t, []string{"/b", "/a", "https://example.com/c"}, f.Sitemaps())
}

func TestHost(t *testing.T) {
	for _, valid := range []string{"example.com", "Example.com:8080", "https://example.com/", "пример.рф"} {
		assert.Equal(t, valid, parse(t, "Host: "+valid+"\nHost: second.example").Host())
	}
	for _, invalid := range []string{"", "a.com/path", "a..com", "-a.com", "a.com:100000", "a.com b.com", "a.com,b.com", "192.0.2.1", "ftp://a.com", "u@a.com", "word"} {
		assert.Equal(t, "second.example", parse(t, "Host: "+invalid+"\nHost: second.example").Host(), invalid)
	}
}

func TestClean(t *testing.T) {
	f := parse(t, "Clean-param: &a&b /é*x\nClean-param: c")
	for raw, want := range map[string]string{
		"/%C3%A9/x?a=1&d&&b#f?c=1": "/%C3%A9/x?d&#f?c=1",
		"/é?a=x":                   "/é?a=x",
		"https://h?c#f":            "https://h#f",
		"/p?":                      "/p?",
		"/p#?c":                    "/p#?c",
		"/p?cc=1&=c":               "/p?cc=1&=c",
		"junk?c=1":                 "junk?c=1",
	} {
		assert.Equal(t, want, f.Clean(raw), raw)
	}
}

func TestUnknown(t *testing.T) {
	f := parse(t, `License: https://example.com/terms # c
Please note: be kind
https://example.com/sitemap.xml
<style>
color: red;
</style>
User-agent: *
NoIndex : /old`)
	assert.Equal(t, []robots.Record{
		{Key: "License", Value: "https://example.com/terms", Line: 1},
		{Key: "NoIndex", Value: "/old", Line: 8},
	}, f.Unknown())
}

func TestInvisibleCharactersAroundValues(t *testing.T) {
	f := parse(t, "User-agent: *\nCrawl-delay:\u00a05\nSitemap: \u200b/s\u00a0\nHost: a.test\u3000\nClean-param:\u00a0x")
	delay, _ := f.For("bot").CrawlDelay()
	assert.Equal(t, 5*time.Second, delay)
	assert.Equal(t, []string{"/s"}, f.Sitemaps())
	assert.Equal(t, "a.test", f.Host())
	assert.Equal(t, "/", f.Clean("/?x"))
}

func TestRecords(t *testing.T) {
	f := parse(t, "site-map: /s\nuseragent: a\nDisallow: /\nCRAWL-DELAY: soon\nUser-agent: b\nlicense: /l")
	assert.Equal(t, []robots.Record{
		{Key: "Sitemap", Value: "/s", Line: 1},
		{Key: "User-agent", Value: "a", Line: 2},
		{Key: "Crawl-delay", Value: "soon", Line: 4},
		{Key: "User-agent", Value: "b", Line: 5},
		{Key: "license", Value: "/l", Line: 6},
	}, f.Records())
}
