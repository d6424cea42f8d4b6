package machine

import "swsim/internal/race"

// A CPE can take the start of its turn early, beside the others, up to the first
// thing that concerns another core. Its accesses are only listed meanwhile.

// A lead is how far a core has come with its next turn.
type lead uint8

const (
	noLead       lead = iota
	leadToCall        // it stands before a call of the host that must wait for its turn
	leadToPause       // its list of accesses is full
	leadToEnd         // of the turn
	leadToReturn      // of its function
)

// An earlyAccess is a call of Detector.Access that is still to be made.
type earlyAccess struct {
	object *Object // nil for the core's own LDM
	span   race.Span
	site   uint32
	write  bool
}

// maxEarlyAccesses is the length of list at which a core waits for its turn.
const maxEarlyAccesses = 4096

// AwaitTurn reports whether a Private function must return at once, because what it
// is about to do concerns other cores. It is then called again, in its turn.
func (c *Core) AwaitTurn() bool {
	if c.mode != early {
		c.Exclusive()
		return false
	}
	c.lead, c.suspend = leadToCall, true
	return true
}

// runEarly gives a lead to the CPEs that can run.
func (m *Machine) runEarly(executor Executor) {
	cores := m.inOrder(m.firstCPE(), func(c *Core) bool {
		return c.State == Ready || c.State == Blocked && c.Wait.IsOver != nil && c.Wait.IsOver(c)
	})
	if len(cores) < 2 {
		return
	}
	for _, c := range cores {
		if c.State == Blocked {
			c.guarded(c.call)
		}
	}
	m.share(cores, early, func(c *Core) {
		if c.lead = leadToEnd; executor.Resume(c, c.beginTurn()) {
			c.lead = leadToReturn
			c.guarded(c.catchUp)
		}
	})
	m.earlyTurns, m.earlyPhase = len(cores), m.Race.Phase()
	m.earlyRound++
	for _, c := range cores {
		m.stopped = m.stopped || c.halted
		for _, a := range c.earlyAccesses {
			if a.write && a.object != nil {
				a.object.writtenEarly = m.earlyRound
			}
			if _, found := m.Race.Access(c.Thread, c.shadowOf(a.object), a.span, a.site, a.write, true); found {
				m.spoiled.Store(true)
			}
		}
		c.earlyAccesses = c.earlyAccesses[:0]
	}
}

func (m *Machine) hasRunEarly() bool { return m.started != 0 && m.earlyPhase == m.Race.Phase() }

// list notes an access of a core that runs early, as part of the last if it can.
func (c *Core) list(a earlyAccess) {
	if n := len(c.earlyAccesses); n > 0 {
		last := &c.earlyAccesses[n-1]
		if last.site == a.site && last.object == a.object && last.write == a.write && last.span.Extend(a.span) {
			return
		}
	}
	c.earlyAccesses = append(c.earlyAccesses, a)
}

// takeLead finishes the turn of a core that has a lead, and reports whether it has returned.
func (c *Core) takeLead(executor Executor) bool {
	lead := c.lead
	c.lead, c.progress = noLead, c.progress || c.progressed
	c.progressed = false
	c.earlyTurns--
	c.forgetUntagged()
	switch {
	case lead == leadToCall && c.Host(c.Site.ID):
		return false
	case lead == leadToCall || lead == leadToPause:
		return executor.Resume(c, false)
	}
	return lead == leadToReturn
}
