package wasm

import "slices"

// A flow is a body with the targets of its branches, and with what each read of a variable may see.
type flow struct {
	body       *Code
	steps      []step
	boundaryAt map[int]bool // by step; the value says that the statement is rare
	reads      [][]int      // the steps that read each variable
}

// A step is one instruction.
type step struct {
	Op      Op
	Odds    Odds
	Operand uint64
	offset  int
	encoded []byte
	targets []int // the steps that open the blocks to which it branches
	// setAt is, for a read of a variable, the last store that every way here has passed, or -1.
	setAt int
}

func (op Op) opens() bool { return op == Block || op == Loop || op == If }

func newFlow(body *Code) *flow {
	f := &flow{body: body, boundaryAt: map[int]bool{}, reads: make([][]int, len(body.locals)), steps: make([]step, 0, len(body.bytes)/2)}
	boundaries := body.boundaries
	var blocks []int
	for r := (reader{body.bytes}); ; {
		offset := len(body.bytes) - len(r.rest)
		for len(boundaries) > 0 && boundaries[0].offset == offset {
			f.boundaryAt[len(f.steps)] = boundaries[0].isRare
			boundaries = boundaries[1:]
		}
		if len(r.rest) == 0 {
			break
		}
		in := r.instruction()
		s := step{Op: in.Op, Operand: in.Operand, offset: offset, encoded: body.bytes[offset : len(body.bytes)-len(r.rest)]}
		if in.Op == Br || in.Op == BrIf {
			in.Depths = []uint64{in.Operand}
		}
		if in.Op == If || in.Op == BrIf {
			s.Odds = body.odds[offset]
		}
		for _, depth := range in.Depths {
			s.targets = append(s.targets, blocks[len(blocks)-1-int(depth)])
		}
		if in.Op.opens() {
			blocks = append(blocks, len(f.steps))
		} else if in.Op == End {
			blocks = blocks[:len(blocks)-1]
		}
		f.steps = append(f.steps, s)
	}
	f.findStores()
	return f
}

// findStores sets each setAt. A store comes before all the later steps of its own block.
func (f *flow) findStores() {
	type store struct {
		variable uint64
		before   int // its setAt until then
	}
	setAt := slices.Repeat([]int{-1}, len(f.body.locals))
	var stores []store
	var heights []int // of stores, where each open block began
	for at := range f.steps {
		switch s := &f.steps[at]; s.Op {
		case LocalGet:
			s.setAt = setAt[s.Operand]
			f.reads[s.Operand] = append(f.reads[s.Operand], at)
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

func (f *flow) offsetOf(at int) int {
	if at == len(f.steps) {
		return f.body.Size()
	}
	return f.steps[at].offset
}

// exitsOf returns the blocks outside some steps to which they branch, and whether a call can do that too.
func (f *flow) exitsOf(first, end int) (exits []int, ok bool) {
	for at := first; at < end; at++ {
		if f.steps[at].Op == Return {
			return nil, false
		}
		for _, target := range f.steps[at].targets {
			if target < first && Type(f.steps[target].Operand) != None {
				return nil, false
			}
			if target < first {
				exits = append(exits, target)
			}
		}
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
		case s.Op == LocalGet && s.setAt < first:
			inputs = append(inputs, Local(s.Operand))
		case s.Op == LocalSet || s.Op == LocalTee:
			stored = append(stored, Local(s.Operand))
		}
	}
	loops := slices.DeleteFunc(slices.Clone(blocks), func(at int) bool { return f.steps[at].Op != Loop })
	maySee := func(read int) bool {
		setAt := f.steps[read].setAt
		if read >= end {
			return setAt < end
		}
		return slices.ContainsFunc(loops, func(loop int) bool { return setAt < loop && loop < read })
	}
	slices.Sort(stored)
	outputs = slices.DeleteFunc(slices.Compact(stored), func(l Local) bool { return !slices.ContainsFunc(f.reads[l], maySee) })
	inputs = append(inputs, outputs...)
	slices.Sort(inputs)
	return slices.Compact(inputs), outputs
}
