package link

import (
	"slices"

	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// CallbackLoop is the link name of the function that addCallbackLoops adds.
const CallbackLoop = "mpi_callbacks.1"

// addCallbackLoops lets the MPI library call the program, if that has given it a function.
// After each call of MPI comes a call of a function that makes the calls which the library asks for.
func (l *linker) addCallbackLoops(calledNatively []string) {
	isUsed := slices.ContainsFunc(calledNatively, func(name string) bool { return catalog.Lookup(name).Has(catalog.TakesCallback) })
	for _, f := range l.prog.Funcs {
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			isUsed = isUsed || l.callsRuntime(s, catalog.TakesCallback)
			return true
		})
	}
	if !isUsed {
		return
	}
	loop := callbackLoop(CallbackLoop)
	for _, f := range l.prog.Funcs {
		inRegion := regionCalls(f)
		f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
			if f.Side != ir.MPE || !l.callsRuntime(s, catalog.PassesMessages) || inRegion[s.(*ir.Call)] {
				return []ir.Stmt{s}
			}
			return []ir.Stmt{s, &ir.Call{At: s.(*ir.Call).At, Func: loop.Name}}
		})
	}
	l.prog.Funcs = append(l.prog.Funcs, loop)
}

func (l *linker) callsRuntime(s ir.Stmt, trait catalog.Traits) bool {
	call, ok := s.(*ir.Call)
	return ok && call.Target == nil && catalog.Lookup(call.Func).Has(trait) && l.IsRuntime(call.Func)
}

func callbackLoop(name string) *ir.Func {
	f := &ir.Func{Name: name, Display: "MPI", Language: ir.C, Linkage: ir.Internal, Library: true}
	isFirst, target := f.NewTemp(ir.I32), f.NewTemp(ir.Ptr)
	ask := &ir.Call{Func: catalog.NextCallback, Args: []ir.Expr{ir.Get(isFirst)}, Results: []*ir.Var{target}}
	call := &ir.Call{Target: ir.Get(target)}
	for range catalog.CallbackArguments {
		arg := f.NewTemp(ir.Ptr)
		ask.Results = append(ask.Results, arg)
		call.Args = append(call.Args, ir.Get(arg))
	}
	f.Body = []ir.Stmt{
		ir.Set(f.Pos, isFirst, ir.Int32(1)),
		&ir.Loop{Body: []ir.Stmt{
			ask,
			&ir.If{Cond: ir.Bin(ir.Eq, ir.Get(target), ir.Zero(ir.Ptr)), Then: []ir.Stmt{&ir.Return{}}},
			call,
			ir.Set(f.Pos, isFirst, ir.Int32(0)),
		}},
	}
	return f
}
