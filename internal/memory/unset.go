package memory

import (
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
}

// An OriginID is an index of an Origin. 0 is none.
type OriginID uint32

// MaxOrigins is the number of origins that a NaN's payload can name.
const MaxOrigins = 1 << 16

// unsetPrefix starts a quiet NaN both as a float32 and as the high half of a float64.
const unsetPrefix = 0x7ffd_0000

// UnsetWord returns the 4 bytes that fill unset memory.
func UnsetWord(id OriginID) uint32 { return unsetPrefix | uint32(id) }

// IsUnsetWord reports whether 4 bytes are an UnsetWord.
func IsUnsetWord(word uint32) bool { return word&^(MaxOrigins-1) == unsetPrefix }
