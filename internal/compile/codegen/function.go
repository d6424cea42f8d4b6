package codegen

import (
	"cmp"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A function is one function being generated.
type function struct {
	*generator
	*lir.Func
	emitter
	source   *ir.Func
	number   int // of source, in the image
	onCPE    bool
	lessCode bool       // see lir.Options
	spreads  bool       // it has a spread loop, and may log points
	pos      source.Pos // of the statement at hand

	registers map[register]wasm.Local
	frames    [2]frame
	slots     map[*ir.Var]slot
	labels    map[*ir.Label]target
	exit      wasm.Label
	results   []wasm.Local
	sites     map[siteKey]*exe.Site
	ticks     []tick
	views                 // of the loop at hand
	indices   []lir.Index // of the loops around the statement at hand
	countdown *countdown
	debug     debugFrame
	giveUp    *wasm.Label // where to go, if set, in place of any check that is not inline
	style
	unsetTracking
	untestedFloats
}

// A style says how much code the statements at hand are worth.
type style struct {
	hot     bool // they may well run often
	cold    bool // they seldom run, so they should be short rather than fast
	spins   bool // they are in a loop that polls, which counts the calls of the host as its progress
	hoisted bool // a loop around them has Linear stores, and no calls
	tooLong bool // their function or innermost loop is too long for inline checks
}

// A register is a scalar part of a variable.
type register struct {
	v      *ir.Var
	offset int64
}

// A siteKey lets the versions of a loop share the site of an access.
type siteKey struct {
	pos          source.Pos
	name         string
	offset, size int64
	scalar       ir.Scalar
	rank         int
	write, touch bool
	clause       bool
}

// function defines the code of one of the program's.
func (g *generator) function(source *ir.Func, prepared *lir.Func) {
	f := &function{generator: g, source: source, number: g.funcIndex[source.Name], onCPE: source.Side == ir.CPE, pos: source.Pos, lessCode: prepared.Options.LessCode,
		Func: prepared, emitter: emitter{Code: wasm.NewCode(paramTypes(source)...), mayMeetGuess: g.makesPointers},
		registers: map[register]wasm.Local{}, labels: map[*ir.Label]target{}, sites: map[siteKey]*exe.Site{}, unsetTracking: newUnsetTracking(),
		untestedFloats: untestedFloats{holders: map[register]*tree{}}}
	for _, s := range f.Results {
		f.results = append(f.results, f.NewLocal(wasmType(s)))
	}
	f.spreads = f.Debugging == nil && !f.IsProfiled() && ir.Contains[*ir.Iteration](f.Body)
	f.setStyle(f.Body, f.callsItself())
	f.assertCoreMapped()
	f.enterFrames()
	if f.Debugging != nil {
		f.enterDebugFrame()
	}
	f.findUnset()
	for i, p := range f.Params {
		if f.InMemory[p] {
			f.store(ir.VarRef(p, f.pos), &local{wasm.Local(i + 1), p.Type.Scalar().Value()})
		} else {
			f.registers[register{p, 0}] = wasm.Local(i + 1)
		}
		if f.receivesUnset(p) {
			f.receive(p)
		}
	}
	if f.IsProfiled() {
		f.notePeakLDM()
	}
	f.countOnMPE(ir.Int64(f.Cycles + 1))
	if hasCalls(f.Body) {
		f.charge(ir.Int64(f.Cycles + 1)) // recursion can take as long as any loop
	} else {
		f.addCycles(ir.Int64(f.Cycles + 1))
	}
	f.exit = f.Block(wasm.None)
	f.block(f.Body)
	f.End()
	if f.Debugging != nil {
		f.leaveDebugFrame()
	}
	f.leaveFrames()
	f.Get(f.results...)
	if f.Blocks > MaxBranches {
		g.diags.Errorf(diag.Limit, source.Pos, "%s is too long: with its checks it has %d branches, and the limit is %d", source.Display, f.Blocks, MaxBranches).
			Fix = "split it into several routines"
	}
	f.outline()
}

// outlineSizes keep what a back end takes over a function in proportion to its size.
var outlineSizes = wasm.OutlineSizes{Most: 12 << 10, MostInLoop: 40 << 10, LeastRare: 1 << 10, MostWords: cpe.MaxArgs / 2}

// outline defines the function, with its slow versions and the parts of a long body as functions of their own.
func (f *function) outline() {
	body, outlined := f.module.Outline(f.Code, outlineSizes, func(c *wasm.Code) { emitter{Code: c}.assertCoreMapped() })
	f.module.Define(f.wasmFuncs[f.number], body)
	if f.lazy != nil {
		f.lazy.adopt(f.number, outlined, f.ticks)
	}
}

// A tick is a place where the end of a turn may find a core.
type tick struct {
	site   *exe.Site
	offset int
}

// A long run of accesses calls shared checks, which take less time to compile.
const (
	maxInlineChecks = 1000
	// MaxBranches limits the blocks, loops and ifs in the code of one function.
	MaxBranches = 200_000
)

// maxHotChecks is the most accesses of a loop or recursive function that are each worth
// looking up their object inline, which takes much more code than a call.
const maxHotChecks = 32

// setStyle chooses that of a function's body or of a loop.
func (f *function) setStyle(body []ir.Stmt, repeats bool) {
	checks := 0
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if use != ir.Address && !f.InRegister(r) && !lir.IsLinear(r) {
			checks++
		}
	})
	f.tooLong = checks > maxInlineChecks || f.Func.Options.SharedChecks
	f.hot = repeats && !f.lessCode && checks <= maxHotChecks
	f.outOfLine = f.cold || f.tooLong || f.LeastCode && !f.onCPE
}

func (f *function) callsItself() (found bool) {
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		call, isCall := s.(*ir.Call)
		found = found || isCall && call.Func == f.Name
		return !found
	})
	return found
}

func hasCalls(body []ir.Stmt) bool {
	return ir.Contains[*ir.Call](body) || ir.Contains[*ir.Alloca](body)
}

// A local is an expression that has been evaluated already.
type local struct {
	wasm.Local
	scalar ir.Scalar
}

func (l *local) Type() ir.Scalar { return l.scalar }

// materialize returns an expression for e that is cheap and safe to emit again.
func (f *function) materialize(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Const, *local:
		return e
	case *ir.Load:
		if f.InRegister(e.Ref) && !f.mayBeUnset(e) {
			return e
		}
	}
	f.expr(e)
	return &local{f.spill(wasmType(e.Type())), e.Type()}
}

func (f *function) register(r *ir.Ref) wasm.Local {
	key := register{r.Var, r.Offset}
	l, declared := f.registers[key]
	if !declared {
		l = f.NewLocal(wasmType(r.Scalar))
		f.registers[key] = l
	}
	return l
}

func (f *function) newSite(site exe.Site) *exe.Site {
	site.ID = uint32(len(f.image.Sites))
	site.Func = cmp.Or(f.Inlined[f.pos], f.source)
	site.Owner = f.number
	if site.Kind == exe.SiteTick {
		f.ticks = append(f.ticks, tick{&site, f.Size()})
	}
	if !site.Pos.IsValid() {
		site.Pos = f.pos
	}
	f.image.Sites = append(f.image.Sites, &site)
	return &site
}

// End closes a block. It hides the End of the IR function.
func (f *function) End() { f.emitter.End() }
