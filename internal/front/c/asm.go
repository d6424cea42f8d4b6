package c

import (
	"slices"
	"strconv"
	"strings"

	"swsim/internal/front/asm"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// An asmOperand is an operand of inline assembly, with the place that receives it if it is an output.
type asmOperand struct {
	*asm.Operand
	output *operand
}

// asm compiles inline assembly. Package asm knows the instructions, and this file C's side of the operands.
func (c *compiler) asm(s *syntax.Asm) {
	_, data := stringData(s.Template)
	template := string(data[:len(data)-1])
	isEmpty := asm.IsEmpty(template)
	if c.fn.Func == nil && !isEmpty {
		panic(c.unsupported(s.Pos, "assembly outside a function"))
	}
	if c.fn.machine == nil {
		c.fn.machine = asm.NewMachine(c.options.Side, c.options.Pro, c.fn.addVar)
	}
	operands := c.asmOperands(s, isEmpty)
	operands = append(operands, c.registerVariables(template, operands)...)
	var bound []*asm.Operand
	for _, o := range operands {
		bound = append(bound, o.Operand)
	}
	code, err := c.fn.machine.Inline(c.fn.at.Pos, template, bound)
	if err != nil {
		panic(c.report(err.Code, err.Pos, err.Fix, "%s", err.Message))
	}
	c.emit(code...)
	if c.fn.Func != nil && s.ClobbersMemory && !ir.Contains[*ir.Call](code) {
		c.fn.Clobbers = true
	}
	for _, o := range operands {
		if o.output != nil && o.Out != nil {
			c.store(*o.output, c.fromRegister(o.Operand, o.output.typ))
		}
	}
}

// asmOperands evaluates the operands of a statement.
func (c *compiler) asmOperands(s *syntax.Asm, isEmpty bool) (operands []asmOperand) {
	for i, written := range slices.Concat(s.Outputs, s.Inputs) {
		x := c.operand(written.Value)
		o := asmOperand{Operand: &asm.Operand{}}
		tied, err := strconv.Atoi(written.Constraint)
		isTied := err == nil && tied >= 0 && tied < min(i, len(s.Outputs))
		if isTied {
			o.Operand = operands[tied].Operand
		} else {
			o.IsReal = isReal(x.typ)
			operands = append(operands, o)
		}
		o.Names = append(o.Names, "%"+strconv.Itoa(i), "%["+written.Name+"]")
		if name, ok := written.Value.(*syntax.Ident); ok && !isTied {
			o.Register = c.scope.lookUp(name.Name).register
		}
		isOutput := i < len(s.Outputs)
		if isOutput {
			if x.place == nil {
				panic(c.errorf(written.Value.Position(), "an output of inline assembly must be an lvalue"))
			}
			operands[i].output = &x
		}
		switch {
		case isEmpty && !isTied:
		case strings.Trim(written.Constraint, "=+&") == "m" && x.place != nil:
			o.Memory = c.save(x.address())
		case !isOutput || strings.Contains(written.Constraint, "+"):
			o.In = c.toRegister(c.load(x, s.Pos))
			o.IsImmediate = !strings.ContainsAny(written.Constraint, "rf") && !isTied
		}
	}
	return operands
}

// registerVariables returns an operand for each variable that lives in a register which
// the template names, unless it is one already.
func (c *compiler) registerVariables(template string, listed []asmOperand) (operands []asmOperand) {
	for _, register := range asm.Registers(template) {
		if slices.ContainsFunc(listed, func(o asmOperand) bool { return o.Register == register }) {
			continue
		}
		if sym := c.scope.inRegister(register); sym != nil {
			x := varPlace(sym.v, sym.typ, c.fn.at.Pos)
			in := c.toRegister(c.load(x, c.fn.at.Pos))
			operands = append(operands, asmOperand{&asm.Operand{Register: register, IsReal: isReal(sym.typ), In: in}, &x})
		}
	}
	return operands
}

// inRegister returns the variable that was last bound to a machine register, or nil.
func (s *scope) inRegister(register string) (found *symbol) {
	for ; s != nil && found == nil; s = s.parent {
		for _, sym := range s.symbols {
			if sym.register == register && (found == nil || sym.pos.Line > found.pos.Line) {
				found = sym
			}
		}
	}
	return found
}

// heldType returns the type as which a register holds a value of type t.
func (c *compiler) heldType(t *types.Type) *types.Type {
	t = registerType(t)
	if t.Lanes() == 0 || t.Lanes() > 1 && t.Size() != c.wholeRegister(t).Size() {
		panic(c.unsupported(c.fn.at.Pos, "an operand of type '%s' in inline assembly", t))
	}
	return t
}

// wholeRegister returns the vector that has the lanes of a register which holds a t.
func (c *compiler) wholeRegister(t *types.Type) *types.Type {
	lane := types.Long
	if isReal(t) {
		lane = types.Double
	}
	return types.VectorOf(lane, int64(c.fn.machine.Lanes())*lane.Size())
}

func (c *compiler) toRegister(x operand) []ir.Expr {
	held := c.heldType(x.typ)
	x = inRegister(x)
	switch {
	case held.Lanes() > 1:
		return c.reinterpret(x, c.wholeRegister(held)).lanes
	case held.Kind == types.Integer:
		return []ir.Expr{toBits(x.expr())}
	}
	return x.lanes
}

func (c *compiler) fromRegister(o *asm.Operand, t *types.Type) operand {
	held := c.heldType(t)
	var x operand
	switch {
	case held.Lanes() > 1:
		x = c.reinterpret(operand{typ: c.wholeRegister(held), lanes: o.Out}, held)
	case held.Kind == types.Pointer:
		x = scalar(held, o.OutPointer)
	case held.Scalar() == o.Out[0].Type():
		x = scalar(held, o.Out[0])
	default:
		x = scalar(held, fromBits(held.Scalar(), o.Out[0]))
	}
	return c.convert(x, t, c.fn.at.Pos)
}
