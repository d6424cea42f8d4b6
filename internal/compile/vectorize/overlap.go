package vectorize

import (
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// A use is a Linear access of a trace.
type use struct {
	*ir.Ref
	write bool
}

// A footprint is the uses of one pointer in an iteration.
type footprint struct {
	pointer   *ir.Var
	base      ir.Expr
	stride    ir.Expr // nil if it does not move
	uses      []use
	low, high int64
	// The positions, among all uses, of its first store (or -1) and its last use.
	firstStore, last int
}

// maxTests bounds the comparisons of pointers before a Vector, and maxVectorStride
// keeps them from overflowing.
const (
	maxTests        = 64
	maxVectorStride = 1 << 24
)

// cacheWay is the distance at which places compete for one set of the host's cache.
// With a stride that is a multiple of it, one iteration at a time is faster.
const cacheWay = 4096

// legality returns what must hold when the loop starts if a turn of width
// iterations is to make all its loads before its stores, or nil if that is never so.
func (t *trace) legality(width int64) ir.Expr {
	var conds []ir.Expr
	for _, m := range t.Moves {
		if m.Unit != 0 {
			conds = append(conds, ir.Bin(ir.Eq, m.Stride, ir.Int32(m.Unit)))
		} else if width > 1 {
			conds = append(conds, goesForward(m.Stride), ir.Bin(ir.Ne, ir.Bin(ir.And, m.Stride, ir.Int32(cacheWay-1)), ir.Int32(0)))
		}
	}
	prints := t.footprints()
	for i, p := range prints {
		if p.firstStore < 0 {
			continue
		}
		conds = append(conds, p.keepsOrder(width))
		for j, q := range prints {
			if (q.firstStore < 0 || j > i) && !distinctVariables(p.base, q.base) {
				conds = append(conds, t.keepApart(p, q, width))
			}
		}
		for _, r := range t.gathers {
			if base := baseOf(r); !distinctVariables(p.base, base) {
				conds = append(conds, lir.DistinctObjects(lir.ObjectOf(p.base), lir.ObjectOf(base)))
			}
		}
	}
	if slices.ContainsFunc(conds, lir.IsZero) {
		return nil
	}
	conds = slices.DeleteFunc(conds, func(cond ir.Expr) bool { _, isConst := cond.(*ir.Const); return isConst })
	if len(conds) > maxTests {
		return nil
	}
	return lir.AllOf(conds)
}

func goesForward(stride ir.Expr) ir.Expr {
	return ir.Bin(ir.LtU, ir.Bin(ir.Sub, stride, ir.Int32(1)), ir.Int32(maxVectorStride))
}

func baseOf(r *ir.Ref) ir.Expr {
	if base := r.Base(); base != nil {
		return base
	}
	return &ir.Addr{Ref: &ir.Ref{Var: r.Var}}
}

// distinctVariables reports whether two pointers are sure to lead to different objects.
func distinctVariables(p, q ir.Expr) bool {
	a, aIsAddr := p.(*ir.Addr)
	b, bIsAddr := q.(*ir.Addr)
	return aIsAddr && bIsAddr && a.Ref.Base() == nil && b.Ref.Base() == nil &&
		(a.Ref.Var.Global == nil || a.Ref.Var.Global != b.Ref.Var.Global) && lir.Apart(a.Ref, b.Ref)
}

func (t *trace) footprints() (prints []*footprint) {
	for at, u := range t.uses {
		pointer := lir.PlaceOf(u.Ref).Var
		i := slices.IndexFunc(prints, func(p *footprint) bool { return p.pointer == pointer })
		if i < 0 {
			i = len(prints)
			prints = append(prints, &footprint{pointer: pointer, base: t.Bases[pointer], stride: t.strides[pointer], low: u.Offset, firstStore: -1})
		}
		p := prints[i]
		p.uses, p.low, p.high, p.last = append(p.uses, u), min(p.low, u.Offset), max(p.high, u.Offset+u.Scalar.Size()), at
		if u.write && p.firstStore < 0 {
			p.firstStore = at
		}
	}
	return prints
}

// keepsOrder is true if no use of p in a turn needs a store of that turn to come first.
func (p *footprint) keepsOrder(width int64) ir.Expr {
	var cond ir.Expr = ir.Int32(1)
	stride, isConst := ir.IntValue(p.stride)
	if !isConst && width > 1 {
		width = 1
		if p.stride != nil {
			cond = ir.Bin(ir.Ge, p.stride, ir.Int32(p.high-p.low)) // so iterations do not meet
		}
	}
	for i, store := range p.uses {
		for j, other := range p.uses {
			for later := 1 - width; later < width && store.write; later++ {
				distance := other.Offset + later*stride - store.Offset
				meets := distance < store.Scalar.Size() && -distance < other.Scalar.Size()
				isSame := later == 0 && distance == 0 && other.Scalar == store.Scalar // the trace hands the value on
				readsFirst := !other.write && p.stride != nil && (later < 0 || later == 0 && j < i)
				if meets && !isSame && !readsFirst {
					return ir.Int32(0)
				}
			}
		}
	}
	return cond
}

// keepApart is true if no turn mixes up the stores of p and the uses of q.
func (t *trace) keepApart(p, q *footprint, width int64) ir.Expr {
	inStep := p.stride != nil && q.stride != nil && poly.Key(p.stride) == poly.Key(q.stride)
	// reach is the bytes that a pointer covers: in a turn if the two keep their
	// distance, and otherwise in the whole loop.
	reach := func(f *footprint) ir.Expr {
		size := ir.Int32(f.high - f.low)
		switch {
		case f.stride == nil:
			return size
		case inStep:
			return ir.Bin(ir.Add, times(f.stride, width-1), size)
		}
		return ir.Bin(ir.Add, ir.Bin(ir.Mul, f.stride, ir.Bin(ir.Sub, ir.Conv(ir.I32, t.Trips), ir.Int32(1))), size)
	}
	distance := ir.Bin(ir.Add, ir.Bin(ir.Sub, ir.Get(q.pointer), ir.Get(p.pointer)), ir.Int32(q.low-p.low))
	before := ir.Bin(ir.Sub, reach(q), ir.Int32(1))
	apart := ir.Bin(ir.GeU, ir.Bin(ir.Add, distance, before), ir.Bin(ir.Add, reach(p), before))
	for _, f := range []*footprint{p, q} {
		if !inStep && width == 1 && f.stride != nil {
			apart = ir.Bin(ir.And, apart, goesForward(f.stride))
		}
	}
	// An iteration may also store just where it has finished reading.
	if stride, _ := ir.IntValue(p.stride); inStep && q.firstStore < 0 && q.last < p.firstStore && p.high-p.low <= stride {
		apart = ir.Bin(ir.Or, apart, ir.Bin(ir.Eq, distance, ir.Int32(0)))
	}
	return apart
}
