package sema

import (
	"path/filepath"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
)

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
	spec, scope := sym.typeSpec, sym.declarer()
	if spec == nil && sym.isCrayPointer {
		spec = crayPointerType
	}
	if spec == nil {
		spec, scope = scope.implicitRule(sym.Name)
		if gap := sym.declarer().missingText(); gap != nil {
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
	if len(sym.dims) == 1 && sym.dims[0].AnyRank {
		sym.Form = AssumedRank
		return
	}
	var bounds []Bound
	for i, dim := range sym.dims {
		b, form := Bound{Lo: IntConst(1, sym.Pos)}, ExplicitShape
		if dim.Lo != nil {
			b.Lo = sym.declarer().Integer(dim.Lo)
		}
		_, star := dim.Hi.(*syntax.Star)
		switch last := i == len(sym.dims)-1; {
		case star && !last && sym.Class != ConstantName:
			Fail(dim.Hi.Position(), "only the last dimension of %s can be *", sym.Name)
		case star, last && sym.meansStar(dim):
			form = AssumedSize
		case dim.Hi != nil:
			b.Hi = sym.declarer().Integer(dim.Hi)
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

func (sym *Symbol) checkAttributes() {
	indirect, borrowed := sym.IsIndirect(), sym.Dummy || sym.CrayPointer != nil || sym.Class == ConstantName
	if owner := sym.Scope.Owner(); owner.Unit.BadHeader && owner.IsProcedure() && !sym.Dummy && sym.looksLikeDummy() {
		panic(SyntaxFailure(owner.Unit.Pos))
	}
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
	case (sym.Form == AssumedRank || sym.Type.IsAssumed()) && !sym.Dummy:
		Fail(sym.Pos, "%s has an assumed rank or type, but is not a dummy argument", sym.Name)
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

func (sym *Symbol) looksLikeDummy() bool {
	isAssumed := sym.Form != ExplicitShape && sym.Form != DeferredShape || sym.LengthForm == AssumedLength || sym.Type.Class
	return isAssumed && sym.Class != ConstantName || sym.Has(syntax.IntentIn|syntax.IntentOut|syntax.Optional|syntax.Value)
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
	if name, ok := sym.init.(*syntax.Name); ok && name.Name == sym.Name && !sym.hasNamesake() {
		panic(missingMacro(name.Spelling, name.Pos))
	}
	if sym.Has(syntax.Pointer) {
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

// hasNamesake reports whether sym is a component whose name means something else outside its type.
func (sym *Symbol) hasNamesake() bool { return sym.isComponent && sym.Scope.Lookup(sym.Name) != nil }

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
		model := sym.declarer().find(sym.interfaceName)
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
