package asm

import (
	"slices"
	"strconv"
	"strings"

	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

// A coder lowers a run of statements: a function, or one statement of inline assembly.
type coder struct {
	*Machine
	*statement // the current one

	function *function            // nil in inline assembly
	operands map[string]*register // of inline assembly, by "%0" or "%[name]"
	isReal   map[string]bool      // the machine registers that meet floating-point instructions
	labels   map[string]*label
	code     []ir.Stmt
	tags     tagSet
	// known holds the registers whose lane 0 has been a constant since the last label.
	known  map[*register]int64
	lookup *register // gathers the words of selldw
	stream laneStream
}

type label struct {
	*ir.Label
	user   *statement // the first branch to it
	placed bool
}

func newCoder(m *Machine, statements []*statement) *coder {
	c := &coder{Machine: m, operands: map[string]*register{}, isReal: map[string]bool{}, labels: map[string]*label{}, known: map[*register]int64{}}
	for _, s := range statements {
		if instructions[strings.ToLower(s.name)].isReal {
			for _, arg := range s.args {
				c.isReal[RegisterName(arg)] = true
			}
		}
	}
	return c
}

func (c *coder) lower(s *statement) {
	c.statement = s
	if s.label != "" {
		c.defineLabel(s.label)
		return
	}
	row, isKnown := instructions[strings.ToLower(s.name)]
	switch {
	case !isKnown:
		panic(s.unsupported("no public source defines it: write it in C, or with the functions of simd.h", "the instruction '%s'", s.text))
	case row.operands != anyOperands && len(s.args) != row.operands:
		panic(s.errorf("%s takes %d operands, but '%s' has %d", s.name, row.operands, s.text, len(s.args)))
	}
	row.lower(c)
}

func (c *coder) at() ir.At             { return ir.At{Pos: c.pos} }
func (c *coder) emit(s ...ir.Stmt)     { c.code = append(c.code, s...) }
func (c *coder) last() int             { return len(c.args) - 1 }
func (c *coder) immediate(i int) int64 { return c.constant(c.source(i)) }

func (c *coder) temporary(s ir.Scalar) *ir.Var { return c.declare(&ir.Var{Type: ir.TypeOf(s)}) }

// save evaluates e now, and returns an expression for that value.
func (c *coder) save(e ir.Expr) ir.Expr {
	if _, isConst := e.(*ir.Const); isConst {
		return e
	}
	v := c.temporary(e.Type())
	c.emit(ir.Set(c.pos, v, e))
	return ir.Get(v)
}

// when emits code under a condition.
func (c *coder) when(condition ir.Expr, then func()) {
	outer := c.code
	c.code = nil
	then()
	c.code = append(outer, &ir.If{At: c.at(), Cond: condition, Then: c.code})
}

// call calls a function that has some I64 results.
func (c *coder) call(name string, results int, args ...ir.Expr) (values []ir.Expr) {
	call := &ir.Call{At: c.at(), Func: name, Args: args}
	for range results {
		v := c.temporary(ir.I64)
		call.Results = append(call.Results, v)
		values = append(values, ir.Get(v))
	}
	c.emit(call)
	return values
}

// An operand is a register, or else a number, which stands in every lane and word.
type operand struct {
	register *register
	number   int64
}

// machineRegister returns a register by its one spelling, or nil for that which is always zero.
func (c *coder) machineRegister(name string) *register {
	if name == zeroRegister {
		return nil
	}
	if c.registers[name] == nil {
		isReal := c.isReal[name] || strings.HasPrefix(name, "$f")
		c.registers[name] = c.newRegister(name, isReal, c.pos)
	}
	return c.registers[name]
}

// named returns the register that text names, and whether it names one.
func (c *coder) named(text string) (*register, bool) {
	text = modifierPattern().ReplaceAllString(strings.TrimSpace(text), "%")
	if r := c.operands[text]; r != nil {
		return r, true
	}
	if name := RegisterName(text); name != "" {
		return c.machineRegister(name), true
	}
	return nil, false
}

func (c *coder) operand(text string) operand {
	r, isRegister := c.named(text)
	if !isRegister {
		return operand{number: c.number(text, nil)}
	}
	if c.function == nil && r != nil && r.v.Name != "" {
		c.prepareFixed(r)
	}
	return operand{register: r}
}

func (c *coder) source(i int) operand { return c.operand(c.arg(i)) }

// target returns the register that operand i names, or nil if the result is dropped.
func (c *coder) target(i int) *register {
	r, isRegister := c.named(c.arg(i))
	if !isRegister {
		panic(c.errorf("'%s' is not a register, in '%s'", c.arg(i), c.text))
	}
	return r
}

// constant returns an operand that must be known before the run.
func (c *coder) constant(o operand) int64 {
	if o.register == nil {
		return o.number
	}
	number, isKnown := c.known[o.register]
	if !isKnown {
		panic(c.unsupported("", "a variable in place of the constant of '%s'", c.text))
	}
	return number
}

// lane returns one lane of an operand, as an I64 or an F64.
func (c *coder) lane(o operand, lane int) ir.Expr {
	if o.register == nil {
		return ir.Int64(o.number)
	}
	return &ir.Load{Ref: c.place(o.register, lane, c.pos)}
}

func (c *coder) bits(o operand, lane int) ir.Expr { return asLane(ir.I64, c.lane(o, lane)) }
func (c *coder) real(o operand, lane int) ir.Expr { return asLane(ir.F64, c.lane(o, lane)) }

// scalar returns operand i as an I64.
func (c *coder) scalar(i int) ir.Expr { return c.bits(c.source(i), 0) }

// control is scalar for an operand that selects, which is worth folding.
func (c *coder) control(i int) ir.Expr {
	if number, isKnown := c.known[c.source(i).register]; isKnown {
		return ir.Int64(number)
	}
	return c.scalar(i)
}

// word returns one 32-bit word of an operand, as an I32.
func (c *coder) word(o operand, word int) ir.Expr {
	if o.register == nil {
		return ir.Int32(o.number)
	}
	return fold.Resize(ir.I32, fold.ShiftBits(c.bits(o, word/2), int64(-32*(word%2))), false)
}

func collect(count int, element func(int) ir.Expr) []ir.Expr {
	elements := make([]ir.Expr, count)
	for i := range elements {
		elements[i] = element(i)
	}
	return elements
}

func (c *coder) allLanes(o operand) []ir.Expr {
	return collect(c.lanes, func(lane int) ir.Expr { return c.lane(o, lane) })
}

func (c *coder) allBits(o operand) []ir.Expr {
	return collect(c.lanes, func(lane int) ir.Expr { return c.bits(o, lane) })
}

func (c *coder) allWords(o operand) []ir.Expr {
	return collect(2*c.lanes, func(word int) ir.Expr { return c.word(o, word) })
}

// pack returns the lanes that hold some I32 words.
func pack(words []ir.Expr) (lanes []ir.Expr) {
	for pair := range slices.Chunk(words, 2) {
		low, high := fold.Resize(ir.I64, pair[0], true), fold.Resize(ir.I64, pair[1], true)
		lanes = append(lanes, fold.Apply(ir.Or, low, fold.ShiftBits(high, 32)))
	}
	return lanes
}

// setLane assigns one lane of r, which may be nil, and its tag.
func (c *coder) setLane(r *register, lane int, value, tag ir.Expr) {
	if r == nil {
		return
	}
	c.setTag(r, lane, tag) // first, since the tag may depend on the old value
	c.emit(&ir.Assign{At: c.at(), Dst: c.place(r, lane, c.pos), Value: asLane(r.lane, value)})
	r.written = true
	if lane > 0 {
		return
	}
	delete(c.known, r)
	if number, isConst := ir.IntValue(value); isConst {
		c.known[r] = number
	}
}

// set assigns the first lanes of r, one after another. None of them is an address.
func (c *coder) set(r *register, lanes ...ir.Expr) {
	for i, lane := range lanes {
		c.setLane(r, i, lane, noTag)
	}
}

// setTogether is set for lanes that may read the other lanes of r.
func (c *coder) setTogether(r *register, lanes []ir.Expr) {
	c.set(r, collect(len(lanes), func(i int) ir.Expr { return c.save(lanes[i]) })...)
}

// result sets the register that the last operand names.
func (c *coder) result(lanes ...ir.Expr) { c.set(c.target(c.last()), lanes...) }

// labelNamed returns the target of a branch. "1b" is the last label 1, and "1f" the next.
func (c *coder) labelNamed(name string) *label {
	if c.labels[name] == nil {
		c.labels[name] = &label{Label: &ir.Label{At: c.at(), Name: name}, user: c.statement}
	}
	return c.labels[name]
}

func (c *coder) defineLabel(name string) {
	pending := name
	if _, err := strconv.Atoi(name); err == nil {
		pending = name + "f"
		name += "b"
	}
	l := c.labelNamed(pending)
	if l.placed {
		panic(c.errorf("the label '%s' is defined twice", name))
	}
	delete(c.labels, pending)
	c.labels[name] = l
	l.At = c.at()
	l.placed = true
	clear(c.known) // a branch may bring other values here
	c.stream = laneStream{}
	c.emit(l.Label)
}

// finish returns the code, once all statements have been lowered.
func (c *coder) finish(results ...ir.Expr) []ir.Stmt {
	var stray *label
	for _, l := range c.labels {
		if !l.placed && (stray == nil || l.Name < stray.Name) {
			stray = l
		}
	}
	if stray != nil {
		panic(stray.user.unsupported("", "a branch to '%s', which is not among the same function's or statement's labels,", stray.Name))
	}
	return c.tags.prune(c.code, results)
}
