// Package codegen turns a lowered program into one WebAssembly module.
//
// Every function takes the place of its core's control block first. All that
// generated code cannot decide itself goes through one import, host(core, site),
// with its arguments in that block; the site says what is asked (package exe).
// Calls through a pointer pass their arguments in the same way, to a thunk that
// has the signature of host, so the caller need not know the callee's.
package codegen

import (
	"iter"
	"maps"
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
	"swsim/internal/rt/catalog"
)

// The names that a module imports and exports.
const (
	HostModule = "swsim"
	HostCall   = "host"  // (core, site i32)
	HostMath   = "math"  // (index into Module.Math i32, x, y f64) f64
	Enter      = "enter" // (core, function i32)
)

// Options say how a program is compiled.
type Options struct {
	lir.Options
	Chip      cpe.Chip
	IsRuntime func(name string) bool
	Native    *exe.Native // nil unless the program has native code
}

// A Module is a compiled program.
type Module struct {
	Wasm  []byte
	Image *exe.Image
	Math  []string // the libm functions that it calls
}

// maxFuncs is the number of functions that the text segment has room for.
const maxFuncs = (memory.SharedSegment - memory.TextBase) / memory.TextStride

type generator struct {
	Options
	module  wasm.Module
	image   *exe.Image
	diags   *diag.List
	statics map[*ir.Global]exe.Static
	math    mathLibrary

	host, hostMath uint32
	thunkSignature uint32
	funcIndex      map[string]int // into image.Funcs
	wasmFuncs      []uint32       // by the same index
	addressed      map[int]bool
	counters       map[exe.Counter]int64 // their places, in a profile build
	helpers        map[helper]uint32
	originIDs      map[memory.Origin]memory.OriginID
	// hasCPECode is false for a serial program, whose MPE never has to track anything.
	// MPI counts as such code, since it watches the buffers of its requests.
	hasCPECode bool
}

// Compile returns the module for a program, or nil after reporting why there is none.
func Compile(prog *ir.Program, options Options, diags *diag.List) *Module {
	prog, subobjects := subobject.Confine(prog)
	g := &generator{Options: options, diags: diags, funcIndex: map[string]int{}, addressed: map[int]bool{}, helpers: map[helper]uint32{},
		image: &exe.Image{Funcs: slices.Clone(prog.Funcs), Sites: []*exe.Site{{}}, Decls: []memory.Decl{{}},
			Subobjects: subobjects, Origins: []memory.Origin{{}}, Runtime: map[string]bool{}, Native: options.Native}}
	g.module.MemoryPages = memory.Pages
	g.thunkSignature = g.module.Signature([]wasm.Type{wasm.I32, wasm.I32}, nil)
	g.hostMath = g.module.Import(HostModule, HostMath, g.module.Signature([]wasm.Type{wasm.I32, wasm.F64, wasm.F64}, []wasm.Type{wasm.F64}))
	if options.Debug {
		g.startDebugBuild()
	} else {
		g.host = g.module.Import(HostModule, HostCall, g.thunkSignature)
	}
	g.statics = g.image.Place(prog.Globals, options.Chip.LDMSize, diags)
	for i, f := range prog.Funcs {
		g.funcIndex[f.Name] = i
		g.wasmFuncs = append(g.wasmFuncs, g.module.Declare(g.module.Signature(paramTypes(f), wasmTypes(f.Results))))
		g.hasCPECode = g.hasCPECode || f.Side == ir.CPE || passesMessages(f)
	}
	g.hasCPECode = g.hasCPECode || options.Native != nil && options.Native.IsWatched
	main, hasMain := g.funcIndex["main"]
	if !hasMain {
		diags.Errorf(diag.Link, source.Pos{}, "there is no main program")
	}
	if diags.HasErrors() {
		return nil
	}
	g.numberOrigins(prog.Funcs)
	g.image.Main = main
	g.addressed[main] = true
	for _, global := range prog.Globals {
		for _, r := range global.Relocs {
			if r.Global == nil {
				g.funcAddress(r.Func)
			}
		}
	}
	for i, prepared := range g.prepare(prog.Funcs) {
		g.module.Define(g.wasmFuncs[i], g.function(prog.Funcs[i], prepared))
	}
	g.defineTable()
	if len(g.image.Sites) > race.MaxSites || len(g.image.Funcs) > maxFuncs {
		diags.Errorf(diag.Limit, source.Pos{}, "the program is too large: the limits are %d functions and %d checked places", maxFuncs, race.MaxSites)
	}
	if diags.HasErrors() {
		return nil
	}
	return &Module{g.module.Encode(), g.image, g.math.names}
}

// From these numbers of statements, for one kind of core and in all, compile time
// matters more than the last of a loop's speed: see instrument.Options.
const (
	muchCode     = 1500
	largeProgram = 10_000
)

// prepare yields the prepared functions in order, working ahead on all host cores.
func (g *generator) prepare(funcs []*ir.Func) iter.Seq2[int, *lir.Func] {
	own, sizes := map[string]*ir.Func{}, map[ir.Side]int{}
	for _, f := range funcs {
		own[f.Name] = f
		ir.Walk(f.Body, func(ir.Stmt) bool { sizes[f.Side]++; return true })
	}
	g.LeastCode = sizes[ir.MPE]+sizes[ir.CPE] > largeProgram
	return func(yield func(int, *lir.Func) bool) {
		const ahead = 64
		type result struct {
			prepared *lir.Func
			panicked error
		}
		results := make([]chan result, len(funcs))
		for i, started := 0, 0; i < len(funcs); i++ {
			for ; started < min(i+ahead, len(funcs)); started++ {
				f := funcs[started]
				options := g.Options.Options
				done := make(chan result, 1)
				options.LessCode = options.LessCode || sizes[f.Side] > muchCode
				results[started] = done
				go func() {
					var r result
					r.panicked = parallel.Catch(func() {
						r.prepared = instrument.Prepare(f, func(name string) *ir.Func { return own[name] }, options)
					})
					done <- r
				}()
			}
			r := <-results[i]
			if r.panicked != nil {
				panic(r.panicked)
			}
			if !yield(i, r.prepared) {
				return
			}
		}
	}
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

// funcAddress returns the address of a function. A runtime function gets one too.
func (g *generator) funcAddress(name string) int64 {
	i, defined := g.funcIndex[name]
	if !defined {
		i = len(g.image.Funcs)
		g.funcIndex[name], g.image.Runtime[name] = i, true
		g.image.Funcs = append(g.image.Funcs, &ir.Func{Name: name, Display: name})
	}
	g.addressed[i] = true
	return exe.FuncAddress(i)
}

// defineTable fills the table with a thunk for each function whose address is taken.
func (g *generator) defineTable() {
	g.module.Table = slices.Repeat([]uint32{g.host}, len(g.image.Funcs)+1)
	for _, i := range slices.Sorted(maps.Keys(g.addressed)) {
		if i < len(g.wasmFuncs) {
			g.module.Table[i] = g.module.Declare(g.thunkSignature)
			g.module.Define(g.module.Table[i], g.thunk(i))
		}
	}
	enter := g.module.Declare(g.thunkSignature)
	c := wasm.NewCode(wasm.I32, wasm.I32)
	c.Get(core)
	c.I32(0)
	c.Get(1)
	c.CallIndirect(g.thunkSignature)
	g.module.Define(enter, c)
	g.module.Export(Enter, enter)
}

func (g *generator) thunk(i int) *wasm.Code {
	f, c := g.image.Funcs[i], emitter{Code: wasm.NewCode(wasm.I32, wasm.I32)}
	if f.Variadic {
		g.diags.Errorf(diag.Unsupported, f.Pos, "taking the address of the variadic function %s is not supported", f.Display)
	}
	c.loadCore(wasm.I32Load, cpe.CoreID)
	c.I32(cpe.MPE)
	c.Op(map[ir.Side]wasm.Op{ir.MPE: wasm.I32Ne, ir.CPE: wasm.I32Eq}[f.Side])
	c.If(wasm.None)
	c.Get(core, 1)
	c.Call(g.host)
	c.Op(wasm.Return)
	c.End()
	c.Get(core)
	for j, p := range f.Params {
		c.loadArg(j, p.Type.Scalar())
	}
	c.Call(g.wasmFuncs[i])
	for j, s := range slices.Backward(f.Results) {
		result := c.spill(wasmType(s))
		c.storeArg(j, s, func() { c.Get(result) })
	}
	if len(f.Results) == 0 {
		c.storeArg(0, ir.I64, func() { c.I64(0) })
	}
	return c.Code
}

func passesMessages(f *ir.Func) (passes bool) {
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		call, isCall := s.(*ir.Call)
		passes = passes || isCall && catalog.Lookup(call.Func).Has(catalog.PassesMessages)
		return !passes
	})
	return passes
}
