package pattern

import (
	"strings"

	"github.com/robots/robots/internal/dialect"
)

// scan returns the best rule of s that matches p, whose text is path. It works on
// the rules as written, because compiling them all would cost more than a few
// queries do. Only a rule that might match, and that escaping could change, is compiled.
func scan[T text](s *Set, p *Path, path T) (best Match) {
	t := s.table
	for _, span := range s.spans {
		for i, r := range t.Rules[span.Start:span.End] {
			written := t.Written(r)
			n := 0
			for n < len(written) && n < len(path) && written[n] == path[n] && classes[written[n]] == 0 {
				n++
			}
			if n < len(written) && classes[written[n]] == 0 {
				continue // It differs from the path in an ordinary byte, as most rules do.
			}
			place := span.Start + uint32(i)
			switch {
			case n == len(written) && n > 0:
				best = max(best, newMatch(rankOf(n, r.IsAllow()), place, r.IsAllow()))
			case !cannotMatch(written[n:], path[n:], p.has):
				best = tryRule(t, place, n, p, path, best)
			}
		}
	}
	return best
}

// cannotMatch reports whether it is certain that the rest of a rule, as written, does
// not match the rest of a path. The bytes of the whole path are in has.
func cannotMatch[T text](written string, path T, has byteSet) bool {
	if written != "" && classes[written[0]] == classHigh {
		// Rules in scripts such as Cyrillic are compared with their escapes in the path.
		for ; written != "" && classes[written[0]] == classHigh; written, path = written[1:], path[3:] {
			if c, ok := unescape(path); !ok || c != written[0] {
				return true
			}
		}
		return false
	}
	// A colon or a later "%" may stand for other bytes in the path. A slash may too,
	// but every path has one.
	for i := 0; i < len(written) && classes[written[i]]&^(classStar|classQuery) == 0 && written[i] != ':'; i++ {
		if bitOf[written[i]]&^has != 0 {
			return true
		}
	}
	return false
}

// tryRule returns the greater of best and the Match of the rule at place, if that
// matches p. The first n bytes of the rule are known to equal those of path.
func tryRule[T text](t *Table, place uint32, n int, p *Path, path T, best Match) Match {
	r := t.Rules[place]
	written := t.Written(r)
	if tail, anchored := cutAnchor(written[n:]); isCompiledTail(tail) && written != "" &&
		!t.Dialect.Traits().WildcardsUncounted && p.chargeDirect(len(tail), len(path)) {
		if m := newMatch(rankOf(len(written), r.IsAllow()), place, r.IsAllow()); m > best && matchDirect(tail, anchored, path[n:]) {
			return m
		}
		return best
	}

	if p.OverLimit() || isTooLong(written, len(path)) {
		return best
	}
	s := p.getScratch()
	pat := t.Compile(s.compiled, r)
	s.compiled = pat.Text
	if m := pat.Match(place); m > best && matches(p, path, &pat) {
		return m
	}
	return best
}

// isCompiledTail reports whether tail, as written, is already what matchDirect needs.
func isCompiledTail(tail string) bool {
	if tail != "" && tail[0] != '*' {
		return false
	}
	inQuery := false
	for i := range len(tail) {
		c := tail[i]
		if classes[c]&^(classStar|classQuery) != 0 || inQuery && (c == ':' || c == '/') {
			return false
		}
		inQuery = inQuery || c == '?'
	}
	return true
}

// isTooLong reports whether a rule has more literals than any path of the given
// length could match. It saves compiling rules of megabytes.
func isTooLong(written string, pathLen int) bool {
	longest := len("%41")*pathLen + len("$")
	return len(written) > longest && len(written)-strings.Count(written, "*") > longest
}

// MatchesWritten reports whether a pattern that is not compiled matches p. It reads
// the pattern in the default dialect.
func (p *Path) MatchesWritten(written string) bool {
	s := p.getScratch()
	n := 0
	for n < len(written) && n < len(s.text) && written[n] == s.text[n] && classes[written[n]] == 0 {
		n++
	}
	if n < len(written) && classes[written[n]] == 0 || cannotMatch(written[n:], s.text[n:], p.has) ||
		p.OverLimit() || isTooLong(written, len(s.text)) {
		return false
	}
	pat := Compile(s.compiled, written, false, dialect.RFC9309)
	s.compiled = pat.Text
	return p.Matches(&pat)
}
