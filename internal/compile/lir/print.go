package lir

import (
	"fmt"
	"strings"

	"swsim/internal/ir"
)

// Print returns a function as text, for people to read. A register has its name, or one
// like t7. A Linear access is [pointer+offset]. An access that keeps its check is in check().
func Print(f *Func) string {
	p := &printer{Func: f, numbers: map[*ir.Var]int{}, labels: map[*ir.Label]int{}}
	p.line("func %s(%s)", f.Name, list(f.Params, p.variable))
	p.block(f.Body)
	return p.text.String()
}

type printer struct {
	*Func
	text    strings.Builder
	depth   int
	numbers map[*ir.Var]int
	labels  map[*ir.Label]int
}

func list[T any](items []T, spell func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return strings.Join(texts, ", ")
}

// number counts things in the order in which they are first seen.
func number[T comparable](numbers map[T]int, thing T) int {
	if numbers[thing] == 0 {
		numbers[thing] = len(numbers) + 1
	}
	return numbers[thing]
}

func (p *printer) line(format string, args ...any) {
	fmt.Fprintf(&p.text, "%s%s\n", strings.Repeat("  ", p.depth), fmt.Sprintf(format, args...))
}

func (p *printer) block(body []ir.Stmt) {
	p.depth++
	for _, s := range body {
		p.statement(s)
	}
	p.depth--
}

func (p *printer) statement(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Assign:
		p.line("%s = %s", p.access(s.Dst), p.expr(s.Value))
	case *ir.Call:
		p.line("call %s(%s) -> (%s)", s.Func, p.exprs(ir.Operands(s)...), list(s.Results, p.variable))
	case *ir.If:
		p.line("if %s", p.expr(s.Cond))
		p.block(s.Then)
		if len(s.Else) > 0 {
			p.line("else")
			p.block(s.Else)
		}
	case *ir.For:
		p.line("for %s = %s", p.variable(s.Var), p.exprs(s.Lo, s.Hi, s.Step))
		p.block(s.Body)
	case *ir.Loop:
		p.line("loop")
		p.block(s.Body)
	case *ir.Label:
		p.line("%s:", p.label(s))
	case *Charge:
		p.line("charge %s", p.expr(s.Cycles))
	case *Extent:
		p.line("extent [%s+%d]", p.variable(s.Pointer), s.Offset)
	case *CheckRanges:
		p.line("%s = check ranges", p.variable(s.OK))
		for _, r := range s.Ranges {
			p.line("  %s of %s: %d bytes at %s, strides (%s), counts (%s)", map[bool]string{false: "reads", true: "writes"}[r.Write],
				r.Ref.Name(), r.Size, p.expr(r.Lowest), p.exprs(r.Strides...), p.exprs(r.Counts...))
		}
	case *Vector:
		p.vector(s)
	default: // its name and its parts say enough
		_, kind, _ := strings.Cut(fmt.Sprintf("%T", s), ".")
		var places []*ir.Ref
		ir.StmtRefs(s, func(r *ir.Ref, _ ir.Use) {
			if !p.InRegister(r) {
				places = append(places, r)
			}
		})
		parts := strings.Join([]string{strings.ToLower(kind), list(places, p.access), p.exprs(ir.Operands(s)...), list(ir.Targets(s), p.label)}, " ")
		p.line("%s", strings.Join(strings.Fields(parts), " "))
	}
}

var lanesNames = [...]string{Conversion: "convert", Selection: "select", Fronting: "front", Carried: "carried"}

func (p *printer) vector(v *Vector) {
	p.line("vector of %d lanes, %d iterations at a time, while %s", v.LaneCount, v.Width, p.variable(v.Left))
	numbers := map[*Lanes]int{}
	var name func(l *Lanes) string
	name = func(l *Lanes) string {
		if numbers[l] == 0 {
			operands := list(l.Args, name) + p.exprs(l.Each...)
			how := l.Name
			if l.Kind == Operation {
				how = l.Op.String()
			}
			p.line("  v%d = %s%s(%s)", number(numbers, l), lanesNames[l.Kind], how, operands)
		}
		return fmt.Sprint("v", numbers[l])
	}
	list(v.Values, name)
	for _, store := range v.Stores {
		p.line("  (%s) = %s", list(store.Places, p.access), name(store.Value))
	}
	for _, carry := range v.Carries {
		p.line("  carry (%s) from %s to %s", list(carry.Places, p.access), name(carry.Start), name(carry.End))
	}
}

func (p *printer) label(l *ir.Label) string { return fmt.Sprint("L", number(p.labels, l)) }

func (p *printer) variable(v *ir.Var) string {
	if v.Name != "" {
		return v.Name
	}
	return fmt.Sprint("t", number(p.numbers, v))
}

func (p *printer) access(r *ir.Ref) string {
	if p.InRegister(r) || IsLinear(r) {
		return p.place(r)
	}
	return "check(" + p.place(r) + ")"
}

func (p *printer) place(r *ir.Ref) string {
	if r.Var == nil && len(r.Index) == 0 {
		return fmt.Sprintf("[%s+%d]", p.expr(r.Ptr), r.Offset)
	}
	var text string
	if r.Var != nil {
		text = p.variable(r.Var)
	} else {
		text = p.expr(r.Ptr)
	}
	if len(r.Index) > 0 {
		text += "[" + list(r.Index, func(x ir.Index) string { return p.expr(x.Sub) }) + "]"
	}
	if r.Offset != 0 {
		text += fmt.Sprint(".", r.Offset)
	}
	return text
}

func (p *printer) exprs(all ...ir.Expr) string { return list(all, p.expr) }

func (p *printer) expr(e ir.Expr) string {
	apply := func(name string, operands ...ir.Expr) string { return name + "(" + p.exprs(operands...) + ")" }
	switch e := e.(type) {
	case *ir.Const:
		if n, isInteger := ir.IntValue(e); isInteger {
			return fmt.Sprint(n)
		}
		return fmt.Sprint(e.Float())
	case *ir.Load:
		return p.access(e.Ref)
	case *ir.Addr:
		return "&" + p.place(e.Ref)
	case *ir.FuncAddr:
		return "&" + e.Name
	case *ir.Unary:
		return apply(e.Op.String(), e.X)
	case *ir.Binary:
		return apply(e.Op.String(), e.X, e.Y)
	case *ir.Convert:
		return apply(e.To.String(), e.X)
	case *ir.Bitcast:
		return apply("bits", e.X)
	case *ir.Cond:
		return apply("cond", e.If, e.Then, e.Else)
	case *ir.Math:
		return apply(e.Name, e.Args...)
	case *Linear:
		if e.Ahead != nil {
			return p.variable(e.Var) + "+" + p.expr(e.Ahead)
		}
		return p.variable(e.Var)
	case *Probe:
		return apply("probe", e.Ptr, e.Size)
	case *Holds:
		return apply("holds", e.Cond)
	case *Unwatched:
		return apply("unwatched", e.Steps, e.Cycles)
	}
	return fmt.Sprintf("%T", e)
}
