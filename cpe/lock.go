package cpe

import (
	"fmt"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/memory"
)

func mutexOf(c *Core, members uint64) *Mutex {
	s := &c.Group.cluster
	if s.mutexes == nil {
		s.mutexes = map[uint64]*Mutex{}
	}
	if s.mutexes[members] == nil {
		s.mutexes[members] = new(Mutex)
	}
	return s.mutexes[members]
}

// Lock takes the lock that a set of CPEs share.
func Lock(c *Core, members uint64) bool { return mutexOf(c, members).Lock(c) }

// Unlock undoes Lock.
func Unlock(c *Core, members uint64) { mutexOf(c, members).Release(c) }

// Release is Unlock, with a finding if c does not hold the lock.
func (m *Mutex) Release(c *Core) {
	if !m.Unlock(c) {
		c.Report(diag.Finding{Code: diag.Runtime, Message: fmt.Sprintf("%s releases a lock that it does not hold", c),
			Fix: "pair each unlock with a lock of the same scope"})
	}
}

const lockWordSize = 8

// LockWord takes a lock that is a word of the program's, which is 0 when free.
func LockWord(c *Core, word memory.Pointer) bool {
	taken := TryLockWord(c, word)
	if !taken {
		c.Block(Wait{What: "for a lock word to become 0"})
	}
	return taken
}

// TryLockWord is LockWord without the wait.
func TryLockWord(c *Core, word memory.Pointer) bool {
	if c.Room(word) >= lockWordSize && slices.Max(c.Raw(word, lockWordSize)) != 0 {
		return false
	}
	c.Atomic(word, lockWordSize, false)[0] = 1
	return true
}

// UnlockWord undoes LockWord.
func UnlockWord(c *Core, word memory.Pointer) { clear(c.Atomic(word, lockWordSize, false)) }
