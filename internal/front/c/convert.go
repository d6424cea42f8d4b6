package c

import (
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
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
	if t.Kind == types.Vector && c.options.IsOpenCL {
		return c.vectorLiteral(t, e)
	}
	if call, ok := e.X.(*syntax.Call); ok && t.Kind == types.Pointer {
		if result, isUndeclared := c.undeclaredCallAsPointer(call, t); isUndeclared {
			return result
		}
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

// convertImplicitly converts a value as an assignment does. That is nearly as a
// cast does, since old C mixes pointers and integers freely.
func (c *compiler) convertImplicitly(x operand, to *types.Type, pos source.Pos) operand {
	c.checkVectorsMix(x.typ, to, pos)
	return c.convert(x, to, pos)
}

// convert converts a value as a cast does.
func (c *compiler) convert(x operand, to *types.Type, pos source.Pos) operand {
	from := x.typ
	to = to.Unqualified()
	c.checkSpacesAgree(x, to, pos)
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
