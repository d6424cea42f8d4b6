package machine

// The size of a core group. The MPE is core number CPEs.
const (
	CPEs = 64
	Side = 8 // rows and columns
	MPE  = CPEs
)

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
	coreBlocks  = 0x1_0000
	coreStride  = 0x4140
	MathTables  = 0x3d_0000 // those of libm's shortcuts, which never change
	ObjectTable = 0x40_0000
	logs        = ObjectTable + MaxObjects<<ObjectShift // one for each host core
	logSize     = 16 << 10
	logStride   = logSize + 0x1040
	localAreas  = 0x900_0000
	localStride = 4<<20 + 0x1040 // odd multiples of a line spread the CPEs over cache sets
	// ShadowOffset leads from a byte of local memory to its Flags.
	ShadowOffset = 0x1100_0840
	// GatherMarks holds a byte for each site, which is 1 once it is known to be a gather.
	GatherMarks = 0x2af0_0000
	stackBottom = 0x3000_0000
	stackTop    = 0x4000_0000
	staticStart = stackTop + 0x4040
	MemoryPages = 65535
	MemorySize  = MemoryPages << 16
	// MaxData is the limit on a program's static variables and heap together.
	MaxData = MemorySize - staticStart
)

const (
	MaxObjects = 1 << 22

	// Identities are dealt as: 0 for pointers without one, the stacks of the CPEs,
	// the stack of the MPE, static variables, heap blocks.
	cpeObjects        = 2048
	firstMPEObject    = 1 + CPEs*cpeObjects
	FirstStaticObject = 1 << 20
)

// An entry of the access log, which is followed by an i32 for each subscript.
const (
	LogSite      = 0  // i32, with LogSame
	LogAddress   = 4  // i32: a place in linear memory
	LogObject    = 8  // i32
	LogIteration = 12 // i32
	LogHeader    = 16
	LogSame      = 1 << 30 // the store leaves memory as it was
)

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

func (p Pointer) object() uint32 { return uint32((int64(p) - p.Addr()) >> AddressBits) }

// Flags is the shadow of one byte of local memory.
type Flags uint8

const (
	Unset     Flags = 1 << iota // never given a value
	Unfetched                   // in a copyout piece, and not yet stored to
	Clean                       // not stored to since a library set this flag
	Incoming                    // a transfer will write it: no access is allowed
	Outgoing                    // a transfer will read it: no store is allowed
	Reply                       // the reply word of a transfer in flight
	Tracked                     // other cores reach it, so its accesses can race
	Watched                     // by the debugger

	// A store clears StoreClears. The other masks are the flags that bring an
	// access to the host.
	StoreClears   = Unset | Unfetched | Clean
	StoreTraps    = ^StoreClears
	LoadTraps     = Unfetched | Incoming | Reply | Tracked | Watched
	IntLoadTraps  = LoadTraps | Unset
	libraryClaims = Unfetched | Incoming | Outgoing | Reply | Watched
)

// A Chip describes one generation of the processor.
type Chip struct {
	Name     string
	LDMSize  int64
	MainSize int64   // bytes of one core group's main memory
	Hz       float64 // of a CPE
	Pro      bool
}

// The chips that swsim simulates.
var (
	SW26010    = Chip{"sw26010", 64 << 10, 8 << 30, 1.45e9, false}
	SW26010Pro = Chip{"sw26010-pro", 256 << 10, 16 << 30, 2.25e9, true}
)
