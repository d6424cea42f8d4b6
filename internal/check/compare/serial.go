package compare

import (
	"slices"

	"swsim/internal/acc"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// serialCopy returns code that runs the construct on the MPE, and leaves no trace
// in the variables that may live in registers: it works on twins of them.
func (p *Plan) serialCopy(c *Construct) []ir.Stmt {
	pos := c.Directive.Pos
	var before, after []ir.Stmt
	body := new(ir.Cloner).Body(c.serial)
	if p.Exploring {
		originals, copies := flatten(c.serial), flatten(body)
		first := map[ir.Stmt]ir.Stmt{}
		for i, s := range copies {
			first[s] = c.originals[originals[i]]
		}
		for i, flag := range c.markSegments(&body, first) {
			before = append(before, ir.Set(pos, flag, ir.Int32(0)))
			after = append(after, &ir.If{At: c.Directive.At, Cond: ir.Get(flag), Then: []ir.Stmt{c.call(coverCall, ir.Int64(int64(i)))}})
		}
	}
	classes := c.classes()
	twins := map[*ir.Var]*ir.Var{}
	magnitudes := map[*ir.Var]*ir.Var{}
	arguments := map[*ir.Var]*ir.Var{} // by twin
	ir.BodyRefs(c.serial, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		v := r.Var
		if v == nil || use == ir.Read || len(v.Dims) > 0 || v.Length != nil || twins[v] != nil || v.Storage != ir.Auto && classes[v] != acc.Reduced {
			return
		}
		twin := &ir.Var{Name: v.Name, Pos: v.Pos, Type: v.Type}
		twins[v], c.Host.Vars = twin, append(c.Host.Vars, twin)
		if v.Type.Scalar() == ir.Void {
			before = append(before, &ir.Copy{At: c.Directive.At, Dst: ir.VarRef(twin, pos), Src: ir.Peek(v, pos).Ref, Size: ir.Int64(v.Type.Size)})
			return
		}
		before = append(before, ir.Set(pos, twin, ir.Peek(v, pos)))
		if v.Storage == ir.Based && p.Exploring {
			arguments[twin] = v
		}
		if class, classed := classes[v]; classed && class != acc.Private && class != acc.FirstPrivate && class != acc.ReadOnly && v.Name != "" {
			var magnitude ir.Expr = ir.Zero(ir.F64)
			if v.Type.Kind == ir.Real {
				sum := c.Host.NewTemp(ir.F64)
				magnitudes[twin], before, magnitude = sum, append(before, ir.Set(pos, sum, magnitude)), ir.Get(sum)
			}
			after = append(after, c.call(expectCall, ir.Int64(int64(len(c.scalars))), ir.Get(twin), magnitude))
			c.scalars = append(c.scalars, ir.VarRef(v, pos))
		}
	})
	var cloner ir.Cloner
	cloner.MapVar = func(v *ir.Var) *ir.Var {
		if twins[v] == nil && v.Storage == ir.Based {
			twins[v] = new(ir.Var)
			cloner.Redeclare(twins[v], v)
			c.Host.Vars = append(c.Host.Vars, twins[v])
		}
		if twin := twins[v]; twin != nil {
			return twin
		}
		return v
	}
	end := &ir.Label{At: c.Directive.At, Name: "serial"}
	body = ir.Rewrite(cloner.Body(body), func(s ir.Stmt) []ir.Stmt {
		switch s := s.(type) {
		case *ir.Directive:
			return s.Body
		case *ir.Assign:
			code := []ir.Stmt{s}
			// Another argument may be the same memory, and sees each partial result.
			if argument := arguments[s.Dst.Var]; argument != nil {
				code = append(code, ir.Set(s.Pos, argument, ir.Get(s.Dst.Var)))
			}
			// Rounding errors grow with the partial results, however small the last one is.
			if sum := magnitudes[s.Dst.Var]; sum != nil {
				size := ir.Conv(ir.F64, &ir.Unary{Op: ir.Abs, X: ir.Get(s.Dst.Var)})
				code = append(code, ir.Set(s.Pos, sum, ir.Bin(ir.Add, ir.Get(sum), size)))
			}
			return code
		case *ir.Call:
			if p.funcs[s.Func] != nil {
				break
			}
			if catalog.Lookup(s.Func).Ends() {
				return []ir.Stmt{c.call(abandonCall), &ir.Goto{At: s.At, To: end}}
			}
			if isOutput(s.Func) {
				return Zeroing(s)
			}
		}
		return []ir.Stmt{s}
	})
	return slices.Concat(before, body, []ir.Stmt{end}, after, []ir.Stmt{c.call(rewindCall)})
}

// Zeroing returns statements that give a call's results the value 0 without making it.
func Zeroing(call *ir.Call) (list []ir.Stmt) {
	for _, v := range call.Results {
		list = append(list, ir.Set(call.Pos, v, ir.Zero(v.Type.Scalar())))
	}
	return list
}

// classes returns where the lowering has put each variable. Private wins, since
// the value of such a variable is not a result.
func (c *Construct) classes() map[*ir.Var]acc.Class {
	classes := map[*ir.Var]acc.Class{}
	for _, r := range c.Regions {
		for _, v := range r.Variables {
			if known := classes[v.Var]; known != acc.Private && known != acc.FirstPrivate && known != acc.Reduced {
				classes[v.Var] = v.Class
			}
			c.rounds = c.rounds || v.Class == acc.Reduced && v.Var.Type.Kind != ir.Int
			isOwn := v.Class > acc.ReadOnly && v.Class != acc.Reduced || v.Clause == directive.Local
			isTwinned := v.Var.Storage == ir.Auto && len(v.Var.Dims) == 0 && v.Var.Length == nil && v.Clause == ""
			c.hasScratch = c.hasScratch || isOwn && !isTwinned
		}
		for _, piece := range r.Pieces {
			c.hasScratch = c.hasScratch || !piece.Stores && (piece.Assigned != nil || piece.Escapes)
		}
		for _, loop := range r.Loops {
			c.rounds = c.rounds || len(loop.Reductions) > 0
		}
	}
	return classes
}

// markSegments makes each segment of a block set a flag, and returns the flags.
func (c *Construct) markSegments(block *[]ir.Stmt, originals map[ir.Stmt]ir.Stmt) (flags []*ir.Var) {
	var marked []ir.Stmt
	current := -1
	for _, s := range *block {
		if _, isLabel := s.(*ir.Label); isLabel {
			marked, current = append(marked, s), -1
			continue
		}
		if current < 0 {
			flag := c.Host.NewTemp(ir.I32)
			current, c.Segments = len(c.Segments), append(c.Segments, Segment{First: originals[s]})
			flags, marked = append(flags, flag), append(marked, ir.Set(s.Position(), flag, ir.Int32(1)))
		}
		c.Segments[current].Stmts = append(c.Segments[current].Stmts, originals[s])
		if pos, lines := s.Position(), &c.Segments[current].Lines; pos.File == c.Directive.Pos.File && !slices.Contains(*lines, pos.Line) {
			*lines = append(*lines, pos.Line)
		}
		jumps := slices.ContainsFunc(flatten([]ir.Stmt{s}), func(s ir.Stmt) bool { return len(ir.Targets(s)) > 0 })
		for _, inner := range ir.Blocks(s) {
			flags = append(flags, c.markSegments(inner, originals)...)
		}
		// What a test skips may matter too, so the empty way counts.
		if test, ok := s.(*ir.If); ok && len(test.Else) == 0 {
			flag := c.Host.NewTemp(ir.I32)
			flags, c.Segments = append(flags, flag), append(c.Segments, Segment{First: originals[s], Skips: true, TestsReals: comparesReals(test.Cond)})
			test.Else = []ir.Stmt{ir.Set(s.Position(), flag, ir.Int32(1))}
		}
		if marked = append(marked, s); jumps {
			current = -1
		}
	}
	*block = marked
	return flags
}

func comparesReals(e ir.Expr) (found bool) {
	ir.Inspect(e, func(e ir.Expr) bool {
		test, ok := e.(*ir.Binary)
		found = found || ok && test.Op.IsComparison() && test.Y.Type().IsFloat()
		return !found
	})
	return found
}
