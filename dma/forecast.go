package dma

import (
	"swsim/internal/machine"
	"swsim/internal/prefetch"
)

// A kernel that mostly moves data would mostly wait for the host's memory. So the
// host fetches the data of a transfer while the kernel computes, as the real engine does.

// maxPrefetch is the bytes after which the host sees a stream by itself.
const maxPrefetch = 8 << 10

// A forecast is where the transfers from one site have been going.
type forecast struct{ place, step uint32 }

// prefetch starts on the main memory of a checked transfer, or of the site's next
// one if they come in even steps.
func (l *lane) prefetch(c *machine.Core, t *Transfer) {
	f, place := &l.forecasts[t.Site.ID%uint32(len(l.forecasts))], c.Place(t.Memory)
	step := place - f.place
	if f.place = place; step == f.step {
		place += step
	}
	if f.step = step; place == l.prefetched {
		return // it goes back where the last one came from
	}
	l.prefetched = place
	block := min(t.block(), maxPrefetch)
	for at, left := int64(place), min(t.Size, maxPrefetch); left > 0 && at >= 0 && at <= machine.MemorySize-block; at += block + t.Stride {
		prefetch.Bytes(c.Memory[at:][:block])
		left -= max(block, machine.LineSize)
	}
}
