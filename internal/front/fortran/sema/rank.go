package sema

import "swsim/internal/front/fortran/syntax"

// HasAssumedRank reports whether e is an assumed-rank array. Its Rank is then 0,
// and only inquiries, SELECT RANK and assumed-rank dummies take it.
func HasAssumedRank(e Expr) bool {
	v, ok := e.(*Variable)
	return ok && v.Symbol.Form == AssumedRank
}

// AssociateRank declares a name for an assumed-rank selector, seen as having a rank and a form.
func (s *Scope) AssociateRank(name *syntax.Name, selector Expr, rank int, form ArrayForm) *Symbol {
	dummy := Root(selector)
	sym := s.Associate(name, &Variable{node{selector.Pos(), selector.Type(), unknownShape(rank)}, dummy}, selector.Type())
	sym.Form = form
	sym.LengthForm = dummy.LengthForm
	sym.Attrs = dummy.Attrs & (syntax.Allocatable | syntax.Pointer | syntax.Contiguous)
	return sym
}

// inquireAnyRank types the inquiries that need the rank of an assumed-rank array, and reports whether e is one.
func (e *Intrinsic) inquireAnyRank() bool {
	switch e.Name {
	case "shape", "lbound", "ubound":
		e.Args = append(e.Args, nil)[:2]
		if e.Args[1] == nil {
			e.shape = Shape{Unknown}
		}
	case "associated":
		if e.Args[1] != nil {
			Refuse(e.pos, "associated of an assumed-rank pointer and a target")
		}
		return false
	case "rank", "size", "sizeof", "is_contiguous":
	default:
		return false
	}
	return true
}
