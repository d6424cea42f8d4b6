package lower

import (
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// variable returns the whole of a variable, creating it when it is first named.
func (f *function) variable(sym *sema.Symbol) *view {
	if v, known := f.views[sym]; v != nil {
		return v
	} else if known {
		sema.Fail(sym.Pos, "the declaration of %s depends on itself", sym.Name)
	}
	sym.Resolve()
	if f.host != nil && sym.Scope.Owner() == f.host.owner && sym.Class != sema.ConstantName {
		return f.host.variable(sym)
	}
	fr := f.frames[f.owner]
	for scope := sym.Scope; scope != nil; scope = scope.Parent {
		if f.frames[scope] != nil {
			fr = f.frames[scope]
			break
		}
	}
	f.views[sym] = nil
	defer func() {
		if f.views[sym] == nil {
			delete(f.views, sym)
		}
	}()
	setup := f.block(func() {
		if sym.Scope.Unit != nil {
			f.pos = f.fn.Pos
		}
		f.views[sym] = f.newVariable(sym, fr)
	})
	if len(setup) > 0 {
		fr.entry = append(fr.entry, setup...)
	}
	return f.views[sym]
}

func (f *function) addVar(v *ir.Var) *ir.Var {
	if !f.listed[v] {
		f.listed[v], f.fn.Vars = true, append(f.fn.Vars, v)
	}
	return v
}

func (f *function) newVariable(sym *sema.Symbol, fr *frame) *view {
	switch {
	case sym.Class == sema.ConstantName:
		return f.stored(sym, f.static(sym, ir.Constant))
	case sym.Dummy:
		return f.dummy(sym)
	case sym.IsResult():
		return f.resultVariable(sym)
	case sym.CrayPointer != nil:
		pointer := f.variable(sym.CrayPointer).element(nil).Re
		return f.based(sym, ir.Local, ir.Conv(ir.Ptr, pointer), nil)
	case sym.Saved() && (sym.Scope.Unit != nil || sym.StorageSize() != sema.Unknown):
		return f.stored(sym, f.static(sym, ir.Shared))
	case sym.Scope.IsMain() && (sym.Block != nil || !sym.Has(syntax.Allocatable|syntax.Pointer) && (sym.Rank() > 0 || !sym.Type.InRegisters())):
		return f.stored(sym, f.static(sym, ir.Local))
	case sym.Block != nil:
		address := addressOf(ir.VarRef(f.sharedStorage(sym.Block), sym.Pos).Part(sym.Offset, ir.Void))
		member := f.based(sym, ir.Local, address, nil)
		f.create(member)
		return member
	}
	var v *view
	if sym.StorageSize() == sema.Unknown {
		address := f.fn.NewTemp(ir.Ptr)
		v = f.based(sym, ir.Local, ir.Get(address), nil)
		f.emit(&ir.Alloca{At: f.at(), Result: address, Size: v.bytes(), Align: sym.Type.Align(), For: v.ref.Var})
	} else {
		v = f.stored(sym, f.fixedVar(sym, ir.Local))
	}
	f.create(v)
	if !sym.Scope.IsMain() && (sym.Has(syntax.Allocatable) || sym.Type.Owns() && !sym.Has(syntax.Pointer)) {
		fr.release = append(fr.release, v)
	}
	return v
}

func (f *function) sharedStorage(b *sema.Block) *ir.Var {
	if f.shared[b] == nil {
		f.shared[b] = f.addVar(&ir.Var{Name: "equivalence(" + b.Name + ")", Pos: b.Pos, Role: ir.Local, Type: ir.Bytes(b.Size, b.Align)})
	}
	return f.shared[b]
}

// stored returns the view of a symbol whose storage, of constant size, is v.
func (f *function) stored(sym *sema.Symbol, v *ir.Var) *view {
	f.addVar(v)
	if !sym.IsIndirect() {
		result := wholeView(v, sym.Type)
		result.entity = sym
		return result
	}
	d := descriptor{ir.VarRef(v, sym.Pos)}
	data := namedVar(sym, v.Role)
	data.Type, data.Storage, data.Descriptor = f.irType(sym.Type), ir.Based, v
	data.Addr, data.Dims = d.base(), d.dims(sym)
	if hasDynamicSize(sym.Type) {
		data.Length = d.size()
	}
	result := wholeView(f.addVar(data), sym.Type)
	result.hold(d, sym)
	return result
}

func hasDynamicSize(t sema.Type) bool { return t.Class || t.Size() == sema.Unknown }

// based returns the view of an explicit-shape or assumed-size variable at an
// address. Its bounds and length are evaluated now.
func (f *function) based(sym *sema.Symbol, role ir.Role, address ir.Expr, assumedLength *ir.Var) *view {
	v := namedVar(sym, role)
	v.Type, v.Storage, v.Addr = f.irType(sym.Type), ir.Based, address
	switch {
	case sym.Length != nil:
		v.Length = f.declaredLength(sym.Length)
	case sym.Type.Len == sema.Unknown && assumedLength != nil:
		v.Length = ir.Get(assumedLength)
	case sym.Type.Len == sema.Unknown:
		sema.Refuse(sym.Pos, "an assumed length for %s", sym.Name)
	}
	for _, b := range sym.Bounds {
		v.Dims = append(v.Dims, f.declaredDim(b))
	}
	packedDims(v.Dims, elementSize(v))
	result := wholeView(f.addVar(v), sym.Type)
	if result.entity = sym; sym.EndsInOne() {
		result.axes[sym.Rank()-1].extent = one
	}
	return result
}

// declaredDim evaluates the bounds of a dimension. It has no extent unless that is explicit.
func (f *function) declaredDim(b sema.Bound) ir.Dim {
	dim := ir.Dim{Lower: f.freeze(f.index(b.Lo))}
	if b.Hi != nil {
		dim.Extent = f.freeze(extentOf(dim.Lower, f.index(b.Hi)))
	}
	return dim
}

func (f *function) declaredLength(length sema.Expr) ir.Expr {
	return f.freeze(ir.Bin(ir.Max, f.index(length), zero))
}

func elementSize(v *ir.Var) ir.Expr {
	if v.Length != nil {
		return v.Length
	}
	return ir.Int64(v.Type.Size)
}

// parameters returns what is passed for a dummy or result. One that belongs to
// another entry gets a null address.
func (f *function) parameters(sym *sema.Symbol) (p passed, isPassed bool) {
	if p, isPassed = f.params[sym]; !isPassed {
		p = passed{f.newTemp(null), f.newTemp(zero)}
	}
	return p, isPassed
}

func (f *function) dummy(sym *sema.Symbol) *view {
	p, isPassed := f.parameters(sym)
	address := ir.Get(p.address)
	var v *view
	switch {
	case sym.Class == sema.ProcedureName && !sym.Has(syntax.Pointer):
		v = wholeView(p.address, sema.Type{})
	case isPassed && passesValue(sym):
		return f.valueDummy(sym, p.address)
	case sym.IsIndirect() || sym.Class == sema.ProcedureName:
		v = f.stored(sym, basedOn(f.fixedVar(sym, ir.Argument), address))
	case sym.HasDescriptor():
		v = f.described(sym, address, !isPassed || sym.Has(syntax.Optional))
	case len(f.owner.Entries) > 1:
		// The bounds may read dummies that this entry does not have.
		body, _ := f.capture(func() { v = f.based(sym, ir.Argument, address, p.length) })
		if isPassed {
			f.emit(body...)
		}
	default:
		v = f.based(sym, ir.Argument, address, p.length)
	}
	if sym.Form == sema.AssumedRank {
		v.anyRank = newAnyRank(sym, p)
	}
	present := yes
	if sym.Has(syntax.Optional) {
		v.present = differ(address, null)
		present = v.present
	}
	if isPassed && sym.IntentOut() && !sym.Has(syntax.Pointer) && (sym.Form != sema.AssumedSize || sym.EndsInOne()) {
		f.when(present, func() {
			if f.destroy(v, finalizeAll); !sym.IsIndirect() {
				f.create(v)
			}
		})
	}
	return v
}

func basedOn(v *ir.Var, address ir.Expr) *ir.Var {
	v.Storage, v.Addr = ir.Based, address
	return v
}

func (f *function) valueDummy(sym *sema.Symbol, param *ir.Var) *view {
	v := f.fixedVar(sym, ir.Argument)
	if v.Type.Scalar() == param.Type.Scalar() {
		*param = *v
		return wholeView(param, sym.Type)
	}
	result := f.stored(sym, v)
	f.storeRegisters(result, []ir.Expr{ir.Get(param)})
	return result
}

// described returns the view of an assumed-shape or polymorphic dummy. The
// descriptor is read once, so that loops need not.
func (f *function) described(sym *sema.Symbol, address ir.Expr, mayBeAbsent bool) *view {
	holder := f.addVar(basedOn(&ir.Var{Type: f.descriptorType(sym.Type, sym.Rank())}, address))
	d := descriptor{ir.VarRef(holder, sym.Pos)}
	read := func(field ir.Expr) ir.Expr {
		if mayBeAbsent {
			field = arith.Choose(differ(address, null), field, ir.Zero(field.Type()))
		}
		return f.freeze(field)
	}
	v := namedVar(sym, ir.Argument)
	v.Type, v.Storage, v.Addr, v.Descriptor = f.irType(sym.Type), ir.Based, read(d.base()), holder
	if hasDynamicSize(sym.Type) {
		v.Length = read(d.size())
	}
	for i, b := range sym.Bounds {
		v.Dims = append(v.Dims, f.declaredDim(b))
		if sym.Form == sema.AssumedShape {
			v.Dims[i].Extent = read(d.dim(i).Extent)
		}
		if !needsPacking(sym) {
			v.Dims[i].Stride = read(d.dim(i).Stride)
		}
	}
	if needsPacking(sym) {
		packedDims(v.Dims, elementSize(v))
	}
	result := wholeView(f.addVar(v), sym.Type)
	result.entity, result.dense = sym, sym.Rank() == 0 || needsPacking(sym)
	if sym.EndsInOne() {
		result.axes[sym.Rank()-1].extent = one
	}
	if sym.Type.Class {
		result.tag = read(d.tag())
	}
	return result
}

func (f *function) resultVariable(sym *sema.Symbol) *view {
	if own := f.proc.Result; sym != own && own.Resolve().Type.Accepts(sym.Type) && own.Rank() == sym.Rank() {
		return f.variable(own) // the results of all entries share their storage
	}
	p, isPassed := f.params[sym]
	var v *view
	switch {
	case !isPassed && sym.StorageSize() == sema.Unknown:
		sema.Refuse(sym.Pos, "an entry whose result differs from the others and has no constant size")
	case !isPassed:
		v = f.stored(sym, f.fixedVar(sym, ir.Local))
	case sym.IsIndirect():
		v = f.stored(sym, basedOn(f.fixedVar(sym, ir.Local), ir.Get(p.address)))
	case formOf(sym.Type, sym) == inBuffer:
		v = f.based(sym, ir.Local, ir.Get(p.address), p.length)
	default:
		address := f.fn.NewTemp(ir.Ptr)
		v = f.based(sym, ir.Local, ir.Get(address), nil)
		f.set(address, f.heap(v.bytes(), sym.Name, no))
		f.point(descriptor{ir.Deref(ir.Get(p.address), 0, ir.Void, f.pos)}, v)
	}
	f.create(v)
	return v
}

// temporary returns unset storage for the current statement. size is the bytes of an element.
func (f *function) temporary(t sema.Type, size ir.Expr, extents []ir.Expr) *view {
	t = t.Declared()
	if n, known := ir.IntValue(size); known && t.Category == sema.Character {
		t.Len = n
	}
	v := &ir.Var{Type: f.irType(t)}
	if !isConst(size, t.Size()) {
		v.Length = f.freeze(size)
	}
	for _, extent := range extents {
		v.Dims = append(v.Dims, ir.Dim{Lower: one, Extent: f.freeze(extent)})
	}
	packedDims(v.Dims, elementSize(v))
	result := wholeView(f.addVar(v), t)
	if _, known := v.ConstSize(); !known {
		address := f.fn.NewTemp(ir.Ptr)
		basedOn(v, ir.Get(address))
		f.emit(&ir.Alloca{At: f.at(), Result: address, Size: result.bytes(), Align: t.Align(), For: v, Space: ir.Private})
	} else if len(extents) > 0 || !t.InRegisters() {
		v.Space = ir.Private
	}
	result.fresh = true
	return result
}

// scalarTemporary is temporary for a type of constant size.
func (f *function) scalarTemporary(t sema.Type) *view { return f.temporary(t, ir.Int64(t.Size()), nil) }
