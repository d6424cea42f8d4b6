package sema

import (
	"math"
	"math/big"
	"math/cmplx"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fold"
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
	"swsim/internal/rt/fortranrt/intrinsic"
)

// MaxConstantElements is the most elements that an array constant can have.
const MaxConstantElements = 1 << 22

func checkElements(count int64, pos source.Pos) {
	if count > MaxConstantElements {
		panic(NewFailure(diag.Limit, pos, "this constant is larger than the limit of %d elements", MaxConstantElements))
	}
}

// at returns a copy of c for a use at pos.
func (c *Const) at(pos source.Pos, named *Symbol) *Const {
	copied := *c
	copied.pos, copied.Named = pos, named
	return &copied
}

// elements returns the elements of an array, or a scalar alone.
func (c *Const) elements() []*Const {
	if c.Rank() > 0 {
		return c.Elems
	}
	return []*Const{c}
}

// element returns element i of an array, or a scalar itself.
func (c *Const) element(i int) *Const {
	if c.Rank() > 0 {
		return c.Elems[i]
	}
	return c
}

func (c *Const) ints() []int64 {
	var values []int64
	for _, elem := range c.elements() {
		values = append(values, elem.Int)
	}
	return values
}

// build makes a constant from the value of each of its elements.
func build(n node, element func(i int) *Const) *Const {
	scalar := func(i int) *Const {
		c := element(i)
		if n.typ.Category == Integer {
			c.Int = wrap(c.Int, n.typ.Kind)
		}
		c.node = node{pos: n.pos, typ: n.typ}
		return c
	}
	if n.Rank() == 0 {
		return scalar(0)
	}
	if n.shape.Count() == Unknown {
		Fail(n.pos, "the shape of this constant is not known")
	}
	checkElements(n.shape.Count(), n.pos)
	array := &Const{node: n, Elems: make([]*Const, n.shape.Count())}
	for i := range array.Elems {
		array.Elems[i] = scalar(i)
	}
	return array
}

func mapConst(c *Const, t Type, f func(*Const) *Const) *Const {
	return build(node{c.pos, t, c.shape}, func(i int) *Const { return f(c.element(i)) })
}

// gather returns the elements of array at the given positions.
func gather(array *Const, positions []int64, shape Shape) *Const {
	return build(node{array.pos, array.typ, shape}, func(i int) *Const { return array.Elems[positions[i]].at(array.pos, nil) })
}

// broadcast returns a scalar as an array of the given shape, and an array as it is.
func broadcast(c *Const, shape Shape) *Const {
	if c.Rank() > 0 || len(shape) == 0 {
		return c
	}
	return build(node{c.pos, c.typ, shape}, func(int) *Const { return c.at(c.pos, nil) })
}

func logicalConst(value bool, n node) *Const {
	if value {
		return &Const{node: n, Int: 1}
	}
	return &Const{node: n}
}

// Num returns a scalar number or logical as IR constants.
func (c *Const) Num() arith.Num {
	switch s := c.typ.Scalar(); c.typ.Category {
	case Complex:
		return arith.Num{Re: ir.Float(s, c.Real), Im: ir.Float(s, c.Imag)}
	case Real:
		return arith.Of(ir.Float(s, c.Real))
	default:
		return arith.Of(ir.IntOf(s, c.Int))
	}
}

// fromNum evaluates x, which is made of constants, as a value of n's type.
func fromNum(x arith.Num, n node) *Const {
	c, re := &Const{}, fold.Expr(x.Re)
	switch {
	case re == nil:
		Fail(n.pos, "this divides by zero")
	case x.Im != nil:
		c.Real, c.Imag = re.Float(), fold.Expr(x.Im).Float()
	case re.Scalar.IsFloat():
		c.Real = re.Float()
	default:
		c.Int = wrap(int64(re.Bits), n.typ.Kind)
	}
	return c
}

var folder = arith.Builder{Save: func(e ir.Expr) ir.Expr {
	if c := fold.Expr(e); c != nil {
		return c
	}
	return e
}}

// convertConst converts as assignment does, cutting or padding a string.
func convertConst(c *Const, t Type) *Const {
	n := node{pos: c.pos, typ: t}
	switch {
	case t.Category == Character && c.typ.Category == Character:
		if t.Len == Unknown {
			t.Len = c.typ.Len
		}
		checkElements(t.Len, c.pos)
		return mapConst(c, t, func(c *Const) *Const { return &Const{Text: padded(c.Text, t.Len)} })
	case t.InRegisters() && c.typ.Category == Character && c.typeless:
		return fromBytes([]byte(padded(c.Text, t.Size())), n)
	case (t.InRegisters() || t == QuadReal) && c.typeless:
		return fromBytes(c.Bytes(), n)
	}
	checkConvertible(c, t)
	if t.Accepts(c.typ) {
		return c
	}
	if t == QuadReal || c.typ == QuadReal {
		return mapConst(c, t, func(c *Const) *Const { return convertQuad(c, t) })
	}
	return mapConst(c, t, func(c *Const) *Const { return fromNum(ConvertNum(c.Num(), c.typ, t), n) })
}

// ConvertNum converts a number or logical between two types.
func ConvertNum(x arith.Num, from, to Type) arith.Num {
	if to.Category == Logical && from.Category != Logical {
		return arith.Of(ir.Bin(ir.Ne, x.Re, ir.Zero(x.Re.Type())))
	}
	if to.Category == Integer && to.Kind < 4 {
		return arith.Of(ir.Conv(to.Memory(), x.Re))
	}
	return arith.Convert(x, to.Scalar(), to.Category == Complex)
}

func padded(text string, length int64) string {
	if int64(len(text)) >= length {
		return text[:length]
	}
	return text + strings.Repeat(" ", int(length)-len(text))
}

// constants returns the operands of e if all that are present are constant.
func constants(e Expr) ([]*Const, bool) {
	var args []*Const
	for _, operand := range Operands(e) {
		c, ok := operand.(*Const)
		if !ok && operand != nil {
			return nil, false
		}
		args = append(args, c)
	}
	return args, true
}

// folded returns the value of an elemental operation on constants, or else e.
func folded(e Expr) Expr {
	operands, ok := constants(e)
	if !ok {
		return e
	}
	return build(nodeOf(e), func(i int) *Const {
		args := make([]*Const, len(operands))
		for j, operand := range operands {
			if operand != nil {
				args[j] = operand.element(i)
			}
		}
		if args[0].typ == QuadReal {
			if c := foldQuad(e, args); c != nil {
				return c
			}
		}
		switch e := e.(type) {
		case *Unary:
			return fromNum(UnaryNum(e.Op, args[0].Num()), e.node)
		case *Binary:
			return foldBinary(e.Op, args[0], args[1], e.node)
		}
		return foldElemental(e.(*Intrinsic), args)
	})
}

// UnaryNum applies the operator of a Unary to a number or logical.
func UnaryNum(op syntax.Op, x arith.Num) arith.Num {
	switch op {
	case syntax.Sub:
		return arith.Negate(x)
	case syntax.Not:
		return arith.Of(arith.Not(x.Re))
	}
	return x
}

func foldBinary(op syntax.Op, x, y *Const, n node) *Const {
	switch {
	case op == syntax.Concat:
		checkElements(n.typ.Len, n.pos)
		return &Const{Text: x.Text + y.Text}
	case x.typ.Category == Character:
		order := int64(intrinsic.Compare([]byte(x.Text), []byte(y.Text)))
		return foldBinary(op, IntConst(order, n.pos), IntConst(0, n.pos), n)
	case op == syntax.Pow && y.typ.Category == Integer && x.typ.Category == Real:
		return fromNum(arith.Of(ir.Float(x.typ.Scalar(), exactPower(x.Real, y.Int))), n)
	case op == syntax.Pow && y.typ.Category == Integer:
		return fromNum(folder.Power(x.Num(), y.Int), n)
	case op == syntax.Pow && x.typ.Category == Complex:
		return complexConst(cmplx.Pow(complex(x.Real, x.Imag), complex(y.Real, y.Imag)), n)
	}
	return fromNum(folder.Binary(op, x.Num(), y.Num()), n)
}

func complexConst(z complex128, n node) *Const {
	s := n.typ.Scalar()
	return fromNum(arith.Num{Re: ir.Float(s, real(z)), Im: ir.Float(s, imag(z))}, n)
}

func foldElemental(e *Intrinsic, args []*Const) *Const {
	x := args[0]
	switch {
	case e.Name == "merge" && args[2].Int != 0:
		return x.at(e.pos, nil)
	case e.Name == "merge":
		return args[1].at(e.pos, nil)
	case e.Name == "char":
		return &Const{Text: string([]byte{byte(x.Int)})}
	case x.typ.Category == Character:
		return foldString(e, args)
	}
	nums := make([]arith.Num, len(args))
	for i, arg := range args {
		if arg != nil {
			nums[i] = arg.Num()
		}
	}
	result, ok := folder.Intrinsic(e.ArithCall(nums))
	if !ok {
		return complexConst(intrinsic.Complex[e.Name](complex(x.Real, x.Imag)), e.node)
	}
	c := fromNum(result, e.node)
	if math.IsNaN(c.Real) && !math.IsNaN(x.Real) && !intrinsics[e.Name].inModule {
		Fail(e.pos, "%s is not defined for this argument", e.Name)
	}
	return c
}

// ArithCall describes a numeric elemental intrinsic with the given argument values.
func (e *Intrinsic) ArithCall(args []arith.Num) arith.Call {
	kind := e.Args[0].Type().Kind
	if e.Name == "maskl" || e.Name == "maskr" {
		kind = e.typ.Kind
	}
	return arith.Call{Name: e.Name, Args: args, Bits: 8 * kind, Result: e.typ.Scalar()}
}

func foldString(e *Intrinsic, args []*Const) *Const {
	text := args[0].Text
	switch e.Name {
	case "ichar":
		return &Const{Int: int64(padded(text, 1)[0])}
	case "len_trim":
		return &Const{Int: int64(len(strings.TrimRight(text, " ")))}
	case "adjustl":
		return &Const{Text: padded(strings.TrimLeft(text, " "), int64(len(text)))}
	case "adjustr":
		trimmed := strings.TrimRight(text, " ")
		return &Const{Text: text[len(trimmed):] + trimmed}
	}
	back := args[2] != nil && args[2].Int != 0
	return &Const{Int: int64(intrinsic.Searches[e.Name]([]byte(text), []byte(args[1].Text), back))}
}

// exactPower returns x**n rounded once, as gfortran folds it.
func exactPower(x float64, n int64) float64 {
	const precision, largestExact = 256, 1 << 12
	if x == 0 || math.IsInf(x, 0) || math.IsNaN(x) || n > largestExact || n < -largestExact {
		return math.Pow(x, float64(n))
	}
	result, base := big.NewFloat(1).SetPrec(precision), big.NewFloat(x)
	for range max(n, -n) {
		if n > 0 {
			result.Mul(result, base)
		} else {
			result.Quo(result, base)
		}
	}
	rounded, _ := result.Float64()
	return rounded
}
