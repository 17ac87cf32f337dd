// Package status holds the one table of what an HTTP status says about a
// robots.txt. robots.ReadResponse and package fetch both follow it.
package status

import (
	"fmt"
	"time"

	"github.com/robots/robots/internal/content"
	"github.com/robots/robots/internal/syntax"
)

// A Meaning is what the final response to a request for robots.txt says about the file.
type Meaning uint8

// The meanings.
const (
	// Unsettled means that the response does not tell what the site allows.
	Unsettled Meaning = iota
	// File means that the body is the robots.txt.
	File
	// FileIfRecords means that the body is the robots.txt if it holds at least one
	// known record; see syntax.HasRecord. Otherwise it is like Unsettled.
	FileIfRecords
	// NoFile means that the site has no robots.txt, so everything is allowed.
	NoFile
)

// HasFile reports whether the body may be the robots.txt.
func (m Meaning) HasFile() bool { return m == File || m == FileIfRecords }

// exceptions lists the statuses that do not mean what the rest of their class means.
var exceptions = map[int]Meaning{
	202: FileIfRecords, // Accepted: firewalls send their challenge pages with it.
	206: Unsettled,     // Partial Content: the missing part may forbid more.
	407: Unsettled,     // Proxy Authentication Required: the site was never asked.
	408: Unsettled,     // Request Timeout
	421: Unsettled,     // Misdirected Request
	425: Unsettled,     // Too Early
	429: Unsettled,     // Too Many Requests
}

// Of returns the meaning of a status (RFC 9309, 2.3.1). A redirect is Unsettled,
// because it is not a final response.
func Of(code int) Meaning {
	if meaning, ok := exceptions[code]; ok {
		return meaning
	}
	switch code / 100 {
	case 2:
		return File
	case 4:
		return NoFile
	}
	return Unsettled
}

// Check returns an error if a response, whose body has been read, does not tell what
// the site allows.
func Check(code int, body []byte) error {
	switch meaning, compression := Of(code), content.CompressionOf(body); {
	case meaning == Unsettled:
		return fmt.Errorf("status %d", code)
	case meaning != NoFile && compression != content.Uncompressed:
		return fmt.Errorf("the body is compressed with %s; decompress it first", compression)
	case meaning == FileIfRecords && !syntax.HasRecord(body):
		return fmt.Errorf("status %d, and the body is not a robots.txt", code)
	}
	return nil
}

// IsWhole reports whether a status says that the body is all of a file: 2xx, except 206.
func IsWhole(code int) bool { return code/100 == 2 && code != 206 }

// IsMissing reports whether a status says that there is no such file: 404 or 410.
func IsMissing(code int) bool { return code == 404 || code == 410 }

// IsRefused reports whether a status says that the client may not have a file, which
// leaves open whether there is one: 401, 403 or 451.
func IsRefused(code int) bool { return code == 401 || code == 403 || code == 451 }

// IsDenial reports whether a status says that there is no file, but is also what a
// firewall sends for a short time: 401 or 403.
func IsDenial(code int) bool { return code == 401 || code == 403 }

const (
	// DenialGrace is how long a denial must last before it replaces a file.
	DenialGrace = time.Hour

	// MaxStale is how long a file outlasts failures (RFC 9309, 2.3.1.4).
	MaxStale = 30 * 24 * time.Hour
)
