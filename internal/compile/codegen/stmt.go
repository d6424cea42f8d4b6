package codegen

import (
	"cmp"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// A target is how to reach a label from where the code now is.
type target struct {
	block  wasm.Label // ends at the label, unless that has been passed
	passed bool
	// A jump back sets state and repeats the dispatch loop of the label's list.
	dispatch wasm.Label
	state    wasm.Local
	number   int64
}

// block generates a list of statements. Each label in it ends a block that
// opens at the start of the list.
func (f *function) block(body []ir.Stmt) {
	f.defersTests = false
	f.Boundary(false)
	var labels []*ir.Label
	at := map[*ir.Label]int{}
	for i, s := range body {
		if label, ok := s.(*ir.Label); ok {
			labels = append(labels, label)
			at[label] = i
		}
	}
	jumpsBack := false
	if len(labels) > 0 {
		for i := range body {
			ir.Walk(body[i:i+1], func(s ir.Stmt) bool {
				for _, label := range ir.Targets(s) {
					place, here := at[label]
					jumpsBack = jumpsBack || here && place <= i
				}
				return true
			})
		}
	}
	var shared target
	if jumpsBack {
		shared.state = f.NewLocal(wasm.I32)
		f.I32(0)
		f.Set(shared.state)
		shared.dispatch = f.Loop()
	}
	entries := make([]wasm.Label, len(labels)+1)
	for i, label := range slices.Backward(labels) {
		shared.block = f.Block(wasm.None)
		shared.number = int64(i + 1)
		f.labels[label], entries[i+1] = shared, shared.block
	}
	if jumpsBack {
		entries[0] = f.Block(wasm.None)
		f.Get(shared.state)
		f.BrTable(entries)
		f.End()
	}
	var slowUntil *ir.Label // the end of the slow version at hand
	for len(body) > 0 {
		count := f.countLanes(body)
		if count > 0 {
			f.testFloats()
		} else {
			f.beginStatement(body[0])
		}
		if _, isCharge := body[0].(*lir.Charge); !isCharge { // which stays with its loop, whose samples it takes
			f.Boundary(slowUntil != nil)
		}
		if label, isLabel := body[0].(*ir.Label); isLabel && (slowUntil == nil || slowUntil == label) {
			slowUntil = f.SlowVersions[label]
		}
		if count > 0 {
			f.accessLanes(body[:count])
		} else {
			f.statement(body[0])
		}
		f.defersTests = false
		body = body[max(count, 1):]
	}
	f.testFloats()
	f.Boundary(false)
	if jumpsBack {
		f.End()
	}
}

func (f *function) jump(label *ir.Label) {
	t := f.labels[label]
	if !t.passed {
		f.leave(t.block)
		return
	}
	f.I32(t.number)
	f.Set(t.state)
	f.leave(t.dispatch)
}

func (f *function) statement(s ir.Stmt) {
	if s.Position().IsValid() {
		f.pos = s.Position()
	}
	switch s := s.(type) {
	case *ir.Assign:
		f.store(s.Dst, s.Value)
	case *ir.Call:
		f.call(s)
	case *ir.If:
		f.ifStatement(s)
	case *ir.For:
		f.inLoop(s, func(body func()) { f.forLoop(s, body) })
	case *ir.Loop:
		f.inLoop(s, func(body func()) {
			f.repeating(s)
			again := f.Loop()
			body()
			f.Br(again)
			f.End()
		})
	case *ir.Label:
		f.End()
		t := f.labels[s]
		t.passed = true
		clear(f.isSet)
		f.labels[s] = t
	case *ir.Goto:
		f.jump(s.To)
	case *ir.Switch:
		f.deciding("a branch", s.Value)
		cases := slices.SortedFunc(slices.Values(s.Cases), func(a, b ir.Case) int { return cmp.Compare(a.Lo, b.Lo) })
		f.search(f.spill(wasm.I64), slices.DeleteFunc(cases, func(c ir.Case) bool { return c.Lo > c.Hi }))
		f.jump(s.Default)
	case *ir.Return:
		for i, value := range s.Values[:min(len(s.Values), len(f.results))] {
			f.passOn(value)
			f.Set(f.results[i])
		}
		f.leave(f.exit)
	case *ir.Copy:
		f.copyBlock(s)
		f.checkLease()
	case *ir.Fill:
		f.fillBlock(s)
	case *ir.Alloca:
		f.alloca(s)
	case *ir.Touch:
		f.checkOnly(s)
	case *ir.Iteration:
		f.assertCoreMapped()
		f.storeCore(wasm.I64Store, cpe.CoreIteration, func() { f.ignoringUnset(func() { f.expr(s.Number) }) })
		if n, isConst := ir.IntValue(s.Number); isConst && n < 0 {
			f.callHost(exe.Site{Kind: exe.SiteFlush})
		}
	case *ir.Unset:
		f.unset(s.Var)
	case *lir.Charge:
		f.countOnMPE(s.Cycles)
		f.charge(s.Cycles)
	case *lir.Tally:
		f.tally(s)
	case *lir.Count:
		f.addCount(s)
	case *lir.Spin:
		f.store(ir.VarRef(s.Turns, s.Pos), ir.Bin(ir.Add, ir.Get(s.Turns), ir.Int64(1)))
		f.when(ir.Bin(ir.Gt, ir.Get(s.Turns), ir.Int64(1)), true, func() {
			f.callHost(exe.Site{Kind: exe.SiteSpin, What: s.What}, ir.Get(s.Turns))
			f.checkLease()
		})
	case *lir.CheckRanges:
		f.checkRanges(s)
	case *lir.Extent:
		f.expr(ir.Get(s.Pointer))
		f.assertMapped(s.Offset)
		f.reached = append(f.reached, f.register(ir.VarRef(s.Pointer, s.Pos)))
	case *lir.Vector:
		f.perhaps(func() { f.vector(s) })
	case *ir.Point:
		f.point(s)
	case *lir.EnterFast:
		f.enterFast(s)
	case *lir.LeaveFast:
		f.leaveFast(s)
	default:
		panic(fmt.Sprintf("%s: no code for a %T", s.Position(), s))
	}
}

// inLoop generates a loop. generate writes it around the body that it is given.
func (f *function) inLoop(loop ir.Stmt, generate func(body func())) {
	body := []ir.Stmt{loop}
	outer := f.style
	wasTerse := f.outOfLine
	counted, _ := loop.(*ir.For)
	f.cold = f.cold || f.Fallbacks[counted] && f.Debugging == nil
	if endless, ok := loop.(*ir.Loop); ok {
		f.spins = f.spins || ir.Contains[*lir.Spin](endless.Body[len(endless.Body)-1:])
	}
	f.setStyle(body, true)
	f.debug.isReached = false
	if hasCalls(body) {
		f.withLease(loop, generate)
	} else {
		places := placesIn(body)
		if f.onCPE && !f.hoisted {
			places(func(r *ir.Ref, use ir.Use) { f.hoisted = f.hoisted || use == ir.Write && lir.IsLinear(r) })
		}
		isClosed := f.isClosed(body)
		f.withViews(body, places, isClosed, func() {
			f.withCountdown(isClosed && ir.Contains[*lir.Charge](body), func() {
				generate(func() { f.block(*ir.Blocks(loop)[0]) })
			})
		})
	}
	f.style = outer
	f.outOfLine = wasTerse
}

// search jumps to the case that holds a value, by bisection, or falls through.
func (f *function) search(value wasm.Local, cases []ir.Case) {
	if len(cases) > 4 {
		f.Get(value)
		f.with64(wasm.I64LtS, cases[len(cases)/2].Lo)
		f.If(wasm.None)
		f.search(value, cases[:len(cases)/2])
		f.Else()
		f.search(value, cases[len(cases)/2:])
		f.End()
		return
	}
	for _, c := range cases {
		f.Get(value)
		f.with64(wasm.I64Sub, c.Lo)
		f.with64(wasm.I64LeU, c.Hi-c.Lo)
		f.If(wasm.None)
		f.jump(c.To)
		f.End()
	}
}

func (f *function) forLoop(s *ir.For, body func()) {
	if step, isConst := ir.IntValue(s.Step); !s.Retest && (!isConst || step == 0) {
		f.deciding("the step of a loop", s.Step)
		materialized := *s
		materialized.Step = &local{f.tee(wasm.I64), ir.I64}
		s = &materialized
		f.Op(wasm.I64Eqz)
		f.rarely(func() { f.callHost(exe.Site{Kind: exe.SiteZeroStep}) })
	}
	start, done, next := f.LoopParts(s)
	for _, part := range start {
		if assign := part.(*ir.Assign); f.InRegister(assign.Dst) {
			f.decidingOr("the bounds of a loop", assign.Value, ir.Zero(assign.Value.Type()))
			part = &ir.Assign{At: assign.At, Dst: assign.Dst, Value: &local{f.spill(wasmType(assign.Value.Type())), assign.Value.Type()}}
		}
		f.statement(part)
	}
	f.repeating(s)
	end, again := f.Block(wasm.None), f.Loop()
	f.decidingOr("the bounds of a loop", done, ir.Int32(1))
	f.BrIf(end)
	f.perhaps(func() {
		outer := f.reached
		f.withIndex(s, body)
		f.reached = outer
		f.block(next)
	})
	f.Br(again)
	f.End()
	f.End()
}
