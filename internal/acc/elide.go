package acc

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// An elision is the proof that a region's copy clauses can be left out without
// anyone being able to tell. What only the run can show is left to the host.
type elision struct {
	conditions []ir.Expr // that must hold on entry
	ldm        ir.Expr   // bytes that must fit
}

type elider struct {
	*piecePlanner
	elision
	failed bool
}

// proveElision returns nil unless every piece is known to be harmless.
func (p *piecePlanner) proveElision() *elision {
	e := &elider{piecePlanner: p, elision: elision{ldm: zero}}
	for _, piece := range p.Pieces {
		e.ldm = add(e.ldm, e.size(piece))
		if piece.Clause == directive.Local || e.splitsCopies(piece) || !e.isHarmless(piece) {
			return nil
		}
	}
	e.addStack()
	if e.failed {
		return nil
	}
	return &e.elision
}

// splitsCopies reports whether a callee may use the original of a piece that is assigned.
func (e *elider) splitsCopies(piece *Piece) bool {
	return piece.Assigned != nil && e.calleeTouches(piece.Item.Var)
}

// entryValue returns x for the host to compute, and fails the proof if it cannot.
func (e *elider) entryValue(x ir.Expr) ir.Expr {
	x = e.table.Expr(e.polyOf(e.siteOf(e.Directive, false), x))
	e.failed = e.failed || !e.onEntry(x)
	return early(x)
}

func (e *elider) require(op ir.Op, x, y ir.Expr) {
	e.conditions = append(e.conditions, ir.Bin(op, e.entryValue(subtract(x, y)), zero))
}

func (e *elider) size(piece *Piece) ir.Expr {
	const alignment = 32
	size := ir.Expr(ir.Int64(piece.Elem.Size))
	for _, d := range piece.Dims {
		count := ir.Expr(ir.Int64(d.Count))
		switch {
		case d.Count > 0:
		case d.Cut != nil:
			loop := e.loopAt[d.Cut]
			tile, step := e.entryValue(loop.Tiles[slices.Index(loop.Nest, d.Cut)]), e.entryValue(d.Cut.Step)
			count = add(multiply(multiply(tile, absolute(step)), ir.Int64(d.Scale)), ir.Int64(d.Halo))
		default:
			count = ir.Bin(ir.Max, e.entryValue(add(subtract(d.Held.Hi, d.Held.Lo), one)), zero)
		}
		size = multiply(size, count)
	}
	return add(size, ir.Int64(alignment))
}

// addStack adds what else takes LDM, since the buffers may be what crowds it out.
func (e *elider) addStack() {
	for _, v := range e.Variables {
		if v.Class > ReadOnly && (v.Clause == directive.Local || e.declaredInside(v.Var)) {
			_, size, _ := byteRange(v.Named())
			e.ldm = add(e.ldm, add(e.entryValue(size), ir.Int64(frameOverhead)))
		}
	}
	bodies := slices.Clone(e.body())
	for _, callee := range e.callees {
		e.failed = e.failed || slices.Contains(e.calleesOf(callee.Body), callee)
		bodies, e.ldm = append(bodies, callee.Body...), add(e.ldm, ir.Int64(frameSize(callee)))
	}
	ir.Walk(bodies, func(s ir.Stmt) bool {
		alloca, ok := s.(*ir.Alloca)
		e.failed = e.failed || ok && alloca.Space != ir.Private
		return true
	})
}

func (e *elider) isHarmless(piece *Piece) bool {
	for _, d := range piece.Dims {
		e.requireCovered(d)
	}
	uses, _ := e.usesOf(piece.Item.Var, *ir.Blocks(piece.Site)[0])
	if slices.ContainsFunc(uses, e.mayBeStale) {
		return false
	}
	if piece.SizeOnly || piece.Assigned == nil && piece.Fetches {
		return true
	}
	return piece.Stores && !piece.Escapes && e.writesBackApart(piece) && (piece.Fetches || e.isAssignedFirst(piece, uses))
}

// requireCovered makes sure that a section is no obstacle to any access.
func (e *elider) requireCovered(d PieceDim) {
	lo, hi := d.Limits.Lo, d.Limits.Hi
	switch {
	case lo == nil && hi == nil:
	case d.Cut != nil:
		for _, index := range []ir.Expr{d.Cut.Lo, d.Cut.Hi} {
			at := func(subscript ir.Expr) ir.Expr {
				return e.table.Expr(e.table.Of(subscript, nil).Substitute(e.atomOf(d.Cut), e.table.Of(index, nil)))
			}
			if lo != nil {
				e.require(ir.Ge, at(d.Held.Lo), lo)
			}
			if hi != nil {
				e.require(ir.Le, at(d.Held.Hi), hi)
			}
		}
	case d.Extent == nil:
		e.failed = true
	default:
		e.require(ir.Eq, d.Held.Lo, d.Lower)
		e.require(ir.Eq, d.Held.Hi, d.Upper())
	}
}

// isFilled reports whether isAssignedFirst holds for all inputs.
func (p *piecePlanner) isFilled(piece *Piece) bool {
	uses, _ := p.usesOf(piece.Item.Var, *ir.Blocks(piece.Site)[0])
	if len(uses) == 0 || piece.SizeOnly || piece.Escapes || p.hostFacts == nil || slices.ContainsFunc(uses, p.mayBeStale) {
		return false
	}
	e := &elider{piecePlanner: p}
	return e.isAssignedFirst(piece, uses) && !slices.ContainsFunc(e.conditions, func(condition ir.Expr) bool {
		holds, _ := ir.IntValue(condition)
		return holds == 0
	})
}

// isAssignedFirst reports whether the first use of a copyout piece is a statement
// that fills all of it, ahead of every other use.
func (e *elider) isAssignedFirst(piece *Piece, uses []*access) bool {
	at := e.siteOf(piece.Site, piece.EachIteration)
	body := *ir.Blocks(piece.Site)[0]
	if len(at.cutters) > 0 {
		body = at.cutters[len(at.cutters)-1].Body
	}
	first := uses[0]
	around, certain := loopsTo(body, first.stmt)
	if !certain || !e.fillsElement(first, piece, uses) {
		return false
	}
	for i, d := range piece.Dims {
		value := e.polyOf(at, first.ref.Index[i].Sub)
		var driver *ir.For
		if d.Cut != nil {
			step, _ := ir.IntValue(d.Cut.Step)
			if d.Count != 1 && (d.Halo > 0 || d.Scale*max(step, -step) != 1) {
				return false
			}
		} else if !e.isKnown(at, value) || d.Count != 1 {
			driver = e.driverOf(at, around, value, d)
			if driver == nil {
				return false
			}
			around = slices.DeleteFunc(around, func(f *ir.For) bool { return f == driver })
		}
		if slices.ContainsFunc(uses, func(a *access) bool {
			return !e.polyOf(at, a.ref.Index[i].Sub).Equal(value) && (driver == nil || e.encloses(driver, a.stmt))
		}) {
			return false
		}
	}
	return len(around) == 0
}

// fillsElement reports whether the statement of first assigns a whole element.
// A complex one takes two.
func (e *elider) fillsElement(first *access, piece *Piece, uses []*access) bool {
	if _, isCall := first.stmt.(*ir.Call); isCall || !first.writes || first.ref.Offset != 0 || len(first.ref.Index) != len(piece.Dims) {
		return false
	}
	if first.size == piece.Elem.Size {
		return true
	}
	return len(uses) > 1 && uses[1].writes && uses[1].stmt.Position() == first.stmt.Position() && 2*first.size == piece.Elem.Size &&
		poly.Key(&ir.Addr{Ref: uses[1].ref}) == poly.Key(&ir.Addr{Ref: first.ref.Part(first.size, first.ref.Scalar)})
}

// driverOf returns the loop that takes a subscript over all of a dimension.
func (e *elider) driverOf(at *site, around []*ir.For, value poly.Poly, d PieceDim) *ir.For {
	for _, f := range around {
		coef, rest := value.Split(e.atomOf(f))
		scale, _ := coef.Value()
		header := e.headerAt(at, f)
		step, isConst := header.ConstStep()
		isDense := isConst && len(coef) == 1 && (scale*step == 1 || scale*step == -1)
		if !isDense || !e.isKnown(at, rest) {
			continue
		}
		first, last := header.Limits()
		if scale < 0 {
			first, last = last, first
		}
		e.require(ir.Le, e.table.Expr(value.Substitute(e.atomOf(f), first)), d.Held.Lo)
		e.require(ir.Ge, e.table.Expr(value.Substitute(e.atomOf(f), last)), d.Held.Hi)
		return f
	}
	return nil
}

// loopsTo returns the loops of body that enclose target, and whether nothing but
// their trip counts can keep it from running.
func loopsTo(body []ir.Stmt, target ir.Stmt) (around []*ir.For, certain bool) {
	for i, s := range body {
		if s == target {
			return nil, true
		}
		f, isFor := s.(*ir.For)
		if _, isDirective := s.(*ir.Directive); isFor || isDirective {
			inner := *ir.Blocks(s)[0]
			around, certain = loopsTo(inner, target)
			if certain && isFor {
				return append(around, f), !loops.Leaves(inner)
			} else if certain {
				return around, true
			}
		}
		if loops.Leaves(body[i : i+1]) {
			break
		}
	}
	return nil, false
}

// frameOverhead covers the padding of a frame, and what it holds beside variables.
const frameOverhead = 256

// frameSize returns the most LDM that a call of f takes, but for arrays that are sized at run time.
func frameSize(f *ir.Func) int64 {
	total := int64(frameOverhead)
	for _, v := range f.Vars {
		if size, _ := v.ConstSize(); v.Storage == ir.Auto {
			total += size
		}
	}
	return total
}
