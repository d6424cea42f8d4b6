package lir

import (
	"math"

	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/catalog"
)

// maxCheap is the number of operators and operands that cost less than a wrong guess at a branch.
const maxCheap = 7

// IsCheap reports whether e is a little integer arithmetic on registers, which
// may as well be done when its value is not needed.
func (f *Func) IsCheap(e ir.Expr) bool {
	size := 0
	ir.Inspect(e, func(e ir.Expr) bool {
		ok := !e.Type().IsFloat()
		switch e := e.(type) {
		case *ir.Load:
			ok = ok && f.InRegister(e.Ref)
		case *ir.Binary:
			ok = ok && !e.Op.IsDivision()
		case *ir.Const, *ir.Convert, *ir.Unary:
		default:
			ok = false
		}
		size++
		if !ok {
			size += maxCheap
		}
		return size <= maxCheap
	})
	return size <= maxCheap
}

// IsHarmless reports whether e is integer arithmetic on registers that can neither
// trap nor give a finding, so that it may be evaluated where the program would not.
func (f *Func) IsHarmless(e ir.Expr) bool {
	harmless := IsSafe(e)
	ir.Inspect(e, func(e ir.Expr) bool {
		_, decides := e.(*ir.Cond)
		load, isLoad := e.(*ir.Load)
		harmless = harmless && !decides && !e.Type().IsFloat() && (!isLoad || f.InRegister(load.Ref))
		return harmless
	})
	return harmless
}

// IsSafe reports whether e cannot trap, so that it may be evaluated where the program would not.
func IsSafe(e ir.Expr) bool {
	safe := true
	ir.Inspect(e, func(e ir.Expr) bool {
		if b, ok := e.(*ir.Binary); ok && b.Op.IsDivision() {
			divisor, _ := ir.IntValue(b.Y)
			safe = safe && divisor != 0
		}
		return safe
	})
	return safe
}

// IsZero reports whether e is the integer 0.
func IsZero(e ir.Expr) bool {
	value, isConst := ir.IntValue(e)
	return isConst && value == 0
}

// Apart reports whether two places cannot overlap, whatever the program's data.
func Apart(a, b *ir.Ref) bool {
	if a.Base() != nil || b.Base() != nil {
		// Like the real compilers, take it that a number is not also an integer or a pointer.
		return a.Scalar >= ir.I32 && b.Scalar >= ir.I32 && a.Scalar.IsFloat() != b.Scalar.IsFloat()
	}
	v, w := a.Var, b.Var
	if v.Storage != ir.Static || w.Storage != ir.Static {
		return v != w
	}
	if v.Global != w.Global {
		return v.Global.Overlay == "" || w.Global.Overlay == ""
	}
	vSize, vOK := v.ConstSize()
	wSize, wOK := w.ConstSize()
	return vOK && wOK && (v.Offset+vSize <= w.Offset || w.Offset+wSize <= v.Offset)
}

// DistinctObjects is true if two identities are known, and differ.
func DistinctObjects(a, b ir.Expr) ir.Expr {
	areKnown := ir.Bin(ir.And, ir.Bin(ir.Ne, ir.Bin(ir.Mul, a, b), ir.Int64(0)), ir.Bin(ir.LtU, ir.Bin(ir.Or, a, b), ir.Int64(memory.MaxObjects)))
	return ir.Bin(ir.And, ir.Bin(ir.Ne, a, b), areKnown)
}

// ObjectOf returns the identity in a pointer.
func ObjectOf(pointer ir.Expr) ir.Expr {
	return ir.Bin(ir.ShrU, &ir.Bitcast{To: ir.I64, X: pointer}, ir.Int64(memory.AddressBits))
}

// AllOf returns the conjunction of truth values, all of which are evaluated.
func AllOf(conds []ir.Expr) ir.Expr {
	if len(conds) == 0 {
		return ir.Int32(1)
	}
	all := conds[0]
	for _, cond := range conds[1:] {
		all = ir.Bin(ir.And, cond, all)
	}
	return all
}

// WithoutDivision returns a product in place of a division of floats by a power of two, which gives the same bits.
func WithoutDivision(e *ir.Binary) *ir.Binary {
	divisor, isConst := e.Y.(*ir.Const)
	if e.Op != ir.Div || !isConst || !divisor.Scalar.IsFloat() {
		return e
	}
	const mostExponent = 100 // so that the reciprocal is a normal number of either type
	fraction, exponent := math.Frexp(math.Abs(divisor.Float()))
	if fraction != 0.5 || max(exponent, -exponent) > mostExponent {
		return e
	}
	return &ir.Binary{Op: ir.Mul, X: e.X, Y: ir.Float(divisor.Scalar, 1/divisor.Float())}
}

// EndsProgram reports whether s calls a function by a name that never returns in the runtime.
func EndsProgram(s ir.Stmt) bool {
	call, isCall := s.(*ir.Call)
	return isCall && catalog.Lookup(call.Func).Ends()
}
