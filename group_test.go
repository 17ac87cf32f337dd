package robots_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots"
)

func TestGroups(t *testing.T) {
	f := parse(t, "Allow: /early\nUser-agent: A/1\nUser-agent: b\nAllow: /d/index.html\nDisallow:\nUser-agent: a\nUser-agent: A\nDisallow: /é\nUser-agent: c",
		robots.WithDialect(robots.Google))
	first := []robots.Rule{{Allow: true, Pattern: "/d/index.html", Line: 4}, {Line: 5}}
	second := []robots.Rule{{Pattern: "/é", Line: 8}}
	assert.Equal(t, []robots.Group{
		{Line: 2, Agents: []string{"A/1", "b"}, Rules: first},
		{Line: 6, Agents: []string{"a", "A"}, Rules: second},
		{Line: 9, Agents: []string{"c"}},
	}, f.Groups())
	assert.Equal(t, append(first, second...), f.For("a").List())
	assert.Equal(t, first, f.For("b").List())
}

func TestChoiceOfGroup(t *testing.T) {
	var src string
	for _, name := range []string{"* all", "Googlebot", "GoogleOther", "Yandex", "msnbot", "Own", "Two Words/2", "008", ""} {
		src += "User-agent: " + name + "\nDisallow: /\n"
	}
	tests := []struct {
		agent     string
		fallbacks []string
		want      string
	}{
		{"", nil, "*"},
		{"*", nil, "*"},
		{"own", []string{"Googlebot"}, "Own"},
		{"New", []string{"None", "Own/1.0", "Googlebot"}, "Own"},
		{"New", []string{"Googlebot-News"}, "Googlebot"},
		{"Applebot", []string{"Own"}, "Own"},
		{"Applebot", nil, "Googlebot"},
		{"google-inspectiontool/1.0", nil, "Googlebot"},
		{"GoogleOther-Video", nil, "GoogleOther"},
		{"Google-Extended", nil, "*"},
		{"Mediapartners-Google", nil, ""},
		{"YandexPagechecker", nil, "Yandex"},
		{"YandexDirect", nil, ""},
		{"BingBot", nil, "msnbot"},
		{"two words/9", nil, "Two Words"},
		{"Two", nil, "Two"},
		{"Own Words", nil, "*"},
		{"008/0.83", nil, "008"},
	}
	shared := parse(t, src)
	for _, tt := range tests {
		assert.Equal(t, tt.want, parse(t, src).For(tt.agent, tt.fallbacks...).Agent(), tt.agent)
		assert.Equal(t, tt.want, shared.For(tt.agent, tt.fallbacks...).Agent(), tt.agent)
	}
}

func TestDialectFor(t *testing.T) {
	for agent, want := range map[string]robots.Dialect{
		"googlebot": robots.Google, "Google-Extended": robots.Google, "AdsBot-Google": robots.Google,
		"Mozilla/5.0 (compatible; YandexBot/3.0)": robots.Yandex, "YandexFavicons": robots.Yandex,
		"bingbot": robots.RFC9309, "Applebot": robots.RFC9309, "Googler": robots.RFC9309, "": robots.RFC9309,
	} {
		assert.Equal(t, want, robots.DialectFor(agent), agent)
	}
}
