package acc

import (
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/analysis/reach"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// dependences returns the analysis of the function. It is made at most once, and
// only for a loop that needs a proof.
func (h *host) dependences() *depend.Analysis {
	if h.analysis == nil {
		h.analysis = depend.Analyze(h.fn, depend.Options{Effects: h.effects})
	}
	return h.analysis
}

func needsProof(d *ir.Directive) bool {
	return (hasClause(d, directive.Auto) || d.Kind == directive.KernelsLoop) && !hasClause(d, directive.Independent)
}

// objection returns why the loops of nest are not proved independent, or "".
// Their clauses are those of the given directives. If aliases are ruled out
// otherwise, different names count as different memory.
func (h *host) objection(nest []*ir.For, aliasesRuledOut bool, directives ...*ir.Directive) string {
	named := map[*ir.Var]bool{}
	for _, d := range directives {
		for _, item := range itemsOf(d, directive.Private, directive.Local, directive.FirstPrivate, directive.Reduction) {
			named[item.Var] = true
		}
	}
	for _, d := range ir.Directives(nest[0].Body) {
		for _, item := range itemsOf(d, directive.Private, directive.Local) {
			named[item.Var] = true
		}
	}
	for _, f := range nest {
		loop := h.dependences().Loop(f)
		if loop == nil {
			return "it never runs"
		}
		outcome := *loop.Test()
		if aliasesRuledOut {
			outcome.Obstacles = slices.DeleteFunc(slices.Clone(outcome.Obstacles), func(o *depend.Obstacle) bool { return o.Kind == depend.Alias })
		}
		if why := outcome.Objection(func(v *ir.Var) bool { return named[v] }); why != "" {
			return why
		}
	}
	return ""
}

// verdict returns what is known before the run of races on an area that is written.
func (p *piecePlanner) verdict(a *reach.Area, pieces []*Piece) abi.Verdict {
	if slices.ContainsFunc(pieces, func(piece *Piece) bool {
		return piece.Stores && !piece.SizeOnly && piece.Assigned != nil && !p.tilesApart(piece)
	}) {
		return abi.Tracked
	}
	uses, loop := p.usesIn(a), p.onlyLoop()
	switch {
	case uses == nil:
	case !slices.ContainsFunc(uses, func(use *access) bool { return !p.isAtomic(use) }), p.separatingDims(uses) != nil:
		return abi.Apart
	case loop == nil || slices.ContainsFunc(uses, func(use *access) bool { return p.iterationOf[use] != loop || len(use.ref.Index) == 0 }):
	case p.followsIndex(uses) && !p.sameInEveryIteration(uses) && !p.opts.SharedScalars && len(p.atomic) == 0 &&
		p.hostFacts.objection(loop.Nest, true, p.Directive, loop.Directive) == "":
		return abi.Apart // it can use conditions and parity, which footprints leave out
	}
	return abi.Open
}

// tilesApart reports whether the write-backs of a piece can only overlap where its stores do.
func (p *piecePlanner) tilesApart(piece *Piece) bool {
	loop := p.onlyLoop()
	return loop != nil && !slices.ContainsFunc(loop.Nest, func(f *ir.For) bool {
		return !slices.ContainsFunc(piece.Dims, func(d PieceDim) bool { return d.Cut == f })
	}) || p.writesBackApart(piece)
}

// writesBackApart reports whether no two iterations write back the same element of a piece.
func (p *piecePlanner) writesBackApart(piece *Piece) bool {
	uses, _ := p.usesOf(piece.Item.Var, *ir.Blocks(piece.Site)[0])
	separating := p.separatingDims(slices.DeleteFunc(uses, func(a *access) bool { return !a.mayWrite() }))
	return separating != nil && !slices.ContainsFunc(separating, func(i int) bool {
		return i >= len(piece.Dims) || piece.Dims[i].Cut == nil && (piece.Dims[i].Count != 1 || piece.Dims[i].Whole)
	})
}

// onlyLoop returns the spread loop that is all of the region, or nil.
func (r *Region) onlyLoop() *Loop {
	body := r.body()
	for len(body) == 1 {
		d, ok := body[0].(*ir.Directive)
		if !ok {
			break
		}
		body = d.Body
	}
	f, _ := loops.Only(body)
	if loop := r.loopAt[f]; loop != nil && loop.Dealing == Spread && len(loop.Reductions) == 0 {
		return loop
	}
	return nil
}

// maxScale is where multiples of an index may wrap around and still be in bounds.
const maxScale = 1 << 30

// separatingDims proves that no two iterations of the region make accesses among
// uses to one element. For each loop of the nest it returns a dimension whose
// subscript is the same in all of them and tells that loop's iterations apart.
// It returns nil if there is no such proof.
func (p *piecePlanner) separatingDims(uses []*access) (dims []int) {
	loop := p.onlyLoop()
	if loop == nil || len(uses) == 0 || slices.ContainsFunc(uses, func(a *access) bool { return p.iterationOf[a] != loop || a.roams || p.mayBeStale(a) }) {
		return nil
	}
	at, first := p.siteOf(loop.Nest[0], false), uses[0].ref
	for _, f := range loop.Nest {
		dim := slices.IndexFunc(first.Index, func(x ir.Index) bool {
			coef, rest := p.polyOf(at, x.Sub).Split(p.atomOf(f))
			scale, isConst := coef.Value()
			return isConst && scale != 0 && max(scale, -scale) < maxScale && p.isKnown(at, rest) && at.keeps(x.Stride)
		})
		if dim < 0 || slices.ContainsFunc(uses, func(a *access) bool {
			return !sameDimension(first, a.ref, dim) || !p.polyOf(at, a.ref.Index[dim].Sub).Equal(p.polyOf(at, first.Index[dim].Sub))
		}) {
			return nil
		}
		dims = append(dims, dim)
	}
	return dims
}

// sameDimension reports whether two accesses from one base are to different
// elements whenever their subscripts number dim differ.
func sameDimension(x, y *ir.Ref, dim int) bool {
	if dim >= len(y.Index) || poly.Key(x.Index[dim].Stride) != poly.Key(y.Index[dim].Stride) || spills(x, dim) || spills(y, dim) {
		return false
	}
	return x.Text == y.Text || dim == 0 && y.Var == nil || y.Var != nil && dim < len(y.Var.Dims)
}

// spills reports whether another subscript of r has no upper bound to keep it
// from reaching elements that dimension dim tells apart.
func spills(r *ir.Ref, dim int) bool {
	unbounded := slices.IndexFunc(r.Index, func(x ir.Index) bool { return x.Extent == nil })
	outermost := 0
	if r.Var != nil && len(r.Var.Dims) > 0 {
		outermost = len(r.Var.Dims) - 1
	}
	return unbounded >= 0 && unbounded != outermost || slices.ContainsFunc(r.Index[unbounded+1:], func(x ir.Index) bool { return x.Extent == nil }) ||
		r.Var == nil && len(r.Index) == 1 && !fitsStride(r, r.Index[dim].Stride)
}

// fitsStride reports whether an access through a pointer stays within one element.
func fitsStride(r *ir.Ref, stride ir.Expr) bool {
	n, isConst := ir.IntValue(stride)
	return !isConst || r.Offset >= 0 && r.Offset+r.Scalar.Size() <= n
}
