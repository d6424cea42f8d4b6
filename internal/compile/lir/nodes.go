package lir

import (
	"swsim/internal/compile/exe"
	"swsim/internal/ir"
)

// Linear is the Ptr of an access that has been checked already. Var is an I32
// that holds a place in linear memory, to which the Ref's Offset is added.
type Linear struct {
	Var   *ir.Var
	Ahead ir.Expr // more I32 bytes to add, or nil
}

// Type returns ir.Ptr.
func (*Linear) Type() ir.Scalar { return ir.Ptr }

// IsLinear reports whether r has been checked already.
func IsLinear(r *ir.Ref) bool {
	_, ok := r.Ptr.(*Linear)
	return ok
}

// Probe is the I32 place of Size bytes at Ptr, if they are valid and no check
// has any interest in them, or else 0.
type Probe struct {
	Ptr, Size ir.Expr
	Base      ir.Expr // what Ptr is computed from, or nil
	// Tolerates is nil, or an I32 with those of ldm.StoreClears that a short range may have, and Claims or Reads.
	Tolerates ir.Expr
	// OnlyValid makes it 1 for any valid bytes.
	OnlyValid bool
}

const (
	// Claims makes a Probe clear the flags that it tolerates, since its bytes are about to be stored to.
	Claims = 1 << 8
	// Reads makes it accept main memory whose read the core has listed already.
	Reads = 1 << 9
)

// Type returns ir.I32.
func (*Probe) Type() ir.Scalar { return ir.I32 }

// Holds is true if Cond is, and neither an unset value went into it nor is any of
// the registers in Inputs unset.
type Holds struct {
	Cond   ir.Expr
	Inputs []*ir.Ref
}

// Type returns ir.I32.
func (*Holds) Type() ir.Scalar { return ir.I32 }

// CheckRanges asks the machine about the accesses of a nest, and sets OK.
type CheckRanges struct {
	ir.At
	Ranges []Range
	OK     *ir.Var
}

// A Range is one strided set of accesses.
type Range struct {
	exe.Range       // without its Site, which stands for Ref
	Ref             *ir.Ref
	Write, Touch    bool
	Lowest          ir.Expr
	Strides, Counts []ir.Expr
	// Place holds the result of the Probe of its group. If that is 0 and the range is the
	// first of the group, it receives the place of Lowest.
	Place *ir.Var
}

// Charge advances virtual time, and lets other cores run if the turn is over.
type Charge struct {
	ir.At
	Cycles ir.Expr
}

// Spin ends a turn of a polling loop. Turns is an I64 that counts them.
type Spin struct {
	ir.At
	Turns *ir.Var
	What  string
}

// Tally is Charge in a profile build: it also counts the cycles for its line.
type Tally struct {
	ir.At
	Cycles int64
}

// Count adds the I64 in Amount to a counter of its line, for a nest that has run. Cycles is the time of each unit that is still due.
type Count struct {
	ir.At
	Kind     exe.CounterKind
	Variable string
	Amount   *ir.Var
	Cycles   int64
}

// An Extent says that the statements after it use memory up to Offset bytes from a
// Linear pointer, which lets the code generator test that once.
type Extent struct {
	ir.At
	Pointer *ir.Var
	Offset  int64
}

// Unwatched is true if a nest that passes at most Steps points and takes Cycles
// can run without stopping at any of Points.
type Unwatched struct {
	Points        []*ir.Point
	Steps, Cycles ir.Expr
	Checked       bool // its fast version still checks some access
}

// Type returns ir.I32.
func (*Unwatched) Type() ir.Scalar { return ir.I32 }

// EnterFast and LeaveFast surround Body, the fast version of a nest.
type EnterFast struct {
	ir.At
	Body []ir.Stmt
}

// LeaveFast says how many points the fast version has left out.
type LeaveFast struct {
	ir.At
	Body  []ir.Stmt
	Steps ir.Expr
}

// A Place identifies a register, or a Linear access by its pointer.
type Place struct {
	Var    *ir.Var
	Offset int64
}

// PlaceOf returns the Place of a register or a Linear access.
func PlaceOf(r *ir.Ref) Place {
	if linear, ok := r.Ptr.(*Linear); ok {
		return Place{linear.Var, r.Offset}
	}
	return Place{r.Var, r.Offset}
}
