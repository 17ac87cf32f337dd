package pattern

// The wildcards cut a pattern into pieces, which must occur in the path in order.
// The first position where a piece occurs is always the best one, because it leaves
// the most room for the pieces after it. So no piece is ever searched for twice.

// maxDirectWork bounds the searches that compare a piece with each position in the
// path. They are the fastest on ordinary input, but can take the length of the path
// times the length of the piece. The remaining searches use matchBitParallel.
const maxDirectWork = 100_000

// Matches reports whether pat matches p.
func (p *Path) Matches(pat *Pattern) bool {
	if p.escaped {
		return matches(p, p.scratch.text, pat)
	}
	return matches(p, p.plain, pat)
}

// matches is Matches, where path is the text of p.
func matches[T text](p *Path, path T, pat *Pattern) bool {
	if pat.Rank == 0 || !hasPrefix(path, pat.Text[:pat.Head]) {
		return false
	}
	if pat.headOnly() {
		return true
	}
	tail, anchored := pat.tail()
	if !pat.hasEither && p.reserveDirect(len(tail), len(path)) {
		return matchDirect(tail, anchored, path[pat.Head:])
	}
	return !p.OverLimit() && literalsOf(tail)&^p.has == 0 && p.matchBitParallel(tail, anchored, pat.Head)
}

// reserveDirect tries to count the most work that matchDirect can take on a tail and a
// path of the given lengths. It reports false if that would exceed maxDirectWork.
func (p *Path) reserveDirect(tailLen, pathLen int) bool {
	cost := int64(pathLen) * int64(2+tailLen/8)
	if int64(p.work)+cost > maxDirectWork {
		return false
	}
	p.work += int(cost)
	return true
}

// matchDirect reports whether the tail of a pattern matches the rest of a path. The
// tail is empty or starts with a wildcard, and has no Either byte.
func matchDirect[P, T text](tail P, anchored bool, rest T) bool {
	for len(tail) > 0 {
		piece := firstPiece(tail[1:])
		tail = tail[1+len(piece):]
		if anchored && len(tail) == 0 {
			return len(piece) <= len(rest) && hasPrefix(rest[len(rest)-len(piece):], piece)
		}
		i := indexOf(rest, piece)
		if i < 0 {
			return false
		}
		rest = rest[i+len(piece):]
	}
	return !anchored || len(rest) == 0
}

func hasPrefix[T, P text](s T, prefix P) bool {
	return len(s) >= len(prefix) && string(s[:len(prefix)]) == string(prefix)
}

// indexOf returns the position of the first piece in s, or -1.
func indexOf[T, P text](s T, piece P) int {
	if len(piece) == 0 {
		return 0
	}
	first, last := piece[0], len(s)-len(piece)
	for i := 0; i <= last; i++ {
		if s[i] == first && hasPrefix(s[i:], piece) {
			return i
		}
	}
	return -1
}
