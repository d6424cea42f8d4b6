package exe

import "swsim/internal/ir"

// A Point is a place where a debug build can stop: the start of one IR statement.
type Point struct {
	Site   *Site
	Frame  *FrameLayout
	Index  int    // of its statement in a Walk of Frame.Code, or -1
	Callee string // of its statement, if that is a call
	// Quiet marks code that is no line to step to: a prologue, the transfers of a
	// directive, a function of swsim's headers. It leaves FrameSite as it is.
	Quiet bool
	// Again ends a turn of a loop, on the line of its header.
	Again bool
	// Inner lies in a loop that is all on one line, so it never starts a line.
	// Repeats is the first such point of a statement other than the loop's own.
	Inner, Repeats bool
}

// A FrameLayout says where a function of a debug build keeps its variables.
type FrameLayout struct {
	Func *ir.Func
	Code *ir.Func // with its jumps structured, as its points see it
	Vars []*ir.Var
	// Homes holds the offset in the debug frame of each scalar that has no address,
	// and Slots that of the Pointer to each variable that has one.
	Homes, Slots map[*ir.Var]uint32
	Points       []*Point
}

// Debug frames have a stack of their own, which grows upwards. Each starts with:
const (
	FrameSite   = 0 // i32: the last point that was not Quiet
	FrameParent = 4 // i32: the caller's frame, or 0
	FrameHeader = 8
)
