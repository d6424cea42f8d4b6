package accrt

import (
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/machine"
)

// An extent is the bytes of an object that one area of a region covers.
type extent struct {
	abi.Area
	object     *machine.Object
	start, end int64
	apart      bool
}

func (x *extent) overlaps(y *extent) bool {
	return x.object == y.object && x.start < y.end && y.start < x.end
}

// peek reports nothing, since the region may never follow the pointer.
func peek(c *machine.Core) {
	r, p := recordOf(c, stateOf(c.Machine).regions), c.Ptr(1)
	if c.Room(p) >= 8 {
		r.holders = append(r.holders, c.ObjectOf(p))
		c.ReturnPtr(machine.Pointer(getInt(c.Raw(p, 8))))
	}
}

// survey finds the objects on which the region cannot race, and returns whether
// its transfers can be left out.
func survey(c *machine.Core) {
	r := recordOf(c, stateOf(c.Machine).regions)
	unknownReads, unknownWrites := r.Reach.UnknownReads, r.Reach.UnknownWrites
	r.extents = r.extents[:0]
	for i, area := range r.Reach.Areas {
		p, size := c.Ptr(2+3*i), c.Int(3+3*i)
		if p.IsNull() {
			continue
		}
		// A pointer made from an integer may lead to any object.
		o := c.ObjectOf(p)
		if o == nil || p == machine.Pointer(p.Addr()) || p.IsLocal() {
			unknownReads, unknownWrites = true, unknownWrites || area.Written
			continue
		}
		x := extent{area, o, 0, o.Size, c.Int(4+3*i) != 0}
		if size >= 0 {
			x.start, x.end = o.Offset(p), o.Offset(p)+size
		}
		r.extents = append(r.extents, x)
		if area.Written && slices.Contains(r.holders, o) { // the region may change its pointers
			unknownReads, unknownWrites = true, true
		}
	}
	r.holders = r.holders[:0]
	const reserve = 1024 // for the kernel's own frame
	pad := &c.Cores[0].Pad
	elides := !unknownWrites && c.Int(1) >= 0 && c.Int(1)+reserve <= pad.Available(pad.Size)
	r.tracked, r.surveyed = r.tracked[:0], !unknownWrites
	r.seesAll = !unknownReads
	for i := range r.extents {
		x := &r.extents[i]
		if !x.Written {
			continue
		}
		shared := unknownReads
		elides = elides && !(x.Copied && unknownReads)
		for j := range r.extents {
			if y := &r.extents[j]; i != j && x.overlaps(y) {
				shared, elides = true, elides && !x.Copied && !y.Copied
			}
		}
		if shared || !x.apart {
			r.tracked = append(r.tracked, x.object)
		}
	}
	if elides {
		c.ReturnInt(1)
	}
}
