package instrument

import (
	"slices"

	"swsim/internal/ir"
)

// VectorBytes is how much of each array one turn of a Vector handles.
const VectorBytes = 64

// A Vector runs the first iterations of a fast loop several at a time, while
// a turn's worth are Left, beside those that it must Spare. It computes all the values of a turn
// before it stores any, and on a CPE stops short of a turn in which one is not
// finite. The plain loop runs the rest, and reports that.
type Vector struct {
	ir.At
	Scalar ir.Scalar
	Left   *ir.Var
	// Spare is 1 if the plain loop must give a register its final value, or else 0.
	Spare int64
	// Body assigns Scalar values, made of arithmetic on registers and Linear loads.
	Body []*ir.Assign
	// Moving holds the pointers that advance by one element in each iteration.
	Moving []*ir.Var
}

// A vectorizer decides whether one innermost loop can be a Vector.
type vectorizer struct {
	*nest
	Vector
	loop     *boxLoop
	assigned map[*ir.Var]bool // so far in the body
	changed  map[*ir.Var]bool // anywhere in it
	loads    []*ir.Ref
	stores   []*ir.Ref
	legal    ir.Expr // what must hold when the loop starts
}

// vectorize returns the Vector for a loop whose pointers are set, or nil.
func (n *nest) vectorize(loop *boxLoop, left *ir.Var) ir.Stmt {
	if n.options.Lean && n.Side == ir.MPE {
		return nil
	}
	v := &vectorizer{nest: n, loop: loop, Vector: Vector{At: loop.fast.At, Left: left}, legal: ir.Int32(1),
		assigned: map[*ir.Var]bool{}, changed: map[*ir.Var]bool{}}
	ir.BodyRefs(loop.fast.Body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) { v.changed[r.Var] = v.changed[r.Var] || use == ir.Write })
	for _, s := range loop.fast.Body {
		if _, marksIteration := s.(*ir.Iteration); !marksIteration {
			if assign, ok := s.(*ir.Assign); !ok || !v.assignment(assign) {
				return nil
			}
		}
	}
	if trips, isConst := ir.IntValue(loop.trips); len(v.stores) == 0 || isConst && (trips-v.Spare)*v.Scalar.Size() < VectorBytes || isZero(v.legal) {
		return nil
	}
	// A pointer that only integers are loaded through still has to keep up.
	for _, m := range loop.moves {
		v.Moving = append(v.Moving, m.pointer)
		v.need(ir.Bin(ir.Eq, m.stride, ir.Int32(v.Scalar.Size())))
	}
	if isZero(v.legal) {
		return nil
	}
	return &ir.If{At: v.At, Cond: &Holds{v.legal}, Then: []ir.Stmt{&v.Vector}}
}

func (v *vectorizer) need(cond ir.Expr) {
	if holds, isConst := ir.IntValue(cond); !isConst && !isZero(v.legal) {
		v.legal = ir.Bin(ir.And, v.legal, cond)
	} else if holds == 0 {
		v.legal = ir.Int32(0)
	}
}

func (v *vectorizer) assignment(s *ir.Assign) bool {
	dst := s.Dst
	if v.InRegister(dst) && v.isUsedOutside(dst.Var) {
		v.Spare = 1
	}
	if !dst.Scalar.IsFloat() {
		ok := v.InRegister(dst) && dst.WholeScalar() != nil && v.isSafe(s.Value)
		ir.ExprRefs(s.Value, func(r *ir.Ref, use ir.Use) { ok = ok && (use == ir.Address || v.isFresh(r) && !r.Scalar.IsFloat()) })
		v.assigned[dst.Var] = true
		return ok
	}
	if v.Scalar == ir.Void {
		v.Scalar = dst.Scalar
	}
	if !v.value(s.Value) {
		return false
	}
	if v.Body = append(v.Body, s); v.InRegister(dst) {
		v.assigned[dst.Var] = true
		return dst.WholeScalar() != nil
	}
	if !IsLinear(dst) || !v.moves(dst) {
		return false
	}
	for _, earlier := range slices.Concat(v.loads, v.stores) {
		v.keepApart(dst, earlier, true)
	}
	v.stores = append(v.stores, dst)
	return true
}

// isUsedOutside reports whether the function mentions a register outside the loop.
func (v *vectorizer) isUsedOutside(register *ir.Var) bool {
	return v.mentions[register] != countMentions(v.loop.source.Body)[register] || v.mentions[register] == 0
}

func countMentions(body []ir.Stmt) map[*ir.Var]int {
	counts := map[*ir.Var]int{}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { counts[r.Var]++ })
	return counts
}

// isFresh reports whether r is a register that no earlier iteration has set.
func (v *vectorizer) isFresh(r *ir.Ref) bool {
	return v.InRegister(r) && (!v.changed[r.Var] || v.assigned[r.Var])
}

func (v *vectorizer) moves(r *ir.Ref) bool {
	return slices.ContainsFunc(v.loop.moves, func(m move) bool { return m.pointer == r.Ptr.(*Linear).Var })
}

func (v *vectorizer) value(e ir.Expr) bool {
	if e.Type() != v.Scalar {
		return false
	}
	switch e := e.(type) {
	case *ir.Const:
		return true
	case *ir.Unary:
		return (e.Op == ir.Neg || e.Op == ir.Abs || e.Op == ir.Sqrt) && v.value(e.X)
	case *ir.Binary:
		return e.Op <= ir.Div && v.value(e.X) && v.value(e.Y)
	case *ir.Load:
		if !IsLinear(e.Ref) {
			return v.isFresh(e.Ref)
		}
		for _, store := range v.stores {
			v.keepApart(store, e.Ref, false)
		}
		v.loads = append(v.loads, e.Ref)
		return true
	}
	return false
}

// keepApart requires that no turn mixes up a store and another access.
// mayCoincide says that the other comes first, so that it may be to the same element.
func (v *vectorizer) keepApart(store, other *ir.Ref, mayCoincide bool) {
	p, q := store.Ptr.(*Linear).Var, other.Ptr.(*Linear).Var
	var distance ir.Expr = ir.Int32(other.Offset - store.Offset)
	if p != q {
		distance = ir.Bin(ir.Add, ir.Bin(ir.Sub, ir.Get(q), ir.Get(p)), distance)
	} else if isZero(distance) {
		return // the code generator hands the stored value on
	}
	before, reach := int64(VectorBytes-1), ir.Expr(ir.Int32(VectorBytes))
	if !v.moves(other) { // it is loaded once, so no iteration may store to it
		before, mayCoincide = v.Scalar.Size()-1, false
		reach = ir.Conv(ir.I32, ir.Bin(ir.Mul, v.loop.trips, ir.Int64(v.Scalar.Size())))
	}
	apart := ir.Bin(ir.GeU, ir.Bin(ir.Add, distance, ir.Int32(before)), ir.Bin(ir.Add, reach, ir.Int32(before)))
	if mayCoincide {
		apart = ir.Bin(ir.Or, apart, ir.Bin(ir.Eq, distance, ir.Int32(0)))
	}
	v.need(apart)
}
