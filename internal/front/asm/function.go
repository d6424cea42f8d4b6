package asm

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

const (
	// maxStackArguments bounds the words that a function takes from the stack, or passes on it.
	maxStackArguments = 32
	frameAlignment    = 64
)

// A function is one of an assembly file.
type function struct {
	*ir.Func
	file       *file
	statements []*statement
	err        *Error
	uses       []*function
	isUsed     bool

	frame           *ir.Var
	frameSize       int64 // below the stack pointer on entry
	hasFramePointer bool
	stackArguments  int64
	// spills holds the last value that was stored in each word of the frame, for its tag.
	spills map[string]*register
	stored map[int64]bool // the offsets from the stack pointer of its scalar stores
}

func (f *function) lower() {
	c := newCoder(NewMachine(ir.CPE, f.file.options.Pro, f.addVar), f.statements)
	c.function = f
	c.statement = &statement{pos: f.Pos}
	f.Results = slices.Repeat([]ir.Scalar{ir.I64}, c.lanes)
	f.measureFrame(c.Machine)
	c.enter()
	for _, s := range f.statements {
		c.lower(s)
	}
	c.leave()
	f.Body = c.finish()
}

func (f *function) addVar(v *ir.Var) *ir.Var {
	f.Vars = append(f.Vars, v)
	return v
}

// frameAccess returns the base register and the offset, if s addresses the frame.
func (f *function) frameAccess(s *statement) (base string, offset int64, ok bool) {
	if len(s.args) != 2 || s.relocation != "" {
		return "", 0, false
	}
	text, base := splitAddress(s.args[1])
	base = RegisterName(base)
	if base != stackPointer && (base != framePointer || !f.hasFramePointer) {
		return "", 0, false
	}
	if text != "" {
		offset = s.number(text, nil)
	}
	return base, offset, true
}

func (f *function) slotName(s *statement) string {
	base, offset, ok := f.frameAccess(s)
	if !ok {
		return ""
	}
	return fmt.Sprint(offset, base)
}

// measureFrame finds how far the function moves the stack pointer, and what it reads above that.
func (f *function) measureFrame(m *Machine) {
	var adjustment, slack, framePointerOffset int64
	for _, s := range f.statements {
		name := strings.ToLower(s.name)
		base, offset, _ := f.frameAccess(s)
		isAddress := name == "ldi" && base == stackPointer
		switch {
		case isAddress && RegisterName(s.args[0]) == stackPointer:
			adjustment += max(0, -offset)
		case isAddress && RegisterName(s.args[0]) == framePointer && !f.hasFramePointer:
			f.hasFramePointer = true
			framePointerOffset = offset - adjustment
		case len(s.args) != 3 || RegisterName(s.args[2]) != stackPointer:
		case name == "subl" && RegisterName(s.args[1]) != "": // see growFrame
		case name == "subl":
			adjustment += max(0, s.number(s.args[1], nil))
		case name == "and" || name == "bic":
			slack = frameAlignment
		}
	}
	f.frameSize = adjustment
	f.spills = map[string]*register{}
	f.stored = map[int64]bool{}
	for _, s := range f.statements {
		base, offset, ok := f.frameAccess(s)
		name := strings.ToLower(s.name)
		if !ok || name == "ldi" {
			continue
		}
		if slot := f.slotName(s); name == "stl" && f.spills[slot] == nil {
			f.spills[slot] = m.newRegister("", false, s.pos)
		}
		if base == stackPointer && slices.Contains([]string{"stw", "stl", "fsts", "fstd"}, name) {
			f.stored[offset] = true
		}
		size := int64(laneSize)
		if strings.HasPrefix(name, "v") {
			size *= int64(m.lanes)
		}
		if base == stackPointer {
			offset -= adjustment
		} else {
			offset += framePointerOffset
		}
		f.frameSize = max(f.frameSize, -offset)
		f.stackArguments = max(f.stackArguments, min((offset+size+laneSize-1)/laneSize, maxStackArguments))
	}
	f.frameSize = (f.frameSize + slack + frameAlignment - 1) &^ (frameAlignment - 1)
	if size := f.frameSize + laneSize*f.stackArguments; size > maxSize || size < 0 {
		panic(f.statements[0].errorf("the stack frame of %s is larger than %d MB", f.Display, maxSize>>20))
	} else if size > 0 {
		f.frame = f.addVar(&ir.Var{Name: "the stack frame", Pos: f.Pos, Role: ir.Local, Type: ir.Bytes(size, frameAlignment)})
	}
}

func argumentRegister(i int) string { return fmt.Sprint("$", firstArgument+i) }

// enter puts the arguments in their registers and on the stack. See ir.Func.Assembly.
func (c *coder) enter() {
	f := c.function
	parameter := func() ir.Expr {
		v := &ir.Var{Type: ir.TypeOf(ir.I64)}
		f.Params = append(f.Params, v)
		return ir.Get(v)
	}
	for i := range ir.ArgumentRegisters {
		c.setWord(c.machineRegister(argumentRegister(i)), parameter())
	}
	for word := range f.stackArguments {
		place := ir.VarRef(f.frame, c.pos).Part(f.frameSize+laneSize*word, ir.I64)
		c.emit(&ir.Assign{At: c.at(), Dst: place, Value: parameter()})
	}
	for i := range ir.ArgumentRegisters {
		for lane := 1; lane < c.lanes; lane++ {
			c.setLane(c.machineRegister(argumentRegister(i)), lane, parameter(), noTag)
		}
	}
	if f.frame != nil {
		start := &ir.Addr{Ref: ir.VarRef(f.frame, c.pos).Part(0, ir.Void)}
		c.setPointer(c.machineRegister(stackPointer), fold.Apply(ir.Add, start, ir.Int64(f.frameSize)))
	}
}

// growFrame moves the stack pointer down by a register's bytes, as for an array of variable
// length. That makes a new block, which also has room for what calls take from the stack.
func (c *coder) growFrame() {
	start := c.temporary(ir.Ptr)
	size := fold.Apply(ir.Add, c.scalar(1), ir.Int64(min(c.function.frameSize, laneSize*maxStackArguments)))
	block := c.declare(&ir.Var{Type: ir.Bytes(0, frameAlignment), Storage: ir.Based, Addr: ir.Get(start)})
	c.emit(&ir.Alloca{At: c.at(), Result: start, Size: size, Align: frameAlignment, For: block})
	c.setPointer(c.machineRegister(stackPointer), ir.Get(start))
}

func (c *coder) requireFunction() *function {
	if c.function == nil {
		panic(c.unsupported("write the call or return in C", "the instruction '%s' in inline assembly", c.text))
	}
	return c.function
}

func (c *coder) leave() {
	c.requireFunction()
	c.emit(&ir.Return{At: c.at(), Values: c.allBits(operand{register: c.machineRegister(resultRegister)})})
}

// branch jumps to the last operand. Another function then returns in this one's stead.
func (c *coder) branch() {
	name := c.arg(max(0, c.last()))
	if f := c.function; f != nil && f.file.entries[name] != nil && f.file.entries[name] != f {
		c.callFunction()
		c.leave()
		return
	}
	c.emit(&ir.Goto{At: c.at(), To: c.labelNamed(name).Label})
}

// callFunction passes all the registers of arguments, and as much of the frame as could hold more.
func (c *coder) callFunction() {
	f := c.requireFunction()
	name := c.arg(max(0, c.last()))
	if _, base := splitAddress(name); base != "" || name == "0" || name == "1" {
		panic(c.unsupported("name the function in the instruction", "a call through a register"))
	}
	var args, upperLanes []ir.Expr
	for i := range ir.ArgumentRegisters {
		lanes := c.allBits(operand{register: c.machineRegister(argumentRegister(i))})
		args = append(args, lanes[0])
		upperLanes = append(upperLanes, lanes[1:]...)
	}
	for word := int64(0); word < maxStackArguments && f.stored[laneSize*word]; word++ {
		place := ir.Deref(c.pointer(c.operand(stackPointer)), laneSize*word, ir.I64, c.pos)
		place.Incidental = true
		args = append(args, &ir.Load{Ref: place})
	}
	result := c.machineRegister(resultRegister)
	values := c.call(f.callee(name), c.lanes, append(args, upperLanes...)...)
	c.set(result, values...)
	c.setWord(result, values[0])
}

// callee returns the link name of a function that f uses.
func (f *function) callee(name string) string {
	if callee := f.file.entries[name]; callee != nil {
		f.uses = append(f.uses, callee)
		return callee.Name
	}
	return name
}

// addressOf returns a pointer to what a symbol names.
func (f *function) addressOf(symbol string, user *statement) ir.Expr {
	if f.file.isFunction(symbol) {
		return &ir.FuncAddr{Name: f.callee(symbol)}
	}
	place := f.file.locate(symbol, user)
	variable := place.global.Members[len(place.global.Members)-1] // which is the whole block
	if !slices.Contains(f.Vars, variable) {
		f.addVar(variable)
	}
	return &ir.Addr{Ref: ir.VarRef(variable, user.pos).Part(place.offset, ir.Void)}
}
