package codegen

import (
	"maps"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// emptyThunks returns the slots of all thunks, with the host in each. It reports a call
// of what is no function of the program. The last slot is for any other address.
func (g *generator) emptyThunks() map[uint32]uint32 {
	entries := map[uint32]uint32{}
	for slot := range len(g.image.Funcs) + 1 {
		entries[uint32(slot)] = g.host
	}
	return entries
}

// addressedFuncs returns the program's own functions whose address is taken.
func (g *generator) addressedFuncs() []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.addressed)), func(i int) bool { return i >= len(g.wasmFuncs) })
}

func (g *generator) defineEnter() {
	params := []wasm.Type{wasm.I32, wasm.I32, wasm.I32}
	c := wasm.NewCode(params...)
	c.Get(core, 1, 2)
	c.CallIndirect(g.thunkSignature)
	g.exports[Enter] = g.define(g.module.Signature(params, nil), c)
}

// thunk returns what a call through a pointer leads to: it takes the arguments from the
// control block, as a runtime function does.
func (g *generator) thunk(i int) *wasm.Code {
	f, c := g.image.Funcs[i], emitter{Code: wasm.NewCode(wasm.I32, wasm.I32)}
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

// stub returns what stands in for function i until it has code, or once that is machine code
// from the C compiler. Unlike a thunk's, its arguments keep every bit.
func stub(i int, signature wasm.Signature) *wasm.Code {
	c := emitter{Code: wasm.NewCode(signature.Params...)}
	for j, field := range argFields(signature.Params[1:]) {
		c.storeCore(wordStores[signature.Params[j+1]], field, func() { c.Get(wasm.Local(j + 1)) })
	}
	c.Get(core)
	c.I32(int64(i))
	c.Call(uint32(ImportCross))
	for j, field := range argFields(signature.Results) {
		c.loadCore(wordLoads[signature.Results[j]], field)
	}
	return c.Code
}

// entrance returns the other end of a stub, with the signature of a thunk.
func entrance(signature wasm.Signature, call func(c *wasm.Code)) *wasm.Code {
	c := emitter{Code: wasm.NewCode(wasm.I32, wasm.I32)}
	c.Get(core)
	for j, field := range argFields(signature.Params[1:]) {
		c.loadCore(wordLoads[signature.Params[j+1]], field)
	}
	call(c.Code)
	for j, field := range slices.Backward(argFields(signature.Results)) {
		result := c.spill(signature.Results[j])
		c.storeCore(wordStores[signature.Results[j]], field, func() { c.Get(result) })
	}
	return c.Code
}

// argFields returns where the control block holds some values.
func argFields(types []wasm.Type) (fields []int64) {
	word := 0
	for _, t := range types {
		fields = append(fields, argField(word))
		word += t.Words()
	}
	return fields
}

var (
	wordLoads  = map[wasm.Type]wasm.Op{wasm.I32: wasm.I32Load, wasm.I64: wasm.I64Load, wasm.F32: wasm.F32Load, wasm.F64: wasm.F64Load, wasm.V128: wasm.V128Load}
	wordStores = map[wasm.Type]wasm.Op{wasm.I32: wasm.I32Store, wasm.I64: wasm.I64Store, wasm.F32: wasm.F32Store, wasm.F64: wasm.F64Store, wasm.V128: wasm.V128Store}
)
