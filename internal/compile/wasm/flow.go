package wasm

import "slices"

// A flow is a body with the targets of its branches, and with what each read of a variable may see.
type flow struct {
	body    *Code
	steps   []step
	targets []int32 // those of all the steps in a row
	// lastReads holds the last step that reads each variable, or -1.
	lastReads []int32
}

// A step is one instruction. It has no pointers and is small, since a body may have a million.
type step struct {
	Op       Op
	boundary boundaryKind // of the statement that starts here
	Operand  uint32       // unless it is a constant or an offset
	offset   int32
	targets  int32 // where those that it branches to start; the next step's follow them
	// For a read of a variable: the last store that every way here has passed, and the read before it; or -1.
	setAt, earlierRead int32
}

type boundaryKind uint8

const (
	noBoundary boundaryKind = iota
	usualBoundary
	rareBoundary
)

func (op Op) opens() bool { return op == Block || op == Loop || op == If }

// newFlow ends the steps with one that is no instruction.
func newFlow(body *Code) *flow {
	f := &flow{body: body, steps: make([]step, 0, len(body.bytes)/2+1)}
	boundaries := body.boundaries
	var blocks []int32
	for r := (reader{body.bytes}); ; {
		offset := len(body.bytes) - len(r.rest)
		f.steps = append(f.steps, step{offset: int32(offset), targets: int32(len(f.targets))})
		s := &f.steps[len(f.steps)-1]
		for ; len(boundaries) > 0 && boundaries[0].offset == offset; boundaries = boundaries[1:] {
			s.boundary = usualBoundary
			if boundaries[0].isRare {
				s.boundary = rareBoundary
			}
		}
		if len(r.rest) == 0 {
			break
		}
		in := r.instruction()
		s.Op = in.Op
		s.Operand = uint32(in.Operand)
		switch in.Op {
		case Br, BrIf:
			f.targets = append(f.targets, blocks[len(blocks)-1-int(in.Operand)])
		case BrTable:
			for _, depth := range in.Depths {
				f.targets = append(f.targets, blocks[len(blocks)-1-int(depth)])
			}
		case Block, Loop, If:
			blocks = append(blocks, int32(len(f.steps)-1))
		case End:
			blocks = blocks[:len(blocks)-1]
		}
	}
	f.findStores()
	return f
}

// end returns the step after the last instruction.
func (f *flow) end() int { return len(f.steps) - 1 }

func (f *flow) offsetOf(at int) int { return int(f.steps[at].offset) }

func (f *flow) encoded(at int) []byte { return f.body.bytes[f.steps[at].offset:f.steps[at+1].offset] }

// targetsOf returns the steps that open the blocks to which some steps branch.
func (f *flow) targetsOf(first, end int) []int32 {
	return f.targets[f.steps[first].targets:f.steps[end].targets]
}

// findStores sets each setAt and earlierRead. A store comes before all the later steps of its own block.
func (f *flow) findStores() {
	type store struct {
		variable uint32
		before   int32 // its setAt until then
	}
	setAt := slices.Repeat([]int32{-1}, len(f.body.locals))
	f.lastReads = slices.Clone(setAt)
	var stores []store
	var heights []int // of stores, where each open block began
	for at := range int32(f.end()) {
		switch s := &f.steps[at]; s.Op {
		case LocalGet:
			s.setAt = setAt[s.Operand]
			s.earlierRead = f.lastReads[s.Operand]
			f.lastReads[s.Operand] = at
		case LocalSet, LocalTee:
			stores = append(stores, store{s.Operand, setAt[s.Operand]})
			setAt[s.Operand] = at
		case Block, Loop, If:
			heights = append(heights, len(stores))
		case Else, End:
			height := heights[len(heights)-1]
			for _, undone := range slices.Backward(stores[height:]) {
				setAt[undone.variable] = undone.before
			}
			stores = stores[:height]
			if s.Op == End {
				heights = heights[:len(heights)-1]
			}
		}
	}
}

// exitsOf returns the blocks outside some steps to which they branch, and whether a call can do that too.
func (f *flow) exitsOf(first, end int) (exits []int, ok bool) {
	if slices.ContainsFunc(f.steps[first:end], func(s step) bool { return s.Op == Return }) {
		return nil, false
	}
	for _, target := range f.targetsOf(first, end) {
		if int(target) >= first {
			continue
		}
		if Type(f.steps[target].Operand) != None {
			return nil, false
		}
		exits = append(exits, int(target))
	}
	slices.Sort(exits)
	return slices.Compact(exits), true
}

// variablesOf returns those that some steps may read before they set them, and those that they set
// for other code to read. The former include the latter, which may keep their values, and the first.
func (f *flow) variablesOf(first, end int, blocks []int) (inputs, outputs []Local) {
	var stored []Local
	inputs = []Local{0}
	for at := first; at < end; at++ {
		switch s := &f.steps[at]; {
		case s.Op == LocalGet && int(s.setAt) < first:
			inputs = append(inputs, Local(s.Operand))
		case s.Op == LocalSet || s.Op == LocalTee:
			stored = append(stored, Local(s.Operand))
		}
	}
	loops := slices.DeleteFunc(slices.Clone(blocks), func(at int) bool { return f.steps[at].Op != Loop })
	maySee := func(read int) bool {
		setAt := int(f.steps[read].setAt)
		if read >= end {
			return setAt < end
		}
		return slices.ContainsFunc(loops, func(loop int) bool { return setAt < loop && loop < read })
	}
	isDead := func(l Local) bool {
		read := f.lastReads[l]
		for read >= 0 && !maySee(int(read)) {
			read = f.steps[read].earlierRead
		}
		return read < 0
	}
	slices.Sort(stored)
	outputs = slices.DeleteFunc(slices.Compact(stored), isDead)
	inputs = append(inputs, outputs...)
	slices.Sort(inputs)
	return slices.Compact(inputs), outputs
}
