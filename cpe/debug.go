package cpe

import (
	"unsafe"

	"swsim/internal/memory"
)

const (
	// PointMarks holds a byte for each site. A point calls the host if its byte
	// shares a bit with the core's Mask.
	PointMarks = 0x2b00_0000
	// Every hoisted nest has MarkNest, and MarkChecked if its fast version still
	// checks some access. It runs slowly if any mark in it meets the Mask.
	MarkNest    = 1 << 8
	MarkChecked = 1 << 9
	// MarkUnlogged, in a Mask, sends to the host the accesses that would be logged.
	MarkUnlogged = 1 << 10

	debugFrames    = PointMarks + 1<<20
	cpeDebugFrames = 512 << 10
)

// DebugFields is the end of a core's control block, which only debug builds use.
type DebugFields struct {
	// Fuel falls by one at each point, which calls the host when it reaches 0.
	Fuel   int64
	Result uint64 // the first one of the function that returned last
	// The stack pointers and CoreNextObject have never gone past these.
	LowStack, LowPrivate int64
	HighObject           uint32

	Frame, FrameEnd, FrameLimit uint32
	Mask                        uint32
	Entry                       uint32 // a copy of Core.Entry
}

// The places of DebugFields in the control block.
const (
	CoreFuel       = coreDebug + int64(unsafe.Offsetof(DebugFields{}.Fuel))
	CoreResult     = coreDebug + int64(unsafe.Offsetof(DebugFields{}.Result))
	CoreLowStack   = coreDebug + int64(unsafe.Offsetof(DebugFields{}.LowStack))
	CoreLowPrivate = coreDebug + int64(unsafe.Offsetof(DebugFields{}.LowPrivate))
	CoreHighObject = coreDebug + int64(unsafe.Offsetof(DebugFields{}.HighObject))
	CoreFrame      = coreDebug + int64(unsafe.Offsetof(DebugFields{}.Frame))
	CoreFrameEnd   = coreDebug + int64(unsafe.Offsetof(DebugFields{}.FrameEnd))
	CoreFrameLimit = coreDebug + int64(unsafe.Offsetof(DebugFields{}.FrameLimit))
	CoreMask       = coreDebug + int64(unsafe.Offsetof(DebugFields{}.Mask))
	CoreEntry      = coreDebug + int64(unsafe.Offsetof(DebugFields{}.Entry))
)

// Debug returns the core's DebugFields, in place.
func (c *Core) Debug() *DebugFields { return &c.control.debug }

func (c *Core) firstDebugFrame() uint32 {
	if c.Number == MPE {
		return debugFrames + cpeDebugFrames*CPEs
	}
	index := c.Number
	if index > MPE {
		index--
	}
	return debugFrames + uint32(index)*c.debugFrameRoom()
}

// debugFrameRoom returns what each core but main has for the debugger's frames.
func (c *Core) debugFrameRoom() uint32 {
	return cpeDebugFrames * CPEs / uint32(len(c.Process.Cores)-1) &^ 63
}

// StartDebug readies the DebugFields of a core that is about to enter its first function.
func (c *Core) StartDebug() {
	d := c.Debug()
	d.Entry, d.Frame, d.FrameEnd, d.FrameLimit = uint32(c.Entry), 0, c.firstDebugFrame(), c.firstDebugFrame()+c.debugFrameRoom()
	if c.Number == MPE {
		d.FrameLimit = memory.StackBottom
	}
	if d.LowStack == 0 {
		d.LowStack = c.control.stack
		d.LowPrivate = c.control.private
	}
}

// CatchUp checks what a core that is at a point has only noted so far.
func (c *Core) CatchUp() { c.Guarded(c.catchUp) }

// IsMapped reports whether size bytes at p are memory that c can reach.
func (c *Core) IsMapped(p memory.Pointer, size int64) bool {
	lo, hi := p.Addr(), p.Addr()+size
	inside := func(from, to int64) bool { return lo >= from && lo <= hi && hi <= to }
	return inside(memory.SharedSegment+memory.StackBottom, memory.SharedSegment+memory.Size) ||
		!c.IsMPE() && (inside(0, c.Pad.Size) || inside(memory.PrivateStart, c.Job.privateEnd()))
}

// UsedMemory visits ranges of linear memory, outside which nothing that a debug
// build can read has been written.
func (g *Group) UsedMemory(visit func(from, to int64)) {
	visit(0, memory.ControlBlocks)
	visit(memory.EntryPlace(0), memory.EntryPlace(1))
	g.Memory.LastingMemory(visit)
	for _, c := range g.Process.Cores {
		visit(int64(c.Control), int64(c.Control)+memory.ControlStride)
		d := c.Debug()
		stack, private := min(d.LowStack, c.control.stack), min(d.LowPrivate, c.control.private)
		visit(memory.EntryPlace(c.firstObject()), memory.EntryPlace(max(d.HighObject, c.control.nextObject)))
		visit(int64(c.firstDebugFrame()), int64(d.FrameEnd))
		local := func(from, to int64) {
			visitPlaces := func(place uint32, size int64) { visit(int64(place), int64(place)+size) }
			visitPlaces(c.Place(memory.Pointer(from)), to-from)
			c.Pad.FlagPlaces(memory.Pointer(from), to-from, visitPlaces)
		}
		switch hasRun := d.LowStack != 0; {
		case c.IsMPE() && hasRun:
			_, top := g.Process.stackOf(c)
			visit(stack-memory.SharedSegment, top-memory.SharedSegment)
		case hasRun && g.Job.Config.StackInMain:
			local(stack, g.Job.privateEnd())
			local(private, (g.Job.Image.PrivateEnd+g.Job.privateEnd())/2)
		case hasRun:
			local(private, g.Job.privateEnd())
		}
		if !c.IsMPE() {
			local(memory.PrivateStart, g.Job.Image.PrivateEnd)
			local(0, g.Job.Image.LDMEnd)
			if g.phase > 0 {
				local(0, c.Pad.Size)
			}
		}
	}
}

// NoteTransfer tells the debugger, if there is one, that a transfer of c's reads
// or writes size bytes of owner's LDM.
func (c *Core) NoteTransfer(owner *Core, p memory.Pointer, size int64, write bool) {
	if c.Job.OnTransfer != nil {
		c.Job.OnTransfer(c, owner, &Access{Site: c.UserSite(), Ptr: p, Size: size, Write: write, Transfer: true})
	}
}
