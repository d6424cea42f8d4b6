package cpe

import (
	"fmt"
	"math/bits"

	"swsim/internal/diag"
	"swsim/internal/memory/race"
)

// barrierCycles is the time of a barrier once the last CPE has arrived.
const barrierCycles = 30

// cluster is the state of a core group's CPEs.
type cluster struct {
	barriers [CPEs]uint64 // the members of the barrier that each CPE waits at
	released uint64       // CPEs whose barrier is complete, and that have not run since
	opening  int64        // the round from which they may go on from a Barrier
	inboxes  [CPEs][2]inbox
	mutexes  map[uint64]*Mutex // by the CPEs that share them

	// The meeting of the MPE with CPE 0.
	arrivals [2]int64
	meeting  race.Clock
	metAt    int64
}

// Barrier waits until all members have come to a barrier of the same members. If that
// is every CPE, they go on together in the next round, which all host cores can share.
func Barrier(c *Core, members uint64) bool {
	s := &c.Group.cluster
	if s.come(c, members) && members == c.Group.Started() {
		s.opening = c.Group.rounds + 1
	}
	if isReleased(c) {
		return Rendezvous(c, members)
	}
	wait(c, members)
	return false
}

func isReleased(c *Core) bool {
	s := &c.Group.cluster
	return s.released&c.Mask() != 0 && c.Group.rounds >= s.opening
}

// Rendezvous is Barrier as a step of a longer operation.
func Rendezvous(c *Core, members uint64) bool {
	s := &c.Group.cluster
	s.come(c, members)
	if s.released&c.Mask() == 0 {
		wait(c, members)
		return false
	}
	s.released &^= c.Mask()
	c.Spend(barrierCycles)
	return true
}

func wait(c *Core, members uint64) {
	wait := Wait{What: "at a barrier"}
	if c.Diagnosing() {
		for id, other := range c.Group.cluster.barriers {
			if other != members {
				wait.For |= members & (1 << id)
			}
		}
	}
	c.Block(wait)
}

// come brings c to a barrier unless it is there, and reports whether that completes it.
func (s *cluster) come(c *Core, members uint64) bool {
	if s.released&c.Mask() != 0 || s.barriers[c.ID] != 0 {
		return false
	}
	if members&c.Mask() == 0 {
		c.Trap(diag.Finding{Code: diag.Deadlock,
			Message: fmt.Sprintf("the mask of the barrier leaves out %s, which calls it", c),
			Details: []string{"the hardware raises a synchronization exception (NOSELF)"},
			Fix:     "set the caller's own bit in the mask, or keep the caller away from the barrier"},
			Fault{Kind: SyncFault})
	}
	s.barriers[c.ID] = members
	// CPEs mostly arrive in order, so a missing one is found soonest after c.
	for rest := bits.RotateLeft64(members, -c.ID); rest != 0; rest &= rest - 1 {
		if s.barriers[(bits.TrailingZeros64(rest)+c.ID)%CPEs] != members {
			return false
		}
	}
	for rest := members; rest != 0; rest &= rest - 1 {
		s.barriers[bits.TrailingZeros64(rest)] = 0
	}
	s.released |= members
	c.Group.Meet(members)
	c.Progress()
	return true
}

// MeetMaster is a barrier of the MPE and all CPEs. It uses c.Stage.
func MeetMaster(c *Core) bool {
	const gathering, arriving, meeting, parting = 0, 1, 2, 3
	s, side := &c.Group.cluster, c.ID/MPE
	if c.Stage == gathering {
		if !c.IsMPE() && !Rendezvous(c, All) {
			return false
		}
		c.Stage = parting
		if c.ID == 0 || c.IsMPE() {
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
			c.Block(Wait{What: "at a barrier of the MPE and the CPEs"})
			return false
		}
		c.Stage = parting
		c.Thread.AcquireFrom(&s.meeting)
		c.AdvanceTo(s.metAt)
	}
	return c.IsMPE() || Rendezvous(c, All)
}
