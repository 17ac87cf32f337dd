package agent

import (
	"iter"
	"slices"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
)

// A Crawler is what a crawler's operator documents about it. The zero value
// describes one that does nothing special.
type Crawler struct {
	Name    string
	Dialect dialect.ID

	// In robots.txt.
	Fallback    string // whose group it obeys if it has none
	IgnoresStar bool

	// In page directives.
	Alias           string // a name that it obeys beside its own
	PermissionWins  bool   // index beats noindex, and so on
	NoneBarsSnippet bool
}

var known = []Crawler{
	{Name: "Googlebot", Dialect: dialect.Google},
	{Name: "Googlebot-Image", Dialect: dialect.Google, Fallback: "Googlebot"},
	{Name: "Googlebot-Video", Dialect: dialect.Google, Fallback: "Googlebot"},
	{Name: "Googlebot-News", Dialect: dialect.Google, Fallback: "Googlebot", Alias: "googlebot"},
	{Name: "Google-InspectionTool", Dialect: dialect.Google, Fallback: "Googlebot"},
	{Name: "Google-CloudVertexBot", Dialect: dialect.Google, Fallback: "Googlebot"},
	{Name: "GoogleOther", Dialect: dialect.Google},
	{Name: "GoogleOther-Image", Dialect: dialect.Google, Fallback: "GoogleOther"},
	{Name: "GoogleOther-Video", Dialect: dialect.Google, Fallback: "GoogleOther"},
	{Name: "AdsBot-Google", Dialect: dialect.Google, IgnoresStar: true},
	{Name: "AdsBot-Google-Mobile", Dialect: dialect.Google, IgnoresStar: true},
	{Name: "APIs-Google", Dialect: dialect.Google, IgnoresStar: true},
	{Name: "Mediapartners-Google", Dialect: dialect.Google, IgnoresStar: true},
	{Name: "Storebot-Google", Dialect: dialect.Google},

	yandex("YandexBot", true),
	yandex("YandexImages", true),
	yandex("YandexMedia", true),
	yandex("YandexVideo", true),
	yandex("YandexBlogs", true),
	yandex("YandexNews", true),
	yandex("YandexWebmaster", true),
	yandex("YandexPagechecker", true),
	yandex("YandexMobileBot", false),
	yandex("YandexCalendar", false),
	yandex("YandexDirect", false),

	{Name: "bingbot", Fallback: "msnbot", Alias: "msnbot"},
	{Name: "Applebot", Fallback: "Googlebot", NoneBarsSnippet: true},
}

// Members of the two families that the table does not list.
var (
	otherGoogle = Crawler{Dialect: dialect.Google}
	otherYandex = Crawler{Dialect: dialect.Yandex, Alias: "yandex", PermissionWins: true}
	other       Crawler
)

// yandex describes a robot of Yandex that obeys the general groups, "Yandex"
// and "*", or one that obeys neither.
func yandex(name string, general bool) Crawler {
	c := otherYandex
	c.Name, c.IgnoresStar = name, !general
	if general {
		c.Fallback = "Yandex"
	}
	return c
}

// Known yields the crawlers of the table.
func Known() iter.Seq[Crawler] { return slices.Values(known) }

// Lookup describes the crawler of the given name. The result must not be changed.
func Lookup(name string) *Crawler {
	for i := range known {
		if ascii.EqualFold(name, known[i].Name) {
			return &known[i]
		}
	}
	switch {
	case ascii.HasPrefixFold(name, "Yandex"):
		return &otherYandex
	case ascii.HasPrefixFold(name, "Googlebot-"), ascii.HasPrefixFold(name, "Google-"):
		return &otherGoogle
	}
	return &other
}

// SoundsLikeCrawler reports whether name is plainly that of a crawler.
func SoundsLikeCrawler(name string) bool {
	return Lookup(name) != &other || ascii.EqualFold(name, "slurp") ||
		ascii.ContainsFold(name, "bot") || ascii.ContainsFold(name, "spider") || ascii.ContainsFold(name, "crawl")
}
