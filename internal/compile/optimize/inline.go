package optimize

import (
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// Limits on inlining, in statements: of one callee, and of all that a function gains.
const (
	maxInlinedSize  = 60
	maxInlinedTotal = 2000
	maxInlineDepth  = 3
)

// An inliner replaces calls in loops by the callee's body, since a call keeps
// every check of the loop in place.
type inliner struct {
	*function
	callee  func(name string) *ir.Func
	budget  int
	refused map[*ir.Func]bool // for their objects
}

func (in *inliner) inline(body []ir.Stmt, inLoop bool, depth int) (result []ir.Stmt) {
	for _, s := range body {
		if call, ok := s.(*ir.Call); ok && inLoop && depth < maxInlineDepth {
			if code := in.inlineCall(call, depth); code != nil {
				result = append(result, code...)
				continue
			}
		}
		_, isIf := s.(*ir.If)
		for _, block := range ir.Blocks(s) {
			*block = in.inline(*block, inLoop || !isIf, depth)
		}
		result = append(result, s)
	}
	return result
}

// inlineCall returns the code that stands for a call, or nil unless the callee is small
// and can do without objects on the stack.
func (in *inliner) inlineCall(call *ir.Call, depth int) []ir.Stmt {
	original := in.callee(call.Func)
	if original == nil || in.refused[original] || !in.admits(original) {
		return nil
	}
	callee := original.Clone()
	touchSubscripts(callee, in.callee)
	own := slices.Concat(callee.Params, callee.Vars)
	body := in.inline(in.expand(call, original, callee), true, depth+1)
	code := &function{&lir.Func{Func: &ir.Func{Body: body}, InTransit: in.InTransit}, in.passed}
	hasObjects := func() bool {
		code.placeVariables()
		return slices.ContainsFunc(own, func(v *ir.Var) bool { return code.InMemory[v] })
	}
	if hasObjects() {
		code.Body = code.unroll(code.Body, maxUnrolledSize)
		code.split(own)
		if hasObjects() {
			in.refused[original] = true
			return nil
		}
	}
	return code.Body
}

func (in *inliner) admits(callee *ir.Func) bool {
	size, ok := 0, !callee.Library && !callee.Assembly && !callee.Variadic && callee.Name != in.Name
	ir.Walk(callee.Body, func(s ir.Stmt) bool {
		_, allocates := s.(*ir.Alloca)
		size++
		ok = ok && size <= min(maxInlinedSize, in.budget) && !allocates
		return ok
	})
	if ok {
		in.budget -= size
	}
	return ok
}

// expand returns the body of callee, which is a copy of original, for a call.
func (in *inliner) expand(call *ir.Call, original, callee *ir.Func) (code []ir.Stmt) {
	end := &ir.Label{At: call.At}
	in.Clobbers = in.Clobbers || callee.Clobbers
	ir.Walk(callee.Body, func(s ir.Stmt) bool {
		in.Inlined[s.Position()] = original
		return true
	})
	actuals := map[*ir.Var]*ir.Var{}
	for i, param := range callee.Params {
		if dummy, actual := soleUse(callee, param), scalarAt(call.Args[i]); dummy != nil && actual != nil && actual.Type.Scalar() == dummy.Type.Scalar() {
			actuals[dummy] = actual // which can then stay in a register
		} else {
			code = append(code, ir.Set(call.Pos, param, call.Args[i]))
			in.passed[param] = true
		}
	}
	for _, v := range callee.Vars {
		if v.Storage == ir.Auto && v.Role != ir.Temporary {
			code = append(code, &ir.Unset{At: call.At, Var: v})
		}
	}
	substitute := ir.Cloner{MapVar: func(v *ir.Var) *ir.Var {
		if actual := actuals[v]; actual != nil {
			return actual
		}
		return v
	}}
	body := substitute.Body(callee.Body)
	if n := len(body); n == 0 || !ir.Contains[*ir.Return](body[n-1:]) || len(ir.Blocks(body[n-1])) > 0 {
		falls := &ir.Return{At: call.At}
		for _, scalar := range callee.Results {
			falls.Values = append(falls.Values, ir.Zero(scalar))
		}
		body = append(body, falls)
	}
	last := body[len(body)-1]
	body = ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		ret, ok := s.(*ir.Return)
		if !ok {
			return []ir.Stmt{s}
		}
		var leave, results []ir.Stmt
		for i, result := range call.Results[:min(len(call.Results), len(ret.Values))] {
			temp := in.NewTemp(ret.Values[i].Type())
			leave = append(leave, ir.Set(ret.Pos, temp, ret.Values[i]))
			results = append(results, ir.Set(call.Pos, result, ir.Get(temp)))
		}
		leave = append(leave, results...)
		if s != last {
			leave = append(leave, &ir.Goto{At: ret.At, To: end})
		}
		return leave
	})
	return slices.Concat(code, body, []ir.Stmt{end})
}

// scalarAt returns the Auto or Static scalar that e is the address of, or nil.
func scalarAt(e ir.Expr) *ir.Var {
	if addr, ok := e.(*ir.Addr); ok {
		if v := addr.Ref.Var; v != nil && v.Storage != ir.Based && !v.Volatile && len(v.Dims)+len(addr.Ref.Index) == 0 && addr.Ref.Offset == 0 {
			return v
		}
	}
	return nil
}

// soleUse returns the scalar dummy that param is the address of, if the function
// uses param only to read and write that whole.
func soleUse(f *ir.Func, param *ir.Var) *ir.Var {
	dummy := f.DummyAt(param)
	if dummy == nil {
		return nil
	}
	others := 0
	ir.BodyRefs(f.Body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if r.Var == param {
			others++
		} else if r.Var == dummy && use != ir.Address && r.WholeScalar() != nil && !r.Volatile {
			others-- // it accounts for one read of param
		}
	})
	for _, v := range f.Vars { // a Based variable is not rewritten, so it must not depend on the dummy
		if v.Addr != nil {
			ir.ExprRefs(v.Addr, func(r *ir.Ref, _ ir.Use) {
				if r.Var == dummy {
					others++
				}
			})
		}
	}
	if others != 0 || dummy.Type.Scalar() == ir.Void {
		return nil
	}
	return dummy
}
