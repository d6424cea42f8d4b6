package dma

import (
	"fmt"
	"math"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// A length that counts elements, and not bytes, makes a legal transfer that is too short. This file
// finds it from what all the transfers of one site have in common.

// A usage sums up the transfers that a CPE has started at one site.
type usage struct {
	site   *exe.Site
	op     Op
	size   int64 // of the longest, which the rest describes
	buffer string
	room   int64 // in the buffer, from where the transfer starts
	// local and target are where the buffer, and the object that receives the data, are declared or allocated.
	local, target source.Pos
	// unsent is the bytes of results that a put would send if size counted elements, or 0.
	unsent int64
	// In main memory: where the first and the last transfer start, and the least step between two.
	first, last, step int64
}

// usageOf returns the record of a site, which is new if its size is 0.
func (l *lane) usageOf(site *exe.Site) *usage {
	hint := &l.usageHints[site.ID%uint32(len(l.usageHints))]
	if int(*hint) >= len(l.usages) || l.usages[*hint].site != site {
		i := slices.IndexFunc(l.usages, func(u usage) bool { return u.site == site })
		if i < 0 {
			i = len(l.usages)
			l.usages = append(l.usages, usage{site: site, step: math.MaxInt64})
		}
		*hint = int32(i)
	}
	return &l.usages[*hint]
}

// noteLength follows the checks of a new transfer. Only one that is longer than all before it takes any time.
func (l *lane) noteLength(c *cpe.Core, t *Transfer, buffer memory.Pointer) {
	u := l.usageOf(t.Site)
	at := t.Memory.Addr()
	if u.size == 0 {
		u.first = at
	} else if at != u.last {
		u.step = min(u.step, max(at-u.last, u.last-at))
	}
	u.last = at
	if t.Size > u.size {
		u.describe(c, t, buffer)
	}
}

func (u *usage) describe(c *cpe.Core, t *Transfer, buffer memory.Pointer) {
	u.op = t.Op
	u.size = t.Size
	u.unsent = 0
	o := c.ObjectOf(buffer)
	if o == nil || t.piece != 0 {
		return
	}
	u.buffer = o.String()
	u.room = c.Room(buffer)
	u.local = o.Pos
	u.target = o.Pos
	element := elementSize(o, buffer)
	if element != 0 && t.Size%element != 0 && (t.Remote || elementSize(t.object, t.Memory) == element) {
		c.Report(diag.Finding{Code: diag.DMADescriptor, Severity: diag.Warning, Variable: o.Name,
			Message: fmt.Sprintf("this transfer of %d bytes ends inside an element of %s, which has %d", t.Size, o, element),
			Details: []string{"this assumes that both arrays hold the type that they are declared with"},
			Fix:     "give the length in bytes, not in elements"})
	}
	if t.Op == Put && t.object != nil {
		u.target = t.object.Pos
		u.unsent = unsentResults(c, o, buffer, t.Size)
	}
}

// elementSize returns that of the array of numbers at p, or 0 if none is declared there.
func elementSize(o *memory.Object, p memory.Pointer) int64 {
	if o == nil {
		return 0
	}
	v := o.Member(o.Offset(p))
	if v == nil || len(v.Dims) == 0 || v.Type.Element().Scalar() == ir.Void {
		return 0
	}
	return v.Type.Element().Size
}

// unsentResults returns the size of the buffer or row at p, if that has as many elements as a put
// has bytes, and its second half holds results too. Otherwise it returns 0.
func unsentResults(c *cpe.Core, o *memory.Object, p memory.Pointer, size int64) int64 {
	room, element := c.Room(p), elementSize(o, p)
	if o.Kind == memory.LDMHeapObject && (room == 4*size || room == 8*size) {
		element = room / size
	}
	whole := size * element
	if element < 4 || size <= element || whole > room {
		return 0
	}
	hasRowOfThatSize := func(d ir.Dim) bool {
		stride, _ := ir.IntValue(d.Stride)
		return stride == whole
	}
	if v := o.Member(o.Offset(p)); whole != room && !slices.ContainsFunc(v.Dims, hasRowOfThatSize) {
		return 0
	}
	rest := p.Add(whole / 2)
	if c.Pad.FlagsIn(rest, whole/2)&ldm.Unset != 0 || slices.Max(c.Raw(rest, whole/2)) == 0 {
		return 0
	}
	return whole
}

// ReportShortPuts follows the end of a program. It reports each put that has always left most of its results
// behind, with room for them in main memory, if no other put sends from that buffer.
func ReportShortPuts(group *cpe.Group) {
	g := engineOf(group)
	judged := map[*exe.Site]bool{}
	for id := range g.lanes {
		for _, u := range g.lanes[id].usages {
			if u.unsent == 0 || judged[u.site] {
				continue
			}
			judged[u.site] = true
			if g.alwaysLeavesGaps(u) {
				group.Cores[id].Report(diag.Finding{Code: diag.DMADescriptor, Severity: diag.Warning, Pos: u.site.Pos, Routine: u.site.Func.Display,
					Message: fmt.Sprintf("this put sends %d of the %d bytes of results in %s, and no other sends the rest", u.size, u.unsent, u.buffer),
					Details: []string{fmt.Sprintf("they are %d elements; this assumes that the length is meant to cover them", u.size)},
					Fix:     "give the length in bytes, not in elements"})
			}
		}
	}
}

func (g *engine) alwaysLeavesGaps(put usage) bool {
	var starts []int64
	step := int64(math.MaxInt64)
	for id := range g.lanes {
		for _, u := range g.lanes[id].usages {
			if u.site == put.site && u.size <= put.size {
				starts = append(starts, u.first)
				step = min(step, u.step)
			} else if u.site == put.site || u.op == Put && u.local == put.local {
				return false
			}
		}
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	for i := range starts[1:] {
		step = min(step, starts[i+1]-starts[i])
	}
	return put.unsent <= step && step != math.MaxInt64
}

// blameLength gives the use of an unset value a note at a transfer that has filled only the start of its object.
func blameLength(c *cpe.Core, use *diag.Finding) {
	if use.Code != diag.Uninitialized || use.Severity != diag.Error || len(use.Related) != 1 {
		return
	}
	const leastElement = 4
	lanes := engineOf(c.Group).lanes[:]
	if !c.IsMPE() { // the others may or may not have run yet
		lanes = lanes[c.ID:][:1]
	}
	for id := range lanes {
		for _, u := range lanes[id].usages {
			if u.target == use.Related[0].Pos && u.size*leastElement <= u.room {
				use.Related = append(use.Related, diag.Related{Pos: u.site.Pos,
					Message: fmt.Sprintf("this transfer moves only %d of the %d bytes of %s", u.size, u.room, u.buffer)})
				use.Fix = "give the length of the transfer in bytes, not in elements; or " + use.Fix
				return
			}
		}
	}
}
