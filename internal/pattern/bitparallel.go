package pattern

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"
)

// positions records where each byte stands in a path, as one bit set for each byte
// value. A piece of a pattern can then be tried at every position at once, by the
// shift-and method: take the set of positions reached so far, keep those that hold the
// piece's next byte, and shift them on by one. For "ab" in "/aab":
//
//	start     01111
//	after a   00110
//	after b   00001
//
// Each byte of a pattern thus costs one step for each 64 bytes of the path, whatever
// the two contain. An Either byte takes two shifts: by one, and by three for its escape.
type positions struct {
	words int      // the length of one set, or 0 if the sets are not filled
	sets  []uint64 // one for each ASCII byte, one for each escape of eitherBytes, and reachedSet
}

const (
	firstEscapeSet = Either
	reachedSet     = firstEscapeSet + len(eitherBytes)
)

// The work that is counted beside one step for each word of a set; see MaxWork.
const (
	searchWork = 40 // to start on a pattern
	pieceWork  = 15 // to start on a piece
	byteWork   = 5  // to start on a byte of a piece
)

func (ps *positions) set(i int) []uint64 { return ps.sets[i*ps.words:][:ps.words] }

func (ps *positions) fill(path []byte) {
	ps.words = len(path)/64 + 1
	n := (reachedSet + 1) * ps.words
	ps.sets = slices.Grow(ps.sets[:0], n)[:n]
	clear(ps.sets)
	for i, c := range path {
		ps.set(int(c))[i/64] |= 1 << (i % 64)
		if c, ok := unescape(path[i:]); ok {
			if e := strings.IndexByte(eitherBytes, c); e >= 0 {
				ps.set(firstEscapeSet + e)[i/64] |= 1 << (i % 64)
			}
		}
	}
}

// ends returns the set of positions where piece can end if it starts at the position
// from or, if floating is set, anywhere later. The set's first word is the one that
// holds from. It is nil if there is no such position, or if p reaches its work limit.
func (p *Path) ends(piece []byte, from int, floating bool) []uint64 {
	ps, first := &p.scratch.positions, from/64
	reached := ps.set(reachedSet)[first:]
	if floating {
		for i := range reached {
			reached[i] = ^uint64(0)
		}
		reached[0] <<= from % 64
	} else {
		clear(reached)
		reached[0] = 1 << (from % 64)
	}
	p.work += len(reached)

	for _, marked := range piece {
		c := marked &^ Either
		raw := ps.set(int(c))[first:][:len(reached)]
		var carry, alive uint64
		if marked == c {
			for w, r := range reached {
				r &= raw[w]
				reached[w], carry = r<<1|carry, r>>63
				alive |= r
			}
			p.work += byteWork + len(reached)
		} else {
			escaped := ps.set(firstEscapeSet + strings.IndexByte(eitherBytes, c))[first:][:len(reached)]
			for w, r := range reached {
				r, e := r&raw[w], r&escaped[w]
				reached[w], carry = r<<1|e<<3|carry, r>>63|e>>61
				alive |= r | e
			}
			p.work += 2 * (byteWork + len(reached))
		}
		if alive == 0 || p.OverLimit() {
			return nil
		}
	}
	return reached
}

// matchBitParallel reports whether the tail of a pattern matches p from the position at.
func (p *Path) matchBitParallel(tail []byte, anchored bool, at int) bool {
	s := p.getScratch()
	if s.positions.words == 0 {
		s.positions.fill(s.text)
	}
	p.work += searchWork

	// The first piece must stand right after the head. Each later one follows a wildcard.
	for floating := false; !p.OverLimit(); floating = true {
		piece := firstPiece(tail)
		isLast := len(piece) == len(tail)
		if isLast && anchored {
			ends := p.ends(piece, at, floating)
			return ends != nil && ends[len(ends)-1]>>(len(s.text)%64)&1 != 0
		}
		at = p.firstEnd(piece, at, floating)
		if at < 0 || isLast {
			return at >= 0
		}
		tail = tail[len(piece)+1:]
	}
	return false
}

// firstEnd returns the first of the positions that ends describes, or -1.
func (p *Path) firstEnd(piece []byte, from int, floating bool) int {
	if len(piece) == 0 {
		return from
	}
	p.work += pieceWork
	if len(piece) == 1 && piece[0] < Either && floating {
		const bytesPerStep = 32
		rest := p.scratch.text[from:]
		i := bytes.IndexByte(rest, piece[0])
		if i < 0 {
			p.work += len(rest) / bytesPerStep
			return -1
		}
		p.work += i / bytesPerStep
		return from + i + 1
	}
	for i, word := range p.ends(piece, from, floating) {
		if word != 0 {
			return (from/64+i)*64 + bits.TrailingZeros64(word)
		}
	}
	return -1
}
