package memory

import (
	"math/bits"
	"slices"

	"swsim/internal/diag/source"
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
	first, end := roundUp(start, pageSize)/pageSize, int64(Pages)
	if limit > 0 {
		end = min(end, (StaticStart+limit)/pageSize)
	}
	h.free = []pageRun{{first, max(0, end-first)}}
	h.small = map[int64][]uint32{}
}

// blockSize rounds a size, with its gap, to one of four steps in each doubling.
func blockSize(size int64) int64 {
	size += 16
	if size > maxSmallBlock {
		return roundUp(size, pageSize)
	}
	return roundUp(size, max(32, int64(1)<<bits.Len64(uint64(size))>>3))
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
	size = blockSize(size)
	if size > maxSmallBlock {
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
	size = blockSize(size)
	if size <= maxSmallBlock {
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

func roundUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// Allocate makes a block of size zero bytes, aligned to 32, or returns nil if there is no room.
func (s *Space) Allocate(size int64, name string, pos source.Pos) *Object {
	return s.AllocateUnset(size, name, pos, 0)
}

// maxUnsetEnd is how much of each end of a block starts unset. The rest of a larger one is zero,
// so that the host need not provide pages which the program never uses.
const maxUnsetEnd = 32 << 20

// AllocateUnset is Allocate for a block that starts unset, unless origin is 0.
func (s *Space) AllocateUnset(size int64, name string, pos source.Pos, origin OriginID) *Object {
	h := &s.heap
	at, ok := h.alloc(size)
	if !ok {
		return nil
	}
	if s.Claim != nil && !s.Claim(roundUp(int64(at)+blockSize(size), pageSize)) {
		h.release(at, size)
		return nil
	}
	filled := WithWitness(size)
	if at < h.fresh && (origin == 0 || filled > 2*maxUnsetEnd) {
		clear(s.Bytes[at:min(int64(at)+filled, int64(h.fresh))])
	}
	h.fresh = max(h.fresh, at+uint32(filled))
	o := s.Add(&Object{Kind: HeapObject, Start: Pointer(SharedSegment + int64(at)), Size: size, Name: name, Pos: pos})
	h.setObject(at, size, o.Start.ID())
	if origin != 0 {
		head := min(filled, maxUnsetEnd)
		tail := min(filled-head, maxUnsetEnd)
		FillUnset(s.Bytes, at, head, origin)
		FillUnset(s.Bytes, at+uint32(filled-tail), tail, origin)
	}
	return o
}

// Unused returns the bytes of the pages that hold no block.
func (s *Space) Unused() (bytes int64) {
	for _, run := range s.heap.free {
		bytes += run.count * pageSize
	}
	return bytes
}
