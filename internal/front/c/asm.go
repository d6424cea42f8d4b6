package c

import (
	"cmp"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// A register has this many 64-bit lanes, or on a CPE of the Pro twice as many. A
// scalar is in lane 0.
const registerLanes = 4

// A register is an operand of inline assembly, or a machine register that it names.
type register struct {
	lanes [2 * registerLanes]*ir.Var // nil until set, and 0 till then
	// pointer is the value of an input that is a pointer and is still unchanged,
	// which unlike its bits knows its object.
	pointer  ir.Expr
	constant ir.Expr
	memory   ir.Expr // the address of an "m" operand
}

// An assembler compiles one asm statement, instruction by instruction.
type assembler struct {
	*compiler
	registers map[string]*register // by "%0", "%[name]" or "$1"
	labels    map[string]*label
	text      string   // of the current instruction
	args      []string // its operands
}

var (
	asmComment  = lazy.Regexp(`(?s)/\*.*?\*/|(#|//)[^\n]*`)
	asmLabel    = lazy.Regexp(`^\s*([\w.$%=]+):`)
	asmMnemonic = lazy.Regexp(`^[\w.]*`)
	asmModifier = lazy.Regexp(`^%[a-zA-Z]`)
)

func (c *compiler) asm(s *syntax.Asm) {
	_, data := stringData(s.Template)
	template := asmComment().ReplaceAllString(string(data[:len(data)-1]), "")
	isEmpty := strings.TrimSpace(template) == ""
	if c.fn.Func == nil && !isEmpty {
		panic(c.unsupported(s.Pos, "assembly outside a function"))
	}
	a := &assembler{compiler: c, registers: map[string]*register{}, labels: map[string]*label{}}
	outputs := a.bindOperands(s, isEmpty)
	for _, line := range strings.FieldsFunc(template, func(r rune) bool { return r == '\n' || r == ';' }) {
		for m := asmLabel().FindStringSubmatch(line); m != nil; m = asmLabel().FindStringSubmatch(line) {
			a.defineLabel(m[1])
			line = line[len(m[0]):]
		}
		a.instruction(strings.TrimSpace(line))
	}
	for name, l := range a.labels {
		if !l.placed {
			panic(c.unsupported(s.Pos, "a branch out of inline assembly, to '%s',", name))
		}
	}
	for i, dst := range outputs {
		if r := a.registers["%"+strconv.Itoa(i)]; r.lanes[0] != nil {
			c.store(dst, a.fromRegister(r, dst.typ))
		}
	}
}

// bindOperands loads the inputs into registers, and returns the places of the outputs.
func (a *assembler) bindOperands(s *syntax.Asm, isEmpty bool) (outputs []operand) {
	for i, o := range append(s.Outputs[:len(s.Outputs):len(s.Outputs)], s.Inputs...) {
		r, isOutput := a.registers["%"+o.Constraint], i < len(s.Outputs)
		isTied := r != nil
		if !isTied {
			r = &register{}
		}
		a.registers["%"+strconv.Itoa(i)], a.registers["%["+o.Name+"]"] = r, r
		x := a.operand(o.Value)
		if isOutput {
			if x.place == nil {
				panic(a.errorf(o.Value.Position(), "an output of inline assembly must be an lvalue"))
			}
			outputs = append(outputs, x)
		}
		switch {
		case isEmpty && !isTied:
		case strings.Trim(o.Constraint, "=+&") == "m" && x.place != nil:
			r.memory = a.save(x.address())
		case !isOutput || strings.Contains(o.Constraint, "+"):
			a.toRegister(r, a.load(x, s.Pos))
		}
	}
	return outputs
}

func (a *assembler) checkFits(t *types.Type) *types.Type {
	if t = registerType(t); t.Lanes() == 0 || t.Lanes() > 1 && t.Size() != a.vectorOf(types.Long).Size() {
		panic(a.unsupported(a.fn.at.Pos, "an operand of type '%s' in inline assembly", t))
	}
	return t
}

func (a *assembler) toRegister(r *register, x operand) {
	a.checkFits(x.typ)
	if x = inRegister(x); x.typ.Lanes() > 1 {
		a.set(r, a.reinterpret(x, a.vectorOf(types.Long)).lanes...)
		return
	}
	value := a.save(x.expr())
	a.set(r, toBits(value))
	if _, isConst := value.(*ir.Const); isConst {
		r.constant = toBits(value)
	} else if x.typ.Kind == types.Pointer {
		r.pointer = value
	}
}

func (a *assembler) fromRegister(r *register, t *types.Type) operand {
	held := a.checkFits(t)
	x := scalar(held, fromBits(held.Scalar(), r.lane(0)))
	if held.Lanes() > 1 {
		x = a.reinterpret(operand{typ: a.vectorOf(types.Long), lanes: r.first(a.vectorOf(types.Long).Lanes())}, held)
	}
	return a.convert(x, t, a.fn.at.Pos)
}

func (r *register) lane(i int) ir.Expr {
	switch {
	case i == 0 && r.constant != nil:
		return r.constant
	case r.lanes[i] == nil:
		return ir.Int64(0)
	}
	return ir.Get(r.lanes[i])
}

func (r *register) first(count int) (lanes []ir.Expr) {
	for i := range count {
		lanes = append(lanes, r.lane(i))
	}
	return lanes
}

// vectorOf returns the vector that has an elem in each lane of a register.
func (a *assembler) vectorOf(elem *types.Type) *types.Type {
	if a.options.Pro && a.options.Side == ir.CPE {
		return types.VectorOf(elem, 2*registerLanes*elem.Size())
	}
	return types.VectorOf(elem, registerLanes*elem.Size())
}

func (a *assembler) set(r *register, lanes ...ir.Expr) {
	r.pointer, r.constant = nil, nil
	for i, lane := range lanes {
		if r.lanes[i] == nil {
			r.lanes[i] = a.fn.newTemp(ir.I64)
		}
		a.emit(ir.Set(a.fn.at.Pos, r.lanes[i], lane))
	}
}

// label returns the target of a branch. "1b" is the last label 1, and "1f" the next.
func (a *assembler) label(name string) *label {
	if a.labels[name] == nil {
		a.labels[name] = a.newLabel(name)
	}
	return a.labels[name]
}

func (a *assembler) defineLabel(name string) {
	pending := name
	if _, err := strconv.Atoi(name); err == nil {
		pending, name = name+"f", name+"b"
	}
	l := a.label(pending)
	if l.placed {
		panic(a.errorf(a.fn.at.Pos, "redefinition of label '%s' in inline assembly", name))
	}
	delete(a.labels, pending)
	a.labels[name], l.placed = l, true
	for _, r := range a.registers { // a branch may bring other values here
		r.pointer, r.constant = nil, nil
	}
	a.emit(l.Label)
}

func (a *assembler) refuse(fix string) *failure {
	return a.report(diag.Unsupported, a.fn.at.Pos, fix, "the instruction '%s' in inline assembly is not supported", a.text)
}

func (a *assembler) arg(i int) string {
	if i >= len(a.args) {
		panic(a.refuse("it lacks an operand"))
	}
	return a.args[i]
}

func (a *assembler) named(name string, toWrite bool) *register {
	name = asmModifier().ReplaceAllString(strings.TrimSpace(name), "%")
	if n, err := strconv.ParseInt(name, 0, 64); err == nil && !toWrite {
		return &register{constant: ir.Int64(n)}
	}
	if name == "$31" || name == "$f31" { // always zero
		return &register{}
	}
	if a.registers[name] == nil && toWrite && strings.HasPrefix(name, "$") {
		a.registers[name] = &register{}
	}
	if a.registers[name] == nil {
		panic(a.refuse("swsim does not know what '" + name + "' holds"))
	}
	return a.registers[name]
}

func (a *assembler) source(i int) *register { return a.named(a.arg(i), false) }
func (a *assembler) target(i int) *register { return a.named(a.arg(i), true) }

func (r *register) asPointer() ir.Expr {
	if r.pointer != nil {
		return r.pointer
	}
	return resize(ir.Ptr, r.lane(0), false)
}

// address compiles operand i, which is "offset(register)", an "m" operand or a number.
func (a *assembler) address(i int) ir.Expr {
	offset, base, hasBase := strings.Cut(strings.TrimSuffix(a.arg(i), ")"), "(")
	r := a.named(cmp.Or(offset, "0"), false)
	if hasBase {
		return binary(ir.Add, a.named(base, false).asPointer(), r.lane(0))
	}
	return cmp.Or(r.memory, r.asPointer())
}

func (a *assembler) instruction(text string) {
	mnemonic := asmMnemonic().FindString(text)
	a.text, a.args = text, strings.Split(text[len(mnemonic):], ",")
	for i, arg := range a.args {
		a.args[i] = strings.TrimSpace(arg)
	}
	if compile := instructions[strings.ToLower(mnemonic)]; compile != nil {
		compile(a)
	} else if text != "" {
		panic(a.refuse("write it in C, or with the functions of simd.h"))
	}
}
