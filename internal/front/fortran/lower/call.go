package lower

import (
	"slices"

	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// procedureAddress returns the address of a procedure, or that which a pointer holds.
func (f *function) procedureAddress(e sema.Expr) ir.Expr {
	if ref, ok := e.(*sema.ProcedureRef); ok && !ref.Symbol.Dummy && !ref.Symbol.Has(syntax.Pointer) {
		name := f.linkName(ref.Symbol)
		f.addressed[name] = true
		return &ir.FuncAddr{Name: name}
	}
	if ref, ok := e.(*sema.ProcedureRef); ok && !ref.Symbol.Has(syntax.Pointer) {
		return ir.Get(f.dummyProcedure(ref.Symbol))
	}
	return load(f.view(e).place(nil).Part(0, ir.Ptr))
}

func (f *function) dummyProcedure(sym *sema.Symbol) *ir.Var {
	if sym.Scope != f.owner {
		f = f.host
	}
	p, _ := f.parameters(sym)
	return p.address
}

// invokeProcedure emits a call with the given arguments, after any hidden ones for the result.
func (f *function) invokeProcedure(e *sema.Call, args []sema.Expr, hidden []ir.Expr, results []ir.Scalar) []ir.Expr {
	call := &ir.Call{Args: hidden}
	var lengths []ir.Expr
	// Arguments are copied back as soon as the call returns.
	var values []ir.Expr
	body, cleanups := f.capture(func() {
		for i, arg := range args {
			var dummy *sema.Symbol
			if e.Interface != nil {
				dummy = e.Interface.Dummies[i]
			}
			if _, isLabel := arg.(*sema.AlternateReturn); isLabel {
				continue
			}
			passed, length := f.argument(arg, dummy)
			call.Args = append(call.Args, passed...)
			if arg != nil && dummy != nil && dummy.Form == sema.AssumedRank && !isNative(dummy) {
				length = f.rankOf(arg)
			}
			if dummy != nil && passesLength(e.Interface, dummy) || dummy == nil && hasLength(arg) {
				lengths = append(lengths, length)
			}
		}
		call.Args = append(call.Args, lengths...)
		switch ref, isName := e.Callee.(*sema.ProcedureRef); {
		case e.Binding != nil:
			call.Target = f.slot(f.objectOf(e, args).tag, firstBindingSlot+int64(e.Binding.Slot))
		case isName && !ref.Symbol.Dummy && !ref.Symbol.Has(syntax.Pointer):
			call.Func = f.linkName(ref.Symbol)
		default:
			call.Target = f.procedureAddress(e.Callee)
		}
		values = f.emitCall(call, results)
	})
	f.emit(body...)
	f.emit(f.block(func() { f.cleanups = cleanups })...)
	return values
}

// objectOf returns the object whose dynamic type selects a bound procedure.
func (f *function) objectOf(e *sema.Call, args []sema.Expr) *view {
	if i := slices.Index(e.Args, e.Object); i >= 0 {
		return f.view(args[i])
	}
	return f.view(e.Object)
}

func hasLength(arg sema.Expr) bool {
	if _, byValue := arg.(*sema.ByValue); byValue {
		return false
	}
	return arg.Type().Category == sema.Character || sema.IsProcedure(arg) && resultType(arg).Category == sema.Character
}

// resultType returns the declared type of a procedure, if it has one.
func resultType(procedure sema.Expr) sema.Type {
	if call, ok := procedure.(*sema.Call); ok {
		return call.Interface.Result.Type
	}
	return sema.Entity(procedure).Type
}

// argument returns what is passed for arg, which is nil if absent, and its length
// if it is a string. Without an explicit interface, dummy is nil.
func (f *function) argument(arg sema.Expr, dummy *sema.Symbol) (passed []ir.Expr, length ir.Expr) {
	switch arg := arg.(type) {
	case nil:
		return []ir.Expr{null}, zero
	case *sema.ByValue:
		return f.scalar(arg.X).registers(arg.Type()), zero
	case *sema.Null:
		if dummy == nil || !dummy.Has(syntax.Allocatable|syntax.Pointer) {
			return []ir.Expr{null}, zero
		}
		d := f.newDescriptor(sema.DefaultInteger, max(dummy.Rank(), arg.Rank()))
		f.write(d.baseField(), null)
		f.write(d.sizeField(), ir.Int64(max(arg.Type().Size(), 0)))
		return []ir.Expr{addressOf(d.ref)}, zero
	}
	switch {
	case sema.IsProcedure(arg):
		return []ir.Expr{f.procedureArgument(arg, dummy)}, ir.Int64(max(resultType(arg).Len, 0))
	case dummy != nil && passesValue(dummy):
		return f.scalar(arg).registers(arg.Type()), one
	case dummy != nil && dummy.IsIndirect() && sema.Entity(arg) != nil && sema.Entity(arg).IsIndirect() && (arg.Type().Class || !dummy.Type.Class):
		return []ir.Expr{f.ownDescriptor(arg, dummy)}, zero
	}
	exists := yes
	if dummy == nil || dummy.Has(syntax.Optional) {
		exists = f.exists(arg, dummy)
	}
	if isConst(exists, 1) {
		address, length := f.reference(arg, dummy)
		return []ir.Expr{address}, length
	}
	address, size := f.newTemp(null), f.newTemp(zero)
	f.prepareIf(exists, func() {
		a, length := f.reference(arg, dummy)
		f.set(address, a)
		f.set(size, length)
	})
	return []ir.Expr{ir.Get(address)}, ir.Get(size)
}

// ownDescriptor returns the address of the descriptor of an allocatable or pointer
// argument. A dummy that takes its length from there needs it even before allocation.
func (f *function) ownDescriptor(arg sema.Expr, dummy *sema.Symbol) ir.Expr {
	v := f.view(arg)
	if length := arg.Type().Len; dummy.Type.Len == sema.Unknown && length != sema.Unknown {
		f.when(both(f.presence(arg), arith.Not(v.holder.isSet())), func() { f.write(v.holder.sizeField(), ir.Int64(length)) })
	}
	return addressOf(v.holder.ref)
}

// exists tests whether an argument counts as present. It is simply true where
// passing the argument's own address does the right thing.
func (f *function) exists(arg sema.Expr, dummy *sema.Symbol) ir.Expr {
	sym := sema.Entity(arg)
	switch {
	case sym != nil && sym.IsIndirect() && dummy != nil:
		return both(f.presence(arg), f.view(arg).holder.isSet())
	case sym != nil && !sym.HasDescriptor() && (dummy == nil || !dummy.HasDescriptor() && !dummy.Has(syntax.Value)):
		return yes
	}
	return f.presence(arg)
}

func (f *function) procedureArgument(arg sema.Expr, dummy *sema.Symbol) ir.Expr {
	switch {
	case dummy == nil || !dummy.Has(syntax.Pointer):
		return f.procedureAddress(arg)
	case sema.EntityHas(arg, syntax.Pointer):
		return f.view(arg).address()
	}
	return addressOf(ir.VarRef(f.newTemp(f.procedureAddress(arg)), f.pos))
}

// reference returns the address of an argument or of its descriptor, and its element size.
func (f *function) reference(arg sema.Expr, dummy *sema.Symbol) (address, size ir.Expr) {
	v := f.view(arg)
	if v.Rank() > 0 {
		f.checkBounds(v)
	}
	switch {
	case v.anyRank != nil && dummy != nil && isNative(dummy) && dummy.HasDescriptor():
		sema.Refuse(arg.Pos(), "passing an assumed-rank array on to a native library")
	case v.anyRank != nil:
		return f.passOn(v, dummy), v.size
	case v.fresh:
	case v.Rank() == 0 && (dummy != nil && dummy.Has(syntax.Value) || f.passesCopy(v, arg, dummy)):
		v = f.spill(v.element(nil), v.typ)
	case v.hasVector() || dummy != nil && dummy.Has(syntax.Value):
		v = f.materialize(v.array())
	}
	described := dummy != nil && dummy.HasDescriptor()
	if takesDeclaredType(v, dummy) {
		v = v.declaredParts()
	}
	if !described {
		return withLimits(f.packed(v, arg, dummy), v, arg, dummy), v.size
	}
	if isNative(dummy) {
		return f.nativeDescriptor(dummy.Scope.Native, v, f.packed(v, arg, dummy)), v.size
	}
	l := f.layoutFor(dummy.Type, v)
	if last := v.Rank() - 1; last >= 0 && l.dims[last].Extent == nil {
		l.dims[last].Extent = assumedSizeExtent
	}
	if needsPacking(dummy) {
		l.base, l.dims = f.packed(v, arg, dummy), packedDims(l.dims, v.size)
	}
	d := f.newDescriptor(v.typ, max(v.Rank(), dummy.Rank()))
	f.fill(d, l)
	return addressOf(d.ref), v.size
}

// withLimits marks the address of an argument that is a constant, or an array in a structure.
func withLimits(address ir.Expr, v *view, arg sema.Expr, dummy *sema.Symbol) ir.Expr {
	addr, isAddr := address.(*ir.Addr)
	if !isAddr {
		return address
	}
	r := *addr.Ref
	_, isConstant := arg.(*sema.Const)
	r.Constant = isConstant && (dummy == nil || !dummy.Has(syntax.Value))
	if v.whole && v.Rank() > 0 && v.holder == nil && r.Components() > 0 && len(r.Index) == 0 {
		r.ArraySize, _ = ir.IntValue(v.bytes())
	}
	return &ir.Addr{Ref: &r}
}

// takesDeclaredType reports whether a dummy sees only the declared type of a polymorphic array.
func takesDeclaredType(v *view, dummy *sema.Symbol) bool {
	if !v.typ.Class || v.typ.IsUnlimited() || v.Rank() == 0 {
		return false
	}
	if v.axes[v.Rank()-1].extent == nil {
		return false // an assumed-size array cannot be copied, so it goes as it lies, as in gfortran
	}
	return dummy == nil || !dummy.Type.Class && !dummy.Type.IsAssumed()
}

// needsPacking reports whether a dummy that has a descriptor takes its elements side by side.
func needsPacking(dummy *sema.Symbol) bool {
	return dummy.Has(syntax.Contiguous) || dummy.Rank() > 0 && dummy.Form < sema.AssumedShape
}

// passesCopy reports whether a scalar that the callee cannot change is better
// passed as a copy, which lets the variable itself stay in a register.
func (f *function) passesCopy(v *view, arg sema.Expr, dummy *sema.Symbol) bool {
	variable := v.ref.Var
	if !v.whole || !v.typ.InRegisters() || variable.Storage != ir.Auto || variable.Volatile || sema.IsTarget(arg) {
		return false
	}
	return f.isLoopIndex(sema.Root(arg)) || dummy != nil && dummy.ReadOnly()
}

// packed returns the address of v's elements side by side. If they are not, they
// are copied there, and back afterwards.
func (f *function) packed(v *view, arg sema.Expr, dummy *sema.Symbol) ir.Expr {
	contiguous := v.isContiguous()
	if isConst(contiguous, 1) {
		return v.address()
	}
	if v.holder != nil {
		contiguous = arith.Choose(v.holder.isSet(), contiguous, yes)
	}
	v = f.pinned(v)
	address := f.fn.NewTemp(ir.Ptr)
	if !isConst(contiguous, 0) {
		f.set(address, v.address())
	}
	f.prepareIf(arith.Not(contiguous), func() {
		buffer := f.temporary(v.typ, v.size, v.extents())
		f.set(address, buffer.address())
		if dummy == nil || !dummy.IntentOut() || v.typ.Owns() {
			f.each(buffer.extents(), func(at []ir.Expr) { f.store(buffer.item(at), v.element(at), bitwise) })
		}
		if root := sema.Root(arg); isVariable(arg) && (dummy == nil || !dummy.ReadOnly()) && (root == nil || !root.ReadOnly() || sema.ThroughPointer(arg)) {
			f.copyBackAfterwards(v, buffer, dummy != nil && dummy.IntentOut())
		}
	})
	return ir.Get(address)
}

// copyBackAfterwards copies buffer to v if the callee changes it, or is sure to.
// Otherwise CPEs that only read one section would seem to race on it.
func (f *function) copyBackAfterwards(v, buffer *view, surelyChanged bool) {
	changed := func() ir.Expr { return yes }
	if !surelyChanged {
		before := f.temporary(v.typ, v.size, v.extents())
		f.copyBytes(before.start(), buffer.start(), buffer.bytes())
		changed = func() ir.Expr {
			return f.result(ir.I32, "_f_compare_copies", before.address(), buffer.address(), buffer.bytes())
		}
	}
	f.afterwards(func() {
		f.when(changed(), func() {
			f.each(buffer.extents(), func(at []ir.Expr) { f.store(v.item(at), buffer.element(at), bitwise) })
		})
	})
}

func resultOf(e *sema.Call) *sema.Symbol {
	if e.Interface == nil {
		return nil
	}
	return e.Interface.Result
}

func (f *function) functionValue(e *sema.Call) value { return f.scalarCall(e, e.Args) }

func (f *function) scalarCall(e *sema.Call, args []sema.Expr) value {
	if t := e.Type(); t.InRegisters() && formOf(t, resultOf(e)) == inRegisters {
		return numberOf(f.invokeProcedure(e, args, nil, registers(t)))
	}
	return f.callFor(e, args).element(nil)
}

func (f *function) functionResult(e *sema.Call) *view { return f.callFor(e, e.Args) }

// callFor calls a function, and returns where its result is.
func (f *function) callFor(e *sema.Call, args []sema.Expr) *view {
	t, result := e.Type(), resultOf(e)
	var v *view
	switch formOf(t, result) {
	case inRegisters:
		v = f.scalarTemporary(t)
		f.storeRegisters(v, f.invokeProcedure(e, args, nil, registers(t)))
	case asProcedure:
		address := f.invokeProcedure(e, args, nil, []ir.Scalar{ir.Ptr})[0]
		return wholeView(ir.VarOf(address), sema.Type{})
	case inBuffer:
		v = f.resultBuffer(e)
		hidden := []ir.Expr{v.address()}
		if v.Rank() > 0 && isNative(result) {
			hidden[0] = f.nativeDescriptor(result.Scope.Native, v, v.address())
		}
		if t.Category == sema.Character {
			hidden = append(hidden, v.size)
		}
		f.invokeProcedure(e, args, hidden, nil)
	default:
		d := f.newDescriptor(t, result.Rank())
		f.invokeProcedure(e, args, []ir.Expr{addressOf(d.ref)}, nil)
		if v = f.behind(d, result, result.Name); e.ReturnsPointer() {
			return v
		}
		v.fresh = true
	}
	f.afterwards(func() { f.destroy(v, finalizeAll) })
	return v
}

func (f *function) resultBuffer(e *sema.Call) *view {
	size := ir.Expr(ir.Int64(e.Type().Size()))
	if e.Length != nil {
		size = f.declaredLength(e.Length)
	} else if sym := sema.Entity(e.Callee); e.Type().Size() == sema.Unknown {
		p := f.params[sym]
		if p.length == nil {
			sema.Fail(e.Pos(), "the length of the function %s must be declared here", sym.Name)
		}
		size = ir.Get(p.length)
	}
	var extents []ir.Expr
	if result := resultOf(e); result != nil {
		for _, extent := range result.Shape() {
			extents = append(extents, ir.Int64(extent))
		}
	}
	return f.temporary(e.Type(), size, extents)
}

// elementArguments prepares the arguments of an elemental call. It returns their
// extents, and a function that gives the arguments for one element.
func (f *function) elementArguments(e *sema.Call) ([]ir.Expr, func(at []ir.Expr) []sema.Expr) {
	arrays, sure := make([]*array, len(e.Args)), []*array(nil)
	for i, arg := range e.Args {
		dummy := e.Interface.Dummies[i]
		switch _, isNull := arg.(*sema.Null); {
		case arg == nil || isNull || sema.IsProcedure(arg):
			continue
		case isVariable(arg) && (arg.Rank() > 0 || dummy.Has(syntax.Optional|syntax.IntentOut) || !arg.Type().InRegisters()):
			v := *f.view(arg)
			if v.holder != nil && dummy.Has(syntax.Optional) {
				v.present = both(f.presence(arg), v.holder.isSet())
			}
			arrays[i] = v.array()
		case e.Interface.Result == nil && arg.Rank() > 0: // the subroutine may change what it reads
			arrays[i] = f.view(arg).array()
		default:
			arrays[i] = f.array(arg)
		}
		if arrays[i].view == nil || arrays[i].view.present == nil {
			sure = append(sure, arrays[i])
		}
	}
	return commonExtents(append(sure, arrays...)), func(at []ir.Expr) []sema.Expr {
		args := slices.Clone(e.Args)
		for i, a := range arrays {
			if a != nil && a.view != nil {
				item := a.view.item(at)
				item.present, args[i] = a.view.present, item
			} else if a != nil {
				args[i] = f.spill(a.at(at), a.typ)
			}
		}
		return args
	}
}

func (f *function) elementalCall(e *sema.Call) *array {
	if hasDynamicSize(e.Type()) {
		sema.Refuse(e.Pos(), "an elemental function whose result has no constant length")
	}
	extents, arguments := f.elementArguments(e)
	return &array{typ: e.Type(), extents: extents, at: func(at []ir.Expr) value { return f.scalarCall(e, arguments(at)) }}
}

func (f *function) subroutineCall(e *sema.Call) {
	if e.Rank() > 0 {
		extents, arguments := f.elementArguments(e)
		f.each(extents, func(at []ir.Expr) { f.invokeProcedure(e, arguments(at), nil, nil) })
		return
	}
	var targets []*syntax.LabelRef
	for _, arg := range e.Args {
		if alternate, ok := arg.(*sema.AlternateReturn); ok {
			targets = append(targets, alternate.Label)
		}
	}
	if targets == nil {
		f.invokeProcedure(e, e.Args, nil, nil)
		return
	}
	f.computedGoto(wide(f.invokeProcedure(e, e.Args, nil, []ir.Scalar{ir.I32})[0]), targets)
}
