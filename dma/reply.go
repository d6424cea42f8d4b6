package dma

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"swsim/cpe"
	"swsim/internal/memory"
	"swsim/ldm"
)

// Library returns the hooks through which transfers watch the program.
func Library() cpe.Library {
	return cpe.Library{PerGroup: true, Start: flagStaticBuffers,
		Checkpoint: checkpoint, BeforeBarrier: beforeBarrier, AfterBarrier: afterBarrier,
		Flagged: flagged, InFlight: inTheWay, Returned: returned, Idle: idle, Finding: blameExcess}
}

// isKnownTo reports whether c is ordered after some CPE's sight of the end of t.
func (t *Transfer) isKnownTo(c *cpe.Core) bool {
	if !t.seen {
		return false
	}
	for i := range t.Ends {
		if e := &t.Ends[i]; e.seenAt != 0 && c.Group.Race.Knows(c.Thread, c.Group.Cores[e.CPE].Number, e.seenAt) {
			return true
		}
	}
	return false
}

// see tells c that the transfer of one of its ends is over, and raises the reply word.
func (g *engine) see(c *cpe.Core, e *End) {
	g.learn(c, e)
	if e.canRaise(c) {
		raise(c, e.Reply)
	}
	g.dropReply(c, e)
	l, t := &g.lanes[c.ID], e.Transfer
	last := len(l.queue) - 1
	for i := slices.Index(l.queue, e); i < last; i++ { // a queue is mostly too short for copy to pay
		l.queue[i] = l.queue[i+1]
	}
	l.queue = l.queue[:last]
	if len(t.Ends) > 1 {
		l.shared--
	}
	t.queued--
	if t.queued == 0 {
		g.recycle(t)
	}
}

func raise(c *cpe.Core, reply memory.Pointer) {
	word := c.Raw(reply, replySize)
	binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)+1)
}

// canRaise reports whether e has a reply word that holds a count. The flag is
// gone if a new stack frame has taken the word's place.
func (e *End) canRaise(c *cpe.Core) bool {
	return !e.Reply.IsNull() && ldm.Flags(c.Pad.Shadow(e.Reply, 1)[0])&(ldm.Reply|ldm.Unset) == ldm.Reply
}

// learn is the part of see that concerns the data.
func (g *engine) learn(c *cpe.Core, e *End) {
	if e.seenAt != 0 {
		return
	}
	t := e.Transfer
	g.renew(c, t)
	g.move(c.Group, t)
	g.unguard(c, e)
	c.Thread.Acquire(t.stamp)
	t.waitFor(c)
	e.seenAt = c.Thread.Now()
	t.seen = true
	if t.counted && t.Issuer == c.ID {
		t.counted = false
		c.InFlight--
	}
}

// unguard takes the flag off a buffer, except where other ends need it.
func (g *engine) unguard(owner *cpe.Core, e *End) {
	if !e.guarded {
		return
	}
	e.guarded = false
	owner.Pad.ChangeFlags(e.Buffer, e.Size, e.flag(), 0)
	for _, other := range g.lanes[owner.ID].queue {
		if other.Incoming == e.Incoming && other.forbids(e.Buffer, e.Size, true) {
			owner.Pad.ChangeFlags(other.Buffer, other.Size, 0, other.flag())
		}
	}
}

// dropReply detaches an end from its reply word.
func (g *engine) dropReply(owner *cpe.Core, e *End) {
	reply := e.Reply
	e.Reply = 0
	if !reply.IsNull() && g.next(owner, reply, replySize) == nil {
		owner.Pad.ChangeFlags(reply, replySize, ldm.Reply, 0)
	}
}

// next returns the end that will raise a reply word next, or nil.
func (g *engine) next(c *cpe.Core, word memory.Pointer, size int64) (optional *End) {
	for _, e := range g.lanes[c.ID].queue {
		switch {
		case e.Reply.IsNull() || !overlap(e.Reply, replySize, word, size):
		case !e.optional:
			return e
		case optional == nil:
			optional = e
		}
	}
	return optional
}

// retire ends the transfers that c knows from other CPEs to be over.
func (g *engine) retire(c *cpe.Core) {
	if g.lanes[c.ID].shared > 0 {
		g.retireShared(c)
	}
}

func (g *engine) retireShared(c *cpe.Core) {
	for i := 0; i < len(g.lanes[c.ID].queue); i++ {
		switch e := g.lanes[c.ID].queue[i]; {
		case !e.Transfer.isKnownTo(c):
		case e.optional && e.canRaise(c):
			g.learn(c, e)
		default:
			g.see(c, e)
			i--
		}
	}
}

// beforeBarrier records again the transfers that stay in flight across a barrier.
func beforeBarrier(group *cpe.Group, cpes uint64) {
	g := engineOf(group)
	for ; cpes != 0; cpes &= cpes - 1 {
		id := bits.TrailingZeros64(cpes)
		for _, e := range g.lanes[id].queue {
			g.renew(group.Cores[id], e.Transfer)
		}
	}
}

// afterBarrier ends the transfers that the barrier has shown to be over.
func afterBarrier(group *cpe.Group, cpes uint64) {
	g := engineOf(group)
	for ; cpes != 0; cpes &= cpes - 1 {
		g.retire(group.Cores[bits.TrailingZeros64(cpes)])
	}
}

// Fence ends all transfers that c has started.
func Fence(c *cpe.Core) {
	g := engineOf(c.Group)
	for i := 0; i < len(g.lanes[c.ID].queue); i++ {
		if e := g.lanes[c.ID].queue[i]; e.Transfer.Issuer == c.ID {
			g.see(c, e)
			i--
		}
	}
}

// FinishCopy ends the latest transfer between LDMs that c has started.
func FinishCopy(c *cpe.Core) {
	g := engineOf(c.Group)
	for _, e := range slices.Backward(g.lanes[c.ID].queue) {
		if t := e.Transfer; t.Issuer == c.ID && t.Remote {
			g.see(c, e)
			g.retire(c)
			return
		}
	}
}

// Await blocks c until a reply word has reached count, or with exact set until
// it equals count. It reports whether the wait is over.
func Await(c *cpe.Core, reply memory.Pointer, count int64, exact bool) bool {
	g := engineOf(c.Group)
	ExamineReply(c, reply)
	if g.room(c, reply, replySize, false) < replySize {
		return true
	}
	if origin := c.OriginAt(reply, replySize); origin != 0 {
		c.UseUnset(origin, "the wait for a reply")
		for e := g.next(c, reply, replySize); e != nil; e = g.next(c, reply, replySize) {
			g.see(c, e)
		}
		return true
	}
	for {
		g.retire(c)
		value := int64(int32(binary.LittleEndian.Uint32(c.Raw(reply, replySize))))
		if value == count || value > count && !exact {
			return true
		}
		if e := g.next(c, reply, replySize); e != nil {
			g.see(c, e)
			c.Progress()
			continue
		}
		wait := cpe.Wait{What: "for a reply"}
		if c.Diagnosing() {
			wait.What = fmt.Sprintf("for %s to reach %d, but it is %d and no transfer will raise it", nameAt(c, reply), count, value)
		}
		c.Block(wait)
		return false
	}
}

// flagged handles the program's access to a buffer or a reply word in flight.
func flagged(c *cpe.Core, a *cpe.Access, flags ldm.Flags) {
	if flags&ldm.Unfetched != 0 {
		noteUnfilled(c, a)
	}
	if flags&(ldm.Incoming|ldm.Outgoing|ldm.Reply) == 0 {
		return
	}
	g := engineOf(c.Group)
	g.retire(c)
	if flags&(ldm.Incoming|ldm.Outgoing) != 0 {
		for _, e := range g.lanes[c.ID].queue {
			switch {
			case !e.forbids(a.Ptr, a.Size, a.Write):
			case isPoll(a) && a.Ptr.Addr()+a.Size == e.Buffer.Addr()+e.Size:
				g.see(c, e) // a wait for the last word does as well as one on the reply word
			case isPoll(a):
				g.move(c.Group, e.Transfer)
				c.Pad.ChangeFlags(a.Ptr, a.Size, ldm.Incoming, 0) // only this word is known to have come
			default:
				g.reportBuffer(c, e, a)
				g.excuse(c, e.Transfer)
				g.unguard(c, e)
			}
		}
	}
	switch {
	case flags&ldm.Reply == 0:
	case a.Write:
		g.overwrite(c, a)
	default:
		// Making the program's next loads at once spares their calls of the host.
		for e := g.next(c, a.Ptr, a.Size); e != nil; {
			e = g.poll(c, a, e)
			if e == nil || len(e.Transfer.Ends) > 1 || !wouldRepeat(c, a) {
				break
			}
		}
	}
}

// isPoll reports whether a is a loop's wait for the data of a transfer to arrive.
func isPoll(a *cpe.Access) bool {
	return a.Site.Polls && a.Site.Ref != nil && a.Site.Ref.Volatile && !a.Write
}

// maxPolls is how many loads of a reply word from different places count as a wait.
const maxPolls = 3

// poll handles a load of the reply word that e will raise, and returns the end that
// then will. The first load changes nothing, so a wait that a stale value satisfies
// leaves the transfer in flight.
func (g *engine) poll(c *cpe.Core, a *cpe.Access, e *End) *End {
	c.Progress()
	e.polls++
	if e.poller != a.Site.ID && e.polls < maxPolls {
		e.poller = a.Site.ID
		return e
	}
	if ref := a.Site.Ref; a.Site.Polls && ref != nil && !ref.Volatile {
		g.noteNotVolatile(c, a)
	}
	g.see(c, e)
	g.retire(c)
	e = g.next(c, a.Ptr, a.Size)
	if e != nil && !e.optional {
		e.poller = a.Site.ID
	}
	return e
}

// wouldRepeat reports whether the program would only load a reply word again.
func wouldRepeat(c *cpe.Core, a *cpe.Access) bool {
	if a.Awaited <= 0 {
		return false
	}
	word := c.Raw(a.Ptr, a.Size)
	count := int64(int32(binary.LittleEndian.Uint32(word)))
	if a.Size == 8 {
		count = int64(binary.LittleEndian.Uint64(word))
	}
	return count >= 0 && count < a.Awaited
}

// overwrite handles a store to a reply word.
func (g *engine) overwrite(c *cpe.Core, a *cpe.Access) {
	for i := 0; i < len(g.lanes[c.ID].queue); i++ {
		switch e := g.lanes[c.ID].queue[i]; {
		case e.Reply.IsNull() || !overlap(e.Reply, replySize, a.Ptr, a.Size):
		case e.optional && e.seenAt == 0:
			// The store may precede the broadcast on the hardware, and a wait follow.
		case e.optional || e.Transfer.faulted:
			g.see(c, e)
			i--
		default:
			g.reportReply(c, e, a)
			g.excuse(c, e.Transfer)
			g.unguard(c, e)
		}
	}
}

// inTheWay reports a direct access to main memory that one of c's own transfers uses.
func inTheWay(c *cpe.Core, a *cpe.Access) bool {
	g := engineOf(c.Group)
	for _, e := range g.lanes[c.ID].queue {
		t := e.Transfer
		if t.Issuer != c.ID || t.object != a.Object || t.faulted || t.Op == Get && !a.Write || !t.reaches(a.Ptr, a.Size) || t.isKnownTo(c) {
			continue
		}
		if !a.IsRange {
			g.reportMemory(c, t, a)
			g.excuse(c, t)
		}
		return true
	}
	return false
}

// returned ends what a kernel leaves in flight.
func returned(c *cpe.Core) {
	g := engineOf(c.Group)
	if len(g.lanes[c.ID].queue) == 0 {
		return
	}
	g.retire(c)
	for _, e := range g.lanes[c.ID].queue {
		if t := e.Transfer; len(t.Ends) == 1 && !t.faulted {
			g.reportUnawaited(c, t)
		}
	}
	Drain(c)
}

// Drain ends every transfer that involves a CPE which has returned.
func Drain(c *cpe.Core) {
	g := engineOf(c.Group)
	for len(g.lanes[c.ID].queue) > 0 {
		e := g.lanes[c.ID].queue[0]
		t := e.Transfer
		if e.optional {
			g.dropReply(c, e)
		}
		g.see(c, e)
		if len(t.Ends) > 1 {
			e.seenAt = 0 // it has not waited, so it cannot vouch for the transfer
		}
	}
}

// idle lets puts arrive that no one has waited for, since a core may be polling their data.
func idle(group *cpe.Group) (changed bool) {
	g := engineOf(group)
	for i := range g.lanes {
		for _, e := range g.lanes[i].queue {
			if t := e.Transfer; t.Op == Put && !t.Moved {
				g.move(group, t)
				changed = true
			}
		}
	}
	return changed || g.retryStalled()
}
