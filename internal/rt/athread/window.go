package athread

import (
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/machine"
)

// windowEntry is the call behind h2ldm, by which the MPE reaches into LDM.
const windowEntry = "IO_addr"

type windowKey struct {
	variable *machine.Object
	cpe      int64
}

// trackFlags has the CPEs' accesses to volatile LDM variables recorded from the
// start, because the MPE may come to poll them.
func trackFlags(m *machine.Machine) {
	for _, s := range m.Image.Statics {
		if g := s.Global; g.Space == ir.LDM && len(g.Members) > 0 && g.Members[0].Volatile {
			for _, c := range m.Cores[:machine.CPEs] {
				c.ChangeFlags(s.Start, g.Size, 0, machine.Tracked)
			}
		}
	}
}

// openWindow takes the address of a variable, a CPE and a core group.
func openWindow(c call) {
	p, s := c.Ptr(0), threadsOf(c.Machine)
	key := windowKey{c.ObjectOf(p), c.integer(1)}
	switch o := key.variable; {
	case o == nil || o.Kind != machine.StaticObject || !o.Start.IsLDM() || !o.Contains(p, 1):
		c.misuse(diag.Error, "define it __thread_local in a CPE file, and declare it extern __thread here", "the variable given to h2ldm is not in LDM")
		c.Stop(machine.Fault{Kind: machine.Segfault})
	case key.cpe < 0 || key.cpe >= machine.CPEs:
		c.misuse(diag.Error, "number the CPEs from 0 to 63", "h2ldm names CPE %d", key.cpe)
		c.Stop(machine.Fault{Kind: machine.Segfault})
	case c.integer(2) != int64(coreGroup(c.Machine)):
		c.unsupported("", "h2ldm into core group %d is not supported: this process drives core group %d only", c.integer(2), coreGroup(c.Machine))
	}
	if s.windows == nil {
		s.windows = map[windowKey]*machine.Object{}
	}
	if s.windows[key] == nil {
		s.windows[key] = c.Window(c.Cores[key.cpe], key.variable)
	}
	c.Fruitless()
	c.ReturnPtr(s.windows[key].Start.Add(key.variable.Offset(p)))
}
