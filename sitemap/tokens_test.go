package sitemap

import (
	"encoding/xml"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

func TestCharacterChecks(t *testing.T) {
	for c := range 256 {
		for at := range 20 {
			text := []byte(strings.Repeat("~ ", 10))
			text[at] = byte(c)
			isPrintable := ' ' <= c && c <= '~'
			isLegal := isPrintable || strings.ContainsRune("\t\n\r\x7f", rune(c))
			require.Equal(t, isPrintable, isCleanText(text), "%q", text)
			require.Equal(t, map[bool]int{true: len(text), false: at}[isLegal], skipLegal(text), "%q", text)
		}
	}
}

// FuzzTokenizer checks that the tokenizer agrees with encoding/xml about any input that
// is well-formed.
func FuzzTokenizer(f *testing.F) {
	f.Add(`<a:b c="d&amp;" e = '>'>f&#x41;&lt;<![CDATA[<g>&amp;]]]><!-- <h> --><é/></a:b >`)
	f.Add("<a><![CDATA[]]><!----><b\n/>\t&#233;</a>")

	// The tokenizer leaves line ends as they are, skips declarations and instructions, and
	// refuses a name that starts with a colon.
	different := regexp.MustCompile(`\r|<\?|<![^-\[]|</?:`)
	f.Fuzz(func(t *testing.T, file string) {
		file += "<end/>"
		want, ok := standardTokens(file)
		if !ok || different.MatchString(file) {
			t.Skip()
		}
		var got []byte
		tokens := newTokenizer(&window{r: iotest.OneByteReader(strings.NewReader(file))})
		for tokens.next() == nil {
			require.False(t, tokens.hasIllegalChar)
			got = appendUnescaped(got, tokens.text)
			switch tokens.kind {
			case startTag:
				got = append(got, "\x00start "+string(tokens.data)+strings.Repeat("\x01", len(tokens.attributes))...)
			case endTag:
				got = append(got, "\x00end "+string(tokens.data)...)
			case cdata:
				got = append(got, tokens.data...)
			default:
				require.Equal(t, comment, tokens.kind)
			}
		}
		require.Equal(t, want, string(got))
	})
}

func standardTokens(file string) (string, bool) {
	fullName := func(n xml.Name) string { return strings.TrimPrefix(n.Space+":"+n.Local, ":") }
	var out strings.Builder
	decoder := xml.NewDecoder(strings.NewReader(file))
	for {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case nil:
			return out.String(), isEOF(err)
		case xml.StartElement:
			out.WriteString("\x00start " + fullName(token.Name) + strings.Repeat("\x01", len(token.Attr)))
		case xml.EndElement:
			out.WriteString("\x00end " + fullName(token.Name))
		case xml.CharData:
			out.Write(token)
		}
	}
}
