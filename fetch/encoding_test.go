package fetch

import (
	"bytes"
	"compress/zlib"
	"encoding/gob"
	"encoding/json"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func goldenEntry() *Entry {
	at := time.Date(2030, 1, 2, 3, 4, 5, 6, time.UTC)
	return &Entry{
		Copy: &Copy{
			URL: "https://www.example.com/robots.txt", Status: 200, Fetched: at,
			Body: []byte("User-agent: *\r\nDisallow: /\xea\x00\n"), Truncated: true,
			ETag: "\"\xff1\"", LastModified: "Tue, 01 Jan 2030 00:00:00 GMT", CacheControl: "max-age=600",
		},
		Failure: &Failure{Count: 2, Status: 503, Cause: "status 503", At: at.Add(time.Hour), RetryAt: at.Add(2 * time.Hour)},
	}
}

// Other people's Stores hold entries like these, so the files must never change.
func TestEntryAsGobAndJSON(t *testing.T) {
	want := goldenEntry()
	var fromGob, fromJSON *Entry
	data, err := os.ReadFile("testdata/entry.gob")
	require.NoError(t, err)
	require.NoError(t, gob.NewDecoder(bytes.NewReader(data)).Decode(&fromGob))
	assert.Equal(t, want, fromGob)

	want.Copy.ETag = `"1"` // JSON cannot hold a string that is not UTF-8
	data, err = os.ReadFile("testdata/entry.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &fromJSON))
	assert.Equal(t, want, fromJSON)
	written, err := json.Marshal(want)
	require.NoError(t, err)
	assert.JSONEq(t, string(data), string(written))
}

func TestRobotsAndClientRefuseToBeStored(t *testing.T) {
	c := newClient(t, Config{Transport: newWeb(rules)})
	r, err := c.Robots(t.Context(), fakeURL)
	require.NoError(t, err)
	for _, value := range []any{r, &r, []Robots{r}, c} {
		_, err := json.Marshal(value)
		assert.ErrorContains(t, err, "cannot be stored")
		assert.Error(t, gob.NewEncoder(new(bytes.Buffer)).Encode(value))
	}
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"Status":200,"Rules":{}}`), &r), "cannot be stored")
}

func TestErrorsSurviveJSON(t *testing.T) {
	c := newClient(t, Config{Transport: newWeb(rules)})
	at := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	d, err := c.Explain(t.Context(), fakeURL+"/private")
	require.NoError(t, err)
	for want, got := range map[error]error{
		&DisallowedError{URL: fakeURL, Decision: d}:                                new(DisallowedError),
		&UnreachableError{URL: fakeURL, Status: 503, Cause: "status", RetryAt: at}: new(UnreachableError),
		&DelayError{Origin: fakeURL, Delay: day, RetryAt: at, PastDeadline: true}:  new(DelayError),
	} {
		data, err := json.Marshal(want)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, got))
		assert.Equal(t, want, got)
	}
}

// The golden file must never change: users' servers hold entries like it.
func TestVersion1(t *testing.T) {
	golden, err := os.ReadFile("testdata/entry-v1.bin")
	require.NoError(t, err)
	assert.Equal(t, goldenEntry(), DecodeEntry(golden))
}

func TestDamageIsAMiss(t *testing.T) {
	whole := EncodeEntry(goldenEntry())
	for i := range whole {
		assert.Nil(t, DecodeEntry(whole[:i]), i)
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x10
		if e := DecodeEntry(flipped); e != nil { // a bit of padding
			assert.Equal(t, goldenEntry(), e, i)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte{0, 2, 2, 2, 2, 'x', 2, 2})
	f.Fuzz(func(t *testing.T, plain []byte) {
		data := bytes.NewBuffer([]byte{encodingVersion})
		z, _ := zlib.NewWriterLevel(data, zlib.NoCompression)
		_, _ = z.Write(plain)
		z.Close()
		for _, e := range [][]byte{plain, data.Bytes()} {
			if e := DecodeEntry(e); e != nil {
				require.Equal(t, e, DecodeEntry(EncodeEntry(e)))
			}
		}
	})
}
