package cpe

import (
	"fmt"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/ldm"
)

// MapLDM returns a main-memory object through which other cores reach an object in
// the LDM of a CPE. Both are the same bytes of linear memory.
func (c *Core) MapLDM(variable *memory.Object) *memory.Object {
	p, start := c.Process, memory.SharedSegment+int64(c.Place(variable.Start))
	if o := p.mappingAt(start); o != nil && o.Start.Addr() == start && o.Size == variable.Size && o.Name == variable.Name {
		return o
	}
	o := p.Memory.Add(&memory.Object{Kind: memory.StaticObject, Start: memory.Pointer(start),
		Size: variable.Size, Name: variable.Name, Pos: variable.Pos, Global: variable.Global, Var: variable.Var})
	p.Watch(o, &mapping{c, variable})
	p.mappings = append(p.mappings, o)
	return o
}

// isRemote reports whether an access has the address of another CPE's LDM. That is
// made from an integer, or by adding to a pointer, which changes its identity.
func (c *Core) isRemote(a *Access) bool {
	id := a.Ptr.ID()
	if id < memory.RemoteObject || !a.Ptr.IsLDM() || c.IsMPE() || id != memory.RemoteObject && c.isValid(a) {
		return false
	}
	local := memory.NewPointer(id-memory.RemoteObject, a.Ptr.Addr()%(1<<memory.RemoteShift))
	return id == memory.RemoteObject || c.Room(local) > 0 && a.Ptr.Addr()>>memory.RemoteShift < CPEs
}

// resolveRemote returns the pointer through MapLDM for an address in another CPE's LDM,
// or p if it is no such address.
func (c *Core) resolveRemote(p memory.Pointer) memory.Pointer {
	id, offset := p.Addr()>>memory.RemoteShift, p.Addr()%(1<<memory.RemoteShift)
	if !c.Job.Config.Chip.Pro || c.IsMPE() || id < 0 || id >= CPEs {
		return p
	}
	c.Serialize()
	owner := c.Group.Cores[id]
	variable := owner.ObjectAt(offset)
	if variable == nil {
		c.Trap(diag.Finding{Code: diag.LDMAccess, Message: fmt.Sprintf("%s uses address %#x in the LDM of %s, where that has no variable", c, offset, owner),
			Fix: "use the address of a __thread_local variable, or keep the other CPE in the function that declares it"}, Fault{Kind: LDMFault, Address: offset})
	}
	c.Group.TrackLDM = true
	return owner.MapLDM(variable).Start.Add(offset - variable.Start.Addr())
}

// mappingAt returns the object of MapLDM that holds an address, or nil.
func (p *Process) mappingAt(addr int64) *memory.Object {
	for _, o := range slices.Backward(p.mappings) {
		if o.Contains(memory.Pointer(addr), 1) {
			return o
		}
	}
	return nil
}

// A mapping checks other cores' accesses against those of the CPE that owns the variable.
type mapping struct {
	owner    *Core
	variable *memory.Object
}

func (w *mapping) Accessed(c *Core, a *Access) bool {
	if a.IsRange {
		return true
	}
	owner, local := w.owner, *a
	local.Ptr = w.variable.Start.Add(a.Offset())
	if a.Write {
		owner.Pad.ChangeFlags(local.Ptr, a.Size, ldm.StoreClears, 0)
	}
	if owner.Group.started == 0 {
		return false
	}
	local.Object = w.variable
	if a.Site.Polls {
		c.poll(&local, owner, &owner.checks.ldmShadow, local.Ptr.Addr())
	} else {
		c.Fence() // the way to another core's LDM is taken to keep its place among the stores
		c.RecordRemote(owner, &local)
	}
	return true
}
