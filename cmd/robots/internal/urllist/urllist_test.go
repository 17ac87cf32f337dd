package urllist

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/robots/robots/cmd/robots/internal/download"
	"github.com/robots/robots/internal/corpus"
	"github.com/robots/robots/internal/printable"
	"github.com/robots/robots/sitemap"
)

// In the tables below, @A and @B stand for these URLs.
const (
	urlA = "https://example.com/a.pdf"
	urlB = "https://example.com/é?x=1"
)

var expand = strings.NewReplacer("@A", urlA, "@B", urlB).Replace

// An outcome is all that a List gives.
type outcome struct {
	URLs, Notes []string
	Problems    []error
	IsSitemap   bool
}

func readList(l *List) (got outcome, err error) {
	l.Source = "-"
	l.Note = func(note string) { got.Notes = append(got.Notes, note) }
	l.Fail = func(problem error) { got.Problems = append(got.Problems, problem) }
	got.URLs, err = l.Collect(context.Background())
	got.IsSitemap = l.IsSitemap()
	return got, err
}

func read(text, column string) (outcome, error) {
	return readList(&List{Stdin: strings.NewReader(expand(text)), Column: column, Paths: true})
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
		"URL,Images,N\n@A,\"/1.png,\n/2.png\n/3.png\",3\n@B,,0\n", "URL,Text\n@A,\"See\n/faq, or ask\"\n@B,x\n",
		"\uFEFF\"URL\",\"N\"\n@A,1\n\uFEFF\"URL\",\"N\"\n@B,2\n", "URL,Title\n@A,x\n@B,5\" disk",
		"Keyword,URL\n# of teas,@A\n# @A,@A\n// tea,@B\n",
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
		{"\"Link\"\t\"Clicks, total\"\n\"/a,1\"\t\"2\"\n", "", []string{"/a,1"}},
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
		{strings.Repeat("/a\t\n", sampleRows) + "/a\t/b\n", "", "several columns have URLs: 1, 2"},
		{"From,To\n" + strings.Repeat("/a,\n", sampleRows) + "/a,/b\n", "", `1 "From", 2 "To"`},
		{`"Address,""Status"""` + "\n" + `"@A,""200"""`, "", "one pair of quotes"},
		{`"URL;N"` + "\n" + `"@A;5"`, "URL", "one pair of quotes"},
		{`"Link|N"` + "\n" + `"@A|5"`, "", "one pair of quotes"},
		{"Page,URL\n@A,@B\n", "", "-column"},
		{"From,To\n/a,/b\n", "Target", `-column can be 1 "From", 2 "To"`},
		{"/a\n/b\n", "URL", "give -column a number"},
		{"From,To\n/a,/b\n", "3", "only 2 columns"},
		{"/a\n/b\n", "2", "only one column"},
		{"URL,N\n/a,1\n/b,2\n", "N", "-column"},
		{"/a\n", "-1", "-column"},
		{"URL,Title\n/1,\"Best\n@A,x\n/3,32\"\n", "", "line 2: \"/1,\"Best\" has a quote that is closed on line 4"},
		{"Title;URL\n\"Best;@A\n32\";@B\n", "", "quote"},
		{"URL\t\"Title\n@A\tx\n/2\t32\"\n@B\tx\n", "", "quote"},
		{"URL,Title\n@A,x\n# note,\"old\n/2,32\"\n", "", "quote"},
		{"/1\t\"Best\n@A\t32\"\n", "1", "quote"},
		{"/a\n/b\n/c\nURL;N\n@A;x\n", "", "-column 0"},
		{"URL;N\n@A;1\n/\xea\xee\xf0;2\n", "", `line 3: "/\xea\xee\xf0" is not in UTF-8`},
		{"@A\n/" + strings.Repeat("a", 5<<20) + "\n@B\n", "", "line 2: the row is longer than the limit of 1 MiB"},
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
		list, err := read(tt.text, tt.column)
		assert.Zero(t, list, "%.80q", tt.text)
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
		{"@A\nhttps://example.com:x/\n@B\n", "invalid port"},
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
		{"@A\n/" + strings.Repeat("a", 20<<10) + "\n@B\n", "16 KiB"},
		{"URL,N\n@A,1\n/a,b.htm,2\n@B,3\n", `line 3: "/a,b.htm,2" has more columns`},
		{"URL,N\n@A,\"1\n\"\nn/a,2\n@B,3\n", `line 4: "n/a"`},
		{"URL,N\n@A,1\n\"/a\nb\",2\n@B,3\n", "more than one"},
		{"Link,N\nexample.com/a,1\n@A,1\n@B,2\n", "line 2"},
		{"URL,N\n@A,1\n,/a\n@B,3\n", "another column"},
		{"URL,N\n@A,1\n@B,3\n@A;45\n", "more than one"},
		{"URL;N\n@A;1\n@B;3\n@A,45\n", "more than one"},
		{`"URL","N"` + "\n" + `"@A","1"` + "\n" + `"@B","2"` + "\n" + `"https://example.com/ca`, "cut short"},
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
	_, err := readList(&List{Stdin: strings.NewReader("URL,N\n/a,1\n/b,2\n")})
	assert.ErrorIs(t, err, errPath)
}

func TestUnescapedPasswordIsRefusedAndNotShown(t *testing.T) {
	for _, url := range []string{"http://ann:/s3cret@example.com/", "http://ann:p#s3cret@example.com/"} {
		err := Check(url, false)
		require.Error(t, err, url)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}

func TestAccessLogs(t *testing.T) {
	const start = `192.0.2.1 - - [10/Oct/2026:13:55:36 -0700] "GET `
	for name, end := range map[string]string{
		"common":   ` HTTP/1.0" 200 2326`,
		"HTTP/0.9": `" 200 2326`,
		"combined": ` HTTP/1.1" 200 2326 "https://example.org/a,b" "Mozilla/5.0 (X11; Linux) AppleWebKit/537.36 (KHTML, like Gecko)"`,
		"crawler":  ` HTTP/2.0" 404 - "-" "Mozilla/5.0 (compatible; ExampleBot/2.1; https://example.org/bot)"`,
	} {
		log := start + "/a.pdf" + end + "\n" + start + "/b?x=1,2;y" + end + "\n"
		for _, column := range []string{"7", ""} {
			list, err := read(log, column)
			require.NoError(t, err, name)
			assert.Equal(t, outcome{URLs: []string{"/a.pdf", "/b?x=1,2;y"}}, list, name)
		}
		for _, request := range []string{`"-" 408 0`, `"" 400 0`, `"OPTIONS * HTTP/1.1" 200 0`, `"\x16\x03\x01" 400 0`} {
			list, err := read(log+strings.TrimSuffix(start, `"GET `)+request+"\n"+start+`/caf\xC3\xA9`+end+"\n", "7")
			require.NoError(t, err, name)
			assert.Equal(t, outcome{URLs: []string{"/a.pdf", "/b?x=1,2;y", "/caf%C3%A9"}}, list, request)
		}
		list, err := read(log+"a line of another kind, with more than seven words\n"+log, "7")
		require.NoError(t, err, name)
		assert.Len(t, list.Problems, 1, name)
	}
}

// longRows is enough rows of the tests below to fill several windows.
const longRows = 60_000

func TestRowsAcrossWindows(t *testing.T) {
	want := strings.Fields(corpus.Numbered(longRows, urlA+"?%d"))
	for _, form := range []struct{ header, row string }{{"", "@A?%d"}, {"Title,URL\n", "\"two\nlines\",@A?%d"}} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			text := form.header + corpus.Numbered(longRows, form.row) + "example.com/bad"
			list, err := read(strings.ReplaceAll(text, "\n", end), "")
			require.NoError(t, err)
			assert.True(t, slices.Equal(want, list.URLs), "%q", form.row+end)
		}
	}

	// The first read ends between "\r" and "\n".
	list, err := read("#"+strings.Repeat("x", maxRowSize-4)+"\n/a\n\r\nbad", "0")
	require.NoError(t, err)
	require.Len(t, list.Problems, 1)
	assert.ErrorContains(t, list.Problems[0], "line 4")
}

func TestLaterContradictionStopsTheList(t *testing.T) {
	tests := []struct{ header, row, late, says string }{
		{"From,To\n", "@A?%d,", "/a,/b\n", "-column"},
		{"URL;N\n", "@A;%d", "/\xea\xee\xf0;2\n", "UTF-8"},
		{"URL\tTitle\n", "@A\t%d", "/1\t\"Best\n/2\tx\n/3\t32\"\n", "quote"},
		{"\n", "@A?%d", strings.Repeat("x", 2*maxRowSize), "1 MiB"},
		{"\n", "@A?%d", "Address,Clicks\n/a.pdf,x\n", "start a table"},
		{"\n", "@A?%d", corpus.Numbered(maxTableLike+1, "/a.pdf,%d,5\n/b?x=1,4,5"), "start a table"},
	}
	for _, tt := range tests {
		list, err := read(tt.header+corpus.Numbered(longRows, tt.row)+tt.late+"/last\n", "")
		assert.ErrorContains(t, err, tt.says)
		assert.ErrorContains(t, err, fmt.Sprintf("line %d:", longRows+2))
		assert.Equal(t, longRows, len(list.URLs), tt.says) //nolint:testifylint // Len would print the list.
	}

	for column, late := range map[string]string{"": "/shoes?size=38,%d", "0": "/a.pdf,%d"} {
		list, err := read(corpus.Numbered(longRows, "@A?%d")+corpus.Numbered(100, late), column)
		require.NoError(t, err)
		assert.Len(t, list.URLs[longRows:], 100)
	}
}

func TestCutURLIsNotYielded(t *testing.T) {
	text := strings.NewReader(strings.Repeat(urlA+"\n", longRows) + "https://example.com/cu")
	list, err := readList(&List{Stdin: io.MultiReader(text, iotest.ErrReader(io.ErrUnexpectedEOF))})
	assert.ErrorContains(t, err, "could not be read to its end")
	assert.Equal(t, []string{urlA}, slices.Compact(list.URLs))
}

// repeated gives text many times, without holding the copies.
func repeated(text string, times int) io.Reader {
	readers := make([]io.Reader, times)
	for i := range readers {
		readers[i] = strings.NewReader(text)
	}
	return io.MultiReader(readers...)
}

func TestLocalListHasNoSizeLimit(t *testing.T) {
	filler := strings.Repeat("x", 64<<10)
	const rows = sitemap.MaxSize/(64<<10) + 1
	for _, form := range []struct{ start, row, end string }{
		{"URL,Text\n", urlA + "," + filler + "\n", ""},
		{"<urlset>", "<url><loc>" + urlA + "</loc></url><!--" + filler + "-->", "</urlset>"},
	} {
		text := io.MultiReader(strings.NewReader(form.start), repeated(form.row, rows), strings.NewReader(form.end))
		list, err := readList(&List{Stdin: text})
		require.NoError(t, err)
		assert.Empty(t, list.Problems)
		assert.Len(t, list.URLs, rows)
	}
}

func TestCollectHasALimit(t *testing.T) {
	const size = 16 << 10
	_, err := readList(&List{Stdin: repeated("/"+strings.Repeat("x", size-1)+"\n", maxCollected/size+1), Paths: true, Column: "0"})
	assert.ErrorContains(t, err, "limit of 256 MiB")
}

// offline returns a client that can make no request, because the input may be an index.
func offline() *download.Client {
	c := download.New()
	c.Transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, errors.ErrUnsupported }}
	return c
}

func FuzzRead(f *testing.F) {
	f.Add("a,b\n1,\"/x\"\r\nhttps://example.com/\x1b", "")
	f.Add("sep=;\nTitle\nURL;N\n/a;\"1\n2\"\n# c\nTotal;3", "N")
	f.Add("/a 1\n/b\t2\n/c|3, 4", "1")
	f.Add("<urlset><url><loc>https://example.com/</loc></url></urlset>", "")
	f.Fuzz(func(t *testing.T, text, column string) {
		list, err := readList(&List{Stdin: strings.NewReader(text), Column: column, Paths: true, Net: offline()})
		if err != nil {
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
			again, err := readList(&List{Stdin: strings.NewReader(table.String()), Paths: true})
			require.NoError(t, err)
			require.Equal(t, list.URLs, again.URLs)
		}
	})
}
