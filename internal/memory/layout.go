// Package memory is the address space of one process: its bytes, its objects and its heap.
//
// The bytes are one linear array, and an index into that is called a place. Main memory is
// shared by all cores. Each CPE also has local memory, which package ldm looks after.
//
// Every variable and heap block is an Object. A Pointer carries the identity of its object
// above its address, and a table in linear memory gives generated code the extent of each.
package memory

// The address map of the real machine. LDM starts at 0.
const (
	PrivateSegment = 0x20_0000_0000
	TextSegment    = 0x4f_f000_0000
	SharedSegment  = 0x50_0000_0000
	SharedSize     = 8 << 30

	// TextBase is the address of the first function, and TextStride the room for each.
	TextBase   = TextSegment + 0x41_0120
	TextStride = 0x1000

	// PrivateStart and PrivateEnd bound each CPE's private variables and stack.
	PrivateStart = PrivateSegment + 1<<20
	PrivateEnd   = PrivateSegment + 4<<20

	// AddressBits is the width of an address in a Pointer, and MainBit is set in
	// those that are not local to a CPE.
	AddressBits = 40
	MainBit     = 1 << 38
)

// The layout of linear memory. The low 32 bits of a main-memory address are its
// place here; those of a local address are added to the CPE's local base.
const (
	ControlBlocks = 0x1_0000
	ControlStride = 0x4140
	MathTables    = 0x3d_0000 // those of libm's shortcuts, which never change
	ObjectTable   = 0x40_0000
	Logs          = ObjectTable + MaxObjects<<ObjectShift // one for each host core
	MaxLogs       = 16
	LogSize       = 16 << 10
	LogStride     = LogSize + 0x1040
	// MoreControlBlocks has those of the cores for which ControlBlocks has no room.
	MoreControlBlocks = 0x8b0_0000
	LocalAreas        = 0x900_0000
	LocalStride       = 4<<20 + 0x1040 // odd multiples of a line spread the CPEs over cache sets
	// ShadowOffset leads from a byte of local memory to its Flags.
	ShadowOffset = 0x1100_0840
	// IdentityCache holds what was lately looked up by address: pointers beside native code, and else guesses.
	IdentityCache     = 0x2ae0_0000
	IdentityCacheBits = 16
	// GatherMarks holds a byte for each site, which is 1 once it is known to be a gather.
	GatherMarks = 0x2af0_0000
	StackBottom = 0x3000_0000
	StackTop    = 0x4000_0000
	StaticStart = StackTop + 0x4040
	Pages       = 65535
	Size        = Pages << 16
	// Margin follows the linear memory, so that no 32-bit place plus a smaller offset leads outside the mapping.
	Margin = 16 << 20
	// MaxData is the limit on a program's static variables and heap together.
	MaxData = Size - StaticStart
)

const (
	MaxObjects = 1 << 22

	// Identities are dealt as: 0 for pointers without one, RemoteObject, the stacks of the
	// first group's CPEs, the stack of the MPE, those of any further cores from the top
	// down, static variables, heap blocks.
	CPEObjects        = 2048
	firstCPEObject    = 64
	FirstMPEObject    = firstCPEObject + mainCore*CPEObjects
	FirstStaticObject = 1 << 20

	// RemoteObject is the identity that bit 45 of an address looks like. On the Pro that
	// bit means the LDM of the CPE whose number starts at bit RemoteShift.
	RemoteObject = 1 << (45 - AddressBits)
	RemoteShift  = 20

	// mainCore is the number of the MPE that runs main. The first group's CPEs come before it.
	mainCore = 64
)

// With several core groups their CPEs share the same room, so each has less. Its private
// segment then lies behind the LDM of the next.
const (
	PackedLocalStride = 0xa_a040
	PackedPrivateEnd  = PrivateStart + 320<<10
)

// ControlBlock returns the place of a core's control block.
func ControlBlock(core int) uint32 {
	const first = (MathTables - ControlBlocks) / ControlStride
	if core < first {
		return uint32(ControlBlocks + core*ControlStride)
	}
	return uint32(MoreControlBlocks + (core-first)*ControlStride)
}

// A Pointer is an address with the identity of its object, if known, above it.
type Pointer uint64

// NewPointer joins an identity and an address.
func NewPointer(object uint32, addr int64) Pointer {
	return Pointer(int64(object)<<AddressBits + addr)
}

// Addr returns the address, as the program would print it.
func (p Pointer) Addr() int64 { return int64(p) << (64 - AddressBits) >> (64 - AddressBits) }

// Add moves p by n bytes.
func (p Pointer) Add(n int64) Pointer { return p + Pointer(n) }

// IsNull reports whether the address is 0.
func (p Pointer) IsNull() bool { return p.Addr() == 0 }

// IsLocal reports whether p means a different place on each CPE: LDM or the private segment.
func (p Pointer) IsLocal() bool { return p&MainBit == 0 }

// IsLDM reports whether p lies below every main-memory segment.
func (p Pointer) IsLDM() bool { return p.Addr() < 1<<32 && p.Addr() > -1<<32 }

// ID returns the identity of the object that p was made from, or 0.
func (p Pointer) ID() uint32 {
	if p.Guess() != 0 {
		return 0
	}
	return uint32((int64(p) - p.Addr()) >> AddressBits)
}

// GuessBit marks a pointer that was made from an integer, with the identity of the static variable or heap block
// that it then led into. That only spares looking it up: it may go on to any other object, as one with no identity may.
const GuessBit = MaxObjects << AddressBits

// Guess returns that identity, or 0.
func (p Pointer) Guess() uint32 {
	id := uint32(p>>AddressBits) - MaxObjects
	if id-FirstStaticObject >= MaxObjects-FirstStaticObject || p.Addr()>>32 != SharedSegment>>32 {
		return 0
	}
	return id
}

// IsLocalPlace reports whether a place in linear memory belongs to a CPE.
func IsLocalPlace(place uint32) bool { return place >= LocalAreas && place < StackBottom }
