package syntax

import (
	"strconv"
	"strings"
)

// String returns an expression much as it was written, without blanks.
func String(x Expr) string {
	var p printer
	p.expr(x)
	return p.String()
}

type printer struct{ strings.Builder }

// after prints before and x, unless x is nil.
func (p *printer) after(before string, x Expr) {
	if x != nil {
		p.WriteString(before)
		p.expr(x)
	}
}

func (p *printer) list(open string, items []Expr, closer string) {
	p.WriteString(open)
	for i, item := range items {
		if i > 0 {
			p.WriteByte(',')
		}
		p.expr(item)
	}
	p.WriteString(closer)
}

func (p *printer) expr(x Expr) {
	switch x := x.(type) {
	case *Name:
		p.WriteString(x.Spelling)
	case *IntLit:
		p.WriteString(x.Digits)
		p.after("_", x.Kind)
	case *RealLit:
		p.WriteString(strings.Replace(x.Text, "e", string(x.Exponent), 1))
		p.after("_", x.Kind)
	case *BOZLit:
		p.WriteString(map[int]string{2: "b", 8: "o", 16: "z"}[x.Base] + "'" + x.Digits + "'")
	case *LogicalLit:
		p.WriteString("." + strconv.FormatBool(x.Value) + ".")
		p.after("_", x.Kind)
	case *StringLit:
		p.WriteString("'" + strings.ReplaceAll(x.Value, "'", "''") + "'")
	case *ComplexLit:
		p.list("(", []Expr{x.Re, x.Im}, ")")
	case *Unary:
		p.after(x.Op.String()+x.Name, x.X)
	case *Binary:
		p.expr(x.X)
		p.after(x.Op.String()+x.Name, x.Y)
	case *Paren:
		p.list("(", []Expr{x.X}, ")")
	case *Apply:
		p.apply(x)
	case *Component:
		p.expr(x.X)
		p.after("%", x.Name)
	case *Range:
		p.expr(x.Lo)
		p.WriteByte(':')
		p.expr(x.Hi)
		p.after(":", x.Step)
	case *Star:
		p.WriteByte('*')
	case *LabelRef:
		p.WriteString("*" + strconv.Itoa(int(x.Label)))
	case *ArrayLit:
		p.list("[", x.Items, "]")
	case *ImpliedDo:
		p.list("(", x.Items, ",")
		p.expr(x.Var)
		p.after("=", x.Lo)
		p.after(",", x.Hi)
		p.after(",", x.Step)
		p.WriteByte(')')
	case *BadExpr:
		p.WriteByte('?')
	}
}

func (p *printer) apply(x *Apply) {
	p.expr(x.X)
	p.WriteByte('(')
	for i, arg := range x.Args {
		if i > 0 {
			p.WriteByte(',')
		}
		if arg.Keyword != nil {
			p.WriteString(arg.Keyword.Spelling + "=")
		}
		p.expr(arg.Value)
	}
	p.WriteByte(')')
}
