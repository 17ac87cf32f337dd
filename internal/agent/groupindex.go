package agent

import (
	"encoding/binary"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
)

// A GroupIndex lists the crawlers that a file names, and tells which of them have
// the same groups. Tools use it to look at shared rules only once. The zero value is empty.
type GroupIndex struct {
	Names []string // as first spelt, in order

	listed map[string]bool   // the Names, in lower case
	groups map[string][]byte // for each name in lower case, the numbers of its groups
}

// Add records the values of the User-agent lines of the file's group number n.
func (x *GroupIndex) Add(n int, values []string, id dialect.ID) {
	if x.groups == nil {
		x.listed, x.groups = make(map[string]bool), make(map[string][]byte)
	}
	for _, value := range values {
		whole, token := InLine(value, id)
		x.addName(n, whole)
		x.addName(n, token)
	}
}

func (x *GroupIndex) addName(n int, name string) {
	crawler := Name(name)
	if name == "" || crawler != name && !ascii.EqualFold(name, Lookup(crawler).FullName) {
		return // No crawler looks for this name.
	}
	if key := ascii.ToLower(crawler); !x.listed[key] {
		x.listed[key] = true
		x.Names = append(x.Names, crawler)
	}
	key := ascii.ToLower(name)
	list := x.groups[key]
	if list == nil || binary.BigEndian.Uint32(list[len(list)-4:]) != uint32(n) {
		x.groups[key] = binary.BigEndian.AppendUint32(list, uint32(n))
	}
}

// Groups returns a string that is equal for names with the same groups, and empty
// for a name that has none. Pass it the result of Rules.Agent.
func (x *GroupIndex) Groups(name string) string { return string(x.groups[ascii.ToLower(name)]) }
