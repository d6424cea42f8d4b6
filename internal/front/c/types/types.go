// Package types models the types of C on a Sunway: LP64, little-endian, with a
// signed char and gcc's layout of structures.
//
// A Type is immutable, and qualifiers and typedef names make copies. Only a
// Record changes, when it is completed, and all copies share it.
package types

import (
	"cmp"
	"slices"

	"swsim/internal/ir"
	"swsim/internal/ir/clabi"
)

// A Kind classifies types.
type Kind uint8

const (
	Void Kind = iota
	Integer
	Real
	Complex
	Vector
	Pointer
	Array
	Func
	Struct  // or union
	Half    // float16: sixteen bits in storage, and a float once loaded
	Refused // has a size, but swsim cannot compute with it: __int128
)

// A Type is a C type.
type Type struct {
	Kind            Kind
	Const, Volatile bool
	Unsigned        bool
	Typedef         string // the name that it was reached by
	Precision       int64  // the bits of a bit-field wider than int, in which gcc computes with it; else 0
	Aligned         int64  // set by an attribute; else 0

	Elem *Type   // what it points to, holds or returns
	Len  ir.Expr // I64 elements of an Array, or nil if unknown
	// Wide marks a Vector that shifts as one number: int256.
	Wide bool
	// Sunway marks a Vector of simd.h, which compares and converts by other rules than gcc's.
	Sunway bool
	// IsTriple marks a Vector of OpenCL that has three lanes, and the size of four.
	IsTriple bool
	Space    clabi.Space // a qualifier in OpenCL
	Record   *Record

	Params              []*Type
	Prototype, Variadic bool

	name string // of a basic type
	size int64  // of a type other than an Array or Struct
	rank int
}

func integer(name string, size int64, rank int, unsigned bool) *Type {
	return &Type{Kind: Integer, name: name, size: size, rank: rank, Unsigned: unsigned}
}

// The basic types. A long double is a double in all but name.
var (
	VoidType   = &Type{name: "void", size: 1}
	Bool       = integer("_Bool", 1, 0, true)
	Char       = integer("char", 1, 1, false)
	SChar      = integer("signed char", 1, 1, false)
	UChar      = integer("unsigned char", 1, 1, true)
	Short      = integer("short", 2, 2, false)
	UShort     = integer("unsigned short", 2, 2, true)
	Int        = integer("int", 4, 3, false)
	UInt       = integer("unsigned int", 4, 3, true)
	Long       = integer("long", 8, 4, false)
	ULong      = integer("unsigned long", 8, 4, true)
	LongLong   = integer("long long", 8, 5, false)
	ULongLong  = integer("unsigned long long", 8, 5, true)
	Float16    = &Type{Kind: Half, name: "_Float16", size: 2}
	Float      = &Type{Kind: Real, name: "float", size: 4, rank: 6}
	Double     = &Type{Kind: Real, name: "double", size: 8, rank: 7}
	LongDouble = &Type{Kind: Real, name: "long double", size: 8, rank: 8}

	VoidPointer = PointerTo(VoidType)
)

// IntOfSize returns the integer type of 1, 2, 4 or 8 bytes.
func IntOfSize(size int64, unsigned bool) *Type {
	for _, t := range []*Type{SChar, UChar, Short, UShort, Int, UInt, Long, ULong} {
		if t.size == size && t.Unsigned == unsigned {
			return t
		}
	}
	return nil
}

// Refuse returns a type that may be named and pointed to, but not computed with.
func Refuse(name string, size int64) *Type { return &Type{Kind: Refused, name: name, size: size} }

// PointerTo returns the type of a pointer to elem.
func PointerTo(elem *Type) *Type { return &Type{Kind: Pointer, Elem: elem, size: 8} }

// ArrayOf returns an array type. Its length may be nil, or known only at run time.
func ArrayOf(elem *Type, length ir.Expr) *Type { return &Type{Kind: Array, Elem: elem, Len: length} }

// ComplexOf returns the complex type whose parts have type elem.
func ComplexOf(elem *Type) *Type { return &Type{Kind: Complex, Elem: elem, size: 2 * elem.size} }

// VectorOf returns the vector type of size bytes.
func VectorOf(elem *Type, size int64) *Type {
	return &Type{Kind: Vector, Elem: elem.Unqualified(), size: size}
}

// LanesOf returns the type of a number of lanes, which for one is elem itself.
func LanesOf(elem *Type, lanes int) *Type {
	switch lanes {
	case 1:
		return elem.Unqualified()
	case 3:
		return VectorOf(elem, 4*elem.size).With(func(t *Type) { t.IsTriple = true })
	}
	return VectorOf(elem, int64(lanes)*elem.size)
}

// FuncReturning returns the type of a function without a prototype.
func FuncReturning(result *Type) *Type { return &Type{Kind: Func, Elem: result, size: 1} }

// With returns a copy of t that change has altered.
func (t *Type) With(change func(*Type)) *Type {
	altered := *t
	change(&altered)
	return &altered
}

// Qualified adds qualifiers to t, or to the elements of an array.
func (t *Type) Qualified(isConst, isVolatile bool) *Type {
	if !isConst && !isVolatile {
		return t
	}
	return t.With(func(t *Type) {
		if t.Kind == Array {
			t.Elem = t.Elem.Qualified(isConst, isVolatile)
		} else {
			t.Const, t.Volatile = t.Const || isConst, t.Volatile || isVolatile
		}
	})
}

// In returns t, or an array of such elements, in an address space. Private changes nothing.
func (t *Type) In(space clabi.Space) *Type {
	if space == clabi.Private {
		return t
	}
	return t.With(func(t *Type) {
		if t.Kind == Array {
			t.Elem = t.Elem.In(space)
		} else {
			t.Space = space
		}
	})
}

// Element returns the type of an array's innermost elements, or else t.
func (t *Type) Element() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// Unqualified returns t without const, volatile and its address space.
func (t *Type) Unqualified() *Type {
	if !t.Const && !t.Volatile && t.Space == clabi.Private {
		return t
	}
	return t.With(func(t *Type) { t.Const, t.Volatile, t.Space = false, false, clabi.Private })
}

// Decayed returns the pointer type that an array or function becomes, or else t.
func (t *Type) Decayed() *Type {
	switch t.Kind {
	case Array:
		return PointerTo(t.Elem)
	case Func:
		return PointerTo(t)
	}
	return t
}

// Is reports whether t is the given basic type, whatever its qualifiers.
func (t *Type) Is(basic *Type) bool { return t.name == basic.name }

// IsArithmetic reports whether t is an integer, real or complex type.
func (t *Type) IsArithmetic() bool { return t.Kind == Integer || t.Kind == Real || t.Kind == Complex }

// IsAggregate reports whether t is an array, structure or union.
func (t *Type) IsAggregate() bool { return t.Kind == Array || t.Kind == Struct }

// IsComplete reports whether the size of t is known, at least at run time.
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case Array:
		return t.Len != nil
	case Struct:
		return t.Record.Complete
	}
	return t.Kind != Void
}

// IsVariable reports whether t is an array whose size is known only at run time.
func (t *Type) IsVariable() bool {
	if t.Kind != Array {
		return false
	}
	_, isConst := ir.IntValue(t.Len)
	return t.Len != nil && !isConst || t.Elem.IsVariable()
}

// Size returns the bytes that t takes, or 0 if that is no constant.
func (t *Type) Size() int64 {
	switch t.Kind {
	case Array:
		n, _ := ir.IntValue(t.Len)
		return n * t.Elem.Size()
	case Struct:
		return t.Record.size
	}
	return t.size
}

// SizeExpr returns the I64 size of t.
func (t *Type) SizeExpr() ir.Expr {
	if t.IsVariable() && t.Len != nil {
		return ir.Bin(ir.Mul, t.Len, t.Elem.SizeExpr())
	}
	return ir.Int64(t.Size())
}

// Align returns the alignment of t.
func (t *Type) Align() int64 {
	switch {
	case t.Aligned != 0:
		return t.Aligned
	case t.Kind == Array || t.Kind == Complex:
		return t.Elem.Align()
	case t.Kind == Struct:
		return max(t.Record.align, 1)
	}
	return t.size
}

// Lane returns the type of each scalar in a value of type t.
func (t *Type) Lane() *Type {
	if t.Kind == Complex || t.Kind == Vector {
		return t.Elem
	}
	return t
}

// Lanes returns the number of scalars in a value of type t.
func (t *Type) Lanes() int {
	switch t.Kind {
	case Complex, Vector:
		if t.IsTriple {
			return 3
		}
		return int(t.size / t.Elem.size)
	case Integer, Real, Half, Pointer:
		return 1
	}
	return 0
}

// Scalar returns the machine type of each lane of t in memory.
func (t *Type) Scalar() ir.Scalar {
	lane := t.Lane()
	return (&ir.Type{Kind: lane.irKind(), Size: lane.size}).Scalar()
}

// Promoted applies the integer promotions.
func (t *Type) Promoted() *Type {
	if t.Kind == Integer && t.rank < Int.rank {
		return Int
	}
	return t
}

// AsArgument applies the promotions of an argument that has no prototype.
func (t *Type) AsArgument() *Type {
	if t.Is(Float) || t.Kind == Half {
		return Double
	}
	return t.Promoted()
}

func (t *Type) bits() int64 { return cmp.Or(t.Precision, 8*t.size) }

// Common returns the type that the usual conversions give two arithmetic types.
func Common(a, b *Type) *Type {
	if a.Kind == Complex || b.Kind == Complex {
		if a.Lane().Is(b.Lane()) {
			return ComplexOf(a.Lane())
		}
		return ComplexOf(Common(a.Lane(), b.Lane()))
	}
	a, b = a.Promoted(), b.Promoted()
	if a.Kind == Integer && b.Kind == Integer && a.Precision+b.Precision != 0 && a.bits() != b.bits() {
		return slices.MaxFunc([]*Type{a, b}, func(a, b *Type) int { return cmp.Compare(a.bits(), b.bits()) })
	}
	if a.rank < b.rank || a.rank == b.rank && b.Unsigned {
		a, b = b, a
	}
	if a.Kind == Integer && !a.Unsigned && b.Unsigned && a.size == b.size {
		return ULongLong
	}
	return a
}

// Compatible reports whether two types are the same, apart from their own
// qualifiers and from what one of them leaves out.
func Compatible(a, b *Type) bool {
	if a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case Struct:
		return a.Record == b.Record
	case Pointer:
		return a.Elem.Const == b.Elem.Const && a.Elem.Volatile == b.Elem.Volatile && Compatible(a.Elem, b.Elem)
	case Array:
		m, aKnown := ir.IntValue(a.Len)
		n, bKnown := ir.IntValue(b.Len)
		return (m == n || !aKnown || !bKnown) && Compatible(a.Elem, b.Elem)
	case Complex, Vector:
		return a.Lanes() == b.Lanes() && Compatible(a.Elem, b.Elem)
	case Func:
		return Compatible(a.Elem, b.Elem) &&
			(!a.Prototype || !b.Prototype || a.Variadic == b.Variadic && slices.EqualFunc(a.Params, b.Params, Compatible))
	}
	return a.Is(b)
}

// Members counts the members of a structure, or of an array's element, at any depth.
func (t *Type) Members() int {
	if t = t.Element(); t.Kind == Struct {
		return t.Record.members
	}
	return 0
}

// Parameters counts those of the function that t is or leads to, with the
// parameters of its parameters and of its result.
func (t *Type) Parameters() (count int) {
	for ; t != nil; t = t.Elem {
		for _, param := range t.Params {
			count += 1 + param.Parameters()
		}
	}
	return count
}
