package ir

import "swsim/internal/diag/source"

// An Expr is a pure expression.
type Expr interface {
	// Type returns I32, I64, F32, F64 or Ptr.
	Type() Scalar
}

// A Ref is a place in memory or in a variable. Its address is
//
//	(Var or Ptr) + Offset + sum of (Sub - Lower) * Stride over Index.
//
// If Var is an array and Index is not empty, Index starts with one entry for
// each of Var.Dims. Further entries are subscripts of components and substrings.
// A C access p[i] is Ptr: Load(p) with one Index of unknown extent, and never
// an addition to the pointer.
type Ref struct {
	Var    *Var
	Ptr    Expr // when Var is nil
	Index  []Index
	Offset int64
	Scalar Scalar // what is loaded or stored; Void under Addr and in Copy and Fill
	Pos    source.Pos

	// Text is the access as the user wrote it, with # for each Index:
	// "elem(#)%v(#,#)", "p->rows[#]". Empty means Var with its own subscripts.
	Text string
	// Align, if not 0, is the alignment that the hardware needs of this address,
	// where that is more than the size of Scalar: lane 0 of an aligned vector.
	// Packed marks an access that needs no alignment at all.
	Align    int64
	Packed   bool
	Volatile bool
	Atomic   bool // part of an atomic construct: it does not race with other such accesses
	// Staged marks an access that the real program makes in LDM, so it is fast.
	Staged bool
	// Incidental marks a read that swsim adds, of a value that the program may never use.
	Incidental bool
	// Clause is set on an access to the LDM piece of a copied array: the position
	// of the clause. Leaving the piece is then copy-range, not out-of-bounds.
	Clause source.Pos

	// The rest tells how far a pointer may go from an Addr: see package subobject.

	// ArraySize is the bytes of the array that starts here, if that is a member of a structure.
	ArraySize int64
	// Constant marks a place that must not be stored to. With Clause, that is a promise of the user's.
	Constant bool
	// Confined says that the last Index is no subscript, but a limit with the stride 0. Under
	// an Addr its Lower is the bits of a pointer to the piece of Clause, and its Extent the bytes of that.
	Confined bool
}

// An Index is one I64 subscript with the dimension that it selects in.
type Index struct {
	Sub Expr
	Dim
}

// Const is a constant. Bits holds a sign-extended integer, or the bits of a
// float64 for both F32 and F64.
type Const struct {
	Scalar Scalar
	Bits   uint64
}

// Load reads a place.
type Load struct{ Ref *Ref }

// Addr is the address of a place. Its subscripts are not checked.
type Addr struct{ Ref *Ref }

// FuncAddr is the address of a function, by link name.
type FuncAddr struct{ Name string }

// Unary applies one of Neg to Popcount.
type Unary struct {
	Op Op
	X  Expr
}

// Binary applies one of Add to GeU to operands of one type. The exception is
// Add of a Ptr and an I64 count of bytes. Ptrs can otherwise only be compared.
// Integers wrap; a shift count is taken modulo the width.
type Binary struct {
	Op   Op
	X, Y Expr
}

// Convert changes type. Unsigned applies to the integer side: it zero-extends,
// or converts from or to an unsigned number. A float is truncated towards zero.
// To may be I8 to U16, which wraps an I32 to that width and gives an I32.
// A Ptr converts only to and from I64.
type Convert struct {
	To       Scalar
	X        Expr
	Unsigned bool
}

// Bitcast reinterprets between I32 and F32, or between I64 and F64 or Ptr.
type Bitcast struct {
	To Scalar
	X  Expr
}

// Cond evaluates If, and then only one of Then and Else.
type Cond struct{ If, Then, Else Expr }

// Math applies a pure function of C's libm, named as for double: "sin", "pow".
// The arguments and the result are all F32 or all F64.
type Math struct {
	Name string
	Args []Expr
}

// An Op is the operator of a Unary or Binary. Those ending in U are unsigned.
type Op uint8

const (
	Neg   Op = iota
	Not      // I32 1 if the integer is 0, else 0
	Compl    // bitwise
	Abs
	Sqrt
	Floor
	Ceil
	Trunc
	RoundEven
	LeadingZeros
	TrailingZeros
	Popcount

	Add
	Sub
	Mul
	Div
	DivU
	Rem // of integers, with the sign of X
	RemU
	And
	Or
	Xor
	Shl
	Shr
	ShrU
	Min
	Max
	CopySign

	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	LtU
	LeU
	GtU
	GeU
)

// OpNames holds the name of each Op.
var OpNames = [...]string{
	"neg", "not", "compl", "abs", "sqrt", "floor", "ceil", "trunc", "roundeven", "clz", "ctz", "popcount",
	"add", "sub", "mul", "div", "divu", "rem", "remu", "and", "or", "xor", "shl", "shr", "shru",
	"min", "max", "copysign", "eq", "ne", "lt", "le", "gt", "ge", "ltu", "leu", "gtu", "geu",
}

func (op Op) String() string { return OpNames[op] }

// IsDivision reports whether op yields a quotient or a remainder.
func (op Op) IsDivision() bool { return op >= Div && op <= RemU }

// IsComparison reports whether op yields a truth value from two operands.
func (op Op) IsComparison() bool { return op >= Eq }

func (e *Const) Type() Scalar   { return e.Scalar }
func (e *Load) Type() Scalar    { return e.Ref.Scalar.Value() }
func (*Addr) Type() Scalar      { return Ptr }
func (*FuncAddr) Type() Scalar  { return Ptr }
func (e *Convert) Type() Scalar { return e.To.Value() }
func (e *Bitcast) Type() Scalar { return e.To }
func (e *Cond) Type() Scalar    { return e.Then.Type() }
func (e *Math) Type() Scalar    { return e.Args[0].Type() }

func (e *Unary) Type() Scalar {
	if e.Op == Not {
		return I32
	}
	return e.X.Type()
}

func (e *Binary) Type() Scalar {
	switch {
	case e.Op.IsComparison():
		return I32
	case e.Op != Add:
		return e.Y.Type() // long chains lean left, so the right side is the shallow one
	}
	if t := e.Y.Type(); t != I64 {
		return t
	}
	return e.X.Type()
}
