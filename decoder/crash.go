package decoder

import (
	"bufio"
	"fmt"
	"io"
	"math"
)

// A Crash is the state of a cluster at a fault, as plain data. Print writes it
// as the real machine would.
type Crash struct {
	Pro     bool   // a SW26010-Pro, whose report shows only the PCs of the CPEs at fault
	Kind    Kind   // a fault of CPEs, or Snapshot for a hang
	CPEs    CPESet // those at fault
	FP      FPTrap // for FPException
	SDLB    SDLBFault
	DMA     DMAFault
	PCs     [NumCPEs]uint64     // see CPEText and ProCPEText
	Spawned uint64              // the entry of the last function spawned
	Comm    [NumCPEs]CommState  // shown for a Snapshot only, as by libspc
	Regs    *[NumCPEs]Registers // nil leaves the register section out
	Node    int
	Group   *int   // of a process that has several core groups: a line names it
	Program uint64 // if not 0, a last line carries it to Report.Programs
}

// An FPTrap is a floating-point exception.
type FPTrap uint8

const (
	InvalidOperation FPTrap = iota
	DivisionByZero
	Overflow
	Underflow
)

// An SDLBFault is the access behind a Crash of kind SDLB. The dump names the
// lowest CPE at fault, and has room for bits 4-38 of the address.
type SDLBFault struct {
	Access    Access
	Address   uint64
	ByDMA     bool
	Forbidden bool // the address is mapped, but not for this access
}

// An Access is a kind of request to main memory.
type Access uint8

const (
	Read Access = iota
	Write
	FetchAndAdd
	Increment
	Decrement
)

// A DMAFault is the descriptor behind a Crash of kind DMADescriptor. The dump
// names the lowest CPE at fault, and cuts each value to the hardware's width.
type DMAFault struct {
	Errors                  DMAErrors
	Op                      DMAOp
	Mode                    DMAMode
	Size, BlockSize, Stride int64
	Memory, LDM, Reply      uint64 // addresses
	Mask                    uint8
}

// ReadDMAFault unpacks the hardware's three check fields.
func ReadDMAFault(errors DMAErrors, fields [3]uint64) DMAFault {
	var raw rawBits
	copy(raw[:], fields[:])
	return DMAFault{
		Errors: errors, Op: DMAOp(raw.get(dmaOp)), Mode: DMAMode(raw.get(dmaMode)), Mask: uint8(raw.get(dmaMask)),
		Size: int64(raw.get(dmaSize)), BlockSize: int64(raw.get(dmaBlock)), Stride: int64(raw.get(dmaStride)),
		Memory: raw.get(dmaMemory), LDM: raw.get(dmaLDM), Reply: raw.get(dmaReply),
	}
}

// A DMAOp is a descriptor's operation.
type DMAOp uint8

const (
	DMAPut DMAOp = iota
	DMAGet
)

// A DMAMode says which CPEs share a transfer.
type DMAMode uint8

const (
	PEMode DMAMode = iota
	BroadcastMode
	RowMode
	BroadcastRowMode
	RankMode
)

// exceptionBits gives a kind's bit in the exception vector of each chip.
var exceptionBits = map[Kind]struct{ sw5, pro int }{
	Unaligned: {0, 0}, IllegalInstruction: {1, 1}, IntegerOverflow: {2, 12}, FPException: {7, 10},
	LDMAccess: {12, 21}, LDMOverflow: {12, 21}, SDLB: {13, 31}, Synchronization: {20, 40},
	DMADescriptor: {23, 41}, OtherException: {31, 46},
}

// Print writes libspc's dump, or the SW26010-Pro's messages. The Pro has no
// message for a hang, so a Snapshot is in libspc's format on both chips.
func (c *Crash) Print(w io.Writer) error {
	if _, isFault := exceptionBits[c.Kind]; c.Kind != Snapshot && (!isFault || c.CPEs == 0) || c.FP > Underflow {
		return fmt.Errorf("no dump shows a fault of kind %q on %d CPEs", c.Kind, c.CPEs.Len())
	}
	out := bufio.NewWriter(w)
	if c.Pro && c.Kind != Snapshot {
		c.proReport().print(out)
	} else {
		c.spotContents().print(out)
	}
	if c.Group != nil {
		fmt.Fprintf(out, "swsim: these are the CPEs of core group %d\n", *c.Group)
	}
	if c.Program != 0 {
		fmt.Fprintf(out, "%s%016x\n", stampLabel, c.Program)
	}
	return out.Flush()
}

// vector relies on both chips numbering floating-point traps downwards from
// the invalid operation.
func (c *Crash) vector() uint64 {
	bit := exceptionBits[c.Kind].sw5
	if c.Pro {
		bit = exceptionBits[c.Kind].pro
	}
	if c.Kind == FPException {
		bit -= int(c.FP)
	}
	return 1 << bit
}

func (c *Crash) spotContents() *spotContents {
	d := &spotContents{spawned: c.Spawned, hasSpawned: true, pcs: c.PCs, hasPC: allCPEs}
	switch c.Kind {
	case Snapshot:
		d.comm, d.hasComm = c.Comm, allCPEs
		d.sdlb, d.dma = idleSDLBSpot(), DMAFault{}.spot(0, textBase)
	case SDLB:
		d.sdlbFault, d.sdlb = true, c.SDLB.spot(c.CPEs.first())
	case DMADescriptor:
		d.dmaFault, d.dma = true, c.DMA.spot(c.CPEs.first(), c.PCs[c.CPEs.first()])
	default:
		for _, cpe := range c.CPEs.List() {
			d.faults = append(d.faults, fault{cpe, c.PCs[cpe], true, c.vector()})
		}
	}
	if c.Regs != nil {
		for cpe := range c.Regs {
			d.registers[cpe], d.hasRegister[cpe] = &c.Regs[cpe], math.MaxUint32
		}
	}
	d.banners = [...]bool{
		exceptionSection: c.Kind != Snapshot, spawnSection: true, pcSection: true, commSection: c.Kind == Snapshot,
		sdlbSection: d.sdlb != nil, dmaSection: d.dma != nil, registerSection: c.Regs != nil,
	}
	return d
}

// fullSpot makes a section from the values of its fields. known masks the raw
// bits that libspc prints.
func fullSpot(known rawBits, values map[*field]uint64) *spot {
	s := newSpot()
	for f, value := range values {
		value = value >> f.shift & f.mask()
		s.raw.set(f, value)
		if f.text(value) != "" {
			s.lines[f] = value
		}
	}
	for i := range known {
		s.raw[i] &= known[i]
	}
	s.known = known
	return s
}

func idleSDLBSpot() *spot {
	values := map[*field]uint64{}
	for _, f := range sdlbFields {
		values[f] = 0
	}
	return fullSpot(rawBits{}, values)
}

func (f SDLBFault) spot(cpe int) *spot {
	values := map[*field]uint64{
		sdlbRequest: uint64(f.Access), sdlbAddress: f.Address, sdlbCPE: uint64(cpe), sdlbGrain: 0,
		sdlbSource: fromCPE, sdlbOutOfRange: 1, sdlbForbidden: 0,
	}
	if f.ByDMA {
		values[sdlbSource] = fromDMA
	}
	if f.Forbidden {
		values[sdlbOutOfRange], values[sdlbForbidden] = 0, 1
	}
	return fullSpot(rawBits{math.MaxUint64}, values)
}

func (f DMAFault) spot(cpe int, pc uint64) *spot {
	s := fullSpot(rawBits{math.MaxUint32, math.MaxUint32, math.MaxUint32}, map[*field]uint64{
		dmaCPE: uint64(cpe), dmaSize: uint64(f.Size), dmaBlock: uint64(f.BlockSize), dmaOp: uint64(f.Op),
		dmaMode: uint64(f.Mode), dmaReply: f.Reply, dmaMask: uint64(f.Mask), dmaStride: uint64(f.Stride),
		dmaMemory: f.Memory, dmaLDM: f.LDM, dmaPC: (pc - textBase) / 4,
	})
	s.errors = f.Errors & allDMAErrors
	return s
}

// proReport has the one detail text that is known from the real machine, and
// words of our own for other faults.
func (c *Crash) proReport() *proReport {
	r := &proReport{unit: "SCORE", node: c.Node, mask: c.CPEs, vector: c.vector()}
	core := proCore{unit: "CPE", detail: proTrap(setBits(r.vector)[0]).meaning}
	switch {
	case c.Kind == DMADescriptor && c.DMA.Errors == DMALDMUnaligned:
		core.unit, core.detail, core.vector = "DMA/RMA", proAlignmentDetail, 0x100
	case c.Kind == DMADescriptor && c.DMA.Errors&allDMAErrors != 0:
		core.unit, core.detail = "DMA/RMA", c.DMA.Errors.String()
	case c.Kind == SDLB:
		core.detail += fmt.Sprintf(" (address %#x)", c.SDLB.Address)
	}
	for _, cpe := range c.CPEs.List() {
		core.cpe, core.pc, core.hasPC = cpe, c.PCs[cpe], true
		r.cores = append(r.cores, core)
	}
	return r
}
