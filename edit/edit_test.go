package edit_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/edit"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/dialect"
)

// text expands the short form of the tables: "|" ends a line, and "UA " is "User-agent: ".
var text = strings.NewReplacer("|", "\n", "UA ", "User-agent: ").Replace

func TestEdits(t *testing.T) {
	tests := []struct {
		name string
		src  string
		op   operation
		want string
	}{
		{
			"a rule joins its group", "# top|UA *|Disallow: /a # old||# next|UA b|Allow: /|",
			operation{disallow, "*", "/b"}, "# top|UA *|Disallow: /a # old|Disallow: /b||# next|UA b|Allow: /|",
		},
		{
			"a rule that is there is not repeated", "UA A|disallow:/é*|",
			operation{disallow, "a", "/%c3%a9"}, "UA A|disallow:/é*|",
		},
		{
			"every spelling of the whole site is one pattern", "UA a|Allow: */|",
			operation{disallow, "a", "/"}, "UA a|Disallow: /|",
		},
		{
			"a rule replaces its opposite", "UA a|Allow: /x|Allow: /x/open|",
			operation{disallow, "a", "/x"}, "UA a|Allow: /x/open|Disallow: /x|",
		},
		{
			"an exception for the home page stays", "UA a|Allow: /$|",
			operation{disallow, "a", "/"}, "UA a|Allow: /$|Disallow: /|",
		},
		{
			"a rule with a space is removed as it is written", "UA Googlebot|Disallow: /a b|Disallow: /a%20b|Allow: /c|",
			operation{removeDisallow, "Googlebot", "/a b"}, "UA Googlebot|Allow: /c|",
		},
		{
			"a dot may start a name", "UA *|Disallow: /|",
			operation{allow, "*", "/."}, "UA *|Disallow: /|Allow: /.|",
		},
		{
			"a rule replaces an empty rule", "UA *|Disallow:|",
			operation{disallow, "*", "/x"}, "UA *|Disallow: /x|",
		},
		{
			"an empty Disallow would overrule the rule for Yandex", "UA *|Disallow:|Disallow: /x|",
			operation{disallow, "*", "/"}, "UA *|Disallow: /x|Disallow: /|",
		},
		{
			"a shared group is left alone", "UA a|UA b|Disallow: /x|",
			operation{disallow, "a", "/y"}, "UA a|UA b|Disallow: /x||UA a|Disallow: /y|",
		},
		{
			"a delay does not end a group", "UA *|Crawl-delay: 5||UA a|Disallow: /x|",
			operation{disallow, "a", "/y"}, "UA *|Crawl-delay: 5||UA a|Disallow: /x||UA a|Disallow: /y|",
		},
		{
			"a last group without rules is closed", "UA *|Crawl-delay: 5||Sitemap: https://a.example/s",
			operation{disallowAll, "a", ""},
			"UA *|Crawl-delay: 5|Disallow:||Sitemap: https://a.example/s||UA a|Crawl-delay: 5|Disallow: /|",
		},
		{
			"closing a group does not open the site to Yandex", "UA *|Disallow: /|UA *|",
			operation{disallowAll, "a", ""}, "UA *|Disallow: /|UA *|Allow:||UA a|Disallow: /|",
		},
		{
			"a last group without rules takes its own rule", "UA *|Crawl-delay: 5",
			operation{disallow, "*", "/x"}, "UA *|Crawl-delay: 5|Disallow: /x|",
		},
		{
			"a new group keeps what bound the crawler",
			"UA *|Content-Signal: ai-train=no|Disallow: /x # why|License: https://a.example/l|Host: a.example|",
			operation{allow, "a", "/x/y"},
			"UA *|Content-Signal: ai-train=no|Disallow: /x # why|License: https://a.example/l|Host: a.example||" +
				"UA a|Content-Signal: ai-train=no|Disallow: /x # why|Allow: /x/y|License: https://a.example/l|",
		},
		{
			"a new group keeps a refusal with a misspelt key", "UA *|Content-Signals: ai-train=no|Allow: /|",
			operation{disallowAll, "a", ""}, "UA *|Content-Signals: ai-train=no|Allow: /||UA a|Content-Signals: ai-train=no|Disallow: /|",
		},
		{
			"a new group copies the fallback's", "UA *|Disallow: /x|UA msnbot|Disallow: /y|",
			operation{disallow, "bingbot", "/z"}, "UA *|Disallow: /x|UA msnbot|Disallow: /y||UA bingbot|Disallow: /y|Disallow: /z|",
		},
		{
			"a crawler that ignores * copies nothing", "UA *|Disallow: /x|",
			operation{disallow, "AdsBot-Google", "/z"}, "UA *|Disallow: /x||UA AdsBot-Google|Disallow: /z|",
		},
		{
			"the policy token copies nothing", "UA *|Allow: /|",
			operation{disallow, agent.PolicyToken, "/z"}, "UA *|Allow: /||UA __usage_ai-training|Disallow: /z|",
		},
		{
			"a new group is for the crawler's own dialect", "UA *||UA b|Disallow: /|",
			operation{disallow, "YandexBot", "/z"}, "UA *||UA b|Disallow: /||UA YandexBot|Disallow: /z|",
		},
		{
			"Yandex's main robot prefers its versioned name", "UA YandexBot/3.0|Disallow: /x|UA YandexBot|Disallow: /y|",
			operation{disallow, "YandexBot", "/z"}, "UA YandexBot/3.0|Disallow: /x|Disallow: /z|UA YandexBot|Disallow: /y|",
		},
		{
			"a name with a digit", "UA MJ13bot|Disallow: /x|",
			operation{disallow, "MJ12bot", "/z"}, "UA MJ13bot|Disallow: /x||UA MJ12bot|Disallow: /z|",
		},
		{
			"DisallowAll removes the exceptions", "UA a|Allow: /x # press|Disallow: /y|Allow: /*.css|",
			operation{disallowAll, "a", ""}, "UA a|# press|Disallow: /y|Disallow: /|",
		},
		{
			"an emptied group does not overrule a new one", "UA a*|UA b|Disallow:|UA a|Allow: /x|",
			operation{disallowAll, "a", ""}, "UA b|Disallow:|UA a|Allow:||UA a|Disallow: /|",
		},
		{
			"the last rule leaves an empty one", "UA a|Disallow: /x # why|UA b|Disallow: /|",
			operation{removeDisallow, "a", "/x"}, "UA a|Disallow: # why|UA b|Disallow: /|",
		},
		{
			"an inherited rule is removed for one crawler", "UA *|Disallow: /x|Disallow: /y|",
			operation{removeDisallow, "a", "/x"}, "UA *|Disallow: /x|Disallow: /y||UA a|Disallow: /y|",
		},
		{
			"a name takes its comment when it moves", "UA a # first|UA b|Allow: /x|",
			operation{removeAllow, "a", "/x"}, "UA b|Allow: /x||UA a # first|Disallow:|",
		},
		{
			"a name that moves does not leave its delay to others", "UA a|Allow: /|UA b|Crawl-delay: 5|UA c|Disallow: /x|",
			operation{removeDisallow, "b", "/x"},
			"UA a|Allow: /|UA (none)|Crawl-delay: 5|UA c|Disallow: /x||UA b|Crawl-delay: 5|Disallow:|",
		},
		{
			"a delay is changed in place", "UA a|crawl-delay:9  # slow|UA b|Disallow: /|",
			operation{setDelay, "a", ""}, "UA a|crawl-delay:1.5  # slow|UA b|Disallow: /|",
		},
		{
			"a shared delay stays for the others", "UA a|UA b|Crawl-delay: 9|Disallow: /x|",
			operation{setDelay, "a", ""}, "UA b|Crawl-delay: 9|Disallow: /x||UA a|Disallow: /x|Crawl-delay: 1.5|",
		},
		{
			"a preference is changed in place", "UA *|Content-Signal: search=yes,ai-train=yes,use=reference|Allow: /|",
			operation{refuseTraining, "*", ""},
			"UA *|Content-Signal: search=yes,ai-train=no,use=reference|Allow: /|Content-Usage: train-ai=n|",
		},
		{
			"a preference extends a line", "UA *|Content-Signal: search=yes|Content-Usage: /a train-ai=y;p=1|Allow: /|",
			operation{refuseTraining, "*", ""},
			"UA *|Content-Signal: search=yes, ai-train=no|Content-Usage: /a train-ai=n;p=1|Allow: /|Content-Usage: train-ai=n|",
		},
		{
			"a preference without a colon is stated again", "UA a|Allow: /|Content-Signal ai-train=no|",
			operation{refuseTraining, "a", ""},
			"UA a|Allow: /|Content-Signal: ai-train=no|Content-Usage: train-ai=n|Content-Signal ai-train=no|",
		},
		{
			"consent leaves a refusal for a path", "UA *|Content-Usage: /a train-ai=n|Content-Usage: train-ai=n|Allow: /|",
			operation{permitTraining, "*", ""},
			"UA *|Content-Usage: /a train-ai=n|Content-Usage: train-ai=y|Allow: /|Content-Signal: ai-train=yes|",
		},
		{
			"a sitemap joins the others", "Sitemap: /old|UA *|Allow: /|",
			operation{addSitemap, "", ""}, "Sitemap: /old|Sitemap: " + newSitemap + "|UA *|Allow: /|",
		},
		{
			"a byte-order mark and CRLF", "\uFEFFUA a\r\nUA b\r\nAllow: /",
			operation{disallowAll, "a", ""}, "\uFEFFUA b\r\nAllow: /\r\n\r\nUA a\r\nDisallow: /\r\n",
		},
		{
			"a CR does not swallow a blank line", "UA a\rUA b||UA c|Allow: /|",
			operation{disallowAll, "b", ""}, "UA a\r\r\nUA c|Allow: /||UA b|Disallow: /|",
		},
		{
			"HTML is junk", "<html>|<p>Not found</p></html>",
			operation{disallowAll, "a", ""}, "<html>|<p>Not found</p></html>||UA a|Disallow: /|",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			f := parse(t, text(tt.src))
			require.NoError(t, checkEdit(t, f, tt.op, false))
			assert.Equal(t, text(tt.want), string(f.Bytes()))
		})
	}
}

func TestDisallowAllTogether(t *testing.T) {
	const group = "# One.|#|# Two.|UA a|UA b|Disallow: /|"
	for src, want := range map[string]string{
		"":                               group,
		"UA *|Crawl-delay: 5":            "UA *|Crawl-delay: 5|Disallow:||" + group,
		"UA c|UA b|":                     "UA c|UA b|Allow:||" + group,
		"UA b|UA c|Disallow: /x|":        "UA b|UA c|Disallow: /x||" + group,
		"UA a|UA b|UA c|Allow: /x|":      "UA c|Allow: /x||" + group,
		"UA c|UA b # why|Disallow:|":     "UA c|Disallow:||# One.|#|# Two.|UA a|UA b # why|Disallow: /|",
		"UA a|Allow: /x|":                "UA a|Disallow: /||# One.|#|# Two.|UA b|Disallow: /|",
		"UA a|UA b|UA c|Disallow: /|# x": "UA a|UA b|UA c|Disallow: /|# x",
	} {
		f := parse(t, text(src))
		require.NoError(t, f.DisallowAllTogether("One.\n\nTwo.", "a", "b", "A"))
		assert.Equal(t, text(want), string(f.Bytes()))
	}

	f := parse(t, text("UA a|Allow: /x|"))
	assert.ErrorContains(t, f.DisallowAllTogether("x\rAllow: /", "a"), "control character")
	assert.ErrorContains(t, f.DisallowAllTogether(strings.Repeat("x\n", dialect.EngineLimit/2), "a", "b"), "would become larger")
	assert.ErrorContains(t, f.DisallowAllTogether("", "a", "b/1"), "not a crawler's name")
	assert.Equal(t, text("UA a|Allow: /x|"), string(f.Bytes()))
}

func TestRefusals(t *testing.T) {
	tests := []struct {
		src  string
		op   operation
		is   error
		says string
	}{
		{"UA a|Allow: /*x*|Allow: /x|", operation{disallow, "a", "/x"}, edit.ErrUnsafe, `"Allow: /*x*" overrules it`},
		{"UA *|Disallow: /*.pdf|", operation{allow, "a", "/.pdf"}, edit.ErrUnsafe, "would not work for a"},
		{"UA *|Disallow: /*.pdf$|", operation{allow, "a", "/x.pdf"}, edit.ErrUnsafe, `"Disallow: /*.pdf$" overrules it`},
		{"UA *|Allow: /*.js$|", operation{disallow, "*", "/q.js"}, edit.ErrUnsafe, `"Allow: /*.js$" overrules it`},
		{"UA *|Disallow: /b|", operation{allow, "*", "/a/../b"}, edit.ErrUnsafe, "dot segments"},
		{"UA *|Disallow: /b|", operation{allow, "a", "/a/%2e%2e/b/*"}, edit.ErrUnsafe, "dot segments"},
		{"UA Yandex|Allow: /|", operation{disallow, "Yandex", "/$"}, edit.ErrUnsafe, "overrules it"},
		{"", operation{disallowAll, "Googlebot2", ""}, edit.ErrUnsafe, "also applies to Googlebot"},
		{"", operation{disallowAll, "Googlebot-X2", ""}, edit.ErrUnsafe, "reads the name as Googlebot-X"},
		{"UA a|Allow: /|", operation{disallowAll, "a b", ""}, edit.ErrUnsafe, "also applies to a"},
		{"UA a, b|Allow: /|", operation{disallowAll, "a", ""}, edit.ErrUnsafe, "names more than a"},
		{"UA *||UA b|Allow: /x|Disallow: /|", operation{removeAllow, "*", "/x"}, edit.ErrUnsafe, "crawlers disagree"},
		{"UA *|Disallow: /a\x00b|", operation{removeDisallow, "*", "/a"}, edit.ErrUnsafe, "is malformed"},
		{"Content-Signal: ai-train=no|", operation{permitTraining, "a", ""}, edit.ErrUnsafe, "to every crawler"},
		{"User agent: a|Content-Signal: ai-train=no|", operation{permitTraining, "Yandex", ""}, edit.ErrUnsafe, "to every crawler"},
		{"UA __usage_ai-training|Disallow: /|", operation{permitTraining, "a", ""}, edit.ErrUnsafe, "to every crawler"},
		{"UA __usage_ai-training|Allow:|Disallow: /|", operation{permitTraining, "a", ""}, edit.ErrUnsafe, "to every crawler"},
		{"UA a|Content-Signal: ai-train no|", operation{permitTraining, "a", ""}, edit.ErrUnsafe, "is malformed"},
		{"\xFF\xFEU\x00", operation{addSitemap, "", ""}, edit.ErrUnsafe, "save it as UTF-8"},
		{"\xFE\xFF\x00U", operation{disallowAll, "a", ""}, edit.ErrUnsafe, "save it as UTF-8"},
		{"UA a|Allow: /x|UA b|Disallow: /x|", operation{removeDisallow, "a", "/x"}, edit.ErrNoRule, "does not apply to a"},
	}
	for _, tt := range tests {
		err := checkEdit(t, parse(t, text(tt.src)), tt.op, false)
		assert.ErrorIs(t, err, tt.is, tt.src)
		assert.ErrorContains(t, err, tt.says, tt.src)
	}
}

func TestBadArguments(t *testing.T) {
	var f edit.File
	for _, name := range []string{"", " ", "a\nDisallow: /", "a\r", "a#b", "a/1.0", "a, b", "a*", "* a", "a ", "бот", "a\x00"} {
		assert.ErrorContains(t, f.DisallowAll(name), "not a crawler's name", "%q", name)
	}
	for pattern, says := range map[string]string{
		"":                              "must start with / or *",
		"admin":                         "must start with / or *",
		"https://example.com/a":         "must start with / or *",
		"/a\nAllow: /":                  "control character",
		"/a\r":                          "control character",
		"/a\x00":                        "control character",
		"/a\u0085b":                     "control character",
		"/a ":                           "ends with a space",
		"/" + strings.Repeat("é", 2000): "longer than",
	} {
		assert.ErrorContains(t, f.Disallow("*", pattern), says, "%q", pattern)
	}
	for url, says := range map[string]string{
		"/sitemap.xml":                     "not an absolute",
		"ftp://example.com/s":              "not an absolute",
		"https://example.com/s\nAllow: /":  "control character",
		"https://example.com\nAllow: /":    "",
		"https://exa\nmple.com/s":          "",
		"https://example.com/s#top":        "fragment",
		"https://ann:secret@example.com/s": "password",
		"ann:secret@example.com/s":         "not an absolute",
	} {
		err := f.AddSitemap(url)
		require.ErrorContains(t, err, says, "%q", url)
		assert.NotContains(t, err.Error(), "secret")
	}
	assert.Error(t, f.SetCrawlDelay("*", -time.Second))
	assert.Error(t, f.SetCrawlDelay("*", math.MaxInt64))
	assert.Error(t, f.SetUsage("*", "train\nAllow: /", robots.No))
	assert.Error(t, f.SetUsage("*", edit.Search, robots.Unstated))
	assert.Error(t, f.SetUsage(agent.PolicyToken, edit.Search, robots.No))
	assert.Empty(t, f.Bytes())
}

func TestEscaping(t *testing.T) {
	var f edit.File
	require.NoError(t, f.Disallow("*", "/é \u2028#\xff"))
	require.NoError(t, f.SetCrawlDelay("*", 0))
	require.NoError(t, f.AddSitemap("https://bücher.example/a b.xml"))
	want := "UA *|Disallow: /%C3%A9%20%E2%80%A8%23%FF|Crawl-delay: 0||Sitemap: https://xn--bcher-kva.example/a%20b.xml|"
	assert.Equal(t, text(want), string(f.Bytes()))
}

func TestSizeLimits(t *testing.T) {
	const group, rule = "User-agent: *\nDisallow: /a\n", "Disallow: /b\n"
	ofSize := func(size int) *edit.File { return parse(t, group+strings.Repeat("#", size-len(group))) }
	op := operation{disallow, "*", "/b"}

	assert.NoError(t, checkEdit(t, ofSize(dialect.EngineLimit-len(rule)), op, true))

	f := ofSize(dialect.EngineLimit - len(rule) + 1)
	assert.ErrorContains(t, checkEdit(t, f, op, true), "would become larger than 500 KiB")
	assert.NoError(t, checkEdit(t, f, operation{removeDisallow, "*", "/a"}, true))

	f = ofSize(robots.DefaultMaxSize)
	assert.ErrorContains(t, checkEdit(t, f, op, true), "is larger than 500 KiB")
	assert.Len(t, f.Bytes(), robots.DefaultMaxSize)

	f, err := edit.Parse(make([]byte, robots.DefaultMaxSize+1))
	assert.ErrorIs(t, err, robots.ErrTooLarge)
	assert.Nil(t, f)
}

func TestStoring(t *testing.T) {
	type config struct{ Robots edit.File }
	src := text("\uFEFFUA *\r\nDisallow: /é # <why>")
	data, err := json.Marshal(config{*parse(t, src)})
	require.NoError(t, err)
	var got config
	require.NoError(t, json.Unmarshal(data, &got))
	assert.Equal(t, src, string(got.Robots.Bytes()))
	assert.NoError(t, checkEdit(t, &got.Robots, operation{allow, "a", "/é"}, true))

	_, err = json.Marshal(parse(t, "Disallow: /\xE9"))
	assert.ErrorContains(t, err, "not valid UTF-8")
	assert.Error(t, gob.NewEncoder(io.Discard).Encode(&got))
}

// TestManyEdits checks that an edit does not copy or parse the file. It counts
// bytes allocated, which unlike time does not depend on the machine's load.
func TestManyEdits(t *testing.T) {
	edits := map[string]func(f *edit.File, name string) error{
		"rules":    func(f *edit.File, name string) error { return f.Disallow("*", "/"+name) },
		"agents":   func(f *edit.File, name string) error { return f.DisallowAll(name) },
		"sitemaps": func(f *edit.File, name string) error { return f.AddSitemap("https://example.com/" + name) },
	}
	for kind, run := range edits {
		allocatedBy := func(n int) uint64 {
			var f edit.File
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for i := range n {
				require.NoError(t, run(&f, fmt.Sprint("bot", i)))
			}
			runtime.ReadMemStats(&after)
			assert.GreaterOrEqual(t, bytes.Count(f.Bytes(), []byte("bot")), n)
			return after.TotalAlloc - before.TotalAlloc
		}
		assert.Less(t, allocatedBy(3000), 20*allocatedBy(300), kind)
	}
}
