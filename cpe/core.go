package cpe

import (
	"fmt"
	"math"

	"swsim/internal/compile/exe"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/memory/prefetch"
	"swsim/internal/memory/race"
	"swsim/ldm"
)

// State is what a core is doing.
type State uint8

const (
	Idle     State = iota // not started, or returned
	Ready                 // running, or able to
	Blocked               // in a runtime function that called Block
	Spinning              // in a loop that polls, and has seen no change
)

// A Core is the MPE or one CPE. What its first four fields point to is shared with other
// cores, and so with other host threads. The rest is its own.
type Core struct {
	Job     *Job
	Process *Process
	Group   *Group
	Memory  *memory.Space

	ID      int // in its group; MPE for every thread
	Number  int // in its process
	State   State
	Site    *exe.Site // where it last called the host
	Entry   int       // the function that it was started on
	Control uint32    // the place of its control block
	Thread  *race.Thread
	Pad     ldm.Pad
	Wait    Wait // why it is Blocked

	// Stage and Saved are for a Function that blocks. They are zero when it is
	// first called, and are kept until it returns without blocking.
	Stage int
	Saved [8]int64
	// InFlight counts the transfers that the core has started and not seen end.
	InFlight int
	// LastAtomic is the word that it last updated, or tried to.
	LastAtomic memory.Pointer
	// Ahead is the linear memory that it is about to use. Each call of the host prefetches some.
	Ahead prefetch.Queue

	control    *control
	function   Function // the one in progress
	fresh      bool     // started, but has not run yet
	suspend    bool     // the host call in progress gives up the turn
	hasSetFlag bool     // its turn ends at the next call, if no loop ends it before
	noProgress bool     // the runtime function in progress changed nothing
	busy       bool     // this turn of a polling loop changed something
	spins      int      // turns in a row that changed nothing
	diagnosing bool
	isUnjoined bool // a thread that has been started and not joined

	checks   checkState
	parallel parallelState
}

// checkState is what the checks keep for a core.
type checkState struct {
	iteration   int64 // the one that Thread is in
	logStart    uint32
	ldmShadow   race.Shadow
	cache       []*cachedLine   // oldest first
	lastUnset   memory.OriginID // of the unset integer that was stored last
	usedUnset   source.Pos      // where an unset value last decided something
	lastOverrun *exe.Site       // the last access that was not made

	// These are kept here to spare allocations.
	scratch []byte
	access  Access // of generated code
	called  Access // of a runtime function
	ranges  []stridedRange
}

// parallelState is what a core needs to run beside others.
type parallelState struct {
	schedule    Schedule
	worker      *worker
	hasCompany  bool              // other cores may be running
	locked      bool              // see Exclusive
	hostObjects [8]*memory.Object // on the MPE's stack, by the last bits of their identities

	// For speculating.
	list             accessList
	hasReadable      bool
	hasReturned      bool
	atBarrier        bool // it stands before a Meeting function
	turns            int  // in this phase
	untaggedAccesses int
}

// IsMPE reports whether c is the MPE.
func (c *Core) IsMPE() bool { return c.ID == MPE }

// Mask returns the bit of a CPE, or 0 for the MPE.
func (c *Core) Mask() uint64 { return 1 << c.ID }

func (c *Core) String() string {
	switch {
	case !c.IsMPE():
		return c.Group.inGroup(CoreName(c.ID))
	case c.Number != MPE:
		return fmt.Sprint("thread ", c.ThreadNumber())
	}
	return CoreName(MPE)
}

// CoreName returns "the MPE" or "CPE n".
func CoreName(id int) string {
	if id == MPE {
		return "the MPE"
	}
	return fmt.Sprint("CPE ", id)
}

// UserSite returns the site that the core is at in the user's own source.
func (c *Core) UserSite() *exe.Site {
	if c.Site.Func != nil && c.Site.Func.Library {
		return c.Job.Image.Sites[c.control.caller]
	}
	return c.Site
}

// Pos returns the position of UserSite.
func (c *Core) Pos() source.Pos { return c.UserSite().Pos }

func (c *Core) arg(i int) int64       { return c.control.args[i] }
func (c *Core) setArg(i int, v int64) { c.control.args[i] = v }

// NumArgs returns the number of arguments of the call in progress.
func (c *Core) NumArgs() int { return len(c.Site.Args) }

// ArgType returns the type of argument i, or Void if there is none.
func (c *Core) ArgType(i int) ir.Scalar {
	if i >= len(c.Site.Args) {
		return ir.Void
	}
	return c.Site.Args[i]
}

// HasUntypedArguments reports whether the caller is assembly, whose registers
// hold whatever the function takes them for.
func (c *Core) HasUntypedArguments() bool { return c.Site.Func != nil && c.Site.Func.Assembly }

// Bits returns argument i as it was passed: an integer sign-extended, a float
// as the bits of a float64. A missing argument is 0.
func (c *Core) Bits(i int) uint64 {
	if i >= len(c.Site.Args) {
		return 0
	}
	return uint64(c.arg(i))
}

// Int returns argument i as an integer. Of a pointer that is the address.
func (c *Core) Int(i int) int64 {
	switch c.ArgType(i) {
	case ir.Void:
		return 0
	case ir.Ptr:
		return memory.Pointer(c.arg(i)).Addr()
	case ir.F32, ir.F64:
		return int64(c.Float(i))
	}
	return c.arg(i)
}

// Float returns argument i as a number.
func (c *Core) Float(i int) float64 {
	if c.ArgType(i).IsFloat() || c.HasUntypedArguments() {
		return math.Float64frombits(c.Bits(i))
	}
	return float64(c.Int(i))
}

// Ptr returns argument i, a pointer or an integer, as a pointer.
func (c *Core) Ptr(i int) memory.Pointer {
	p := memory.Pointer(c.Bits(i))
	if p.ID() == memory.RemoteObject {
		return c.resolveRemote(p)
	}
	return p
}

// Results overwrite the arguments: set them last, and not before a Block. A
// function that sets none returns zeros. Each is converted to the type that the
// caller expects.

// ReturnInt sets the results to integers.
func (c *Core) ReturnInt(values ...int64) {
	c.Stage = returned
	for i, v := range values {
		if i < len(c.Site.Results) && c.Site.Results[i].IsFloat() {
			v = int64(math.Float64bits(float64(v)))
		}
		c.setArg(i, v)
	}
}

// ReturnFloat sets the results to numbers.
func (c *Core) ReturnFloat(values ...float64) {
	c.Stage = returned
	for i, v := range values {
		if i < len(c.Site.Results) && c.Site.Results[i].IsFloat() || c.HasUntypedArguments() {
			c.setArg(i, int64(math.Float64bits(v)))
		} else {
			c.setArg(i, int64(v))
		}
	}
}

// ReturnPtr sets the result to a pointer.
func (c *Core) ReturnPtr(p memory.Pointer) {
	if len(c.Site.Results) > 0 && c.Site.Results[0] != ir.Ptr {
		p = memory.Pointer(p.Addr())
	}
	c.ReturnInt(int64(p))
}

// returned is the Stage of a function that has set its results.
const returned = math.MinInt

// Awaited returns the word that the program waits for as soon as this call returns, and the count
// that ends the wait. The word is null if it may do anything else first.
func (c *Core) Awaited() (word memory.Pointer, count int64) {
	if !c.Site.Awaits {
		return 0, 0
	}
	return c.control.awaited, c.control.awaitedCount
}

// Cycles returns the core's virtual time.
func (c *Core) Cycles() int64 { return c.control.cycles }

// Spend advances the core's virtual time.
func (c *Core) Spend(cycles int64) { c.Pass(cycles, InLibrary) }

// AdvanceTo moves the core's virtual time forward to a cycle, if that is later.
func (c *Core) AdvanceTo(cycle int64) { c.Pass(max(0, cycle-c.Cycles()), WaitingForCores) }

// Seconds returns the virtual time since the job began.
func (c *Core) Seconds() float64 { return float64(c.Cycles()) / c.Job.Config.Chip.Hz }

// Iteration returns the iteration of a spread loop that the core is in, or -1.
func (c *Core) Iteration() int64 { return c.control.iteration }

// SetIteration does for a runtime function what an ir.Iteration does.
func (c *Core) SetIteration(n int64) {
	c.control.iteration = n
	c.enterIteration(n)
}

// StackPointer returns the lowest LDM address that the stack uses.
func (c *Core) StackPointer() int64 {
	if c.Job.Config.StackInMain {
		return c.Pad.Size
	}
	return c.control.stack
}

// StackAddress returns the stack pointer, wherever the stack is.
func (c *Core) StackAddress() int64 { return c.control.stack }
