package codegen

import (
	"math/bits"
	"slices"

	"swsim/internal/compile/exe"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// An accessKind is what the accesses that share one check have in common. That
// takes the core, the site, the base, the bits to store, the size of a block or the
// count that is awaited if there is any, and each subscript, lower bound, extent and stride that is not usual.
type accessKind struct {
	rank        int
	size, align int64 // size is 0 for a block
	write       bool
	touch       bool
	traps       ldm.Flags
	onCPE       bool
	noLog       bool // the access must reach the host at once
	awaits      bool
	testsValue  bool // see exe.Site
	// makes is the type that the check itself loads or stores, which is less code
	// at each call. If it is Void, the check returns the place.
	makes ir.Scalar
	// usual has a bit for each operand of the indices that has its usual value.
	usual   uint64
	fromOne bool
}

// usualValue returns the value that an operand of the indices most often has, if there is one.
func (k accessKind) usualValue(operand int) (value int64, ok bool) {
	switch operand % 4 {
	case 1:
		if k.fromOne {
			value = 1
		}
		return value, true
	case 2:
		return -1, true // no extent
	case 3:
		return k.size, true
	}
	return 0, false
}

func (k accessKind) takesBits() bool { return k.size == 0 || k.awaits || k.write && !k.touch }

func (k accessKind) signature() (params, results []wasm.Type) {
	count := 1 + 4*k.rank - bits.OnesCount64(k.usual)
	if k.takesBits() {
		count++
	}
	params = append([]wasm.Type{wasm.I32, wasm.I32}, slices.Repeat([]wasm.Type{wasm.I64}, count)...)
	switch {
	case k.makes == ir.Void:
		return params, []wasm.Type{wasm.I32}
	case k.write:
		return params, nil
	}
	return params, []wasm.Type{wasmType(k.makes)}
}

// checkOutOfLine calls the shared check, which makes the access or pushes its
// place. The operands of r are materialized.
func (f *function) checkOutOfLine(a access, site *exe.Site, r *ir.Ref, makes ir.Scalar) {
	if f.giveUp != nil {
		f.Br(*f.giveUp)
		return
	}
	awaited := f.Awaited[a.ref].Count
	kind := accessKind{rank: len(r.Index), size: a.size, align: site.Align, write: a.write, touch: a.touch, traps: trapsOf(site),
		onCPE: f.onCPE, noLog: site.Polls || r.Volatile, awaits: awaited != nil, testsValue: site.TestsValue, makes: makes, fromOne: f.Language == ir.Fortran && len(r.Index) > 0}
	f.Get(core)
	f.I32(int64(site.ID))
	f.expr(ir.Bin(ir.Add, r.Ptr, ir.Int64(r.Offset)))
	if a.block != nil {
		f.expr(a.block)
	} else if a.value != nil {
		f.Get(a.value.Local)
		f.Op(bitsOf[a.value.scalar]...)
	} else if kind.awaits {
		f.ignoringUnset(func() { f.expr(awaited) })
	}
	for i, x := range r.Index {
		if x.Extent == nil {
			x.Extent = ir.Int64(-1)
		}
		for j, e := range []ir.Expr{x.Sub, x.Lower, x.Extent, x.Stride} {
			usual, hasUsual := kind.usualValue(j)
			if value, isConst := ir.IntValue(e); hasUsual && isConst && value == usual && i < maxUsualRank {
				kind.usual |= 1 << (4*i + j)
			} else {
				f.expr(e)
			}
		}
	}
	f.Call(f.helper(helper{accessKind: kind}))
	if site.Integer && !a.write && !a.touch {
		f.noteLoad(a.ref)
	}
}

// maxUsualRank keeps the number of different checks small.
const maxUsualRank = 3

var bitsOf = map[ir.Scalar][]wasm.Op{
	ir.I32: {wasm.I64ExtendI32U},
	ir.F32: {wasm.I32ReinterpretF32, wasm.I64ExtendI32U},
	ir.F64: {wasm.I64ReinterpretF64},
}

// unpack returns variables with the bits and with all the operands of the indices, in a row.
func (c emitter) unpack(k accessKind, param wasm.Local) (bits, firstIndex wasm.Local) {
	next := func() {
		c.Get(param)
		param++
	}
	if k.takesBits() {
		next()
	} else {
		c.I64(0)
	}
	bits = c.spill(wasm.I64)
	for i := range 4 * k.rank {
		if value, _ := k.usualValue(i); k.usual>>i&1 != 0 {
			c.I64(value)
		} else {
			next()
		}
		c.spill(wasm.I64)
	}
	return bits, bits + 1
}

// finish pops the place of an access, and returns from its check.
func (c emitter) finish(k accessKind, bits wasm.Local) {
	if k.makes != ir.Void && k.write {
		c.Get(bits)
		c.storeBits(k.size, 0)
	} else if k.makes != ir.Void {
		c.Memory(loadOps[k.makes], 0)
	}
	c.Op(wasm.Return)
}

// outsideObject pushes whether size bytes at p leave the object whose entry is given.
func (c emitter) outsideObject(p, entry wasm.Local, size func()) {
	c.Get(entry)
	c.assertMapped(memory.ObjectTable + memory.ObjectDecl)
	c.Get(p)
	c.withoutGuessBit()
	c.Get(entry)
	c.Memory(wasm.I64Load, memory.ObjectTable+memory.ObjectStart)
	c.Op(wasm.I64Sub)
	offset := c.tee(wasm.I64)
	c.Get(entry)
	c.Memory(wasm.I64Load, memory.ObjectTable+memory.ObjectSize)
	size()
	c.Op(wasm.I64Sub)
	c.Get(offset)
	c.Op(wasm.I64Sub, wasm.I64Or)
	c.with64(wasm.I64LtS, 0)
}

func (c emitter) isLocal(p wasm.Local) {
	c.Get(p)
	c.with64(wasm.I64And, memory.MainBit)
	c.Op(wasm.I64Eqz)
}

func (g *generator) check(c emitter, h helper) {
	const site, base = 1, 2
	bits, firstIndex := c.unpack(h.accessKind, base+1)
	if h.size != 0 {
		slow := c.Block(wasm.None)
		c.Get(base)
		for i := range wasm.Local(h.rank) {
			sub := firstIndex + 4*i
			c.Get(sub, sub+1)
			c.Op(wasm.I64Sub)
			position := c.tee(wasm.I64)
			if h.usual>>(4*i+2)&1 == 0 {
				c.Get(position, sub+2)
				c.Op(wasm.I64GeU)
				c.leaveIf(slow)
			}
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
				c.hasFlags(place, h.size, h.align, h.traps)
				c.leaveIf(slow)
				if h.write {
					c.clearFlags(place, h.size)
				}
			}
			c.Get(place)
			c.finish(h.accessKind, bits)
			c.End()
		}
		if h.testsValue {
			c.Get(p)
			c.Op(wasm.I32WrapI64)
			c.looksUnset()
			c.leaveIf(slow)
		}
		c.Get(entry)
		c.isUntracked()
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
		c.Op(wasm.I32WrapI64)
		c.finish(h.accessKind, bits)
		c.End()
	}
	c.Get(core)
	c.assertMapped(argField(3 + 4*h.rank))
	for i := range wasm.Local(3 + 4*h.rank) {
		c.storeCore(wasm.I64Store, argField(int(i)), func() {
			switch {
			case i == 0:
				c.Get(base)
			case i > 2:
				c.Get(firstIndex + i - 3)
			case i == 1 || h.size == 0:
				c.Get(bits)
			default:
				c.I64(h.size)
			}
		})
	}
	c.Get(core, site)
	c.Call(g.host)
	c.loadCore(wasm.I32Load, argField(0))
	c.finish(h.accessKind, bits)
}
