package pattern

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"
)

// positions records where each byte stands in a path, as one bit set per byte.
// A piece of a pattern can then be tried at every place at once: take the set
// of places reached so far, keep those that hold the piece's next byte, and
// shift them on by one. For "ab" in "/aab":
//
//	start     01111
//	after a   00110
//	after b   00001
//
// Each byte of a pattern thus costs one step per 64 bytes of the path, whatever
// either holds. An Either byte is two shifts: by one, and by three for its escape.
type positions struct {
	words int      // length of one set; 0 if the sets are not filled
	sets  []uint64 // one for each ASCII byte, one for each escape of eitherBytes, and reached
}

const (
	firstEscapeSet = Either
	reachedSet     = firstEscapeSet + len(eitherBytes)
)

func (ps *positions) set(i int) []uint64 { return ps.sets[i*ps.words:][:ps.words] }

func (ps *positions) fill(text []byte) {
	ps.words = len(text)/64 + 1
	n := (reachedSet + 1) * ps.words
	ps.sets = slices.Grow(ps.sets[:0], n)[:n]
	clear(ps.sets)
	for i, c := range text {
		ps.set(int(c))[i/64] |= 1 << (i % 64)
		if c, ok := unescape(text[i:]); ok {
			if e := strings.IndexByte(eitherBytes, c); e >= 0 {
				ps.set(firstEscapeSet + e)[i/64] |= 1 << (i % 64)
			}
		}
	}
}

// follow returns the places where piece can end if it starts at place from or,
// if floating, anywhere later. The first word of the result is that of from,
// and the result is nil if there is no such place.
func (ps *positions) follow(piece []byte, from int, floating bool) []uint64 {
	first := from / 64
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

	for i := range len(piece) {
		c := piece[i] &^ Either
		raw := ps.set(int(c))[first:][:len(reached)]
		var carry, alive uint64
		if piece[i] == c {
			for w, r := range reached {
				r &= raw[w]
				reached[w], carry = r<<1|carry, r>>63
				alive |= r
			}
		} else {
			escaped := ps.set(firstEscapeSet + strings.IndexByte(eitherBytes, c))[first:][:len(reached)]
			for w, r := range reached {
				r, e := r&raw[w], r&escaped[w]
				reached[w], carry = r<<1|e<<3|carry, r>>63|e>>61
				alive |= r | e
			}
		}
		if alive == 0 {
			return nil
		}
	}
	return reached
}

// trace is matchesRest by way of the path's positions: it matches rest from place at.
func (w *work) trace(rest []byte, at int, anchored bool) bool {
	if w.places.words == 0 {
		w.places.fill(w.text)
	}
	for floating, more := false, true; more; floating = true {
		piece := firstPiece(rest)
		if more = len(piece) < len(rest); more {
			rest = rest[len(piece)+1:]
		}
		last := anchored && !more
		switch {
		case len(piece) == 0 && !last:
		case len(piece) == 1 && piece[0] < Either && floating && !last:
			i := bytes.IndexByte(w.text[at:], piece[0])
			if i < 0 {
				return false
			}
			at += i + 1
		default:
			ends := w.places.follow(piece, at, floating)
			if ends == nil {
				return false
			}
			if last {
				return ends[len(ends)-1]>>(len(w.text)%64)&1 != 0
			}
			i := slices.IndexFunc(ends, func(word uint64) bool { return word != 0 })
			at = (at/64+i)*64 + bits.TrailingZeros64(ends[i])
		}
	}
	return true
}
