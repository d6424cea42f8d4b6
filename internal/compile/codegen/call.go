package codegen

import (
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

func (f *function) call(s *ir.Call) {
	var results []ir.Expr
	if callee := f.ownFunc(s.Func); callee != nil {
		if callee.Library && !f.Library {
			f.storeCore(wasm.I32Store, cpe.CoreCaller, func() { f.I32(int64(f.newSite(exe.Site{Kind: exe.SiteFlush}).ID)) })
		}
		f.Get(core)
		for _, arg := range s.Args {
			f.passOn(arg)
		}
		f.Call(f.wasmFuncs[f.funcIndex[s.Func]])
		results = make([]ir.Expr, len(callee.Results))
		for i, scalar := range slices.Backward(callee.Results) {
			results[i] = &local{f.spill(wasmType(scalar)), scalar.Value()}
		}
	} else {
		f.callOut(s)
		if len(s.Results) > 1 {
			f.Get(core)
			f.assertMapped(argField(len(s.Results)))
		}
		for i, v := range s.Results {
			scalar := v.Type.Scalar().Value()
			f.loadArg(i, scalar)
			results = append(results, &local{f.spill(wasmType(scalar)), scalar})
		}
	}
	f.checkLease()
	for i, v := range s.Results {
		f.store(ir.VarRef(v, s.Pos), results[i])
	}
	if f.returnsUnset(s) {
		f.receive(s.Results[0])
	}
}

// callOut calls a runtime function, or calls through a pointer.
func (f *function) callOut(s *ir.Call) {
	site := exe.Site{Kind: exe.SiteCall, Callee: s.Func, Receipt: f.Receipts[s]}
	var args []ir.Expr
	for _, arg := range s.Args {
		if s.Target != nil || f.Assembly || catalog.Lookup(s.Func).Has(catalog.TakesUnset) {
			f.passOn(arg)
		} else {
			f.deciding("the output or an argument of a library call", arg)
		}
		args = append(args, &local{f.spill(wasmType(arg.Type())), arg.Type()})
		site.Args = append(site.Args, arg.Type())
	}
	for _, v := range s.Results {
		site.Results = append(site.Results, v.Type.Scalar().Value())
	}
	if await, isAwaited := f.Awaits[s]; isAwaited {
		site.Awaits = true
		site.Lead = await.Lead
		f.ignoringUnset(func() {
			f.storeCore(wasm.I64Store, cpe.CoreAwaited, func() { f.expr(await.Word) })
			f.storeCore(wasm.I64Store, cpe.CoreAwaitedCount, func() { f.expr(await.Count) })
		})
	}
	if s.Target == nil {
		if f.isBlockCall(s, args) {
			f.blockCall(site, s, args)
		} else {
			f.callHost(site, args...)
		}
		return
	}
	f.deciding("an address", s.Target)
	f.stripIdentity()
	pointer := f.spill(wasm.I64)
	f.storeCore(wasm.I64Store, cpe.CoreTarget, func() { f.Get(pointer) })
	f.storeArgs(args)
	site.Kind = exe.SiteIndirect
	f.Get(core)
	f.I32(int64(f.newSite(site).ID))
	f.Get(pointer)
	f.Call(f.helper(helper{kind: dispatchHelper}))
}

// callHost calls the host at a new site with these arguments.
func (f *function) callHost(site exe.Site, args ...ir.Expr) {
	for i, arg := range args {
		args[i] = f.materialize(arg) // an argument's own checks may call the host
	}
	f.storeArgs(args)
	f.Get(core)
	f.I32(int64(f.newSite(site).ID))
	f.Call(f.host)
}

func (f *function) storeArgs(materialized []ir.Expr) {
	if len(materialized) > 1 {
		f.Get(core)
		f.assertMapped(argField(len(materialized)))
	}
	for i, arg := range materialized {
		f.storeArg(i, arg.Type(), func() { f.expr(arg) })
	}
}
