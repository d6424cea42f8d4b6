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
// A small function is copied into each part that calls it, and has no slots.
type Lazy struct {
	g        *generator
	numbers  map[uint32]int // of the program's functions, by their index in the module
	tiers    []Tier
	stubs    map[int]uint32
	thunks   map[int]uint32
	placed   map[uint32]bool   // the stubs and thunks that are in the table
	slots    map[uint32]uint32 // of the helpers and entrances that are
	entrance map[uint32]uint32 // by signature
	nextSlot uint32
}

// helperSlots is the room in the table for helpers. Any more are copied into each part.
const helperSlots = 512

// Start returns the first part of a lazy program, or nil after reporting why there is none.
func Start(prog *ir.Program, options Options, diags *diag.List) (*Lazy, *Module) {
	g := newGenerator(prog, options, diags)
	if g == nil {
		return nil, nil
	}
	l := &Lazy{g: g, numbers: map[uint32]int{}, tiers: make([]Tier, len(g.wasmFuncs)), stubs: map[int]uint32{}, thunks: map[int]uint32{},
		placed: map[uint32]bool{}, slots: map[uint32]uint32{}, entrance: map[uint32]uint32{}}
	for i, index := range g.wasmFuncs {
		l.numbers[index] = i
	}
	l.nextSlot = l.CodeSlot(len(g.wasmFuncs))
	g.module.TableSize = l.nextSlot + uint32(len(g.wasmFuncs)) + helperSlots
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

func (l *Lazy) defineRoute() {
	c := wasm.NewCode(wasm.I32, wasm.I32)
	c.Get(0, 1)
	c.I32(1)
	c.CopyTable()
	l.g.exports[Route] = l.g.define(l.g.thunkSignature, c)
}

// After the thunks, the table has three rows with a slot for each function.
func (l *Lazy) slot(row, i int) uint32 {
	return uint32(len(l.g.image.Funcs) + 1 + row*len(l.tiers) + i)
}

// CurrentSlot is where callers find function i. It holds a copy of one of the other two.
func (l *Lazy) CurrentSlot(i int) uint32 { return l.slot(0, i) }

// StubSlot holds what calls ImportCross for function i.
func (l *Lazy) StubSlot(i int) uint32 { return l.slot(1, i) }

// CodeSlot holds its WebAssembly.
func (l *Lazy) CodeSlot(i int) uint32 { return l.slot(2, i) }

// EntranceSlot holds what runs that for a stub, given the CodeSlot as its argument.
func (l *Lazy) EntranceSlot(i int) uint32 {
	return l.slots[l.entrance[l.g.signatureOf(l.g.image.Funcs[i])]]
}

// Funcs returns the number of the program's own functions.
func (l *Lazy) Funcs() int { return len(l.tiers) }

// Outline returns that of function i.
func (l *Lazy) Outline(i int) *Outline { return &l.g.outlines[i] }

// Tier returns that of the latest code of function i.
func (l *Lazy) Tier(i int) Tier { return l.tiers[i] }

// Addressed returns the functions that a call through a pointer on one side may lead to.
func (l *Lazy) Addressed(side ir.Side) []int {
	return slices.DeleteFunc(l.g.addressedFuncs(), func(i int) bool { return l.g.image.Funcs[i].Side != side || i == l.g.image.Main })
}

// maxSmall is the most statements of a small function.
const maxSmall = 60

// IsSmall reports whether function i is short, and neither repeats nor calls the program's code.
func (l *Lazy) IsSmall(i int) bool {
	outline := l.Outline(i)
	return outline.Statements <= maxSmall && outline.Depth == 0 && len(outline.Callees) == 0 && !outline.CallsPointer
}

// longFunction is the statements from which a function gets less code even when it is hot.
const longFunction = 600

// Generate gives some functions new code, which no part has yet. It reports to diags
// if that passes a limit.
func (l *Lazy) Generate(funcs []int, tier Tier, diags *diag.List) {
	l.g.diags = diags
	l.g.generate(funcs, func(i int) lir.Options {
		options, outline := l.g.Options.Options, l.Outline(i)
		options.LessCode = options.LessCode || tier == Plain || outline.Statements > longFunction
		if tier == Plain && l.g.image.Funcs[i].Side == ir.MPE {
			options.LeastCode = true
			options.NoHoist = options.NoHoist || !outline.MayHoldTheRun
		}
		return options
	})
	for _, i := range funcs {
		l.tiers[i] = tier
	}
	for _, i := range funcs {
		for _, callee := range l.Callees(i) {
			l.generateIfSmall(callee)
		}
	}
}

func (l *Lazy) generateIfSmall(i int) {
	if l.tiers[i] == NoCode && l.IsSmall(i) {
		l.Generate([]int{i}, Optimised, l.g.diags)
	}
}

// Callees returns the functions that the code of function i calls, which leaves out those that were inlined.
func (l *Lazy) Callees(i int) (callees []int) {
	for index := range l.g.module.Function(l.g.wasmFuncs[i]).Body.Callees {
		if callee, isOwn := l.numbers[index]; isOwn {
			callees = append(callees, callee)
		}
	}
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
		l.stubs[i] = l.g.define(l.g.signatureOf(l.g.image.Funcs[i]), l.g.stub(i))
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
