package irtext

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"swsim/internal/ir"
)

func (p *printer) expr(e ir.Expr) {
	switch e := e.(type) {
	case nil:
		p.text("?")
	case *ir.Const:
		p.constant(e)
	case *ir.Load:
		p.ref(e.Ref, true)
	case *ir.Addr:
		p.text("&")
		p.ref(e.Ref, false)
	case *ir.FuncAddr:
		p.text("func ")
		p.funcName(e.Name)
	case *ir.Unary:
		p.apply(e.Op.String(), e.X)
	case *ir.Binary:
		symbol, ok := infix[e.Op]
		if !ok {
			p.apply(e.Op.String(), e.X, e.Y)
			return
		}
		p.text("(")
		p.expr(e.X)
		p.text(" " + symbol + " ")
		p.expr(e.Y)
		p.text(")")
	case *ir.Convert:
		if e.Unsigned {
			p.text("unsigned.")
		}
		p.apply(e.To.String(), e.X)
	case *ir.Bitcast:
		p.apply("bits."+e.To.String(), e.X)
	case *ir.Cond:
		p.apply("cond", e.If, e.Then, e.Else)
	case *ir.Math:
		p.apply("math."+e.Name, e.Args...)
	}
}

func (p *printer) apply(name string, args ...ir.Expr) {
	p.text(name)
	p.arguments(args...)
}

func (p *printer) arguments(args ...ir.Expr) {
	p.text("(")
	for i, arg := range args {
		if i > 0 {
			p.text(", ")
		}
		p.expr(arg)
	}
	p.text(")")
}

func (p *printer) constant(c *ir.Const) {
	switch x := c.Float(); {
	case !c.Scalar.IsFloat():
		p.int(int64(c.Bits))
	case math.IsNaN(x) || math.IsInf(x, 0):
		p.text(fmt.Sprintf("0x%016x", c.Bits))
	default:
		text := strconv.FormatFloat(x, 'g', -1, 8*int(c.Scalar.Size()))
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		p.text(text)
	}
	p.text(constSuffixes[c.Scalar])
}

func (p *printer) dim(d ir.Dim) { p.arguments(d.Lower, d.Extent, d.Stride) }

// impliedScalar returns the Scalar of r where the text gives none.
func impliedScalar(r *ir.Ref, isValue bool) ir.Scalar {
	if isValue && r.Var != nil && r.Var.Type != nil {
		return r.Var.Type.Scalar()
	}
	return ir.Void
}

// ref prints a place. isValue says that it is loaded or assigned.
func (p *printer) ref(r *ir.Ref, isValue bool) {
	if r.Var != nil {
		p.variable(r.Var)
	} else {
		p.apply("*", r.Ptr)
	}
	for i, x := range r.Index {
		p.text("[")
		p.expr(x.Sub)
		if r.Var == nil || i >= len(r.Var.Dims) || !p.sameDim(x.Dim, r.Var.Dims[i]) {
			p.text(" of ")
			p.dim(x.Dim)
		}
		p.text("]")
	}
	if fields := refFields(r); anyPresent(fields) {
		p.record(fields)
	}
	if r.Scalar != impliedScalar(r, isValue) {
		p.text(":" + r.Scalar.String())
	}
	if r.Pos.IsValid() {
		p.pos(r.Pos)
	}
}

// sameDim compares by text, since cloning makes equal expressions distinct.
func (p *printer) sameDim(a, b ir.Dim) bool {
	if a == b {
		return true
	}
	from := len(p.out)
	p.dim(a)
	middle := len(p.out)
	p.dim(b)
	same := string(p.out[from:middle]) == string(p.out[middle:])
	p.out = p.out[:from]
	return same
}
