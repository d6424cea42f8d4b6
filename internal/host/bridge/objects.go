package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/native"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// objects are the parts of the host's memory that simulated code has met.
type objects struct {
	variables map[int64]*memory.Object // by address
	frames    []*frame                 // on any of its stacks
	stack     *native.Block            // of the thread that has crossed last
	innermost int64                    // its frame pointer then
	garbage   []*native.Block          // that simulated code has freed
	blocks    []*memory.Object         // on its heap; some may have been freed
	mirrors   []mirror
	mappings  []native.Mapping
}

const headerSize = int64(unsafe.Sizeof(native.Block{}))

// ObjectAt implements cpe.Native.
func (h *host) ObjectAt(addr int64) *memory.Object {
	if addr < h.program.Executable.End {
		return h.variableAt(addr)
	}
	block := h.blockAt(addr)
	switch {
	case block == nil:
		return nil
	case block == h.stack && block.Object == 0:
		return h.frameAt(addr)
	}
	return h.objectOf(block)
}

// FunctionAt implements cpe.Native.
func (h *host) FunctionAt(addr int64) (memory.Pointer, bool) {
	p := h.addresses[h.entries[addr]]
	return p, p != 0 && (h.entries[addr].isAddressed || h.entries[addr].signature == nil)
}

func (h *host) add(o *memory.Object) *memory.Object {
	if !h.mpe.Memory.HasFreeID() {
		return nil
	}
	o.IsNative = true
	o.Owner = cpe.MPE
	h.meet(o.Start.Addr(), o.Size)
	return h.mpe.Memory.Add(o)
}

func (h *host) variableAt(addr int64) *memory.Object {
	extent, ok := h.program.Executable.DataAt(addr)
	if !ok {
		return nil
	}
	if h.variables[extent.Start] == nil {
		o := &memory.Object{Kind: memory.StaticObject, Start: memory.Pointer(extent.Start), Size: extent.Size}
		if extent.Name != "" {
			o.Name = native.Demangle(extent.Name)
			o.Pos = h.program.sources.later(extent.Start)
		}
		h.variables[extent.Start] = h.add(o)
	}
	return h.variables[extent.Start]
}

func (h *host) addressOf(block *native.Block) int64 {
	return memory.SharedSegment + int64(uintptr(unsafe.Pointer(block))-uintptr(unsafe.Pointer(&h.mpe.Memory.Bytes[0])))
}

// blockAt returns the block of the host's heap whose bytes hold an address or end there.
func (h *host) blockAt(addr int64) *native.Block {
	if addr>>32 != memory.SharedSegment>>32 {
		return nil
	}
	place := uint32(addr)
	page := h.process.Pages[place/native.PageSize]
	if page.Stride == 0 || page.First > place {
		return nil
	}
	start := place - (place-page.First)%page.Stride
	if start < native.WindowStart || int64(start)+max(int64(page.Stride), headerSize) > native.WindowEnd {
		return nil
	}
	block := memory.At[native.Block](h.mpe.Memory, start)
	isSound := block.State == native.Live || block.State == native.Freed || block.State == native.Stack
	if !isSound || int64(block.Offset)+int64(block.Size) > int64(page.Stride) || place-start-block.Offset > block.Size {
		return nil
	}
	return block
}

func (h *host) objectOf(block *native.Block) *memory.Object {
	start := h.addressOf(block) + int64(block.Offset)
	if o := h.mpe.Memory.ByID(block.Object % memory.MaxObjects); o != nil && o.IsNative && o.Start.Addr() == start {
		return o
	}
	o := &memory.Object{Kind: memory.HeapObject, Start: memory.Pointer(start), Size: sizeOf(block)}
	pos, function := h.program.sources.userLine(h.process.Trace(block.Allocated))
	o.Pos = pos
	switch {
	case block.State == native.Stack:
		o.Name = "the stack of another thread"
	case !pos.IsValid():
		o.Name = "a block that " + cmp.Or(function, "a library") + " has allocated"
	}
	if h.add(o) == nil {
		return nil
	}
	block.Object = o.Start.ID()
	if len(h.blocks) == cap(h.blocks) {
		h.blocks = slices.DeleteFunc(h.blocks, func(o *memory.Object) bool { return o.Freed })
		h.blocks = slices.Grow(h.blocks, len(h.blocks))
	}
	h.blocks = append(h.blocks, o)
	if block.State == native.Freed {
		h.mpe.Process.Remove(o, h.lineOf(block.Freed))
	}
	return o
}

// sizeOf leaves out the spare capacity of a vector. One that is empty may serve as a plain buffer, after reserve.
func sizeOf(block *native.Block) int64 {
	return int64(min(cmp.Or(block.Length, block.Size), block.Size))
}

// resizeVectors follows the changes that the host has made to the sizes of its vectors.
func (h *host) resizeVectors() {
	if h.process.Resized == 0 {
		return
	}
	h.process.Resized = 0
	for _, o := range h.blocks {
		if block := h.blockAt(o.Start.Addr()); block != nil && !o.Freed && sizeOf(block) != o.Size {
			h.resize(o, o.Start.Addr(), sizeOf(block))
		}
	}
}

// resize gives an object another extent, which overlaps the old one.
func (h *host) resize(o *memory.Object, start, size int64) {
	oldStart, oldEnd := o.Start.Addr(), o.Start.Addr()+o.Size
	if start < oldStart {
		h.meet(start, oldStart-start)
	}
	if start+size > oldEnd {
		h.meet(oldEnd, start+size-oldEnd)
	}
	o.Start = memory.NewPointer(o.Start.ID(), start)
	o.Size = size
	o.Shadow = nil
	o.Listed = race.Summary{}
	h.mpe.Memory.Publish(o.Start.ID(), o)
	h.mpe.Memory.ForgetUntagged()
}

// spareBytes returns the capacity that a vector has beyond its elements.
func (h *host) spareBytes(o *memory.Object) int64 {
	if block := h.blockAt(o.Start.Addr()); block != nil && o.IsNative && o.Kind == memory.HeapObject {
		return int64(block.Size) - o.Size
	}
	return 0
}

func (h *host) lineOf(trace uint32) source.Pos {
	pos, _ := h.program.sources.userLine(h.process.Trace(trace))
	return pos
}

// removeFreed ends the objects whose blocks the host has freed.
func (h *host) removeFreed(c *cpe.Core) {
	if h.process.LastFreed.Load() == 0 {
		return
	}
	for id := h.process.LastFreed.Swap(0); id != 0; {
		freed := h.process.Freed[id%memory.MaxObjects]
		o := c.Memory.ByID(id % memory.MaxObjects)
		if o == nil || !o.IsNative || o.Freed {
			return
		}
		if h.hasSpawned() { // it races with any core that may still use the block
			c.Record(&cpe.Access{Site: h.siteOf(siteKey{trace: freed.Trace, access: native.Write}), Ptr: o.Start, Size: o.Size, Write: true, Object: o})
		}
		c.Process.Remove(o, h.lineOf(freed.Trace))
		id = freed.Next
	}
}

// Release implements cpe.Native.
func (h *host) Release(o *memory.Object) {
	if block := h.blockAt(o.Start.Addr()); block != nil && block.State == native.Live {
		h.garbage = append(h.garbage, block)
	}
}

func (h *host) giveBackGarbage() {
	for _, block := range h.garbage {
		block.State = native.Freed
		block.Next = h.process.Garbage
		h.process.Garbage = uint32(h.addressOf(block))
	}
	h.garbage = h.garbage[:0]
}

// claim is Space.Claim.
func (h *host) claim(end int64) bool {
	for {
		frontier := h.process.Frontier.Load()
		switch ours, theirs := int64(frontier>>32), int64(uint32(frontier)); {
		case end <= ours:
			return true
		case end > theirs:
			return false
		case h.process.Frontier.CompareAndSwap(frontier, uint64(end<<32|theirs)):
			return true
		}
	}
}

// A mirror is a copy, in the window, of constants of a shared library.
type mirror struct {
	native.Mapping
	copy int64
}

// libraryStart is below every address at which the system maps a library.
const libraryStart = 1 << 44

// mappingAt returns what the host has at an address outside the window.
func (h *host) mappingAt(addr uint64) (native.Mapping, bool) {
	holds := func(m native.Mapping) bool { return m.Start <= addr && addr < m.End }
	if addr < libraryStart || addr >= 1<<47 {
		return native.Mapping{}, false
	}
	if !slices.ContainsFunc(h.mappings, holds) {
		h.mappings = h.process.Mappings()
	}
	if i := slices.IndexFunc(h.mappings, holds); i >= 0 {
		return h.mappings[i], true
	}
	return native.Mapping{}, false
}

// maxMirror is the most constants of one library that are copied.
const maxMirror = 64 << 20

// Mirror implements cpe.Native. Libraries return their messages as pointers to constants.
func (h *host) Mirror(c *cpe.Core, p memory.Pointer) memory.Pointer {
	addr := uint64(p)
	mapping, isMapped := h.mappingAt(addr)
	if !isMapped || !mapping.IsConstant || !mapping.IsLibrary() || mapping.End-mapping.Start > maxMirror {
		return p
	}
	i := slices.IndexFunc(h.mirrors, func(m mirror) bool { return m.Mapping == mapping })
	if i < 0 {
		o := c.Malloc(int64(mapping.End-mapping.Start), "the constants of "+mapping.Path)
		if o == nil || h.process.ReadAt(c.Raw(o.Start, o.Size), mapping.Start) != nil {
			return p
		}
		i = len(h.mirrors)
		h.mirrors = append(h.mirrors, mirror{mapping, o.Start.Addr()})
	}
	return memory.Pointer(h.mirrors[i].copy + int64(addr-mapping.Start))
}

// original undoes Mirror.
func (h *host) original(p memory.Pointer) uint64 {
	for _, m := range h.mirrors {
		if offset := uint64(int64(p) - m.copy); offset < m.End-m.Start {
			return m.Start + offset
		}
	}
	return uint64(p)
}

// refuseOutside rewords the finding about an access to memory that the host has, and swsim cannot reach.
func (h *host) refuseOutside(f *diag.Finding, a *cpe.Access) {
	mapping, isMapped := h.mappingAt(uint64(a.Ptr))
	if !isMapped {
		return
	}
	what := "memory from mmap, or a thread-local variable"
	if mapping.IsLibrary() {
		what = "static data of " + mapping.Path
	}
	f.Code = diag.Unsupported
	f.Message = fmt.Sprintf("%s is %s, which simulated code cannot reach", cmp.Or(a.Name(), "the data"), what)
	f.Related = nil
	f.Fix = "copy it to a block from malloc or new, or link the library statically"
}
