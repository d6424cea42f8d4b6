package machine

// Window returns a main-memory object through which the MPE reaches one CPE's
// copy of a static variable in LDM. Both are the same bytes of linear memory.
func (m *Machine) Window(owner *Core, variable *Object) *Object {
	o := m.addObject(&Object{Kind: StaticObject, Start: Pointer(SharedSegment + int64(owner.Place(variable.Start))),
		Size: variable.Size, Name: variable.Name, Pos: variable.Pos, Global: variable.Global})
	m.Watch(o, &window{owner.ID, variable})
	return o
}

// A window checks the MPE's accesses against those of the CPE that owns the variable.
type window struct {
	owner    int
	variable *Object
}

func (w *window) Accessed(c *Core, a *Access) bool {
	if a.Trial || c.started == 0 {
		return a.Trial
	}
	owner, local := c.Cores[w.owner], *a
	local.Ptr, local.Object = w.variable.Start.Add(a.Offset()), w.variable
	if a.Site.Polls {
		c.Race.Observe(c.Thread, &owner.ldmShadow, local.Ptr.Addr())
	} else {
		c.RecordRemote(owner, &local)
	}
	return true
}
