package dma

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"swsim/internal/machine"
)

// Library returns the hooks through which transfers watch the program.
func Library() machine.Library {
	return machine.Library{Start: func(m *machine.Machine) { engineOf(m) }, Checkpoint: checkpoint, Flagged: flagged, InFlight: inTheWay, Returned: returned, Idle: idle, Finding: blameExcess}
}

// isKnownTo reports whether c is ordered after some CPE's sight of the end of t.
func (t *Transfer) isKnownTo(c *machine.Core) bool {
	if !t.seen {
		return false
	}
	for i := range t.Ends {
		if e := &t.Ends[i]; e.seenAt != 0 && c.Race.Knows(c.Thread, e.CPE, e.seenAt) {
			return true
		}
	}
	return false
}

// see tells c that the transfer of one of its ends is over, and raises the reply word.
func (g *engine) see(c *machine.Core, e *End) {
	g.learn(c, e)
	if e.canRaise(c) {
		word := c.Raw(e.Reply, replySize)
		binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)+1)
	}
	g.dropReply(c, e)
	l, t := &g.lanes[c.ID], e.Transfer
	last := len(l.queue) - 1
	for i := slices.Index(l.queue, e); i < last; i++ { // a queue is mostly too short for copy to pay
		l.queue[i] = l.queue[i+1]
	}
	if l.queue = l.queue[:last]; len(t.Ends) > 1 {
		l.shared--
	}
	if t.queued--; t.queued == 0 {
		g.recycle(t)
	}
}

// canRaise reports whether e has a reply word that holds a count. The flag is
// gone if a new stack frame has taken the word's place.
func (e *End) canRaise(c *machine.Core) bool {
	return !e.Reply.IsNull() && machine.Flags(c.Shadow(e.Reply, 1)[0])&(machine.Reply|machine.Unset) == machine.Reply
}

// learn is the part of see that concerns the data.
func (g *engine) learn(c *machine.Core, e *End) {
	if e.seenAt != 0 {
		return
	}
	t := e.Transfer
	g.renew(c, t)
	g.move(c.Machine, t)
	g.unguard(c, e)
	c.Thread.Acquire(t.stamp)
	t.waitFor(c)
	e.seenAt, t.seen = c.Thread.Now(), true
	if t.counted && t.Issuer == c.ID {
		t.counted = false
		c.InFlight--
	}
}

// unguard takes the flag off a buffer, except where other ends need it.
func (g *engine) unguard(owner *machine.Core, e *End) {
	if !e.guarded {
		return
	}
	e.guarded = false
	owner.ChangeFlags(e.Buffer, e.Size, e.flag(), 0)
	for _, other := range g.lanes[owner.ID].queue {
		if other.Incoming == e.Incoming && other.forbids(e.Buffer, e.Size, true) {
			owner.ChangeFlags(other.Buffer, other.Size, 0, other.flag())
		}
	}
}

// dropReply detaches an end from its reply word.
func (g *engine) dropReply(owner *machine.Core, e *End) {
	reply := e.Reply
	if e.Reply = 0; !reply.IsNull() && g.next(owner, reply, replySize) == nil {
		owner.ChangeFlags(reply, replySize, machine.Reply, 0)
	}
}

// next returns the end that will raise a reply word next, or nil.
func (g *engine) next(c *machine.Core, word machine.Pointer, size int64) (optional *End) {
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

// settle ends the transfers that c knows from other CPEs to be over.
func (g *engine) settle(c *machine.Core) {
	if g.lanes[c.ID].shared > 0 {
		g.settleShared(c)
	}
}

func (g *engine) settleShared(c *machine.Core) {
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

// Meet is Machine.Meet for CPEs that may have transfers in flight.
func Meet(m *machine.Machine, cpes uint64) {
	g := engineOf(m)
	var busy uint64
	for rest := cpes; rest != 0; rest &= rest - 1 {
		c := m.Cores[bits.TrailingZeros64(rest)]
		for _, e := range g.lanes[c.ID].queue {
			g.renew(c, e.Transfer)
			busy |= c.Mask()
		}
	}
	m.Meet(cpes)
	for ; busy != 0; busy &= busy - 1 {
		g.settle(m.Cores[bits.TrailingZeros64(busy)])
	}
}

// Fence ends all transfers that c has started.
func Fence(c *machine.Core) {
	g := engineOf(c.Machine)
	for i := 0; i < len(g.lanes[c.ID].queue); i++ {
		if e := g.lanes[c.ID].queue[i]; e.Transfer.Issuer == c.ID {
			g.see(c, e)
			i--
		}
	}
}

// FinishCopy ends the latest transfer between LDMs that c has started.
func FinishCopy(c *machine.Core) {
	g := engineOf(c.Machine)
	for _, e := range slices.Backward(g.lanes[c.ID].queue) {
		if t := e.Transfer; t.Issuer == c.ID && t.Remote {
			g.see(c, e)
			g.settle(c)
			return
		}
	}
}

// Await blocks c until a reply word has reached count, or with exact set until
// it equals count. It reports whether the wait is over.
func Await(c *machine.Core, reply machine.Pointer, count int64, exact bool) bool {
	g := engineOf(c.Machine)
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
		g.settle(c)
		value := int64(int32(binary.LittleEndian.Uint32(c.Raw(reply, replySize))))
		if value == count || value > count && !exact {
			return true
		}
		if e := g.next(c, reply, replySize); e != nil {
			g.see(c, e)
			c.Progress()
			continue
		}
		wait := machine.Wait{What: "for a reply"}
		if c.Diagnosing() {
			wait.What = fmt.Sprintf("for %s to reach %d, but it is %d and no transfer will raise it", nameAt(c, reply), count, value)
		}
		c.Block(wait)
		return false
	}
}

// flagged handles the program's access to a buffer or a reply word in flight.
func flagged(c *machine.Core, a *machine.Access, flags machine.Flags) {
	if flags&(machine.Incoming|machine.Outgoing|machine.Reply) == 0 {
		return
	}
	g := engineOf(c.Machine)
	g.settle(c)
	if flags&(machine.Incoming|machine.Outgoing) != 0 {
		for _, e := range g.lanes[c.ID].queue {
			if e.forbids(a.Ptr, a.Size, a.Write) {
				g.reportBuffer(c, e, a)
				g.excuse(c, e.Transfer)
				g.unguard(c, e)
			}
		}
	}
	switch {
	case flags&machine.Reply == 0:
	case a.Write:
		g.overwrite(c, a)
	default:
		// Making the program's next loads at once spares their calls of the host.
		for e := g.next(c, a.Ptr, a.Size); e != nil; {
			if e = g.poll(c, a, e); e == nil || len(e.Transfer.Ends) > 1 || !wouldRepeat(c, a) {
				break
			}
		}
	}
}

// maxPolls is how many loads of a reply word from different places count as a wait.
const maxPolls = 3

// poll handles a load of the reply word that e will raise, and returns the end that
// then will. The first load changes nothing, so a wait that a stale value satisfies
// leaves the transfer in flight.
func (g *engine) poll(c *machine.Core, a *machine.Access, e *End) *End {
	c.Progress()
	if e.polls++; e.poller != a.Site.ID && e.polls < maxPolls {
		e.poller = a.Site.ID
		return e
	}
	if ref := a.Site.Ref; a.Site.Polls && ref != nil && !ref.Volatile {
		g.noteNotVolatile(c, a)
	}
	g.see(c, e)
	g.settle(c)
	if e = g.next(c, a.Ptr, a.Size); e != nil && !e.optional {
		e.poller = a.Site.ID
	}
	return e
}

// wouldRepeat reports whether the program would only load a reply word again.
func wouldRepeat(c *machine.Core, a *machine.Access) bool {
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
func (g *engine) overwrite(c *machine.Core, a *machine.Access) {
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
func inTheWay(c *machine.Core, a *machine.Access) bool {
	g := engineOf(c.Machine)
	for _, e := range g.lanes[c.ID].queue {
		t := e.Transfer
		if t.Issuer != c.ID || t.object != a.Object || t.faulted || t.Op == Get && !a.Write || !t.reaches(a.Ptr, a.Size) || t.isKnownTo(c) {
			continue
		}
		if !a.Trial {
			g.reportMemory(c, t, a)
			g.excuse(c, t)
		}
		return true
	}
	return false
}

// returned ends what a kernel leaves in flight.
func returned(c *machine.Core) {
	g := engineOf(c.Machine)
	if len(g.lanes[c.ID].queue) == 0 {
		return
	}
	g.settle(c)
	for _, e := range g.lanes[c.ID].queue {
		if t := e.Transfer; len(t.Ends) == 1 && !t.faulted {
			g.reportUnawaited(c, t)
		}
	}
	Drain(c)
}

// Drain ends every transfer that involves a CPE which has returned.
func Drain(c *machine.Core) {
	g := engineOf(c.Machine)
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
func idle(m *machine.Machine) (changed bool) {
	g := engineOf(m)
	for i := range g.lanes {
		for _, e := range g.lanes[i].queue {
			if t := e.Transfer; t.Op == Put && !t.Moved {
				g.move(m, t)
				changed = true
			}
		}
	}
	return changed || g.retryStalled()
}
