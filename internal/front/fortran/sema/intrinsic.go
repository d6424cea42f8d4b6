package sema

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
)

const categoryLetters = " ilrzc"

// convertedResults holds the old names of max and min whose result changes type.
var convertedResults = map[string]Type{"amax0": DefaultReal, "amin0": DefaultReal, "max1": DefaultInteger, "min1": DefaultInteger}

func (s *Scope) intrinsicCall(name string, pos source.Pos, args []argument, function bool) Expr {
	if name == "atan" && len(args) == 2 {
		name = "atan2"
	}
	if name == "allocated" && len(args) == 1 { // its keyword is array or scalar
		args = []argument{{value: args[0].value}}
	}
	def := intrinsics[name]
	switch {
	case def == nil:
		Refuse(pos, "the intrinsic %s", name)
	case def.generic == "system" || def.generic == "execute_command_line":
		Refuse(pos, "running a command (%s)", name)
	case function == (def.class == subroutine) && !def.alsoFunction:
		Fail(pos, "the intrinsic %s is not %s", name, map[bool]string{true: "a function", false: "a subroutine"}[function])
	}
	e := &Intrinsic{node: node{pos: pos}, Name: def.generic, Elemental: def.class <= uniform}
	kind := e.bind(name, def, args, function)
	if def.class == subroutine {
		if function {
			e.typ = DefaultReal
		}
		checkSubroutine(e)
		return e
	}
	e.defaultAbsent(def)
	if def.class == uniform {
		e.unify()
	}
	e.typ = s.resultType(e, def.result)
	if kind != nil {
		n, ok := IntValue(kind)
		if !ok {
			Fail(kind.Pos(), "the kind must be an integer constant")
		}
		e.typ = withKind(e.typ, n, kind.Pos())
	}
	switch def.class {
	case inquiry:
		return s.inquire(e)
	case transformational:
		return transform(e)
	}
	if t, ok := convertedResults[name]; ok {
		return Converted(e.finishElemental(), s.withDefaultKind(t))
	}
	return e.finishElemental()
}

// bind checks the arguments and puts them in e.Args, apart from kind, which it returns.
func (e *Intrinsic) bind(name string, def *intrinsicSpec, args []argument, function bool) (kind Expr) {
	params := slices.Clone(def.params)
	for def.variadic && len(params) < len(args) {
		params = append(params, parameter{name: fmt.Sprint("a", len(params)+1), types: params[0].types})
	}
	if function && def.class == subroutine {
		params = params[:len(params)-1]
	}
	// In sum(a, mask) the mask takes the place of dim.
	if dim := slices.IndexFunc(params, func(p parameter) bool { return p.name == "dim" }); dim >= 0 && dim < len(args) &&
		args[dim].keyword == nil && args[dim].value.Type().Category == Logical && dim+1 < len(params) {
		args = slices.Clone(args)
		for i := dim; i < len(args) && i+1 < len(params) && args[i].keyword == nil; i++ {
			args[i].keyword = &syntax.Name{At: syntax.At{Pos: e.pos}, Name: params[i+1].name}
		}
	}
	for i, arg := range orderArguments(name, e.pos, params, args) {
		if params[i].name == "kind" {
			kind = arg
			continue
		}
		if e.Args = append(e.Args, arg); arg != nil {
			params[i].check(name, arg, def.class != inquiry && params[i].name != "fptr" && params[i].name != "data")
		}
	}
	return kind
}

func (p parameter) check(callee string, arg Expr, needsValue bool) {
	if needsValue {
		needValue(arg)
	}
	category := int(arg.Type().Category)
	if p.types != "" && (category >= len(categoryLetters) || !strings.Contains(p.types, categoryLetters[category:category+1])) {
		var names []string
		for _, letter := range p.types {
			names = append(names, Category(strings.IndexRune(categoryLetters, letter)).String())
		}
		Fail(arg.Pos(), "the argument %s of %s must be %s, not %s", p.name, callee, strings.Join(names, " or "), arg.Type())
	}
	switch {
	case p.array && arg.Rank() == 0 && !HasAssumedRank(arg):
		Fail(arg.Pos(), "the argument %s of %s must be an array", p.name, callee)
	case p.scalar && arg.Rank() > 0:
		Fail(arg.Pos(), "the argument %s of %s must be a scalar", p.name, callee)
	case p.output:
		CheckDefinable(arg)
	}
}

// defaultAbsent makes an optional argument that is an optional dummy take its
// default where it is absent.
func (e *Intrinsic) defaultAbsent(def *intrinsicSpec) {
	for i, arg := range e.Args {
		sym := Entity(arg)
		isImaginary := i == 1 && (e.Name == "cmplx" || e.Name == "dcmplx")
		if i < 2 && !isImaginary || sym == nil || !sym.Dummy || !sym.Has(syntax.Optional) {
			continue
		}
		var fallback Expr
		switch {
		case def.variadic && arg.Type().Category == Character:
			Refuse(arg.Pos(), "%s of a string that may be absent", e.Name)
		case !arg.Type().InRegisters() && !isQuad(arg):
			continue
		case def.variadic:
			fallback = e.Args[0]
		case e.Name == "ishftc":
			fallback = IntConst(int64(8*e.Args[0].Type().Kind), e.pos)
		case isImaginary, def.params[i].name == "back" && e.Elemental, def.params[i].name == "boundary":
			fallback = IntConst(0, e.pos)
		default:
			continue
		}
		present := &Intrinsic{node: node{pos: e.pos, typ: DefaultLogical}, Name: "present", Args: []Expr{arg}}
		e.Args[i] = Elemental("merge", arg, Converted(fallback, arg.Type()), present)
	}
}

// unify converts the arguments to their common type, as gfortran allows.
func (e *Intrinsic) unify() {
	var t Type
	for _, arg := range e.Args {
		switch c, _ := arg.(*Const); {
		case c != nil && c.typeless:
		case t.Category == NoType:
			t = arg.Type()
		case t.IsNumeric() != arg.Type().IsNumeric():
			Fail(arg.Pos(), "the arguments of %s must have the same type", e.Name)
		default:
			t = commonType(t, arg.Type())
		}
	}
	if t.Category == NoType || t.Category == Character {
		return
	}
	for i, arg := range e.Args {
		e.Args[i] = Converted(arg, t)
	}
}

func (s *Scope) resultType(e *Intrinsic, letter byte) Type {
	var first Type
	if len(e.Args) > 0 && e.Args[0] != nil {
		first = e.Args[0].Type()
	}
	switch {
	case letter == '=', letter == 'p' && first.Category != Complex:
		return first
	case letter == 'p', letter == 'r' && first.Category == Complex:
		return Type{Category: Real, Kind: first.Kind}
	case letter == 'd':
		return DoubleReal
	case letter == '2', letter == '8':
		return Type{Category: Integer, Kind: int(letter - '0')}
	case letter == 'c':
		return CharacterType(1)
	}
	return s.withDefaultKind(Type{Category: Category(strings.IndexByte(categoryLetters, letter)), Kind: 4})
}

var lexicalOperators = map[string]syntax.Op{"lge": syntax.Ge, "lgt": syntax.Gt, "lle": syntax.Le, "llt": syntax.Lt}

// finishElemental folds e, or rewrites it as something simpler.
func (e *Intrinsic) finishElemental() Expr {
	e.shape = broadcastShape(e.Args...)
	x := e.Args[0]
	switch e.Name {
	case "int", "int2", "int8", "real", "dble", "logical":
		if c, ok := x.(*Const); ok {
			return convertConst(c, e.typ).at(e.pos, nil)
		}
		return &Convert{node: e.node, X: x}
	}
	if e.Name != "merge" && (isQuad(e) || slices.ContainsFunc(e.Args, isQuad)) {
		return e.rewriteForQuads()
	}
	switch e.Name {
	case "lge", "lgt", "lle", "llt":
		return Operate(lexicalOperators[e.Name], x, e.Args[1])
	case "cmplx":
		for i, arg := range e.Args {
			if c, ok := arg.(*Const); ok && c.typeless {
				e.Args[i] = convertConst(c, Type{Category: Real, Kind: e.typ.Kind})
			}
		}
	case "dcmplx":
		e.Name, e.typ.Kind = "cmplx", 8
	case "complex":
		e.Name, e.typ = "cmplx", commonType(commonType(x.Type(), e.Args[1].Type()), Type{Category: Complex, Kind: 4})
	case "merge":
		if x.Type().Class {
			Refuse(e.pos, "merge of a polymorphic value")
		}
		if !x.Type().Accepts(e.Args[1].Type()) {
			Fail(e.Args[1].Pos(), "the two sources of merge must have the same type, not %s and %s", x.Type(), e.Args[1].Type())
		}
	case "max", "min":
		if x.Type().Category == Character {
			return e.extremeString()
		}
	}
	return folded(e)
}

// extremeString rewrites max or min of strings with merge.
func (e *Intrinsic) extremeString() Expr {
	length := int64(0)
	for _, arg := range e.Args {
		if length = max(length, arg.Type().Len); arg.Type().Len == Unknown || len(e.Args) > 8 {
			Refuse(e.pos, "%s of many strings, or of strings whose length is not constant,", e.Name)
		}
	}
	better, t := map[string]syntax.Op{"max": syntax.Ge, "min": syntax.Le}[e.Name], CharacterType(length)
	best := resized(e.Args[0], t)
	for _, arg := range e.Args[1:] {
		best = folded(&Intrinsic{node{e.pos, t, e.shape}, "merge", []Expr{best, resized(arg, t), Operate(better, best, arg)}, true})
	}
	return best
}

// Elemental applies a numeric elemental intrinsic whose result is like its first argument.
func Elemental(name string, args ...Expr) Expr {
	return folded(&Intrinsic{node{args[0].Pos(), args[0].Type(), broadcastShape(args...)}, name, args, true})
}

func checkSubroutine(e *Intrinsic) {
	switch e.Name {
	case "move_alloc":
		for _, arg := range e.Args {
			if !EntityHas(arg, syntax.Allocatable) {
				Fail(arg.Pos(), "the arguments of move_alloc must be allocatable")
			}
		}
		if from, to := e.Args[0], e.Args[1]; !to.Type().Accepts(from.Type()) || to.Rank() != from.Rank() {
			Fail(to.Pos(), "the arguments of move_alloc must have the same type and rank")
		}
	case "c_f_pointer", "c_f_procpointer":
		if !e.Args[0].Type().IsCPointer() || !EntityHas(e.Args[1], syntax.Pointer) || (e.Args[1].Rank() > 0) != (e.Args[2] != nil) || e.Args[2] != nil && e.Args[2].Rank() != 1 {
			Fail(e.pos, "%s takes a C pointer, a pointer, and a shape if that is an array", e.Name)
		}
	}
}

// intrinsicWrapper returns a function that stands for an intrinsic which is passed as an argument.
func (p *Program) intrinsicWrapper(name string, pos source.Pos) *Symbol {
	def := intrinsics[name]
	if def == nil || def.specific == "" {
		Fail(pos, "the intrinsic %s cannot be passed as an argument", name)
	}
	module := p.builtin("intrinsic "+name, func() *source.File {
		var params []string
		for _, param := range def.params {
			if !param.optional {
				params = append(params, param.name)
			}
		}
		result := map[byte]string{'i': "integer", 'd': "real(8)", 'p': strings.Replace(def.specific, "complex", "real", 1), '=': def.specific}[def.result]
		text := fmt.Sprintf("module intrinsic_%[1]s\ncontains\n%[2]s function call_%[1]s(%[3]s)\n%[4]s %[3]s\ncall_%[1]s = %[1]s(%[3]s)\nend function\nend\n",
			name, result, strings.Join(params, ","), def.specific)
		return source.NewFile("intrinsic_"+name+".f90", []byte(text))
	})
	return module.names["call_"+name]
}

func isExtension(name string) bool { return slices.Contains(extensions, name) }

// extension returns the procedures behind an intrinsic that is not in the table, or nil.
func (p *Program) extension(name *syntax.Name) []specific {
	if slices.Contains(refusedIntrinsics, name.Name) {
		panic(NewFailure(diag.Unsupported, name.Pos, "the intrinsic %s is not supported", name.Name).
			WithFix("if %s is your own procedure, declare it external", name.Name))
	}
	if !isExtension(name.Name) {
		return nil
	}
	const module = "gnu_intrinsics"
	return p.builtin(module, func() *source.File { return p.sources.Library(module) }).specifics(name.Name)
}
