package robots

import (
	"fmt"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
)

// A Dialect is a way of reading robots.txt. A crawler should use the default. The
// others tell how a search engine reads a file. docs/dialects.md lists the
// differences.
type Dialect uint8

const (
	// RFC9309 follows the standard, and where that is silent it follows what the
	// site plainly meant. It is the zero value.
	RFC9309 = Dialect(dialect.RFC9309)
	// Google gives the answers of Google's open-source parser.
	Google = Dialect(dialect.Google)
	// Yandex follows Yandex's open-source parser and its help pages.
	Yandex = Dialect(dialect.Yandex)
)

// DialectFor returns the dialect in which a crawler reads robots.txt: [Google]
// for Google's, [Yandex] for Yandex's, and [RFC9309] for any other.
func DialectFor(crawler string) Dialect {
	return Dialect(agent.Lookup(agent.Name(crawler)).Dialect)
}

// String returns "rfc9309", "google" or "yandex".
func (d Dialect) String() string {
	if !d.valid() {
		return fmt.Sprintf("Dialect(%d)", d)
	}
	return dialect.ID(d).Traits().Name
}

func (d Dialect) valid() bool { return dialect.ID(d) < dialect.Count }

// MarshalText returns the dialect's name.
func (d Dialect) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText accepts a dialect's name in any case.
func (d *Dialect) UnmarshalText(text []byte) error {
	for id := range dialect.Count {
		if ascii.EqualFold(text, id.Traits().Name) {
			*d = Dialect(id)
			return nil
		}
	}
	return fmt.Errorf("robots: unknown dialect %q (want rfc9309, google or yandex)", text)
}
