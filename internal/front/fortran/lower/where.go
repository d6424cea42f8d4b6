package lower

import (
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

var maskType = sema.Type{Category: sema.Logical, Kind: 1}

// where lowers a WHERE. outer is the mask of the construct around it, or nil.
// Inside the loops of a FORALL, a mask is one vector for all their trips.
func (f *function) where(stmt *syntax.Where, outer *array, loops iteration) {
	pending := outer
	for _, b := range stmt.Branches {
		mask := pending
		if b.Cond != nil {
			f.pos = b.Pos
			cond := f.scope.Expr(b.Cond)
			if cond.Type().Category != sema.Logical || cond.Rank() == 0 || loops == nil && pending != nil && len(pending.extents) != cond.Rank() {
				sema.Fail(cond.Pos(), "the mask of where must be a logical array, of the same rank throughout")
			}
			if loops != nil {
				mask = f.restrict(pending, f.saveAll(loops, cond).array())
			} else if mask = f.restrict(pending, f.array(cond)); len(stmt.Branches) > 1 || !f.leavesAlone(b.Body, cond) {
				mask = f.materialize(mask).array()
			}
			pending = f.restrict(pending, mask.rearranged(mask.extents, func(at []ir.Expr) value { return number(arith.Not(mask.at(at).Re)) }))
		}
		for _, inner := range b.Body {
			f.pos = inner.Position()
			f.emit(f.block(func() { f.maskedStatement(inner, mask, loops) })...)
		}
	}
}

// leavesAlone reports whether a mask can be evaluated in the loop of the body.
func (f *function) leavesAlone(body []syntax.Stmt, mask sema.Expr) bool {
	if len(body) != 1 {
		return false
	}
	stmt, ok := body[0].(*syntax.Assign)
	return ok && !stmt.Pointer && !overlaps(f.scope.Assignment(stmt).Target, mask)
}

// restrict returns outer .and. inner, evaluating inner only where outer holds. outer may be nil.
func (f *function) restrict(outer, inner *array) *array {
	return &array{typ: maskType, extents: inner.extents, at: func(at []ir.Expr) value {
		if outer == nil {
			return number(inner.at(at).Re)
		}
		result := f.newTemp(outer.at(at).Re)
		f.when(ir.Get(result), func() { f.set(result, inner.at(at).Re) })
		return number(ir.Get(result))
	}}
}

func (f *function) maskedStatement(stmt syntax.Stmt, mask *array, loops iteration) {
	switch stmt := stmt.(type) {
	case *syntax.Where:
		f.where(stmt, mask, loops)
	case *syntax.Assign:
		if stmt.Pointer {
			sema.Fail(stmt.Pos, "a pointer assignment cannot be inside where")
		}
		if a := f.scope.Assignment(stmt); loops != nil {
			f.forallThroughCopy(a, loops, mask)
		} else {
			f.maskedAssignment(a, mask)
		}
	default:
		f.onlyContinue(stmt, "where")
	}
}

// onlyContinue fails for a statement that a WHERE or FORALL cannot hold.
func (f *function) onlyContinue(stmt syntax.Stmt, keyword string) {
	switch stmt.(type) {
	case *syntax.Continue:
	case *syntax.Bad:
		panic(sema.SyntaxFailure(stmt.Position()))
	default:
		sema.Fail(stmt.Position(), "only assignments can be inside %s", keyword)
	}
}

func (f *function) maskedAssignment(a sema.Assignment, mask *array) {
	if a.Target.Rank() != len(mask.extents) {
		sema.Fail(a.Target.Pos(), "this has rank %d, but the mask has rank %d", a.Target.Rank(), len(mask.extents))
	}
	masked := func(body func(at []ir.Expr)) {
		f.each(mask.extents, func(at []ir.Expr) { f.when(mask.at(at).Re, func() { body(at) }) })
	}
	if a.Call != nil {
		if !a.Call.IsElemental() {
			sema.Fail(a.Target.Pos(), "a defined assignment inside where must be elemental")
		}
		_, arguments := f.elementArguments(a.Call)
		masked(func(at []ir.Expr) { f.invokeProcedure(a.Call, arguments(at), nil, nil) })
		return
	}
	target := f.assignable(a.Target)
	f.masked = true
	defer func() { f.masked = false }()
	values := f.array(a.Value)
	extents := values.extents
	if overlaps(a.Target, a.Value) {
		saved := f.temporary(values.typ, values.elementSize(), mask.extents)
		f.createElements(saved)
		f.releaseAfterwards(saved)
		masked(func(at []ir.Expr) { f.store(saved.item(at), values.at(at), initially) })
		values = saved.array()
	}
	masked(func(at []ir.Expr) { f.store(target.item(at), values.at(at), replacing) })
	f.checkShapes("the left side of this assignment", target.extents(), "the mask", mask.extents)
	f.checkShapes("the right side of this assignment", extents, "the mask", mask.extents)
}
