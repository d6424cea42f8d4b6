package sim

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"swsim/internal/compile/cgen"
	"swsim/internal/compile/codegen"
	"swsim/internal/host/foreign"
	"swsim/internal/ir"
)

// The C compiler's code of a function does exactly what its WebAssembly does. So it may come at any
// moment, for the calls that start later, and no result depends on when.

// compiledCode is that of one function.
type compiledCode struct{ entrance, thunk foreign.Function }

// crossings counts the calls between the two back ends, each of which takes about 100 ns.
type crossings struct{ fromCompiled, fromWasm, cyclesFromWasm atomic.Int64 }

// findRecursion marks the functions that may be active twice. Unless LDM limits the depth of
// their calls, they stay with wazero, which does.
func (t *tiers) findRecursion() {
	// This is Tarjan's search for strongly connected components.
	order := make([]int, t.lazy.Funcs()) // 0 until it is visited, and -1 once its component is complete
	var open []int
	var visit func(i int) (lowest int)
	visit = func(i int) int {
		open = append(open, i)
		order[i] = len(open)
		lowest := order[i]
		for _, callees := range [][]int{t.lazy.Summary(i).Callees, t.pointedAt(i)} {
			for _, callee := range callees {
				reached := order[callee]
				if reached == 0 {
					reached = visit(callee)
				}
				if order[callee] > 0 {
					t.funcs[i].isRecursive = true
					lowest = min(lowest, reached)
				}
			}
		}
		if first := order[i]; lowest == first {
			for _, member := range open[first-1:] {
				order[member] = -1
			}
			open = open[:first-1]
		}
		return lowest
	}
	for i := range order {
		if order[i] == 0 {
			visit(i)
		}
	}
}

// isCompilable reports whether the latest code of function i may go to the C compiler. Plain code
// of the MPE is replaced first, unless it is outlined: the call that it is in may last.
func (t *tiers) isCompilable(i int) bool {
	source := t.lazy.Source(i)
	if t.compiler == nil || t.funcs[source].isRecursive && !t.hasShallowStack(source) {
		return false
	}
	tier := t.lazy.Tier(i)
	return tier == codegen.Optimised || tier == codegen.Plain && (source != i || t.engine.program.Image.Funcs[i].Side == ir.CPE)
}

// hasShallowStack reports whether the calls of function i take LDM, which limits their depth.
func (t *tiers) hasShallowStack(i int) bool {
	return t.engine.program.Image.Funcs[i].Side == ir.CPE && t.stacksAreInLDM
}

// A function is hot once the run has lasted a while, and it has had some samples and a share of all.
const (
	leastRunTime = 40 * time.Millisecond
	leastSamples = 16
	leastShare   = 200 // one in so many
)

func (t *tiers) compileIfHot(i int, allSamples int64) {
	f := &t.funcs[i]
	if t.compiler == nil || f.requested.Load() || f.samples.Load() < max(leastSamples, allSamples/leastShare) {
		return
	}
	if time.Since(t.started) > leastRunTime {
		t.lock.Lock()
		defer t.lock.Unlock()
		t.request(i)
	}
}

// request has function i compiled, after those of its callees whose time counts as its own.
// A small function is a part of each of its callers.
func (t *tiers) request(i int) {
	if !t.lazy.IsSmall(i) {
		t.compile(i)
	}
}

// maxTargets is the most functions that are compiled only because a pointer may lead to them.
const maxTargets = 16

func (t *tiers) compile(i int) {
	f := &t.funcs[i]
	if !t.isCompilable(i) || f.requested.Swap(true) {
		return
	}
	for _, callee := range t.lazy.DirectCallees(i) {
		if t.lazy.RunsUnsampled(callee) && t.funcs[callee].hasCode() {
			t.request(callee)
		}
	}
	if targets := t.pointedAt(t.lazy.Source(i)); len(targets) <= maxTargets {
		for _, target := range targets {
			if t.lazy.RunsUnsampled(target) {
				t.compile(target)
			}
		}
	}
	tier := t.lazy.Tier(i)
	t.compiler.Request(t.lazy.Unit(i), func(object *foreign.Object) {
		t.lock.Lock()
		defer t.lock.Unlock()
		if t.closed || t.lazy.Tier(i) != tier {
			object.Close()
			return
		}
		t.use(i, object)
		if !t.lazy.IsSmall(i) {
			t.route(i, t.lazy.StubSlot(i))
		}
	})
	// A kernel calls its routines too often to cross, and a later run should not have to find that out.
	if t.engine.program.Image.Funcs[t.lazy.Source(i)].Side == ir.CPE {
		t.requestCallers(i)
	}
}

// takeFromCache reports whether function i has got compiled code at once.
func (t *tiers) takeFromCache(i int) bool { return !t.lazy.IsSmall(i) && t.useCached(i) }

func (t *tiers) useCached(i int) bool {
	if !t.isCompilable(i) {
		return false
	}
	object, isOverdue := t.compiler.Cached(t.lazy.Unit(i))
	if isOverdue {
		t.compile(i)
	}
	if object != nil {
		t.funcs[i].requested.Store(true)
		t.use(i, object)
	}
	return object != nil
}

func (t *tiers) use(i int, object *foreign.Object) {
	t.objects = append(t.objects, object)
	t.table[cgen.BodyEntry(i)] = object.Function(cgen.Body)
	t.table[cgen.ThunkEntry(i)] = object.Function(cgen.Thunk)
	code := &compiledCode{entrance: object.Function(cgen.Entrance), thunk: object.Function(cgen.Thunk)}
	t.funcs[i].compiled.Store(code)
}

// forgetCode follows the generation of new code for function i.
func (t *tiers) forgetCode(i int) {
	f := &t.funcs[i]
	t.table[cgen.BodyEntry(i)] = 0
	t.table[cgen.ThunkEntry(i)] = 0
	f.compiled.Store(nil)
	f.requested.Store(false)
	f.entrance.Store(0)
}

// route makes WebAssembly that calls function i get to a slot.
func (t *tiers) route(i int, slot uint32) {
	for _, route := range t.routes {
		if _, err := route.Call(context.Background(), uint64(t.lazy.CurrentSlot(i)), uint64(slot)); err != nil {
			panic(err)
		}
	}
}

// returnToWasm makes WebAssembly call the WebAssembly of function i.
func (t *tiers) returnToWasm(i int) {
	if t.funcs[i].entrance.Load() == 0 {
		t.addPart([]int{i}, nil)
	}
	t.route(i, t.lazy.CodeSlot(i))
}

// manyCrossings is how many calls it takes to judge whether they should cross.
const manyCrossings = 4096

// noteCallFromCompiled has a function compiled that such code calls often, by name or through a pointer.
func (t *tiers) noteCallFromCompiled(i int) {
	if t.funcs[i].fromCompiled.Add(1)%manyCrossings == 0 {
		t.lock.Lock()
		defer t.lock.Unlock()
		if t.lazy.IsSmall(i) && !t.funcs[i].requested.Load() {
			t.useCached(i)
		}
		t.compile(i)
	}
}

// leastCrossingCycles is the virtual time of a call that gains as much as crossing costs.
const leastCrossingCycles = 1000

// noteCallFromWasm stops short calls from crossing to the compiled code. Its callers are
// compiled too, which no sample may ever find.
func (t *tiers) noteCallFromWasm(i int, cycles int64) {
	f := &t.funcs[i]
	f.cyclesFromWasm.Add(cycles)
	calls := f.fromWasm.Add(1)
	if calls%manyCrossings != 0 {
		return
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	if calls == manyCrossings {
		t.requestCallers(i)
	}
	if f.cyclesFromWasm.Swap(0) < manyCrossings*leastCrossingCycles {
		t.returnToWasm(i)
	}
}

func (t *tiers) requestCallers(i int) {
	for caller := range t.funcs {
		f := &t.funcs[caller]
		if f.entrance.Load() != 0 && !f.requested.Load() && slices.Contains(t.lazy.DirectCallees(caller), i) {
			t.request(caller)
		}
	}
}

// close releases the compiled code, none of which may be running.
func (t *tiers) close() {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.closed = true
	for _, object := range t.objects {
		object.Close()
	}
}
