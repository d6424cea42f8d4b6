package c

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// convertInOpenCL is convertVector where only a number may become a vector.
func (c *compiler) convertInOpenCL(x operand, to *types.Type, pos source.Pos) operand {
	switch {
	case x.typ.Kind != types.Vector:
		return c.broadcast(x, to, pos)
	case !types.Compatible(x.typ, to):
		panic(c.report(diag.Compile, pos, "use convert_ or as_ with the name of the type", "cannot convert '%s' to '%s'", x.typ, to))
	}
	return operand{typ: to, lanes: x.lanes}
}

// vectorLiteral compiles (float4)(a, b.xy, 1), and the cast (float4)a.
func (c *compiler) vectorLiteral(t *types.Type, e *syntax.Cast) operand {
	parts := []syntax.Expr{e.X}
	for {
		comma, isBinary := parts[0].(*syntax.Binary)
		if !isBinary || comma.Op != "," {
			break
		}
		parts = slices.Replace(parts, 0, 1, comma.X, comma.Y)
	}
	if len(parts) == 1 {
		return c.convert(c.value(e.X), t, e.Pos)
	}
	result := operand{typ: t.Unqualified()}
	for _, part := range parts {
		x := c.value(part)
		result.lanes = append(result.lanes, c.convert(x, types.LanesOf(t.Elem, max(x.typ.Lanes(), 1)), part.Position()).lanes...)
	}
	if len(result.lanes) != t.Lanes() {
		panic(c.errorf(e.Pos, "'%s' needs %d values, and has %d", t, t.Lanes(), len(result.lanes)))
	}
	return result
}

// swizzle compiles v.x, v.zx, v.s01 or v.lo.
func (c *compiler) swizzle(x operand, name syntax.Ident) operand {
	lanes := lanesNamed(name.Name, x.typ.Lanes())
	isOutside := func(lane int) bool { return lane < 0 || lane >= x.typ.Lanes() }
	if len(lanes) == 0 || slices.ContainsFunc(lanes, isOutside) {
		panic(c.errorf(name.Pos, "'%s' has no components '%s'", x.typ, name.Name))
	}
	if len(lanes) == 1 {
		lane := c.lane(x, ir.Int64(int64(lanes[0])), name.Pos)
		if lane.place != nil && lane.place.Text != "" {
			lane.place.Text += "." + name.Name
		}
		return lane
	}
	t := types.LanesOf(x.typ.Elem, len(lanes))
	if x.place == nil {
		return operand{typ: t, lanes: pick(x.lanes, lanes)}
	}
	part := x.part(t, 0, "")
	part.place.swizzle = lanes
	if x.place.swizzle != nil {
		part.place.swizzle = pick(x.place.swizzle, lanes)
	}
	return part
}

func pick[T any](from []T, places []int) (picked []T) {
	for _, place := range places {
		picked = append(picked, from[place])
	}
	return picked
}

// lanesNamed returns -1 for a letter that names none.
func lanesNamed(name string, count int) (lanes []int) {
	half := (count + 1) / 2
	if series, isHalf := map[string][2]int{"lo": {0, 1}, "hi": {half, 1}, "even": {0, 2}, "odd": {1, 2}}[name]; isHalf {
		for i := range half {
			lanes = append(lanes, series[0]+i*series[1])
		}
		return lanes
	}
	letters := "xyzw"
	if digits, isNumbered := strings.CutPrefix(strings.ToLower(name), "s"); isNumbered {
		name, letters = digits, "0123456789abcdef"
	}
	for _, letter := range name {
		lanes = append(lanes, strings.IndexRune(letters, letter))
	}
	return lanes
}

// eachLane compiles __swsim_each(e, a, b, c), on which OpenCL's builtins are built. It is e for each lane of
// the arguments, which e calls __a, __b and __c. __t has the type of a lane of the result, and __lanes counts them.
func (c *compiler) eachLane(e *syntax.Call) operand {
	var args []operand
	var common *types.Type
	for _, arg := range e.Args[1:] {
		x := c.value(arg)
		if !x.typ.IsArithmetic() && x.typ.Kind != types.Vector {
			panic(c.errorf(arg.Position(), "this argument must be a number or a vector, not '%s'", x.typ))
		}
		args = append(args, operand{typ: x.typ, lanes: mapLanes(x.lanes, c.share)})
		switch {
		case common == nil || common.Kind != types.Vector && x.typ.Kind == types.Vector:
			common = x.typ
		case x.typ.Kind == types.Vector && x.typ.Lanes() != common.Lanes():
			panic(c.errorf(arg.Position(), "the arguments '%s' and '%s' have different numbers of components", common, x.typ))
		case common.Kind != types.Vector && !x.typ.Is(common):
			common = types.Common(common, x.typ)
		}
	}
	var result operand
	for i := range common.Lanes() {
		c.inScope(c.scope.endLine, func() {
			bind := func(name string, t *types.Type, value ir.Expr) {
				c.scope.set(name, &symbol{kind: constantSymbol, typ: t, value: value})
			}
			bind("__t", common.Lane(), ir.Zero(common.Scalar()))
			bind("__lanes", types.Int, ir.Int32(int64(common.Lanes())))
			for n, x := range args {
				bind("__"+string(rune('a'+n)), x.typ.Lane(), x.lanes[min(i, len(x.lanes)-1)])
			}
			lane := c.value(e.Args[0])
			result = operand{typ: types.LanesOf(lane.typ, common.Lanes()), lanes: append(result.lanes, lane.expr())}
		})
	}
	return result
}

// sumOfLanes compiles __swsim_sum(v).
func (c *compiler) sumOfLanes(e *syntax.Call) operand {
	x := c.value(e.Args[0])
	if !x.typ.Lane().IsArithmetic() {
		panic(c.errorf(e.Pos, "this argument must be a number or a vector, not '%s'", x.typ))
	}
	sum := scalar(x.typ.Lane(), x.expr())
	for _, lane := range x.lanes[1:] {
		sum = c.operate("+", sum, scalar(x.typ.Lane(), lane), e.Pos)
	}
	return sum
}

var conversionName = lazy.Regexp(`^(as|convert)_(u?(?:char|short|int|long)|float|double)(2|3|4|8|16)?(_sat)?(?:_rt([ezpn]))?$`)

var (
	laneTypes = map[string]*types.Type{"char": types.Char, "uchar": types.UChar, "short": types.Short, "ushort": types.UShort,
		"int": types.Int, "uint": types.UInt, "long": types.Long, "ulong": types.ULong, "float": types.Float, "double": types.Double}
	roundings = map[string]ir.Op{"": ir.Trunc, "z": ir.Trunc, "e": ir.RoundEven, "p": ir.Ceil, "n": ir.Floor}
)

// conversion compiles as_int(x), convert_uchar4_sat_rte(x) and their kin.
func (c *compiler) conversion(name string, e *syntax.Call) (result operand, isConversion bool) {
	parts := conversionName().FindStringSubmatch(name)
	if parts == nil {
		return noValue, false
	}
	keepsBits, elem, saturates, rounding := parts[1] == "as", laneTypes[parts[2]], parts[4] != "", parts[5]
	lanes, _ := strconv.Atoi(parts[3])
	result.typ = types.LanesOf(elem, max(lanes, 1))
	c.checkArgumentCount(e, 1, false)
	x := c.value(e.Args[0])
	switch {
	case !x.typ.Lane().IsArithmetic(), keepsBits && x.typ.Size() != result.typ.Size(), !keepsBits && x.typ.Lanes() != result.typ.Lanes():
		panic(c.errorf(e.Pos, "%s cannot take a '%s'", name, x.typ))
	case keepsBits:
		if x.typ.IsTriple {
			x.lanes = append(slices.Clip(x.lanes), ir.Zero(x.typ.Scalar()))
		}
		result.lanes = c.reinterpret(x, result.typ).lanes[:result.typ.Lanes()]
		return result, true
	case elem.Kind == types.Real && rounding != "" && rounding != "e":
		panic(c.unsupported(e.Pos, "the rounding of %s", name))
	}
	for _, bits := range x.lanes {
		lane := scalar(x.typ.Lane(), bits)
		if isReal(x.typ) && elem.Kind == types.Integer {
			lane = scalar(lane.typ, unary(roundings[rounding], bits))
		}
		if saturates && elem.Kind == types.Integer {
			lane = c.saturate(scalar(lane.typ, c.share(lane.expr())), elem, e.Pos)
		}
		result.lanes = append(result.lanes, c.convert(lane, elem, e.Pos).expr())
	}
	return result, true
}

// saturate converts a whole number to the nearest that an integer type holds, and a NaN to 0.
func (c *compiler) saturate(x operand, to *types.Type, pos source.Pos) operand {
	unused := 64 - 8*to.Size()
	least, most := intConst(types.Long, math.MinInt64>>unused), intConst(types.ULong, math.MaxInt64>>unused)
	if to.Unsigned {
		least, most = intConst(types.Long, 0), intConst(types.ULong, int64(uint64(math.MaxUint64)>>unused))
	}
	holds := func(op string, y operand) ir.Expr { return c.operate(op, x, y, pos).expr() }
	as := func(y operand) ir.Expr { return c.convert(y, to, pos).expr() }
	zero := intConst(types.Int, 0)
	negative := choose(holds("<=", least), as(least), as(x))
	positive := choose(holds(">=", most), as(most), as(x))
	return scalar(to, choose(holds(">", zero), positive, choose(holds("<", zero), negative, as(zero))))
}
