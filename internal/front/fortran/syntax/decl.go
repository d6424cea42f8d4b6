package syntax

import (
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/cpp"
)

// A File is the program units of one source file.
type File struct {
	Source   *source.File
	Units    []*Unit
	Included []cpp.Inclusion
}

// UnitKind says what a Unit is.
type UnitKind uint8

const (
	Program UnitKind = iota
	Subroutine
	Function
	Module
	BlockData
	Submodule
	SeparateBody // MODULE PROCEDURE, which takes its kind and signature from its interface
)

func (k UnitKind) String() string {
	return [...]string{"program", "subroutine", "function", "module", "block data", "submodule", "procedure"}[k]
}

// A Unit is a program unit, a contained procedure or an interface body.
type Unit struct {
	At
	Kind UnitKind
	Name *Name // nil for a main program or BLOCK DATA without one
	Signature
	Type                       *TypeSpec // written before FUNCTION, or nil
	Recursive, Pure, Elemental bool
	Body                       []Stmt // directives just before or after the unit's text are here too
	Contains                   []*Unit
	End                        source.Pos
	Kinds                      Kinds // of its file; set unless it is inside another unit
	Separate                   bool  // a procedure that is marked MODULE
	Ancestor, Parent           *Name // of a submodule; Parent is nil if that is the module itself
	BadHeader                  bool  // its first statement did not parse, and Signature is incomplete
}

// LibraryName returns the name that a module or submodule is found by, or else "".
func (u *Unit) LibraryName() string {
	switch {
	case u.Kind == Module:
		return u.Name.Name
	case u.Kind == Submodule && u.Ancestor != nil:
		return SubmoduleName(u.Ancestor.Name, u.Name.Name)
	}
	return ""
}

// SubmoduleName tells a submodule from those of other modules.
func SubmoduleName(ancestor, name string) string { return ancestor + "@" + name }

// A Signature is what follows the name in a SUBROUTINE, FUNCTION or ENTRY.
type Signature struct {
	Params []*Name // an alternate return is the Name "*"
	Result *Name   // or nil
	Bind   *Bind   // or nil
}

// Bind is bind(C, name=Name). Name may be nil.
type Bind struct{ Name Expr }

// BaseType is the keyword of a TypeSpec.
type BaseType uint8

const (
	Integer BaseType = iota // BYTE is Integer with a Size of 1
	Real
	DoublePrecision
	Complex
	DoubleComplex
	Logical
	Character
	Derived // type(Name)
	Class   // class(Name)
)

// A TypeSpec is a type as written.
type TypeSpec struct {
	At
	Base BaseType
	Kind Expr  // or nil
	Size int   // the 8 of real*8 and the 16 of complex*16, or 0. Never for Character
	Len  Expr  // of Character: nil, an expression, a *Star, or an empty *Range for ':'
	Name *Name // of Derived and Class; nil for class(*) and type(*)
}

// A Dim is one dimension of an array declaration. Lo is nil unless written. Hi
// is a *Star for an assumed size, and nil for a deferred or assumed shape.
// An assumed rank is one Dim with AnyRank set.
type Dim struct {
	Lo, Hi  Expr
	AnyRank bool
}

// An Entity is one declared name.
type Entity struct {
	Name        *Name
	Dims        []Dim
	Len         Expr        // after an asterisk, like TypeSpec.Len; also the 8 of "real x*8"
	Init        Expr        // after = or =>
	PointerInit bool        // Init follows =>
	Data        []DataValue // the old form "integer i /1/"
}

// An Attr is a set of attributes.
type Attr uint32

const (
	Allocatable Attr = 1 << iota
	Asynchronous
	Contiguous
	Deferred
	External
	IntentIn // intent(inout) is both
	IntentOut
	Intrinsic
	NoPass
	NonOverridable
	Optional
	Parameter
	Pass
	Pointer
	Private
	Protected
	Public
	Save // also STATIC
	Target
	Value
	Volatile
	Abstract
	Automatic
)

// Attrs are the attributes of a declaration.
type Attrs struct {
	Flags    Attr
	Dims     []Dim // of dimension(...)
	Bind     *Bind
	PassName *Name // of pass(name)
	Extends  *Name // of a TypeDef
}

// Has reports whether any of the flags is set.
func (a Attrs) Has(flags Attr) bool { return a.Flags&flags != 0 }

// TypeDecl declares variables, functions or components.
type TypeDecl struct {
	Head
	Type     *TypeSpec
	Attrs    Attrs
	Entities []*Entity
}

// AttrDecl gives attributes to names: SAVE, EXTERNAL, INTENT, PUBLIC, BIND and so
// on. DIMENSION has no Attrs, and each Entity of PARAMETER has an Init. A bare
// SAVE, PUBLIC or PRIVATE has no Entities.
type AttrDecl struct {
	Head
	Attrs    Attrs
	Entities []*Entity
}

// ProcDecl is procedure(Interface), Attrs :: Entities. Among a TypeDef's
// Bindings, the Init of an Entity is the *Name of the procedure that is bound.
type ProcDecl struct {
	Head
	Interface *Name     // or nil
	Type      *TypeSpec // of procedure(real), or nil
	Attrs     Attrs
	Entities  []*Entity
}

// Generic is generic :: Name => Specifics.
type Generic struct {
	Head
	Attrs     Attrs
	Name      *Name
	Specifics []*Name
}

// Final names the finalizers of a type.
type Final struct {
	Head
	Names []*Name
}

// TypeDef defines a derived type.
type TypeDef struct {
	Head
	Name       *Name
	Attrs      Attrs
	Sequence   bool
	Components []Stmt // *TypeDecl, *ProcDecl, a bare PRIVATE *AttrDecl, *Bad
	Bindings   []Stmt // *ProcDecl, *Generic, *Final, a bare PRIVATE *AttrDecl, *Bad
}

// Interface is an interface block.
type Interface struct {
	Head
	Name       *Name // nil unless it is generic
	Abstract   bool
	Bodies     []*Unit
	Procedures []*Name // of MODULE PROCEDURE and PROCEDURE
}

// Enum is enum, bind(C).
type Enum struct {
	Head
	Entities []*Entity
}

// Use is a USE statement.
type Use struct {
	Head
	Module *Name
	Nature string // "intrinsic", "non_intrinsic" or ""
	Only   bool
	Names  []Rename
}

// A Rename is Local => Remote. They are the same Name if there is no arrow.
type Rename struct{ Local, Remote *Name }

// Import is an IMPORT statement; without Names it imports everything.
type Import struct {
	Head
	Names []*Name
}

// Implicit is an IMPLICIT statement. None is set if it leaves names without a type.
type Implicit struct {
	Head
	None  bool
	Rules []ImplicitRule
}

// An ImplicitRule types the names that start with the letters From to To.
type ImplicitRule struct {
	Type     *TypeSpec
	From, To byte
}

// Common is a COMMON statement.
type Common struct {
	Head
	Groups []Group
}

// Namelist is a NAMELIST statement.
type Namelist struct {
	Head
	Groups []Group
}

// A Group is /Name/ Entities. The Name of blank COMMON is "".
type Group struct {
	Name     *Name
	Entities []*Entity
}

// Equivalence is an EQUIVALENCE statement.
type Equivalence struct {
	Head
	Sets [][]Expr
}

// Data is a DATA statement.
type Data struct {
	Head
	Sets []DataSet
}

// A DataSet is Objects / Values /.
type DataSet struct {
	Objects []Expr // designators and *ImpliedDo
	Values  []DataValue
}

// A DataValue is Repeat*Value. Repeat may be nil.
type DataValue struct{ Repeat, Value Expr }

// CrayPointer is pointer (p, x), (q, y(n)).
type CrayPointer struct {
	Head
	Pairs []CrayPair
}

// A CrayPair is an integer that holds an address, and the variable there.
type CrayPair struct {
	Pointer *Name
	Pointee *Entity
}

// Entry is an ENTRY statement.
type Entry struct {
	Head
	Name *Name
	Signature
}

// Format is a FORMAT statement. Text includes the outer parentheses.
type Format struct {
	Head
	Text string
}

// ThreadPrivate is !$omp threadprivate. A COMMON block is named "/name/".
type ThreadPrivate struct {
	Head
	Names []*Name
}
