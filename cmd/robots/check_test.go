package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/robots/robots/internal/corpus"
)

func TestCheckGolden(t *testing.T) {
	const check = "check -file testdata/robots.txt "
	const hostile = "/\x1b[2J\u009b\xff=1;=2"
	const cleaned = "check -file testdata/shop.txt /tea?sid=7&size=2 /tea?size=2 "
	checkGolden(t, "check",
		"check -h", "check -nope", check, check+"-json -csv /", check+"-dialect bing /", check+"-agent a,b /",
		check+"example.com/cart /", "check /cart", "check -file testdata/none.txt /", "check -file -",
		check+"-agent Googlebot -agent YandexBot /page.htm https://ann:pw@example.com/cart?id=1 /news "+hostile,
		check+"/page.htm -dialect yandex -agent Googlebot",
		check+"-json /news "+hostile,
		check+"-csv -agent =Bot /news "+hostile,
		check+"-blocked -urls testdata/export.csv",
		check+"-blocked /news",
		check+"-agent GTPBot /cart",
		check+"-agent Perplexity-User /cart",
		check+"-agent Perplexity-User -json /cart",
		cleaned, cleaned+"-csv", cleaned+"-json",
		"check -agent Googlebot SITE/old BARE/old SITE/",
		"check -json DOWN/ SITE/",
		"check -blocked DOWN/a DOWN/b SITE/",
	)
}

func TestOversizedFile(t *testing.T) {
	src := strings.Repeat("\n", 5<<20)
	assert.Equal(t, result{"", "robots: - is larger than the limit of 4 MiB\n", failed}, run(t, src, "check -file - /"))
	assert.Equal(t, clean, run(t, src, "check -file - -agent Googlebot /").status)
}

func TestCheckSendsPasswordToRobotsTxt(t *testing.T) {
	server := serveBodies(t, "secret", map[string]string{"/robots.txt": "User-agent: *\nDisallow: /\nClean-param: a"})
	for _, format := range []string{"", "-json", "-csv"} {
		got := run(t, "", "check "+format+" "+server.withSecret()+"/page?a=1")
		assert.Equal(t, found, got.status)
		assert.NotContains(t, got.stdout+got.stderr, "secret")
	}
}

func TestCheckFailsOnRefusedPassword(t *testing.T) {
	site := newTestSite(t, map[string]answerWith{"/robots.txt": {body: "User-agent: *\nDisallow: /"}})
	mistyped := strings.Replace(site.protect("secret"), "secret", "sceret", 1)
	got := run(t, "", "check "+mistyped+"/a "+site.URL+"/b")
	assert.Equal(t, 2, strings.Count(got.stdout, "password was refused"), got.stdout)
	assert.NotContains(t, got.stdout, "allowed")
	assert.Equal(t, failed, got.status)
}

func TestCheckNotesASurprisingFile(t *testing.T) {
	for src, says := range map[string]string{
		"":                           "is empty",
		"URL,N\n/a,1\n":              "not a robots.txt",
		"\xff\xfe#\x00":              "UTF-16",
		"# none yet\n":               "",
		"Host: example.com\nHello\n": "",
	} {
		notes, _, _ := strings.Cut(run(t, src, "check -file - /a").stderr, "robots: checked")
		assert.Contains(t, notes, says)
		assert.Equal(t, says == "", notes == "", notes)
	}
}

func TestCheckKeepsPasswordFromOtherOrigins(t *testing.T) {
	other := serveBodies(t, "", map[string]string{"/robots.txt": "User-agent: *\nDisallow: /"})
	server := httptest.NewServer(http.RedirectHandler(other.URL+"/robots.txt", http.StatusFound))
	defer server.Close()
	got := run(t, "", "check "+strings.Replace(server.URL, "://", "://ann:secret@", 1)+"/a "+other.URL+"/b")
	assert.Equal(t, "robots: checked 2 URLs: 0 allowed, 2 blocked\n", got.stderr)
	for _, request := range other.received() {
		assert.Empty(t, request.Header.Get("Authorization"))
	}
}

func TestCheckRemarksOnAnAnswerThatIsNoFile(t *testing.T) {
	for says, answer := range map[string]answerWith{
		"robots.txt answers 401":                {status: http.StatusUnauthorized},
		"robots.txt is an HTML page":            {body: "<!doctype html><title>Shop</title>"},
		"robots.txt is some other kind of file": {body: `{"error": "maintenance"}`},
		"robots.txt redirects too many times":   redirectTo("/robots.txt"),
	} {
		site := newTestSite(t, map[string]answerWith{"/robots.txt": answer})
		got := run(t, "", "check -agent a -agent b "+site.URL+"/a "+site.URL+"/b")
		assert.Equal(t, 4, strings.Count(got.stdout, says), got.stdout)
		assert.Equal(t, 1, strings.Count(got.stderr, says), got.stderr)
	}
}

// Both host names lead to loopback servers; see fakeInternet.
func TestPublicListCannotLeadCheckToPrivateAddress(t *testing.T) {
	const list = "check -urls http://public.test/list.txt"
	for args, isReached := range map[string]bool{
		list:                          false,
		list + " -allow-private":      true,
		list + " http://inside.test/": true,
	} {
		public, private := newTestSite(t, map[string]answerWith{"/list.txt": {body: "http://inside.test/a"}}), newTestSite(t, nil)
		got := capture("", func(a *app) {
			a.net.Transport = fakeInternet(func(host string) (*testSite, bool) {
				if host == "public.test" {
					return public, true
				}
				return private, false
			})
			a.run(t.Context(), strings.Fields(args))
		})
		assert.Equal(t, isReached, len(private.received()) > 0, args)
		assert.Equal(t, !isReached, got.status == failed, args)
	}
}

func TestFirewallIsNamed(t *testing.T) {
	for _, status := range []int{200, 403} {
		site := newTestSite(t, map[string]answerWith{"/robots.txt": {status: status, body: challengePage}})
		got := run(t, "", "check "+site.URL)
		assert.Contains(t, got.stderr, "behind a firewall's challenge, so its rules are unknown")
		assert.NotContains(t, got.stderr, "password")
		got = run(t, "", "lint "+site.URL)
		assert.Equal(t, failed, got.status)
		assert.Contains(t, got.stderr, "a firewall answered")
	}
}

func TestCheckKeepsFinishedRowsOnInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	quick := serveBodies(t, "", nil)
	slow := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer slow.Close()
	defer slow.CloseClientConnections()

	// The interrupt comes when the progress line shows the first finished URL.
	var stdout, stderr strings.Builder
	a := newApp(nil, &stdout, writeHook(func(p []byte) error {
		if strings.Contains(string(p), "1 of 2 URLs") {
			interrupt()
		}
		stderr.Write(p)
		return nil
	}))
	a.progress = true
	assert.Equal(t, failed, a.run(ctx, []string{"check", slow.URL + "/late", quick.URL + "/done"}))
	assert.Contains(t, stdout.String(), "/done")
	assert.NotContains(t, stdout.String(), "/late")
	assert.Contains(t, stderr.String(), "interrupted")
	assert.NotContains(t, stderr.String(), "checked")
}

// A writeHook is an io.Writer that calls a function.
type writeHook func(p []byte) error

func (hook writeHook) Write(p []byte) (int, error) {
	if err := hook(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func TestCheckStopsAtFailedWrite(t *testing.T) {
	for _, format := range []string{"", "-json", "-csv"} {
		var stderr strings.Builder
		writes := 0
		a := newApp(strings.NewReader(corpus.Numbered(1000, "/%d")), writeHook(func([]byte) error {
			writes++
			return errors.New("disk full")
		}), &stderr)
		assert.Equal(t, failed, a.run(t.Context(), strings.Fields("check -file testdata/robots.txt "+format)))
		assert.Equal(t, "robots: cannot write the output: disk full\n", stderr.String())
		assert.Equal(t, 1, writes)
	}
}
