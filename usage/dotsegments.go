package usage

import (
	"slices"

	"github.com/robots/robots/internal/origin"
	"github.com/robots/robots/internal/statement"
)

// A server may answer "/open/../p" with the document at "/p". Such a URL is checked
// once as it is written and once as it is resolved. A no to either path counts, and a
// yes needs both.

// check is [Check] with the problems that the caller has already found.
func check(in Input, problems []Problem) Result {
	path := in.URL
	if _, afterHost, absolute := origin.Split(in.URL); absolute {
		path = afterHost
	}
	result := checkPath(in, path, problems)
	for _, resolved := range origin.Resolved(path) {
		result.restrict(checkPath(in, resolved, problems))
	}
	return result
}

// levelsByStrictness starts with the level that is consent.
var levelsByStrictness = []UseLevel{Full, "", Reference, Immediate}

// restrict combines r with the result for another spelling of the same URL. Where that
// has the stricter answer for a use, r takes the answer and its evidence.
func (r *Result) restrict(other Result) {
	for _, use := range uses {
		own, theirs := statement.Answer(*r.answer(use)), statement.Answer(*other.answer(use))
		if statement.Both(own, theirs) == own {
			continue
		}
		*r.answer(use) = *other.answer(use)
		r.Evidence = slices.DeleteFunc(r.Evidence, func(e Evidence) bool { return e.Use == use })
		for _, e := range other.Evidence {
			if e.Use == use {
				r.Evidence = append(r.Evidence, e)
			}
		}
		if use == Training {
			r.Policies = other.Policies
		}
	}
	if slices.Index(levelsByStrictness, other.UseLevel) > slices.Index(levelsByStrictness, r.UseLevel) {
		r.UseLevel = other.UseLevel
	}
	for _, p := range other.Problems {
		if !slices.Contains(r.Problems, p) {
			r.Problems = append(r.Problems, p)
		}
	}
}
