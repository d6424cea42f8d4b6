package lower

import (
	"slices"

	"swsim/internal/fortran/arith"
	"swsim/internal/fortran/sema"
	"swsim/internal/fortran/syntax"
	"swsim/internal/ir"
)

var maskType = sema.Type{Category: sema.Logical, Kind: 1}

// where lowers a WHERE. outer is the mask of the construct around it, or nil.
func (f *function) where(stmt *syntax.Where, outer *array) {
	pending := outer
	for _, b := range stmt.Branches {
		mask := pending
		if b.Cond != nil {
			f.pos = b.Pos
			cond := f.scope.Expr(b.Cond)
			if cond.Type().Category != sema.Logical || cond.Rank() == 0 || pending != nil && len(pending.extents) != cond.Rank() {
				sema.Fail(cond.Pos(), "the mask of where must be a logical array, of the same rank throughout")
			}
			mask = f.restrict(pending, f.array(cond))
			if len(stmt.Branches) > 1 || !f.leavesAlone(b.Body, cond) {
				mask = f.materialize(mask).array()
			}
			pending = f.restrict(pending, mask.rearranged(mask.extents, func(at []ir.Expr) value { return number(arith.Not(mask.at(at).Re)) }))
		}
		for _, inner := range b.Body {
			f.pos = inner.Position()
			f.emit(f.block(func() { f.maskedStatement(inner, mask) })...)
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

func (f *function) maskedStatement(stmt syntax.Stmt, mask *array) {
	switch stmt := stmt.(type) {
	case *syntax.Where:
		f.where(stmt, mask)
	case *syntax.Assign:
		if stmt.Pointer {
			sema.Fail(stmt.Pos, "a pointer assignment cannot be inside where")
		}
		f.maskedAssignment(f.scope.Assignment(stmt), mask)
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
	target, values := f.assignable(a.Target), f.array(a.Value)
	if overlaps(a.Target, a.Value) {
		saved := f.temporary(values.typ, values.elementSize(), mask.extents)
		f.createElements(saved)
		f.releaseAfterwards(saved)
		masked(func(at []ir.Expr) { f.store(saved.item(at), values.at(at), initially) })
		values = saved.array()
	}
	masked(func(at []ir.Expr) { f.store(target.item(at), values.at(at), replacing) })
}

// forall lowers a FORALL inside the loops of outer. Each statement is finished
// for all indices before the next starts.
func (f *function) forall(stmt *syntax.Forall, outer iteration) {
	inner := f.scope.Nested()
	own := f.forallHeader(stmt, inner, f.foralls == 0)
	f.foralls++
	defer func() { f.foralls-- }()
	loops := iteration(func(body func()) { outer(func() { own(body) }) })
	f.within(inner, func() {
		if stmt.Mask != nil {
			loops = f.forallMask(stmt, loops)
		}
		for _, s := range stmt.Body {
			f.pos = s.Position()
			f.emit(f.block(func() { f.forallStatement(s, loops) })...)
		}
	})
}

// forallTargets returns what the assignments in a body change.
func (f *function) forallTargets(body []syntax.Stmt) (roots []sema.Expr) {
	for _, stmt := range body {
		if assign, ok := stmt.(*syntax.Assign); ok {
			roots = append(roots, f.scope.Pointer(sema.LeadingName(assign.Target)))
		}
		for _, nested := range sema.Bodies(stmt) {
			roots = append(roots, f.forallTargets(nested)...)
		}
	}
	return roots
}

func (f *function) forallMask(stmt *syntax.Forall, loops iteration) iteration {
	mask := f.scope.Typed(stmt.Mask, sema.Logical)
	if !slices.ContainsFunc(f.forallTargets(stmt.Body), func(target sema.Expr) bool { return reads(mask, target) || readsOthers(mask, target) }) {
		return func(body func()) { loops(func() { f.when(f.scalar(mask).Re, body) }) }
	}
	saved := f.saveAll(loops, mask, ir.Int64(mask.Type().Size()))
	return func(body func()) {
		next := f.newTemp(ir.Int64(-1))
		loops(func() {
			f.set(next, add(ir.Get(next), one))
			f.when(saved.element([]ir.Expr{ir.Get(next)}).Re, body)
		})
	}
}

// saveAll evaluates e for all indices, into a vector of elements of the given size.
func (f *function) saveAll(loops iteration, e sema.Expr, size ir.Expr) *view {
	count := f.newTemp(zero)
	loops(func() {
		n := one
		if e.Rank() > 0 {
			n = product(f.array(e).extents)
		}
		f.set(count, add(ir.Get(count), n))
	})
	to := &filler{target: f.temporary(e.Type(), size, []ir.Expr{ir.Get(count)}), next: zero}
	f.startCounting(to)
	loops(func() { f.appendItems(to, []sema.Expr{e}, []*array{nil}) })
	f.releaseAfterwards(to.target)
	return to.target
}

func (f *function) forallStatement(stmt syntax.Stmt, loops iteration) {
	switch stmt := stmt.(type) {
	case *syntax.Forall:
		f.forall(stmt, loops)
	case *syntax.Where:
		f.checkForallWhere(stmt)
		loops(func() { f.where(stmt, nil) })
	case *syntax.Assign:
		f.forallAssignment(stmt, loops)
	default:
		f.onlyContinue(stmt, "forall")
	}
}

func (f *function) forallAssignment(stmt *syntax.Assign, loops iteration) {
	if stmt.Pointer {
		if root := sema.Root(f.scope.Pointer(stmt.Value)); root != nil && root == f.scope.Lookup(syntax.String(sema.LeadingName(stmt.Target))) {
			sema.Refuse(stmt.Pos, "a pointer assignment inside forall that reads the variable which it changes")
		}
		loops(func() { f.assignment(stmt) })
		return
	}
	switch a := f.scope.Assignment(stmt); {
	case subscriptsRead(a.Target, a.Target) || a.Call != nil && readsOthers(a.Value, a.Target):
		sema.Refuse(stmt.Pos, "an assignment inside forall whose subscripts or defined assignment read what it changes")
	case readsOthers(a.Value, a.Target):
		f.forallThroughCopy(a, loops)
	default:
		loops(func() { f.assignment(stmt) })
	}
}

// readsOthers reports whether e may read elements of target's variable other than target itself.
func readsOthers(e, target sema.Expr) bool {
	if e == nil {
		return false
	}
	if _, isCall := e.(*sema.Call); isCall && visibleToCallees(target) {
		return true
	}
	if sema.Root(e) == nil {
		return slices.ContainsFunc(sema.Operands(e), func(x sema.Expr) bool { return readsOthers(x, target) })
	}
	if _, isSubstring := e.(*sema.Substring); !isSubstring && sema.Describe(e) == sema.Describe(target) {
		return false
	}
	return reads(e, target)
}

// checkForallWhere refuses a WHERE whose trips through a FORALL may affect each other.
func (f *function) checkForallWhere(stmt *syntax.Where) {
	var targets, inputs []sema.Expr
	var visit func(*syntax.Where)
	visit = func(w *syntax.Where) {
		for _, b := range w.Branches {
			if b.Cond != nil {
				inputs = append(inputs, f.scope.Expr(b.Cond))
			}
			for _, inner := range b.Body {
				if assign, ok := inner.(*syntax.Assign); ok && !assign.Pointer {
					a := f.scope.Assignment(assign)
					targets, inputs = append(targets, a.Target), append(inputs, a.Value)
				} else if nested, ok := inner.(*syntax.Where); ok {
					visit(nested)
				}
			}
		}
	}
	visit(stmt)
	for _, target := range targets {
		if slices.ContainsFunc(inputs, func(e sema.Expr) bool { return readsOthers(e, target) }) {
			sema.Refuse(stmt.Pos, "a where inside forall that reads other elements of what it assigns")
		}
	}
}

func (f *function) forallThroughCopy(a sema.Assignment, loops iteration) {
	size := ir.Expr(ir.Int64(a.Value.Type().Size()))
	if a.Value.Type().Size() == sema.Unknown {
		longest := f.newTemp(zero)
		loops(func() { f.set(longest, ir.Bin(ir.Max, ir.Get(longest), f.array(a.Value).elementSize())) })
		size = ir.Get(longest)
	}
	saved, next := f.saveAll(loops, a.Value, size), f.newTemp(zero)
	loops(func() {
		target := f.view(a.Target)
		step := func() { f.set(next, add(ir.Get(next), one)) }
		f.each(target.extents(), func(at []ir.Expr) {
			if f.store(target.item(at), saved.element([]ir.Expr{ir.Get(next)}), replacing); a.Value.Rank() > 0 {
				step()
			}
		})
		if a.Value.Rank() == 0 {
			step()
		}
	})
}
