package machine

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"swsim/internal/diag"
	"swsim/ldm"
)

const (
	pageSize      = 1 << 16
	maxSmallBlock = pageSize / 4
)

// heap places blocks in main memory. A page holds small blocks of one size, or
// part of one large block, so the block at an address is found at once.
type heap struct {
	pages []heapPage // by address
	free  []pageRun  // in order of address
	small map[int64][]uint32
	fresh uint32 // memory from here on has never been used, and is zero
}

type heapPage struct {
	blockSize uint32 // 0 for a large block
	objects   []uint32
}

type pageRun struct{ first, count int64 }

func (h *heap) init(start, limit int64) {
	first, end := ldm.RoundUp(start, pageSize)/pageSize, int64(MemoryPages)
	if limit > 0 {
		end = min(end, (staticStart+limit)/pageSize)
	}
	h.free, h.small = []pageRun{{first, max(0, end-first)}}, map[int64][]uint32{}
}

// blockSize rounds a size, with its gap, to one of four steps in each doubling.
func blockSize(size int64) int64 {
	size += 16
	if size > maxSmallBlock {
		return ldm.RoundUp(size, pageSize)
	}
	return ldm.RoundUp(size, max(32, int64(1)<<bits.Len64(uint64(size))>>3))
}

func (h *heap) takePages(count int64) (first int64, ok bool) {
	i := slices.IndexFunc(h.free, func(run pageRun) bool { return run.count >= count })
	if i < 0 {
		return 0, false
	}
	first = h.free[i].first
	h.free[i] = pageRun{first + count, h.free[i].count - count}
	if missing := int(first+count) - len(h.pages); missing > 0 {
		h.pages = append(h.pages, make([]heapPage, missing)...)
	}
	return first, true
}

func (h *heap) alloc(size int64) (at uint32, ok bool) {
	if size = blockSize(size); size > maxSmallBlock {
		first, ok := h.takePages(size / pageSize)
		return uint32(first * pageSize), ok
	}
	if len(h.small[size]) == 0 {
		page, ok := h.takePages(1)
		if !ok {
			return 0, false
		}
		h.pages[page] = heapPage{uint32(size), make([]uint32, pageSize/size+1)}
		for i := pageSize/size - 1; i >= 0; i-- {
			h.small[size] = append(h.small[size], uint32(page*pageSize+i*size))
		}
	}
	list := h.small[size]
	h.small[size] = list[:len(list)-1]
	return list[len(list)-1], true
}

// setObject records which object a block is, or 0 for none.
func (h *heap) setObject(at uint32, size int64, id uint32) {
	if page := h.pages[at/pageSize]; page.blockSize != 0 {
		page.objects[at%pageSize/page.blockSize] = id
		return
	}
	large := heapPage{objects: []uint32{id}}
	for i := range blockSize(size) / pageSize {
		h.pages[int64(at/pageSize)+i] = large
	}
}

func (h *heap) objectAt(at uint32) uint32 {
	if int(at/pageSize) >= len(h.pages) {
		return 0
	}
	switch page := h.pages[at/pageSize]; {
	case page.objects == nil:
		return 0
	case page.blockSize == 0:
		return page.objects[0]
	default:
		return page.objects[at%pageSize/page.blockSize]
	}
}

func (h *heap) release(at uint32, size int64) {
	h.setObject(at, size, 0)
	if size = blockSize(size); size <= maxSmallBlock {
		h.small[size] = append(h.small[size], at)
		return
	}
	run := pageRun{int64(at / pageSize), size / pageSize}
	i, _ := slices.BinarySearchFunc(h.free, run.first, func(r pageRun, first int64) int { return int(r.first - first) })
	h.free = slices.Insert(h.free, i, run)
	for _, j := range []int{i, i - 1} {
		if j >= 0 && j+1 < len(h.free) && h.free[j].first+h.free[j].count == h.free[j+1].first {
			h.free[j].count += h.free[j+1].count
			h.free = slices.Delete(h.free, j+1, j+2)
		}
	}
}

// used returns the bytes of static data and of pages that hold blocks, in a heap without a limit.
func (h *heap) used() int64 {
	used := int64(MaxData)
	for _, run := range h.free {
		used -= run.count * pageSize
	}
	return used
}

// Malloc allocates size zero bytes of main memory, aligned to 32, at the core's
// position. name may be "". It returns nil where the real machine has no room. Where
// only swsim has none it ends the job, since the program would take the wrong branch.
func (c *Core) Malloc(size int64, name string) *Object {
	room := cmp.Or(c.SharedSize, c.Chip.MainSize)
	if size < 0 || size > room {
		return nil
	}
	c.needIdentity()
	at, ok := c.heap.alloc(size)
	if !ok && room > MaxData && size <= room-c.heap.used() {
		c.Trap(diag.Finding{Code: diag.Limit, Variable: name, Fix: "run a smaller problem",
			Message: fmt.Sprintf("there is no room for the %d bytes of %s: swsim holds at most %d MB of data for each rank",
				size, cmp.Or(name, "this block"), MaxData>>20)}, Fault{})
	}
	if !ok {
		return nil
	}
	if at < c.heap.fresh {
		clear(c.Memory[at:min(int64(at)+size, int64(c.heap.fresh))])
	}
	c.heap.fresh = max(c.heap.fresh, at+uint32(size))
	o := c.addObject(&Object{Kind: HeapObject, Start: Pointer(SharedSegment + int64(at)), Size: size, Name: name, Pos: c.Pos()})
	c.heap.setObject(at, size, o.Start.object())
	return o
}

// AllocLDM allocates size unset bytes on the CPE's LDM heap, or returns nil if
// they do not fit below its stack.
func (c *Core) AllocLDM(size int64, name string) *Object {
	c.Exclusive()
	c.needIdentity()
	block := c.Pad.Alloc(size, c.StackPointer())
	if block == nil {
		return nil
	}
	o := c.addObject(&Object{Kind: LDMHeapObject, Start: Pointer(block.Addr), Size: size, Name: name, Pos: c.Pos(), owner: c.ID})
	block.Object = o.Start.object()
	c.setStackLimit()
	c.MakeUnset(o.Start, size, c.OriginID(Origin{Name: name, Pos: o.Pos, How: "allocated in LDM here"}))
	return o
}

// Free ends the life of a live object from Malloc, or from AllocLDM on this core.
func (c *Core) Free(o *Object) {
	if c.schedule == Speculative && c.predatesSpeculation(o) {
		c.Serialize() // nothing could bring it back
	}
	c.Exclusive()
	if o.Kind == LDMHeapObject {
		c.Pad.Free(o.Start.Addr())
		c.setStackLimit()
	} else {
		c.heap.release(uint32(o.Start), o.Size)
	}
	c.removeObject(o, c.Pos())
}

func (c *Core) setStackLimit() {
	if !c.StackInMain {
		c.control.stackLimit = c.Pad.HeapEnd()
	}
}

// needIdentity ends the job if every identity is in use.
func (c *Core) needIdentity() {
	if !c.hasFreeObject() {
		c.Trap(diag.Finding{Code: diag.Limit, Fix: "allocate fewer and larger blocks",
			Message: fmt.Sprintf("swsim holds at most %d blocks for each rank", MaxObjects-FirstStaticObject)}, Fault{})
	}
}
