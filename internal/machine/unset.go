package machine

import (
	"encoding/binary"
	"fmt"
	"math"

	"swsim/internal/diag"
	"swsim/internal/source"
)

// An Origin is where an unset value comes from.
type Origin struct {
	Name string // of the variable, or ""
	Pos  source.Pos
	How  string // completes "NAME is ...": "declared here"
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

func isUnsetWord(word uint32) bool { return word&^(MaxOrigins-1) == unsetPrefix }

// OriginID returns the number of an origin.
func (c *Core) OriginID(o Origin) OriginID {
	c.Exclusive()
	job := c.Job
	id, known := job.originIDs[o]
	if !known {
		if len(job.origins) < MaxOrigins {
			job.origins = append(job.origins, o)
		}
		id = OriginID(len(job.origins) - 1)
		job.originIDs[o] = id
	}
	return id
}

// MakeUnset fills local memory with an unset value, and sets its flags to Unset.
func (c *Core) MakeUnset(p Pointer, size int64, origin OriginID) {
	c.fillUnset(c.Place(p), size, origin)
	c.ChangeFlags(p, size, StoreClears, Unset)
}

func (m *Machine) fillUnset(place uint32, size int64, origin OriginID) {
	data := m.Memory[place:][:size]
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], uint64(UnsetWord(origin))*(1<<32+1))
	repeatBytes(data, copy(data, word[place&3:][:4]))
}

func (c *Core) wordOrigin(word uint32) OriginID {
	if id := word & (MaxOrigins - 1); isUnsetWord(word) {
		if c.Exclusive(); int(id) < len(c.origins) {
			return OriginID(id)
		}
	}
	return 0
}

// FloatOrigin returns the origin of x if it is an unset value, or else 0.
func (c *Core) FloatOrigin(x float64) OriginID {
	bits := math.Float64bits(x) &^ (1 << 63)
	if !math.IsNaN(x) {
		return 0
	}
	if id := c.wordOrigin(uint32(bits >> 32)); id != 0 {
		return id
	}
	return c.wordOrigin(0x7f80_0000 | uint32(bits>>29)&(1<<23-1)) // it was a float32
}

// IntOrigin returns the origin of n if it is an unset value that was moved to
// main memory, or else 0.
func (c *Core) IntOrigin(n int64) OriginID {
	if high := uint32(n >> 32); !c.leakedUnset.Load() || high != 0 && high != uint32(n) {
		return 0
	}
	return c.wordOrigin(uint32(n))
}

// LeakUnset notes that unset bytes are being moved to main memory.
func (m *Machine) LeakUnset() {
	if !m.leakedUnset.Load() { // a store would take the line from the other host cores
		m.leakedUnset.Store(true)
	}
}

// OriginAt returns the origin of the first unset byte in local memory, or 0.
func (c *Core) OriginAt(p Pointer, size int64) OriginID {
	for i, flags := range c.Shadow(p, size) {
		if Flags(flags)&Unset == 0 {
			continue
		}
		if id := c.wordOrigin(word(c.Memory[c.Place(p.Add(int64(i)))&^3:])); id != 0 {
			return id
		}
		if c.lastUnset != 0 {
			return c.lastUnset // it was computed from another unset value
		}
		origin := Origin{How: "only partly set"}
		if o := c.ObjectOf(p); o != nil {
			origin.Name, origin.Pos = o.Name, o.Pos
		}
		return c.OriginID(origin)
	}
	return 0
}

// UseUnset reports that a value from origin decides something, such as "the
// output". It does nothing if origin is 0.
func (c *Core) UseUnset(id OriginID, what string) {
	if id == 0 {
		return
	}
	if c.Exclusive(); int(id) >= len(c.origins) || c.origins[id].Reported {
		return
	}
	origin := c.origins[id]
	c.usedUnset = c.Pos()
	name, whole := origin.Name, origin.Name
	if name == "" {
		name, whole = "memory", "the memory"
	}
	f := diag.Finding{Code: diag.Uninitialized, Variable: origin.Name,
		Message: fmt.Sprintf("an unset value from %s decides %s", name, what),
		Fix:     fmt.Sprintf("give %s a value before it is read", whole)}
	if origin.Pos.IsValid() {
		f.Related = []diag.Related{{Pos: origin.Pos, Message: fmt.Sprintf("%s is %s", name, origin.How)}}
	}
	c.Report(f)
}
