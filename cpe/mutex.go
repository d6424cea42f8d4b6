package cpe

import "swsim/internal/memory/race"

// A Mutex is a lock that any cores of a process may share. The zero Mutex is free.
type Mutex struct {
	holder  *Core
	clock   race.Clock
	freedAt int64
}

// Holder returns the core that has the lock, or nil.
func (m *Mutex) Holder() *Core { return m.holder }

// TryLock takes the lock if it is free.
func (m *Mutex) TryLock(c *Core) bool {
	if m.holder != nil {
		return false
	}
	m.holder = c
	c.Thread.AcquireFrom(&m.clock)
	c.AdvanceTo(m.freedAt)
	return true
}

// Lock takes the lock, or blocks.
func (m *Mutex) Lock(c *Core) bool {
	switch {
	case m.TryLock(c):
		return true
	case m.holder.Group == c.Group && !m.holder.IsMPE():
		c.Block(Wait{What: "to take a lock", For: m.holder.Mask()})
	default:
		c.Block(Wait{What: "to take a lock that " + m.holder.String() + " holds"})
	}
	return false
}

// Unlock frees the lock, and reports whether c had it.
func (m *Mutex) Unlock(c *Core) bool {
	if m.holder != c {
		return false
	}
	m.holder = nil
	m.freedAt = c.Cycles()
	c.Thread.ReleaseInto(&m.clock)
	return true
}

// A Gathering is a barrier for a number of cores, which may be of any groups or threads.
type Gathering struct {
	arrived int
	waiting map[*Core]*passage
	current *passage
}

// A passage is one time that the cores of a Gathering meet.
type passage struct {
	clock  race.Clock
	at     int64
	isOpen bool
}

// Wait blocks until count cores have come, and then returns true. what is as in Wait.
func (g *Gathering) Wait(c *Core, count int, what string) bool {
	p := g.waiting[c]
	if p == nil {
		p = g.arrive(c, count)
	}
	if !p.isOpen {
		c.Block(Wait{What: what})
		return false
	}
	delete(g.waiting, c)
	c.Thread.AcquireFrom(&p.clock)
	c.AdvanceTo(p.at)
	return true
}

func (g *Gathering) arrive(c *Core, count int) *passage {
	if g.waiting == nil {
		g.waiting = map[*Core]*passage{}
	}
	if g.arrived == 0 {
		g.current = new(passage)
	}
	p := g.current
	g.waiting[c] = p
	c.Thread.ReleaseInto(&p.clock)
	p.at = max(p.at, c.Cycles())
	g.arrived++
	if g.arrived >= count {
		g.arrived = 0
		p.isOpen = true
	}
	c.Progress()
	return p
}
