package advice

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A side is the lower or the upper end of a range, as the sign of its direction.
type side int64

const (
	lower side = -1
	upper side = 1
)

// A ranger bounds a subscript over the loops between its statement and a site.
type ranger struct {
	*Nest
	inner []*ir.For // those loops
	outer []*ir.For // the site and the loops around it, whose indices stay
}

// rangerOf returns the ranger of a use. With no site, all loops are run through.
func (n *Nest) rangerOf(u use, site *ir.For) ranger {
	loops := n.around(u.stmt)
	if i := slices.Index(loops, site); i >= 0 {
		return ranger{n, loops[:i], loops[i:]}
	}
	return ranger{n, loops, nil}
}

func loopOver(loops []*ir.For, v *ir.Var) *ir.For {
	if i := slices.IndexFunc(loops, func(f *ir.For) bool { return f.Var == v }); i >= 0 {
		return loops[i]
	}
	return nil
}

// limit returns the index of a loop at one end.
func limit(f *ir.For, end side) ir.Expr {
	if step, _ := ir.IntValue(f.Step); (step < 0) == (end == upper) {
		return f.Lo
	}
	return f.Hi
}

// signOf returns the sign of p if all sizes are large, and whether it has one.
func signOf(p poly.Poly) (side, bool) {
	constant, terms := p.SplitConst()
	isNegative := func(t poly.Term) bool { return t.Coef < 0 }
	switch {
	case len(terms) == 0 && constant < 0, len(terms) > 0 && !slices.ContainsFunc(terms, func(t poly.Term) bool { return t.Coef > 0 }):
		return lower, true
	case !slices.ContainsFunc(terms, isNegative):
		return upper, true
	}
	return 0, false
}

// furthest returns that of some values which lies furthest to one side.
func furthest(values []poly.Poly, end side) (poly.Poly, bool) {
	best := values[0]
	for _, p := range values[1:] {
		sign, isOrdered := signOf(p.Sub(best))
		if !isOrdered {
			return nil, false
		}
		if sign == end {
			best = p
		}
	}
	return best, true
}

// bound returns one end of the values of e, in terms of what the site knows.
func (r ranger) bound(e ir.Expr, end side, depth int) (poly.Poly, bool) {
	if e == nil || depth > maxDepth {
		return nil, false
	}
	p := r.table.Of(e, nil)
	for range maxDepth * maxDepth {
		var varying poly.Atom
		if !p.Has(func(x poly.Atom) bool { varying = x; return r.varies(r.table.ExprOf(x)) }) {
			return p, true
		}
		factor, _ := p.Split(varying)
		sign, hasSign := signOf(factor)
		value, isBounded := r.boundAtom(r.table.ExprOf(varying), end*sign, depth+1)
		if !hasSign || !isBounded {
			break
		}
		p = p.Substitute(varying, value)
	}
	return nil, false
}

// varies reports whether an atom may change during one iteration of the site, or cannot be written in a clause.
func (r ranger) varies(e ir.Expr) bool {
	v := ir.VarOf(e)
	if v == nil {
		load, isLoad := e.(*ir.Load)
		return !isLoad || len(load.Ref.Index) > 0 || r.values[load.Ref.Var] != nil
	}
	return r.values[v] != nil && loopOver(r.outer, v) == nil
}

func (r ranger) boundAtom(e ir.Expr, end side, depth int) (poly.Poly, bool) {
	if binary, ok := e.(*ir.Binary); ok && (binary.Op == ir.Min || binary.Op == ir.Max) {
		return r.boundClamped(binary, end, depth)
	}
	v := ir.VarOf(e)
	if v == nil {
		return nil, false
	}
	if f := loopOver(r.inner, v); f != nil {
		return r.bound(limit(f, end), end, depth)
	}
	var ends []poly.Poly
	for _, value := range r.values[v] {
		p, isBounded := r.bound(value, end, depth)
		if !isBounded {
			return nil, false
		}
		ends = append(ends, p)
	}
	return furthest(ends, end)
}

// boundClamped bounds a subscript that is kept within an edge, as in min(k+1, n). Where
// k runs to n, that lies from k to k+1.
func (r ranger) boundClamped(e *ir.Binary, end side, depth int) (poly.Poly, bool) {
	clamps := upper
	if e.Op == ir.Max {
		clamps = lower
	}
	whole := ranger{Nest: r.Nest, inner: slices.Concat(r.inner, r.outer)}
	for _, pair := range [][2]ir.Expr{{e.X, e.Y}, {e.Y, e.X}} {
		value, isBounded := r.bound(pair[0], end, depth)
		extreme, hasExtreme := whole.bound(pair[0], clamps, depth)
		edge, hasEdge := whole.bound(pair[1], -clamps, depth)
		excess, isConst := extreme.Sub(edge).Value()
		if !isBounded || !hasExtreme || !hasEdge || !isConst || r.table.Of(pair[0], nil).Equal(extreme) {
			continue
		}
		if end != clamps && excess*int64(clamps) > 0 {
			value = value.Sub(poly.Const(excess))
		}
		return value, true
	}
	return nil, false
}

// A span is the subscripts that some uses take in one dimension.
type span struct{ lo, hi poly.Poly }

func (n *Nest) spanOf(uses []use, dim int, site *ir.For) (span, bool) {
	var lows, highs []poly.Poly
	for _, u := range uses {
		if dim >= len(u.ref.Index) {
			return span{}, false
		}
		r := n.rangerOf(u, site)
		low, hasLow := r.bound(u.ref.Index[dim].Sub, lower, 0)
		high, hasHigh := r.bound(u.ref.Index[dim].Sub, upper, 0)
		if !hasLow || !hasHigh {
			return span{}, false
		}
		lows = append(lows, low)
		highs = append(highs, high)
	}
	if len(uses) == 0 {
		return span{}, false
	}
	low, hasLow := furthest(lows, lower)
	high, hasHigh := furthest(highs, upper)
	return span{low, high}, hasLow && hasHigh
}

func (n *Nest) indexAtom(f *ir.For) poly.Atom { return n.table.Atom(ir.Get(f.Var)) }

// followsIndex reports whether all of some uses have one multiple of a loop's index, plus a
// constant offset, as their subscript. A tile of that loop then cuts the dimension.
func (n *Nest) followsIndex(uses []use, dim int, f *ir.For) bool {
	first := n.table.Of(uses[0].ref.Index[dim].Sub, nil)
	factor, rest := first.Split(n.indexAtom(f))
	if _, isConst := factor.Value(); len(factor) == 0 || !isConst {
		return false
	}
	r := n.rangerOf(uses[0], f)
	return !rest.Has(func(x poly.Atom) bool { return r.varies(n.table.ExprOf(x)) }) && !slices.ContainsFunc(uses, func(u use) bool {
		_, isConst := n.table.Of(u.ref.Index[dim].Sub, nil).Sub(first).Value()
		return !isConst
	})
}

// sectionOf returns an item for the elements that one iteration of site uses. It leaves whole
// the dimensions that it cannot bound, and those that a tile of cutter cuts, if that is not nil.
func (n *Nest) sectionOf(a *array, site, cutter *ir.For, s *sizes) (ir.Item, bool) {
	item := ir.Item{Var: a.v}
	var texts []string
	isDisjoint := false
	for dim := range a.uses[0].ref.Index {
		held, isBounded := n.spanOf(a.uses, dim, site)
		limits, text, isSpelt := n.rangeOf(a, dim, held, s)
		if !isBounded || !isSpelt || cutter != nil && n.followsIndex(a.uses, dim, cutter) {
			limits, text = ir.Range{}, "*"
		} else {
			isDisjoint = isDisjoint || n.movesOn(held, site)
		}
		item.Section = append(item.Section, limits)
		texts = append(texts, text)
	}
	item.Text = (&ir.Ref{Var: a.v}).Spell(n.fn.Language, texts)
	return item, item.Mentions(site.Var) && (isDisjoint || !a.isWritten)
}

// movesOn reports whether the spans of two iterations of a loop never overlap.
func (n *Nest) movesOn(held span, f *ir.For) bool {
	step, _ := ir.IntValue(f.Step)
	stride, _ := held.lo.Split(n.indexAtom(f))
	stride = stride.Scale(step)
	sign, hasSign := signOf(stride)
	gap, isConst := stride.Scale(int64(sign)).Sub(held.hi.Sub(held.lo)).Value()
	return hasSign && isConst && gap > 0
}

// rangeOf writes a span as a range of a section. In Fortran it keeps that within the array.
func (n *Nest) rangeOf(a *array, dim int, held span, s *sizes) (limits ir.Range, text string, ok bool) {
	limits = ir.Range{Lo: n.table.Expr(held.lo), Hi: n.table.Expr(held.hi), Single: held.lo.Equal(held.hi)}
	lo, hasLo := n.spell(held.lo)
	hi, hasHi := n.spell(held.hi)
	switch {
	case !hasLo || !hasHi:
		return limits, "", false
	case limits.Single:
		return limits, lo, true
	case n.fn.Language == ir.C:
		length, _ := n.spell(held.hi.Sub(held.lo).Add(poly.Const(1)))
		return limits, lo + ":" + length, true
	}
	declared := a.v.Dims[dim]
	reached, isBounded := n.spanOf(a.uses, dim, nil)
	exceeds := func(x, y ir.Expr) bool {
		difference, _ := s.value(ir.Bin(ir.Sub, x, y))
		return !isBounded || difference > 0
	}
	if exceeds(declared.Lower, n.table.Expr(reached.lo)) {
		limits.Lo = ir.Bin(ir.Max, limits.Lo, declared.Lower)
		lo = fmt.Sprintf("max(%s,lbound(%s,%d))", lo, a.v.Name, dim+1)
	}
	if declared.Extent != nil && exceeds(n.table.Expr(reached.hi), declared.Upper()) {
		limits.Hi = ir.Bin(ir.Min, limits.Hi, declared.Upper())
		hi = fmt.Sprintf("min(%s,ubound(%s,%d))", hi, a.v.Name, dim+1)
	}
	return limits, lo + ":" + hi, true
}

// dimensionOf returns the hint that gives the shape of what a C pointer leads to.
func (n *Nest) dimensionOf(a *array, spread *ir.For) (ir.Item, bool) {
	uses := slices.DeleteFunc(slices.Clone(a.uses), func(u use) bool { return n.weight[u.stmt] < 1 })
	if len(uses) == 0 {
		uses = a.uses
	}
	reached, isBounded := n.spanOf(uses, 0, n.parent[spread])
	extent, isSpelt := n.spell(reached.hi.Add(poly.Const(1)))
	section := []ir.Range{{Lo: ir.Int64(0), Hi: n.table.Expr(reached.hi)}}
	return ir.Item{Var: a.v, Text: a.v.Name + "(" + extent + ")", Section: section}, isBounded && isSpelt
}

// spell writes p in the user's names, if it has them.
func (n *Nest) spell(p poly.Poly) (text string, hasNames bool) {
	hasNames = true
	text = p.Spell(func(x poly.Atom) string {
		load, isLoad := n.table.ExprOf(x).(*ir.Load)
		if !isLoad || load.Ref.Name() == "" || load.Ref.Var != nil && (load.Ref.Var.Role == ir.Temporary || load.Ref.Var.Type.Kind == ir.Descriptor) {
			hasNames = false
			return ""
		}
		return load.Ref.Spell(n.fn.Language, nil)
	})
	return text, hasNames
}
