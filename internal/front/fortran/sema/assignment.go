package sema

import (
	"slices"

	"swsim/internal/front/fortran/syntax"
)

// An Assignment is Target = Value, or else the Call that defines it.
type Assignment struct {
	Target, Value Expr
	Call          *Call
}

// Assignment resolves an assignment statement.
func (s *Scope) Assignment(stmt *syntax.Assign) Assignment {
	if apply, ok := stmt.Target.(*syntax.Apply); ok && !isSubstring(apply) {
		if name, ok := apply.X.(*syntax.Name); ok && len(s.specifics(name.Name)) == 0 {
			if sym := s.Symbol(name); sym.Class == VariableName && sym.Rank() == 0 {
				Fail(name.Pos, "%s is not an array; declare its dimensions", name.Name)
			}
		}
	}
	target, value := s.Variable(stmt.Target), s.Expr(stmt.Value)
	to, from := target.Type(), value.Type()
	if to.IsAssumed() || from.IsAssumed() {
		Fail(stmt.Pos, "a variable of type(*) can only be passed on")
	}
	if to.Category == Derived || to.Category != from.Category && !(to.IsNumeric() && from.IsNumeric()) || value.Rank() > 0 && value.Rank() != target.Rank() {
		if call := s.definedOperation("assignment(=)", stmt.Pos, target, parenthesized(value)); call != nil {
			return Assignment{target, value, call}
		}
		if !to.Accepts(from) && (to.Category == Derived || from.Category == Derived) {
			s.checkOperatorGaps("assignment(=)")
		}
	}
	if to.Class && !EntityHas(target, syntax.Allocatable) {
		Fail(target.Pos(), "%s is polymorphic, so it must be allocatable to be assigned to", Describe(target))
	}
	if to.Class && to.AssignsComponent() {
		Refuse(stmt.Pos, "polymorphic assignment of a type with a component that has a type-bound assignment")
	}
	Conform(target, value)
	return Assignment{Target: target, Value: Converted(value, to)}
}

// AssignedParts returns what intrinsic assignment takes one by one: the parent
// component, and then the sound components that d adds.
func (d *DerivedType) AssignedParts() []*Symbol {
	var parts []*Symbol
	added := d.Fields()
	if parent := d.Parent(); parent != nil {
		parts = append(parts, parent.asComponent(parent.Name))
		added = added[len(parent.Fields()):]
	}
	for _, field := range added {
		if field.Failure() == nil {
			parts = append(parts, field)
		}
	}
	return parts
}

// AssignsComponent reports whether intrinsic assignment of t calls the type-bound
// assignment of a component, at any depth.
func (t Type) AssignsComponent() bool {
	if t.Category != Derived || t.Derived == nil {
		return false
	}
	d := t.Derived
	if d.assignsComponent == nil {
		assigns := slices.ContainsFunc(d.AssignedParts(), func(part *Symbol) bool {
			return part.HoldsStructure() && (part.boundAssignment() != nil || part.Type.AssignsComponent())
		})
		d.assignsComponent = &assigns
	}
	return *d.assignsComponent
}

// HoldsStructure reports whether a component is of a derived type and lies within its owner.
func (sym *Symbol) HoldsStructure() bool {
	return sym.Type.Derived != nil && !sym.IsIndirect() && sym.Class != ProcedureName
}

// boundAssignment returns the call of a type-bound procedure that assigns the component
// to itself, or nil. As in gfortran, an allocatable component is only ever copied.
func (sym *Symbol) boundAssignment() *Call {
	if !sym.HoldsStructure() {
		return nil
	}
	d := sym.Type.Derived
	whole := argument{value: &Variable{node{sym.Pos, sym.Type, sym.Shape()}, sym}}
	args := []argument{whole, whole}
	for _, name := range d.complete().generics["assignment(=)"] {
		binding := d.binding(name)
		if binding != nil && !binding.Deferred && fits(binding.Symbol().Procedure, args, false, true) {
			return bindCall(sym.Pos, binding.Symbol(), args, false)
		}
	}
	return nil
}

// ComponentAssignment returns the call that assigns a component in an intrinsic assignment, or nil.
func ComponentAssignment(component *Symbol, target, value Expr) *Call {
	call := component.boundAssignment()
	if call != nil {
		call.Args = []Expr{target, value}
	}
	return call
}

// parenthesized keeps a defined assignment from changing its own right side.
func parenthesized(e Expr) Expr {
	if t := e.Type(); !IsVariable(e) || t.Class || t.Owns() && e.Rank() == 0 {
		return e
	}
	return &Unary{nodeOf(e), syntax.Add, e}
}

// CheckTarget fails unless the pointer can point at target.
func CheckTarget(pointer *Symbol, target Expr) {
	if _, isNull := target.(*Null); isNull {
		return
	}
	switch {
	case pointer.Class == ProcedureName:
		if !IsProcedure(target) {
			Fail(target.Pos(), "%s is a procedure pointer, so its target must be a procedure", pointer.Name)
		}
	case !IsTarget(needValue(target)):
		Fail(target.Pos(), "%s is neither a target nor a pointer", Describe(target))
	case pointer.Form == AssumedRank:
		Fail(target.Pos(), "the rank of %s is not known, so it needs select rank here", pointer.Name)
	case target.Type().IsUnlimited() && pointer.Type.Derived != nil && pointer.Type.Derived.hasFixedLayout():
	case !pointer.Type.Accepts(target.Type()):
		Fail(target.Pos(), "%s is a pointer to %s, but this is %s", pointer.Name, pointer.Type, describeType(target))
	}
}

// IsTarget reports whether a pointer may point at e.
func IsTarget(e Expr) bool {
	root := Root(e)
	if root != nil && root.Selector != nil && IsTarget(root.Selector) {
		return true
	}
	return ThroughPointer(e) || root != nil && (root.Has(syntax.Target) || root.CrayPointer != nil)
}
