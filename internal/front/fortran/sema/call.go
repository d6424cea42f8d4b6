package sema

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
)

// An argument is an actual argument before it is matched to a dummy.
type argument struct {
	keyword *syntax.Name
	value   Expr
}

func (s *Scope) arguments(args []syntax.Arg) []argument {
	resolved := make([]argument, len(args))
	for i, arg := range args {
		resolved[i] = argument{arg.Keyword, s.actual(arg.Value)}
		if c, ok := resolved[i].value.(*Component); ok {
			c.checkOneArray()
		}
	}
	return resolved
}

// Call resolves a CALL statement, to a *Call or an *Intrinsic.
func (s *Scope) Call(stmt *syntax.Call) Expr {
	switch callee := stmt.Proc.(type) {
	case *syntax.Name:
		return s.namedCall(callee, stmt.Args, false)
	case *syntax.Component:
		base := s.Expr(callee.X)
		if call := s.boundCall(base, callee.Name, stmt.Args, false); call != nil {
			return call
		}
		s.component(base, callee.Name)
	case *syntax.BadExpr:
		panic(SyntaxFailure(stmt.Pos))
	}
	Fail(stmt.Proc.Position(), "this is not a subroutine")
	return nil
}

func (s *Scope) namedCall(name *syntax.Name, written []syntax.Arg, function bool) Expr {
	sym, specifics := s.Lookup(name.Name), s.specifics(name.Name)
	intrinsic := intrinsicName(sym, name.Name, function)
	if intrinsic == "" && len(specifics) == 0 && mayBeIntrinsic(sym) && s.program.externals[name.Name] == nil {
		specifics = s.program.extension(name)
	}
	if sym == nil && len(specifics) == 0 && intrinsic == "" {
		s.checkGaps(name.Name)
	} else if sym != nil && sym.failure != nil && intrinsic == "" {
		sym.Resolve()
	}
	args := s.arguments(written)
	if call := s.genericCall(name.Pos, specifics, args, function); call != nil {
		return call
	}
	switch {
	case intrinsic != "":
		return s.intrinsicCall(intrinsic, name.Pos, args, function)
	case len(specifics) > 0:
		s.checkGaps(name.Name)
		var types []string
		for _, arg := range args {
			types = append(types, describeType(arg.value))
		}
		Fail(name.Pos, "no specific procedure of %s takes these arguments: %s", name.Name, strings.Join(types, ", "))
	}
	if sym = s.procedure(sym, name, function); sym.Procedure == nil && !sym.Dummy && !sym.Has(syntax.Pointer) {
		s.program.checkImplicitCall(sym.Name, name.Pos)
	}
	return bindCall(name.Pos, sym, args, function)
}

// checkImplicitCall fails if the files show that a procedure cannot be called
// without an interface. Compiled apart, such a call passes garbage.
func (p *Program) checkImplicitCall(name string, pos source.Pos) {
	if len(p.externals[name]) != 1 {
		return
	}
	proc := p.Scope(p.externals[name][0]).Entries[0]
	for _, sym := range append(slices.Clip(proc.Dummies), proc.Result) {
		var reason string
		switch {
		case sym == nil:
			continue
		case sym.IsIndirect():
			reason = "is allocatable or a pointer"
		case sym.dims != nil && sym.IsResult():
			reason = "is an array"
		case sym.dims != nil && sym.dims[0].AnyRank:
			reason = "has an assumed rank"
		case sym.dims != nil && sym.dims[0].Hi == nil:
			reason = "has an assumed shape"
		case sym.Has(syntax.Value):
			reason = "is passed by value"
		default:
			continue
		}
		failure := NewFailure(diag.Compile, pos, "%s needs an explicit interface here, because its %s %s %s",
			name, map[bool]string{true: "result", false: "argument"}[sym.IsResult()], sym.Name, reason)
		failure.Finding.Related = []diag.Related{{Pos: sym.Pos, Message: sym.Name + " is declared here"}}
		panic(failure.WithFix("put %s in a module and use that, or declare it in an interface block", name))
	}
}

// intrinsicName returns the intrinsic that a call of name means, or "".
func intrinsicName(sym *Symbol, name string, function bool) string {
	if sym != nil && sym.Class == IntrinsicName && (intrinsics[sym.Name] != nil || !isExtension(sym.Name)) {
		return sym.Name
	}
	def := intrinsics[name]
	if def == nil || def.inModule || function == (def.class == subroutine) && !def.alsoFunction || !mayBeIntrinsic(sym) {
		return ""
	}
	return name
}

// mayBeIntrinsic reports whether nothing makes a name the user's own. A type
// declaration alone does not.
func mayBeIntrinsic(sym *Symbol) bool {
	return sym == nil || sym.Class == IntrinsicName || sym.Class == VariableName && !sym.Dummy && !sym.IsResult() && sym.typeSpec != nil
}

// procedure returns the symbol of a name that is called; sym is nil if it is new.
func (s *Scope) procedure(sym *Symbol, name *syntax.Name, function bool) *Symbol {
	if sym == nil {
		if rule, _ := s.implicitRule(name.Name); rule == nil && function {
			panic(s.undeclared(name.Name, name.Pos))
		}
		sym = s.Owner().declare(name)
	}
	if sym.CrayPointer != nil {
		Refuse(name.Pos, "calling the Cray pointee %s", name.Name)
	}
	if own := sym.resultOf; own != nil && own.Name == name.Name && own.Scope.Unit.Recursive {
		return &Symbol{Name: own.Name, Scope: sym.Scope, Class: ProcedureName, Procedure: own, state: resolved}
	}
	if sym.mayBeProcedure() {
		sym.Class = ProcedureName
	}
	if sym.Class != ProcedureName && function {
		Fail(name.Pos, "%s is neither an array nor a function", name.Name)
	} else if sym.Class != ProcedureName || sym.typeSpec != nil && !function {
		Fail(name.Pos, "%s is not a subroutine: it is declared at line %d", name.Name, sym.Pos.Line)
	}
	if sym.Resolve(); function && sym.Procedure == nil && sym.Type.Category == NoType {
		sym.resolveType()
	}
	return sym
}

// mayBeProcedure reports whether nothing so far shows that a name is a variable.
func (sym *Symbol) mayBeProcedure() bool {
	return sym.Class == VariableName && !sym.Used && sym.Attrs&^syntax.Optional == 0 && sym.dims == nil && sym.init == nil &&
		sym.Block == nil && !sym.IsResult() && !sym.isCrayPointer && !sym.Scope.IsModule()
}

// genericCall returns the call of the specific procedure that suits args, or nil.
func (s *Scope) genericCall(pos source.Pos, specifics []specific, args []argument, function bool) *Call {
	var failure *Failure
	for _, elemental := range []bool{false, true} {
		for _, sp := range specifics {
			var sym *Symbol
			if f := Try(func() { sym = sp.scope.explicitProcedure(sp.name); sym.Procedure.resolve() }); f != nil {
				failure = f
			} else if fits(sym.Procedure, args, function, elemental) {
				return bindCall(pos, sym, args, function)
			}
		}
	}
	if failure != nil {
		panic(failure)
	}
	return nil
}

// fits reports whether args agree with a procedure in type, kind and rank.
func fits(proc *Procedure, args []argument, function, elemental bool) bool {
	proc.resolve()
	var ordered []Expr
	if function != (proc.Result != nil) || Try(func() { ordered = proc.order(source.Pos{}, args) }) != nil {
		return false
	}
	for i, dummy := range proc.Dummies {
		arg := ordered[i]
		if _, isNull := arg.(*Null); arg == nil || dummy == nil || isNull && arg.Type().Category == NoType {
			continue
		}
		if dummy.Class == ProcedureName || IsProcedure(arg) {
			if dummy.Class != ProcedureName || !IsProcedure(arg) {
				return false
			}
		} else if dummy.Has(syntax.Allocatable) && EntityHas(arg, syntax.Pointer) || dummy.Has(syntax.Pointer) && !IsTarget(arg) && EntityHas(arg, syntax.Allocatable) {
			return false
		} else if !dummy.Type.Accepts(arg.Type()) || !ranksAgree(dummy, arg) && !(elemental && proc.Scope.Unit.Elemental) {
			return false
		}
	}
	return true
}

func ranksAgree(dummy *Symbol, arg Expr) bool {
	takesAny := dummy.Form == AssumedRank || dummy.Form == AssumedSize && dummy.Type.IsAssumed() && dummy.Scope.Native != nil
	return takesAny || dummy.Rank() == arg.Rank() && !HasAssumedRank(arg)
}

// order returns the argument for each dummy.
func (p *Procedure) order(pos source.Pos, args []argument) []Expr {
	params := make([]parameter, len(p.Dummies))
	for i, dummy := range p.Dummies {
		if params[i].name = "*"; dummy != nil {
			params[i] = parameter{name: dummy.Name, optional: dummy.Has(syntax.Optional)}
		}
	}
	return orderArguments(p.Name, pos, params, args)
}

func orderArguments(callee string, pos source.Pos, params []parameter, args []argument) []Expr {
	ordered := make([]Expr, len(params))
	for i, arg := range args {
		if arg.keyword != nil {
			var names []string
			for _, param := range params {
				names = append(names, param.name)
			}
			if i = slices.Index(names, arg.keyword.Name); i < 0 {
				panic(NewFailure(diag.Compile, arg.keyword.Pos, "%s has no argument named %s", callee, arg.keyword.Name).
					withNearest(arg.keyword.Name, names))
			}
		}
		if i >= len(params) {
			Fail(arg.value.Pos(), "too many arguments: %s takes %d", callee, len(params))
		}
		if ordered[i] != nil {
			Fail(arg.value.Pos(), "the argument %s of %s is given twice", params[i].name, callee)
		}
		ordered[i] = arg.value
	}
	for i, param := range params {
		if ordered[i] == nil && !param.optional {
			Fail(pos, "the argument %s of %s is missing", param.name, callee)
		}
	}
	return ordered
}

// bindCall matches arguments to a procedure, and types the result.
func bindCall(pos source.Pos, sym *Symbol, args []argument, function bool) *Call {
	if sym.Procedure == nil && slices.ContainsFunc(args, func(arg argument) bool { return arg.keyword != nil }) {
		sym = sym.withKeywords()
	}
	call := &Call{node: node{pos: pos}, Callee: &ProcedureRef{node{pos: pos}, sym}, Interface: sym.Procedure}
	proc := sym.Procedure
	if proc == nil {
		for _, arg := range args {
			if arg.keyword != nil {
				Fail(arg.keyword.Pos, "%s has no explicit interface here, so its arguments take no keywords", sym.Name)
			}
			if HasAssumedRank(arg.value) {
				needValue(arg.value)
			}
			call.Args = append(call.Args, arg.value)
		}
		if function {
			call.typ, call.Length = sym.Type, sym.Length
		}
		return call
	}
	proc.resolve()
	if function && proc.Result == nil {
		Fail(pos, "%s is a subroutine, so it has no value", sym.Name)
	} else if !function && proc.Result != nil {
		Fail(pos, "%s is a function, so it cannot be called with call", sym.Name)
	}
	call.Args = proc.order(pos, args)
	for i, arg := range call.Args {
		if arg != nil {
			checkArgument(proc, proc.Dummies[i], arg)
		}
	}
	if function && proc.Result.Class != ProcedureName {
		call.typ, call.shape = proc.Result.Type, proc.Result.Shape()
	}
	if call.IsElemental() {
		call.shape = broadcastShape(call.Args...)
	}
	return call
}

func checkArgument(proc *Procedure, dummy *Symbol, arg Expr) {
	pos := arg.Pos()
	if _, isLabel := arg.(*AlternateReturn); isLabel != (dummy == nil) {
		Fail(pos, "an alternate return and its label must match in the call of %s", proc.Name)
	}
	if _, isNull := arg.(*Null); dummy == nil || isNull {
		return
	}
	what := "the argument " + dummy.Name + " of " + proc.Name
	switch elemental := proc.Scope.Unit.Elemental; {
	case IsProcedure(arg):
		if dummy.Class != ProcedureName && (dummy.dims != nil || dummy.Attrs != 0) {
			Fail(pos, "%s is a variable, but this is a procedure", what)
		}
	case dummy.Class == ProcedureName:
		Fail(pos, "%s is a procedure, but this is %s", what, describeType(arg))
	case !dummy.Type.Accepts(arg.Type()):
		Fail(pos, "%s is %s, but this is %s", what, article(dummy.Type.String()), describeType(arg))
	case dummy.Has(syntax.Allocatable) && !EntityHas(arg, syntax.Allocatable):
		Fail(pos, "%s is allocatable, but this is not", what)
	case dummy.Has(syntax.Pointer) && !EntityHas(arg, syntax.Pointer) && !(IsTarget(arg) && (dummy.ReadOnly() || Root(arg) == nil)):
		Fail(pos, "%s is a pointer, but this is not", what)
	case dummy.Form == AssumedRank && proc.IsBindC():
		Refuse(pos, "an assumed-rank argument of a bind(c) procedure")
	case dummy.Form != AssumedRank && !takesRank(dummy, arg, elemental):
		Fail(pos, "%s has rank %d, but this has rank %d", what, dummy.Rank(), arg.Rank())
	case dummy.Has(syntax.IntentOut) && !dummy.Has(syntax.Pointer):
		CheckDefinable(arg)
	}
	if dummy.Form != AssumedRank && (dummy.Form >= AssumedShape || HasAssumedRank(arg)) {
		needValue(arg)
	}
}

func takesRank(dummy *Symbol, arg Expr, elemental bool) bool {
	switch {
	case dummy.Form >= AssumedShape || dummy.Rank() == 0 && !elemental:
		return dummy.Rank() == arg.Rank()
	case dummy.Rank() > 0 && arg.Rank() == 0:
		return startsSequence(arg) || dummy.Type.IsAssumed()
	}
	return true
}

// startsSequence reports whether a scalar may be passed to an array.
func startsSequence(e Expr) bool {
	_, isElement := e.(*Index)
	return isElement || e.Type().Category == Character
}

// boundCall resolves base%name(args) if that is a type-bound procedure or a
// procedure pointer, and otherwise returns nil.
func (s *Scope) boundCall(base Expr, name *syntax.Name, written []syntax.Arg, function bool) *Call {
	if base.Type().Category != Derived {
		return nil
	}
	d := base.Type().Derived.complete()
	if names := d.generics[name.Name]; names != nil {
		args := s.arguments(written)
		for _, specific := range names {
			if b := d.binding(specific); b != nil {
				if all := withObject(b.Symbol(), b.noPass, b.passName, base, args); fits(b.Symbol().Procedure, all, function, true) {
					return dispatch(bindCall(name.Pos, b.Symbol(), all, function), b, base)
				}
			}
		}
		Fail(name.Pos, "no specific procedure of %s takes these arguments", name.Name)
	}
	if b := d.binding(name.Name); b != nil {
		args := withObject(b.Symbol(), b.noPass, b.passName, base, s.arguments(written))
		return dispatch(bindCall(name.Pos, b.Symbol(), args, function), b, base)
	}
	field := d.field(name)
	if field.Class != ProcedureName {
		return nil
	}
	args := withObject(field, field.Has(syntax.NoPass), field.passName, base, s.arguments(written))
	call := bindCall(name.Pos, field, args, function)
	call.Callee = Select(base, field)
	return call
}

// withObject adds the passed object to the arguments of a bound procedure.
func withObject(sym *Symbol, noPass bool, passName *syntax.Name, object Expr, args []argument) []argument {
	if noPass || sym.Procedure == nil {
		return args
	}
	at := 0
	if passName != nil {
		at = slices.IndexFunc(sym.Procedure.Dummies, func(d *Symbol) bool { return d != nil && d.Name == passName.Name })
	}
	if at < 0 || at > len(args) || at > 0 && args[at-1].keyword != nil {
		return append(slices.Clip(args), argument{passName, object})
	}
	return slices.Insert(slices.Clone(args), at, argument{value: object})
}

func dispatch(call *Call, binding *Binding, object Expr) *Call {
	if object.Type().Class {
		call.Binding, call.Object = binding, object
	} else if binding.Deferred {
		Fail(call.pos, "%s is deferred, so it cannot be called on this type", binding.Name)
	}
	return call
}

func (s *Scope) statementFunction(sym *Symbol, name *syntax.Name, args []syntax.Arg) Expr {
	dummies := sym.definition.Target.(*syntax.Apply).Args
	if len(args) != len(dummies) {
		Fail(name.Pos, "%s takes %d arguments, not %d", name.Name, len(dummies), len(args))
	}
	s.program.spend(name.Pos, statementFunctionCost)
	e, inner := &Let{}, sym.Scope.Nested()
	for i, dummy := range dummies {
		dummyName := dummy.Value.(*syntax.Name)
		t, value := sym.Scope.typeOfName(dummyName), s.Expr(args[i].Value)
		if value.Rank() > 0 || t.Category != value.Type().Category {
			Fail(value.Pos(), "the argument %s of %s is %s, but this is %s", dummyName.Name, name.Name, article(t.String()), describeType(value))
		}
		e.Names, e.Values = append(e.Names, inner.Local(dummyName, t)), append(e.Values, resized(value, t))
	}
	if sym.expanding {
		Fail(name.Pos, "the statement function %s uses itself", name.Name)
	}
	sym.expanding = true
	defer func() { sym.expanding = false }()
	e.Body = resized(inner.Expr(sym.definition.Value), sym.Type)
	conform(nil, e.Body, name.Name)
	e.node = node{pos: name.Pos, typ: e.Body.Type()}
	return e
}
