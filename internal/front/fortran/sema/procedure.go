package sema

import (
	"slices"
	"strings"

	"swsim/internal/front/fortran/syntax"
)

// A Procedure is the explicit interface of a function, subroutine or entry.
type Procedure struct {
	Name    string
	Scope   *Scope
	Entry   *syntax.Entry // nil unless it is an ENTRY
	Dummies []*Symbol     // nil for an alternate return
	Result  *Symbol       // nil for a subroutine

	name *syntax.Name
	bind *syntax.Bind
}

// Declaration returns the name where the procedure is declared.
func (p *Procedure) Declaration() *syntax.Name { return p.name }

// IsBindC reports whether the procedure is called as C calls it.
func (p *Procedure) IsBindC() bool { return p.bind != nil }

// Host returns the program or procedure that p is internal to, or nil.
func (p *Procedure) Host() *Scope {
	if host := p.Scope.Parent; host != nil && !host.IsModule() && !p.Scope.isInterface {
		return host
	}
	return nil
}

// IsDefined reports whether p has a body, and is no mere interface.
func (p *Procedure) IsDefined() bool { return !p.Scope.isInterface }

// LinkName returns the name that the linker knows the procedure by.
func (p *Procedure) LinkName() string {
	switch parent := p.Scope.Parent; {
	case p.bind != nil && p.Host() == nil:
		return p.Scope.bindName(p.bind, p.Name)
	case p.Scope.Unit.Separate && parent != nil:
		return "__" + parent.ancestorName() + "_MOD_" + p.Name
	case parent == nil || p.Scope.isInterface:
		return p.Name + "_"
	case parent.IsModule():
		return ModuleName(parent, p.Name)
	}
	return p.Scope.Path()
}

// ModuleName returns the link name of something in a module.
func ModuleName(module *Scope, name string) string { return "__" + module.Path() + "_MOD_" + name }

// LinkName returns the link name of a procedure that is neither a dummy nor a pointer.
func (sym *Symbol) LinkName() string {
	switch {
	case sym.Scope.NativeName(sym.Name) != "":
		return sym.Scope.NativeName(sym.Name)
	case sym.bind != nil:
		return sym.Scope.bindName(sym.bind, sym.Name)
	case sym.Procedure != nil && sym.interfaceName == nil:
		return sym.Procedure.LinkName()
	case sym.Procedure != nil && sym.Procedure.IsBindC():
		return sym.Name
	}
	return sym.Name + "_"
}

func (s *Scope) bindName(bind *syntax.Bind, name string) string {
	if bind.Name != nil {
		if text := strings.TrimSpace(s.Constant(bind.Name).Text); text != "" {
			return text
		}
	}
	return name
}

// HasAlternateReturns reports whether a subroutine returns the number of a label.
func (p *Procedure) HasAlternateReturns() bool { return slices.Contains(p.Dummies, nil) }

// resolve fails if the declaration of a dummy or of the result is faulty.
func (p *Procedure) resolve() {
	if p.Scope.Unit.BadHeader {
		panic(SyntaxFailure(p.Scope.Unit.Pos))
	}
	for _, dummy := range p.Dummies {
		if dummy != nil {
			dummy.Resolve()
		}
	}
	if p.Result != nil {
		p.Result.Resolve()
	}
}

func (s *Scope) explicitProcedure(name *syntax.Name) *Symbol {
	sym := s.find(name)
	if sym == nil || sym.Resolve().Procedure == nil {
		Fail(name.Pos, "%s is not a procedure with an explicit interface", name.Name)
	}
	return sym
}
