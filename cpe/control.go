package cpe

import (
	"unsafe"

	"swsim/internal/memory"
)

// Generated code and the host share the records below, which lie in linear memory.
// The host sees them in place, and so must be little-endian, as WebAssembly is.

// A control is a core's control block, which generated code reaches through its
// first parameter.
type control struct {
	cycles    int64 // virtual time
	deadline  int64 // the cycle at which to call the host
	iteration int64 // of the spread loop, or -1

	stack, stackLimit     int64 // the stack pointer, as an address
	private, privateLimit int64 // the same for the stack in the private segment

	localBase    uint32 // where its local memory starts
	phase        int32  // an object is untracked if its stamp is not less
	nextObject   uint32 // the identity for the next stack object
	objectLimit  uint32
	unset        memory.OriginID // of an unset integer that was just loaded
	caller       uint32          // the site that last called a Library function
	id           uint32
	fault        uint32         // the site of a floating-point exception to report, or 0
	target       memory.Pointer // of an indirect call
	awaited      memory.Pointer // the word and the count of an exe.Site that Awaits
	awaitedCount int64
	scanLimit    int64 // the longest range of local memory that generated code may check by itself

	faultIteration int64
	faultValues    [FaultOperands + FaultIndices]int64 // F64s, and then I64s
	logCursor      uint32                              // where the next entry of the access log goes
	logEnd         uint32                              // an entry may start before it and end after
	logsPoints     uint32                              // whether the log takes points
	savePhase      int32                               // a store may be logged if its object's saved is not less

	// changes grows whenever an object may have lost its life, or gained a flag, a watcher or a need
	// to be tracked. What a loop has looked up holds until then, also across calls.
	changes uint32

	unsetBytes int64               // that the MPE has filled on its stack
	passed     [PassedSlots]uint32 // the UnsetWords that have been passed or returned, by their last bits

	readable [1 << ReadableBits]readable
	sink     [128]byte
	args     [MaxArgs]int64 // arguments, and then results, of a host call
	debug    DebugFields
}

// The most operands and loop indices that are kept of a floating-point exception. Of more operands, the largest is kept.
const FaultOperands, FaultIndices = 2, 3

// MaxArgs is the most arguments of a host call.
const MaxArgs = 2000

// The places of the fields of a control block.
const (
	CoreCycles         = int64(unsafe.Offsetof(control{}.cycles))
	CoreDeadline       = int64(unsafe.Offsetof(control{}.deadline))
	CoreIteration      = int64(unsafe.Offsetof(control{}.iteration))
	CoreStack          = int64(unsafe.Offsetof(control{}.stack))
	CoreStackLimit     = int64(unsafe.Offsetof(control{}.stackLimit))
	CorePrivate        = int64(unsafe.Offsetof(control{}.private))
	CorePrivateLimit   = int64(unsafe.Offsetof(control{}.privateLimit))
	CoreLocalBase      = int64(unsafe.Offsetof(control{}.localBase))
	CorePhase          = int64(unsafe.Offsetof(control{}.phase))
	CoreNextObject     = int64(unsafe.Offsetof(control{}.nextObject))
	CoreObjectLimit    = int64(unsafe.Offsetof(control{}.objectLimit))
	CoreUnset          = int64(unsafe.Offsetof(control{}.unset))
	CoreCaller         = int64(unsafe.Offsetof(control{}.caller))
	CoreID             = int64(unsafe.Offsetof(control{}.id))
	CoreFault          = int64(unsafe.Offsetof(control{}.fault))
	CoreTarget         = int64(unsafe.Offsetof(control{}.target))
	CoreAwaited        = int64(unsafe.Offsetof(control{}.awaited))
	CoreAwaitedCount   = int64(unsafe.Offsetof(control{}.awaitedCount))
	CoreScanLimit      = int64(unsafe.Offsetof(control{}.scanLimit))
	CoreFaultIteration = int64(unsafe.Offsetof(control{}.faultIteration))
	CoreFaultValues    = int64(unsafe.Offsetof(control{}.faultValues))
	CoreLogCursor      = int64(unsafe.Offsetof(control{}.logCursor))
	CoreLogEnd         = int64(unsafe.Offsetof(control{}.logEnd))
	CoreLogsPoints     = int64(unsafe.Offsetof(control{}.logsPoints))
	CoreSavePhase      = int64(unsafe.Offsetof(control{}.savePhase))
	CoreChanges        = int64(unsafe.Offsetof(control{}.changes))
	CoreUnsetBytes     = int64(unsafe.Offsetof(control{}.unsetBytes))
	CorePassed         = int64(unsafe.Offsetof(control{}.passed))
	CoreReadable       = int64(unsafe.Offsetof(control{}.readable))
	CoreSink           = int64(unsafe.Offsetof(control{}.sink))
	CoreArgs           = int64(unsafe.Offsetof(control{}.args))
	coreDebug          = int64(unsafe.Offsetof(control{}.debug))

	_ = uint(memory.ControlStride - unsafe.Sizeof(control{})) // it must fit
)

// sink returns the place of zeros that belong to no object.
func (c *Core) sink() uint32 { return c.Control + uint32(CoreSink) }
