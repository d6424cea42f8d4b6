package sema

import (
	"fmt"
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A Category is a type without its parameters. The intrinsic ones have the
// numbers that the I/O library knows them by.
type Category uint8

const (
	NoType Category = iota // a subroutine, or null()
	Integer
	Logical
	Real
	Complex
	Character
	Derived
)

// Unknown is a length or extent that is not known before the run.
const Unknown = -1

// MaxRank is the most dimensions that an array can have.
const MaxRank = 15

// MaxObjectSize is the most bytes that a variable of constant size can have.
const MaxObjectSize = 1 << 40

// A Type is a declared type.
type Type struct {
	Category Category
	Kind     int
	Len      int64 // of Character
	Derived  *DerivedType
	Class    bool // the dynamic type may be an extension of Derived
}

// The types that need no kind.
var (
	DefaultInteger = Type{Category: Integer, Kind: 4}
	LongInteger    = Type{Category: Integer, Kind: 8}
	DefaultLogical = Type{Category: Logical, Kind: 4}
	DefaultReal    = Type{Category: Real, Kind: 4}
	DoubleReal     = Type{Category: Real, Kind: 8}
)

// CharacterType returns the type of a string of the given length.
func CharacterType(length int64) Type { return Type{Category: Character, Kind: 1, Len: length} }

var categoryNames = [...]string{"no type", "integer", "logical", "real", "complex", "character", "derived type"}

func (c Category) String() string { return categoryNames[c] }

func (t Type) String() string {
	switch {
	case t.Class:
		return "class(" + t.Derived.Name + ")"
	case t.Category == Derived:
		return "type(" + t.Derived.Name + ")"
	case t.Category == Character && t.Len != Unknown:
		return fmt.Sprintf("character(%d)", t.Len)
	case t.Category == Character || t.Category == NoType || t.Kind == 4:
		return t.Category.String()
	}
	return fmt.Sprintf("%s(%d)", t.Category, t.Kind)
}

// IsNumeric reports whether t is integer, real or complex.
func (t Type) IsNumeric() bool {
	return t.Category == Integer || t.Category == Real || t.Category == Complex
}

// InRegisters reports whether a value of t is one or two IR scalars.
func (t Type) InRegisters() bool { return t.IsNumeric() && t != QuadReal || t.Category == Logical }

// unlimited stands for the declared type of class(*).
var unlimited = &DerivedType{Name: "*", Scope: &Scope{Unit: &syntax.Unit{}}, definition: &syntax.TypeDef{}, state: resolved, align: 8}

// assumed stands for type(*).
var assumed = &DerivedType{Name: "*", Scope: unlimited.Scope, definition: unlimited.definition, state: resolved, size: Unknown, align: 1}

// IsAssumed reports whether t is type(*).
func (t Type) IsAssumed() bool { return t.Derived == assumed }

// IsUnlimited reports whether t is class(*).
func (t Type) IsUnlimited() bool { return t.Derived == unlimited }

// IsCPointer reports whether t is c_ptr or c_funptr.
func (t Type) IsCPointer() bool {
	return t.Category == Derived && t.Derived.Scope.Name == "iso_c_binding"
}

// Size returns the bytes of one element, or Unknown.
func (t Type) Size() int64 {
	switch t.Category {
	case Character:
		return t.Len
	case Complex:
		return 2 * int64(t.Kind)
	case Derived:
		return t.Derived.complete().size
	}
	return int64(t.Kind)
}

// Align returns the alignment of t in bytes.
func (t Type) Align() int64 {
	if t.Category == Derived {
		return t.Derived.complete().align
	}
	return max(int64(t.Kind), 1)
}

// Memory returns the IR type of t in memory, or of each part of a complex.
func (t Type) Memory() ir.Scalar {
	switch {
	case !t.InRegisters():
		return ir.Void
	case t.Category == Integer:
		return (&ir.Type{Kind: ir.Int, Size: int64(t.Kind)}).Scalar()
	case t.Category == Logical:
		return (&ir.Type{Kind: ir.Logical, Size: int64(t.Kind)}).Scalar()
	case t.Kind == 4:
		return ir.F32
	}
	return ir.F64
}

// Scalar returns the IR type of a value of t. Every logical is an I32.
func (t Type) Scalar() ir.Scalar {
	if t.Category == Logical {
		return ir.I32
	}
	return t.Memory().Value()
}

// Declared returns t as a type that is not polymorphic.
func (t Type) Declared() Type {
	t.Class = false
	return t
}

// Accepts reports whether an entity of type t can be associated with one of type
// other. Lengths are not compared.
func (t Type) Accepts(other Type) bool {
	switch {
	case t.IsAssumed():
		return other.Category != NoType
	case t.IsUnlimited():
		return other.Category != NoType && !other.IsAssumed()
	case t.Category != other.Category:
		return false
	case t.Class:
		return other.Derived.Extends(t.Derived)
	case t.Category == Derived:
		return t.Derived.sameAs(other.Derived)
	}
	return t.Kind == other.Kind
}

// LengthForm says how the length of a character entity is given.
type LengthForm uint8

const (
	FixedLength    LengthForm = iota // Type.Len, or else an expression
	AssumedLength                    // *
	DeferredLength                   // :
)

// A TypeSpec is a resolved type specification.
type TypeSpec struct {
	Type       Type
	Length     Expr // when it is FixedLength but not constant
	LengthForm LengthForm
}

// TypeSpec resolves a type as written.
func (s *Scope) TypeSpec(spec *syntax.TypeSpec) TypeSpec { return s.entityType(spec, nil) }

var baseTypes = [...]Type{
	syntax.Integer: DefaultInteger, syntax.Real: DefaultReal, syntax.DoublePrecision: DoubleReal,
	syntax.Complex: {Category: Complex, Kind: 4}, syntax.DoubleComplex: {Category: Complex, Kind: 8},
	syntax.Logical: DefaultLogical, syntax.Character: CharacterType(1),
}

// withDefaultKind widens a type that is written without a kind, if the options say so.
func (s *Scope) withDefaultKind(t Type) Type {
	switch t.Category {
	case Integer, Logical:
		if s.kinds.WideInteger {
			t.Kind = 8
		}
	case Real, Complex:
		if s.kinds.WideReal {
			t.Kind = 8
		}
	}
	return t
}

// entityType resolves the type of an entity, which may have its own *length.
func (s *Scope) entityType(spec *syntax.TypeSpec, length syntax.Expr) TypeSpec {
	if spec.Base == syntax.Derived || spec.Base == syntax.Class {
		if spec.Name == nil && spec.Base == syntax.Derived {
			return TypeSpec{Type: assumed.Type()}
		} else if spec.Name == nil {
			return TypeSpec{Type: Type{Category: Derived, Derived: unlimited, Class: true}}
		}
		return TypeSpec{Type: Type{Category: Derived, Derived: s.derivedType(spec.Name), Class: spec.Base == syntax.Class}}
	}
	t, size := s.withDefaultKind(baseTypes[spec.Base]), spec.Size
	if length != nil && t.Category != Character {
		size = int(s.ConstantInt(length))
	}
	switch {
	case size != 0 && t.Category == Complex:
		t = withKind(t, int64(size/2), spec.Pos)
	case size != 0:
		t = withKind(t, int64(size), spec.Pos)
	case spec.Kind != nil:
		t = withKind(t, s.ConstantInt(spec.Kind), spec.Kind.Position())
	}
	if length == nil {
		length = spec.Len
	}
	if t.Category != Character || length == nil {
		return TypeSpec{Type: t}
	}
	return s.characterType(length)
}

func (s *Scope) characterType(length syntax.Expr) TypeSpec {
	spec := TypeSpec{Type: CharacterType(Unknown)}
	switch length.(type) {
	case *syntax.Star:
		spec.LengthForm = AssumedLength
	case *syntax.Range:
		spec.LengthForm = DeferredLength
	default:
		spec.Length = s.Integer(length)
		if n, ok := IntValue(spec.Length); ok {
			checkSize(n, 1, length.Position())
			return TypeSpec{Type: CharacterType(max(n, 0))}
		}
	}
	return spec
}

// withKind returns t with another kind, which must exist.
func withKind(t Type, kind int64, pos source.Pos) Type {
	supported, others := []int64{1, 2, 4, 8}, []int64{16}
	switch t.Category {
	case Real:
		supported, others = []int64{4, 8, 16}, []int64{10}
	case Complex:
		supported, others = []int64{4, 8}, []int64{10, 16}
	case Character:
		supported, others = []int64{1}, []int64{4}
	}
	if slices.Contains(others, kind) {
		Refuse(pos, "%s of kind %d", t.Category, kind)
	}
	if !slices.Contains(supported, kind) {
		Fail(pos, "there is no %s of kind %d", t.Category, kind)
	}
	t.Kind = int(kind)
	return t
}

// commonType returns the type in which two numbers are combined.
func commonType(x, y Type) Type {
	switch {
	case x.Category == Integer && y.Category != Integer:
		return y
	case y.Category == Integer && x.Category != Integer:
		return x
	}
	return Type{Category: max(x.Category, y.Category), Kind: max(x.Kind, y.Kind)}
}

func alignUp(n, align int64) int64 { return (n + align - 1) / align * align }
