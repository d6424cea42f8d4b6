package sema

import (
	"path/filepath"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/fortran/syntax"
	"swsim/internal/ir"
	"swsim/internal/source"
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
	expanding     bool           // its definition is being resolved
	enumerator    bool
	previous      *Symbol // the enumerator before this one
	isComponent   bool
	isCrayPointer bool
	resultOf      *Procedure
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
	return sym.IsIndirect() || sym.Form == AssumedShape || sym.Type.Class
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

func (sym *Symbol) resolve() {
	switch {
	case sym.failure != nil:
	case sym.Class == ProcedureName:
		sym.resolveInterface()
	case sym.enumerator:
		sym.resolveEnumerator()
	case sym.Class == VariableName || sym.Class == ConstantName || sym.Class == StatementFunctionName:
		sym.resolveType()
		sym.resolveBounds()
		sym.checkAttributes()
		sym.state = resolved // the initial value may inquire about the symbol
		sym.resolveValue()
		if sym.bind != nil {
			sym.CName = sym.Scope.bindName(sym.bind, sym.Name)
		}
	}
}

func (sym *Symbol) resolveType() {
	spec, scope := sym.typeSpec, sym.Scope
	if spec == nil && sym.isCrayPointer {
		spec = crayPointerType
	}
	if spec == nil {
		spec, scope = scope.implicitRule(sym.Name)
		if gap := sym.Scope.missingText(); gap != nil {
			panic(gap.because("%s, and may declare %s", gap.Reason, sym.Name))
		}
	}
	if spec == nil {
		panic(sym.Scope.undeclared(sym.Name, sym.Pos))
	}
	if spec.Base == syntax.Character {
		sym.Type = CharacterType(Unknown) // it has a hidden length even if the rest fails
	}
	sym.TypeSpec = scope.entityType(spec, sym.length)
	if sym.isCrayPointer {
		if sym.Type.Category != Integer || sym.dims != nil || sym.CrayPointer != nil {
			Fail(sym.Pos, "the Cray pointer %s must be a scalar integer, and no pointee", sym.Name)
		}
		sym.Type = LongInteger // it must hold an address, whatever kind is declared
	}
}

func (sym *Symbol) resolveBounds() {
	if len(sym.dims) > MaxRank {
		Fail(sym.Pos, "%s has more than %d dimensions", sym.Name, MaxRank)
	}
	var bounds []Bound
	for i, dim := range sym.dims {
		b, form := Bound{Lo: IntConst(1, sym.Pos)}, ExplicitShape
		if dim.Lo != nil {
			b.Lo = sym.Scope.Integer(dim.Lo)
		}
		_, star := dim.Hi.(*syntax.Star)
		switch last := i == len(sym.dims)-1; {
		case star && !last && sym.Class != ConstantName:
			Fail(dim.Hi.Position(), "only the last dimension of %s can be *", sym.Name)
		case star, last && sym.meansStar(dim):
			form = AssumedSize
		case dim.Hi != nil:
			b.Hi = sym.Scope.Integer(dim.Hi)
		case sym.IsIndirect():
			form = DeferredShape
		default:
			form = AssumedShape
		}
		if i > 0 && sym.Form == AssumedSize && form != AssumedSize {
			Fail(sym.Pos, "either all dimensions of the constant %s are * or none is", sym.Name)
		}
		if i > 0 && (form >= AssumedShape) != (sym.Form >= AssumedShape) {
			Fail(sym.Pos, "either all dimensions of %s are : or none is", sym.Name)
		}
		sym.Form, bounds = form, append(bounds, b)
	}
	sym.Bounds = bounds
}

// meansStar recognises the old spelling a(1) of an assumed size.
func (sym *Symbol) meansStar(dim syntax.Dim) bool {
	one, ok := dim.Hi.(*syntax.IntLit)
	return ok && one.Digits == "1" && dim.Lo == nil && (sym.Dummy || sym.CrayPointer != nil)
}

// EndsInOne reports whether an assumed size was written as 1, which is then its
// extent where the array is used whole.
func (sym *Symbol) EndsInOne() bool {
	return len(sym.dims) > 0 && sym.meansStar(sym.dims[len(sym.dims)-1])
}

func (sym *Symbol) checkAttributes() {
	indirect, borrowed := sym.IsIndirect(), sym.Dummy || sym.CrayPointer != nil || sym.Class == ConstantName
	switch {
	case indirect && sym.Rank() > 0 && sym.Form != DeferredShape:
		Fail(sym.Pos, "%s is allocatable or a pointer, so each of its dimensions must be :", sym.Name)
	case sym.Form == AssumedShape && !sym.Dummy:
		Fail(sym.Pos, "%s has : for a dimension, so it must be allocatable, a pointer or a dummy argument", sym.Name)
	case sym.Form == AssumedSize && !borrowed:
		Fail(sym.Pos, "%s has * for a dimension, but is not a dummy argument", sym.Name)
	case sym.LengthForm == DeferredLength && !indirect:
		Fail(sym.Pos, "%s has : for its length, so it must be allocatable or a pointer", sym.Name)
	case sym.LengthForm == AssumedLength && !borrowed && !sym.IsResult():
		Fail(sym.Pos, "%s has * for its length, but is not a dummy argument or a constant", sym.Name)
	case sym.Type.Class && !indirect && !sym.Dummy:
		Fail(sym.Pos, "%s is polymorphic, so it must be allocatable, a pointer or a dummy argument", sym.Name)
	case sym.Type.Class && sym.Rank() > 0 && sym.Form < AssumedShape:
		Refuse(sym.Pos, "a polymorphic array with explicit bounds (%s)", sym.Name)
	case sym.Has(syntax.IntentIn|syntax.IntentOut|syntax.Optional|syntax.Value) && !sym.Dummy:
		Fail(sym.Pos, "%s is declared like a dummy argument, but is not in the argument list", sym.Name)
	case sym.Dummy && sym.init != nil:
		Fail(sym.Pos, "the dummy argument %s cannot have an initial value", sym.Name)
	}
	if indirect {
		return
	}
	size := max(sym.Type.Size(), 1)
	for _, extent := range sym.Shape() {
		size = checkSize(max(extent, 1), size, sym.Pos)
	}
	static := sym.isComponent || sym.init != nil || sym.Has(syntax.Save) || sym.Block != nil ||
		sym.Scope.Unit != nil && !sym.Scope.IsProcedure()
	if static && !borrowed || sym.Class == ConstantName {
		for _, b := range sym.Bounds {
			sym.needConstant(b.Lo, "bounds")
			sym.needConstant(b.Hi, "bounds")
		}
		sym.needConstant(sym.Length, "length")
	}
}

func (sym *Symbol) needConstant(e Expr, what string) {
	if _, ok := e.(*Const); !ok && e != nil {
		if !Contains(e, IsVariable) {
			explainNotConstant(e)
		}
		Fail(e.Pos(), "the %s of %s must be constant here", what, sym.Name)
	}
}

// checkSize returns count*size, if that is within the limit.
func checkSize(count, size int64, pos source.Pos) int64 {
	if count > MaxObjectSize/size {
		panic(NewFailure(diag.Limit, pos, "this is larger than the limit of %d GB for one variable", MaxObjectSize>>30))
	}
	return count * size
}

func (sym *Symbol) resolveValue() {
	if sym.init == nil {
		if sym.Class == ConstantName {
			Fail(sym.Pos, "the constant %s has no value", sym.Name)
		}
		return
	}
	// With implicit none, "n = N" is what an undefined macro looks like.
	if name, ok := sym.init.(*syntax.Name); ok && name.Name == sym.Name {
		panic(missingMacro(name.Spelling, name.Pos))
	}
	if sym.Has(syntax.Pointer) {
		sym.checkNullInit()
		return
	}
	value := sym.Scope.Constant(sym.init)
	if sym.LengthForm == AssumedLength {
		sym.TypeSpec = TypeSpec{Type: CharacterType(value.typ.Len)}
	}
	if sym.Form == AssumedSize {
		if value.Rank() != sym.Rank() {
			Fail(value.pos, "%s takes its shape from this value, which must have rank %d", sym.Name, sym.Rank())
		}
		for i, b := range sym.Bounds {
			lo, _ := IntValue(b.Lo)
			sym.Bounds[i].Hi = IntConst(lo+value.shape[i]-1, sym.Pos)
		}
		sym.Form = ExplicitShape
	}
	conform(sym.Shape(), value, sym.Name)
	value = convertConst(value, sym.Type)
	if sym.Class == ConstantName {
		value = broadcast(value, sym.Shape())
	}
	sym.Value = value
}

func (sym *Symbol) checkNullInit() {
	if _, ok := sym.Scope.actual(sym.init).(*Null); !ok {
		Refuse(sym.init.Position(), "an initial target other than null()")
	}
}

func (sym *Symbol) resolveEnumerator() {
	sym.Type, sym.Value = DefaultInteger, IntConst(0, sym.Pos)
	if sym.init != nil {
		sym.Value.Int = sym.Scope.ConstantInt(sym.init)
	} else if sym.previous != nil {
		sym.Value.Int = sym.previous.Resolve().Value.Int + 1
	}
}

func (sym *Symbol) resolveInterface() {
	if sym.interfaceName != nil {
		model := sym.Scope.find(sym.interfaceName)
		if def := intrinsics[sym.interfaceName.Name]; def != nil && mayBeIntrinsic(model) {
			model = sym.Scope.program.intrinsicWrapper(sym.interfaceName.Name, sym.interfaceName.Pos)
		}
		if model == nil || model.Resolve().Procedure == nil {
			Fail(sym.interfaceName.Pos, "%s is not a procedure with an explicit interface", sym.interfaceName.Name)
		}
		sym.Procedure = model.Procedure
	}
	if sym.typeSpec != nil {
		sym.resolveType()
	}
	if sym.init != nil {
		sym.checkNullInit()
	}
}

func missingMacro(spelling string, pos source.Pos) *Failure {
	return NewFailure(diag.Compile, pos, "the macro %s is not defined", spelling).WithFix("define it with -D%s=VALUE", spelling)
}

// looksLikeMacro reports whether a name is in capitals, on a line that is not, in a preprocessed file.
func looksLikeMacro(name *syntax.Name) bool {
	if !name.Pos.IsValid() || len(name.Spelling) < 2 || !strings.HasPrefix(filepath.Ext(name.Pos.Filename()), ".F") {
		return false
	}
	line := name.Pos.File.Line(int(name.Pos.Line))
	return name.Spelling == strings.ToUpper(name.Spelling) && line != strings.ToUpper(line)
}

// undeclared is the failure of a name that has no type.
func (s *Scope) undeclared(name string, pos source.Pos) *Failure {
	return NewFailure(diag.Compile, pos, "%s is not declared, and implicit none is in force", name).withNearest(name, s.Names())
}

// Names returns the names that are declared or used in s and around it.
func (s *Scope) Names() []string {
	var names []string
	for ; s != nil; s = s.Parent {
		for name, sym := range s.names {
			if sym.typeSpec != nil || sym.dims != nil || sym.Used {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// IsTyped reports whether a statement declares the type of the symbol.
func (sym *Symbol) IsTyped() bool { return sym.typeSpec != nil }
