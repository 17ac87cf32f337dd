// Package origin tells which site and path a URL names, escapes it for a request,
// and removes its password for a message. Unlike net/url it accepts any path, because
// sites do link to paths such as "/sale/100%".
package origin

import (
	"errors"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/robots/robots/internal/ascii"
)

// Split cuts an absolute URL after its authority. Neither part is changed, so
// rest is empty or starts with "/", "?" or "#".
func Split(rawURL string) (origin, rest string, ok bool) {
	i := schemeLen(rawURL)
	if i == 0 || !strings.HasPrefix(rawURL[i:], "://") {
		return "", "", false
	}
	i += len("://")
	start := i
	for i < len(rawURL) && !endsAuthority[rawURL[i]] {
		i++
	}
	// Browsers take a backslash for a slash, and other clients do not. So it is not
	// known which page such a URL stands for.
	if i == start || i < len(rawURL) && rawURL[i] == '\\' {
		return "", "", false
	}
	return rawURL[:i], rawURL[i:], true
}

// RequestTarget returns the path and query that net/http sends for u.
func RequestTarget(u *url.URL) string {
	target := u.RequestURI()
	if u.Host != "" && u.Opaque == "" && target[0] != '/' {
		target = "/" + target // as u.String does
	}
	// A "#" in u.RawQuery is sent to the server, so it does not start a fragment.
	return strings.ReplaceAll(target, "#", "%23")
}

// WrittenTarget returns the path and query from which u was parsed, and reports whether
// net/http would send that path in another spelling.
func WrittenTarget(u *url.URL) (target string, differs bool) {
	if !strings.HasPrefix(u.RawPath, "/") || u.Opaque != "" || u.RawPath == u.EscapedPath() {
		return "", false
	}
	path, _ := url.PathUnescape(u.RawPath) // RawPath is out of date if Path has been changed.
	return u.RawPath + strings.TrimPrefix(RequestTarget(u), u.EscapedPath()), path == u.Path
}

var endsAuthority = [256]bool{'/': true, '?': true, '#': true, '\\': true}

// CutScheme returns the scheme of a reference in lower case, or "", and what follows its colon.
func CutScheme(ref string) (scheme, rest string) {
	if n := schemeLen(ref); n > 0 && strings.HasPrefix(ref[n:], ":") {
		return ascii.ToLower(ref[:n]), ref[n+1:]
	}
	return "", ref
}

// schemeLen returns the length of the start of s that may be a scheme.
func schemeLen(s string) int {
	i := 0
	for i < len(s) && isSchemeByte(s[i], i) {
		i++
	}
	return i
}

func isSchemeByte(c byte, i int) bool {
	return ascii.IsLetter(c) || i > 0 && (ascii.IsDigit(c) || c == '+' || c == '-' || c == '.')
}

var defaultPorts = map[string]uint64{"http": 80, "https": 443, "ftp": 21}

// Of returns the origin of rawURL in its canonical spelling, which is the same for
// all URLs with the same scheme, host and port.
func Of(rawURL string) (string, error) {
	raw, _, ok := Split(rawURL)
	if !ok {
		return "", errors.New("not an absolute URL")
	}
	scheme, host, _ := strings.Cut(raw, "://")
	scheme = ascii.ToLower(scheme)
	host = host[strings.LastIndexByte(host, '@')+1:]

	port := ""
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		host, port = host[:i], host[i+1:]
	}
	if port != "" {
		n, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return "", errors.New("invalid port")
		}
		port = ":" + strconv.FormatUint(n, 10)
		if usual, ok := defaultPorts[scheme]; ok && n == usual {
			port = ""
		}
	}
	host, err := canonicalHost(host)
	if err != nil {
		return "", err
	}
	return scheme + "://" + host + port, nil
}

// Host returns the host of rawURL as [Of] spells it, without a port or the brackets
// of an IPv6 address. It returns "" if the URL is not valid.
func Host(rawURL string) string {
	site, _ := Of(rawURL)
	_, host, _ := strings.Cut(site, "://")
	return (&url.URL{Host: host}).Hostname()
}

// BareHost is like [Host], without a leading "www.".
func BareHost(rawURL string) string { return strings.TrimPrefix(Host(rawURL), "www.") }

// HostOfFile returns the HOST of a file that is named HOST.txt or HOST.txt.gz, in lower
// case. It does not check that the host is valid.
func HostOfFile(name string) (host string, ok bool) {
	return strings.CutSuffix(strings.TrimSuffix(ascii.ToLower(name), ".gz"), ".txt")
}

// OfHTTP is like [Of], and refuses any scheme other than http and https.
func OfHTTP(rawURL string) (string, error) {
	site, err := Of(rawURL)
	if err == nil && !strings.HasPrefix(site, "http://") && !strings.HasPrefix(site, "https://") {
		return "", errors.New("the scheme is not http or https")
	}
	return site, err
}

// toASCII maps a name as the WHATWG URL standard does. It permits the underscores and
// hyphens that strict IDNA refuses. The profile is not a package variable, because that
// would put the Unicode tables into every program.
func toASCII(host string) (string, error) {
	return idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
}

// maxHost is far above any name in the DNS. It bounds the Punycode encoder,
// whose time is quadratic.
const maxHost = 1024

var errHost = errors.New("invalid host")

func canonicalHost(host string) (string, error) {
	host, err := url.PathUnescape(host)
	if err != nil || len(host) > maxHost || !utf8.ValidString(host) {
		return "", errHost
	}
	if inner, ok := strings.CutPrefix(host, "["); ok {
		inner, closed := strings.CutSuffix(inner, "]")
		addr, err := netip.ParseAddr(inner)
		if !closed || err != nil || !addr.Is6() || url.QueryEscape(addr.Zone()) != addr.Zone() {
			return "", errHost
		}
		return "[" + strings.Replace(addr.String(), "%", "%25", 1) + "]", nil
	}

	if utf8.RuneCountInString(host) < len(host) {
		host, err = toASCII(host)
		if err != nil {
			return "", errors.Join(errHost, err)
		}
	}
	if host == "" || strings.ContainsFunc(host, forbiddenInHost) {
		return "", errHost
	}
	return ascii.ToLower(host), nil
}

func forbiddenInHost(r rune) bool {
	return r <= ' ' || r >= 0x7f || strings.ContainsRune("\"#%/:<>?@[\\]^`{|}", r)
}
