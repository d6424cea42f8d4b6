package decoder

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// A sieve finds which of up to 64 keywords a line holds, in one pass. It
// looks up each four bytes by their hash, so keywords have at least four.
type sieve struct {
	keywords [][]byte
	starting [1 << sieveBits]uint64 // the keywords whose start has this hash
}

const sieveBits = 12

func sieveHash(window uint32) uint32 { return window * 0x9e3779b1 >> (32 - sieveBits) }

func (s *sieve) add(keyword string) {
	s.starting[sieveHash(binary.BigEndian.Uint32([]byte(keyword)))] |= 1 << len(s.keywords)
	s.keywords = append(s.keywords, []byte(keyword))
}

// hidesKeyword marks the bytes that clean would remove from the middle of a
// keyword: NUL, escape, tab, and parts of the non-breaking and wide spaces.
var hidesKeyword = [256]uint8{0: 1, escape: 1, '\t': 1, 0xa0: 1, 0x80: 1}

// find returns the set of keywords in line, and whether cleaning may show more.
func (s *sieve) find(line []byte) (found uint64, dirty bool) {
	var window uint32
	var hidden uint8
	for i, b := range line {
		window = window<<8 | uint32(b)
		hidden |= hidesKeyword[b]
		if candidates := s.starting[sieveHash(window)]; candidates != 0 && i >= 3 {
			found |= s.confirm(candidates, line[i-3:])
		}
	}
	return found, hidden != 0
}

func (s *sieve) confirm(candidates uint64, text []byte) (found uint64) {
	for ; candidates != 0; candidates &= candidates - 1 {
		if k := bits.TrailingZeros64(candidates); bytes.HasPrefix(text, s.keywords[k]) {
			found |= 1 << k
		}
	}
	return found
}
