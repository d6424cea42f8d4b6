package codegen

import (
	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// Native code may read any memory, also what a transfer has brought from LDM. So beside it a pointer
// to main memory loses its identity when it is stored, and gets it back by its address when it is loaded.

// holdsBareAddress reports whether r is such a place. A variable's descriptor is swsim's own.
func (f *function) holdsBareAddress(r *ir.Ref) bool {
	isDescriptor := r.Var != nil && r.Var.Type.Kind == ir.Descriptor
	return f.Native != nil && r.Scalar == ir.Ptr && !f.InRegister(r) && !isDescriptor
}

// bareAddress is Core.Storable for the pointer on the stack.
func (f *function) bareAddress() {
	p := f.tee(wasm.I64)
	f.stripIdentity()
	f.Get(p, p)
	f.with64(wasm.I64Sub, memory.FirstMPEObject<<memory.AddressBits)
	f.with64(wasm.I64LtU, (memory.MaxObjects-memory.FirstMPEObject)<<memory.AddressBits)
	f.emitter.isLocal(p)
	f.Op(wasm.I32Eqz, wasm.I32And, wasm.Select)
}

// identify is Core.Identify for the pointer on the stack.
func (f *function) identify() {
	p := f.tee(wasm.I64)
	f.with64(wasm.I64ShrU, 32)
	f.with64(wasm.I64Eq, memory.SharedSegment>>32)
	f.lookUpIf(p, exe.SiteIdentify, identifyHelper)
}

// lookUpIf pops a truth value. It pushes what a helper makes of an address if that is true, and else the address.
func (f *function) lookUpIf(address wasm.Local, site exe.SiteKind, kind helperKind) {
	f.If(wasm.I64)
	f.Get(core)
	f.I32(int64(f.newSite(exe.Site{Kind: site}).ID))
	f.Get(address)
	f.Call(f.helper(helper{kind: kind}))
	f.Else()
	f.Get(address)
	f.End()
}

// identifyBody takes the pointer from the cache, if it still lies in its object.
func (g *generator) identifyBody(c emitter) {
	const site, address = 1, 2
	miss := c.Block(wasm.None)
	c.Get(address)
	c.Op(wasm.I32WrapI64)
	c.loadFromIdentityCache()
	known := c.tee(wasm.I64)
	c.stripIdentity()
	c.Get(address)
	c.Op(wasm.I64Ne)
	c.BrIf(miss)
	c.Get(known)
	c.entryOf()
	c.outsideObject(known, c.spill(wasm.I32), func() { c.I64(1) })
	c.BrIf(miss)
	c.Get(known)
	c.Op(wasm.Return)
	c.End()
	g.askForPointer(c, site, address)
}

// loadFromIdentityCache turns the key on the stack into what its slot holds.
func (c emitter) loadFromIdentityCache() {
	c.with32(wasm.I32Mul, cpe.IdentityHash)
	c.with32(wasm.I32ShrU, 32-memory.IdentityCacheBits)
	c.with32(wasm.I32Shl, 3)
	c.Memory(wasm.I64Load, memory.IdentityCache)
}

// askForPointer pushes what the host makes of an address. That comes in the first argument, which may be in use.
func (g *generator) askForPointer(c emitter, site, address wasm.Local) {
	c.loadArg(0, ir.I64)
	saved := c.spill(wasm.I64)
	c.storeArg(0, ir.I64, func() { c.Get(address) })
	c.Get(core, site)
	c.Call(g.host)
	c.loadArg(0, ir.I64)
	c.storeArg(0, ir.I64, func() { c.Get(saved) })
}
