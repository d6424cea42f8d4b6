package athread

import (
	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// mappingEntry is the call behind h2ldm, by which the MPE reaches into LDM.
const mappingEntry = "IO_addr"

type mappingKey struct {
	variable *memory.Object
	cpe      int64
}

// trackFlags has the CPEs' accesses to volatile LDM variables recorded from the
// start, because the MPE may come to poll them.
func trackFlags(g *cpe.Group) {
	for _, s := range g.Job.Image.Statics {
		if global := s.Global; global.Space == ir.LDM && len(global.Members) > 0 && global.Members[0].Volatile {
			for _, c := range g.Cores[:cpe.CPEs] {
				c.Pad.ChangeFlags(s.Start, global.Size, 0, ldm.Tracked)
			}
		}
	}
}

// mapLDM takes the address of a variable, a CPE and a core group.
func mapLDM(c call) {
	p, s := c.Ptr(0), threadsOf(c.Group)
	key := mappingKey{c.ObjectOf(p), c.integer(1)}
	switch o := key.variable; {
	case o == nil || o.Kind != memory.StaticObject || !o.Start.IsLDM() || !o.Contains(p, 1):
		c.misuse(diag.Error, "define it __thread_local in a CPE file, and declare it extern __thread here", "the variable given to h2ldm is not in LDM")
		c.Stop(cpe.Fault{Kind: cpe.Segfault})
	case key.cpe < 0 || key.cpe >= cpe.CPEs:
		c.misuse(diag.Error, "number the CPEs from 0 to 63", "h2ldm names CPE %d", key.cpe)
		c.Stop(cpe.Fault{Kind: cpe.Segfault})
	case c.integer(2) != int64(coreGroup(c.Group)):
		c.unsupported("", "h2ldm into core group %d is not supported: this process drives core group %d only", c.integer(2), coreGroup(c.Group))
	}
	if s.mappings == nil {
		s.mappings = map[mappingKey]*memory.Object{}
	}
	if s.mappings[key] == nil {
		s.mappings[key] = c.Group.MapLDM(c.Group.Cores[key.cpe], key.variable)
	}
	c.NoProgress()
	c.ReturnPtr(s.mappings[key].Start.Add(key.variable.Offset(p)))
}
