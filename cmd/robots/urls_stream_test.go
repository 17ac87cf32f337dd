package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/sitemap"
)

// The output must start long before the list ends. The first write fails, which ends the run.
func TestListsAreStreamed(t *testing.T) {
	site := serveBodies(t, "", nil)
	empty := fileWith(t, "# no rules\n")
	for start, row := range map[string]string{"": "URL\n", "Title,Page\n": "x,URL\n", "<urlset>": "<url><loc>URL</loc></url>"} {
		text := start + strings.Repeat(strings.Replace(row, "URL", site.URL+"/cart", 1), 400_000)
		for _, args := range []string{
			"check", "check -csv", "check -json", "check -file " + empty, "check -csv -file " + empty, "check -json -file " + empty,
			"diff -csv -urls - testdata/robots.txt " + empty, "diff -json -urls - testdata/robots.txt " + empty,
		} {
			list, unread := strings.NewReader(text), 0
			a := newApp(list, writeHook(func([]byte) error {
				unread = list.Len()
				return io.ErrClosedPipe
			}), io.Discard)
			a.run(t.Context(), strings.Fields(args))
			assert.Greater(t, unread, len(text)/2, args)
			assert.Greater(t, list.Len(), len(text)/2, args)
		}
	}
}

func TestLiveCheckOfSeveralBatches(t *testing.T) {
	open := newTestSite(t, map[string]answerWith{"/robots.txt": {status: 403}})
	shut := serveBodies(t, "", map[string]string{"/robots.txt": "User-agent: *\nDisallow: /"})
	list := corpus.Numbered(batchRows, open.URL+"/a\n"+shut.URL+"/%d")
	got := run(t, list, "check -csv -agent a -agent b")
	rows, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
	require.NoError(t, err)
	urls := strings.Fields(list)
	require.Len(t, rows, 1+2*len(urls))
	for i, row := range rows[1:] {
		require.Equal(t, []string{[]string{"a", "b"}[i%2], urls[i/2], []string{"true", "false"}[i/2%2]}, row[:3])
	}
	assert.Equal(t, 1, strings.Count(got.stderr, "answers 403"))
	assert.Equal(t, []string{"/robots.txt", "/robots.txt"}, slices.Concat(open.paths(), shut.paths()))
}

func TestLinesAfterGzipAreNotLostInSilence(t *testing.T) {
	const args = "check -file testdata/robots.txt"
	for _, padding := range []string{"\n", "\r\n\r\n", strings.Repeat("\x00", 10240)} {
		assert.Equal(t, clean, run(t, corpus.Gzip("/news\n")+padding, args).status)
		assert.Equal(t, found, run(t, corpus.Gzip("/news\n")+padding+corpus.Gzip("/cart\n"), args).status)
	}
	got := run(t, corpus.Gzip("/news\n")+"/cart\n", args)
	assert.Equal(t, failed, got.status)
	assert.Contains(t, got.stderr, "other data follows the end of the gzip data")
}

func TestLaterContradictionFailsTheRun(t *testing.T) {
	list := "From,To\n" + corpus.Numbered(200_000, "/news/%d,") + "/a,/b\n"
	for _, args := range []string{"check -blocked -file testdata/robots.txt", "diff -urls - testdata/robots.txt testdata/robots.txt"} {
		got := run(t, list, args)
		assert.Equal(t, failed, got.status, args)
		assert.Regexp(t, "line 200002: several columns.*the rest of the list was not read", got.stderr)
		assert.NotContains(t, got.stderr, "checked")
	}
}

func TestRefusedListGetsNoOutput(t *testing.T) {
	for _, args := range []string{"check -csv -file testdata/robots.txt -urls - /a", "diff -csv -urls - testdata/robots.txt testdata/edited.txt"} {
		got := run(t, "From,To\n/a,/b\n", args)
		assert.Empty(t, got.stdout, args)
		assert.Equal(t, failed, got.status, args)
	}
}

func TestTableWidthsComeFromFirstRows(t *testing.T) {
	got := run(t, strings.Repeat("/tea\n", measuredRows)+"/a\n/tea?sid=7\n", "check -file testdata/shop.txt")
	lines := strings.Split(got.stdout, "\n")
	assert.Equal(t, "VERDICT  AGENT  URL   LINE  RULE", lines[0])
	assert.Equal(t, []string{
		"allowed  *      /tea  -     (no rule matches)",
		"allowed  *      /a    -     (no rule matches)",
		"allowed  *      /tea?sid=7  -     (no rule matches)  after Clean-param: /tea",
		"",
	}, lines[measuredRows:])
}

func TestDownloadedList(t *testing.T) {
	var piece bytes.Buffer
	w := gzip.NewWriter(&piece)
	_, err := w.Write(bytes.Repeat([]byte("/a\n\n"), 1<<18))
	require.NoError(t, errors.Join(err, w.Close()))
	site := serveBodies(t, "", map[string]string{
		"/long": strings.Repeat(piece.String(), 2), "/huge": strings.Repeat(piece.String(), sitemap.MaxSize>>20+1),
	})
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)

	const check = "check -blocked -file testdata/robots.txt -urls "
	assert.Equal(t, result{"", "robots: checked 524288 URLs: 524288 allowed, 0 blocked\n", clean}, run(t, "", check+site.URL+"/long"))
	got := run(t, "", check+site.URL+"/huge")
	assert.Contains(t, got.stderr, "limit of 256 MiB for a download")
	assert.Equal(t, failed, got.status)
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestStatusOfDownloadedList(t *testing.T) {
	tests := []struct {
		answer answerWith
		want   result
	}{
		{answerWith{status: 203, body: "/a\n"}, result{stderr: "checked 1 URL", status: clean}},
		{answerWith{status: 206, body: "/a\n"}, result{stderr: "status 206", status: failed}},
		{answerWith{status: 202, header: "X-Amzn-Waf-Action: challenge"}, result{stderr: "a firewall answered", status: failed}},
	}
	for _, tt := range tests {
		site := newTestSite(t, map[string]answerWith{"/list": tt.answer})
		got := run(t, "", "check -blocked -file testdata/robots.txt -urls "+site.URL+"/list")
		assert.Contains(t, got.stderr, tt.want.stderr)
		assert.Equal(t, tt.want.status, got.status, tt.answer.status)
	}
}

func TestSpecialCharactersSurviveTheOutput(t *testing.T) {
	urls := []string{`/a"b`, `/a\b`, "/a,b", `/"a","b"`, "/é<&>"}
	args := "check -file testdata/robots.txt " + strings.Join(urls, " ")
	assert.Equal(t, urls, judgedURLs(t, run(t, "", args+" -json").stdout))
	rows, err := csv.NewReader(strings.NewReader(run(t, "", args+" -csv").stdout)).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, urls, mapped(rows[1:], func(row []string) string { return row[1] }))
}

func TestColumnBelowALoneTitle(t *testing.T) {
	got := run(t, "URL\nx,/a\ny,/b\n", "check -column 2 -file testdata/robots.txt")
	assert.Equal(t, "robots: checked 2 URLs: 2 allowed, 0 blocked\n", got.stderr)
}
