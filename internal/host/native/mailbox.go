package native

import (
	"sync/atomic"

	"swsim/internal/memory"
)

// The records of this file are those of runtime/bridge.h, which explains them.

const version = 1

// The window is the places of linear memory that the host maps too.
const (
	WindowStart = memory.StackBottom
	WindowEnd   = memory.Size
	PageSize    = 4096
	StackWords  = 4096
)

// The values of Mailbox.turn.
const (
	hostsTurn = iota
	swsimsTurn
)

// A Kind is what a message says.
type Kind uint32

const (
	Return  Kind = iota
	Call         // of Target
	Hello        // it is answered with the addresses of the simulated functions that the host may call
	Exit         // with the status Target
	Flush        // the log is full
	Poll         // the host waits for a word to change
	Free         // the simulated block at Target
	Measure      // the same
	NoRoom       // for Target bytes
	BadFree      // of Target
	Join         // the system's MPI has started: rank, size, and whether all ranks are on one computer
	Meet         // Text now holds what rank 0 has put there
	Leave        // the system's MPI has been finalized
	Abort        // the program calls its MPI_Abort, with the code Target
	Unwind       // an exception has ended the call that the host was serving
)

// Registers are those of a call. Results come back in the first two of each kind.
type Registers struct {
	Integers [6]uint64
	Floats   [8]uint64
}

// A Message passes the turn.
type Message struct {
	Kind     Kind
	Trace    uint32
	Count    uint32
	Watching uint16
	Thread   uint16
	Target   uint64
	Frame    uint64
	Registers
}

// An AccessKind says what the host does to memory.
type AccessKind uint32

const (
	Read AccessKind = iota
	Write
	PollingRead
	SignallingWrite
	Update
)

// An Access is a range that one line of the host has touched.
type Access struct {
	Place, Size, Trace uint32
	Kind               AccessKind
}

// A BlockState is what a block of the host's heap is used for.
type BlockState uint32

const (
	Live  BlockState = 0x4c495645
	Freed BlockState = 0x46524545
	Stack BlockState = 0x5354414b
)

// A Block is the header of a block of the host's heap.
type Block struct {
	State            BlockState
	Offset, Size     uint32
	Allocated, Freed uint32
	Object, Next     uint32
	Length           uint32
}

// A Backtrace is where the host has crashed, or is.
type Backtrace struct {
	Signal   atomic.Uint32
	Count    uint32
	Address  uint64
	Overflow uint32
	_        uint32
	Frames   [64]struct {
		PC      int64
		Library [120]byte
	}
}

// A Mailbox is the memory through which the host and swsim talk. The host may have damaged any of it.
type Mailbox struct {
	version, pid uint32
	spins        uint32
	Threads      atomic.Uint32 // besides the first
	stackSize    uint64
	Frontier     atomic.Uint64
	LastFreed    atomic.Uint32
	Garbage      uint32
	Logged       atomic.Uint32
	Resized      uint32
	_            [4]uint32

	turn   atomic.Uint32
	sleeps [2]atomic.Uint32
	_      uint32

	Message   Message
	Stack     [StackWords]uint64
	Log       [4096]Access
	Backtrace Backtrace
	Text      [1024]byte
	Freed     [memory.MaxObjects]struct{ Next, Trace uint32 }
	Pages     [1 << 20]struct{ First, Stride uint32 }
	traces    [1 << 18]struct {
		hash   uint64
		places [14]uint32
	}
}

// Trace returns the return addresses of a trace that lie in the executable, innermost first.
func (m *Mailbox) Trace(number uint32) (pcs []int64) {
	if number == 0 || int(number) > len(m.traces) {
		return nil
	}
	for _, place := range m.traces[number-1].places {
		if pc := memory.SharedSegment + int64(place); pc >= ImageStart {
			pcs = append(pcs, pc)
		}
	}
	return pcs
}
