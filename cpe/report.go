package cpe

import (
	"fmt"
	"slices"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
)

// FaultKind is the exception that the hardware would raise.
type FaultKind uint8

const (
	Halted FaultKind = iota // none: the hardware would hang, or run on with damaged memory
	Segfault
	SDLBFault
	LDMFault
	UnalignedFault
	DivideFault
	IllegalInstruction
	DMAFault
	SyncFault
	RegisterFault
)

// A Fault is what ended a job early.
type Fault struct {
	Kind       FaultKind
	Rank, Core int       // set by Stop
	Number     int       // likewise: of the core in its process
	Site       *exe.Site // likewise: where in the user's source
	Address    int64
	Write      bool
	Transfer   bool      // the access was a DMA's
	Checks     uint16    // of a DMAFault: the bits of the hardware's examination
	Descriptor [3]uint64 // of a DMAFault: the hardware's three check fields
}

// stop unwinds a runtime function to Core.Host.
type stop struct{}

// Stop ends the job, after the caller has reported why. It does not return.
func (c *Core) Stop(fault Fault) {
	c.Serialize()
	fault.Rank = c.Process.Rank
	fault.Core = c.Group.standsFor(c.ID, c.checks.iteration)
	fault.Number = c.Number - c.ID + fault.Core
	fault.Site = c.UserSite()
	c.Job.Fault = &fault
	c.Job.Stopped = true
	panic(stop{})
}

// Crash ends the job because swsim itself has failed in running c.
func (c *Core) Crash(err error) {
	c.Guarded(func() {
		c.Serialize()
		c.Job.Failure = fmt.Errorf("running %s near %s: %w", c, c.Pos(), err)
		c.Job.Stopped = true
	})
}

// Trap reports a finding and ends the job. It does not return.
func (c *Core) Trap(f diag.Finding, fault Fault) {
	c.Report(f)
	c.Stop(fault)
}

// Exit ends this rank with an exit status. It does not return.
func (c *Core) Exit(status int) {
	c.Process.Status = status
	c.State = Idle
	// The real CPEs would have been running all along, so what they do next may
	// race with what the MPE has done.
	if c == c.Process.Main() && c.Process.HasRunningCPEs() && !c.Job.Stopped {
		c.Process.Group.lastRounds = maxLastRounds
	} else {
		c.Process.Exited = true
	}
	panic(stop{})
}

// Abort ends every rank with an exit status. It does not return.
func (c *Core) Abort(status int) {
	c.Job.Stopped = true
	c.Exit(status)
}

// Report records a finding of this core. It fills in the core, rank, routine,
// region and, if missing, the position.
func (c *Core) Report(f diag.Finding) { c.ReportAccess(f, nil) }

// ReportAccess is Report for a finding about an access.
func (c *Core) ReportAccess(f diag.Finding, a *Access) {
	c.Serialize()
	site := c.UserSite()
	if !f.Pos.IsValid() {
		f.Pos = site.Pos
	}
	if site.Func != nil && f.Routine == "" {
		f.Routine = site.Func.Display
	}
	if len(c.Job.Ranks) > 1 {
		f.AddRank(c.Process.Rank)
	}
	f.CPEs |= c.blame()
	f.Groups |= c.groupBit()
	if !f.Region.IsValid() {
		f.Region = c.Group.Region
	}
	c.adviseOnAmpersand(&f)
	for _, lib := range c.Job.Libraries {
		if lib.Finding != nil && !lib.Finding(c, &f, a) {
			return
		}
	}
	f.Sequence = len(c.Job.Findings.Findings) + 1
	c.Job.latest, _ = c.Job.Findings.Add(f)
}

// A repeat identifies a finding before its text is made.
type repeat struct {
	site, other uint32
	rank, core  int
	same        bool
	cached      bool  // it is about the cache
	region      int32 // the line of its directive: a callee may fault in several regions
}

// once calls report the first time that it sees a pair of sites, and after that
// only adds the cores. A faulty loop can fault millions of times.
func (c *Core) once(key repeat, cpes uint64, report func()) {
	key.rank = c.Process.Rank
	key.region = c.Group.Region.Line
	f, seen := c.Job.repeats[key]
	if seen && (f == nil || cpes&^f.CPEs == 0 && c.groupBit()&^f.Groups == 0) {
		return
	}
	c.Serialize()
	f, seen = c.Job.repeats[key] // an earlier core may have got there meanwhile
	switch {
	case !seen:
		c.Job.latest = nil
		report()
		c.Job.repeats[key] = c.Job.latest
	case f != nil:
		f.CPEs |= cpes
		f.Groups |= c.groupBit()
	}
}

// dropOutweighed removes the warning about equal values from a line that also
// has a race on different ones.
func (job *Job) dropOutweighed() {
	all := slices.Clone(job.Findings.Findings)
	job.Findings.Findings = slices.DeleteFunc(job.Findings.Findings, func(w *diag.Finding) bool {
		return w.Code == diag.Race && w.Severity == diag.Warning && slices.ContainsFunc(all, func(e *diag.Finding) bool {
			return e.Code == diag.Race && e.Severity == diag.Error && e.Variable == w.Variable && e.Pos.FileLine() == w.Pos.FileLine()
		})
	})
}
