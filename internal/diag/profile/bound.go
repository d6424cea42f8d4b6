package profile

import (
	"cmp"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/dma"
)

// A Part is something that a kernel spends its time on.
type Part struct {
	Name  string
	Share float64
	bound string // its name as what limits the kernel
}

// Parts returns the shares of the kernel's time, which add up to one.
func (k *Kernel) Parts() []Part {
	total := k.Total()
	share := func(cycles int64) float64 { return float64(cycles) / float64(max(k.Elapsed()*k.width(), 1)) }
	idle := max(0, k.Cycles*k.width()-total.Cycles()) + total.CoreWait
	return []Part{
		{"computing", share(total.Compute), "computing"},
		{"direct main memory", share(total.Stalls()), "direct accesses to main memory"},
		{"waiting for data", share(total.DataWait), "DMA"},
		{"waiting for other CPEs", share(idle), "balance"},
		{"launching", share(k.launchCycles() * k.width()), "launching"},
	}
}

// Operations returns the cycles of computing that the kernel's own code takes, on all CPEs together.
// The MPE alone would take as long, since the model has it reach main memory at no further cost.
func (k *Kernel) Operations() int64 { return k.Total().Compute - k.inLibrary }

// DMABytes returns what its transfers move between main memory and LDM.
func (k *Kernel) DMABytes() (bytes int64) {
	for route, flow := range k.Flows {
		if !route.Remote {
			bytes += flow.Bytes
		}
	}
	return bytes
}

// elementSize is taken for that of a direct access.
const elementSize = 8

// Traffic returns all the bytes that it moves to and from main memory.
func (k *Kernel) Traffic() int64 {
	total := k.Total()
	return k.DMABytes() + elementSize*(total.Loads+total.Stores)
}

// Seconds returns the kernel's elapsed time.
func (k *Kernel) Seconds(chip cpe.Chip) float64 { return float64(max(k.Elapsed(), 1)) / chip.Hz }

// Verdict says in one line how well the kernel uses the machine.
func (k *Kernel) Verdict(chip cpe.Chip) string {
	if k.Overflows {
		return "its buffers overflow LDM, so it cannot run on the machine; these figures take LDM to be large enough"
	}
	largest := slices.MaxFunc(k.Parts(), func(a, b Part) int { return cmp.Compare(a.Share, b.Share) })
	gain := float64(k.Operations()) / float64(max(k.Elapsed(), 1))
	bandwidth := float64(k.DMABytes()) / k.Seconds(chip) / dma.PeakRate(chip)
	return fmt.Sprintf("bound by %s; %.2g times as fast as the MPE alone, at %.0f%% of the peak bandwidth of DMA", largest.bound, gain, 100*bandwidth)
}
