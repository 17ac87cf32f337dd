package pathsearch

import (
	"strings"

	"github.com/robots/robots/internal/pattern"
)

// A search looks for a path that matches two given rules, and no rule that
// outranks either of them. There are endless paths, but few need to be tried.
//
// Take any path that meets the goal. Replace each stretch that both rules cover
// with wildcards by one byte, the gap, which no rule contains. The two rules still
// match. Any other rule that matches the new path must cover the gaps with its own
// wildcards, so it matched the old path too. The new path therefore meets the goal
// as well, and it consists only of the literal pieces of the two rules, side by
// side or overlapping. We call such a path a layout. With _ for a gap, the rules
// /a*b and /*c have these:
//
//	/a_b_c_   /a_c_b_
//
// A glob is a pattern in the same notation. It must match a whole path, so /a*b
// is the glob /a_b_, and /a*b$ is /a_b. Every layout is a glob too.

const (
	gap      = 0
	anything = string(rune(gap)) // the glob that matches any text
)

// maxLayout is the length of the longest path after escaping.
const maxLayout = 3 * pattern.MaxPath

func startsWithGap(glob string) bool { return glob != "" && glob[0] == gap }

// startsWithEither reports whether a glob's first byte may be raw or escaped in a path.
func startsWithEither(glob string) bool { return glob != "" && glob[0] >= pattern.Either }

// afterSlash returns what may remain of a glob once a path's first "/" is matched.
func afterSlash(glob string) []string {
	switch {
	case glob[0] == '/':
		return []string{glob[1:]}
	case strings.HasPrefix(glob, anything+"/"):
		return []string{glob[2:], glob}
	}
	return []string{glob}
}

// A walker lists the layouts of two globs by going through both in step. Its
// methods return true if visit has ended the walk.
type walker struct {
	visit  func(layout []byte) (done bool)
	skip   func(prefix []byte) bool // whether to leave out every layout that starts with prefix
	budget *Budget
	layout []byte // the part that is laid so far
}

// walk calls visit for each layout of the globs p and q, until it returns true.
func (w walker) walk(p, q string) {
	w.layout = append(make([]byte, 0, 64), '/')
	for _, restOfP := range afterSlash(p) {
		for _, restOfQ := range afterSlash(q) {
			if w.extend(restOfP, restOfQ) {
				return
			}
		}
	}
}

// extend continues the layout in every way that matches what remains of both globs.
func (w *walker) extend(p, q string) bool {
	if !w.budget.Spend(costStep) || len(w.layout) > maxLayout {
		return false
	}
	// Let p be the glob that has the most to say about the next byte.
	if startsWithGap(p) && !startsWithGap(q) || startsWithEither(q) {
		p, q = q, p
	}
	switch {
	case p == "":
		return (q == "" || q == anything) && w.visit(w.layout)
	case startsWithEither(p):
		return w.addEither(p[0]&^pattern.Either, p[1:], q)
	case !startsWithGap(p):
		return w.addLiteral(p[0], p[1:], q)
	case p == anything && q == anything:
		return w.add(gap, "", "")
	}
	// Both are at a wildcard. A gap can only help, and after it one of them moves on.
	return !w.skips() && (w.add(gap, p[1:], q) || w.add(gap, p, q[1:]))
}

func (w *walker) skips() bool { return w.skip != nil && w.skip(w.layout) }

// add appends c to the layout, continues with p and q, and removes c again.
func (w *walker) add(c byte, p, q string) bool {
	w.layout = append(w.layout, c)
	done := w.extend(p, q)
	w.layout = w.layout[:len(w.layout)-1]
	return done
}

// addEither tries c both raw and escaped. It came just before p.
func (w *walker) addEither(c byte, p, q string) bool {
	if w.skips() {
		return false
	}
	if w.addLiteral(c, p, q) {
		return true
	}
	w.budget.Spend(costCopyByte * len(p))
	return w.extend(string(pattern.AppendEscape(nil, c))+p, q)
}

// addLiteral adds c, which came just before p, in each way that q can match it.
func (w *walker) addLiteral(c byte, p, q string) bool {
	switch {
	case q == "":
		return false
	case startsWithGap(q):
		return w.add(c, p, q) || w.addLiteral(c, p, q[1:])
	case !startsWithEither(q):
		return c == q[0] && w.add(c, p, q[1:])
	case c == '%':
		w.budget.Spend(costCopyByte * len(q))
		escape := pattern.AppendEscape(nil, q[0]&^pattern.Either)
		return w.add(c, p, string(escape[1:])+q[1:])
	}
	return c == q[0]&^pattern.Either && w.add(c, p, q[1:])
}
