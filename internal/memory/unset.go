package memory

import (
	"encoding/binary"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// Unset memory holds a NaN whose payload names its Origin. Arithmetic and transfers carry it along for free.

// An Origin is where an unset value comes from.
type Origin struct {
	Name   string // of the variable, or ""
	Pos    source.Pos
	How    string      // completes "NAME is ...": "declared here"
	Reason diag.Reason // of the finding about a use
	// Reported says that a finding covers these values already, so their use is not another.
	Reported bool
	// InMain marks the variables of the MPE and heap blocks. Main memory has no flags, so there
	// the value itself must go on naming its origin.
	InMain bool
}

// An OriginID is an index of an Origin. 0 is none.
type OriginID uint32

// MaxOrigins is the number of origins that a NaN's payload can name.
const MaxOrigins = 1 << 16

// UnsetPrefix starts a quiet NaN both as a float32 and as the high half of a float64.
const UnsetPrefix = 0x7ffd_0000

// UnsetWord returns the 4 bytes that fill unset memory.
func UnsetWord(id OriginID) uint32 { return UnsetPrefix | uint32(id) }

// IsUnsetWord reports whether 4 bytes are an UnsetWord.
func IsUnsetWord(word uint32) bool { return word&^(MaxOrigins-1) == UnsetPrefix }

// FillUnset fills a range of linear memory with an unset value.
func FillUnset(bytes []byte, place uint32, size int64, origin OriginID) {
	data := bytes[place:][:size]
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], uint64(UnsetWord(origin))*(1<<32+1))
	const chunk = 16 << 10 // which stays in the host's cache while it is copied
	for n := copy(data, word[place&3:][:4]); n < len(data); {
		n += copy(data[n:], data[:min(n, chunk)])
	}
}

// WithWitness returns the bytes to fill for an unset object in main memory. The word past its end
// is never stored to, so it tells an unset integer from a number that happens to have the same bits.
func WithWitness(size int64) int64 { return (size + 4) &^ 3 }
