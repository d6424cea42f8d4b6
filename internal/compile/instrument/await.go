package instrument

import (
	"swsim/cpe"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// Most transfers are waited for at once:
//
//	athread_get(PE_MODE, from, to, size, &reply, 0, 0, 0);
//	while (reply != 1);
//
// Nothing can then touch their buffers. So the call is told of the wait, and if that is
// the right one, the transfer is never in flight. The wait itself stays.

// findAwaits finds the calls of the runtime in body that are followed so.
func (f *function) findAwaits(body []ir.Stmt, isRuntime func(name string) bool) {
	for i, s := range body {
		for _, block := range ir.Blocks(s) {
			f.findAwaits(*block, isRuntime)
		}
		call, isCall := s.(*ir.Call)
		if !isCall || !isRuntime(call.Func) {
			continue
		}
		await, isAwaited := f.awaitAfter(call, body[i+1:], isRuntime)
		if isAwaited {
			f.Awaits[call] = await
		}
	}
}

// awaitAfter returns the wait that follows a call, with only arithmetic on registers between the two.
func (f *function) awaitAfter(call *ir.Call, rest []ir.Stmt, isRuntime func(name string) bool) (await lir.Await, found bool) {
	values := map[*ir.Var]ir.Expr{} // of the registers that change, as known before the call, or nil
	for _, result := range call.Results {
		if f.InMemory[result] || result.Storage != ir.Auto {
			return await, false
		}
		values[result] = nil
	}
	for _, s := range rest[:min(len(rest), maxBeforeAwait)] {
		switch s := s.(type) {
		case *ir.Label:
			continue
		case *ir.Assign:
			if !f.InRegister(s.Dst) || s.Dst.WholeScalar() == nil || s.Dst.Scalar != s.Dst.Scalar.Value() || !f.IsHarmless(s.Value) {
				return await, false
			}
			values[s.Dst.Var] = before(s.Value, values)
			continue
		case *ir.Loop:
			await = f.awaitOfLoop(s)
		case *ir.Call:
			if catalog.Lookup(s.Func).Has(catalog.AwaitsReply) && isRuntime(s.Func) {
				await = awaitOfCall(s)
			}
		}
		break
	}
	if await.Word == nil || !f.IsHarmless(await.Word) || !f.IsHarmless(await.Count) {
		return await, false
	}
	await.Word = before(await.Word, values)
	await.Count = before(await.Count, values)
	return await, await.Word != nil && await.Count != nil
}

// maxBeforeAwait bounds the statements that are looked at, and so the size of what is put together from them.
const maxBeforeAwait = 6

// before returns e in terms of earlier values of the registers, or nil if one of those is not known.
func before(e ir.Expr, values map[*ir.Var]ir.Expr) ir.Expr {
	isKnown := true
	ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) {
		value, changes := values[r.Var]
		isKnown = isKnown && (!changes || value != nil && r.WholeScalar() != nil)
		isKnown = isKnown && (r.Var == nil || r.Var.Addr == nil || len(values) == 0 || !readsAny(r.Var.Addr, values))
	})
	if !isKnown {
		return nil
	}
	earlier := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr { return values[ir.VarOf(e)] }}
	return earlier.Expr(e)
}

func readsAny(e ir.Expr, values map[*ir.Var]ir.Expr) (reads bool) {
	ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) {
		_, changes := values[r.Var]
		reads = reads || changes
	})
	return reads
}

// awaitOfLoop leaves out a word that is not volatile, since the wait for that has a finding.
func (f *function) awaitOfLoop(loop *ir.Loop) (await lir.Await) {
	if ir.Contains[*ir.Loop](loop.Body) {
		return await
	}
	ir.BodyRefs(loop.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		awaited := f.Awaited[r]
		if r.Volatile && (awaited.Until == ir.Eq || awaited.Until == ir.Ge || awaited.Until == ir.GeU) && awaited.Count != nil {
			await = lir.Await{Word: &ir.Addr{Ref: r}, Count: awaited.Count, Lead: turnCycles(loop)}
		}
	})
	return await
}

func awaitOfCall(call *ir.Call) lir.Await {
	if len(call.Args) != 2 || call.Args[0].Type() != ir.Ptr || !catalog.Integer.Takes(call.Args[1].Type()) {
		return lir.Await{}
	}
	return lir.Await{Word: call.Args[0], Count: ir.Conv(ir.I64, call.Args[1]), Lead: cpe.CallCycles}
}
