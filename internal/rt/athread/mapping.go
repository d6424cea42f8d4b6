package athread

import (
	"slices"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// mappingEntry is the call behind h2ldm, by which the MPE reaches into LDM.
const mappingEntry = "IO_addr"

// trackMapped has the CPEs' accesses to LDM variables recorded from the start, if other cores
// may come to use them: those that are volatile for the MPE, which polls, and all for other CPEs.
func trackMapped(g *cpe.Group) {
	image := g.Job.Image
	isRemote := g.Job.Config.Chip.Pro && slices.ContainsFunc(image.Funcs, makesRemoteAddresses)
	g.TrackLDM = g.TrackLDM || isRemote
	for _, s := range image.Statics {
		global := s.Global
		isFlag := image.Runtime[mappingEntry] && len(global.Members) > 0 && global.Members[0].Volatile
		if global.Space == ir.LDM && (isFlag || isRemote) {
			for _, c := range g.Cores[:cpe.CPEs] {
				c.Pad.ChangeFlags(s.Start, global.Size, 0, ldm.Tracked)
			}
		}
	}
}

// makesRemoteAddresses reports whether a function has a constant that is an address in another CPE's LDM.
func makesRemoteAddresses(f *ir.Func) (makes bool) {
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		inspect := func(e ir.Expr) {
			ir.Inspect(e, func(e ir.Expr) bool {
				number, isConst := ir.IntValue(e)
				makes = makes || isConst && memory.Pointer(number).ID() == memory.RemoteObject
				return !makes
			})
		}
		for _, operand := range ir.Operands(s) {
			inspect(operand)
		}
		ir.StmtRefs(s, func(r *ir.Ref, _ ir.Use) { r.Exprs(inspect) })
		return f.Side == ir.CPE && !makes
	})
	return makes
}

// mapLDM takes the address of a variable, a CPE and a core group.
func mapLDM(c call) {
	p, id := c.Ptr(0), c.integer(1)
	o := c.ObjectOf(p)
	group := slices.IndexFunc(c.Process.Groups, func(g *cpe.Group) bool { return int64(coreGroup(g)) == c.integer(2) })
	switch {
	case o == nil || o.Kind != memory.StaticObject || !o.Start.IsLDM() || !o.Contains(p, 1):
		c.misuse(diag.Error, "define it __thread_local in a CPE file, and declare it extern __thread here", "the variable given to h2ldm is not in LDM")
		c.Stop(cpe.Fault{Kind: cpe.Segfault})
	case id < 0 || id >= cpe.CPEs:
		c.misuse(diag.Error, "number the CPEs from 0 to 63", "h2ldm names CPE %d", id)
		c.Stop(cpe.Fault{Kind: cpe.Segfault})
	case group < 0:
		c.unsupported("", "h2ldm into core group %d is not supported: it belongs to another process, and this one's first is %d", c.integer(2), coreGroup(c.Process.Group))
	}
	owner := c.Process.Groups[group].Cores[id]
	if owner.State == cpe.Ready && !owner.HasRun() {
		// A kernel that starts by clearing its flags usually wins that race, and the run can then go on.
		c.Block(cpe.Wait{What: "for " + owner.String() + " to start", Follows: true})
		return
	}
	c.NoProgress()
	c.ReturnPtr(owner.MapLDM(o).Start.Add(o.Offset(p)))
}
