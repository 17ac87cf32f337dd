package robots

import (
	"fmt"

	"github.com/robots/robots/internal/origin"
)

// Locate returns the URL of the robots.txt that governs rawURL. There is one for
// each scheme, host and port (RFC 9309, 2.3). The result is in lower case, with the
// host in Punycode, and without a default port or a user name. All the URLs of a site
// thus give the same string, which can serve as the key of a cache.
//
// Hosts are read as browsers read them, which permits names such as
// "my_shop.example.com" that strict IDNA refuses. A URL without a valid host is
// an error.
func Locate(rawURL string) (string, error) {
	o, err := origin.Of(rawURL)
	if err != nil {
		return "", fmt.Errorf("robots: cannot locate the robots.txt of %.200q: %w", origin.Redact(rawURL), err)
	}
	return o + "/robots.txt", nil
}
