package acc

import (
	"cmp"
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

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

// lowerRoutine lowers the directives of a function that CPEs call. Its loops run
// serially, on the CPE that calls it.
func (l *lowerer) lowerRoutine(f *ir.Func) {
	found := ir.Directives(f.Body)
	if len(found) == 0 {
		return
	}
	for _, d := range found {
		switch {
		case directive.IsCompute(d.Kind):
			l.diags.Errorf(diag.Unsupported, d.Pos, "this region is in %s, which the CPEs call, and they cannot start one", f.Display).Fix =
				"call it from outside the region, or give the CPEs a version without directives"
			d.Clauses = nil
		case d.Kind == directive.Loop:
			l.noteOrphan(d, f)
		case d.Kind == directive.Data && loops.Leaves(d.Body):
			l.diags.Errorf(diag.Compile, loops.JumpOut(d.Body).Position(), "%s", leavesData)
		}
	}
	r := l.newRegion(&ir.Directive{At: ir.At{Pos: f.Pos}, Kind: directive.Routine, Body: f.Body}, f)
	for _, a := range r.uses {
		if v := a.ref.Var; v != nil && r.variables[v] == nil && v.Storage == ir.Auto {
			r.variable(v).Class = Private
		}
	}
	r.planPieces()
	f.Body = r.newEmitter(frame{f}).stmt(r.Directive)
	declareStatics(f)
}
