package irtext

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/ir"
)

func scalarNamed(name string) (ir.Scalar, bool) {
	for s := range ir.Ptr + 1 {
		if s.String() == name {
			return s, true
		}
	}
	return ir.Void, false
}

func (p *parser) scalar() ir.Scalar {
	s, ok := scalarNamed(p.token)
	if !ok {
		p.unexpected("a scalar type")
	}
	p.next()
	return s
}

// expr = "?" | number | ref | "&" ref | "func" name | "(" expr operator expr ")" | name arguments
func (p *parser) expr() ir.Expr {
	p.enter()
	defer func() { p.depth-- }()
	switch {
	case p.accept("?"):
		return nil
	case p.token == "%" || p.token == "*":
		return &ir.Load{Ref: p.ref(true)}
	case p.accept("&"):
		return &ir.Addr{Ref: p.ref(false)}
	case p.accept("func"):
		return &ir.FuncAddr{Name: p.funcName()}
	case p.accept("("):
		e := &ir.Binary{X: p.expr(), Op: p.operator(), Y: p.expr()}
		p.expect(")")
		return e
	case p.token != "" && (isDigit(p.token[0]) || p.token[0] == '-'):
		return p.constant()
	case p.token == "" || !isNameByte(p.token[0]):
		p.unexpected("an expression")
	}
	return p.application()
}

func (p *parser) operator() ir.Op {
	for op, symbol := range infix {
		if p.accept(symbol) {
			return op
		}
	}
	p.unexpected("an operator")
	return 0
}

func (p *parser) application() ir.Expr {
	name := p.next()
	args := p.arguments()
	prefix, suffix, dotted := strings.Cut(name, ".")
	if !dotted {
		prefix, suffix = "", name
	}
	to, isScalar := scalarNamed(suffix)
	op := slices.Index(ir.OpNames[:], name)
	switch {
	case prefix == "math":
		return &ir.Math{Name: suffix, Args: args}
	case name == "cond" && len(args) == 3:
		return &ir.Cond{If: args[0], Then: args[1], Else: args[2]}
	case isScalar && len(args) == 1 && prefix == "bits":
		return &ir.Bitcast{To: to, X: args[0]}
	case isScalar && len(args) == 1 && (prefix == "" || prefix == "unsigned"):
		return &ir.Convert{To: to, X: args[0], Unsigned: prefix != ""}
	case op >= int(ir.Add) && len(args) == 2:
		return &ir.Binary{Op: ir.Op(op), X: args[0], Y: args[1]}
	case op >= 0 && op < int(ir.Add) && len(args) == 1:
		return &ir.Unary{Op: ir.Op(op), X: args[0]}
	}
	p.fail("there is no operation %.40s of %d operands", name, len(args))
	return nil
}

// arguments = "(" [expr {"," expr}] ")"
func (p *parser) arguments() []ir.Expr {
	p.expect("(")
	var args []ir.Expr
	for !p.accept(")") {
		if len(args) > 0 {
			p.expect(",")
		}
		args = append(args, p.expr())
	}
	return args
}

func (p *parser) exactly(n int) []ir.Expr {
	args := p.arguments()
	if len(args) != n {
		p.fail("expected %d expressions in these parentheses, found %d", n, len(args))
	}
	return args
}

func (p *parser) constant() *ir.Const {
	const hexLength = len("0x") + 16
	text, s := p.token, ir.I64
	isBits := strings.HasPrefix(text, "0x")
	if isBits || strings.ContainsAny(text, ".e") {
		s = ir.F64
	}
	for scalar, suffix := range constSuffixes {
		if digits, ok := strings.CutSuffix(p.token, suffix); ok && !(isBits && len(p.token) == hexLength) {
			text, s = digits, scalar
		}
	}
	c := &ir.Const{Scalar: s}
	var err error
	switch {
	case isBits && s.IsFloat():
		c.Bits, err = strconv.ParseUint(text, 0, 64)
		if x := c.Float(); !math.IsNaN(x) && ir.Float(s, x).Bits != c.Bits {
			p.unexpected("a number that f32 can hold")
		}
	case s.IsFloat():
		var x float64
		x, err = strconv.ParseFloat(text, 8*int(s.Size()))
		c = ir.Float(s, x)
	default:
		var n int64
		n, err = strconv.ParseInt(text, 10, 64)
		c.Bits = uint64(n)
	}
	if err != nil {
		p.unexpected("a number")
	}
	p.next()
	return c
}

// dim = "(" lower "," extent "," stride ")"
func (p *parser) dim() ir.Dim {
	parts := p.exactly(3)
	return ir.Dim{Lower: parts[0], Extent: parts[1], Stride: parts[2]}
}

// ref = (var | "*" "(" expr ")") {"[" expr ["of" dim] "]"} [record] [":" scalar] [pos]
func (p *parser) ref(isValue bool) *ir.Ref {
	r := &ir.Ref{}
	if p.accept("*") {
		r.Ptr = p.exactly(1)[0]
	} else {
		r.Var = p.variable()
	}
	for p.accept("[") {
		x := ir.Index{Sub: p.expr()}
		if p.accept("of") {
			x.Dim = p.dim()
		}
		p.expect("]")
		r.Index = append(r.Index, x)
	}
	if p.token == "(" {
		p.record(refFields(r))
	}
	hasScalar := p.accept(":")
	if hasScalar {
		r.Scalar = p.scalar()
	}
	if p.token == "@" {
		r.Pos = p.pos()
	}
	if r.Var != nil {
		p.pending = append(p.pending, func() {
			if !hasScalar {
				r.Scalar = impliedScalar(r, isValue)
			}
			for i := range min(len(r.Index), len(r.Var.Dims)) {
				if r.Index[i].Dim == (ir.Dim{}) {
					r.Index[i].Dim = r.Var.Dims[i]
				}
			}
		})
	}
	return r
}
