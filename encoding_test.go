package robots_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots"
)

const allRecords = `Sitemap: https://example.com/map.xml
User-agent: a
Crawl-delay: 2

User-agent: b/1.0
Request-rate: 1/5 0600-0800
Visit-time: 2200-0400
Content-Signal: search=no
Disallow: /caf%c3%a9
Allow: /` + "\xea\xe0" + `/index.html
Disallow:
User-agent: *
Disallow: /x
Host: example.com
Clean-param: ref
License: /terms.xml
`

func stored(tb testing.TB, f *robots.File) string {
	tb.Helper()
	data, err := json.Marshal(f)
	require.NoError(tb, err)
	return string(data)
}

func assertSameAnswers(t *testing.T, want, got *robots.File) {
	t.Helper()
	for _, agent := range []string{"a", "b", "c"} {
		for _, url := range []string{"/café", "/%EA%E0/", "/x?ref=1", "/y"} {
			assert.Equal(t, answers(want, agent, url), answers(got, agent, url))
		}
	}
}

func TestStoredRoundTrip(t *testing.T) {
	type holder struct{ File *robots.File }
	for _, src := range []string{"", allRecords, allRecords + strings.Repeat("#", 600<<10)} {
		for _, d := range dialects {
			want := parse(t, src, robots.WithDialect(d))

			viaJSON := parse(t, "User-agent: *\nDisallow: /y")
			viaJSON.Allowed("a", "/") // what it has remembered must go too
			require.NoError(t, json.Unmarshal([]byte(stored(t, want)), viaJSON))
			assertSameAnswers(t, want, viaJSON)

			var buf bytes.Buffer
			var viaGob holder
			require.NoError(t, gob.NewEncoder(&buf).Encode(holder{want}))
			require.NoError(t, gob.NewDecoder(&buf).Decode(&viaGob))
			assertSameAnswers(t, want, viaGob.File)
		}
	}
}

// The golden file must never change: users hold files like it.
func TestStoredVersion1(t *testing.T) {
	golden, err := os.ReadFile("testdata/file-v1.json")
	require.NoError(t, err)
	want := parse(t, allRecords, robots.WithDialect(robots.Yandex))
	var got robots.File
	require.NoError(t, json.Unmarshal(golden, &got))
	assertSameAnswers(t, want, &got)
	assert.JSONEq(t, string(golden), stored(t, want))
}

var damagedFiles = []string{
	`{}`, `null`, `[]`, `"User-agent: *"`, `{"version":1}`, `{"version":2,"lines":[]}`,
	`{"version":1,"dialect":"other","lines":[]}`,
	`{"version":1,"lines":[{"key":"Allow"}]}`,
	`{"version":1,"lines":[{"line":1,"key":"<b>"}]}`,
	`{"version":1,"lines":[{"line":1,"key":"Allow","value":"/a\n"}]}`,
}

func TestStoredDamaged(t *testing.T) {
	for _, data := range damagedFiles {
		assert.Error(t, new(robots.File).UnmarshalJSON([]byte(data)), data)
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, data := range append(damagedFiles, stored(f, parse(f, allRecords))) {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var file, again robots.File
		if file.UnmarshalJSON(data) == nil {
			require.NoError(t, again.UnmarshalJSON([]byte(stored(t, &file))))
			assertSameAnswers(t, &file, &again)
		}
	})
}

func TestRulesCannotBeStored(t *testing.T) {
	rules := parse(t, blocksA).For("bot")
	_, err := json.Marshal(struct{ R *robots.Rules }{rules})
	assert.ErrorContains(t, err, "store the *File")
	_, err = json.Marshal(struct{ R robots.Rules }{*rules})
	assert.ErrorContains(t, err, "store the *File")
	assert.Error(t, gob.NewEncoder(io.Discard).Encode(struct {
		Name string
		R    *robots.Rules
	}{"a", rules}))
	assert.Error(t, json.Unmarshal([]byte(`{"R":{}}`), new(struct{ R *robots.Rules })))
}

func TestFileNeedsAPointerToBeStored(t *testing.T) {
	_, err := json.Marshal(map[string]robots.File{"a": {}})
	assert.ErrorContains(t, err, "store the *File")
}

func TestStoredDecision(t *testing.T) {
	want := parse(t, blocksA).For("bot").Explain("/a")
	data, err := json.Marshal(want)
	require.NoError(t, err)
	assert.Contains(t, string(data), `"Reason":"matched-rule"`)

	withNumber := strings.Replace(string(data), `"matched-rule"`, "1", 1)
	for _, data := range []string{string(data), withNumber} {
		var got robots.Decision
		require.NoError(t, json.Unmarshal([]byte(data), &got))
		assert.Equal(t, want, got)
	}

	var all []robots.Reason
	require.NoError(t, json.Unmarshal([]byte("[0,1,2,3,4,5,6,7,8,9]"), &all))
	data, err = json.Marshal(all)
	require.NoError(t, err)
	assert.JSONEq(t, `["none", "matched-rule", "no-rule", "no-group", "robots-txt", "file-ignored",
		"bad-argument", "too-long", "too-complex", "unreachable"]`, string(data))
}
