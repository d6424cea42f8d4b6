package reach

import (
	"swsim/internal/acc/abi"
	"swsim/internal/analysis/poly"
)

// An item is an integer in the one row of an area.
type item struct {
	area   *Area
	offset poly.Poly
	size   int64
}

// itemIn returns the item that p is at a constant distance from, or nil.
func (w *walker) itemIn(p poly.Poly) (_ *item, distance int64) {
	distance, rest := p.SplitConst()
	if x := w.first(rest, varying); x != 0 && rest.Equal(x.Poly()) {
		return w.symbol(x).item, distance
	}
	return nil, 0
}

// segmentIndex recognises the rows of a sparse matrix: iteration i goes from
// start(i) to before start(i+1). If start never falls, the index tells the
// iterations apart as well as i does, so it stands as a spread loop of its own.
func (w *walker) segmentIndex(lo, hi poly.Poly) (_ poly.Poly, isSegment bool) {
	from, loDistance := w.itemIn(lo)
	to, hiDistance := w.itemIn(hi)
	s := w.iterating
	if from == nil || to == nil || s == nil || len(s.axes) != 1 || from.area != to.area || from.size != to.size || hiDistance >= loDistance {
		return nil, false
	}
	step, start := from.offset.Split(s.axes[0])
	if !w.isFixed(step, start) || !to.offset.Equal(from.offset.Add(step)) {
		return nil, false
	}
	first := w.compute(abi.Value{Op: abi.Load, From: from.area.number, ItemSize: from.size}, start)
	last := w.compute(abi.Value{Op: abi.Ascending, From: from.area.number, ItemSize: from.size}, start, step, w.symbol(s.axes[0]).count.Add(one))
	number := w.numberOf(loopKey{loop: s.number, segments: last.Key()})
	return first.Add(poly.Const(loDistance)).Add(w.add(&symbol{kind: counter, count: last.Sub(first), isAxis: true, segment: number})), true
}
