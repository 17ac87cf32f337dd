package fetch

import (
	"context"
	"time"
)

// A Store holds what the Clients of one crawler share: copies of robots.txt, and
// whose turn it is. Its methods must be safe for concurrent use and must return
// when their context ends.
//
// A Client copes with a Store that fails. It downloads for itself, and refuses
// with [ErrStore] only those requests that it would have had to pace.
type Store interface {
	// Load returns the entry last saved under key. If there is none, or it has
	// expired or cannot be read, Load returns nil and no error.
	Load(ctx context.Context, key Key) (*Entry, error)

	// Save keeps e for at most ttl. No one changes e afterwards.
	Save(ctx context.Context, key Key, e *Entry, ttl time.Duration) error

	// Claim gives a turn to holder for the time d and returns 0, or, if another
	// holder has the turn, changes nothing and returns how long that will last.
	// It does so atomically, by the Store's own clock.
	//
	// A turn lasts for the d with which it was claimed, but no longer than the d
	// of whoever asks, so a site that shortens its delay is heeded at once. The
	// holder of a turn may claim it again, which starts it anew.
	Claim(ctx context.Context, key Key, turn Turn, holder string, d time.Duration) (wait time.Duration, err error)

	// Release ends the turn if holder has it.
	Release(ctx context.Context, key Key, turn Turn, holder string) error
}

// A Key names what one crawler knows of one site. Crawlers do not share copies,
// since a site may answer each of them differently.
type Key struct {
	Crawler string // the name from Config.Agent, in lower case
	Origin  string // such as "https://example.com:8443"
}

// A Turn is something that only one Client at a time may do for a [Key].
type Turn uint8

// The turns.
const (
	DownloadTurn Turn = iota // to download the robots.txt
	RequestTurn              // to send a request; it lasts for the site's delay
)

// An Entry is the last good answer for a robots.txt and any failure since.
// Either may be missing, but not both.
type Entry struct {
	Copy    *Copy
	Failure *Failure
}

// A Copy is a response as it was received, after redirects and decompression.
type Copy struct {
	URL       string    // where it came from in the end
	Status    int       // 2xx or 4xx
	Fetched   time.Time // when it was last received or revalidated
	Body      []byte    // empty unless Status is 2xx
	Truncated bool      // the body went on

	// The values of these headers.
	ETag, LastModified, CacheControl string
}

// A Failure is the latest of some downloads in a row that gave no [Copy].
type Failure struct {
	Count   int // in a row
	Status  int // the HTTP status, or 0
	Cause   string
	At      time.Time
	RetryAt time.Time
}
