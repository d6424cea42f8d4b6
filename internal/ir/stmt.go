package ir

import "swsim/internal/diag/source"

// A Stmt is a statement. Each one embeds At.
type Stmt interface {
	Position() source.Pos
}

// At is the position of the source statement that a Stmt comes from. All the
// Stmts of one source statement have the same At.
type At struct{ Pos source.Pos }

// Position returns the position of the source statement.
func (a At) Position() source.Pos { return a.Pos }

// Assign stores Value, whose type is Dst.Scalar.Value().
type Assign struct {
	At
	Dst   *Ref
	Value Expr
}

// Call calls Func by link name, or else the Ptr Target. Results are scalar Auto
// variables, whose types are those that the caller expects.
type Call struct {
	At
	Results []*Var
	Func    string
	Target  Expr
	Args    []Expr
	ByValue []ByValue // among Args
	// Lanes holds how many of the Args make up each argument of the source, if one is
	// a vector. Only a callee in assembly needs it.
	Lanes []int64
}

// Copy moves Size (I64) bytes; the two places may overlap. Unlike under Addr,
// their subscripts are checked, unless Size is 0.
type Copy struct {
	At
	Dst, Src *Ref
	Size     Expr
}

// Fill sets Size (I64) bytes to the I32 Byte.
type Fill struct {
	At
	Dst        *Ref
	Byte, Size Expr
}

// Alloca sets the Ptr variable Result to Size (I64) unset bytes on the stack.
// They last until the function returns or this statement runs again. For is
// the variable that they hold, or nil for C's alloca, whose blocks pile up.
type Alloca struct {
	At
	Result *Var
	Size   Expr
	Align  int64
	For    *Var
	Space  Space // Private keeps compiler temporaries out of LDM
}

// If runs Then or Else.
type If struct {
	At
	Cond       Expr
	Then, Else []Stmt
}

// For runs Body with the integer scalar Var at Lo, Lo+Step, ... up to and
// including Hi, and leaves Var at the first value that was not run. Lo, Hi and
// Step are I64. Body never assigns Var by name.
//
// As in Fortran, the three are evaluated once, unless Retest is set: then, as
// in C, Var and Hi are read before each iteration and Step after it, and
// Down says whether the test is Var >= Hi rather than Var <= Hi.
type For struct {
	At
	Var          *Var
	Lo, Hi, Step Expr
	Retest, Down bool
	Body         []Stmt
	Cycles       int64 // of one iteration, without inner loops; set by package instrument
}

// Loop repeats Body until a Goto or Return leaves it.
type Loop struct {
	At
	Body []Stmt
}

// Label marks a target of Goto and Switch, which may be anywhere in the same
// function. EXIT and break go to a label just after the loop; CYCLE and
// continue to one at the end of its body.
type Label struct {
	At
	Name string // for display; it need not be unique
}

// Goto jumps.
type Goto struct {
	At
	To *Label
}

// Switch jumps to the first case whose range holds the I64 Value, or to Default.
type Switch struct {
	At
	Value   Expr
	Cases   []Case
	Default *Label
}

// A Case is an inclusive range of a Switch.
type Case struct {
	Lo, Hi int64
	To     *Label
}

// Return ends the function. A body that ends without one returns zeros.
type Return struct {
	At
	Values []Expr
}

// Invalid stands for a statement that could not be compiled, or that uses a name
// whose declaration could not be. An error has been reported, so the program
// does not run; but `swsim check` can still check the code around it. The
// statements nested in a construct with an invalid header follow it.
type Invalid struct {
	At
	Reason string // "module kinds is missing, and real_kind may come from it"
}

// The statements below come from the lowering of directives, not from front ends.

// Touch checks an access of Size bytes for bounds and races, but does not make
// it. It stands for the main-memory original of an element that is used in LDM.
type Touch struct {
	At
	Ref   *Ref
	Size  int64
	Write bool
}

// Iteration starts iteration Number (I64, from 0) of a spread loop on this core.
// Accesses in different iterations are unordered, even on one core. A Number of
// -1 ends the last one.
type Iteration struct {
	At
	Number Expr
}

// Unset makes an Auto variable unset again, as it was on entry.
type Unset struct {
	At
	Var *Var
}

// Point is a place where the debugger can stop. Package instrument adds and numbers them.
type Point struct {
	At
	Number int
}
