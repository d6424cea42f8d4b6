package instrument

import (
	"math/bits"
	"slices"

	"swsim/internal/ir"
)

// RegisterBytes is the size of a WebAssembly vector.
const RegisterBytes = 16

// A Vector runs the first iterations of a fast loop Width at a time, while that
// many are Left beside those that it must Spare. It computes all the values of a
// turn before it stores any, and stops short of a turn in which a Tested one is
// not finite, or a checked load needs more than its inline check. The plain loop
// runs the rest, and reports that. So one test serves a whole turn, and the
// results are those of the plain loop to the last bit.
type Vector struct {
	ir.At
	LaneCount int // 1, 2 or 4; the values need not fill their registers
	Width     int64
	Left      *ir.Var
	// Spare is 1 if the plain loop must give a register its final value, or else 0.
	Spare int64
	// Inputs are the integer registers that it reads. It does not run if one is unset.
	Inputs []*ir.Ref
	// Values are those of a turn, in the order in which to compute them.
	Values  []*Lanes
	Stores  []VectorStore
	Carries []Carry
	// Moving are the pointers and registers that each iteration advances.
	Moving []Moving
	// Cycles, if not nil, is the time that each iteration must Charge.
	Cycles ir.Expr
}

// A Moving is a variable with its step.
type Moving struct {
	Var    *ir.Var
	Stride ir.Expr
}

// A VectorStore stores each lane in a Linear place.
type VectorStore struct {
	Places []*ir.Ref
	Value  *Lanes
}

// A Carry keeps Places in the first lanes of a vector for the whole loop. Each
// turn finds them in Start, and leaves them in End.
type Carry struct {
	Places     []*ir.Ref
	Start, End *Lanes
	// IsStored says that the turn before has stored them, so they need not be put back.
	IsStored bool
}

// Lanes is a vector of values. Equal pointers are computed once.
type Lanes struct {
	Shape
	Args      []*Lanes
	Each      []ir.Expr // of Scalars
	Invariant bool
	Tested    bool
}

// A Shape says how a value comes from its operands.
type Shape struct {
	Kind   LanesKind
	Scalar ir.Scalar
	Op     ir.Op
	Count  int64
	// Of a MathCall.
	Name     string
	Exponent *ir.Const // see ExponentOf
}

// A LanesKind is one way to make a vector.
type LanesKind uint8

const (
	// Scalars evaluates an expression for each lane.
	Scalars LanesKind = iota
	// Operation applies Op, and shifts by Count. A comparison gives a mask: an
	// integer as wide as its operands, with all bits set or none.
	Operation
	// Conversion converts signed numbers.
	Conversion
	// Selection takes its second operand where the first, a mask, is set, and else its third.
	Selection
	// MathCall calls a function of libm on pairs of doubles.
	MathCall
	// Fronting copies lane Count into lane 0.
	Fronting
	// Carried is the Start of a Carry.
	Carried
)

// Limits on a turn: the vectors that wait to be stored, which should stay in
// registers, and the operations that are worth repeating to share its overhead.
const (
	maxHeldVectors    = 8
	maxTurnSize       = 96
	maxTurnVectors    = 8
	maxMPEVectors     = 4
	maxThriftyVectors = 2
)

// vectorize returns the Vectors for a loop whose pointers are set, or nil.
//
// Each layout is tried in turn.
func (n *nest) vectorize(loop *boxLoop, left *ir.Var) []ir.Stmt {
	if n.options.Lean && n.Side == ir.MPE || ir.Contains[*ir.For](loop.fast.Body) {
		return nil
	}
	layouts, recurs := []layout{byStatements, byIterations, oneLane}, n.recurrences(loop)
	if len(recurs) > 0 && !n.options.Thrifty {
		layouts = []layout{byStatements, oneLane}
	} else if n.Side == ir.MPE || n.options.Thrifty {
		layouts = layouts[:2]
	}
	for _, l := range layouts {
		t := n.trace(loop, l, recurs)
		for _, laneCount := range t.laneCounts() {
			if narrow := t.pack(laneCount, 1, left); narrow != nil {
				if vectors := t.widen(narrow); vectors != nil {
					return vectors
				}
				break
			}
		}
	}
	return nil
}

// A layout says what the lanes of a vector are.
type layout uint8

const (
	// byStatements has statements that do the same side by side, as those of the Sunway's own vector types do.
	byStatements layout = iota
	// byIterations has successive iterations.
	byIterations
	// oneLane suits floating-point recurrences. They still gain from one test for
	// each iteration, and from keeping what the next one reads in a register.
	oneLane
)

// laneCounts returns those that are worth trying, which are none if the trace has failed.
func (t *trace) laneCounts() []int {
	switch {
	case t.failed:
		return nil
	case t.layout != oneLane:
		return []int{4, 2}
	case slices.ContainsFunc(t.carried, func(r *ir.Ref) bool { return !r.Scalar.IsFloat() }),
		!slices.ContainsFunc(t.terms, func(x *term) bool { return x.Kind == Operation && x.Scalar.IsFloat() }):
		return nil
	}
	return []int{1}
}

// widen returns a Vector with several times the iterations of narrow in each
// turn, and then narrow itself if that is likely to find work left over and to matter.
func (t *trace) widen(narrow *packer) []ir.Stmt {
	trips, isConst := ir.IntValue(t.loop.trips)
	most := min(maxTurnVectors, maxHeldVectors/max(len(narrow.Stores), 1), maxTurnSize/max(narrow.size, 1))
	if isConst {
		if most = min(most, int((trips-narrow.Spare)/narrow.Width)); most < 1 {
			return nil
		}
	}
	if t.layout == oneLane {
		most = 1
	} else if t.options.Thrifty {
		most = min(most, maxThriftyVectors)
	} else if t.Side == ir.MPE {
		most = min(most, maxMPEVectors)
	}
	vectors, legal := []ir.Stmt{&narrow.Vector}, t.legality(narrow.Width)
	if legal == nil {
		return nil
	}
	repeats := 1 << (bits.Len(uint(max(most, 1))) - 1)
	var wide *packer
	wider := t.legality(narrow.Width * int64(repeats))
	if repeats > 1 && wider != nil {
		wide = t.pack(narrow.LaneCount, repeats, narrow.Left)
	}
	if wide != nil {
		rest := wide.Width - 1
		if isConst {
			rest = (trips - narrow.Spare) % wide.Width
		}
		if t.options.Thrifty || t.Side == ir.MPE || t.isSecond || rest*int64(narrow.LaneCount) < 4*narrow.Width {
			vectors = nil
		}
		vectors, legal = slices.Insert(vectors, 0, ir.Stmt(&wide.Vector)), wider
	}
	if _, isSure := legal.(*ir.Const); isSure {
		return vectors
	}
	return []ir.Stmt{&ir.If{At: narrow.At, Cond: &Holds{Cond: legal}, Then: vectors}}
}
