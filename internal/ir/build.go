package ir

import (
	"math"
	"slices"

	"swsim/internal/diag/source"
)

// IntOf returns an integer or pointer constant of type s.
func IntOf(s Scalar, n int64) *Const {
	if s == I32 {
		n = int64(int32(n))
	}
	return &Const{s, uint64(n)}
}

// Int32 returns an I32 constant.
func Int32(n int64) *Const { return IntOf(I32, n) }

// Int64 returns an I64 constant.
func Int64(n int64) *Const { return IntOf(I64, n) }

// Float returns a constant of type F32 or F64.
func Float(s Scalar, x float64) *Const {
	if s == F32 {
		x = float64(float32(x))
	}
	return &Const{s, math.Float64bits(x)}
}

// Zero returns the zero or null value of s.
func Zero(s Scalar) *Const { return &Const{Scalar: s.Value()} }

// Float returns the value of a floating-point constant.
func (c *Const) Float() float64 { return math.Float64frombits(c.Bits) }

// IntValue returns the value of e if it is an integer constant. e may be nil.
func IntValue(e Expr) (int64, bool) {
	if c, ok := e.(*Const); ok && !c.Scalar.IsFloat() {
		return int64(c.Bits), true
	}
	return 0, false
}

// VarRef returns the place of a whole variable.
func VarRef(v *Var, pos source.Pos) *Ref {
	r := &Ref{Var: v, Pos: pos, Volatile: v.Volatile}
	if len(v.Dims) == 0 {
		r.Scalar = v.Type.Scalar()
	}
	return r
}

// Element returns the place of one element of the array v.
func Element(v *Var, subs []Expr, pos source.Pos) *Ref {
	r := &Ref{Var: v, Scalar: v.Type.Scalar(), Pos: pos, Volatile: v.Volatile}
	for i, sub := range subs {
		r.Index = append(r.Index, Index{sub, v.Dims[i]})
	}
	return r
}

// Deref returns the place offset bytes past a pointer.
func Deref(ptr Expr, offset int64, s Scalar, pos source.Pos) *Ref {
	return &Ref{Ptr: ptr, Offset: offset, Scalar: s, Pos: pos}
}

// Part returns the place of type s that lies offset bytes into r.
func (r *Ref) Part(offset int64, s Scalar) *Ref {
	part := *r
	part.Offset += offset
	part.Scalar = s
	if offset != 0 {
		part.Align = 0
	}
	return &part
}

// Get reads a scalar variable. It suits temporaries: the access has no position
// of its own, so a finding about it points at the statement.
func Get(v *Var) *Load { return &Load{VarRef(v, source.Pos{})} }

// Set assigns a scalar variable.
func Set(pos source.Pos, v *Var, value Expr) *Assign {
	return &Assign{At{pos}, VarRef(v, pos), value}
}

// VarOf returns the scalar variable that e reads whole, or nil.
func VarOf(e Expr) *Var {
	if load, ok := e.(*Load); ok {
		return load.Ref.WholeScalar()
	}
	return nil
}

// WholeScalar returns the scalar variable that r is all of, or nil.
func (r *Ref) WholeScalar() *Var {
	if v := r.Var; v != nil && len(v.Dims)+len(r.Index) == 0 && r.Offset == 0 && r.Scalar != Void && r.Scalar == v.Type.Scalar() {
		return v
	}
	return nil
}

// Bin returns x op y, folding integer constants and identities.
func Bin(op Op, x, y Expr) Expr {
	a, xConst := IntValue(x)
	b, yConst := IntValue(y)
	if xConst && yConst {
		if n, ok := foldInt(op, a, b); ok {
			if op.IsComparison() {
				return Int32(n)
			}
			return IntOf(x.Type(), n)
		}
	}
	switch {
	case yConst && b == 0 && (op == Add || op == Sub || op == Or || op == Shl),
		yConst && b == 1 && (op == Mul || op == Div):
		return x
	case xConst && x.Type() != Ptr && (a == 0 && (op == Add || op == Or) || a == 1 && op == Mul):
		return y
	}
	return &Binary{op, x, y}
}

func foldInt(op Op, a, b int64) (n int64, ok bool) {
	truth := func(holds bool) (int64, bool) {
		if holds {
			return 1, true
		}
		return 0, true
	}
	switch op {
	case Add:
		return a + b, true
	case Sub:
		return a - b, true
	case Mul:
		return a * b, true
	case Div:
		if b != 0 {
			return a / b, true
		}
	case Rem:
		if b != 0 {
			return a % b, true
		}
	case And:
		return a & b, true
	case Or:
		return a | b, true
	case Xor:
		return a ^ b, true
	case Min:
		return min(a, b), true
	case Max:
		return max(a, b), true
	case Eq:
		return truth(a == b)
	case Ne:
		return truth(a != b)
	case Lt:
		return truth(a < b)
	case Le:
		return truth(a <= b)
	case Gt:
		return truth(a > b)
	case Ge:
		return truth(a >= b)
	case LtU: // sign extension keeps the unsigned order of I32s
		return truth(uint64(a) < uint64(b))
	case GeU:
		return truth(uint64(a) >= uint64(b))
	}
	return 0, false
}

// Conv converts x to another type as a signed value, folding integer constants.
func Conv(to Scalar, x Expr) Expr {
	from := x.Type()
	switch n, isConst := IntValue(x); {
	case from == to:
		return x
	case isConst && (to == I32 || to == I64 || to == Ptr):
		return IntOf(to, n)
	case isConst && to == F64:
		return Float(to, float64(n))
	case from == Ptr && to != I64, to == Ptr && from != I64:
		return Conv(to, Conv(I64, x))
	case to.Value() != to && from != I32:
		return Conv(to, Conv(I32, x))
	}
	return &Convert{To: to, X: x}
}

// Trips returns the I64 number of iterations from lo to hi by step.
func Trips(lo, hi, step Expr) Expr {
	return Bin(Max, Bin(Div, Bin(Add, Bin(Sub, hi, lo), step), step), Int64(0))
}

// Upper returns the last subscript of a dimension whose extent is known.
func (d Dim) Upper() Expr { return Bin(Sub, Bin(Add, d.Lower, d.Extent), Int64(1)) }

// Peek reads a scalar variable on swsim's own account: see Ref.Incidental.
func Peek(v *Var, pos source.Pos) *Load {
	r := VarRef(v, pos)
	r.Incidental = true
	return &Load{r}
}

// Unconfined returns r without the limit that follows its subscripts.
func (r *Ref) Unconfined() *Ref {
	if !r.Confined {
		return r
	}
	plain := *r
	plain.Index = r.Index[:len(r.Index)-1]
	plain.Confined = false
	return &plain
}

// Confine returns r with a limit after its subscripts.
func (r *Ref) Confine(sub, lower, extent Expr) *Ref {
	confined := *r
	confined.Index = append(slices.Clip(r.Index), Index{sub, Dim{Lower: lower, Extent: extent, Stride: Int64(0)}})
	confined.Confined = true
	return &confined
}

// BitsOf returns a pointer as an I64, with its identity.
func BitsOf(pointer Expr) Expr { return &Bitcast{To: I64, X: pointer} }
