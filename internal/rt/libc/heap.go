package libc

import (
	"fmt"
	"math/bits"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

const pageSize = 8192

var heapFunctions = functions{
	"malloc":        func(c *cpe.Core) { c.ReturnPtr(Malloc(c, c.Int(0))) },
	"calloc":        returningPtr(calloc),
	"realloc":       func(c *cpe.Core) { c.ReturnPtr(reallocate(c, c.Ptr(0), c.Int(1))) },
	"free":          func(c *cpe.Core) { Free(c, c.Ptr(0)) },
	"memalign":      func(c *cpe.Core) { c.ReturnPtr(allocateAligned(c, c.Int(0), c.Int(1))) },
	"aligned_alloc": func(c *cpe.Core) { c.ReturnPtr(allocateAligned(c, c.Int(0), c.Int(1))) },
	// The Pro's library aligns for DMA.
	"libc_aligned_malloc":  func(c *cpe.Core) { c.ReturnPtr(allocateAligned(c, 128, c.Int(0))) },
	"libc_aligned_free":    func(c *cpe.Core) { Free(c, c.Ptr(0)) },
	"libc_uncached_malloc": mallocUncached,
	"libc_uncached_free":   func(c *cpe.Core) { Free(c, c.Ptr(0)) },
	"valloc":               func(c *cpe.Core) { c.ReturnPtr(allocateAligned(c, pageSize, c.Int(0))) },

	"posix_memalign": returning(posixMemalign),

	"__swsim_plain_bits": returning(plainBits),
}

// plainBits returns a word as the real machine would hold it. If it is a pointer
// into the object whose identity it carries, that is the address alone.
func plainBits(c *cpe.Core) int64 {
	p := c.Ptr(0)
	if int64(p) != p.Addr() {
		if o := c.ObjectOf(p); o != nil && o.Start.Add(o.Offset(p)) == p && o.Contains(p, 0) {
			return p.Addr()
		}
	}
	return int64(p)
}

// Malloc is malloc.
func Malloc(c *cpe.Core, size int64) memory.Pointer { return startOf(c, c.MallocUnset(size, "")) }

// Free is free, with its findings.
func Free(c *cpe.Core, p memory.Pointer) { release(c, blockAt(c, p), p) }

// allocate returns zeroed memory, or NULL where the real machine has no room either.
func allocate(c *cpe.Core, size int64, name string) memory.Pointer {
	return startOf(c, c.Malloc(size, name))
}

func startOf(c *cpe.Core, block *memory.Object) memory.Pointer {
	if block != nil {
		return block.Start
	}
	status(c, errNoMemory)
	return 0
}

func calloc(c *cpe.Core) memory.Pointer {
	overflow, size := bits.Mul64(uint64(c.Int(0)), uint64(c.Int(1)))
	return allocate(c, int64(size)|-truth(overflow != 0), "")
}

func duplicate(c *cpe.Core, s []byte) memory.Pointer {
	p := allocate(c, int64(len(s))+1, "")
	if !p.IsNull() {
		storeText(c, p, s)
	}
	return p
}

// allocateAligned takes a larger block if one of the exact size is not aligned.
func allocateAligned(c *cpe.Core, align, size int64) memory.Pointer {
	if align < 0 || align > memory.MaxData {
		status(c, errInvalid)
		return 0
	}
	align = 1 << bits.Len64(uint64(max(align, 1)-1))
	p := Malloc(c, size)
	if p.Addr()%align == 0 {
		return p
	}
	c.Free(c.ObjectOf(p))
	if p = Malloc(c, size+align); !p.IsNull() {
		p = p.Add(-p.Addr() & (align - 1))
		stateOf(c).aligned[p.Addr()] = true
	}
	return p
}

func posixMemalign(c *cpe.Core) int64 {
	align := c.Int(1)
	if align < 8 || align&(align-1) != 0 {
		return int64(errInvalid)
	}
	p := allocateAligned(c, align, c.Int(2))
	if p.IsNull() {
		return int64(errNoMemory)
	}
	c.StorePtr(c.Ptr(0), p)
	return 0
}

// blockAt returns the live block that the allocator returned as p. For any other
// pointer it returns nil, with a finding unless the pointer is null.
func blockAt(c *cpe.Core, p memory.Pointer) *memory.Object {
	if p.IsNull() {
		return nil
	}
	if origin := c.PointerOrigin(p); origin != 0 {
		c.UseUnset(origin, "an argument of "+c.Site.Callee)
		return nil
	}
	o := c.ObjectOf(p)
	f := diag.Finding{Code: diag.Runtime, Fix: "pass only a pointer that malloc returned"}
	switch {
	case o == nil:
		f.Message = fmt.Sprintf("%#x, which is no live block from malloc", p.Addr())
	case o.Kind == memory.LDMHeapObject:
		f.Code, f.Message, f.Fix = diag.LDMAccess, "a block of LDM", "release it with ldm_free"
	case o.Kind != memory.HeapObject:
		f.Message, f.Variable = fmt.Sprintf("a pointer to %s, which did not come from malloc", o), o.Name
	case o.Freed:
		f.Code, f.Message, f.Fix = diag.UseAfterFree, fmt.Sprintf("%s, which is freed already", o), "free each block once, after its last use"
		f.Related = []diag.Related{{Pos: o.FreedAt, Message: "it was freed here"}}
	case o.Offset(p) != 0 && !stateOf(c).aligned[p.Addr()]:
		f.Message = fmt.Sprintf("a pointer %d bytes from the start of %s", o.Offset(p), o)
	default:
		return o
	}
	f.Message = c.Site.Callee + " is given " + f.Message
	c.Report(f)
	return nil
}

// release frees the block, if there is one, that the program knows as p.
func release(c *cpe.Core, block *memory.Object, p memory.Pointer) {
	if block == nil {
		return
	}
	if c.Group.Started() != 0 {
		c.Write(block.Start, block.Size) // it races with any core that may still use the block
	}
	delete(stateOf(c).aligned, p.Addr())
	c.Free(block)
}

// reallocate always moves the block, so that stale pointers are found.
func reallocate(c *cpe.Core, old memory.Pointer, size int64) (moved memory.Pointer) {
	block := blockAt(c, old)
	if block == nil {
		return Malloc(c, size)
	}
	if size != 0 {
		if moved = Malloc(c, size); moved.IsNull() {
			return 0
		}
		c.Move(moved, old, min(size, c.Room(old)))
	}
	release(c, block, old)
	return moved
}

func mallocUncached(c *cpe.Core) {
	p := Malloc(c, c.Int(0))
	if !p.IsNull() {
		c.ObjectOf(p).Uncached = true
	}
	c.ReturnPtr(p)
}
