package lower

import (
	"slices"

	"swsim/internal/diag"
	"swsim/internal/ir"
)

// An internal procedure is first lowered with its host's own variables. A closure
// then replaces them: those of the main program become static, and those of any
// other host become extra arguments.
type closure struct {
	f        *function
	cloner   ir.Cloner
	standIns map[*ir.Var]*ir.Var
	captured []*ir.Var // the host's variables, in the order of the extra parameters
}

// A callSite is a call of an internal procedure, from the host if caller is nil.
type callSite struct {
	call           *ir.Call
	caller, callee *closure
	passed         int
}

func (f *function) internalProcedures() {
	children := f.owner.Children
	if len(children) > 0 && f.proc != nil && f.proc.Entry != nil {
		f.diags.Errorf(diag.Unsupported, f.proc.Entry.Pos, "an entry in a procedure that contains others is not supported")
		return
	}
	var closures []*closure
	byName := map[string]*closure{}
	for _, child := range children {
		if f.host != nil || len(child.Entries) != 1 {
			f.diags.Errorf(diag.Compile, child.Unit.Pos, "an internal procedure cannot be inside another, or have an entry")
			continue
		}
		c := newClosure(f.procedure(child, child.Entries[0], f))
		closures, byName[c.f.fn.Name] = append(closures, c), c
	}
	sites := callSites(f.fn, nil, byName)
	for _, c := range closures {
		sites = append(sites, callSites(c.f.fn, c, byName)...)
	}
	// Passing a variable on makes the caller capture it too.
	for changed := true; changed; {
		changed = false
		for _, site := range sites {
			changed = site.passCaptured() || changed
		}
	}
	f.checkAddressed(closures)
	for _, c := range closures {
		c.f.checkAddressed(closures)
	}
}

func (f *function) checkAddressed(closures []*closure) {
	for _, c := range closures {
		if ref := f.addressed[c.f.fn.Name]; ref != nil && len(c.captured) > 0 {
			f.diags.Errorf(diag.Unsupported, ref.Pos(),
				"passing the internal procedure %s, which uses variables of its host, is not supported", ref.Symbol.Name)
		}
	}
}

func newClosure(f *function) *closure {
	c := &closure{f: f, standIns: map[*ir.Var]*ir.Var{}}
	c.cloner.MapVar = c.standIn
	own := slices.Concat(f.fn.Params, f.fn.Vars)
	for _, v := range own {
		c.standIns[v] = v
	}
	for _, v := range own {
		if v.Storage == ir.Based {
			c.cloner.Redeclare(v, v)
		}
	}
	f.fn.Body = c.cloner.Body(f.fn.Body)
	return c
}

// unchanging reports whether a variable of the host can be passed by value.
func unchanging(v *ir.Var) bool {
	return v.Role == ir.Temporary && v.Type.Scalar() != ir.Void && len(v.Dims) == 0
}

// standIn returns the variable through which the closure reaches v.
func (c *closure) standIn(v *ir.Var) *ir.Var {
	if known := c.standIns[v]; known != nil {
		return known
	}
	f, local := c.f, new(ir.Var)
	switch {
	case v.Storage == ir.Static:
		local = v
	case v.Storage == ir.Based:
		c.cloner.Redeclare(local, v)
	case f.host.proc == nil:
		local = f.makeStatic(v)
	case unchanging(v):
		c.captured, c.standIns[v] = append(c.captured, v), f.newParam(v.Type.Scalar())
		return c.standIns[v]
	default:
		*local = *v
		c.captured, local.Storage, local.Addr = append(c.captured, v), ir.Based, ir.Get(f.newParam(ir.Ptr))
	}
	c.standIns[v], f.fn.Vars = local, append(f.fn.Vars, local)
	return local
}

func (u *unit) makeStatic(v *ir.Var) *ir.Var {
	size, _ := v.ConstSize()
	v.Storage, v.Role = ir.Static, ir.Local
	v.Global = u.addGlobal(&ir.Global{
		Name: "var.main." + v.Name, Display: v.Name, Pos: v.Pos, Linkage: ir.Internal,
		Size: size, Align: v.Type.Align, Members: []*ir.Var{v},
	})
	return v
}

func callSites(fn *ir.Func, caller *closure, byName map[string]*closure) (sites []*callSite) {
	ir.Walk(fn.Body, func(s ir.Stmt) bool {
		if call, ok := s.(*ir.Call); ok && byName[call.Func] != nil {
			sites = append(sites, &callSite{call: call, caller: caller, callee: byName[call.Func]})
		}
		return true
	})
	return sites
}

// passCaptured adds the extra arguments that the call lacks, and reports whether there were any.
func (s *callSite) passCaptured() bool {
	missing := s.callee.captured[s.passed:]
	for _, v := range missing {
		here := v
		if s.caller != nil {
			here = s.caller.standIn(v)
		}
		arg := addressOf(ir.VarRef(here, s.call.Pos))
		if unchanging(v) {
			arg = ir.Get(here)
		}
		s.call.Args = append(s.call.Args, arg)
	}
	s.passed += len(missing)
	return len(missing) > 0
}
