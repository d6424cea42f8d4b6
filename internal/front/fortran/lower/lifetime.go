package lower

import (
	"fmt"

	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A helper is a function that is generated for a derived type. It takes the
// address of one value and a finalization.
type helper int64

const (
	createHelper  helper = iota // sets default values and null descriptors
	deepenHelper                // replaces the allocatable components by copies
	destroyHelper               // finalizes, and frees the allocatable components
	helperCount
)

var helperNames = [helperCount]string{"create", "deepen", "destroy"}

// A type tag points to a table of the parent's tag, the helpers and the bindings.
const (
	parentSlot       = 0
	firstHelperSlot  = 1
	firstBindingSlot = firstHelperSlot + int64(helperCount)
)

// A finalization says which final subroutines run when a value is destroyed.
type finalization int64

const (
	finalizeNone    finalization = iota // it is a copy that the compiler made
	finalizeElement                     // it is in an array, so its own must be elemental
	finalizeAll
)

func (f *function) slot(tag ir.Expr, slot int64) ir.Expr {
	return load(ir.Deref(tag, slot*ir.Ptr.Size(), ir.Ptr, f.pos))
}

func typeName(t sema.Type) string {
	if t.Category != sema.Derived {
		return fmt.Sprint("type.", t.Category, t.Kind)
	}
	return "type." + t.Derived.Scope.Path() + "." + t.Derived.Name
}

// typeTag returns the address of the table of a type.
func (f *function) typeTag(t sema.Type) ir.Expr {
	return addressOf(ir.VarRef(f.addVar(f.typeTable(t.Declared())), f.pos))
}

func (u *unit) typeTable(t sema.Type) *ir.Var {
	name := typeName(t)
	if known := u.literals[name]; known != nil {
		return known
	}
	var bindings []*sema.Binding
	var parent *sema.DerivedType
	if t.Category == sema.Derived {
		bindings, parent = t.Derived.Bindings(), t.Derived.Parent()
	}
	size := (firstBindingSlot + int64(len(bindings))) * ir.Ptr.Size()
	g := u.addGlobal(&ir.Global{Name: name, Linkage: ir.Weak, ReadOnly: true, Size: size, Align: ir.Ptr.Size()})
	table := &ir.Var{Role: ir.Constant, Type: ir.Bytes(size, g.Align), Storage: ir.Static, Global: g}
	u.literals[name] = table
	if parent != nil {
		g.Relocs = append(g.Relocs, ir.Reloc{Offset: parentSlot, Global: u.typeTable(parent.Type()).Global})
	}
	for h := range helperCount {
		g.Relocs = append(g.Relocs, ir.Reloc{Offset: (firstHelperSlot + int64(h)) * ir.Ptr.Size(), Func: u.helper(h, t)})
	}
	for _, b := range bindings {
		if !b.Deferred {
			g.Relocs = append(g.Relocs, ir.Reloc{Offset: (firstBindingSlot + int64(b.Slot)) * ir.Ptr.Size(), Func: u.linkName(b.Symbol())})
		}
	}
	return table
}

// extends tests whether a dynamic type is base or an extension of it.
func (f *function) extends(tag, base ir.Expr) ir.Expr {
	ancestor, done := f.newTemp(tag), f.newLabel("ancestor")
	f.emit(&ir.Loop{At: f.at(), Body: f.block(func() {
		f.when(either(equal(ir.Get(ancestor), base), equal(ir.Get(ancestor), null)), func() { f.jump(done) })
		f.set(ancestor, f.slot(ir.Get(ancestor), parentSlot))
	})}, done)
	return differ(ir.Get(ancestor), null)
}

// helper returns the link name of a helper, generating it if it is new.
func (u *unit) helper(h helper, t sema.Type) string {
	name := typeName(t) + "." + helperNames[h]
	if u.generated[name] {
		return name
	}
	u.generated[name] = true
	f := u.newFunction(&ir.Func{Name: name, Display: t.String(), Pos: u.start, End: u.start, Linkage: ir.Weak, Library: true}, nil)
	u.compiled.Funcs = append(u.compiled.Funcs, f.fn)
	address, final := ir.Get(f.newParam(ir.Ptr)), ir.Get(f.newParam(ir.I64))
	if t.Category != sema.Derived {
		return name
	}
	object := viewAt(&ir.Ref{Ptr: address, Text: t.Derived.Name}, t, ir.Int64(t.Size()))
	f.guard(func() {
		if h == destroyHelper {
			f.finalize(object, final)
		}
		for _, field := range soundFields(t) {
			switch v := f.component(object, field, field.Name); {
			case h == createHelper && field.Value != nil:
				a := f.array(field.Value)
				f.each(v.extents(), func(at []ir.Expr) { f.store(v.item(at), a.at(at), bitwise) })
			case h == createHelper && field.InitialTarget() != nil:
				f.associate(v, field.InitialTarget())
			case h == createHelper:
				f.create(v)
			case field.Has(syntax.Pointer):
			case h == deepenHelper:
				f.deepen(v)
			default:
				f.branch(equal(final, ir.Int64(int64(finalizeNone))),
					func() { f.destroy(v, finalizeNone) }, func() { f.destroy(v, finalizeAll) })
			}
		}
	})
	f.fn.Body = f.out
	return name
}

func (f *function) finalize(object *view, final ir.Expr) {
	for d := object.typ.Derived; d != nil; d = d.Parent() {
		for _, sym := range d.Finalizers() {
			proc, least := sym.Procedure, finalizeAll
			if !takesOneScalar(proc) {
				sema.Refuse(proc.Declaration().Pos, "a final subroutine that does not take one scalar")
			}
			if proc.Scope.Unit.Elemental {
				least = finalizeElement
			}
			f.when(ir.Bin(ir.Ge, final, ir.Int64(int64(least))), func() { f.invoke(f.linkName(sym), object.address()) })
		}
	}
}

func takesOneScalar(proc *sema.Procedure) bool {
	if len(proc.Dummies) != 1 || proc.Dummies[0] == nil {
		return false
	}
	dummy := proc.Dummies[0].Resolve()
	return dummy.Rank() == 0 && dummy.Form != sema.AssumedRank
}

// finalizeInPlace finalizes a structure and its components, but frees nothing.
func (f *function) finalizeInPlace(object *view, final finalization) {
	f.finalize(object, ir.Int64(int64(final)))
	for _, field := range soundFields(object.typ) {
		if !field.HoldsStructure() || !field.Type.Owns() {
			continue
		}
		v := f.component(object, field, field.Name)
		fieldFinal := finalizeAll
		if v.Rank() > 0 {
			fieldFinal = finalizeElement
		}
		f.each(v.extents(), func(at []ir.Expr) { f.finalizeInPlace(v.item(at), fieldFinal) })
	}
}

// runHelper applies a helper to each element of v, by its dynamic type.
func (f *function) runHelper(h helper, v *view) { f.runHelperWith(h, v, finalizeNone) }

func (f *function) runHelperWith(h helper, v *view, final finalization) {
	if v.tag == nil && (h == createHelper && !v.typ.Initializes() || h != createHelper && !v.typ.Owns()) {
		return
	}
	f.each(v.extents(), func(at []ir.Expr) {
		call := &ir.Call{Args: []ir.Expr{addressOf(v.place(at)), ir.Int64(int64(final))}}
		if v.tag != nil {
			call.Target = f.slot(v.tag, firstHelperSlot+int64(h))
		} else {
			call.Func = f.helper(h, v.typ.Declared())
		}
		f.emitCall(call, nil)
	})
}

// create gives a new variable its initial state.
func (f *function) create(v *view) {
	switch {
	case v.entity != nil && v.entity.Has(syntax.Allocatable|syntax.Pointer):
		if f.nullify(v); v.holder != nil && v.entity.Length != nil {
			f.write(v.holder.sizeField(), f.declaredLength(v.entity.Length))
		}
	default:
		f.createElements(v)
	}
}

func (f *function) createElements(v *view) { f.runHelper(createHelper, v) }

// deepen makes a bitwise copy independent of its source.
func (f *function) deepen(v *view) {
	if v.holder == nil {
		f.runHelper(deepenHelper, v)
		return
	}
	f.when(v.holder.isSet(), func() {
		bytes := f.freeze(v.bytes())
		copied := f.heap(bytes, v.entity.Name, no)
		f.copyBytes(ir.Deref(copied, 0, ir.Void, f.pos), ir.Deref(v.holder.base(), 0, ir.Void, f.pos), bytes)
		f.write(v.holder.baseField(), copied)
		f.runHelper(deepenHelper, v)
	})
}

// destroy ends the life of a value, and deallocates it if it is allocated.
func (f *function) destroy(v *view, final finalization) {
	if v.Rank() > 0 {
		final = min(final, finalizeElement)
	}
	if v.holder == nil {
		f.runHelperWith(destroyHelper, v, final)
		return
	}
	f.when(v.holder.isSet(), func() {
		f.runHelperWith(destroyHelper, v, final)
		f.invoke("_f_deallocate", append([]ir.Expr{v.holder.base()}, f.text(v.entity.Name)...)...)
		f.nullify(v)
	})
}

func (f *function) releaseAfterwards(v *view) {
	if v.typ.Owns() || v.tag != nil {
		f.afterwards(func() { f.destroy(v, finalizeNone) })
	}
}
