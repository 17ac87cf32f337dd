package page

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/httpmsg"
	"github.com/robots/robots/internal/metascan"
	"github.com/robots/robots/internal/origin"
)

const (
	maxURLLength = 2 << 20 // as in Chrome

	// extraURLBytes is how much longer than the page its URLs may be together. Without
	// a limit, a long base URL would be copied once for each link.
	extraURLBytes = 8 << 20

	errURLLength metascan.LimitError = "a URL is longer than 2 MiB"
	errURLBytes  metascan.LimitError = "the URLs add up to 8 MiB more than the page's size"
)

var errNoBase = errors.New("page: cannot resolve a relative URL, because the response has no Request with an absolute URL")

// An address is an http or https URL in its final spelling.
type address struct {
	origin string
	path   string
	query  string // "" or with its "?"
}

func (a address) String() string { return a.origin + a.path + a.query }

// A resolver turns references into absolute URLs by the rules of the URL Standard.
// It also escapes what net/http could not send, such as the "%" in "/sale/100%".
//
// Module bench compares it with github.com/nlnwa/whatwg-url. That package would
// take as long for a page's links as the tokenizer takes for the page.
type resolver struct {
	base        address // zero if it is not known
	foreignBase bool    // the base element has another scheme, such as ftp

	// Browsers write a query in the page's encoding, but a path always in UTF-8.
	queryEncoding encoding.Encoding // nil for UTF-8

	budget int   // the bytes that are left for URLs
	err    error // why some references were not resolved
}

func newResolver(req *http.Request) *resolver {
	r := &resolver{budget: extraURLBytes}
	r.base, _ = r.parse(httpmsg.URL(req))
	return r
}

// setBase obeys a base element. Browsers ignore one that is invalid, or that is a
// data or javascript URL.
func (r *resolver) setBase(ref string) {
	if base, ok := r.parse(ref); ok {
		r.base = base
	}
	scheme, _ := origin.CutScheme(clean(ref))
	r.foreignBase = !slices.Contains([]string{"", "http", "https", "data", "javascript"}, scheme)
}

// resolve returns the absolute form of ref. It reports false if that is not an
// http or https URL.
func (r *resolver) resolve(ref string) (string, bool) {
	if r.budget < 0 {
		return "", false
	}
	a, ok := r.parse(ref)
	url := a.String()
	if r.budget -= len(url); r.budget < 0 {
		r.err = errURLBytes
		return "", false
	}
	return url, ok
}

func (r *resolver) parse(ref string) (address, bool) {
	scheme, rest := origin.CutScheme(clean(ref))
	switch {
	case scheme == "http" || scheme == "https":
	case scheme != "" || r.foreignBase:
		return address{}, false
	case r.base.origin == "":
		r.err = errNoBase
		return address{}, false
	}
	if len(rest) > maxURLLength {
		r.err = errURLLength
		return address{}, false
	}
	path, _, _ := strings.Cut(rest, "?")
	query := rest[len(path):]
	path = strings.ReplaceAll(path, `\`, "/")

	a := r.base
	baseScheme, _, _ := strings.Cut(a.origin, ":")
	if strings.HasPrefix(path, "//") || scheme != "" && (scheme != baseScheme || r.foreignBase) {
		path = strings.TrimLeft(path, "/")
		authority, _, _ := strings.Cut(path, "/")
		site, _ := origin.Of(cmp.Or(scheme, baseScheme) + "://" + authority)
		a.origin, path = withDottedIPv4(site), cmp.Or(path[len(authority):], "/")
		if a.origin == "" {
			return address{}, false
		}
	}
	if path != "" || query != "" {
		a.query = r.escapeQuery(query)
	}
	if path != "" {
		path = origin.EscapePath(path)
		if path[0] != '/' {
			path = a.path[:strings.LastIndexByte(a.path, '/')+1] + path
		}
		a.path = origin.RemoveDotSegments(path)
		r.budget -= max(len(path)-len(a.path), 0) // "../" must not make a long base free
	}
	return a, true
}

// clean removes the fragment of ref, and the white space that browsers ignore.
func clean(ref string) string {
	ref = strings.TrimFunc(ref, func(c rune) bool { return c <= ' ' })
	ref, _, _ = strings.Cut(ref, "#")
	for _, ignored := range [...]string{"\t", "\n", "\r"} {
		ref = strings.ReplaceAll(ref, ignored, "")
	}
	return ref
}

// withDottedIPv4 returns a canonical origin unchanged, unless its host ends in a
// number. Such a host is an IPv4 address, as "0xc0.0.519" is 192.0.2.7. If it is not
// a valid one, the result is "".
func withDottedIPv4(site string) string {
	scheme, authority, _ := strings.Cut(site, "://")
	host, _, _ := strings.Cut(authority, ":")
	port := authority[len(host):]
	host = strings.TrimSuffix(host, ".")
	last := host[strings.LastIndexByte(host, '.')+1:]
	hex, isHex := strings.CutPrefix(last, "0x")
	if !ascii.IsNumber(last) && (!isHex || strings.Trim(hex, digits+"abcdef") != "") {
		return site
	}

	var ip uint64
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return ""
	}
	for i, part := range parts {
		bits, base := 8, 10
		if i == len(parts)-1 {
			bits = 32 - 8*i // the last part fills the remaining bytes
		}
		if hex, isHex := strings.CutPrefix(part, "0x"); isHex {
			part, base = "0"+hex, 16
		} else if strings.HasPrefix(part, "0") {
			base = 8
		}
		n, err := strconv.ParseUint(part, base, bits)
		if err != nil {
			return ""
		}
		ip = ip<<bits | n
	}
	return fmt.Sprintf("%s://%d.%d.%d.%d%s", scheme, ip>>24, ip>>16&0xff, ip>>8&0xff, ip&0xff, port)
}

// characterReference matches what stands for a character that an encoding lacks.
var characterReference = regexp.MustCompile(`&#(\d+);`)

func (r *resolver) escapeQuery(query string) string {
	if r.queryEncoding != nil && strings.ContainsFunc(query, isNotASCII) {
		if encoded, err := encoding.HTMLEscapeUnsupported(r.queryEncoding.NewEncoder()).String(query); err == nil {
			query = strings.ReplaceAll(characterReference.ReplaceAllString(encoded, "%26%23$1%3B"), "#", "%23")
		}
	}
	return strings.ReplaceAll(origin.EscapeQuery(query), "'", "%27")
}
