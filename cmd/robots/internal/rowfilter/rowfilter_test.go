package rowfilter

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
	"github.com/robots/robots/archive"
	"github.com/robots/robots/internal/corpus"
)

func newFilter(tb testing.TB) (*Filter, *[]Rejection) {
	tb.Helper()
	dir := tb.TempDir()
	for host, text := range map[string]string{
		"a.test":       "User-agent: *\nDisallow: /no\nDisallowed: /google\n\nUser-agent: OtherBot\nDisallow: /other\n",
		"crawler.test": "User-agent: GPTBot\nDisallow: /no\n",
		"signal.test":  "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n",
	} {
		require.NoError(tb, os.WriteFile(filepath.Join(dir, host+".txt"), []byte(text), 0o600))
	}
	saved, err := archive.Load(tb.Context(), []string{dir}, archive.Config{})
	require.NoError(tb, err)
	var rejected []Rejection
	return &Filter{Archive: saved, Agents: []string{"ExampleBot"}, Field: "url", Rejected: func(r Rejection) { rejected = append(rejected, r) }}, &rejected
}

func TestJudge(t *testing.T) {
	tests := []struct {
		agents   string
		training bool
		url      string
		want     Rejection
	}{
		{"ExampleBot", false, "https://a.test/", Rejection{}},
		{"ExampleBot/2.0", false, "HTTP://A.test:80/x/../no", Rejection{Reason: Disallowed, Crawler: "ExampleBot", Line: 2}},
		{"ExampleBot OtherBot", false, "https://a.test/other", Rejection{Reason: Disallowed, Crawler: "OtherBot", Line: 6}},
		{"ExampleBot", true, "https://a.test/google", Rejection{}},
		{"ExampleBot Googlebot", true, "https://a.test/google", Rejection{Reason: Disallowed, Crawler: "Googlebot", Line: 3}},
		{"ExampleBot", false, "https://crawler.test/no", Rejection{}},
		{"ExampleBot", true, "https://crawler.test/yes", Rejection{}},
		{"Googlebot", true, "https://crawler.test/no", Rejection{Reason: CrawlerBlocked, Crawler: "GPTBot", Line: 2}},
		{"ExampleBot", false, "https://signal.test/", Rejection{}},
		{"ExampleBot", true, "https://signal.test/", Rejection{Reason: TrainingRefused, Crawler: "ExampleBot", Line: 2}},
		{"ExampleBot", true, "https://b.test/", Rejection{Reason: Unknown}},
		{"ExampleBot", false, "s3://a.test/", Rejection{Reason: Unknown}},
		{"ExampleBot", false, "a.test/x", Rejection{Reason: Unreadable}},
		{"ExampleBot", false, "", Rejection{Reason: Unreadable}},
		{"ExampleBot", false, "https://a.test/" + strings.Repeat("x", 17<<10), Rejection{Reason: Undecided, Crawler: "ExampleBot"}},
	}
	for _, tt := range tests {
		f, _ := newFilter(t)
		f.Agents, f.Training = strings.Fields(tt.agents), tt.training
		if tt.want.Reason != "" {
			tt.want.URL = tt.url
		}
		for range 2 { // The second answer comes from the cache.
			got := f.judge(fmt.Appendf(nil, `{"url":%q}`, tt.url))
			got.Detail = ""
			assert.Equal(t, tt.want, got)
		}
	}
}

func TestAnOptOutPastTheSizeLimitIsNotMissed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.test.txt")
	text := strings.Repeat("# padding\n", robots.DefaultMaxSize/10+1) + "User-agent: GPTBot\nDisallow: /\n"
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	saved, err := archive.Load(t.Context(), []string{path}, archive.Config{})
	require.NoError(t, err)
	for training, want := range map[bool]Reason{false: "", true: Undecided} {
		f := Filter{Archive: saved, Agents: []string{"ExampleBot"}, Training: training}
		assert.Equal(t, want, f.judge([]byte("https://a.test/")).Reason)
	}
}

var urlTests = []struct{ field, row, want, fault string }{
	{"url", " http://a/x \r\n", "http://a/x", ""},
	{"url", `{"text":"\"url\":\"x\\","meta":{"url":"y","a":[{"url":1},"}"]},"n":-1.5 , "url" : " http:\/\/a\/\u00e9" }`, "http://a/é", ""},
	{"url", `{"\u0075rl":"x","URL":"y","":"z"}`, "x", ""},
	{"url", `{"url":"x","url":"\u0078"}`, "x", ""},
	{"a.url", `{"url":"x","a":{"b":{"url":"y"},"url":"z"},"a.u":1}`, "z", ""},
	{"a.url", `{"a":"url","a.url":"x"}`, "x", ""},
	{"a.url", `{"a":{"url":"x"},"a":{"url":"y"}}`, "", "twice"},
	{"url", `{"url":"","url":"y"}`, "", "twice"},
	{"url", `{"meta":{"url":"x"}}`, "", `no field "url"`},
	{"url", `{}`, "", `no field "url"`},
	{"url", `{"url":null}`, "", "not a string"},
	{"url", `{"url":"http://a/","text":"cut`, "", "not valid JSON"},
	{"url", `{"url":"http://a/"}{"url":"http://b/"}`, "", "not valid JSON"},
	{"url", `["http://a/"]`, "", "not a URL"},
	{"url", "http://a/page 200", "", "white space"},
	{"url", "url", "", "not a URL"},
	{"url", "http://a/\thttp://b/", "", "more than one URL"},
	{"url", "http://a/\rhttp://b/", "", "carriage return"},
}

func TestFindURL(t *testing.T) {
	for _, tt := range urlTests {
		got, err := new(urlFinder).find([]byte(tt.row), tt.field)
		if tt.fault != "" {
			assert.ErrorContains(t, err, tt.fault, tt.row)
		} else if assert.NoError(t, err, tt.row) {
			assert.Equal(t, tt.want, got, tt.row)
		}
	}
}

// FuzzFindURL compares a urlFinder with encoding/json.
func FuzzFindURL(f *testing.F) {
	for _, tt := range urlTests {
		f.Add(tt.row)
	}
	f.Fuzz(func(t *testing.T, row string) {
		if row = strings.TrimSpace(row); !strings.HasPrefix(row, "{") {
			return
		}
		_, _ = new(urlFinder).find([]byte(row), "a.url")
		got, err := new(urlFinder).find([]byte(row), "url")
		var fields map[string]json.RawMessage
		var want *string
		switch {
		case json.Unmarshal([]byte(row), &fields) != nil || json.Unmarshal(fields["url"], &want) != nil || want == nil:
			require.Error(t, err)
		case err != nil:
			require.Regexp(t, "twice|not a string", err.Error()) // Of a repeated key, a map has the last value.
		case utf8.ValidString(row):
			require.Equal(t, strings.TrimSpace(*want), got)
		}
	})
}

const (
	yes = `{ "url":"https://a.test/yes",  "n":1.50, "text":"` + "\xff<é>" + `"}`
	no  = `{"url":"https://a.test/no"}`
)

func TestRun(t *testing.T) {
	large := `{"text":"` + strings.Repeat("x", 9<<20) + `","url":"https://a.test/"}` + "\n"
	tests := map[string]struct {
		in, want, fault string
		rejectedRows    []int
	}{
		"empty":            {},
		"mixed":            {in: yes + "\n" + no + "\nhttps://a.test/\n{\nhttps://a.test/no\n", want: yes + "\nhttps://a.test/\n", rejectedRows: []int{2, 4, 5}},
		"Windows":          {in: "\uFEFF" + yes + "\r\n \r\n" + no + "\r\n\uFEFF" + yes, want: yes + "\r\n" + yes, rejectedRows: []int{3}},
		"UTF-16":           {in: "\xff\xfe" + strings.Join(strings.Split("http://a.test\n", ""), "\x00") + "\x00", want: "http://a.test\n"},
		"large rows":       {in: large + no + "\n" + large, want: large + large, rejectedRows: []int{2}},
		"gzip":             {in: corpus.Gzip(yes+"\n"+no[:9], no[9:]+"\n"), want: yes + "\n", rejectedRows: []int{2}},
		"cut gzip":         {in: corpus.Gzip(yes+"\nhttps://a.test/n") + "\x1f\x8b", want: yes + "\n", fault: "cannot read row 2 or any after it"},
		"text after gzip":  {in: corpus.Gzip(yes+"\n") + yes, want: yes + "\n", fault: "cannot read row 2"},
		"gzip twice":       {in: corpus.Gzip(corpus.Gzip(yes+"\n")) + "\n", want: yes + "\n"},
		"zstd":             {in: "\x28\xb5\x2f\xfd", fault: "compressed with zstd"},
		"Parquet":          {in: "PAR1\x15", fault: "Parquet"},
		"only a gzip mark": {in: "\x1f\x8b", fault: "cannot read the rows"},
	}
	for name, tt := range tests {
		f, rejected := newFilter(t)
		var out strings.Builder
		_, err := f.Run(t.Context(), iotest.HalfReader(strings.NewReader(tt.in)), &out)
		if tt.fault == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, tt.fault, name)
		}
		assert.True(t, tt.want == out.String(), "%s: got %.200q", name, out.String()) //nolint:testifylint // a diff would be huge
		var rows []int
		for _, r := range *rejected {
			rows = append(rows, r.Row)
		}
		assert.Equal(t, tt.rejectedRows, rows, name)
	}
}

func TestRowLimit(t *testing.T) {
	rows := &rowReader{in: bufio.NewReaderSize(strings.NewReader(strings.Repeat("x", 1000)+"\nnext\n"), 16), limit: 100}
	_, err := rows.next()
	assert.ErrorIs(t, err, errLongRow)
	assert.Less(t, len(rows.row), 200)
	row, err := rows.next()
	assert.NoError(t, err)
	assert.Equal(t, "next\n", string(row))
}

// TestStreaming checks that the output keeps up with the input, and that the rows of
// ever new sites leave nothing behind.
func TestStreaming(t *testing.T) {
	f, _ := newFilter(t)
	f.Rejected = func(Rejection) {}
	var out byteCounter
	var early, late int
	const rounds, kept = 50_000, "https://a.test/\n"
	round := 0
	counts, err := f.Run(t.Context(), readerFunc(func(p []byte) (int, error) {
		require.Equal(t, round*len(kept), int(out))
		switch round++; round {
		case 10:
			early = corpus.LiveHeap()
		case rounds + 1:
			late = corpus.LiveHeap()
			return 0, io.EOF
		}
		return copy(p, fmt.Sprintf("https://site%d.test/\n%s", round, kept)), nil
	}), &out)
	require.NoError(t, err)
	assert.Equal(t, Counts{Rows: 2 * rounds, Kept: rounds, Dropped: map[Reason]int{Unknown: rounds}}, counts)
	assert.Less(t, late-early, 100<<10)
}

type byteCounter int

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

// FuzzRun checks that each row is either written or rejected.
func FuzzRun(f *testing.F) {
	f.Add(yes + "\r\n\n" + no + "\nhttps://signal.test/\nhttp://crawler.test/no")
	f.Add(corpus.Gzip(yes))
	filter, rejected := newFilter(f)
	filter.Training = true
	f.Fuzz(func(t *testing.T, in string) {
		*rejected = nil
		var out strings.Builder
		counts, _ := filter.Run(t.Context(), strings.NewReader(in), &out)
		written := 0
		for range strings.Lines(out.String()) {
			written++
		}
		require.Equal(t, counts.Rows, written+len(*rejected))
	})
}

func TestSortPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"d1", "d2", "[d]1"} {
		require.NoError(t, os.Mkdir(name, 0o700))
	}
	for _, tt := range [][4]string{ // -archive, arguments, archives, inputs
		{"a.warc.gz", "b.warc.gz c.WARC rows.jsonl.gz", "a.warc.gz b.warc.gz c.WARC", "rows.jsonl.gz"},
		{"h/a.test.txt", "h/b.test.txt h/localhost.txt urls.txt", "h/a.test.txt h/b.test.txt h/localhost.txt", "urls.txt"},
		{"d1", "d2 example.com.txt", "d1 d2", "example.com.txt"},
		{"h/a.test.txt", "urls.v2.txt", "h/a.test.txt", "urls.v2.txt"},
		{"a.warc", "d1", "a.warc", "d1"},
		{"d? [d]1 none*", "-", "d1 d2 [d]1 none*", "-"},
	} {
		archives, inputs := SortPaths(strings.Fields(tt[0]), strings.Fields(tt[1]))
		assert.Equal(t, strings.Fields(tt[2]), archives)
		assert.Equal(t, strings.Fields(tt[3]), inputs)
	}
}
