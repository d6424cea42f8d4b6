package cpe

import (
	"swsim/internal/diag"
	"swsim/ldm"
)

// A Function is a runtime function. Its arguments and results are the core's.
type Function func(c *Core)

// A Library is a set of runtime functions, and the events that it listens to. Every
// field may be nil. Cores may be in Flagged and InFlight at the same time, as in the
// functions that package catalog calls Private.
type Library struct {
	Functions map[string]Function
	// Family returns a function whose name follows a pattern, or nil.
	Family func(name string) Function
	// Checkpoint runs when a speculation begins. If that aborts, restore must undo what
	// the library's Private and Meeting functions and its hooks have done to its state.
	Checkpoint func(g *Group) (restore func())

	// Start runs before main, and Finish when a rank exits or the job is stopped.
	Start, Finish func(g *Group)
	// PerGroup has Start, Finish and Idle run for each core group, and not only for a rank's first.
	PerGroup bool

	// Flagged is told of an access to local memory that meets Unfetched, Incoming,
	// Outgoing, Reply or Watched, before it happens. flags holds those that forbid
	// or concern this access.
	Flagged func(c *Core, a *Access, flags ldm.Flags)
	// InFlight is asked about each access to main memory while c.InFlight is not 0,
	// and returns whether a transfer of c's is in its way. It reports that too,
	// unless a.IsRange is set.
	InFlight func(c *Core, a *Access) bool
	// BeforeBarrier and AfterBarrier run when the last of some CPEs has come to a barrier.
	BeforeBarrier, AfterBarrier func(g *Group, cpes uint64)
	// Returned runs when a CPE returns from the function that it was started on.
	Returned func(c *Core)
	// Idle runs when no core can go on, and returns whether it changed anything.
	// If no library does, that is a deadlock.
	Idle func(g *Group) bool
	// Finding may amend a finding before it is recorded, and drops it by returning
	// false. a is the access that it is about, or nil.
	Finding func(c *Core, f *diag.Finding, a *Access) bool
}

// GroupsOf returns the groups of a process for which the library's Start, Finish and Idle run.
func (lib *Library) GroupsOf(p *Process) []*Group {
	if lib.PerGroup {
		return p.Groups
	}
	return p.Groups[:1]
}

// A Slot is one library's state of type T in each Group or Process, or in the Job.
// Create slots in package-level variables.
type Slot[T any] int

var slotCount int

// NewSlot reserves a slot.
func NewSlot[T any]() Slot[T] {
	slotCount++
	return Slot[T](slotCount - 1)
}

// Slots holds the state of libraries.
type Slots struct{ values []any }

// Of returns the state in s, which starts as the zero T.
func (slot Slot[T]) Of(s *Slots) *T {
	if s.values == nil {
		s.values = make([]any, slotCount)
	}
	state, ok := s.values[slot].(*T)
	if !ok {
		state = new(T)
		s.values[slot] = state
	}
	return state
}
