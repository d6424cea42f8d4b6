package acc

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/diag"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// confined marks an address that the region hands on, so that the run can tell if it is used to
// leave the piece that a clause copies, or to break a promise. copied stands for original in the kernel.
func (e *emitter) confined(original, copied *ir.Ref) *ir.Ref {
	if promise := e.promiseOf(rootOf(original)); promise != nil && (original.Var == nil || len(original.Var.Dims) > 0) {
		copied.Constant, copied.Clause = true, promise.Pos
		return copied
	}
	piece := e.onlyPieceOf(rootOf(original))
	if piece == nil || !piece.SizeOnly || !piece.isCut() || piece.Assumption != "" || len(original.Index) < len(piece.Dims) {
		return copied
	}
	start, size := ir.BitsOf(baseOf(piece.Item.Var)), ir.Expr(ir.Int64(piece.Elem.Size))
	for _, d := range piece.Dims {
		held, isKnown := e.heldNow(d)
		if !isKnown {
			return copied
		}
		start = add(start, multiply(subtract(held.Lo, d.Lower), d.Stride))
		size = add(size, multiply(subtract(held.Hi, held.Lo), d.Stride))
	}
	copied.Clause = piece.Item.Pos
	return copied.Confine(start, start, size)
}

func (r *Region) onlyPieceOf(v *ir.Var) (only *Piece) {
	for _, piece := range r.Pieces {
		if piece.Item.Var != v {
			continue
		}
		if only != nil {
			return nil
		}
		only = piece
	}
	return only
}

// heldNow returns the subscripts of the current tile's piece, also in a kernel that has no tiles.
// A dimension that no tile cuts counts as whole, since a compiler may well move all of it.
func (e *emitter) heldNow(d PieceDim) (held Span, isKnown bool) {
	if d.Cut == nil {
		if d.Extent == nil {
			return held, false
		}
		return Span{d.Lower, d.Upper()}, true
	}
	loop := e.loopAt[d.Cut]
	tile, hasTile := ir.IntValue(loop.Tiles[slices.Index(loop.Nest, d.Cut)])
	step, hasStep := ir.IntValue(d.Cut.Step)
	isFixed := true
	ir.ExprRefs(d.Cut.Lo, func(r *ir.Ref, _ ir.Use) { isFixed = isFixed && e.isCaptured(r) })
	if !hasTile || tile < 1 || tile > 1 && (!hasStep || step == 0 || !isFixed) {
		return held, false
	}
	x := &axis{For: d.Cut, tile: ir.Int64(tile), first: ir.Conv(ir.I64, ir.Get(d.Cut.Var))}
	if tile > 1 {
		x.first = subtract(x.first, ir.Bin(ir.Rem, subtract(x.first, d.Cut.Lo), ir.Int64(tile*step)))
	}
	x.last = add(x.first, ir.Int64((tile-1)*step))
	held.Lo, held.Hi = e.overTile(d, d.Held, []*axis{x})
	return held, true
}

// promiseOf returns the item that calls v read-only, unless the region plainly assigns it, which has its own finding.
func (r *Region) promiseOf(v *ir.Var) *ir.Item {
	for _, item := range itemsOf(r.Directive, directive.ReadOnly) {
		isBroken := func(a *access) bool { return a.writes && rootOf(a.ref) == v }
		if v != nil && item.Var == v && !slices.ContainsFunc(r.uses, isBroken) {
			return &item
		}
	}
	return nil
}

// promisedPointer marks the value of a C pointer that the region calls read-only, as s copies or passes it.
func (e *emitter) promisedPointer(s ir.Stmt) {
	mark := func(value ir.Expr) ir.Expr {
		root := value
		if sum, ok := value.(*ir.Binary); ok {
			root = sum.X
		}
		v := ir.VarOf(root)
		promise := e.promiseOf(v)
		if promise == nil || value.Type() != ir.Ptr {
			return value
		}
		return &ir.Addr{Ref: &ir.Ref{Ptr: value, Text: v.Name, Pos: s.Position(), Constant: true, Clause: promise.Pos}}
	}
	switch s := s.(type) {
	case *ir.Assign:
		s.Value = mark(s.Value)
	case *ir.Call:
		for i, arg := range s.Args {
			s.Args[i] = mark(arg)
		}
	}
}

// checkDropped reports a clause that is dropped here, and would give a wrong result wherever it is not.
func (p *piecePlanner) checkDropped(req *request) {
	v := req.item.Var
	if v == nil {
		return
	}
	uses, leaks := p.usesOf(v, req.directive.Body)
	if len(v.Dims) > 0 {
		p.checkOriginal(req.directive, req.clause, req.item, uses)
	}
	if len(uses) == 0 || leaks || req.fetches && req.stores || p.hostFacts == nil {
		return
	}
	f := diag.Finding{Severity: diag.Warning, Variable: v.Name, Routine: p.Host.Display, Region: p.Pos(),
		Details: []string{"swsim drops the clause, so this run is right; a compiler that obeys it gives a wrong result"},
		Fix:     fmt.Sprintf("write copy(%s) in place of %s(%[1]s), or take it out of the clause", v.Name, req.clause),
		Repair:  &diag.Repair{Directive: req.directive.Pos, Variable: v.Name, From: string(req.clause), To: string(directive.Copy)}}
	store := slices.IndexFunc(uses, writes)
	_, isCertain := loopsTo(req.directive.Body, uses[0].stmt)
	switch {
	case !req.fetches && uses[0].reads && !uses[0].vague && !uses[0].passed && isCertain:
		f.Code, f.Pos = diag.CopyUnfetched, uses[0].stmt.Position()
		f.Message = fmt.Sprintf("this reads %s, which %s does not fetch", v.Name, req.clause)
		f.Related = []diag.Related{{Pos: req.item.Pos, Message: fmt.Sprintf("%s(%s) fetches nothing", req.clause, v.Name)}}
	case !req.stores && store >= 0 && !p.hostFacts.mapped[v]:
		reader := p.after(req.item).Reader()
		if reader.Liveness != effects.Read {
			return
		}
		f.Code, f.Pos = diag.CopyDiscarded, uses[store].stmt.Position()
		f.Message = fmt.Sprintf("this assigns %s, which %s does not write back", v.Name, req.clause)
		f.Related = []diag.Related{{Pos: reader.Pos, Message: "it is read here"}}
	default:
		return
	}
	p.diags.Add(f)
}

// passes reports whether the address of r goes to a callee or a pointer, which may use more than that element.
func (e *emitter) passes(r *ir.Ref) bool {
	if e.roaming == nil {
		e.roaming = map[*ir.Ref]bool{}
		for _, a := range e.uses {
			e.roaming[a.ref] = e.roaming[a.ref] || a.roams && (a.passed || e.Host.Language == ir.C)
		}
	}
	return e.roaming[r]
}
