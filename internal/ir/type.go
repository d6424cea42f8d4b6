package ir

import (
	"strings"

	"swsim/internal/diag/source"
)

// A Scalar is the machine type of a value or of one memory access.
type Scalar uint8

const (
	Void Scalar = iota // no value: the Ref of an address or of an aggregate
	I8                 // I8 to U16 occur only in memory, and are I32 once loaded
	U8
	I16
	U16
	I32
	I64
	F32
	F64
	Ptr
)

var scalarNames = [...]string{"void", "i8", "u8", "i16", "u16", "i32", "i64", "f32", "f64", "ptr"}

func (s Scalar) String() string { return scalarNames[s] }

// Size returns the bytes that s takes in memory.
func (s Scalar) Size() int64 { return [...]int64{0, 1, 1, 2, 2, 4, 8, 4, 8, 8}[s] }

// IsFloat reports whether s is F32 or F64.
func (s Scalar) IsFloat() bool { return s == F32 || s == F64 }

// Value returns the type of the value that loading s gives.
func (s Scalar) Value() Scalar {
	if s >= I8 && s <= U16 {
		return I32
	}
	return s
}

// A Kind classifies a source-level type.
type Kind uint8

const (
	Opaque     Kind = iota // void, a function, an incomplete type, raw storage
	Int                    // signed
	Uint                   // unsigned
	Logical                // Fortran LOGICAL, C _Bool
	Real                   // 4 or 8 bytes
	Complex                // two Reals
	Character              // Fortran; Size is the length, 0 if known only at run time
	Pointer                // to Elem
	Struct                 // also a union, whose fields overlap
	Array                  // of Elem with constant Bounds, inside a Struct or behind a Pointer
	Vector                 // SIMD lanes of Elem
	Descriptor             // of a Fortran allocatable, pointer or assumed-shape array of Elem
	Quad                   // an IEEE binary128 number, which only the runtime computes with
)

// A Type is a source-level type. Code needs only its size and alignment; the
// rest serves findings, the debugger and the making of inputs. Types may form
// cycles through Pointer and Descriptor.
type Type struct {
	Kind   Kind
	Name   string // as the user would write it: "real(8)", "struct node"
	Size   int64
	Align  int64
	Elem   *Type
	Fields []Field
	Bounds []Bound // of an Array, in source order
	Rank   int     // of a Descriptor; 0 for a scalar pointer or allocatable
}

// A Field is a member of a Struct.
type Field struct {
	Name          string
	Pos           source.Pos // if it is known
	Type          *Type
	Offset        int64
	BitOffset     uint8 // from Offset, for a bit-field
	Bits          uint8 // 0 unless it is a bit-field
	IsAllocatable bool  // a Descriptor that owns its target
}

// A Bound is one constant dimension of an Array type. Stride is in bytes.
type Bound struct{ Lower, Extent, Stride int64 }

// A Descriptor holds a Ptr to the first element (null when there is none), the
// I64 size of an element in bytes, a word for the front end (a dynamic type),
// and three I64s for each dimension.
const (
	DescriptorBase     = 0
	DescriptorElemSize = 8
	DescriptorTypeTag  = 16
	DescriptorDims     = 24
	DescriptorDimSize  = 24
	DescriptorLower    = 0 // offsets within a dimension
	DescriptorExtent   = 8
	DescriptorStride   = 16 // in bytes
)

// Scalar returns the machine type of t, or Void if t is not one scalar.
func (t *Type) Scalar() Scalar {
	switch t.Kind {
	case Pointer:
		return Ptr
	case Real:
		if t.Size == 4 {
			return F32
		}
		return F64
	case Int, Uint, Logical:
		signed := t.Kind == Int
		switch {
		case t.Size == 8:
			return I64
		case t.Size == 4:
			return I32
		case t.Size == 2 && signed:
			return I16
		case t.Size == 2:
			return U16
		case t.Size == 1 && signed:
			return I8
		case t.Size == 1:
			return U8
		}
	}
	return Void
}

var scalarTypes = func() (types [Ptr + 1]*Type) {
	for s, kind := range [...]Kind{Opaque, Int, Uint, Int, Uint, Int, Int, Real, Real, Pointer} {
		size := Scalar(s).Size()
		types[s] = &Type{Kind: kind, Name: scalarNames[s], Size: size, Align: max(size, 1)}
	}
	types[Ptr].Elem = types[Void]
	return types
}()

// TypeOf returns the plain Type of a scalar, for temporaries.
func TypeOf(s Scalar) *Type { return scalarTypes[s] }

// Bytes returns the type of size bytes of raw storage.
func Bytes(size, align int64) *Type { return &Type{Kind: Opaque, Size: size, Align: align} }

// Element returns the type of the elements of an Array or a Vector, or else t.
func (t *Type) Element() *Type {
	for t.Kind == Array || t.Kind == Vector {
		t = t.Elem
	}
	return t
}

// DescribesPointer reports whether t is the Descriptor of a variable with the POINTER
// attribute. Saved IR holds that in the name alone.
func (t *Type) DescribesPointer() bool { return strings.HasPrefix(t.Name, "pointer ") }
