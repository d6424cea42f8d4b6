//go:build unix

package sim

import (
	"golang.org/x/sys/unix"

	"swsim/internal/machine"
)

// reserveMemory maps address space, which takes memory only where it is touched.
func reserveMemory() (linearMemory, error) {
	return unix.Mmap(-1, 0, machine.MemorySize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
}

func (m linearMemory) Free() { _ = unix.Munmap(m) }
