package sema

import (
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A Class is the sort of thing that a name stands for.
type Class uint8

const (
	VariableName Class = iota // also a component, and any name that is not yet used as something else
	ConstantName
	ProcedureName // also a dummy procedure and a procedure pointer
	IntrinsicName
	StatementFunctionName
	TypeName
	NamelistName
)

// ArrayForm says how the bounds of an array are given.
type ArrayForm uint8

const (
	ExplicitShape ArrayForm = iota // also every scalar
	AssumedSize
	AssumedShape
	DeferredShape
	AssumedRank // it has no Bounds
)

// A Bound is one declared dimension. Hi is nil unless it is explicit.
type Bound struct{ Lo, Hi Expr }

// A Symbol is a declared entity, or a component of a derived type. Only Name,
// Pos, Scope, Class, Attrs and Dummy are valid before Resolve.
type Symbol struct {
	Name  string
	Pos   source.Pos
	Scope *Scope
	Class Class
	Attrs syntax.Attr
	Dummy bool
	Used  bool // an expression has named it

	TypeSpec
	Bounds []Bound
	Form   ArrayForm
	Value  *Const     // of a constant, or the initial value of a variable or component
	Data   []ir.Chunk // from DATA statements
	Space  ir.Space   // Private if it is threadprivate
	CName  string     // of bind(C)

	Block  *Block // the COMMON block or EQUIVALENCE group that holds it
	Offset int64  // in Block, or in the derived type

	CrayPointer *Symbol    // of a Cray pointee
	Selector    Expr       // of an associate name
	Procedure   *Procedure // the explicit interface, if there is one
	Derived     *DerivedType
	Members     []*syntax.Entity // of a namelist group

	declaration
	state   resolution
	failure *Failure
}

// A declaration is what the statements of a scope say about a name.
type declaration struct {
	typeSpec      *syntax.TypeSpec
	length        syntax.Expr
	dims          []syntax.Dim
	init          syntax.Expr
	bind          *syntax.Bind
	interfaceName *syntax.Name
	passName      *syntax.Name
	definition    *syntax.Assign // of a statement function
	expanding     bool           // its definition or its initial target is being resolved
	enumerator    bool
	previous      *Symbol // the enumerator before this one
	isComponent   bool
	isCrayPointer bool
	resultOf      *Procedure
	interfaceBody *Scope // of a dummy or result that a MODULE PROCEDURE does not declare again
	target        Expr   // what a pointer starts at, once that has been resolved
}

type resolution uint8

const (
	unresolved resolution = iota
	resolving
	resolved
)

// Has reports whether the symbol has any of the attributes.
func (sym *Symbol) Has(attrs syntax.Attr) bool { return sym.Attrs&attrs != 0 }

// Rank returns the number of dimensions.
func (sym *Symbol) Rank() int { return len(sym.Bounds) }

// IsResult reports whether the symbol is the result variable of a function.
func (sym *Symbol) IsResult() bool { return sym.resultOf != nil }

// ReadOnly reports whether the symbol is a dummy with intent(in).
func (sym *Symbol) ReadOnly() bool { return sym.Has(syntax.IntentIn) && !sym.Has(syntax.IntentOut) }

// IntentOut reports whether the symbol is a dummy with intent(out).
func (sym *Symbol) IntentOut() bool { return sym.Has(syntax.IntentOut) && !sym.Has(syntax.IntentIn) }

// IsIndirect reports whether the symbol is an allocatable or a data pointer,
// which is stored as a descriptor.
func (sym *Symbol) IsIndirect() bool {
	return sym.Class != ProcedureName && sym.Has(syntax.Allocatable|syntax.Pointer)
}

// HasDescriptor reports whether a dummy argument is passed as a descriptor.
func (sym *Symbol) HasDescriptor() bool {
	return sym.IsIndirect() || sym.Form >= AssumedShape || sym.Type.Class
}

// Saved reports whether a variable keeps its value between calls.
func (sym *Symbol) Saved() bool {
	switch {
	case sym.Dummy || sym.IsResult() || sym.CrayPointer != nil || sym.Has(syntax.Automatic):
		return false
	case sym.Block != nil:
		return sym.Block.Saved
	}
	return sym.savedItself()
}

func (sym *Symbol) savedItself() bool {
	return sym.Has(syntax.Save) || sym.init != nil || sym.Scope.IsModule() ||
		sym.Scope.saveAll && sym.StorageSize() != Unknown
}

// Shape returns the extents that are known before the run.
func (sym *Symbol) Shape() Shape {
	var shape Shape
	for _, b := range sym.Bounds {
		shape = append(shape, tripCount(b.Lo, b.Hi, nil))
	}
	return shape
}

// DescriptorSize returns the bytes in a descriptor of the given rank.
func DescriptorSize(rank int) int64 { return ir.DescriptorDims + int64(rank)*ir.DescriptorDimSize }

// StorageSize returns the bytes that the symbol takes, or Unknown.
func (sym *Symbol) StorageSize() int64 {
	switch count := sym.Shape().Count(); {
	case sym.Class == ProcedureName:
		return ir.Ptr.Size()
	case sym.IsIndirect():
		return DescriptorSize(sym.Rank())
	case count == Unknown || sym.Type.Size() == Unknown:
		return Unknown
	default:
		return count * sym.Type.Size()
	}
}

// StorageAlign returns the alignment of the symbol's storage.
func (sym *Symbol) StorageAlign() int64 {
	if sym.Has(syntax.Allocatable | syntax.Pointer) {
		return ir.Ptr.Size()
	}
	return sym.Type.Align()
}

// Failure resolves the symbol, and returns why it cannot be used, or nil.
func (sym *Symbol) Failure() *Failure {
	switch sym.state {
	case unresolved:
		sym.state = resolving
		failure := Try(sym.resolve)
		if sym.state = resolved; sym.failure == nil {
			sym.failure = failure
		}
	case resolving:
		return NewFailure(diag.Compile, sym.Pos, "the declaration of %s depends on itself", sym.Name)
	}
	return sym.failure
}

// Resolve works out the symbol's declaration, and fails if it is faulty.
func (sym *Symbol) Resolve() *Symbol {
	if failure := sym.Failure(); failure != nil {
		panic(failure)
	}
	return sym
}

// EndsInOne reports whether an assumed size was written as 1, which is then its
// extent where the array is used whole.
func (sym *Symbol) EndsInOne() bool {
	return len(sym.dims) > 0 && sym.meansStar(sym.dims[len(sym.dims)-1])
}

// IsTyped reports whether a statement declares the type of the symbol.
func (sym *Symbol) IsTyped() bool { return sym.typeSpec != nil }

// HasDimensions reports whether a statement declares the symbol as an array.
func (sym *Symbol) HasDimensions() bool { return sym.dims != nil }
