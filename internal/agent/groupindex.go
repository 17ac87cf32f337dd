package agent

import (
	"encoding/binary"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
)

// A GroupIndex lists the crawlers that a file names, and tells which of them have the
// same groups, so that tools need not look at the same rules once for each. The
// zero value is empty.
type GroupIndex struct {
	Names  []string // as first spelt, in order
	groups map[string][]byte
}

// Add records the values of the User-agent lines of a file's n'th group.
func (r *GroupIndex) Add(n int, values []string, id dialect.ID) {
	if r.groups == nil {
		r.groups = make(map[string][]byte)
	}
	for _, value := range values {
		whole, token := InLine(value, id)
		for _, name := range []string{whole, token} {
			if name == "" || Name(name) != name {
				continue // no crawler can go by it
			}
			key := ascii.ToLower(name)
			list := r.groups[key]
			if list == nil {
				r.Names = append(r.Names, name)
			}
			if list == nil || binary.BigEndian.Uint32(list[len(list)-4:]) != uint32(n) {
				r.groups[key] = binary.BigEndian.AppendUint32(list, uint32(n))
			}
		}
	}
}

// Groups returns a string that is equal for names with the same groups, and empty
// for a name that has none.
func (r *GroupIndex) Groups(name string) string { return string(r.groups[ascii.ToLower(name)]) }
