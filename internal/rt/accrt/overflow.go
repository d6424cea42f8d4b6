package accrt

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/ldm"
)

// stackMargin is the room that a suggested tile leaves for the frames of callees.
const stackMargin = 512

// noteOverflow prepares the finding for buffers that do not fit. It is held back
// until the region ends, since more buffers may join them.
func noteOverflow(c *cpe.Core, s *state) {
	c.Serialize()
	buffers := slices.SortedStableFunc(slices.Values(s.holds[c.ID]), func(a, b *buffer) int { return cmp.Compare(b.size, a.size) })
	room := c.Pad.Available(c.StackPointer())
	var total, certain int64
	for _, b := range buffers {
		total += b.size
		if b.Assumption == "" {
			certain += ldm.RoundUp(b.size, ldm.Granule)
		}
		if b.object != nil {
			room += ldm.RoundUp(max(b.size, 1), ldm.Granule)
		}
	}
	cpes := c.Mask()
	if s.running != nil && s.running.order != abi.Cyclic {
		cpes = math.MaxUint64 // this core stands for many, whose local arrays are all alike
	}
	if s.overflow != nil && total <= s.overflowSize {
		s.overflow.CPEs |= cpes
		return
	}
	largest := buffers[0]
	f := &diag.Finding{Code: diag.LDMOverflow, Pos: largest.Directive.In(largest.pos), Variable: largest.Name, CPEs: cpes,
		Routine: largest.Routine, Region: c.Group.Region,
		Message: fmt.Sprintf("the buffers of each CPE need %d bytes, and %d of the %d KB of LDM are free", total, room, c.Pad.Size>>10),
		Fix:     whatFits(buffers, room-max(stackMargin, largest.Stack))}
	for _, b := range buffers {
		f.Details = append(f.Details, fmt.Sprintf("%s(%s): %d bytes, %d%%", b.Clause, b.heldSection(), b.size, 100*b.size/max(total, 1)))
	}
	if i := slices.IndexFunc(buffers, func(b *buffer) bool { return b.Assumption != "" }); i >= 0 && certain <= room {
		f.Severity, f.Details = diag.Warning, append(f.Details, "this assumes that "+buffers[i].Assumption)
	}
	s.overflow, s.overflowSize = f, total
}

func reportOverflow(m *cpe.Group) {
	if s := stateOf(m); s.overflow != nil {
		m.Cores[cpe.MPE].Report(*s.overflow)
		s.overflow = nil
	}
}

func (b *buffer) heldSection() string {
	return b.spell(func(i int) string {
		if held := b.dims[i].held; held.count() != 1 {
			return b.spellRange(held)
		}
		return strconv.FormatInt(b.dims[i].held.lo, 10)
	})
}

// sizeWith returns the buffer's bytes if the loop over index had this tile.
func (b *buffer) sizeWith(index string, tile int64) int64 {
	size := b.size
	for _, d := range b.dims {
		if count := d.held.count(); cmp.Or(d.Index, d.Walker) == index && count > 0 {
			size = size / count * min(count, (tile-1)*d.Step+1+d.Halo)
		}
	}
	return ldm.RoundUp(size, ldm.Granule)
}

// whatFits suggests a tile that fits, or else doing without the first buffer.
func whatFits(buffers []*buffer, room int64) string {
	totalWith := func(index string, tile int64) (total int64) {
		for _, b := range buffers {
			total += b.sizeWith(index, tile)
		}
		return total
	}
	for _, b := range buffers {
		for _, d := range slices.Backward(b.dims) {
			index := cmp.Or(d.Index, d.Walker)
			tile := int64(sort.Search(int(min(d.held.count(), room)), func(n int) bool { return totalWith(index, int64(n+1)) > room }))
			if index != "" && tile > 0 {
				return fmt.Sprintf("tile(%s:%d) would fit, in %d bytes", index, tile, totalWith(index, tile))
			}
		}
	}
	b := buffers[0]
	if b.Clause == directive.Local {
		return fmt.Sprintf("write private(%s) in place of local(%s), which keeps it in main memory, or make it smaller", b.Name, b.Name)
	}
	fix := fmt.Sprintf("take %s out of %s, so that it stays in main memory", b.Name, b.Clause)
	if !b.Stores {
		fix += fmt.Sprintf(", or write cache(%s)", b.Name)
	}
	for _, other := range buffers[1:] {
		room -= ldm.RoundUp(other.size, ldm.Granule)
	}
	if count := room / max(b.ElemSize, 1); count > 0 && len(b.dims) > 0 {
		fix += fmt.Sprintf("; a section of up to %d elements in an inner data construct would fit too", count)
	}
	return fix
}
