// Package acc lowers OpenACC directives as the Sunway compilers do, from IR to IR.
//
// Each compute construct is first planned, as a Region: which loops are dealt
// over the CPEs (loops.go), where each variable lives (classify.go), and which
// pieces of arrays the copy clauses move into LDM (pieces.go). The plan is then
// emitted as a CPE function and a launch (kernel.go). Emission leaves the plan
// unchanged, so a region can have a second, direct kernel (direct.go): one without
// transfers or cyclic order, for the calls in which nobody can tell.
//
// Lowered code stands alone: it calls the functions named in package abi, and
// describes itself to them in constant Globals.
package acc

import (
	"cmp"
	"slices"

	"swsim/internal/acc/directive"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

// Options say how to lower.
type Options struct {
	LDMSize int64
	// SharedScalars keeps scalars that no clause names in main memory, to show
	// what a compiler that does not privatise them would do.
	SharedScalars bool
	// Serial ignores the directives.
	Serial bool
	// Faithful runs every region exactly as the compiler lowers it. Otherwise
	// transfers are left out and iterations reordered where nobody can tell (direct.go).
	Faithful bool
	// Debugged leaves the choice between the two to the debugger, at each launch.
	Debugged bool
}

type lowerer struct {
	prog  *ir.Program
	opts  Options
	diags *diag.List

	funcs     map[string]*ir.Func
	accesses  map[ir.Stmt][]*access
	effects   map[parameter]effect
	exposed   map[*ir.Global][]*ir.Var  // see pointedAt
	users     map[*ir.Global][]*ir.Func // see usersOf
	flows     map[*ir.Func]*flowGraph
	symbols   map[string]int        // how often each made-up name has been used
	unlowered map[*ir.Func]*ir.Func // copies of the functions that have directives
	pending   []*ir.Func            // CPE functions whose callees are still the MPE's
}

// Lower replaces every directive of a linked program, and returns the plans of
// its regions in program order.
func Lower(prog *ir.Program, opts Options, diags *diag.List) []*Region {
	if opts.Serial {
		for _, f := range prog.Funcs {
			f.Body = withoutDirectives(f.Body)
		}
		return nil
	}
	l := &lowerer{prog: prog, opts: opts, diags: diags, funcs: map[string]*ir.Func{},
		accesses: map[ir.Stmt][]*access{}, effects: map[parameter]effect{}, symbols: map[string]int{},
		flows: map[*ir.Func]*flowGraph{}, unlowered: map[*ir.Func]*ir.Func{}}
	var hosts []*host
	for _, f := range prog.Funcs {
		l.funcs[f.Name] = f
		if len(directivesIn(f.Body)) > 0 {
			normalize(f)
			hosts = append(hosts, &host{lowerer: l, fn: f})
			l.unlowered[f] = f.Clone()
		}
	}
	// All plans are made before any is emitted, since they look into callees.
	var regions []*Region
	for _, h := range hosts {
		if h.fn.Side == ir.MPE {
			regions = append(regions, h.plan()...)
		} else {
			l.lowerRoutine(h.fn)
		}
	}
	for _, r := range regions {
		r.emitKernels()
	}
	l.copyCallees()
	for _, h := range hosts {
		if h.fn.Side == ir.MPE {
			h.emit()
		}
	}
	return regions
}

func withoutDirectives(body []ir.Stmt) []ir.Stmt {
	return ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		if d, ok := s.(*ir.Directive); ok {
			return d.Body
		}
		return []ir.Stmt{s}
	})
}

// normalize prepares a function so that a variable has one class in a region,
// and is only ever assigned through a Ref.
func normalize(f *ir.Func) {
	f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
		result := []ir.Stmt{s}
		switch s := s.(type) {
		case *ir.Call:
			for i, v := range s.Results {
				if v.Role != ir.Temporary {
					s.Results[i] = f.NewTemp(v.Type.Scalar())
					result = append(result, ir.Set(s.Pos, v, ir.Get(s.Results[i])))
				}
			}
		case *ir.Directive:
			if directive.IsCompute(s.Kind) {
				separateLoopPrivates(f, s)
			}
		}
		return result
	})
}

// separateLoopPrivates gives a new variable to each inner loop that makes one
// private which the region also uses elsewhere.
func separateLoopPrivates(f *ir.Func, region *ir.Directive) {
	for _, d := range directivesIn(region.Body) {
		twins := map[*ir.Var]*ir.Var{}
		for _, item := range itemsOf(d, directive.Private, directive.Local) {
			if v := item.Var; v != nil && v.Descriptor == nil && item.Section == nil && mentions(d.Body, v) < mentions(region.Body, v) {
				twin := *v
				twins[v], f.Vars = &twin, append(f.Vars, &twin)
				if _, fixed := v.ConstSize(); fixed {
					twin.Storage, twin.Global, twin.Offset, twin.Addr, twin.Role, twin.Space = ir.Auto, nil, 0, nil, ir.Local, ir.Default
				}
			}
		}
		if len(twins) > 0 && jumpOut(d.Body) == nil {
			renaming := ir.Cloner{MapVar: func(v *ir.Var) *ir.Var {
				if twin := twins[v]; twin != nil {
					return twin
				}
				return v
			}}
			*d = *renaming.Body([]ir.Stmt{d})[0].(*ir.Directive)
			separateLoopPrivates(f, d)
		}
	}
}

func mentions(body []ir.Stmt, v *ir.Var) (n int) {
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		if r.Var == v {
			n++
		}
	})
	return n
}

// pointedAt returns the Static variables whose address the program keeps or
// hands to code that may keep it.
func (l *lowerer) pointedAt() map[*ir.Global][]*ir.Var {
	if l.exposed != nil {
		return l.exposed
	}
	l.exposed = map[*ir.Global][]*ir.Var{}
	for _, f := range l.prog.Funcs {
		for v := range addressesKept(f) {
			if v.Storage == ir.Static {
				l.exposed[v.Global] = append(l.exposed[v.Global], v)
			}
		}
	}
	for _, g := range l.prog.Globals {
		for _, r := range g.Relocs {
			if r.Global != nil {
				l.exposed[r.Global] = append(l.exposed[r.Global], r.Global.Members...)
			}
		}
	}
	return l.exposed
}

// usersOf returns the functions that name a part of g.
func (l *lowerer) usersOf(g *ir.Global) []*ir.Func {
	if l.users == nil {
		l.users = map[*ir.Global][]*ir.Func{}
		for _, f := range l.prog.Funcs {
			for _, v := range f.Vars {
				if users := l.users[v.Global]; v.Storage == ir.Static && (len(users) == 0 || users[len(users)-1] != f) {
					l.users[v.Global] = append(users, f)
				}
			}
		}
	}
	return l.users[g]
}

// addressesKept returns the variables that a pointer made in f may lead to.
// A Fortran callee may not keep the address of its argument.
func addressesKept(f *ir.Func) map[*ir.Var]bool {
	kept := map[*ir.Var]bool{}
	ir.BodyRefs(f.Body, func(s ir.Stmt, r *ir.Ref, use ir.Use) {
		if _, isCall := s.(*ir.Call); use == ir.Address && r.Var != nil && (!isCall || f.Language == ir.C) {
			kept[r.Var] = true
		}
	})
	return kept
}

// copyCallees gives the CPE functions CPE versions of what they call.
func (l *lowerer) copyCallees() {
	for len(l.pending) > 0 {
		f := l.pending[0]
		l.pending = l.pending[1:]
		pointers := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
			if address, ok := e.(*ir.FuncAddr); ok {
				return &ir.FuncAddr{Name: l.cpeVersion(address.Name)}
			}
			return nil
		}}
		f.Body = pointers.Body(f.Body)
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			if call, ok := s.(*ir.Call); ok && call.Target == nil {
				call.Func = l.cpeVersion(call.Func)
			}
			return true
		})
	}
}

// cpeVersion returns the name that a CPE calls a function by.
func (l *lowerer) cpeVersion(name string) string {
	original, own := l.funcs[name], l.funcs[ir.CPEPrefix+name]
	switch {
	case original != nil && original.Side == ir.CPE:
		return name
	case own != nil && (original == nil || sameSignature(original, own)):
		return own.Name
	case original == nil:
		return name
	}
	cpeName := ir.CPEPrefix + name
	if own != nil {
		cpeName += ".acc"
	}
	if l.funcs[cpeName] == nil {
		clone := cmp.Or(l.unlowered[original], original).Clone()
		clone.Name, clone.Side = cpeName, ir.CPE
		l.lowerRoutine(clone)
		l.addCPEFunc(clone)
	}
	return cpeName
}

func sameSignature(f, g *ir.Func) bool {
	return slices.Equal(f.Results, g.Results) &&
		slices.EqualFunc(f.Params, g.Params, func(a, b *ir.Var) bool { return a.Type.Scalar().Value() == b.Type.Scalar().Value() })
}

func (l *lowerer) addCPEFunc(f *ir.Func) {
	l.funcs[f.Name] = f
	l.prog.Funcs = append(l.prog.Funcs, f)
	l.pending = append(l.pending, f)
}
