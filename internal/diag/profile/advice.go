package profile

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/diag/source"
)

// Advice is a change to the program, with the cycles that it might save.
type Advice struct {
	Pos    source.Pos
	Text   string
	Cycles int64
}

const (
	maxAdvice = 5
	// leastGain is the share of all kernels' time below which a change is not worth naming.
	leastGain = 0.03
	// leastImbalance is how many times the average work the busiest CPE must do for that to be named.
	leastImbalance = 1.1
	// goodBlock is the size of block from which DMA is near its best.
	goodBlock = 2048
)

// Advice returns the changes that would gain most, best first.
func (p *Profile) Advice() (all []Advice) {
	for _, k := range p.Kernels {
		if k.Overflows {
			all = append(all, Advice{k.Pos, "make the buffers fit LDM, as the finding says", k.Elapsed()})
			continue
		}
		all = slices.Concat(all, k.stageArrays(p.Chip), k.enlargeBlocks(p.Chip), k.overlap(), k.balance(), k.merge())
	}
	least := int64(leastGain * float64(p.kernelCycles()))
	all = slices.DeleteFunc(all, func(a Advice) bool { return a.Cycles <= least })
	slices.SortFunc(all, func(a, b Advice) int {
		return cmp.Or(cmp.Compare(b.Cycles, a.Cycles), source.Compare(a.Pos, b.Pos), cmp.Compare(a.Text, b.Text))
	})
	return all[:min(len(all), maxAdvice)]
}

// kernelCycles returns the time of all kernels with their launches.
func (p *Profile) kernelCycles() (cycles int64) {
	for _, k := range p.Kernels {
		cycles += k.Elapsed()
	}
	return cycles
}

// Elapsed returns the kernel's time with that of starting and joining the CPEs.
func (k *Kernel) Elapsed() int64 { return k.Cycles + k.launchCycles() }

func (k *Kernel) launchCycles() int64 {
	return k.Launches * cpe.LaunchCycles * k.width() / cpe.CPEs
}

func (k *Kernel) width() int64 { return int64(bits.OnesCount64(k.CPEs)) }

// Total returns the sum of the kernel's lines.
func (k *Kernel) Total() (sum Line) {
	for _, l := range k.Lines {
		sum.Compute, sum.DataWait, sum.CoreWait = sum.Compute+l.Compute, sum.DataWait+l.DataWait, sum.CoreWait+l.CoreWait
		sum.Loads, sum.Stores, sum.Transfers, sum.Bytes = sum.Loads+l.Loads, sum.Stores+l.Stores, sum.Transfers+l.Transfers, sum.Bytes+l.Bytes
	}
	return sum
}

func (k *Kernel) transferCycles() (cycles int64) {
	for _, flow := range k.Flows {
		cycles += flow.Cycles
	}
	return cycles
}

// inGoodBlocks returns the cycles of moving bytes in blocks of goodBlock.
func (k *Kernel) inGoodBlocks(chip cpe.Chip, bytes int64) int64 {
	return dma.Cycles(chip, dma.Shape{Size: goodBlock}, int(k.width())) * bytes / goodBlock
}

func (k *Kernel) stageArrays(chip cpe.Chip) (advice []Advice) {
	type use struct {
		Accesses
		worst Place
	}
	var uses map[string]*use
	for _, place := range slices.SortedFunc(maps.Keys(k.Direct), comparePlaces) {
		u, a := entry(&uses, place.Variable), k.Direct[place]
		if u.Stalls() == 0 || a.Stalls() > k.Direct[u.worst].Stalls() {
			u.worst = place
		}
		u.Loads, u.Stores = u.Loads+a.Loads, u.Stores+a.Stores
	}
	for name, u := range uses {
		clause, how, what := "copy", "move it to LDM and back by DMA", "reads and writes"
		if u.Stores == 0 {
			clause, how, what = "copyin", "fetch it into LDM by DMA", "reads"
		} else if u.Loads == 0 {
			how, what = "build it in LDM and store it by DMA", "writes" // copyout would overwrite what the loop skips
		}
		if k.IsRegion && name != "" {
			how = fmt.Sprintf("give it a clause such as %s(%s), with a shape that the compiler knows", clause, name)
		}
		gain := u.Stalls() - k.inGoodBlocks(chip, elementSize*(u.Loads+u.Stores))
		advice = append(advice, Advice{u.worst.Line,
			fmt.Sprintf("%s direct %s of %s in main memory: %s", count(u.Loads+u.Stores), what, cmp.Or(name, "data"), how), gain / k.width()})
	}
	return advice
}

func comparePlaces(a, b Place) int {
	return cmp.Or(source.Compare(a.Line, b.Line), cmp.Compare(a.Variable, b.Variable))
}

func (k *Kernel) enlargeBlocks(chip cpe.Chip) (advice []Advice) {
	// Only the part of the transfers' time that CPEs wait for can be gained.
	exposed := min(1, float64(k.Total().DataWait)/float64(max(k.transferCycles(), 1)))
	for route, flow := range k.Flows {
		block := flow.Bytes / flow.Blocks
		if route.Remote || block >= goodBlock/2 || flow.Blocks < 2*k.Launches*k.width() {
			continue
		}
		how := "move more with each transfer"
		switch {
		case flow.Blocks > flow.Count:
			how = "divide the array along its last dimension in Fortran, or its first in C, so that blocks are longer"
		case k.IsRegion:
			how = fmt.Sprintf("use a tile about %d times as large", goodBlock/block)
		}
		gain := float64(flow.Cycles-k.inGoodBlocks(chip, flow.Bytes)) * exposed
		advice = append(advice, Advice{route.Line,
			fmt.Sprintf("the %s of %s moves blocks of %s: %s", route.Kind, cmp.Or(route.Variable, "data"), Size(block), how), int64(gain) / k.width()})
	}
	return advice
}

// overlap suggests double buffering where CPEs wait for all of their transfers' time.
func (k *Kernel) overlap() []Advice {
	total := k.Total()
	if k.IsRegion || total.Transfers < 4*k.Launches*k.width() {
		return nil
	}
	hidden := max(0, k.transferCycles()-total.DataWait)
	return []Advice{{k.Pos, k.Name + " waits for transfers that it could compute through: use two buffers, and start the next transfer first",
		min(total.Compute+total.Stalls()-hidden, total.DataWait) / k.width()}}
}

func (k *Kernel) balance() []Advice {
	var sum int64
	for _, work := range k.Work {
		sum += work
	}
	most, how := slices.Max(k.Work[:]), "spread the work evenly"
	if k.IsRegion {
		how = "use a smaller tile, or collapse loops, so that all 64 get equal work"
	}
	ratio := float64(most*cpe.CPEs) / float64(max(sum, 1))
	if ratio < leastImbalance {
		return nil
	}
	return []Advice{{k.Pos, fmt.Sprintf("the busiest CPE does %.1f times the average work: %s", ratio, how), most - sum/cpe.CPEs}}
}

func (k *Kernel) merge() []Advice {
	if k.Launches < 10 {
		return nil
	}
	return []Advice{{k.Pos, fmt.Sprintf("the CPEs are started %s times: give each launch more work, or move the loop around it inside", count(k.Launches)),
		k.launchCycles() - k.launchCycles()/k.Launches}}
}
