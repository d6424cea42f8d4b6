package sema

import (
	"cmp"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/front/fortran/syntax"
)

// MaxComponents limits the components of a type, with those of its components.
// Types that each hold two of the last would otherwise grow exponentially.
const MaxComponents = 1 << 16

// A DerivedType is a type that the program defines. A faulty component poisons
// only the statements that name it.
type DerivedType struct {
	Name  string
	Scope *Scope

	definition  *syntax.TypeDef
	state       resolution
	parent      *DerivedType
	fields      []*Symbol // the parent's come first
	bindings    []*Binding
	generics    map[string][]string // from a generic binding to specific ones
	finalizers  []*syntax.Name
	gap         *Failure
	size, align int64
	components  int      // at any depth
	excess      *Failure // it has, or would hold, too many of those
	owns        bool     // something must be done when a value goes away
	initializes bool

	assignsComponent *bool // the answer of AssignsComponent, once it is known
}

// A Binding is a type-bound procedure. An extension that overrides it keeps its slot.
type Binding struct {
	Name     string
	Slot     int
	Deferred bool

	scope     *Scope
	procedure *syntax.Name // or the interface, if it is deferred
	noPass    bool
	passName  *syntax.Name
}

// Symbol returns the procedure that is bound.
func (b *Binding) Symbol() *Symbol { return b.scope.explicitProcedure(b.procedure) }

func (s *Scope) derivedType(name *syntax.Name) *DerivedType {
	sym := s.find(name)
	if sym != nil && sym.Class != TypeName && sym.typeSpec != nil && sym.Scope.Parent != nil {
		sym = sym.Scope.Parent.find(name) // type(cell) :: cell hides the host's type only afterwards
	}
	if sym == nil || sym.Resolve().Class != TypeName {
		Fail(name.Pos, "there is no derived type named %s", name.Name)
	}
	return sym.Derived
}

// Fields returns the components, inherited ones first. Some may be faulty.
func (d *DerivedType) Fields() []*Symbol { return d.complete().fields }

// Bindings returns the type-bound procedures, by slot.
func (d *DerivedType) Bindings() []*Binding { return d.complete().bindings }

// Type returns the type that d defines.
func (d *DerivedType) Type() Type { return Type{Category: Derived, Derived: d} }

// Parent returns the type that d extends, or nil.
func (d *DerivedType) Parent() *DerivedType { return d.complete().parent }

// Finalizers returns the final subroutines of d itself.
func (d *DerivedType) Finalizers() []*Symbol {
	var procs []*Symbol
	for _, name := range d.complete().finalizers {
		procs = append(procs, d.Scope.explicitProcedure(name))
	}
	return procs
}

// Extends reports whether d is base or an extension of it.
func (d *DerivedType) Extends(base *DerivedType) bool {
	for ; d != nil; d = d.Parent() {
		if d == base {
			return true
		}
	}
	return false
}

// sameAs also holds for SEQUENCE and bind(C) types that are defined twice.
func (d *DerivedType) sameAs(other *DerivedType) bool {
	if sameNative(d.Scope, d.Name, other.Scope, other.Name) {
		return true
	}
	return d == other || d.Name == other.Name && d.hasFixedLayout() && other.hasFixedLayout() && d.complete().size == other.complete().size
}

func (d *DerivedType) hasFixedLayout() bool {
	return d.definition.Sequence || d.definition.Attrs.Bind != nil
}

// Owns reports whether a value of t has allocatable components or finalizers.
func (t Type) Owns() bool { return t.Category == Derived && t.Derived.complete().owns }

// Initializes reports whether a new variable of t has components to be set.
func (t Type) Initializes() bool { return t.Category == Derived && t.Derived.complete().initializes }

// check reports the faults in the definition.
func (d *DerivedType) check() {
	for _, field := range d.Fields() {
		if failure := field.Failure(); failure != nil && failure.Finding.Code != diag.Unsupported {
			failure.Report(d.Scope.program.diags)
		}
	}
	for _, field := range d.fields {
		if field.Failure() == nil {
			field.InitialTarget()
		}
	}
	for _, binding := range d.bindings {
		binding.Symbol()
	}
}

func (d *DerivedType) complete() *DerivedType {
	switch d.state {
	case resolved:
		return d
	case resolving:
		Fail(d.definition.Pos, "type %s contains itself", d.Name)
	}
	d.state, d.align, d.generics = resolving, 1, map[string][]string{}
	d.gap = Try(d.inherit)
	d.gap.Report(d.Scope.program.diags)
	for _, stmt := range d.definition.Components {
		d.Scope.try(func() { d.addComponents(stmt) })
	}
	d.size = alignUp(d.size, d.align)
	for _, stmt := range d.definition.Bindings {
		d.addBindings(stmt)
	}
	d.state = resolved
	return d
}

func (d *DerivedType) inherit() {
	if d.definition.Attrs.Extends == nil {
		return
	}
	parent := d.Scope.derivedType(d.definition.Attrs.Extends).complete()
	d.parent = parent
	d.components, d.excess = parent.components, parent.excess
	d.fields, d.bindings = slices.Clone(parent.fields), slices.Clone(parent.bindings)
	d.size, d.align, d.owns, d.initializes = parent.size, parent.align, parent.owns, parent.initializes
	for name, specifics := range parent.generics {
		d.generics[name] = slices.Clone(specifics)
	}
}

func (d *DerivedType) addComponents(stmt syntax.Stmt) {
	component := func(entity *syntax.Entity, attrs syntax.Attrs) *Symbol {
		if slices.ContainsFunc(d.fields, func(f *Symbol) bool { return f.Name == entity.Name.Name }) {
			Fail(entity.Name.Pos, "type %s has a component %s already", d.Name, entity.Name.Name)
		}
		field := &Symbol{Name: entity.Name.Name, Pos: entity.Name.Pos, Scope: d.Scope}
		field.isComponent = true
		field.note(entity, attrs)
		return field
	}
	switch stmt := stmt.(type) {
	case *syntax.TypeDecl:
		for _, entity := range stmt.Entities {
			field := component(entity, stmt.Attrs)
			field.typeSpec = stmt.Type
			d.addField(field)
		}
	case *syntax.ProcDecl:
		for _, entity := range stmt.Entities {
			field := component(entity, stmt.Attrs)
			field.setInterface(stmt)
			d.addField(field)
		}
	case *syntax.Bad:
		d.gap = SyntaxFailure(stmt.Pos)
	}
}

func (d *DerivedType) addField(field *Symbol) {
	d.fields = append(d.fields, field)
	if field.Failure() != nil {
		return
	}
	if d.count(field); d.excess != nil {
		field.failure = d.excess
		return
	}
	field.Offset = alignUp(d.size, field.StorageAlign())
	d.size, d.align = field.Offset+field.StorageSize(), max(d.align, field.StorageAlign())
	checkSize(d.size, 1, field.Pos)
	if field.Has(syntax.Allocatable | syntax.Pointer) {
		d.owns, d.initializes = d.owns || field.Has(syntax.Allocatable), true
		return
	}
	d.owns = d.owns || field.Type.Owns()
	d.initializes = d.initializes || field.Value != nil || field.Type.Initializes()
}

// count adds a component, and all that it holds, to those of d.
func (d *DerivedType) count(field *Symbol) {
	d.components++
	if inner := field.Type.Derived; inner != nil && !field.Has(syntax.Allocatable|syntax.Pointer) {
		d.components += min(inner.complete().components, MaxComponents)
		d.excess = cmp.Or(d.excess, inner.excess)
	}
	if d.components > MaxComponents && d.excess == nil {
		d.excess = NewFailure(diag.Limit, field.Pos, "type %s has more than the limit of %d components, with those of its components", d.Name, MaxComponents)
	}
}

func (d *DerivedType) addBindings(stmt syntax.Stmt) {
	switch stmt := stmt.(type) {
	case *syntax.ProcDecl:
		for _, entity := range stmt.Entities {
			b := &Binding{
				Name: entity.Name.Name, Slot: len(d.bindings), Deferred: stmt.Attrs.Has(syntax.Deferred),
				scope: d.Scope, procedure: entity.Name, noPass: stmt.Attrs.Has(syntax.NoPass), passName: stmt.Attrs.PassName,
			}
			if name, ok := entity.Init.(*syntax.Name); ok {
				b.procedure = name
			} else if stmt.Interface != nil {
				b.procedure = stmt.Interface
			}
			if inherited := d.binding(b.Name); inherited != nil {
				b.Slot = inherited.Slot
				d.bindings[b.Slot] = b
			} else {
				d.bindings = append(d.bindings, b)
			}
		}
	case *syntax.Generic:
		for _, name := range stmt.Specifics {
			d.generics[stmt.Name.Name] = append(d.generics[stmt.Name.Name], name.Name)
		}
	case *syntax.Final:
		d.finalizers, d.owns = append(d.finalizers, stmt.Names...), true
	case *syntax.Bad:
		d.gap = SyntaxFailure(stmt.Pos)
	}
}

func (d *DerivedType) binding(name string) *Binding {
	for _, b := range d.bindings {
		if b.Name == name {
			return b
		}
	}
	return nil
}

// field returns the component of that name, which may be a parent type.
func (d *DerivedType) field(name *syntax.Name) *Symbol {
	var names []string
	for _, field := range d.Fields() {
		if field.Name == name.Name {
			return field.Resolve()
		}
		names = append(names, field.Name)
	}
	if parent := d.ancestor(name.Name); parent != nil {
		return parent.asComponent(name.Name)
	}
	if d.gap != nil {
		panic(d.gap)
	}
	panic(NewFailure(diag.Compile, name.Pos, "type %s has no component %s", d.Name, name.Name).withNearest(name.Name, names))
}

// asComponent returns the parent component that d is in its extensions.
func (d *DerivedType) asComponent(name string) *Symbol {
	return &Symbol{Name: name, Scope: d.Scope, TypeSpec: TypeSpec{Type: d.Type()}, state: resolved}
}

// ancestor returns the type of a parent component, which has the name that extends(...) used, or nil.
func (d *DerivedType) ancestor(name string) *DerivedType {
	for ; d.parent != nil; d = d.parent {
		if d.definition.Attrs.Extends.Name == name || d.parent.Name == name {
			return d.parent
		}
	}
	return nil
}
