package athread

import (
	"encoding/binary"
	"fmt"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

func (t table) addHeap() {
	freeSize := func(c call) { c.ReturnInt(c.Pad.Available(c.StackPointer())) }
	allocate := func(c call) { c.allocate(c.size(0)) }
	t.add("ldm_malloc", cpeOnly, allocate)
	t.add("ldm_free", cpeOnly, free)
	t.add("get_allocatable_size", cpeOnly, freeSize)
	t.add("CRTS_pldm_malloc", proCPE, allocate)
	t.add("CRTS_pldm_free", proCPE, free)
	t.add("CRTS_pldm_get_free_size", proCPE, freeSize)
	t.addC("get_allocatable_addr", proCPE, func(c call) { c.ReturnInt(c.Pad.HeapEnd()) })
	t.addC("ldm_malloc_max", proCPE, func(c call) {
		size := max(0, c.StackPointer()-c.Pad.HeapEnd()-stackMargin)
		c.StoreInt(c.Ptr(0), 8, size)
		c.allocate(size)
	})
	t.add("ldm_free_all", proCPE, func(c call) {
		for len(c.Pad.Blocks) > 0 {
			c.Free(c.ObjectOf(blockPointer(c.Pad.Blocks[0])))
		}
	})
}

// stackMargin is what ldm_malloc_max leaves for the frames of later calls.
const stackMargin = 2 << 10

func blockPointer(b ldm.Block) memory.Pointer { return memory.NewPointer(b.Object, b.Addr) }

// size returns an argument that is a size_t or a default INTEGER.
func (c call) size(i int) int64 {
	if c.fortran {
		return c.integer(i)
	}
	return c.Int(i)
}

func (c call) allocate(size int64) {
	if o := c.AllocLDM(size, ""); o != nil {
		c.ReturnPtr(o.Start)
		return
	}
	c.Report(diag.Finding{Code: diag.LDMOverflow, Severity: diag.Note,
		Message: fmt.Sprintf("%s returns NULL on %s: %d bytes are wanted, and %d are free", calleeName(c.Core), c.Core, size, c.Pad.Available(c.StackPointer())),
		Details: []string{fmt.Sprintf("statics %d bytes, heap %d, stack %d", c.Pad.StaticEnd, c.Pad.HeapUsed(), c.Pad.Size-c.StackPointer())},
		Fix:     "work on smaller pieces, and free each block before its kernel returns"})
}

func free(c call) {
	p := c.Ptr(0)
	o := c.ObjectOf(p)
	if c.fortran && (o == nil || o.Kind != memory.LDMHeapObject) {
		p = memory.Pointer(c.LoadInt(p, 8)) // a Cray pointer, rather than what it points to
		o = c.ObjectOf(p)
	}
	f := diag.Finding{Code: diag.LDMAccess, Fix: "free each block once, with the address and size that ldm_malloc had"}
	switch {
	case p.IsNull():
		return
	case o == nil || o.Kind != memory.LDMHeapObject || o.Offset(p) != 0:
		f.Message = fmt.Sprintf("%s frees %#x, which is not the start of a block from ldm_malloc", c.Core, p.Addr())
	case o.Freed:
		f.Message = fmt.Sprintf("%s frees %s a second time", c.Core, o)
		f.Related = []diag.Related{{Pos: o.FreedAt, Message: "it is first freed here"}}
	default:
		size := c.size(1)
		c.Free(o)
		if c.NumArgs() < 2 || ldm.RoundUp(size, ldm.Granule) == ldm.RoundUp(o.Size, ldm.Granule) {
			return
		}
		f.Severity, f.Message = diag.Warning, fmt.Sprintf("%s frees %d bytes of a block of %d: swsim assumes that all of it is freed", c.Core, size, o.Size)
		f.Related = []diag.Related{{Pos: o.Pos, Message: "it is allocated here"}}
	}
	c.Report(f)
}

// softenSharedPointer makes a warning of a race on a shared pointer to LDM that
// suits this CPE as well as the one that stored it. The two pointers differ only
// in their identities, which the hardware does not have.
func softenSharedPointer(c *cpe.Core, f *diag.Finding, a *cpe.Access) {
	if f.Code != diag.Race || a == nil || a.Ptr.IsLocal() || a.Site.Ref == nil || a.Site.Ref.Scalar != ir.Ptr || c.IsMPE() {
		return
	}
	stored := memory.Pointer(binary.LittleEndian.Uint64(c.Raw(a.Ptr, a.Size)))
	if o := c.ObjectAt(stored.Addr()); stored.IsLDM() && o != nil && o.Offset(stored) == 0 {
		f.Severity = diag.Warning
		f.Details = []string{"the pointer is in main memory, one for all CPEs; this works only while they all store the same LDM address"}
		f.Fix = "declare the pointer __thread_local"
	}
}

// noteLeaks points out the blocks that are left when the program has ended.
func noteLeaks(g *cpe.Group) {
	if !g.Process.Exited {
		return
	}
	for _, c := range g.Cores[:cpe.CPEs] {
		for _, block := range c.Pad.Blocks {
			if o := c.ObjectOf(blockPointer(block)); c.State == cpe.Idle {
				c.Report(diag.Finding{Code: diag.LDMOverflow, Severity: diag.Note, Pos: o.Pos,
					Message: fmt.Sprintf("%d bytes of LDM are never freed", o.Size),
					Details: []string{"a block outlives its kernel, so each spawn leaves less for the next"},
					Fix:     "call ldm_free before the kernel returns"})
			}
		}
	}
}
