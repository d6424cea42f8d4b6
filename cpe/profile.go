package cpe

import "swsim/internal/memory"

// A profile build keeps I64 counters in linear memory, which all cores share.
const (
	// PeakLDM holds the most LDM that a CPE has used on entering a function.
	PeakLDM     = 0x20_0000
	counters    = PeakLDM + 8
	MaxCounters = (memory.MathTables - counters) / 8
	// GlobalCycles is the time that a CPE takes to load or store in main memory.
	GlobalCycles = 278
	// LaunchCycles is the measured time of starting and joining 64 CPEs.
	LaunchCycles = 22_700
	// SegmentBits are set in an address of main memory, shared or private.
	SegmentBits = memory.MainBit | memory.PrivateSegment
)

// CounterPlace returns where Image.Counters[i] is in linear memory.
func CounterPlace(i int) int64 { return counters + 8*int64(i) }

// TakeCount returns the count at a place, and sets it to 0.
func (g *Group) TakeCount(place int64) int64 {
	counter := memory.At[int64](g.Memory, uint32(place))
	count := *counter
	*counter = 0
	return count
}

// An Activity is what a core spends time on, beside its own code.
type Activity uint8

const (
	InLibrary Activity = iota
	WaitingForCores
	WaitingForData
)

// Traffic is one transfer, as a profile sees it.
type Traffic struct {
	Kind        string // "get", "put", "broadcast" and so on
	Object      *memory.Object
	Name        string // of the array, if Object does not say
	Size, Block int64
	Start, End  int64 // in cycles
	Remote      bool  // between LDMs
}

// A Tracer is told where virtual time goes.
type Tracer interface {
	// Spawned precedes the start of CPEs.
	Spawned(g *Group, cpes uint64, entry int)
	// Spent precedes an advance of c's time that generated code does not make.
	Spent(c *Core, cycles int64, on Activity)
	Transferred(c *Core, t Traffic)
}

// Pass advances the core's virtual time, for a reason.
func (c *Core) Pass(cycles int64, on Activity) {
	if c.Job.Config.Tracer != nil && cycles > 0 {
		c.Job.Config.Tracer.Spent(c, cycles, on)
	}
	c.control.cycles += cycles
}
