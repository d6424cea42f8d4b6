package asm

import (
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// An Operand is an operand of inline assembly.
type Operand struct {
	Names    []string // "%0", "%[name]"
	Register string   // the machine register that it must be in, or ""
	IsReal   bool     // its lanes are F64 rather than I64

	// In holds the lanes that it starts with, or one Ptr. An "m" operand has Memory instead.
	In          []ir.Expr
	Memory      ir.Expr
	IsImmediate bool // a constant goes into the text, rather than a register

	// Out holds all its lanes afterwards, if the statement writes it.
	// OutPointer is lane 0 as a Ptr.
	Out        []ir.Expr
	OutPointer ir.Expr
}

var (
	placeholderPattern = lazy.Regexp(`%[a-zA-Z]?(\d+|\[\w+\])`)
	fixedPattern       = lazy.Regexp(`\$\w+`)
)

// IsEmpty reports whether a template has no statement.
func IsEmpty(template string) bool { return len(scanText(template, source.Pos{})) == 0 }

// Registers returns the machine registers that a template names.
func Registers(template string) (names []string) {
	for _, text := range fixedPattern().FindAllString(template, -1) {
		if name := RegisterName(text); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Inline lowers one statement of inline assembly. Machine registers keep their values
// from one such statement of a function to the next.
func (m *Machine) Inline(pos source.Pos, template string, operands []*Operand) (code []ir.Stmt, err *Error) {
	err = attempt(func() {
		statements := expand(scanText(withImmediates(template, operands), pos))
		c := newCoder(m, statements)
		c.statement = &statement{pos: pos}
		registers := make([]*register, len(operands))
		for i, o := range operands {
			registers[i] = c.bind(o)
		}
		before := len(c.code)
		for _, s := range statements {
			c.lower(s)
		}
		var pointers []ir.Expr
		for i, o := range operands {
			if r := registers[i]; r != nil && (o.In != nil && len(statements) == 0 || assigns(c.code[before:], r.v)) {
				c.unbind(o, r)
				pointers = append(pointers, o.OutPointer)
			}
		}
		code = c.finish(pointers...)
	})
	return code, err
}

func withImmediates(template string, operands []*Operand) string {
	return placeholderPattern().ReplaceAllStringFunc(template, func(placeholder string) string {
		name := modifierPattern().ReplaceAllString(placeholder, "%")
		for _, o := range operands {
			if !o.IsImmediate || !slices.Contains(o.Names, name) {
				continue
			}
			if number, isConst := ir.IntValue(o.In[0]); isConst {
				return " " + strconv.FormatInt(number, 10)
			}
		}
		return placeholder
	})
}

// bind gives an operand its register, and that its value.
func (c *coder) bind(o *Operand) *register {
	var r *register
	if o.Register != "" {
		c.isReal[o.Register] = o.IsReal
		r = c.machineRegister(o.Register)
	} else {
		r = c.newRegister("", o.IsReal, c.pos)
		r.memory = o.Memory
		for lane := len(o.In); lane < c.lanes; lane++ {
			c.setLane(r, lane, ir.Int64(0), noTag)
		}
		r.written = false
	}
	for _, name := range o.Names {
		c.operands[name] = r
	}
	if len(o.In) == 1 && o.In[0].Type() == ir.Ptr {
		c.setPointer(r, o.In[0])
	} else {
		c.set(r, o.In...)
	}
	return r
}

func (c *coder) unbind(o *Operand, r *register) {
	held := operand{register: r}
	o.Out = c.allBits(held)
	if o.IsReal {
		o.Out = collect(c.lanes, func(lane int) ir.Expr { return c.real(held, lane) })
	}
	o.OutPointer = c.pointer(held)
}

func assigns(code []ir.Stmt, v *ir.Var) (found bool) {
	ir.BodyRefs(code, func(_ ir.Stmt, r *ir.Ref, use ir.Use) { found = found || r.Var == v && use == ir.Write })
	return found
}

// prepareFixed precedes a read of a machine register in inline assembly. Of what the real
// compiler keeps in registers, swsim knows only the stack pointer.
func (c *coder) prepareFixed(r *register) {
	switch {
	case r.v.Name == stackPointer:
		c.set(r, c.call("__asm_sp", 1)...)
	case !r.written:
		panic(c.unsupported("swsim does not know what '"+strings.TrimSpace(r.v.Name)+"' holds", "the instruction '%s' in inline assembly", c.text))
	}
}
