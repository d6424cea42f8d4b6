package machine

import (
	"fmt"
	"math"

	"swsim/internal/diag"
	"swsim/ldm"
)

// Host serves one call from generated code. It returns true if the core must
// give up its turn; the call is complete when the core is next resumed.
func (c *Core) Host(id uint32) (suspend bool) {
	defer c.catchStop(&suspend)
	site := c.Image.Sites[id]
	c.Site, c.suspend = site, false
	if c.catchUp(); c.mode != inTurn && !c.isPrivate(site) && c.AwaitTurn() {
		return true
	}
	switch site.Kind {
	case SiteCall:
		c.beginCall(c.functions[id])
	case SiteAccess:
		c.checkAccess(site)
	case SiteRanges:
		c.setArg(0, 0)
		if c.checkRanges(site) {
			c.setArg(0, 1)
		}
	case SiteCopy:
		c.copyPlaced(uint32(c.arg(0)), uint32(c.arg(1)), c.arg(2))
	case SiteTick:
		if c.Yield(); c.Tick != nil {
			c.Exclusive()
			c.Tick(c)
		}
	case SiteSpin:
		c.spin(c.arg(0))
	case SiteStack:
		c.overflowStack(c.arg(0), c.arg(1) != 0)
	case SiteUnset:
		c.UseUnset(OriginID(c.arg(0)), site.What)
	case SiteStoreUnset:
		c.storeUnset(uint32(c.arg(0)), c.arg(1), OriginID(c.arg(2)))
	case SiteNaN:
		c.UseUnset(c.FloatOrigin(math.Float64frombits(uint64(c.arg(0)))), site.What)
		c.UseUnset(c.FloatOrigin(math.Float64frombits(uint64(c.arg(1)))), site.What)
	case SiteDivide:
		c.Trap(diag.Finding{Code: diag.FPException, Message: fmt.Sprintf("%s divides an integer by zero", c.who(c.ID, c.iteration)),
			Fix: "test the divisor first"}, Fault{Kind: DivideFault})
	case SiteZeroStep:
		c.Trap(diag.Finding{Code: diag.Runtime, Message: "the step of the loop is zero"}, Fault{Kind: DivideFault})
	case SiteIndirect:
		c.callIndirect(Pointer(c.get64(c.Control + CoreTarget)))
	}
	if c.mode == early && !c.suspend && len(c.earlyAccesses) >= maxEarlyAccesses {
		c.lead = leadToPause
		return true
	}
	return c.suspend
}

// isPrivate reports whether the call of the host at a site concerns no other core,
// unless it meets something that makes it say so.
func (c *Core) isPrivate(site *Site) bool {
	switch site.Kind {
	case SiteCall:
		return c.privateSites[site.ID]
	case SiteAccess:
		return !site.Polls && !(site.Write && site.Ref.Volatile) || Pointer(c.arg(0)).IsLocal()
	case SiteRanges, SiteCopy, SiteFlush, SiteTick, SiteSpin, SiteStoreUnset, SiteNaN:
		return true
	}
	return false
}

// callCycles is the time that any runtime function takes, so that clocks advance.
const callCycles = 20

func (c *Core) catchStop(suspend *bool) {
	c.release()
	if r := recover(); r == (stop{}) {
		*suspend = true
	} else if r != nil {
		panic(r)
	}
}

// catchUp handles what generated code has noted since it last called the host.
func (c *Core) catchUp() {
	if c.get32(c.Control+CoreLogCursor) != c.logStart {
		c.flushLog()
	}
	if id := c.get32(c.Control + CoreFault); id != 0 {
		c.put32(c.Control+CoreFault, 0)
		c.enterIteration(max(c.iteration, c.get64(c.Control+CoreFaultIteration)))
		c.reportFloat(c.Image.Sites[id])
	}
	c.enterIteration(c.Iteration())
}

func (c *Core) beginCall(f Function) {
	c.function, c.Stage, c.Saved = f, 0, [8]int64{}
	c.Spend(callCycles)
	if c.call(); c.lead == leadToCall {
		c.put64(c.Control+CoreCycles, c.Cycles()-callCycles) // it begins again
	}
}

// call runs or retries the runtime function of the core's site.
func (c *Core) call() {
	c.State, c.fruitless = Ready, false
	c.function(c)
	if c.State == Blocked || c.lead == leadToCall {
		return
	}
	c.busy = c.busy || !c.fruitless
	if c.Stage != returned {
		for i := range c.Site.Results {
			c.setArg(i, 0)
		}
	}
}

func (c *Core) reportFloat(site *Site) {
	if c.strayed != nil {
		return // the zero that stands in for a bad load is the likely cause
	}
	c.once(repeat{site: site.ID}, c.blame(), func() {
		c.Report(diag.Finding{Code: diag.FPException, Severity: diag.Warning, Pos: site.Pos, Routine: site.Func.Display,
			Message: fmt.Sprintf("%s in %s", site.What, c.who(c.ID, c.iteration)),
			Details: []string{"every operand is finite, and the result is not; this stops the job if that exception is enabled, which is not known"},
			Fix:     "guard the operation, or check the values that reach it"})
	})
}

func isLocalPlace(place uint32) bool { return place >= localAreas && place < stackBottom }

// copyPlaced moves bytes between two checked places, with their Unset flags.
func (c *Core) copyPlaced(to, from uint32, size int64) {
	switch sink := c.Control + CoreSink; {
	case to == sink:
	case from == sink:
		clear(c.Memory[to:][:size])
	default:
		copy(c.Memory[to:][:size], c.Memory[from:][:size])
		if isLocalPlace(from) && c.FlagsIn(Pointer(from-c.localBase), size)&Unset != 0 {
			c.copyUnset(to, c.Memory[from+ShadowOffset:][:size])
		}
	}
}

func (c *Core) storeUnset(place uint32, size int64, origin OriginID) {
	switch {
	case isLocalPlace(place):
		c.ChangeFlags(Pointer(place-c.localBase), size, 0, Unset)
		c.lastUnset = origin
	case c.Site.What != "":
		c.UseUnset(origin, c.Site.What)
	default:
		c.LeakUnset()
	}
}

func (c *Core) overflowStack(wanted int64, private bool) {
	name := c.Site.Func.Display
	if c.IsMPE() || private || c.StackInMain || wanted <= c.StackPointer()-c.Pad.HeapEnd() {
		code, limit := diag.Limit, int64(PrivateEnd-PrivateStart)
		if c.IsMPE() {
			limit = c.hostStack()
			if c.HostStack > 0 {
				code = diag.Runtime
			}
		}
		c.Trap(diag.Finding{Code: code,
			Message: fmt.Sprintf("the stack of %s is full when %s needs %d bytes more: the limit is %d MB", c, name, wanted, limit>>20),
			Fix:     "end the recursion, or allocate large arrays on the heap"}, Fault{Kind: Segfault})
	}
	stack := c.Pad.Size - c.StackPointer() + wanted
	total := c.Pad.HeapEnd() + stack
	f := diag.Finding{Code: diag.LDMOverflow,
		Message: fmt.Sprintf("the stack of %s runs into its other data in %s: %d bytes are needed, and LDM has %d", c, name, total, c.Pad.Size),
		Details: []string{fmt.Sprintf("statics %d bytes, heap %d, stack %d", c.Pad.StaticEnd, c.Pad.HeapEnd()-ldm.RoundUp(c.Pad.StaticEnd, ldm.Granule), stack)},
		Fix:     fmt.Sprintf("use %d bytes less; the hardware does not notice this overflow, and overwrites the data", total-c.Pad.Size)}
	share := func(name string, size int64) {
		if size >= total/50 {
			f.Details = append(f.Details, fmt.Sprintf("%s: %d bytes", name, size))
		}
	}
	for _, v := range c.Site.Func.Vars {
		if size, ok := v.ConstSize(); ok && c.Site.Size != 0 && v.Addr == nil && v.Global == nil && v.Space == 0 {
			share(v.Name, size)
		}
	}
	for o := range c.Objects() {
		if o.Start.IsLDM() {
			share(o.String(), o.Size)
		}
	}
	c.Trap(f, Fault{Kind: Halted})
}

func (c *Core) callIndirect(p Pointer) {
	f := diag.Finding{Code: diag.Runtime, Message: fmt.Sprintf("%s calls %#x, which is not a function", c, p.Addr())}
	if i, ok := c.Image.FuncAt(p); ok {
		if name := c.Image.Funcs[i].Name; c.Image.Runtime[name] {
			c.beginCall(Lookup(c.Libraries, name))
			return
		}
		f.Message = fmt.Sprintf("%s calls %s, which is compiled for the other kind of core", c, c.Image.Funcs[i].Display)
		f.Fix = "neither side can run the other's code: compile the function for this side too"
	}
	c.Trap(f, Fault{Kind: IllegalInstruction, Address: p.Addr()})
}

// RecursionTooDeep ends the job because the host's stack for c has run out.
func (c *Core) RecursionTooDeep() {
	c.guarded(func() {
		c.Trap(diag.Finding{Code: diag.Limit, Message: fmt.Sprintf("the calls of %s nest more than a million deep", c),
			Fix: "look for recursion that does not end"}, Fault{Kind: Segfault})
	})
}

// Abandon ends the job without a finding. No other core may be running.
func (job *Job) Abandon() { job.stopped = true }
