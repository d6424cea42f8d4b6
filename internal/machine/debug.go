package machine

import (
	"unsafe"

	"swsim/internal/ir"
)

// A Point is a place where a debug build can stop: the start of one IR statement.
type Point struct {
	Site   *Site
	Frame  *FrameLayout
	Index  int    // of its statement in a Walk of Frame.Code, or -1
	Callee string // of its statement, if that is a call
	// Quiet marks code that is no line to step to: a prologue, the transfers of a
	// directive, a function of swsim's headers. It leaves FrameSite as it is.
	Quiet bool
	// Again ends a turn of a loop, on the line of its header.
	Again bool
	// Inner lies in a loop that is all on one line, so it never starts a line.
	// Repeats is the first such point of a statement other than the loop's own.
	Inner, Repeats bool
}

// A FrameLayout says where a function of a debug build keeps its variables.
type FrameLayout struct {
	Func *ir.Func
	Code *ir.Func // with its jumps structured, as its points see it
	Vars []*ir.Var
	// Homes holds the offset in the debug frame of each scalar that has no address,
	// and Slots that of the Pointer to each variable that has one.
	Homes, Slots map[*ir.Var]uint32
	Points       []*Point
}

// Debug frames have a stack of their own, which grows upwards. Each starts with:
const (
	FrameSite   = 0 // i32: the last point that was not Quiet
	FrameParent = 4 // i32: the caller's frame, or 0
	FrameHeader = 8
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

func (c *Core) firstDebugFrame() uint32 { return uint32(debugFrames + c.ID*cpeDebugFrames) }

// StartDebug readies the DebugFields of a core that is about to enter its first function.
func (c *Core) StartDebug() {
	d := c.Debug()
	d.Entry, d.Frame, d.FrameEnd, d.FrameLimit = uint32(c.Entry), 0, c.firstDebugFrame(), c.firstDebugFrame()+cpeDebugFrames
	if c.IsMPE() {
		d.FrameLimit = stackBottom
	}
	if d.LowStack == 0 {
		d.LowStack, d.LowPrivate = c.control.stack, c.control.private
	}
}

// CatchUp checks what a core that is at a point has only noted so far.
func (c *Core) CatchUp() { c.guarded(c.catchUp) }

// IsMapped reports whether size bytes at p are memory that c can reach.
func (c *Core) IsMapped(p Pointer, size int64) bool {
	lo, hi := p.Addr(), p.Addr()+size
	inside := func(from, to int64) bool { return lo >= from && lo <= hi && hi <= to }
	return inside(SharedSegment+stackBottom, SharedSegment+MemorySize) ||
		!c.IsMPE() && (inside(0, c.Pad.Size) || inside(PrivateStart, PrivateEnd))
}

// UsedMemory visits ranges of linear memory, outside which nothing that a debug
// build can read has been written.
func (m *Machine) UsedMemory(visit func(from, to int64)) {
	visit(0, coreBlocks+(CPEs+1)*coreStride)
	entries := func(from, to uint32) { visit(ObjectTable+int64(from)<<ObjectShift, ObjectTable+int64(to)<<ObjectShift) }
	entries(0, 1)
	entries(FirstStaticObject, FirstStaticObject+m.lasting.count)
	visit(staticStart, max(m.Image.staticEnd-SharedSegment, int64(m.heap.fresh)))
	for _, c := range m.Cores {
		d := c.Debug()
		stack, private := min(d.LowStack, c.control.stack), min(d.LowPrivate, c.control.private)
		entries(c.firstObject(), max(d.HighObject, c.control.nextObject))
		visit(int64(c.firstDebugFrame()), int64(d.FrameEnd))
		local := func(from, to int64) {
			place := int64(c.Place(Pointer(from)))
			visit(place, place+to-from)
			visit(place+ShadowOffset, place+ShadowOffset+to-from)
			visit(LineOffset+place>>LineShift, LineOffset+(place+to-from)>>LineShift+1)
		}
		switch hasRun := d.LowStack != 0; {
		case c.IsMPE() && hasRun:
			visit(stack-SharedSegment, stackTop)
		case hasRun && m.StackInMain:
			local(stack, PrivateEnd)
			local(private, (m.Image.privateEnd+PrivateEnd)/2)
		case hasRun:
			local(private, PrivateEnd)
		}
		if !c.IsMPE() {
			local(PrivateStart, m.Image.privateEnd)
			if local(0, m.Image.ldmEnd); m.phase > 0 {
				local(0, c.Pad.Size)
			}
		}
	}
}

// NoteTransfer tells the debugger, if there is one, that a transfer of c's reads
// or writes size bytes of owner's LDM.
func (c *Core) NoteTransfer(owner *Core, p Pointer, size int64, write bool) {
	if c.OnTransfer != nil {
		c.OnTransfer(c, owner, &Access{Site: c.UserSite(), Ptr: p, Size: size, Write: write, Transfer: true})
	}
}
