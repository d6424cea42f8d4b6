package dma

import (
	"math/bits"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
	"swsim/ldm"
)

const (
	replySize = 4
	// maxQueued bounds a CPE's queue. Past it the oldest transfer ends unseen.
	maxQueued = 256
)

// A Transfer is a DMA or RMA that has started.
type Transfer struct {
	Issuer int
	Site   *exe.Site
	Op     Op   // Get or Put, as its issuer sees it
	Remote bool // it runs between LDMs, from Ends[0] to the others
	Shape
	Memory memory.Pointer
	Ends   []End
	Ready  int64 // the cycle at which it is over
	Moved  bool  // the data has arrived, though not every CPE may know

	object   *memory.Object // in main memory; nil if there is none to use
	inside   bool           // all of it lies in that
	piece    int64          // see Descriptor.spread
	stamp    race.Stamp     // what the issuer had done, if other CPEs take part
	recorded uint64         // the issuer's tick in the records for races, or 0 to leave them
	queued   int            // of its ends
	seen     bool           // some end has a seenAt
	counted  bool           // in the issuer's InFlight
	faulted  bool           // a finding covers it
}

// An End is the part that one CPE has in a transfer.
type End struct {
	Transfer *Transfer
	CPE      int
	Buffer   memory.Pointer
	Size     int64
	Incoming bool
	Reply    memory.Pointer // null for none

	// optional marks a receiver's reply in a broadcast of the SW26010. Whether it
	// rises is not known, so it does only for a program that waits for it.
	optional bool
	guarded  bool   // the buffer has its flag
	seenAt   uint64 // the CPE's tick when it learnt that the transfer is over
	poller   uint32 // the site that last loaded the reply word
	polls    int
}

// engine is the state of a core group's transfers.
type engine struct {
	lanes      [cpe.CPEs]lane
	idlePolls  int
	reported   map[repeat]bool
	untouched  []*memory.Object // the static buffers that still have the flag Clean
	joins      int
	staging    []byte
	collective collective
}

// A lane is the part of the engine that serves one CPE. While no other CPE has a
// part in its transfers, it can be used beside the other lanes.
type lane struct {
	queue      []*End // oldest first
	shared     int    // the ends in queue whose transfers have others
	busyUntil  int64
	watch      watch
	forecasts  [16]forecast
	prefetched uint32
	prices     [Get + 1]price // by Op
	unfilled   []unfilled     // in this spawn
	usages     []usage
	usageHints [64]int32 // where in usages a site may be, by its number
	spare      []*Transfer
	access     cpe.Access // kept here so that checks allocate nothing
}

var slot = cpe.NewSlot[engine]()

func engineOf(group *cpe.Group) *engine { return slot.Of(&group.Slots) }

// checkpoint relies on no transfer being in flight at a spawn.
func checkpoint(group *cpe.Group) (restore func()) {
	g := engineOf(group)
	var busyUntil [cpe.CPEs]int64
	for i := range g.lanes {
		busyUntil[i] = g.lanes[i].busyUntil
	}
	return func() {
		for i := range g.lanes {
			g.lanes[i].queue = nil
			g.lanes[i].unfilled = nil
			g.lanes[i].busyUntil = busyUntil[i]
		}
	}
}

// InFlight returns the ends that a CPE does not know to be over, oldest first.
// They are valid until a core next runs.
func InFlight(c *cpe.Core) (ends []*End) {
	if c.IsMPE() {
		return nil
	}
	for _, e := range engineOf(c.Group).lanes[c.ID].queue {
		if e.seenAt == 0 {
			ends = append(ends, e)
		}
	}
	return ends
}

// Move makes a PEMode transfer and waits for it. Like Start, it may block c
// instead, if c is only polling; then it returns false.
func Move(c *cpe.Core, op Op, memory, local memory.Pointer, shape Shape) bool {
	d := Descriptor{Op: op, Shape: shape, Memory: memory, Local: local}
	g := engineOf(c.Group)
	if g.stalls(c, &d) {
		return false
	}
	d.examine(c)
	t := g.begin(c, &d, c.Mask(), 0, false)
	g.move(c.Group, t)
	t.waitFor(c)
	g.recycle(t)
	return true
}

// Start examines a descriptor and starts its transfer.
func Start(c *cpe.Core, d *Descriptor) {
	if d.Op == Barrier {
		Fence(c)
		return
	}
	g := engineOf(c.Group)
	if g.stalls(c, d) {
		return
	}
	cpes, piece := d.examine(c)
	if g.isAwaitedAtOnce(c, d) {
		g.moveAwaited(c, d)
		return
	}
	g.launch(c, g.begin(c, d, cpes, piece, true))
}

// StartBroadcast starts a PEMode get that reaches a set of CPEs, and raises the
// reply word of each.
func StartBroadcast(c *cpe.Core, d *Descriptor, cpes uint64) {
	g := engineOf(c.Group)
	d.examine(c)
	g.launch(c, g.begin(c, d, cpes, 0, true))
}

// begin makes and checks the transfer of an examined descriptor.
func (g *engine) begin(c *cpe.Core, d *Descriptor, cpes uint64, piece int64, async bool) *Transfer {
	t := g.newTransfer(c, d.Op, d.Shape)
	t.Memory, t.object, t.piece = d.Memory, c.ObjectOf(d.Memory), piece
	lo, hi := t.span()
	t.inside = t.object != nil && t.object.Contains(t.Memory.Add(lo), hi-lo)
	room := g.room(c, d.Local, share(d.Size, piece, 0), d.Op == Get)
	reply := g.usableReply(c, d.Reply)
	for rest := cpes | c.Mask(); rest != 0; rest &= rest - 1 {
		id := bits.TrailingZeros64(rest)
		t.Ends = append(t.Ends, End{})
		e := &t.Ends[len(t.Ends)-1]
		e.Transfer = t
		e.CPE = id
		e.Buffer = d.Local
		e.Incoming = d.Op == Get
		e.Size = min(room, share(d.Size, piece, id%cpe.Side)) * int64(cpes>>id&1)
		e.Reply = reply
		e.optional = id != c.ID && !c.Job.Config.Chip.Pro
	}
	g.claimBuffers(c, t, async)
	g.schedule(c, t, g.lanes[c.ID].prices[t.Op].of(c, t.Shape, cpes))
	g.claimMemory(c, t)
	g.lanes[c.ID].prefetch(c, t, async)
	g.lanes[c.ID].noteLength(c, t, d.Local)
	return t
}

// A Copy is a transfer between LDMs. Every address is written as the issuer's own.
type Copy struct {
	Op          Op     // Put sends Local to Remote in each of CPEs; Get fetches it from the only one
	CPEs        uint64 // which may include the issuer
	Size        int64
	Local       memory.Pointer
	Remote      memory.Pointer
	LocalReply  memory.Pointer // null for none
	RemoteReply memory.Pointer
}

// StartCopy examines and starts a transfer between LDMs.
func StartCopy(c *cpe.Core, r *Copy) {
	d := Descriptor{Op: r.Op, Shape: Shape{Size: r.Size}, Local: r.Local, Reply: r.LocalReply}
	d.examineBuffer(c, r.Local, r.Size)
	d.examineBuffer(c, r.Remote, r.Size)
	d.examineReply(c, r.LocalReply)
	d.examineReply(c, r.RemoteReply)

	g := engineOf(c.Group)
	t := g.newTransfer(c, r.Op, d.Shape)
	t.Remote = true
	local := End{Transfer: t, CPE: c.ID, Buffer: r.Local, Incoming: r.Op == Get, Reply: g.usableReply(c, r.LocalReply)}
	local.Size = g.room(c, r.Local, r.Size, local.Incoming)
	if r.Op == Put {
		t.Ends = append(t.Ends, local)
	}
	for rest := r.CPEs; rest != 0; rest &= rest - 1 {
		e := End{Transfer: t, CPE: bits.TrailingZeros64(rest), Buffer: r.Remote, Incoming: r.Op == Put, Reply: r.RemoteReply}
		if e.CPE != c.ID || r.Remote.Addr() != r.Local.Addr() { // a copy onto itself changes nothing
			e.Size = g.remoteRoom(c, c.Group.Cores[e.CPE], r.Remote, r.Size, e.Incoming)
		}
		t.Ends = append(t.Ends, e)
	}
	if r.Op == Get {
		t.Ends = append(t.Ends, local)
	}
	g.claimBuffers(c, t, true)
	g.lanes[c.ID].noteLength(c, t, r.Local)
	g.schedule(c, t, cost{busy: RemoteCycles(r.Size)})
	g.launch(c, t)
}

func (g *engine) newTransfer(c *cpe.Core, op Op, shape Shape) *Transfer {
	l := &g.lanes[c.ID]
	if len(l.spare) == 0 {
		l.spare = append(l.spare, new(Transfer))
	}
	t := l.spare[len(l.spare)-1]
	l.spare = l.spare[:len(l.spare)-1]
	// Field by field, for the reason that Access.Reset gives.
	ends := t.Ends[:0]
	*t = Transfer{}
	t.Issuer, t.Site, t.Op, t.Ends = c.ID, c.UserSite(), op, ends
	t.Size = shape.Size
	t.Block = shape.Block
	t.Stride = shape.Stride
	return t
}

func (g *engine) recycle(t *Transfer) {
	l := &g.lanes[t.Issuer]
	l.spare = append(l.spare, t)
}

// launch puts the ends of a checked transfer in their queues.
func (g *engine) launch(c *cpe.Core, t *Transfer) {
	t.queued = len(t.Ends)
	t.counted = !t.Remote
	if t.counted {
		c.InFlight++
	}
	for i := range t.Ends {
		e := &t.Ends[i]
		owner, l := c.Group.Cores[e.CPE], &g.lanes[e.CPE]
		if len(l.queue) == maxQueued {
			if l.queue[0].optional {
				g.dropReply(owner, l.queue[0])
			}
			g.see(owner, l.queue[0])
		}
		l.queue = append(l.queue, e)
		if len(t.Ends) > 1 {
			l.shared++
		}
		if !e.Reply.IsNull() {
			owner.Pad.ChangeFlags(e.Reply, replySize, 0, ldm.Reply)
		}
	}
	if len(t.Ends) > 1 {
		t.stamp = c.Thread.Release()
		// The others get to enter the function whose stack receives the data, and to
		// make the accesses that would race with it.
		c.Yield()
	}
}
