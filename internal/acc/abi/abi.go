// Package abi is the contract between lowered OpenACC code and its runtime: the
// names of the calls, and the records that describe the code to it.
//
// A record is a constant Global that holds JSON and a final zero byte. A call
// takes its address. Numbers are I64 unless said otherwise.
package abi

import (
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// Calls on the MPE.
const (
	// Inspect (Region, bytes of LDM, then the arguments that its Reach numbers) may
	// precede Launch. It returns 1 if the buffers fit and no array with one has a
	// second name, so that the kernel without transfers may run.
	Inspect = "__acc_survey"
	// Launch (Region, kernel, CPEs, Order, Contact, arguments...) runs the kernel and waits for it.
	Launch = "__acc_launch"
	// Combine (Reduction, address, bytes) folds the partial results into the
	// variable, in CPE order.
	Combine = "__acc_combine"
	// Lose (Region, variable, address, bytes) follows a launch, and gives the host's storage
	// of a private variable. To read what the CPEs have assigned in their copies is a fault.
	Lose = "__acc_lose"
	// ScalarUsed (Region, variable) reports such a read at once. Only saved IR calls it.
	ScalarUsed = "__acc_scalar_used"
)

// Calls on the MPE for OpenMP.
const (
	// Teams (count) precedes a Launch whose CPEs ask for their numbers. CPE n is in team n mod count.
	Teams = "__omp_teams"
	// InTarget (1 or -1) brackets the sequential code of a target construct.
	InTarget = "__omp_in_target"
)

// A Contact says how the CPEs of a kernel can meet.
type Contact int64

const (
	Anyhow Contact = iota
	InMemory
	InMemoryAndCalls // of the runtime libraries, such as for output
)

// OnCPE () returns whether its caller is a CPE. It serves acc_on_device.
const OnCPE = "__acc_on_cpe"

// Calls of code that is lowered for the debugger, which defines them.
const (
	// ChooseKernel (whether the direct kernel may run, whether Combine follows the launch) precedes
	// a launch, and returns 1 to run that kernel, which has QuickTag in its name and no stop points.
	ChooseKernel = "__acc_choose_kernel"
	// Rejoin () follows the launch of either kernel.
	Rejoin   = "__acc_rejoin"
	QuickTag = ".quick"
)

// Calls on a CPE.
const (
	// CPE () returns the number of the calling CPE, and how many were started.
	CPE = "__acc_cpe"
	// Deal (loop, then for each index: first value, step, trips, tile size) starts
	// a spread loop.
	Deal = "__acc_deal"
	// BadTile (size) reports a tile size that is not positive.
	BadTile = "__acc_bad_tile"
	// Barrier () waits for all CPEs of the region.
	Barrier = "__acc_barrier"

	// Fetch (Piece, address of the array, then for each dimension: lower bound,
	// extent or -1, stride, first and last subscript held) returns the LDM buffer
	// and its strides. If there is no room, they lead to the array itself.
	Fetch = "__acc_fetch"
	// Store (Piece, then for each dimension: first and last subscript to write
	// back, and those that the loops cover) ends the use of a piece that is assigned.
	Store = "__acc_store"
	// Local (Piece, bytes) returns an LDM buffer that is unset, or null.
	Local = "__acc_local"
	// Release (Piece) gives the buffer's room back.
	Release = "__acc_release"

	// Identity (Reduction, address, bytes) starts a partial result.
	Identity = "__acc_identity"
	// Contribute (Reduction, address, bytes) hands in a partial result.
	Contribute = "__acc_contribute"
	// ContributeAll (Reduction, address, bytes) hands in an array of one for each CPE.
	ContributeAll = "__acc_contribute_all"
	// AllReduce (Reduction, address, bytes) hands in a partial result, waits for
	// the others, and combines them all with the value that Identity replaced.
	AllReduce = "__acc_allreduce"

	// ScalarRead (variable) says that an iteration reads a private
	// scalar that it has not assigned.
	ScalarRead = "__acc_scalar_read"
	// ScalarAssigned (variable, value) ends an iteration
	// that has assigned it.
	ScalarAssigned = "__acc_scalar_assigned"
	// PartsAssigned (variable, address, bytes, address of what it started as or null)
	// ends the use of a private array or structure.
	PartsAssigned = "__acc_parts_assigned"
)

// An Order is how a kernel shares out its spread loop.
type Order int64

const (
	Cyclic Order = iota // as the real compiler does; iterations are numbered tile by tile
	Blocks              // in order, over any number of cores that stand for the 64
	Rounds              // in order, on the first core
)

// A Place is a position in the file of the call that passes its record. The zero
// Place stands for the call's own position.
type Place struct {
	Line, Col int32
}

// PlaceOf returns pos as seen from a call at from.
func PlaceOf(pos, from source.Pos) Place {
	if pos.File != from.File {
		return Place{}
	}
	return Place{pos.Line, pos.Col}
}

// In returns the position that p stands for in a call at from.
func (p Place) In(from source.Pos) source.Pos {
	if p.Line == 0 {
		return from
	}
	return source.Pos{File: from.File, Line: p.Line, Col: p.Col}
}

// A Region describes a kernel. Calls give its loops and variables by number.
type Region struct {
	Routine   string     `json:",omitempty"`
	Loops     [][]string `json:",omitempty"` // the indices of each spread loop
	Variables []Variable `json:",omitempty"`
	Reach     Reach      `json:",omitzero"`
	OpenMP    bool       `json:",omitempty"` // so its barriers are certain
	// Unset gives the clause of each variable that private or local names.
	Unset map[string]ir.ClauseKind `json:",omitempty"`
	// Scratch names the static variables that its callees set and then read.
	Scratch []string `json:",omitempty"`
}

// A Variable says what to tell the user about a variable that the region assigns.
type Variable struct {
	Name      string
	Assigned  Place
	Scalar    bool `json:",omitempty"`
	Aggregate bool `json:",omitempty"` // PartsAssigned tells of its assignments
	Scratch   bool `json:",omitempty"` // the region sets it and then reads it
	// Clause is the copy clause that names it, and Private the clause that makes it private, if any.
	Clause   ir.ClauseKind `json:",omitempty"`
	Private  ir.ClauseKind `json:",omitempty"`
	ClauseAt Place         `json:",omitzero"`
	// Unwatched marks a scalar whose assignments are not told to ScalarAssigned.
	Unwatched bool   `json:",omitempty"`
	Detail    string `json:",omitempty"`
	Fix       string `json:",omitempty"`
	// To and Operator give the clause that certainly removes a race on it.
	To       ir.ClauseKind `json:",omitempty"`
	Operator string        `json:",omitempty"`
}

// A Piece describes an LDM buffer. Calls that pass it stand at its clause.
type Piece struct {
	Name      string
	Text      string `json:",omitempty"` // the item as written
	Clause    ir.ClauseKind
	Language  ir.Language
	Routine   string
	Directive Place
	ElemSize  int64
	// Stack is the LDM that the region's callees take while it is held.
	Stack int64 `json:",omitempty"`
	// Padding lists the bytes of an element that belong to no component.
	Padding []int64 `json:",omitempty"`
	Dims    []Dim   `json:",omitempty"`
	Fetches bool    `json:",omitempty"`
	Stores  bool    `json:",omitempty"`
	// SizeOnly marks a buffer that takes room, while the code uses the array itself.
	SizeOnly bool `json:",omitempty"`
	// IsOnlyRead says that it is never stored or discarded, so that nothing asks which of its bytes have changed.
	IsOnlyRead bool `json:",omitempty"`
	// Escapes says that callees store into the buffer, unseen by any Touch.
	Escapes bool `json:",omitempty"`
	// Swapped says that it comes from a transposed copy, in which it is contiguous.
	Swapped bool `json:",omitempty"`
	// Overlaps says that every CPE holds the same elements.
	Overlaps bool `json:",omitempty"`
	// Assumption, if not empty, is what the buffer's size rests on. Saved IR has it under an older name.
	Assumption string `json:"Doubt,omitempty"`
	Assigned   Place  `json:",omitzero"`
}

// A Dim is one dimension of a Piece, in source order.
type Dim struct {
	Index    string `json:",omitempty"` // of the loop whose tile cuts it
	Walker   string `json:",omitempty"` // of an inner loop whose tile could cut it
	Halo     int64  `json:",omitempty"` // subscripts held beyond those of the tile
	Step     int64  `json:",omitempty"` // how far the subscript moves in an iteration
	Explicit bool   `json:",omitempty"` // the clause gives its limits
}

// A Reduction describes how partial results combine.
type Reduction struct {
	Operator string
	Kind     ir.Kind
	Size     int64 // of one element
}
