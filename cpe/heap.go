package cpe

import (
	"cmp"
	"fmt"

	"swsim/internal/diag"
	"swsim/internal/memory"
)

// Malloc allocates size zero bytes of main memory, aligned to 32, at the core's
// position. name may be "". It returns nil where the real machine has no room. Where
// only swsim has none it ends the job, since the program would take the wrong branch.
func (c *Core) Malloc(size int64, name string) *memory.Object { return c.malloc(size, name, 0) }

// MallocUnset is Malloc for a block that starts unset.
func (c *Core) MallocUnset(size int64, name string) *memory.Object {
	return c.malloc(size, name, c.OriginID(memory.Origin{Name: name, Pos: c.Pos(), How: "allocated here, and starts unset", InMain: true}))
}

func (c *Core) malloc(size int64, name string, origin memory.OriginID) *memory.Object {
	room := cmp.Or(c.Job.Config.SharedSize, c.Job.Config.Chip.MainSize)
	if size < 0 || size > room {
		return nil
	}
	c.needIdentity()
	o := c.Memory.AllocateUnset(size, name, c.Pos(), origin)
	if o == nil && room > memory.MaxData && size <= room-memory.MaxData+c.Memory.Unused() {
		c.Trap(diag.Finding{Code: diag.Limit, Variable: name, Fix: "run a smaller problem",
			Message: fmt.Sprintf("there is no room for the %d bytes of %s: swsim holds at most %d MB of data for each rank",
				size, cmp.Or(name, "this block"), memory.MaxData>>20)}, Fault{})
	}
	return o
}

// Free ends the life of a live object from Malloc, or from AllocLDM on this core.
func (c *Core) Free(o *memory.Object) {
	if c.parallel.schedule == Speculative && c.predatesSpeculation(o) {
		c.Serialize() // nothing could bring it back
	}
	c.Exclusive()
	c.control.changes++
	if o.Kind == memory.LDMHeapObject {
		c.Pad.Free(o.Start.Addr())
		c.setStackLimit()
	}
	if o.IsNative {
		c.Process.Native.Release(o)
	}
	c.Process.Remove(o, c.Pos())
}

// AllocLDM allocates size unset bytes on the CPE's LDM heap, or returns nil if
// they do not fit below its stack.
func (c *Core) AllocLDM(size int64, name string) *memory.Object {
	c.Exclusive()
	c.needIdentity()
	block := c.Pad.Alloc(size, c.StackPointer())
	if block == nil {
		return nil
	}
	o := c.Memory.Add(&memory.Object{Kind: memory.LDMHeapObject, Start: memory.Pointer(block.Addr), Size: size, Name: name, Pos: c.Pos(), Owner: c.Number})
	block.Object = o.Start.ID()
	c.setStackLimit()
	c.Pad.MakeUnset(o.Start, size, c.OriginID(memory.Origin{Name: name, Pos: o.Pos, How: "allocated in LDM here"}))
	return o
}

func (c *Core) setStackLimit() {
	if !c.Job.Config.StackInMain {
		c.control.stackLimit = c.Pad.HeapEnd()
	}
}

// needIdentity ends the job if every identity is in use.
func (c *Core) needIdentity() {
	if !c.Memory.HasFreeID() {
		c.Trap(diag.Finding{Code: diag.Limit, Fix: "allocate fewer and larger blocks",
			Message: fmt.Sprintf("swsim holds at most %d blocks for each rank", memory.MaxObjects-memory.FirstStaticObject)}, Fault{})
	}
}
