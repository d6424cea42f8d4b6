package dma

import (
	"math/bits"

	"swsim/internal/machine"
)

// bandwidth is the GB/s that STREAM's copy reaches on the 64 CPEs of an SW26010,
// with blocks of smallestBlock bytes, twice that, and so on.
var bandwidth = [...]float64{0.5, 0.9, 1.3, 1.9, 3.0, 6.0, 8.8, 12.5, 15.3, 18.4, 19.1, 20.0}

const (
	smallestBlock = 8
	// memoryLatency is the cycles of one load from main memory, which no transfer beats.
	memoryLatency = 278
	// proSpeedup is the ratio of the chips' peak bandwidths. The Pro's curve is not known.
	proSpeedup = 1.5
	// The cost of RMA is not known either.
	remoteLatency       = 60
	remoteBytesPerCycle = 32
)

// Bandwidth returns the bytes a second that a core group moves in blocks of a size.
func Bandwidth(chip machine.Chip, block int64) float64 {
	block = max(block, smallestBlock)
	rate := bandwidth[len(bandwidth)-1]
	if i := bits.Len64(uint64(block/smallestBlock)) - 1; i < len(bandwidth)-1 {
		below := int64(smallestBlock) << i
		rate = bandwidth[i] + (bandwidth[i+1]-bandwidth[i])*float64(block-below)/float64(below)
	}
	if chip.Pro {
		rate *= proSpeedup
	}
	return rate * 1e9
}

// Cycles returns the time of a transfer while some CPEs share the bandwidth.
func Cycles(chip machine.Chip, s Shape, cpes int) int64 {
	seconds := float64(s.Size*int64(cpes)) / Bandwidth(chip, s.block())
	return max(memoryLatency, int64(seconds*chip.Hz))
}

// RemoteCycles returns the time of moving bytes from one LDM to others.
func RemoteCycles(size int64) int64 { return remoteLatency + size/remoteBytesPerCycle }
