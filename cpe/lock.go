package cpe

import (
	"fmt"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

type mutex struct {
	holder  uint64 // the bit of the CPE that has it, or 0
	clock   race.Clock
	freedAt int64
}

func mutexOf(c *Core, members uint64) *mutex {
	s := &c.Group.cluster
	if s.mutexes == nil {
		s.mutexes = map[uint64]*mutex{}
	}
	if s.mutexes[members] == nil {
		s.mutexes[members] = new(mutex)
	}
	return s.mutexes[members]
}

// Lock takes the lock that a set of CPEs share.
func Lock(c *Core, members uint64) bool {
	m := mutexOf(c, members)
	if m.holder != 0 {
		c.Block(Wait{What: "to take a lock", For: m.holder})
		return false
	}
	m.holder = c.Mask()
	c.Thread.AcquireFrom(&m.clock)
	c.AdvanceTo(m.freedAt)
	return true
}

// Unlock undoes Lock.
func Unlock(c *Core, members uint64) {
	m := mutexOf(c, members)
	if m.holder != c.Mask() {
		c.Report(diag.Finding{Code: diag.Runtime, Message: fmt.Sprintf("%s releases a lock that it does not hold", c),
			Fix: "pair each unlock with a lock of the same scope"})
		return
	}
	m.holder, m.freedAt = 0, c.Cycles()
	c.Thread.ReleaseInto(&m.clock)
}

const lockWordSize = 8

// LockWord takes a lock that is a word of the program's, which is 0 when free.
func LockWord(c *Core, word memory.Pointer) bool {
	if c.Room(word) >= lockWordSize && slices.Max(c.Raw(word, lockWordSize)) != 0 {
		c.Block(Wait{What: "for a lock word to become 0"})
		return false
	}
	c.Atomic(word, lockWordSize, false)[0] = 1
	return true
}

// UnlockWord undoes LockWord.
func UnlockWord(c *Core, word memory.Pointer) { clear(c.Atomic(word, lockWordSize, false)) }
