package dma

import (
	"iter"

	"swsim/cpe"
	"swsim/ldm"
)

// move makes the data arrive, if it has not.
func (g *engine) move(group *cpe.Group, t *Transfer) {
	if t.Moved {
		return
	}
	t.Moved = true
	issuer := group.Cores[t.Issuer]
	switch first := &t.Ends[0]; {
	case t.Remote:
		for i := range t.Ends[1:] {
			copyBetween(group, &t.Ends[1+i], first)
		}
	case t.piece != 0:
		g.deal(group, t)
	case t.Op == Put:
		t.exchange(issuer, issuer.Raw(first.Buffer, first.Size))
	default:
		for i := range t.Ends {
			t.fetch(group, &t.Ends[i])
		}
	}
}

func copyBetween(group *cpe.Group, to, from *End) {
	size := min(to.Size, from.Size)
	source, target := group.Cores[from.CPE], group.Cores[to.CPE]
	copy(target.Raw(to.Buffer, size), source.Raw(from.Buffer, size))
	target.Pad.ChangeFlags(to.Buffer, size, ldm.StoreClears, 0)
	if source.Pad.FlagsIn(from.Buffer, size)&ldm.Unset != 0 {
		target.Pad.CopyUnset(to.Buffer, source.Pad.Shadow(from.Buffer, size))
	}
}

// A run is size bytes at an offset in a transfer's object, and at another in its packed data.
type run struct{ inObject, inData, size int64 }

// runs yields the parts of the transfer that lie inside its object, for size bytes of data.
func (t *Transfer) runs(size int64) iter.Seq[run] {
	return func(yield func(run) bool) {
		if t.object == nil {
			return
		}
		block := t.block()
		at := t.object.Offset(t.Memory)
		end := t.object.Size
		for offset, step := int64(0), block+t.Stride; offset < size; offset, at = offset+block, at+step {
			lo, hi := max(at, 0), min(at+min(block, size-offset), end)
			if lo < hi && !yield(run{lo, offset + lo - at, hi - lo}) {
				return
			}
		}
	}
}

// exchange copies between packed data and main memory, in the transfer's direction.
func (t *Transfer) exchange(issuer *cpe.Core, data []byte) {
	if t.object == nil {
		return
	}
	memory := issuer.Raw(t.object.Start, t.object.Size)
	for r := range t.runs(int64(len(data))) {
		to, from := data[r.inData:][:r.size], memory[r.inObject:][:r.size]
		if t.Op == Put {
			to, from = from, to
		}
		copy(to, from)
	}
}

func (t *Transfer) fetch(group *cpe.Group, e *End) {
	issuer, owner := group.Cores[t.Issuer], group.Cores[e.CPE]
	if !t.inside {
		owner.Pad.MakeUnset(e.Buffer, e.Size, issuer.OriginID(t.excess()))
	}
	t.exchange(issuer, owner.Raw(e.Buffer, e.Size))
	if !t.inside || owner != issuer {
		for r := range t.runs(e.Size) {
			owner.Pad.ChangeFlags(e.Buffer.Add(r.inData), r.size, ldm.StoreClears, 0)
		}
	}
	if t.object != nil && !t.Memory.IsLocal() && cpe.MayHoldUnset(owner.Raw(e.Buffer, e.Size), t.object) {
		for r := range t.runs(e.Size) {
			issuer.FlagUnset(owner, e.Buffer.Add(r.inData), t.object, t.object.Start.Add(r.inObject), r.size)
		}
	}
}

// deal moves the data of a mode that gives the CPEs of a row a piece each in turn.
func (g *engine) deal(group *cpe.Group, t *Transfer) {
	issuer := group.Cores[t.Issuer]
	g.staging = append(g.staging[:0], make([]byte, t.Size)...)
	if t.Op == Get {
		t.exchange(issuer, g.staging)
	}
	for _, e := range t.Ends {
		owner := group.Cores[e.CPE]
		data := owner.Raw(e.Buffer, e.Size)
		for at := int64(0); at < e.Size; at += t.piece {
			mine, packed := data[at:min(at+t.piece, e.Size)], g.staging[at*cpe.Side+int64(e.CPE%cpe.Side)*t.piece:]
			if t.Op == Get {
				copy(mine, packed)
			} else {
				copy(packed, mine)
			}
		}
		if t.Op == Get {
			owner.Pad.ChangeFlags(e.Buffer, e.Size, ldm.StoreClears, 0)
		}
	}
	if t.Op == Put {
		t.exchange(issuer, g.staging)
	}
}
