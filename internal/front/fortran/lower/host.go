package lower

import (
	"slices"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// An internal procedure is first lowered with its host's own variables. A closure
// then replaces them: those of the main program become static, and those of any
// other host become extra arguments.
type closure struct {
	f         *function
	cloner    ir.Cloner
	standIns  map[*ir.Var]*ir.Var
	addressed bool      // it is passed as an argument, or is the target of a pointer
	captured  []*ir.Var // the host's variables, in the order of the extra parameters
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
	for _, user := range append([]*closure{{f: f}}, closures...) {
		for name := range user.f.addressed {
			if c := byName[name]; c != nil {
				c.addressed = true
			}
		}
	}
	// Passing a variable on makes the caller capture it too.
	for changed := true; changed; {
		changed = false
		for _, site := range sites {
			changed = site.passCaptured() || changed
		}
	}
	for _, c := range closures {
		if c.addressed && len(c.captured) > 0 {
			f.addThunk(c, sites)
		}
	}
}

// addThunk lets a closure be called through its address, which carries no extra
// arguments. The closure gets a new name. A function with its old name finds the
// arguments in a block of the calling core, which the host fills on entry.
func (f *function) addThunk(c *closure, sites []*callSite) {
	inner := c.f.fn
	if f.owner.Unit.Recursive {
		f.diags.Errorf(diag.Unsupported, inner.Pos, "passing %s, which uses variables of a recursive host, is not supported", inner.Display)
		return
	}
	thunk := &ir.Func{Name: inner.Name, Display: inner.Display, Pos: inner.Pos, End: inner.End, Linkage: ir.Internal, Results: inner.Results, Library: true}
	inner.Name += ".closure"
	for _, site := range sites {
		if site.callee == c {
			site.call.Func = inner.Name
		}
	}
	size := int64(len(c.captured)) * ir.Ptr.Size()
	block := &ir.Var{Role: ir.Shared, Type: ir.Bytes(size, ir.Ptr.Size()), Storage: ir.Static}
	block.Global = f.addGlobal(&ir.Global{Name: inner.Name + ".host", Linkage: ir.Internal, Space: ir.Private, Size: size, Align: ir.Ptr.Size()})
	t, call := f.newFunction(thunk, f.owner), &ir.Call{Func: inner.Name}
	for _, param := range inner.Params[:len(inner.Params)-len(c.captured)] {
		call.Args = append(call.Args, ir.Get(t.newParam(param.Type.Scalar())))
	}
	f.addVar(block)
	saves := f.block(func() {
		f.pos = f.fn.Pos
		for i, v := range c.captured {
			arg := capturedArgument(v, v, f.pos)
			slot := ir.VarRef(t.addVar(block), f.pos).Part(int64(i)*ir.Ptr.Size(), arg.Type())
			f.write(slot, arg)
			call.Args = append(call.Args, load(slot))
		}
	})
	f.fn.Body = slices.Insert(f.fn.Body, len(f.frames[f.owner].entry), saves...)
	t.emit(&ir.Return{At: t.at(), Values: t.emitCall(call, inner.Results)})
	thunk.Body, f.compiled.Funcs = t.out, append(f.compiled.Funcs, thunk)
}

// capturedArgument returns what is passed for the host's variable v, which the caller knows as here.
func capturedArgument(v, here *ir.Var, pos source.Pos) ir.Expr {
	if unchanging(v) {
		return ir.Get(here)
	}
	return addressOf(ir.VarRef(here, pos))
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
		s.call.Args = append(s.call.Args, capturedArgument(v, here, s.call.Pos))
	}
	s.passed += len(missing)
	return len(missing) > 0
}
