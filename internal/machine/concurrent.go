package machine

import (
	"math/bits"

	"swsim/internal/diag"
)

// A ConcurrentExecutor can run several cores at once.
type ConcurrentExecutor interface {
	// RunAll runs each core from its entry until it returns or the job is stopped.
	// It lets only one core at a time into the machine, and calls returned for each
	// that returns. The cores call HostConcurrently in place of Host.
	RunAll(cores []*Core, returned func(*Core))
}

// withheld is what a core has to say while others run beside it.
type withheld struct {
	findings diag.List
	fault    *Fault
}

// runIndependent runs the started CPEs to their end. Their findings are then
// taken in the order of the cores, as if they had run one after another.
func (m *Machine) runIndependent(executor ConcurrentExecutor) {
	m.Independent, m.progress = false, true
	m.forgetUntagged()
	cores := m.concurrent[:0]
	for rest := m.started; rest != 0; rest &= rest - 1 {
		c := m.Cores[bits.TrailingZeros64(rest)]
		c.fresh, cores = false, append(cores, c)
		c.put64(c.Control+CoreDeadline, c.Cycles()+timeSlice)
	}
	m.concurrent = cores
	executor.RunAll(cores, func(c *Core) { c.guarded(c.finish) })
	m.concurrent = cores[:0]
	var fault *Fault
	for _, c := range cores {
		if c.withheld != nil && fault == nil {
			m.Findings.Merge(&c.withheld.findings)
			fault = c.withheld.fault
		}
		c.withheld = nil
	}
	if clear(m.concurrentRepeats); fault != nil {
		m.Job.Fault, m.stopped = fault, true
	}
}

func (c *Core) isConcurrent() bool { return len(c.concurrent) > 0 }

func (c *Core) withhold() *withheld {
	if c.withheld == nil {
		c.withheld = new(withheld)
	}
	return c.withheld
}

// HostConcurrently is Host for a core that nothing can block. It returns false
// if the core has faulted, and must not go on.
func (c *Core) HostConcurrently(site uint32) bool {
	if c.Host(site) {
		c.put64(c.Control+CoreDeadline, c.Cycles()+timeSlice)
	}
	return c.withheld == nil || c.withheld.fault == nil
}
