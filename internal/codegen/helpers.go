package codegen

import (
	"slices"

	"swsim/internal/machine"
	"swsim/internal/wasm"
)

// A helper is a function that generated code shares. Each is made on first use.
type helper struct {
	kind helperKind
	// Of checkHelper.
	rank        int
	size, align int64 // size is 0 for a block
	write       bool
	touch       bool
	traps       machine.Flags
	onCPE       bool
	noLog       bool // the access must reach the host at once
}

type helperKind uint8

const (
	// checkHelper checks an access and returns its place. It takes the core, the
	// site, the base, the bits to store (or the size of a block), and the
	// subscript, lower bound, extent and stride of each index.
	checkHelper helperKind = iota
	// probeHelper evaluates instrument.Probe: core, pointer, size.
	probeHelper
	// unsetHelper fills local memory with an unset value: core, pointer, size, word.
	unsetHelper
	// dispatchHelper calls through a pointer: core, site, address.
	dispatchHelper
)

func (g *generator) helper(h helper) uint32 {
	if index, made := g.helpers[h]; made {
		return index
	}
	params, results, body := []wasm.Type{wasm.I32, wasm.I64, wasm.I64}, []wasm.Type{wasm.I32}, emitter.probe
	switch h.kind {
	case checkHelper:
		params = append([]wasm.Type{wasm.I32, wasm.I32}, slices.Repeat([]wasm.Type{wasm.I64}, 2+4*h.rank)...)
		body = func(c emitter) { g.check(c, h) }
	case dispatchHelper:
		params, results, body = []wasm.Type{wasm.I32, wasm.I32, wasm.I64}, nil, g.dispatch
	case unsetHelper:
		params, results, body = append(params, wasm.I32), nil, emitter.makeUnset
	}
	c := emitter{Code: wasm.NewCode(params...)}
	body(c)
	g.helpers[h] = g.module.Declare(g.module.Signature(params, results))
	g.module.Define(g.helpers[h], c.Code)
	return g.helpers[h]
}

// dispatch leaves an address that is no function of the program to the host.
func (g *generator) dispatch(c emitter) {
	const site, address = 1, 2
	c.Get(core, site, address)
	c.with64(wasm.I64Sub, machine.TextBase)
	offset := c.tee(wasm.I64)
	c.with64(wasm.I64DivU, machine.TextStride)
	c.Op(wasm.I32WrapI64)
	c.I32(int64(len(g.wasmFuncs)))
	c.Get(offset)
	c.with64(wasm.I64LtU, int64(len(g.wasmFuncs))*machine.TextStride)
	c.Get(offset)
	c.with64(wasm.I64And, machine.TextStride-1)
	c.Op(wasm.I64Eqz, wasm.I32And, wasm.Select)
	c.CallIndirect(g.thunkSignature)
}

// outsideObject pushes whether size bytes at p leave the object whose entry is given.
func (c emitter) outsideObject(p, entry wasm.Local, size func()) {
	c.Get(entry)
	c.reach(machine.ObjectTable + machine.ObjectDecl)
	c.Get(p, entry)
	c.Memory(wasm.I64Load, machine.ObjectTable+machine.ObjectStart)
	c.Op(wasm.I64Sub)
	offset := c.tee(wasm.I64)
	c.Get(entry)
	c.Memory(wasm.I64Load, machine.ObjectTable+machine.ObjectSize)
	size()
	c.Op(wasm.I64Sub)
	c.Get(offset)
	c.Op(wasm.I64Sub, wasm.I64Or)
	c.with64(wasm.I64LtS, 0)
}

func (c emitter) isLocal(p wasm.Local) {
	c.Get(p)
	c.with64(wasm.I64And, machine.MainBit)
	c.Op(wasm.I64Eqz)
}

func (g *generator) check(c emitter, h helper) {
	const site, base, bits, firstIndex = 1, 2, 3, 4
	if h.size != 0 {
		slow := c.Block(wasm.None)
		c.Get(base)
		for i := range wasm.Local(h.rank) {
			sub := firstIndex + 4*i
			c.Get(sub, sub+1)
			c.Op(wasm.I64Sub)
			position := c.tee(wasm.I64)
			c.Get(position, sub+2)
			c.Op(wasm.I64GeU)
			c.leaveIf(slow)
			c.Get(sub + 3)
			c.Op(wasm.I64Mul, wasm.I64Add)
		}
		p := c.spill(wasm.I64)
		c.Get(base)
		c.entryOf()
		entry := c.spill(wasm.I32)
		c.outsideObject(p, entry, func() { c.I64(h.size) })
		c.leaveIf(slow)
		if h.align > 1 {
			c.Get(p)
			c.Op(wasm.I32WrapI64)
			c.with32(wasm.I32And, h.align-1)
			c.leaveIf(slow)
		}
		if h.onCPE {
			c.isLocal(p)
			c.If(wasm.None)
			c.Get(p)
			c.localPlace()
			place := c.spill(wasm.I32)
			if !h.touch {
				c.hasFlags(place, h.size, h.traps)
				c.leaveIf(slow)
				if h.write {
					c.clearFlags(place, h.size)
				}
			}
			c.Get(place)
			c.Op(wasm.Return)
			c.End()
		}
		c.Get(entry)
		c.isQuiet()
		c.Op(wasm.I32Eqz)
		c.If(wasm.None)
		if h.noLog {
			c.Br(slow)
		} else {
			if g.Debug {
				c.mustNotLog()
				c.leaveIf(slow)
			}
			c.logAccess(h, site, p, entry, bits, firstIndex, slow)
		}
		c.End()
		c.Get(p)
		c.Op(wasm.I32WrapI64, wasm.Return)
		c.End()
	}
	c.Get(core)
	c.reach(argField(3 + 4*h.rank))
	for i := range wasm.Local(3 + 4*h.rank) {
		c.storeCore(wasm.I64Store, argField(int(i)), func() {
			switch {
			case i < 2:
				c.Get(base + i)
			case i > 2:
				c.Get(i + 1)
			case h.size == 0:
				c.Get(bits)
			default:
				c.I64(h.size)
			}
		})
	}
	c.Get(core, site)
	c.Call(g.host)
	c.loadCore(wasm.I32Load, argField(0))
}
