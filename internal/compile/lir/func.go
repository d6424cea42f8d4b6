// Package lir is the low-level form of a function: what the passes of package instrument
// work on, and what the code generator translates.
//
// It is the IR with structured jumps and a few more nodes. An access is of one of three kinds:
//
//   - to a register, which is an Auto variable that needs no address;
//   - Linear, which a guard has checked already;
//   - any other, which the code generator checks each time that it is made.
//
// Print shows a function, and Verify tests the rules that the code generator relies on.
package lir

import (
	"swsim/internal/compile/exe"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// Options say how functions are prepared.
type Options struct {
	// NoHoist leaves a check on every access.
	NoHoist bool
	// LessCode makes less code for the kind of core that a function is for: no guesses, and one
	// narrower Vector for a loop.
	LessCode bool
	// LeastCode makes still less for the MPE: no vectors, and two versions only of nested loops.
	LeastCode bool
	// SharedChecks makes each access a call of a shared check, which is the least code of all.
	SharedChecks bool
	// NoInline keeps every call, and every short loop.
	NoInline bool
	// Subnormals tests each operand of the MPE's arithmetic, so its loops get no vectors.
	Subnormals bool
	// Debug adds stop points. It needs NoInline.
	Debug bool
	// Profile counts the time of CPE code by the line, and that of the MPE by the loop nest.
	Profile bool
}

// A Func is a function that is ready for code generation.
type Func struct {
	*ir.Func // a copy, which may hold the statements below
	// InMemory holds the Auto variables that need an address.
	InMemory map[*ir.Var]bool
	// Polls holds the loads that wait for another core's store.
	Polls map[*ir.Ref]bool
	// Awaited holds, for some of those, what ends the wait.
	Awaited map[*ir.Ref]Awaited
	// Awaits holds the calls of the runtime that are followed at once by a wait.
	Awaits map[*ir.Call]Await
	// Cached holds those that an optimising compiler may make only once.
	Cached map[*ir.Ref]bool
	// IdleTurns holds the register that counts them, for each polling loop that also works.
	IdleTurns map[*ir.Loop]*ir.Var
	// Receipts holds what becomes of the register message that a call receives.
	Receipts map[*ir.Call]exe.Receipt
	// Indices holds the user's index of each loop that a guard counts, by the variable that counts it.
	Indices map[*ir.Var]Index
	// Inlined holds the function that a statement comes from, if that is another.
	Inlined map[source.Pos]*ir.Func
	// Fallbacks holds the slow versions that seldom run unless there is a fault.
	Fallbacks map[*ir.For]bool
	// SlowVersions holds the label that starts each version of a nest with all its checks, and the one that ends it.
	SlowVersions map[*ir.Label]*ir.Label
	// Nests holds, in a profile build of the MPE's code, the first loop of the nest that has a loop on each line.
	Nests map[source.Line]source.Pos
	// Direct holds the accesses of a profile build that are slow in main memory.
	Direct map[*ir.Ref]bool
	// Guarded holds the registers whose values a guard has found not to be unset.
	Guarded map[*ir.Var]bool
	// Cycles is the virtual time of one call, without its loops.
	Cycles int64
	// Debugging is nil unless this is a debug build.
	Debugging *Debugging

	Options Options
	// Surcharges holds the part of each loop's time that depends on where its pointers lead.
	Surcharges map[LoopKey]Surcharge
	// InTransit holds the integers of split structures, on their way to a copy.
	InTransit map[*ir.Var]bool
	// Spins holds the polling loops, with what each reads.
	Spins map[*ir.Loop]string
}

// Awaited says that a loop only repeats a load until "value Until Count" holds. Count is an I64.
type Awaited struct {
	Until ir.Op
	Count ir.Expr
}

// An Await is a wait for the Word at a pointer to reach an I64 Count, both as they are known before a
// call. It first looks at the word Lead cycles after that.
type Await struct {
	Word, Count ir.Expr
	Lead        int64
}

// An Index is that of a loop, with its value in the current iteration.
type Index struct {
	Name  string
	Value ir.Expr
}

// InRegister reports whether r is (part of) a variable that needs no address.
func (f *Func) InRegister(r *ir.Ref) bool {
	return r.Var != nil && r.Var.Storage == ir.Auto && !f.InMemory[r.Var]
}

// Alignment returns what the address of an access must be a multiple of.
func (f *Func) Alignment(r *ir.Ref) int64 {
	if f.Side == ir.MPE || r.Packed {
		return max(r.Align, 1)
	}
	return max(r.Align, r.Scalar.Size(), 1)
}

// IsProfiled reports whether f counts its time by the line.
func (f *Func) IsProfiled() bool { return f.Options.Profile && f.Side == ir.CPE }

// Debugging is what a debug build adds to a Func.
type Debugging struct {
	Code   *ir.Func     // the function before its points were added
	Points []*exe.Point // by ir.Point.Number; each Site holds only a position
	// Entry stands for the function before its first point, and Exit follows its body.
	Entry, Exit *ir.Point
}

// NewFunc returns a copy of f, which no pass has changed yet.
func NewFunc(f *ir.Func, options Options) *Func {
	return &Func{Func: f.Clone(), Options: options, Polls: map[*ir.Ref]bool{}, Awaited: map[*ir.Ref]Awaited{}, Awaits: map[*ir.Call]Await{},
		Cached: map[*ir.Ref]bool{}, IdleTurns: map[*ir.Loop]*ir.Var{}, Receipts: map[*ir.Call]exe.Receipt{}, Indices: map[*ir.Var]Index{},
		Inlined: map[source.Pos]*ir.Func{}, Fallbacks: map[*ir.For]bool{}, SlowVersions: map[*ir.Label]*ir.Label{}, Guarded: map[*ir.Var]bool{},
		Surcharges: map[LoopKey]Surcharge{}, InTransit: map[*ir.Var]bool{}, Spins: map[*ir.Loop]string{}}
}

// A Surcharge is the variable that holds the further cycles of one iteration, and their limit.
type Surcharge struct {
	Due  *ir.Var
	Most int64
}

// A LoopKey identifies a For and its copies.
type LoopKey struct {
	pos   source.Pos
	index *ir.Var
}

// KeyOf returns the key of a loop.
func KeyOf(loop *ir.For) LoopKey { return LoopKey{loop.Pos, loop.Var} }

// TurnCycles returns the time of one iteration, without inner loops.
func (f *Func) TurnCycles(loop *ir.For) ir.Expr {
	if due := f.Surcharges[KeyOf(loop)].Due; due != nil {
		return ir.Bin(ir.Add, ir.Get(due), ir.Int64(loop.Cycles))
	}
	return ir.Int64(loop.Cycles)
}
