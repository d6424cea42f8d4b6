package cpe

import (
	"fmt"
	"math"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/memory"
	"swsim/internal/rt/catalog"
	"swsim/ldm"
)

// Host serves one call from generated code. It returns true if the core must
// give up its turn; the call is complete when the core is next resumed.
func (c *Core) Host(id uint32) (suspend bool) {
	defer c.catchStop(&suspend)
	site := c.Job.Image.Sites[id]
	if site.Kind == exe.SiteIdentify { // it may come anywhere, so it must leave no trace
		c.setArg(0, int64(c.identifyLoaded(memory.Pointer(c.arg(0)))))
		return false
	}
	if site.Kind == exe.SiteGuess { // likewise
		c.setArg(0, int64(c.guess(site, memory.Pointer(c.arg(0)))))
		return false
	}
	c.Site = site
	c.suspend = false
	c.Ahead.Step(&c.Memory.Bytes[0])
	c.catchUp()
	if site.Kind != exe.SiteRanges && site.Kind != exe.SiteGather && site.Kind != exe.SiteFlush {
		c.forgetReadable()
	}
	isPrivate := c.isPrivate(site)
	if !isPrivate {
		c.control.changes++
	}
	if c.parallel.schedule != Serial && !isPrivate {
		if !c.lists() || c.Job.scopes[id] != catalog.Meeting {
			c.Serialize()
		} else if !c.parallel.atBarrier {
			c.parallel.atBarrier = true
			return true // runRounds repeats the call when no other core is running
		}
		c.parallel.atBarrier = false
	}
	switch site.Kind {
	case exe.SiteCall:
		c.Pad.EndNest()
		c.beginCall(c.Job.functions[id])
	case exe.SiteAccess:
		c.checkAccess(site)
	case exe.SiteRanges:
		c.answer(c.checkRanges(site))
	case exe.SiteGather:
		c.answer(c.mayGather(memory.Pointer(c.arg(0)), c.Job.Image.Sites[c.arg(1)]))
	case exe.SiteCopy:
		c.copyPlaced(uint32(c.arg(0)), uint32(c.arg(1)), c.arg(2))
	case exe.SiteTick:
		c.Yield()
		if c.Job.Config.Tick != nil {
			c.Exclusive()
			c.Job.Config.Tick(c)
		}
	case exe.SiteSpin:
		c.spin(c.arg(0))
	case exe.SiteStack:
		c.overflowStack(c.arg(0), c.arg(1) != 0)
	case exe.SiteUnset:
		c.UseUnset(memory.OriginID(c.arg(0)), site.What)
	case exe.SiteStoreUnset:
		c.storeUnset(uint32(c.arg(0)), c.arg(1), memory.OriginID(c.arg(2)))
	case exe.SiteNaN:
		c.UseUnset(c.FloatOrigin(math.Float64frombits(uint64(c.arg(0)))), site.What)
		c.UseUnset(c.FloatOrigin(math.Float64frombits(uint64(c.arg(1)))), site.What)
	case exe.SiteSubnormal:
		c.reportSubnormal(math.Float64frombits(uint64(c.arg(0))))
	case exe.SiteDivide:
		c.Trap(diag.Finding{Code: diag.FPException, Message: fmt.Sprintf("%s divides an integer by zero", c.who(c.checks.iteration)),
			Fix: "test the divisor first"}, Fault{Kind: DivideFault})
	case exe.SiteZeroStep:
		c.Trap(diag.Finding{Code: diag.Runtime, Message: "the step of the loop is zero"}, Fault{Kind: DivideFault})
	case exe.SiteIndirect:
		c.Pad.EndNest()
		c.callIndirect(c.control.target)
	}
	if len(c.parallel.list.entries) >= c.parallel.list.limit() {
		c.shortenList()
	}
	c.Ahead.Step(&c.Memory.Bytes[0])
	return c.suspend
}

// answer gives generated code a truth value.
func (c *Core) answer(yes bool) {
	c.setArg(0, 0)
	if yes {
		c.setArg(0, 1)
	}
}

// isPrivate reports whether the call of the host at a site concerns no other core,
// unless it meets something that makes it say so.
func (c *Core) isPrivate(site *exe.Site) bool {
	switch site.Kind {
	case exe.SiteCall:
		return c.Job.scopes[site.ID] == catalog.Private
	case exe.SiteAccess:
		return !site.Polls && !(site.Write && site.Ref.Volatile) || memory.Pointer(c.arg(0)).IsLocal()
	case exe.SiteRanges, exe.SiteGather, exe.SiteCopy, exe.SiteFlush, exe.SiteTick, exe.SiteSpin, exe.SiteStoreUnset, exe.SiteNaN:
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
	if c.control.logCursor != c.checks.logStart {
		c.flushLog()
	}
	if id := c.control.fault; id != 0 {
		c.control.fault = 0
		c.enterIteration(max(c.checks.iteration, c.control.faultIteration))
		c.reportFloat(c.Job.Image.Sites[id])
	}
	c.enterIteration(c.Iteration())
}

func (c *Core) beginCall(f Function) {
	c.function = f
	c.Stage = 0
	c.Saved = [8]int64{}
	c.Spend(CallCycles)
	if c.hasSetFlag {
		c.Yield()
	}
	c.call()
}

// call runs or retries the runtime function of the core's site.
func (c *Core) call() {
	c.State = Ready
	c.noProgress = false
	c.function(c)
	if c.State == Blocked {
		return
	}
	c.busy = c.busy || !c.noProgress
	if c.Stage != returned {
		for i := range c.Site.Results {
			c.setArg(i, 0)
		}
	}
}

// copyPlaced moves bytes between two checked places, with their Unset flags.
func (c *Core) copyPlaced(to, from uint32, size int64) {
	switch sink := c.sink(); {
	case to == sink:
	case from == sink:
		clear(c.Memory.Bytes[to:][:size])
	default:
		copy(c.Memory.Bytes[to:][:size], c.Memory.Bytes[from:][:size])
		if memory.IsLocalPlace(from) && c.Pad.FlagsIn(c.Pad.PointerTo(from), size)&ldm.Unset != 0 {
			c.copyUnset(to, c.Pad.Shadow(c.Pad.PointerTo(from), size))
		}
		if !c.IsMPE() && memory.IsLocalPlace(to) && !memory.IsLocalPlace(from) {
			c.followCopy(c.Pad.PointerTo(to), memory.SharedSegment+memory.Pointer(from), size)
		}
	}
}

func (c *Core) storeUnset(place uint32, size int64, origin memory.OriginID) {
	if c.Site.Integer && size >= 4 { // the word must go on naming its origin
		memory.FillUnset(c.Memory.Bytes, place, size, origin)
	}
	switch {
	case memory.IsLocalPlace(place) && !c.IsMPE():
		c.Pad.ChangeFlags(c.Pad.PointerTo(place), size, 0, ldm.Unset)
		c.checks.lastUnset = origin
		if c.Site.Hoisted {
			c.Pad.NoteUnsetStore(place, size, origin)
		}
	case place == c.sink():
	case c.isInMain(origin):
		c.storeUnsetInMain(place, size, origin)
	case c.Site.What != "":
		c.UseUnset(origin, c.Site.What)
	default:
		c.Process.LeakUnset()
	}
}
