package c

import (
	"slices"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// An operand is what an expression yields once its side effects are emitted.
//
// An lvalue has a place. A value has lanes: one for a scalar or a function, two
// for a complex number, several for a vector, and none for void. The value of a
// structure is a place.
type operand struct {
	typ   *types.Type
	place *place
	lanes []ir.Expr
}

// A place is an ir.Ref that is still being built.
type place struct {
	ir.Ref
	bitField *types.Field
	// unbounded marks an array that a program may run past: the last member of
	// a structure that was allocated with room to spare.
	unbounded bool
	// fixed marks a place that more members follow, or whose object is declared.
	fixed   bool
	isValue bool // it is no lvalue
	// overlapsPointer marks a part of a union that also holds a pointer.
	overlapsPointer bool
	// swizzle, if set, holds the lanes of a vector that the place stands for, as in v.zx.
	swizzle []int
}

var noValue = operand{typ: types.VoidType}

func scalar(t *types.Type, e ir.Expr) operand { return operand{typ: t, lanes: []ir.Expr{e}} }

func intConst(t *types.Type, n int64) operand { return scalar(t, ir.IntOf(t.Scalar().Value(), n)) }

func (x operand) expr() ir.Expr { return x.lanes[0] }

func varPlace(v *ir.Var, t *types.Type, pos source.Pos) operand {
	return operand{typ: t, place: &place{Ref: ir.Ref{Var: v, Pos: pos, Text: v.Name}, fixed: true}}
}

// temporary returns a new unnamed object.
func (c *compiler) temporary(t *types.Type, pos source.Pos) operand {
	v := c.fn.addVar(&ir.Var{})
	c.shape(v, t.Unqualified(), 0)
	return varPlace(v, t.Unqualified(), pos)
}

// part returns the lvalue of type t that lies offset bytes into x.
func (x operand) part(t *types.Type, offset int64, suffix string) operand {
	p := *x.place
	p.Offset += offset
	if p.Text != "" {
		p.Text += suffix
	}
	return operand{typ: t.Qualified(x.typ.Const, x.typ.Volatile).In(x.typ.Space), place: &p}
}

// element returns the lvalue that sub selects in a dimension of x.
func (x operand) element(t *types.Type, sub ir.Expr, dim ir.Dim) operand {
	e := x.part(t, 0, "[#]")
	e.place.Index = append(slices.Clip(e.place.Index), ir.Index{Sub: sub, Dim: dim})
	e.place.fixed, e.place.unbounded = e.place.fixed || dim.Extent != nil, false
	return e
}

// ref finishes the place of x, as that of a scalar offset bytes into it.
func (x operand) ref(offset int64, s ir.Scalar) *ir.Ref {
	r := x.place.Ref
	r.Offset += offset
	r.Scalar, r.Volatile = s, x.typ.Volatile
	r.Packed = s != ir.Void && (r.Packed || x.typ.Align() < s.Size())
	if v := r.Var; v != nil {
		for len(r.Index) > 0 && len(r.Index) < len(v.Dims) { // a row starts at its first element
			r.Index = append(slices.Clip(r.Index), ir.Index{Sub: ir.Int64(0), Dim: v.Dims[len(r.Index)]})
			r.Text += "[#]"
		}
		if v.Name == "" || r.Text == v.Name+strings.Repeat("[#]", len(r.Index)) {
			r.Text = ""
		}
	}
	return &r
}

func (x operand) laneRef(lane int) *ir.Ref {
	s := x.typ.Scalar()
	if x.place.swizzle != nil {
		return x.ref(int64(x.place.swizzle[lane])*s.Size(), s)
	}
	r := x.ref(int64(lane)*s.Size(), s)
	if align := min(x.typ.Align(), x.typ.Size()); x.typ.Kind == types.Vector && lane == 0 && r.Var == nil && !r.Packed && align > s.Size() {
		r.Align = align
	}
	return r
}

func (x operand) address() ir.Expr {
	r := x.ref(0, ir.Void)
	if r.Var == nil && len(r.Index) == 0 && r.Offset == 0 {
		return r.Ptr
	}
	if address, isConst := r.Ptr.(*ir.Const); isConst { // as in offsetof
		offset := ir.Expr(ir.Int64(r.Offset))
		for _, index := range r.Index {
			offset = binary(ir.Add, offset, binary(ir.Mul, index.Sub, index.Stride))
		}
		return binary(ir.Add, address, offset)
	}
	r.Constant = x.typ.Element().Const && r.Var != nil && r.Var.Storage == ir.Static
	return &ir.Addr{Ref: r}
}

// firstElement is address for an array that becomes a pointer. A member of a structure tells its size.
func (x operand) firstElement() ir.Expr {
	isMember := x.place.Components() > 0 && !strings.HasSuffix(x.place.Text, "]")
	address := x.address()
	size, isConst := ir.IntValue(x.typ.Len)
	if !isMember || !isConst || !x.place.fixed || x.place.unbounded || size == 0 {
		return address
	}
	r := x.ref(0, ir.Void)
	if addr, isAddr := address.(*ir.Addr); isAddr {
		r = addr.Ref
	} else if _, isNumber := r.Ptr.(*ir.Const); isNumber {
		return address
	}
	r.ArraySize = x.typ.Size()
	return &ir.Addr{Ref: r}
}

// value compiles e for its value.
func (c *compiler) value(e syntax.Expr) operand { return c.load(c.operand(e), e.Position()) }

// load returns the value of x. Arrays and functions become pointers.
func (c *compiler) load(x operand, pos source.Pos) operand {
	switch t := x.typ; {
	case t.Kind == types.Func:
		return scalar(t.Decayed(), x.expr())
	case t.Kind == types.Refused:
		panic(c.unsupported(pos, "the type '%s'", t))
	case t.Kind == types.Half && x.place != nil:
		return c.fromHalf(&ir.Load{Ref: x.laneRef(0)})
	case t.Kind == types.Half:
		return c.fromHalf(x.expr())
	case x.place == nil:
		return x
	case t.Kind == types.Array:
		return scalar(t.Decayed(), x.firstElement())
	case t.Kind == types.Void:
		return noValue
	case t.Kind == types.Struct:
		if !c.isComplete(t) {
			panic(c.errorf(pos, "use of incomplete type '%s'", t))
		}
		return x
	case x.place.bitField != nil:
		return loadBits(x)
	case x.place.overlapsPointer && t.Kind == types.Integer && t.Size() == types.VoidPointer.Size():
		// Only the run can tell an address, which must lose its identity, from a number.
		return scalar(t.Unqualified(), c.callRuntime("__swsim_plain_bits", 1, &ir.Load{Ref: x.laneRef(0)})[0])
	}
	result := operand{typ: x.typ.Unqualified(), lanes: make([]ir.Expr, x.typ.Lanes())}
	for i := range result.lanes {
		result.lanes[i] = &ir.Load{Ref: x.laneRef(i)}
	}
	return result
}

// saved evaluates the value x now.
func (c *compiler) saved(x operand) operand {
	if x.typ.Kind != types.Struct {
		return operand{typ: x.typ, lanes: mapLanes(x.lanes, c.save)}
	}
	temp := c.temporary(x.typ, x.place.Pos)
	c.store(temp, x)
	temp.place.isValue = true
	return temp
}

// store assigns a value that already has the type of dst.
func (c *compiler) store(dst, value operand) {
	c.fn.writes[dst.place.Var]++
	switch {
	case dst.typ.IsAggregate():
		c.emit(&ir.Copy{At: c.fn.at, Dst: dst.ref(0, ir.Void), Src: value.ref(0, ir.Void), Size: dst.typ.SizeExpr()})
	case dst.place.bitField != nil:
		c.storeBits(dst, c.share(toBits(value.expr())))
	default:
		if len(value.lanes) > 1 { // a lane may read what an earlier one writes
			value.lanes = mapLanes(value.lanes, c.share)
		}
		for i, lane := range value.lanes {
			c.emit(&ir.Assign{At: c.fn.at, Dst: dst.laneRef(i), Value: lane})
		}
	}
}

// wrapped fits the result of an operation to a lane of t.
func wrapped(t *types.Type, result ir.Expr) ir.Expr {
	if t.Precision != 0 {
		return extendBits(result, t.Precision, t.Unsigned)
	}
	return resize(t.Scalar(), result, false)
}
