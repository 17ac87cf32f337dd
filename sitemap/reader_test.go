package sitemap_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/sitemap"
)

const (
	location = "https://example.com/sitemap.xml"
	a        = "https://example.com/a"
	b        = "https://example.com/b"
)

func list(root, entry string, urls []string) string {
	var s strings.Builder
	for _, url := range urls {
		fmt.Fprintf(&s, "<%s><loc>%s</loc></%[1]s>\n", entry, url)
	}
	return fmt.Sprintf(`<%s xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">%s</%[1]s>`, root, &s)
}

func urlset(urls ...string) string { return list("urlset", "url", urls) }
func index(urls ...string) string  { return list("sitemapindex", "sitemap", urls) }

func compress(s string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, s)
	_ = w.Close()
	return out.String()
}

func utf16(s string) string {
	s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
	return s
}

// A result is all that a Reader gives.
type result struct {
	form     sitemap.Form
	entries  []sitemap.Entry
	urls     []string
	warnings []sitemap.WarningKind
	err      error
}

func read(in io.Reader) result {
	r, err := sitemap.NewReader(in, location)
	if err != nil {
		return result{err: err}
	}
	got := result{form: r.Form()}
	for entry, err := range r.Entries() {
		got.err = err
		if err == nil {
			got.entries = append(got.entries, entry)
			got.urls = append(got.urls, entry.URL)
		}
	}
	for _, w := range r.Warnings() {
		got.warnings = append(got.warnings, w.Kind)
	}
	return got
}

func readString(file string) result { return read(strings.NewReader(file)) }

// sameAsClean holds files that list a and b, and deserve no warning.
var sameAsClean = map[sitemap.Form]map[string]string{
	sitemap.URLSet: {
		"plain":                urlset(a, b),
		"gzip":                 compress(urlset(a, b)),
		"gzip twice":           compress(compress(urlset(a, b))),
		"gzip then junk":       compress(urlset(a, b)) + "\n<!-- cached -->",
		"gzip then one byte":   compress(urlset(a, b)) + "\n",
		"gzip in two streams":  compress(urlset(a, b)[:90]) + compress(urlset(a, b)[90:]),
		"marks and blanks":     "\uFEFF\r\n \uFEFF<?xml version='1.0'?>" + urlset(a, b),
		"UTF-16":               utf16(`<?xml version="1.0" encoding="UTF-16"?>` + urlset(a, b)),
		"not really UTF-16":    `<?xml version="1.0" encoding="UTF-16"?>` + urlset(a, b),
		"unknown encoding":     `<?xml version="1.0" encoding="sparkle"?>` + urlset(a, b),
		"XML 1.1":              `<?xml version="1.1"?>` + urlset(a, b),
		"style sheet":          `<?xml-stylesheet href="s.xsl"?><!-- a -- b -->` + urlset(a, b),
		"CDATA and spaces":     urlset("\n <![CDATA["+a+"]]>\u00a0", "\u200b&#32;"+b+"\u3000"),
		"comment in loc":       urlset("https://example<!-- x -->.com/a", b),
		"two files joined":     urlset(a) + `<?xml version="1.0"?>` + urlset(b),
		"HTML after the end":   urlset(a, b) + "<br><p>Served in < 1 s</p><loc>x</loc>",
		"prefix":               "<s:urlset><s:url><s:loc>" + a + "</s:loc></s:url><url><loc>" + b + "</loc></url></s:urlset>",
		"upper case":           "<URLSET><URL><LOC>" + a + "</LOC></URL><Url><Loc>" + b + "</Loc></Url></URLSET>",
		"no url elements":      "<urlset><loc>" + a + "</loc><loc>" + b + "</loc></urlset>",
		"url is never closed":  "<urlset><url><loc>" + a + "</loc><url><loc>" + b + "</loc></urlset>",
		"extensions":           "<urlset><url><image:loc>/i</image:loc><v><v></v><loc>/v</loc></v><xhtml:link href='/de'/><loc>" + a + "</loc></url><url><loc>" + b + "</loc></url></urlset>",
		"deep extension":       "<urlset><url><loc>" + a + "</loc>" + strings.Repeat("<x>", 500) + "</url><url><loc>" + b + "</loc></url></urlset>",
		"unused document type": `<!DOCTYPE urlset [<!ENTITY e "x">]>` + urlset(a, b),
	},
	sitemap.Index: {"plain": index(a, b), "url elements": list("sitemapindex", "url", []string{a, b})},
	sitemap.Text: {
		"LF":       a + "\n" + b + "\n",
		"CRLF":     "\uFEFF" + a + " \r\n\r\n" + b,
		"CR":       a + "\r" + b + "\r",
		"comments": "# pages\n" + a + "\n" + b,
		"UTF-16":   utf16(a + "\r\n" + b),
		"gzip":     compress(a + "\n" + b),
	},
	sitemap.Feed: {
		"RSS 2": "<rss><channel><link>/</link><image><url>/i</url><link>/</link></image><item><atom:link href='/x'/><guid>/g</guid><link>" + a +
			"</link><description>x<br>y</description></item><item><guid>" + b + "</guid></item></channel></rss>",
		"RSS 1": "<rdf:RDF><channel><link>/</link></channel><item><link>" + a + "</link></item><item><link>" + b + "</link></item></rdf:RDF>",
		"Atom": "<feed><link href='/'/><entry><source><link href='/s'/></source><link rel='edit' href='/e'/><link href='" + a +
			"'/></entry><entry><link rel='alternate' href='" + b + "'/><link rel='alternate' href='/de'/></entry></feed>",
	},
}

func TestForms(t *testing.T) {
	for form, files := range sameAsClean {
		want := result{form: form, urls: []string{a, b}}
		for _, url := range want.urls {
			want.entries = append(want.entries, sitemap.Entry{URL: url, IsSitemap: form == sitemap.Index, Sitemap: location})
		}
		for name, file := range files {
			assert.Equal(t, want, readString(file), "%s: %s", form, name)
		}
	}
}

func TestURLs(t *testing.T) {
	type kinds = []sitemap.WarningKind
	long := a + strings.Repeat("x", 2048)
	tests := []struct {
		name, file string
		urls       []string
		warnings   kinds
	}{
		{"ampersands", urlset(a+"?x=1&y=2&copy=3&amp;z&", b+"&eacute;"), []string{a + "?x=1&y=2&copy=3&z&", b + "é"}, nil},
		{"entities stay", `<!DOCTYPE u [<!ENTITY e "x">]>` + urlset(a+"&e;"), []string{a + "&e;"}, nil},
		{"declared encoding", `<?xml version="1.0" encoding="windows-1251"?>` + urlset(a+"\xff"), []string{a + "я"}, nil},
		{"the mark beats the declaration", "\uFEFF<?xml version='1.0' encoding='windows-1251'?>" + urlset(a+"я"), []string{a + "я"}, nil},
		{"same host", urlset("HTTP://Example.COM:80/100%"), []string{"HTTP://Example.COM:80/100%"}, nil},
		{"other host", urlset("https://www.example.com/", a), []string{"https://www.example.com/", a}, kinds{sitemap.OtherHost}},
		{"relative", urlset("/a", "//example.com/b"), []string{a, b}, kinds{sitemap.RelativeURL}},
		{"long", urlset(long), []string{long}, kinds{sitemap.LongURL}},
		{"empty", "<urlset/>", nil, kinds{sitemap.NoURLs}},
		{"not URLs", urlset("", "example.com/a", "ftp://example.com/", "https:///", a+"\n"+a, b), []string{b}, kinds{sitemap.InvalidURL}},
		{"no loc", "<urlset><url><location>" + a + "</location></url></urlset>", nil, kinds{sitemap.InvalidURL, sitemap.NoURLs}},
		{"markup in loc", urlset(a+"<i>x</i>", b), []string{b}, kinds{sitemap.InvalidURL}},
		{"loc is not UTF-8", urlset(a+"\xff", a+"<![CDATA[\xff]]>", b), []string{b}, kinds{sitemap.MalformedXML, sitemap.InvalidURL}},
		{"line is not UTF-8", a + "\xff\n" + b, []string{b}, kinds{sitemap.InvalidURL}},
		{"entry after the end", urlset(a) + "<url><loc>" + b + "</loc></url>", []string{a, b}, kinds{sitemap.MalformedXML}},
		{
			"dashes in comments",
			"<urlset><!-- old -- <loc>" + a + "</loc> --><!-----><loc>" + b + "</loc></urlset>",
			[]string{b}, kinds{sitemap.MalformedXML},
		},
		{"title row", "My pages\n" + a, []string{a}, kinds{sitemap.InvalidURL}},
		{
			"bad text in other fields",
			"<urlset><url><t>caf\xe9</t><t>&#1;</t><t>1 < 2</t><lastmod>\x0b</lastmod><loc>" + a + "</loc></url><url><loc>" + b + "</loc></url></urlset>",
			[]string{a, b}, kinds{sitemap.MalformedXML},
		},
	}
	for _, tt := range tests {
		got := readString(tt.file)
		assert.NoError(t, got.err, tt.name)
		assert.Equal(t, tt.urls, got.urls, tt.name)
		assert.Equal(t, tt.warnings, got.warnings, tt.name)
	}
}

func TestLastMod(t *testing.T) {
	const none = "0001-01-01T00:00:00Z"
	for text, want := range map[string]string{
		"2031":                          "2031-01-01T00:00:00Z",
		"2031-02":                       "2031-02-01T00:00:00Z",
		" 2031-02-03\n":                 "2031-02-03T00:00:00Z",
		"2031-02-03T04:05+01:00":        "2031-02-03T03:05:00Z",
		"2031-02-03T04:05:06.5Z":        "2031-02-03T04:05:06.5Z",
		"2031-02-03 04:05:06":           "2031-02-03T04:05:06Z",
		"2031-02-03T04:05:06+0100":      "2031-02-03T03:05:06Z",
		"Mon, 03 Feb 2031 04:05:06 EST": "2031-02-03T09:05:06Z",
		"2031-02-03 04:05:06 PM":        none,
		"2031-02-03Z":                   "2031-02-03T00:00:00Z",
		"2031-02-03-05:00":              "2031-02-03T05:00:00Z",
		"2031-02-03T04:05":              "2031-02-03T04:05:00Z",
		"2031-02-03 04:05":              "2031-02-03T04:05:00Z",
		"3 Feb 2031":                    "2031-02-03T00:00:00Z",
		"2031-02-30":                    none,
		"0000-00-00":                    none,
		"9999-12-31T23:00:00-05:00":     none,
		"03/02/2031":                    none,
		"NaN":                           none,
	} {
		for _, format := range []string{
			"<urlset><url><lastmod>%s</lastmod><loc>%s</loc></url></urlset>",
			"<rss><item><pubDate>%s</pubDate><link>%s</link></item></rss>",
			"<rdf:RDF><item><dc:date>%s</dc:date><link>%s</link></item></rdf:RDF>",
			"<feed><entry><updated>%s</updated><link href='%s'/></entry></feed>",
		} {
			got := readString(fmt.Sprintf(format, text, a))
			require.Len(t, got.entries, 1)
			assert.Equal(t, want, got.entries[0].LastMod.Format(time.RFC3339Nano), "%q in %s", text, format)
		}
	}
}

func TestNotSitemaps(t *testing.T) {
	for file, isHTML := range map[string]bool{
		"<!DOCTYPE html>Not found":                true,
		"\n<HTML lang=en><body>\n" + a:            true,
		`<?xml version="1.0"?><!-- x --><html>`:   true,
		"<br />\n<b>Warning</b>: oops":            true,
		"Notice: oops\n<html>":                    true,
		compress("<script>location='/'</script>"): true,
		"":    false,
		" \n": false,
		"<Error><Code>AccessDenied</Code></Error>":    false,
		"User-agent: *\nSitemap: " + location + "\n":  false,
		`{"urls": ["` + a + `"]}`:                     false,
		"%PDF-1.7\n" + strings.Repeat("\xff\n", 1000): false,
	} {
		err := readString(file).err
		assert.ErrorIs(t, err, sitemap.ErrNotSitemap, "%q", file)
		assert.Equal(t, isHTML, errors.Is(err, sitemap.ErrHTML), "%q", file)
	}
}

func TestEveryCutIsReported(t *testing.T) {
	urls := []string{a + "?x=1&y", b}
	for _, file := range []string{
		`<?xml version="1.0"?>` + urlset(a+"?x=1&amp;y", "<![CDATA["+b+"]]>"),
		compress(urlset(urls...)),
		compress(strings.Join(urls, "\n") + "\n"),
	} {
		for n := 3; n < len(file); n++ {
			got := readString(file[:n])
			require.ErrorIs(t, got.err, sitemap.ErrTruncated, "%q", file[:n])
			require.Subset(t, urls, got.urls)
			require.Empty(t, got.warnings)
		}
		assert.Equal(t, urls, readString(file[:len(file)-1]).urls)
	}
}

func TestReadError(t *testing.T) {
	reset := errors.New("reset")
	for _, file := range []string{a + "\n" + b, "<urlset><url><loc>" + a + "</loc></url><url><loc>" + b} {
		got := read(io.MultiReader(strings.NewReader(file), iotest.ErrReader(reset)))
		assert.Equal(t, []string{a}, got.urls)
		assert.ErrorIs(t, got.err, reset)
	}
}

// repeated is an endless reader of one text.
type repeated struct {
	text string
	read int
}

func (r *repeated) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.read%len(r.text):])
	r.read += n
	return n, nil
}

func endless(start, text string) (io.Reader, *repeated) {
	tail := &repeated{text: strings.Repeat(text, 1+4096/len(text))}
	return io.MultiReader(strings.NewReader(start), tail), tail
}

func TestMemoryDoesNotGrow(t *testing.T) {
	in, _ := endless("<urlset>", "<url><loc>https://example.org/a</loc><x><y></url>")
	r, err := sitemap.NewReader(in, location)
	require.NoError(t, err)
	heapAfter := func(entries int) int {
		for _, err := range r.Entries() {
			require.NoError(t, err)
			entries--
			if entries == 0 {
				break
			}
		}
		return corpus.LiveHeap()
	}
	before := heapAfter(100)
	assert.Less(t, heapAfter(50_000)-before, 50_000)
	assert.Equal(t, 50_100, r.Warnings()[0].Count)
}

func TestWarningIsSafeToPrint(t *testing.T) {
	r, err := sitemap.NewReader(strings.NewReader(a+"\n\x1b[2J\nx"), "https://me:secret@example.com/s.txt")
	require.NoError(t, err)
	for entry, err := range r.Entries() {
		require.NoError(t, err)
		assert.Equal(t, "https://example.com/s.txt", entry.Sitemap)
	}
	assert.EqualError(t, r.Warnings()[0],
		`sitemap https://example.com/s.txt: skipped 2 entries without an absolute http or https URL in UTF-8; the first is: \x1b[2J`)
}

func TestJSON(t *testing.T) {
	type stored struct {
		Form    sitemap.Form
		Entry   sitemap.Entry
		Warning *sitemap.Warning
	}
	want := stored{
		sitemap.Index,
		sitemap.Entry{URL: a, LastMod: time.Date(2031, 1, 14, 0, 0, 0, 0, time.UTC), IsSitemap: true, Sitemap: location},
		&sitemap.Warning{Sitemap: location, Kind: sitemap.OtherHost, Count: 2, Example: b},
	}
	data, err := json.Marshal(want)
	require.NoError(t, err)
	golden, err := os.ReadFile("testdata/stored-v1.json")
	require.NoError(t, err)
	assert.JSONEq(t, string(golden), string(data))
	var got stored
	require.NoError(t, json.Unmarshal(golden, &got))
	assert.Equal(t, want, got)

	for _, refused := range []json.Marshaler{&sitemap.Reader{}, &sitemap.Error{Err: sitemap.ErrHTML}} {
		_, err := json.Marshal(refused)
		assert.ErrorContains(t, err, "cannot be stored")
	}
}

func FuzzReader(f *testing.F) {
	for _, files := range sameAsClean {
		for _, file := range files {
			f.Add(file)
		}
	}
	f.Fuzz(func(t *testing.T, file string) {
		got := readString(file)
		for _, url := range got.urls {
			require.True(t, utf8.ValidString(url))
			require.Regexp(t, `^(?i)https?://[^\x00-\x1f]+$`, url)
		}
		if len(got.urls) == 0 && got.err == nil {
			require.Contains(t, got.warnings, sitemap.NoURLs)
		}
		require.Equal(t, got.entries, read(iotest.OneByteReader(strings.NewReader(file))).entries)
	})
}
