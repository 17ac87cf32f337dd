// Package archive answers from saved robots.txt responses. It does no networking.
//
// [Load] reads WARC files and folders, and [Archive.Lookup] gives the file that
// governs a URL. Statuses, bodies and redirects mean what they mean in package fetch,
// except that a firewall's challenge never counts as a missing file.
// A site without a usable capture is unknown, never allowed.
//
// Of several captures of a URL, the newest that tells what the site allows counts,
// whatever their order. So a 503, a firewall's challenge, a body that is cut short, or a
// redirect to a URL that is not in the archive leaves an older capture in force. A
// chain of redirects that ends in a missing file has the date of its oldest response,
// so it does not lift a rule that was seen later.
//
// Firewalls often cause a 401, a 403 or a redirect loop for a short time. As in package
// fetch, such a refusal replaces a file only if it was seen twice, at least an hour apart,
// or if the file is at least 30 days older.
package archive

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/lru"
	"github.com/robots/robots/internal/origin"
)

// ErrUnknown means that the archive does not tell what a site allows.
var ErrUnknown = errors.New("archive: the site is unknown")

var errNoCapture = fmt.Errorf("%w: there is no capture of its robots.txt", ErrUnknown)

// cacheSize limits the memory of the files that are kept parsed.
const cacheSize = 64 << 20

// An Archive holds saved responses in memory, about 1.2 kB for each site. It is safe
// for concurrent use. The zero value knows no site.
type Archive struct {
	histories map[address]history // not changed after Load

	mu     sync.Mutex
	parsed lru.Map[parsedKey, Capture]
}

type parsedKey struct {
	site    address
	dialect robots.Dialect
}

// A Capture is a site's robots.txt and the saved response that it came from.
type Capture struct {
	File   *robots.File // empty if Status is 4xx
	URL    string       // where the response came from, after redirects
	Status int          // 2xx or 4xx
	Date   time.Time    // the WARC-Date, or the modification time of a HOST.txt

	// Oversized reports that the file is larger than [robots.DefaultMaxSize]. The lines
	// before the limit count.
	Oversized bool

	// TooManyRedirects reports that robots.txt redirected in a loop, or more than
	// ten times. That counts as a missing file, so Status is 404.
	TooManyRedirects bool
}

// unknown is the Capture that comes with an error. Its File allows nothing.
var unknown = sync.OnceValue(func() Capture {
	f, _ := robots.ReadResponse(0, nil)
	return Capture{File: f}
})

// Lookup returns the robots.txt that governs rawURL, read in the given dialect. Use
// [robots.DialectFor] to read it as a certain crawler does.
//
// If the site has no usable capture, the error matches [ErrUnknown]. The only other
// error is for an invalid URL. With any error, the File allows nothing.
func (a *Archive) Lookup(rawURL string, dialect robots.Dialect) (Capture, error) {
	site, err := origin.Of(rawURL)
	if err != nil {
		return unknown(), fmt.Errorf("archive: cannot find the site of %.100q: %w", origin.Redact(rawURL), err)
	}
	key := parsedKey{address(site), dialect}
	a.mu.Lock()
	c, ok := a.parsed.Get(key)
	a.mu.Unlock()
	if ok {
		return c, nil
	}
	if a.histories[key.site] == nil {
		return unknown(), errNoCapture
	}

	final := resolver{a.histories, make(map[hop]result)}.resolve(key.site, 0)
	if final.kind == failure {
		return unknown(), fmt.Errorf("%w: %s: %s", ErrUnknown, final.from.url(), final.cause)
	}
	f, _ := robots.Parse(final.file.unpack(), robots.WithDialect(dialect)) // Only the size can be wrong.
	c = Capture{
		File: f, URL: final.from.url(), Status: int(final.status), Date: final.time(),
		Oversized: final.file.size > robots.DefaultMaxSize, TooManyRedirects: final.kind == loop,
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	a.parsed.Set(key, c, len(site)+len(c.URL)+f.Footprint())
	a.parsed.Trim(cacheSize)
	return c, nil
}
