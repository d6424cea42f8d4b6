// Package cpe is what the 8×8 CPEs of a core group do together: barriers,
// register communication, RMA, collectives and locks.
//
// An operation that can wait returns whether it is complete. If not, it has
// blocked the core, and its caller returns and repeats the call later. Sets of
// CPEs are masks in which bit n is the CPE in row n/8 and column n%8.
package cpe

import (
	"fmt"
	"math/bits"

	"swsim/dma"
	"swsim/internal/diag"
	"swsim/internal/machine"
	"swsim/internal/race"
)

// All is the set of all CPEs.
const All = 1<<machine.CPEs - 1

// barrierCycles is the time of a barrier once the last CPE has arrived.
const barrierCycles = 30

// cluster is the state of a core group's CPEs.
type cluster struct {
	barriers [machine.CPEs]uint64 // the members of the barrier that each CPE waits at
	released uint64               // CPEs whose barrier is complete, and that have not run since
	opening  int64                // the round from which they may go on from a Barrier
	inboxes  [machine.CPEs][2]inbox
	mutexes  map[uint64]*mutex // by the CPEs that share them
	offers   [machine.CPEs][]byte
	reduced  []byte // the result of the reduction in progress; empty until it is known

	// The meeting of the MPE with CPE 0.
	arrivals [2]int64
	meeting  race.Clock
	metAt    int64
}

var slot = machine.NewSlot[cluster]()

func clusterOf(c *machine.Core) *cluster { return slot.Of(&c.Machine.Slots) }

// Checkpoint is machine.Library.Checkpoint for barriers, at which no CPE waits at a spawn.
func Checkpoint(m *machine.Machine) (restore func()) {
	s := slot.Of(&m.Slots)
	return func() {
		clear(s.barriers[:])
		s.released = 0
	}
}

// OwnRow returns the CPEs of c's row.
func OwnRow(c *machine.Core) uint64 { return dma.Row(c.ID / machine.Side) }

// OwnColumn returns the CPEs of c's column.
func OwnColumn(c *machine.Core) uint64 { return dma.Column(c.ID % machine.Side) }

// Block returns the CPEs of the aligned rectangle of a size that holds c.
func Block(c *machine.Core, rows, columns int) uint64 {
	band := func(at, width int) uint8 { return uint8((1<<width - 1) << (at / width * width)) }
	return dma.Rows(band(c.ID/machine.Side, rows)) & dma.Columns(band(c.ID%machine.Side, columns))
}

// Barrier waits until all members have come to a barrier of the same members. If that
// is every CPE, they go on together in the next round, which all host cores can share.
func Barrier(c *machine.Core, members uint64) bool {
	if s := clusterOf(c); s.come(c, members) && members == c.Started() {
		s.opening = c.Rounds + 1
	}
	if isReleased(c) {
		return meet(c, members)
	}
	wait(c, members)
	return false
}

func isReleased(c *machine.Core) bool {
	s := clusterOf(c)
	return s.released&c.Mask() != 0 && c.Rounds >= s.opening
}

// meet is Barrier as a step of a longer operation.
func meet(c *machine.Core, members uint64) bool {
	s := clusterOf(c)
	if s.come(c, members); s.released&c.Mask() == 0 {
		wait(c, members)
		return false
	}
	s.released &^= c.Mask()
	c.Spend(barrierCycles)
	return true
}

func wait(c *machine.Core, members uint64) {
	wait := machine.Wait{What: "at a barrier"}
	if c.Diagnosing() {
		for id, other := range clusterOf(c).barriers {
			if other != members {
				wait.For |= members & (1 << id)
			}
		}
	}
	c.Block(wait)
}

// come brings c to a barrier unless it is there, and reports whether that completes it.
func (s *cluster) come(c *machine.Core, members uint64) bool {
	if s.released&c.Mask() != 0 || s.barriers[c.ID] != 0 {
		return false
	}
	if members&c.Mask() == 0 {
		c.Trap(diag.Finding{Code: diag.Deadlock,
			Message: fmt.Sprintf("the mask of the barrier leaves out %s, which calls it", c),
			Details: []string{"the hardware raises a synchronization exception (NOSELF)"},
			Fix:     "set the caller's own bit in the mask, or keep the caller away from the barrier"},
			machine.Fault{Kind: machine.SyncFault})
	}
	s.barriers[c.ID] = members
	// CPEs mostly arrive in order, so a missing one is found soonest after c.
	for rest := bits.RotateLeft64(members, -c.ID); rest != 0; rest &= rest - 1 {
		if s.barriers[(bits.TrailingZeros64(rest)+c.ID)%machine.CPEs] != members {
			return false
		}
	}
	for rest := members; rest != 0; rest &= rest - 1 {
		s.barriers[bits.TrailingZeros64(rest)] = 0
	}
	s.released |= members
	dma.Meet(c.Machine, members)
	c.Progress()
	return true
}

// MeetMaster is a barrier of the MPE and all CPEs. It uses c.Stage.
func MeetMaster(c *machine.Core) bool {
	const gathering, arriving, meeting, parting = 0, 1, 2, 3
	s, side := clusterOf(c), c.ID/machine.MPE
	if c.Stage == gathering {
		if !c.IsMPE() && !meet(c, All) {
			return false
		}
		if c.Stage = parting; c.ID == 0 || c.IsMPE() {
			c.Stage = arriving
		}
	}
	if c.Stage == arriving {
		c.Stage = meeting
		c.Thread.ReleaseInto(&s.meeting)
		s.arrivals[side]++
		s.metAt = max(s.metAt, c.Cycles())
	}
	if c.Stage == meeting {
		if s.arrivals[1-side] < s.arrivals[side] {
			c.Block(machine.Wait{What: "at a barrier of the MPE and the CPEs"})
			return false
		}
		c.Stage = parting
		c.Thread.AcquireFrom(&s.meeting)
		c.AdvanceTo(s.metAt)
	}
	return c.IsMPE() || meet(c, All)
}
