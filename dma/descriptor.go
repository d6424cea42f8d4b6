package dma

import (
	"fmt"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// Op is the operation of a descriptor.
type Op int64

const (
	Put         Op = 0
	Get         Op = 1
	PutPhysical Op = 2
	GetPhysical Op = 3
	Barrier     Op = 5
)

// Mode says which CPEs a descriptor serves.
type Mode int64

const (
	PEMode    Mode = 0
	BcastMode Mode = 1
	RowMode   Mode = 2
	BrowMode  Mode = 3
	RankMode  Mode = 4
	ColMode   Mode = 2 // the only mode of the Pro beside PEMode
)

// A Shape is the layout of a transfer in main memory: Size bytes of payload, in
// blocks with a gap of Stride bytes between them. The LDM side is packed.
type Shape struct{ Size, Block, Stride int64 }

// block returns the bytes that are contiguous.
func (s Shape) block() int64 {
	if s.Block <= 0 || s.Stride == 0 {
		return s.Size
	}
	return min(s.Block, s.Size)
}

// span returns the offsets of the lowest byte and of the one after the highest.
func (s Shape) span() (lo, hi int64) {
	block := s.block()
	if block == s.Size {
		return 0, block
	}
	step, last := block+s.Stride, (s.Size-1)/block
	beforeLast := (last - 1) * step
	return min(0, last*step), max(block, beforeLast+block, last*step+s.Size-last*block)
}

// touches reports whether a block overlaps the bytes from offset lo up to hi.
func (s Shape) touches(lo, hi int64) bool {
	if first, end := s.span(); hi <= first || lo >= end {
		return false
	}
	block, first := s.block(), int64(0)
	step := block + s.Stride
	if step > 0 && block < s.Size {
		first = max(0, (lo-block)/step)
	}
	for k := first; k*block < s.Size && (step <= 0 || k*step < hi); k++ {
		if k*step < hi && k*step+min(block, s.Size-k*block) > lo {
			return true
		}
	}
	return false
}

// A Descriptor is one request to the DMA engine.
type Descriptor struct {
	Op   Op
	Mode Mode
	Shape
	Mask          uint8 // the rows of a broadcast; in ColMode, the columns
	Memory, Local memory.Pointer
	Reply         memory.Pointer // null for none
}

// Alignment is what addresses, lengths, block sizes and strides are multiples of.
const Alignment = 4

// rowModePiece is what RowMode and BrowMode are assumed to give each CPE in turn.
const rowModePiece = 16

// spread returns the CPEs that d serves, and the size of the pieces that are
// dealt along each row, or 0 if every CPE gets all of the data.
func (d *Descriptor) spread(c *cpe.Core) (cpes uint64, piece int64) {
	switch {
	case d.Mode == PEMode:
		return c.Mask(), 0
	case d.Mode == BcastMode:
		return cpe.Rows(d.Mask), 0
	case c.Job.Config.Chip.Pro:
		return cpe.Columns(d.Mask), 0
	case d.Mode == RowMode:
		return cpe.Row(c.ID / cpe.Side), rowModePiece
	case d.Mode == BrowMode:
		return cpe.Rows(d.Mask), rowModePiece
	}
	return cpe.Row(c.ID / cpe.Side), d.Block
}

// share returns the bytes that a column gets when size bytes are dealt in pieces.
func share(size, piece int64, column int) int64 {
	if piece == 0 {
		return size
	}
	round := piece * cpe.Side
	return size/round*piece + min(piece, max(0, size%round-int64(column)*piece))
}

// A check is one condition that the hardware examines, numbered as in its register.
type check uint8

const (
	ldmUnaligned    check = 0
	memoryUnaligned check = 1
	sizeUnaligned   check = 2
	blockUnaligned  check = 3
	strideUnaligned check = 4
	sizeNotPositive check = 6
	badOp           check = 8
	badMode         check = 9
	badOpAndMode    check = 10
	badReply        check = 11
	ldmOverflow     check = 12
	emptyMask       check = 13
)

// reject ends the job as the hardware would.
func (d *Descriptor) reject(c *cpe.Core, failed check, fix, format string, args ...any) {
	field := func(value int64, width, shift uint) uint64 { return uint64(value) & (1<<width - 1) << shift }
	reply, memory := d.Reply.Addr(), d.Memory.Addr()
	fields := [3]uint64{
		field(d.Size, 24, 0) | field(d.Block, 20, 24) | field(int64(d.Op), 4, 44) | field(int64(d.Mode), 4, 48) | field(reply, 12, 52),
		field(reply>>12, 4, 0) | field(int64(d.Mask), 8, 4) | field(d.Stride, 32, 12) | field(memory, 20, 44),
		field(memory>>20, 20, 0) | field(d.Local.Addr(), 16, 20),
	}
	f := diag.Finding{Code: diag.DMADescriptor, Fix: fix,
		Message: fmt.Sprintf("the hardware rejects a transfer of %s: ", c) + fmt.Sprintf(format, args...)}
	c.Trap(f, cpe.Fault{Kind: cpe.DMAFault, Address: memory, Write: d.Op == Put, Transfer: true, Checks: 1 << failed, Descriptor: fields})
}

// examine ends the job unless the hardware would accept d, and returns its spread.
func (d *Descriptor) examine(c *cpe.Core) (cpes uint64, piece int64) {
	if d.Op == GetPhysical || d.Op == PutPhysical {
		d.Op -= PutPhysical // a physical address is the same as the program's own
	}
	if d.Op != Get && d.Op != Put || d.Mode != PEMode {
		d.examineMode(c)
	}
	cpes, piece = d.spread(c)
	d.examineBuffer(c, d.Local, share(d.Size, piece, 0))
	d.examineReply(c, d.Reply)
	const pad = "pad the data so that it is a multiple of 4 bytes"
	switch {
	case d.Memory.IsLDM() && !d.Memory.IsNull():
		c.Trap(diag.Finding{Code: diag.SDLB,
			Message: fmt.Sprintf("the main-memory address of a transfer of %s is %s, which is in LDM", c, nameAt(c, d.Memory)),
			Fix:     "check the order of the arguments; to copy within LDM, use memcpy"},
			cpe.Fault{Kind: cpe.SDLBFault, Address: d.Memory.Addr(), Write: d.Op == Put, Transfer: true})
	case d.Memory.Addr()%Alignment != 0:
		d.reject(c, memoryUnaligned, pad, "the main-memory address %#x is not a multiple of 4", d.Memory.Addr())
	case d.Block%Alignment != 0 || d.Block < 0:
		d.reject(c, blockUnaligned, pad, "the block size %d is not a positive multiple of 4", d.Block)
	case d.Stride%Alignment != 0:
		d.reject(c, strideUnaligned, "the stride is the gap between blocks, in bytes", "the stride %d is not a multiple of 4", d.Stride)
	}
	return cpes, piece
}

func (d *Descriptor) examineMode(c *cpe.Core) {
	broadcasts := d.Mode == BcastMode || d.Mode == BrowMode || c.Job.Config.Chip.Pro && d.Mode == ColMode
	switch {
	case d.Op != Get && d.Op != Put:
		d.reject(c, badOp, "use DMA_GET or DMA_PUT", "there is no operation %d", d.Op)
	case d.Mode < 0 || d.Mode > RankMode || c.Job.Config.Chip.Pro && d.Mode != ColMode:
		d.reject(c, badMode, "use PE_MODE, which is 0, for a CPE's own data", "the %s has no mode %d", c.Job.Config.Chip.Name, d.Mode)
	case broadcasts && d.Op == Put:
		d.reject(c, badOpAndMode, "use PE_MODE for a put", "only a get can be a broadcast")
	case broadcasts && d.Mask == 0:
		d.reject(c, emptyMask, "set a bit for each row, or 0xff for all", "the mask of the broadcast is 0")
	case d.Mode == RankMode && d.Block <= 0:
		d.reject(c, blockUnaligned, "give the bytes that each CPE gets in turn", "RANK_MODE needs a block size")
	case !c.Job.Config.Chip.Pro && (d.Mode == RowMode || d.Mode == BrowMode):
		c.Report(diag.Finding{Code: diag.DMADescriptor, Severity: diag.Warning,
			Message: fmt.Sprintf("the layout of ROW_MODE and BROW_MODE is not documented: swsim assumes that the CPEs of a row get %d bytes in turn", rowModePiece),
			Fix:     "use RANK_MODE, whose block size says how the data is dealt"})
	}
}

// examineBuffer checks the length of d, and a buffer of size bytes in LDM.
func (d *Descriptor) examineBuffer(c *cpe.Core, buffer memory.Pointer, size int64) {
	switch addr := buffer.Addr(); {
	case d.Size <= 0:
		d.reject(c, sizeNotPositive, "skip the transfer when there is nothing to move", "its length is %d", d.Size)
	case d.Size%Alignment != 0:
		d.reject(c, sizeUnaligned, "the length is in bytes: round it up to a multiple of 4", "its length %d is not a multiple of 4", d.Size)
	case !buffer.IsLDM():
		c.Trap(diag.Finding{Code: diag.LDMAccess,
			Message: fmt.Sprintf("the LDM buffer of a transfer of %s is %s, which is in main memory", c, nameAt(c, buffer)),
			Details: []string{"the hardware keeps only the low bits of the address, and uses whatever is there in LDM"},
			Fix:     "check the order of the arguments; a buffer must be __thread_local, on the stack, or from ldm_malloc"},
			cpe.Fault{Kind: cpe.LDMFault, Address: addr, Transfer: true})
	case addr%Alignment != 0:
		d.reject(c, ldmUnaligned, "start the buffer at a multiple of 4 bytes", "the LDM address %#x is not a multiple of 4", addr)
	case addr < 0 || size > c.Job.Config.Chip.LDMSize-addr:
		d.reject(c, ldmOverflow, "move the data in smaller pieces", "%d bytes at %s run past the end of the %d KB of LDM", size, nameAt(c, buffer), c.Job.Config.Chip.LDMSize>>10)
	}
}

func (d *Descriptor) examineReply(c *cpe.Core, reply memory.Pointer) {
	switch addr := reply.Addr(); {
	case addr < 0 || addr > c.Job.Config.Chip.LDMSize-replySize:
		d.reject(c, badReply, "declare the reply word __thread_local or on the stack, and pass its address", "the reply word, %s, is not in LDM", nameAt(c, reply))
	case addr%Alignment != 0:
		d.reject(c, badReply, "make the reply word an int or a long", "the reply word at %#x is not at a multiple of 4", addr)
	}
}

// ExamineReply ends the job unless the hardware could use a reply word.
func ExamineReply(c *cpe.Core, reply memory.Pointer) {
	d := Descriptor{Reply: reply}
	d.examineReply(c, reply)
}

// ExamineBuffer ends the job unless the hardware could use a buffer in LDM.
func ExamineBuffer(c *cpe.Core, buffer memory.Pointer, size int64) {
	d := Descriptor{Shape: Shape{Size: size}, Local: buffer}
	d.examineBuffer(c, buffer, size)
}
