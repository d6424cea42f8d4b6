package wasm

import (
	"slices"
)

// Outlining moves runs of statements into functions of their own. The time that a back end takes
// over a function grows faster than its size, and code that never runs need not be compiled at all.

// A boundary is a place between two statements, where the innermost block has no operands.
type boundary struct {
	offset int
	isRare bool // the statement that follows
}

// Boundary says that a statement starts or ends here.
func (c *Code) Boundary(isRare bool) {
	c.boundaries = append(c.boundaries, boundary{len(c.bytes), isRare})
}

// OutlineSizes are in bytes of instructions.
type OutlineSizes struct {
	Most       int // that a function should have
	MostInLoop int // that the body of an innermost loop may have, which a call in each iteration would slow
	LeastRare  int // of rare statements that are worth a function
	MostWords  int // of the arguments or results of one, a V128 counting as two
}

// An Outlined function holds some statements of another. Its first argument is the other's first.
type Outlined struct {
	Function   uint32
	Start, End int // their offsets in the other, as it was
	IsRare     bool
}

// Outline returns body without the statements that it has moved to new functions, and those, inner ones first.
// Each of them starts with what prologue writes.
func (m *Module) Outline(body *Code, sizes OutlineSizes, prologue func(*Code)) (*Code, []Outlined) {
	hasRare := slices.ContainsFunc(body.boundaries, func(b boundary) bool { return b.isRare })
	if body.Size() <= sizes.Most && !hasRare {
		return body, nil
	}
	o := &outliner{Module: m, OutlineSizes: sizes, prologue: prologue, flow: newFlow(body), runs: map[int]*run{}, latestLoop: -1}
	o.chooseInArm(0)
	if len(o.outlined) == 0 {
		return body, nil
	}
	params := make([]Local, body.params)
	for i := range params {
		params[i] = Local(i)
	}
	rest := o.newCopier(params)
	rest.copyRange(0, o.end())
	return rest.Code, o.outlined
}

type outliner struct {
	*Module
	OutlineSizes
	*flow
	prologue   func(*Code)
	blocks     []int        // the steps that have opened the blocks around the one at hand
	runs       map[int]*run // the outermost that starts at each step
	outlined   []Outlined
	latestLoop int // the step that opens it, or -1
}

// A run is some statements that have become a function.
type run struct {
	first, end      int // steps
	inputs, outputs []Local
	exits           []int // the steps that open the blocks to which it branches
	function        uint32
}

// A statement is the steps from one boundary to the next.
type statement struct {
	first, end int
	size       int // without what has been outlined in it
	isRare     bool
}

func sizeOf(statements []statement) (size int) {
	for _, s := range statements {
		size += s.size
	}
	return size
}

// chooseInArm outlines what it should of the steps from first to the next Else or End of their
// block. It returns that step, and the size of what is left.
func (o *outliner) chooseInArm(first int) (end, size int) {
	var statements []statement
	before := 0 // the size before the first boundary
	for end = first; ; {
		if boundary := o.steps[end].boundary; boundary != noBoundary {
			if len(statements) == 0 {
				before = size
			} else {
				last := &statements[len(statements)-1]
				last.end, last.size = end, size
			}
			statements = append(statements, statement{first: end, isRare: boundary == rareBoundary})
			size = 0
		}
		if end == o.end() || o.steps[end].Op == End || o.steps[end].Op == Else {
			break
		}
		next, stepSize := o.chooseInStep(end)
		end = next
		size += stepSize
	}
	if len(statements) > 0 {
		statements = statements[:len(statements)-1] // no boundary ends it
	}
	statements = o.outlineRare(statements)
	if before+sizeOf(statements)+size > o.mostHere() {
		statements = o.outlineLong(statements)
	}
	return end, before + sizeOf(statements) + size
}

// mostHere returns the limit on the arm that has just been gone through.
func (o *outliner) mostHere() int {
	if slices.Contains(o.blocks, o.latestLoop) {
		return o.MostInLoop
	}
	return o.Most
}

// chooseInStep is chooseInArm for one instruction, or for all of the block that it opens.
func (o *outliner) chooseInStep(at int) (next, size int) {
	size = len(o.encoded(at))
	if !o.steps[at].Op.opens() {
		return at + 1, size
	}
	o.blocks = append(o.blocks, at)
	if o.steps[at].Op == Loop {
		o.latestLoop = at
	}
	for o.steps[at].Op != End {
		end, armSize := o.chooseInArm(at + 1)
		at = end
		size += armSize + 1
	}
	o.blocks = o.blocks[:len(o.blocks)-1]
	return at + 1, size
}

func (o *outliner) outlineRare(statements []statement) (rest []statement) {
	for len(statements) > 0 {
		count := 1
		for count < len(statements) && statements[count].isRare == statements[0].isRare && sizeOf(statements[:count]) < o.Most {
			count++
		}
		group := statements[:count]
		if group[0].isRare && sizeOf(group) >= o.LeastRare {
			group = o.outline(group, true)
		}
		rest = append(rest, group...)
		statements = statements[count:]
	}
	return rest
}

func (o *outliner) outlineLong(statements []statement) (rest []statement) {
	for len(statements) > 0 {
		count, size := 1, statements[0].size
		for count < len(statements) && size+statements[count].size <= o.Most {
			size += statements[count].size
			count++
		}
		group := statements[:count]
		if size >= o.Most/4 {
			group = o.outline(group, false)
		}
		rest = append(rest, group...)
		statements = statements[count:]
	}
	return rest
}

// bytesPerValue is about what it takes to pass an argument or to keep a result.
const bytesPerValue = 3

// outline returns the call that stands for some statements, or those if they cannot be moved.
func (o *outliner) outline(statements []statement, isRare bool) []statement {
	r := &run{first: statements[0].first, end: statements[len(statements)-1].end}
	var canMove bool
	r.exits, canMove = o.exitsOf(r.first, r.end)
	r.inputs, r.outputs = o.variablesOf(r.first, r.end, o.blocks)
	callSize := bytesPerValue * (len(r.inputs) + len(r.outputs) + len(r.exits))
	if !canMove || o.words(r.inputs) > o.MostWords || callSize > sizeOf(statements)/2 {
		return statements
	}
	results := o.typesOf(r.outputs)
	if len(r.exits) > 0 {
		results = append(results, I32)
	}
	r.function = o.Declare(o.Signature(o.typesOf(r.inputs), results))
	o.Define(r.function, o.bodyOf(r))
	o.runs[r.first] = r
	o.outlined = append(o.outlined, Outlined{r.function, o.offsetOf(r.first), o.offsetOf(r.end), isRare})
	return []statement{{first: r.first, end: r.end, size: callSize}}
}

func (o *outliner) typesOf(locals []Local) (types []Type) {
	for _, l := range locals {
		types = append(types, o.body.locals[l])
	}
	return types
}

func (o *outliner) words(locals []Local) (count int) {
	for _, t := range o.typesOf(locals) {
		count += t.Words()
	}
	return count
}

// bodyOf returns the function for a run. Its last result, if the run has exits, is the number
// of the one that it took, from 1.
func (o *outliner) bodyOf(r *run) *Code {
	c := o.newCopier(r.inputs)
	o.prologue(c.Code)
	taken := c.NewLocal(I32)
	done := c.Block(None)
	for _, exit := range slices.Backward(r.exits) {
		c.labels[exit] = c.Block(None)
	}
	c.copyRange(r.first, r.end)
	for number := range r.exits {
		c.Br(done)
		c.End()
		c.I32(int64(number + 1))
		c.Set(taken)
	}
	c.End()
	for _, l := range r.outputs {
		c.Get(c.local(l))
	}
	if len(r.exits) > 0 {
		c.Get(taken)
	}
	return c.Code
}

// A copier writes steps into another function.
type copier struct {
	*Code
	from   *outliner
	locals map[Local]Local
	labels map[int]Label // by the step that opens their block
}

func (o *outliner) newCopier(params []Local) *copier {
	c := &copier{Code: NewCode(o.typesOf(params)...), from: o, locals: map[Local]Local{}, labels: map[int]Label{}}
	for i, param := range params {
		c.locals[param] = Local(i)
	}
	return c
}

func (c *copier) local(old Local) Local {
	own, isDeclared := c.locals[old]
	if !isDeclared {
		own = c.NewLocal(c.from.body.locals[old])
		c.locals[old] = own
	}
	return own
}

// copyRange writes some steps, with a call for each run among them.
func (c *copier) copyRange(first, end int) {
	for at := first; at < end; {
		if r := c.from.runAt(at); r != nil {
			c.callRun(r)
			at = r.end
		} else {
			c.copyStep(at)
			at++
		}
	}
}

func (o *outliner) runAt(at int) *run {
	if o.steps[at].boundary == noBoundary {
		return nil
	}
	return o.runs[at]
}

func (c *copier) callRun(r *run) {
	for _, l := range r.inputs {
		c.Get(c.local(l))
	}
	c.Call(r.function)
	taken := c.NewLocal(I32)
	if len(r.exits) > 0 {
		c.Set(taken)
	}
	for _, l := range slices.Backward(r.outputs) {
		c.Set(c.local(l))
	}
	if len(r.exits) == 0 {
		return
	}
	labels := []Label{c.Block(None)}
	for _, exit := range r.exits {
		labels = append(labels, c.labels[exit])
	}
	c.Get(taken)
	c.BrTable(labels)
	c.End()
}

func (c *copier) copyStep(at int) {
	s := &c.from.steps[at]
	targets := c.from.targetsOf(at, at+1)
	if s.Op == If || s.Op == BrIf {
		if odds := c.from.body.odds[int(s.offset)]; odds != Even {
			c.Expect(odds)
		}
	}
	switch s.Op {
	case Block, Loop, If:
		c.labels[at] = c.begin(s.Op, Type(s.Operand))
	case Else:
		c.Else()
	case End:
		c.End()
	case Br:
		c.Br(c.labels[int(targets[0])])
	case BrIf:
		c.BrIf(c.labels[int(targets[0])])
	case BrTable:
		var labels []Label
		for _, target := range targets {
			labels = append(labels, c.labels[int(target)])
		}
		c.BrTable(labels)
	case LocalGet, LocalSet, LocalTee:
		c.withIndex(s.Op, uint32(c.local(Local(s.Operand))))
	case Call:
		c.Call(s.Operand)
	case CallIndirect:
		c.CallIndirect(s.Operand)
	default:
		c.bytes = append(c.bytes, c.from.encoded(at)...)
	}
}

// Innermost returns the place in outlined of the function that holds an offset, or -1.
func Innermost(outlined []Outlined, offset int) int {
	return slices.IndexFunc(outlined, func(o Outlined) bool { return offset >= o.Start && offset < o.End })
}
