package cpe

import (
	"fmt"
	"math"

	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/ldm"
)

// OriginID returns the number of an origin.
func (c *Core) OriginID(o memory.Origin) memory.OriginID {
	c.Exclusive()
	job := c.Job
	id, known := job.originIDs[o]
	if !known {
		if len(job.origins) < memory.MaxOrigins {
			job.origins = append(job.origins, o)
		}
		id = memory.OriginID(len(job.origins) - 1)
		job.originIDs[o] = id
	}
	return id
}

func (c *Core) wordOrigin(word uint32) memory.OriginID {
	if id := word & (memory.MaxOrigins - 1); memory.IsUnsetWord(word) {
		c.Exclusive()
		if int(id) < len(c.Job.origins) {
			return memory.OriginID(id)
		}
	}
	return 0
}

// FloatOrigin returns the origin of x if it is an unset value, or else 0.
func (c *Core) FloatOrigin(x float64) memory.OriginID {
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
func (c *Core) IntOrigin(n int64) memory.OriginID {
	if high := uint32(n >> 32); !c.Process.leakedUnset.Load() || high != 0 && high != uint32(n) {
		return 0
	}
	return c.wordOrigin(uint32(n))
}

// LeakUnset notes that unset bytes are being moved to main memory.
func (p *Process) LeakUnset() {
	if !p.leakedUnset.Load() { // a store would take the line from the other host cores
		p.leakedUnset.Store(true)
	}
}

// OriginAt returns the origin of the first unset byte in local memory, or 0.
func (c *Core) OriginAt(p memory.Pointer, size int64) memory.OriginID {
	for i, flags := range c.Pad.Shadow(p, size) {
		if ldm.Flags(flags)&ldm.Unset == 0 {
			continue
		}
		if id := c.wordOrigin(word(c.Memory.Bytes[c.Place(p.Add(int64(i)))&^3:])); id != 0 {
			return id
		}
		if c.checks.lastUnset != 0 {
			return c.checks.lastUnset // it was computed from another unset value
		}
		origin := memory.Origin{How: "only partly set"}
		if o := c.ObjectOf(p); o != nil {
			origin.Name = o.Name
			origin.Pos = o.Pos
		}
		return c.OriginID(origin)
	}
	return 0
}

// UseUnset reports that a value from origin decides something, such as "the
// output". It does nothing if origin is 0.
func (c *Core) UseUnset(id memory.OriginID, what string) {
	if id == 0 {
		return
	}
	c.Exclusive()
	if int(id) >= len(c.Job.origins) || c.Job.origins[id].Reported {
		return
	}
	origin := c.Job.origins[id]
	c.checks.usedUnset = c.Pos()
	name, whole := origin.Name, origin.Name
	if name == "" {
		name = "memory"
		whole = "the memory"
	}
	f := diag.Finding{Code: diag.Uninitialized, Reason: origin.Reason, Variable: origin.Name,
		Message: fmt.Sprintf("an unset value from %s decides %s", name, what),
		Fix:     fmt.Sprintf("give %s a value before it is read", whole)}
	if origin.Pos.IsValid() {
		f.Related = []diag.Related{{Pos: origin.Pos, Message: fmt.Sprintf("%s is %s", name, origin.How)}}
	}
	c.Report(f)
}

// copyUnset follows a copy to a place, of bytes with flags of which some are Unset.
func (c *Core) copyUnset(to uint32, flags []byte) {
	if memory.IsLocalPlace(to) {
		c.Pad.CopyUnset(c.Pad.PointerTo(to), flags)
	} else {
		c.Process.LeakUnset()
	}
}
