package opencl

import (
	"bytes"
	"fmt"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/memory"
)

// The flags of a buffer.
const (
	writeOnly = 2 << iota
	readOnly
	useHostPointer
	_
	copyHostPointer
)

type buffer struct {
	start       memory.Pointer
	size, flags int64
	pos         source.Pos
	own         *memory.Object // nil if the memory is the host's
	isReleased  bool
}

func (*buffer) invalid() status { return invalidBuffer }

func (b *buffer) release(c call) {
	b.isReleased = true
	if b.own != nil {
		c.Free(b.own)
	}
}

var bufferFunctions = map[string]cpe.Function{
	"clCreateBuffer":       returnsPointer(createBuffer),
	"clEnqueueReadBuffer":  returnsStatus(func(c call) { c.transfer(true) }),
	"clEnqueueWriteBuffer": returnsStatus(func(c call) { c.transfer(false) }),
	"clEnqueueCopyBuffer": returnsStatus(func(c call) {
		size := c.Int(5)
		from, to := c.part(1, c.Int(3), size), c.part(2, c.Int(4), size)
		if from.Addr() < to.Addr()+size && to.Addr() < from.Addr()+size {
			c.fail(copyOverlap, "the two parts of the buffer overlap")
		}
		e := c.enqueue(6)
		c.Transfer(to, from, size)
		c.finish(e, 8)
	}),
	"clEnqueueFillBuffer": returnsStatus(func(c call) {
		unit, offset, size := c.Int(3), c.Int(4), c.Int(5)
		to := c.part(1, offset, size)
		if unit <= 0 || offset%unit != 0 || size%unit != 0 {
			c.fail(invalidValue, "the offset and the size must be multiples of the pattern's size, %d", unit)
		}
		e := c.enqueue(6)
		filling := bytes.Repeat(c.Read(c.Ptr(2), unit), int(size/unit))
		copy(c.Write(to, size), filling)
		c.finish(e, 8)
	}),
	"clEnqueueMapBuffer": returnsPointer(func(c call) memory.Pointer {
		p := c.part(1, c.Int(4), c.Int(5))
		c.endTransfer(c.enqueue(6), p, c.Int(5), true)
		return p
	}),
	"clEnqueueUnmapMemObject": returnsStatus(func(c call) {
		lookUp[*buffer](c, c.Int(1))
		c.finish(c.enqueue(3), 5)
	}),
}

func createBuffer(c call) memory.Pointer {
	lookUp[*context](c, c.Int(0))
	b := &buffer{flags: c.Int(1), size: c.Int(2), start: c.Ptr(3), pos: c.Pos()}
	switch wantsHost := b.flags&(useHostPointer|copyHostPointer) != 0; {
	case b.size <= 0:
		c.fail(invalidBufferSize, "the size is %d", b.size)
	case wantsHost == b.start.IsNull():
		c.fail(invalidHostPointer, "a host pointer goes with CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR, and neither without the other")
	case b.flags&useHostPointer != 0:
		c.Read(b.start, b.size)
		return c.newHandle(b)
	}
	b.own = c.MallocUnset(b.size, "")
	if b.own == nil {
		c.fail(allocationFailure, "there is no room for %d bytes", b.size)
	}
	if b.flags&copyHostPointer != 0 {
		c.Transfer(b.own.Start, b.start, b.size)
	}
	b.start = b.own.Start
	return c.newHandle(b)
}

// part returns the start of some bytes of the buffer in an argument.
func (c call) part(arg int, offset, size int64) memory.Pointer {
	b := lookUp[*buffer](c, c.Int(arg))
	if offset < 0 || size < 0 || offset > b.size-size {
		c.fail(invalidValue, "%d bytes from offset %d do not fit in the buffer, which has %d", size, offset, b.size)
	}
	return b.start.Add(offset)
}

// transfer serves clEnqueueReadBuffer and clEnqueueWriteBuffer.
func (c call) transfer(toHost bool) {
	size, host := c.Int(4), c.Ptr(5)
	device := c.part(1, c.Int(3), size)
	e := c.enqueue(6)
	if toHost {
		c.Transfer(host, device, size)
	} else {
		c.Transfer(device, host, size)
	}
	c.endTransfer(e, host, size, toHost)
}

// endTransfer is finish for a command whose third argument says whether it blocks.
func (c call) endTransfer(e *event, host memory.Pointer, size int64, toHost bool) {
	c.finish(e, 8)
	if c.Int(2) != 0 {
		c.await(e.after)
	} else {
		c.leavePending(e, host, size, toHost)
	}
}

// Accessed implements cpe.Watcher, for a buffer that kernels may only read or only write.
func (b *buffer) Accessed(c *cpe.Core, a *cpe.Access) bool {
	forbidden, verb, flag := int64(writeOnly), "reads", "CL_MEM_WRITE_ONLY"
	if a.Write {
		forbidden, verb, flag = readOnly, "writes", "CL_MEM_READ_ONLY"
	}
	if b.flags&forbidden == 0 || a.Ptr.Addr() >= b.start.Addr()+b.size || a.Ptr.Addr()+a.Size <= b.start.Addr() {
		return false
	}
	if !a.IsRange {
		c.Report(diag.Finding{Code: diag.Runtime, Variable: a.Name(),
			Message: fmt.Sprintf("the kernel %s %s, but its buffer is %s", verb, a.Element(0), flag),
			Related: []diag.Related{{Pos: b.pos, Message: "the buffer is made here"}},
			Fix:     "make the buffer with CL_MEM_READ_WRITE"})
		c.Process.Unwatch(a.Object, b)
	}
	return true
}
