package machine

import (
	"fmt"
	"math"

	"swsim/internal/diag"
)

// Host serves one call from generated code. It returns true if the core must
// give up its turn; the call is complete when the core is next resumed.
func (c *Core) Host(id uint32) (suspend bool) {
	defer c.catchStop(&suspend)
	site := c.Image.Sites[id]
	c.Site, c.suspend = site, false
	c.Ahead.Drip(&c.Memory[0])
	c.catchUp()
	if site.Kind != SiteRanges && site.Kind != SiteGather && site.Kind != SiteFlush {
		c.forgetReadable()
	}
	if c.schedule != Serial && !c.isPrivate(site) {
		if !c.lists() || c.scopes[id] != Meeting {
			c.Serialize()
		} else if !c.atBarrier {
			c.atBarrier = true
			return true // runRounds repeats the call when no other core is running
		}
		c.atBarrier = false
	}
	switch site.Kind {
	case SiteCall:
		c.endDoubts()
		c.beginCall(c.functions[id])
	case SiteAccess:
		c.checkAccess(site)
	case SiteRanges:
		c.answer(c.checkRanges(site))
	case SiteGather:
		c.answer(c.mayGather(Pointer(c.arg(0)), c.Image.Sites[c.arg(1)]))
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
	case SiteSubnormal:
		c.reportSubnormal(math.Float64frombits(uint64(c.arg(0))))
	case SiteDivide:
		c.Trap(diag.Finding{Code: diag.FPException, Message: fmt.Sprintf("%s divides an integer by zero", c.who(c.ID, c.iteration)),
			Fix: "test the divisor first"}, Fault{Kind: DivideFault})
	case SiteZeroStep:
		c.Trap(diag.Finding{Code: diag.Runtime, Message: "the step of the loop is zero"}, Fault{Kind: DivideFault})
	case SiteIndirect:
		c.endDoubts()
		c.callIndirect(c.control.target)
	}
	if len(c.list.entries) >= c.list.limit() {
		c.shortenList()
	}
	c.Ahead.Drip(&c.Memory[0])
	return c.suspend
}

// answer gives generated code a truth value.
func (c *Core) answer(yes bool) {
	if c.setArg(0, 0); yes {
		c.setArg(0, 1)
	}
}

// isPrivate reports whether the call of the host at a site concerns no other core,
// unless it meets something that makes it say so.
func (c *Core) isPrivate(site *Site) bool {
	switch site.Kind {
	case SiteCall:
		return c.scopes[site.ID] == Private
	case SiteAccess:
		return !site.Polls && !(site.Write && site.Ref.Volatile) || Pointer(c.arg(0)).IsLocal()
	case SiteRanges, SiteGather, SiteCopy, SiteFlush, SiteTick, SiteSpin, SiteStoreUnset, SiteNaN:
		return true
	}
	return false
}

// CallCycles is the time that any runtime function takes, so that clocks advance.
const CallCycles = 20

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
	if c.control.logCursor != c.logStart {
		c.flushLog()
	}
	if id := c.control.fault; id != 0 {
		c.control.fault = 0
		c.enterIteration(max(c.iteration, c.control.faultIteration))
		c.reportFloat(c.Image.Sites[id])
	}
	c.enterIteration(c.Iteration())
}

func (c *Core) beginCall(f Function) {
	c.function, c.Stage, c.Saved = f, 0, [8]int64{}
	c.Spend(CallCycles)
	c.call()
}

// call runs or retries the runtime function of the core's site.
func (c *Core) call() {
	c.State, c.fruitless = Ready, false
	c.function(c)
	if c.State == Blocked {
		return
	}
	c.busy = c.busy || !c.fruitless
	if c.Stage != returned {
		for i := range c.Site.Results {
			c.setArg(i, 0)
		}
	}
}

func isLocalPlace(place uint32) bool { return place >= localAreas && place < stackBottom }

// copyPlaced moves bytes between two checked places, with their Unset flags.
func (c *Core) copyPlaced(to, from uint32, size int64) {
	switch sink := c.sink(); {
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
	if c.Site.Integer && size >= 4 { // the word must go on naming its origin
		c.fillUnset(place, size, origin)
	}
	switch {
	case isLocalPlace(place):
		c.ChangeFlags(Pointer(place-c.localBase), size, 0, Unset)
		if c.lastUnset = origin; c.Site.Hoisted {
			c.addDoubt(place, size, origin)
		}
	case c.Site.What != "":
		c.UseUnset(origin, c.Site.What)
	default:
		c.LeakUnset()
	}
}

// Abandon ends the job without a finding. No other core may be running.
func (job *Job) Abandon() { job.stopped = true }
