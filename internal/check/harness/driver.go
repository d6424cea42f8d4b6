package harness

import (
	"slices"
	"strings"

	"swsim/internal/analysis/depend"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
)

// addDriver adds a main program that calls the routine. The routine makes its own
// arguments, since only it can work out their bounds.
func (s *Subject) addDriver(prog *ir.Program) {
	f, at := s.fn, ir.At{Pos: s.fn.Pos}
	main := &ir.Func{Name: link.Main, Display: "the caller of " + f.Display, Pos: f.Pos, End: f.End, Language: f.Language, Results: []ir.Scalar{ir.I32}}
	call := &ir.Call{At: at, Func: f.Name}
	for _, result := range f.Results {
		call.Results = append(call.Results, main.NewTemp(result))
	}
	for number, root := range s.analysis.Roots {
		if v := root.Var; v.Storage == ir.Static && v.Global.Space != ir.LDM {
			main.Vars = append(main.Vars, v)
			main.Body = append(main.Body, &ir.Call{At: at, Func: fillCall, Args: []ir.Expr{ir.Int64(int64(number)), &ir.Addr{Ref: &ir.Ref{Var: v}}}})
		}
	}
	// The statements that work out bounds come first, and have the routine's position.
	prologue := slices.IndexFunc(f.Body, func(stmt ir.Stmt) bool { return stmt.Position() != f.Pos })
	if prologue < 0 {
		prologue = len(f.Body)
	}
	makers := make([][]ir.Stmt, prologue+1)
	for _, arg := range depend.ArgumentsOf(f) {
		var value ir.Expr = ir.Zero(arg.Param.Type.Scalar())
		number := slices.IndexFunc(s.analysis.Roots, func(root *depend.Node) bool { return root.Var == arg.Held })
		maker := &ir.Call{At: at, Func: makeCall, Args: []ir.Expr{ir.Int64(int64(number))}, Results: []*ir.Var{arg.Param}}
		switch {
		case arg.Held != arg.Param:
			place := 0
			for _, d := range arg.Held.Dims {
				extent := d.Extent
				if extent == nil {
					extent = ir.Int64(-1)
				}
				maker.Args = append(maker.Args, d.Lower, extent)
				place = slices.IndexFunc(f.Body[:prologue], func(stmt ir.Stmt) bool { return uses(stmt, arg.Param) })
			}
			if place < 0 {
				place = prologue
			}
			makers[place] = append(makers[place], maker)
		case arg.Param.Role == ir.Temporary && value.Type() == ir.I64:
			value = ir.Int64(stringLength)
		case arg.Param.Role != ir.Temporary:
			holder := main.NewTemp(ir.Ptr)
			maker.Results, main.Body = []*ir.Var{holder}, append(main.Body, maker)
			value = &ir.Load{Ref: ir.Deref(ir.Get(holder), 0, arg.Param.Type.Scalar(), f.Pos)}
		}
		call.Args = append(call.Args, value)
	}
	var body []ir.Stmt
	for i, stmt := range f.Body[:prologue] {
		body = append(append(body, makers[i]...), stmt)
	}
	f.Body = slices.Concat(body, makers[prologue], f.Body[prologue:])
	main.Body = append(main.Body, call, &ir.Call{At: ir.At{Pos: f.End}, Func: returnCall})
	prog.Funcs = append(slices.DeleteFunc(prog.Funcs, func(other *ir.Func) bool { return other.Name == link.Main }), main)
}

func uses(stmt ir.Stmt, v *ir.Var) (found bool) {
	ir.BodyRefs([]ir.Stmt{stmt}, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { found = found || r.Var == v })
	return found
}

// packHostArrays makes the arrays that an internal procedure shares with its host
// contiguous. Their strides would otherwise be inputs like any other.
func packHostArrays(f *ir.Func) {
	strides := map[*ir.Var]ir.Expr{}
	for _, v := range f.Vars {
		var packed ir.Expr = ir.Int64(v.Type.Size)
		for _, d := range v.Dims {
			if stride := ir.VarOf(d.Stride); stride != nil && stride.Storage == ir.Based && stride.Role == ir.Temporary {
				strides[stride] = packed
			}
			if d.Extent != nil {
				packed = ir.Bin(ir.Mul, packed, d.Extent)
			}
		}
	}
	if len(strides) == 0 {
		return
	}
	c := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr { return strides[ir.VarOf(e)] }}
	f.Body = c.Body(f.Body)
	for _, v := range f.Vars {
		if v.Storage == ir.Based {
			c.Redeclare(v, v)
		}
	}
}

// boundParameters makes the first bound of a C parameter, as in double x[n], the
// extent of its subscripts, unless the function may point it elsewhere.
func boundParameters(f *ir.Func) {
	extents := map[*ir.Var]ir.Expr{}
	for i, extent := range f.ArgExtents {
		// x[0] and x[1] are old ways to leave the size open.
		if n, isConst := ir.IntValue(extent); extent != nil && (!isConst || n > 1) {
			extents[f.Args[i]] = extent
		}
	}
	if len(extents) == 0 {
		return
	}
	ir.BodyRefs(f.Body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if use != ir.Read {
			delete(extents, r.Var)
		}
	})
	ir.BodyRefs(f.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		if r.Var != nil || len(r.Index) == 0 {
			return
		}
		// A cast to another type, or a member of *x, subscripts something else.
		if v := ir.VarOf(r.Ptr); extents[v] != nil && r.Index[0].Extent == nil && strings.HasPrefix(r.Text, v.Name+"[#]") {
			r.Index[0].Extent = extents[v]
		}
	})
}
