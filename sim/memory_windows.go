package sim

import "swsim/internal/machine"

// reserveMemory leaves it to Go, whose large blocks take memory only where they are touched.
func reserveMemory() (linearMemory, error) { return make(linearMemory, machine.MemorySize), nil }

func (linearMemory) Free() {}
