package sema

import (
	"slices"

	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// InitialTarget returns what a pointer starts at, or nil if that is nothing. It is
// resolved after the pointer, since a component may point at a variable of its own type.
func (sym *Symbol) InitialTarget() Expr {
	if sym.init == nil || !sym.Has(syntax.Pointer) {
		return nil
	}
	if sym.expanding {
		Fail(sym.Pos, "the initial target of %s depends on itself", sym.Name)
	}
	if sym.target == nil {
		sym.expanding = true
		defer func() { sym.expanding = false }()
		target := sym.Scope.Target(&ProcedureRef{node{pos: sym.Pos}, sym}, sym.init)
		CheckTarget(sym, target)
		sym.checkStatic(target)
		sym.target = target
	}
	if _, isNull := sym.target.(*Null); isNull {
		return nil
	}
	return sym.target
}

// checkStatic fails unless the address of a target is fixed before the run.
func (sym *Symbol) checkStatic(target Expr) {
	switch root := Root(target); {
	case IsProcedure(target):
		proc := Entity(target)
		if proc == nil || proc.Dummy || proc.Has(syntax.Pointer) || proc.Procedure != nil && proc.Procedure.Host() != nil {
			Fail(target.Pos(), "an initial target must be an external or module procedure")
		}
	case root == nil:
		if _, isNull := target.(*Null); !isNull {
			Fail(target.Pos(), "an initial target must be a variable")
		}
	case Contains(target, func(part Expr) bool { return EntityHas(part, syntax.Allocatable|syntax.Pointer) }):
		Fail(target.Pos(), "an initial target cannot be allocatable or a pointer")
	case root.Scope.IsMain() && root.Scope == sym.Scope:
		root.Attrs |= syntax.Save // as all of a main program's variables are, though swsim keeps some in registers
	case !root.Saved():
		Fail(target.Pos(), "%s is an initial target, so it must have the save attribute", root.Name)
	case root.Space != ir.Default:
		Refuse(target.Pos(), "an initial target that is threadprivate")
	}
}

// HasInitialTargets reports whether a new value of t has a pointer that starts at something.
func (t Type) HasInitialTargets() bool {
	return t.Initializes() && slices.ContainsFunc(t.Derived.Fields(), func(field *Symbol) bool {
		if field.Failure() != nil {
			return false
		}
		return field.InitialTarget() != nil || !field.Has(syntax.Allocatable|syntax.Pointer) && field.Type.HasInitialTargets()
	})
}
