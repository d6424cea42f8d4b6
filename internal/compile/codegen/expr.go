package codegen

import (
	"math"
	"math/bits"

	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// byType holds an operator's instruction for I32, I64, F32 and F64.
type byType [4]wasm.Op

func (ops byType) of(s ir.Scalar) wasm.Op {
	if s == ir.Ptr {
		s = ir.I64
	}
	return ops[s-ir.I32]
}

var instructions = [...]byType{
	ir.Neg:           {2: wasm.F32Neg, wasm.F64Neg},
	ir.Not:           {wasm.I32Eqz, wasm.I64Eqz},
	ir.Abs:           {2: wasm.F32Abs, wasm.F64Abs},
	ir.Sqrt:          {2: wasm.F32Sqrt, wasm.F64Sqrt},
	ir.Floor:         {2: wasm.F32Floor, wasm.F64Floor},
	ir.Ceil:          {2: wasm.F32Ceil, wasm.F64Ceil},
	ir.Trunc:         {2: wasm.F32Trunc, wasm.F64Trunc},
	ir.RoundEven:     {2: wasm.F32Nearest, wasm.F64Nearest},
	ir.LeadingZeros:  {wasm.I32Clz, wasm.I64Clz},
	ir.TrailingZeros: {wasm.I32Ctz, wasm.I64Ctz},
	ir.Popcount:      {wasm.I32Popcnt, wasm.I64Popcnt},
	ir.Add:           {wasm.I32Add, wasm.I64Add, wasm.F32Add, wasm.F64Add},
	ir.Sub:           {wasm.I32Sub, wasm.I64Sub, wasm.F32Sub, wasm.F64Sub},
	ir.Mul:           {wasm.I32Mul, wasm.I64Mul, wasm.F32Mul, wasm.F64Mul},
	ir.Div:           {wasm.I32DivS, wasm.I64DivS, wasm.F32Div, wasm.F64Div},
	ir.DivU:          {wasm.I32DivU, wasm.I64DivU},
	ir.Rem:           {wasm.I32RemS, wasm.I64RemS},
	ir.RemU:          {wasm.I32RemU, wasm.I64RemU},
	ir.And:           {wasm.I32And, wasm.I64And},
	ir.Or:            {wasm.I32Or, wasm.I64Or},
	ir.Xor:           {wasm.I32Xor, wasm.I64Xor},
	ir.Shl:           {wasm.I32Shl, wasm.I64Shl},
	ir.Shr:           {wasm.I32ShrS, wasm.I64ShrS},
	ir.ShrU:          {wasm.I32ShrU, wasm.I64ShrU},
	ir.Min:           {2: wasm.F32Min, wasm.F64Min},
	ir.Max:           {2: wasm.F32Max, wasm.F64Max},
	ir.CopySign:      {2: wasm.F32Copysign, wasm.F64Copysign},
	ir.Eq:            {wasm.I32Eq, wasm.I64Eq, wasm.F32Eq, wasm.F64Eq},
	ir.Ne:            {wasm.I32Ne, wasm.I64Ne, wasm.F32Ne, wasm.F64Ne},
	ir.Lt:            {wasm.I32LtS, wasm.I64LtS, wasm.F32Lt, wasm.F64Lt},
	ir.Le:            {wasm.I32LeS, wasm.I64LeS, wasm.F32Le, wasm.F64Le},
	ir.Gt:            {wasm.I32GtS, wasm.I64GtS, wasm.F32Gt, wasm.F64Gt},
	ir.Ge:            {wasm.I32GeS, wasm.I64GeS, wasm.F32Ge, wasm.F64Ge},
	ir.LtU:           {wasm.I32LtU, wasm.I64LtU},
	ir.LeU:           {wasm.I32LeU, wasm.I64LeU},
	ir.GtU:           {wasm.I32GtU, wasm.I64GtU},
	ir.GeU:           {wasm.I32GeU, wasm.I64GeU},
}

// expr pushes the value of e.
func (f *function) expr(e ir.Expr) {
	switch {
	case f.onCPE && isArithmetic(e):
		f.checkedFloat(e)
	case f.Subnormals && isArithmetic(e):
		f.operation(e, f.normalOperand)
	default:
		f.operation(e, f.expr)
	}
}

// operation pushes e, with operand pushing the operands of arithmetic.
func (f *function) operation(e ir.Expr, operand func(ir.Expr)) {
	switch e := e.(type) {
	case *ir.Const:
		switch e.Scalar.Value() {
		case ir.I32:
			f.I32(int64(e.Bits))
		case ir.F32:
			f.F32(float32(e.Float()))
		case ir.F64:
			f.F64(e.Float())
		default:
			f.I64(int64(e.Bits))
		}
	case *local:
		f.Get(e.Local)
	case *ir.Load:
		f.load(e.Ref)
	case *ir.Addr:
		f.expr(f.address(e.Ref))
	case *ir.FuncAddr:
		f.I64(exe.FuncAddress(f.funcIndex[e.Name]))
	case *ir.Unary:
		f.unary(e, operand)
	case *ir.Binary:
		f.binary(e, operand)
	case *ir.Convert:
		f.convert(e, operand)
	case *ir.Bitcast:
		f.expr(e.X)
		if e.To != e.X.Type() && (e.To.IsFloat() || e.X.Type().IsFloat()) {
			f.Op(byType{wasm.I32ReinterpretF32, wasm.I64ReinterpretF64, wasm.F32ReinterpretI32, wasm.F64ReinterpretI64}.of(e.To))
		}
	case *ir.Cond:
		f.conditional(e)
	case *ir.Math:
		f.mathCall(e, operand)
	case *lir.Probe:
		f.probe(e)
	case *lir.Unwatched:
		f.unwatched(e)
	case *lir.Holds:
		f.unlessUnset(e.Cond)
		if f.anyUnset(e.Inputs) {
			f.Op(wasm.I32Eqz, wasm.I32And)
		}
	default:
		panic("codegen: unknown expression")
	}
}

func (f *function) unary(e *ir.Unary, operand func(ir.Expr)) {
	switch t := e.X.Type(); {
	case t == ir.Ptr && e.Op == ir.Not:
		f.expr(ir.Bin(ir.Eq, e.X, ir.Zero(t)))
	case t.IsFloat() || instructions[e.Op].of(t) != 0:
		operand(e.X)
		f.Op(instructions[e.Op].of(t))
	case e.Op == ir.Neg:
		f.expr(ir.Bin(ir.Sub, ir.Zero(t), e.X))
	case e.Op == ir.Compl:
		f.expr(ir.Bin(ir.Xor, e.X, ir.IntOf(t, -1)))
	default:
		x := f.materialize(e.X)
		f.expr(ir.Bin(ir.Max, x, ir.Bin(ir.Sub, ir.Zero(t), x)))
	}
}

func (f *function) binary(e *ir.Binary, operand func(ir.Expr)) {
	t := e.Y.Type()
	switch n, isMask := ir.IntValue(e.Y); {
	case t.IsFloat() && e.Op.IsComparison():
		f.compareFloats(e)
		return
	case t.IsFloat():
		e = lir.WithoutDivision(e)
	case (e.Op == ir.Mul || e.Op == ir.Add) && isConst(e.X) && !isMask && e.X.Type() == t:
		f.binary(&ir.Binary{Op: e.Op, X: e.Y, Y: e.X}, operand) // wazero puts only Y in the instruction
		return
	case t == ir.Ptr && e.Op.IsComparison():
		operand = func(e ir.Expr) {
			if address, isConst := ir.IntValue(e); isConst {
				f.I64(address << (64 - memory.AddressBits))
				return
			}
			f.expr(e)
			f.with64(wasm.I64Shl, 64-memory.AddressBits)
		}
	case e.Op == ir.Min || e.Op == ir.Max:
		x, y := f.materialize(e.X), f.materialize(e.Y)
		f.expr(x)
		f.expr(y)
		f.expr(ir.Bin(map[ir.Op]ir.Op{ir.Min: ir.Lt, ir.Max: ir.Gt}[e.Op], x, y))
		f.Op(wasm.Select)
		return
	case e.Op.IsDivision():
		f.divide(e)
		return
	case e.Op == ir.Mul && n == -1:
		e = &ir.Binary{Op: ir.Sub, X: ir.Zero(t), Y: e.X}
	case e.Op == ir.Mul && n > 1 && n&(n-1) == 0:
		e = &ir.Binary{Op: ir.Shl, X: e.X, Y: ir.IntOf(t, int64(bits.TrailingZeros64(uint64(n))))}
	case e.Op == ir.Add && n < 0 && n != math.MinInt64: // wazero puts no negative constant in an instruction
		e = &ir.Binary{Op: ir.Sub, X: e.X, Y: ir.IntOf(t, -n)}
	case e.Op == ir.And && isMask:
		operand = func(e ir.Expr) { f.masked(e, n) }
	}
	operand(e.X)
	operand(e.Y)
	f.Op(instructions[e.Op].of(t))
}

func isConst(e ir.Expr) bool {
	_, ok := e.(*ir.Const)
	return ok
}

// conversions holds the signed instruction from one type to another. The
// unsigned one, where there is one, follows it.
var conversions = [...]byType{
	ir.I32: {1: wasm.I64ExtendI32S, wasm.F32ConvertI32S, wasm.F64ConvertI32S},
	ir.I64: {wasm.I32WrapI64, 0, wasm.F32ConvertI64S, wasm.F64ConvertI64S},
	ir.F32: {wasm.I32TruncF32S, wasm.I64TruncF32S, 0, wasm.F64PromoteF32},
	ir.F64: {wasm.I32TruncF64S, wasm.I64TruncF64S, wasm.F32DemoteF64},
}

func (f *function) convert(e *ir.Convert, operand func(ir.Expr)) {
	from, to := e.X.Type(), e.To.Value()
	if from.IsFloat() && !to.IsFloat() {
		x := f.materializeFloat(e.X)
		f.useFloats("an integer", x, x)
		f.expr(x)
	} else {
		operand(e.X)
	}
	if from == ir.Ptr {
		if to != ir.Ptr {
			f.stripIdentity()
		}
		from = ir.I64
	}
	if op := conversions[from].of(to); op != 0 {
		if e.Unsigned && op != wasm.I32WrapI64 && !(from.IsFloat() && to.IsFloat()) {
			op++
		}
		f.Op(op)
	}
	switch e.To {
	case ir.Ptr:
		if f.makesPointers && f.guesses(e) {
			f.guess()
		}
	case ir.I8:
		f.Op(wasm.I32Extend8S)
	case ir.I16:
		f.Op(wasm.I32Extend16S)
	case ir.U8, ir.U16:
		f.with32(wasm.I32And, 1<<(8*e.To.Size())-1)
	}
}
