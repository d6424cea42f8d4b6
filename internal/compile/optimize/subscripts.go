package optimize

import (
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// touchSubscripts makes a Touch for the subscripts that must be in bounds though they only
// go into an address: those of a section, and of an element that is passed as a scalar.
func touchSubscripts(f *ir.Func, callee func(name string) *ir.Func) {
	f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) (code []ir.Stmt) {
		call, isCall := s.(*ir.Call)
		if !isCall {
			return []ir.Stmt{s}
		}
		if checked := catalog.CheckedSubscripts(call); checked != nil {
			return []ir.Stmt{&ir.Touch{At: call.At, Ref: checked}}
		}
		for i := range call.Args {
			if element := f.PassedElement(call, i, callee); element != nil {
				subscripts := new(ir.Cloner).Ref(element.Subscripts(), ir.Read)
				code = append(code, &ir.Touch{At: call.At, Ref: subscripts})
			}
		}
		return append(code, call)
	})
}
