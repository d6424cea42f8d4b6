package c

import (
	"slices"
	"strings"

	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

func (c *compiler) call(e *syntax.Call) operand {
	var callee operand
	if name, ok := e.Func.(*syntax.Ident); ok {
		sym := c.scope.lookUp(name.Name)
		if !c.defined[name.Name] && (sym == nil || sym.kind == functionSymbol) {
			if result, ok := c.builtin(name.Name, e); ok {
				return result
			}
		}
		if sym == nil && c.options.IsOpenCL && !strings.HasPrefix(name.Name, "__builtin_") {
			return c.undeclaredInOpenCL(name, e)
		}
		if sym == nil {
			sym = c.implicitFunction(name)
		}
		callee = c.load(c.symbolOperand(sym, name), e.Pos)
	} else {
		callee = c.value(e.Func)
	}
	if callee.typ.Kind != types.Pointer || callee.typ.Elem.Kind != types.Func {
		panic(c.errorf(e.Pos, "called object of type '%s' is not a function or function pointer", callee.typ))
	}
	t := callee.typ.Elem
	args := c.arguments(e, t)
	call := &ir.Call{At: c.fn.at, Target: callee.expr()}
	if direct, ok := call.Target.(*ir.FuncAddr); ok {
		if result, ok := c.pureCall(direct.Name, t, args); ok {
			return result
		}
		call.Func, call.Target = direct.Name, nil
	}
	result := operand{typ: t.Elem}
	switch t.Elem.Kind {
	case types.Refused:
		panic(c.unsupported(e.Pos, "the type '%s'", t.Elem))
	case types.Struct:
		result = c.load(c.temporary(t.Elem, e.Pos), e.Pos)
		result.place.isValue = true
		call.Args = []ir.Expr{result.address()}
		call.ByValue = c.byValue(0, t.Elem, true)
	}
	lanes := slices.Repeat([]int64{1}, len(call.Args))
	for _, arg := range args {
		call.ByValue = append(call.ByValue, c.byValue(len(call.Args), arg.typ, false)...)
		call.Args = append(call.Args, arg.lanes...)
		if arg.place != nil {
			call.Args = append(call.Args, arg.address())
		}
		lanes = append(lanes, int64(max(1, len(arg.lanes))))
	}
	if slices.ContainsFunc(args, func(arg operand) bool { return arg.typ.Kind == types.Vector }) {
		call.Lanes = lanes
	}
	result.lanes = c.emitCall(call, t.Elem.Scalar().Value(), t.Elem.Lanes())
	return result
}

// byValue describes an argument or result, if it is a structure or a complex number.
func (c *compiler) byValue(index int, t *types.Type, isResult bool) []ir.ByValue {
	if t.Kind != types.Struct && t.Kind != types.Complex {
		return nil
	}
	return []ir.ByValue{{Index: index, Type: c.types.Describe(t), IsResult: isResult}}
}

// emitCall emits a call that has count results of one type, and returns them.
func (c *compiler) emitCall(call *ir.Call, s ir.Scalar, count int) (results []ir.Expr) {
	for range count {
		temp := c.fn.newTemp(s)
		call.Results, results = append(call.Results, temp), append(results, ir.Get(temp))
	}
	c.emit(call)
	return results
}

// callRuntime calls a function of the simulator that has count I64 results.
func (c *compiler) callRuntime(name string, count int, args ...ir.Expr) []ir.Expr {
	return c.emitCall(&ir.Call{At: c.fn.at, Func: name, Args: args}, ir.I64, count)
}

func (c *compiler) checkArgumentCount(e *syntax.Call, want int, orMore bool) {
	switch have := len(e.Args); {
	case have < want:
		panic(c.errorf(e.Pos, "too few arguments to '%s': expected %d, have %d", syntax.Spell(e.Func), want, have))
	case have > want && !orMore:
		panic(c.errorf(e.Args[want].Position(), "too many arguments to '%s': expected %d, have %d", syntax.Spell(e.Func), want, have))
	}
}

func (c *compiler) arguments(e *syntax.Call, t *types.Type) []operand {
	c.checkArgumentCount(e, len(t.Params), t.Variadic || !t.Prototype)
	args := make([]operand, len(e.Args))
	for i, arg := range e.Args {
		x := c.value(arg)
		to := x.typ.AsArgument()
		if i < len(t.Params) {
			to = t.Params[i]
		} else if to.Kind == types.Void {
			panic(c.errorf(arg.Position(), "an argument cannot have type 'void'"))
		}
		args[i] = c.convertImplicitly(x, to, arg.Position())
		if to.Kind == types.Struct {
			args[i] = c.saved(x) // the callee may change its copy
		}
	}
	return args
}
