package codegen

import (
	"maps"
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/diag"
	"swsim/internal/ir"
)

// A Tier is how much has been spent on the code of a function.
type Tier uint8

const (
	NoCode Tier = iota
	// Plain is the least code. On the MPE that has a check on each access, unless the function MayHoldTheRun.
	Plain
	Optimised
)

// Route (target, source i32) is the export of a lazy program that copies an entry of the table.
const Route = "route"

// A Lazy program gets its code a function at a time, in parts that share the table. Calls
// between parts go through the function's CurrentSlot, so that its code can be replaced.
//
// A small function is copied into each part that calls it, and has no slots. Outlined functions
// are numbered after the program's own, and each gets its part when it is first called.
type Lazy struct {
	g        *generator
	funcs    []lazyFunc     // with room for all
	count    int            // of those that are in use
	numbers  map[uint32]int // of those, by their index in the module
	stubs    map[int]uint32
	thunks   map[int]uint32
	placed   map[uint32]bool   // the stubs and thunks that are in the table
	slots    map[uint32]uint32 // of the helpers and entrances that are
	entrance map[uint32]uint32 // by signature
	nextSlot uint32
	vacant   int // the first function that Add may replace
}

type lazyFunc struct {
	index  uint32 // in the module
	tier   Tier
	source int // itself, or the function that it was outlined from
	// hasTicks says that samples can find a core in it.
	hasTicks, isRare bool
}

// statementsPerOutlined sets the room in the table for outlined functions. Any more stay in the part of their caller.
const statementsPerOutlined = 4

// helperSlots is the room in the table for helpers. Any more are copied into each part.
const helperSlots = 512

// Start returns the first part of a lazy program, or nil after reporting why there is none.
func Start(prog *ir.Program, options Options, diags *diag.List) (*Lazy, *Module) {
	g := newGenerator(withVacancies(prog), options, diags)
	if g == nil {
		return nil, nil
	}
	l := &Lazy{g: g, vacant: len(prog.Funcs), numbers: map[uint32]int{}, stubs: map[int]uint32{}, thunks: map[int]uint32{},
		placed: map[uint32]bool{}, slots: map[uint32]uint32{}, entrance: map[uint32]uint32{}}
	g.lazy = l
	room := 0
	for _, summary := range g.summaries {
		room += 1 + summary.Statements/statementsPerOutlined
	}
	l.funcs = make([]lazyFunc, room)
	for i, index := range g.wasmFuncs {
		l.add(lazyFunc{index: index, source: i})
	}
	l.nextSlot = l.CodeSlot(room)
	g.module.TableSize = l.nextSlot + uint32(room) + helperSlots
	l.defineRoute()
	b := l.newPart()
	b.IsFirst = true
	b.Exports = g.exports
	b.Entries = g.emptyThunks()
	b.roots = append(slices.Sorted(maps.Values(g.exports)), g.host)
	for _, i := range g.addressedFuncs() {
		if g.image.Funcs[i].Side == ir.MPE {
			b.addThunk(i)
		}
	}
	first := b.encode()
	if diags.HasErrors() {
		return nil, nil
	}
	return l, &Module{first, g.image}
}

func (l *Lazy) add(f lazyFunc) {
	l.numbers[f.index] = l.count
	l.funcs[l.count] = f
	l.count++
}

// adopt numbers the functions that have been outlined from function i, and gives each its ticks.
func (l *Lazy) adopt(i int, outlined []wasm.Outlined, ticks []tick) {
	if l.IsSmall(i) || l.count+len(outlined) > len(l.funcs) {
		outlined = nil
	}
	first := l.count
	for _, o := range outlined {
		l.add(lazyFunc{index: o.Function, tier: l.funcs[i].tier, source: i, isRare: o.IsRare})
	}
	l.funcs[i].hasTicks = false
	for _, t := range ticks {
		if n := wasm.Innermost(outlined, t.offset); n >= 0 {
			t.site.Owner = first + n
		}
		l.funcs[t.site.Owner].hasTicks = true
	}
}

func (l *Lazy) defineRoute() {
	c := wasm.NewCode(wasm.I32, wasm.I32)
	c.Get(0, 1)
	c.I32(1)
	c.CopyTable()
	l.g.exports[Route] = l.g.define(l.g.thunkSignature, c)
}

// After the thunks, the table has three rows with a slot for each function.
func (l *Lazy) slot(row, i int) uint32 {
	return uint32(len(l.g.image.Funcs) + 1 + row*len(l.funcs) + i)
}

// CurrentSlot is where callers find function i. It holds a copy of one of the other two.
func (l *Lazy) CurrentSlot(i int) uint32 { return l.slot(0, i) }

// StubSlot holds what calls ImportCross for function i.
func (l *Lazy) StubSlot(i int) uint32 { return l.slot(1, i) }

// CodeSlot holds its WebAssembly.
func (l *Lazy) CodeSlot(i int) uint32 { return l.slot(2, i) }

// EntranceSlot holds what runs that for a stub, given the CodeSlot as its argument.
func (l *Lazy) EntranceSlot(i int) uint32 {
	return l.slots[l.entrance[l.function(i).SignatureIndex]]
}

// Funcs returns the number of the program's own functions.
func (l *Lazy) Funcs() int { return len(l.g.wasmFuncs) }

// Room returns the most functions that there can be, with the outlined ones.
func (l *Lazy) Room() int { return len(l.funcs) }

// Source returns the program's function that function i is, or was outlined from.
func (l *Lazy) Source(i int) int { return l.funcs[i].source }

// RunsUnsampled reports whether function i may well take as long as its caller, and no sample can tell.
// Samples go by virtual time, in which a CPE's loop over LDM is nothing beside one over main memory.
func (l *Lazy) RunsUnsampled(i int) bool {
	f := &l.funcs[i]
	onCPE := l.g.image.Funcs[f.source].Side == ir.CPE
	return !f.isRare && (onCPE || f.source != i && !f.hasTicks)
}

func (l *Lazy) function(i int) wasm.Function { return l.g.module.Function(l.funcs[i].index) }

func (l *Lazy) isAddressed(i int) bool { return l.Source(i) == i && l.g.addressed[i] }

// Summary returns that of function i.
func (l *Lazy) Summary(i int) *Summary { return &l.g.summaries[i] }

// Tier returns that of the latest code of function i.
func (l *Lazy) Tier(i int) Tier { return l.funcs[i].tier }

// Addressed returns the functions that a call through a pointer on one side may lead to.
func (l *Lazy) Addressed(side ir.Side) []int {
	return slices.DeleteFunc(l.g.addressedFuncs(), func(i int) bool { return l.g.image.Funcs[i].Side != side || i == l.g.image.Main })
}

// maxSmall is the most statements of a small function.
const maxSmall = 60

// IsSmall reports whether function i is short, and neither repeats nor calls the program's code.
func (l *Lazy) IsSmall(i int) bool {
	if l.Source(i) != i {
		return false
	}
	summary := l.Summary(i)
	return summary.Statements <= maxSmall && summary.Depth == 0 && len(summary.Callees) == 0 && !summary.CallsPointer
}

// longFunction is the statements from which a function gets less code even when it is hot.
const longFunction = 600

// Generate gives some functions new code, which no part has yet. It reports to diags
// if that passes a limit.
func (l *Lazy) Generate(funcs []int, tier Tier, diags *diag.List) {
	l.g.diags = diags
	for _, i := range funcs {
		l.funcs[i].tier = tier
	}
	l.g.generate(funcs, func(i int) lir.Options {
		options, summary := l.g.Options.Options, l.Summary(i)
		options.LessCode = options.LessCode || tier == Plain || summary.Statements > longFunction
		if tier == Plain && l.g.image.Funcs[i].Side == ir.MPE {
			options.LeastCode = true
			options.NoHoist = options.NoHoist || !summary.MayHoldTheRun
			options.SharedChecks = summary.IsBrief()
		}
		return options
	})
	for _, i := range funcs {
		for _, callee := range l.Callees(i) {
			l.generateIfSmall(callee)
		}
	}
}

func (l *Lazy) generateIfSmall(i int) {
	if l.Tier(i) == NoCode && l.IsSmall(i) {
		l.Generate([]int{i}, Optimised, l.g.diags)
	}
}

// Callees returns the program's functions that the code of function i calls, which leaves out those
// that were inlined, and takes in the callees of what has been outlined from it.
func (l *Lazy) Callees(i int) []int {
	return l.callees(i, func(callee int) bool { return l.Source(callee) == callee })
}

// DirectCallees is like Callees, with outlined functions in place of what they call.
func (l *Lazy) DirectCallees(i int) []int {
	return l.callees(i, func(int) bool { return true })
}

// callees returns the first function that is wanted on each way from function i.
func (l *Lazy) callees(i int, isWanted func(int) bool) (callees []int) {
	l.g.module.Closure([]uint32{l.funcs[i].index}, func(index uint32) bool {
		callee, isNumbered := l.numbers[index]
		if isNumbered && isWanted(callee) {
			callees = append(callees, callee)
			return true
		}
		return false
	})
	slices.Sort(callees)
	return slices.Compact(callees)
}

// separate returns the function with an index in the module, if that has slots of its own.
func (l *Lazy) separate(index uint32) (i int, ok bool) {
	i, isOwn := l.numbers[index]
	return i, isOwn && !l.IsSmall(i)
}

func (l *Lazy) stubOf(i int) uint32 {
	if _, made := l.stubs[i]; !made {
		l.stubs[i] = l.g.define(l.function(i).SignatureIndex, stub(i, l.function(i).Signature))
	}
	return l.stubs[i]
}

func (l *Lazy) thunkOf(i int) uint32 {
	if _, made := l.thunks[i]; !made {
		l.generateIfSmall(i)
		l.thunks[i] = l.g.define(l.g.thunkSignature, l.g.thunk(i))
	}
	return l.thunks[i]
}
