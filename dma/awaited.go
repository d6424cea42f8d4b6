package dma

import (
	"encoding/binary"

	"swsim/cpe"
	"swsim/ldm"
)

// isAwaitedAtOnce reports whether the program does nothing after starting d but wait for just
// that and the earlier transfers with its reply word.
func (g *engine) isAwaitedAtOnce(c *cpe.Core, d *Descriptor) bool {
	word, count := c.Awaited()
	l := &g.lanes[c.ID]
	if word.Addr() != d.Reply.Addr() || word.IsNull() || d.Mode != PEMode || l.shared > 0 || c.Group.TrackLDM || len(l.queue) == maxQueued {
		return false
	}
	if c.Room(word) < replySize || overlap(word, replySize, d.Local, d.Size) {
		return false
	}
	var expected ldm.Flags
	for _, e := range l.queue {
		if e.Reply.Addr() == word.Addr() {
			expected = ldm.Reply
			count--
		}
	}
	value := binary.LittleEndian.Uint32(c.Raw(word, replySize))
	return count > 0 && int64(int32(value)) == count-1 && c.Pad.FlagsIn(word, replySize) == expected
}

// moveAwaited makes such a transfer, and ends the earlier ones.
func (g *engine) moveAwaited(c *cpe.Core, d *Descriptor) {
	t := g.begin(c, d, c.Mask(), 0, false)
	for e := g.next(c, d.Reply, replySize); e != nil; e = g.next(c, d.Reply, replySize) {
		g.see(c, e)
	}
	g.move(c.Group, t)
	c.Pass(max(0, t.Ready-c.Site.Lead-c.Cycles()), cpe.WaitingForData)
	raise(c, d.Reply)
	c.Progress()
	g.recycle(t)
}
