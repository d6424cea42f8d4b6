package c

import (
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// A va_list points to a row of slots, one for each lane or structure address.
const slotSize = 8

func (c *compiler) vaList(e syntax.Expr) operand {
	list := c.assignable(e, e.Position())
	if list.typ.Kind != types.Pointer {
		panic(c.errorf(e.Position(), "expected a va_list, not '%s'", list.typ))
	}
	return list
}

func (c *compiler) vaStart(e *syntax.Call) operand {
	if c.fn.rest == nil {
		panic(c.errorf(e.Pos, "va_start used in a function with fixed arguments"))
	}
	c.store(c.vaList(e.Args[0]), scalar(types.VoidPointer, ir.Get(c.fn.rest)))
	return noValue
}

func (c *compiler) vaCopy(e *syntax.Call) operand {
	c.store(c.vaList(e.Args[0]), scalar(types.VoidPointer, c.argument(e, 1, types.VoidPointer)))
	return noValue
}

func (c *compiler) vaArg(e *syntax.Call) operand {
	list, t := c.vaList(e.Args[0]), c.typeArgument(e, 1)
	passed := t.AsArgument()
	if t.Kind == types.Struct {
		passed = types.PointerTo(t)
	}
	slots := c.save(c.load(list, e.Pos).expr())
	x := operand{typ: passed}
	for i := range passed.Lanes() {
		x.lanes = append(x.lanes, &ir.Load{Ref: ir.Deref(slots, int64(i*slotSize), passed.Scalar(), e.Pos)})
	}
	c.store(list, scalar(list.typ, binary(ir.Add, slots, ir.Int64(int64(len(x.lanes)*slotSize)))))
	if t.Kind == types.Struct {
		return pointee(x, "", e.Pos)
	}
	return c.convert(c.saved(x), t, e.Pos)
}
