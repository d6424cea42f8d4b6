// Package vectorize runs the iterations of an innermost fast loop side by side.
//
// One iteration is traced into terms (trace.go), which are packed into the lanes of a
// Vector (pack.go). A test in front of that rules out overlapping pointers (overlap.go).
package vectorize

import (
	"math/bits"
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// Limits on a turn: the vectors that wait to be stored, which should stay in
// registers, and the operations that are worth repeating to share its overhead.
const (
	maxHeldVectors       = 8
	maxTurnSize          = 96
	maxTurnVectors       = 8
	maxMPEVectors        = 4
	maxVectorsInLessCode = 2
)

// A Loop is an innermost loop of a fast version.
type Loop struct {
	*lir.Func
	Fast  *ir.For // its Var is the index
	Trips ir.Expr
	Left  *ir.Var // holds the iterations that have yet to run
	Moves []Move
	// Bases holds the pointer into the object that each Linear pointer runs through.
	Bases map[*ir.Var]ir.Expr
	// Recurrences holds the loads that read what the iteration before has stored, with the place of that store.
	Recurrences map[lir.Place]lir.Place
	// IsFallback says that it runs only if the guard of another version has failed.
	IsFallback bool
	// IsInvariant reports whether an expression reads only registers that the nest leaves alone.
	IsInvariant   func(ir.Expr) bool
	IsUsedOutside func(*ir.Var) bool
}

// A Move is a Linear pointer that starts at From, and advances with a loop.
type Move struct {
	Pointer, From *ir.Var
	Stride        ir.Expr
	Unit          int64 // the size of an element, if the stride is a descriptor's and so likely that
}

// Vectors returns the statements that run the first iterations of the loop, or nil. It tries each layout in turn.
func (loop Loop) Vectors() []ir.Stmt {
	layouts := []layout{byStatements, byIterations, oneLane}
	if len(loop.Recurrences) > 0 && !loop.Options.LessCode {
		layouts = []layout{byStatements, oneLane}
	} else if loop.Side == ir.MPE || loop.Options.LessCode {
		layouts = layouts[:2]
	}
	for _, l := range layouts {
		t := loop.trace(l)
		for _, laneCount := range t.laneCounts() {
			if narrow := t.pack(laneCount, 1, loop.Left); narrow != nil {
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
		!slices.ContainsFunc(t.terms, func(x *term) bool { return x.Kind == lir.Operation && x.Scalar.IsFloat() }):
		return nil
	}
	return []int{1}
}

// widen returns a Vector with several times the iterations of narrow in each
// turn, and then narrow itself if that is likely to find work left over and to matter.
func (t *trace) widen(narrow *packer) []ir.Stmt {
	trips, isConst := ir.IntValue(t.Trips)
	most := min(maxTurnVectors, maxHeldVectors/max(len(narrow.Stores), 1), maxTurnSize/max(narrow.size, 1))
	if isConst {
		most = min(most, int((trips-narrow.Spare)/narrow.Width))
		if most < 1 {
			return nil
		}
	}
	if t.layout == oneLane {
		most = 1
	} else if t.Options.LessCode {
		most = min(most, maxVectorsInLessCode)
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
		if t.Options.LessCode || t.Side == ir.MPE || t.IsFallback || rest*int64(narrow.LaneCount) < 4*narrow.Width {
			vectors = nil
		}
		vectors = slices.Insert(vectors, 0, ir.Stmt(&wide.Vector))
		legal = wider
	}
	if _, isSure := legal.(*ir.Const); isSure {
		return vectors
	}
	return []ir.Stmt{&ir.If{At: narrow.At, Cond: &lir.Holds{Cond: legal}, Then: vectors}}
}
