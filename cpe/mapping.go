package cpe

import (
	"slices"

	"swsim/internal/memory"
)

// MapLDM returns a main-memory object through which the MPE reaches one CPE's
// copy of a static variable in LDM. Both are the same bytes of linear memory.
func (g *Group) MapLDM(owner *Core, variable *memory.Object) *memory.Object {
	o := g.Memory.Add(&memory.Object{Kind: memory.StaticObject, Start: memory.Pointer(memory.SharedSegment + int64(owner.Place(variable.Start))),
		Size: variable.Size, Name: variable.Name, Pos: variable.Pos, Global: variable.Global})
	g.Process.Watch(o, &mapping{owner.ID, variable})
	g.Process.mappings = append(g.Process.mappings, o)
	return o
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

// A mapping checks the MPE's accesses against those of the CPE that owns the variable.
type mapping struct {
	owner    int
	variable *memory.Object
}

func (w *mapping) Accessed(c *Core, a *Access) bool {
	if a.IsRange || c.Group.started == 0 {
		return a.IsRange
	}
	owner, local := c.Group.Cores[w.owner], *a
	local.Ptr = w.variable.Start.Add(a.Offset())
	local.Object = w.variable
	if a.Site.Polls {
		c.poll(&local, owner, &owner.checks.ldmShadow, local.Ptr.Addr())
	} else {
		c.Fence() // the way to another core's LDM is taken to keep its place among the stores
		c.RecordRemote(owner, &local)
	}
	return true
}
