package instrument

import (
	"swsim/internal/ir"
	"swsim/internal/poly"
)

// hoist gives the loop nests of body their fast versions.
func (f *Func) hoist(body []ir.Stmt, how attempt) (result []ir.Stmt) {
	for _, s := range body {
		if loop, ok := s.(*ir.For); ok && f.canHoist(loop) {
			result = append(result, f.saveBounds(loop)...)
			if versions := f.version(loop, how); versions != nil {
				result = append(result, versions...)
				continue
			}
		}
		for _, block := range ir.Blocks(s) {
			*block = f.hoist(*block, how)
		}
		result = append(result, s)
	}
	return result
}

// saveBounds moves the bounds that a loop evaluates once in front of it.
func (f *Func) saveBounds(loop *ir.For) (saves []ir.Stmt) {
	bounds := []*ir.Expr{&loop.Lo, &loop.Hi, &loop.Step}
	if loop.Retest {
		bounds = bounds[:1]
	}
	for _, bound := range bounds {
		if _, isConst := (*bound).(*ir.Const); !isConst {
			temp := f.NewTemp(ir.I64)
			saves, *bound = append(saves, ir.Set(loop.Pos, temp, *bound)), ir.Get(temp)
		}
	}
	return saves
}

// canHoist reports whether a loop runs to its end, and nothing in it can
// synchronise or change an object.
func (f *Func) canHoist(loop *ir.For) bool {
	ok := !leaves(loop.Body) && (!f.options.Lean || f.Side == ir.CPE || ir.Contains[*ir.For](loop.Body))
	ir.Walk([]ir.Stmt{loop}, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Call, *ir.Alloca:
			ok = false
		case *ir.Loop:
			_, spins := f.spins[s]
			ok = ok && !spins && !f.options.Debug // its points could not be counted beforehand
		case *ir.Unset:
			ok = ok && !f.InMemory[s.Var]
		}
		ir.StmtRefs(s, func(r *ir.Ref, _ ir.Use) { ok = ok && !f.Polls[r] })
		return ok
	})
	return ok
}

// version returns the guard and both versions of a nest, or nil if there is
// nothing to gain. Whether a load can be made once is known only when every
// store has been seen, so a wrong guess bars that load and tries again.
func (f *Func) version(loop *ir.For, how attempt) []ir.Stmt {
	barred := map[spelling]bool{}
	for {
		before := len(barred)
		n := &nest{Func: f, top: loop, at: loop.At, slow: &ir.Label{At: loop.At}, barred: barred, certain: true, attempt: how,
			changing: map[*ir.Var]int{}, known: map[*ir.Var]poly.Poly{}, counters: map[poly.Atom]bool{},
			extents: map[poly.Atom]bool{}, kept: map[string]ir.Expr{}, tested: map[string]bool{},
			fixed: map[string]*fixed{}, quotients: map[string]ir.Expr{}, promoted: map[*ir.Var]*fixed{},
			spread: ir.Contains[*ir.Iteration](loop.Body)}
		// The fast version is made from a copy, since it has labels of its own.
		copied := new(ir.Cloner).Body([]ir.Stmt{loop})
		n.survey(copied)
		fast := n.block(copied)
		if n.failed {
			return nil
		}
		n.placePromoted()
		aliasTests := n.separate()
		if len(barred) == before {
			return n.assemble(fast, aliasTests)
		}
	}
}
