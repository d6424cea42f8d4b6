package codegen

import (
	"math"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// isArithmetic reports whether e can turn finite operands into a result that is not.
func isArithmetic(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Binary:
		return e.Op <= ir.Div && e.Y.Type().IsFloat()
	case *ir.Unary:
		return e.Op == ir.Sqrt
	case *ir.Convert:
		return e.To == ir.F32 && e.X.Type() == ir.F64
	case *ir.Math:
		return true
	}
	return false
}

// keepsFaults reports whether the result of e is sure not to be finite if an
// operand is not, so that one test covers the operands too.
func keepsFaults(e ir.Expr) bool {
	b, isBinary := e.(*ir.Binary)
	return isBinary && b.Op < ir.Div
}

// A tree is arithmetic that has been evaluated, and that one test covers.
type tree struct {
	root     ir.Expr
	pos      source.Pos
	operands []ir.Expr // which can be evaluated again
	result   *local
	// isCovered says that a later tree cannot be finite unless this one is.
	isCovered bool
}

// pushTree pushes a tree of arithmetic, with leaf pushing each operand.
func (f *function) pushTree(root ir.Expr, leaf func(ir.Expr)) {
	var operand func(e ir.Expr)
	operand = func(e ir.Expr) {
		if keepsFaults(root) && isArithmetic(e) && keepsFaults(e) {
			f.operation(e, operand)
		} else {
			leaf(e)
		}
	}
	f.operation(root, operand)
}

// checkedFloat pushes a tree of arithmetic, and has an exception noted if the result
// is not finite although every operand is.
func (f *function) checkedFloat(root ir.Expr) {
	t := &tree{root: root, pos: f.pos}
	f.pushTree(root, func(e ir.Expr) {
		f.expr(e)
		t.operands = append(t.operands, f.keepOperand(e))
	})
	t.result = &local{f.tee(wasmType(root.Type())), root.Type()}
	f.addUntested(t)
	if !f.defersTests {
		f.testFloats()
	}
}

// keepOperand returns what stands for the operand that has just been pushed, until its tree is tested.
func (f *function) keepOperand(e ir.Expr) ir.Expr {
	if earlier := f.treeOf(e); earlier != nil {
		return earlier.result
	}
	load, isLoad := e.(*ir.Load)
	if isConst(e) || isLoad && (lir.IsLinear(load.Ref) || f.InRegister(load.Ref) && !f.defersTests) {
		return e
	}
	return &local{f.tee(wasmType(e.Type())), e.Type()}
}

// noteFault follows a result of a tree that is not finite.
func (f *function) noteFault(t *tree) {
	for i, operand := range t.operands {
		if c, isConst := operand.(*ir.Const); i > 0 && isConst && math.Abs(c.Float()) <= math.MaxFloat64 {
			continue
		}
		f.zeroIfFinite(operand)
		if i > 0 {
			f.Op(instructions[ir.Add].of(operand.Type()))
		}
	}
	scalar := t.operands[0].Type()
	f.Get(f.tee(wasmType(scalar)))
	f.Op(instructions[ir.Ge].of(scalar))
	// The host hears of it at its next call: a call here would slow the whole loop.
	f.loadCore(wasm.I32Load, cpe.CoreFault)
	f.Op(wasm.I32Eqz, wasm.I32And)
	f.If(wasm.None)
	pos := f.pos
	f.pos = t.pos
	site := f.newSite(exe.Site{Kind: exe.SiteFloat, What: exceptionOf(t.root), Operands: len(t.operands)})
	f.pos = pos
	f.keepOperands(site, t.operands)
	f.storeCore(wasm.I64Store, cpe.CoreFaultIteration, func() { f.loadCore(wasm.I64Load, cpe.CoreIteration) })
	f.storeCore(wasm.I32Store, cpe.CoreFault, func() { f.I32(int64(site.ID)) })
	if f.Debugging != nil && !f.debug.inFast { // so that a catchpoint stops at this statement
		f.callHost(exe.Site{Kind: exe.SiteFlush})
	}
	f.End()
}

// keepOperands stores the materialized operands of an exception, and the indices of the loops around it.
func (f *function) keepOperands(site *exe.Site, operands []ir.Expr) {
	if len(operands) > cpe.FaultOperands {
		largest := ir.Expr(&ir.Unary{Op: ir.Abs, X: operands[0]})
		for _, x := range operands[1:] {
			largest = &ir.Binary{Op: ir.Max, X: largest, Y: &ir.Unary{Op: ir.Abs, X: x}}
		}
		operands = []ir.Expr{largest}
	}
	f.ignoringUnset(func() {
		for i, x := range operands {
			f.storeCore(wasm.F64Store, cpe.CoreFaultValues+8*int64(i), func() { f.expr(ir.Conv(ir.F64, x)) })
		}
		for i, index := range f.indices[max(0, len(f.indices)-cpe.FaultIndices):] {
			site.Indices = append(site.Indices, index.Name)
			f.storeCore(wasm.I64Store, cpe.CoreFaultValues+8*int64(cpe.FaultOperands+i), func() { f.expr(ir.Conv(ir.I64, index.Value)) })
		}
	})
}

// withIndex generates the body of a loop, whose index the findings of exceptions then show.
func (f *function) withIndex(loop *ir.For, generate func()) {
	index, isCounted := f.Indices[loop.Var]
	if !isCounted && f.isRegister(loop.Var) {
		index = lir.Index{Name: loop.Var.Name, Value: ir.Get(loop.Var)}
	}
	outer := f.indices
	if index.Name != "" {
		f.indices = append(slices.Clip(outer), index)
	}
	generate()
	f.indices = outer
}

// normalOperand pushes an operand of the MPE's, and tells the host if it is subnormal.
func (f *function) normalOperand(e ir.Expr) {
	x, least := f.materialize(e), 0x1p-1022
	if e.Type() == ir.F32 {
		least = 0x1p-126
	}
	compare := func(op ir.Op, bound float64) {
		f.expr(&ir.Unary{Op: ir.Abs, X: x})
		f.expr(&ir.Const{Scalar: e.Type(), Bits: math.Float64bits(bound)})
		f.Op(instructions[op].of(e.Type()))
	}
	compare(ir.Gt, 0)
	compare(ir.Lt, least)
	f.Op(wasm.I32And)
	f.rarely(func() { f.callHost(exe.Site{Kind: exe.SiteSubnormal}, x) })
	f.expr(x)
}

func exceptionOf(e ir.Expr) string {
	switch e := e.(type) {
	case *ir.Math:
		return "an invalid argument or an overflow in " + e.Name
	case *ir.Unary:
		return "the square root of a negative number"
	case *ir.Binary:
		if e.Op == ir.Div {
			return "a division by zero, or one that overflows,"
		}
	}
	return "a floating-point overflow"
}

// zeroIfFinite pushes x-x for a materialized x, which is a NaN if x is not finite.
func (f *function) zeroIfFinite(x ir.Expr) ir.Scalar {
	f.expr(x)
	f.Get(f.tee(wasmType(x.Type())))
	f.Op(instructions[ir.Sub].of(x.Type()))
	return x.Type()
}

// ifNaN pops a value of type t, and generates code for when it is a NaN. This
// form of the test takes wazero two instructions.
func (f *function) ifNaN(t ir.Scalar, then func()) {
	f.Get(f.tee(wasmType(t)))
	f.Op(instructions[ir.Ge].of(t))
	f.rarelyNot(then)
}

func (f *function) compareFloats(e *ir.Binary) {
	x, y := f.materializeFloat(e.X), f.materializeFloat(e.Y)
	f.useFloats("a branch", x, y)
	f.expr(x)
	f.expr(y)
	f.Op(instructions[e.Op].of(x.Type()))
}

// materializeFloat is materialize, with the result of a tree that is not tested yet for what holds that.
func (f *function) materializeFloat(e ir.Expr) ir.Expr {
	x := f.materialize(e)
	if t := f.treeOf(e); t != nil {
		return t.result
	}
	return x
}

// useFloats shows the host two materialized values if either is a NaN, which may be
// an unset value that is about to decide something.
func (f *function) useFloats(what string, x, y ir.Expr) {
	test := func() {
		t := x.Type()
		f.expr(x)
		f.expr(y)
		f.Op(instructions[ir.Add].of(t))
		f.ifNaN(t, func() { f.callHost(exe.Site{Kind: exe.SiteNaN, What: what}, x, y) })
	}
	if len(f.untested) == 0 {
		test()
	} else {
		f.testFloatsAnd([]ir.Expr{x, y}, test)
	}
}
