// Package guard hoists checks out of loop nests.
//
// It gives a nest two versions. A guard checks the affine accesses as strided ranges, and
// if all is well a fast version makes them through Linear pointers. Otherwise the original
// runs, and finds the culprit. So no finding ever comes from a hoisted check.
package guard

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// A function is one whose checks are being hoisted.
type function struct {
	*lir.Func
	mentions  map[*ir.Var]int // before hoisting; nil if any variable may be read at any time
	isRuntime func(name string) bool
}

// Hoist gives the loop nests of a function their fast versions.
func Hoist(target *lir.Func, isRuntime func(name string) bool) {
	f := &function{Func: target, isRuntime: isRuntime}
	if !f.Options.Debug {
		f.mentions = loops.Mentions(f.Body)
	}
	f.Body = f.hoist(f.Body, attempt{mayGuess: !f.Options.LessCode && !f.Options.Debug})
}

// hoist gives the loop nests of body their fast versions.
func (f *function) hoist(body []ir.Stmt, how attempt) (result []ir.Stmt) {
	for len(body) > 0 {
		if count := straightRun(body); count > 0 && !how.isSecond {
			result = append(result, f.hoistStraight(body[:count])...)
			body = body[count:]
			continue
		}
		s := body[0]
		body = body[1:]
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
func (f *function) saveBounds(loop *ir.For) (saves []ir.Stmt) {
	bounds := []*ir.Expr{&loop.Lo, &loop.Hi, &loop.Step}
	if loop.Retest {
		bounds = bounds[:1]
	}
	for _, bound := range bounds {
		if _, isConst := (*bound).(*ir.Const); !isConst {
			temp := f.NewTemp(ir.I64)
			saves = append(saves, ir.Set(loop.Pos, temp, *bound))
			*bound = ir.Get(temp)
		}
	}
	return saves
}

// canHoist reports whether a loop runs to its end, and nothing in it can
// synchronise or change an object.
func (f *function) canHoist(loop *ir.For) bool {
	ok := !loops.Leaves(loop.Body) && (!f.Options.LeastCode || f.Side == ir.CPE || ir.Contains[*ir.For](loop.Body))
	var ending []ir.Stmt
	ir.Walk([]ir.Stmt{loop}, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.If:
			for _, block := range [][]ir.Stmt{s.Then, s.Else} {
				if f.endsProgram(block) {
					ending = append(ending, block...)
				}
			}
		case *ir.Call:
			ok = ok && (f.onlyReports(s) || slices.Contains(ending, ir.Stmt(s)))
		case *ir.Alloca, *lir.Tally:
			ok = false
		case *ir.Loop:
			_, spins := f.Spins[s]
			ok = ok && !spins && !f.Options.Debug // its points could not be counted beforehand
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
func (f *function) version(loop *ir.For, how attempt) []ir.Stmt {
	barred := map[spelling]bool{}
	for {
		before := len(barred)
		n := &nest{function: f, top: loop, at: loop.At, slow: &ir.Label{At: loop.At}, barred: barred, certain: true, attempt: how,
			changing: map[*ir.Var]int{}, known: map[*ir.Var]poly.Poly{}, counters: map[poly.Atom]bool{},
			extents: map[poly.Atom]bool{}, kept: map[string]ir.Expr{}, tested: map[string]bool{},
			fixed: map[string]*fixed{}, quotients: map[string]ir.Expr{}, promoted: map[*ir.Var]*fixed{}, mayBeStale: map[*ir.Var]bool{},
			spread: ir.Contains[*ir.Iteration](loop.Body)}
		// The fast version is made from a copy, since it has labels of its own.
		copied := new(ir.Cloner).Body([]ir.Stmt{loop})
		n.scan(copied)
		fast := n.block(copied)
		if n.failed || how.isStraight && !n.isWorthStraight() {
			return nil
		}
		n.placePromoted()
		aliasTests := n.separate()
		if len(barred) == before {
			return n.assemble(fast, aliasTests)
		}
	}
}
