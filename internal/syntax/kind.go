package syntax

import "github.com/robots/robots/internal/ascii"

// A Kind says what a line is.
type Kind uint8

// The kinds of line. Those after Junk have a key and a value.
const (
	Blank   Kind = iota
	Comment      // nothing but a comment
	Junk         // text that is no record
	Unknown      // a key that is not listed here

	UserAgent
	Allow
	Disallow
	Sitemap
	Host
	CleanParam
	CrawlDelay
	RequestRate
	VisitTime
	ContentSignal
	ContentUsage
)

// spellings holds the keys that are read for each kind, the right one first.
var spellings = [...][]string{
	UserAgent:     {"User-agent", "useragent", "user agent"},
	Allow:         {"Allow"},
	Disallow:      {"Disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"},
	Sitemap:       {"Sitemap", "site-map"},
	Host:          {"Host"},
	CleanParam:    {"Clean-param"},
	CrawlDelay:    {"Crawl-delay"},
	RequestRate:   {"Request-rate"},
	VisitTime:     {"Visit-time"},
	ContentSignal: {"Content-Signal"},
	ContentUsage:  {"Content-Usage"},
}

// byInitial lists the kinds by the first byte of their keys, in lower case.
var byInitial = func() (m [256][]Kind) {
	for k := UserAgent; k <= ContentUsage; k++ {
		c := ascii.Lower(k.Key()[0])
		m[c] = append(m[c], k)
	}
	return m
}()

// Key returns the right spelling of k's key, or "" if k has none.
func (k Kind) Key() string {
	if k <= Unknown {
		return ""
	}
	return spellings[k][0]
}

// KindOf returns the kind that key stands for, or Unknown. With byPrefix, the
// four keys that Google knows may be followed by anything.
func KindOf(key []byte, byPrefix bool) Kind {
	if len(key) == 0 {
		return Unknown
	}
	for _, k := range byInitial[ascii.Lower(key[0])] {
		for _, s := range spellings[k] {
			if (len(key) == len(s) || byPrefix && k <= Sitemap) && ascii.HasPrefixFold(key, s) {
				return k
			}
		}
	}
	return Unknown
}

func mayStartKey(c byte) bool { return byInitial[ascii.Lower(c)] != nil }
