//go:build unix

package sim

import (
	"golang.org/x/sys/unix"

	"swsim/internal/memory"
)

// headroom is the address space that must be left for swsim itself, since Go cannot survive the lack of it.
const headroom = 256 << 20

// reserveMemory maps address space, which takes memory only where it is touched.
func reserveMemory() (linearMemory, error) {
	spare, err := mapMemory(headroom)
	if err != nil {
		return nil, err
	}
	defer spare.Free()
	mapping, err := mapMemory(memory.Size + memory.Margin)
	return mapping[:min(len(mapping), memory.Size)], err
}

func mapMemory(size int) (linearMemory, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
}

func (m linearMemory) Free() { _ = unix.Munmap(m[:cap(m)]) }
