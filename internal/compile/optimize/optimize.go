// Package optimize does for a function what a compiler would, and wazero does not. Its aim
// is loops without calls, with counted turns and plain statements, whose checks can be hoisted.
package optimize

import (
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// A function is one that is being optimised.
type function struct {
	*lir.Func
	passed map[*ir.Var]bool // the parameters of inlined functions
}

// Simplify inlines calls, decides what lives in registers, counts while loops, structures jumps,
// writes out short loops and splits small aggregates. callee finds the program's own functions.
func Simplify(target *lir.Func, callee func(name string) *ir.Func) {
	f := &function{target, map[*ir.Var]bool{}}
	touchSubscripts(f.Func.Func, callee)
	if !f.Options.NoInline {
		f.Body = (&inliner{f, callee, maxInlinedTotal, map[*ir.Func]bool{}}).inline(f.Body, false, 0)
	}
	f.Body = ir.Rewrite(f.Body, skipIdleCheck)
	f.placeVariables()
	if len(f.Inlined) > 0 {
		f.propagateConstants()
	}
	if !f.Options.Debug {
		f.Body = f.countWhiles(f.Body)
	}
	f.structure()
	f.unsetLoopVariables()
	if !f.Options.NoInline && !f.Options.LeastCode {
		f.Body = f.unroll(f.Body, 0)
		if f.split(f.Vars) {
			f.placeVariables()
		}
	}
}

// skipIdleCheck makes a check of shapes only where it has something to report.
func skipIdleCheck(s ir.Stmt) []ir.Stmt {
	if call, ok := s.(*ir.Call); ok && call.Func == catalog.ShapeCheck && len(call.Args) > 0 {
		s = &ir.If{At: call.At, Cond: ir.Conv(ir.I32, call.Args[len(call.Args)-1]), Then: []ir.Stmt{call}}
	}
	return []ir.Stmt{s}
}

// placeVariables finds the Auto variables that cannot be split into registers.
func (f *function) placeVariables() {
	f.InMemory = map[*ir.Var]bool{}
	parts := map[*ir.Var]map[int64]ir.Scalar{}
	ir.BodyRefs(f.Body, func(s ir.Stmt, r *ir.Ref, use ir.Use) {
		v := r.Var
		if _, isUnset := s.(*ir.Unset); v == nil || v.Storage != ir.Auto || isUnset && len(v.Dims) == 0 {
			return
		}
		size := r.Scalar.Size()
		if use == ir.Address || size == 0 || v.Volatile || len(v.Dims)+len(r.Index) > 0 || r.Offset < 0 || r.Offset+size > v.Type.Size {
			f.InMemory[v] = true
			return
		}
		if r.WholeScalar() != nil && parts[v] == nil {
			return
		}
		if parts[v] == nil {
			parts[v] = map[int64]ir.Scalar{}
			if whole := v.Type.Scalar(); whole != ir.Void {
				parts[v][0] = whole
			}
		}
		for offset, scalar := range parts[v] {
			if offset < r.Offset+size && r.Offset < offset+scalar.Size() && (offset != r.Offset || scalar != r.Scalar) {
				f.InMemory[v] = true
			}
		}
		parts[v][r.Offset] = r.Scalar
	})
}
