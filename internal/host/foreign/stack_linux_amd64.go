package foreign

import (
	"unsafe"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"
)

// IsSupported reports whether foreign code can run on this computer. It is compiled for AVX2.
func IsSupported() bool { return cpu.X86.HasAVX2 && cpu.X86.HasBMI2 }

const (
	// stackSize is ample, since recursion is only as deep as LDM allows: 8,192 calls.
	stackSize = 256 << 20
	guardSize = 64 << 10
	// redZone is the bytes below its stack pointer that a function may use.
	redZone = 128
)

// NewStack returns a stack whose code can read a table, which must outlive it.
func NewStack(table []Function) (*Stack, error) {
	memory, err := unix.Mmap(-1, 0, stackSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE|unix.MAP_STACK)
	if err != nil {
		return nil, err
	}
	s := &Stack{memory: memory}
	if err := unix.Mprotect(memory[:guardSize], unix.PROT_NONE); err != nil {
		s.Close()
		return nil, err
	}
	s.context.yield = addressOfYield()
	s.context.table = uintptr(unsafe.Pointer(unsafe.SliceData(table)))
	s.context.suspended.sp = uintptr(unsafe.Pointer(&memory[0])) + stackSize
	return s, nil
}

// Close releases the stack, with any call that is left on it.
func (s *Stack) Close() { _ = unix.Munmap(s.memory) } // it cannot fail for a whole mapping

// Call runs f to its end. serve returns the result of each request, and may call again.
func (s *Stack) Call(f Function, memory []byte, first, second uint32, serve func(*Request) uint64) {
	c := &s.context
	outer := c.suspended
	start(c, (outer.sp-redZone)&^15, f, unsafe.SliceData(memory), first, second)
	for c.request.Kind != finished {
		resume(c, serve(&c.request))
	}
	c.suspended = outer
}

// start and resume return when the foreign code makes a request, or has finished.

func start(c *context, sp uintptr, f Function, memory *byte, first, second uint32)

func resume(c *context, result uint64)

func addressOfYield() uintptr
