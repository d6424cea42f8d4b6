package dma

import (
	"math/bits"

	"swsim/internal/machine"
	"swsim/internal/race"
)

const (
	replySize = 4
	// maxQueued bounds a CPE's queue. Past it the oldest transfer ends unseen.
	maxQueued = 256
)

// A Transfer is a DMA or RMA that has started.
type Transfer struct {
	Issuer int
	Site   *machine.Site
	Op     Op   // Get or Put, as its issuer sees it
	Remote bool // it runs between LDMs, from Ends[0] to the others
	Shape
	Memory machine.Pointer
	Ends   []End
	Ready  int64 // the cycle at which it is over
	Moved  bool  // the data has arrived, though not every CPE may know

	object   *machine.Object // in main memory; nil if there is none to use
	piece    int64           // see Descriptor.spread
	stamp    race.Stamp      // what the issuer had done, if other CPEs take part
	recorded uint64          // the issuer's tick in the records for races, or 0 to leave them
	queued   int             // of its ends
	seen     bool            // some end has a seenAt
	counted  bool            // in the issuer's InFlight
	faulted  bool            // a finding covers it
}

// An End is the part that one CPE has in a transfer.
type End struct {
	Transfer *Transfer
	CPE      int
	Buffer   machine.Pointer
	Size     int64
	Incoming bool
	Reply    machine.Pointer // null for none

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
	lanes     [machine.CPEs]lane
	idlePolls int
	reported  map[repeat]bool
	staging   []byte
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
	price      price
	spare      []*Transfer
	access     machine.Access // kept here so that checks allocate nothing
}

var slot = machine.NewSlot[engine]()

func engineOf(m *machine.Machine) *engine { return slot.Of(&m.Slots) }

// engineFor returns the engine, for work on c's transfers.
func engineFor(c *machine.Core) *engine {
	g := engineOf(c.Machine)
	if !c.IsMPE() && g.lanes[c.ID].shared > 0 {
		c.Entangle()
	}
	return g
}

// InFlight returns the ends that a CPE does not know to be over, oldest first.
// They are valid until a core next runs.
func InFlight(c *machine.Core) (ends []*End) {
	if c.IsMPE() {
		return nil
	}
	for _, e := range engineOf(c.Machine).lanes[c.ID].queue {
		if e.seenAt == 0 {
			ends = append(ends, e)
		}
	}
	return ends
}

// Move makes a PEMode transfer and waits for it. Like Start, it may block c
// instead, if c is only polling; then it returns false.
func Move(c *machine.Core, op Op, memory, local machine.Pointer, shape Shape) bool {
	d := Descriptor{Op: op, Shape: shape, Memory: memory, Local: local}
	g := engineFor(c)
	if g.stalls(c, &d) {
		return false
	}
	d.examine(c)
	t := g.begin(c, &d, c.Mask(), 0, false)
	g.move(c.Machine, t)
	t.waitFor(c)
	g.recycle(t)
	return true
}

// Start examines a descriptor and starts its transfer.
func Start(c *machine.Core, d *Descriptor) {
	if d.Op == Barrier {
		Fence(c)
		return
	}
	g := engineFor(c)
	if g.stalls(c, d) {
		return
	}
	d.examine(c)
	cpes, piece := d.spread(c)
	g.launch(c, g.begin(c, d, cpes, piece, true))
}

// StartBroadcast starts a PEMode get that reaches a set of CPEs, and raises the
// reply word of each.
func StartBroadcast(c *machine.Core, d *Descriptor, cpes uint64) {
	g := engineFor(c)
	d.examine(c)
	g.launch(c, g.begin(c, d, cpes, 0, true))
}

// begin makes and checks the transfer of an examined descriptor.
func (g *engine) begin(c *machine.Core, d *Descriptor, cpes uint64, piece int64, async bool) *Transfer {
	t := g.newTransfer(c, d.Op, d.Shape)
	t.Memory, t.object, t.piece = d.Memory, c.ObjectOf(d.Memory), piece
	room := g.room(c, d.Local, share(d.Size, piece, 0), d.Op == Get)
	reply := g.usableReply(c, d.Reply)
	for rest := cpes | c.Mask(); rest != 0; rest &= rest - 1 {
		id := bits.TrailingZeros64(rest)
		t.Ends = append(t.Ends, End{})
		e := &t.Ends[len(t.Ends)-1]
		e.Transfer, e.CPE, e.Buffer, e.Incoming = t, id, d.Local, d.Op == Get
		e.Size = min(room, share(d.Size, piece, id%machine.Side)) * int64(cpes>>id&1)
		e.Reply, e.optional = reply, id != c.ID && !c.Chip.Pro
	}
	g.claimBuffers(c, t, async)
	// One CPE moves the data of all that a transfer serves.
	g.schedule(c, t, g.lanes[c.ID].price.of(c, t, max(1, bits.OnesCount64(c.Started())/bits.OnesCount64(cpes))))
	g.claimMemory(c, t)
	g.lanes[c.ID].prefetch(c, t)
	return t
}

// A Copy is a transfer between LDMs. Every address is written as the issuer's own.
type Copy struct {
	Op          Op     // Put sends Local to Remote in each of CPEs; Get fetches it from the only one
	CPEs        uint64 // which may include the issuer
	Size        int64
	Local       machine.Pointer
	Remote      machine.Pointer
	LocalReply  machine.Pointer // null for none
	RemoteReply machine.Pointer
}

// StartCopy examines and starts a transfer between LDMs.
func StartCopy(c *machine.Core, r *Copy) {
	d := Descriptor{Op: r.Op, Shape: Shape{Size: r.Size}, Local: r.Local, Reply: r.LocalReply}
	d.examineBuffer(c, r.Local, r.Size)
	d.examineBuffer(c, r.Remote, r.Size)
	d.examineReply(c, r.LocalReply)
	d.examineReply(c, r.RemoteReply)

	c.Entangle()
	g := engineFor(c)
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
			e.Size = g.remoteRoom(c, c.Cores[e.CPE], r.Remote, r.Size, e.Incoming)
		}
		t.Ends = append(t.Ends, e)
	}
	if r.Op == Get {
		t.Ends = append(t.Ends, local)
	}
	g.claimBuffers(c, t, true)
	g.schedule(c, t, cost{busy: RemoteCycles(r.Size)})
	g.launch(c, t)
}

func (g *engine) newTransfer(c *machine.Core, op Op, shape Shape) *Transfer {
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
	t.Size, t.Block, t.Stride = shape.Size, shape.Block, shape.Stride
	return t
}

func (g *engine) recycle(t *Transfer) {
	l := &g.lanes[t.Issuer]
	l.spare = append(l.spare, t)
}

// launch puts the ends of a checked transfer in their queues.
func (g *engine) launch(c *machine.Core, t *Transfer) {
	if t.queued, t.counted = len(t.Ends), !t.Remote; t.counted {
		c.InFlight++
	}
	for i := range t.Ends {
		e := &t.Ends[i]
		owner := c.Cores[e.CPE]
		if len(g.lanes[e.CPE].queue) == maxQueued {
			oldest := g.lanes[e.CPE].queue[0]
			if oldest.optional {
				g.dropReply(owner, oldest)
			}
			g.see(owner, oldest)
		}
		if g.lanes[e.CPE].queue = append(g.lanes[e.CPE].queue, e); len(t.Ends) > 1 {
			g.lanes[e.CPE].shared++
		}
		if !e.Reply.IsNull() {
			owner.ChangeFlags(e.Reply, replySize, 0, machine.Reply)
		}
	}
	if len(t.Ends) > 1 {
		t.stamp = c.Thread.Release()
		// The others get to enter the function whose stack receives the data, and to
		// make the accesses that would race with it.
		c.Yield()
	}
}

// move makes the data arrive, if it has not.
func (g *engine) move(m *machine.Machine, t *Transfer) {
	if t.Moved {
		return
	}
	t.Moved = true
	issuer := m.Cores[t.Issuer]
	switch first := &t.Ends[0]; {
	case t.Remote:
		for i := range t.Ends[1:] {
			copyBetween(m, &t.Ends[1+i], first)
		}
	case t.piece != 0:
		g.deal(m, t)
	case t.Op == Put:
		t.store(issuer, issuer.Raw(first.Buffer, first.Size))
	default:
		for i := range t.Ends {
			t.fetch(m, &t.Ends[i])
		}
	}
}

func copyBetween(m *machine.Machine, to, from *End) {
	size := min(to.Size, from.Size)
	source, target := m.Cores[from.CPE], m.Cores[to.CPE]
	copy(target.Raw(to.Buffer, size), source.Raw(from.Buffer, size))
	target.ChangeFlags(to.Buffer, size, machine.StoreClears, 0)
	if source.FlagsIn(from.Buffer, size)&machine.Unset != 0 {
		target.CopyUnset(to.Buffer, source.Shadow(from.Buffer, size))
	}
}

// blocks calls visit with each run of main memory that lies inside the object,
// and its offset in the packed data, of which there are size bytes.
func (t *Transfer) blocks(size int64, visit func(memory machine.Pointer, offset, n int64)) {
	if t.object == nil {
		return
	}
	block, at := t.block(), t.object.Offset(t.Memory)
	for offset := int64(0); offset < size; offset, at = offset+block, at+block+t.Stride {
		lo, hi := max(at, 0), min(at+min(block, size-offset), t.object.Size)
		if lo < hi {
			visit(t.object.Start.Add(lo), offset+lo-at, hi-lo)
		}
	}
}

// isInside reports whether all of the transfer lies in its main-memory object.
func (t *Transfer) isInside() bool {
	lo, hi := t.span()
	return t.object != nil && t.object.Contains(t.Memory.Add(lo), hi-lo)
}

func (t *Transfer) store(issuer *machine.Core, data []byte) {
	t.blocks(int64(len(data)), func(memory machine.Pointer, offset, n int64) { copy(issuer.Raw(memory, n), data[offset:]) })
}

func (t *Transfer) fetch(m *machine.Machine, e *End) {
	issuer, owner := m.Cores[t.Issuer], m.Cores[e.CPE]
	data, inside := owner.Raw(e.Buffer, e.Size), t.isInside()
	if !inside {
		owner.MakeUnset(e.Buffer, e.Size, issuer.OriginID(t.excess()))
	}
	t.blocks(e.Size, func(memory machine.Pointer, offset, n int64) {
		copy(data[offset:], issuer.Raw(memory, n))
		if !inside || owner != issuer {
			owner.ChangeFlags(e.Buffer.Add(offset), n, machine.StoreClears, 0)
		}
	})
}

// deal moves the data of a mode that gives the CPEs of a row a piece each in turn.
func (g *engine) deal(m *machine.Machine, t *Transfer) {
	issuer := m.Cores[t.Issuer]
	g.staging = append(g.staging[:0], make([]byte, t.Size)...)
	if t.Op == Get {
		t.blocks(t.Size, func(memory machine.Pointer, offset, n int64) { copy(g.staging[offset:], issuer.Raw(memory, n)) })
	}
	for _, e := range t.Ends {
		owner := m.Cores[e.CPE]
		data := owner.Raw(e.Buffer, e.Size)
		for at := int64(0); at < e.Size; at += t.piece {
			mine, packed := data[at:min(at+t.piece, e.Size)], g.staging[at*machine.Side+int64(e.CPE%machine.Side)*t.piece:]
			if t.Op == Get {
				copy(mine, packed)
			} else {
				copy(packed, mine)
			}
		}
		if t.Op == Get {
			owner.ChangeFlags(e.Buffer, e.Size, machine.StoreClears, 0)
		}
	}
	if t.Op == Put {
		t.store(issuer, g.staging)
	}
}
