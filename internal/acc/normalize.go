package acc

import (
	"cmp"

	"swsim/internal/analysis/loops"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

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
	total := loops.Mentions(region.Body)
	ir.Walk(region.Body, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		if !ok || !hasClause(d, directive.Private, directive.Local) || loops.Leaves(d.Body) {
			return true
		}
		twins, inside := map[*ir.Var]*ir.Var{}, loops.Mentions(d.Body)
		for _, item := range itemsOf(d, directive.Private, directive.Local) {
			if v := item.Var; v != nil && twins[v] == nil && v.Descriptor == nil && item.Section == nil && inside[v] < total[v] {
				twin := *v
				twins[v], f.Vars = &twin, append(f.Vars, &twin)
				total[v], total[&twin] = total[v]-inside[v], inside[v]
				if _, fixed := v.ConstSize(); fixed {
					twin.Storage, twin.Global, twin.Offset, twin.Addr, twin.Role, twin.Space = ir.Auto, nil, 0, nil, ir.Local, ir.Default
				}
			}
		}
		if len(twins) > 0 {
			renaming := ir.Cloner{MapVar: func(v *ir.Var) *ir.Var { return cmp.Or(twins[v], v) }}
			*d = *renaming.Body([]ir.Stmt{d})[0].(*ir.Directive)
		}
		return true
	})
}
