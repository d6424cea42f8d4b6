package machine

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

// AwaitTurn reports whether a Private function must return at once, because what it
// is about to do concerns other cores. It is then called again, in its turn.
func (c *Core) AwaitTurn() bool {
	if c.waitsForTurn() {
		return true
	}
	c.mustSettle()
	return false
}

func (c *Core) waitsForTurn() bool {
	switch c.mode {
	case early:
		c.lead, c.suspend = leadToCall, true
	case alongside, onTrial:
		c.Entangle()
	}
	return c.mode == early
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
	k := m.kernel()
	k.wasLong = m.share(cores, early, k.wasLong, func(c *Core) {
		if c.lead = leadToEnd; executor.Resume(c, c.beginTurn()) {
			c.lead = leadToReturn
			c.guarded(c.catchUp)
		}
	})
	m.earlyTurns = len(cores)
	m.earlyRound++
	for _, c := range cores {
		m.stopped = m.stopped || c.halted
	}
	if !m.listing {
		m.replay()
	}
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
