package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSourceURLNamesAFile(t *testing.T) {
	site := newTestSite(t, map[string]answerWith{
		"/robots.txt":     {body: "User-agent: *\nDisallow: /old"},
		"/new/robots.txt": {body: "User-agent: *\nDisallow: /new"},
		"/raw/draft":      {body: "User-agent: *\nDisallow: /new"},
	})
	for path, blocked := range map[string]string{
		"": "/old", "/": "/old", "/#top": "/old", "/shop/": "/old", "/robots.txt": "/old",
		"/new/robots.txt": "/new", "/new/robots.txt?v=2#top": "/new", "/raw/draft": "/new",
	} {
		assert.Equal(t, found, run(t, "", "check -file "+site.URL+path+" "+blocked).status, path)
	}
	for _, args := range []string{"lint URL", "ai URL", "ai -block training URL", "audit -file URL " + site.URL} {
		before := len(site.paths())
		run(t, "", strings.Replace(args, "URL", site.URL+"/raw/draft", 1))
		assert.Equal(t, "/raw/draft", site.paths()[before], args)
	}
	assert.Contains(t, run(t, "", "lint "+site.URL+"/new/").stderr, "names no file")
	assert.Equal(t, found, run(t, "", "diff "+site.URL+" "+site.URL+"/new/robots.txt").status)
}

func TestSourceThatIsNotTheFile(t *testing.T) {
	for name, answer := range map[string]answerWith{
		"401": {status: 401}, "403": {status: 403}, "404": {status: 404}, "410": {status: 410}, "429": {status: 429}, "500": {status: 500},
		"202": {status: 202}, "206": {status: 206, body: "User-agent: *"}, "HTML": {body: "<!doctype html>" + plainPage},
		"redirects": redirectTo("/robots.txt"), "Content-Encoding": {header: "Content-Encoding: br", body: "x"},
	} {
		site := newTestSite(t, map[string]answerWith{"/robots.txt": answer, "/draft.txt": answer})
		for _, path := range []string{"", "/draft.txt"} {
			for _, args := range []string{"lint SOURCE", "diff SOURCE -", "check -file SOURCE /", "ai SOURCE", "audit -file SOURCE " + site.URL} {
				got := run(t, "", strings.Replace(args, "SOURCE", site.URL+path, 1))
				assert.Contains(t, got.stdout+got.stderr, name, "%s: %s%s", name, args, path)
				siteHasNoFile := path == "" && (name == "404" || name == "410")
				if !siteHasNoFile {
					assert.NotEqual(t, clean, got.status, "%s: %s%s", name, args, path)
				}
			}
		}
	}
}

func TestCheckNotesRefusedRobotsTxt(t *testing.T) {
	for _, code := range []int{401, 403, 451} {
		site := newTestSite(t, map[string]answerWith{"/robots.txt": {status: code}})
		assert.Contains(t, run(t, "", "check "+site.URL+"/a").stderr, "its rules are unknown", code)
	}
}

func TestAdviceFitsTheMistake(t *testing.T) {
	for source, isSite := range map[string]bool{
		"example.com": true, "example.com/robots.txt": true, "127.0.0.1:8080": true,
		"absent.txt": false, "absent/robots.txt": false, "./absent": false,
	} {
		assert.Equal(t, isSite, strings.Contains(run(t, "", "lint "+source).stderr, "put https:// before it"), source)
	}
	assert.Contains(t, run(t, "a,b\n1,2\n", "ai -block training -").stderr, "not a robots.txt")
	assert.Contains(t, run(t, "", "check http://ann:p/w@127.0.0.1/").stderr, "has a password (not shown here)")

	site := newTestSite(t, map[string]answerWith{"/robots.txt": {status: 403}})
	assert.Contains(t, run(t, "", "check "+site.URL).stderr, "put it in the URL")
	assert.NotContains(t, run(t, "", "check "+site.protect("secret")).stderr, "put it in the URL")
}
