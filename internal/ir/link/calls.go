package link

import (
	"fmt"

	"swsim/internal/diag"
	"swsim/internal/ir"
)

// usage is what a function does with a variable. A mismatch matters only where
// the value is used, and old code is full of those where it is not.
type usage struct{ read, written bool }

func (l *linker) usageOf(f *ir.Func, v *ir.Var) usage {
	if l.usage[f] == nil {
		uses := map[*ir.Var]usage{}
		ir.BodyRefs(f.Body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
			u := uses[r.Var]
			u.read = u.read || use == ir.Read || use == ir.Address && r.Var != nil && r.Var.Storage == ir.Auto
			u.written = u.written || use == ir.Write
			uses[r.Var] = u
		})
		l.usage[f] = uses
	}
	return l.usage[f][v]
}

// checkCall reports the first way in which call does not match callee.
func (l *linker) checkCall(caller *ir.Func, call *ir.Call, callee *ir.Func) {
	problem, severity := l.countMismatch(caller, call, callee), diag.Warning
	params := fixedParams(callee)
	for i := 0; problem == "" && i < min(len(params), len(call.Args)); i++ {
		problem, severity = l.argumentMismatch(caller, callee, call.Args[i], params[i])
		if problem != "" {
			problem = fmt.Sprintf("argument %d of %s %s", i+1, callee.Display, problem)
		}
	}
	if problem == "" {
		problem, severity = l.resultMismatch(caller, call, callee), diag.Warning
	}
	if problem == "" {
		return
	}
	fix := "make the two agree, and put the prototype in a header that both files include"
	if caller.Language == ir.Fortran || callee.Language == ir.Fortran {
		fix = "make the call and the definition agree"
	}
	l.diags.Add(diag.Finding{
		Code: diag.Link, Severity: severity, Pos: call.Pos, Message: problem, Fix: fix,
		Variable: callee.Display, Routine: caller.Display,
		Related: []diag.Related{{Pos: callee.Pos, Message: callee.Display + " is defined here"}},
	})
}

// written returns how many of n arguments the user wrote: Fortran appends the
// lengths of strings.
func written(language ir.Language, n int, typeOf func(int) ir.Scalar) int {
	for language == ir.Fortran && n > 0 && typeOf(n-1) == ir.I64 {
		n--
	}
	return n
}

func (l *linker) countMismatch(caller *ir.Func, call *ir.Call, callee *ir.Func) string {
	params := fixedParams(callee)
	given := written(caller.Language, len(call.Args), func(i int) ir.Scalar { return call.Args[i].Type() })
	taken := written(callee.Language, len(params), func(i int) ir.Scalar { return valueType(params[i]) })
	message := fmt.Sprintf("%s takes %d argument(s), but this call passes %d", callee.Display, taken, given)
	missing := len(call.Args)
	if caller.Language == ir.Fortran && callee.Language == ir.Fortran {
		if given > taken {
			return message
		}
		if given < taken {
			missing = given // a length would arrive in its place
		}
	}
	for i := missing; i < len(params); i++ {
		switch {
		case !l.usageOf(callee, params[i]).read:
		case i >= taken:
			return fmt.Sprintf("%s needs the length of a CHARACTER argument, which this call does not pass", callee.Display)
		default:
			return message
		}
	}
	return ""
}

func (l *linker) argumentMismatch(caller, callee *ir.Func, arg ir.Expr, param *ir.Var) (string, diag.Severity) {
	from, to := arg.Type(), valueType(param)
	fortran := caller.Language == ir.Fortran || callee.Language == ir.Fortran
	n, isConst := ir.IntValue(arg)
	byValueAndByReference := fortran && (from == ir.Ptr && to == ir.I32 || from == ir.I32 && to == ir.Ptr && !(isConst && n == 0))
	switch {
	case from.IsFloat() != to.IsFloat() || byValueAndByReference:
		if l.usageOf(callee, param).read {
			return fmt.Sprintf("is %s here, but %s in the definition", describeScalar(from), describeScalar(to)), diag.Warning
		}
	case fortran && from == ir.Ptr && to == ir.Ptr:
		return l.targetMismatch(callee, arg, param)
	}
	return "", diag.Warning
}

// targetMismatch compares a variable that is passed by reference with what the
// callee takes it for.
func (l *linker) targetMismatch(callee *ir.Func, arg ir.Expr, param *ir.Var) (string, diag.Severity) {
	addr, ok := arg.(*ir.Addr)
	if !ok || addr.Ref.Var == nil || addr.Ref.Offset != 0 || len(addr.Ref.Index) > len(addr.Ref.Var.Dims) {
		return "", diag.Warning
	}
	actual := addr.Ref.Var
	dummy, formal, isArray := param, param.Type.Elem, len(actual.Dims) > 0
	for _, v := range callee.Args {
		if v.Storage == ir.Based && ir.VarOf(v.Addr) == param {
			dummy, formal, isArray = v, v.Type, len(v.Dims) > 0
		}
	}
	if formal == nil || formal.Size <= 1 || !clash(actual.Type, formal) {
		return "", diag.Warning
	}
	actualFamily, actualWidth := numberOf(actual.Type)
	formalFamily, formalWidth := numberOf(formal)
	use := l.usageOf(callee, dummy)
	severity := diag.Warning
	switch {
	case !use.read && !use.written, actualFamily == pointers, formalFamily == pointers:
		return "", severity
	case !isArray && actualFamily == integers && formalFamily == integers && actualWidth > formalWidth && !use.written:
		return "", severity // the low bytes come first
	case isArray && len(addr.Ref.Index) > 0:
		return "", severity // workspace that is carved out of one array
	case isArray && actualFamily != formalFamily && len(actual.Dims) > 0:
		severity = diag.Note // perhaps workspace too
	}
	return fmt.Sprintf("is %s here, but %s in the definition", describeType(actual.Type), describeType(formal)), severity
}

func (l *linker) resultMismatch(caller *ir.Func, call *ir.Call, callee *ir.Func) string {
	if len(call.Results) == 0 {
		return ""
	}
	expected, returned := valueType(call.Results[0]), "nothing"
	if len(callee.Results) > 0 {
		got := callee.Results[0].Value()
		widthMatters := got.IsFloat() && caller.Language == ir.Fortran
		// An int holds an address in LDM, which is all that a CPE's allocator returns.
		widthMatters = widthMatters || got == ir.Ptr && expected == ir.I32 && caller.Side == ir.MPE
		if got == expected || got.IsFloat() == expected.IsFloat() && !widthMatters {
			return ""
		}
		returned = describeScalar(got)
	}
	if !l.usageOf(caller, call.Results[0]).read {
		return ""
	}
	return fmt.Sprintf("%s returns %s, but this call expects %s", callee.Display, returned, describeScalar(expected))
}
