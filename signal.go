package robots

import (
	"cmp"
	"slices"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/dialect"
	"github.com/robots/robots/internal/pattern"
	"github.com/robots/robots/internal/record"
	"github.com/robots/robots/internal/syntax"
)

// A Preference is a site's answer on one use of its content.
type Preference uint8

// The preferences.
const (
	Unstated Preference = iota
	Yes
	No
)

// String returns "unstated", "yes" or "no".
func (p Preference) String() string {
	switch p {
	case Yes:
		return "yes"
	case No:
		return "no"
	default:
		return "unstated"
	}
}

// Signal returns what the Content-Signal and Content-Usage lines of the
// crawler's groups say about one use of the content at path.
//
// The name is the site's own, in any case, and the vocabularies differ: training
// is "ai-train" in Content-Signal and "train-ai" in Content-Usage. Of the lines
// that give the name, the one with the longest matching path decides, and No
// wins a tie. A path that [Rules.Allowed] refuses to read gives No.
func (r *Rules) Signal(name, path string) Preference {
	path, refusal := pathOf(path)
	if refusal != 0 {
		return No
	}
	if len(r.lines) == 0 {
		return Unstated
	}
	var p pattern.Path
	p.Set(path, dialect.RFC9309)
	defer p.Free()

	answer, best := Unstated, uint32(0)
	for _, rec := range r.file.records {
		if rec.kind != syntax.ContentSignal && rec.kind != syntax.ContentUsage || !r.sharesGroup(rec.block) {
			continue
		}
		scope, signals := record.Signals(r.file.table.Slice(rec.value))
		stated := Unstated
		for s := range signals {
			if s.Valid && ascii.EqualFold(s.Name, name) {
				if stated = max(stated, Yes); !s.Yes {
					stated = No
				}
			}
		}
		if stated == Unstated {
			continue
		}
		// No is the one to win a tie, so it takes the rank of an Allow.
		pat := pattern.Compile(nil, cmp.Or(scope, "/"), stated == No, dialect.RFC9309)
		if pat.Rank > best && p.Matches(&pat) {
			answer, best = stated, pat.Rank
		}
	}
	return answer
}

// sharesGroup reports whether a run is in one of the groups of r's crawler.
func (r *Rules) sharesGroup(run int32) bool {
	if run < 0 {
		return false
	}
	agents := r.file.agents
	_, found := slices.BinarySearchFunc(r.lines, agents[run].group, func(i, group int32) int {
		return cmp.Compare(agents[i].group, group)
	})
	return found
}
