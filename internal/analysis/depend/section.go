package depend

import (
	"cmp"

	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// sectionLimits returns what the copy clauses around r ask of its subscript i.
func (w *walker) sectionLimits(r *ir.Ref, i int, sub poly.Poly) (limits []limit) {
	root := r.Var
	if root == nil {
		root = ir.VarOf(r.Ptr)
	}
	if section := w.frame.sections[root]; i < len(section) {
		if lo := section[i].Lo; lo != nil {
			limits = append(limits, limit{margin: atLeast(sub, w.peek(lo)), declared: true})
		}
		if hi := section[i].Hi; hi != nil {
			limits = append(limits, limit{margin: atLeast(w.peek(hi), sub), declared: true})
		}
	}
	return limits
}

func (w *walker) shapeOf(item ir.Item) []poly.Poly {
	shape := make([]poly.Poly, max(len(item.Var.Dims), len(item.Section)))
	for i := range shape {
		var lo, hi ir.Expr
		if i < len(item.Var.Dims) && item.Var.Dims[i].Extent != nil {
			lo, hi = item.Var.Dims[i].Lower, item.Var.Dims[i].Upper()
		}
		if i < len(item.Section) {
			lo, hi = cmp.Or(item.Section[i].Lo, lo), cmp.Or(item.Section[i].Hi, hi)
		}
		if lo == nil || hi == nil {
			continue
		}
		if count := w.plain(w.peek(hi).Sub(w.peek(lo))).Add(one); w.OfInputs(count) {
			shape[i] = count
		}
	}
	return shape
}

// coverSection notes that both ends of a clause's section must exist.
func (w *walker) coverSection(item ir.Item) {
	v := item.Var
	for _, upper := range []bool{false, true} {
		r := &ir.Ref{Var: v, Pos: item.Pos}
		dims := v.Dims
		if v.Type.Kind == ir.Pointer && len(dims) == 0 {
			r.Var, r.Ptr, dims = nil, ir.Get(v), []ir.Dim{{Lower: ir.Int64(0), Stride: ir.Int64(v.Type.Elem.Size)}}
		}
		for i, d := range dims {
			sub := d.Lower
			if i < len(item.Section) && upper && item.Section[i].Hi != nil {
				sub = item.Section[i].Hi
			} else if i < len(item.Section) && item.Section[i].Lo != nil {
				sub = item.Section[i].Lo
			}
			r.Index = append(r.Index, ir.Index{Sub: sub, Dim: d})
		}
		w.quiet = true
		_, limits := w.locate(r, 0, true)
		w.quiet = false
		w.record(r, place{node: w.newNode(&Node{Name: v.Name, Type: ir.TypeOf(ir.Void)})}, limits, false)
	}
}

// followsIndexIn reports whether the section of an item mentions the index of a loop in body.
func followsIndexIn(body []ir.Stmt, item ir.Item) (follows bool) {
	ir.Walk(body, func(s ir.Stmt) bool {
		f, isLoop := s.(*ir.For)
		follows = follows || isLoop && item.Mentions(f.Var)
		return !follows
	})
	return follows
}

// coverMovingSections covers, in an iteration of f, the sections whose innermost index is f's.
func (w *walker) coverMovingSections(f *ir.For) {
	for _, item := range w.frame.moving {
		if item.Mentions(f.Var) && !followsIndexIn(f.Body, item) {
			w.coverSection(item)
		}
	}
}
