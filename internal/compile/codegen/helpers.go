package codegen

import (
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// A helper is a function that generated code shares. Each is made on first use.
type helper struct {
	kind       helperKind
	accessKind // of checkHelper
}

type helperKind uint8

const (
	// checkHelper checks an access: see accessKind.
	checkHelper helperKind = iota
	// probeHelper evaluates instrument.Probe: core, pointer, size, what it tolerates.
	probeHelper
	// unsetHelper fills local memory with an unset value: core, pointer, size, word.
	unsetHelper
	// unsetInMainHelper does the same on the MPE's stack.
	unsetInMainHelper
	// dispatchHelper calls through a pointer: core, site, address.
	dispatchHelper
	// chargeHelper advances the clock, and returns the cycles that are left: core, site, cycles.
	chargeHelper
	// identifyHelper returns a pointer with its identity: core, site, address.
	identifyHelper
	// guessHelper does the same with a guess.
	guessHelper
	// reportHelper calls the host with one argument: core, site, an i32.
	reportHelper
)

func (g *generator) helper(h helper) uint32 {
	if index, made := g.helpers[h]; made {
		return index
	}
	params := []wasm.Type{wasm.I32, wasm.I64, wasm.I64, wasm.I32}
	results := []wasm.Type{wasm.I32}
	body := emitter.probe
	switch h.kind {
	case checkHelper:
		params, results = h.signature()
		body = func(c emitter) { g.check(c, h) }
	case dispatchHelper:
		params = []wasm.Type{wasm.I32, wasm.I32, wasm.I64}
		results = nil
		body = g.dispatch
	case chargeHelper:
		params = []wasm.Type{wasm.I32, wasm.I32, wasm.I64}
		results = []wasm.Type{wasm.I64}
		body = g.chargeBody
	case identifyHelper:
		params = []wasm.Type{wasm.I32, wasm.I32, wasm.I64}
		results = []wasm.Type{wasm.I64}
		body = g.identifyBody
	case guessHelper:
		params = []wasm.Type{wasm.I32, wasm.I32, wasm.I64}
		results = []wasm.Type{wasm.I64}
		body = g.guessBody
	case reportHelper:
		params = []wasm.Type{wasm.I32, wasm.I32, wasm.I32}
		results = nil
		body = g.reportBody
	case unsetHelper:
		results = nil
		body = emitter.makeUnset
	case unsetInMainHelper:
		results = nil
		body = emitter.makeUnsetInMain
	}
	c := emitter{Code: wasm.NewCode(params...), mayMeetGuess: g.makesPointers}
	body(c)
	g.helpers[h] = g.module.Declare(g.module.Signature(params, results))
	g.module.Define(g.helpers[h], c.Code)
	return g.helpers[h]
}

// dispatch leaves an address that is no function of the program to the host.
func (g *generator) dispatch(c emitter) {
	const site, address = 1, 2
	c.Get(core, site, address)
	c.with64(wasm.I64Sub, memory.TextBase)
	offset := c.tee(wasm.I64)
	c.with64(wasm.I64DivU, memory.TextStride)
	c.Op(wasm.I32WrapI64)
	c.I32(int64(len(g.wasmFuncs)))
	c.Get(offset)
	c.with64(wasm.I64LtU, int64(len(g.wasmFuncs))*memory.TextStride)
	c.Get(offset)
	c.with64(wasm.I64And, memory.TextStride-1)
	c.Op(wasm.I64Eqz, wasm.I32And, wasm.Select)
	c.CallIndirect(g.thunkSignature)
}

func (g *generator) reportBody(c emitter) {
	const site, argument = 1, 2
	c.storeArg(0, ir.I32, func() { c.Get(argument) })
	c.Get(core, site)
	c.Call(g.host)
}
