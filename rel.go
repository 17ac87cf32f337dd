package robots

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// A Rel is what the rel attribute of a link says about that one link. It does not
// affect the [Directives] of the page.
type Rel struct {
	NoFollow  bool
	UGC       bool // user-generated content
	Sponsored bool
}

// ParseRel reads the value of a rel attribute, such as "noopener nofollow".
func ParseRel(value string) Rel {
	var rel Rel
	for word := range strings.FieldsFuncSeq(value, isListSeparator) {
		switch ascii.ToLower(word) {
		case "nofollow":
			rel.NoFollow = true
		case "ugc":
			rel.UGC = true
		case "sponsored":
			rel.Sponsored = true
		}
	}
	return rel
}

// Followable reports whether the link has none of the three marks.
func (r Rel) Followable() bool { return r == Rel{} }
