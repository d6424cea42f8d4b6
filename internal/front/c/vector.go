package c

import (
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

// convertVector follows the Sunway's rules, and gcc's where the Sunway has none.
func (c *compiler) convertVector(x operand, to *types.Type, pos source.Pos) operand {
	from := x.typ
	bothVectors := from.Kind == to.Kind
	switch {
	case c.options.IsOpenCL:
		return c.convertInOpenCL(x, to, pos)
	case bothVectors && c.convertsByValue(from, to):
		return operand{typ: to, lanes: convertLanes(x, to)}
	case from.Size() == to.Size():
		return c.reinterpret(x, to)
	case bothVectors && isFloatVector(from) && 2*from.Size() == to.Size():
		return c.reinterpret(inRegister(x), to)
	case bothVectors && isFloatVector(to) && 2*to.Size() == from.Size():
		return c.convertVector(c.reinterpret(x, types.VectorOf(types.Double, from.Size())), to, pos)
	case bothVectors:
		panic(c.errorf(pos, "cannot convert between vector types '%s' and '%s' of different sizes", from, to))
	case from.Kind == types.Vector:
		return c.convert(scalar(from.Elem, x.expr()), to, pos)
	}
	return c.broadcast(x, to, pos)
}

// broadcast puts a number in every lane of a vector, or extends it to fill a wide one.
func (c *compiler) broadcast(x operand, to *types.Type, pos source.Pos) operand {
	lane := c.share(c.convert(x, to.Elem, pos).expr())
	lanes := slices.Repeat([]ir.Expr{lane}, to.Lanes())
	if to.Wide {
		extension := ir.Expr(ir.Int64(0))
		if !x.typ.Unsigned {
			extension = binary(ir.Shr, lane, ir.Int64(63))
		}
		lanes = append([]ir.Expr{lane}, slices.Repeat([]ir.Expr{extension}, to.Lanes()-1)...)
	}
	return operand{typ: to, lanes: lanes}
}

func isFloatVector(t *types.Type) bool { return t.Kind == types.Vector && t.Elem.Is(types.Float) }

// inRegister returns x as a Sunway register holds it, which is floats as doubles.
func inRegister(x operand) operand {
	t := registerType(x.typ)
	return operand{typ: t, lanes: convertLanes(x, t)}
}

func registerType(t *types.Type) *types.Type {
	switch {
	case isFloatVector(t):
		return types.VectorOf(types.Double, 2*t.Size())
	case t.Is(types.Float):
		return types.Double
	}
	return t
}

// convertsByValue reports whether two vectors convert lane by lane, rather than
// keep their bits. On the Pro that includes int512 and the vectors of reals.
func (c *compiler) convertsByValue(from, to *types.Type) bool {
	if from.Lanes() != to.Lanes() {
		return false
	}
	return isReal(from) && isReal(to) || c.options.Pro && (from.Wide && isReal(to) || to.Wide && isReal(from))
}

func isReal(t *types.Type) bool { return t.Lane().Kind == types.Real }

// checkVectorsMix fails where the SW26010's compiler does: between a vector of integers and one of reals.
func (c *compiler) checkVectorsMix(a, b *types.Type, pos source.Pos) {
	if a.Sunway && b.Sunway && isReal(a) != isReal(b) && !c.options.Pro {
		panic(c.errorf(pos, "cannot convert '%s' to '%s': vectors of integers and of reals do not mix", a, b))
	}
}

// vectorInMemory compiles __swsim_loaded(v, p) and __swsim_stored(v, p), of which
// only the type counts: that of the vector at p, as simd_load and simd_store see it.
// The Pro loads what p points to, and then converts it.
func vectorInMemory(loads bool) func(*compiler, *syntax.Call) operand {
	return func(c *compiler, e *syntax.Call) operand {
		vector := c.typeOf(e.Args[0]).Unqualified()
		pointer := c.typeOf(e.Args[1]).Decayed()
		if vector.Kind != types.Vector || pointer.Kind != types.Pointer || !disagree(vector.Elem, pointer.Elem) {
			return zeroOf(vector)
		}
		if !loads && !c.options.Pro && pointer.Elem.Kind == types.Integer { // the manual forbids it, but working programs do it
			return zeroOf(vector)
		}
		size := pointer.Elem.Size()
		cell := types.VectorOf(pointer.Elem, size*int64(vector.Lanes()))
		cell.Wide = !isReal(cell) && size == types.Long.Size()
		if !loads || !c.options.Pro || !c.convertsByValue(cell, vector) {
			panic(c.errorf(e.Pos, "a vector of type '%s' cannot be loaded or stored through a '%s'", vector, pointer))
		}
		return zeroOf(cell)
	}
}

// disagree reports whether a pointer to cell is for another sort of vector than
// one of these lanes. A pointer to bytes, or to anything but a number, suits all.
func disagree(lane, cell *types.Type) bool {
	switch cell.Kind {
	case types.Real:
		return !isReal(lane) || lane.Size() != cell.Size()
	case types.Integer:
		return isReal(lane) && cell.Size() >= types.Int.Size()
	}
	return false
}

// vectorType returns the type in which an operator with a vector operand works.
func vectorType(op operator, a, b *types.Type) *types.Type {
	switch {
	case a.Kind != types.Vector:
		return b
	case b.Kind != types.Vector || op.isShift():
		return a
	case isReal(a) && !isReal(b):
		return a
	case isReal(b) && !isReal(a), b.Size() > a.Size(), b.Elem.Unsigned:
		return b
	}
	return a
}

func (c *compiler) operateOnVectors(op operator, t *types.Type, x, y operand, pos source.Pos) operand {
	if t.Wide && op.isShift() && y.typ.Kind != types.Vector {
		return c.shiftWide(op.signed == ir.Shl, x, c.toInt64(y, pos, "a shift count"))
	}
	widen := func(x operand) operand {
		switch {
		case x.typ.Kind == types.Vector && op.isShift() && c.options.IsOpenCL && x.typ.Lanes() == t.Lanes():
			return operand{typ: t, lanes: convertLanes(x, t)}
		case x.typ.Kind == types.Vector:
			return c.convertImplicitly(x, t, pos)
		case t.Wide && (op.signed == ir.Add || op.signed == ir.Sub): // int256 adds as four longs
			return c.broadcast(x, types.VectorOf(t.Elem, t.Size()), pos)
		}
		return c.broadcast(x, t, pos)
	}
	x, y = widen(x), widen(y)
	if t.Elem.Kind == types.Half {
		return c.operateOnHalves(op.signed, x, y)
	}
	result := operand{typ: t}
	if op.signed.IsComparison() && !t.Sunway {
		result.typ = maskType(t)
	}
	for i := range x.lanes {
		lane := binary(op.on(t), x.lanes[i], y.lanes[i])
		if op.signed.IsComparison() {
			lane = comparisonLane(lane, t)
		}
		result.lanes = append(result.lanes, wrapped(result.typ, lane))
	}
	return result
}

// maskType returns the type of a comparison of two of gcc's or OpenCL's vectors.
func maskType(t *types.Type) *types.Type {
	return t.With(func(mask *types.Type) { mask.Elem, mask.Typedef = types.IntOfSize(t.Elem.Size(), false), "" })
}

// comparisonLane returns what a comparison of vectors of type t gives in one lane.
// Where it holds, that is 2.0 or 1 for the Sunway's types, and -1 for gcc's.
func comparisonLane(holds ir.Expr, t *types.Type) ir.Expr {
	switch {
	case !t.Sunway:
		return unary(ir.Neg, holds)
	case isReal(t):
		return choose(holds, ir.Float(t.Scalar(), 2), ir.Zero(t.Scalar()))
	}
	return holds
}

// shiftWide shifts all the lanes of x as one unsigned number.
func (c *compiler) shiftWide(left bool, x operand, count ir.Expr) operand {
	count = c.share(lowBits(count, 32))
	return operand{typ: x.typ, lanes: fold.ShiftLanes(left, mapLanes(x.lanes, c.share), count)}
}
