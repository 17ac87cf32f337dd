package sitemap_test

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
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

	namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
	xmlns     = ` xmlns="` + namespace + `"`
	root      = "<urlset" + xmlns + ">"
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

	mayLoseURLs bool
}

func read(in io.Reader) result { return readAt(in, location) }

func readAt(in io.Reader, location string) result {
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
		got.mayLoseURLs = got.mayLoseURLs || w.MayLoseURLs()
	}
	return got
}

func readString(file string) result { return read(strings.NewReader(file)) }

// sameAsClean holds files that list a and b, and deserve no warning.
var sameAsClean = map[sitemap.Form]map[string]string{
	sitemap.URLSet: {
		"plain":                 urlset(a, b),
		"gzip":                  compress(urlset(a, b)),
		"gzip twice":            compress(compress(urlset(a, b))),
		"gzip then junk":        compress(urlset(a, b)) + "\n<!-- cached -->",
		"gzip then one byte":    compress(urlset(a, b)) + "\n",
		"gzip in two streams":   compress(urlset(a, b)[:90]) + compress(urlset(a, b)[90:]),
		"marks and blanks":      "\uFEFF\r\n \uFEFF<?xml version='1.0'?>" + urlset(a, b),
		"UTF-16":                utf16(`<?xml version="1.0" encoding="UTF-16"?>` + urlset(a, b)),
		"not really UTF-16":     `<?xml version="1.0" encoding="UTF-16"?>` + urlset(a, b),
		"unknown encoding":      `<?xml version="1.0" encoding="sparkle"?>` + urlset(a, b),
		"XML 1.1":               `<?xml version="1.1"?>` + urlset(a, b),
		"style sheet":           `<?xml-stylesheet href="s.xsl"?><!-- a -- b -->` + urlset(a, b),
		"CDATA and spaces":      urlset("\n <![CDATA["+a+"]]>\u00a0", "\u200b&#32;"+b+"\u3000"),
		"comment in loc":        urlset("https://example<!-- x -->.com/a", b),
		"two files joined":      urlset(a) + `<?xml version="1.0"?>` + urlset(b),
		"HTML after the end":    urlset(a, b) + "<br><p>Served in < 1 s</p><loc>x</loc>",
		"prefix":                "<s:urlset xmlns:s='" + namespace + "'><s:url><s:loc>" + a + "</s:loc></s:url><url><loc>" + b + "</loc></url></s:urlset>",
		"upper case":            "<URLSET" + xmlns + "><URL><LOC>" + a + "</LOC></URL><Url><Loc>" + b + "</Loc></Url></URLSET>",
		"no url elements":       root + "<loc>" + a + "</loc><loc>" + b + "</loc></urlset>",
		"misnamed url elements": list("urlset", "page", []string{a, b}),
		"attributes as in HTML": root + "<url id=1 hidden><loc>" + a + "</loc><x y=z/></url><url><loc>" + b + "</loc></url></urlset>",
		"tags in an entity":     `<!DOCTYPE urlset [<!ENTITY e "<b>x</b>">] >` + urlset(a, b),
		"extensions":            root + "<url><image:loc>/i</image:loc><v><v></v><loc>/v</loc></v><xhtml:link href='/de'/><loc>" + a + "</loc></url><url><loc>" + b + "</loc></url></urlset>",
		"deep extension":        root + "<url><loc>" + a + "</loc>" + strings.Repeat("<x>", 500) + strings.Repeat("</x>", 500) + "</url><url><loc>" + b + "</loc></url></urlset>",
		"url in an extension":   root + "<url><image><url>https://example.com/i</url><url/></image><loc>" + a + "</loc></url><url><loc>" + b + "</loc></url></urlset>",
		"extension of the root": root + "<made-by>https://example.org/</made-by><x:url xmlns:x='urn:x'><x:loc>/x</x:loc></x:url><loc>" + a + "</loc><loc>" + b + "</loc></urlset>",
		"local prefixes":        root + "<m:url xmlns:m='" + namespace + "'><m:loc>" + a + "</m:loc></m:url><url><m:loc>/x</m:loc><n:loc xmlns:n='" + namespace + "'>" + b + "</n:loc></url></urlset>",
		"prefix bound again":    "<urlset" + xmlns + " xmlns:m='" + namespace + "'><url xmlns:m='urn:x'><m:loc>/x</m:loc><loc>" + a + "</loc></url><m:url><m:loc>" + b + "</m:loc></m:url></urlset>",
		"spaces in tags":        "<urlset\r\n xmlns = '" + namespace + "' ><url\tid='>' ><loc >" + a + "</loc\n></url><url><loc>" + b + "</loc></url></urlset >",
		"Latin-1 comment":       root + "<!-- caf\xe9 --><loc>" + a + "</loc><?pi x?><loc>" + b + "</loc></urlset>",
		"unused document type":  `<!DOCTYPE urlset [<!ENTITY e "x">]>` + urlset(a, b),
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
		{"empty", "<urlset" + xmlns + "/>", nil, kinds{sitemap.NoURLs}},
		{"not URLs", urlset("", "example.com/a", "ftp://example.com/", "https:///", a+"\n"+a, b), []string{b}, kinds{sitemap.InvalidURL}},
		{"no loc", root + "<url><location>" + a + "</location></url></urlset>", nil, kinds{sitemap.InvalidURL, sitemap.NoURLs}},
		{"markup in loc", urlset(a+"<i>x</i>", b), []string{b}, kinds{sitemap.InvalidURL}},
		{"loc is not UTF-8", urlset(a+"\xff", a+"<![CDATA[\xff]]>", b), []string{b}, kinds{sitemap.MalformedXML, sitemap.InvalidURL}},
		{"line is not UTF-8", a + "\xff\n" + b, []string{b}, kinds{sitemap.InvalidURL}},
		{"entry after the end", urlset(a) + "<url><loc>" + b + "</loc></url>", []string{a, b}, kinds{sitemap.MalformedXML}},
		{
			"dashes in comments",
			root + "<!-- old -- <loc>" + a + "</loc> --><!-----><loc>" + b + "</loc></urlset>",
			[]string{b}, kinds{sitemap.MalformedXML},
		},
		{"no namespace", "<urlset><loc>" + a + "</loc></urlset>", []string{a}, kinds{sitemap.WrongNamespace}},
		{"index in an old namespace", strings.Replace(index(a), "0.9", "0.84", 1), []string{a}, kinds{sitemap.WrongNamespace}},
		{"namespace of another prefix", "<s:urlset" + xmlns + "><loc>" + a + "</loc></s:urlset>", []string{a}, kinds{sitemap.WrongNamespace}},
		{"prefix of an older version", root + "<m:url xmlns:m='https://www.google.com/schemas/sitemap/0.84'><m:loc>" + a + "</m:loc></m:url></urlset>", []string{a}, nil},
		{"two links in an item", "<rss><channel><item><link>" + a + "</link><link>" + b + "</link></item></channel></rss>", []string{a, b}, nil},
		{"undeclared prefix", root + "<m:url><m:loc>" + a + "</m:loc></m:url><loc>" + b + "</loc></urlset>", []string{b}, kinds{sitemap.MalformedXML}},
		{"text for a loc", root + "<url>\n" + a + "?x&amp;y<priority>1</priority></url><url><![CDATA[" + b + "]]></url></urlset>", []string{a + "?x&y", b}, kinds{sitemap.MissingLoc}},
		{"text beside a loc", root + "<url><loc>" + a + "</loc>" + b + "</url></urlset>", []string{a}, kinds{sitemap.InvalidURL}},
		{"misspelt loc outside an entry", root + "<lc>" + a + "</loc><loc>" + b + "</loc></urlset>", []string{b}, kinds{sitemap.InvalidURL}},
		{"text between entries", root + "<url><loc>" + a + "</loc></url>" + b + "</urlset>", []string{a}, kinds{sitemap.InvalidURL}},
		{"empty entry in an open one", root + "<url><loc>" + a + "</loc><url/></urlset>", []string{a}, kinds{sitemap.MalformedXML, sitemap.InvalidURL}},
		{"references", urlset(a+"&#x41;&#66;&#x;&lt;&quot;&apos;&gt;", a+"&#0;", a+"&#xD800;"), []string{a + `AB&#x;<"'>`}, kinds{sitemap.InvalidURL}},
		{"title row", "My pages\n" + a, []string{a}, kinds{sitemap.InvalidURL}},
		{
			"bad text in other fields",
			root + "<url><t>caf\xe9</t><t>&#1;</t><t>1 < 2</t><lastmod>\x0b</lastmod><loc>" + a + "</loc></url><url><loc>" + b + "</loc></url></urlset>",
			[]string{a, b}, kinds{sitemap.MalformedXML, sitemap.InvalidDate},
		},
	}
	for _, tt := range tests {
		got := readString(tt.file)
		assert.NoError(t, got.err, tt.name)
		assert.Equal(t, tt.urls, got.urls, tt.name)
		assert.Equal(t, tt.warnings, got.warnings, tt.name)
	}
}

func TestCases(t *testing.T) {
	type testCase struct {
		ID, URL, Body string
		URLs          []string
		Warns         *bool
	}
	for _, tt := range corpus.Lines[testCase](t, "testdata/sitemaps.jsonl") {
		got := readAt(strings.NewReader(tt.Body), tt.URL)
		assert.NoError(t, got.err, tt.ID)
		assert.Equal(t, tt.URLs, got.urls, tt.ID)
		if tt.Warns != nil {
			assert.Equal(t, *tt.Warns, len(got.warnings) > 0, tt.ID)
		}
	}
}

// brokenMarkup holds faults that could swallow what follows them.
var brokenMarkup = []string{
	"", "<priority>1", "<changefreq>daily</changefrq>", "<lastmod>2031", "<x>", "<x><x><y>", "<image:image><image:loc>/i",
	"<x", "<x y", `<x y="z>`, "<x y='z/>", "</x", "<", "<>", "</>", "< >", "<!x", "<?x", "<!-x->", "<![cdata[", "\x00", "<x\x00>", "<!DOCTYPE x>",
}

func TestBrokenMarkupLosesNoEntry(t *testing.T) {
	for _, broken := range brokenMarkup {
		for _, format := range []string{
			root + "<url><loc>%s</loc>%s<url><lastmod>2031</lastmod><x y='z'/><loc>%s</loc></url></urlset>",
			root + `<url><loc>%s</loc>%s<url><priority y="z">1</priority><loc>%s</loc></url></urlset>`,
			"<rss><item><link>%s</link>%s<item><title>x</title><guid>%s</guid></item></rss>",
			"<feed><entry><link href='%s'/>%s<entry><link href='%s'/></entry></feed>",
		} {
			file := fmt.Sprintf(format, a, broken, b)
			got := readString(file)
			assert.NoError(t, got.err, file)
			assert.Equal(t, []string{a, b}, got.urls, file)
			assert.Contains(t, got.warnings, sitemap.MalformedXML, file)
		}
	}
	// The tag that ends an entry keeps the prefix that it declares.
	for _, second := range []string{"<n:loc xmlns:n='%s'><![CDATA[%s]]></n:loc>", "<n:url xmlns:n='%s'><n:loc>%s</n:loc></n:url>"} {
		file := root + "<url><loc>" + a + "</loc>" + fmt.Sprintf(second, namespace, b) + "</urlset>"
		assert.Equal(t, []string{a, b}, readString(file).urls, file)
	}
	got := readString(root + "<url><priority>1<loc>" + a + "</loc></url></urlset>")
	assert.Equal(t, []string{a}, got.urls)
	assert.Equal(t, []sitemap.WarningKind{sitemap.MalformedXML}, got.warnings)
}

// Whichever byte or tag of a file is missing, no URL disappears without a message.
func TestNothingIsLostInSilence(t *testing.T) {
	const extension = `<i:i a="b"><i:j><![CDATA[x]]></i:j><!-- c --></i:i>`
	for _, file := range []string{
		root + corpus.Numbered(3, "<url><loc>"+a+"%d</loc><priority>1</priority>"+extension+"</url>") + "</urlset>",
		"<sitemapindex>" + corpus.Numbered(3, "<sitemap><lastmod>2031</lastmod><loc><![CDATA["+a+"%d]]></loc></sitemap>") + "</sitemapindex>",
		"<rss><channel>" + corpus.Numbered(3, "<item>"+extension+"<link>"+a+"%d</link></item>") + "</channel></rss>",
		"<feed>" + corpus.Numbered(3, "<entry><link href='"+a+"%d'/>"+extension+"</entry>") + "</feed>",
	} {
		cuts := regexp.MustCompile(`<[^<>]*>`).FindAllStringIndex(file, -1)
		for i := range file {
			cuts = append(cuts, []int{i, i + 1})
		}
		for _, cut := range cuts {
			damaged := file[:cut[0]] + file[cut[1]:]
			got := readString(damaged)
			assert.True(t, len(got.urls) == 3 || got.err != nil || got.mayLoseURLs, damaged)
		}
	}
}

func TestRelativeURLs(t *testing.T) {
	const location = "https://me:secret@Example.com/news/feed.xml?page=2"
	long := "/" + strings.Repeat("x", 2048) + "/"
	for _, tt := range []struct {
		file, url string
		warning   sitemap.WarningKind
	}{
		{"<feed><entry><link href='a.html'/></entry></feed>", "https://example.com/news/a.html", ""},
		{"<feed><entry><link href='../a?x&amp;y#z'/></entry></feed>", a + "?x&y#z", ""},
		{"<feed><entry><link href='?page=3'/></entry></feed>", "https://example.com/news/feed.xml?page=3", ""},
		{"<feed xml:base='/1/'><entry xml:base='2/'><link xml:base='3/' href='4'/></entry></feed>", "https://example.com/1/2/3/4", ""},
		{"<feed><entry><link rel='edit' xml:base='/x/' href='e'/><link href='a'/></entry></feed>", "https://example.com/news/a", ""},
		{"<feed xml:base='//example.org'><entry><link href='/100%'/></entry></feed>", "https://example.org/100%", sitemap.OtherHost},
		{"<feed><entry><link href='mailto:a@example.com'/></entry></feed>", "", sitemap.InvalidURL},
		{"<feed xml:base='" + long + "'><entry><link href='a'/></entry></feed>", "", sitemap.InvalidURL},
		{"<rss><item><link>tea/a.html</link></item></rss>", "https://example.com/news/tea/a.html", sitemap.RelativeURL},
		{"<rss><item><link>../a</link></item></rss>", a, sitemap.RelativeURL},
		{"<rss><item><link>example.com/a</link></item></rss>", "", sitemap.InvalidURL},
		{"<rss><channel xml:base='/'><item><link>a.html</link></item></channel></rss>", a + ".html", sitemap.RelativeURL},
		{"<rss xml:base='/'><item><link/><guid>17</guid></item></rss>", "", sitemap.InvalidURL},
		{root + "<url xml:base='/'><loc>a</loc></url></urlset>", a, sitemap.RelativeURL},
	} {
		got := readAt(strings.NewReader(tt.file), location)
		assert.Equal(t, tt.url, strings.Join(got.urls, " "), tt.file)
		assert.Equal(t, tt.warning, append(got.warnings, "")[0], tt.file)
	}
	got := readString("<feed><entry xml:base='/x/'><link href='a'/></entry><entry><link href='b'/></entry></feed>")
	assert.Equal(t, []string{"https://example.com/x/a", b}, got.urls)
	assert.Empty(t, readAt(strings.NewReader("<feed><entry><link href='a'/></entry></feed>"), "").urls)
}

func TestInvalidDates(t *testing.T) {
	for text, isValid := range map[string]bool{
		"2031": true, "2031-02": true, "2031-02-03": true, "2031-02-03T04:05Z": true, "\n2031-02-03T04:05:06.7-08:00 ": true,
		"": false, "soon": false, "2031-02-30": false, "0001-01-01": false, "<b>2031</b>": false,
		"2031-02-03 04:05:06": false, "2031-02-03T04:05:06": false, "2031-02-03T04:05:06+0100": false, "3 Feb 2031": false,
	} {
		for _, format := range []string{"<lastmod>%s</lastmod>", "<n:news><n:publication_date>%s</n:publication_date></n:news>"} {
			got := readString(root + "<url><loc>" + a + "</loc>" + fmt.Sprintf(format, text) + "</url></urlset>")
			assert.Equal(t, []string{a}, got.urls, text)
			assert.Equal(t, !isValid, slices.Contains(got.warnings, sitemap.InvalidDate), text)
			assert.False(t, got.mayLoseURLs, text)
		}
	}
	const item = "<rss><item><link>" + a + "</link><pubDate>%s</pubDate></item></rss>"
	assert.Empty(t, readString(fmt.Sprintf(item, "Mon, 03 Feb 2031 04:05:06 GMT")).warnings)
	assert.Equal(t, []sitemap.WarningKind{sitemap.InvalidDate}, readString(fmt.Sprintf(item, "soon")).warnings)
}

const withExtensions = root + `<url>
	<xhtml:link rel="alternate" hreflang="de-CH" href="https://example.org/de?x=1&amp;y=2"/>
	<loc>` + a + `</loc><lastmod>2031-01-14</lastmod>
	<link xmlns="http://www.w3.org/1999/xhtml" href=' ` + a + ` ' hreflang='x-default' rel='Alternate'></link>
	<xhtml:link rel="alternate" media="handheld" href="https://example.org/m"/>
	<xhtml:link rel="canonical" hreflang="en" href="https://example.org/c"/>
	<news:news><news:publication><news:name>x</news:name></news:publication>
		<news:publication_date>2031-01-13T09:30:00+01:00</news:publication_date></news:news>
	<video:video><video:publication_date>2020-01-01</video:publication_date></video:video>
</url><url><loc>` + b + `</loc></url></urlset>`

var entryWithExtensions = sitemap.Entry{
	URL:        a,
	LastMod:    time.Date(2031, 1, 14, 0, 0, 0, 0, time.UTC),
	Sitemap:    location,
	Published:  time.Date(2031, 1, 13, 8, 30, 0, 0, time.UTC),
	Alternates: "de-CH\thttps://example.org/de?x=1&y=2\nx-default\t" + a + "\n",
}

func TestExtensions(t *testing.T) {
	got := readString(withExtensions)
	assert.Empty(t, got.warnings)
	assert.Equal(t, []sitemap.Entry{entryWithExtensions, {URL: b, Sitemap: location}}, got.entries)
	assert.True(t, slices.Contains(got.entries, entryWithExtensions), "entries must be comparable")

	got = readString(root + "<url><loc>" + a + `</loc><x:link hreflang="de" href="de"/><x:link hreflang="fr" href="/b"/>
		<x:link hreflang="it" href="` + b + `&#10;en&#9;` + a + `"/><x:link hreflang="es"/></url></urlset>`)
	assert.Equal(t, map[string]string{"fr": b}, maps.Collect(got.entries[0].Alternates.All()))
	assert.Equal(t, []sitemap.WarningKind{sitemap.InvalidAlternate, sitemap.RelativeURL}, got.warnings)
	assert.False(t, got.mayLoseURLs)

	got = readString(root + "<url xml:base='https://example.com&#10;en&#9;b'><loc>" + a + `</loc><x:link hreflang="de" href="/de"/></url></urlset>`)
	assert.Equal(t, []sitemap.Entry{{URL: a, Sitemap: location}}, got.entries, "a base must not add a link")
	assert.Equal(t, []sitemap.WarningKind{sitemap.InvalidAlternate}, got.warnings)
}

// Tokens cross the ends of the windows at every offset, and one is larger than a window.
func TestSplitReads(t *testing.T) {
	const entries = 300
	entry := `<url><!-- <loc>/x</loc> --><loc><![CDATA[` + a + `]]>é&amp;%d</loc><x y="z"/></url>`
	large := "<!--" + strings.Repeat("<loc>", 20_000) + "-->"
	for _, file := range []string{
		`<!DOCTYPE urlset [<!ENTITY e "x">]>` + root + corpus.Numbered(entries, entry) + large + "</urlset>",
		strings.TrimSpace(strings.ReplaceAll(corpus.Numbered(entries, a+"é&%d"+strings.Repeat(" ", 200)), "\n", "\r\n")),
	} {
		whole := readString(file)
		require.NoError(t, whole.err)
		require.Empty(t, whole.warnings)
		require.Equal(t, strings.Fields(corpus.Numbered(entries, a+"é&%d")), whole.urls)
		assert.Equal(t, whole, read(iotest.DataErrReader(strings.NewReader(file))))
		for size := 1; size < 40; size++ {
			assert.Equal(t, whole, read(inPieces(file, size)), size)
		}
	}
}

// inPieces returns a reader that gives at most size bytes at a time.
func inPieces(file string, size int) io.Reader { return pieceReader{strings.NewReader(file), size} }

type pieceReader struct {
	r    io.Reader
	size int
}

func (r pieceReader) Read(p []byte) (int, error) { return r.r.Read(p[:min(len(p), r.size)]) }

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
			root + "<url><lastmod>%s</lastmod><loc>%s</loc></url></urlset>",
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
	for _, file := range []string{a + "\n" + b, root + "<url><loc>" + a + "</loc></url><url><loc>" + b} {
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
	in, _ := endless(root, "<url><loc>https://example.org/a</loc><x><y></x></url>")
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
		`sitemap https://example.com/s.txt: skipped 2 entries without exactly one absolute http or https URL in UTF-8; the first is: \x1b[2J`)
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
}

func TestStoredEntries(t *testing.T) {
	golden, err := os.ReadFile("testdata/stored-v2.json")
	require.NoError(t, err)
	data, err := json.Marshal(entryWithExtensions)
	require.NoError(t, err)
	assert.JSONEq(t, string(golden), string(data))
	var got sitemap.Entry
	require.NoError(t, json.Unmarshal(golden, &got))
	assert.Equal(t, entryWithExtensions, got)
	assert.Error(t, json.Unmarshal([]byte(`{"alternates": [{"hreflang": "de", "url": "x\ny"}]}`), &got))

	var encoded bytes.Buffer
	require.NoError(t, gob.NewEncoder(&encoded).Encode(entryWithExtensions))
	v1, err := os.ReadFile("testdata/stored-v1.gob")
	require.NoError(t, err)
	v2, err := os.ReadFile("testdata/stored-v2.gob")
	require.NoError(t, err)
	for data, want := range map[string]sitemap.Entry{
		encoded.String(): entryWithExtensions,
		string(v2):       entryWithExtensions,
		string(v1):       {URL: a, LastMod: entryWithExtensions.LastMod, IsSitemap: true, Sitemap: location},
	} {
		var got sitemap.Entry
		require.NoError(t, gob.NewDecoder(strings.NewReader(data)).Decode(&got))
		assert.Equal(t, want, got)
	}
}

func FuzzReader(f *testing.F) {
	cleanURL := regexp.MustCompile(`^(?i)https?://[^\x00-\x1f]+$`)
	for _, files := range sameAsClean {
		for _, file := range files {
			f.Add(file)
		}
	}
	for _, broken := range brokenMarkup {
		f.Add(root + "<url><loc>" + a + "</loc>" + broken + "<url>" + b + "</url></urlset>")
	}
	f.Add(withExtensions)
	f.Add("<feed xml:base='/1/'><entry xml:base='2/'><link href='../4'/></entry></feed>")
	f.Fuzz(func(t *testing.T, file string) {
		got := readString(file)
		for _, entry := range got.entries {
			urls := []string{entry.URL}
			for _, url := range entry.Alternates.All() {
				urls = append(urls, url)
			}
			for _, url := range urls {
				require.True(t, utf8.ValidString(url))
				require.Regexp(t, cleanURL, url)
			}
		}
		if len(got.urls) == 0 && got.err == nil {
			require.Contains(t, got.warnings, sitemap.NoURLs)
		}
		// The reader waits for the first bytes of a file, so these must not be all of it.
		for _, padding := range []string{"", "<!--" + strings.Repeat("x", 510) + "-->"} {
			require.Equal(t, readString(padding+file), read(inPieces(padding+file, 1+len(file)%7)))
		}
	})
}
