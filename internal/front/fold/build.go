package fold

import "swsim/internal/ir"

// These build IR expressions and fold every constant one, as C requires of its
// constant expressions. An integer division by zero is left for the run.

// IsZero reports whether e is the constant zero, and whether it is a constant at all.
func IsZero(e ir.Expr) (zero, isConst bool) {
	k, isConst := e.(*ir.Const)
	return isConst && (k.Bits == 0 || k.Scalar.IsFloat() && k.Float() == 0), isConst
}

// Apply returns x op y.
func Apply(op ir.Op, x, y ir.Expr) ir.Expr {
	a, xConst := x.(*ir.Const)
	b, yConst := y.(*ir.Const)
	if xConst && yConst {
		if folded := Binary(op, a, b); folded != nil {
			return folded
		}
	}
	return ir.Bin(op, x, y)
}

// ApplyUnary returns op x. It leaves a square root for the run, where it may raise an exception.
func ApplyUnary(op ir.Op, x ir.Expr) ir.Expr {
	if k, isConst := x.(*ir.Const); isConst && op != ir.Sqrt {
		return Unary(op, k)
	}
	return &ir.Unary{Op: op, X: x}
}

// Choose returns then if test holds, and else otherwise.
func Choose(test, then, otherwise ir.Expr) ir.Expr {
	switch zero, isConst := IsZero(test); {
	case zero:
		return otherwise
	case isConst:
		return then
	}
	return &ir.Cond{If: test, Then: then, Else: otherwise}
}

// Resize converts between machine types; unsigned describes the integer side.
func Resize(to ir.Scalar, x ir.Expr, unsigned bool) ir.Expr {
	from := x.Type()
	switch narrow := to.Value() != to; {
	case from == to:
		return x
	case narrow && from != ir.I32:
		return Resize(to, Resize(ir.I32, x, false), false)
	case (from == ir.Ptr || to == ir.Ptr) && from != ir.I64 && to != ir.I64:
		return Resize(to, Resize(ir.I64, x, unsigned), unsigned)
	}
	unsigned = unsigned && (from.IsFloat() != to.IsFloat() || from == ir.I32 && to == ir.I64)
	if k, isConst := x.(*ir.Const); isConst {
		return Convert(to, k, unsigned)
	}
	return &ir.Convert{To: to, X: x, Unsigned: unsigned}
}

func reinterpret(to ir.Scalar, x ir.Expr) ir.Expr {
	if k, isConst := x.(*ir.Const); isConst {
		return Bitcast(to, k)
	}
	return &ir.Bitcast{To: to, X: x}
}

// ToBits returns the I64 that holds the bits of a value in its low bytes.
func ToBits(x ir.Expr) ir.Expr {
	switch x.Type() {
	case ir.F32:
		x = reinterpret(ir.I32, x)
	case ir.F64:
		x = reinterpret(ir.I64, x)
	}
	return Resize(ir.I64, x, false)
}

// FromBits returns the value of type to that the low bytes of an I64 hold.
func FromBits(to ir.Scalar, x ir.Expr) ir.Expr {
	switch to {
	case ir.F32:
		return reinterpret(to, Resize(ir.I32, x, false))
	case ir.F64:
		return reinterpret(to, x)
	}
	return Resize(to, x, false)
}

// LowBits keeps the low n bits of an I64.
func LowBits(x ir.Expr, n int64) ir.Expr {
	if n >= 64 {
		return x
	}
	return Apply(ir.And, x, ir.Int64(1<<n-1))
}

// ExtendBits returns the number that the low n bits of an I64 hold.
func ExtendBits(x ir.Expr, n int64, unsigned bool) ir.Expr {
	if unsigned {
		return LowBits(x, n)
	}
	return Apply(ir.Shr, ShiftBits(x, 64-n), ir.Int64(64-n))
}

// ShiftBits shifts an I64 left by n, or logically right if n is negative.
func ShiftBits(x ir.Expr, n int64) ir.Expr {
	if n < 0 {
		return Apply(ir.ShrU, x, ir.Int64(-n))
	}
	return Apply(ir.Shl, x, ir.Int64(n))
}

// Pick returns the lane whose number is in the low bits of an I64. There is a power of two of them.
func Pick(lanes []ir.Expr, number ir.Expr) ir.Expr {
	if len(lanes) == 1 {
		return lanes[0]
	}
	half := len(lanes) / 2
	isUpper := Apply(ir.Ne, Apply(ir.And, number, ir.Int64(int64(half))), ir.Int64(0))
	return Choose(isUpper, Pick(lanes[half:], number), Pick(lanes[:half], number))
}

// ShiftLanes shifts I64 lanes as one unsigned number, whose lowest lane comes first.
// It uses each operand several times.
func ShiftLanes(left bool, lanes []ir.Expr, count ir.Expr) []ir.Expr {
	whole, bits := Apply(ir.ShrU, count, ir.Int64(6)), LowBits(count, 6)
	// moved returns the lane that whole lanes of shifting bring to position i.
	moved := func(i int) ir.Expr {
		result := ir.Expr(ir.Int64(0))
		for j, lane := range lanes {
			distance := int64(j - i)
			if left {
				distance = -distance
			}
			if distance >= 0 {
				result = Choose(Apply(ir.Eq, whole, ir.Int64(distance)), lane, result)
			}
		}
		return result
	}
	towards, back, neighbour := ir.ShrU, ir.Shl, 1
	if left {
		towards, back, neighbour = ir.Shl, ir.ShrU, -1
	}
	var result []ir.Expr
	for i := range lanes {
		carried := Apply(back, Apply(back, moved(i+neighbour), ir.Int64(1)), Apply(ir.Sub, ir.Int64(63), bits))
		result = append(result, Apply(ir.Or, Apply(towards, moved(i), bits), carried))
	}
	return result
}
