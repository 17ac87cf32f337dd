package agent

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const chrome = "Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Mobile Safari/537.36"

var headers = map[string]string{
	"":                                     "",
	" Bot ":                                "Bot",
	"Bot 1.0":                              "Bot",
	"Bot v2 beta":                          "Bot",
	"Bot(+https://example.com)":            "Bot",
	"Bot https://example.com/bot":          "Bot",
	"Bot - ann@example.com":                "Bot",
	"Bot/1.0 Library/2.0":                  "Bot",
	"Example web spider/4.0(+https://a.b)": "Example web spider",
	"Mozilla":                              "Mozilla",
	chrome:                                 "Mozilla",
	chrome + " (compatible; Googlebot/2.1; +http://a.b/bot.html)": "Googlebot",
	chrome + " (compatible; GoogleOther)":                         "GoogleOther",
	chrome + " (Applebot/0.1; +http://a.b/applebot)":              "Applebot",
	chrome + " Preview/1.0b":                                      "Preview",
	chrome + " Lighthouse":                                        "Lighthouse",
	"Mozilla/5.0 (X11; Linux x86_64; Storebot-Google/1.0) Gecko":  "Storebot-Google",
	"Mozilla/5.0 (compatible; Linux x86_64; Mail.RU_Bot/2.0)":     "Mail.RU_Bot",
	"Mozilla/5.0 (compatible; MSIE 9.0; Windows NT 6.1) Own/1":    "Own",
	"Mozilla/5.0 (compatible;PetalBot;+https://a.b)":              "PetalBot",
	"Mozilla/5.0 (compatible; 008/0.83; http://a.b)":              "008",
	"Mozilla/5.0 (compatible; Yahoo! Slurp; http://a.b)":          "Slurp",
	"Phone/2.0 (c100) (compatible; OwnBot-Mobile/2.1)":            "OwnBot-Mobile",
	"Phone/2.0 N905i(c100) (compatible; Googlebot/2.1)":           "Googlebot",
	"Own/1.0 (compatible; Googlebot/2.1)":                         "Own",
	"Own/1.0 (compatible; FreeBSD)":                               "Own",
	"Own/1.0 (compatible; crawler)":                               "Own",
	"OwnBot/1.0 (Linux) (compatible; OtherBot/2.1)":               "OwnBot",
	"Own+(+https://a.b)":                                          "Own",
	"Own+ (+https://a.b)":                                         "Own",
	chrome + " Own Web Spider/2.0":                                "Own Web Spider",
	"Mozilla/5.0 (OwnBot)":                                        "OwnBot",
}

func TestName(t *testing.T) {
	for header, want := range headers {
		assert.Equal(t, want, Name(header), header)
	}
}

func FuzzName(f *testing.F) {
	for header := range headers {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		name := Name(header)
		require.Contains(t, header, name)
		require.NotContains(t, name, "/")
	})
}
