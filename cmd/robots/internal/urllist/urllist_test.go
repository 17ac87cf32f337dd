package urllist

import (
	"bytes"
	"compress/gzip"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/internal/printable"
)

// In the tables below, @A and @B stand for these URLs.
const (
	urlA = "https://example.com/a.pdf"
	urlB = "https://example.com/é?x=1"
)

var expand = strings.NewReplacer("@A", urlA, "@B", urlB).Replace

func read(text, column string) (*List, error) {
	return Read(strings.NewReader(expand(text)), Options{Column: column, Paths: true})
}

func TestOrdinaryLists(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(expand("URL\tN\r\n@A\t1\r\n@B\t2\r\n"))
	require.NoError(t, err)
	for _, text := range []string{
		"@A\n@B", "\uFEFF@A\r\n\r\n\uFEFF@B\r\n\x1a", " @A\t\r\u00a0@B\u200b ", utf16,
		"URL\n@A\nURL\n@B\n", "Pages, to check\n@A\n@B\n", "Report for example.com\n31.12.2026\n@A\n@B\n",
		"# exported\n@A\n#@A\n// later\n#\n@B\n", "\"@A\"\n\"@B\"\n", "@A,\n@B,\n", "@A;;\n;;\n@B;;\n",

		// Tables with a header.
		"URL,N\n@A,1\n@B,2\n", "url;n\n@A;1,5\n@B;2,5\n", "URL, Status\n@A, 200\n@B, 200\n", "URL, Status\n@A,200\n@B,200\n",
		"| Link | N |\n|---|---|\n| @A | 1 |\n| @B | 2 |\n", "Link;Clicks, total\n@A;4,5\n@B;4,5\n",
		"No.,Link,Links/page\n1,\"@A\",5\n,,\n2,@B,6\n", "#,URL\n#1,@A\n#2,@B\n", "URL,Note\n@A\n@B,check\n",
		"Top pages,Clicks\n@A,1,\n@B,2,\n", "Page,Link\nHome,@A\nShop,@B\n", "Domain,Link\nexample.com,@A\nexample.com,@B\n",
		"Canonical,Address\n@B,@A\n@A,@B\n", "URL,Type\n@A,text/html\n,total\n@B,page\n",
		"\xc0\xe4\xf0\xe5\xf1;\xc8\xec\xff\n@A;\xe4\xe0\n@B;\xe4\xe0\n",

		// Rows around the table.
		"\"sep=|\"\nLink|N\n@A|1\n@B|2\n", "Report, May,,\n\nLink,N,M\n@A,1,2\n@B,2,3\n",
		"# ----\n# Site: https://example.com, all\n# ----\nPage,N\n@A,1\n\"# note, too\",\n@B,2\n",
		"Site:,https://example.com\nDate:,2026\n\nAddress,N\n@A,1\n@B,2\n", "https://example.com\n\nAddress,N\n@A,1\n@B,2\n",
		"Site:,https://example.com\nDatum:,2026\n\nSeite,Klicks\n@A,1\n@B,2\n",
		"URL,N\nTotal,3\n@A,1\n@B,2\nTotal,3\nMade by a tool\n", "Link,N\n@A,1\nLink,N\n@B,2\n",

		// Quotes.
		"Title,URL\n\"two\nlines, @B\n# and\n\",@A\nx,@B\n", "URL,Title\n@A,\"5 inch\n@B,x\n", "URL,Title\n@A,\"5 inch\n@B,\"x\"\n",
		"Title,URL\n5\" disk,@A\n\"Best\" one\",@B\n",

		// Tables without a header that cannot be whole URLs.
		"@A\t1\n@B\t2\n", "1,@A,5\n2,@B,6\n", "\"@A\",1\n\"@B\",2\n", "@A, 1\n@B, 2\n", "sep=;\n@A;x\n@B;y\n",
	} {
		list, err := read(text, "")
		if assert.NoError(t, err, "%q", text) {
			assert.Equal(t, []string{urlA, urlB}, list.URLs, "%q", text)
			assert.Empty(t, list.Problems, "%q", text)
		}
	}
}

func TestURLsAreKeptWhole(t *testing.T) {
	tests := []struct {
		text, column string
		want         []string
	}{
		{"/a,1\n/b\n", "", []string{"/a,1", "/b"}},
		{"/a,b.htm\n/c,d,e.htm\n", "", []string{"/a,b.htm", "/c,d,e.htm"}},
		{"/??a.js\n", "", []string{"/??a.js"}},
		{`"URL,N"` + "\n" + `"/a,1"`, "0", []string{"/a,1"}},
		{"From,To\n/a,\n", "", []string{"/a"}},
		{"/my file.pdf\n", "", []string{"/my file.pdf"}},
		{"/go?to=@A,@A\n/b\n", "", []string{"/go?to=" + urlA + "," + urlA, "/b"}},
		{"URL\n/a,1\n/b,2\n", "", []string{"/a,1", "/b,2"}},
		{"Pages, to check\n/a,1\n/b\n", "", []string{"/a,1", "/b"}},
		{"URL, Status\n/a,1, 200\n/b, 200\n", "", []string{"/a,1", "/b"}},
		{"URL,N\n\"/a,1\",2\n", "", []string{"/a,1"}},
		{"URL;N\n/a,1;2\n", "", []string{"/a,1"}},
		{"/a,1\n/b,2\n", "0", []string{"/a,1", "/b,2"}},

		{"/a,1\n/b,2\n", "1", []string{"/a", "/b"}},
		{"/a;1,5\n/b;2,5\n", "1", []string{"/a", "/b"}},
		{"/a 200\n/b   404\n", "1", []string{"/a", "/b"}},
		{"/a\n/b\n", "1", []string{"/a", "/b"}},
		{"/a,/b\n", "2", []string{"/b"}},
		{"URL,To\n/a,/b\n/c,\n", "2", []string{"/b"}},
		{"Report\nИсточник;Куда\n/a;/b\n", " куда ", []string{"/b"}},
		{"Link\n/a,1\n", "link", []string{"/a,1"}},
	}
	for _, tt := range tests {
		list, err := read(tt.text, tt.column)
		if assert.NoError(t, err, "%q", tt.text) {
			assert.Equal(t, tt.want, list.URLs, "%q", tt.text)
			assert.Empty(t, list.Problems, "%q", tt.text)
		}
	}
}

func TestRefusedLists(t *testing.T) {
	tests := []struct{ text, column, says string }{
		{"@A,4500,5\n", "", "-column 1"},
		{"@A;x\n@B;y\n", "", "-column 1"},
		{"@A|x\n@B|y\n", "", "-column 1"},
		{"@A 200\n@B 404\n", "", "-column 1"},
		{"Monthly report\n@A,1\n@B,2\n", "", "-column 1"},
		{"@A,1\n@B,2,3\n@A\n", "", "-column 1"},
		{"@A,\"x, y\"\n@B,z\n", "", "-column 1"},
		{"Report,May\n/a,b\n/c\n/d\n", "", "-column 0"},
		{"@A,@B\n", "", "-column"},
		{"@A\t@B\n", "", "several columns have URLs: 1, 2; choose one with -column"},
		{"From,To\n/a,@B\n", "", `1 "From", 2 "To"`},
		{"From,To\nexample.com/a,@B\n", "", `1 "From", 2 "To"`},
		{"From,To\n" + strings.Repeat("/a,\n", sampleRows) + "/a,/b\n", "", `1 "From", 2 "To"`},
		{`"Address,""Status"""` + "\n" + `"@A,""200"""`, "", "one pair of quotes"},
		{`"URL;N"` + "\n" + `"@A;5"`, "URL", "one pair of quotes"},
		{"Page,URL\n@A,@B\n", "", "-column"},
		{"From,To\n/a,/b\n", "Target", `-column can be 1 "From", 2 "To"`},
		{"/a\n/b\n", "URL", "give -column a number"},
		{"From,To\n/a,/b\n", "3", "only 2 columns"},
		{"/a\n/b\n", "2", "only one column"},
		{"URL,N\n/a,1\n/b,2\n", "N", "-column"},
		{"/a\n", "-1", "-column"},
		{"URL;N\n@A;1\n/\xea\xee\xf0;2\n", "", `line 3: "/\xea\xee\xf0" is not in UTF-8`},
		{"/\x00a\x00\n\x00", "", "not text in UTF-8"},
		{"PK\x03\x04\x14\x00", "", "Excel"},
		{"%PDF-1.7\n/Type\n", "", "PDF"},
		{"\n<!-- hi --><html><body>\n@A\n", "", "HTML"},
		{"<svg></svg>", "", "not a sitemap"},
		{"\x1f\x8b\x08\x00", "", "could not be read to its end"},
		{"some words\nand more\n", "", "not a list of URLs"},
		{corpus.Numbered(5000, "Disallow: /%d"), "", "URL"},
		{corpus.Numbered(5000, `{"url":"@A","n":%d}`), "", "URL"},
		{corpus.Numbered(5000, "example.com/%d"), "", `line 1: "example.com/0" is not a URL`},
	}
	for _, tt := range tests {
		_, err := read(tt.text, tt.column)
		assert.ErrorContains(t, err, tt.says, "%.80q", tt.text)
	}
}

func TestBadRowsAreReportedAndSkipped(t *testing.T) {
	tests := []struct{ text, says string }{
		{"example.com/news\n@A\n@B\n", `line 1: "example.com/news" is not a URL`},
		{"www.example.com\n@A\n@B\n", "line 1"},
		{"http:/news\n@A\n@B\n", "line 1"},
		{"//example.com/news\n@A\n@B\n", "line 1"},
		{"https://a b/\n@A\n@B\n", "invalid host"},
		{"@A\n@B\ncart\n", `line 3: "cart"`},
		{"@A\n/a /b\n@B\n", "more than one"},
		{"@A\n/a.pdf # old\n@B\n", "more than one"},
		{"@A\n@A,@B\n@B\n", "more than one"},
		{"@A\n@A\t200\n@B\n", "more than one"},
		{"@A\n/\uFFFD\n@B\n", "were lost"},
		{"URL;N\n@A;1\n/???????/;2\n@B;3\n", "were lost"},
		{"URL,Title\n@A,x\n" + `"/a.pdf,""x, y"""` + "\n@B,y\n", "one pair of quotes"},
		{"Title,URL\nx,@A\n" + `"""x, y"",/a"` + "\ny,@B\n", "one pair of quotes"},
		{"URL,N\n@A,1\n" + `"=HYPERLINK(""@A"")",2` + "\n@B,3\n", "starts with http"},
		{"@A\n/" + strings.Repeat("a", 2<<20) + "\n@B\n", "16 KiB"},
		{"URL,N\n@A,1\n/a,b.htm,2\n@B,3\n", `line 3: "/a,b.htm,2" has more columns`},
		{"URL,N\n@A,\"1\n\"\nn/a,2\n@B,3\n", `line 4: "n/a"`},
		{"URL,N\n@A,1\n\"/a\nb\",2\n@B,3\n", "more than one"},
		{"Link,N\nexample.com/a,1\n@A,1\n@B,2\n", "line 2"},
		{"URL,N\n@A,1\n,/a\n@B,3\n", "another column"},
		{"@A\n@B\n" + corpus.Numbered(5000, "junk %d"), "skipped 5000 rows"},
	}
	for _, tt := range tests {
		list, err := read(tt.text, "")
		if assert.NoError(t, err, "%.80q", tt.text) && assert.Len(t, list.Problems, 1, "%.80q", tt.text) {
			assert.ErrorContains(t, list.Problems[0], tt.says)
			assert.Equal(t, []string{urlA, urlB}, list.URLs, "%.80q", tt.text)
		}
	}
}

func TestPathsNeedAnOption(t *testing.T) {
	_, err := Read(strings.NewReader("URL,N\n/a,1\n/b,2\n"), Options{})
	assert.ErrorIs(t, err, errPath)
}

func TestUnescapedPasswordIsRefusedAndNotShown(t *testing.T) {
	for _, url := range []string{"http://ann:/s3cret@example.com/", "http://ann:p#s3cret@example.com/"} {
		err := Check(url, false)
		require.Error(t, err, url)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}

func TestSizeLimit(t *testing.T) {
	var piece bytes.Buffer
	w := gzip.NewWriter(&piece)
	_, err := w.Write(make([]byte, 1<<20))
	require.NoError(t, errors.Join(err, w.Close()))
	_, err = Read(bytes.NewReader(bytes.Repeat(piece.Bytes(), MaxSize>>20+1)), Options{})
	assert.ErrorIs(t, err, ErrTooLarge)
}

func FuzzRead(f *testing.F) {
	f.Add("a,b\n1,\"/x\"\r\nhttps://example.com/\x1b", "")
	f.Add("sep=;\nTitle\nURL;N\n/a;\"1\n2\"\n# c\nTotal;3", "N")
	f.Add("/a 1\n/b\t2\n/c|3, 4", "1")
	f.Add("<urlset><url><loc>https://example.com/</loc></url></urlset>", "")
	f.Fuzz(func(t *testing.T, text, column string) {
		list, err := Read(strings.NewReader(text), Options{Column: column, Paths: true})
		if err != nil {
			require.Nil(t, list)
			return
		}
		for _, note := range list.Notes {
			require.Equal(t, printable.String(note), note)
		}
		if list.IsSitemap {
			return
		}
		require.LessOrEqual(t, len(list.Problems), maxProblems)
		for _, url := range list.URLs {
			require.NoError(t, Check(url, true))
			require.True(t, utf8.ValidString(url))
		}

		// What was read is read the same when it is saved as a table.
		var table strings.Builder
		table.WriteString("N,URL\n")
		for _, url := range list.URLs {
			table.WriteString(`1,"` + strings.ReplaceAll(url, `"`, `""`) + "\"\n")
		}
		if len(list.URLs) > 0 && !strings.Contains(table.String(), "\x00") {
			again, err := Read(strings.NewReader(table.String()), Options{Paths: true})
			require.NoError(t, err)
			require.Equal(t, list.URLs, again.URLs)
		}
	})
}
