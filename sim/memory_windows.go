package sim

import "swsim/internal/memory"

// reserveMemory leaves it to Go, whose large blocks take memory only where they are touched.
func reserveMemory() (linearMemory, error) { return make(linearMemory, memory.Size), nil }

func (linearMemory) Free() {}
