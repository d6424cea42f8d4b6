package c

import (
	"slices"

	"swsim/internal/c/syntax"
	"swsim/internal/c/types"
	"swsim/internal/ir"
	"swsim/internal/source"
)

func (c *compiler) cast(e *syntax.Cast) operand {
	t := c.typeName(e.Type)
	if list, ok := e.X.(*syntax.InitList); ok {
		return c.compoundLiteral(t, list)
	}
	if t.Kind == types.Void {
		c.effect(e.X)
		return noValue
	}
	x := c.value(e.X)
	if t.Kind == types.Struct && t.Record.Union && !types.Compatible(t, x.typ) {
		for _, f := range t.Record.Fields {
			if types.Compatible(f.Type, x.typ) {
				union := c.temporary(t, e.Pos)
				c.store(union.field(f, ""), x)
				return union
			}
		}
	}
	return c.convert(x, t, e.Pos)
}

// convert converts a value as a cast does. Assignments do the same, since old C
// mixes pointers and integers freely.
func (c *compiler) convert(x operand, to *types.Type, pos source.Pos) operand {
	from := x.typ
	to = to.Unqualified()
	switch {
	case to.Kind == types.Void:
		return noValue
	case to.Kind == types.Refused:
		panic(c.unsupported(pos, "the type '%s'", to))
	case to.Kind == types.Struct && types.Compatible(from, to):
		return x
	case from.Kind == types.Half:
		return c.convert(c.load(x, pos), to, pos)
	case to.Kind == types.Half:
		return c.toHalf(c.convert(x, types.Double, pos).expr())
	case to.Lanes() == 0 || from.Lanes() == 0,
		to.Kind == types.Pointer && from.Lane().Kind == types.Real, from.Kind == types.Pointer && to.Lane().Kind == types.Real:
		panic(c.errorf(pos, "cannot convert '%s' to incompatible type '%s'", from, to))
	case to.Kind == types.Vector || from.Kind == types.Vector:
		return c.convertVector(x, to, pos)
	case to.Is(types.Bool):
		return scalar(to, c.truth(x, pos))
	}
	result := operand{typ: to, lanes: convertLanes(x, to)}
	if to.Kind == types.Complex {
		result.lanes = append(result.lanes, ir.Zero(to.Scalar()))
	}
	result.lanes = result.lanes[:to.Lanes()]
	return result
}

// convertLanes converts each lane of x, by value, to the lane type of to.
func convertLanes(x operand, to *types.Type) []ir.Expr {
	from, to := x.typ.Lane(), to.Lane()
	return mapLanes(x.lanes, func(lane ir.Expr) ir.Expr {
		if from.Scalar() == to.Scalar() {
			return lane
		}
		return resize(to.Scalar(), lane, from.Promoted().Unsigned || from.Kind == types.Real && to.Unsigned)
	})
}

// convertVector follows the Sunway's rules, and gcc's where the Sunway has none.
func (c *compiler) convertVector(x operand, to *types.Type, pos source.Pos) operand {
	from := x.typ
	bothVectors := from.Kind == to.Kind
	switch {
	case bothVectors && from.Lanes() == to.Lanes() && from.Elem.Kind == types.Real && to.Elem.Kind == types.Real:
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

// reinterpret gives the bits of x another type of the same size.
func (c *compiler) reinterpret(x operand, to *types.Type) operand {
	from, into := x.typ.Scalar(), to.Scalar()
	result := operand{typ: to}
	if from == into {
		result.lanes = x.lanes
		return result
	}
	fromWidth, width := 8*from.Size(), 8*into.Size()
	if fromWidth > width {
		x.lanes = mapLanes(x.lanes, c.share)
	}
	for start := int64(0); start < 8*to.Size(); start += width {
		bits := shiftBits(toBits(x.lanes[start/fromWidth]), -(start % fromWidth))
		for done := fromWidth; done < width; done += fromWidth {
			bits = binary(ir.Or, lowBits(bits, done), shiftBits(toBits(x.lanes[(start+done)/fromWidth]), done))
		}
		result.lanes = append(result.lanes, fromBits(into, bits))
	}
	return result
}
