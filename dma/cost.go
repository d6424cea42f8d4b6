package dma

import (
	"math/bits"

	"swsim/cpe"
)

// bandwidth is the GB/s that STREAM's copy reaches on the 64 CPEs of an SW26010,
// which wait for each contiguous transfer of smallestBlock bytes, twice that, and so on.
var bandwidth = [...]float64{0.5, 0.9, 1.3, 1.9, 3.0, 6.0, 8.8, 12.5, 15.3, 18.4, 19.1, 20.0}

const (
	smallestBlock = 8
	// proSpeedup is the ratio of the chips' peak bandwidths. The Pro's curve is not known.
	proSpeedup = 1.5
	// The cost of RMA is not known either.
	remoteLatency       = 60
	remoteBytesPerCycle = 32
)

// occupancy returns the nanoseconds of the memory system that one contiguous
// transfer takes.
func occupancy(size int64) float64 {
	size = max(size, smallestBlock)
	rate := bandwidth[len(bandwidth)-1]
	if i := bits.Len64(uint64(size/smallestBlock)) - 1; i < len(bandwidth)-1 {
		below := int64(smallestBlock) << i
		rate = bandwidth[i] + (bandwidth[i+1]-bandwidth[i])*float64(size-below)/float64(below)
	}
	return float64(size) / rate
}

// A cost is the cycles for which a transfer keeps its CPE's next one waiting, and
// those after which it is over at the earliest.
type cost struct{ busy, latency int64 }

func (c cost) waited() int64 { return max(c.busy, c.latency) }

// costOf returns the cost of a transfer while some CPEs share the memory system.
//
// The smallest transfer on the curve is all overhead. A strided one pays that
// once, and for each block the rest of what a transfer of that size takes. With
// few CPEs the limit is instead the wait that each sees for the smallest
// transfer, followed by the data at full speed.
func costOf(chip cpe.Chip, s Shape, cpes int) cost {
	overhead, block := occupancy(smallestBlock), s.block()
	shared := occupancy(block)
	if block < s.Size {
		shared = overhead + max(shared-overhead, overhead)*float64(s.Size)/float64(block)
	}
	alone := cpe.CPEs*overhead + float64(s.Size)/bandwidth[len(bandwidth)-1]
	perNanosecond := chip.Hz / 1e9
	if chip.Pro {
		perNanosecond /= proSpeedup
	}
	return cost{int64(shared * float64(cpes) * perNanosecond), int64(alone * perNanosecond)}
}

// A price is the cost of a CPE's last get or put, which is mostly that of its next.
type price struct {
	size, block     int64
	started, served uint64
	cost
}

func (p *price) of(c *cpe.Core, s Shape, served uint64) cost {
	if block := s.block(); p.size != s.Size || p.block != block || p.started != c.Group.Started() || p.served != served {
		// One CPE moves the data of all that a transfer serves.
		sharing := max(1, bits.OnesCount64(c.Group.Started())/bits.OnesCount64(served))
		*p = price{s.Size, block, c.Group.Started(), served, costOf(c.Job.Config.Chip, s, sharing)}
	}
	return p.cost
}

// Cycles returns the time of a transfer that its CPE waits for, while some CPEs
// share the memory system.
func Cycles(chip cpe.Chip, s Shape, cpes int) int64 {
	return costOf(chip, s, cpes).waited()
}

// PeakRate returns the most bytes that DMA moves in a second.
func PeakRate(chip cpe.Chip) float64 {
	rate := 1e9 * bandwidth[len(bandwidth)-1]
	if chip.Pro {
		return rate * proSpeedup
	}
	return rate
}

// RemoteCycles returns the time of moving bytes from one LDM to others.
func RemoteCycles(size int64) int64 { return remoteLatency + size/remoteBytesPerCycle }

// Charge spends the time of a blocking transfer of an array that the caller
// moves itself: size bytes, in blocks.
func Charge(c *cpe.Core, op Op, name string, size, block int64) {
	if size == 0 {
		return
	}
	cycles := engineOf(c.Group).lanes[c.ID].prices[op].of(c, Shape{Size: size, Block: block, Stride: Alignment}, c.Mask()).waited()
	if c.Job.Config.Tracer != nil {
		c.Job.Config.Tracer.Transferred(c, cpe.Traffic{Kind: (&Transfer{Op: op}).Kind(), Name: name, Size: size, Block: block, Start: c.Cycles(), End: c.Cycles() + cycles})
	}
	c.Pass(cycles, cpe.WaitingForData)
}

// schedule queues a checked transfer behind its issuer's earlier ones.
func (g *engine) schedule(c *cpe.Core, t *Transfer, of cost) {
	start := max(g.lanes[c.ID].busyUntil, c.Cycles())
	t.Ready = max(start+of.busy, c.Cycles()+of.latency)
	g.lanes[c.ID].busyUntil = t.Ready
	if c.Job.Config.Tracer != nil {
		c.Job.Config.Tracer.Transferred(c, cpe.Traffic{Kind: t.Kind(), Object: t.object, Size: t.Size, Block: t.block(), Start: start, End: t.Ready, Remote: t.Remote})
	}
}

// waitFor moves c's time to the end of a transfer.
func (t *Transfer) waitFor(c *cpe.Core) {
	c.Pass(max(0, t.Ready-c.Cycles()), cpe.WaitingForData)
}
