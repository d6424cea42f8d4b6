// Package clabi is what compiled OpenCL kernels and the OpenCL library agree on.
//
// A CPE is started on the entry of a kernel, which runs one work-item after another:
//
//	arguments = each *Argument(n)
//	frames = FrameBytes() bytes of private memory
//	while (frame = NextItem(frames)) kernel(frame, arguments)
//
// At a barrier a work-item returns, and its frame holds what it needs to go on. The first word
// of the frame says where it stands, and is 0 before it starts and after it has ended.
package clabi

import (
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// The runtime functions that the compiler calls.
const (
	Argument   = "__cl_argument" // (n) points to the value of argument n
	Local      = "__cl_local"    // (n) points to Kernel.Locals[n]
	FrameBytes = "__cl_frame_bytes"
	NextItem   = "__cl_next_item"
	Barrier    = "__cl_barrier" // (fences)
)

const (
	// StateSize is the bytes of the first word of a frame.
	StateSize = 4
	// FrameAlignment suits any vector.
	FrameAlignment = 128
)

// A Space is an address space of OpenCL C.
type Space uint8

const (
	Private Space = iota
	Global
	InLocal
	Constant
)

func (s Space) String() string { return [...]string{"private", "global", "local", "constant"}[s] }

// A Program is one compiled source.
type Program struct {
	*ir.Program
	Kernels []*Kernel
}

// A Kernel describes one to the host.
type Kernel struct {
	Name   string
	Pos    source.Pos
	Entry  *ir.Func
	Params []Param
	Locals []Variable
	// FrameSize is the bytes of a work-item's frame, and Kept the kernel's own variables in it.
	FrameSize int64
	Kept      []Variable
	// GroupSize is the one that the kernel requires, or zeros.
	GroupSize [3]int64
}

// A Param is a parameter of a kernel.
type Param struct {
	Variable
	// Space is the one that it points into, or Private if it is no pointer.
	Space Space
}

// A Variable is one whose memory the library provides.
type Variable struct {
	Name         string
	Pos          source.Pos
	Offset, Size int64
}

// LocalSize returns the bytes of the kernel's own local variables.
func (k *Kernel) LocalSize() (size int64) {
	for _, v := range k.Locals {
		size += v.Size
	}
	return size
}

// A Build is the outcome of compiling a source while the program runs.
type Build struct {
	Kernels []*Kernel
	Entries map[*Kernel]int // the numbers of their entries among the program's functions
	Log     string
	// Error is the first, or "" if the build has succeeded.
	Error    string
	ErrorPos source.Pos
}
