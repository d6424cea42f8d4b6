package lower

import (
	"cmp"
	"math"
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A caseRange is one value or range of a CASE. A nil limit is open.
type caseRange struct {
	pos    source.Pos
	lo, hi *sema.Const
	to     *ir.Label
}

func (f *function) selectCase(stmt *syntax.SelectCase, c *construct) {
	starts := make([]*ir.Label, len(stmt.Cases))
	otherwise := c.exit
	for i, k := range stmt.Cases {
		if starts[i] = (&ir.Label{At: ir.At{Pos: k.Pos}, Name: "case"}); k.Values == nil {
			otherwise = starts[i]
		}
	}
	dispatches := f.guard(func() {
		selector := f.scope.Expr(stmt.Value)
		category := selector.Type().Category
		if selector.Rank() > 0 || category != sema.Integer && category != sema.Logical && category != sema.Character {
			sema.Fail(selector.Pos(), "select case needs a scalar integer, logical or string")
		}
		var ranges []caseRange
		for i, k := range stmt.Cases {
			for _, written := range k.Values {
				ranges = append(ranges, f.caseRange(written, category, starts[i]))
			}
		}
		if category == sema.Character {
			f.switchOnString(selector, ranges, otherwise)
		} else {
			f.emit(&ir.Switch{At: f.at(), Value: f.settle(func() ir.Expr { return f.index(selector) }), Cases: integerCases(ranges), Default: otherwise})
		}
	})
	for i, k := range stmt.Cases {
		f.emit(starts[i])
		if f.statements(k.Body); dispatches && i+1 < len(starts) {
			f.jump(c.exit)
		}
	}
}

func (f *function) caseRange(written syntax.Expr, category sema.Category, to *ir.Label) caseRange {
	limit := func(e syntax.Expr) *sema.Const {
		if e == nil {
			return nil
		}
		c := f.scope.Constant(e)
		if c.Type().Category != category || c.Rank() > 0 {
			sema.Fail(e.Position(), "this case must be a scalar %s, like the value that is selected", category)
		}
		return c
	}
	if r, ok := written.(*syntax.Range); ok {
		return caseRange{r.Pos, limit(r.Lo), limit(r.Hi), to}
	}
	c := limit(written)
	return caseRange{written.Position(), c, c, to}
}

func integerCases(ranges []caseRange) []ir.Case {
	var cases []ir.Case
	places := map[ir.Case]source.Pos{}
	for _, r := range ranges {
		k := ir.Case{Lo: math.MinInt64, Hi: math.MaxInt64, To: r.to}
		if r.lo != nil {
			k.Lo = r.lo.Int
		}
		if r.hi != nil {
			k.Hi = r.hi.Int
		}
		if k.Lo <= k.Hi {
			cases, places[k] = append(cases, k), r.pos
		}
	}
	slices.SortStableFunc(cases, func(a, b ir.Case) int { return cmp.Compare(a.Lo, b.Lo) })
	for i := 1; i < len(cases); i++ {
		if cases[i].Lo <= cases[i-1].Hi {
			sema.Fail(places[cases[i]], "this case overlaps the one at line %d", places[cases[i-1]].Line)
		}
	}
	return cases
}

func (f *function) switchOnString(selector sema.Expr, ranges []caseRange, otherwise *ir.Label) {
	stmt := &ir.Switch{At: f.at(), Default: otherwise}
	stmt.Value = f.settle(func() ir.Expr {
		x, chosen := f.scalar(selector), f.newTemp(zero)
		for i, r := range ranges {
			test := func(op syntax.Op, limit *sema.Const) ir.Expr {
				if limit == nil {
					return yes
				}
				return f.compareStrings(op, x, f.scalar(limit))
			}
			n := int64(i + 1)
			stmt.Cases = append(stmt.Cases, ir.Case{Lo: n, Hi: n, To: r.to})
			if r.lo == r.hi {
				f.when(test(syntax.Eq, r.lo), func() { f.set(chosen, ir.Int64(n)) })
			} else {
				f.when(both(test(syntax.Ge, r.lo), test(syntax.Le, r.hi)), func() { f.set(chosen, ir.Int64(n)) })
			}
		}
		return ir.Get(chosen)
	})
	f.emit(stmt)
}

// A typeGuard is a block of SELECT TYPE. The one with the highest priority that matches runs.
type typeGuard struct {
	syntax.Guard
	typ      sema.Type
	priority int
}

func (f *function) selectType(stmt *syntax.SelectType) {
	name := stmt.Alias
	if name == nil {
		name, _ = stmt.Value.(*syntax.Name)
	}
	f.emit(f.block(func() {
		var selector sema.Expr
		var object *view
		var guards []typeGuard
		failure := f.guardKeeping(func() {
			if selector = f.scope.Expr(stmt.Value); !selector.Type().Class || name == nil {
				sema.Fail(selector.Pos(), "select type needs a polymorphic value, and a name for it")
			}
			guards, object = f.typeGuards(stmt, selector.Type()), f.selected(selector)
		})
		if failure == nil {
			f.guardChain(guards, name, selector, object)
			return
		}
		f.spoiledChoices(name, failure, stmt)
	})...)
}

// spoiledChoices lowers the blocks of a SELECT whose selector, which may have a name, is faulty.
func (f *function) spoiledChoices(name *syntax.Name, failure *sema.Failure, stmt syntax.Stmt) {
	inner := f.scope.Nested()
	if name != nil {
		inner.Poison(name.Name, name.Pos, failure)
	}
	for _, body := range sema.Bodies(stmt) {
		f.within(inner, func() { f.statements(body) })
	}
}

func (f *function) typeGuards(stmt *syntax.SelectType, declared sema.Type) []typeGuard {
	var guards []typeGuard
	for _, written := range stmt.Guards {
		g := typeGuard{Guard: written, typ: declared}
		if written.Type != nil {
			if g.typ = f.scope.TypeSpec(written.Type).Type; !declared.Accepts(g.typ) {
				sema.Fail(written.Type.Pos, "%s is not an extension of %s", g.typ, declared.Declared())
			}
			f.typeTag(g.typ)
			for d := g.typ.Derived; d != nil; d = d.Parent() {
				g.priority++
			}
			if !g.typ.Class {
				g.priority = math.MaxInt
			}
		}
		guards = append(guards, g)
	}
	slices.SortStableFunc(guards, func(a, b typeGuard) int { return cmp.Compare(b.priority, a.priority) })
	return guards
}

func (f *function) guardChain(guards []typeGuard, name *syntax.Name, selector sema.Expr, object *view) {
	if len(guards) == 0 {
		return
	}
	g, matches, narrowed := guards[0], yes, *object
	switch narrowed.typ = g.typ; {
	case !g.typ.Class:
		if matches, narrowed.tag = equal(object.tag, f.typeTag(g.typ)), nil; !hasDynamicSize(g.typ) {
			narrowed.size = ir.Int64(g.typ.Size())
		}
	case g.Type != nil:
		matches = f.extends(object.tag, f.typeTag(g.typ))
	}
	inner := f.scope.Nested()
	f.views[inner.Associate(name, selector, g.typ)] = &narrowed
	f.emit(&ir.If{
		At: f.at(), Cond: matches,
		Then: f.block(func() { f.within(inner, func() { f.statements(g.Body) }) }),
		Else: f.block(func() { f.guardChain(guards[1:], name, selector, object) }),
	})
}
