package robots_test

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
)

func TestExplain(t *testing.T) {
	f := parse(t, "User-agent: GOOGLEBOT/2\ndisalow: /caf%c3%a9 # why\nAllow: /é")
	tests := []struct {
		agent, path string
		want        robots.Decision
		text        string
	}{
		{"Googlebot-Image", "/café", robots.Decision{
			Reason: robots.MatchedRule, Line: 2, Rule: robots.Rule{Pattern: "/caf%c3%a9", Line: 2}, Agent: "GOOGLEBOT",
		}, `disallowed by line 2, "Disallow: /caf%c3%a9"`},
		{"googlebot", "", robots.Decision{Allowed: true, Reason: robots.NoRule, Agent: "GOOGLEBOT"}, "allowed: no rule matches"},
		{"bot", "/café", robots.Decision{Allowed: true, Reason: robots.NoGroup}, "allowed: no group for this crawler"},
		{"bot", "/%72obots.txt#x", robots.Decision{Allowed: true, Reason: robots.RobotsTxt}, "allowed: robots.txt is always allowed"},
		{"bot", "/" + strings.Repeat("a", 16<<10), robots.Decision{Reason: robots.TooLong}, "disallowed: the URL is longer than 16 KiB"},
	}
	for _, tt := range tests {
		got := f.For(tt.agent).Explain(tt.path)
		assert.Equal(t, tt.want, got)
		assert.Equal(t, tt.text, got.String())
	}
}

func TestArguments(t *testing.T) {
	r := parse(t, "User-agent: *\nDisallow: /$\nDisallow: /?a").For("bot")
	for _, arg := range []string{"", "/#x", "http://h", "HTTP://u:p@h:1#/x", "ftp://h?a", "http://[::1]/", "http://bad host/?a%"} {
		assert.Equal(t, robots.MatchedRule, r.Explain(arg).Reason, arg)
	}
	for _, arg := range []string{"a", "example.com/a", " /a", "?a", "mailto:a@b", "http:/a", "http:///a", "://h/", `http://h\a`, "a/b://h/"} {
		assert.Equal(t, robots.Decision{Reason: robots.BadArgument, Agent: "*"}, r.Explain(arg), arg)
	}
	assert.True(t, r.Allowed("/"+strings.Repeat("\xff", 16<<10-1)))
}

func TestAllowedURL(t *testing.T) {
	r := parse(t, "User-agent: *\nDisallow: /list?\nDisallow: /a%2Fb\nDisallow: /x").For("bot")
	for raw, want := range map[string]bool{
		"https://h/list": true, "https://h/list?": false, "https://h/list?p=1": false, "https://h/list%3F": true,
		"https://h/a%2Fb": false, "https://h/a/b": true, "https://h": true, "/x#y": false, "y": false, "mailto:y@h": false,
	} {
		u, err := url.Parse(raw)
		require.NoError(t, err)
		assert.Equal(t, want, r.AllowedURL(u), raw)
	}
	assert.True(t, r.AllowedURL(&url.URL{Scheme: "https", Host: "h", Path: "y"}))
	assert.False(t, r.AllowedURL(nil))
	assert.False(t, parse(t, "User-agent: *\nDisallow: /*x").For("bot").AllowedURL(&url.URL{Path: "/", RawQuery: "q=#x"}))
}

func TestURLThatNetHTTPRespells(t *testing.T) {
	r := parse(t, "User-agent: *\nDisallow: /*(*?q\nDisallow: /*%2F\nDisallow: /*%27").For("bot")
	for raw, want := range map[string]bool{"/é(1)?q": false, "/é(1)": true, "/a b%2Fc": false, "/é'": false, "/e'": true} {
		u, err := url.Parse(raw)
		require.NoError(t, err)
		assert.Equal(t, want, r.AllowedURL(u), raw)
		u.Path = "/other"
		assert.True(t, r.AllowedURL(u), "%s with another Path", raw)
	}
}

// mixedRules returns a file of n prefix, suffix and substring rules.
func mixedRules(n int) string {
	var b strings.Builder
	b.WriteString("User-agent: *\nDisallow: /*?to=/x\nDisallow: /*" + strings.Repeat("di", 40) + "\n")
	for i := range n {
		fmt.Fprintf(&b, "Disallow: "+[]string{"/dir%d/", "/a%d/*.pdf$", "/*word%d="}[i%3]+"\n", i)
	}
	return b.String()
}

func TestWarmQueriesDoNotAllocate(t *testing.T) {
	if raceEnabled {
		t.Skip("under the race detector, sync.Pool drops what it is given")
	}
	f := parse(t, mixedRules(300))
	agents := []string{"ExampleBot", "Googlebot-Image", "Mozilla/5.0 (compatible; OtherBot/1.0)"}
	paths := []string{"/dir3/a", "https://example.com/a1/x.pdf?q#f", "/é?to=%2fx", "/" + strings.Repeat("é", 2000), "junk"}
	for _, agent := range agents {
		for _, path := range paths {
			for range 100 {
				f.Allowed(agent, path)
			}
			assert.Zero(t, testing.AllocsPerRun(100, func() { f.Allowed(agent, path) }), "%s %.20s", agent, path)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	for range 20 {
		f := parse(t, mixedRules(300)+"Crawl-delay: 1\nClean-param: s")
		var wg sync.WaitGroup
		for g := range 8 {
			wg.Go(func() {
				r := f.For(fmt.Sprint("bot", g%3))
				for range 50 {
					assert.False(t, r.Allowed("/x?word2=1"))
					assert.True(t, r.Allowed("/a1/x.pdfs"))
				}
				_, ok := r.CrawlDelay()
				assert.True(t, ok)
				assert.Equal(t, "/a", f.Clean("/a?s=1"))
			})
		}
		wg.Wait()
	}
}

func TestDotSegments(t *testing.T) {
	const src = "User-agent: *\nDisallow: /private\nDisallow: /*?secret\nDisallow: /dir/$\n" +
		"Content-Signal: /open/ ai-train=yes\nContent-Signal: /paid/ ai-train=no\n"
	for _, dialect := range dialects {
		rules := parse(t, src, robots.WithDialect(dialect)).For("bot")
		for path, line := range map[string]int{
			"/a/../private": 2, "/a/%2e%2E/private": 2, "/a/..%2fprivate": 2, `/a\..\private`: 2, "/private/../public": 2,
			"https://example.com/./private#top": 2, "/robots.txt/../private": 2, "/a/..?secret": 3, "/dir/x/..": 4,
			"/a/../public": 0, "/a/..private": 0, "/.well-known/private": 0, "/a?next=/../private": 0, "/a#/../private": 0,
		} {
			assert.Equal(t, line == 0, rules.Allowed(path), "%v %s", dialect, path)
			assert.Equal(t, line, rules.Explain(path).Line, "%v %s", dialect, path)
		}
		for path, want := range map[string]robots.Preference{
			"/open/./p": robots.Yes, "/open/../p": robots.Unstated, "/p/../open/": robots.Unstated,
			"/open/../paid/p": robots.No, "/paid/../open/p": robots.No,
		} {
			assert.Equal(t, want, rules.Signal("ai-train", path), "%v %s", dialect, path)
		}
	}
}

// The search for dot segments reads eight bytes at a time.
func TestDotSegmentAtEveryOffset(t *testing.T) {
	rules := parse(t, "User-agent: *\nDisallow: /p").For("bot")
	for before := range 20 {
		for after := range 20 {
			path := "/" + strings.Repeat("a", before) + "/../p" + strings.Repeat("b", after)
			assert.False(t, rules.Allowed(path), path)
		}
	}
}
