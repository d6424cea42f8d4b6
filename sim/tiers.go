package sim

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tetratelabs/wazero/api"

	"swsim/cpe"
	"swsim/internal/compile/cc"
	"swsim/internal/compile/cgen"
	"swsim/internal/compile/codegen"
	"swsim/internal/diag"
	"swsim/internal/host/foreign"
	"swsim/internal/ir"
)

// tiers decides what code each function of a lazy program gets, and when.
//
// A function has none until it is first called, or for CPEs until a kernel that may call it is spawned.
// It then gets plain or optimised code, and plain code that turns out to be hot is replaced.
// The two end a turn at slightly different places. So those choices are made by the MPE alone, from
// virtual time, and are the same in every run. The code of the C compiler is not: see compiled.go.
type tiers struct {
	engine *engine
	lazy   *codegen.Lazy
	funcs  []function
	// optimised counts the statements that have been optimised before they were known to be hot.
	optimised int64
	// plainCalls counts the first calls that got plain code, and awaited holds the callees of what has code.
	plainCalls int
	awaited    []int
	kernel     int   // that was spawned last, or -1
	spawnedAt  int64 // on the clock of its MPE
	spawner    *cpe.Core

	flush          func()       // the program's output, which need not wait for new code
	compiler       *cc.Compiler // may be nil
	started        time.Time
	samples        [2]atomic.Int64 // by ir.Side, since a cycle of each kind of core takes a different real time
	stacksAreInLDM bool
	table          []foreign.Function // the compiled code of each function, which other such code reads

	lock    sync.Mutex // for the generator, the table of each rank, and the fields below
	routes  []api.Function
	objects []*foreign.Object
	closed  bool
}

// A function is the state of one of the program's, or of one that has been outlined from those.
type function struct {
	plainCycles int64 // that its plain code has run for; of a kernel, with its callees
	isSpawned   bool
	isRecursive bool

	samples  atomic.Int64
	entrance atomic.Uint32 // the slot of its WebAssembly's, or 0 if wazero has not compiled that yet
	compiled atomic.Pointer[compiledCode]
	// requested says that the C compiler has been asked for its latest code, or the cache has had that.
	requested atomic.Bool
	crossings
}

func newTiers(e *engine, compiler *cc.Compiler) *tiers {
	lazy := e.program.lazy
	t := &tiers{engine: e, lazy: lazy, compiler: compiler, started: time.Now(), kernel: -1, flush: func() {},
		funcs: make([]function, lazy.Room()), table: make([]foreign.Function, cgen.ThunkEntry(lazy.Room())+1)}
	for _, instance := range e.instances {
		t.routes = append(t.routes, instance.ExportedFunction(codegen.Route))
	}
	if compiler != nil {
		t.findRecursion()
	}
	return t
}

// cyclesPerStatement is the virtual time that takes about as long as optimising a statement does.
const cyclesPerStatement = 50_000

// firstTier chooses that of code which has not run yet. A call cannot change its code halfway, so
// optimising at once is best, as long as that is not what the run spends its time on.
func (t *tiers) firstTier(mpe *cpe.Core, statements int64) codegen.Tier {
	if t.optimised+statements > codegen.MuchCode+mpe.Cycles()/cyclesPerStatement {
		return codegen.Plain
	}
	t.optimised += statements
	return codegen.Optimised
}

func (t *tiers) statements(funcs []int) (sum int64) {
	for _, i := range funcs {
		sum += int64(t.lazy.Summary(i).Statements)
	}
	return sum
}

// firstCall gives a function of the MPE its code.
func (t *tiers) firstCall(mpe *cpe.Core, i int) {
	tier := codegen.Optimised // which without loops costs no more
	if t.lazy.Summary(i).Depth > 0 {
		tier = t.firstTier(mpe, t.statements([]int{i}))
	}
	var others []int
	if tier == codegen.Plain {
		others = t.likelyNext(i)
	}
	t.generate(mpe, i, tier, others...)
	for _, caller := range append(others, i) {
		t.awaited = append(t.awaited, t.lazy.Callees(caller)...)
	}
}

// A batch grows by so many statements with each first call that gets plain code, up to a limit.
const (
	statementsPerCall = 20
	maxBatch          = 2000
	maxInBatch        = 200 // for one function
)

// likelyNext chooses functions to get plain code together with function i. A part for each would take
// several times as long, and one host core.
func (t *tiers) likelyNext(i int) (batch []int) {
	t.plainCalls++
	room := min(t.plainCalls*statementsPerCall, maxBatch)
	for len(t.awaited) > 0 && room > 0 {
		next := t.awaited[0]
		t.awaited = t.awaited[1:]
		summary := t.lazy.Summary(next)
		isNew := next != i && t.lazy.Tier(next) == codegen.NoCode && !slices.Contains(batch, next)
		if isNew && summary.IsBrief() && summary.Statements <= maxInBatch {
			batch = append(batch, next)
			room -= summary.Statements
		}
	}
	return batch
}

// addSamples notes that a core has been found in function i.
func (t *tiers) addSamples(c *cpe.Core, i int, samples int64) {
	if source := t.lazy.Source(i); c.IsMPE() && t.lazy.Tier(source) == codegen.Plain {
		f := &t.funcs[source]
		f.plainCycles += samples * sampleCycles
		if f.plainCycles > t.statements([]int{source})*cyclesPerStatement {
			t.generate(c, source, codegen.Optimised)
		}
	}
	all := t.samples[t.engine.program.Image.Funcs[t.lazy.Source(i)].Side].Add(samples)
	t.funcs[i].samples.Add(samples)
	t.compileIfHot(i, all)
}

// spawning gives a kernel its code, or better code. The time from one spawn to the next counts as
// the kernel's, for each of the CPEs.
func (t *tiers) spawning(mpe *cpe.Core, entry int) {
	if t.kernel >= 0 && t.spawner == mpe {
		t.funcs[t.kernel].plainCycles += (mpe.Cycles() - t.spawnedAt) * cpe.CPEs
	}
	t.kernel, t.spawner, t.spawnedAt = entry, mpe, mpe.Cycles()
	switch f := &t.funcs[entry]; {
	case !f.isSpawned:
		f.isSpawned = true
		t.generate(mpe, entry, t.firstTier(mpe, t.statements(t.belowTier(entry, codegen.Plain))))
	case t.lazy.Tier(entry) == codegen.Plain && f.plainCycles > t.statements([]int{entry})*cyclesPerStatement:
		t.generate(mpe, entry, codegen.Optimised)
	}
}

// belowTier returns the functions that a kernel may lead to, and whose code is less than a tier.
func (t *tiers) belowTier(entry int, tier codegen.Tier) []int {
	funcs := t.reach(entry, func(i int) []int { return t.lazy.Summary(i).Callees })
	return slices.DeleteFunc(funcs, func(i int) bool { return t.lazy.Tier(i) >= tier })
}

// reach returns function i and all that it may lead to.
func (t *tiers) reach(i int, callees func(int) []int) []int {
	funcs, seen := []int{i}, map[int]bool{i: true}
	for n := 0; n < len(funcs); n++ {
		for _, callee := range slices.Concat(callees(funcs[n]), t.pointedAt(funcs[n])) {
			if !seen[callee] {
				seen[callee] = true
				funcs = append(funcs, callee)
			}
		}
	}
	return funcs
}

// pointedAt returns what function i may call through a pointer.
func (t *tiers) pointedAt(i int) []int {
	if !t.lazy.Summary(i).CallsPointer {
		return nil
	}
	return t.lazy.Addressed(t.engine.program.Image.Funcs[i].Side)
}

// generate gives function i code of a tier, and on the CPEs all that it may call, or on the MPE some
// others that have none. It ends the job if that passes a limit.
func (t *tiers) generate(mpe *cpe.Core, i int, tier codegen.Tier, others ...int) {
	t.flush()
	t.lock.Lock()
	defer t.lock.Unlock()
	var diags diag.List
	var funcs []int
	generate := func(i int) []int {
		if t.lazy.Tier(i) < tier {
			t.lazy.Generate([]int{i}, tier, &diags)
			funcs = append(funcs, i)
		}
		return t.lazy.Callees(i)
	}
	if t.engine.program.Image.Funcs[i].Side == ir.CPE {
		t.reach(i, generate)
	} else {
		funcs = append(others, i)
		t.lazy.Generate(funcs, tier, &diags)
	}
	mpe.Job.FollowImage()
	if diags.HasErrors() {
		mpe.Trap(*diags.Findings[0], cpe.Fault{})
	}
	t.install(funcs, i)
}

// install gives new code to a back end, and makes some other functions callable.
func (t *tiers) install(funcs []int, others ...int) {
	var forWazero, cached []int
	for _, i := range funcs {
		t.forgetCode(i)
		if t.takeFromCache(i) {
			cached = append(cached, i)
		} else {
			forWazero = append(forWazero, i)
		}
	}
	t.addPart(forWazero, append(cached, others...))
	for _, i := range cached {
		t.route(i, t.lazy.StubSlot(i))
	}
}

// installOutlined installs an outlined function, unless another core has.
func (t *tiers) installOutlined(i int) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if !t.funcs[i].hasCode() {
		t.install([]int{i})
	}
}

func (f *function) hasCode() bool { return f.compiled.Load() != nil || f.entrance.Load() != 0 }

// addPart has wazero compile the code of some functions, and what leads to that of others.
func (t *tiers) addPart(funcs, others []int) {
	part := t.lazy.Part(funcs, others, t.isCompilable)
	if part == nil {
		return
	}
	if err := t.engine.addPart(part); err != nil {
		panic(err)
	}
	for _, i := range funcs {
		t.funcs[i].entrance.Store(t.lazy.EntranceSlot(i))
	}
}

// entranceOf returns the slot of the entrance to the WebAssembly of function i.
func (t *tiers) entranceOf(i int) uint32 {
	f := &t.funcs[i]
	if f.entrance.Load() == 0 {
		t.lock.Lock()
		defer t.lock.Unlock()
		t.returnToWasm(i)
	}
	return f.entrance.Load()
}
