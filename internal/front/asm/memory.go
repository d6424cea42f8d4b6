package asm

import (
	"slices"
	"strings"

	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

// An address is an operand of the form offset(base), or symbol+offset(base).
type address struct {
	base   operand
	symbol string
	offset ir.Expr
}

// splitAddress returns the text of the offset and of the base register, if any.
func splitAddress(text string) (offset, base string) {
	open := strings.LastIndexByte(text, '(')
	if open < 0 || !strings.HasSuffix(text, ")") {
		return text, ""
	}
	base = strings.TrimSpace(text[open+1 : len(text)-1])
	if RegisterName(base) == "" && !strings.HasPrefix(base, "%") {
		return text, ""
	}
	return strings.TrimSpace(text[:open]), base
}

func (c *coder) address(i int) address {
	offset, base := splitAddress(c.arg(i))
	a := address{offset: ir.Int64(0)}
	if base != "" {
		a.base = c.operand(base)
	}
	switch r, isRegister := c.named(offset); {
	case offset == "":
	case isRegister && base == "":
		a.base = operand{register: r}
	case isRegister:
		a.offset = c.bits(operand{register: r}, 0)
	default:
		v := c.evaluate(offset, nil)
		a.symbol = v.symbol
		a.offset = ir.Int64(v.number)
	}
	return a
}

func (c *coder) pointerTo(a address) ir.Expr {
	switch r := a.base.register; {
	case a.symbol != "" && c.function == nil:
		panic(c.unsupported("pass its address as an operand", "the symbol '%s' in inline assembly", a.symbol))
	case a.symbol != "": // the base is the table of addresses, or the high part of the same address
		return fold.Apply(ir.Add, c.function.addressOf(a.symbol, c.statement), a.offset)
	case r != nil && r.memory != nil:
		return fold.Apply(ir.Add, r.memory, a.offset)
	}
	return fold.Apply(ir.Add, c.pointer(a.base), a.offset)
}

// memory returns the place that operand 1 addresses.
func (c *coder) memory(s ir.Scalar) *ir.Ref {
	place := ir.Deref(c.save(c.pointerTo(c.address(1))), 0, s, c.pos)
	// Any integer may be a flag. No compiler moves or drops what assembly does.
	place.Volatile = c.function == nil || !s.IsFloat() && c.spillSlot() == ""
	return place
}

// inRegister returns a value from memory as a register holds it.
func inRegister(x ir.Expr) ir.Expr {
	if x.Type().IsFloat() {
		return fold.Resize(ir.F64, x, false)
	}
	return widen(x)
}

// inMemory undoes inRegister, for one lane of an operand.
func (c *coder) inMemory(o operand, lane int, s ir.Scalar) ir.Expr {
	if s.IsFloat() {
		return fold.Resize(s, c.real(o, lane), false)
	}
	return fold.Resize(s, c.bits(o, lane), false)
}

// load does nothing if its target is always zero: that is a prefetch, which cannot fault.
func load(s ir.Scalar) func(*coder) {
	return func(c *coder) { c.set(c.target(0), inRegister(&ir.Load{Ref: c.memory(s)})) }
}

func (c *coder) loadLong() {
	target := c.target(0)
	switch {
	case target == nil:
	case c.relocation == "literal":
		c.setPointer(target, c.pointerTo(c.address(1)))
	case c.spillSlot() != "" && c.function.spills[c.spillSlot()] != nil:
		word, spilled := c.save(&ir.Load{Ref: c.memory(ir.I64)}), operand{register: c.function.spills[c.spillSlot()]}
		// The mask keeps the restoring of an unset register from counting as a use.
		difference := &ir.Binary{Op: ir.And, X: fold.Apply(ir.Xor, word, c.bits(spilled, 0)), Y: ir.Int64(-1)}
		c.setLane(target, 0, word, fold.Choose(againstZero(ir.Eq, difference), c.tag(spilled, 0), noTag))
	default:
		c.setWord(target, &ir.Load{Ref: c.memory(ir.I64)})
	}
}

// spillSlot returns a name for the word of the stack frame that operand 1 addresses, or "".
func (c *coder) spillSlot() string {
	if c.function == nil {
		return ""
	}
	return c.function.slotName(c.statement)
}

// store writes plain addresses. The tag of one that is spilled to the frame is kept aside.
func store(s ir.Scalar) func(*coder) {
	return func(c *coder) {
		value := c.source(0)
		c.emit(&ir.Assign{At: c.at(), Dst: c.memory(s), Value: c.inMemory(value, 0, s)})
		if slot := c.spillSlot(); slot != "" && s == ir.I64 {
			c.move(c.function.spills[slot], 0, value, 0)
		}
	}
}

// elements returns the places of the elements of an aligned vector.
func (c *coder) elements(first *ir.Ref, s ir.Scalar) (places []*ir.Ref) {
	first.Align = s.Size() * int64(c.lanes)
	for lane := range int64(c.lanes) {
		places = append(places, first.Part(lane*s.Size(), s))
	}
	return places
}

// elementType returns the type in which the lanes of r go to and from memory. 64 bits go as they are.
func elementType(r *register, s ir.Scalar) ir.Scalar {
	if s == ir.F64 && r != nil {
		return r.lane
	}
	return s
}

func loadVector(s ir.Scalar) func(*coder) {
	return func(c *coder) {
		target := c.target(0)
		for lane, place := range c.elements(c.memory(s), elementType(target, s)) {
			c.setLane(target, lane, inRegister(&ir.Load{Ref: place}), noTag)
		}
	}
}

func storeVector(s ir.Scalar) func(*coder) {
	return func(c *coder) { c.storeLanes(c.source(0), c.memory(s), s) }
}

func (c *coder) storeLanes(value operand, first *ir.Ref, s ir.Scalar) {
	for lane, place := range c.elements(first, elementType(value.register, s)) {
		c.emit(&ir.Assign{At: c.at(), Dst: place, Value: c.inMemory(value, lane, place.Scalar)})
	}
}

// toLanes returns the lanes of a register that is loaded with some elements.
func toLanes(elements []ir.Expr) []ir.Expr {
	if elements[0].Type() == ir.I32 {
		return pack(elements)
	}
	return collect(len(elements), func(i int) ir.Expr { return inRegister(elements[i]) })
}

// elementCount returns how many elements of a type a register holds.
func (c *coder) elementCount(s ir.Scalar) int {
	if s == ir.I32 {
		return 2 * c.lanes
	}
	return c.lanes
}

func loadRepeated(s ir.Scalar) func(*coder) {
	return func(c *coder) {
		element := c.save(&ir.Load{Ref: c.memory(s)})
		c.set(c.target(0), toLanes(slices.Repeat([]ir.Expr{element}, c.elementCount(s)))...)
	}
}

// part returns the places of the elements of an unaligned vector, and for each whether it
// belongs to this instruction. The low part ends with the aligned block that the vector starts
// in. The high part is the rest, and is given the address of the vector's end.
func (c *coder) part(s ir.Scalar, isLow bool) (places []*ir.Ref, belongs []ir.Expr) {
	count := int64(c.elementCount(s))
	first := c.memory(s)
	skipped := c.save(fold.Apply(ir.And, fold.Resize(ir.I64, first.Ptr, false), ir.Int64(count*s.Size()-1)))
	op, start := ir.Lt, int64(0)
	if !isLow {
		op = ir.Ge
		start = -count
	}
	for i := range count {
		places = append(places, first.Part((start+i)*s.Size(), s))
		belongs = append(belongs, fold.Apply(op, skipped, ir.Int64((count-i)*s.Size())))
	}
	return places, belongs
}

func loadPart(s ir.Scalar, isLow bool) func(*coder) {
	return func(c *coder) {
		places, belongs := c.part(s, isLow)
		elements := collect(len(places), func(i int) ir.Expr { return fold.Choose(belongs[i], &ir.Load{Ref: places[i]}, ir.Zero(s)) })
		c.set(c.target(0), toLanes(elements)...)
	}
}

func storePart(s ir.Scalar, isLow bool) func(*coder) {
	return func(c *coder) {
		places, belongs := c.part(s, isLow)
		for i, place := range places {
			var value ir.Expr
			if s == ir.I32 {
				value = c.word(c.source(0), i)
			} else {
				value = c.inMemory(c.source(0), i, s)
			}
			c.when(belongs[i], func() { c.emit(&ir.Assign{At: c.at(), Dst: place, Value: value}) })
		}
	}
}

// lookUp is selldw. It loads one word of a table into a buffer, which the load of word 0 delivers.
func (c *coder) lookUp() {
	if c.lookup == nil {
		c.lookup = c.newRegister("", false, c.pos)
	}
	buffer, word := operand{register: c.lookup}, c.position(2, 2*c.lanes)
	entry := fold.Apply(ir.Add, c.pointer(c.source(1)), widen(c.word(c.source(0), word)))
	words := c.allWords(buffer)
	words[word] = &ir.Load{Ref: ir.Deref(entry, 0, ir.I32, c.pos)}
	c.setLane(c.lookup, word/2, pack(words)[word/2], noTag)
	if word == 0 {
		c.moveAll(c.target(3), buffer)
	}
}

// messageLanes is the size of a register of the SW26010, and so of a message and a descriptor.
const messageLanes = 4

func (c *coder) message(o operand) []ir.Expr { return c.allBits(o)[:messageLanes] }

func (c *coder) send(bus string, value operand, destination ir.Expr) {
	c.call("__asm_put"+bus, 0, append([]ir.Expr{destination}, c.message(value)...)...)
}

func thenBroadcast(load func(*coder), bus string) func(*coder) {
	const everyone = 8
	return func(c *coder) {
		if c.target(0) == nil {
			panic(c.unsupported("load it into another register", "a broadcast through $31"))
		}
		load(c)
		c.send(bus, c.source(0), ir.Int64(everyone))
	}
}

func fetchAndAdd(function string, width ir.Scalar) func(*coder) {
	return func(c *coder) {
		old := c.call(function, 1, c.pointerTo(c.address(1)))[0]
		c.set(c.target(0), widen(fold.Resize(width, old, false)))
	}
}

func (c *coder) update() {
	c.call("__asm_updt", 0, append([]ir.Expr{c.pointerTo(c.address(1))}, c.message(c.source(0))...)...)
}

func (c *coder) transfer() {
	c.call("__asm_dma", 0, append(c.message(c.source(0)), c.pointer(c.source(1)), c.pointer(c.source(2)))...)
}
