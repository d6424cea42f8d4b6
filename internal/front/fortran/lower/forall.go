package lower

import (
	"slices"

	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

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
	saved := f.saveAll(loops, mask)
	return func(body func()) {
		next := f.newTemp(ir.Int64(-1))
		loops(func() {
			f.set(next, add(ir.Get(next), one))
			f.when(saved.element([]ir.Expr{ir.Get(next)}).Re, body)
		})
	}
}

// saveAll evaluates a mask for all indices, into one vector.
func (f *function) saveAll(loops iteration, e sema.Expr) *view {
	count := f.newTemp(zero)
	loops(func() {
		n := one
		if e.Rank() > 0 {
			n = product(f.array(e).extents)
		}
		f.set(count, add(ir.Get(count), n))
	})
	to := &filler{target: f.temporary(maskType, one, []ir.Expr{ir.Get(count)}), next: zero}
	f.startCounting(to)
	loops(func() { f.appendItems(to, []sema.Expr{e}, []*array{nil}) })
	return to.target
}

func (f *function) forallStatement(stmt syntax.Stmt, loops iteration) {
	switch stmt := stmt.(type) {
	case *syntax.Forall:
		f.forall(stmt, loops)
	case *syntax.Where:
		f.where(stmt, nil, loops)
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
	if a := f.scope.Assignment(stmt); readsOthers(a.Value, a.Target) || subscriptsRead(a.Target, a.Target) {
		f.forallThroughCopy(a, loops, nil)
	} else {
		loops(func() { f.assignment(stmt) })
	}
}

// forallThroughCopy works out the values for all indices, and then stores them. mask may be nil.
func (f *function) forallThroughCopy(a sema.Assignment, loops iteration, mask *array) {
	if a.Call != nil || subscriptsRead(a.Target, a.Target) {
		sema.Refuse(f.pos, "an assignment inside forall whose subscripts or defined assignment may read what it changes")
	}
	count, size := f.newTemp(zero), f.newTemp(zero)
	loops(func() {
		target := f.view(a.Target)
		f.set(count, add(ir.Get(count), product(target.extents())))
		f.set(size, ir.Bin(ir.Max, ir.Get(size), target.size))
	})
	var saved *view
	if t := a.Target.Type(); hasDynamicSize(t) {
		saved = f.temporary(t, ir.Get(size), []ir.Expr{ir.Get(count)})
	} else {
		saved = f.temporary(t, ir.Int64(t.Size()), []ir.Expr{ir.Get(count)})
	}
	f.createElements(saved)
	f.releaseAfterwards(saved)
	// pass visits each selected element. start runs once for each trip.
	pass := func(start func(target *view) func(at, n []ir.Expr)) {
		next := f.newTemp(zero)
		loops(func() {
			target, n := f.view(a.Target), []ir.Expr{ir.Get(next)}
			visit := start(target)
			f.each(target.extents(), func(at []ir.Expr) {
				selected := yes
				if mask != nil {
					selected = mask.at(n).Re
				}
				f.when(selected, func() { visit(at, n) })
				f.set(next, add(ir.Get(next), one))
			})
		})
	}
	pass(func(*view) func(at, n []ir.Expr) {
		values := f.array(a.Value)
		return func(at, n []ir.Expr) { f.store(saved.item(n), values.at(at), initially) }
	})
	pass(func(target *view) func(at, n []ir.Expr) {
		return func(at, n []ir.Expr) { f.store(target.item(at), saved.element(n), replacing) }
	})
}
