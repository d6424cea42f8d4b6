package codegen

import (
	"cmp"
	"math"
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// A run of assignments to registers shares one test of its arithmetic:
//
//	dx = a - b;  r = dx*dx + dy*dy;  q = 1 / r;
//
// If r is finite then so is dx, and so only r + q is tested. Where that is not finite, each
// tree is evaluated again and tested by itself. A run ends before anything that may have a finding.

// untestedFloats is the arithmetic of the run at hand.
type untestedFloats struct {
	untested []*tree
	// holders holds the registers whose values are results of those.
	holders map[register]*tree
	// defersTests says that the statement at hand may add to the run.
	defersTests bool
}

// A run has at most maxUntested trees. From leastOutlinedTests on, their own tests are seldom worth compiling.
const (
	maxUntested        = 32
	leastOutlinedTests = 6
)

// beginStatement tests the run at hand, unless s goes on with it.
func (f *function) beginStatement(s ir.Stmt) {
	f.defersTests = f.onCPE && f.Debugging == nil && !f.NoHoist && f.continuesRun(s)
	if !f.defersTests || len(f.untested) >= maxUntested {
		f.testFloats()
	}
}

// continuesRun reports whether s has no branch before its end. A store or a comparison there ends the run.
func (f *function) continuesRun(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Unset:
		return !f.InMemory[s.Var]
	case *ir.If:
		cond, _ := ir.WithoutNots(s.Cond, true)
		comparison, isBinary := cond.(*ir.Binary)
		return isBinary && comparison.Op.IsComparison() && comparison.X.Type().IsFloat() && isBranchless(cond)
	case *ir.Assign:
		return isBranchless(s.Value) && isBranchless(&ir.Addr{Ref: s.Dst})
	}
	return false
}

func isBranchless(e ir.Expr) bool {
	ok := true
	ir.Inspect(e, func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.Cond, *lir.Probe, *lir.Holds, *lir.Unwatched:
			ok = false
		}
		return ok
	})
	return ok
}

// treeOf returns the tree of the run whose result is e, which has just been evaluated, or nil.
func (f *function) treeOf(e ir.Expr) *tree {
	if load, isLoad := e.(*ir.Load); isLoad && f.InRegister(load.Ref) {
		return f.holders[register{load.Ref.Var, load.Ref.Offset}]
	}
	if last := len(f.untested) - 1; last >= 0 && f.untested[last].root == e {
		return f.untested[last]
	}
	return nil
}

func (f *function) addUntested(t *tree) {
	kept := t.operands
	switch root := t.root.(type) {
	case *ir.Math:
		kept = nil
	case *ir.Binary:
		if root.Op == ir.Div { // dividing by an infinity hides it
			kept = kept[:1]
		}
	}
	f.cover(kept)
	f.untested = append(f.untested, t)
}

func (f *function) cover(values []ir.Expr) {
	for _, t := range f.untested {
		t.isCovered = t.isCovered || slices.Contains(values, ir.Expr(t.result))
	}
}

// willAssign precedes the store of a value that has just been evaluated. It ends the run if that
// may change what the run's own tests read: memory, a Linear pointer or the index of a loop.
func (f *function) willAssign(r *ir.Ref, value ir.Expr) {
	if len(f.untested) == 0 {
		return
	}
	if !f.InRegister(r) || f.Guarded[r.Var] || f.isIndex(r.Var) {
		f.testFloats()
		return
	}
	t := f.treeOf(value)
	if f.mayBeUnset(value) { // an unset float may have taken the place of the result
		t = nil
	}
	f.holders[register{r.Var, r.Offset}] = t
}

func (f *function) isIndex(v *ir.Var) (found bool) {
	for _, index := range f.indices {
		ir.ExprRefs(index.Value, func(r *ir.Ref, _ ir.Use) { found = found || r.Var == v })
	}
	return found
}

// testFloats ends the run.
func (f *function) testFloats() {
	switch len(f.untested) {
	case 0:
	case 1:
		t := f.takeUntested()[0]
		f.ifNaN(f.zeroIfFinite(t.result), func() { f.noteFault(t) })
	default:
		f.testFloatsAnd(nil, func() {})
	}
}

func (f *function) takeUntested() []*tree {
	trees := f.untested
	f.untested = nil
	clear(f.holders)
	return trees
}

// testFloatsAnd ends the run with a test that covers some other values too, whose own is test.
func (f *function) testFloatsAnd(values []ir.Expr, test func()) {
	f.cover(values)
	trees := f.takeUntested()
	values = slices.DeleteFunc(slices.Clone(values), func(e ir.Expr) bool {
		c, isConst := e.(*ir.Const)
		return isConst && !math.IsNaN(c.Float())
	})
	for _, t := range trees {
		if !t.isCovered {
			values = append(values, t.result)
		}
	}
	f.ifNaN(f.zeroIfFinite(f.sum(values)), func() {
		isLong := len(trees) >= leastOutlinedTests
		if isLong {
			f.Boundary(true)
		}
		f.testEach(trees)
		if isLong {
			f.Boundary(false)
		}
		test()
	})
}

// sum adds up floats of either type.
func (f *function) sum(values []ir.Expr) *local {
	scalar := ir.F32
	if slices.ContainsFunc(values, func(e ir.Expr) bool { return e.Type() == ir.F64 }) {
		scalar = ir.F64
	}
	for i, value := range values {
		f.expr(value)
		if value.Type() != scalar {
			f.Op(wasm.F64PromoteF32)
		}
		if i > 0 {
			f.Op(instructions[ir.Add].of(scalar))
		}
	}
	return f.kept(scalar)
}

// testEach computes the results again, so that the usual path need not keep them.
func (f *function) testEach(trees []*tree) {
	again := map[ir.Expr]ir.Expr{}
	for _, t := range trees {
		for i, operand := range t.operands {
			t.operands[i] = cmp.Or(again[operand], operand)
		}
		result := t.result
		if _, isCall := t.root.(*ir.Math); !isCall {
			rest := t.operands
			f.pushTree(t.root, func(ir.Expr) {
				f.expr(rest[0])
				rest = rest[1:]
			})
			result = f.kept(result.scalar)
			again[t.result] = result
		}
		f.ifNaN(f.zeroIfFinite(result), func() { f.noteFault(t) })
	}
}
