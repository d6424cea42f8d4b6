package bridge

import (
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// unwinding lets a C++ exception pass through simulated frames. Its flag is set when a call of native code
// ends so. Each function then returns at once, up to the entry by which the host has come in.
type unwinding struct{ flag *ir.Var }

// addUnwinding tests the flag after each call that can lead to native code.
func addUnwinding(prog *ir.Program) unwinding {
	global := &ir.Global{Name: "__native_unwinding", Linkage: ir.Internal, Size: 4, Align: 4}
	prog.Globals = append(prog.Globals, global)
	u := unwinding{&ir.Var{Type: ir.TypeOf(ir.I32), Storage: ir.Static, Global: global}}
	mayThrow := leadingToNative(prog)
	for _, f := range prog.Funcs {
		if !mayThrow[f.Name] {
			continue
		}
		f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
			if call, isCall := s.(*ir.Call); isCall && (mayThrow[call.Func] || call.Target != nil) {
				return []ir.Stmt{s, u.leave(f)}
			}
			return []ir.Stmt{s}
		})
	}
	return u
}

// leadingToNative returns the names of the functions that call native code, directly or not.
// Any call through a pointer has a branch that does.
func leadingToNative(prog *ir.Program) map[string]bool {
	callersOf := map[string][]string{}
	for _, f := range prog.Funcs {
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			if call, isCall := s.(*ir.Call); isCall {
				callersOf[call.Func] = append(callersOf[call.Func], f.Name)
			}
			return true
		})
	}
	found := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		found[name] = true
		for _, caller := range callersOf[name] {
			if !found[caller] {
				add(caller)
			}
		}
	}
	add(resultCall)
	return found
}

func (u unwinding) leave(f *ir.Func) ir.Stmt {
	exit := new(ir.Return)
	for _, result := range f.Results {
		exit.Values = append(exit.Values, ir.Zero(result))
	}
	return &ir.If{Cond: ir.Bin(ir.Ne, ir.Get(u.flag), ir.Int32(0)), Then: []ir.Stmt{exit}}
}

func (u unwinding) set(isUnwinding bool) ir.Stmt {
	if isUnwinding {
		return ir.Set(source.Pos{}, u.flag, ir.Int32(1))
	}
	return ir.Set(source.Pos{}, u.flag, ir.Int32(0))
}
