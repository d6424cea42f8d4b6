package instrument

import (
	"slices"

	"swsim/internal/ir"
)

// RegisterBytes is the size of a WebAssembly vector.
const RegisterBytes = 16

// A Vector runs the first iterations of a fast loop Width at a time, while that
// many are Left beside those that it must Spare. It computes all the values of a
// turn before it stores any, and on a CPE stops short of a turn in which one is
// not finite. The plain loop runs the rest, and reports that. So one test serves
// a whole turn, and the results are those of the plain loop to the last bit.
type Vector struct {
	ir.At
	Scalar ir.Scalar
	Width  int64
	Left   *ir.Var
	// Spare is 1 if the plain loop must give a register its final value, or else 0.
	Spare int64
	Body  []Step
	// Pointers are those that move, and Strides their positive I32 steps.
	Pointers []*ir.Var
	Strides  map[*ir.Var]ir.Expr
}

// A Step assigns Value, made of arithmetic on registers, Linear loads and gathers:
// checked loads whose subscripts read Linear integers. A gather that needs more
// than its inline check also leaves the rest to the plain loop. If it
// Accumulates, it sets Dst to Dst Op Value, one iteration after another.
type Step struct {
	Dst         *ir.Ref
	Value       ir.Expr
	Accumulates bool
	Op          ir.Op
}

// A Place identifies a register, or a Linear access by its pointer.
type Place struct {
	Var    *ir.Var
	Offset int64
}

// PlaceOf returns the Place of a register or a Linear access.
func PlaceOf(r *ir.Ref) Place {
	if linear, ok := r.Ptr.(*Linear); ok {
		return Place{linear.Var, r.Offset}
	}
	return Place{r.Var, r.Offset}
}

// A vectorizer decides whether one innermost loop can be a Vector.
type vectorizer struct {
	*nest
	Vector
	loop     *boxLoop
	inLoop   map[*ir.Var]int // how often the loop mentions each variable
	assigned map[Place]bool  // so far in the body
	changed  map[Place]bool  // anywhere in it
	sums     map[Place]bool
	renewed  map[*ir.Var]bool
	integers map[*ir.Var]ir.Expr // the values of the subscripts assigned so far
	gathers  bool
	loads    []*ir.Ref
	stores   []*ir.Ref
	legal    ir.Expr // what must hold when the loop starts
	tests    int     // in legal
}

// maxTests bounds the comparisons of pointers before a Vector.
const maxTests = 64

// vectorize returns the Vector for a loop whose pointers are set, or nil.
func (n *nest) vectorize(loop *boxLoop, left *ir.Var) ir.Stmt {
	if n.options.Lean && n.Side == ir.MPE {
		return nil
	}
	v := &vectorizer{nest: n, loop: loop, Vector: Vector{At: loop.fast.At, Left: left, Strides: map[*ir.Var]ir.Expr{}}, legal: ir.Int32(1),
		assigned: map[Place]bool{}, changed: map[Place]bool{}, sums: map[Place]bool{}, renewed: map[*ir.Var]bool{}, integers: map[*ir.Var]ir.Expr{}}
	var body []*ir.Assign
	size := 0
	for _, s := range loop.fast.Body {
		switch s := s.(type) {
		case *ir.Assign:
			if body, v.changed[PlaceOf(s.Dst)] = append(body, s), true; s.Dst.Scalar.IsFloat() {
				v.Scalar = s.Dst.Scalar
				ir.Inspect(s.Value, func(ir.Expr) bool { size++; return true })
			}
		case *ir.Unset:
			if s.Var.Type.Scalar() == ir.Void || v.changed[Place{Var: s.Var}] {
				return nil
			}
			// A variable that starts each iteration unset is no sum.
			v.changed[Place{Var: s.Var}], v.renewed[s.Var] = true, true
		case *ir.Iteration:
		default:
			return nil
		}
	}
	if v.Scalar == ir.Void {
		return nil
	}
	// A longer body would not keep several vectors' worth in registers.
	v.Width = RegisterBytes / v.Scalar.Size() * []int64{4, 2, 1}[min(size/24, 2)]
	for _, m := range loop.moves {
		if unit := ir.Int32(v.Scalar.Size()); m.mayBeUnit {
			v.need(ir.Bin(ir.Eq, m.stride, unit))
			m.stride = unit
		}
		v.need(ir.Bin(ir.LtU, ir.Bin(ir.Sub, m.stride, ir.Int32(4)), ir.Int32(1<<24)))
		v.Pointers, v.Strides[m.pointer] = append(v.Pointers, m.pointer), m.stride
	}
	v.inLoop = countMentions(loop.source.Body)
	for _, assign := range body {
		if !v.assignment(assign) {
			return nil
		}
	}
	if v.gathers && len(v.stores) > 0 {
		return nil // it cannot be told whether they meet
	}
	if trips, isConst := ir.IntValue(loop.trips); isConst && trips-v.Spare < v.Width || isZero(v.legal) || v.tests > maxTests {
		return nil
	}
	return &ir.If{At: v.At, Cond: &Holds{v.legal}, Then: []ir.Stmt{&v.Vector}}
}

func (v *vectorizer) need(cond ir.Expr) {
	if holds, isConst := ir.IntValue(cond); !isConst && !isZero(v.legal) {
		v.legal = ir.Bin(ir.And, v.legal, cond)
		v.tests++
	} else if holds == 0 {
		v.legal = ir.Int32(0)
	}
}

func (v *vectorizer) assignment(s *ir.Assign) bool {
	dst, place := s.Dst, PlaceOf(s.Dst)
	inPlace := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr { return v.integers[ir.VarOf(e)] }}
	s = &ir.Assign{Dst: dst, Value: inPlace.Expr(s.Value)}
	if !v.InRegister(dst) && !IsLinear(dst) {
		return false
	}
	if steps := accumulation(dst, s.Value); steps != nil && dst.Scalar == v.Scalar && !v.assigned[place] && !v.moves(dst) && !v.renewed[dst.Var] {
		for _, step := range steps {
			if !v.value(step.Value) {
				return false
			}
		}
		if !v.sums[place] && IsLinear(dst) {
			v.store(dst)
		}
		v.Body, v.sums[place] = append(v.Body, steps...), true
		return true
	}
	if v.InRegister(dst) && v.isUsedOutside(dst.Var) {
		v.Spare = 1
	}
	ok := !v.sums[place]
	if dst.Scalar.IsFloat() {
		ok = ok && v.value(s.Value) && (v.InRegister(dst) || v.moves(dst))
		v.Body = append(v.Body, Step{Dst: dst, Value: s.Value})
	} else { // it can only be a subscript
		ok = v.InRegister(dst) && dst.WholeScalar() != nil && dst.Scalar >= ir.I32 && v.isInteger(s.Value, true)
		v.integers[dst.Var] = s.Value
	}
	if v.assigned[place] = true; ok && IsLinear(dst) {
		v.store(dst)
	}
	return ok
}

// isInteger reports whether e can be worked out for any iteration of a turn. If
// it may go unused, it may also depend on the loop's index.
func (v *vectorizer) isInteger(e ir.Expr, mayBeUnused bool) bool {
	ok := v.isSafe(e)
	ir.ExprRefs(e, func(r *ir.Ref, use ir.Use) {
		_, hasConstStride := ir.IntValue(v.Strides[PlaceOf(r).Var])
		ok = ok && (use == ir.Address || !r.Scalar.IsFloat() &&
			(IsLinear(r) && hasConstStride || v.InRegister(r) && !v.changed[PlaceOf(r)] && (mayBeUnused || r.Var != v.loop.index)))
	})
	return ok
}

// accumulation returns the steps of dst = dst op x op y ..., or nil.
func accumulation(dst *ir.Ref, e ir.Expr) []Step {
	isDst := func(e ir.Expr) bool {
		load, ok := e.(*ir.Load)
		return ok && PlaceOf(load.Ref) == PlaceOf(dst) && len(load.Ref.Index) == 0 && (load.Ref.Var != nil || IsLinear(load.Ref))
	}
	b, ok := e.(*ir.Binary)
	switch {
	case !ok || b.Op > ir.Mul:
		return nil
	case isDst(b.X):
		return []Step{{dst, b.Y, true, b.Op}}
	case isDst(b.Y) && b.Op != ir.Sub:
		return []Step{{dst, b.X, true, b.Op}}
	}
	if before := accumulation(dst, b.X); before != nil {
		return append(before, Step{dst, b.Y, true, b.Op})
	}
	return nil
}

// isUsedOutside reports whether the function mentions a register outside the loop.
func (v *vectorizer) isUsedOutside(register *ir.Var) bool {
	return v.mentions[register] != v.inLoop[register] || v.mentions[register] == 0
}

func countMentions(body []ir.Stmt) map[*ir.Var]int {
	counts := map[*ir.Var]int{}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { counts[r.Var]++ })
	return counts
}

// isFresh reports whether no earlier iteration has set a place that does not move.
func (v *vectorizer) isFresh(r *ir.Ref) bool { return !v.changed[PlaceOf(r)] || v.assigned[PlaceOf(r)] }

func (v *vectorizer) moves(r *ir.Ref) bool { return IsLinear(r) && v.Strides[PlaceOf(r).Var] != nil }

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
		if v.InRegister(e.Ref) {
			return v.isFresh(e.Ref)
		}
		if !IsLinear(e.Ref) {
			v.gathers = true
			ok := !e.Ref.Volatile
			e.Ref.Exprs(func(operand ir.Expr) { ok = ok && v.isInteger(operand, false) })
			return ok && (e.Ref.Var == nil || e.Ref.Var.Addr == nil || v.isPlainInvariant(e.Ref.Var.Addr))
		}
		for _, store := range v.stores {
			v.keepApart(store, e.Ref, false)
		}
		v.loads = append(v.loads, e.Ref)
		return v.moves(e.Ref) || v.isFresh(e.Ref)
	}
	return false
}

func (v *vectorizer) store(dst *ir.Ref) {
	for _, earlier := range slices.Concat(v.loads, v.stores) {
		v.keepApart(dst, earlier, true)
	}
	v.stores = append(v.stores, dst)
}

// keepApart requires that no turn mixes up a store and another access.
// mayCoincide says that the other comes first, so that it may be to the same element.
func (v *vectorizer) keepApart(store, other *ir.Ref, mayCoincide bool) {
	p, q, size := PlaceOf(store).Var, PlaceOf(other).Var, v.Scalar.Size()
	if v.tests > maxTests || PlaceOf(store) == PlaceOf(other) {
		return // the code generator hands the stored value on
	}
	stride, isConst := ir.IntValue(v.Strides[p])
	if distance := other.Offset - store.Offset; p == q && isConst {
		for turn := 1 - v.Width; turn < v.Width; turn++ {
			v.need(ir.Bin(ir.GeU, ir.Int32(distance+turn*stride+size-1), ir.Int32(2*size-1)))
		}
		return
	}
	otherStride, otherIsConst := ir.IntValue(v.Strides[q])
	inStep := v.moves(store) && (p == q || isConst && otherIsConst && stride == otherStride)
	// reach is the bytes that an access covers: in a turn if the two keep their
	// distance, and otherwise in the whole loop.
	reach := func(pointer *ir.Var) ir.Expr {
		switch {
		case v.Strides[pointer] == nil:
			return ir.Int32(size)
		case inStep:
			return ir.Bin(ir.Mul, v.Strides[pointer], ir.Int32(v.Width))
		}
		return ir.Bin(ir.Add, ir.Bin(ir.Mul, v.Strides[pointer], ir.Bin(ir.Sub, ir.Conv(ir.I32, v.loop.trips), ir.Int32(1))), ir.Int32(size))
	}
	distance := ir.Bin(ir.Add, ir.Bin(ir.Sub, ir.Get(q), ir.Get(p)), ir.Int32(other.Offset-store.Offset))
	before := ir.Bin(ir.Sub, reach(q), ir.Int32(1))
	apart := ir.Bin(ir.GeU, ir.Bin(ir.Add, distance, before), ir.Bin(ir.Add, reach(p), before))
	if inStep && mayCoincide {
		apart = ir.Bin(ir.Or, apart, ir.Bin(ir.Eq, distance, ir.Int32(0)))
	}
	v.need(apart)
}
