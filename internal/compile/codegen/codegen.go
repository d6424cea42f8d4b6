// Package codegen turns a lowered program into WebAssembly: at once (Compile), or a
// function at a time while it runs (Start).
//
// Every function takes the place of its core's control block first. All that
// generated code cannot decide itself goes through one import, host(core, site),
// with its arguments in that block; the site says what is asked (package exe).
// Calls through a pointer pass their arguments in the same way, to a thunk that
// has the signature of host, so the caller need not know the callee's.
package codegen

import (
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/instrument"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/subobject"
	"swsim/internal/compile/wasm"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/parallel"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// An Import is a function of the host that generated code calls. It is that function's index too.
type Import uint32

const (
	ImportMath Import = iota // (libm.Number i32, x, y f64) f64
	ImportHost               // (core, site i32)
	// ImportAgain (core, site i32) i32 takes the place of ImportHost in a debug build, and
	// is called again for as long as it returns 1.
	ImportAgain
	// ImportCross (core, function i32) calls a function whose code is not there yet, or is not
	// WebAssembly. The arguments and results are in the control block.
	ImportCross
)

// Name returns the name under which it is imported.
func (i Import) Name() string { return [...]string{"math", "host", "again", "cross"}[i] }

// Enter (core, argument, slot i32) is the export that calls an entry of the table. The first
// slots have the thunks of the functions.
const Enter = "enter"

// Options say how a program is compiled.
type Options struct {
	lir.Options
	Chip      cpe.Chip
	IsRuntime func(name string) bool
	Native    *exe.Native // nil unless the program has native code
}

// A Module is a compiled program, or the first part of one.
type Module struct {
	Wasm  []byte
	Image *exe.Image
}

// spareOrigins is the least room for the origins that code generation adds, such as automatic arrays.
const spareOrigins = 2048

// maxFuncs is the number of functions that the text segment has room for.
const maxFuncs = (memory.SharedSegment - memory.TextBase) / memory.TextStride

type generator struct {
	Options
	module  wasm.Module
	exports map[string]uint32
	image   *exe.Image
	diags   *diag.List
	statics map[*ir.Global]exe.Static
	math    mathLibrary
	lazy    *Lazy // nil for a whole program

	host           uint32
	thunkSignature uint32
	funcIndex      map[string]int // into image.Funcs
	wasmFuncs      []uint32       // by the same index, for the program's own
	summaries      []Summary      // likewise
	addressed      map[int]bool
	counters       map[exe.Counter]int64 // their places, in a profile build
	helpers        map[helper]uint32
	originIDs      map[memory.Origin]memory.OriginID
	// hasCPECode is false for a serial program, whose MPE never has to track anything.
	hasCPECode bool
	// makesPointers is false if no pointer can have a guess, which then costs nothing.
	makesPointers bool
}

// newGenerator declares a program's functions and places its variables. It returns nil after
// reporting why the program cannot run.
func newGenerator(prog *ir.Program, options Options, diags *diag.List) *generator {
	prog, subobjects := subobject.Confine(prog, nil)
	g := &generator{Options: options, diags: diags, exports: map[string]uint32{}, funcIndex: map[string]int{}, addressed: map[int]bool{}, helpers: map[helper]uint32{},
		image: &exe.Image{Funcs: slices.Clone(prog.Funcs), Sites: []*exe.Site{{}}, Decls: []memory.Decl{{}},
			Subobjects: subobjects, Origins: []memory.Origin{{}}, OriginRoom: memory.MaxOrigins / 2, Runtime: map[string]bool{}, Native: options.Native}}
	g.module.MemoryPages = memory.Pages
	g.declareImports()
	if options.Debug {
		g.startDebugBuild()
	}
	g.statics = g.image.Place(prog.Globals, options.Chip.LDMSize, diags)
	for i, f := range prog.Funcs {
		g.funcIndex[f.Name] = i
		g.wasmFuncs = append(g.wasmFuncs, g.module.Declare(g.signatureOf(f)))
		g.hasCPECode = g.hasCPECode || f.Side == ir.CPE
	}
	g.hasCPECode = g.hasCPECode || options.Native != nil && options.Native.IsWatched
	g.survey(prog)
	if diags.HasErrors() {
		return nil
	}
	g.numberOrigins(prog.Funcs)
	g.image.OriginRoom = min(4*len(g.image.Origins)+spareOrigins, g.image.OriginRoom)
	g.defineEnter()
	return g
}

func (g *generator) declareImports() {
	coreAndNumber := []wasm.Type{wasm.I32, wasm.I32}
	g.thunkSignature = g.module.Signature(coreAndNumber, nil)
	for i, signature := range []uint32{
		ImportMath:  g.module.Signature([]wasm.Type{wasm.I32, wasm.F64, wasm.F64}, []wasm.Type{wasm.F64}),
		ImportHost:  g.thunkSignature,
		ImportAgain: g.module.Signature(coreAndNumber, []wasm.Type{wasm.I32}),
		ImportCross: g.thunkSignature,
	} {
		g.module.Import(Import(i).Name(), signature)
	}
	g.host = uint32(ImportHost)
}

func (g *generator) signatureOf(f *ir.Func) uint32 {
	return g.module.Signature(paramTypes(f), wasmTypes(f.Results))
}

// Compile returns the module for a whole program, or nil after reporting why there is none.
func Compile(prog *ir.Program, options Options, diags *diag.List) *Module {
	g := newGenerator(prog, options, diags)
	if g == nil {
		return nil
	}
	var all []int
	sizes := map[ir.Side]int{}
	for i, summary := range g.summaries {
		all = append(all, i)
		sizes[g.image.Funcs[i].Side] += summary.Statements
	}
	g.generate(all, func(i int) lir.Options {
		options := g.Options.Options
		options.LessCode = options.LessCode || sizes[g.image.Funcs[i].Side] > MuchCode
		options.LeastCode = sizes[ir.MPE]+sizes[ir.CPE] > largeProgram
		return options
	})
	if diags.HasErrors() {
		return nil
	}
	entries := g.emptyThunks()
	for _, i := range g.addressedFuncs() {
		entries[uint32(i)] = g.define(g.thunkSignature, g.thunk(i))
	}
	g.module.TableSize = uint32(len(entries))
	return &Module{g.module.Encode(g.module.Whole(g.exports, entries)), g.image}
}

// From these numbers of statements, for one kind of core and in all, compile time
// matters more than the last of a loop's speed: see lir.Options.
const (
	MuchCode     = 1500
	largeProgram = 10_000
)

// generate gives some functions their code. It prepares them on all host cores, and ahead.
func (g *generator) generate(funcs []int, optionsOf func(i int) lir.Options) {
	const ahead = 64
	type result struct {
		prepared *lir.Func
		panicked error
	}
	results := make([]chan result, len(funcs))
	started := 0
	for n, i := range funcs {
		for ; started < min(n+ahead, len(funcs)); started++ {
			f, options := g.image.Funcs[funcs[started]], optionsOf(funcs[started])
			done := make(chan result, 1)
			results[started] = done
			go func() {
				var r result
				r.panicked = parallel.Catch(func() { r.prepared = instrument.Prepare(f, g.ownFunc, options) })
				done <- r
			}()
		}
		r := <-results[n]
		if r.panicked != nil {
			panic(r.panicked)
		}
		g.function(g.image.Funcs[i], r.prepared)
	}
	if len(g.image.Sites) > race.MaxSites {
		g.diags.Errorf(diag.Limit, source.Pos{}, "the program is too large: the limit is %d checked places", race.MaxSites)
	}
}

// define adds a function that is not the program's.
func (g *generator) define(signature uint32, body *wasm.Code) uint32 {
	index := g.module.Declare(signature)
	g.module.Define(index, body)
	return index
}

func wasmType(s ir.Scalar) wasm.Type {
	switch s.Value() {
	case ir.I32:
		return wasm.I32
	case ir.F32:
		return wasm.F32
	case ir.F64:
		return wasm.F64
	}
	return wasm.I64
}

func wasmTypes(scalars []ir.Scalar) (types []wasm.Type) {
	for _, s := range scalars {
		types = append(types, wasmType(s))
	}
	return types
}

func paramTypes(f *ir.Func) []wasm.Type {
	types := []wasm.Type{wasm.I32}
	for _, p := range f.Params {
		types = append(types, wasmType(p.Type.Scalar()))
	}
	return types
}

// ownFunc returns the program's function with a link name, or nil.
func (g *generator) ownFunc(name string) *ir.Func {
	if i, defined := g.funcIndex[name]; defined && i < len(g.wasmFuncs) {
		return g.image.Funcs[i]
	}
	return nil
}
