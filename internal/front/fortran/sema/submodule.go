package sema

import (
	"swsim/internal/diag"
	"swsim/internal/front/fortran/syntax"
)

// IsSubmodule reports whether s is the scope of a submodule.
func (s *Scope) IsSubmodule() bool { return s.Unit != nil && s.Unit.Kind == syntax.Submodule }

// findParent makes the module or submodule that s extends its host.
func (s *Scope) findParent() {
	unit := s.Unit
	if unit.BadHeader {
		return
	}
	parent := *unit.Ancestor
	if unit.Parent != nil {
		parent.Name = syntax.SubmoduleName(parent.Name, unit.Parent.Name)
	}
	missing := Try(func() { s.Parent = s.program.module(&syntax.Use{Head: syntax.Head{At: parent.At}, Module: &parent}) })
	if missing != nil {
		missing.Report(s.program.diags)
		s.addGap(missing)
	}
}

// ancestorName returns the name of the module that s is, or is a submodule of.
func (s *Scope) ancestorName() string {
	if unit := s.Owner().Unit; unit.Ancestor != nil {
		return unit.Ancestor.Name
	}
	return s.Name
}

// hasDeclared reports whether a procedure that s contains is the body for an interface.
// As in gfortran, a module's own procedure may be marked MODULE without having one.
func (s *Scope) hasDeclared(body *syntax.Unit) bool {
	return body.Separate && (body.Kind == syntax.SeparateBody || s.IsSubmodule() || s.Lookup(body.Name.Name) != nil)
}

// collectSeparate notes the declarations of the body of a separate module procedure.
func (s *Scope) collectSeparate() {
	var declared *Procedure
	failure := Try(func() { declared = s.Parent.separateInterface(s.Unit) })
	failure.Report(s.program.diags)
	if s.Unit.Kind == syntax.SeparateBody {
		unit := *s.Unit
		unit.Kind = syntax.Subroutine
		s.Unit = &unit
		s.textGap = failure // the dummy arguments are not known
		if declared != nil {
			s.adoptSignature(declared)
		}
	}
	s.collectUnit()
}

func (s *Scope) separateInterface(body *syntax.Unit) *Procedure {
	if body.BadHeader {
		panic(SyntaxFailure(body.Pos))
	}
	sym := s.find(body.Name)
	if sym == nil || sym.Procedure == nil || !sym.Procedure.Scope.Unit.Separate || !s.IsModule() {
		panic(NewFailure(diag.Compile, body.Name.Pos, "%s has no interface that is marked module", body.Name.Name).
			WithFix("declare it in the module, in an interface block, as a module subroutine or module function"))
	}
	return sym.Procedure
}

// adoptSignature gives a MODULE PROCEDURE the dummy arguments and result of its
// interface. Their declarations are still read among the names of the interface.
func (s *Scope) adoptSignature(declared *Procedure) {
	header := declared.Scope.Unit
	s.Unit.Kind = header.Kind
	s.Unit.Recursive = header.Recursive
	s.Unit.Elemental = header.Elemental
	own := s.program.newScope(declared.Scope.Parent, header)
	own.isInterface = true
	own.collectUnit()
	proc := own.Entries[0]
	proc.Scope = s
	proc.name = s.Unit.Name
	s.Entries = []*Procedure{proc}
	for _, sym := range own.Symbols {
		if sym.Dummy || sym.IsResult() {
			sym.Scope = s
			sym.interfaceBody = own
			s.names[sym.Name] = sym
			s.Symbols = append(s.Symbols, sym)
		}
	}
}

// declarer returns the scope whose names the declaration of sym uses.
func (sym *Symbol) declarer() *Scope {
	if sym.interfaceBody != nil {
		return sym.interfaceBody
	}
	return sym.Scope
}
